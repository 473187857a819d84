package golang_test

import (
	"context"
	"errors"
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/refute"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
)

var loadAnnotated = sync.OnceValues(func() (*golang.Program, error) {
	return golang.Load(context.Background(), ".", "testdata/annotated")
})

func annotatedFunctions(t *testing.T) []*golang.Function {
	p, err := loadAnnotated()
	if err != nil {
		t.Fatal(err)
	}
	return p.Functions()
}

// ending returns how some random runs of a claim end, as the comments in testdata/annotated say it.
func ending(t *testing.T, claim *golang.Claim) string {
	lowered, m := claim.Lower(), budget.NewMeter(t.Context())
	recorder, err := proof.NewRecorder(lowered.Source())
	if err != nil {
		t.Fatal(err)
	}
	search := refute.New(m, claim, smt.New(lowered, recorder))
	failure, err := search.Test(m.Sub(20_000_000))
	switch {
	case failure != nil:
		return "fails: " + failure.Sites[len(failure.Sites)-1].Condition
	case err != nil && !errors.Is(err, budget.ErrSteps):
		t.Fatal(err)
	case search.Obstacle() != nil:
		return []string{logic.Returned: "stuck: ", logic.Failed: "stuck: ", logic.Outside: "leaves: "}[search.Obstacle().Ends] + search.Obstacle().Condition
	case !slices.ContainsFunc(search.Samples(), func(r *run.Run) bool { return r.Status == logic.Returned }):
		return "never returns"
	}
	return ""
}

func TestAnnotationsMeanWhatTheCommentsSay(t *testing.T) {
	for _, f := range annotatedFunctions(t) {
		want, _, _ := strings.Cut(f.Decl.Doc.Text(), "\n")
		if !strings.HasPrefix(want, "fails: ") && !strings.HasPrefix(want, "leaves: ") {
			want = ""
		}
		if want == "" && !ast.IsExported(f.Object.Name()) {
			continue
		}
		if got := ending(t, translated(t, f)); got != want {
			t.Errorf("%s: got %q, want %q", f.Name, got, want)
		}
	}
}

func annotatedFunction(t *testing.T, name string) *golang.Function {
	functions := annotatedFunctions(t)
	return functions[slices.IndexFunc(functions, func(f *golang.Function) bool { return f.Name == name })]
}

func TestContractsOfPureFunctionsCannotRestOnEachOther(t *testing.T) {
	contracts := translated(t, annotatedFunction(t, "needsLemma")).Contracts
	if len(contracts) != 1 || contracts[0].Function.Name != "lemma" {
		t.Errorf("the contracts are %v", contracts)
	}
}

func TestBasisHasWhatIsReached(t *testing.T) {
	f := annotatedFunction(t, "weighTwice")
	short := func(names []string) string { return strings.ReplaceAll(strings.Join(names, " "), f.Package+".", "") }
	conditions := func(spec *logic.Spec) (all []string) {
		for _, c := range spec.Pre {
			all = append(all, c.Site.Condition)
		}
		return all
	}
	claim := translated(t, f)
	if short(claim.Unwritten) != "floor weight" || short(claim.Rules) != "grows ranked" {
		t.Errorf("the claim reaches %v and %v", claim.Unwritten, claim.Rules)
	}
	// Without these, the callee's contract would be false of some tables.
	for _, spec := range []*logic.Spec{claim.Goal, claim.Contracts[0].Spec} {
		if got := short(conditions(spec)); got != "grows ranked weight ensures result >= floor(n)" {
			t.Errorf("%s assumes %s", spec.Name, got)
		}
	}
	claim, err := f.Claim(func(rule string) bool { return rule != f.Package+".grows" }, func(int) error { return nil })
	if err != nil || claim.Rules != nil {
		t.Errorf("without the rule that leads to them, it assumes %v, %v", claim.Rules, err)
	}
}

func TestFaultyPureFunctionsAreRefused(t *testing.T) {
	const source = `package p

//@ pure
func writes(p *int) int { *p = 1; return 1 }

//@ pure
func grows(s []int) int { return cap(append(s, 1)) }

//@ pure
func tours(m map[int]int) (last int) { for last = range m {}; return }

//@ pure
func leaks() *int { return new(int) }

//@ trusted
func clock() int { return 0 }

//@ pure
func asks() int { return clock() }

//@ pure
//@ requires itself(n-1)
func itself(n int) bool { return true }

//@ pure
func liar(n int) bool { return guarded(n) }

//@ requires !liar(n)
func guarded(n int) bool { return true }
`
	path := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := golang.Load(t.Context(), ".", path)
	const want = `4:6: writes is pure, so it may write only its own locals
7:44: grows is pure, so it must be deterministic, but Go leaves the capacity of this slice open
10:40: tours is pure, so it must be deterministic, but Go leaves the order of this map open
13:6: leaks is pure and allocates, so its results may hold no pointer, slice or map
19:31: asks is pure, so it must be deterministic, but it reaches clock, which is not pure
23:6: the requires of itself calls itself, so neither has a value
26:6: a requires calls liar, which makes a call that has that requires, so neither has a value`
	if err == nil || strings.ReplaceAll(err.Error(), path+":", "") != want {
		t.Errorf("got %v", err)
	}
}

func TestContractIsNotOfferedWhereSlicesOfTwoTypesMayOverlap(t *testing.T) {
	for name, want := range map[string]int{"apart": 1, "together": 0} {
		if got := len(translated(t, annotatedFunction(t, name)).Contracts); got != want {
			t.Errorf("%s has %d contracts", name, got)
		}
	}
}

func TestContractAsksForARuleAboutTheMemoryThatItReads(t *testing.T) {
	pre := translated(t, annotatedFunction(t, "drains")).Contracts[0].Spec.Pre
	if len(pre) != 1 || !strings.HasSuffix(pre[0].Site.Condition, ".high") {
		t.Errorf("the contract has the precondition %v", pre)
	}
}

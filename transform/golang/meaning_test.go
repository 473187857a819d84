package golang_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
	"github.com/pleat/pleat/transform/golang/testdata/meaning"
)

var loadMeaning = sync.OnceValues(func() (*golang.Program, error) {
	return golang.Load(context.Background(), ".", "testdata/meaning")
})

func meaningFunctions(t testing.TB) []*golang.Function {
	p, err := loadMeaning()
	if err != nil {
		t.Fatal(err)
	}
	return p.Functions()
}

func meaningFunction(t testing.TB, name string) *golang.Function {
	functions := meaningFunctions(t)
	return functions[slices.IndexFunc(functions, func(f *golang.Function) bool { return f.Name == name })]
}

func translated(t testing.TB, f *golang.Function) *golang.Claim {
	c, err := f.Claim(func(string) bool { return true }, func(int) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// runFromZero runs a claim's function, with zero for each input that is not given.
// It checks that the sorts and the facts that proofs may assume are true throughout.
func runFromZero(t *testing.T, c *golang.Claim, in ...term.Term) *run.Run {
	t.Helper()
	for _, v := range c.Goal.Proc.In[len(in):] {
		if in = append(in, run.Zero(v.Sort)); v.Sort == memory.Counter {
			in[len(in)-1] = term.Int(3)
		}
	}
	m := run.New(budget.NewMeter(t.Context()), nil)
	whole, err := m.Run(c.Goal.Proc, in)
	if err != nil {
		t.Fatalf("%s%v: %v", c.Function.Name, in[:min(2, len(in))], err)
	}
	for r := range whole.All() {
		for i, v := range r.Proc.In {
			if !m.Fits(c.Builder, v.Sort, r.In[i]) {
				t.Fatalf("%s: %s is not of its sort", r.Proc.Name, v.Name)
			}
		}
		for i, fact := range r.Proc.Given {
			if holds, err := r.State.Holds(fact); !holds && err == nil {
				t.Fatalf("%s: fact %d is false", r.Proc.Name, i)
			}
		}
	}
	return whole
}

func TestTranslationAgreesWithTheCompiler(t *testing.T) {
	compiled := func(f func(a, b int) int, a, b int) (result string) {
		defer func() { _ = recover() }()
		result = "panic"
		return fmt.Sprint(f(a, b))
	}
	numbers := []int{0, 1, 2, 3, 4, 5, 6, 7, 64, 127, -1, -128, math.MaxInt, math.MinInt}
	for name, f := range meaning.All {
		t.Run(name, func(t *testing.T) {
			c := translated(t, meaningFunction(t, name))
			for _, a := range numbers {
				for _, b := range numbers {
					r, got := runFromZero(t, c, term.Int(a), term.Int(b)), "panic"
					switch r.Status {
					case logic.Returned:
						got = run.BigOf(r.Out[0]).String()
					case logic.Outside:
						got = r.Ending()[len(r.Ending())-1].Site.Condition
					}
					if want := compiled(f, a, b); got != want {
						t.Fatalf("%s(%d, %d) gives %s, and compiled it gives %s", name, a, b, got, want)
					}
				}
			}
		})
	}
}

func TestRunsEndWhereTheCommentsSay(t *testing.T) {
	text, err := os.ReadFile("testdata/meaning/outside.go")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	for _, f := range meaningFunctions(t) {
		if filepath.Base(f.Pos.File) != "outside.go" || !f.Object.Exported() {
			continue
		}
		r := runFromZero(t, translated(t, f))
		site := r.Proc.Steps[r.Step].Site
		if r.Status != logic.Returned {
			site = r.Ending()[len(r.Ending())-1].Site
		}
		got := "// " + []string{"returned", "failed", "outside"}[r.Status] + ": " + site.Condition
		if filepath.Base(site.Pos.File) != "outside.go" || !strings.HasSuffix(lines[site.Pos.Line-1], got) {
			t.Errorf("%s ends at %s with %s", f.Name, site.Pos, got)
		}
	}
}

func TestGenericHeapsMayOverlap(t *testing.T) {
	for _, f := range meaningFunctions(t) {
		want := strings.HasPrefix(f.Name, "Shared")
		if !want && !strings.HasPrefix(f.Name, "Apart") {
			continue
		}
		got := slices.ContainsFunc(translated(t, f).Goal.Proc.Steps, func(s logic.Step) bool { return s.Site.Kind == logic.Sharing })
		if got != want {
			t.Errorf("%s: sharing is %v", f.Name, got)
		}
	}
}

func TestIntrinsicsAreOutsideTheSubset(t *testing.T) {
	if r := runFromZero(t, translated(t, meaningFunction(t, "Intrinsic"))); r.Status != logic.Outside {
		t.Errorf("the status is %d", r.Status)
	}
}

func TestProceduresTakeOnlyWhatTheyNeed(t *testing.T) {
	for name, want := range map[string]string{
		"Wrapping": "a b",
		"total":    "s []int | s []int index h",
		"even":     "n calls *int",
		"Gotos":    "a b | a b a b",
	} {
		c := translated(t, meaningFunction(t, name))
		var procs []string
		for _, p := range c.Procs {
			var inputs []string
			for _, v := range p.In {
				inputs = append(inputs, c.About(v).Name)
			}
			if p == c.Goal.Proc || p.Entry == c.Goal.Proc {
				procs = append(procs, strings.Join(inputs, " "))
			}
		}
		if got := strings.Join(procs, " | "); got != want {
			t.Errorf("%s takes %s, not %s", name, got, want)
		}
	}
}

func TestContractsLeaveOutRecursiveFunctions(t *testing.T) {
	for name, want := range map[string][]string{"Recursion": {"even", "odd"}, "even": nil, "Decoding": nil} {
		var got []string
		for _, contract := range translated(t, meaningFunction(t, name)).Contracts {
			got = append(got, contract.Function.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s may use the contracts of %v, not %v", name, got, want)
		}
	}
}

func TestTranslationStopsWhenItCannotPay(t *testing.T) {
	spent := errors.New("spent")
	if _, err := meaningFunction(t, "Maps").Claim(nil, func(int) error { return spent }); err != spent {
		t.Errorf("got %v", err)
	}
}

func BenchmarkClaims(b *testing.B) {
	functions := meaningFunctions(b)
	for b.Loop() {
		for _, f := range functions {
			translated(b, f)
		}
	}
}

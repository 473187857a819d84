package hoare_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/hoare"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/testgo"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
	"github.com/pleat/pleat/transform/golang/memory"
	"github.com/pleat/pleat/transform/trace"
)

var examples = testgo.Load(".", "./testdata/examples")

// An attempt is a planned proof of one of the examples.
type attempt struct {
	*hoare.Proof
	testing.TB
	claim *golang.Claim
	meter *budget.Meter
	root  transform.Root
}

// start takes the named callees by their contracts.
func start(tb testing.TB, name string, contracted ...string) attempt {
	a := attempt{TB: tb, claim: examples.Claim(name), meter: fixture.Meter()}
	var contracts []*logic.Spec
	for _, c := range a.claim.Contracts {
		if slices.Contains(contracted, c.Function.Name) {
			contracts = append(contracts, c.Spec)
		}
	}
	lowered := lower.New(a.claim.Goal, contracts, transform.Source{})
	a.root = transform.Seal(lowered.Source())
	recorder := fixture.Must(proof.NewRecorderWithin(tb.Context(), a.root, nil))
	a.Proof = fixture.Must(hoare.New(a.meter, hoare.Problem{Goal: a.claim.Goal, Contracts: contracts, Context: smt.New(lowered, recorder)}))
	return a
}

// orderings returns x <= y and x < y for all pairs of 0, some integers, and the lengths of some slices.
func orderings(b *logic.Builder, vars ...*logic.Expr) (all []*logic.Expr) {
	numbers := []*logic.Expr{b.Int(0)}
	for _, v := range vars {
		switch {
		case v.Sort.Kind == logic.IntKind:
			numbers = append(numbers, v)
		case len(v.Sort.Fields) == 4:
			numbers = append(numbers, memory.Len(v))
		}
	}
	for _, x := range numbers {
		for _, y := range numbers {
			all = append(all, x.Le(y), x.Lt(y))
		}
	}
	return all
}

func (a attempt) guess() {
	for _, c := range a.Cuts {
		c.Offer(orderings(a.claim.Builder, c.Proc.In...)...)
		c.OfferPost(orderings(a.claim.Builder, slices.Concat(c.Entry.Proc.In, c.Proc.Out)...)...)
	}
}

func (a attempt) open() []hoare.Open {
	if err := a.Weed(a.meter); err != nil {
		a.Fatal(err)
	}
	return fixture.Must(a.Open(a.meter))
}

// finish certifies the proof, and returns what a replay of its trace makes of it.
func (a attempt) finish() (*hoare.Needs, proof.Result) {
	a.Helper()
	for _, o := range a.open() {
		a.Fatalf("%v is open", o.Cut.Steps[o.Step].Site)
	}
	needs := fixture.Must(a.Needs(a.meter))
	if err := a.Certify(a.meter, needs); err != nil {
		a.Fatal(err)
	}
	var text strings.Builder
	fixture.Must(a.Proof.Context.Recorder.WriteTo(&text))
	report := fixture.Must(proof.Replay(a.TB.Context(), a.root, syntax.Source{Name: "trace", Data: []byte(text.String())}, proof.Options{}))
	if report.Results[0].Verdict != trace.Proved {
		a.Fatalf("the trace does not replay: %v", report.Rejections)
	}
	return needs, report.Results[0]
}

func TestProofsReplay(t *testing.T) {
	cuts := map[string]int{"Expanded": 1, "Writes": 1, "Dead": 1, "Itself": 1, "Nested": 3, "Recursive": 2, "Summarised": 5}
	for name, want := range cuts {
		t.Run(name, func(t *testing.T) {
			a := start(t, name)
			if len(a.Cuts) != want {
				t.Errorf("it has %d cuts, not %d", len(a.Cuts), want)
			}
			a.guess()
			a.finish()
		})
	}
}

func TestAnOpenCheckHasItsCallsAndAModel(t *testing.T) {
	a := start(t, "Unguarded")
	open := a.open()
	if len(open) != 1 {
		t.Fatalf("%d checks are open", len(open))
	}
	cut, s := open[0].Cut, open[0].Cut.Steps[open[0].Step]
	if len(s.Calls) != 1 || s.Calls[0].Pos.Line <= s.Site.Pos.Line {
		t.Errorf("the check at %v is reached by %v", s.Site.Pos, s.Calls)
	}
	answer := fixture.Must(cut.Ask(a.meter, open[0].Step, s.Holds, s.When))
	if empty, _ := answer.Model.Holds(memory.Len(cut.Proc.In[0]).Eq(a.claim.Builder.Int(0))); !empty {
		t.Error("the model's slice is not empty")
	}
}

func TestOnlyTheConjunctsThatAreUsedAreNeeded(t *testing.T) {
	a := start(t, "Recursive")
	a.guess()
	needs, _ := a.finish()
	callee := a.Cuts[1]
	if len(needs.Pre[callee]) != 2 || len(needs.Post[callee]) != 0 {
		t.Errorf("it needs %d conjuncts before and %d after, and not just 0 <= i <= len(a)", len(needs.Pre[callee]), len(needs.Post[callee]))
	}
}

func TestAGhostRemembersTheStartOfALoop(t *testing.T) {
	a := start(t, "Remembered")
	loop := a.Cuts[1]
	i := loop.Proc.In[len(loop.Proc.In)-1]
	first, length := loop.Remember(i), memory.Len(loop.Proc.In[0])
	natural := a.claim.Builder.Int(0).Le(i)
	loop.Offer(natural, first.Lt(length), i.Le(first), first.Le(i), i.Lt(first))
	a.finish()
	if want := []*logic.Expr{natural, first.Lt(length), i.Le(first)}; !slices.Equal(loop.Pre(), want) {
		t.Errorf("%d conjuncts stand, not the first %d", len(loop.Pre()), len(want))
	}
}

func TestAContractKeepsTheBodyOutOfTheProof(t *testing.T) {
	a := start(t, "Contracted", "half")
	needs, result := a.finish()
	if len(needs.Contracts) != 1 || !slices.Equal(result.Basis, []string{needs.Contracts[0].Name}) {
		t.Errorf("the basis is %v", result.Basis)
	}
}

func TestADroppedCandidateMayStandLater(t *testing.T) {
	a := start(t, "Together")
	loop := a.Cuts[1]
	vars := loop.Proc.In[len(a.Cuts[0].Proc.In):]
	same, small := vars[0].Eq(vars[1]), vars[0].Le(a.claim.Builder.Int(10)).And(vars[1].Le(a.claim.Builder.Int(10)))
	loop.Offer(small)
	if len(a.open()) == 0 || slices.Contains(loop.Pre(), small) {
		t.Fatal("the bound stands without the equation")
	}
	loop.Offer(same, small)
	a.finish()
}

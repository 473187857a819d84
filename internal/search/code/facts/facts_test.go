package facts

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/testgo"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A query asks whether the last ensures of a function without loops follows from its requires.
type query struct {
	*Facts
	formulas []*logic.Expr
}

func newQuery(claim *golang.Claim, stands func(string) bool) query {
	lowered := claim.Lower()
	f := New(fixture.Meter(), claim, smt.New(lowered, fixture.Must(proof.NewRecorder(lowered.Source()))), stands)
	var goal *logic.Expr
	for _, step := range claim.Goal.Proc.Steps {
		if step.Action == logic.Check && step.Site.Kind == logic.Ensures {
			goal = step.Holds
		}
	}
	return query{f, append([]*logic.Expr{goal.Not(), f.all(claim.Goal.Pre)}, claim.Goal.Proc.Given...)}
}

func (q query) follows(effort int) bool {
	return q.implied(proofSteps, q.builder.And(q.formulas...).Not(), q.Instances(effort, q.formulas...), q.Rules(q.formulas...))
}

func TestFacts(t *testing.T) {
	examples := testgo.Load("../../../../testdata/verify", "./stack", "./folds", "./bag")
	always, never := func(string) bool { return true }, func(string) bool { return false }

	// A proof uses few of the lemmas that it is offered, so the others would seldom meet the kernel.
	for _, name := range []string{"Stack.Push", "Unlink", "SetBeyond", "Swap", "Put", "Pop"} {
		t.Run("the kernel proves all that is offered for "+name, func(t *testing.T) {
			q := newQuery(examples.Claim(name), always)
			if !q.follows(1) {
				t.Error("its ensures does not follow")
			}
			if ok, err := q.Establish(q.Instances(1, q.formulas...), q.Rules(q.formulas...)); !ok {
				t.Errorf("a lemma has no proof: %v", err)
			}
		})
	}
	for _, name := range []string{"RemoveSecond", "SetWithin", "SetAny"} {
		t.Run("nothing that is offered gives the false claim of "+name, func(t *testing.T) {
			if newQuery(examples.Claim(name), always).follows(2) {
				t.Error("its ensures follows")
			}
		})
	}
	t.Run("the same query gets the same witnesses", func(t *testing.T) {
		q := newQuery(examples.Claim("Unlink"), always)
		same := func(a, b smt.Instance) bool { return a.Formula == b.Formula && slices.Equal(a.Witnesses, b.Witnesses) }
		if !slices.EqualFunc(q.Instances(1, q.formulas...), q.Instances(1, q.formulas...), same) {
			t.Error("the instances differ")
		}
	})
	t.Run("a contract that does not stand is withdrawn", func(t *testing.T) {
		q := newQuery(examples.Claim("Swap"), never)
		before := q.Instances(0, q.formulas...)
		if ok, err := q.Establish(before, nil); ok || err != nil {
			t.Fatalf("the contract is established: %v, %v", ok, err)
		}
		if ok, err := q.Establish(q.Instances(0, q.formulas...), nil); !ok {
			t.Errorf("it is offered again: %v", err)
		}
	})
	t.Run("a theorem that does not stand is withdrawn", func(t *testing.T) {
		q := newQuery(examples.Claim("Put"), func(name string) bool { return name != "perm_same" })
		rests := func(r solver.Rule) bool { return slices.Contains(r.Lemma.Basis(), "perm_same") }
		if ok, err := q.Establish(nil, q.Rules(q.formulas...)); ok || err != nil {
			t.Fatalf("the theorem is established: %v, %v", ok, err)
		}
		if slices.ContainsFunc(q.Rules(q.formulas...), rests) {
			t.Error("it is offered again")
		}
	})
}

func TestLengthCountsTheElementsOfASlice(t *testing.T) {
	examples, always := testgo.Load(".", "./testdata/sized"), func(string) bool { return true }
	q := newQuery(examples.Claim("Whole"), always)
	if !q.follows(0) {
		t.Error("the length of the list is not that of the slice")
	}
	if ok, err := q.Establish(q.Instances(0, q.formulas...), nil); !ok {
		t.Errorf("a lemma has no proof: %v", err)
	}
	if newQuery(examples.Claim("Longer"), always).follows(2) {
		t.Error("the list has another length too")
	}
}

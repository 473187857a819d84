package lower_test

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// checking returns the claim that a formula holds of an array and an integer.
func checking(b *logic.Builder, name string, formula func(a, x *logic.Expr) *logic.Expr) *logic.Spec {
	a, x := b.Var("a", logic.ArrayOf(logic.Integer, logic.Integer)), b.Var("x", logic.Integer)
	return &logic.Spec{Name: name, Proc: &logic.Proc{Name: name, In: []*logic.Expr{a, x}, Status: b.Var("status", logic.Integer), Steps: []logic.Step{
		{Action: logic.Check, When: b.True, Holds: formula(a, x), Site: &logic.Site{Ends: logic.Failed}},
		{Action: logic.Return, When: b.True},
	}}}
}

// filledBelow says that an array is at most x once its cells are moved by some distance.
func filledBelow(distance int64) func(a, x *logic.Expr) *logic.Expr {
	return func(a, x *logic.Expr) *logic.Expr {
		b := a.Builder
		k, i := b.Bound("k", logic.Integer), b.Bound("i", logic.Integer)
		return b.Forall([]*logic.Expr{i}, a.Fill(b.Int(0), x, k, k, a.Select(k.Plus(distance))).Select(i.Plus(distance)).Le(x))
	}
}

func TestClausesDoNotDependOnWhatElseIsLowered(t *testing.T) {
	clausesOf := func(first bool) (text []string) {
		b := logic.NewBuilder()
		other, spec := checking(b, "other", filledBelow(2)), checking(b, "own", filledBelow(1))
		if first {
			other = spec
		}
		p := lower.New(other, nil, transform.Source{})
		for _, d := range p.Needs(p.Run(spec.Proc).Clauses...) {
			for _, c := range d.Clauses {
				text = append(text, syntax.Format(term.List(append(slices.Clip(c.Body), c.Head)...)))
			}
		}
		return text
	}
	if alone, after := clausesOf(true), clausesOf(false); len(alone) == 0 || !slices.Equal(alone, after) {
		t.Errorf("alone:\n%q\nafter another:\n%q", alone, after)
	}
}

func TestSharedPartsAreWrittenOnce(t *testing.T) {
	const doublings = 200
	spec := checking(logic.NewBuilder(), "doubles", func(a, x *logic.Expr) *logic.Expr {
		f, tree := x.Le(a.Select(x)), x
		for range doublings {
			x, tree = x.Add(x), a.Builder.Construct("pair", tree, tree)
			f = f.Or(x.Eq(a.Select(x))).And(f.Or(tree.Eq(x)))
		}
		return f
	})
	source, size := lower.New(spec, nil, transform.Source{}).Source(), 0
	for _, c := range source.Clauses {
		size += term.Size(term.List(c.Body...))
	}
	if size > 1000*doublings {
		t.Errorf("the clauses have %d symbols", size)
	}
	if _, err := transform.Seal(source).Start(nil, func(int) error { return nil }); err != nil {
		t.Error(err)
	}
}

func TestOnlyAFailedRunRefutes(t *testing.T) {
	source := lower.New(checking(logic.NewBuilder(), "own", filledBelow(1)), nil, transform.Source{}).Source()
	refutable := source.Statements[0].Refutable[0]
	if args := term.Args(refutable.Body[0]); args[0] != lower.True || args[3] != term.Int(logic.Failed) {
		t.Errorf("the run is %s", syntax.Format(refutable.Body[0]))
	}
	if want := []string{"_", "a", "x"}; !slices.Equal(refutable.Names, want) {
		t.Errorf("the names are %q", refutable.Names)
	}
}

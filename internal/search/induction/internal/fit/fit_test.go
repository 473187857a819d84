package fit

import (
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/transform"
)

var x, y, z = term.Var(0), term.Var(1), term.Var(2)

func rows(from, to int, f func(x, y int) int) (all []term.Subst) {
	for a := from; a < to; a++ {
		for b := from; b < to; b++ {
			all = append(all, term.Subst{term.Int(a), term.Int(b), term.Int(f(a, b))})
		}
	}
	return all
}

func holds(literal term.Term, values ...int) bool {
	truth, _ := transform.Evaluate(term.Subst{term.Int(values[0]), term.Int(values[1]), term.Int(values[2])}.Apply(literal))
	return truth
}

func TestEquationsHoldBeyondTheTable(t *testing.T) {
	for name, f := range map[string]func(x, y int) int{
		"linear":   func(x, y int) int { return 2*x - y + 3 },
		"product":  func(x, y int) int { return x*y + 1 },
		"triangle": func(x, y int) int { return y + x*(x+1)/2 },
	} {
		equations, free := NewTable([]term.Term{x, y, z}, rows(-2, 4, f)).Equations()
		if len(equations) != 1 || len(free) != 2 {
			t.Fatalf("%s: got %v, leaving %v", name, equations, free)
		}
		if !holds(equations[0], 100, -37, f(100, -37)) || holds(equations[0], 100, -37, f(100, -37)+1) {
			t.Errorf("%s: %v does not give the function", name, equations[0])
		}
	}
}

func TestCasesAreNoEquation(t *testing.T) {
	if equations, _ := NewTable([]term.Term{x, y, z}, rows(-2, 4, func(x, y int) int { return max(x, y) })).Equations(); equations != nil {
		t.Errorf("got %v for a maximum", equations)
	}
}

func TestAtMost(t *testing.T) {
	table := NewTable([]term.Term{x, y, z}, rows(0, 5, func(x, y int) int { return x + y*y + 10 }))
	if got := table.AtMost([]term.Term{z}, []term.Term{x}); got != nil {
		t.Errorf("got %v, which is false", got)
	}
	if got := table.AtMost([]term.Term{x}, []term.Term{z}); !holds(got, 0, 0, 1) || holds(got, 0, 0, 0) {
		t.Errorf("got %v, want X < Z", got)
	}
	if got := table.AtMost([]term.Term{x}, []term.Term{z}, linear.Int(10)); !holds(got, 0, 0, 10) || holds(got, 0, 0, 9) {
		t.Errorf("got %v, want X + 10 =< Z", got)
	}
}

package arrays

import (
	"context"
	"testing"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
)

// The solver's own tests compare random formulas about arrays of integers with z3.
func TestLemmasDecideArraysOverDefinedSorts(t *testing.T) {
	sort := Sort{At: "cell", Array: "table", Differ: "unlike", Index: "key", Element: transform.Rational}
	r, err := proof.NewRecorder(transform.Source{Clauses: append(sort.Clauses(), sort.read("key([I,J]) :- integer(I), integer(J).")...)})
	if err != nil {
		t.Fatal(err)
	}
	m := budget.NewMeter(context.Background())
	rules, err := sort.Prove(m, r)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		claim string
		valid bool
	}{
		{`V =< 1 :- at(write(const(0),I,1), J, V).`, true},
		{`V = 0 :- at(write(const(0),I,1), J, V).`, false},
		{`\+ differ(write(const(0),I,0), const(0)).`, true},
		{`\+ differ(write(write(A,I,V),J,W), write(write(A,J,W),I,V)) :- \+ I = J.`, true},
		{`\+ differ(write(write(A,I,V),J,W), write(write(A,J,W),I,V)).`, false},
		{`V = W :- array(write(A,I,V)), array(write(B,I,W)), \+ differ(write(A,I,V), write(B,I,W)).`, true},
		{`\+ differ(A,C) :- array(A), array(B), array(C), \+ differ(A,B), \+ differ(B,C).`, true},
		{`V = W :- at(A,[I,J],V), at(A,[J,I],W), integer(I), integer(J), I =:= J.`, true},
	} {
		_, g, err := r.Claim(sort.read(c.claim)[0])
		if err != nil {
			t.Fatal(err)
		}
		closed, err := solver.Close(m, g, solver.Options{Rules: rules})
		if err != nil || closed != c.valid || (r.Finish() == nil) != c.valid {
			t.Errorf("%s: closed is %v, and the error is %v", c.claim, closed, err)
		}
		r.Abandon()
	}
}

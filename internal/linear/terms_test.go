package linear

import (
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func TestReaderMultipliesOut(t *testing.T) {
	for text, want := range map[string]string{
		`X + 1r2 =< 2*(Y - X)`:   "-3*x0 + 2*x1 + -1/2 >= 0",
		`\+ -X =< Y*3`:           "-1*x0 + -3*x1 + 0 > 0",
		`(X+Y)*(X-Y) =:= X*X`:    "-1*x12 + 0 = 0",
		`X*Y =:= Y*X + 2 - X*0`:  "-2 = 0",
		`\+ X =:= 1`:             "",
		`X =< 0.5`:               "",
		`X =< 2**3`:              "",
		`X + Y + 0*Unknown =< 1`: "",
	} {
		read, err := syntax.Parse(syntax.Pos{}, text, syntax.NewOps())
		if err != nil {
			t.Fatal(err)
		}
		next := Var(9)
		r := Reader{
			Variable: func(v term.Var) (Var, bool) { return Var(v), v < 2 },
			Product:  func([]Var) Var { next++; return next },
		}
		if c, ok := r.Constraint(read.Term); ok != (want != "") || ok && c.String() != want {
			t.Errorf("%s is read as %v, %v", text, c, ok)
		}
	}
}

func TestLiteralsAreReadBack(t *testing.T) {
	r := Reader{Variable: func(v term.Var) (Var, bool) { return Var(v), true }}
	name := func(x Var) term.Term { return term.Var(x) }
	for seed := range *systems {
		c := newGenerator(seed).constraint(4, 3)
		c.Expr = c.Scale(Ratio(1, int64(1+seed%3)))
		back, _ := r.Constraint(c.Literal(name))
		sum, _ := r.Expr(c.Term(name))
		if back.String() != c.String() || !sum.Equal(c.Expr) {
			t.Fatalf("%v is read back as %v, and its expression as %v", c, back, sum)
		}
	}
}

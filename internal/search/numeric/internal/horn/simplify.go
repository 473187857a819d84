package horn

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// simplify replaces the variables that are only copies, as N is in N =:= M+0, so that it shows
// what the rule leaves as it was. It then writes each comparison once, in a normal form.
func (r *Rule) simplify() {
	numeric := make([]bool, r.Span)
	for _, call := range r.Calls {
		call.Pred.Shape.Admits(new(term.Unifier), call.Term, func(v term.Var, s *shape.Shape) {
			numeric[v] = numeric[v] || s.Numeric() != shape.NoNumber
		})
	}
	for _, literal := range r.Literals {
		if f := terms.Functor(literal); f.Arity == 1 && (f.Name == transform.Integer || f.Name == transform.Rational) {
			if v, ok := term.Args(literal)[0].(term.Var); ok {
				numeric[v] = true
			}
		}
	}
	reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), numeric[v] }}
	var u term.Unifier
	values := make(term.Subst, r.Span)
	for _, literal := range r.Literals {
		if c, ok := reader.Constraint(u.Apply(literal)); ok && c.Relation == linear.Zero {
			if a, b := copied(c.Expr); a != nil {
				u.Unify(a, b)
			}
		}
	}
	for v := range values {
		values[v] = u.Apply(term.Var(v))
	}
	r.substitute(values)
	r.normalise(&reader)
}

// copied returns X and Y if e = 0 says that the variable X is Y, a variable or a number.
func copied(e linear.Expr) (x, y term.Term) {
	switch ts := e.Terms; {
	case len(ts) == 1:
		return term.Var(ts[0].Var), e.Const.Div(ts[0].Times).Neg().Term()
	case len(ts) == 2 && e.Const.IsZero() && ts[0].Times.Equal(ts[1].Times.Neg()):
		return term.Var(ts[0].Var), term.Var(ts[1].Var)
	}
	return nil, nil
}

func (r *Rule) substitute(values term.Subst) {
	r.Head.Term = values.Apply(r.Head.Term)
	for i, call := range r.Calls {
		r.Calls[i].Term = values.Apply(call.Term)
	}
	for i, f := range r.Folds {
		r.Folds[i] = f.Map(values.Apply)
	}
	for _, ts := range [][]term.Term{r.Literals, r.Instance} {
		for i, t := range ts {
			ts[i] = values.Apply(t)
		}
	}
}

func (r *Rule) normalise(reader *linear.Reader) {
	seen := map[string]bool{}
	for i, literal := range r.Literals {
		if c, ok := reader.Constraint(literal); ok {
			r.Literals[i] = c.Normal(nil).Literal(func(x linear.Var) term.Term { return term.Var(x) })
		}
	}
	r.Literals = slices.DeleteFunc(r.Literals, func(literal term.Term) bool {
		key := terms.Key(literal)
		truth, decided := transform.Evaluate(literal)
		idle := seen[key] || decided && truth
		seen[key] = true
		return idle
	})
}

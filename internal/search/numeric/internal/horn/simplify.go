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
	sorts := r.Sorts()
	reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), sorts[v] != shape.NoNumber }}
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

// Sorts returns, for each variable, the least sort that a call or a type test gives it.
func (r *Rule) Sorts() []shape.Sort {
	sorts := make([]shape.Sort, r.Span)
	note := func(t term.Term, sort shape.Sort) {
		if v, ok := t.(term.Var); ok && sort != shape.NoNumber && sorts[v] != shape.Integer {
			sorts[v] = sort
		}
	}
	for _, call := range r.Calls {
		call.Pred.Shape.Admits(new(term.Unifier), call.Term, func(v term.Var, s *shape.Shape) { note(v, s.Numeric()) })
	}
	for _, literal := range r.Literals {
		if test, ok := term.As(literal, transform.Integer, 1); ok {
			note(test.Arg(0), shape.Integer)
		} else if test, ok := term.As(literal, transform.Rational, 1); ok {
			note(test.Arg(0), shape.Rational)
		}
	}
	return sorts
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
	for _, ts := range [][]term.Term{r.Literals, r.Bindings} {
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

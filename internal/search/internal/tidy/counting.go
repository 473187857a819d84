package tidy

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Programs over Peano's numerals that were moved to the integers still add and compare by counting:
//
//	plus(0, Y, Y).
//	plus(X, Y, Z) :- X =:= A+1, Z =:= C+1, 0 =< A, plus(A, Y, C).
//
// Such a loop adds a constant to each argument. Its tests are convex, so they hold on all of K
// rounds if they do on the first and the last, and eliminating K leaves clauses with no recursion.

// A linearCase is a clause whose only literals are linear constraints on integers, and calls of its own predicate.
type linearCase struct {
	head        []term.Term
	calls       [][]term.Term
	constraints []linear.Constraint
	span        int
}

func (u *unfolder) linearCase(l *leaf) (c linearCase, ok bool) {
	var integers []term.Term
	reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), slices.Contains(integers, term.Term(v)) }}
	c.head, c.span = term.Args(l.atoms[0]), terms.Span(l.atoms)
	for _, at := range l.left {
		literal := l.atoms[at]
		switch pred := u.program.Of(literal); {
		case pred.Given == program.Integer:
			integers = append(integers, term.Args(literal)[0])
		case pred.Functor == terms.Functor(l.Head):
			c.calls = append(c.calls, term.Args(literal))
		case u.guards[pred.Functor] && !pred.Recursive():
		default:
			constraint, ok := reader.Constraint(literal)
			if !ok {
				return c, false
			}
			c.constraints = append(c.constraints, constraint)
		}
	}
	return c, true
}

// strides returns what the one call of a loop adds to each argument, or nil.
func (c linearCase) strides() []linear.Number {
	call, strides := c.calls[0], make([]linear.Number, len(c.head))
	distinct := 0
	for i, after := range c.head {
		x, isVar := after.(term.Var)
		before, wasVar := call[i].(term.Var)
		if !isVar || !wasVar {
			return nil
		}
		distinct++
		if x == before {
			continue
		}
		distinct++
		gap := linear.Variable(linear.Var(x)).Sub(linear.Variable(linear.Var(before)))
		for _, e := range c.constraints {
			rest := e.Scale(e.Coefficient(linear.Var(x))).Sub(gap)
			if e.Relation == linear.Zero && rest.IsConstant() {
				strides[i] = rest.Const.Neg()
			}
		}
		if strides[i].IsZero() {
			return nil
		}
	}
	if len(terms.Variables(slices.Concat(c.head, call)...)) < distinct {
		return nil
	}
	return strides
}

// closedForm returns the clauses without recursion for a predicate that only counts, or nil.
func (u *unfolder) closedForm(t *tree) (clauses []transform.Clause) {
	var loops, bases []linearCase
	for _, l := range t.leaves {
		c, ok := u.linearCase(l)
		switch {
		case !ok || len(c.calls) > 1:
			return nil
		case len(c.calls) == 1:
			loops = append(loops, c)
		default:
			bases, clauses = append(bases, c), append(clauses, l.Clause)
		}
	}
	if len(loops) != 1 || loops[0].strides() == nil {
		return nil
	}
	for _, base := range bases {
		head, body, ok := u.repeat(loops[0], base)
		if !ok {
			return nil
		}
		if head != nil {
			clauses = append(clauses, transform.Clause{Head: term.New(terms.Functor(t.root.Head).Name, head...), Body: body})
		}
	}
	return clauses
}

// repeat returns the clause for one or more rounds of a loop after a base, or no head if there is no such round.
func (u *unfolder) repeat(loop, base linearCase) (head, body []term.Term, ok bool) {
	rounds, next := linear.Variable(linear.Var(base.span)), term.Var(base.span+1)
	all := append(slices.Clone(base.constraints), linear.AtMost(linear.Constant(linear.Int(1)), rounds))
	reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), true }}
	first, last := map[term.Term]linear.Expr{}, map[term.Term]linear.Expr{}
	head = slices.Clone(base.head)
	for i, stride := range loop.strides() {
		start, isNumber := reader.Expr(base.head[i])
		if !isNumber {
			if !stride.IsZero() {
				return nil, nil, false
			}
			continue
		}
		end := start.AddScaled(stride, rounds)
		first[loop.calls[0][i]], last[loop.calls[0][i]] = start, end.Plus(stride.Neg())
		first[loop.head[i]], last[loop.head[i]] = start.Plus(stride), end
		if !stride.IsZero() {
			head[i], all = next, append(all, linear.Equal(linear.Variable(linear.Var(next)), end))
			next++
		}
	}
	for _, values := range []map[term.Term]linear.Expr{first, last} {
		for _, c := range loop.constraints {
			instance := linear.Constant(c.Const)
			for _, t := range c.Terms {
				value, known := values[term.Var(t.Var)]
				if !known {
					return nil, nil, false
				}
				instance = instance.AddScaled(t.Times, value)
			}
			all = append(all, linear.Constraint{Expr: instance, Relation: c.Relation})
		}
	}
	kept := terms.Variables(head...)
	isKept := func(x linear.Var) bool { return slices.Contains(kept, term.Term(term.Var(x))) }
	all, feasible, err := linear.Project(u.meter, all, func(linear.Var) bool { return true }, isKept)
	if !feasible {
		return nil, nil, err == nil
	}
	var comparisons []term.Term
	for _, c := range all {
		if slices.ContainsFunc(c.Terms, func(t linear.Term) bool { return !isKept(t.Var) }) {
			return nil, nil, false
		}
		comparisons = append(comparisons, c.Literal(func(x linear.Var) term.Term { return term.Var(x) }))
	}
	for _, v := range terms.Variables(comparisons...) {
		body = append(body, term.New(transform.Integer, v))
	}
	return head, append(body, comparisons...), true
}

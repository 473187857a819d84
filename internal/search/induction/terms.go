package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

func argument(atom term.Term, i int) term.Term { return atom.(*term.Compound).Arg(i) }

func equation(atom term.Term) (*term.Compound, bool) { return term.As(atom, "=", 2) }

func isEquation(atom term.Term) bool {
	_, ok := equation(atom)
	return ok
}

func mapTerms(ts []term.Term, f func(term.Term) term.Term) []term.Term {
	out := make([]term.Term, len(ts))
	for i, t := range ts {
		out[i] = f(t)
	}
	return out
}

func sizeOf(ts []term.Term) int {
	n := 0
	for _, t := range ts {
		n += term.Size(t)
	}
	return n
}

func among(ts []term.Term, t term.Term) bool {
	return slices.ContainsFunc(ts, func(other term.Term) bool { return term.Equal(other, t) })
}

// identity returns the substitution that fixes the variables below span.
func identity(span int) term.Subst {
	s := make(term.Subst, span)
	for v := range s {
		s[v] = term.Var(v)
	}
	return s
}

func without[T any](items []T, i int) []T { return slices.Concat(items[:i], items[i+1:]) }

// replace rebuilds the arguments of t from the top down. Where f returns a term,
// that stands for the subterm; where it returns nil, the walk goes on inside.
// Package term has no such walk, as nothing else rewrites what is not a variable.
func replace(t term.Term, f func(term.Term) term.Term) term.Term {
	c, ok := t.(*term.Compound)
	if !ok {
		return t
	}
	var args []term.Term
	for i, old := range c.All() {
		arg := f(old)
		if arg == nil {
			arg = replace(old, f)
		}
		if arg != old && args == nil {
			args = term.Args(c)
		}
		if args != nil {
			args[i] = arg
		}
	}
	if args == nil {
		return t
	}
	return term.New(c.Name(), args...)
}

// replaceValues is [replace] for a literal. It leaves out what is no value: a negated
// atom itself, and all of an expression but its variables.
func replaceValues(literal term.Term, f func(term.Term) term.Term) term.Term {
	if atom, negated := transform.AtomOf(literal); negated {
		return transform.Negate(replaceValues(atom, f))
	}
	if !isComparison(literal) {
		return replace(literal, f)
	}
	return replace(literal, func(t term.Term) term.Term {
		if terms.IsVar(t) {
			return f(t)
		}
		return nil
	})
}

// isComparison reports whether a literal compares expressions, negated or not.
func isComparison(literal term.Term) bool {
	p := terms.Callee(literal)
	return p.Arity == 2 && (p.Name == transform.AtMost || p.Name == transform.SameValue)
}

// guarded returns what a literal says is a number, or nil.
func guarded(literal term.Term) term.Term {
	if p := terms.Functor(literal); p.Arity == 1 && (p.Name == transform.Integer || p.Name == transform.Rational) {
		return argument(literal, 0)
	}
	return nil
}

func atMost(a, b term.Term) term.Term { return term.New(transform.AtMost, a, b) }

func below(a, b term.Term) term.Term { return transform.Negate(atMost(b, a)) }

func integer(t term.Term) term.Term { return term.New(transform.Integer, t) }

// eachSubterm visits the strict subterms of t, parents first.
func eachSubterm(t term.Term, visit func(term.Term)) {
	replace(t, func(part term.Term) term.Term {
		visit(part)
		return nil
	})
}

// rigid wraps the number of a universal variable. To unification the result is a
// constant like no other, which is what the open universe makes of such a variable.
// It is not UTF-8, so no file has that name.
const rigid term.Atom = "\xff"

// freeze makes the variables below limit rigid.
func freeze(t term.Term, limit int) term.Term {
	return term.Map(t, func(v term.Var) term.Term {
		if int(v) < limit {
			return term.New(rigid, term.Int(v))
		}
		return v
	})
}

// thaw undoes freeze in the arguments of an atom.
func thaw(atom term.Term) term.Term {
	return replace(atom, func(t term.Term) term.Term {
		if c, ok := term.As(t, rigid, 1); ok {
			if v, ok := c.Arg(0).(term.Int); ok {
				return term.Var(v)
			}
		}
		return nil
	})
}

func isCompound(t term.Term) bool {
	_, ok := t.(*term.Compound)
	return ok
}

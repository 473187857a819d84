package model

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// maxSearch bounds the symbols that [Model.Valid] looks at.
const maxSearch = 100_000

// Valid reports whether f is seen to hold in every state. It tries each value of
// an enumerated cell, and each way in which two other values may compare.
func (m *Model) Valid(f Expr, work *Budget) bool {
	searched := 0
	var holds func(f Expr) bool
	holds = func(f Expr) bool {
		test := f
		for slices.Contains([]term.Atom{"and", "or", "not"}, Operator(test)) {
			test = term.Args(test)[0]
		}
		searched += term.Size(f)
		if IsConstant(f) || IsQuantifier(test) || searched > maxSearch {
			return f == True
		}
		a, b := term.Args(test)[0], term.Args(test)[1]
		for _, side := range []Expr{a, b} {
			if slot, _, ok := AsCell(side); ok && m.Variables[slot].Sort.Kind == Enumeration {
				return !slices.ContainsFunc(m.Variables[slot].Sort.Values, func(v Expr) bool {
					searched += term.Size(f)
					return searched > maxSearch || !holds(work.Replace(f, side, v))
				})
			}
		}
		return holds(compared(work, f, a, b, 0)) && holds(compared(work, f, a, b, -1)) && holds(compared(work, f, a, b, 1))
	}
	return holds(f)
}

// compared simplifies f, given the sign of a - b.
func compared(work *Budget, f, a, b Expr, sign int) Expr {
	return work.Rewrite(f, func(e Expr) Expr {
		strict, args := Operator(e) == "less" || Operator(e) == "smaller", term.Args(e)
		switch {
		case !strict && !slices.Contains([]term.Atom{"eq", "same", "equal"}, Operator(e)):
			return nil
		case term.Equal(args[0], a) && term.Equal(args[1], b):
			return Boolean(strict && sign < 0 || !strict && sign == 0)
		case term.Equal(args[0], b) && term.Equal(args[1], a):
			return Boolean(strict && sign > 0 || !strict && sign == 0)
		}
		return e
	})
}

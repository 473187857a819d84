package model

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// maxSplits bounds the search of [parser.valid].
const maxSplits = 2000

// valid reports whether f is seen to hold in every state. It tries each value of
// an enumerated cell, and each way in which two other values may compare.
func (p *parser) valid(f Expr) bool {
	splits := 0
	var holds func(f Expr) bool
	holds = func(f Expr) bool {
		test := f
		for slices.Contains([]term.Atom{"and", "or", "not"}, Operator(test)) {
			test = term.Args(test)[0]
		}
		splits++
		if IsConstant(f) || IsQuantifier(test) || splits > maxSplits {
			return f == True
		}
		a, b := term.Args(test)[0], term.Args(test)[1]
		for _, side := range []Expr{a, b} {
			if slot, _, ok := AsCell(side); ok && p.Variables[slot].Sort.Kind == Enumeration {
				return !slices.ContainsFunc(p.Variables[slot].Sort.Values, func(v Expr) bool { return !holds(p.Replace(f, side, v)) })
			}
		}
		return holds(p.compared(f, a, b, 0)) && holds(p.compared(f, a, b, -1)) && holds(p.compared(f, a, b, 1))
	}
	return holds(f)
}

// compared simplifies f, given the sign of a - b.
func (p *parser) compared(f, a, b Expr, sign int) Expr {
	return p.Rewrite(f, func(e Expr) Expr {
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

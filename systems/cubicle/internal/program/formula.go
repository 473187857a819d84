package program

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// reads reports whether e has a cell of a variable that passes a test.
func (c *clause) reads(e model.Expr, test func(*model.Variable) bool) bool {
	c.Spend(1)
	if slot, _, ok := model.AsCell(e); ok {
		return test(c.Variables[slot])
	}
	return slices.ContainsFunc(term.Args(e), func(part model.Expr) bool { return c.reads(part, test) })
}

// open reports whether e has a cell that may have no value yet. In init, each is one.
func (c *clause) open(e model.Expr) bool {
	return c.reads(e, func(v *model.Variable) bool { return c.block == c.Init || slices.Contains(c.lazy, v.Slot) })
}

// require adds goals for f. If f is open they give values to its cells, and no two
// answers overlap but for those of an exists. Otherwise they succeed once at most.
func (c *clause) require(f model.Expr) {
	parts := term.Args(f)
	c.Spend(len(parts))
	switch model.Operator(f) {
	case "":
		if f == model.False {
			c.call("fail")
		}
	case "and":
		c.requireAll(parts)
	case "or":
		c.branch(parts[0], func() {}, func() { c.require(model.Or(parts[1:]...)) })
	case "exists":
		if c.open(f) {
			c.goals = append(c.goals, c.witness(f))
		} else {
			c.call("->", c.witness(f), term.Atom("true"))
		}
	case "forall":
		if p, body := model.Binding(f); !c.open(f) {
			c.call(`\+`, c.witness(model.Not(f)))
		} else if parts := model.Universals(f); len(parts) > 1 {
			c.requireAll(parts)
		} else {
			c.loop(p, body, func() term.Term { c.require(body); return nil })
		}
	case "not":
		c.compare(parts[0], false)
	default:
		c.compare(f, true)
	}
}

// requireAll starts with the equations, which give values without trying any.
func (c *clause) requireAll(parts []model.Expr) {
	var later []model.Expr
	for _, f := range parts {
		inner := f
		for model.Operator(inner) == "forall" {
			_, inner = model.Binding(inner)
		}
		if slices.Contains([]term.Atom{"eq", "same", "equal"}, model.Operator(inner)) || !c.open(f) {
			c.require(f)
		} else {
			later = append(later, f)
		}
	}
	for _, f := range later {
		c.require(f)
	}
}

// witness returns goals that succeed for each witness of an exists.
func (c *clause) witness(f model.Expr) term.Term {
	return c.apart(func() {
		for model.Operator(f) == "exists" {
			var p term.Var
			p, f = model.Binding(f)
			c.choose(p, f)
		}
		c.require(f)
	})
}

// branch adds the goals of then where a condition holds, and those of otherwise where it does not.
func (c *clause) branch(condition model.Expr, then, otherwise func()) {
	test := func() { c.require(condition) }
	if c.open(condition) {
		c.call(";", c.apart(func() { test(); then() }), c.apart(func() { c.require(model.Not(condition)); otherwise() }))
		return
	}
	c.call(";", term.New("->", c.apart(test), c.apart(then)), c.apart(otherwise))
}

// compare requires a comparison to be true, or false.
func (c *clause) compare(f model.Expr, truth bool) {
	sides, relation, open := term.Args(f), model.Operator(f), c.open(f)
	x, y := c.value(sides[0]), c.value(sides[1])
	pick := func(holds, fails term.Atom) term.Atom {
		if truth {
			return holds
		}
		return fails
	}
	numeric, ordered := relation == "equal" || relation == "smaller", relation == "less" || relation == "smaller"
	switch {
	case open && truth && !ordered && model.Operator(x) == "" && model.Operator(y) == "":
		c.call("=", x, y)
	case open && numeric:
		c.constrain(f, pick, x, y)
	case numeric && !ordered:
		c.call(pick("=:=", `=\=`), x, y)
	default:
		for _, side := range sides {
			if slot, _, _ := model.AsCell(side); c.open(side) {
				c.settle(c.Variables[slot].Sort, c.value(side))
			}
		}
		if ordered {
			c.call(pick("<", ">="), x, y)
		} else {
			c.call(pick("==", `\==`), x, y)
		}
	}
}

// constrain compares numbers that may have no value yet.
func (c *clause) constrain(f model.Expr, pick func(holds, fails term.Atom) term.Atom, x, y term.Term) {
	exact, whole := pick("=", `=\=`), pick("#=", `#\=`)
	if model.Operator(f) == "smaller" {
		exact, whole = pick("<", ">="), pick("#<", "#>=")
	}
	var fractional func(model.Expr) bool
	fractional = func(e model.Expr) bool {
		_, ok := e.(term.Fraction)
		return ok || slices.ContainsFunc(term.Args(e), fractional)
	}
	if fractional(f) || c.reads(f, func(v *model.Variable) bool { return v.Sort.Kind == model.Real }) {
		c.call("{}", term.New(exact, x, y))
	} else {
		c.call(whole, x, y)
	}
}

// settle gives x each value of a sort that is not numeric, unless it has one.
func (c *clause) settle(s *model.Sort, x term.Term) {
	switch {
	case s.Kind == model.Enumeration:
		c.call(typeName(s), x)
	case s.Kind == model.Abstract:
		c.call("abstract", x, term.Atom(s.Name), c.cells())
	case c.OrdersPointers:
		c.call("ordered_pointer", x, c.processes, c.cells())
	case c.ComparesPointers:
		c.call("compared_pointer", x, c.processes, c.cells())
	default:
		c.call("pointer", x, c.processes)
	}
}

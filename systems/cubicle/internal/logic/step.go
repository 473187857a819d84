package logic

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// step adds the clause of step/3 for a transition. Its action has the parameters as arguments.
func (t *translator) step(block *model.Block) {
	c := t.begin(block)
	before := c.state()
	after := term.Args(before)
	for i, v := range t.Variables {
		switch next := block.Next[i]; {
		case next == v.Own:
		case v.Indexes == 0:
			after[1+i] = c.result(v, next)
		default:
			after[1+i] = c.array(v, next)
		}
	}
	action := term.New(term.Atom(block.Name), model.Each(block.Parameters, func(p term.Var) term.Term { return c.value(p) })...)
	c.finish(term.New("step", before, action, term.New("s", after...)), block.Pos)
}

// plain reports whether a new value is a constant, a process or that of a cell.
func plain(e model.Expr) bool {
	return e != model.Anything && (model.Operator(e) == "" || model.Operator(e) == "cell")
}

// result returns a term for the new value of one cell of v.
func (c *clause) result(v *model.Variable, next model.Expr) term.Term {
	if plain(next) {
		return c.value(next)
	}
	x := c.fresh()
	c.call(test(v.Sort, x)...)
	if model.Operator(next) == "if" {
		c.call(c.branches(c.newName("", v.Name), next, x))
	} else if next != model.Anything {
		c.call(term.New("=:=", x, c.value(next)))
	}
	return x
}

// branches defines a predicate with a clause for each branch of a case, and returns
// an atom which says that the case may give x. The caller sees to the type of x.
func (c *clause) branches(name term.Atom, next model.Expr, x term.Term) term.Term {
	needs := c.needs(next)
	var failed []model.Expr
	for next != nil {
		condition, value, rest := model.Expr(model.True), next, model.Expr(nil)
		if parts := term.Args(next); model.Operator(next) == "if" {
			condition, value, rest = parts[0], parts[1], parts[2]
		}
		h := c.newClause()
		given := model.Each(needs, h.given)
		h.require(model.And(model.And(failed...), condition))
		result := h.fresh()
		if plain(value) {
			result = h.value(value)
		} else if value != model.Anything {
			h.call(term.New("=:=", result, h.value(value)))
		}
		h.finish(term.New(name, append(given, result)...), syntax.Pos{})
		failed, next = append(failed, model.Not(condition)), rest
	}
	return term.New(name, append(model.Each(needs, c.value), x)...)
}

// array returns a term for the new value of a whole array. That is the old one with
// some writes if those are enough, and otherwise any array that has no wrong cell.
func (c *clause) array(v *model.Variable, next model.Expr) term.Term {
	if writes, ok := c.Writes(c.block, v); ok {
		array := c.part(v.Slot)
		for _, w := range writes {
			array = term.New("write", array, c.index(w.Indexes), c.result(v, w.Value))
		}
		return array
	}
	_, indexes, _ := model.AsCell(v.Own)
	needs := c.needs(next, model.Each(indexes, func(j model.Expr) term.Var { return j.(term.Var) })...)
	name := c.newName("", v.Name)
	h := c.newClause()
	given, wrong, found := model.Each(needs, h.given), h.fresh(), h.fresh()
	for _, j := range indexes {
		h.choose(j)
	}
	right := h.branches(name, next, found)
	h.call(term.New("at", wrong, h.index(indexes), found), not(right))
	h.finish(term.New("not "+name, append(given, wrong)...), syntax.Pos{})

	array := c.fresh()
	c.call(arrayOf(v.Sort, array))
	c.call(not(term.New("not "+name, append(model.Each(needs, c.value), array)...)))
	return array
}

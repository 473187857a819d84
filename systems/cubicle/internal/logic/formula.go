package logic

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform"
)

// begin starts the clause of a block, with its parameters and its guard.
func (t *translator) begin(block *model.Block) *clause {
	t.block, t.At = block, block.Pos
	c := t.newClause()
	for i, p := range block.Parameters {
		c.choose(p)
		t.Spend(i)
		for _, q := range block.Parameters[:i] {
			c.require(model.Not(model.Same(q, p)))
		}
	}
	c.require(block.Guard)
	return c
}

// require makes the clause hold only where f does.
func (c *clause) require(f model.Expr) {
	switch model.Operator(f) {
	case "":
		if f == model.False {
			c.call(transform.False)
		}
	case "and":
		for _, part := range term.Args(f) {
			c.require(part)
		}
	case "or":
		c.call(c.helper("", f, term.Args(f)))
	case "exists":
		// Expanding <=> or if makes copies of a quantifier, and each needs a process of its own.
		p, body := model.Binding(f)
		witness := c.NewProcess(c.Processes[p])
		c.choose(witness)
		c.require(c.Replace(body, p, witness))
	case "forall":
		for _, part := range model.Universals(f) {
			if model.Operator(part) == "forall" {
				counterexample := model.Not(part)
				c.call(not(c.helper("not ", counterexample, []model.Expr{counterexample})))
			} else {
				c.require(part)
			}
		}
	case "not":
		c.compare(term.Args(f)[0], false)
	default:
		c.compare(f, true)
	}
}

// compare requires a comparison to be true, or false.
func (c *clause) compare(f model.Expr, truth bool) {
	sides := model.Each(term.Args(f), c.value)
	x, y := sides[0], sides[1]
	literal := term.New("=", x, y)
	switch model.Operator(f) {
	case "eq":
		if truth && (c.solve(x, y) || c.solve(y, x)) {
			return
		}
	case "less":
		literal = term.New("@<", x, y)
	case "equal":
		literal = term.New("=:=", x, y)
	case "smaller":
		literal, truth = term.New("=<", y, x), !truth
	}
	if !truth {
		literal = not(literal)
	}
	c.call(literal)
}

// solve makes x the constant y throughout the clause, if x is still a variable.
func (c *clause) solve(x, y term.Term) bool {
	v, ok := x.(term.Var)
	if !ok || c.solved[v] != nil || !model.IsConstant(y) {
		return false
	}
	c.solved[v] = y
	return true
}

// helper returns an atom that holds where f does, which is where one of the alternatives does.
func (c *clause) helper(prefix string, f model.Expr, alternatives []model.Expr) term.Term {
	needs := c.needs(f)
	name := c.helpers[key(f)]
	if name == "" {
		name = c.newName(prefix, "")
		c.helpers[key(f)] = name
		for _, alternative := range alternatives {
			h := c.newClause()
			head := term.New(name, model.Each(needs, h.given)...)
			h.require(alternative)
			h.finish(head, syntax.Pos{})
		}
	}
	return term.New(name, model.Each(needs, c.value)...)
}

// newName names a helper after the block at hand, and after the variable that it assigns, if any.
func (t *translator) newName(prefix, variable string) term.Atom {
	name := t.block.Name
	if variable != "" {
		name += " " + variable
	}
	t.counts[name]++
	if variable == "" || t.counts[name] > 1 {
		name = fmt.Sprint(name, " ", t.counts[name])
	}
	return term.Atom(prefix + name)
}

// needs returns what a helper for e must be given, if it chooses some processes
// itself. That is the value of each cell that its caller can read.
func (t *translator) needs(e model.Expr, chosen ...term.Var) (found []model.Expr) {
	seen := map[string]bool{}
	need := func(e model.Expr) {
		if k := key(e); !seen[k] {
			seen[k], found = true, append(found, e)
		}
	}
	var visit func(e model.Expr, bound []term.Var)
	visit = func(e model.Expr, bound []term.Var) {
		t.Spend(1 + len(bound))
		parts := term.Args(e)
		switch slot, indexes, isCell := model.AsCell(e); {
		case model.IsConstant(e):
		case model.IsQuantifier(e):
			need(processes)
			p, body := model.Binding(e)
			parts, bound = []model.Expr{body}, append(slices.Clip(bound), p)
		case (isCell || parts == nil) && !model.Mentions(e, bound...):
			need(e)
			parts = nil
		case isCell:
			need(model.Cell(slot))
			parts = indexes
		}
		for _, part := range parts {
			visit(part, bound)
		}
	}
	if chosen != nil {
		need(processes)
	}
	visit(e, chosen)
	return found
}

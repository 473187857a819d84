package program

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// instance defines the initial states: those of one size, and those of any.
func (t *translator) instance() {
	c := t.newClause(t.Init)
	size, state := c.fresh("N"), c.fresh("S")
	least, most := term.Term(term.Int(1)), term.Term(term.Atom("inf"))
	if t.Size > 0 {
		least, most = term.Int(t.Size), term.Int(t.Size)
	}
	sized := term.New("between", least, most, size)
	t.main = append(t.main, c.finish(term.New("init", state), sized, term.New("instance", size, state)))

	c.goals = []term.Term{sized, term.New("numlist", term.Int(1), size, c.processes)}
	var integers []term.Term
	for _, v := range t.Variables {
		if v.Indexes > 0 {
			c.call("blank", term.Int(v.Indexes), size, c.parts[v.Slot])
		}
		if v.Sort.Kind == model.Integer {
			integers = append(integers, c.parts[v.Slot])
		}
	}
	c.require(t.Init.Guard)
	if integers != nil {
		c.call("bounded", term.List(integers...))
	}
	for _, v := range t.Variables {
		if v.Sort.Numeric() {
			c.call(";", term.New("->", term.New("ground", c.parts[v.Slot]), term.Atom("true")), endless("init leaves "+v.Name+" any of infinitely many values"))
		}
	}
	for _, v := range t.Variables {
		if v.Sort.Kind == model.Enumeration {
			c.eachCell(v, typeName(v.Sort))
		} else if v.Sort.Kind == model.Integer {
			c.eachCell(v, "integer") // a comparison with a real may have given it a fraction
		}
	}
	if t.lazy == nil {
		state = c.state()
	} else {
		c.call("frozen", c.state(), state)
	}
	t.main = append(t.main, c.finish(term.New("instance", size, state), c.goals...))
}

// eachCell calls a predicate on each cell of v.
func (c *clause) eachCell(v *model.Variable, name term.Atom) {
	c.called[name] = true
	goal := term.Term(name)
	for range v.Indexes {
		goal = term.New("maplist", goal)
	}
	f, _ := term.FunctorOf(goal)
	c.call(f.Name, append(term.Args(goal), c.parts[v.Slot])...)
}

// endless returns a goal that ends the check.
func endless(cause string) term.Term {
	return term.New("throw", term.New("refusal", term.Atom(cause+", so check cannot list the states of an instance: use `pleat prove`")))
}

// enter adds the goals for a block's parameters and guard, and returns the state that they
// start from. The lazy cells are thawed as late as can be, and only if the block needs them.
func (c *clause) enter() (state term.Term, thawed bool) {
	state = c.state()
	var rest []model.Expr
	for _, f := range model.Conjuncts(c.block.Guard) {
		if !term.Ground(f) || !c.solve(f) {
			rest = append(rest, f)
		}
	}
	for i, p := range c.block.Parameters {
		isReady := func(f model.Expr) bool {
			return model.Operator(f) == "eq" && !c.open(f) && !model.Mentions(f, c.block.Parameters[i+1:]...)
		}
		ready := slices.DeleteFunc(slices.Clone(rest), func(f model.Expr) bool { return !isReady(f) })
		c.choose(p, ready...)
		for _, q := range c.block.Parameters[:i] {
			c.require(model.Not(model.Same(q, p)))
		}
		for _, f := range ready {
			if !c.solve(f) {
				c.require(f)
			}
		}
		rest = slices.DeleteFunc(rest, isReady)
	}
	rest = slices.DeleteFunc(rest, func(f model.Expr) bool {
		closed := !c.open(f)
		if closed {
			c.require(f)
		}
		return closed
	})
	thawed = len(rest) > 0
	for i, next := range c.block.Next {
		thawed = thawed || next != c.Variables[i].Own && (c.open(next) || c.open(c.Variables[i].Own))
	}
	if thawed {
		c.thaw()
		c.requireAll(rest)
	}
	return state, thawed
}

// solve meets an equation of a constant and a cell that can be read by now, by putting
// the one for the other. It must come before any loop.
func (c *clause) solve(f model.Expr) bool {
	sides := term.Args(f)
	if model.Operator(f) != "eq" || !model.IsConstant(sides[1]) {
		return false
	}
	v := c.value(sides[0]).(term.Var)
	if c.solved[v] != nil {
		return false
	}
	c.solved[v] = sides[1]
	return true
}

// transition adds the clause of trans/3 with the given number. If there are lazy cells
// it only freezes the result of step/4, so that a run can be taken again without that.
func (t *translator) transition(number int, block *model.Block) {
	c := t.newClause(block)
	before, thawed := c.enter()
	after := term.Args(c.state())
	for i, next := range block.Next {
		if v := t.Variables[i]; next != v.Own {
			after[1+i] = c.update(v, next)
		}
	}
	action := term.New(term.Atom(block.Name), model.Each(block.Parameters, func(p term.Var) term.Term { return c.value(p) })...)
	if t.lazy == nil {
		t.main = append(t.main, c.finish(term.New("trans", before, action, term.New("s", after...)), c.goals...))
		return
	}
	t.steps = append(t.steps, c.finish(term.New("step", term.Int(number), before, action, term.New("s", after...)), c.goals...))
	from, to := c.fresh("S"), c.fresh("T")
	goals := []term.Term{term.New("step", term.Int(number), from, action, to)}
	if thawed {
		raw := to
		to = c.fresh("Frozen")
		goals = append(goals, term.New("frozen", raw, to))
	}
	t.main = append(t.main, c.finish(term.New("trans", from, action, to), goals...))
}

// update returns the new value of a variable or a whole array.
func (c *clause) update(v *model.Variable, next model.Expr) term.Term {
	writes, ok := c.Writes(c.block, v)
	if v.Indexes == 0 || !ok {
		return c.everyCell(v, 0, next)
	}
	array := c.parts[v.Slot]
	for _, w := range writes {
		array = c.put(v, array, w.Indexes, c.result(v, w.Value))
	}
	return array
}

// everyCell returns nested lists of the new value of v, for each choice of the indexes after the first few.
func (c *clause) everyCell(v *model.Variable, few int, next model.Expr) term.Term {
	if few == v.Indexes {
		return c.result(v, next)
	}
	return c.loop(model.Index(few), next, func() term.Term { return c.everyCell(v, few+1, next) })
}

// put returns an array with one cell changed.
func (c *clause) put(v *model.Variable, array term.Term, indexes []model.Expr, value term.Term) term.Term {
	index, changed := c.value(indexes[0]), c.fresh(v.Name+"1")
	if len(indexes) > 1 {
		row := c.fresh("Row")
		c.call("at", index, array, row)
		value = c.put(v, row, indexes[1:], value)
	}
	c.call("put", index, array, value, changed)
	return changed
}

// result returns the new value of one cell of v.
func (c *clause) result(v *model.Variable, next model.Expr) term.Term {
	if operator := model.Operator(next); next != model.Anything && (operator == "" || operator == "cell") {
		return c.value(next)
	}
	x := c.fresh(v.Name + "1")
	c.assign(v, x, next)
	return x
}

func (c *clause) assign(v *model.Variable, x term.Term, next model.Expr) {
	switch parts := term.Args(next); {
	case model.Operator(next) == "if":
		c.branch(parts[0], func() { c.assign(v, x, parts[1]) }, func() { c.assign(v, x, parts[2]) })
	case next != model.Anything && v.Sort.Numeric():
		c.call("is", x, c.value(next))
	case next != model.Anything:
		c.call("=", x, c.value(next))
	case v.Sort.Numeric():
		c.goals = append(c.goals, endless(fmt.Sprintf("the transition %s gives %s any of infinitely many values", c.block.Name, v.Name)))
	case v.Sort.Kind == model.Enumeration:
		c.settle(v.Sort, x)
	}
}

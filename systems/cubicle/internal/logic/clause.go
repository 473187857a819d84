package logic

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform"
)

// A clause is one that is being written. Besides the model's values, it has terms
// for the list of processes, and for each whole array, as a cell with no index.
type clause struct {
	*translator
	body   []term.Term
	parts  []term.Term          // of the state
	values map[string]term.Term // of processes, and of the cells that are read
	solved term.Subst           // the constant that an equation has given each variable
}

// processes stands for the list of processes.
const processes term.Atom = "all processes"

func (t *translator) newClause() *clause {
	t.Spend(model.WriteCost + len(t.Variables))
	return &clause{translator: t, parts: make([]term.Term, 1+len(t.Variables)), values: map[string]term.Term{}}
}

func (c *clause) fresh() term.Term {
	c.Spend(model.WriteCost)
	c.solved = append(c.solved, nil)
	return term.Var(len(c.solved) - 1)
}

func (c *clause) call(literals ...term.Term) {
	c.Spend(model.WriteCost * len(literals))
	c.body = append(c.body, literals...)
}

// part returns a variable or a whole array, or for the slot -1 the processes.
func (c *clause) part(slot int) term.Term {
	if c.parts[1+slot] == nil {
		c.parts[1+slot] = c.fresh()
	}
	return c.parts[1+slot]
}

func (c *clause) state() term.Term {
	for i := range c.parts {
		c.part(i - 1)
	}
	return term.New("s", c.parts...)
}

func key(e model.Expr) string { return string(term.AppendKey(nil, e)) }

// given returns a variable for something that the clause gets from its caller.
func (c *clause) given(e model.Expr) term.Term {
	if _, indexes, _ := model.AsCell(e); len(indexes) > 0 {
		c.values[key(e)] = c.fresh()
	}
	return c.value(e)
}

// value returns the term for e, which has no if. It reads each cell when that is first needed.
func (c *clause) value(e model.Expr) term.Term {
	c.Spend(1)
	slot, indexes, isCell := model.AsCell(e)
	switch {
	case e == processes:
		return c.part(-1)
	case isCell && len(indexes) == 0:
		return c.part(slot)
	case model.IsConstant(e):
		return e
	case !isCell && model.Operator(e) != "":
		return term.New(model.Operator(e), model.Each(term.Args(e), c.value)...)
	}
	k := key(e)
	if c.values[k] == nil {
		c.values[k] = c.fresh()
		if isCell {
			c.call(term.New("at", c.part(slot), c.index(indexes), c.values[k]))
		}
	}
	return c.values[k]
}

// index returns a process, or for a matrix a list of them.
func (c *clause) index(indexes []model.Expr) term.Term {
	if len(indexes) == 1 {
		return c.value(indexes[0])
	}
	return term.List(model.Each(indexes, c.value)...)
}

// choose makes p one of the processes.
func (c *clause) choose(p model.Expr) { c.call(term.New("member", c.value(p), c.value(processes))) }

func (c *clause) finish(head term.Term, origin syntax.Pos) {
	all := model.Each(append(c.body, head), c.solved.Apply)
	all, _ = term.Renumber(all...)
	last := len(all) - 1
	c.Clauses, c.Origins = append(c.Clauses, transform.Clause{Head: all[last], Body: all[:last]}), append(c.Origins, origin)
}

package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// A clause is one that is being written. The loops that it calls share its variables.
type clause struct {
	*translator
	block     *model.Block
	names     []string    // of its variables
	solved    term.Subst  // the constant that the guard has given each
	processes term.Term   // the list
	parts     []term.Term // the model's variables
	known     []known     // the processes, cells and rows that the goals at hand can use
	goals     []term.Term
}

type known struct {
	expr model.Expr
	term term.Term
}

func (t *translator) newClause(block *model.Block) *clause {
	t.At = block.Pos
	c := &clause{translator: t, block: block}
	c.processes = c.fresh("Ps")
	c.parts = model.Each(t.Variables, func(v *model.Variable) term.Term { return c.fresh(v.Name) })
	return c
}

func (c *clause) fresh(name string) term.Term {
	c.Spend(model.WriteCost)
	c.names, c.solved = append(c.names, name), append(c.solved, nil)
	return term.Var(len(c.names) - 1)
}

func (c *clause) call(name term.Atom, args ...term.Term) {
	c.Spend(model.WriteCost)
	c.called[name], c.goals = true, append(c.goals, term.New(name, args...))
}

// apart returns the goals that write adds. What they read is forgotten after them.
func (c *clause) apart(write func()) term.Term {
	goals, known := c.goals, len(c.known)
	c.goals = nil
	write()
	added := conjunction(c.goals)
	c.goals, c.known = goals, c.known[:known]
	return added
}

func conjunction(goals []term.Term) term.Term {
	if len(goals) == 0 {
		return term.Atom("true")
	}
	return term.Chain(",", goals[:len(goals)-1], goals[len(goals)-1])
}

func (c *clause) state() term.Term {
	return term.New("s", append([]term.Term{c.processes}, c.parts...)...)
}

// cells returns the lazy parts of the state.
func (c *clause) cells() term.Term {
	return term.List(model.Each(c.lazy, func(slot int) term.Term { return c.parts[slot] })...)
}

// renew gives the lazy parts new variables.
func (c *clause) renew() {
	for _, slot := range c.lazy {
		c.parts[slot] = c.fresh(c.Variables[slot].Name)
	}
}

func (c *clause) thaw() {
	frozen := c.cells()
	c.renew()
	c.call("thaw", frozen, c.cells(), c.fresh("Variables"))
}

// value returns a term for e, which has no if. A cell with too few indexes is a row.
func (c *clause) value(e model.Expr) term.Term {
	c.Spend(1 + len(c.known))
	for _, k := range slices.Backward(c.known) {
		if term.Equal(k.expr, e) {
			return k.term
		}
	}
	slot, indexes, isCell := model.AsCell(e)
	last := len(indexes) - 1
	switch {
	case model.IsConstant(e):
		return e
	case !isCell:
		return term.New(model.Operator(e), model.Each(term.Args(e), c.value)...)
	case last < 0:
		return c.parts[slot]
	}
	x := c.fresh(c.Variables[slot].Name + "_at")
	c.call("at", c.value(indexes[last]), c.value(model.Cell(slot, indexes[:last]...)), x)
	c.known = append(c.known, known{e, x})
	return x
}

// finish gives a name of its own to each variable that recurs.
func (c *clause) finish(head term.Term, goals ...term.Term) syntax.Clause {
	if goals = slices.DeleteFunc(goals, func(g term.Term) bool { return g == term.Atom("true") }); len(goals) > 0 {
		head = term.New(":-", head, conjunction(goals))
	}
	c.Spend(model.WriteCost + term.Size(head))
	renamed, old := term.Renumber(c.solved.Apply(head))
	uses, names, taken := make([]int, len(old)), make([]string, len(old)), map[string]bool{}
	for v := range term.Vars(renamed[0]) {
		uses[v]++
	}
	for i, v := range old {
		switch name := c.names[v]; {
		case uses[i] == 1:
			names[i] = "_"
		case taken[name] || strings.Contains(name, "__"):
			names[i] = fmt.Sprint(name, "__", i)
		default:
			names[i], taken[name] = name, true
		}
	}
	return syntax.Clause{Term: renamed[0], Names: names, Pos: c.block.Pos}
}

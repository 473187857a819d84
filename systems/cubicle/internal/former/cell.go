package former

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// A cell is a slot of the state, and for a field the process that has it.
type cell struct {
	slot    int
	process term.Term // nil for a global
}

func (c cell) expr() expr {
	if c.process == nil {
		return term.New("cell", term.Int(c.slot))
	}
	return term.New("cell", term.Int(c.slot), c.process)
}

func asCell(e expr) (c cell, ok bool) {
	if model.Operator(e) != "cell" {
		return c, false
	}
	t := e.(*term.Compound)
	c.slot = int(t.Arg(0).(term.Int))
	if t.Arity() == 2 {
		c.process = t.Arg(1)
	}
	return c, true
}

// cells returns the cells of some expressions, each once, from left to right.
func (t *translator) cells(es ...expr) (found []cell) {
	seen := map[cell]bool{}
	for _, e := range es {
		t.Rewrite(e, func(e expr) expr {
			c, ok := asCell(e)
			if !ok {
				return nil
			}
			if !seen[c] {
				seen[c], found = true, append(found, c)
			}
			return e
		})
	}
	return found
}

package reading

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A Step leads from the state with its own number to state To.
type Step struct {
	To      int
	Action  string     // empty if the system has none
	Clause  syntax.Pos // zero if it is not known
	Changes []Change   // in the order of the fields
}

// A Change is what a step does to one field.
type Change struct {
	Field int
	// Cell is the new value, or for a set or a queue what left and joined it, as in "-ping(1) +pong(1)".
	Cell Cell
	// Items has each of those by itself, with its sign. It is nil if Cell is a value.
	Items []string
}

// Steps returns the number of steps, with the one that closes a loop.
func (r *Run) Steps() int {
	last := len(r.States) - 1
	if r.Loop != nil && (*r.Loop != last || max(len(r.Actions), len(r.Clauses)) > last) {
		return last + 1
	}
	return last
}

// after returns the state that a step leads to.
func (r *Run) after(step int) int {
	if step == len(r.States)-1 {
		return *r.Loop
	}
	return step + 1
}

// Step reads a step, from 0.
func (r *Run) Step(i int) Step {
	s := Step{To: r.after(i)}
	if i < len(r.Actions) {
		s.Action = r.Action(r.States[i], r.Actions[i])
	}
	if i < len(r.Clauses) {
		s.Clause = r.Clauses[i]
	}
	for k, f := range r.Fields {
		switch {
		case !f.Differs(i, s.To):
		case f.Kind == Plain || f.values[i] == nil || f.values[s.To] == nil:
			s.Changes = append(s.Changes, Change{Field: k, Cell: r.Cell(k, i, s.To)})
		default:
			s.Changes = append(s.Changes, r.exchange(k, f.values[i], f.values[s.To]))
		}
	}
	return s
}

func (r *Run) exchange(field int, before, after term.Term) Change {
	c := Change{Field: field}
	removed, added := difference(before, after)
	for i, item := range append(removed, added...) {
		sign, text := "+", r.item(item)
		if i < len(removed) {
			sign = "-"
		}
		if text[0] == '-' || text[0] == '+' {
			text = "(" + text + ")"
		}
		c.Items, c.Cell = append(c.Items, sign+text), append(c.Cell, " ", sign+text)
	}
	c.Cell = append(c.Cell, "")
	c.Cell[0] = ""
	return c
}

// item writes an item of a list.
func (m *Model) item(t term.Term) string {
	style := m.Style()
	style.Priority = 999
	return style.Format(t)
}

package former

import (
	"fmt"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// A slot is an argument of the state, or if it is a field, of each record. The
// first slots are those of the model's variables.
type slot struct {
	name    string
	sort    *model.Sort
	field   bool
	pointer bool // it is part of a pointer
}

// The values of a pointer's slots. A process is the one pointed at, or it is not; if
// pointers are ordered, it is below or above instead. A pointer may be outside the
// instance. Then no process is pointed at, and if pointers are compared with each
// other, a global tells which of outside1, outside2... it is. As many of those as
// there are pointers allow every pattern of equalities.
const (
	pointed    term.Atom = "yes"
	notPointed term.Atom = "no"
	below      term.Atom = "below"
	above      term.Atom = "above"
	inside     term.Atom = "inside"
)

func (t *translator) layOut() {
	place := &model.Sort{Name: "place", Values: []term.Term{notPointed, pointed}}
	if t.OrdersPointers {
		place.Values = []term.Term{below, pointed, above}
	}
	for _, v := range t.Variables {
		switch t.At = v.Pos; {
		case v.Sort.Kind == model.Enumeration && v.Indexes <= 1:
			t.slots = append(t.slots, slot{name: v.Name, sort: v.Sort, field: v.Indexes == 1})
		case v.Sort.Kind == model.Process && v.Indexes == 0:
			t.slots, t.pointers = append(t.slots, slot{v.Name, place, true, true}), append(t.pointers, v)
		default:
			t.beyond("this declaration")
		}
	}
	if t.ComparesPointers {
		where := &model.Sort{Name: "where", Values: []term.Term{inside}}
		for i, p := range t.pointers {
			where.Values = append(where.Values, term.Atom(fmt.Sprint("outside", i+1)))
			t.wheres[p.Slot], t.slots = len(t.slots), append(t.slots, slot{name: p.Name + "_where", sort: where, pointer: true})
		}
	}
}

// cellsOf returns the fields of a process, or the globals if process is nil.
func (t *translator) cellsOf(process term.Term) (cells []cell) {
	for i, s := range t.slots {
		if s.field == (process != nil) {
			cells = append(cells, cell{i, process})
		}
	}
	return cells
}

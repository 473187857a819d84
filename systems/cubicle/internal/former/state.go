package former

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform/statement"
)

// legend returns the form of a state with the model's names in it.
func (t *translator) legend() string {
	name := func(at cell) string { return t.slots[at.slot].name }
	record := "p"
	if fields := model.Each(t.cellsOf(this), name); len(fields) > 0 {
		record += "(" + strings.Join(fields, ", ") + ")"
	}
	return "s(" + strings.Join(append(model.Each(t.cellsOf(nil), name), "["+record+", ...]"), ", ") + ")"
}

// variables returns the parts of a state. It panics on a term that is not a state of this model.
func (t *translator) variables(state term.Term) (variables []statement.Variable) {
	for i, values := range t.values(state) {
		sym := t.Variables[i]
		variables = append(variables, statement.Variable{Name: sym.Name, Array: sym.Indexes > 0, Values: values})
	}
	return variables
}

// values returns what each declared name holds: one value, or one for each process.
func (t *translator) values(state term.Term) [][]string {
	args, slots := term.Args(state), make([][]string, len(t.slots))
	fill := func(cells []cell, values []term.Term) {
		for i, at := range cells {
			slots[at.slot] = append(slots[at.slot], string(values[i].(term.Atom)))
		}
	}
	fill(t.cellsOf(nil), args)
	records, _ := term.Items(args[len(args)-1])
	for _, r := range records {
		fill(t.cellsOf(this), term.Args(r))
	}
	return model.Each(t.Variables, func(sym *model.Variable) []string {
		places := slots[sym.Slot]
		if sym.Sort.Kind != model.Process {
			return places
		}
		if p := slices.Index(places, string(pointed)); p >= 0 {
			return []string{fmt.Sprint("#", p+1)}
		}
		text := "outside"
		if t.ComparesPointers {
			text = slots[t.wheres[sym.Slot]][0]
		}
		if p := slices.Index(places, string(above)); p >= 0 {
			text += fmt.Sprintf(" (before #%d)", p+1)
		} else if t.OrdersPointers {
			text += fmt.Sprintf(" (after #%d)", len(places))
		}
		return []string{text}
	})
}

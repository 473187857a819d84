package cubicle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// legend returns the form of a state with the model's names in it.
func (l *layout) legend() string {
	name := func(at cell) string { return l.slots[at.slot].name }
	record := "p"
	if fields := each(l.cellsOf(this), name); len(fields) > 0 {
		record += "(" + strings.Join(fields, ", ") + ")"
	}
	return "s(" + strings.Join(append(each(l.cellsOf(nil), name), "["+record+", ...]"), ", ") + ")"
}

// variables returns the parts of a state. It panics on a term that is not a state of this model.
func (l *layout) variables(state term.Term) (variables []statement.Variable) {
	for i, values := range l.values(state) {
		sym := l.declared[i]
		variables = append(variables, statement.Variable{Name: sym.Name.Text, Array: sym.Kind == "array", Values: values})
	}
	return variables
}

// values returns what each declared name holds: one value, or one for each process.
func (l *layout) values(state term.Term) [][]string {
	args, slots := term.Args(state), make([][]string, len(l.slots))
	fill := func(cells []cell, values []term.Term) {
		for i, at := range cells {
			slots[at.slot] = append(slots[at.slot], string(values[i].(term.Atom)))
		}
	}
	fill(l.cellsOf(nil), args)
	records, _ := term.Items(args[len(args)-1])
	for _, r := range records {
		fill(l.cellsOf(this), term.Args(r))
	}
	return each(l.declared, func(sym *symbol) []string {
		places := slots[sym.slot]
		if sym.sort != l.process {
			return places
		}
		if p := slices.Index(places, string(pointed)); p >= 0 {
			return []string{fmt.Sprint("#", p+1)}
		}
		text := "outside"
		if l.compared {
			text = slots[sym.where][0]
		}
		if p := slices.Index(places, string(above)); p >= 0 {
			text += fmt.Sprintf(" (before #%d)", p+1)
		} else if l.ordered {
			text += fmt.Sprintf(" (after #%d)", len(places))
		}
		return []string{text}
	})
}

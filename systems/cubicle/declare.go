package cubicle

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// A sort is a type. That of processes has no values.
type sort struct {
	name   string
	values []term.Term
}

// A slot is an argument of the state, or if it is a field, of each record.
type slot struct {
	name    string
	sort    *sort
	field   bool
	pointer bool // it is part of a pointer
}

// A symbol is a declared variable, constant or array.
type symbol struct {
	*variable
	sort  *sort
	slot  int // for a pointer, the field that places each process
	where int // for a pointer that is compared: the global that tells its values outside apart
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

// pointerUse is what a model does with pointers, and so what its states must record.
type pointerUse struct{ ordered, compared bool }

// A layout is the declarations of a model, and the slots that hold them.
type layout struct {
	pointerUse
	boolean, process *sort
	sorts            map[string]*sort // nil for an abstract type
	constructors     map[string]*sort
	symbols          map[string]*symbol
	declared         []*symbol
	pointers         []*symbol
	slots            []slot
}

func declare(doc *document, use pointerUse) *layout {
	l := &layout{
		pointerUse: use, symbols: map[string]*symbol{},
		boolean: &sort{"bool", []term.Term{falsity, truth}}, process: &sort{name: "proc"},
	}
	l.sorts = map[string]*sort{"bool": l.boolean, "proc": l.process}
	l.constructors = map[string]*sort{string(truth): l.boolean, string(falsity): l.boolean}
	for _, d := range doc.Declarations {
		if d.Size != "" {
			beyond(d.Pos, "a fixed number of processes (number_procs)")
		} else if d.Type != nil {
			l.declareType(d.Type)
		}
	}
	for _, d := range doc.Declarations {
		if d.Variable != nil {
			l.declareVariable(d.Variable)
		}
	}
	if l.compared {
		where := &sort{"where", []term.Term{inside}}
		for i, p := range l.pointers {
			where.values = append(where.values, term.Atom(fmt.Sprint("outside", i+1)))
			p.where = l.add(slot{name: p.Name.Text + "_where", sort: where, pointer: true})
		}
	}
	return l
}

func (l *layout) add(s slot) int {
	l.slots = append(l.slots, s)
	return len(l.slots) - 1
}

func (l *layout) declareType(t *typeDef) {
	name := t.Name.Text
	if _, old := l.sorts[name]; old || name == "int" || name == "real" {
		translate.Refuse(t.Name.Pos, "there is already a type %s", name)
	}
	l.sorts[name] = nil
	s := &sort{name: name}
	for _, c := range t.Constructors {
		l.requireNew(c)
		s.values = append(s.values, term.Atom(c.Text))
		l.sorts[name], l.constructors[c.Text] = s, s
	}
}

func (l *layout) requireNew(n upperName) {
	if l.constructors[n.Text] != nil || l.symbols[n.Text] != nil {
		translate.Refuse(n.Pos, "%s is already declared", n.Text)
	}
}

func (l *layout) declareVariable(v *variable) {
	l.requireNew(v.Name)
	name, array := v.Name.Text, v.Kind == "array"
	s, known := l.sorts[v.Type.Text]
	switch {
	case array != (len(v.Indexes) > 0):
		translate.Refuse(v.Name.Pos, "write `array %s[proc] : %s`, or `var %[1]s : %[2]s`", name, v.Type.Text)
	case len(v.Indexes) > 1:
		beyond(v.Indexes[1].Pos, "an array with several indexes (the matrix %s)", name)
	case array && v.Indexes[0].Text != "proc":
		translate.Refuse(v.Indexes[0].Pos, "an array is indexed by proc, not by %s", v.Indexes[0].Text)
	case v.Type.Text == "int":
		beyond(v.Type.Pos, "integer arithmetic (%s has the type int)", name)
	case v.Type.Text == "real":
		beyond(v.Type.Pos, "real arithmetic (%s has the type real)", name)
	case !known:
		translate.Refuse(v.Type.Pos, "unknown type %s%s", v.Type.Text, statement.Suggest(v.Type.Text, slices.Collect(maps.Keys(l.sorts))))
	case s == nil:
		beyond(v.Type.Pos, "an abstract type (%s, which has no constructors)", v.Type.Text)
	case array && s == l.process:
		beyond(v.Type.Pos, "a process-valued array (%s, from proc to proc)", name)
	}
	sym, held := &symbol{variable: v, sort: s}, slot{name: name, sort: s, field: array}
	if s == l.process {
		held = slot{name, &sort{"place", []term.Term{notPointed, pointed}}, true, true}
		if l.ordered {
			held.sort.values = []term.Term{below, pointed, above}
		}
		l.pointers = append(l.pointers, sym)
	}
	sym.slot = l.add(held)
	l.symbols[name], l.declared = sym, append(l.declared, sym)
}

// cellsOf returns the fields of a process, or the globals if process is nil.
func (l *layout) cellsOf(process term.Term) (cells []cell) {
	for i, s := range l.slots {
		if s.field == (process != nil) {
			cells = append(cells, cell{i, process})
		}
	}
	return cells
}

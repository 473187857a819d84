// Package reading turns a run into what a person reads of it, for the terminal and the page alike.
//
// A state is cut into fields, which are the same all along the run: the globals, and the
// parts of each process. Processes are numbered from 1, by their places in a list. A translated
// model names its fields itself. For Prolog the names come from the model's text, and
// what a list holds comes from symmetric/1, or else from how the list behaves in the run.
//
// These are guesses, and no verdict rests on them. A wrong one can only make a run harder
// to read: the fields of a state hold all that ever changes, and a step lists every field that does.
package reading

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
)

// A Model is a file whose runs are to be read.
type Model struct {
	file    *statement.File
	sources []syntax.Source
	words   *glossary // nil until a run is read
}

// NewModel does no work. The comments in the sources, if there are any, give fields their names.
func NewModel(file *statement.File, sources []syntax.Source) *Model {
	return &Model{file: file, sources: sources}
}

// Translated reports whether the model's states have a notation of their own, and are not shown as terms.
func (m *Model) Translated() bool { return m.file.Variables != nil }

// Style is how the model's terms are written.
func (m *Model) Style() syntax.Style { return syntax.Style{Ops: m.file.Ops, Quoted: true} }

// State writes a whole state: as a term, or as in "Turn = #2, Phase = [Idle, Busy]".
func (m *Model) State(state term.Term) string {
	if m.Translated() {
		return strings.Join(m.Equations(state), ", ")
	}
	return m.Style().Format(state)
}

// Equations gives each variable of a translated model its value.
func (m *Model) Equations(state term.Term) (equations []string) {
	for _, v := range m.file.Variables(state) {
		value := strings.Join(v.Values, ", ")
		if v.Array {
			value = "[" + value + "]"
		}
		equations = append(equations, indexed(v.Name, v.Row...)+" = "+value)
	}
	return equations
}

func indexed(name string, indexes ...string) string {
	if len(indexes) == 0 {
		return name
	}
	return name + "[" + strings.Join(indexes, ", ") + "]"
}

// Action writes the action of a step from a state.
func (m *Model) Action(state, action term.Term) string {
	if m.file.Action != nil {
		return m.file.Action(state, action)
	}
	style := m.Style()
	renamed, old := term.Renumber(action)
	for i := range old {
		style.Names = append(style.Names, fmt.Sprintf("_%c%s", 'A'+i%26, strings.TrimPrefix(fmt.Sprint(i/26), "0")))
	}
	return style.Format(renamed[0])
}

// A Kind says what a field holds.
type Kind int

// The kinds. A step changes a set or a queue by adding and removing items.
const (
	Plain Kind = iota
	Set
	Queue // any other list whose length changes
)

// A Field is one part of a run's states.
type Field struct {
	Label   string // says all of the next three, as in Lock, Nodes[2], Nodes[2].Role or Cache[#2]
	Group   string // the list of processes that it lies in, or "tree"; empty for a global
	Process int    // from 1; 0 for a global, or for a node of a tree
	Name    string // within its process or group; empty if it is a whole process
	Kind    Kind

	values []term.Term // in each state; nil where the state lacks the field
}

// A Run is a reading of a run.
type Run struct {
	systems.Run
	*Model
	// Fields are in the order of the state, but those of one process stand together.
	Fields    []Field
	Processes int // how many there are
	// Legend names the parts of a whole term, as in "a state is s(Lock, Threads)". It is empty if the model has no telling names.
	Legend string
}

// Read cuts a run, which must have a state, into fields.
func (m *Model) Read(run systems.Run) *Run {
	r := &Run{Run: run, Model: m}
	if m.Translated() {
		r.Fields = m.variables(run.Shown())
	} else {
		r.Fields, r.Legend = m.split(run.States)
	}
	for _, f := range r.Fields {
		r.Processes = max(r.Processes, f.Process)
	}
	return r
}

// variables returns the globals of a translated model, and then each process's cell of every array.
func (m *Model) variables(states []term.Term) (fields []Field) {
	for i, state := range states {
		next := 0
		for _, v := range m.file.Variables(state) {
			for p, value := range v.Values {
				if next == len(fields) {
					f := Field{Label: v.Name, Name: indexed(v.Name, v.Row...), values: make([]term.Term, len(states))}
					if v.Array {
						f.Group, f.Process = "process", p+1
						f.Label = indexed(v.Name, append(slices.Clip(v.Row), m.Process(p+1))...)
					}
					fields = append(fields, f)
				}
				fields[next].values[i] = term.String(value)
				next++
			}
		}
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return a.Process - b.Process })
	return fields
}

// Process writes the number of a process as the model's actions and values have it: 2, or #2.
func (m *Model) Process(n int) string {
	if m.Translated() {
		return fmt.Sprint("#", n)
	}
	return fmt.Sprint(n)
}

// Cell writes a field's value in a state, with its changes since another state, which may be the same.
func (r *Run) Cell(field, since, state int) Cell {
	style := r.Style()
	style.Quoted = !r.Translated()
	switch before, after := r.Fields[field].values[since], r.Fields[field].values[state]; {
	case before == nil && after == nil:
		return Cell{""}
	case after == nil:
		return Cell{"", "(gone)", ""}
	case before == nil:
		return Cell{"", style.Format(after), ""}
	default:
		return Compare(style, before, after)
	}
}

// Owner splits a field's label into the process or record that it is part of, if any, and its name there.
func (f Field) Owner() (owner, name string) {
	if dot := strings.LastIndex(f.Label, "."); dot >= 0 && f.Group != "tree" {
		return f.Label[:dot], f.Label[dot+1:]
	}
	return "", f.Label
}

// Alike reports whether two fields have the same value in a state.
func (f Field) Alike(g Field, state int) bool { return same(f.values[state], g.values[state]) }

// Len returns the number of items of a set or a queue in a state.
func (f Field) Len(state int) int {
	items, _ := term.Items(f.values[state])
	return len(items)
}

// Differs reports whether a field has different values in two states.
func (f Field) Differs(a, b int) bool { return !same(f.values[a], f.values[b]) }

func same(a, b term.Term) bool { return a == b || a != nil && b != nil && term.Equal(a, b) }

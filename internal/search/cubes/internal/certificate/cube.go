package certificate

import (
	"math/bits"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/transform"
)

// define makes the predicate of the states that are in a cube of an invariant.
func (c *certifier) define(inv *cube.Invariant) {
	c.cubes = c.Recorder.Fresh("excluded", 1)
	var clauses []transform.Clause
	for _, lemma := range inv.Lemmas {
		clauses = append(clauses, transform.Clause{Head: c.inCube(c.Layout.Shape), Body: c.body(lemma.Cube)})
	}
	if clauses == nil {
		clauses = append(clauses, transform.Clause{Head: c.inCube(c.Layout.Shape), Body: []term.Term{transform.False}})
	}
	if c.err == nil {
		c.err = c.Recorder.Define(clauses...)
	}
}

// A writer makes the body of a cube's clause. Its variables are the parts of the state, the processes, and the cells read.
type writer struct {
	*certifier
	body  []term.Term
	cells map[model.Cell]term.Term
	span  int
}

// body has each literal as soon as it has chosen the processes, so that a match fails early.
func (c *certifier) body(of cube.Cube) []term.Term {
	w := &writer{certifier: c, cells: map[model.Cell]term.Term{}, span: term.Span(c.Layout.Shape) + of.Procs}
	for chosen := range of.Procs + 1 {
		if newest := model.Proc(chosen - 1); chosen > 0 && c.Layout.Procs == nil {
			w.add(c.Layout.Member.Name, w.process(newest), term.Var(0))
			for p := range newest {
				w.body = append(w.body, transform.Negate(term.New("=", w.process(p), w.process(newest))))
			}
		}
		for _, l := range of.Literals {
			if !l.Universal() && bits.Len16(l.Uses) == chosen {
				w.literal(l)
			}
		}
	}
	for _, l := range of.Literals {
		if l.Universal() {
			args := []term.Term{term.Var(0), term.Var(c.System.Vars[l.A.Var].Part + 1)}
			for p := range of.Procs {
				args = append(args, w.process(model.Proc(p)))
			}
			exception := c.exception(valueSet{c.System.Vars[l.A.Var].Type, l.Not().Mask}, of.Procs)
			w.body = append(w.body, transform.Negate(term.New(exception, args...)))
		}
	}
	return w.body
}

// exception returns a predicate on the list of processes, an array and some processes.
// It says that the cell of another process has one of some values.
func (c *certifier) exception(values valueSet, procs int) term.Atom {
	key := exception{values, procs}
	if c.exceptions[key] != "" {
		return c.exceptions[key]
	}
	const list, array, other, value = term.Var(0), term.Var(1), term.Var(2), term.Var(3)
	args, body := []term.Term{list, array}, []term.Term{term.New(c.Layout.Member.Name, other, list)}
	for p := range term.Var(procs) {
		args, body = append(args, value+1+p), append(body, transform.Negate(term.New("=", other, value+1+p)))
	}
	set := c.set(values)
	body = append(body, term.New(c.Layout.At.Name, array, other, value), term.New(set, value))
	c.exceptions[key] = c.Recorder.Fresh("other_"+string(set), len(args)).Name
	if c.err == nil {
		c.err = c.Recorder.Define(transform.Clause{Head: term.New(c.exceptions[key], args...), Body: body})
	}
	return c.exceptions[key]
}

type exception struct {
	valueSet
	procs int
}

func (w *writer) add(name term.Atom, args ...term.Term) {
	w.body = append(w.body, term.New(name, args...))
}

func (w *writer) process(p model.Proc) term.Term {
	if w.Layout.Procs != nil {
		return w.Layout.Procs[p]
	}
	return term.Var(term.Span(w.Layout.Shape) + int(p))
}

func (w *writer) read(c model.Cell, value term.Term) {
	index := w.process(c.At[0])
	if w.System.Vars[c.Var].Dims == 2 {
		index = term.List(index, w.process(c.At[1]))
	}
	w.add(w.Layout.At.Name, term.Var(c.Var+1), index, value)
}

func (w *writer) value(c model.Cell) term.Term {
	if c.Var == cube.Process {
		return w.process(c.At[0])
	}
	c.Var = w.System.Vars[c.Var].Part
	switch {
	case w.System.Vars[c.Var].Dims == 0:
		return term.Var(c.Var + 1)
	case w.cells[c] == nil:
		w.cells[c] = term.Var(w.span)
		w.span++
		w.read(c, w.cells[c])
	}
	return w.cells[c]
}

func (w *writer) literal(l cube.Literal) {
	if l.Kind == cube.Value {
		// Unification then discards most writes to the cell. A constant in the head would do
		// the same for a variable, but would have the kernel copy the goal for each cube.
		if v := w.System.Vars[l.A.Var]; v.Dims > 0 && v.Type.Whole == nil && bits.OnesCount64(l.Mask) == 1 {
			w.read(l.A, term.Atom(v.Type.Values[bits.TrailingZeros64(l.Mask)]))
		} else {
			w.add(w.set(valueSet{v.Type, l.Mask}), w.value(l.A))
		}
		return
	}
	var a, b, equal, less, greater term.Term
	if l.Kind == cube.Compare {
		a, b = w.value(l.A), w.value(l.B)
		equal, less, greater = term.New("=", a, b), term.New(transform.Before, a, b), term.New(transform.Before, b, a)
	} else {
		name := func(x linear.Var) term.Term { return w.value(cube.CellOf(x)) }
		plus, minus := l.Sum.Sides()
		a, b = plus.Term(name), minus.Term(name)
		equal, less, greater = term.New(transform.SameValue, a, b), transform.Negate(term.New(transform.AtMost, b, a)), transform.Negate(term.New(transform.AtMost, a, b))
	}
	for i, outcome := range [...]term.Term{less, equal, greater} {
		switch l.Mask {
		case 1 << i:
			w.body = append(w.body, outcome)
		case 7 &^ (1 << i):
			w.body = append(w.body, transform.Negate(outcome))
		}
	}
}

// A valueSet is some values of an enumeration.
type valueSet struct {
	of   *model.Type
	mask uint64
}

func (s valueSet) values() []string { return s.of.Named(s.mask) }

// set returns a predicate that lists some values.
func (c *certifier) set(s valueSet) term.Atom {
	if c.sets[s] != "" {
		return c.sets[s]
	}
	name := "is_" + strings.Join(s.values(), "_")
	if others := (valueSet{s.of, ^s.mask}).values(); len(others) < len(s.values()) {
		name = "not_" + strings.Join(others, "_")
	}
	c.sets[s] = c.Recorder.Fresh(name, 1).Name
	var facts []transform.Clause
	for _, value := range s.values() {
		facts = append(facts, transform.Clause{Head: term.New(c.sets[s], term.Atom(value))})
	}
	if c.err == nil {
		c.err = c.Recorder.Define(facts...)
	}
	return c.sets[s]
}

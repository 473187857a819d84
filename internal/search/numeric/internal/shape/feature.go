package shape

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
)

// A Path leads from an atom to one of its parts, by the number of an argument at each level.
type Path []int

// In returns that part of an atom, which is an instance of the shape's skeleton.
func (p Path) In(t term.Term) term.Term {
	for _, i := range p {
		t = term.Args(t)[i]
	}
	return t
}

// Arrays returns the paths to the arrays that every term of s has: in its arguments, or in the fields of records.
func (s *Shape) Arrays() (paths []Path) {
	if s == Array {
		return []Path{nil}
	}
	if s == nil || s.Options() > 1 || len(s.Cases) == 0 {
		return nil
	}
	for i, arg := range s.Cases[0].Args {
		for _, rest := range arg.Arrays() {
			paths = append(paths, append(Path{i}, rest...))
		}
	}
	return paths
}

// HasArrays reports whether some term of s has an array.
func (s *Shape) HasArrays() bool {
	return s == Array || s != nil && slices.ContainsFunc(s.Cases, func(c Case) bool { return slices.ContainsFunc(c.Args, (*Shape).HasArrays) })
}

// A Feature is a function of an atom's arrays, which a layout has as a field. It is the
// integer that an array holds at some indices, or if there are none whether it equals another.
type Feature struct {
	Array, Other Path
	Indices      []linear.Expr // over earlier fields, from the outermost array in
	Node         *Node         // is set by the layout. An equation has the options false and true.
}

// Add gives a feature the next field.
func (l *Layout) Add(f Feature) {
	values := &Shape{Number: Integer}
	if f.Indices == nil {
		values = &Shape{Cases: []Case{{Symbol: term.Atom("false")}, {Symbol: term.Atom("true")}}}
	}
	f.Node = l.node(values, None, 0)
	l.Features = append(l.Features, f)
}

// Equal reports whether two features are the same function.
func (f Feature) Equal(g Feature) bool {
	return slices.Equal(f.Array, g.Array) && slices.Equal(f.Other, g.Other) && slices.EqualFunc(f.Indices, g.Indices, linear.Expr.Equal)
}

// Equation returns that of a feature with no indices, for an atom.
func (f Feature) Equation(atom term.Term) term.Term {
	return term.New("=", f.Array.In(atom), f.Other.In(atom))
}

// Read returns the literals that make a new variable the value of a feature, for an atom whose fields have names.
func (f Feature) Read(atom term.Term, name func(linear.Var) term.Term, fresh func() term.Var) (definition []term.Term, value term.Var) {
	from := f.Array.In(atom)
	for _, e := range f.Indices {
		index := e.Term(name)
		if _, isSum := index.(*term.Compound); isSum {
			v := fresh()
			definition, index = append(definition, Integer.Guard(v), term.New(transform.SameValue, v, index)), v
		}
		value = fresh()
		definition, from = append(definition, term.New(array.At, from, index, value)), value
	}
	return append(definition, Integer.Guard(value)), value
}

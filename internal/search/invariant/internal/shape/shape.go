// Package shape infers a regular type for a system's states from samples.
//
// Each position of a state gets the symbols seen there, and a position is
// recursive when it repeats an ancestor's functor. Lists, Peano numbers and
// trees are all found in that way. The type is a guess until it has been proved
// invariant; a counterexample is added like any other sample.
package shape

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/graph"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// A Shape is the type of states, with the types of all their parts.
type Shape struct {
	Root  *Type
	Types []*Type
}

// A Type is a choice of constructors, or is open and holds every term.
type Type struct {
	Constructors []Constructor
	Open         bool
	// Group lists the types that are mutually recursive with this one, itself
	// included. It is empty if the type is not recursive.
	Group []*Type
	// Number says that the type is recursive and its values carry nothing else.
	Number bool

	draft  *automaton.State
	places map[string]int // of the constructors by their keys, if they are many
}

// A Constructor is a symbol with the types of its arguments.
type Constructor struct {
	Head term.Term // as in an [automaton.Rule]
	Args []*Type

	constant *Value // shared by all its uses, if it has no argument
}

// A Value is a term resolved against its type, which makes matching cheap.
type Value struct {
	Type  *Type
	Index int // of its constructor; meaningless if the type is open
	Args  []*Value

	// The compounds of a state are numbered in preorder. Those in this value are first..end-1.
	first, end int32
}

// Contains reports whether part, which has arguments and belongs to the same state, is v or lies within it.
func (v *Value) Contains(part *Value) bool { return v.first <= part.first && part.first < v.end }

// Compounds returns the number of values in v that have arguments.
func (v *Value) Compounds() int { return int(v.end - v.first) }

// Recursive reports whether values of t can hold values of t.
func (t *Type) Recursive() bool { return len(t.Group) > 0 }

// Within reports whether t is mutually recursive with u.
func (t *Type) Within(u *Type) bool {
	return t.Recursive() && u.Recursive() && t.Group[0] == u.Group[0]
}

// Automaton returns a draft of the state that accepts t.
func (t *Type) Automaton() *automaton.State {
	if t.Open || t.draft != nil {
		return t.draft
	}
	t.draft = &automaton.State{Hint: "type"}
	for _, c := range t.Constructors {
		r := automaton.Rule{Head: c.Head}
		for _, arg := range c.Args {
			r.Args = append(r.Args, arg.Automaton())
		}
		t.draft.Rules = append(t.draft.Rules, r)
	}
	return t.draft
}

// Value returns x as a value of t, or nil if it is none.
func (t *Type) Value(m *budget.Meter, x term.Term) (*Value, error) {
	v := t.value(m, x, 0)
	return v, m.Err()
}

func (t *Type) value(m *budget.Meter, x term.Term, first int32) *Value {
	if t.Open {
		return &Value{Type: t}
	}
	i := t.index(x)
	if m.Spend(min(len(t.Constructors), automaton.ManySymbols)) != nil || i < 0 {
		return nil
	}
	c := t.Constructors[i]
	if len(c.Args) == 0 {
		return c.constant
	}
	v := &Value{t, i, make([]*Value, len(c.Args)), first, first + 1}
	for j, arg := range c.Args {
		v.Args[j] = arg.value(m, x.(*term.Compound).Arg(j), v.end)
		if v.Args[j] == nil {
			return nil
		}
		v.end = max(v.end, v.Args[j].end)
	}
	return v
}

// index returns the constructor with which x begins, or -1.
func (t *Type) index(x term.Term) int {
	if len(t.Constructors) < automaton.ManySymbols {
		return slices.IndexFunc(t.Constructors, func(c Constructor) bool { return automaton.SameSymbol(c.Head, x) })
	}
	if t.places == nil {
		t.places = make(map[string]int, len(t.Constructors))
		for i, c := range t.Constructors {
			t.places[automaton.Key(c.Head)] = i
		}
	}
	if i, ok := t.places[automaton.Key(x)]; ok {
		return i
	}
	return -1
}

// classify finds the recursive types, and the numbers among them.
func (s *Shape) classify() {
	graph.Components(s.Root, (*Type).parts, func(members []*Type) {
		t, parts := members[0], members[0].parts()
		if len(members) == 1 && !slices.Contains(parts, t) {
			return
		}
		group := slices.Clone(members)
		for _, member := range group {
			member.Group = group
		}
		t.Number = !slices.ContainsFunc(parts, func(part *Type) bool { return part != t }) &&
			!slices.ContainsFunc(t.Constructors, func(c Constructor) bool { return len(c.Args) > 1 })
	})
}

// parts returns the types of the arguments of t's constructors.
func (t *Type) parts() (parts []*Type) {
	for _, c := range t.Constructors {
		parts = append(parts, c.Args...)
	}
	return parts
}

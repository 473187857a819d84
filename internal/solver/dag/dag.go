// Package dag keeps terms as numbered nodes, each term once, so that two are identical
// exactly when they are the same node. A node's arguments have lower numbers than it has.
package dag

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Node is a term. The zero value is none.
type Node int32

// A Symbol is what stands at the top of a term: a functor, or a number or a string.
type Symbol int32

// The symbols that every table has.
const (
	Variable Symbol = iota
	Equals
	AtMost
	SameValue
	Before
	Integer
	Rational
	Plus
	Minus
	Negative
	Times
	firstFree
)

var builtIn = [firstFree]term.Functor{
	Equals: {Name: "=", Arity: 2}, AtMost: {Name: transform.AtMost, Arity: 2}, SameValue: {Name: transform.SameValue, Arity: 2},
	Before: {Name: transform.Before, Arity: 2}, Integer: {Name: transform.Integer, Arity: 1}, Rational: {Name: transform.Rational, Arity: 1},
	Plus: {Name: "+", Arity: 2}, Minus: {Name: "-", Arity: 2}, Negative: {Name: "-", Arity: 1}, Times: {Name: "*", Arity: 2},
}

// Symbols numbers the symbols of one or more tables. The zero value is ready for use.
type Symbols struct {
	functors map[term.Functor]Symbol
	integers map[term.Int]Symbol
	others   map[string]Symbol
	meanings []meaning // from firstFree on
}

type meaning struct {
	constant term.Term // nil if it has arguments
	functor  term.Functor
}

// Clear forgets all symbols and keeps the memory.
func (s *Symbols) Clear() {
	clear(s.functors)
	clear(s.integers)
	clear(s.others)
	s.meanings = s.meanings[:0]
}

// Of returns the symbol of a term that is no variable.
func (s *Symbols) Of(t term.Term) Symbol {
	switch u := t.(type) {
	case *term.Compound:
		f := term.Functor{Name: u.Name(), Arity: u.Arity()}
		for symbol := Equals; symbol < firstFree && f.Arity <= 2; symbol++ {
			if b := builtIn[symbol]; b.Arity == f.Arity && len(b.Name) == len(f.Name) && b.Name[0] == f.Name[0] && b.Name == f.Name {
				return symbol
			}
		}
		return intern(s, &s.functors, f, meaning{functor: f})
	case term.Atom:
		return intern(s, &s.functors, term.Functor{Name: u}, meaning{t, term.Functor{Name: u}})
	case term.Int:
		return intern(s, &s.integers, u, meaning{constant: t})
	}
	return intern(s, &s.others, string(term.AppendKey(nil, t)), meaning{constant: t})
}

// Named returns the symbol of a functor that has arguments and is not built in.
func (s *Symbols) Named(name term.Atom, arity int) Symbol {
	f := term.Functor{Name: name, Arity: arity}
	return intern(s, &s.functors, f, meaning{functor: f})
}

func intern[K comparable](s *Symbols, known *map[K]Symbol, key K, m meaning) Symbol {
	if symbol, ok := (*known)[key]; ok {
		return symbol
	}
	if *known == nil {
		*known = map[K]Symbol{}
	}
	symbol := firstFree + Symbol(len(s.meanings))
	(*known)[key], s.meanings = symbol, append(s.meanings, m)
	return symbol
}

// Functor returns the name and arity of a symbol, and the zero value for a number or a string.
func (s *Symbols) Functor(symbol Symbol) term.Functor {
	if symbol < firstFree {
		return builtIn[symbol]
	}
	return s.meanings[symbol-firstFree].functor
}

// Constant returns the term that a symbol is by itself, or nil.
func (s *Symbols) Constant(symbol Symbol) term.Term {
	if symbol < firstFree {
		return nil
	}
	return s.meanings[symbol-firstFree].constant
}

// A Table is a set of nodes. The zero value is empty.
type Table struct {
	entries []entry
	args    []Node
	slots   []Node // open addressing; variables are not here
}

type entry struct {
	symbol      Symbol
	from, arity int32
	hash        uint32
	ground      bool
}

// Len returns one more than the highest node.
func (t *Table) Len() int { return max(len(t.entries), 1) }

// Clear empties t and keeps its memory.
func (t *Table) Clear() {
	if len(t.entries) > 0 {
		clear(t.slots)
	}
	t.entries, t.args = t.entries[:0], t.args[:0]
}

// Symbol returns what is at the top of n.
func (t *Table) Symbol(n Node) Symbol { return t.entries[n].symbol }

// IsVariable reports whether n is one.
func (t *Table) IsVariable(n Node) bool { return t.entries[n].symbol == Variable }

// IsGround reports whether n has no variable.
func (t *Table) IsGround(n Node) bool { return t.entries[n].ground }

// Args returns the arguments of n. They are not to be changed.
func (t *Table) Args(n Node) []Node {
	e := &t.entries[n]
	return t.args[e.from : e.from+e.arity : e.from+e.arity]
}

// Sides returns the arguments of a node that has two.
func (t *Table) Sides(n Node) (left, right Node) {
	from := t.entries[n].from
	return t.args[from], t.args[from+1]
}

// NewVariable returns a variable that differs from all others.
func (t *Table) NewVariable() Node { return t.add(entry{}) }

func (t *Table) add(e entry) Node {
	if len(t.entries) == 0 {
		t.entries = append(slices.Grow(t.entries, 64), entry{})
	}
	t.entries = append(t.entries, e)
	return Node(len(t.entries) - 1)
}

// Find returns the node with a symbol and arguments, or 0 if there is none.
func (t *Table) Find(symbol Symbol, args ...Node) Node {
	if t.slots == nil {
		return 0
	}
	return *t.slot(hash(symbol, args), symbol, args)
}

// Make returns the node with a symbol and arguments.
func (t *Table) Make(symbol Symbol, args ...Node) Node {
	if 2*len(t.entries) >= len(t.slots) {
		t.grow()
	}
	h := hash(symbol, args)
	slot := t.slot(h, symbol, args)
	if *slot == 0 {
		ground := !slices.ContainsFunc(args, func(arg Node) bool { return !t.entries[arg].ground })
		*slot = t.add(entry{symbol, int32(len(t.args)), int32(len(args)), h, ground})
		t.args = append(t.args, args...)
	}
	return *slot
}

func hash(symbol Symbol, args []Node) uint32 {
	const golden = 0x9e3779b97f4a7c15
	h := uint64(symbol) * golden
	for _, arg := range args {
		h = (h ^ h>>29 + uint64(arg)) * golden
	}
	return uint32(h >> 32)
}

func (t *Table) slot(h uint32, symbol Symbol, args []Node) *Node {
	for i := h; ; i++ {
		slot := &t.slots[i&uint32(len(t.slots)-1)]
		if n := *slot; n == 0 || t.entries[n].hash == h && t.entries[n].symbol == symbol && slices.Equal(t.Args(n), args) {
			return slot
		}
	}
}

func (t *Table) grow() {
	size := max(len(t.slots), 128)
	for size < 4*len(t.entries) {
		size *= 2
	}
	t.slots = make([]Node, size)
	for n, e := range t.entries {
		if e.symbol != Variable {
			*t.slot(e.hash, e.symbol, t.Args(Node(n))) = Node(n)
		}
	}
}

// Variables appends those of n that are not yet in a list, in order of first occurrence.
func (t *Table) Variables(list []Node, n Node) []Node {
	if t.IsVariable(n) && !slices.Contains(list, n) {
		return append(list, n)
	}
	if !t.IsGround(n) {
		for _, arg := range t.Args(n) {
			list = t.Variables(list, arg)
		}
	}
	return list
}

// Term returns n as a term. leaf gives the terms of its variables.
func (t *Table) Term(symbols *Symbols, n Node, leaf func(Node) term.Term) term.Term {
	if t.IsVariable(n) {
		return leaf(n)
	}
	if constant := symbols.Constant(t.Symbol(n)); constant != nil {
		return constant
	}
	var room [4]term.Term
	args := room[:0]
	for _, arg := range t.Args(n) {
		args = append(args, t.Term(symbols, arg, leaf))
	}
	return term.New(symbols.Functor(t.Symbol(n)).Name, args...)
}

// Package types is an algebra of regular types whose leaves include kinds of number.
//
// A type is a node of a graph, made once by its [Store], so equal pointers mean equal
// types. Inclusion is simulation: each case must lie within one case of the other type. That is
// transitive, every operation respects it, and it can be proved to the kernel case by case.
package types

import (
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/graph"
)

// A Number says which numbers a type has. Each kind includes those before it.
type Number uint8

// The kinds.
const (
	NoNumber Number = iota
	Positive        // integers from 1
	Natural
	Integer
	Rational
)

// A Symbol is a constant that is no integer or fraction, or a functor.
type Symbol struct {
	id       int
	constant term.Term
	functor  term.Functor
	nesting  int // how deep the program's text has it within itself; for lists, the longest
}

// Pattern returns the most general term with the symbol.
func (f *Symbol) Pattern() term.Term {
	if f.constant != nil {
		return f.constant
	}
	args := make([]term.Term, f.functor.Arity)
	for i := range args {
		args[i] = term.Var(i)
	}
	return term.New(f.functor.Name, args...)
}

// A Case is the terms with some symbol whose arguments have some types, none of them empty.
type Case struct {
	Symbol *Symbol
	Args   []*Type
}

// A Type is a set of terms.
type Type struct {
	Number Number
	Cases  []Case // in the order of their symbols, of which one may have several
	// Open says that some part of its terms may be anything.
	Open bool

	id     int   // 0 in a draft
	stored *Type // what a draft has become
}

// With returns the cases of t that have a symbol.
func (t *Type) With(f *Symbol) []Case {
	from, found := slices.BinarySearchFunc(t.Cases, f.id, func(c Case, id int) int { return c.Symbol.id - id })
	if !found {
		return nil
	}
	to := from + 1
	for to < len(t.Cases) && t.Cases[to].Symbol == f {
		to++
	}
	return t.Cases[from:to]
}

// IsNumeric reports whether t has numbers and nothing else.
func (t *Type) IsNumeric() bool { return t.Number != NoNumber && t.Cases == nil }

// Parts returns t and the types that it leads to, nearest first.
func (t *Type) Parts() []*Type {
	parts, seen := []*Type{t}, map[*Type]bool{t: true}
	for i := 0; i < len(parts); i++ {
		for _, c := range parts[i].Cases {
			for _, arg := range c.Args {
				if !seen[arg] {
					parts, seen[arg] = append(parts, arg), true
				}
			}
		}
	}
	return parts
}

// AppendKey appends bytes that tell t from the other types of its store.
func (t *Type) AppendKey(key []byte) []byte { return binary.AppendUvarint(key, uint64(t.id)) }

// A Precision says what types tell apart.
type Precision struct {
	Signs bool // positive and natural numbers from other integers
	// Variants keeps apart the cases of one functor that have a number or a list in different
	// arguments, as lock(free, none) and lock(held, 3) have.
	Variants bool
}

// A Store makes types and remembers the results of operations on them.
type Store struct {
	Precision
	Any, Empty *Type
	// Work counts the types that have been looked at or made, for whoever keeps the budget.
	Work int

	numbers   [Rational + 1]*Type
	constants map[string]*Symbol
	functors  map[term.Functor]*Symbol
	end, cons *Symbol // of lists

	byKey        map[string]*Type
	made         int
	included     map[pair]bool
	assumed      []pair // the pairs in included that rest on one still being tested
	joins, meets map[pair]*Type
	widened      map[*Type]*Type
	ofLarge      map[*term.Compound]*Type
	key          []byte
}

type pair [2]*Type

// NewStore returns a store with only the leaves in it.
func NewStore(p Precision) *Store {
	s := &Store{
		Precision: p, Any: &Type{id: 1, Open: true}, made: 1,
		constants: map[string]*Symbol{}, functors: map[term.Functor]*Symbol{}, byKey: map[string]*Type{},
		included: map[pair]bool{}, joins: map[pair]*Type{}, meets: map[pair]*Type{}, widened: map[*Type]*Type{},
		ofLarge: map[*term.Compound]*Type{},
	}
	for n := range s.numbers {
		s.numbers[n] = s.Make(Number(n))
	}
	s.Empty, s.end, s.cons = s.numbers[NoNumber], s.SymbolOf(term.Nil), s.SymbolOf(term.List(term.Nil))
	return s
}

// Numbers returns the type that has those numbers alone.
func (s *Store) Numbers(n Number) *Type { return s.numbers[n] }

// NumberOf returns the least kind that has t, which is NoNumber if t is no integer or fraction.
func (s *Store) NumberOf(t term.Term) Number {
	sign := 0
	switch t := t.(type) {
	case term.Int:
		sign = int(max(min(t, 1), -1))
	case term.Big:
		sign = t.Value().Sign()
	case term.Fraction:
		return Rational
	default:
		return NoNumber
	}
	if !s.Signs {
		return Integer
	}
	return Natural - Number(sign)
}

// SymbolOf returns the symbol of a term that is no variable, integer or fraction.
func (s *Store) SymbolOf(t term.Term) *Symbol {
	fresh := func() *Symbol { return &Symbol{id: len(s.constants) + len(s.functors)} }
	p, callable := term.FunctorOf(t)
	if !callable {
		key := string(term.AppendKey(nil, t))
		if s.constants[key] == nil {
			f := fresh()
			f.constant, s.constants[key] = t, f
		}
		return s.constants[key]
	}
	f := s.functors[p]
	if f == nil {
		f = fresh()
		f.functor, s.functors[p] = p, f
	}
	return f
}

// maxExact is the size from which the type of a ground term is widened as it is made.
const maxExact = 100

// Of returns the type of a term, given those of its variables, which are not empty.
func (s *Store) Of(t term.Term, variable func(term.Var) *Type) *Type {
	if v, ok := t.(term.Var); ok {
		return variable(v)
	}
	if n := s.NumberOf(t); n != NoNumber {
		return s.numbers[n]
	}
	large, ok := t.(*term.Compound)
	if !ok || !term.Ground(t) || term.Size(t) <= maxExact {
		return s.Make(NoNumber, s.CaseOf(t, variable))
	}
	if s.ofLarge[large] == nil {
		s.ofLarge[large] = s.Widen(s.Make(NoNumber, s.CaseOf(t, variable)))
	}
	return s.ofLarge[large]
}

// CaseOf is like [Store.Of] for a term that has a symbol.
func (s *Store) CaseOf(t term.Term, variable func(term.Var) *Type) Case {
	c := Case{Symbol: s.SymbolOf(t)}
	if compound, ok := t.(*term.Compound); ok {
		c.Args = make([]*Type, compound.Arity())
		for i := range c.Args {
			c.Args[i] = s.Of(compound.Arg(i), variable)
		}
	}
	return c
}

// Make returns the type with some numbers and cases, which are in order. It keeps them.
func (s *Store) Make(n Number, cases ...Case) *Type {
	if len(cases) == 0 {
		cases = nil
	}
	t := Type{Number: n, Cases: cases}
	s.key = t.appendNode(s.key[:0], nil)
	s.Work++
	if known := s.byKey[string(s.key)]; known != nil {
		return known
	}
	s.made++
	t.id, t.Open = s.made, t.hasOpenArgument()
	s.byKey[string(s.key)] = new(t)
	return s.byKey[string(s.key)]
}

func (t *Type) hasOpenArgument() bool {
	return slices.ContainsFunc(t.Cases, func(c Case) bool { return slices.ContainsFunc(c.Args, func(arg *Type) bool { return arg.Open }) })
}

// appendNode encodes t, naming its arguments by their numbers, or if they are drafts by
// their places in a list, to which they are added when first met.
func (t *Type) appendNode(key []byte, drafts *[]*Type) []byte {
	key = binary.AppendUvarint(append(key, byte(t.Number)), uint64(len(t.Cases)))
	for _, c := range t.Cases {
		key = binary.AppendUvarint(key, uint64(c.Symbol.id))
		for _, arg := range c.Args {
			name := arg.id
			if name == 0 {
				if !slices.Contains(*drafts, arg) {
					*drafts = append(*drafts, arg)
				}
				name = -slices.Index(*drafts, arg)
			}
			key = binary.AppendVarint(key, int64(name))
		}
	}
	return key
}

// store turns a graph of drafts into types, one strongly connected component at a time.
func (s *Store) store(root *Type) *Type {
	if root.id != 0 {
		return root
	}
	graph.Components(root, (*Type).draftArguments, s.storeComponent)
	return root.stored
}

func (t *Type) draftArguments() (drafts []*Type) {
	for _, c := range t.Cases {
		for _, arg := range c.Args {
			if arg.id == 0 {
				drafts = append(drafts, arg)
			}
		}
	}
	return drafts
}

func (t *Type) useStoredArguments() {
	for _, c := range t.Cases {
		for i, arg := range c.Args {
			if arg.stored != nil {
				c.Args[i] = arg.stored
			}
		}
	}
}

func (s *Store) storeComponent(members []*Type) {
	open := false
	for _, t := range members {
		t.useStoredArguments()
		open = open || t.hasOpenArgument()
	}
	if t := members[0]; t.draftArguments() == nil {
		t.stored = s.Make(t.Number, t.Cases...)
		return
	}
	var fresh []*Type
	for _, t := range members {
		var key []byte
		for drafts, i := []*Type{t}, 0; i < len(drafts); i++ {
			key = drafts[i].appendNode(key, &drafts)
			s.Work++
		}
		if s.byKey[string(key)] == nil {
			s.made++
			s.byKey[string(key)] = &Type{Number: t.Number, Cases: t.Cases, Open: open, id: s.made}
			fresh = append(fresh, s.byKey[string(key)])
		}
		t.stored = s.byKey[string(key)]
	}
	for _, t := range fresh { // so that the cycle, unrolled once, is found to be the same type
		t.useStoredArguments()
		s.byKey[string(t.appendNode(nil, nil))] = t
	}
}

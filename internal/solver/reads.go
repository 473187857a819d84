package solver

import (
	"slices"

	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/axiom"
	"github.com/pleat/pleat/transform/horn/array"
)

// This file checks the reads of arrays in a model. Writes join arrays into families. Each read
// spreads through its family, over every write at another index. Only where two reads meet with
// different values are the steps that took them there added as lemmas. So a model whose reads
// agree costs no clause. The values of whole arrays are in arrays.go.

// A role is what a predicate means to the theory of arrays.
type role uint8

const (
	noRole role = iota
	reads
	writes
	guards
)

// An arrayModel has the classes of arrays that the relevant literals speak of.
type arrayModel struct {
	surveyed bool
	arrays   []arrayClass
	links    []link
	families []family
}

type arrayClass struct {
	node   dag.Node
	guard  Lit // of some member, or True
	family int32
	place  int32 // in the family
	reads  []Lit
	links  []int32
}

// A link is a write: above is below with a value at an index.
type link struct {
	store                      Lit // True if above is a cell
	below, index, value, above dag.Node
}

type family struct {
	members []int32
	sort    *arraySort // nil if no member has a guard
	filler  value
	spread  bool
	rows    []row
}

// A row has what the members of a family hold at one index.
type row struct {
	index value
	cells []cell
}

// A cell is a read that is true in the model, with the law that gives it. It is empty if it has no array.
type cell struct {
	array, index, value dag.Node
	lit                 Lit // True until it is an atom
	law                 axiom.Law
	link                *link
	from                *cell
}

// arrayOf returns the place of n's class among the arrays, or -1.
func (s *Solver) arrayOf(n dag.Node) int32 {
	if !s.hasArrays {
		return -1
	}
	s.surveyArrays()
	return s.memo(n).array - 1
}

// surveyArrays finds the families, once for each model.
func (s *Solver) surveyArrays() {
	if s.surveyed {
		return
	}
	s.surveyed = true
	for _, l := range s.survey.arrays {
		args := s.table.Args(s.atoms[l.Var()].node)
		role := s.predicateOf(l).role
		if l.Negated() && role == guards && s.classes.Constructor(args[0]) == 0 {
			continue // it need be no array
		}
		switch a := s.enterArray(args[0]); {
		case l.Negated():
		case role == reads:
			s.arrays[a].reads = append(s.arrays[a].reads, l)
		case role == writes:
			s.enterLink(link{l, args[0], args[1], args[2], args[3]})
		default:
			s.arrays[a].guard = l
		}
	}
	for first := range s.arrays {
		if s.arrays[first].family < 0 {
			s.gather(int32(first))
		}
	}
}

func (s *Solver) predicateOf(l Lit) *predicate {
	return s.predicates[s.table.Symbol(s.atoms[l.Var()].node)]
}

func (s *Solver) enterArray(n dag.Node) int32 {
	s.work += 60
	if known := s.memo(n).array; known != 0 {
		return known - 1
	}
	a := int32(len(s.arrays))
	s.arrays, s.memo(n).array = append(s.arrays, arrayClass{node: n, family: -1}), a+1
	if c := s.classes.Constructor(n); c != 0 && s.table.Symbol(c) == s.cellSymbol {
		args := s.table.Args(c)
		s.enterLink(link{True, args[0], args[1], args[2], c})
	}
	return a
}

func (s *Solver) enterLink(k link) {
	below, above := s.enterArray(k.below), s.enterArray(k.above)
	id := int32(len(s.links))
	s.links = append(s.links, k)
	s.arrays[above].links = append(s.arrays[above].links, id)
	if below != above {
		s.arrays[below].links = append(s.arrays[below].links, id)
	}
}

func (s *Solver) gather(first int32) {
	var f family
	join := func(a int32) {
		if class := &s.arrays[a]; class.family < 0 {
			class.family, class.place, f.members = int32(len(s.families)), int32(len(f.members)), append(f.members, a)
		}
	}
	join(first)
	for i := 0; i < len(f.members); i++ {
		class := &s.arrays[f.members[i]]
		if class.guard != True {
			f.sort = s.predicateOf(class.guard).sort
		}
		for _, id := range class.links {
			join(s.arrayOf(s.links[id].below))
			join(s.arrayOf(s.links[id].above))
		}
	}
	s.families = append(s.families, f)
}

// examineArrays spreads all reads, and then sees to the negated literals.
func (s *Solver) examineArrays() {
	if !s.hasArrays {
		return
	}
	s.surveyArrays()
	for i := range s.families {
		s.spreadReads(&s.families[i])
	}
	for _, l := range s.survey.arrays {
		switch {
		case s.hasBacklog():
		case l.Negated():
			s.examineDenial(l)
		case s.predicateOf(l).role == guards:
			s.examineGuard(l)
		}
	}
}

// examineGuard sees that an array is no other kind of term. Only the solver's own index is likely to be taken for one.
func (s *Solver) examineGuard(l Lit) {
	n := s.table.Args(s.atoms[l.Var()].node)[0]
	if s.mayBeArray(n) {
		return
	}
	s.doubt = true
	if s.anchor(n) == s.intern(axiom.Elsewhere, nil) {
		s.addInstance(s.sortLaws(s.predicateOf(l).sort).apart, nil, True, []Lit{l}, true)
	}
}

func (s *Solver) mayBeArray(n dag.Node) bool {
	anchor := s.anchor(n)
	return anchor == 0 || s.table.Symbol(anchor) == s.constSymbol || s.table.Symbol(anchor) == s.cellSymbol
}

// constantOf returns the constant array in a class, or 0.
func (s *Solver) constantOf(a int32) dag.Node {
	if c := s.classes.Constructor(s.arrays[a].node); c != 0 && s.table.Symbol(c) == s.constSymbol {
		return c
	}
	return 0
}

func (s *Solver) spreadReads(f *family) {
	if f.spread {
		return
	}
	f.spread = true
	for _, a := range f.members {
		for _, l := range s.arrays[a].reads {
			args := s.table.Args(s.atoms[l.Var()].node)
			s.spreadRead(f, cell{array: args[0], index: args[1], value: args[2], lit: l})
		}
		for _, id := range s.arrays[a].links {
			switch k := &s.links[id]; {
			case s.arrayOf(k.above) != a:
			case k.store == True:
				s.spreadRead(f, cell{array: k.above, index: k.index, value: k.value, law: axiom.CellAt, link: k})
			default:
				s.spreadRead(f, cell{array: k.above, index: k.index, value: k.value, law: axiom.StoreAt, link: k})
			}
		}
		if c := s.constantOf(a); c != 0 {
			s.spreadRead(f, cell{array: c, index: s.intern(axiom.Elsewhere, nil), value: s.table.Args(c)[0], law: axiom.ConstAt})
		}
	}
}

// cellOf returns what an array holds at an index, or nil if no read has come there.
func (s *Solver) cellOf(a int32, index value) *cell {
	class := &s.arrays[a]
	f := &s.families[class.family]
	s.spreadReads(f)
	s.work += 2 * len(f.rows)
	at := slices.IndexFunc(f.rows, func(r row) bool { return r.index == index })
	if at < 0 || f.rows[at].cells[class.place].array == 0 {
		return nil
	}
	return &f.rows[at].cells[class.place]
}

// spreadRead takes a read to all the arrays that share it, breadth first.
func (s *Solver) spreadRead(f *family, read cell) {
	index := s.value(read.index)
	s.work += 100 + 2*len(f.rows)
	at := slices.IndexFunc(f.rows, func(r row) bool { return r.index == index })
	if at < 0 {
		at, f.rows = len(f.rows), append(f.rows, row{index, make([]cell, len(f.members))})
		s.work += 20 * len(f.members)
	}
	cells := f.rows[at].cells
	first := &cells[s.arrays[s.arrayOf(read.array)].place]
	if first.array != 0 {
		s.reconcile(&read, first)
		return
	}
	*first = read
	for queue := []*cell{first}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		a := s.arrayOf(here.array)
		if c := s.constantOf(a); c != 0 {
			s.reconcile(here, &cell{array: c, index: here.index, value: s.table.Args(c)[0], law: axiom.ConstAt})
		}
		for _, id := range s.arrays[a].links {
			s.work += 60
			next := s.across(here, &s.links[id])
			if there := &cells[s.arrays[s.arrayOf(next.array)].place]; there.array == 0 && s.value(next.link.index) != index {
				*there, queue = next, append(queue, there)
			}
		}
	}
}

// across returns a read as it would be at the other end of a link.
func (s *Solver) across(read *cell, k *link) cell {
	next := cell{array: k.above, index: read.index, value: read.value, law: axiom.StoreUp, link: k, from: read}
	if s.classes.Root(read.array) == s.classes.Root(k.above) {
		next.array, next.law = k.below, axiom.StoreDown
	}
	if k.store == True {
		next.law += axiom.CellUp - axiom.StoreUp
	}
	return next
}

// reconcile adds that two reads of one cell have the same value, unless they have.
func (s *Solver) reconcile(a, b *cell) {
	if s.areEqual(a.value, b.value) {
		return
	}
	s.doubt = true
	s.addInstance(s.law(axiom.Functional), bindings{a.value, b.value, a.array, a.index}, True, []Lit{s.derive(a), s.derive(b)}, true)
}

// derive returns the atom of a read, and adds the lemmas that lead to it.
func (s *Solver) derive(c *cell) Lit {
	if c.lit != True {
		return c.lit
	}
	var b bindings
	var matches []Lit
	switch k := c.link; c.law {
	case axiom.ConstAt:
		b = bindings{c.value, c.index}
	case axiom.CellAt:
		b = bindings{k.below, k.index, k.value}
	case axiom.CellUp:
		b, matches = bindings{k.below, k.index, k.value, c.index, c.value}, []Lit{s.derive(c.from), True}
	case axiom.CellDown:
		b, matches = bindings{k.below, c.index, c.value, k.index, k.value}, []Lit{s.derive(c.from), True}
	case axiom.StoreAt:
		b, matches = bindings{k.above, k.index, k.value, k.below}, []Lit{k.store}
	case axiom.StoreUp:
		b, matches = bindings{k.above, c.index, c.value, k.below, k.index, k.value}, []Lit{s.derive(c.from), k.store, True}
	default:
		b, matches = bindings{k.below, c.index, c.value, k.above, k.index, k.value}, []Lit{s.derive(c.from), k.store, True}
	}
	s.addInstance(s.law(c.law), b, True, matches, true)
	c.lit = s.relate(s.symbols.Named(array.At, 3), c.array, c.index, c.value)
	return c.lit
}

// examineDenial sees to a negated read, write or guard.
func (s *Solver) examineDenial(l Lit) {
	p, args := s.predicateOf(l), s.table.Args(s.atoms[l.Var()].node)
	a := s.arrayOf(args[0])
	switch {
	case a < 0 || !s.mayBeArray(args[0]):
	case p.role == reads && s.lookUp(s.value(args[0]), s.value(args[1])) != s.value(args[2]):
	case p.role == reads:
		s.doubt = true
		if read := s.readAt(args[0], args[1]); read != True && read != l.Not() {
			s.addCongruence(read, l.Not())
		}
	case p.role == guards && s.constantOf(a) != 0:
		s.doubt = true
		s.addInstance(s.sortLaws(p.sort).constant, bindings{s.table.Args(s.constantOf(a))[0]}, l, nil, true)
	default: // congruence may yet refute it
		s.doubt = true
	}
}

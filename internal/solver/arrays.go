package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/axiom"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
)

// This file gives each array of a model its canonical term, from the reads that have spread to
// it (reads.go). Two classes may so get the same value, as numbers may. Only if that breaks
// some literal is it added that they are equal or differ at some index.

// An arrayTheory is what a session knows of arrays.
type arrayTheory struct {
	hasArrays               bool
	constSymbol, cellSymbol dag.Symbol
	laws                    []*clause // nil until they are needed
}

// An arraySort is a sort with its lemmas, which are nil until they are needed.
type arraySort struct {
	array.Sort
	total, extensional, constant, apart *clause
	filler                              term.Term // some element
}

// adopt makes p a predicate of the theory.
func (s *Solver) adopt(p *predicate, source *program.Predicate) {
	s.hasArrays, s.constSymbol, s.cellSymbol = true, s.symbols.Named(array.Const, 1), s.symbols.Named(array.Cell, 3)
	switch sort, isGuard := source.ArraySort(); {
	case isGuard:
		p.role, p.sort = guards, &arraySort{Sort: sort}
	case source.Name == array.At:
		p.role = reads
	default:
		p.role = writes
	}
}

func assumed(c transform.Clause) *clause {
	result := solved(c)
	result.isAxiom = true
	return result
}

func (s *Solver) law(law axiom.Law) *clause {
	if s.laws == nil {
		for _, c := range axiom.Laws() {
			s.laws = append(s.laws, assumed(c))
		}
	}
	return s.laws[law]
}

// sortLaws returns a sort with its lemmas, and defines the predicates that they speak of.
func (s *Solver) sortLaws(sort *arraySort) *arraySort {
	if sort.total != nil {
		return sort
	}
	s.work += 40_000
	stated := axiom.Of(sort.Sort)
	sort.total, sort.extensional, sort.constant, sort.apart = assumed(stated.Total), assumed(stated.Extensional), assumed(stated.Const), assumed(stated.Apart)
	for _, definition := range [][]transform.Clause{stated.Has, stated.Differ} {
		p := s.predicate(s.symbols.Of(definition[0].Head))
		p.defined, p.clauses = true, nil
		for i, c := range definition {
			p.clauses = append(p.clauses, solved(c))
			p.clauses[i].number = i
		}
	}
	return sort
}

// guardedMember returns a member of n's class that a guard is true of, or else one that is a constant
// array. Its sort is nil if that is not known.
func (s *Solver) guardedMember(n dag.Node) (dag.Node, *arraySort) {
	a := s.arrayOf(n)
	switch {
	case a < 0:
		return s.classes.Constructor(n), nil
	case s.arrays[a].guard != True:
		guard := s.arrays[a].guard
		return s.table.Args(s.atoms[guard.Var()].node)[0], s.predicateOf(guard).sort
	}
	return s.constantOf(a), nil
}

// demandRead adds that an array has a value at an index.
func (s *Solver) demandRead(n, index dag.Node) {
	switch member, sort := s.guardedMember(n); {
	case sort != nil:
		s.addInstance(s.sortLaws(sort).total, bindings{member, index}, True, []Lit{s.arrays[s.arrayOf(n)].guard}, true)
	case member != 0 && s.table.Symbol(member) == s.constSymbol:
		s.addInstance(s.law(axiom.ConstAt), bindings{s.table.Args(member)[0], index}, True, nil, true)
	case member != 0 && s.table.Symbol(member) == s.cellSymbol: // that makes it one of the model's arrays
		s.addInstance(s.law(axiom.CellAt), bindings(s.table.Args(member)), True, nil, true)
	}
}

// whySameArray is [Solver.whyEqual] for two classes of arrays.
func (s *Solver) whySameArray(lemma []Lit, a, b dag.Node) []Lit {
	c, sort := s.guardedMember(a)
	d, other := s.guardedMember(b)
	if sort == nil {
		sort = other
	}
	if c == 0 || d == 0 || sort == nil {
		return append(lemma, s.equate(a, b).Not())
	}
	differ := s.equate(c, d).Not()
	c0, c1 := s.table.Sides(s.atoms[differ.Var()].node)
	s.addInstance(s.sortLaws(sort).extensional, bindings{c0, c1}, differ, nil, true)
	return append(s.classes.Explain(s.classes.Explain(lemma, a, c), b, d), differ)
}

// arrayValue returns the value of a class of arrays that has no constructor.
func (s *Solver) arrayValue(a int32) value {
	class := s.arrays[a]
	f := &s.families[class.family]
	if s.memo(class.node).valuing { // it holds itself, so it has no sort
		s.doubt = true
		return s.values.NewVariable()
	}
	s.memo(class.node).valuing = true
	elsewhere := s.value(s.intern(axiom.Elsewhere, nil))
	var filler value
	if c := s.cellOf(a, elsewhere); c != nil {
		filler = s.value(c.value)
	} else if f.sort != nil {
		filler = s.value(s.intern(s.fillerOf(f.sort), nil))
	} else {
		filler = s.anyFiller(f)
	}
	type entry struct {
		key            term.Term
		index, element value
	}
	var entries []entry
	for _, r := range f.rows {
		if c := r.cells[class.place]; c.array != 0 && s.value(c.value) != filler {
			entries = append(entries, entry{s.ground(r.index), r.index, s.value(c.value)})
		}
	}
	s.work += 20*len(f.rows) + 300*len(entries)
	slices.SortFunc(entries, func(a, b entry) int { return term.Compare(a.key, b.key) })
	v := s.values.Make(s.constSymbol, filler)
	for _, e := range entries {
		v = s.values.Make(s.cellSymbol, v, e.index, e.element)
	}
	return v
}

// anyFiller returns the default of a family whose sort is not known, which is like nothing else.
func (s *Solver) anyFiller(f *family) value {
	if f.filler == 0 {
		f.filler = s.values.NewVariable()
		s.leaf(f.filler).class = s.classes.Root(s.arrays[f.members[0]].node)
	}
	return f.filler
}

// lookUp returns what the value of an array has at an index, or 0 if it is no array.
func (s *Solver) lookUp(v, index value) value {
	for ; s.values.Symbol(v) == s.cellSymbol; v = s.values.Args(v)[0] {
		s.work += 10
		if args := s.values.Args(v); args[1] == index {
			return args[2]
		}
	}
	if s.values.Symbol(v) == s.constSymbol {
		return s.values.Args(v)[0]
	}
	return 0
}

// fillerOf returns the default of the arrays of which none is read.
func (s *Solver) fillerOf(sort *arraySort) term.Term {
	if sort.filler == nil {
		sort.filler = s.inhabitant(term.Functor{Name: sort.Element, Arity: 1}, nil)
	}
	if sort.filler == nil {
		sort.filler, s.doubt = term.Int(0), true
	}
	return sort.filler
}

// inhabitant returns a term that a guard is true of, or nil. It does not call the guards that it is within.
func (s *Solver) inhabitant(guard term.Functor, within []term.Functor) term.Term {
	p := s.options.Program.Predicate(guard)
	if p.Given != program.Ordinary {
		return term.Int(0)
	}
	if guard.Arity != 1 || slices.Contains(within, guard) {
		return nil
	}
clauses:
	for _, c := range p.Clauses {
		var u term.Unifier
		for _, literal := range c.Body {
			s.work += 200
			if field := s.inhabitant(terms.Functor(literal), append(within, guard)); field == nil || !u.Unify(term.Args(literal)[0], field) {
				continue clauses
			}
		}
		if t := u.Apply(term.Args(c.Head)[0]); term.Ground(t) {
			return t
		}
	}
	return nil
}

// demand makes atoms of the reads that a goal asks for. If it leaves the index open, those are the
// reads that have spread to the array, and the rest of the array is not looked at.
func (m *matcher) demand(g goal) {
	m.doubt = true
	if m.hasHole(g.atom.arg(0), anyHole) {
		return
	}
	n := m.nodeOf(g.atom.arg(0))
	a := m.arrayOf(n)
	if !m.hasHole(g.atom.arg(1), anyHole) {
		m.readAt(n, m.nodeOf(g.atom.arg(1)))
		return
	}
	for i := 0; a >= 0 && i < len(m.families[m.arrays[a].family].rows); i++ {
		if c := &m.families[m.arrays[a].family].rows[i].cells[m.arrays[a].place]; c.array != 0 {
			m.derive(c)
		}
	}
}

// readAt returns the atom of the model's read at an index. If there is none, it returns True and adds that there is a value.
func (s *Solver) readAt(n, index dag.Node) Lit {
	if a := s.arrayOf(n); a >= 0 && s.cellOf(a, s.value(index)) != nil {
		return s.derive(s.cellOf(a, s.value(index)))
	}
	s.demandRead(n, index)
	return True
}

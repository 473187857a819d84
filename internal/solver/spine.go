package solver

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver/dag"
)

// A call such as member(X, [a,Y]) is recursive, but its expansion ends. So it means its clauses too.

// isDefined reports whether the atom of p with some arguments means its clauses.
func (s *Solver) isDefined(p *predicate, args []dag.Node) bool {
	mayBeSpine := func(n dag.Node) bool {
		return s.table.IsGround(n) || s.symbols.Functor(s.table.Symbol(n)).Name == term.Cons
	}
	if !p.descends || !slices.ContainsFunc(args, mayBeSpine) {
		return p.defined
	}
	s.key = s.key[:0]
	for _, arg := range args {
		s.key = binary.AppendUvarint(s.key, uint64(arg))
	}
	exhausts, known := p.exhausts[string(s.key)]
	if !known {
		if p.exhausts == nil {
			p.exhausts = map[string]bool{}
		}
		exhausts = s.exhausts(p, args)
		p.exhausts[string(s.key)] = exhausts
	}
	return exhausts
}

func (s *Solver) exhausts(p *predicate, args []dag.Node) bool {
	call := make([]term.Term, len(args))
	for i, arg := range args {
		call[i] = s.term(arg)
		s.work += 40 * term.Size(call[i])
	}
	return p.source.Exhausts(term.New(p.source.Name, call...))
}

// examineSpine gives an uninterpreted literal a meaning, if an equation makes its spine known.
func (s *Solver) examineSpine(l Lit) {
	n := s.atoms[l.Var()].node
	p := s.predicate(s.table.Symbol(n))
	for i, arg := range s.table.Args(n) {
		whole := s.classes.Constructor(arg)
		if !p.descends || whole == 0 || whole == arg {
			continue
		}
		args := slices.Clone(s.table.Args(n))
		args[i], s.generation = whole, s.nodes[n].generation
		if s.isDefined(p, args) {
			s.addCongruence(l, s.relate(s.table.Symbol(n), args...)^l&1)
			return
		}
	}
}

// hasClauses is like isDefined for the atom of a goal.
func (m *matcher) hasClauses(g goal) bool {
	p := m.predicate(g.symbol)
	if !p.descends {
		return p.defined
	}
	args := make([]dag.Node, g.atom.arity())
	for i := range args {
		args[i] = m.variable(0) // any will do for a term that is not known
		if !m.hasHole(g.atom.arg(i), anyHole) {
			n := m.nodeOf(g.atom.arg(i))
			args[i] = cmp.Or(m.classes.Constructor(n), n)
		}
	}
	return m.isDefined(p, args)
}

package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/solver/internal/dag"
)

// A spine is an argument of which every recursive call takes a part. Where all those
// parts are known, down to the last, the recursion ends, and the atom can be expanded.
type spine struct {
	at    int
	paths [][]turn // from the argument to the parts
	known map[dag.Node]bool
}

// A turn leads from a term to one of its arguments.
type turn struct {
	from term.Functor
	arg  int
}

func spinesOf(p *program.Predicate) (spines []spine) {
	if !p.Recursive() || len(p.Component.Members) > 1 {
		return nil
	}
	for at := range p.Arity {
		if paths, ok := pathsOf(p, at); ok {
			spines = append(spines, spine{at, paths, map[dag.Node]bool{}})
		}
	}
	return spines
}

func pathsOf(p *program.Predicate, at int) (paths [][]turn, ok bool) {
	for _, c := range p.Clauses {
		for _, call := range c.Calls {
			if call.Pred != p {
				continue
			}
			path, found := pathTo(c.Head.(*term.Compound).Arg(at), call.Term.(*term.Compound).Arg(at))
			if !found || len(path) == 0 {
				return nil, false
			}
			if !slices.ContainsFunc(paths, func(other []turn) bool { return slices.Equal(other, path) }) {
				paths = append(paths, path)
			}
		}
	}
	return paths, true
}

func pathTo(whole, part term.Term) (path []turn, found bool) {
	if term.Size(whole) <= term.Size(part) {
		return nil, term.Equal(whole, part)
	}
	c := whole.(*term.Compound)
	for i, arg := range c.All() {
		if rest, found := pathTo(arg, part); found {
			return append([]turn{{term.Functor{Name: c.Name(), Arity: c.Arity()}, i}}, rest...), true
		}
	}
	return nil, false
}

// isDefined reports whether the atom of p with some arguments means its clauses.
func (s *Solver) isDefined(p *predicate, args []dag.Node) bool {
	return p.defined || slices.ContainsFunc(p.spines, func(sp spine) bool { return s.isKnown(sp, args[sp.at]) })
}

func (s *Solver) isKnown(sp spine, n dag.Node) bool {
	if s.table.IsGround(n) || s.table.IsVariable(n) {
		return s.table.IsGround(n)
	}
	known, seen := sp.known[n]
	if !seen {
		known = !slices.ContainsFunc(sp.paths, func(path []turn) bool {
			part, exists := s.follow(path, n)
			return exists && !s.isKnown(sp, part)
		})
		sp.known[n] = known
	}
	return known
}

// follow returns the part of n at the end of a path, or the variable that it meets first.
func (s *Solver) follow(path []turn, n dag.Node) (part dag.Node, exists bool) {
	for _, turn := range path {
		if s.table.IsVariable(n) {
			break
		}
		if s.symbols.Functor(s.table.Symbol(n)) != turn.from {
			return 0, false
		}
		n = s.table.Args(n)[turn.arg]
	}
	return n, true
}

// examineSpine gives an uninterpreted literal a meaning, if the equations make a spine known.
func (s *Solver) examineSpine(l Lit) {
	n := s.atoms[l.Var()].node
	for _, sp := range s.predicate(s.table.Symbol(n)).spines {
		whole := s.classes.Constructor(s.table.Args(n)[sp.at])
		if whole == 0 || !s.isKnown(sp, whole) {
			continue
		}
		args := slices.Clone(s.table.Args(n))
		args[sp.at], s.generation = whole, s.nodes[n].generation
		s.addCongruence(l, s.relate(s.table.Symbol(n), args...)^l&1)
		return
	}
}

package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A topic is a set of predicates.
type topic map[term.Functor]bool

func (t topic) add(atoms ...term.Term) {
	for _, atom := range atoms {
		atom, _ = transform.AtomOf(atom)
		if !isEquation(atom) && !transform.Given(atom) && atom != transform.False {
			t[terms.Functor(atom)] = true
		}
	}
}

func (t topic) includes(other topic) bool {
	for p := range other {
		if !t[p] {
			return false
		}
	}
	return true
}

// A scope is what a statement depends on. A search asks for it only when it needs
// it, since thousands of easy claims may each depend on most of a file.
type scope struct {
	topic     topic
	all       []*program.Predicate // of the topic, breadth first
	recursive []*program.Predicate // in the order in which their clauses mention them
	clauses   int
	types     []*program.Predicate // nil until asked for
}

func (s *search) scope() *scope {
	if s.dependencies != nil {
		return s.dependencies
	}
	sc := &scope{topic: topic{}}
	var roots []*program.Predicate
	for _, o := range s.obligations {
		for _, atom := range append(slices.Clip(o.Body), o.Head) {
			if pred := s.program.Of(atom).Mentioned(); pred.Given == program.Ordinary {
				roots = append(roots, pred)
			}
		}
	}
	sc.all = slices.DeleteFunc(program.Reachable(roots...), func(pred *program.Predicate) bool { return pred.Functor == term.Functor{Name: transform.False} })
	listed := map[*program.Predicate]bool{}
	for _, pred := range sc.all {
		sc.topic[pred.Functor] = true
		sc.clauses += len(pred.Clauses)
		for _, q := range append([]*program.Predicate{pred}, pred.Callees...) {
			if q.Recursive() && !listed[q] {
				sc.recursive, listed[q] = append(sc.recursive, q), true
			}
		}
	}
	s.dependencies = sc
	return sc
}

// mentions reports whether a constant occurs in the statement or in what it depends on.
func (s *search) mentions(constant term.Atom) bool {
	for _, o := range s.obligations {
		if slices.ContainsFunc(terms.Atoms(o.Clause), func(atom term.Term) bool { return atom != constant && terms.Contains(atom, constant) }) {
			return true
		}
	}
	return slices.ContainsFunc(s.scope().all, func(pred *program.Predicate) bool { return s.constants.of(pred)[constant] })
}

// constants remembers those in the clauses of each predicate.
type constants map[*program.Predicate]map[term.Atom]bool

func (known constants) of(pred *program.Predicate) map[term.Atom]bool {
	if known[pred] != nil {
		return known[pred]
	}
	found := map[term.Atom]bool{}
	for _, c := range pred.Clauses {
		for _, atom := range terms.Atoms(c.Clause) {
			eachSubterm(atom, func(t term.Term) {
				if name, ok := t.(term.Atom); ok {
					found[name] = true
				}
			})
		}
	}
	known[pred] = found
	return found
}

package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A topic is a set of predicates.
type topic map[term.Functor]bool

func (t topic) add(atoms ...term.Term) {
	for _, atom := range atoms {
		if !isEquation(atom) && atom != transform.False {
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
	all       []*predicate // of the topic, breadth first
	recursive []*predicate // in the order in which their clauses mention them
	clauses   int
}

func (s *search) scope() *scope {
	if s.dependencies != nil {
		return s.dependencies
	}
	sc := &scope{topic: topic{}}
	reach := func(pred *predicate) {
		if f := pred.functor; !sc.topic[f] && f != terms.Equals && f != (term.Functor{Name: transform.False}) {
			sc.all, sc.topic[f] = append(sc.all, pred), true
		}
	}
	for _, o := range s.obligations {
		for _, atom := range append(slices.Clip(o.Body), o.Head) {
			reach(s.program.of(atom))
		}
	}
	listed := map[*predicate]bool{}
	for i := 0; i < len(sc.all); i++ {
		pred := sc.all[i]
		sc.clauses += len(pred.clauses)
		for _, q := range append([]*predicate{pred}, pred.callees...) {
			if reach(s.program.analysed(q)); q.recursive && !listed[q] {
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
		if slices.ContainsFunc(terms.Atoms(o.Clause), func(atom term.Term) bool { return atom != constant && contains(atom, constant) }) {
			return true
		}
	}
	return slices.ContainsFunc(s.scope().all, func(pred *predicate) bool { return s.program.constantsOf(pred)[constant] })
}

// constantsOf returns the constants in the clauses of pred.
func (p *program) constantsOf(pred *predicate) map[term.Atom]bool {
	if pred.constants != nil {
		return pred.constants
	}
	pred.constants = map[term.Atom]bool{}
	for _, r := range p.kernel.Clauses(pred.functor) {
		for _, atom := range terms.Atoms(r.Clause()) {
			eachSubterm(atom, func(t term.Term) {
				if name, ok := t.(term.Atom); ok {
					pred.constants[name] = true
				}
			})
		}
	}
	return pred.constants
}

package search

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// related returns the problems that may bear on p, in their own order: those that
// speak of a predicate on which p depends, or of one that another such problem speaks of.
func related(prog *program.Program, p *statement.Problem, others []*statement.Problem) []*statement.Problem {
	if len(others) == 0 {
		return nil
	}
	speakers := map[term.Functor][]*statement.Problem{}
	for _, other := range others {
		if other.System == nil || other.Invariant() && p.Invariant() { // no search makes use of the rest
			for _, q := range mentioned(other) {
				speakers[q] = append(speakers[q], other)
			}
		}
	}
	topic, near := mentioned(p), map[*statement.Problem]bool{}
	var roots []*program.Predicate
	for _, q := range topic {
		roots = append(roots, prog.Predicate(q))
	}
	for _, pred := range program.Reachable(roots...) {
		topic = append(topic, pred.Functor)
	}
	for i := 0; i < len(topic); i++ {
		for _, other := range speakers[topic[i]] {
			if !near[other] {
				topic, near[other] = append(topic, mentioned(other)...), true
			}
		}
		delete(speakers, topic[i])
	}
	return slices.DeleteFunc(slices.Clone(others), func(other *statement.Problem) bool { return !near[other] })
}

func mentioned(p *statement.Problem) (predicates []term.Functor) {
	for _, o := range p.Obligations {
		for _, atom := range terms.Atoms(o.Clause) {
			if q := terms.Callee(atom); q != terms.Equals && atom != transform.False && !transform.Given(terms.MostGeneral(q)) {
				predicates = append(predicates, q)
			}
		}
	}
	return predicates
}

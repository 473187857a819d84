package theorem

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/internal/terms"
	"github.com/pleat/pleat/transform/statement"
)

// A topic is a set of predicates.
type topic map[term.Functor]bool

// topicOf returns the predicates on which a statement depends.
func topicOf(problem *statement.Problem) topic {
	t := topic{}
	for _, c := range problem.Clauses() {
		t.add(c)
	}
	for _, o := range problem.Obligations {
		t.add(o.Clause)
	}
	return t
}

func (t topic) add(c transform.Clause) {
	for _, atom := range terms.Atoms(c) {
		if !isEquation(atom) && atom != transform.False {
			t[terms.Functor(atom)] = true
		}
	}
}

func (t topic) has(atom term.Term) bool { return t[terms.Functor(atom)] }

// covers reports whether the premises of c, or the fact that it is, lie within t.
func (t topic) covers(c transform.Clause) bool {
	foreign := func(atom term.Term) bool { return !isEquation(atom) && !t.has(atom) }
	return !slices.ContainsFunc(c.Body, foreign) && (len(c.Body) > 0 || !foreign(c.Head))
}

// linked returns the items that share a predicate with t, or with another such
// item, nearest first. They may form a chain through predicates that t lacks.
func linked[T any](t topic, items []T, clauses func(T) []transform.Clause) (found []T) {
	t, items = maps.Clone(t), slices.Clone(items)
	for from := -1; from < len(found); {
		from = len(found)
		items = slices.DeleteFunc(items, func(item T) bool {
			near := slices.ContainsFunc(clauses(item), func(c transform.Clause) bool {
				return t.has(c.Head) || slices.ContainsFunc(c.Body, t.has) || t.covers(c)
			})
			if near {
				found = append(found, item)
			}
			return near
		})
		for _, item := range found[from:] {
			for _, c := range clauses(item) {
				t.add(c)
			}
		}
	}
	return found
}

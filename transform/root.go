package transform

import (
	"maps"

	"github.com/pleat/pleat/engine/term"
)

// A Source is what a kernel takes on trust. A predicate that it mentions, and
// gives no clause, is empty.
type Source struct {
	Clauses     []Clause               // without X = X, which is built in
	Statements  []Statement            // what is to be proved or refuted
	Assumptions []Statement            // lemmas that need no proof
	Refused     map[term.Functor]error // predicates that nothing may mention, and why
}

func (s Source) clone() Source {
	return Source{each(s.Clauses, Clause.clone), each(s.Statements, Statement.clone), each(s.Assumptions, Statement.clone), maps.Clone(s.Refused)}
}

// each returns the results of f for the items.
func each[T, U any](items []T, f func(T) U) (results []U) {
	for _, item := range items {
		results = append(results, f(item))
	}
	return results
}

// A Root is a source that nobody can change. Anyone may start kernels from it, and
// their theorems carry it. So whoever has sealed a source can hand the root to code
// that it does not trust, and tell which of the theorems that come back are about
// that source. Two roots are equal only if they come from one call of [Seal].
type Root struct{ source *Source }

// Seal returns a new root, with its own copy of src.
func Seal(src Source) Root { return Root{new(src.clone())} }

// Source returns a copy of what was sealed.
func (r Root) Source() Source { return r.source.clone() }

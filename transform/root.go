package transform

import (
	"maps"
	"slices"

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
	return Source{
		Clauses:     cloneAll(s.Clauses, Clause.clone),
		Statements:  cloneAll(s.Statements, Statement.clone),
		Assumptions: cloneAll(s.Assumptions, Statement.clone),
		Refused:     maps.Clone(s.Refused),
	}
}

func cloneAll[T any](items []T, clone func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = clone(item)
	}
	return items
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

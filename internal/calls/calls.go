// Package calls looks at which predicates call which, whatever the arguments.
package calls

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Reachable returns p and the predicates that its current clauses lead to, breadth
// first, without =/2.
func Reachable(k *transform.Kernel, p term.Functor) []term.Functor {
	found, seen := []term.Functor{p}, map[term.Functor]bool{p: true, terms.Equals: true}
	for i := 0; i < len(found); i++ {
		for _, c := range k.Clauses(found[i]) {
			for _, atom := range c.Body() {
				if q := terms.Functor(atom); !seen[q] {
					found, seen[q] = append(found, q), true
				}
			}
		}
	}
	return found
}

// A Set is a set of predicates.
type Set map[term.Functor]bool

// In returns the position of the first body atom of c that calls one of s, or -1.
func (s Set) In(c *transform.Rule) int {
	return slices.IndexFunc(c.Body(), func(atom term.Term) bool { return s[terms.Functor(atom)] })
}

// Barren returns the greatest set of predicates reachable from p of which every
// clause calls one of the set. None of them has an answer.
func Barren(k *transform.Kernel, p term.Functor) Set {
	barren, all := Set{}, Reachable(k, p)
	for _, q := range all {
		barren[q] = true
	}
	waiting := map[*transform.Rule]int{} // calls to the set
	callers := map[term.Functor][]*transform.Rule{}
	var fertile []*transform.Rule
	for _, q := range all {
		for _, c := range k.Clauses(q) {
			for _, atom := range c.Body() {
				if callee := terms.Functor(atom); barren[callee] {
					waiting[c]++
					callers[callee] = append(callers[callee], c)
				}
			}
			if waiting[c] == 0 {
				fertile = append(fertile, c)
			}
		}
	}
	for ; len(fertile) > 0; fertile = fertile[1:] {
		q := terms.Functor(fertile[0].Head())
		for _, c := range callers[q] {
			if waiting[c]--; waiting[c] == 0 {
				fertile = append(fertile, c)
			}
		}
		delete(callers, q)
		delete(barren, q)
	}
	return barren
}

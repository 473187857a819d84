package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Program is the theorem that a predicate of the source has the same answers in
// the perfect model of some clauses as in the source's. Only [Kernel.Program] makes one.
type Program struct {
	root      Root
	predicate term.Functor
	clauses   []Clause
	basis     basis
}

// Program concludes with the current clauses of p and of all that it depends on,
// breadth first. The source must have a clause for p, and they must be stratified.
func (k *Kernel) Program(p term.Functor) (_ *Program, err error) {
	defer step("program", &err)
	if k.block != nil {
		refuse("a block is open")
	}
	if !slices.ContainsFunc(k.root.source.Clauses, func(c Clause) bool { return functor(c.Head) == p }) {
		refuse("the file has no clause for %s", indicator(p))
	}
	t := &Program{root: k.root, predicate: p, basis: k.basis}
	seen := map[term.Functor]bool{p: true, equals: true}
	for todo := []term.Functor{p}; len(todo) > 0; todo = todo[1:] {
		for _, c := range k.predicates[todo[0]].current() {
			t.clauses = append(t.clauses, c.clause)
			for _, atom := range c.clause.Body {
				if q := callee(atom); !seen[q] {
					todo, seen[q] = append(todo, q), true
				}
			}
		}
	}
	checkStratified(t.clauses)
	return t, nil
}

// Defines reports whether t is a theorem about the predicate p of that root. t may be nil.
func (t *Program) Defines(root Root, p term.Functor) bool {
	return t != nil && t.root.source != nil && t.root == root && t.predicate == p
}

// Clauses returns a copy of the clauses, with those of each predicate together.
func (t *Program) Clauses() []Clause { return each(t.clauses, Clause.clone) }

// Basis returns the sorted names of the assumptions on which t rests.
func (t *Program) Basis() []string { return slices.Clone(t.basis) }

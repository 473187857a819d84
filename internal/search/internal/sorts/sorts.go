// Package sorts works out which arguments of a program hold the same kind of term.
//
// Two places have one sort if some clause has the same variable in both, and a sort has
// the constructors that are written at any of its places. That is monomorphic type
// inference, by union-find, in which nothing is an error. Sorts only guide guesses.
package sorts

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Sort is a kind of term. Those that this package returns can be compared with ==.
type Sort struct {
	parent       *Sort
	constructors []Constructor
}

// A Constructor is a functor with the sorts of its arguments.
type Constructor struct {
	term.Functor
	Args []*Sort
}

// A Signature gives the sorts of the arguments of predicates.
type Signature map[term.Functor][]*Sort

// Infer returns the signature of some clauses.
func Infer(clauses []transform.Clause) Signature {
	sig := Signature{}
	for _, c := range clauses {
		variables := map[term.Var]*Sort{}
		for _, literal := range terms.Atoms(c) {
			atom, _ := transform.AtomOf(literal)
			p, args := terms.Functor(atom), term.Args(atom)
			switch {
			case p == terms.Equals:
				merge(sortOf(args[0], variables), sortOf(args[1], variables))
			case !transform.Given(atom):
				for i, arg := range args {
					merge(sig.Of(p)[i], sortOf(arg, variables))
				}
			}
		}
	}
	sig.mergeAlike(clauses)
	return sig
}

// mergeAlike makes one sort of those that have a constructor with the same elements, as the
// lists that a function takes and the lists that it makes have.
func (sig Signature) mergeAlike(clauses []transform.Clause) {
	var all []*Sort
	for _, c := range clauses {
		for _, s := range sig.Of(terms.Functor(c.Head)) {
			if len(s.constructors) > 0 && len(all) < maxCompared && !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	for i, a := range all {
		for _, b := range all[:i] {
			if alike(a.root(), b.root()) {
				merge(a, b)
			}
		}
	}
}

// maxCompared bounds the sorts that are compared in pairs.
const maxCompared = 128

func alike(a, b *Sort) bool {
	return slices.ContainsFunc(a.Constructors(), func(c Constructor) bool {
		return c.Arity > 0 && slices.ContainsFunc(b.Constructors(), func(d Constructor) bool {
			return c.Functor == d.Functor && slices.EqualFunc(c.Args, d.Args, func(x, y *Sort) bool { return x == y || x == a || y == b })
		})
	})
}

// Of returns the sorts of the arguments of p.
func (sig Signature) Of(p term.Functor) []*Sort {
	for len(sig[p]) < p.Arity {
		sig[p] = append(sig[p], new(Sort))
	}
	return roots(sig[p])
}

// Constructors returns those of s, in the order in which the clauses have them.
func (s *Sort) Constructors() (all []Constructor) {
	for _, c := range s.constructors {
		all = append(all, Constructor{c.Functor, roots(c.Args)})
	}
	return all
}

// Recursive reports whether a term of sort s can have another as an argument, as a list or a tree does.
func (s *Sort) Recursive() bool {
	return slices.ContainsFunc(s.Constructors(), func(c Constructor) bool { return slices.Contains(c.Args, s) })
}

func roots(all []*Sort) (found []*Sort) {
	for _, s := range all {
		found = append(found, s.root())
	}
	return found
}

func (s *Sort) root() *Sort {
	for s.parent != nil {
		if s.parent.parent != nil {
			s.parent = s.parent.parent
		}
		s = s.parent
	}
	return s
}

// maxConstructors bounds those of one sort, which a table of facts would have without number.
const maxConstructors = 16

func sortOf(t term.Term, variables map[term.Var]*Sort) *Sort {
	if v, ok := t.(term.Var); ok {
		if variables[v] == nil {
			variables[v] = new(Sort)
		}
		return variables[v]
	}
	f, ok := term.FunctorOf(t)
	if !ok {
		return new(Sort)
	}
	c := Constructor{Functor: f}
	for _, arg := range term.Args(t) {
		c.Args = append(c.Args, sortOf(arg, variables))
	}
	return &Sort{constructors: []Constructor{c}}
}

func merge(a, b *Sort) {
	a, b = a.root(), b.root()
	if a == b {
		return
	}
	b.parent = a
	for _, c := range b.constructors {
		a = a.root()
		at := slices.IndexFunc(a.constructors, func(d Constructor) bool { return d.Functor == c.Functor })
		if at >= 0 {
			for i, arg := range a.constructors[at].Args {
				merge(arg, c.Args[i])
			}
		} else if len(a.constructors) < maxConstructors {
			a.constructors = append(a.constructors, c)
		}
	}
}

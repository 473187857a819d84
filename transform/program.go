package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A predicate holds every definition that it has had, since folding may use any.
type predicate struct {
	versions [][]*Rule // the last is current
	numbered int       // clauses so far
	min      int64
	index    *term.Index // of the current heads, or nil
}

func newPredicate() *predicate { return &predicate{versions: [][]*Rule{nil}} }

func (p *predicate) current() []*Rule { return p.versions[len(p.versions)-1] }

// Clauses returns the current clauses of p.
func (k *Kernel) Clauses(p term.Functor) []*Rule { return k.Definition(p, k.Versions(p)-1) }

// Clause returns current clause i of p, counting from 0.
func (k *Kernel) Clause(p term.Functor, i int) *Rule { return k.predicates[p].current()[i] }

// candidates returns the current clauses of an atom's predicate, without some whose
// heads cannot unify with it.
func (k *Kernel) candidates(atom term.Term) []*Rule {
	p := k.predicates[functor(atom)]
	if p.index == nil {
		p.index = term.NewIndex(each(p.current(), (*Rule).Head))
	}
	return each(p.index.Candidates(&k.unifier, atom), func(at int) *Rule { return p.current()[at] })
}

// Versions returns the number of definitions that p has had. Each step on one of
// its clauses makes another.
func (k *Kernel) Versions(p term.Functor) int {
	if pred := k.predicates[p]; pred != nil {
		return len(pred.versions)
	}
	return 0
}

// Definition returns the clauses of a version of p. Version 0 is as loaded or defined.
func (k *Kernel) Definition(p term.Functor, version int) []*Rule {
	if version < 0 || version >= k.Versions(p) {
		return nil
	}
	return slices.Clone(k.predicates[p].versions[version])
}

// newClause gives c the next number of its predicate.
func (k *Kernel) newClause(c Clause, lo, hi int64) *Rule {
	p := k.predicates[functor(c.Head)]
	p.numbered++
	r := k.newRule(c, nil)
	r.number, r.lo, r.hi = p.numbered, lo, hi
	return r
}

// introduce adds a source or defined clause, which fixes its weight for good.
func (k *Kernel) introduce(c Clause, weight int64) {
	p := k.predicates[functor(c.Head)]
	if p.numbered == 0 || weight < p.min {
		p.min = weight
	}
	p.versions[0] = append(p.versions[0], k.newClause(c, weight, weight))
}

// checkCurrent requires that the program may change and that it has the clauses.
func (k *Kernel) checkCurrent(clauses ...*Rule) {
	if k.block != nil {
		refuse("the program cannot change while a block is open")
	}
	for i, c := range clauses {
		if p := k.predicates[functor(c.Head())]; p == nil || !slices.Contains(p.current(), c) {
			refuse("%s is not a clause of the current program", c.ID())
		}
		if slices.Contains(clauses[:i], c) {
			refuse("%s is named twice", c.ID())
		}
	}
}

// replace makes a new version of a predicate, with results in the place of
// old[0] and without the rest of old.
func (k *Kernel) replace(old []*Rule, results ...*Rule) {
	p := k.predicates[functor(old[0].Head())]
	var next []*Rule
	for _, c := range p.current() {
		if c == old[0] {
			next = append(next, results...)
		} else if !slices.Contains(old, c) {
			next = append(next, c)
		}
	}
	p.versions, p.index = append(p.versions, next), nil
}

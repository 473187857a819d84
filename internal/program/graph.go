package program

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Component is a set of predicates that all lead to one another, or a single
// predicate that is not recursive.
type Component struct {
	Members   []*Predicate // starting with the one that was reached first
	Recursive bool
	// Longest is the number of steps in its longest derivation, in which a call to a
	// recursive predicate counts as none.
	Longest int

	onlyPassesOn bool // each member has one clause, with one call
	definite     bool
}

// newComponent joins members. The components that they call must exist.
func newComponent(members []*Predicate) *Component {
	first := members[0]
	k := &Component{Members: slices.Clone(members), onlyPassesOn: true, definite: true}
	k.Recursive = len(members) > 1 || slices.Contains(first.Callees, first)
	for _, pred := range members {
		pred.Component = k
		k.onlyPassesOn = k.onlyPassesOn && pred.passesOn()
	}
	for _, pred := range members {
		k.definite = k.definite && pred.Given == Ordinary
		for _, c := range pred.Clauses {
			k.definite = k.definite && !slices.ContainsFunc(c.Calls, func(a Atom) bool { return !a.Pred.Definite() })
		}
	}
	if k.Recursive && len(members) == 1 && !k.definite {
		first.Counter = counterOf(first)
	}
	if k.Recursive {
		return k
	}
	for _, c := range first.Clauses {
		steps := 1
		for _, a := range c.Calls {
			steps = min(steps+a.Pred.Component.Longest, math.MaxInt32/2)
		}
		k.Longest = max(k.Longest, steps)
	}
	return k
}

// Components returns those that p has loaded so far, each after all that it calls.
func (p *Program) Components() []*Component { return p.components }

// Recursive reports whether pred leads to itself.
func (pred *Predicate) Recursive() bool { return pred.Component.Recursive }

func (pred *Predicate) passesOn() bool {
	return len(pred.Clauses) == 1 && len(pred.Clauses[0].Calls) == 1
}

// Link reports whether pred only passes a call on, and is on no cycle of such predicates.
func (pred *Predicate) Link() bool {
	return pred.passesOn() && !(pred.Component.Recursive && pred.Component.onlyPassesOn)
}

// Reachable returns roots and the predicates that they lead to, breadth first, without =/2.
// It looks through negations, and leaves out given predicates.
func Reachable(roots ...*Predicate) []*Predicate {
	return ReachableWithin(func(pred *Predicate) bool { return pred.Functor != terms.Equals }, roots...)
}

// Beneath returns the predicates that some claims mention, and those that they lead to, as [Reachable] does.
func (p *Program) Beneath(claims ...transform.Clause) []*Predicate {
	var roots []*Predicate
	for _, c := range claims {
		for _, literal := range append(slices.Clip(c.Body), c.Head) {
			if literal != transform.False {
				roots = append(roots, p.Of(literal))
			}
		}
	}
	return Reachable(roots...)
}

// ReachableWithin is like [Reachable] in the graph of only the allowed predicates.
func ReachableWithin(allowed func(*Predicate) bool, roots ...*Predicate) (found []*Predicate) {
	seen := map[*Predicate]bool{}
	visit := func(predicates []*Predicate) {
		for _, pred := range predicates {
			pred = pred.Mentioned()
			if !seen[pred] && pred.Given == Ordinary && allowed(pred) {
				found = append(found, pred)
			}
			seen[pred] = true
		}
	}
	visit(roots)
	for i := 0; i < len(found); i++ {
		visit(found[i].Callees)
	}
	return found
}

// A Set is a set of predicates.
type Set map[term.Functor]bool

// In returns the position of the first of atoms that calls one of s, or -1.
func (s Set) In(atoms []term.Term) int {
	return slices.IndexFunc(atoms, func(atom term.Term) bool { return s[terms.Functor(atom)] })
}

// Barren returns the greatest set of predicates reachable from roots of which every
// clause calls one of the set. None of them has an answer, whatever the arguments.
func Barren(roots ...*Predicate) Set {
	barren, all := Set{}, Reachable(roots...)
	for _, pred := range all {
		barren[pred.Functor] = true
	}
	waiting := map[*Clause]int{} // calls to the set
	callers := map[term.Functor][]*Clause{}
	var fertile []*Clause
	for _, pred := range all {
		for _, c := range pred.Clauses {
			for _, a := range c.Calls {
				if callee := a.Pred.Functor; barren[callee] {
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
		f := terms.Functor(fertile[0].Head)
		for _, c := range callers[f] {
			waiting[c]--
			if waiting[c] == 0 {
				fertile = append(fertile, c)
			}
		}
		delete(callers, f)
		delete(barren, f)
	}
	return barren
}

package system

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/graph"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A cycle is a set of predicates that call one another, or one that is not recursive.
type cycle struct {
	// linear says that no clause has two calls within the cycle, and recursive that some has one.
	linear, recursive bool
	// loops says that the cycle is linear, and that it goes round without taking a term
	// apart, as reachability does and a function on lists does not.
	loops bool
	// leads says that it loops, or has a clause with just one call that leads to a loop.
	leads bool
	// plain says that no clause here or beneath has more than one call.
	plain bool
}

// cycleOf classifies p and all that it calls, once.
func (f *Finder) cycleOf(p term.Functor) *cycle {
	if c := f.cycles[p]; c != nil {
		return c
	}
	unclassified := func(p term.Functor) (callees []term.Functor) {
		for _, r := range f.kernel.Clauses(p) {
			for _, atom := range r.Body() {
				if q := terms.Functor(atom); f.cycles[q] == nil {
					callees = append(callees, q)
				}
			}
		}
		return callees
	}
	graph.Components(p, unclassified, f.classify)
	return f.cycles[p]
}

func (f *Finder) classify(members []term.Functor) {
	c := &cycle{linear: true, plain: true}
	for _, p := range members {
		f.cycles[p] = c
	}
	enters := false
	for _, p := range members {
		rules := f.kernel.Clauses(p)
		logs := logged(rules)
		for _, r := range rules {
			body := r.Body()
			inner := where(body, func(atom term.Term) bool { return f.of(atom) == c })
			calls := where(body, func(atom term.Term) bool { return terms.Functor(atom) != terms.Equals })
			c.linear, c.recursive = c.linear && len(inner) <= 1, c.recursive || len(inner) > 0
			c.plain = c.plain && len(calls) <= 1 && (len(calls) == 0 || f.of(body[calls[0]]).plain)
			c.loops = c.loops || len(inner) == 1 && !descends(r.Head(), body[inner[0]], logs)
			enters = enters || len(inner) == 0 && f.entry(body) >= 0
		}
	}
	if len(members) > 1 && c.loops { // a function's cycle may have calls that only pass the term on
		c.loops = !slices.ContainsFunc(members, f.alwaysDescends)
	}
	c.loops = c.loops && c.linear
	c.leads = c.loops || c.linear && !c.recursive && enters
}

// alwaysDescends reports whether each call of p within its cycle takes a term apart.
func (f *Finder) alwaysDescends(p term.Functor) bool {
	for _, r := range f.kernel.Clauses(p) {
		for _, atom := range r.Body() {
			if f.of(atom) == f.cycles[p] && !descends(r.Head(), atom, nil) {
				return false
			}
		}
	}
	return true
}

func (f *Finder) of(atom term.Term) *cycle { return f.cycleOf(terms.Functor(atom)) }

// entry returns the position of the only atom that leads to a loop, or -1.
func (f *Finder) entry(body []term.Term) int {
	if found := where(body, func(atom term.Term) bool { return f.of(atom).leads }); len(found) == 1 {
		return found[0]
	}
	return -1
}

func where(atoms []term.Term, wanted func(term.Term) bool) (positions []int) {
	for i, atom := range atoms {
		if wanted(atom) {
			positions = append(positions, i)
		}
	}
	return positions
}

// descends reports whether the call is on proper parts of the head, with no other
// goal to choose its arguments: some argument is smaller, leaving aside the logs.
func descends(head, call term.Term, logs []bool) bool {
	for i, whole := range term.Args(head) {
		if i < len(logs) && logs[i] {
			continue
		}
		for _, arg := range term.Args(call) {
			if v, ok := arg.(term.Var); ok && whole != arg && occurrences(whole, v) > 0 {
				return true
			}
			if !term.Ground(arg) && !term.Equal(whole, arg) && contains(whole, arg) {
				return true
			}
		}
	}
	return false
}

func contains(whole, part term.Term) bool {
	return term.Equal(whole, part) || slices.ContainsFunc(term.Args(whole), func(arg term.Term) bool { return contains(arg, part) })
}

func occurrences(t term.Term, v term.Var) (n int) {
	for w := range term.Vars(t) {
		if w == v {
			n++
		}
	}
	return n
}

// logged returns the arguments of a predicate that only record its own recursion, as
// a count of steps or a list of actions does, while other goals decide where that
// goes. An argument that is handed on unchanged is one too.
func logged(rules []*transform.Rule) []bool {
	if len(rules) == 0 {
		return nil
	}
	p := terms.Functor(rules[0].Head())
	logs := slices.Repeat([]bool{true}, p.Arity)
	eachRecursion(rules, func(head, call []term.Term, whole term.Term) {
		for i, arg := range call {
			v, isVar := arg.(term.Var)
			logs[i] = logs[i] && isVar && occurrences(head[i], v) == 1 && occurrences(whole, v) == 2
		}
	})
	driven := false
	eachRecursion(rules, func(head, call []term.Term, whole term.Term) {
		given := variables{}
		for i, arg := range head {
			if !logs[i] {
				given.add(arg)
			}
		}
		for i, arg := range call {
			for v := range term.Vars(arg) {
				driven = driven || !logs[i] && !given[v] && occurrences(whole, v) > 1
			}
		}
	})
	if !driven {
		return nil
	}
	return logs
}

// eachRecursion visits each call of a predicate to itself, with the arguments and all the clause.
func eachRecursion(rules []*transform.Rule, visit func(head, call []term.Term, whole term.Term)) {
	for _, r := range rules {
		for _, atom := range r.Body() {
			if terms.Functor(atom) == terms.Functor(r.Head()) {
				visit(term.Args(r.Head()), term.Args(atom), term.List(terms.Atoms(r.Clause())...))
			}
		}
	}
}

package system

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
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
	// counts says that it leads only to loops on numbers, which call nothing else.
	counts bool
	// plain says that no clause here or beneath has more than one call.
	plain bool
}

// cycleOf classifies pred and all that it calls, once.
func (f *Finder) cycleOf(pred *program.Predicate) *cycle {
	for f.cycles[pred.Component] == nil {
		f.classify(f.program.Components()[len(f.cycles)])
	}
	return f.cycles[pred.Component]
}

// classify needs the components that k calls to be done.
func (f *Finder) classify(k *program.Component) {
	c := &cycle{linear: true, recursive: k.Recursive, plain: true}
	f.cycles[k] = c
	of := func(a program.Atom) *cycle { return f.cycles[a.Pred.Component] }
	enters, counts := false, true
	for _, pred := range k.Members {
		logs := logged(pred)
		for _, r := range pred.Clauses {
			inner := where(r.Calls, func(a program.Atom) bool { return of(a) == c })
			calls := where(r.Calls, func(a program.Atom) bool { return isCall(a.Term) })
			leading := f.leading(r.Body)
			c.linear = c.linear && len(inner) <= 1
			c.plain = c.plain && len(calls) <= 1 && (len(calls) == 0 || of(r.Calls[calls[0]]).plain)
			c.loops = c.loops || len(inner) == 1 && !descends(r.Head, r.Body[inner[0]], logs)
			enters = enters || len(inner) == 0 && len(leading) == 1
			if k.Recursive {
				counts = counts && !pred.Definite() && len(calls) == len(inner)
			} else if len(leading) > 0 {
				counts = counts && of(r.Calls[leading[0]]).counts
			}
		}
	}
	if len(k.Members) > 1 && c.loops { // a function's cycle may have calls that only pass the term on
		c.loops = !slices.ContainsFunc(k.Members, alwaysDescends)
	}
	c.loops = c.loops && c.linear
	c.leads = c.loops || c.linear && !c.recursive && enters
	c.counts = c.leads && counts
}

// alwaysDescends reports whether each call of pred within its cycle takes a term apart.
func alwaysDescends(pred *program.Predicate) bool {
	for _, r := range pred.Clauses {
		for _, a := range r.Calls {
			if a.Pred.Component == pred.Component && !descends(r.Head, a.Term, nil) {
				return false
			}
		}
	}
	return true
}

func (f *Finder) of(literal term.Term) *cycle { return f.cycleOf(f.program.Of(literal)) }

// isCall reports whether a literal is neither an equation nor given.
func isCall(literal term.Term) bool {
	return terms.Functor(literal) != terms.Equals && !transform.Given(literal)
}

// entry returns the position of the only atom that leads to a loop, or -1.
func (f *Finder) entry(body []term.Term) int {
	if found := f.leading(body); len(found) == 1 {
		return found[0]
	}
	return -1
}

// leading returns the positions of the atoms that lead to a loop. A loop that only counts,
// as between/3 does, is left out beside one that does more.
func (f *Finder) leading(body []term.Term) []int {
	if found := where(body, func(atom term.Term) bool { return f.of(atom).leads && !f.of(atom).counts }); found != nil {
		return found
	}
	return where(body, func(atom term.Term) bool { return f.of(atom).leads })
}

func where[Atom any](atoms []Atom, wanted func(Atom) bool) (positions []int) {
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
		if terms.IsVar(whole) || i < len(logs) && logs[i] {
			continue
		}
		for _, arg := range term.Args(call) {
			if !term.Ground(arg) && !term.Equal(whole, arg) && terms.Contains(whole, arg) {
				return true
			}
		}
	}
	return false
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
func logged(pred *program.Predicate) []bool {
	logs := slices.Repeat([]bool{true}, pred.Arity)
	eachRecursion(pred, func(head, call []term.Term, whole term.Term) {
		for i, arg := range call {
			v, isVar := arg.(term.Var)
			logs[i] = logs[i] && isVar && occurrences(head[i], v) == 1 && occurrences(whole, v) == 2
		}
	})
	driven := false
	eachRecursion(pred, func(head, call []term.Term, whole term.Term) {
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
func eachRecursion(pred *program.Predicate, visit func(head, call []term.Term, whole term.Term)) {
	for _, r := range pred.Clauses {
		for _, a := range r.Calls {
			if a.Pred == pred {
				visit(term.Args(r.Head), term.Args(a.Term), term.List(terms.Atoms(r.Clause)...))
			}
		}
	}
}

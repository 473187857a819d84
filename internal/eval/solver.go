// Package eval runs goals for the searches.
//
// A [Solver] is SLD resolution with bounds (solver.go), in one of several orders
// (order.go), and its derivations become the kernel's folds (fold.go). The engine
// cannot do that job: proofs need the occurs check, a derivation, and a search that
// stops after a set number of steps, and the engine's speed comes from having none
// of those. Where only answers are needed, an [Answerer] hands over to it (answer.go).
// [BreadthFirst] is for showing that a goal has no answer (breadth.go).
//
// A given literal is decided as soon as it can be, and until then waits on its variables
// (waiting.go). An equation binds its one unknown (comparison.go), and a negated atom is
// run when it is ground (negation.go). What still waits at the end of a derivation is
// checked by the simplex (simplex.go), and its variables are given values (label.go), or
// else left as a [Zone] (zone.go). A variable in a comparison is taken to be a number,
// as the guards of every statement make it.
//
// A [Certifier] has the kernel check that a ground literal is true (certify.go), which
// for a negation means exhausting its atom (deny.go).
package eval

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
)

// ErrUnbounded says that a search was given up, having used the steps that it was allowed.
var ErrUnbounded = errors.New("the evaluation of a goal does not end")

// A Solver searches depth first. Set its fields, and call [Solver.Reset] before each search.
type Solver struct {
	// Meter is charged for the work, and can stop it.
	Meter *budget.Meter
	Order Order
	// Facts are tried before the clauses of their predicate. They must be ground.
	Facts map[*program.Predicate][]term.Term
	// Offers are tried after the clauses.
	Offers map[*program.Predicate][]Offer
	// Admit, if not nil, says after each step whether the bindings are worth pursuing.
	Admit func() bool
	// First, if not nil, picks the clause with which to start where there is a choice.
	First func([]*program.Clause) int
	// Weight is what a step takes from the meter, if that is more than 1.
	Weight int
	// Symbolic lets a solution keep numeric variables under linear constraints: see
	// [Solver.Zone]. Otherwise each variable that a given literal waits on gets a value.
	Symbolic bool

	program.Bindings
	log   []resolution
	steps int   // left to take
	cut   bool  // a branch was given up, so failure proves nothing
	err   error // why the whole search was

	// The calls and the values of the branch in hand are taken from the ends of these.
	calls  []call
	values term.Subst

	store      store
	reading    reading // of the latest comparison
	system     system  // of the latest check for consistency
	simplex    *linear.Simplex
	clock      *budget.Meter     // for package linear
	inner      *Solver           // for negated atoms
	determined func(v term.Term) // if not nil, is told of each variable that comparisons bind
}

// An Offer is a claim to be used as a clause. If Anchor is not nil, Premise, an atom
// of the claim, must unify with it.
type Offer struct {
	Clause          *program.Clause
	Premise, Anchor term.Term
}

// A resolution is the use of a clause, with the values of its variables.
type resolution struct {
	clause *program.Clause
	values term.Subst
}

// A call is the first of a list of atoms still to be solved. Goals share their tails.
type call struct {
	program.Atom
	rest          *call
	length, depth int32 // of the list, and of the call in the derivation's tree
	above         *ancestor
	frame         frame // of a given literal
}

// An ancestor is an unfinished call that might recur unchanged.
type ancestor struct {
	atom  term.Term
	above *ancestor
}

// Reset readies s for atoms whose variables are below span, and allows it some steps.
func (s *Solver) Reset(span, steps int) {
	s.backtrack(mark{})
	s.Next, s.Written, s.steps, s.cut, s.err = span, 0, steps, false, nil
	s.log, s.calls, s.values = s.log[:0], s.calls[:0], s.values[:0]
	if s.Order != Leftmost && s.Affords == nil {
		s.Affords = func(t term.Term) bool { return s.modest(t) }
	}
}

// Begin starts the derivation with c, under its own variables, for a search of its calls.
func (s *Solver) Begin(c *program.Clause) {
	values := make(term.Subst, c.Span)
	for v := range values {
		values[v] = term.Var(v)
	}
	s.log = append(s.log, resolution{c, values})
}

// Len returns the number of steps in the derivation in hand.
func (s *Solver) Len() int { return len(s.log) }

// Cut reports whether the latest search left out a branch, as being beyond its bound.
func (s *Solver) Cut() bool { return s.cut }

// Err returns why the search was given up: [ErrUnbounded], or the meter's error.
func (s *Solver) Err() error { return s.err }

// Spend charges the meter, and reports whether the search may go on.
func (s *Solver) Spend(work int) bool {
	if s.err == nil {
		s.err = s.Meter.Spend(work)
	}
	return s.err == nil
}

// charge takes some steps, and reports whether the search may go on.
func (s *Solver) charge(steps int) bool { return s.take(steps, steps*max(s.Weight, 1)) }

// GiveUp ends the search with [ErrUnbounded].
func (s *Solver) GiveUp() {
	if s.err == nil {
		s.err = ErrUnbounded
	}
}

// Search calls found at each solution of goal within a bound, whose meaning depends
// on the order, until found returns true. Then, and only then, it returns true and
// keeps the bindings and the derivation.
func (s *Solver) Search(goal []program.Atom, bound int, found func() bool) bool {
	s.cut = false
	return s.search(goal, bound, func(int) bool { return found() })
}

func (s *Solver) search(goal []program.Atom, bound int, found func(left int) bool) bool {
	start, calls, possible := s.mark(), len(s.calls), true
	for _, a := range goal {
		s.Written = max(s.Written, term.Size(a.Term))
		possible = possible && s.add(call{Atom: a}, calls)
	}
	if possible && s.run(link(s.calls[calls:], nil), bound, func(left int) bool { return s.settle(left, found) }) {
		return true
	}
	s.backtrack(start)
	s.calls = s.calls[:calls]
	return false
}

// add appends c to a body whose calls begin at start, and reports whether the branch may
// go on. A given literal is assumed instead, unless Prolog would get to it only later.
func (s *Solver) add(c call, start int) bool {
	if c.Pred.Given != program.Ordinary && (s.Order != Leftmost || len(s.calls) == start || s.hasResult(c)) {
		return s.assume(given{c.Atom, c.frame})
	}
	s.calls = append(s.calls, c)
	return true
}

// hasResult reports whether c is an equation whose left side is known. It may then give
// an earlier call its argument, as I =:= J+1 does when the I-th element of a list is wanted.
func (s *Solver) hasResult(c call) bool {
	if c.Pred.Given != program.SameValue {
		return false
	}
	_, known := s.resolve(c.Term.(*term.Compound).Arg(0), c.frame).(term.Int)
	return known
}

// A Truth is what a bounded search finds out.
type Truth int

// The truths.
const (
	Undecided Truth = iota
	True
	False
)

// Decide looks for one solution of any of the alternatives, by iterative deepening.
func (s *Solver) Decide(alternatives ...[]program.Atom) Truth {
	for bound := 2; s.steps > 0 && s.Spend(0); bound += (bound + 1) / 2 {
		s.cut = false
		for _, goal := range alternatives {
			if s.search(goal, bound, func(int) bool { return true }) {
				return True
			}
		}
		if !s.cut && s.err == nil {
			return False
		}
	}
	return Undecided
}

// Enumerate visits the solutions that are [Solver.Printable], cheapest first and up
// to some cost, until visit returns true. The order must not be [Leftmost].
func (s *Solver) Enumerate(goal []program.Atom, most int, visit func() bool) {
	for bound := 0; bound <= most && s.steps > 0 && s.Spend(0); bound++ {
		s.cut = false
		if s.search(goal, bound, func(left int) bool { return left == 0 && s.Printable() && visit() }) || !s.cut {
			return
		}
	}
}

// run solves goal, and tells found what is left of the bound at each solution. If it
// fails, the caller must backtrack.
func (s *Solver) run(goal *call, bound int, found func(left int) bool) bool {
	for ; goal != nil && goal.Pred.Given != program.Ordinary; goal = goal.rest {
		s.store.unpaid += examination // a deep recursion leaves many, and each of its answers goes through them all
		if !s.assume(given{goal.Atom, goal.frame}) {
			return false
		}
	}
	if goal == nil {
		return found(bound)
	}
	if goal.length > manyCalls && s.Order != Leftmost {
		rest := goal
		for range someCalls {
			rest = rest.rest
		}
		return s.run(s.copyUntil(goal, rest, nil), bound, func(left int) bool { return s.run(rest, left, found) })
	}
	ch := s.choose(goal, bound)
	if ch.call == nil || s.undercounts(ch.Atom) {
		return false
	}
	for _, fact := range s.Facts[ch.Pred] {
		before, calls := s.mark(), len(s.calls)
		if !s.Unify(ch.Term, fact) {
			continue
		}
		identical := s.Mark() == int(before.bindings)
		if s.wake(int(before.bindings)) && s.run(s.copyUntil(goal, ch.call, ch.rest), bound, found) {
			return true
		}
		s.backtrack(before)
		s.calls = s.calls[:calls]
		if identical || s.err != nil {
			return false
		}
	}
	if s.repeats(&ch) {
		return false
	}
	if s.First != nil && ch.alternatives > 1 && len(ch.clauses) > 1 {
		first := s.First(ch.clauses)
		ch.clauses = slices.Concat(ch.clauses[first:], ch.clauses[:first])
	}
	for _, c := range ch.clauses {
		if fits, _ := program.Compatible(&s.Unifier, c.Head, ch.Term); fits && s.step(goal, &ch, Offer{Clause: c}, bound-s.cost(&ch, c), found) {
			return true
		}
		if s.err != nil {
			return false
		}
	}
	for _, o := range s.Offers[ch.Pred] {
		if fits, _ := program.Compatible(&s.Unifier, o.Clause.Head, ch.Term); fits && s.err == nil && s.step(goal, &ch, o, bound-1, found) {
			return true
		}
	}
	return false
}

// step resolves the chosen call with one clause, and runs what results.
func (s *Solver) step(goal *call, ch *choice, o Offer, bound int, found func(int) bool) bool {
	c := o.Clause
	next, before, calls, start := s.Next, s.mark(), len(s.calls), len(s.values)
	s.values = append(s.values, make(term.Subst, c.Span)...)
	values := s.values[start:]
	if s.Meet(values, c.Head, ch.Term) && (o.Anchor == nil || s.Meet(values, o.Premise, o.Anchor)) && s.wake(int(before.bindings)) {
		s.log = append(s.log, resolution{c, values})
		if rest, ok := s.resolvent(goal, ch, c, start, bound); ok && s.run(rest, bound, found) {
			return true
		}
		s.log = s.log[:len(s.log)-1]
	}
	s.backtrack(before)
	s.Next, s.calls, s.values = next, s.calls[:calls], s.values[:start]
	return false
}

// resolvent returns goal with the body of c for the chosen call. The body takes its
// place, so that the calls stay in the order in which the program has data flow
// through them, unless the order is [Newest]. The values of c's variables begin at first.
// ok is false if the branch ends here.
func (s *Solver) resolvent(goal *call, ch *choice, c *program.Clause, first, bound int) (rest *call, ok bool) {
	if !c.Givens && !s.admits(c, bound) {
		return nil, false
	}
	rest, values := ch.rest, s.values[first:]
	if c.Givens {
		s.fill(values)
	}
	if s.Order == Newest {
		rest = s.copyUntil(goal, ch.call, rest)
	}
	depth := ch.depth + 1
	if ch.Pred.Link() {
		depth = ch.depth
	}
	start := len(s.calls)
	for _, a := range c.Calls {
		if a.Pred.Given == program.Ordinary {
			a.Term = s.Instance(values, a.Term)
			s.calls = append(s.calls, call{Atom: a, depth: depth, above: ch.parent})
		} else if !s.add(call{Atom: a, frame: frame(first + 1)}, start) {
			return nil, false
		}
	}
	if c.Givens && !s.admits(c, bound) { // a clause whose guard fails is not beyond the bound
		return nil, false
	}
	rest = link(s.calls[start:], rest)
	if s.Order == Newest {
		return rest, true
	}
	return s.copyUntil(goal, ch.call, rest), true
}

// fill gives a new variable to each of a clause's that has no value.
func (s *Solver) fill(values term.Subst) {
	for i, value := range values {
		if value == nil {
			values[i] = term.Var(s.Next)
			s.Next++
		}
	}
}

// copyUntil returns the calls of goal that come before end, and then rest.
func (s *Solver) copyUntil(goal, end, rest *call) *call {
	start := len(s.calls)
	for c := goal; c != end; c = c.rest {
		s.calls = append(s.calls, *c)
	}
	return link(s.calls[start:], rest)
}

// link makes a list of calls and then rest.
func link(calls []call, rest *call) *call {
	for i := len(calls) - 1; i >= 0; i-- {
		c := &calls[i]
		c.rest, c.length = rest, 1
		if rest != nil {
			c.length += rest.length
		}
		rest = c
	}
	return rest
}

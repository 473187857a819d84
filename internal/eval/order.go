package eval

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
)

// An Order says which call a [Solver] resolves next, and what its bound means.
type Order int

const (
	// Constrained takes the call with the fewest alternatives. The bound is on the cost
	// of a derivation, in which a step is free if it is forced and takes a term apart.
	// So iterative deepening is fair, and pays only for real choices.
	Constrained Order = iota
	// Newest is like Constrained, but of equal calls takes the newest. That follows a
	// test as soon as a generator feeds it, which prunes more, but finds solutions in a
	// less natural order.
	Newest
	// Leftmost is Prolog's order, and gives its answers in turn. The bound is on the
	// depth of a derivation, in which a [program.Predicate.Link] does not count.
	Leftmost
)

// longest bounds the steps of one derivation, each of which takes some of Go's stack.
// Prolog's order is the likeliest to run away, so it is given up soonest.
func (o Order) longest() int {
	if o == Leftmost {
		return 100_000
	}
	return 1 << 19
}

const (
	// Choosing looks at every call, so a goal of many is solved some at a time.
	manyCalls, someCalls = 512, 32
	// manyCases is where counting the clauses of a table stops: it is a last choice anyway.
	manyCases = 64
	// glance is how many clauses or symbols [Leftmost] looks at for one unit of work.
	glance = 32
	// freeDepth is how deep a forced recursion on numbers may go at no cost.
	freeDepth = 256
	// MaxChainWork bounds the charge for a step that is not part of a recursion.
	MaxChainWork = 4
)

// A choice is the call to resolve next, or has none if the branch ends here.
type choice struct {
	*call
	clauses      []*program.Clause // that may match
	alternatives int
	guided       bool      // its arguments have a constructor that some alternative asks for
	parent       *ancestor // for the calls that it leads to
}

// choose charges for a step, and selects a call.
func (s *Solver) choose(goal *call, bound int) choice {
	if s.Order == Leftmost {
		if int(goal.depth) >= bound {
			s.cut = true
			return choice{}
		}
		clauses := goal.Pred.Candidates(&s.Unifier, goal.Term)
		if !s.take(1, max(s.Weight, 1)+len(clauses)/glance) {
			return choice{}
		}
		return choice{call: goal, clauses: clauses}
	}
	work := 1 + (len(s.log)+int(goal.length))/64 // long recursions have large terms
	if !goal.Pred.Recursive() {
		work = min(work, MaxChainWork)
	}
	if !s.charge(work) {
		return choice{}
	}
	ch := s.mostConstrained(goal)
	if ch.alternatives > 1 && !ch.Pred.Definite() {
		s.applyGuards(&ch)
	}
	return ch
}

// applyGuards leaves out the clauses whose given literals fail at once. A recursion on
// numbers has no other way to show that a step is forced.
func (s *Solver) applyGuards(ch *choice) {
	if ch.alternatives >= manyCases || !s.charge(ch.alternatives) {
		return
	}
	ch.clauses = slices.DeleteFunc(slices.Clone(ch.clauses), func(c *program.Clause) bool {
		if fits, _ := program.Compatible(&s.Unifier, c.Head, ch.Term); !fits {
			return true
		}
		next, before, first := s.Next, s.mark(), len(s.values)
		s.values = append(s.values, make(term.Subst, c.Span)...)
		passes := s.Meet(s.values[first:], c.Head, ch.Term) && s.wake(int(before.bindings))
		s.fill(s.values[first:])
		for _, a := range c.Calls {
			if passes && a.Pred.Given != program.Ordinary && !a.Pred.Mentioned().Recursive() {
				passes = s.assume(given{a, frame(first + 1)})
			}
		}
		s.backtrack(before)
		s.Next, s.values = next, s.values[:first]
		if !passes {
			ch.alternatives--
		}
		return !passes
	})
}

// take uses up some of the steps allowed and some of the meter, and reports whether
// the search may go on.
func (s *Solver) take(steps, work int) bool {
	s.steps -= steps
	if s.steps < 0 || len(s.log) > s.Order.longest() {
		s.GiveUp()
	}
	return s.Spend(work)
}

// mostConstrained prefers a call that fails, then one that is forced, then one whose
// arguments say something, then the leftmost.
func (s *Solver) mostConstrained(goal *call) (best choice) {
	bestRank := 0
	for c := goal; c != nil; c = c.rest {
		ch, rank := s.consider(c), 1
		switch {
		case ch.alternatives == 0:
			return choice{}
		case ch.alternatives == 1 && !c.Pred.Loops() && (ch.guided || !c.Pred.Recursive()):
			return ch
		case ch.alternatives == 1:
			rank = 3
		case ch.guided:
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = ch, rank
		}
	}
	return best
}

// consider counts the alternatives of c.
func (s *Solver) consider(c *call) choice {
	ch := choice{call: c, clauses: c.Pred.Candidates(&s.Unifier, c.Term)}
	count := func(head term.Term) {
		if fits, guided := program.Compatible(&s.Unifier, head, c.Term); fits {
			ch.alternatives++
			ch.guided = ch.guided || guided
		}
	}
	tried := 0
	for ; tried < len(ch.clauses) && ch.alternatives < manyCases; tried++ {
		count(ch.clauses[tried].Head)
	}
	for _, fact := range s.Facts[c.Pred] {
		count(fact)
	}
	for _, o := range s.Offers[c.Pred] {
		count(o.Clause.Head)
	}
	s.Meter.Spend(tried / 16)
	return ch
}

// cost returns what resolving the chosen call with c takes from the bound.
func (s *Solver) cost(ch *choice, c *program.Clause) int {
	if s.Order == Leftmost {
		return 0
	}
	if ch.alternatives == 1 && c.Givens && ch.depth < freeDepth {
		return 0
	}
	if recurses, loops := ch.Pred.Recursion(c); ch.alternatives > 1 || loops || recurses && !ch.guided {
		return 1
	}
	return 0
}

// admits reports whether to go on with the body of c, whose head has been unified.
func (s *Solver) admits(c *program.Clause, bound int) bool {
	if bound < 0 {
		s.cut = true
		return false
	}
	return (s.Admit == nil || s.Admit()) && (s.Order != Leftmost || s.Spend(c.Size/glance))
}

// repeats reports whether the chosen call is one of its own ancestors, and so can
// give nothing new, or is too large to tell. Otherwise it sets the choice's parent.
func (s *Solver) repeats(ch *choice) bool {
	ch.parent = ch.above
	if s.Order == Leftmost || !ch.Pred.Loops() && len(s.Offers[ch.Pred]) == 0 {
		return false
	}
	if !s.modest(ch.Term) {
		return true
	}
	atom := s.Apply(ch.Term)
	for a := ch.above; a != nil; a = a.above {
		if term.Equal(a.atom, atom) {
			return true
		}
	}
	ch.parent = &ancestor{atom, ch.above}
	return false
}

// modest reports whether terms can be written out under the bindings, and gives up
// the branch if not: a few steps can make a term of astronomical size.
func (s *Solver) modest(terms ...term.Term) bool {
	const limit = 1 << 16
	size := 0
	var measure func(t term.Term)
	measure = func(t term.Term) {
		t = s.Walk(t)
		c, ok := t.(*term.Compound)
		if !ok || term.Ground(c) {
			size += term.Size(t)
			return
		}
		size++
		for i := 0; i < c.Arity() && size <= limit; i++ {
			measure(c.Arg(i))
		}
	}
	for _, t := range terms {
		measure(t)
	}
	s.steps -= size / 64
	s.Meter.Spend(size / 64)
	s.cut = s.cut || size > limit
	return size <= limit
}

// Printable reports whether all the terms of the derivation in hand are small enough to write out.
func (s *Solver) Printable() bool {
	return !slices.ContainsFunc(s.log, func(r resolution) bool { return !s.modest(r.values...) })
}

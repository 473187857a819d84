package tupling

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// A step of a proof unfolds a fact, with a case for each clause that unifies,
// or is a leaf and has an argument.
type step struct {
	fact     int
	cases    []*step
	argument *argument
}

// An unfolding is the search for one goal's proof. Its methods return nil when
// the goal fails, having set witness or the prover's error.
type unfolding struct {
	*Prover
	goal    *Goal
	u       term.Unifier
	witness witness
}

// A branch holds what has not been unfolded yet. Facts are numbered as the
// kernel will number them: in order of arrival.
type branch struct {
	calls       []call
	tests       []test
	facts, span int
	chain       int       // the latest unfoldings of predicates that only pass a call on
	link        term.Term // if not nil, its variables are to stay in one part
}

// A call is a fact of the program, and a test one of an automaton.
type (
	call struct {
		flow.Atom
		fact int
		// rounds counts the recursive calls that have led to this one, and bound is
		// the measure at the last of them (stall.go).
		rounds, bound int32
	}
	test struct {
		automaton.Test
		fact int
	}
)

func (s *unfolding) start() *step {
	b := branch{span: s.goal.span}
	for _, a := range s.goal.atoms {
		b.calls = append(b.calls, call{Atom: a, fact: b.facts})
		b.facts++
	}
	for _, l := range s.goal.given {
		b.tests = append(b.tests, test{l.test(), b.facts})
		b.facts++
	}
	if len(b.calls) > 0 {
		return s.unfoldCall(b, flow.Driver(s.goal.atoms, b.span))
	}
	return s.unfoldTest(b, s.goal.driver())
}

// driver chooses the given literal to unfold: one with the fewest rules. It avoids
// a variable that is the bound of a wanted counter, since that bound would only grow.
func (g *Goal) driver() (best int) {
	cost := func(l Literal) int {
		if slices.ContainsFunc(g.wanted, func(w Literal) bool { return w.relates() && w.bound.base == l.Var }) {
			return math.MaxInt
		}
		return len(l.State.Rules)
	}
	for i, l := range g.given {
		if cost(l) < cost(g.given[best]) {
			best = i
		}
	}
	return best
}

// advance unfolds the ready fact with the fewest cases, which keeps composed
// passes over a structure in step. It owns b's slices.
func (s *unfolding) advance(b branch) *step {
	if b.facts > maxFacts {
		s.err = ErrDiverges
	}
	if !s.spend(flow.UnfoldCost) {
		return nil
	}
	fewest, nextTest, nextCall := math.MaxInt, -1, -1
	undecided := b.tests[:0]
	for _, t := range b.tests {
		t.Arg = s.u.Walk(t.Arg)
		if t.Bound == nil && term.Ground(t.Arg) && t.State.Accepts(s.meter, t.Arg) {
			continue
		}
		if cases, ok := t.ready(); ok && cases < fewest {
			fewest, nextTest = cases, len(undecided)
		}
		undecided = append(undecided, t)
	}
	b.tests = undecided
	for i, c := range b.calls {
		if fewest <= 1 {
			break
		}
		if !s.spend(len(c.Pred.Clauses)) {
			return nil
		}
		if cases, ok := c.Ready(&s.u); ok && cases < fewest && !s.stalls(b, c) {
			fewest, nextCall = cases, i
		}
	}
	switch {
	case nextCall >= 0 && b.chain < maxChain:
		return s.unfoldCall(b, nextCall)
	case nextCall < 0 && nextTest >= 0:
		return s.unfoldTest(b, nextTest)
	}
	return s.conclude(b)
}

// ready is like [flow.Atom.Ready]. A choice on an unbound variable is never
// ready, so the values of a record's fields are not multiplied out.
func (t test) ready() (cases int, ok bool) {
	if _, free := t.Arg.(term.Var); free {
		return len(t.State.Rules), len(t.State.Rules) <= 1 && !t.State.Recursive
	}
	cases = len(t.State.Clauses)
	for _, r := range t.State.RulesFor(t.Arg) {
		if automaton.SameSymbol(r.Head, t.Arg) {
			cases++
		}
	}
	return cases, true
}

func (s *unfolding) unfoldCall(b branch, i int) *step {
	at := b.calls[i]
	st := &step{fact: at.fact}
	size := s.measure(b, at)
	for c := range at.Pred.Resolve(s.meter, &s.u, at.Term, b.span) {
		next := branch{tests: slices.Clone(b.tests), facts: b.facts, span: b.span + c.Span}
		if at.Pred.Link() {
			next.chain = b.chain + 1
		}
		next.calls = append(make([]call, 0, len(b.calls)-1+len(c.Body)), b.calls[:i]...)
		for _, a := range at.Pred.Body(c) {
			a.Term = term.Shift(a.Term, b.span)
			next.calls = append(next.calls, at.child(a, next.facts, size))
			next.facts++
		}
		next.calls = append(next.calls, b.calls[i+1:]...)
		if !s.addCase(st, next, s.u.Mark()) {
			return nil
		}
	}
	if !s.spend(0) { // some clauses may not have been tried
		return nil
	}
	return st
}

func (s *unfolding) unfoldTest(b branch, i int) *step {
	at := b.tests[i]
	st := &step{fact: at.fact}
	mark := s.u.Mark()
	_, free := at.Arg.(term.Var)
	// without returns b less the test, with room for a body and its variables.
	without := func(body, span int) branch {
		tests := append(make([]test, 0, len(b.tests)-1+body), b.tests[:i]...)
		return branch{calls: b.calls, tests: append(tests, b.tests[i+1:]...), facts: b.facts, span: b.span + span}
	}
	rules := at.State.Rules
	if !free {
		rules = at.State.RulesFor(at.Arg)
	}
	for _, r := range rules {
		t, span := at.Arg, 0
		if free {
			t, span = term.Shift(r.Head, b.span), len(r.Args)
			s.u.Unify(at.Arg, t)
		} else if !automaton.SameSymbol(r.Head, t) {
			continue
		}
		next := without(len(r.Args), span)
		for j, arg := range r.Args {
			if arg != nil {
				next.add(automaton.Test{State: arg, Arg: t.(*term.Compound).Arg(j)})
			}
		}
		if !s.addCase(st, next, mark) {
			return nil
		}
	}
	for _, c := range at.State.Clauses {
		shift := func(t term.Term) term.Term { return term.Shift(t, b.span) }
		if !s.u.Unify(at.Arg, shift(c.Arg)) || c.Bound != nil && !s.u.Unify(at.Bound, shift(c.Bound)) {
			s.u.Undo(mark)
			continue
		}
		next := without(len(c.Body), c.Span())
		for _, t := range c.Body {
			next.add(t.Map(shift))
		}
		if !s.addCase(st, next, mark) {
			return nil
		}
	}
	return st
}

func (b *branch) add(t automaton.Test) {
	b.tests = append(b.tests, test{t, b.facts})
	b.facts++
}

// addCase proves one case of st, and then takes its bindings back.
func (s *unfolding) addCase(st *step, b branch, mark int) bool {
	proof := s.advance(b)
	s.u.Undo(mark)
	st.cases = append(st.cases, proof)
	return proof != nil
}

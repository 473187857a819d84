package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// A solver is bounded SLD resolution. It closes goals from their facts, and tests
// conjectures. The engine cannot do this job: proofs need the occurs check, a
// derivation to hand to the kernel, and a fair search that stops after a set
// number of steps, and the engine's speed comes from having none of those.
//
// It selects the atom with the fewest alternatives. A resolution step costs one
// unit of the allowance unless it is forced and takes a term apart, so iterative
// deepening is fair and pays only for real choices.
type solver struct {
	meter  *budget.Meter              // only counts, and stops at the end of the context
	facts  map[*predicate][]term.Term // frozen
	offers map[*predicate][]offer
	// pursue puts the newest calls first. That follows a test as soon as a generator
	// feeds it, which prunes more, but finds solutions in a less natural order.
	pursue bool

	u     term.Unifier
	next  int // the first unused variable
	log   []resolution
	steps int  // left to spend
	cut   bool // a branch was given up, so failure proves nothing
}

const (
	// Each step looks at every call and copies them all, so many are solved some at a time.
	manyCalls, someCalls = 512, 32
	// maxChainWork bounds the charge for a step that is not part of a recursion.
	maxChainWork = 4
	// maxDerivation keeps the solver within Go's stack.
	maxDerivation = 1 << 19
)

// An offer is a claim to be used as a clause. If it is an induction hypothesis,
// its driver must be the anchor, a frozen counted fact.
type offer struct {
	clause *clause
	anchor term.Term
}

// A resolution is the use of a clause, with the values of its variables.
type resolution struct {
	clause *clause
	values term.Subst
}

type call struct {
	atom  term.Term
	pred  *predicate
	above *ancestor
}

// An ancestor is an unfinished call that might recur unchanged.
type ancestor struct {
	atom  term.Term
	above *ancestor
}

// A truth is what a bounded search finds out.
type truth int

const (
	undecided truth = iota
	holds
	fails
)

func (p *program) calls(atoms []term.Term) []call {
	calls := make([]call, len(atoms))
	for i, atom := range atoms {
		calls[i] = call{atom: atom, pred: p.of(atom)}
	}
	return calls
}

// run calls found with what is left of the allowance at each solution, until that
// returns true. Then, and only then, it returns true and keeps the bindings.
func (v *solver) run(calls []call, allowance int, found func(left int) bool) bool {
	if len(calls) == 0 {
		return found(allowance)
	}
	if len(calls) > manyCalls {
		return v.run(calls[:someCalls], allowance, func(left int) bool { return v.run(calls[someCalls:], left, found) })
	}
	work := 1 + (len(v.log)+len(calls))/64 // long recursions have large terms
	if !calls[0].pred.recursive {
		work = min(work, maxChainWork)
	}
	if v.steps -= work; v.steps < 0 || len(v.log) > maxDerivation || v.meter.Spend(work) != nil {
		v.cut = true
		return false
	}
	at, choices, guided := v.choose(calls)
	if choices == 0 {
		return false
	}
	c := calls[at]
	mark := v.u.Mark()
	for _, fact := range v.facts[c.pred] {
		if !v.u.Unify(c.atom, fact) {
			continue
		}
		identical := v.u.Mark() == mark
		if v.run(without(calls, at), allowance, found) {
			return true
		}
		if identical {
			return false
		}
		v.u.Undo(mark)
	}
	if c.pred.loops || len(v.offers[c.pred]) > 0 {
		if !v.modest(c.atom) {
			return false
		}
		atom := v.u.Apply(c.atom)
		for a := c.above; a != nil; a = a.above {
			if term.Equal(a.atom, atom) {
				return false
			}
		}
		c.above = &ancestor{atom, c.above}
	}
	for _, d := range c.pred.candidates(&v.u, c.atom) {
		left := allowance
		if choices > 1 || d.loops || !guided && len(d.descents) > 0 {
			left--
		}
		if v.step(calls, at, c.above, offer{clause: d}, left, found) {
			return true
		}
	}
	for _, o := range v.offers[c.pred] {
		if v.step(calls, at, c.above, o, allowance-1, found) {
			return true
		}
	}
	return false
}

// step resolves one call. The body takes its place, so that the calls stay in the
// order in which the program has data flow through them, unless v is to pursue.
func (v *solver) step(calls []call, at int, above *ancestor, o offer, allowance int, found func(int) bool) bool {
	c, d, next, mark := calls[at], o.clause, v.next, v.u.Mark()
	if fits, _ := compatible(&v.u, d.head, c.atom); !fits {
		return false
	}
	values := make(term.Subst, d.span)
	if v.meet(values, d.head, c.atom) && (o.anchor == nil || v.meet(values, d.claim.driverAtom(), o.anchor)) {
		if allowance < 0 {
			v.cut = true
		} else {
			v.log = append(v.log, resolution{d, values})
			before, passed := calls[:at], calls[:0]
			if v.pursue {
				before, passed = passed, before
			}
			resolvent := append(make([]call, 0, len(calls)+len(d.body)), before...)
			for i, atom := range d.body {
				resolvent = append(resolvent, call{v.instance(values, atom), d.preds[i], above})
			}
			if v.run(append(append(resolvent, passed...), calls[at+1:]...), allowance, found) {
				return true
			}
			v.log = v.log[:len(v.log)-1]
		}
	}
	v.next = next
	v.u.Undo(mark)
	return false
}

// meet unifies t with a pattern from a clause, whose variables have the given
// values so far. It takes t apart where it can, and leaves the rest to the unifier.
// That spares a copy of the head, and an occurs check for each of its variables.
func (v *solver) meet(values term.Subst, pattern, t term.Term) bool {
	t = v.u.Walk(t)
	switch p := pattern.(type) {
	case term.Var:
		if values[p] == nil {
			values[p] = t
			return true
		}
	case *term.Compound:
		if c, ok := term.As(t, p.Name(), p.Arity()); ok {
			for i := range p.Arity() {
				if !v.meet(values, p.Arg(i), c.Arg(i)) {
					return false
				}
			}
			return true
		}
	}
	other := v.u.Walk(v.instance(values, pattern))
	return (!isCompound(t) || !isCompound(other) || v.modest(t)) && v.u.Unify(t, other)
}

// modest reports whether terms can be written out under the bindings, and gives up
// the branch if not: a few steps can make a term of astronomical size.
func (v *solver) modest(terms ...term.Term) bool {
	const limit = 1 << 16
	size := 0
	var measure func(t term.Term)
	measure = func(t term.Term) {
		t = v.u.Walk(t)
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
	v.steps -= size / 64
	v.meter.Spend(size / 64)
	v.cut = v.cut || size > limit
	return size <= limit
}

// printable reports whether the current solution is [solver.modest] throughout.
func (v *solver) printable() bool {
	return !slices.ContainsFunc(v.log, func(r resolution) bool { return !v.modest(r.values...) })
}

// instance applies values to a pattern, giving new variables to those without one.
func (v *solver) instance(values term.Subst, pattern term.Term) term.Term {
	return term.Map(pattern, func(x term.Var) term.Term {
		if values[x] == nil {
			values[x] = term.Var(v.next)
			v.next++
		}
		return values[x]
	})
}

// choose prefers an atom that fails, then one that is forced, then one whose
// arguments say something, then the leftmost.
func (v *solver) choose(calls []call) (at, choices int, guided bool) {
	best := 0
	for i, c := range calls {
		n, g := v.alternatives(c)
		rank := 1
		switch {
		case n == 0:
			return i, 0, false
		case n == 1 && !c.pred.loops && (g || !c.pred.recursive):
			return i, 1, g
		case n == 1:
			rank = 3
		case g:
			rank = 2
		}
		if rank > best {
			best, at, choices, guided = rank, i, n, g
		}
	}
	return at, choices, guided
}

func (v *solver) alternatives(c call) (n int, guided bool) {
	count := func(head term.Term) {
		if fits, g := compatible(&v.u, head, c.atom); fits {
			n++
			guided = guided || g
		}
	}
	candidates, tried := c.pred.candidates(&v.u, c.atom), 0
	for ; tried < len(candidates) && n < manyCases; tried++ {
		count(candidates[tried].head)
	}
	for _, fact := range v.facts[c.pred] {
		count(fact)
	}
	for _, o := range v.offers[c.pred] {
		count(o.clause.head)
	}
	v.meter.Spend(tried / 16)
	return n, guided
}

// reset readies v for calls whose variables are below span.
func (v *solver) reset(span, steps int) {
	v.u.Undo(0)
	v.next, v.log, v.steps = span, v.log[:0], steps
}

// decide looks for one solution of any of the alternatives.
func (v *solver) decide(alternatives ...[]call) truth {
	for allowance := 2; v.steps > 0 && v.meter.Err() == nil; allowance += (allowance + 1) / 2 {
		v.cut = false
		for _, calls := range alternatives {
			if v.run(calls, allowance, func(int) bool { return true }) {
				return holds
			}
		}
		if !v.cut {
			return fails
		}
	}
	return undecided
}

// enumerate visits solutions, cheapest first and up to some cost, until visit
// returns true or the steps run out.
func (v *solver) enumerate(calls []call, most int, visit func() bool) {
	for allowance := 0; allowance <= most && v.steps > 0 && v.meter.Err() == nil; allowance++ {
		v.cut = false
		if v.run(calls, allowance, func(left int) bool { return left == 0 && v.printable() && visit() }) || !v.cut {
			return
		}
	}
}

// derivation returns the current solution as folds, premises first. Its free
// variables get their values from anything.
func (v *solver) derivation(anything func(term.Var) term.Term) []fold {
	var folds []fold
	for _, r := range slices.Backward(v.log) {
		values := slices.Clone(r.values)
		instance := func(atom term.Term) term.Term {
			return thaw(term.Map(v.u.Apply(v.instance(values, atom)), anything))
		}
		folds = append(folds, fold{r.clause, instance(r.clause.head), mapTerms(r.clause.premises, instance)})
	}
	return folds
}

// whatever fills a variable on which a derivation does not depend.
func whatever(term.Var) term.Term { return term.Nil }

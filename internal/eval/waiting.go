package eval

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/lazy"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/transform"
)

// A frame says where the values of a clause's variables start in a solver, counting
// from 1. A term with no frame has the solver's own variables.
type frame int32

// A given is a given literal, with the frame of its variables. Most are decided at
// once, so making the instance would be a waste.
type given struct {
	program.Atom
	frame frame
}

// A role says why a given literal waits.
type role uint8

const (
	isRational role = iota // it types a variable
	isInteger
	lowerBound // it is a linear inequality in one variable
	upperBound
	equation // it is linear, in several variables
	inequality
	disequation // it is the negation of a linear equation
	test        // it is anything else
)

// A waiter is a given literal that cannot be decided before a watched variable is bound.
type waiter struct {
	given
	role    role
	watched [2]term.Term
	limit   linear.Extreme // of a bound
	next    int32
}

// A store is the list of waiters, newest first. Its links count from 1, and 0 ends it.
type store struct {
	storeState
	waiters []waiter
	relinks []relink
	unpaid  int // work that is part of no step and that the meter has yet to be charged for, in waiters passed over
}

// A storeState is the part of a store that is restored by copying.
type storeState struct {
	first int32
	// sums counts the equations and inequalities, and checked those that were last seen to be consistent.
	sums, checked int32
}

// A relink records the earlier link of a waiter.
type relink struct{ at, next int32 }

func (st *store) at(link int32) *waiter { return &st.waiters[link-1] }

// all yields each waiter with its link. The store must not change meanwhile.
func (st *store) all(yield func(int32, *waiter) bool) {
	for link := st.first; link != 0 && yield(link, st.at(link)); link = st.at(link).next {
	}
}

func (st *store) push(w waiter) {
	w.next = st.first
	st.waiters = append(st.waiters, w)
	st.first = int32(len(st.waiters))
	if w.role == equation || w.role == inequality {
		st.sums++
	}
}

// remove unlinks a waiter. It looks for it after the link from, or from the start if that is 0.
func (st *store) remove(link, from int32) {
	w := st.at(link)
	if w.role == equation || w.role == inequality {
		st.sums--
	}
	if st.first == link {
		st.first = w.next
		return
	}
	if from == 0 {
		from = st.first
	}
	for st.at(from).next != link {
		from = st.at(from).next
		st.unpaid++
	}
	st.relinks = append(st.relinks, relink{from, link})
	st.at(from).next = w.next
}

// A mark is a point to which a solver can go back.
type mark struct {
	storeState
	bindings, waiters, relinks int32
}

func (s *Solver) mark() mark {
	return mark{s.store.storeState, int32(s.Mark()), int32(len(s.store.waiters)), int32(len(s.store.relinks))}
}

func (s *Solver) backtrack(to mark) {
	s.Undo(int(to.bindings))
	st := &s.store
	for i := len(st.relinks) - 1; i >= int(to.relinks); i-- {
		st.at(st.relinks[i].at).next = st.relinks[i].next
	}
	st.storeState, st.waiters, st.relinks = to.storeState, st.waiters[:to.waiters], st.relinks[:to.relinks]
}

// assume adds a given literal to the branch in hand, and reports whether that may go on.
func (s *Solver) assume(g given) bool {
	before := s.Mark()
	return s.pay() && s.examine(g) && s.wake(before)
}

// pay charges the meter for the whole steps of unpaid work, and reports whether the search may go on.
func (s *Solver) pay() bool {
	steps := s.store.unpaid / waitersPerStep
	s.store.unpaid %= waitersPerStep
	return steps == 0 || s.Spend(steps*max(s.Weight, 1))
}

// bind gives a variable a value, and reports whether the branch may go on.
func (s *Solver) bind(v, value term.Term) bool {
	before := s.Mark()
	return s.Unify(v, value) && s.wake(before)
}

// waitersPerStep is how many waiters can be passed over in the time of a step.
const waitersPerStep = 64

// examination is how many can be passed over in the time that it takes to examine a literal in a deep recursion.
const examination = 16

// wake examines again the literals whose variables have been bound since there were so many bindings.
func (s *Solver) wake(bindings int) bool {
	st := &s.store
	for st.first != 0 && bindings != s.Mark() {
		bindings = s.Mark()
		passed, kept := 0, int32(0)
		for link := st.first; link != 0; passed++ {
			w := st.at(link)
			g, next := w.given, w.next
			if s.Walk(w.watched[0]) == w.watched[0] && (w.watched[1] == nil || s.Walk(w.watched[1]) == w.watched[1]) {
				kept, link = link, next
				continue
			}
			st.remove(link, kept)
			if !s.examine(g) {
				return false
			}
			link, passed = next, passed+waitersPerStep/8
		}
		if passed >= waitersPerStep && !s.charge(passed/waitersPerStep) {
			return false
		}
	}
	return true
}

// examine decides a given literal, or makes it wait. It may bind variables, and wakes nothing.
func (s *Solver) examine(g given) bool {
	pred, atom, negated := g.Pred, g.Term, false
	if pred.Given == program.Negation {
		pred, atom, negated = pred.Negates, atom.(*term.Compound).Arg(0), true
	}
	switch pred.Given {
	case program.Integer, program.Rational:
		return s.examineType(g, s.resolve(atom.(*term.Compound).Arg(0), g.frame), pred.Given == program.Integer, negated)
	case program.AtMost, program.SameValue:
		return s.examineComparison(g, atom.(*term.Compound), pred.Given == program.SameValue, negated)
	}
	return s.examineTest(g)
}

func (s *Solver) examineType(g given, t term.Term, integer, negated bool) bool {
	switch t.(type) {
	case term.Int, term.Big:
		return !negated
	case term.Fraction:
		return integer == negated
	case term.Var:
	default:
		return negated
	}
	d := s.domainOf(t)
	switch known := d.integer || d.numeric && !integer; {
	case known:
		return !negated
	case negated:
		s.store.push(waiter{given: g, role: test, watched: [2]term.Term{t}})
	case integer:
		s.store.push(waiter{given: g, role: isInteger, watched: [2]term.Term{t}})
		d.integer = true
		return s.confine(t, d)
	default:
		s.store.push(waiter{given: g, role: isRational, watched: [2]term.Term{t}})
	}
	return true
}

// resolve returns what a term of a frame stands for, if it is a variable.
func (s *Solver) resolve(t term.Term, f frame) term.Term {
	if v, ok := t.(term.Var); ok && f != 0 {
		t = s.values[int(f)-1+int(v)]
	}
	return s.Walk(t)
}

// instance returns a given literal under the bindings.
func (s *Solver) instance(g given) term.Term {
	if g.frame == 0 {
		return s.Apply(g.Term)
	}
	return term.Map(g.Term, func(v term.Var) term.Term { return s.Apply(s.values[int(g.frame)-1+int(v)]) })
}

// madeUp has the predicates of the literals that a solver makes up.
var madeUp = lazy.Value[*numberTests]{Make: func() *numberTests {
	of := program.New(program.FromClauses(nil)).Of
	return &numberTests{
		integer:  of(term.New(transform.Integer, term.Nil)),
		rational: of(term.New(transform.Rational, term.Nil)),
		comparisons: [...]*program.Predicate{
			linear.NonNegative: of(term.New(transform.AtMost, term.Nil, term.Nil)),
			linear.Positive:    of(transform.Negate(term.New(transform.AtMost, term.Nil, term.Nil))),
			linear.Zero:        of(term.New(transform.SameValue, term.Nil, term.Nil)),
		},
	}
}}

type numberTests struct {
	integer, rational *program.Predicate
	comparisons       [3]*program.Predicate
}

// assumeConstraint is [Solver.assume] for a constraint on the solver's variables.
func (s *Solver) assumeConstraint(c linear.Constraint) bool {
	return s.assume(given{Atom: program.Atom{Pred: madeUp.Get().comparisons[c.Relation], Term: c.Literal(variable)}})
}

func variable(x linear.Var) term.Term { return term.Var(x) }

// typeTest returns the literal that makes a variable a number.
func typeTest(v term.Var, integer bool) given {
	pred := madeUp.Get().rational
	if integer {
		pred = madeUp.Get().integer
	}
	return given{Atom: program.Atom{Pred: pred, Term: term.New(pred.Name, v)}}
}

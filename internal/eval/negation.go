package eval

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxTest bounds the symbols of a negated atom.
const maxTest = 1 << 20

// symbolsPerStep is how much of a literal can be copied in the time of a step.
const symbolsPerStep = 8

// examineTest is [Solver.examine] for @< and for the negation of an ordinary atom.
func (s *Solver) examineTest(g given) bool {
	literal, pred := s.instance(g), g.Pred.Mentioned()
	size := term.Size(literal)
	if size > maxTest {
		s.cut = true
		return false
	}
	if size >= symbolsPerStep && !s.charge(size/symbolsPerStep) {
		return false
	}
	atom, _ := transform.AtomOf(literal)
	if pred.Functor == terms.Equals {
		before, sides := s.Mark(), atom.(*term.Compound)
		unifiable := s.Unify(sides.Arg(0), sides.Arg(1))
		if s.Mark() == before {
			return !unifiable
		}
		s.Undo(before)
	}
	for v := range term.Vars(atom) {
		s.store.push(waiter{given: g, role: test, watched: [2]term.Term{v}})
		return true
	}
	if pred.Given == program.Before {
		truth, _ := transform.Evaluate(literal)
		return truth
	}
	truth, _ := s.truthOf(program.Atom{Pred: pred, Term: atom})
	s.cut = s.cut || truth == Undecided
	return truth == False
}

// briefSteps is what each order gets at first, since the wrong one may never end.
const briefSteps = 2000

// truthOf decides whether an atom has a true instance, and says in which order it could:
// Prolog's, for which the atom was most likely written, or else a fair one. No try takes
// more than half of the steps that are left.
func (s *Solver) truthOf(a program.Atom) (truth Truth, order Order) {
	goal := []program.Atom{a}
	decide := func(inner *Solver) {
		if inner.Order != Leftmost {
			truth = inner.Decide(goal)
		} else if inner.Search(goal, inner.Order.longest(), func() bool { return true }) {
			truth = True
		} else if inner.complete() {
			truth = False
		}
	}
	for _, most := range [...]int{briefSteps, s.steps} {
		for _, order = range [...]Order{Leftmost, Constrained} {
			s.aside(order, term.Span(a.Term), min(most, s.steps/2), decide)
			if truth != Undecided || s.err != nil {
				return truth, order
			}
		}
		if s.steps < 2*briefSteps {
			break
		}
	}
	return Undecided, Constrained
}

// complete reports whether the latest search left nothing out.
func (s *Solver) complete() bool { return !s.cut && s.err == nil }

// aside does some work with another solver, on some of the steps of s.
func (s *Solver) aside(order Order, span, steps int, work func(inner *Solver)) {
	if s.inner == nil {
		s.inner = new(Solver)
	}
	inner := s.inner
	inner.Meter, inner.Order, inner.Weight, inner.Symbolic, inner.Affords = s.Meter, order, s.Weight, true, nil
	inner.Reset(span, steps)
	work(inner)
	s.steps -= steps - inner.steps
	s.Spend(0)
}

// The bounds on the search for all the answers to a negated atom that is not ground.
const openSteps, openDepth, openAnswers = 2000, 200, 64

// answersOf returns the answers to a negated atom, as constraints on its variables. ok is
// false if it cannot find them all, or if one says something of what is not a number.
func (s *Solver) answersOf(g given) (answers [][]linear.Constraint, ok bool) {
	atom, _ := transform.AtomOf(s.instance(g))
	renamed, outer := term.Renumber(atom)
	domains, numeric := make([]domain, len(outer)), true
	for i, v := range outer {
		domains[i] = s.domainOf(v)
		numeric = numeric && domains[i].numeric
	}
	s.aside(Leftmost, len(outer), min(s.steps/2, openSteps), func(inner *Solver) {
		for i, d := range domains {
			if d.numeric {
				inner.assume(typeTest(term.Var(i), d.integer))
			}
		}
		stopped := inner.Search([]program.Atom{{Pred: g.Pred.Negates, Term: renamed[0]}}, openDepth, func() bool {
			if !numeric || len(answers) == openAnswers {
				return true
			}
			answer, exact := inner.constraintsOn(domains)
			if !exact {
				return true
			}
			for i, c := range answer {
				answer[i].Expr = c.Rename(func(x linear.Var) linear.Var { return linear.Var(outer[x]) })
			}
			answers = append(answers, answer)
			return false
		})
		ok = !stopped && inner.complete()
	})
	return answers, ok
}

// exclude goes on with each case in which none of the answers holds. The cases are disjoint.
func (s *Solver) exclude(answers [][]linear.Constraint, then func() bool) bool {
	if len(answers) == 0 {
		return then()
	}
	start := s.mark()
	for _, c := range answers[0] {
		for _, opposite := range opposites(c) {
			before := s.mark()
			if s.charge(1) && s.assumeConstraint(opposite) && s.consistent() && s.exclude(answers[1:], then) {
				return true
			}
			s.backtrack(before)
		}
		if !s.assumeConstraint(c) {
			break
		}
	}
	s.backtrack(start)
	return false
}

// opposites returns the cases in which a constraint fails.
func opposites(c linear.Constraint) []linear.Constraint {
	if c.IsInequality() {
		return []linear.Constraint{c.Not()}
	}
	return []linear.Constraint{{Expr: c.Expr, Relation: linear.Positive}, {Expr: c.Neg(), Relation: linear.Positive}}
}

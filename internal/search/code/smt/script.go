package smt

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A script takes steps that are expected to succeed. One that fails panics with a failure, which attempt recovers.
type script struct {
	*Context
	meter *budget.Meter
	deep  bool // its goals may need quantifiers
}

type failure struct{ error }

var errOpen = errors.New("a case does not follow")

// stepCost is about the nanoseconds that a step of the kernel takes, and factCost what an unfolding that binds a variable takes for each fact.
const (
	stepCost = 4000
	factCost = 100
)

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

func attempt(steps func()) (err error) {
	defer func() {
		cause := recover()
		if f, ok := cause.(failure); ok {
			err = f.error
		} else if cause != nil {
			panic(cause)
		}
	}()
	steps()
	return nil
}

// lemma proves a clause in a block of its own.
func (s script) lemma(c transform.Clause, counted []int, prove func(claim *transform.Rule, g *proof.Goal)) *transform.Rule {
	check(s.meter.Spend(10 * stepCost))
	claim, g, err := s.Recorder.Claim(terms.Renumbered(c), counted...)
	check(err)
	prove(claim, g)
	check(s.Recorder.Finish())
	return claim
}

// only unfolds a fact that has one case.
func only(g *proof.Goal, at int) *proof.Goal {
	cases := must(g.Unfold(at, false))
	if len(cases) != 1 {
		check(errOpen)
	}
	return cases[0]
}

// close ends a goal by the solver, to which only the simplest operations mean anything.
func (s script) close(g *proof.Goal) {
	if e, ok := term.As(g.Head(), "=", 2); ok && term.Equal(e.Arg(0), e.Arg(1)) {
		s.establish(g, g.Head())
	}
	if g.Find(g.Head()) >= 0 {
		check(g.Close())
		return
	}
	opaque := func(f term.Functor) bool {
		d := s.Lowered.Named(f)
		return d == nil || d.Kind == lower.Formula || d.Kind == lower.Run || d.Kind > lower.Wrap || s.program.Predicate(f).Recursive()
	}
	if s.deep && must(s.Goal(s.meter, g).Close(nil)) {
		return
	}
	if s.deep || !must(solver.Close(s.meter, g, solver.Options{Program: s.program, Opaque: opaque})) {
		check(errOpen)
	}
}

// establish makes a literal a fact, and returns its position.
func (s script) establish(g *proof.Goal, literal term.Term) int {
	args := term.Args(literal)
	switch truth, decided := transform.Evaluate(literal); {
	case decided && truth:
		return must(g.Evaluate(literal))
	case terms.Functor(literal) == terms.Equals && term.Equal(args[0], args[1]):
		return must(g.Fold(s.clause(terms.Equals, 0), nil, literal))
	case s.Lowered.Of(literal) == s.Lowered.Boolean() && term.Ground(literal):
		return must(g.Fold(s.clause(terms.Functor(literal), slices.Index([]term.Term{lower.True, lower.False}, args[0])), nil, literal))
	}
	if at := g.Find(literal); at >= 0 {
		return at
	}
	s.close(must(g.Split(transform.Negate(literal))))
	return g.Len() - 1
}

// derive makes an instance of a rule's head a fact, and returns its position. Each literal of the body
// that has no other variables is established, and any other is matched with the last fact that fits.
func (s script) derive(g *proof.Goal, r *transform.Rule, head term.Term) int {
	values := make(term.Subst, r.Span())
	if head != nil && !values.Match(r.Head(), head) {
		check(errOpen)
	}
	return must(g.Fold(r, normal.Each(r.Body(), func(literal term.Term) int { return s.premise(g, values, literal) }), head))
}

func (s script) premise(g *proof.Goal, values term.Subst, literal term.Term) int {
	if covers(values, literal) {
		return s.establish(g, values.Apply(literal))
	}
	for at := g.Len() - 1; at >= 0; at-- {
		if tried := slices.Clone(values); tried.Match(literal, g.Fact(at)) {
			copy(values, tried)
			return at
		}
	}
	panic(failure{errOpen})
}

func covers(values term.Subst, t term.Term) bool {
	return !slices.ContainsFunc(leavesOf(t), func(v term.Var) bool { return values[v] == nil })
}

// unify unfolds an equation that has a solution.
func (s script) unify(g *proof.Goal, at int) *proof.Goal {
	if args := term.Args(g.Fact(at)); term.Equal(args[0], args[1]) {
		return g
	}
	check(s.meter.Spend(stepCost + factCost*g.Len()))
	return only(g, at)
}

// equateNumbers makes a = b the last fact, for two integers that some facts make equal.
func (s script) equateNumbers(g *proof.Goal, a, b term.Term, facts []int) int {
	side := must(g.Split(transform.Negate(term.New(transform.SameValue, a, b))))
	if !must(certify.Close(s.meter, side, append(facts, side.Len()-1))) {
		check(errOpen)
	}
	same := g.Len() - 1
	rational := func(x term.Term) int {
		return must(g.Fold(s.Recorder.Law(transform.IntegerIsRational), []int{s.establish(g, term.New(transform.Integer, x))}, nil))
	}
	return must(g.Fold(s.Recorder.Law(transform.EqualNumbers), []int{rational(a), rational(b), same}, nil))
}

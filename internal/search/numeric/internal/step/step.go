// Package step answers the one question that every search for an invariant asks: can
// a rule lead into a cube, from states that some lemmas allow?
//
// Each rule has an incremental solver of its own (site.go). A lemma is given to it only
// when a model breaks the lemma, so the questions stay small however many there are, and
// a core says which lemmas an answer rests on. If the step is possible, the model can
// be widened to a cube of predecessors (project.go).
package step

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/solver"
)

// A Step is a rule with its solver.
type Step struct {
	*horn.Rule
	Pred    *Predicate
	Callees []*Predicate // one for each call

	options solver.Options
	*encoding
}

// NewStep returns the step for a rule of pred.
func NewStep(options solver.Options, rule *horn.Rule, pred *Predicate, callees []*Predicate) *Step {
	return &Step{Rule: rule, Pred: pred, Callees: callees, options: options}
}

// Rest frees the solver. The next question makes a new one.
func (s *Step) Rest() { s.encoding = nil }

// A Question asks for an instance of a rule whose head is in a cube.
type Question struct {
	Cube  cube.Cube
	Level Level // of the lemmas that the calls must obey
	// Inductive keeps the calls of the head's own predicate out of the cube.
	Inductive bool
	// Given has cubes that the first calls must be in. No lemma binds those.
	Given []cube.Cube
	// Outside has cubes that the first call must not be in.
	Outside []cube.Cube
	// Among, if not nil, has the only lemmas that may be used.
	Among map[*Lemma]bool
	// Guess, if not nil, may give a new lemma that rules out the state of a call.
	Guess func(*Predicate, shape.State) *Lemma
}

func (q Question) allows(l *Lemma) bool { return l.HoldsAt(q.Level) && (q.Among == nil || q.Among[l]) }

// An Answer is an instance, or says why there is none.
type Answer struct {
	Possible bool
	Head     shape.State
	Calls    []shape.State

	Core    cube.Cube // as much of the cube as matters
	Support Support
}

const (
	// renewal is the number of checks after which a solver is cluttered enough to be replaced.
	renewal = 500
	// literalTime is about how many nanoseconds it takes to look at a literal or a lemma.
	literalTime = 50
)

// Ask answers a question. What the solver cannot decide counts as possible.
func (s *Step) Ask(m *budget.Meter, q Question) (Answer, error) {
	if s.encoding == nil || s.checks > renewal {
		s.encode(m)
	}
	s.solver.Within(m)
	if err := m.Spend(literalTime * (2 + len(q.Cube))); err != nil {
		return Answer{}, err
	}
	if q.Inductive && q.Given == nil && s.keeps(q.Cube) {
		return Answer{Support: Support{}}, nil
	}
	s.asked = s.asked[:0]
	for _, l := range q.Cube {
		lit := s.head.lit(l)
		if lit == solver.False {
			return Answer{Core: cube.Cube{l}, Support: Support{}}, nil
		}
		s.asked = append(s.asked, lit)
	}
	for i, c := range q.Given {
		for _, l := range c {
			s.asked = append(s.asked, s.calls[i].lit(l))
		}
	}
	var assumptions []solver.Lit
	for _, call := range s.calls[len(q.Given):] {
		assumptions = append(assumptions, call.bound)
	}
	for _, c := range q.Outside {
		on := s.solver.Fresh()
		defer s.solver.Add(on.Not())
		s.calls[0].exclude(c, on.Not())
		assumptions = append(assumptions, on)
	}
	if q.Inductive && slices.Contains(s.Callees, s.Pred) {
		own := s.exclude(s.Pred, q.Cube)
		defer s.solver.Add(own.Not())
		assumptions = append(assumptions, own)
	}
	return s.check(m, q, append(assumptions, s.switches(q)...))
}

// keeps reports whether some call is plainly in c whenever the head is.
func (s *Step) keeps(c cube.Cube) bool {
	return slices.ContainsFunc(s.calls, func(call *site) bool {
		return call.pred == s.Pred && !slices.ContainsFunc(c, func(l *cube.Literal) bool { return !call.keeps(l) })
	})
}

// An assumed lemma has been given to the solver, and holds there if its switch is on.
type assumed struct {
	*Lemma
	on solver.Lit
}

// exclude returns a switch that keeps all the calls of p out of c.
func (s *Step) exclude(p *Predicate, c cube.Cube) solver.Lit {
	on := s.solver.Fresh()
	for _, call := range s.calls {
		if call.pred == p {
			call.exclude(c, on.Not(), call.bound.Not())
		}
	}
	return on
}

// switches returns those that a question allows, and retires those of dropped lemmas.
func (s *Step) switches(q Question) (on []solver.Lit) {
	s.assumed = slices.DeleteFunc(s.assumed, func(a assumed) bool {
		if a.Level == Dropped {
			s.solver.Add(a.on.Not())
		} else if q.allows(a.Lemma) {
			on = append(on, a.on)
		}
		return a.Level == Dropped
	})
	return on
}

// check adds lemmas until there is no model, or one that obeys them all.
func (s *Step) check(m *budget.Meter, q Question, switches []solver.Lit) (Answer, error) {
	for {
		s.checks++
		result, err := s.solver.Check(slices.Concat(switches, s.asked)...)
		if err != nil {
			return Answer{}, err
		}
		if result == solver.Unsat {
			return s.impossible(q), nil
		}
		a := Answer{Possible: true}
		for _, call := range s.calls {
			a.Calls = append(a.Calls, call.state())
			if err := m.Spend(literalTime * (len(s.assumed) + len(call.pred.Lemmas) + 6*len(call.slots))); err != nil {
				return Answer{}, err
			}
		}
		broken := s.broken(q, a.Calls)
		if len(broken) == 0 {
			a.Head = s.head.state()
			return a, m.Err()
		}
		for _, l := range broken {
			on := s.exclude(l.Pred, l.Cube)
			s.assumed, switches = append(s.assumed, assumed{l, on}), append(switches, on)
		}
	}
}

// broken returns, for each call, the best lemma that it breaks and the solver has not seen.
func (s *Step) broken(q Question, states []shape.State) (found []*Lemma) {
	for i := len(q.Given); i < len(states); i++ {
		var best *Lemma
		for _, l := range s.Callees[i].Lemmas {
			better := best == nil || l.Level > best.Level || l.Level == best.Level && len(l.Cube) < len(best.Cube)
			if better && q.allows(l) && l.Cube.Holds(states[i]) && !s.assumes(l) {
				best = l
			}
		}
		if best != nil && !slices.Contains(found, best) {
			found = append(found, best)
		}
	}
	for i := 0; found == nil && q.Guess != nil && i < len(states); i++ {
		if l := q.Guess(s.Callees[i], states[i]); l != nil {
			found = append(found, l)
		}
	}
	return found
}

func (s *Step) assumes(l *Lemma) bool {
	return slices.ContainsFunc(s.assumed, func(a assumed) bool { return a.Lemma == l })
}

func (s *Step) impossible(q Question) Answer {
	core, a := s.solver.Core(), Answer{Support: Support{}}
	for i, l := range q.Cube {
		if slices.Contains(core, s.asked[i]) {
			a.Core = append(a.Core, l)
		}
	}
	for _, l := range s.assumed {
		if slices.Contains(core, l.on) {
			a.Support = append(a.Support, l.Lemma)
		}
	}
	return a
}

// Values returns those of the rule's variables in the instance that was last found.
func (s *Step) Values() term.Subst {
	values := make(term.Subst, s.Span)
	for v := range values {
		values[v] = s.solver.Value(term.Var(v))
	}
	return values
}

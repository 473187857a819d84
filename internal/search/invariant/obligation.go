package invariant

import (
	"errors"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
)

// An obligation is about one atom of the system, whose variables are numbered in
// order: the state comes first and, for trans, the next state last.
type obligation struct {
	atom          term.Term
	given, wanted []tupling.Literal
	says          func() string // what it states, for the user
}

const current term.Var = 0

func (s *search) initAtom() term.Term { return term.New(s.problem.System.Init.Name, current) }
func (s *search) next() term.Var      { return term.Var(s.problem.System.Trans.Arity - 1) }

// ifAtom is the P of ag(not(P)) or ag(implies(P, Q)). For ag(Q) it is true of every state.
func (s *search) ifAtom() term.Term {
	if p := s.problem.System.If; p.Name != "" {
		return term.New(p.Name, current)
	}
	return term.New("=", current, current)
}

func (s *search) transAtom() term.Term {
	return s.system.Trans(current, explore.Move{Action: term.Var(1), State: s.next()})
}

// A failure is an obligation and its counterexample: a state and, if the
// obligation is about trans, the next state. It has none if the prover gave up.
type failure struct {
	obligation
	states []term.Term
}

// A giveUp is why the proof was given up.
type giveUp string

func (g giveUp) Error() string { return string(g) }

// asGiveUp makes a [giveUp] of an error that ends only the attempt at hand.
func asGiveUp(err error) error {
	switch {
	case errors.Is(err, budget.ErrSteps):
		return giveUp("the search used up its steps")
	case errors.Is(err, tupling.ErrDiverges):
		return giveUp(err.Error())
	}
	return err
}

// discharge returns a proof of o or a failure.
func (s *search) discharge(m *budget.Meter, o obligation) (*tupling.Goal, *failure, error) {
	g, values, err := s.tupler.Prove(m, s.program.Atom(o.atom), o.given, o.wanted)
	switch {
	case errors.Is(err, budget.ErrSteps), errors.Is(err, tupling.ErrDiverges):
		if s.stuck == nil {
			s.stuck = &failure{obligation: o}
		}
		if errors.Is(err, tupling.ErrDiverges) {
			s.divergences++
		}
		return nil, nil, asGiveUp(err)
	case g != nil || err != nil:
		return g, nil, err
	case len(values) > 1:
		return nil, &failure{o, []term.Term{values[current], values[s.next()]}}, nil
	}
	return nil, &failure{o, values}, nil
}

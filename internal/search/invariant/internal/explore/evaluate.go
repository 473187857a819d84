package explore

import (
	"cmp"
	"context"
	"errors"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
)

// The engine is several times faster than bounded resolution, but cannot be
// stopped after a number of steps, and pure clauses need not terminate in
// Prolog's order. So the first goals are resolved here, and the engine takes
// over if none of them met a bound and its recursions consume something. Both
// give answers in the same order, as far as their bounds and the occurs check allow.

const (
	probation  = 64 // goals
	goalSteps  = 50_000
	maxAnswers = 5000
	// stepWork is what a step of resolution costs, in symbols.
	stepWork = 4
	// engineMemory is ample for one state: a goal that needs more is running away.
	engineMemory = 256 << 20
)

// answers calls found with the values of goal's variables, until it returns false.
// If it may have missed some, it reports that the answers are not complete.
func (s *System) answers(goal term.Term, found func([]term.Term) bool) (complete bool, err error) {
	if err := s.meter.Spend(term.Size(goal)); err != nil {
		return false, err
	}
	s.goals++
	if s.goals == probation && s.Doubt == "" {
		s.engine = engine.New(engine.Options{Memory: engineMemory})
		if err := s.engine.Load(s.ctx, terms.Loadable(s.clauses)); err != nil {
			return false, err
		}
	}
	n := 0
	limited := func(values []term.Term) bool {
		n++
		return found(values) && n < maxAnswers
	}
	if s.engine != nil && s.consumes[s.program.Atom(goal).Pred] {
		err = s.run(goal, limited)
		complete = err == nil
		// The engine lacks the occurs check, and its memory is finite.
		_, thrown := errors.AsType[*engine.Exception](err)
		if thrown || errors.Is(err, engine.ErrMemory) {
			err = s.Close()
		}
	} else {
		complete, err = s.resolve(goal, limited)
	}
	err = cmp.Or(budget.Err(s.ctx), err)
	switch {
	case err != nil:
		return false, err
	case n >= maxAnswers:
		s.doubt("a state has %d transitions or more, and only those were followed", maxAnswers)
		return false, nil
	case !complete:
		s.doubt("the search of a single state does not always end")
	}
	return complete, nil
}

func (s *System) run(goal term.Term, found func([]term.Term) bool) error {
	rows, err := s.engine.Solve(s.ctx, goal)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() && found(rows.Terms()) {
	}
	return rows.Err()
}

func (s *System) resolve(goal term.Term, found func([]term.Term) bool) (complete bool, err error) {
	r := s.resolution(4*term.Size(goal)+64, goalSteps, stepWork)
	r.each(goal, func() bool {
		values := make([]term.Term, term.Span(goal))
		for v := range values {
			values[v] = r.u.Apply(term.Var(v))
		}
		return found(values)
	})
	if errors.Is(r.err, ErrUnbounded) {
		return false, nil
	}
	return !r.cutOff, r.err
}

// A Truth is what a short search has found out about a goal.
type Truth int

// The outcomes of [System.Decide].
const (
	Undecided Truth = iota
	True
	False
)

// decideWork is enough for a step between small states, and takes a few milliseconds.
const decideWork = 40_000

// Decide searches briefly for an answer to goal. It does so even after the system's
// context has ended, so that what is reported at a limit can be checked first.
func (s *System) Decide(goal term.Term) Truth {
	r := s.resolution(4*term.Size(goal)+64, goalSteps, stepWork)
	r.meter = budget.NewMeter(context.WithoutCancel(s.ctx)).Sub(decideWork)
	found := false
	r.each(goal, func() bool {
		found = true
		return false
	})
	switch {
	case found:
		return True
	case r.err != nil || r.cutOff:
		return Undecided
	}
	return False
}

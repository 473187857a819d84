package numeric

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/pdr"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
)

// Unsafe says that a claim is false, unless that rests on what the search cannot see:
// a product, a part of a term that has no bounded shape, or a negated recursion.
type Unsafe struct {
	// Derivation has the atoms that break the claim, each after its premises. A sample has
	// none. There is a variable for each part that has no bounded shape.
	Derivation []term.Term

	steps []horn.Instance // each after those of its premises, and the query last
}

func (*Unsafe) Error() string { return "the claim has a counterexample" }

func newUnsafe(query *pdr.Derivation) *Unsafe {
	u, seen := new(Unsafe), map[*pdr.Derivation]bool{}
	var visit func(*pdr.Derivation)
	visit = func(d *pdr.Derivation) {
		for _, premise := range d.Premises {
			if !seen[premise] {
				seen[premise] = true
				visit(premise)
				u.Derivation = append(u.Derivation, premise.Pred.Term(premise.State))
			}
		}
		if d.Rule != nil {
			u.steps = append(u.steps, d.Instance)
		}
	}
	visit(query)
	return u
}

// Stuck says that the search ended without a result.
type Stuck struct {
	Cause error
	// Head, unless it is nil, is an atom that breaks the claim. A clause derives it from
	// those of Body, which all that is proved allows: a counterexample to induction.
	Head term.Term
	Body []term.Term
}

func (s *Stuck) Error() string { return s.Cause.Error() }
func (s *Stuck) Unwrap() error { return s.Cause }

// review proves the query if it follows from what is proved. If not, it notes a
// counterexample to induction, now, since there will be no steps for that when it is wanted.
func (s *search) review() error {
	query := s.preds[0]
	supports := make([]step.Support, len(query.Steps))
	for i, st := range query.Steps {
		a, err := st.Ask(s.meter, step.Question{Level: step.Proved})
		if err != nil {
			return err
		}
		if a.Possible {
			s.explain(s.meter.Sub(firstShare), st, a.Calls)
			return s.meter.Err()
		}
		supports[i] = a.Support
	}
	if s.proof() == nil {
		query.Add(nil, step.Proved).Supports = supports
	}
	return nil
}

// explain looks for a step to the bad states that a rule of the query has just been found to allow, until the meter ends.
func (s *search) explain(m *budget.Meter, query *step.Step, states []shape.State) {
	if len(states) == 0 {
		return
	}
	p := query.Callees[0]
	s.stuck.Head, s.stuck.Body = p.Term(states[0]), nil
	bad, err := query.Before(m, 0)
	for i := 0; i < len(p.Steps) && err == nil && s.stuck.Body == nil; i++ {
		var a step.Answer
		a, err = p.Steps[i].Ask(m, step.Question{Cube: bad, Level: step.Proved, Inductive: true})
		if a.Possible {
			s.stuck.Head, s.stuck.Body = p.Term(a.Head), []term.Term{}
		}
		for j, state := range a.Calls {
			s.stuck.Body = append(s.stuck.Body, p.Steps[i].Callees[j].Term(state))
		}
	}
}

package code

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/hoare"
	"github.com/pleat/pleat/internal/search/code/infer"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
)

// blockings is how often a turn blocks counter-models.
const blockings = 3

// An attempt at a proof takes some callees by their contracts, and the others by their bodies.
type attempt struct {
	contracts []*logic.Spec
	proof     *hoare.Proof // nil until the attempt starts
	guesses   *infer.Search
	open      []hoare.Open
	needs     *hoare.Needs // once it has succeeded
	hopeless  bool
	brief     bool // it has only one turn
}

// plan returns the attempts. A contract that is written is tried first, since a proof that uses it outlasts
// changes to the callee. But it may say too little, so the next attempt keeps only those that spare it a loop.
func (s *search) plan() (attempts []*attempt) {
	annotated := func(c golang.Contract) bool {
		notes := c.Function.Annotations
		return len(notes.Ensures) > 0 || notes.Framed
	}
	for _, takes := range []func(golang.Contract) bool{
		annotated,
		func(c golang.Contract) bool { return annotated(c) && hasLoop(c.Spec.Proc) },
		func(golang.Contract) bool { return false },
	} {
		attempts = including(attempts, s.contracts(takes))
	}
	return attempts
}

func (s *search) contracts(takes func(golang.Contract) bool) (specs []*logic.Spec) {
	for _, c := range s.Claim.Contracts {
		if takes(c) {
			specs = append(specs, c.Spec)
		}
	}
	return specs
}

// including returns some attempts, with one that takes just these contracts.
func including(attempts []*attempt, contracts []*logic.Spec) []*attempt {
	if slices.ContainsFunc(attempts, func(a *attempt) bool { return slices.Equal(a.contracts, contracts) }) {
		return attempts
	}
	return append(attempts, &attempt{contracts: contracts})
}

func hasLoop(p *logic.Proc) bool {
	return slices.ContainsFunc(p.Steps, func(step logic.Step) bool { return step.Action == logic.Jump || step.Callee == p })
}

// prove gives each attempt its turn, and certifies the first that succeeds.
func (s *search) prove(t turn) (done bool, err error) {
	for i := 0; i < len(s.attempts); i++ {
		a := s.attempts[i]
		if err := s.fatal(s.advance(s.meter.Sub(t.prove/(1+min(i, 1))), a, t.effort)); err != nil || s.Failure != nil {
			return s.Failure != nil, err
		}
		if a.needs == nil && a.brief {
			a.hopeless = true
		}
		if a.hopeless {
			continue
		}
		if a.needs == nil {
			s.delegate(a)
			continue
		}
		if err := s.checkVacuity(a); err != nil {
			return false, err
		}
		if err := a.proof.Certify(s.meter, a.needs); errors.Is(err, hoare.ErrUncertified) {
			a.hopeless, s.uncertified = true, true
			continue
		} else if err != nil {
			return false, err
		}
		s.Result, s.Rules = s.Recorder.Result(s.Claim.Goal.Name), s.rules(a.needs)
		return true, nil
	}
	return false, nil
}

// delegate adds a brief attempt that leaves to the callees' own claims the checks that are open within
// their loops. A function that never panics is often easier to prove alone, and is then proved only once.
func (s *search) delegate(a *attempt) {
	stuck := map[*logic.Proc]bool{}
	for _, o := range a.open {
		for c := o.Cut; c.Caller != nil; c = c.Caller {
			stuck[c.Entry.Proc] = true
		}
	}
	known := len(s.attempts)
	s.attempts = including(s.attempts, s.contracts(func(c golang.Contract) bool {
		return stuck[c.Spec.Proc] || slices.Contains(a.contracts, c.Spec)
	}))
	for _, added := range s.attempts[known:] {
		added.brief = true
	}
}

// start plans an attempt's proof.
func (s *search) start(m *budget.Meter, a *attempt) (err error) {
	a.proof, err = hoare.New(m, hoare.Problem{Goal: s.Claim.Goal, Contracts: a.contracts, Context: s.context, Lemmas: s.facts})
	if errors.Is(err, hoare.ErrTooLarge) {
		// Even a callee without annotations claims that it does not panic.
		a.hopeless, s.attempts = true, including(s.attempts, s.contracts(func(golang.Contract) bool { return true }))
		return nil
	}
	if err == nil {
		a.guesses = infer.New(m, s.Claim, a.proof, s.facts, s.machine)
	}
	return err
}

// advance goes on with an attempt until it succeeds or has no more guesses, or the claim is refuted.
func (s *search) advance(m *budget.Meter, a *attempt, effort int) error {
	if a.proof == nil && !a.hopeless {
		if err := s.start(m, a); err != nil {
			return err
		}
	}
	if a.hopeless {
		return nil
	}
	a.proof.Effort = effort
	a.guesses.Observe(m, s.refuter.Samples())
	if a.open != nil {
		if err := a.guesses.GuessAgain(m, a.open); err != nil {
			return err
		}
	}
	for blocked := 0; ; {
		if err := s.settle(m, a); err != nil || a.needs != nil || a.hopeless {
			return err
		}
		// A long attempt must not keep a false claim waiting.
		if s.meter.Steps() > s.due {
			if done, err := s.unroll(); done || err != nil {
				return err
			}
		}
		more, err := a.guesses.Guess(m, a.open)
		if err == nil && !more && blocked < blockings {
			blocked++
			more, err = a.guesses.Block(m, a.open)
		}
		if err != nil || !more {
			return err
		}
	}
}

// settle weeds the guesses and tries the checks. If none is open, it sees that all that the proof needs stands.
func (s *search) settle(m *budget.Meter, a *attempt) error {
	for {
		if err := a.proof.Weed(m); err != nil {
			return err
		}
		open, err := a.proof.Open(m)
		if err == nil || a.open == nil {
			a.open = open
		}
		if err != nil || len(open) > 0 {
			return err
		}
		needs, err := a.proof.Needs(s.meter)
		if errors.Is(err, hoare.ErrWithdrawn) {
			continue
		}
		if err != nil {
			return err
		}
		standing := slices.DeleteFunc(slices.Clone(a.contracts), func(c *logic.Spec) bool {
			return slices.Contains(needs.Contracts, c) && !s.Stands(c.Name)
		})
		if len(standing) < len(a.contracts) {
			a.hopeless, s.attempts = true, including(s.attempts, standing)
		} else {
			a.needs = needs
		}
		return nil
	}
}

// nearest returns the attempt that has succeeded, or else the first with the fewest open checks, or nil if none has begun.
func (s *search) nearest() (best *attempt) {
	for _, a := range s.attempts {
		if a.proof != nil && !a.hopeless && (best == nil || a.needs != nil || len(a.open) > 0 && len(a.open) < len(best.open)) {
			best = a
		}
	}
	return best
}

// rules names the package's rules that a proof needs.
func (s *search) rules(needs *hoare.Needs) (names []string) {
	for _, c := range s.Claim.Goal.Pre {
		if c.Site != nil && c.Site.Kind == logic.Rule && slices.Contains(needs.Given, c.Formula) && !slices.Contains(names, c.Site.Condition) {
			names = append(names, c.Site.Condition)
		}
	}
	return names
}

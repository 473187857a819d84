package measures

import (
	"errors"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// errUncertified says that a clause is not as well sorted as the abstraction took it to be.
var errUncertified = errors.New("the measures of a clause could not be certified")

// A script does steps on one goal, by instances of clauses. After an error its steps do nothing.
type script struct {
	*proof.Goal
	meter *budget.Meter
	// values has the goal's terms for the variables of the clause that the proof follows.
	values term.Subst
	err    error
}

// instance returns the values for the variables of c with which each pattern is the term after it.
func (s *script) instance(c transform.Clause, pairs ...term.Term) term.Subst {
	values := make(term.Subst, terms.Span(terms.Atoms(c)))
	s.match(values, pairs...)
	return values
}

func (s *script) match(values term.Subst, pairs ...term.Term) {
	for i := 0; i < len(pairs) && s.err == nil; i += 2 {
		if !values.Match(pairs[i], pairs[i+1]) {
			s.err = errUncertified
		}
	}
}

// fact is [proof.Goal.Fact], but safe after an error.
func (s *script) fact(at int) term.Term {
	if s.err != nil {
		return transform.False
	}
	return s.Fact(at)
}

// find returns the position of a literal, which is a fact or plainly true.
func (s *script) find(literal term.Term) (at int) {
	if s.err != nil {
		return 0
	}
	if at = s.Find(literal); at >= 0 {
		return at
	}
	if holds, decided := transform.Evaluate(literal); !holds || !decided {
		s.err = errUncertified
		return 0
	}
	at, s.err = s.Evaluate(literal)
	return at
}

// apply folds an instance of a clause, and returns the position of its head.
func (s *script) apply(d *definition, values term.Subst) int {
	on := make([]int, len(d.Body))
	for i, literal := range d.Body {
		on[i] = s.find(values.Apply(literal))
	}
	return s.fold(d.rule, values.Apply(d.Head), on...)
}

func (s *script) fold(rule *transform.Rule, head term.Term, on ...int) (at int) {
	if s.err == nil {
		at, s.err = s.Fold(rule, on, head)
	}
	return at
}

// open unfolds a fact that has one case, and returns the position of the first new fact.
func (s *script) open(at int) (first int) {
	if s.err != nil {
		return 0
	}
	first = s.Len()
	cases, err := s.Unfold(at, false)
	if s.err = err; err == nil && len(cases) != 1 {
		s.err = errUncertified
	}
	if s.err != nil {
		return 0
	}
	s.Goal = cases[0]
	for v, value := range s.values {
		if value != nil {
			s.values[v] = s.Carry(value)
		}
	}
	return first
}

// establish makes a fact of a comparison that follows from the others.
func (s *script) establish(literal term.Term) {
	if holds, decided := transform.Evaluate(literal); s.err != nil || holds && decided || s.Find(literal) >= 0 {
		return
	}
	side, err := s.Split(transform.Negate(literal))
	if s.err = err; err == nil {
		s.err = solve(s.meter, side)
	}
}

func solve(m *budget.Meter, g *proof.Goal) error {
	closed, err := solver.Close(m, g, solver.Options{})
	if !closed && err == nil {
		return errUncertified
	}
	return err
}

func (s *script) close() error {
	if s.err != nil {
		return s.err
	}
	return s.Close()
}

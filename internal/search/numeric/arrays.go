package numeric

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/numeric/internal/pdr"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
	"github.com/pleat/pleat/internal/solver"
)

// realise gives a derivation new values if it has arrays, since its steps agree only on their features.
// It returns nil and [pdr.ErrInexact] if no arrays fit them all.
func (s *search) realise(query *pdr.Derivation) (*pdr.Derivation, error) {
	if !slices.ContainsFunc(s.preds, func(p *step.Predicate) bool { return p.Shape.HasArrays() }) {
		return query, nil
	}
	steps, bases, span := []*pdr.Derivation{query}, map[*pdr.Derivation]int{query: 0}, query.Rule.Span
	v := solver.New(s.meter, s.options())
	for i := 0; i < len(steps); i++ {
		d := steps[i]
		for _, literal := range d.Rule.Literals {
			v.Assert(term.Shift(literal, bases[d]))
		}
		for j, premise := range d.Premises {
			if _, known := bases[premise]; !known {
				steps, bases[premise], span = append(steps, premise), span, span+premise.Rule.Span
			}
			v.Assert(term.New("=", term.Shift(d.Rule.Calls[j].Term, bases[d]), term.Shift(premise.Rule.Head.Term, bases[premise])))
		}
	}
	switch result, err := v.Check(); {
	case err != nil:
		return nil, err
	case result == solver.Unsat:
		return nil, pdr.ErrInexact
	}
	for _, d := range steps {
		for x := range d.Values {
			d.Values[x] = v.Value(term.Var(bases[d] + x))
		}
	}
	return query, nil
}

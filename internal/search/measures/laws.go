package measures

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

// The lemmas here say that measures are functions: a step has a result, and a term has one image.

func (a *abstraction) proveLaws(m *budget.Meter) error {
	chosen, err := a.proveChoice()
	for _, sort := range a.sorts {
		for _, b := range a.gauges[sort].builders {
			if b.step != nil && err == nil {
				err = a.proveStep(m, b, chosen)
			}
		}
	}
	if err != nil {
		return err
	}
	return a.proveFunctions(m)
}

func (a *abstraction) proveChoice() (*definition, error) {
	args := term.Args(a.chosen.Head)
	lemma := &definition{Clause: transform.Clause{Head: a.chosen.Head, Body: []term.Term{integer(args[2]), integer(args[3])}}}
	rule, fails, err := a.recorder.Claim(lemma.Clause)
	if err != nil {
		return nil, err
	}
	args = term.Args(fails.Head())
	holds, err := fails.Split(term.New(transform.AtMost, args[0], args[1]))
	for i, g := range []*proof.Goal{holds, fails} {
		s := &script{Goal: g, err: err}
		s.apply(a.choices[i], args)
		s.apply(a.chosen, append(args[:4:4], args[2+i]))
		err = s.close()
	}
	if err != nil {
		return nil, err
	}
	lemma.rule = rule
	return lemma, a.recorder.Finish()
}

func (a *abstraction) proveStep(m *budget.Meter, b *builder, chosen *definition) (err error) {
	s := &script{meter: m, values: make(term.Subst, b.step.next)}
	b.exists = &definition{Clause: transform.Clause{Head: b.some.Head, Body: b.tests}}
	if b.exists.rule, s.Goal, err = a.recorder.Claim(b.exists.Clause); err != nil {
		return err
	}
	s.match(s.values, b.some.Head, s.Head())
	for _, o := range b.step.operations {
		if o.choice != nil {
			choice := s.open(s.apply(chosen, term.Args(s.values.Apply(term.New(a.choose, o.choice...)))))
			s.match(s.values, term.New(a.choose, append(o.choice[:4:4], o.result)...), s.fact(choice))
		} else if s.err == nil {
			s.values[o.result], s.err = s.Let(s.values.Apply(o.expression))
		}
	}
	s.apply(b.stepping, s.values)
	for _, test := range b.some.Body[1:] {
		s.establish(s.values.Apply(test))
	}
	s.apply(b.some, s.values)
	if err := s.close(); err != nil {
		return err
	}
	return a.recorder.Finish()
}

func (a *abstraction) proveFunctions(m *budget.Meter) (err error) {
	const key, whole, image, other = term.Var(0), term.Var(1), term.Var(2), term.Var(3)
	goals := make([]*proof.Goal, len(a.sorts))
	for i, sort := range a.sorts {
		g := a.gauges[sort]
		body := []term.Term{a.withKey(g.name, key, whole, image), a.withKey(g.name, key, whole, other)}
		if g.function, goals[i], err = a.recorder.Claim(transform.Clause{Head: term.New("=", image, other), Body: body}, 0); err != nil {
			return err
		}
	}
	for i, sort := range a.sorts {
		cases, err := goals[i].Unfold(0, true)
		for j := 0; err == nil && j < len(cases); j++ {
			s := &script{Goal: cases[j]}
			mine, theirs := 2, s.open(1)
			for _, field := range a.gauges[sort].builders[j].Args {
				if inner := a.gauges[field]; inner != nil {
					s.open(s.fold(inner.function, nil, mine, theirs))
					mine, theirs = mine+1, theirs+1
				}
			}
			if err = s.err; err == nil {
				err = solve(m, s.Goal)
			}
		}
		if err != nil {
			return err
		}
	}
	return a.recorder.Finish()
}

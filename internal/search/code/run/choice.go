package run

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A choice is a Choose step as a formula about bound variables, one for each part of a record.
type choice struct {
	vars    []*logic.Expr
	values  []*logic.Expr
	formula *logic.Expr
}

func (m *Machine) choice(step *logic.Step) *choice {
	if c := m.choices[step]; c != nil {
		return c
	}
	b, c, subst := step.Holds.Builder, &choice{}, logic.Subst{}
	c.formula = b.True
	var parts func(*logic.Sort) *logic.Expr
	parts = func(s *logic.Sort) *logic.Expr {
		if s.Kind != logic.RecordKind {
			c.vars = append(c.vars, b.Bound("part", s))
			return c.vars[len(c.vars)-1]
		}
		var fields []*logic.Expr
		for _, f := range s.Fields {
			fields = append(fields, parts(f.Sort))
		}
		record := b.Record(s, fields...)
		if s.Where != nil {
			c.formula = c.formula.And(s.Where(record))
		}
		return record
	}
	for _, v := range step.Vars {
		subst[v] = parts(v.Sort)
		c.values = append(c.values, subst[v])
	}
	c.formula = c.formula.And(subst.Apply(step.Holds))
	m.choices[step] = c
	return c
}

// Solutions returns up to so many lists of values for the variables of a Choose step. Small numbers come first.
func (s *State) Solutions(step *logic.Step, most int) (solutions [][]term.Term) {
	if step.Site != nil && step.Site.Kind == logic.MapOrder {
		return s.nextKeys(step, most)
	}
	const steps = 500_000
	m, c := s.machine, s.machine.choice(step)
	m.begin(step.Holds.Builder)
	meter := m.Meter
	m.Meter = meter.Sub(steps)
	s.exists(c.vars, c.formula, true, func() bool {
		if values, ok := s.all(make([]term.Term, 0, len(c.values)), c.values); ok {
			solutions = append(solutions, values)
		}
		return len(solutions) == most
	})
	m.Meter, m.nested = meter, m.nested-1
	return solutions
}

// Choose returns the first of the [State.Solutions], if there is one.
func (s *State) Choose(step *logic.Step) (values []term.Term, ok bool) {
	if len(step.Vars) == 0 {
		return nil, step.Site != nil && step.Site.Kind == logic.Known || s.Allows(step, nil)
	}
	if solutions := s.Solutions(step, 1); solutions != nil {
		return solutions[0], true
	}
	return nil, false
}

// Allows reports whether a Choose step may give its variables these values.
func (s *State) Allows(step *logic.Step, values []term.Term) bool {
	for i, v := range step.Vars {
		if !s.machine.Fits(v.Builder, v.Sort, values[i]) {
			return false
		}
	}
	if len(values) > 0 {
		s = s.With(step.Vars, values)
	}
	holds, _ := s.Holds(step.Holds)
	return holds
}

// nextKeys solves the choice of whether a range loop over a map goes on, and with which key.
func (s *State) nextKeys(step *logic.Step, most int) (solutions [][]term.Term) {
	key := step.Vars[1].Sort
	candidates := [][]term.Term{{no, Zero(key)}}
	isSet := func(e *logic.Expr) bool {
		return e.Sort.Kind == logic.ArrayKind && e.Sort.Index.Name == key.Name && e.Sort.Elem.Kind == logic.BoolKind && len(e.Free) == 0
	}
	for _, e := range normal.Find(isSet, step.Holds) {
		if set, err := s.Eval(e); err == nil {
			for index := range Cells(set) {
				candidates = append(candidates, []term.Term{yes, index})
			}
		}
	}
	for _, values := range slices.Backward(candidates) {
		known := slices.ContainsFunc(solutions, func(other []term.Term) bool { return slices.EqualFunc(other, values, term.Equal) })
		if len(solutions) < most && !known && s.Allows(step, values) {
			solutions = append(solutions, values)
		}
	}
	return solutions
}

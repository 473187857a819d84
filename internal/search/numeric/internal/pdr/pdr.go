// Package pdr is property-directed reachability for Horn clauses, after Spacer.
//
// The lemmas of a level hold of all atoms that have derivations of at most that height.
// To block a cube at a level is to show that no rule leads into it from the level below.
// Where one does, the cube of predecessors is blocked first; and if that cannot be done,
// the search has a derivation. A blocked cube is made as wide as possible (generalise.go, interpolate.go),
// and a run of similar ones is replaced by its limit (limit.go). Lemmas are then pushed up
// the levels, and those that come to support one another are proved.
package pdr

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
)

// ErrInexact says that the search goes round in circles, as it can where projection is too wide.
var ErrInexact = errors.New("found no invariant of linear comparisons: one may need products, or a fact about all the cells of an array")

const (
	// maxRetreats bounds the derived premises that one step may find to be of no use.
	maxRetreats = 200
	// lookTime is about how many nanoseconds it takes to compare a cube with a lemma or a state.
	lookTime = 40
)

// A Search works on one query.
type Search struct {
	meter   *budget.Meter
	preds   []*step.Predicate // the query first
	depth   step.Level
	derived map[*step.Predicate][]*Derivation
	// obstacle is the rule of each predicate that last led into a cube, and so is tried first.
	obstacle map[*step.Predicate]int
	intruder shape.State // the state to which it led

	families  map[family]*history
	surmising bool
}

// A Derivation shows that a state is true. That of a sample has no rule.
type Derivation struct {
	Pred     *step.Predicate
	State    shape.State
	Premises []*Derivation
	horn.Instance
}

// New returns a search for the first of some predicates, which are all that it leads to.
func New(preds []*step.Predicate) *Search {
	for _, p := range preds[1:] {
		if p.Excluding(nil, 0) == nil {
			p.Add(nil, 0)
		}
	}
	return &Search{preds: preds, depth: 1, derived: map[*step.Predicate][]*Derivation{}, obstacle: map[*step.Predicate]int{}, families: map[family]*history{}}
}

// Run returns a derivation of the query, or nil once it is proved that there is none.
// If the meter stops it, it can be called again.
func (s *Search) Run(m *budget.Meter) (*Derivation, error) {
	s.meter = m
	for query := s.preds[0]; query.Excluding(nil, step.Proved) == nil; s.depth++ {
		if d, err := s.block(query, nil, s.depth); d != nil || err != nil {
			return d, err
		}
		if err := s.propagate(); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// witness returns a derivation of some state in c, if one is known.
func (s *Search) witness(p *step.Predicate, c cube.Cube) *Derivation {
	for _, d := range s.derived[p] {
		if c.Holds(d.State) {
			return d
		}
	}
	if state, ok := p.Witness(c); ok {
		return &Derivation{Pred: p, State: state}
	}
	return nil
}

// block adds a lemma that rules c out at a level, or else returns a derivation of a state in c.
func (s *Search) block(p *step.Predicate, c cube.Cube, level step.Level) (*Derivation, error) {
	if err := s.meter.Spend(lookTime * (len(p.Lemmas) + len(s.derived[p]))); err != nil {
		return nil, err
	}
	if d := s.witness(p, c); d != nil {
		return d, nil
	}
	b := blocked{pred: p, level: level, supports: make([]step.Support, len(p.Steps))}
	for i, st := range p.Steps {
		d, a, err := s.blockStep(st, c, level)
		if d != nil || err != nil {
			return d, err
		}
		b.cube, b.supports[i] = b.cube.With(a.Core...), a.Support
	}
	b.cube = s.trusted(p, p.Cube(b.cube...), c)
	return nil, s.learn(b)
}

// blockStep returns the answer that a rule does not lead into c, or else a derivation. The premises of
// that are found from left to right, each to go with those before it.
func (s *Search) blockStep(st *step.Step, c cube.Cube, level step.Level) (*Derivation, step.Answer, error) {
	var premises []*Derivation
	for retreats := 0; retreats < maxRetreats; {
		q := step.Question{Cube: c, Level: level - 1, Inductive: retreats == 0}
		for _, d := range premises {
			q.Given = append(q.Given, d.Pred.Point(d.State))
		}
		a, err := st.Ask(s.meter, q)
		switch {
		case err != nil || !a.Possible && len(premises) == 0:
			return nil, a, err
		case !a.Possible:
			premises, retreats = premises[:len(premises)-1], retreats+1
			continue
		case len(premises) == len(st.Callees):
			return s.derive(st, a.Head, premises), a, nil
		}
		call, before, err := s.obligation(st, len(premises), level-1, retreats > 0)
		if err != nil {
			return nil, a, err
		}
		d, err := s.block(st.Callees[call], before, level-1)
		if err != nil {
			return nil, a, err
		}
		if d != nil && call == len(premises) {
			premises = append(premises, d)
		}
	}
	return nil, step.Answer{}, ErrInexact
}

// obligation chooses a call of the step just found, and a cube to block there. While it can, it
// takes one in which no state is known, for a lemma that owes nothing to the other calls.
func (s *Search) obligation(st *step.Step, next int, level step.Level, exact bool) (call int, c cube.Cube, err error) {
	if exact {
		c, err = st.Exactly(s.meter, next, level)
		return next, c, err
	}
	for call = len(st.Callees) - 1; ; call-- {
		c, err = st.Before(s.meter, call)
		if err != nil || call == next || s.witness(st.Callees[call], c) == nil {
			return call, c, err
		}
	}
}

func (s *Search) derive(st *step.Step, head shape.State, premises []*Derivation) *Derivation {
	d := &Derivation{Pred: st.Pred, State: head, Premises: premises, Instance: horn.Instance{Rule: st.Rule, Values: st.Values()}}
	s.derived[st.Pred] = append(s.derived[st.Pred], d)
	return d
}

// learn makes a lemma of a blocked cube.
func (s *Search) learn(b blocked) error {
	if err := s.generalise(&b); err != nil {
		return err
	}
	l, err := s.keep(b)
	if err == nil && l.Level < s.depth { // so it is no invariant as it stands
		err = s.keepLoosened(l)
	}
	if err != nil {
		return err
	}
	return s.surmise(l)
}

// keepLoosened adds a stronger form of l, if there is one.
func (s *Search) keepLoosened(l *step.Lemma) error {
	b := blocked{l.Pred, l.Cube, l.Level, l.Supports}
	if err := s.loosen(&b); err != nil || slices.Equal(b.cube, l.Cube) {
		return err
	}
	_, err := s.keep(b)
	return err
}

// keep adds a lemma, at the highest level at which it holds.
func (s *Search) keep(b blocked) (l *step.Lemma, err error) {
	l = b.pred.Add(b.cube, b.level)
	l.Supports = b.supports
	for pushed := true; pushed && l.Level < s.depth; {
		if pushed, err = s.push(l); err != nil {
			return nil, err
		}
	}
	s.subsume(l)
	return l, nil
}

// subsume drops the lemmas that l makes idle.
func (s *Search) subsume(l *step.Lemma) {
	l.Pred.Drop(func(k *step.Lemma) bool {
		return k != l && 0 <= k.Level && k.Level <= l.Level && k.Cube.Implies(l.Cube)
	})
}

// push moves l up a level, if it holds there.
func (s *Search) push(l *step.Lemma) (bool, error) {
	for i, st := range l.Pred.Steps {
		if l.Supports[i].HoldsAt(l.Level) {
			continue
		}
		a, err := st.Ask(s.meter, step.Question{Cube: l.Cube, Level: l.Level, Inductive: true})
		if a.Possible || err != nil {
			return false, err
		}
		l.Supports[i] = a.Support
	}
	l.Level++
	return true, nil
}

// propagate pushes every lemma as far as one level past the depth.
func (s *Search) propagate() error {
	for level := step.Level(1); level <= s.depth; level++ {
		for _, p := range slices.Backward(s.preds) {
			if err := s.meter.Spend(lookTime * len(p.Lemmas)); err != nil {
				return err
			}
			for _, l := range slices.Clone(p.Lemmas) {
				if l.Level != level {
					continue
				}
				pushed, err := s.push(l)
				if err != nil {
					return err
				}
				if pushed {
					s.subsume(l)
				}
			}
		}
	}
	step.Settle(s.preds)
	return nil
}

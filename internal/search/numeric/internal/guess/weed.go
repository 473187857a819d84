// Package guess finds invariants by guessing and weeding, as Houdini does.
//
// A guess is a cube that no sample meets. If a rule leads into it from states that
// no guess rules out, the head of that step is supposed to be a sample too, and the
// guesses that it meets are dropped. A class of guesses is finite, so this ends,
// with the strongest inductive invariant that the class can state.
//
// A class is far too large to write down. So only the basic guesses are all made:
// choices, equations, congruences and bounds (vocabulary.go). Any other is made when a model
// needs ruling out (separate.go), and is checked only while the query rests on it.
package guess

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
)

const (
	// maxLearned bounds the guards that a predicate gains from one failed class.
	maxLearned = 24
	// maxWays bounds the ways through one rule that give phases.
	maxWays = 12
	// knottySteps is the longest that a question may take before congruences get the blame.
	knottySteps = 10_000_000
	// About how many nanoseconds it takes to make a literal, to look at a scale, and to look at a support.
	literalTime, scaleTime, supportTime = 600, 300, 10
)

// A Weeder works on one query. All its methods can be called again after the meter has stopped them.
type Weeder struct {
	preds []*step.Predicate // the query first
	words map[*step.Predicate]*vocabulary
	round int
	// leads are the cubes from which a step broke a guess. The next round may speak of them.
	leads  map[*step.Predicate][]cube.Cube
	fresh  bool // the vocabularies have grown since the last class began
	phased bool // they have their phases
}

// New returns a weeder for the first of some predicates, which are all that it leads to.
func New(m *budget.Meter, preds []*step.Predicate, constants []linear.Number) (*Weeder, error) {
	w := &Weeder{preds: preds, words: map[*step.Predicate]*vocabulary{}, leads: map[*step.Predicate][]cube.Cube{}}
	for _, p := range preds {
		w.words[p] = newVocabulary(p, constants)
		p.Forget()
		if err := m.Spend(literalTime * len(w.words[p].ranks)); err != nil {
			return nil, err
		}
	}
	for _, p := range preds {
		for _, s := range p.Steps {
			if err := w.read(m, s); err != nil {
				return nil, err
			}
		}
	}
	return w, nil
}

// read learns the comparisons of a rule, from one of its instances.
func (w *Weeder) read(m *budget.Meter, s *step.Step) error {
	if len(s.Literals) == 0 {
		return nil
	}
	a, err := s.Ask(m, step.Question{Level: step.Proved})
	if !a.Possible || err != nil {
		return err
	}
	after, err := s.After(m)
	w.words[s.Pred].learn(after)
	if len(s.Callees) > 0 && err == nil {
		var before cube.Cube
		before, err = s.Before(m, 0)
		w.words[s.Callees[0]].learn(before)
	}
	return err
}

// readPhases learns the conditions of the ways through each rule, from one instance after another.
func (w *Weeder) readPhases(m *budget.Meter) error {
	for _, p := range w.preds {
		for _, s := range p.Steps {
			var ways []cube.Cube
			for len(s.Callees) > 0 && len(ways) < maxWays {
				a, err := s.Ask(m, step.Question{Level: step.Proved, Outside: ways})
				if err != nil {
					return err
				}
				if !a.Possible {
					break
				}
				before, err := s.Before(m, 0)
				if err != nil {
					return err
				}
				ways = append(ways, before)
				w.words[s.Callees[0]].learnPhase(before, p != w.preds[0])
			}
		}
	}
	w.phased = true
	return nil
}

// Hint makes a guess, and learns its comparisons.
func (w *Weeder) Hint(p *step.Predicate, c cube.Cube) {
	if v := w.words[p]; v != nil {
		v.learn(c)
		guess(p, c)
	}
}

// guess returns a lemma that rules c out, which is a new guess if need be.
func guess(p *step.Predicate, c cube.Cube) *step.Lemma {
	if l := p.Excluding(c, step.Guessed); l != nil {
		return l
	}
	return p.Add(c, step.Guessed)
}

// basics proves all the basic guesses that are inductive together.
func (w *Weeder) basics(m *budget.Meter) error {
	made := map[*step.Predicate][]*step.Lemma{}
	for {
		var goals []*step.Lemma
		for _, p := range slices.Backward(w.preds[1:]) {
			if made[p] == nil || slices.ContainsFunc(made[p], func(l *step.Lemma) bool { return l.Level == step.Dropped }) {
				made[p] = []*step.Lemma{}
				for _, c := range w.words[p].basics() {
					made[p] = append(made[p], guess(p, c))
				}
				if err := m.Spend(supportTime * len(made[p]) * len(p.Lemmas)); err != nil {
					return err
				}
			}
			goals = append(goals, made[p]...)
			if err := p.Spend(m); err != nil {
				return err
			}
		}
		held, err := w.establish(m, goals, nil)
		if err != nil {
			return err
		}
		if held {
			w.next()
			return nil
		}
	}
}

// Spent reports whether another round would only repeat the last.
func (w *Weeder) Spent() bool { return w.round > len(classes) && !w.fresh }

// Round weeds the basic guesses or one class, until the query is proved or the class is seen to be too weak.
func (w *Weeder) Round(m *budget.Meter) error {
	if w.round == 0 {
		return w.basics(m)
	}
	class := classes[(w.round-1)%len(classes)]
	if class.phased && !w.phased {
		if err := w.readPhases(m); err != nil {
			return err
		}
	}
	separate := func(p *step.Predicate, state shape.State) *step.Lemma {
		v := w.words[p]
		c, found := v.separate(state, class)
		if m.Spend(scaleTime*(len(v.scales)+len(v.guards))) != nil || p.Spend(m) != nil || !found {
			return nil
		}
		return p.Add(c, step.Guessed)
	}
	for goal := guess(w.preds[0], nil); goal.Level == step.Guessed; {
		if _, err := w.establish(m, []*step.Lemma{goal}, separate); err != nil {
			return err
		}
	}
	w.next()
	return nil
}

// next starts a round. What was supposed may be false of a stronger class.
func (w *Weeder) next() {
	step.Settle(w.preds)
	w.fresh = w.fresh && (w.round-1)%len(classes) != 0
	w.round++
	for _, p := range w.preds {
		v := w.words[p]
		v.forget()
		for _, l := range p.Lemmas {
			if l.Level > 0 {
				w.leads[p] = append(w.leads[p], l.Cube)
			}
		}
		learned := 0
		for _, c := range slices.Backward(w.leads[p]) {
			if learned < maxLearned {
				learned += v.learn(c)
			}
		}
		w.fresh = w.fresh || learned > 0
	}
	clear(w.leads)
}

// A guesser is a [step.Question.Guess].
type guesser = func(*step.Predicate, shape.State) *step.Lemma

// establish checks some guesses and all that they come to rest on, until one is dropped.
func (w *Weeder) establish(m *budget.Meter, goals []*step.Lemma, separate guesser) (held bool, err error) {
	seen := map[*step.Lemma]bool{}
	for i := 0; i < len(goals); i++ {
		l := goals[i]
		if seen[l] || l.Level == step.Proved {
			continue
		}
		seen[l] = true
		if err := m.Spend(supportTime * (5 + len(l.Supports))); err != nil {
			return false, err
		}
		for j := range l.Supports {
			if !l.Supports[j].HoldsAt(step.Guessed) {
				if held, err := w.check(m, l, j, separate); !held {
					return false, err
				}
			}
			goals = append(goals, l.Supports[j]...)
		}
	}
	step.Settle(w.preds)
	return true, nil
}

// check finds the support of a guess for one rule, or else drops some guesses.
func (w *Weeder) check(m *budget.Meter, l *step.Lemma, rule int, separate guesser) (held bool, err error) {
	s, share := l.Pred.Steps[rule], m
	involved := append([]*step.Predicate{l.Pred}, s.Callees...)
	if slices.ContainsFunc(involved, func(p *step.Predicate) bool { return slices.ContainsFunc(p.Lemmas, isKnottyGuess) }) {
		share = m.Sub(knottySteps)
	}
	a, err := s.Ask(share, step.Question{Cube: l.Cube, Level: step.Guessed, Inductive: true, Guess: separate})
	switch {
	case err != nil:
		for i := 0; i < len(involved) && m.Err() == nil; i++ {
			w.words[involved[i]].plain = true
			involved[i].Drop(isKnottyGuess)
		}
		return false, m.Err()
	case a.Possible:
		return false, w.weed(m, l, s, a.Head)
	}
	l.Supports[rule] = a.Support
	return true, nil
}

// weed drops the guesses that the head of a step breaks.
func (w *Weeder) weed(m *budget.Meter, broken *step.Lemma, s *step.Step, head shape.State) error {
	broken.Pred.Suppose(head)
	if w.phased {
		w.words[broken.Pred].relax(broken.Cube, head)
	}
	broken.Pred.Drop(func(l *step.Lemma) bool { return l == broken || l.Level == step.Guessed && l.Cube.Holds(head) })
	if len(s.Callees) == 0 || w.round == 0 {
		return nil
	}
	c, err := s.Before(m, 0)
	w.leads[s.Callees[0]] = append(w.leads[s.Callees[0]], c)
	return err
}

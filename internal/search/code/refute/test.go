package refute

import (
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/input"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
)

const (
	maxSamples = 120 // but for those that reach something new
	maxPool    = 40
	// maxRepeats is how many states in a row may have been tried before, until there seem to be no others.
	maxRepeats = 200
)

// A tester remembers what the trials so far have done.
type tester struct {
	trials, repeats int
	seen            map[input.Key]bool // the digests of the states
	covered         map[ending]bool
	samples         []*run.Run
	// pool has states that meet as much of the precondition as any has, and novel those that were first to reach an ending.
	pool, novel []*trial
}

// An ending is the step at which a run of a procedure has ended.
type ending struct {
	proc *logic.Proc
	step int
}

// Test runs random states until one fails or the steps of m are spent.
func (s *Search) Test(m *budget.Meter) (*Failure, error) {
	return s.within(m, func() (*Failure, error) {
		for s.repeats < maxRepeats {
			s.trials++
			if n := s.trials / 100; s.trials%100 == 0 && n <= 3 && len(s.samples) < 3*n {
				if f, err := s.meet(round{size: 4 - n, depth: 5}); f != nil || err != nil {
					return f, err
				}
			}
			tame := s.trials <= 12 || s.random.IntN(5) < 2
			dice := s.space.Dice(s.random, s.size(), tame)
			rt := runtime{growth: growth(s.trials) % growths, order: []int{s.trials % 3}, calls: briefRun}
			if s.trials > 500 && s.trials%32 == 0 {
				rt.calls = longRun
			}
			var recipe input.Recipe
			if parent := s.parent(); parent != nil {
				recipe, tame = parent.Mutant(dice), tame && s.pool[0].run == nil
			}
			t, err := s.try(recipe, dice, rt)
			if err != nil {
				return nil, err
			}
			if f, err := s.judge(t, rt, tame); f != nil || err != nil {
				return f, err
			}
		}
		return nil, nil
	})
}

// size starts small, so that the first failure is a simple one.
func (s *Search) size() int {
	switch {
	case s.trials < 60:
		return 1 + s.trials/15
	case s.random.IntN(4) == 0:
		return 5 + s.random.IntN(5)
	}
	return 2 + s.random.IntN(3)
}

// parent returns a state to mutate, or nil if the next is to be new.
func (s *Search) parent() *trial {
	switch n := s.random.IntN(6); {
	case s.trials < 30 || len(s.pool) == 0:
	case n == 0 && len(s.novel) > 0:
		return s.novel[s.random.IntN(len(s.novel))]
	case n < 2 || n < 4 && len(s.samples) < s.trials/20:
		return s.pool[s.random.IntN(len(s.pool))]
	}
	return nil
}

// judge learns from a trial, and returns its failure if that can be offered.
func (s *Search) judge(t *trial, rt runtime, typical bool) (*Failure, error) {
	key := t.Digest()
	isNew := !s.seen[key]
	s.seen[key] = true
	if s.repeats++; isNew {
		s.repeats = 0
		s.keep(t, typical)
	}
	switch {
	case t.failed():
		return s.offer(t, rt)
	case t.run != nil && t.run.Status == logic.Outside:
		s.obstruct(t, t.site())
	}
	return nil, nil
}

func (s *Search) keep(t *trial, typical bool) {
	switch {
	case len(s.pool) == 0 || t.met > s.pool[0].met:
		s.pool = []*trial{t}
	case t.met < s.pool[0].met:
	case len(s.pool) < maxPool:
		s.pool = append(s.pool, t)
	default:
		s.pool[s.random.IntN(maxPool)] = t
	}
	if t.run == nil {
		return
	}
	known := len(s.covered)
	for r := range t.run.All() {
		s.covered[ending{r.Proc, r.Step}] = true
	}
	novel := len(s.covered) > known
	if novel {
		s.novel = append(s.novel, t)
	}
	if novel || len(s.samples) < maxSamples && (typical || s.random.IntN(4) == 0 || len(s.samples) < s.trials/20) {
		s.samples = append(s.samples, t.run)
	}
}

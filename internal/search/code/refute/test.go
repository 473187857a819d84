package refute

import (
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/input"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
)

const (
	maxSamples = 1500 // but for those that reach something new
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
	records     []record
	// leisure is the steps spent on quick trials less those on slow ones. While it is negative, trials are kept small.
	leisure int
}

// Test runs random states until one fails or the steps of m are spent.
func (s *Search) Test(m *budget.Meter) (*Failure, error) {
	const slow = 400_000
	return s.within(m, func() (f *Failure, err error) {
		for f == nil && err == nil && s.repeats < maxRepeats {
			s.trials++
			if n := s.trials / 100; s.trials%100 == 0 && n <= 3 && len(s.samples) < 3*n {
				f, err = s.meet(round{size: 4 - n, depth: 5, domain: 2 * (n % 2)})
				continue
			}
			before := m.Steps()
			f, err = s.testOne()
			if steps := m.Steps() - before; steps > slow {
				s.leisure -= steps
			} else {
				s.leisure += steps
			}
		}
		return f, err
	})
}

// testOne runs a new state or a mutant. The first trials are small and tame, so that they make good samples.
func (s *Search) testOne() (*Failure, error) {
	tame, size := s.trials <= 12 || s.random.IntN(5) < 2, s.size()
	rt := runtime{growth: growth(s.trials) % growths, order: []int{s.trials % 3}, calls: briefRun}
	parent := s.parent()
	switch n := s.random.IntN(16); {
	case s.leisure < 0:
		size = min(size, 4)
	case s.trials < 200:
	case n == 0:
		rt.calls = longRun
	case n < 4 && len(s.records) > 0:
		parent, tame = s.records[s.random.IntN(len(s.records))].trial, false
	}
	dice, recipe := s.space.Dice(s.random, size, tame), input.Recipe(nil)
	if parent != nil {
		recipe, tame = parent.Mutant(dice), tame && parent.run == nil
	}
	t, err := s.try(recipe, dice, rt)
	if err != nil {
		return nil, err
	}
	return s.judge(t, rt, tame)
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
	case n < 2 && len(s.novel) > 0: // the later ones were harder to come by
		return s.novel[max(s.random.IntN(len(s.novel)), s.random.IntN(len(s.novel)))]
	case n < 3 || n < 5 && len(s.samples) < s.trials/20:
		return s.pool[s.random.IntN(len(s.pool))]
	}
	return nil
}

// judge learns from a trial, and returns its failure if that can be offered.
func (s *Search) judge(t *trial, rt runtime, typical bool) (*Failure, error) {
	key := t.Digest()
	isNew := !s.seen[key]
	s.seen[key] = true
	s.repeats++
	if isNew {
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

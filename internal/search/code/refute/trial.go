package refute

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/input"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
)

// The most calls and iterations of a run: of most, and of any.
const briefRun, longRun = 150, 3000

// geneTime is about how many nanoseconds it takes to make a part of a state.
const geneTime = 500

// A trial is a state and what came of it.
type trial struct {
	*input.State
	met int      // how many conjuncts of the precondition hold, from the first on
	run *run.Run // nil unless they all do
	// orders has, for each choice of a map's next key, how many there were to choose from.
	orders []int
	// guessed says that some quantifier was taken to be true without being tried everywhere.
	guessed bool
}

// A runtime settles what Go leaves open.
type runtime struct {
	growth growth
	// order has, for each choice of a map's next key, which to take. After those it is the first.
	order []int
	calls int
}

// A growth says how much spare capacity a slice gets when it grows.
type growth uint8

const (
	noSpare growth = iota
	doubling
	oneSpare
	ampleSpare
	growths // how many there are
)

func (t *trial) failed() bool { return t.run != nil && t.run.Status == logic.Failed }

// site returns where a run that did not return has ended, or nil.
func (t *trial) site() *logic.Site {
	if steps := t.run.Ending(); len(steps) > 0 {
		return steps[len(steps)-1].Site
	}
	return nil
}

// try runs the state of a recipe, if it meets the precondition.
func (s *Search) try(r input.Recipe, dice *input.Dice, rt runtime) (*trial, error) {
	m, goal := s.machine, s.claim.Goal
	t := &trial{State: s.space.Build(r, dice)}
	m.MaxCalls, m.Oracle = min(rt.calls+2*len(t.Genes), longRun), t.Read
	m.Chooser = t.chooser(rt)
	if t.IsOpen() {
		// A first run fills the tables. What is required of all their values can be judged only then.
		start := m.At(goal.Proc.In, t.In)
		for _, c := range goal.Pre {
			if c.Formula.Op != logic.OpForall {
				start.Holds(c.Formula)
			}
		}
		m.Run(goal.Proc, t.In)
		t = &trial{State: s.space.Build(t.Close(), dice)}
		m.Chooser = t.chooser(rt)
	}
	guesses := m.Guesses
	t.met = met(m, goal, t.In)
	if t.met == len(goal.Pre) {
		t.run, _ = m.Run(goal.Proc, t.In)
	}
	t.guessed = m.Guesses > guesses
	return t, m.Meter.Spend(geneTime * (4 + len(t.Genes)))
}

// met returns how many conjuncts of a precondition hold, from the first on.
func met(m *run.Machine, goal *logic.Spec, in []term.Term) int {
	start := m.At(goal.Proc.In, in)
	for i, c := range goal.Pre {
		if holds, _ := start.Holds(c.Formula); !holds {
			return i
		}
	}
	return len(goal.Pre)
}

// isUnwritten reports whether a step chooses what the state decides, and not the runtime.
func isUnwritten(step *logic.Step) bool {
	return step.Action == logic.Choose && len(step.Vars) > 0 && step.Site.Kind == logic.Unwritten
}

func (t *trial) chooser(rt runtime) func(*run.State, *logic.Step) ([]term.Term, bool) {
	unwritten := 0
	return func(s *run.State, step *logic.Step) ([]term.Term, bool) {
		switch {
		case isUnwritten(step):
			unwritten++
			return t.Choose(unwritten-1, s, step)
		case step.Site.Kind == logic.MapOrder:
			const most = 8
			keys, i := s.Solutions(step, most), 0
			if len(t.orders) < len(rt.order) {
				i = rt.order[len(t.orders)]
			}
			t.orders = append(t.orders, len(keys))
			if keys == nil {
				return nil, false
			}
			return keys[i%len(keys)], true
		case step.Site.Kind == logic.Capacity:
			return rt.growth.capacity(s, step)
		case step.Site.Kind == logic.Sharing: // any other choice may be no run of Go
			return []term.Term{run.Bool(false), run.Zero(step.Vars[1].Sort)}, true
		}
		return s.Choose(step)
	}
}

func (g growth) capacity(s *run.State, step *logic.Step) ([]term.Term, bool) {
	least, ok := s.Choose(step)
	if !ok {
		return nil, false
	}
	spare := [growths]term.Term{term.Int(0), least[0], term.Int(1), run.Plus(least[0], term.Int(32))}[g]
	if more := []term.Term{run.Plus(least[0], spare)}; s.Allows(step, more) {
		return more, true
	}
	return least, true
}

// firstChoice returns the site of a run's first choice of some kind, or nil.
func firstChoice(r *run.Run, kind logic.SiteKind) *logic.Site {
	for e := range r.Choices() {
		if e.Step.Site.Kind == kind {
			return e.Step.Site
		}
	}
	return nil
}

// dependence returns a choice of the runtime's without which a trial would not fail as it does, or nil.
func (s *Search) dependence(t *trial, rt runtime) (*logic.Site, error) {
	const allOrders, mostOrders = 120, 200 // those between are random
	grows, ranges := firstChoice(t.run, logic.Capacity), firstChoice(t.run, logic.MapOrder)
	for g := range growths {
		other := runtime{growth: (rt.growth + g) % growths, calls: longRun}
		for n := 0; n < mostOrders && (grows != nil || ranges != nil && g == 0); n++ {
			again, err := s.try(t.Recipe(), nil, other)
			switch {
			case err != nil:
				return nil, err
			case again.failed() && again.site() == t.site():
			case g > 0 || ranges == nil:
				return grows, nil
			default:
				return ranges, nil
			}
			if other.order = nextOrder(other.order, again.orders); other.order == nil {
				break
			}
			for i := 0; n >= allOrders && i < len(other.order); i++ {
				other.order[i] = s.random.IntN(again.orders[i])
			}
		}
	}
	return nil, nil
}

// nextOrder counts upwards in digits that each have their own base. It returns nil after the last number.
func nextOrder(order, bases []int) []int {
	order = append(order, make([]int, max(0, len(bases)-len(order)))...)
	for i := range slices.Backward(bases) {
		if order[i]++; order[i] < bases[i] {
			return order[:i+1]
		}
	}
	return nil
}

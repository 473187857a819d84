package walk

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// A shortener has a run that meets a goal, and looks for shorter ones. Each candidate
// is a list of steps to imitate, and only what the model really does with it is kept.
type shortener struct {
	*walker
	run    []visit
	effort int   // moves that it may still look at
	limit  error // that has ended the work
}

// A visit is a state of a run, with the step that led there and the goals for the next state.
type visit struct {
	from, state    string // packed
	action, clause uint64
	goals          []*goal
}

// The effort of shortening, in moves looked at.
const (
	baseEffort   = 2_000_000
	effortPerRun = 20      // times that of the walk itself
	firstSearch  = 100_000 // for a shortest run from the start
	laterSearch  = 100_000 // for shortcuts from all the other states together
)

// ErrUnsteady reports a walk that went another way when it was taken again.
var ErrUnsteady = errors.New("a walk could not be repeated")

// counterexample returns the states of a short run that meets a goal, as the walk with that
// number does. hurried reports that a limit ended the shortening.
func (w *walker) counterexample(number int64, g *goal) (states []term.Term, hurried bool, err error) {
	s := &shortener{walker: w}
	if err := s.record(number, g); err != nil {
		return nil, false, err
	}
	s.effort = baseEffort - effortPerRun*s.effort
	s.cutLoops()
	if !s.shortcut(0, firstSearch) {
		for before := 0; before != len(s.run) && s.working(); {
			s.dropSteps()
			before = len(s.run)
			for i := 0; i < len(s.run)-2 && s.working(); i++ {
				s.shortcut(i, laterSearch/before)
			}
		}
	}
	states = make([]term.Term, len(s.run))
	for i := 0; i < len(states) && err == nil; i++ {
		states[i], err = w.worker.Unpack([]byte(s.run[i].state))
	}
	return states, s.limit != nil, err
}

// record takes a walk again, as far as the goal.
func (s *shortener) record(number int64, g *goal) error {
	if _, err := s.begin(number); err != nil {
		return err
	}
	goals, met := s.advance([]*goal{g}, nil)
	s.run = []visit{{state: string(s.state), goals: goals}}
	for !met {
		m, ok := s.randomMove()
		if s.err != nil {
			return s.fault(len(s.run) - 1)
		} else if !ok || len(s.run) > s.Depth {
			return ErrUnsteady
		}
		var v visit
		s.effort -= len(s.moves)
		v, met = s.arrive(s.run[len(s.run)-1], s.visitBy(m))
		s.run = append(s.run, v)
	}
	return nil
}

func (s *shortener) working() bool {
	if budget.IsLimit(s.err) {
		s.limit = s.err
	}
	return s.effort > 0 && s.limit == nil
}

// visitBy returns where one of the walker's moves leads.
func (s *shortener) visitBy(m move) visit {
	return visit{state: string(s.target(m)), action: m.whole, clause: uint64(m.clause)}
}

// arrive takes the walker to a successor of last, and reports whether that meets the goal.
func (s *shortener) arrive(last, v visit) (_ visit, met bool) {
	s.goTo([]byte(v.state))
	v.from = last.state
	v.goals, met = s.advance(last.goals, nil)
	return v, met
}

// options returns the walker's moves. A state in which the model fails has none.
func (s *shortener) options() []move {
	fresh := !s.expanded
	if s.expand(); fresh {
		s.effort -= 1 + len(s.moves)
	}
	if s.err != nil {
		return nil
	}
	return s.moves
}

// try goes on from visit i of the run by steps like those given, and skips the ones that
// are not enabled. If that meets the goal sooner than the run, it takes the run's place.
func (s *shortener) try(i int, steps []visit) bool {
	if !s.working() {
		return false
	}
	var tail []visit
	last := s.run[i]
	s.goTo([]byte(last.state))
	for _, wanted := range steps {
		if len(last.goals) == 0 || i+len(tail)+2 >= len(s.run) || !s.working() {
			break
		}
		m, ok := s.imitate(wanted)
		if !ok {
			continue
		}
		v, met := s.arrive(last, s.visitBy(m))
		if last, tail = v, append(tail, v); met {
			s.run = slices.Concat(s.run[:i+1], tail)
			return true
		}
	}
	return false
}

// imitate returns the move with a step's action. Of several, it takes the one whose changes are most like the step's.
func (s *shortener) imitate(step visit) (best move, found bool) {
	var alike []move
	for _, m := range s.options() {
		if m.whole != step.action {
			continue
		} else if string(s.target(m)) == step.state {
			return m, true
		} else if uint64(m.clause) == step.clause || s.Labelled {
			alike = append(alike, m)
		}
	}
	if s.effort--; len(alike) == 0 {
		return move{}, false
	} else if len(alike) == 1 {
		return alike[0], true
	}
	s.effort -= 4 * len(alike)
	here, wanted := s.termOf(s.state), changes(s.termOf([]byte(step.from)), s.termOf([]byte(step.state)), 0, nil)
	most := 0
	for _, m := range alike {
		shared := 0
		for _, change := range changes(here, s.termOf(s.target(m)), 0, nil) {
			if slices.Contains(wanted, change) {
				shared++
			}
		}
		if shared > most {
			best, most = m, shared
		}
	}
	return best, most > 0
}

func (s *shortener) termOf(packed []byte) term.Term {
	t, err := s.worker.Unpack(packed)
	if err != nil {
		s.limit = err
		return term.Nil
	}
	return t
}

// changes appends two hashes for each place at which two terms differ: of the place, and of its new value.
func changes(before, after term.Term, place uint64, found []uint64) []uint64 {
	f, _ := term.FunctorOf(before)
	if g, _ := term.FunctorOf(after); f == g && f.Arity > 0 {
		for i, arg := range term.Args(before) {
			found = changes(arg, term.Args(after)[i], mix(place, uint64(i)), found)
		}
	} else if !term.Equal(before, after) {
		found = append(found, place, hashOf(after))
	}
	return found
}

// lastVisits returns the last place of each state in the run.
func (s *shortener) lastVisits() map[string]int {
	places := make(map[string]int, len(s.run))
	for i, v := range s.run {
		places[v.state] = i
	}
	return places
}

// cutLoops leaves out what lies between two visits to a state.
func (s *shortener) cutLoops() {
	var steps []visit
	places := s.lastVisits()
	for i := places[s.run[0].state] + 1; i < len(s.run); i = places[s.run[i].state] + 1 {
		steps = append(steps, s.run[i])
	}
	s.try(0, steps)
}

// dropSteps leaves out ever shorter stretches, as delta debugging does, until no one step can go.
func (s *shortener) dropSteps() {
	for width := len(s.run) / 2; width > 0 && s.working(); {
		before := len(s.run)
		for end := len(s.run) - 1; end > 1; end = min(end-width, len(s.run)-1) {
			s.try(max(0, end-width-1), s.run[end:])
		}
		if width > 1 || len(s.run) == before {
			width /= 2
		}
	}
}

// arrivals are the states that a search has entered, apart for each list of goals that were then pending.
type arrivals struct {
	goals  [][]*goal
	states []map[string]bool
}

func (a *arrivals) with(goals []*goal) map[string]bool {
	i := slices.IndexFunc(a.goals, func(other []*goal) bool { return slices.Equal(goals, other) })
	if i < 0 {
		i, a.goals, a.states = len(a.goals), append(a.goals, goals), append(a.states, map[string]bool{})
	}
	return a.states[i]
}

// shortcut searches breadth first from visit i, for the goal or a quicker way to a later visit.
// It reports whether the rest of the run is now as short as it can be.
func (s *shortener) shortcut(i, effort int) (shortest bool) {
	type node struct {
		visit
		parent, depth int
	}
	queue, places := []node{{visit: s.run[i]}}, s.lastVisits()
	var searched arrivals
	path := func(n int) (steps []visit) {
		for ; n > 0; n = queue[n].parent {
			steps = append(steps, queue[n].visit)
		}
		slices.Reverse(steps)
		return steps
	}
	best, saved, next := 0, 0, 0
	floor := s.effort - effort
	s.effort -= len(s.run) / 8
	for ; next < len(queue) && s.effort > floor && s.working(); next++ {
		from := queue[next]
		if i+from.depth+2 >= len(s.run) {
			next = len(queue)
			break
		}
		s.goTo([]byte(from.state))
		var fresh []visit
		known := searched.with(from.goals)
		for _, m := range s.options() {
			if !known[string(s.target(m))] {
				v := s.visitBy(m)
				known[v.state], fresh = true, append(fresh, v)
			}
		}
		for _, v := range fresh {
			v, met := s.arrive(from.visit, v)
			s.effort--
			if !met && len(v.goals) == 0 {
				continue
			}
			if queue = append(queue, node{v, next, from.depth + 1}); met {
				s.run = slices.Concat(s.run[:i+1], path(len(queue)-1))
				return true
			} else if gain := places[v.state] - i - from.depth - 1; gain > saved {
				best, saved = len(queue)-1, gain
			}
		}
	}
	if saved > 0 {
		s.try(i, slices.Concat(path(best), s.run[places[queue[best].state]+1:]))
	}
	return next == len(queue)
}

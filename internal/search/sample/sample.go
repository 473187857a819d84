// Package sample finds many varied states that a system really reaches, for the searches
// that guess invariants.
//
// Each of the smallest sizes gets a share of the states. A third of that is found
// breadth first, and the rest on seeded random walks, which get far from the initial
// states and make for forms that are new. Where init or a step leaves a number free, a
// point of the zone is taken (point.go).
package sample

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A State is a reachable ground state.
type State struct {
	Term term.Term
	// Size counts the cells of the initial state from which it was reached.
	Size int
}

// Options say how much to sample. A field that is zero has its default.
type Options struct {
	States int // the most to return, 3000 by default
	Sizes  int // how many of the sizes that have initial states, 5 by default
}

const (
	maxSize    = 24
	maxStarts  = 200 // initial states or zones of one size
	zoneStarts = 12  // points in an initial zone
	maxWalk    = 300
	// stale is how many steps in a row may find nothing new before a size is left.
	stale = 400
	// stateWork bounds the work for each state that is wanted.
	stateWork = 2000
)

// States samples a system whose predicates p has. The states are distinct, the smaller
// sizes first. It spends nanoseconds from m, and if that ends returns those found so far.
func States(m *budget.Meter, p *program.Program, system *statement.System, o Options) ([]State, error) {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	ctx = budget.Paced(ctx, func(work int) {
		if err := m.Spend(work * explore.WorkTime); err != nil {
			stop(err)
		}
	})
	var clauses []transform.Clause
	for _, pred := range program.Reachable(p.Predicate(system.Init), p.Predicate(system.Trans)) {
		for _, c := range pred.Clauses {
			clauses = append(clauses, c.Clause)
		}
	}
	problem := &statement.Problem{System: &statement.System{Init: system.Init, Trans: system.Trans}, Clauses: func() []transform.Clause { return clauses }}
	analysed, err := flow.New(budget.NewMeter(ctx), explore.Clauses(problem))
	if err != nil {
		return nil, cmp.Or(m.Err(), err)
	}
	s := explore.New(ctx, problem, analysed)
	defer s.Close()
	states, err := Of(s, clauses, o)
	return states, cmp.Or(m.Err(), err)
}

// Of is [States] for a system that has been set up, with its clauses. It notes which
// clauses of trans fire.
func Of(system *explore.System, clauses []transform.Clause, o Options) ([]State, error) {
	s := &sampler{system: system, seen: explore.Set{}, forms: map[string]bool{}, random: rand.New(rand.NewPCG(1, 2))}
	s.picker = newPicker(s.random, clauses)
	var generations []explore.Generation
	var sizes []int
	for size, last := 0, false; !last && size <= maxSize && len(sizes) < cmp.Or(o.Sizes, 5); size++ {
		g, err := system.Initial(size, maxStarts)
		if err != nil {
			return nil, err
		}
		if last = g.Last(); len(g.States) > 0 {
			generations, sizes = append(generations, g), append(sizes, size)
		}
	}
	for i, g := range generations {
		// A size has about twice the share of the one before it, up to the fourth.
		share, shares := 1<<min(i, 3), 0
		for j := i; j < len(sizes); j++ {
			shares += 1 << min(j, 3)
		}
		s.size = sizes[i]
		if err := s.sample(g, (cmp.Or(o.States, 3000)-len(s.states))*share/shares); err != nil {
			return s.states, err
		}
	}
	return s.states, nil
}

type sampler struct {
	system *explore.System
	random *rand.Rand
	picker *picker
	seen   explore.Set
	forms  map[string]bool // of the states, without their numbers
	states []State
	size   int
	// The size in hand ends at so many states, or so much work.
	quota, end int
}

func (s *sampler) wanted() bool { return len(s.states) < s.quota && s.system.Work() < s.end }

// add keeps a state if it is new and wanted, and reports whether it did.
func (s *sampler) add(state term.Term) bool {
	if state == nil || len(s.states) >= s.quota || terms.Contains(state, terms.Opaque) || !s.seen.Add(explore.Move{State: state}) {
		return false
	}
	s.forms[string(explore.AppendForm(nil, state))] = true
	s.states = append(s.states, State{state, s.size})
	return true
}

func (s *sampler) novel(m explore.Move) bool {
	var room [256]byte
	return !s.forms[string(explore.AppendForm(room[:0], m.State))]
}

func (s *sampler) moves(state term.Term) ([]explore.Move, error) {
	moves, err := s.system.Successors(explore.Move{State: state})
	for _, m := range moves {
		s.system.Fired[m.Clause] = true
	}
	return moves, err
}

// sample adds up to so many states that are reached from g.
func (s *sampler) sample(g explore.Generation, quota int) error {
	first := len(s.states)
	s.quota, s.end = first+max(quota/6, 1), s.system.Work()+quota*stateWork
	exact := true // no point has been picked from a zone
	for round := range zoneStarts {
		for _, i := range s.random.Perm(len(g.States)) {
			if zone := !term.Ground(g.States[i]); zone || round == 0 {
				exact = (s.add(s.picker.initial(s.system, g.Start(i), round)) || s.wanted()) && exact && !zone
			}
		}
	}
	next := first
	for s.quota = first + quota/3; next < len(s.states) && s.wanted(); next++ {
		state := s.states[next].Term
		moves, err := s.moves(state)
		if err != nil {
			return err
		}
		for _, m := range moves {
			exact = exact && term.Ground(m.State)
			s.add(s.picker.point(s.system, m, state))
		}
	}
	if exact && s.wanted() {
		return nil // that is all of them
	}
	s.quota = first + quota
	for idle := 0; idle < stale && s.wanted(); {
		start := s.picker.initial(s.system, g.Start(s.random.IntN(len(g.States))), s.random.IntN(zoneStarts))
		if s.add(start); len(s.states) > first && s.random.IntN(3) == 0 {
			start = s.states[first+s.random.IntN(len(s.states)-first)].Term
		}
		before := len(s.states)
		steps, err := s.walk(start, 1+s.random.IntN(min(maxWalk, quota/4+1)))
		if err != nil {
			return err
		}
		if idle += steps + 1; len(s.states) > before {
			idle = 0
		}
	}
	return nil
}

// walk takes up to so many random steps, and returns how many.
func (s *sampler) walk(state term.Term, length int) (steps int, err error) {
	// Some walks favour a clause, or the moves that come first or last. That lets a counter
	// climb, and one process run ahead of the others.
	favoured, leaning, delayed := s.random.IntN(2*len(s.system.Fired)+1), s.random.IntN(4), false
	for ; state != nil && steps < length && s.wanted(); steps++ {
		moves, err := s.moves(state)
		if len(moves) == 0 || err != nil {
			return steps, err
		}
		at := s.random.IntN(len(moves))
		switch other := s.random.IntN(len(moves)); {
		case moves[other].Clause == favoured, delayed && !term.Ground(moves[at].State):
			at = other
		case leaning == 0:
			at = min(at, other)
		case leaning == 1:
			at = max(at, other)
		}
		if i := slices.IndexFunc(moves, s.novel); i >= 0 && !s.novel(moves[at]) && s.random.IntN(2) == 0 {
			at = i
		}
		from := state
		state, delayed = s.picker.point(s.system, moves[at], from), !term.Ground(moves[at].State)
		s.add(state)
	}
	return steps, nil
}

// Package sample finds many varied states that a system really reaches, for the searches
// that guess invariants.
//
// Each of the smallest sizes gets a share of the states. A quarter of that is found
// breadth first, and the rest on seeded random walks, which get far from the initial
// states and make for forms that are new (walk.go). Where init or a step leaves a number free, a
// point of the zone is taken (point.go). If the processes are interchangeable, an orbit gets
// a second state only when no new orbit is found.
package sample

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/search/internal/flow"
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
	problem := &statement.Problem{System: &statement.System{Init: system.Init, Trans: system.Trans, Symmetry: system.Symmetry}, Clauses: func() []transform.Clause { return clauses }}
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
	s := &sampler{system: system, seen: map[string]*visit{}, forms: map[string]bool{}, random: rand.New(rand.NewPCG(1, 2))}
	s.picker = newPicker(s.random, clauses)
	var generations []explore.Generation
	var sizes []int
	for size, last := 0, false; !last && size <= maxSize && len(sizes) < cmp.Or(o.Sizes, 5); size++ {
		g, err := system.Initial(size, maxStarts)
		if err != nil {
			return nil, err
		}
		last = g.Last()
		if len(g.States) > 0 {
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

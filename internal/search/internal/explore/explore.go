// Package explore runs a parameterized system on its small sizes: it enumerates
// the initial states by size (sizes.go), searches each size breadth first for a bad
// state (search.go), and has the kernel check the run (outcome.go).
//
// States are ground wherever the system leaves finitely many choices. Otherwise their
// numbers are variables under linear constraints (symbolic.go), and such a zone is not
// searched if an earlier one includes it (cover.go). Zones are exact, never widened.
// A long search of ground states runs the file itself on the engine (prolog.go), and skips
// those that only differ from earlier ones by a symmetry (orbits.go).
//
// Work is counted in symbols of the states produced, never in time, so that
// the same system always gives the same run.
package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A System evaluates the predicates of an invariant problem.
type System struct {
	// Doubt, once set, says why some transitions or initial states may be missing.
	Doubt string
	// Fired says which clauses of trans have made a move from a reachable state.
	Fired []bool

	ctx     context.Context
	meter   *budget.Meter
	program *flow.Program
	names   statement.System
	spine   map[term.Functor]bool
	// endlessInit says that a deep search of init/1 did not end, and is not worth repeating.
	// endlessStep says the same of the other predicates.
	endlessInit, endlessStep bool
	definite                 bool // no given literal matters

	clauses  int
	consumes map[term.Functor]bool
	answerer *eval.Answerer
	prolog   prolog
	orbits   orbits

	symbolic eval.Solver
	goal     []program.Atom
	simplex  linear.Simplex
	clock    *budget.Meter // for the simplex, which counts nanoseconds
}

// A Move is a transition's action, nil for trans/2, and the state that it leads to.
type Move struct {
	Action, State term.Term
	Clause        int       // of trans, from 0
	Zone          eval.Zone // of the variables of State, if it has any
}

// step names a copy of trans with a last argument for the clause that is used.
const step term.Atom = "$step"

// Clauses returns a problem's clauses, and those that tell which clause of trans
// makes a move.
func Clauses(p *statement.Problem) []transform.Clause {
	own := p.Clauses()
	clauses := slices.Clip(own)
	for _, c := range own {
		if f, _ := term.FunctorOf(c.Head); f == p.System.Trans {
			number := term.Int(len(clauses) - len(own))
			head := term.New(step, append(term.Args(c.Head), number)...)
			clauses = append(clauses, transform.Clause{Head: head, Body: c.Body})
		}
	}
	return clauses
}

// New returns the system of a problem, given the program of its [Clauses]. It
// stops working when ctx ends.
func New(ctx context.Context, p *statement.Problem, prog *flow.Program) *System {
	clauses := Clauses(p)
	s := &System{ctx: ctx, meter: budget.NewMeter(ctx), program: prog, names: *p.System, clauses: len(clauses)}
	s.answerer = eval.NewAnswerer(ctx, s.meter, prog.Source, clauses)
	s.Fired = make([]bool, len(prog.Predicate(s.names.Trans).Clauses))
	s.orbits = newOrbits(s.names.Symmetry)
	s.consumes = map[term.Functor]bool{}
	for _, f := range []term.Functor{{Name: step, Arity: s.names.Trans.Arity + 1}, s.names.If, s.names.Then} {
		s.consumes[f] = prog.Consumes(f)
	}
	s.definite = !slices.ContainsFunc([]term.Functor{s.names.Init, s.names.Trans, s.names.If, s.names.Then}, func(f term.Functor) bool {
		return f.Name != "" && !prog.Predicate(f).Definite()
	})
	s.symbolic, s.clock = *s.solver(term.Nil, 0, eval.SymbolWeight), budget.NewMeter(context.Background())
	s.findSpine()
	return s
}

// Work returns the work done so far.
func (s *System) Work() int { return s.meter.Steps() }

// Charge counts some work that a caller has done with the system's states.
func (s *System) Charge(work int) { s.meter.Spend(work) }

// doubt notes that some states may be missing, unless there is a reason for that already.
func (s *System) doubt(format string, args ...any) {
	s.answerer.Beware()
	if s.Doubt == "" {
		s.Doubt = fmt.Sprintf(format, args...)
	}
}

// Close releases the engine's memory.
func (s *System) Close() error {
	s.orbits.close()
	return cmp.Or(s.answerer.Close(), s.prolog.close())
}

// Trans returns the atom for a move from state.
func (s *System) Trans(state term.Term, m Move) term.Term {
	if s.names.Trans.Arity == 2 {
		return term.New(s.names.Trans.Name, state, m.State)
	}
	return term.New(s.names.Trans.Name, state, m.Action, m.State)
}

// Moves returns the transitions from state, in a system without given literals.
func (s *System) Moves(state term.Term) (moves []Move, err error) {
	const next, clause, action term.Var = 0, 1, 2
	goal := s.stepAtom(state, action, next, clause)
	_, err = s.answers(goal, func(values []term.Term) bool {
		if slices.ContainsFunc(values, tooLarge) {
			s.doubt("%s gives a state of over %d symbols", syntax.Format(s.names.Trans.Indicator()), flow.MaxSymbols)
			return false
		}
		m := Move{State: s.state(values[next], s.names.Trans), Clause: int(values[clause].(term.Int))}
		if len(values) > int(action) {
			m.Action = terms.Ground(values[action])
		}
		moves = append(moves, m)
		return s.meter.Spend(term.Size(m.State)) == nil
	})
	return moves, err
}

func tooLarge(t term.Term) bool { return term.Size(t) > flow.MaxSymbols }

// state returns an answer of p as a ground state.
func (s *System) state(t term.Term, p term.Functor) term.Term {
	if !term.Ground(t) && s.Doubt == "" {
		unnamed := syntax.Style{Names: slices.Repeat([]string{"_"}, term.Span(t)), Quoted: true}
		s.doubt("%s gives a state that is not ground: %s", syntax.Format(p.Indicator()), unnamed.Format(t))
	}
	return terms.Ground(t)
}

// Bad reports whether state is known to break the property, in a system without given literals.
func (s *System) Bad(state term.Term) (bool, error) {
	holds := false
	note := func([]term.Term) bool {
		holds = true
		return false
	}
	if p := s.names.If; p.Name != "" {
		if _, err := s.answers(term.New(p.Name, state), note); err != nil || !holds {
			return false, err
		}
	}
	if s.names.Then.Name == "" {
		return true, nil
	}
	holds = false
	complete, err := s.answers(term.New(s.names.Then.Name, state), note)
	return complete && !holds, err
}

package explore

import (
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The engine cannot run the kernel's clauses if they have given literals, which may have to wait
// for their values. But it can run the file that they were made from, many times faster than a
// solver: package statement has checked that Prolog follows the logical reading from a ground state.
// The first goal that throws, runs long or leaves a value open sends the search back to the solver for good.

const (
	// probation is how many states the solver expands first. Most searches end before that.
	probation = 500
	// goalPolls bounds a goal. The engine polls as it starts one, and then after each pollWork.
	goalPolls, pollWork = 16, 5000
	// prologMemory is ample for one goal: one that needs more is running away.
	prologMemory = 256 << 20
)

// prolog is the file of a system, as the engine runs it.
type prolog struct {
	text     []syntax.Clause // nil if it is not to be run
	judges   bool            // it can tell whether a state is bad
	expanded int
	engine   *engine.Engine // nil unless it has taken over
}

// RunAsProlog lets the engine take over the ground states of a long search, given the file
// in which the system is a property's. Its moves name no clause, so Fired then means nothing.
func (s *System) RunAsProlog(text []syntax.Clause) {
	written := map[term.Functor]bool{}
	for _, c := range text {
		written[terms.Functor(term.Flatten(":-", c.Term)[0])] = true
	}
	if !written[s.names.Trans] {
		return
	}
	s.prolog = prolog{text: slices.Clip(text), judges: true}
	// A formula with connectives has clauses of its own, which will do if they only call the file's.
	for _, p := range []term.Functor{s.names.If, s.names.Then} {
		if p.Name == "" || written[p] {
			continue
		}
		for _, c := range s.program.Source.Predicate(p).Clauses {
			for _, literal := range c.Body {
				atom, _ := transform.AtomOf(literal)
				s.prolog.judges = s.prolog.judges && written[terms.Functor(atom)]
			}
			if s.prolog.judges {
				s.prolog.text = append(s.prolog.text, terms.Loadable([]transform.Clause{c.Clause})...)
			}
		}
	}
}

func (p *prolog) close() (err error) {
	if p.engine != nil {
		err = p.engine.Close()
	}
	*p = prolog{}
	return err
}

// movesInProlog is [System.Successors], if the engine can tell.
func (s *System) movesInProlog(from Move) (moves []Move, ok bool) {
	p := &s.prolog
	if p.text == nil || len(from.Zone.Integers) > 0 {
		return nil, false
	}
	if p.expanded++; p.expanded == probation && s.Doubt == "" {
		p.engine = engine.New(engine.Options{Memory: prologMemory})
		if p.engine.Load(s.ctx, p.text) != nil {
			p.close()
		}
	}
	if p.engine == nil {
		return nil, false
	}
	states, ok := s.ask(s.Trans(from.State, Move{State: term.Var(0), Action: term.Var(1)}), maxAnswers)
	if !ok || len(states) == maxAnswers {
		p.close()
		return nil, false
	}
	for _, values := range states {
		size := term.Size(values[0])
		if size > flow.MaxSymbols || !term.Ground(values[0]) {
			p.close()
			return nil, false
		}
		s.Charge(size / 2)
		moves = append(moves, Move{State: values[0]})
	}
	return moves, true
}

// breaksInProlog is [System.breaks], if the engine can tell.
func (s *System) breaksInProlog(m Move) (bad, ok bool) {
	if s.prolog.engine == nil || !s.prolog.judges || len(m.Zone.Integers) > 0 {
		return false, false
	}
	for _, literal := range s.breach(m.State) {
		atom, negated := transform.AtomOf(literal)
		answers, ok := s.ask(atom, 1)
		if !ok {
			s.prolog.close()
			return false, false
		}
		if negated == (len(answers) > 0) {
			return false, true
		}
	}
	return true, true
}

// ask returns the first answers to a goal, if they are plainly true and the goal ends in good time.
func (s *System) ask(goal term.Term, limit int) (answers [][]term.Term, ok bool) {
	ration := budget.Ration(s.ctx, goalPolls)
	rows, err := s.prolog.engine.Solve(ration, goal)
	if err != nil {
		return nil, false
	}
	defer rows.Close()
	started := ration.Left
	for len(answers) < limit && rows.Next() {
		if rows.Undefined() || len(rows.Constraints()) > 0 {
			return nil, false
		}
		answers = append(answers, rows.Terms())
	}
	s.Charge(term.Size(goal)/2 + (started-ration.Left)*pollWork)
	return answers, rows.Err() == nil
}

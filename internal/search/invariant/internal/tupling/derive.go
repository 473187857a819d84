package tupling

import (
	"cmp"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// derived stands for the number of a fact that must first be found, or obtained by folds.
const derived = -1

// A derivation obtains a test by a clause of its state, or finds it among the facts.
type derivation struct {
	automaton.Test
	clause int
	body   []*derivation
}

// derive makes a fact of t by folding with the clauses of automata.
func (e *Emitter) derive(at *proof.Goal, t automaton.Test) (fact int, err error) {
	if fact = at.Find(e.atom(t)); fact >= 0 {
		return fact, nil
	}
	d := e.plan(at, t)
	if d == nil {
		return 0, cmp.Or(e.meter.Err(), errMismatch)
	}
	return e.follow(at, d)
}

// plan returns a way in which the facts imply t, or nil.
func (e *Emitter) plan(at *proof.Goal, t automaton.Test) *derivation {
	if e.meter.Spend(1) != nil {
		return nil
	}
	if _, free := t.Arg.(term.Var); free {
		if at.Find(e.atom(t)) < 0 {
			return nil
		}
		return &derivation{Test: t}
	}
clauses:
	for i, body := range t.Cases() {
		d := &derivation{t, i, make([]*derivation, len(body))}
		for j, sub := range body {
			if d.body[j] = e.plan(at, sub); d.body[j] == nil {
				continue clauses
			}
		}
		return d
	}
	return nil
}

func (e *Emitter) follow(at *proof.Goal, d *derivation) (fact int, err error) {
	if err := e.meter.Spend(flow.UnfoldCost); err != nil {
		return 0, err
	}
	atom := e.atom(d.Test)
	if fact = at.Find(atom); fact >= 0 {
		return fact, nil
	}
	on := make([]int, len(d.body))
	for j, sub := range d.body {
		if on[j], err = e.follow(at, sub); err != nil {
			return 0, err
		}
	}
	return at.Fold(e.rec.Kernel().Clause(e.states[d.State], d.clause), on, atom)
}

package systems

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/graph"
)

// A target is a kind of state whose discovery may decide a claim.
type target struct {
	formula *formula.Formula // about one state; nil if the claim has no target
	value   bool
}

// target returns the states that an outermost ag, ef or eu looks for, and
// whether the claim is just that there is none.
// A forall over invariants is one too, once a model has been loaded.
func (c claim) target() (t target, isInvariant bool) {
	if c.quantified == nil {
		return targetOf(c.temporal.Formula)
	} else if !c.temporal.Formula.Conjunctive() {
		return target{}, false
	}
	for instance := range c.temporal.Formula.Instances {
		own, isInvariant := targetOf(instance)
		if !isInvariant {
			return target{}, false
		}
		t = t.or(own)
	}
	return t, t.formula != nil
}

// or returns the states that are in either target.
func (t target) or(u target) target {
	if t.formula == nil {
		return u
	}
	if t.value != u.value {
		u.formula = &formula.Formula{Op: formula.Not, Args: []*formula.Formula{u.formula}, Term: term.New("not", u.formula.Term)}
	}
	op, name := formula.And, term.Atom("and")
	if t.value {
		op, name = formula.Or, "or"
	}
	return target{&formula.Formula{Op: op, Args: []*formula.Formula{t.formula, u.formula}, Term: term.New(name, t.formula.Term, u.formula.Term)}, t.value}
}

func targetOf(f *formula.Formula) (t target, isInvariant bool) {
	negated := false
	for f.Op == formula.Not {
		f, negated = f.Args[0], !negated
	}
	if f.Op != formula.AG && f.Op != formula.EF && f.Op != formula.EU || !f.Args[len(f.Args)-1].Local() {
		return target{}, false
	}
	return target{f.Args[len(f.Args)-1], f.Op != formula.AG}, f.Op == formula.AG && !negated || f.Op == formula.EF && negated
}

// A watcher looks out for a target among new states.
type watcher struct {
	target
	graph *graph.Graph
	at    graph.State
}

// next goes on to just past the next target, and reports whether there was one.
func (w *watcher) next() bool {
	if w.formula == nil {
		return false
	}
	end := w.graph.Len()
	if w.formula.Has(func(op formula.Op) bool { return op == formula.Deadlock }) {
		end = w.graph.Tried()
	}
	for int(w.at) < end {
		if w.at++; decide.Sure(w.graph, w.formula, w.value, w.at-1) {
			return true
		}
	}
	return false
}

package walk

import (
	"slices"

	"github.com/pleat/pleat/systems/internal/formula"
)

// A goal is what the rest of a finite path must do to give a formula a value. A set of
// pending goals is the state of an automaton, so a walk is judged without being kept.
type goal struct {
	kind          goalKind
	first, second *goal
	formula       *formula.Formula // of a test
	value         bool
}

type goalKind uint8

const (
	test    goalKind = iota // a formula about one state has a value
	either                  // the first or the second
	guarded                 // the first, which is a test, and the second
	next                    // the second, after one step
	until                   // the second, after steps from states that pass the first, if that is not nil
)

// goalOf returns a goal that makes sure of a formula's value, or nil if no finite path does.
//
// Any finite path goes on to one that is fair to actions, so it can refute an ltl formula.
// That is not so if some states must recur.
func goalOf(f *formula.Formula, value, fairStates bool) *goal {
	if f.Local() {
		return &goal{kind: test, formula: f, value: value}
	}
	arg := func(i int) *goal { return goalOf(f.Args[i], value != f.Negates(i), fairStates) }
	somePath := f.Op.Existential() == value
	switch f.Op {
	case formula.Finally, formula.Until:
		somePath = value
	case formula.Next:
		somePath = true
	case formula.LTL:
		somePath = !value && !fairStates
	case formula.Not:
		return arg(0)
	case formula.And, formula.Or, formula.Implies:
		if somePath {
			return eitherOf(arg(0), arg(1))
		}
		return bothOf(arg(0), arg(1))
	}
	if !somePath {
		return nil
	}
	switch f.Op {
	case formula.LTL:
		return arg(0)
	case formula.EX, formula.AX, formula.Next:
		return leadingTo(next, nil, arg(0))
	case formula.EF, formula.AG, formula.Finally, formula.Globally:
		return leadingTo(until, nil, arg(0))
	case formula.EU, formula.Until, formula.Release:
		if f.Args[0].Local() {
			return leadingTo(until, arg(0), arg(1))
		}
		return arg(1)
	}
	return nil
}

func leadingTo(kind goalKind, first, second *goal) *goal {
	if second == nil {
		return nil
	}
	return &goal{kind: kind, first: first, second: second}
}

func eitherOf(a, b *goal) *goal {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return &goal{kind: either, first: a, second: b}
}

// bothOf gives up unless one of the goals is a test: two others may need different paths.
func bothOf(a, b *goal) *goal {
	switch {
	case a != nil && a.kind == test:
		return leadingTo(guarded, a, b)
	case b != nil && b.kind == test:
		return leadingTo(guarded, b, a)
	}
	return nil
}

// advance returns the goals for the next state, or reports that the walker's state meets one. It appends to later.
func (w *walker) advance(pending, later []*goal) (_ []*goal, met bool) {
	for _, g := range pending {
		if later, met = w.pursue(g, later); met {
			return nil, true
		}
	}
	return later, false
}

func (w *walker) pursue(g *goal, later []*goal) (_ []*goal, met bool) {
	switch g.kind {
	case test:
		return later, w.passes(g)
	case either:
		return w.advance([]*goal{g.first, g.second}, later)
	case guarded:
		if !w.passes(g.first) {
			return later, false
		}
	case next:
		if !w.stuck() { // or else the state repeats
			return including(later, g.second), false
		}
	case until:
		if g.first == nil || w.passes(g.first) {
			later = including(later, g)
		}
	}
	return w.pursue(g.second, later)
}

func including(goals []*goal, g *goal) []*goal {
	if slices.Contains(goals, g) {
		return goals
	}
	return append(goals, g)
}

// passes reports whether the walker's state surely passes a test.
func (w *walker) passes(g *goal) bool { return w.value(g.formula) == g.value && w.err == nil }

func (w *walker) value(f *formula.Formula) bool {
	switch f.Op {
	case formula.True, formula.False:
		return f.Op == formula.True
	case formula.Atom:
		return w.holds(f.Index)
	case formula.Deadlock:
		return w.stuck()
	}
	first := w.value(f.Args[0]) != f.Negates(0)
	if f.Op == formula.Not || first == f.Op.Existential() {
		return first
	}
	return w.value(f.Args[1])
}

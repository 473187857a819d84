package systems_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
)

// A walk is a run of a random system.
type walk struct {
	*system
	systems.Run
}

func number(state term.Term) int { return int(state.(term.Int)) }

func (w walk) at(i int) int { return number(w.States[i]) }

// onward returns the positions from i on, each once.
func (w walk) onward(i int) (positions []int) {
	for ; i >= 0 && !slices.Contains(positions, i); i = w.after(i) {
		positions = append(positions, i)
	}
	return positions
}

// after returns the next position, or -1.
func (w walk) after(i int) int {
	switch {
	case i+1 < len(w.States):
		return i + 1
	case w.Loop != nil:
		return *w.Loop
	case w.from[w.at(i)] == nil:
		return i
	}
	return -1
}

// real reports whether each step is a transition, with its action and its clause.
func (w walk) real() bool {
	steps := 0
	for i := range w.States {
		switch j := w.after(i); {
		case j < 0 || j == i && w.from[w.at(i)] == nil:
		case i >= len(w.Clauses) || w.labelled && i >= len(w.Actions):
			return false
		case slices.ContainsFunc(w.from[w.at(i)], func(t transition) bool {
			return t.to == w.at(j) && (!w.labelled || t.action == syntax.Format(w.Actions[i]))
		}):
			steps++
		default:
			return false
		}
	}
	return steps == len(w.Clauses)
}

// satisfies evaluates a formula about paths on a lasso.
func (w walk) satisfies(f *tree, i int) bool {
	switch {
	case f.connective():
		return connect(f.op, w.satisfies(f.args[0], i), w.satisfies(f.last(), i))
	case !f.temporal():
		return w.eval(f).has(w.at(i))
	case f.is("x"):
		return w.satisfies(f.last(), w.after(i))
	}
	eventual := f.is("f", "u")
	for _, j := range w.onward(i) {
		if w.satisfies(f.last(), j) == eventual {
			return eventual
		}
		if f.is("u", "r") && w.satisfies(f.args[0], j) != eventual {
			break
		}
	}
	return !eventual
}

// shows reports whether f has the value at position i, and the run is a witness
// of that wherever one path can be. If nested, that goes for its arguments too.
func (w walk) shows(f *tree, value bool, i int, nested bool) bool {
	if w.eval(f).has(w.at(i)) != value {
		return false
	}
	arg := func(k, j int) bool {
		if want := value != f.negates(k); nested {
			return w.shows(f.args[k], want, j, true)
		} else {
			return w.eval(f.args[k]).has(w.at(j)) == want
		}
	}
	last := len(f.args) - 1
	switch {
	case f.local() || f.is("mu", "nu"):
		return true
	case f.connective() && f.existential() == value:
		return arg(0, i) || arg(last, i)
	case f.connective():
		return !f.args[0].local() && arg(0, i) || !f.last().local() && arg(last, i)
	case f.existential() != value:
		return true
	case f.is("ex", "ax", "dia", "box"):
		return w.after(i) >= 0 && arg(last, w.after(i)) &&
			(last == 0 || !w.labelled || matches(f.args[0], syntax.Format(w.Actions[i])))
	case f.is("ef", "ag", "eu"):
		for _, j := range w.onward(i) {
			if arg(last, j) {
				return true
			} else if f.is("eu") && !w.eval(f.args[0]).has(w.at(j)) {
				break
			}
		}
		return false
	}
	unfair := func(condition *tree) bool { return !w.satisfies(node("g", node("f", condition)), i) }
	return w.Loop != nil && w.satisfies(f.paths(), i) == value && !slices.ContainsFunc(w.fair, unfair) && w.fairToActions()
}

// fairToActions reports whether the loop meets each condition on actions, and the run says rightly how.
func (w walk) fairToActions() bool {
	var want, got []string
	for _, c := range w.conditions() {
		var enabled, taken []int
		for i := *w.Loop; i < len(w.States); i++ {
			if w.enables(w.at(i), c) {
				enabled = append(enabled, i)
			}
			if i < len(w.Actions) && c.takenBy(syntax.Format(w.Actions[i])) {
				taken = append(taken, i)
			}
		}
		if enabled == nil {
			continue
		} else if taken == nil && (c.strong || len(enabled) == len(w.States)-*w.Loop) {
			return false
		}
		want = append(want, fmt.Sprint(c.pattern, c.strong, enabled, taken))
	}
	for _, a := range w.Fairness {
		got = append(got, fmt.Sprint(syntax.Style{Names: []string{"_"}}.Format(a.Pattern), a.Strong, a.Enabled, a.Taken))
	}
	return slices.Equal(got, want)
}

func (m *system) auditCounterexample(f *tree, run systems.Run) error {
	w := walk{m, run}
	switch {
	case len(run.States) == 0 || !m.initial.has(w.at(0)) || !w.real():
		return fmt.Errorf("%+v is not a run", run)
	case !w.shows(f, false, 0, true):
		return fmt.Errorf("%+v does not break the claim", run)
	case f.is("ag") && f.last().local():
		length := 1
		for near := m.initial; near&^m.eval(f.last()) == 0; length++ {
			near |= m.beyond(near)
		}
		if len(run.States) != length || run.Loop != nil {
			return fmt.Errorf("%+v should have %d states", run, length)
		}
	}
	return nil
}

// beyond returns the successors of a set of states.
func (m *system) beyond(set states) (next states) {
	for s := range m.from {
		if set.has(s) {
			next |= m.successors(node("ex"), s)
		}
	}
	return next
}

func (m *system) auditWhy(claim *tree, r systems.Result) error {
	var covered states
	for _, s := range r.Why {
		covered |= 1 << number(s.State)
		if s.Formula != claim.String() || s.Value != (r.Verdict == systems.Holds) {
			return fmt.Errorf("%+v is not the verdict", s)
		}
	}
	if r.Verdict == systems.Holds && covered != m.initial || r.Verdict == systems.Fails && covered != 1<<number(r.Run.States[0]) {
		return errors.New("the justification starts in the wrong states")
	}
	binders := map[string]*tree{}
	for todo := []*tree{claim}; len(todo) > 0; todo = append(todo[1:], todo[0].args...) {
		if todo[0].is("mu", "nu") {
			binders[todo[0].args[0].op] = todo[0]
		}
	}
	// unfolded returns the fixpoint that a step comes back to, if it does.
	unfolded := func(s *systems.Step) *tree {
		if f := parse(s.Formula); f.is("ef", "af", "eg", "ag", "eu", "au") && f.open() {
			return f
		}
		return binders[s.Formula]
	}
	for _, s := range below(r.Why, func(*systems.Step) bool { return true }) {
		f, fix := parse(s.Formula), unfolded(s)
		if m.eval(f).has(number(s.State)) != s.Value {
			return fmt.Errorf("%+v has the wrong value", s)
		}
		if !s.Cut && !m.supported(s, f, fix) {
			return fmt.Errorf("%+v does not follow from its reasons", s)
		}
		if fix == nil || fix.is("nu", "eg", "ag") == s.Value {
			continue
		}
		within := func(s *systems.Step) bool {
			inner := unfolded(s)
			return inner == nil || strings.Contains(fix.String(), inner.String())
		}
		if slices.Contains(below(s.Reasons, within), s) {
			return fmt.Errorf("%+v is a least fixpoint that justifies itself", s)
		}
	}
	return nil
}

// below returns the steps that some steps rest on, themselves too, by way of allowed ones.
func below(steps []*systems.Step, allowed func(*systems.Step) bool) (found []*systems.Step) {
	seen := map[*systems.Step]bool{}
	for todo := slices.Clone(steps); len(todo) > 0; todo = todo[1:] {
		if s := todo[0]; !seen[s] && allowed(s) {
			seen[s], found, todo = true, append(found, s), append(todo, s.Reasons...)
		}
	}
	return found
}

// supported reports whether a step about f follows from its reasons and its path.
func (m *system) supported(step *systems.Step, f, fix *tree) bool {
	s, w, last := number(step.State), walk{m, step.Path}, len(f.args)-1
	given := func(g *tree, value bool) (set states) {
		for _, r := range step.Reasons {
			if r.Formula == g.String() && r.Value == value {
				set |= 1 << number(r.State)
			}
		}
		return set
	}
	arg := func(i int) states { return given(f.args[i], step.Value != f.negates(i)) }
	// passed is the states on the paths from s, up to those in stop.
	passed := func(stop states) states {
		return fixpoint(1<<s, func(set states) states { return set | m.beyond(set&^stop) })
	}
	switch one := f.existential() == step.Value; {
	case w.States != nil && (w.at(0) != s || !w.real()):
		return false
	case f.variable():
		return given(fix.last(), step.Value).has(s)
	case fix != nil:
		later, op := node(f.op[:1]+"x", f), "or"
		if f.is("eu", "au") {
			later = node("and", f.args[0], later)
		} else if f.is("eg", "ag") {
			op = "and"
		}
		return given(node(op, f.last(), later), step.Value).has(s)
	case f.args == nil:
		return step.Reasons == nil
	case f.is("not", "mu", "nu"):
		return arg(last).has(s)
	case f.connective() && one:
		return (arg(0) | arg(1)).has(s)
	case f.connective():
		return (arg(0) & arg(1)).has(s)
	case f.is("ex", "ax", "dia", "box") && one:
		return m.successors(f, s)&arg(last) != 0
	case f.is("ex", "ax", "dia", "box"):
		return m.successors(f, s)&^arg(last) == 0
	case one:
		return w.States != nil && w.shows(f, step.Value, 0, false) && (w.Loop != nil || arg(last).has(w.at(len(w.States)-1)))
	case f.is("ef", "ag"):
		return passed(0)&^arg(0) == 0
	case f.is("eu"):
		return passed(arg(0))&^arg(1) == 0
	case f.is("ltl"):
		return step.Note != ""
	}
	// An af, an au or a false eg: it must hold of the states that are given, too.
	only := &system{from: m.from, fair: m.fair, fairActions: m.fairActions, values: map[string]states{}, atoms: map[string]states{"way": arg(0), "end": arg(last)}}
	for _, name := range atomNames {
		only.atoms[name] = m.atoms[name]
	}
	if f.is("au") {
		return only.eval(parse("au(way,end)")).has(s)
	}
	return only.eval(parse("af(end)")).has(s)
}

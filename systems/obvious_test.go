package systems_test

import (
	"fmt"
	"slices"
	"strings"
)

// This file is the obvious checker: textbook definitions on explicit sets of
// states. It shares nothing with the real one, not even the type of formulas.

// A tree is a formula or an action.
type tree struct {
	op   string
	args []*tree
}

func node(op string, args ...*tree) *tree { return &tree{op, args} }

func (f *tree) String() string {
	if f.args == nil {
		return f.op
	}
	var args []string
	for _, a := range f.args {
		args = append(args, a.String())
	}
	return f.op + "(" + strings.Join(args, ",") + ")"
}

func parse(text string) *tree {
	var read func() *tree
	read = func() *tree {
		end := strings.IndexAny(text+")", "(,)")
		f := node(text[:end])
		if text = text[end:]; strings.HasPrefix(text, "(") {
			for text[0] != ')' {
				text = text[1:]
				f.args = append(f.args, read())
			}
			text = text[1:]
		}
		return f
	}
	return read()
}

func (f *tree) is(ops ...string) bool { return slices.Contains(ops, f.op) }
func (f *tree) last() *tree           { return f.args[len(f.args)-1] }
func (f *tree) variable() bool        { return f.op[0] == 'Z' }
func (f *tree) connective() bool      { return f.is("not", "and", "or", "implies") }
func (f *tree) temporal() bool        { return f.is("x", "f", "g", "u", "r") }
func (f *tree) negates(i int) bool    { return f.is("not") || f.is("implies") && i == 0 }
func (f *tree) existential() bool     { return f.is("or", "implies", "ex", "dia", "ef", "eu", "eg") }

func (f *tree) local() bool {
	return f.args == nil && !f.variable() || f.connective() && f.args[0].local() && f.last().local()
}

// open reports whether f has a variable that it does not bind. No two binders share a name.
func (f *tree) open(bound ...string) bool {
	if f.is("mu", "nu") {
		bound = append(bound, f.args[0].op)
	}
	return f.variable() && !f.is(bound...) || slices.ContainsFunc(f.args, func(a *tree) bool { return a.open(bound...) })
}

// paths returns the formula about paths that an ltl, eg, af or au quantifies.
func (f *tree) paths() *tree {
	if f.is("ltl") {
		return f.args[0]
	}
	return node(f.op[1:], f.args...)
}

func matches(pattern *tree, action string) bool {
	p := pattern.String()
	before, _, wild := strings.Cut(p, "_")
	return p == action || wild && strings.HasPrefix(action, before)
}

// A states is a set of states, a bit for each.
type states uint32

func (set states) has(s int) bool { return set>>s&1 != 0 }

type transition struct {
	action string
	to     int
}

type system struct {
	from        [][]transition
	initial     states
	labelled    bool
	atoms       map[string]states
	fair        []*tree
	fairActions []fairAction
	values      map[string]states // of the variables, and of closed formulas once they are known
}

// A fairAction is a directive, or one of the conditions that it stands for.
type fairAction struct {
	strong  bool
	pattern string
}

func (m *system) anyFair() bool { return m.fair != nil || m.fairActions != nil }

// conditions gives each value to the named variables of the fair actions.
func (m *system) conditions() (all []fairAction) {
	values := map[string][]string{"b(I)": {"b(1)", "b(2)"}, "A": {"a", "idle", "b(1)", "b(2)"}}
	for _, d := range m.fairActions {
		if values[d.pattern] == nil {
			all = append(all, d)
		}
		for _, pattern := range values[d.pattern] {
			all = append(all, fairAction{d.strong, pattern})
		}
	}
	return all
}

func (c fairAction) takenBy(action string) bool {
	return action != "" && matches(node(c.pattern), action)
}

func (m *system) enables(s int, c fairAction) bool {
	return slices.ContainsFunc(m.from[s], func(t transition) bool { return c.takenBy(t.action) })
}

func (m *system) where(test func(s int) bool) (set states) {
	for s := range m.from {
		if test(s) {
			set |= 1 << s
		}
	}
	return set
}

// successors returns the states that the operator of f sees after s.
func (m *system) successors(f *tree, s int) (set states) {
	modal := f.is("box", "dia")
	if m.from[s] == nil && !modal {
		return 1 << s
	}
	for _, t := range m.from[s] {
		if !modal || matches(f.args[0], t.action) {
			set |= 1 << t.to
		}
	}
	return set
}

func fixpoint(set states, step func(states) states) states {
	for next := step(set); next != set; next = step(set) {
		set = next
	}
	return set
}

func connect(op string, first, last bool) bool {
	return op == "not" && !first || op == "and" && first && last || op == "or" && (first || last) || op == "implies" && (!first || last)
}

// eval returns the states in which f is true. It leaves each variable at its fixpoint.
func (m *system) eval(f *tree) states {
	if f.open() {
		return m.define(f)
	}
	text := f.String()
	if _, ok := m.values[text]; !ok {
		m.values[text] = m.define(f)
	}
	return m.values[text]
}

func (m *system) define(f *tree) states {
	all := m.where(func(int) bool { return true })
	some := func(set states) states { return m.where(func(s int) bool { return m.successors(f, s)&set != 0 }) }
	every := func(set states) states { return all &^ some(all&^set) }
	switch {
	case f.variable():
		return m.values[f.op]
	case f.is("true"):
		return all
	case f.is("deadlock"):
		return m.where(func(s int) bool { return m.from[s] == nil })
	case f.args == nil:
		return m.atoms[f.op]
	case f.is("mu", "nu"):
		return fixpoint(map[string]states{"nu": all}[f.op], func(z states) states {
			m.values[f.args[0].op] = z
			return m.eval(f.last())
		})
	case f.is("eg") && m.anyFair():
		return m.somePath(f.paths())
	case f.is("ltl") || f.is("af", "au") && m.anyFair():
		return all &^ m.somePath(node("not", f.paths()))
	}
	first, last := all, m.eval(f.last())
	if f.is("and", "or", "implies", "eu", "au") {
		first = m.eval(f.args[0])
	}
	next := every
	if f.existential() {
		next = some
	}
	switch f.op {
	case "not":
		return all &^ last
	case "ex", "ax", "dia", "box":
		return next(last)
	case "ef", "af", "eu", "au":
		return fixpoint(0, func(z states) states { return last | first&next(z) })
	case "eg", "ag":
		return fixpoint(all, func(z states) states { return last & next(z) })
	}
	return m.where(func(s int) bool { return connect(f.op, first.has(s), last.has(s)) })
}

// somePath returns the states from which a fair path satisfies f. It pairs each
// state with every guess at what is true one step later, and keeps the pairs with
// a path of right guesses that puts no eventuality off for ever.
func (m *system) somePath(f *tree) states {
	var guessed []*tree
	leaves := map[*tree]states{}
	var collect func(*tree)
	collect = func(g *tree) {
		if g.temporal() {
			guessed = append(guessed, g)
		} else if !g.connective() {
			leaves[g] = m.eval(g)
			return
		}
		for _, a := range g.args {
			collect(a)
		}
	}
	collect(f)
	n := len(m.from)
	pairs := n << len(guessed) // guess*n + state
	var sat func(*tree, int) bool
	sat = func(g *tree, pair int) bool {
		if set, ok := leaves[g]; ok {
			return set.has(pair % n)
		} else if g.connective() {
			return connect(g.op, sat(g.args[0], pair), sat(g.last(), pair))
		}
		switch later := pair/n>>slices.Index(guessed, g)&1 != 0; g.op {
		case "f", "u":
			return sat(g.last(), pair) || later && (g.is("f") || sat(g.args[0], pair))
		case "g", "r":
			return sat(g.last(), pair) && (later || g.is("r") && sat(g.args[0], pair))
		default:
			return later
		}
	}
	before := make([][]edge, pairs)
	for pair := range pairs {
		guess := 0
		for i, g := range guessed {
			if g.is("x") && sat(g.last(), pair) || !g.is("x") && sat(g, pair) {
				guess |= 1 << i
			}
		}
		for s, transitions := range m.from {
			if transitions == nil {
				transitions = []transition{{"", s}}
			}
			for _, t := range transitions {
				if t.to == pair%n {
					before[pair] = append(before[pair], edge{guess*n + s, t.action})
				}
			}
		}
	}
	often := []func(edge) bool{func(edge) bool { return true }}
	for _, g := range guessed {
		if !g.is("x") {
			often = append(often, func(e edge) bool { return sat(g, e.from) == sat(g.last(), e.from) })
		}
	}
	for _, condition := range m.fair {
		set := m.eval(condition)
		often = append(often, func(e edge) bool { return set.has(e.from % n) })
	}
	// A path meets a strong condition by taking it often, or by shunning it in the end. Try both.
	var try func(conditions []fairAction, often []func(edge) bool, shunned states) states
	try = func(conditions []fairAction, often []func(edge) bool, shunned states) (found states) {
		if len(conditions) == 0 {
			for pair, live := range recurrent(before, often, func(pair int) bool { return !shunned.has(pair % n) }) {
				if live && sat(f, pair) {
					found |= 1 << (pair % n)
				}
			}
			return found
		}
		c := conditions[0]
		enabled := m.where(func(s int) bool { return m.enables(s, c) })
		if c.strong {
			found = try(conditions[1:], often, shunned|enabled)
		}
		met := func(e edge) bool { return c.takenBy(e.action) || !c.strong && !enabled.has(e.from%n) }
		return found | try(conditions[1:], append(slices.Clip(often), met), shunned)
	}
	return try(m.conditions(), often, 0)
}

// An edge leads to a node of a graph.
type edge struct {
	from   int
	action string
}

// recurrent returns the nodes with a path that in the end keeps to allowed nodes, and has an edge of each kind often.
func recurrent(before [][]edge, often []func(edge) bool, allowed func(node int) bool) []bool {
	live := make([]bool, len(before))
	for node := range live {
		live[node] = allowed(node)
	}
	leading := func(wanted func(edge) bool, through func(node int) bool) []bool {
		leads := make([]bool, len(before))
		var spread func(int, func(edge) bool)
		spread = func(node int, wanted func(edge) bool) {
			for _, e := range before[node] {
				if !leads[e.from] && through(e.from) && wanted(e) {
					leads[e.from] = true
					spread(e.from, often[0])
				}
			}
		}
		for node := range live {
			if live[node] {
				spread(node, wanted)
			}
		}
		return leads
	}
	for changed := true; changed; {
		changed = false
		for _, wanted := range often {
			next := leading(wanted, func(node int) bool { return live[node] })
			live, changed = next, changed || !slices.Equal(live, next)
		}
	}
	return leading(often[0], func(int) bool { return true })
}

// String writes the system as a program.
func (m *system) String() string {
	var b strings.Builder
	for s, transitions := range m.from {
		for _, t := range transitions {
			if m.labelled {
				fmt.Fprintf(&b, "trans(%d, %s, %d). ", s, t.action, t.to)
			} else {
				fmt.Fprintf(&b, "trans(%d, %d). ", s, t.to)
			}
		}
	}
	fmt.Fprintf(&b, "\ninit(S) :- between(0, %d, S), %d >> S /\\ 1 =:= 1.\n", len(m.from), m.initial)
	for _, name := range atomNames {
		fmt.Fprintf(&b, "%s(S) :- %d >> S /\\ 1 =:= 1.\n", name, m.atoms[name])
	}
	for _, f := range m.fair {
		fmt.Fprintf(&b, ":- fair(%s).\n", f)
	}
	for _, d := range m.fairActions {
		fmt.Fprintf(&b, ":- %s_fair(%s).\n", map[bool]string{false: "weak", true: "strong"}[d.strong], d.pattern)
	}
	return b.String()
}

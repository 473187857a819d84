package decide

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/graph"
)

// lasso returns a fair accepting path from one of starts: a shortest way to a
// component that has one, and then a loop there.
func (p *product) lasso(starts []state) Run {
	nodes := make([]uint32, len(starts))
	for i, s := range starts {
		nodes[i] = s * p.width
	}
	var path []uint32
	if i := slices.IndexFunc(nodes, func(n uint32) bool { return p.status[n] < leading }); i >= 0 {
		path = []uint32{nodes[i]}
	} else {
		path = p.shortest(nodes, p.edges(func(status int32) bool { return status <= leading }, func(_, to uint32, _ uint64) bool { return p.status[to] < leading }))
	}
	l := p.loopFrom(path[len(path)-1])
	run := Run{Loop: len(path) - 1}
	for _, node := range slices.Concat(path[:run.Loop], l.nodes[:len(l.nodes)-1]) {
		run.States = append(run.States, node/p.width)
	}
	actions := run.tighten(l.actions)
	if len(p.FairActions) > 0 {
		p.actionConditions().describe(&run, actions)
	}
	return run
}

// edges describes to shortest the edges into nodes with an allowed status.
func (p *product) edges(allowed func(status int32) bool, last func(from, to uint32, marks uint64) bool) edgeFunc {
	return func(node uint32, visit func(to uint32)) (uint32, bool) {
		s := node / p.width
		for _, m := range p.moves[node%p.width] {
			for _, t := range p.next(s) {
				if to := t*p.width + m.to; m.guard.has(s) && allowed(p.status[to]) {
					if last(node, to, m.marks|p.fairMarks(s)) {
						return to, true
					}
					visit(to)
				}
			}
		}
		return 0, false
	}
}

// A loop is a cycle in the making. It goes to the nearest edge that pays one of its
// debts, and home when it has none. A debt is paid only once, so it ends.
type loop struct {
	*product
	nodes   []uint32
	actions []graph.Action  // of each step
	missing uint64          // the acceptance sets that it has not passed
	owed    map[uint32]bool // the conditions that it would neglect, were it to end now
	taken   map[uint32]bool
}

// anyAction is that of a step whose action does not matter, or that only repeats a state.
const anyAction = ^graph.Action(0)

func (p *product) loopFrom(home uint32) *loop {
	l := &loop{product: p, missing: p.all, owed: map[uint32]bool{}, taken: map[uint32]bool{}}
	within := func(status int32) bool { return status == p.status[home] }
	for l.arrive(home); l.inDebt() || len(l.nodes) == 1 || l.nodes[len(l.nodes)-1] != home; {
		leg := p.shortest(l.nodes[len(l.nodes)-1:], p.edges(within, func(from, to uint32, marks uint64) bool {
			if !l.inDebt() {
				return to == home
			}
			pays := marks&l.missing != 0 || l.pays(from/p.width, to/p.width)
			if pays {
				l.missing &^= marks
			}
			return pays
		}))
		for i, node := range leg[1:] {
			l.step(leg[i]/p.width, node/p.width)
			l.arrive(node)
		}
	}
	return l
}

func (l *loop) inDebt() bool { return l.missing != 0 || len(l.owed) > 0 }

// pays reports whether a step from s to t can take a condition that is owed, or disables a weak one.
func (l *loop) pays(s, t state) bool {
	if len(l.owed) == 0 {
		return false
	}
	if _, paid := l.best(s, t); paid > 0 {
		return true
	}
	enabled := l.matched.enabledIn(t)
	for k := range l.owed {
		if l.excused(k, enabled) {
			return true
		}
	}
	return false
}

// excused reports whether a condition is weak, and not among those enabled.
func (l *loop) excused(k uint32, enabled []uint32) bool {
	_, is := slices.BinarySearch(enabled, k)
	return !is && !l.matched.list[k].Strong
}

// best returns the action from s to t that takes most of the conditions that are owed, and how many.
func (l *loop) best(s, t state) (action graph.Action, paid int) {
	action, paid = anyAction, -1
	to, by := l.matched.From(s)
	for i, a := range by {
		if to[i] != t {
			continue
		}
		n := 0
		for _, k := range l.matched.takenBy[a] {
			if l.owed[k] {
				n++
			}
		}
		if n > paid {
			action, paid = a, n
		}
	}
	return action, paid
}

func (l *loop) step(s, t state) {
	action := anyAction
	if len(l.FairActions) > 0 {
		action, _ = l.best(s, t)
	}
	if l.actions = append(l.actions, action); action != anyAction {
		for _, k := range l.matched.takenBy[action] {
			l.taken[k] = true
			delete(l.owed, k)
		}
	}
}

// arrive adds a node. A weak condition is owed while all the nodes enable it, and a strong one if any does.
func (l *loop) arrive(node uint32) {
	if l.nodes = append(l.nodes, node); len(l.FairActions) == 0 {
		return
	}
	cs := l.actionConditions()
	enabled := cs.enabledIn(node / l.width)
	maps.DeleteFunc(l.owed, func(k uint32, _ bool) bool { return l.excused(k, enabled) })
	for _, k := range enabled {
		if !l.taken[k] && (cs.list[k].Strong || len(l.nodes) == 1) {
			l.owed[k] = true
		}
	}
}

// tighten shortens a lasso without changing the loop that it repeats, and returns what is left of
// that loop's actions. An automaton may go round a cycle of states more than once, or join it late.
func (r *Run) tighten(actions []graph.Action) []graph.Action {
	cycle := r.States[r.Loop:]
	for period := 1; period < len(cycle); period++ {
		rest := len(cycle) - period
		if len(cycle)%period == 0 && slices.Equal(cycle[period:], cycle[:rest]) && slices.Equal(actions[period:], actions[:rest]) {
			r.States, actions = r.States[:r.Loop+period], actions[:period]
			break
		}
	}
	back := 0
	for ; r.Loop > 0 && r.States[r.Loop-1] == r.States[len(r.States)-1]; back++ {
		r.Loop, r.States = r.Loop-1, r.States[:len(r.States)-1]
	}
	first := len(actions) - back%len(actions)
	return slices.Concat(actions[first:], actions[:first])
}

// A Turn says how a loop treats a condition that it enables. It counts states from the start of the loop.
type Turn struct {
	Condition
	Enabled, Taken []int // the states that enable it, and those whose step takes it
}

// describe gives a lasso the actions of its loop, and what they do for each condition.
func (cs *conditions) describe(run *Run, actions []graph.Action) {
	turns := map[uint32]Turn{}
	for i, s := range run.States[run.Loop:] {
		if actions[i] == anyAction {
			continue
		}
		run.Cycle = append(run.Cycle, cs.terms[actions[i]])
		for _, k := range cs.enabledIn(s) {
			t := Turn{cs.list[k], append(turns[k].Enabled, i), turns[k].Taken}
			if slices.Contains(cs.takenBy[actions[i]], k) {
				t.Taken = append(t.Taken, i)
			}
			turns[k] = t
		}
	}
	run.Turns = slices.SortedFunc(maps.Values(turns), func(a, b Turn) int {
		if a.Directive != b.Directive {
			return a.Directive - b.Directive
		}
		return term.Compare(a.Pattern, b.Pattern)
	})
}

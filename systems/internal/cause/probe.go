package cause

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform/statement"
)

// The bounds on a probe. The engine polls every few thousand calls.
const (
	loadPolls  = 2000
	queryPolls = 100
	maxWork    = 20_000_000 // symbols of all the goals, with pollWork for each poll of a long one
	pollWork   = 20_000
	maxMemory  = 256 << 20
	maxDepth   = 4 // at which lists are looked for in a state
)

// A probe tries goals in the states of a run, and in states that differ from them.
type probe struct {
	ctx    context.Context
	file   *statement.File
	engine *engine.Engine
	states []term.Term
	work   int

	// A list holds processes if it is the whole state, or has the same length all along the run.
	processes, collections []place
}

// newProbe returns nil if the engine cannot load the file, or if names do not tell its predicates apart.
func newProbe(ctx context.Context, file *statement.File, states []term.Term) *probe {
	if written.Ambiguous(file) {
		return nil
	}
	p := &probe{ctx: ctx, file: file, engine: engine.New(engine.Options{Memory: maxMemory}), states: states}
	p.engine.Ops().Adopt(file.Ops)
	if p.engine.Load(budget.Ration(ctx, loadPolls), file.Clauses) != nil {
		p.engine.Close()
		return nil
	}
	p.engine.Forbid(engine.Changes | engine.Chance)
	p.findLists(nil, states)
	return p
}

func (p *probe) last() term.Term { return p.states[len(p.states)-1] }

func (p *probe) spent() bool { return p.work > maxWork || p.ctx.Err() != nil }

// step returns the goal for a transition.
func (p *probe) step(from, action, to term.Term) term.Term {
	if trans, _ := p.file.Trans(); trans.Arity == 2 {
		return term.New("trans", from, to)
	}
	return term.New("trans", from, action, to)
}

// first returns the values of a goal's variables in its first answer, or nil if it has none.
func (p *probe) first(goal term.Term) ([]term.Term, error) {
	const overhead, freePolls = 500, 4
	ration := budget.Ration(p.ctx, queryPolls)
	defer func() { p.work += overhead + term.Size(goal) + pollWork*max(0, queryPolls-freePolls-ration.Left) }()
	renamed, old := term.Renumber(goal)
	rows, err := p.engine.Solve(ration, renamed[0])
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if !rows.Next() {
		return nil, rows.Err()
	}
	values := make([]term.Term, term.Span(goal))
	for i, value := range rows.Terms() {
		values[old[i]] = value
	}
	return values, nil
}

// holds counts an error as a failure: the state may be one that the model never meets.
func (p *probe) holds(goal term.Term) bool {
	if p.spent() {
		return false
	}
	answer, _ := p.first(goal)
	return answer != nil
}

// A place is the path of arguments that leads to a list in every state.
type place []int

func (p *probe) findLists(at place, values []term.Term) {
	f, _ := term.FunctorOf(values[0])
	first, _ := term.Items(values[0])
	lists, alike, steady := true, true, len(first) > 0
	for _, value := range values {
		g, _ := term.FunctorOf(value)
		items, tail := term.Items(value)
		lists, alike, steady = lists && tail == term.Nil, alike && g == f, steady && len(items) == len(first)
	}
	switch {
	case lists && (steady || at == nil):
		p.processes = append(p.processes, at)
	case lists:
		p.collections = append(p.collections, at)
	case alike && len(at) < maxDepth:
		for i := range f.Arity {
			args := make([]term.Term, len(values))
			for k, value := range values {
				args[k] = value.(*term.Compound).Arg(i)
			}
			p.findLists(append(slices.Clip(at), i), args)
		}
	}
}

func (at place) items(state term.Term) []term.Term {
	for _, i := range at {
		state = state.(*term.Compound).Arg(i)
	}
	items, _ := term.Items(state)
	return items
}

func (at place) replace(state, list term.Term) term.Term {
	if len(at) == 0 {
		return list
	}
	args := term.Args(state)
	args[at[0]] = at[1:].replace(args[at[0]], list)
	return term.New(state.(*term.Compound).Name(), args...)
}

// fewest returns some of n things that are enough, and of which none could be spared when it was tried.
// All of them together must be enough.
func fewest(n int, enough func(kept []bool) bool) []bool {
	kept := slices.Repeat([]bool{true}, n)
	var spare func(part []bool)
	spare = func(part []bool) {
		if clear(part); len(part) == 0 || enough(kept) {
			return
		}
		for i := range part {
			part[i] = true
		}
		if half := len(part) / 2; half > 0 {
			spare(part[half:])
			spare(part[:half])
		}
	}
	spare(kept)
	return kept
}

// neededItems returns what a test needs in the sets and queues of a state.
func (p *probe) neededItems(state term.Term, holds func(state term.Term) bool) (needed []term.Term) {
	if p.collections == nil || !holds(state) {
		return nil
	}
	for _, at := range p.collections {
		items := at.items(state)
		chosen := func(kept []bool) (some []term.Term) {
			for i, item := range items {
				if kept[i] {
					some = append(some, item)
				}
			}
			return some
		}
		left := chosen(fewest(len(items), func(kept []bool) bool { return holds(at.replace(state, term.List(chosen(kept)...))) }))
		state, needed = at.replace(state, term.List(left...)), append(needed, left...)
	}
	return needed
}

// neededProcesses returns the processes that a test needs in the last state. Another can be put back as it
// started, and can be replaced by a term that means nothing, unless the test looks at every process.
func (p *probe) neededProcesses(holds func(state term.Term) bool) (needed []int) {
	for _, at := range p.processes {
		now := at.items(p.last())
		blank := slices.Repeat([]term.Term{term.Atom("$other")}, len(now))
		start := append(at.items(p.states[0]), blank...)
		with := func(kept []bool, others []term.Term) bool {
			mixed := slices.Clone(now)
			for i := range mixed {
				if !kept[i] {
					mixed[i] = others[i]
				}
			}
			return holds(at.replace(p.last(), term.List(mixed...)))
		}
		kept := fewest(len(now), func(kept []bool) bool { return with(kept, blank) && with(kept, start) })
		if len(now) > 2 && !slices.Contains(kept, false) {
			kept = fewest(len(now), func(kept []bool) bool { return with(kept, start) })
		}
		for i := range kept {
			if kept[i] {
				needed = append(needed, i+1)
			}
		}
	}
	return needed
}

// namedIn returns the processes that symmetric/1 finds among the arguments of a message.
func (p *probe) namedIn(item term.Term) (processes []int) {
	f, _ := term.FunctorOf(item)
	for _, directive := range p.file.Symmetric {
		for form := range written.Parts(directive.Term) {
			if g, _ := term.FunctorOf(form); g != f {
				continue
			}
			for i, arg := range term.Args(item) {
				if n, ok := arg.(term.Int); ok && n > 0 && term.Args(form)[i] == term.Atom("id") {
					processes = append(processes, int(n))
				}
			}
		}
	}
	return processes
}

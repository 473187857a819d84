package decide

import (
	"slices"

	"github.com/pleat/pleat/systems/internal/buchi"
	"github.com/pleat/pleat/systems/internal/formula"
)

// A product runs an automaton along the graph's paths. Its node for state s and
// automaton state q is s*width + q. Each fairness condition is one more
// acceptance set.
type product struct {
	*Checker
	width   uint32
	moves   [][]move
	fair    []set
	all     uint64 // the marks
	hopeful bool
	// status is 0 for a node not yet visited, its place on the stack plus one
	// while its component is open, and then one of the values below.
	status     []int32
	components int32
	self       [1]state
}

const (
	rejecting = -1 // no accepting path starts here
	leading   = -2 // one does, but it leaves this component
	// Each component with an accepting cycle has a value of its own below these.
)

// A move is an edge of the automaton, with the states in which it may be taken.
type move struct {
	guard set
	to    uint32
	marks uint64
}

func (c *Checker) newProduct(a *buchi.Automaton, hopeful bool) *product {
	n := c.graph.Len()
	c.afford(n*len(a.Edges), 32)
	p := &product{Checker: c, width: uint32(len(a.Edges)), all: 1<<a.Sets - 1, hopeful: hopeful, components: leading}
	p.status = make([]int32, n*len(a.Edges))
	for i, f := range c.Fair {
		p.fair, p.all = append(p.fair, c.bound(goal{f, true}, hopeful)), p.all|1<<(buchi.MaxSets+i)
	}
	guards := 0
	for _, edges := range a.Edges {
		var moves []move
		guards += len(edges)
		c.afford(guards, n/8)
		for _, e := range edges {
			guard := newSet(n).not()
			for _, l := range e.Guard {
				guard = guard.and(c.bound(goal{l.Formula, l.Value}, hopeful))
			}
			moves = append(moves, move{guard, uint32(e.To), e.Marks})
		}
		p.moves = append(p.moves, moves)
	}
	return p
}

// search returns the states from which f's automaton accepts a fair path. For
// the claim itself it looks from the initial states only.
func (c *Checker) search(f *formula.Formula, hopeful bool) set {
	p := c.newProduct(c.Automata[f], hopeful)
	if !hopeful {
		c.products[f] = p
	}
	return setOf(c.graph.Len(), func(s state) bool {
		return (f != c.Formula || int(s) < c.graph.Initial()) && p.accepts(s)
	})
}

func (p *product) fairMarks(s state) (marks uint64) {
	for i, fair := range p.fair {
		if fair.has(s) {
			marks |= 1 << (buchi.MaxSets + i)
		}
	}
	return marks
}

// next returns the successors of s, valid until the next call.
func (p *product) next(s state) []state {
	if p.frontier(s) {
		return nil
	}
	if next := p.graph.Successors().Of(s); len(next) > 0 {
		return next
	}
	p.self[0] = s
	return p.self[:]
}

// A root stands for a component that is still open.
type root struct {
	place          int32
	cyclic, leads  bool
	marks, entered uint64 // of the edges within it, and of the edge into it
}

// accepts reports whether an accepting path starts in s. It is Couvreur's
// path-based search for components, run to the end so that the next call can
// build on it.
func (p *product) accepts(start state) bool {
	type frame struct{ node, move, successor uint32 }
	var calls []frame
	var roots []root
	var open []uint32
	enter := func(node uint32, marks uint64) {
		p.tick()
		open = append(open, node)
		p.status[node] = int32(len(open))
		calls, roots = append(calls, frame{node: node}), append(roots, root{place: int32(len(open)), entered: marks})
	}
	if p.status[start*p.width] == 0 {
		enter(start*p.width, 0)
	}
search:
	for len(calls) > 0 {
		f := &calls[len(calls)-1]
		s := f.node / p.width
		moves, next, fair := p.moves[f.node%p.width], p.next(s), p.fairMarks(s)
		for ; int(f.move) < len(moves); f.move, f.successor = f.move+1, 0 {
			m := &moves[f.move]
			if !m.guard.has(s) {
				continue
			}
			if next == nil && p.hopeful {
				roots[len(roots)-1].leads = true
			}
			for int(f.successor) < len(next) {
				to := next[f.successor]*p.width + m.to
				f.successor++
				switch status := p.status[to]; {
				case status == 0:
					enter(to, m.marks|fair)
					continue search
				case status > 0:
					roots = mergeDownTo(roots, status, m.marks|fair)
				case status != rejecting:
					roots[len(roots)-1].leads = true
				}
			}
		}
		r := roots[len(roots)-1]
		calls = calls[:len(calls)-1]
		if r.place != p.status[f.node] {
			continue
		}
		status := p.verdict(r)
		for _, node := range open[r.place-1:] {
			p.status[node] = status
		}
		if open, roots = open[:r.place-1], roots[:len(roots)-1]; status != rejecting && len(roots) > 0 {
			roots[len(roots)-1].leads = true
		}
	}
	return p.status[start*p.width] != rejecting
}

// mergeDownTo joins the components that an edge back to place has put on one cycle.
func mergeDownTo(roots []root, place int32, marks uint64) []root {
	top, leads := len(roots)-1, false
	for ; roots[top].place > place; top-- {
		marks, leads = marks|roots[top].marks|roots[top].entered, leads || roots[top].leads
	}
	r := &roots[top]
	r.marks, r.cyclic, r.leads = r.marks|marks, true, r.leads || leads
	return roots[:top+1]
}

func (p *product) verdict(r root) int32 {
	switch {
	case r.cyclic && r.marks == p.all:
		p.components--
		return p.components
	case r.leads:
		return leading
	}
	return rejecting
}

// lasso returns an accepting path from one of starts: a shortest way to an
// accepting component, then a cycle there through each acceptance set.
func (p *product) lasso(starts []state) Run {
	nodes := make([]uint32, len(starts))
	for i, s := range starts {
		nodes[i] = s * p.width
	}
	var path []uint32
	if i := slices.IndexFunc(nodes, func(n uint32) bool { return p.status[n] < leading }); i >= 0 {
		path = []uint32{nodes[i]}
	} else {
		path = p.shortest(nodes, p.edges(func(status int32) bool { return status <= leading }, func(to uint32, _ uint64) bool { return p.status[to] < leading }))
	}
	loop, home := len(path)-1, path[len(path)-1]
	within := func(status int32) bool { return status == p.status[home] }
	for missing := p.all; missing != 0 || len(path) == loop+1 || path[len(path)-1] != home; {
		leg := p.shortest(path[len(path)-1:], p.edges(within, func(to uint32, marks uint64) bool {
			if marks&missing == 0 && (missing != 0 || to != home) {
				return false
			}
			missing &^= marks
			return true
		}))
		path = append(path, leg[1:]...)
	}
	run := Run{Loop: loop}
	for _, node := range path[:len(path)-1] {
		run.States = append(run.States, node/p.width)
	}
	return run
}

// edges describes to shortest the edges into nodes with an allowed status.
func (p *product) edges(allowed func(status int32) bool, last func(to uint32, marks uint64) bool) edgeFunc {
	return func(node uint32, visit func(to uint32)) (uint32, bool) {
		s := node / p.width
		for _, m := range p.moves[node%p.width] {
			for _, t := range p.next(s) {
				if to := t*p.width + m.to; m.guard.has(s) && allowed(p.status[to]) {
					if last(to, m.marks|p.fairMarks(s)) {
						return to, true
					}
					visit(to)
				}
			}
		}
		return 0, false
	}
}

package decide

import (
	"github.com/pleat/pleat/systems/internal/buchi"
	"github.com/pleat/pleat/systems/internal/formula"
)

// A product runs an automaton along the graph's paths. Its node for state s and
// automaton state q is s*width + q. Each condition of fair/1 is one more
// acceptance set.
type product struct {
	*Checker
	width   uint32
	moves   [][]move
	fair    []set
	all     uint64 // the marks
	hopeful bool
	// status is, for a node whose component is open, its place on the stack plus
	// one. Before and after, it is one of the values below.
	status []int32
	self   [1]state
}

const (
	unvisited = 0
	rejecting = -1 // no accepting path starts here
	leading   = -2 // one does, but it leaves this component
)

// own returns the status of a component with a fair accepting cycle, which no other has.
func own(nodes []uint32) int32 { return leading - 1 - int32(nodes[0]) }

func (p *product) setStatus(nodes []uint32, status int32) {
	for _, node := range nodes {
		p.status[node] = status
	}
}

// A move is an edge of the automaton, with the states in which it may be taken.
type move struct {
	guard set
	to    uint32
	marks uint64
}

func (c *Checker) newProduct(a *buchi.Automaton, hopeful bool) *product {
	n := c.graph.Len()
	c.afford(n*len(a.Edges), 32)
	p := &product{Checker: c, width: uint32(len(a.Edges)), all: 1<<a.Sets - 1, hopeful: hopeful}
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

// accepts reports whether a fair accepting path starts in s.
func (p *product) accepts(s state) bool {
	p.components(s*p.width, p.judge)
	return p.status[s*p.width] != rejecting
}

// components is Couvreur's path-based search, run to the end so that the next call can build on it.
// Each component goes to judge, which gives its nodes a status, and reports whether a path from them is accepted.
func (p *product) components(start uint32, judge func(nodes []uint32, r root) bool) {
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
	if p.status[start] == unvisited {
		enter(start, 0)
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
				case status == unvisited:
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
		accepted := judge(open[r.place-1:], r)
		if open, roots = open[:r.place-1], roots[:len(roots)-1]; accepted && len(roots) > 0 {
			roots[len(roots)-1].leads = true
		}
	}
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

// accepting reports whether a component has a cycle through every acceptance set.
func (p *product) accepting(r root) bool { return r.cyclic && r.marks == p.all }

func (p *product) judge(nodes []uint32, r root) (accepted bool) {
	if p.accepting(r) {
		p.setStatus(nodes, own(nodes))
		accepted = len(p.FairActions) == 0 || p.refine(nodes)
	}
	rest := int32(rejecting)
	if accepted = accepted || r.leads; accepted {
		rest = leading
	}
	for _, node := range nodes {
		if p.status[node] >= leading {
			p.status[node] = rest
		}
	}
	return accepted
}

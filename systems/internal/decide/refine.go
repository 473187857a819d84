package decide

import "slices"

// Fairness on actions is a Streett condition, and is decided on the components of the product.
//
// A cycle through all of a component takes every condition that any cycle in it can. If that
// cycle neglects a weak condition, so do all the others. If it neglects a strong one, a fair
// cycle must keep out of the nodes that enable it. Those are removed, and what is left is split
// into components again. Each pass is linear, however many conditions there are, and there is
// one pass more than there are strong conditions at most.

// A tally is what a component does with a condition.
type tally struct {
	enabled int    // in how many nodes
	last    uint32 // the last of those
	taken   bool
}

// refine gives a status of its own to each largest part of an accepting
// component that has a fair cycle through it, and reports whether there is one.
func (p *product) refine(component []uint32) (fair bool) {
	var pending [][]uint32
	add := func(nodes []uint32, r root) bool {
		if p.accepting(r) {
			p.setStatus(nodes, own(nodes))
			pending = append(pending, slices.Clone(nodes))
		} else {
			p.setStatus(nodes, rejecting)
		}
		return false
	}
	for pending = [][]uint32{component}; len(pending) > 0; {
		part := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		kept := p.mayBeFair(part)
		if len(kept) == len(part) {
			fair = true
			continue
		}
		// Every edge out of the part leads to a closed node, so the search keeps within it.
		p.setStatus(part, rejecting)
		p.setStatus(kept, unvisited)
		for _, node := range kept {
			p.components(node, add)
		}
	}
	return fair
}

// mayBeFair returns the nodes of a component that no neglected condition rules out.
func (p *product) mayBeFair(nodes []uint32) (kept []uint32) {
	cs := p.actionConditions()
	var enabled []uint32
	for _, node := range nodes {
		p.tick()
		s := node / p.width
		to, by := cs.From(s)
		for i, action := range by {
			for _, k := range cs.takenBy[action] {
				t := &p.tallies[k]
				if t.enabled == 0 {
					enabled = append(enabled, k)
				}
				if t.enabled == 0 || t.last != node {
					t.enabled, t.last = t.enabled+1, node
				}
				t.taken = t.taken || slices.ContainsFunc(p.moves[node%p.width], func(m move) bool {
					return m.guard.has(s) && p.status[to[i]*p.width+m.to] == p.status[node]
				})
			}
		}
	}
	weak := func(k uint32) bool { return !p.tallies[k].taken && p.tallies[k].enabled == len(nodes) }
	strong := func(k uint32) bool { return !p.tallies[k].taken && cs.list[k].Strong }
	switch {
	case slices.ContainsFunc(enabled, weak):
	case slices.ContainsFunc(enabled, strong):
		kept = slices.DeleteFunc(slices.Clone(nodes), func(node uint32) bool {
			_, by := cs.From(node / p.width)
			return slices.ContainsFunc(by, func(action uint32) bool { return slices.ContainsFunc(cs.takenBy[action], strong) })
		})
	default:
		kept = nodes
	}
	for _, k := range enabled {
		p.tallies[k] = tally{}
	}
	return kept
}

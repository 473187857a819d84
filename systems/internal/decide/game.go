package decide

import (
	"slices"

	"github.com/pleat/pleat/systems/internal/formula"
)

// A game decides a closed mu or nu. At the node for a state and a subgoal, the
// prover picks the next node if the subgoal is existential, and otherwise the
// refuter does. A player who cannot move loses. An endless play is the prover's if
// the outermost fixpoint that it keeps returning to is a greatest one. The refuter
// wins wherever the frontier hides the answer.
//
// The node for state s and position i is s*len(positions) + i.
type game struct {
	*Checker
	positions []position
	width     uint32
	choice    []uint32 // the winner's move at each node
	left      []int32  // moves of the other player that have not been attracted yet
}

type player uint8

const (
	prover player = iota // wins by even priorities
	refuter
)

type position struct {
	goal
	closed   set // for a subformula with no free variable, the states where the goal is sure
	modal    bool
	priority int
	to, from []uint32
}

func (c *Checker) play(g goal) set {
	gm := &game{Checker: c}
	gm.add(g, map[*formula.Formula]uint32{})
	gm.width = uint32(len(gm.positions))
	size := c.graph.Len() * len(gm.positions)
	c.afford(size, 16)
	gm.choice, gm.left = make([]uint32, size), make([]int32, size)

	arena := setOf(size, func(uint32) bool { return true })
	var won [2]set
	for _, p := range []player{prover, refuter} {
		won[p] = gm.attract(p, setOf(size, func(n uint32) bool { return arena.has(n) && gm.stuck(n) && gm.owner(n) != p }), arena)
		arena = arena.minus(won[p])
	}
	proved := won[prover].or(gm.solve(arena)[prover])
	gm.left = nil
	for _, p := range gm.positions {
		if p.closed == nil {
			c.games[p.goal] = gm
		}
	}
	return setOf(c.graph.Len(), func(s state) bool { return proved.has(s * gm.width) })
}

// add makes the positions of a subgoal, and returns the first and their highest priority.
func (gm *game) add(g goal, binders map[*formula.Formula]uint32) (index uint32, priority int) {
	index, f := uint32(len(gm.positions)), g.formula
	gm.positions = append(gm.positions, position{goal: g, modal: f.Op >= formula.EX && f.Op != formula.Mu && f.Op != formula.Nu && f.Op != formula.Var})
	link := func(to uint32) {
		gm.positions[index].to = append(gm.positions[index].to, to)
		gm.positions[to].from = append(gm.positions[to].from, index)
	}
	if f.Free == nil && index > 0 {
		gm.positions[index].closed = gm.sure(g)
		return index, 0
	}
	binders[f] = index
	if f.Op == formula.Var {
		link(binders[f.Binder])
	}
	for i := range f.Args {
		to, inner := gm.add(g.arg(i), binders)
		link(to)
		priority = max(priority, inner)
	}
	if f.Op == formula.Mu || f.Op == formula.Nu {
		greatest := (f.Op == formula.Nu) == g.value
		if priority = max(priority, 1); (priority%2 == 0) != greatest {
			priority++
		}
		gm.positions[index].priority = priority
	}
	return index, priority
}

func (gm *game) split(node uint32) (state, *position) {
	return node / gm.width, &gm.positions[node%gm.width]
}

func (gm *game) owner(node uint32) player {
	switch s, p := gm.split(node); {
	case p.closed != nil:
		if p.closed.has(s) {
			return refuter
		}
	case !p.existential() && !(p.modal && gm.frontier(s)):
		return refuter
	}
	return prover
}

// eachMove visits the nodes after one until visit returns false, and reports whether it got to the end.
func (gm *game) eachMove(node uint32, visit func(uint32) bool) bool {
	s, p := gm.split(node)
	if p.closed == nil && p.modal {
		return gm.frontier(s) || gm.eachNext(p.formula, s, func(t state) bool { return visit(t*gm.width + p.to[0]) })
	}
	return !slices.ContainsFunc(p.to, func(i uint32) bool { return !visit(s*gm.width + i) })
}

func (gm *game) stuck(node uint32) bool { return gm.eachMove(node, func(uint32) bool { return false }) }

func (gm *game) eachMoveTo(node uint32, visit func(uint32)) {
	s, p := gm.split(node)
	for _, i := range p.from {
		parent := &gm.positions[i]
		if !parent.modal || stutters(parent.formula) && gm.graph.Deadlock(s) {
			visit(s*gm.width + i)
		}
		if parent.modal {
			before := gm.graph.Predecessors()
			for j, r := range before.Of(s) {
				if before.Matches(s, j, pattern(parent.formula)) {
					visit(r*gm.width + i)
				}
			}
		}
	}
}

// attract returns the nodes of the arena from which p can force a play into target.
func (gm *game) attract(p player, target, arena set) set {
	found, queue := slices.Clone(target), slices.Collect(target.all)
	clear(gm.left)
	for i := 0; i < len(queue); i++ {
		gm.tick()
		to := queue[i]
		gm.eachMoveTo(to, func(from uint32) {
			if !arena.has(from) || found.has(from) {
				return
			}
			if gm.owner(from) == p {
				gm.choice[from] = to
			} else {
				if gm.left[from] == 0 {
					gm.eachMove(from, func(n uint32) bool {
						if arena.has(n) {
							gm.left[from]++
						}
						return true
					})
				}
				if gm.left[from]--; gm.left[from] > 0 {
					return
				}
			}
			found.add(from)
			queue = append(queue, from)
		})
	}
	return found
}

// solve is Zielonka's algorithm. Every node of the arena has a move within it.
func (gm *game) solve(arena set) [2]set {
	won := [2]set{make(set, len(arena)), make(set, len(arena))}
	for !arena.empty() {
		highest, top := 0, make(set, len(arena))
		for n := range arena.all {
			highest = max(highest, gm.positions[n%gm.width].priority)
		}
		for n := range arena.all {
			if gm.positions[n%gm.width].priority == highest {
				top.add(n) // a fixpoint, which has one move
			}
		}
		p := player(highest % 2)
		lost := gm.solve(arena.minus(gm.attract(p, top, arena)))[1-p]
		if lost.empty() {
			won[p] = won[p].or(arena)
			break
		}
		lost = gm.attract(1-p, lost, arena)
		won[1-p], arena = won[1-p].or(lost), arena.minus(lost)
	}
	return won
}

// chosen returns the prover's winning move from an existential goal.
func (gm *game) chosen(at fact) fact {
	i := slices.IndexFunc(gm.positions, func(p position) bool { return p.goal == at.goal })
	s, p := gm.split(gm.choice[at.state*gm.width+uint32(i)])
	return fact{p.goal, s}
}

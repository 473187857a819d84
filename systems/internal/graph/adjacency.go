package graph

// An Adjacency lists the transitions from, or to, each state. Two between the same states count as one.
type Adjacency struct {
	first   []uint32 // where each state's begin, and where the last state's end
	states  []State
	actions []uint32
}

// Of returns the states next to s.
func (a *Adjacency) Of(s State) []State { return a.states[a.first[s]:a.first[s+1]] }

// Matches reports whether the transition to or from Of(s)[i] has an action that
// matches a pattern. Every action matches a negative one.
func (a *Adjacency) Matches(s State, i, pattern int) bool {
	return pattern < 0 || a.actions[int(a.first[s])+i]>>pattern&1 != 0
}

// Successors returns the transitions from the expanded states. It needs [Config.Edges].
func (g *Graph) Successors() *Adjacency { return &g.forward }

// Predecessors returns the transitions to each state.
func (g *Graph) Predecessors() *Adjacency {
	f, b := &g.forward, &g.backward
	if len(b.first) == g.Len()+1 && len(b.states) == len(f.states) {
		return b
	}
	*b = Adjacency{make([]uint32, g.Len()+1), make([]State, len(f.states)), make([]uint32, len(f.actions))}
	for _, t := range f.states {
		b.first[t]++
	}
	for s := range g.Len() {
		b.first[s+1] += b.first[s]
	}
	for s := range State(g.expanded) {
		for i, t := range f.Of(s) {
			b.first[t]--
			b.states[b.first[t]] = s
			if g.config.Actions {
				b.actions[b.first[t]] = f.actions[int(f.first[s])+i]
			}
		}
	}
	return b
}

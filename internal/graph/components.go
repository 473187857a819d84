// Package graph finds the cycles of a directed graph.
package graph

// Components gives found each strongly connected component that root leads to, after
// those that it leads to in turn, and starting with the member that was reached first.
// It asks once for the successors of each node. This is Tarjan's algorithm, with a
// stack of its own since a chain of calls can be as long as a file.
func Components[P comparable](root P, successors func(P) []P, found func(members []P)) {
	type visit struct {
		at, low int // places in open
		todo    []P
	}
	const done = -1
	var open []P
	var path []visit
	place := map[P]int{}
	enter := func(p P) {
		place[p] = len(open)
		path, open = append(path, visit{len(open), len(open), successors(p)}), append(open, p)
	}
	for enter(root); len(path) > 0; {
		v := &path[len(path)-1]
		if len(v.todo) > 0 {
			next := v.todo[0]
			v.todo = v.todo[1:]
			if at, seen := place[next]; !seen {
				enter(next)
			} else if at != done {
				v.low = min(v.low, at)
			}
			continue
		}
		path = path[:len(path)-1]
		if v.low < v.at {
			parent := &path[len(path)-1]
			parent.low = min(parent.low, v.low)
			continue
		}
		for _, p := range open[v.at:] {
			place[p] = done
		}
		found(open[v.at:])
		open = open[:v.at]
	}
}

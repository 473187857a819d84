package flow

import "github.com/pleat/pleat/engine/term"

// Components groups the indexes of atoms, over the variables 0..span-1, so that
// no two groups share a variable.
func Components(atoms []Atom, span int) (groups [][]int) {
	if len(atoms) == 0 {
		return nil
	}
	links := newPartition(span + len(atoms))
	for i, a := range atoms {
		for v := range term.Vars(a.Term) {
			links.join(span+i, int(v))
		}
	}
	numbers := make([]int32, len(links)) // of the groups, from 1, by their representatives
	for i := range atoms {
		number := &numbers[links.find(span+i)]
		if *number == 0 {
			groups = append(groups, nil)
			*number = int32(len(groups))
		}
		groups[*number-1] = append(groups[*number-1], i)
	}
	return groups
}

// Driver chooses the atom to unfold when none is ready. Atoms that consume the same
// variable form a team: unfolding one makes the others ready. It prefers a team
// none of whose variables is merely passed on by some atom, as append/3 passes on
// its second argument, since that atom would grow at each step and never fold.
func Driver(atoms []Atom, span int) int {
	if len(atoms) == 1 {
		return 0
	}
	teams := newPartition(span + len(atoms))
	carried := make([]bool, span)
	for i, a := range atoms {
		if !a.Pred.cuts {
			return i
		}
		for j, arg := range term.Args(a.Term) {
			for v := range term.Vars(arg) {
				if a.Pred.shrinks[j] {
					teams.join(span+i, int(v))
				} else {
					carried[v] = true
				}
			}
		}
	}
	blocked := make([]bool, len(teams))
	for v, is := range carried {
		if is {
			blocked[teams.find(v)] = true
		}
	}
	for i := range atoms {
		if !blocked[teams.find(span+i)] {
			return i
		}
	}
	return 0
}

// A partition is a union-find structure over 0..n-1.
type partition []int32

func newPartition(n int) partition {
	p := make(partition, n)
	for i := range p {
		p[i] = int32(i)
	}
	return p
}

func (p partition) find(i int) int {
	for int(p[i]) != i {
		p[i] = p[p[i]]
		i = int(p[i])
	}
	return i
}

func (p partition) join(i, j int) { p[p.find(i)] = int32(p.find(j)) }

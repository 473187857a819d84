package cube

import "github.com/pleat/pleat/internal/search/cubes/internal/model"

// Other is the index of a universal literal, which says of an enumerated array
// that the mask allows its value at every process but those of the cube.
//
// Without such literals a cube that holds of a state also holds when processes are
// added. So no set of cubes could say that some process has the only copy of a value.
const Other = MaxProcs

// Universal reports whether an atom is about all other processes. Its literals
// cannot be negated, and they are all true if there is no other process.
func (a *Atom) Universal() bool { return a.Uses == 1<<Other }

// At returns what a universal literal says of one of the other processes.
func (s *Space) At(l Literal, p int) Literal {
	return s.Value(model.Cell{Var: l.A.Var, At: [2]model.Proc{model.Proc(p)}}, l.Mask)
}

// spread returns c's literals, with the universal ones taken at the processes from c.Procs to n-1.
func (s *Space) spread(c Cube, n int) []Literal {
	literals := make([]Literal, 0, len(c.Literals))
	for _, l := range c.Literals {
		if !l.Universal() {
			literals = append(literals, l)
			continue
		}
		for p := c.Procs; p < n; p++ {
			literals = append(literals, s.At(l, p))
		}
	}
	return literals
}

// ofOthers returns the universal literals of the case at hand. f is the formula whose case
// it is, taken at one more process: whatever that says of this one holds of each other.
func (x *Context) ofOthers(f *formula) []Literal {
	var literals []Literal
	for v, array := range x.sys.Vars {
		if array.Dims == 1 && array.Type.Kind == model.Enumerated {
			literals = append(literals, x.Value(model.Cell{Var: v, At: [2]model.Proc{Other}}, 0))
		}
	}
	if f != nil {
		x.satisfy(f, nil, func() bool {
			for i, l := range literals {
				literals[i].Mask |= x.Allowed(x.At(l, x.procs).Atom)
			}
			return true
		})
	}
	for i, l := range literals {
		if l.Mask == 0 {
			// There is no other process, so any mask will do. An empty one would be a contradiction.
			literals[i].Mask = 1
		}
	}
	return literals
}

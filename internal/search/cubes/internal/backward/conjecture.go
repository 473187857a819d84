package backward

import (
	"math/bits"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// conjecture adds simple lemmas about numbers that the samples bear out. Unlike guesses,
// they may speak of cells that no obligation mentions. They cost little unless a cover uses them.
func (s *search) conjecture() {
	for _, law := range s.samples.Laws() {
		s.suppose(s.x.Sign(law, cube.Less|cube.Greater))
	}
	var numbers, places []model.Cell
	for v, x := range s.sys.Vars {
		switch {
		case x.Dims == 2 || x.Dims > 0 && s.sys.Procs > 0:
		case x.Type.Kind.Numeric():
			numbers = append(numbers, model.Cell{Var: v})
		case x.Type.Kind == model.Enumerated:
			places = append(places, model.Cell{Var: v})
		}
	}
	value := func(c model.Cell) linear.Expr { return linear.Variable(cube.VarOf(c)) }
	for i, a := range numbers {
		sums := []linear.Expr{value(a)}
		for _, b := range numbers[:i] {
			if s.sys.Vars[a.Var].Type.Kind == s.sys.Vars[b.Var].Type.Kind {
				sums = append(sums, value(a).Sub(value(b)))
			}
		}
		for _, sum := range sums {
			for _, mask := range [...]uint64{cube.Less | cube.Equal, cube.Less, cube.Greater | cube.Equal, cube.Greater} {
				s.supposeWhere(s.x.Sign(sum, mask), places)
			}
		}
		if s.sys.Vars[a.Var].Dims == 1 {
			s.supposeWhere(s.x.Sign(value(a).Sub(value(model.Cell{Var: a.Var, At: [2]model.Proc{1}})), cube.Equal), places)
		}
	}
}

// supposeWhere conjectures that l is false: always, or else when one of some enumerated
// cells has certain values, at each process that l mentions.
func (s *search) supposeWhere(l cube.Literal, places []model.Cell) {
	if s.suppose(l) {
		return
	}
	for _, place := range places {
		where := func(mask uint64) []cube.Literal {
			literals := []cube.Literal{s.x.Value(place, mask)}
			if l.Uses > 1 && literals[0].Uses != 0 {
				literals = append(literals, s.x.Rename(literals[0], []int{1}))
			}
			return append(literals, l)
		}
		var mask uint64
		for v := range s.sys.Vars[place.Var].Type.Values {
			if s.plausible(s.cubeOf(where(mask | 1<<v))) {
				mask |= 1 << v
			}
		}
		if mask != 0 {
			s.suppose(where(mask)...)
		}
	}
}

// suppose adds a lemma, if it is plausible.
func (s *search) suppose(literals ...cube.Literal) bool {
	c := s.cubeOf(literals)
	plausible := s.plausible(c)
	if plausible {
		s.add(&lemma{Cube: c, parent: &obligation{}})
	}
	return plausible
}

// cubeOf returns the cube with just the processes that some literals need.
func (s *search) cubeOf(literals []cube.Literal) cube.Cube {
	c := cube.Cube{Procs: s.sys.Procs, Literals: literals}
	for _, l := range literals {
		c.Procs = max(c.Procs, bits.Len16(l.Uses))
	}
	return c
}

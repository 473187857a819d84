package cube

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
)

func triples() *Space {
	integer := &shape.Shape{Number: shape.Integer}
	return NewSpace(shape.NewLayout(shape.Construct(term.Atom("p"), integer, integer, integer)))
}

func point(s *Space, v [3]int) shape.State {
	state, _ := s.Read(term.New("p", term.Int(v[0]), term.Int(v[1]), term.Int(v[2])))
	return state
}

// The laws must hold on the lattice that the samples span. Of one with a known basis, they must hold nowhere else.
func TestHullIsTheLatticeOfTheSamples(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		s, origin := triples(), [3]int{r.IntN(5), r.IntN(5), r.IntN(5)}
		basis := [3][3]int{{1 + r.IntN(4), r.IntN(5), r.IntN(5)}, {0, 1 + r.IntN(4), r.IntN(5)}, {0, 0, r.IntN(4)}}
		at := func(k ...int) shape.State {
			v := origin
			for i := range 9 {
				v[i%3] += k[i/3] * basis[i/3][i%3]
			}
			return point(s, v)
		}
		for range 3 {
			s.Add(at(r.IntN(9)-4, r.IntN(9)-4, r.IntN(9)-4))
		}
		for _, k := range [][]int{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
			s.Add(at(k...))
		}
		laws := s.NewHull(nil).Laws()
		for range 50 {
			v := [3]int{r.IntN(9), r.IntN(9), r.IntN(9)}
			a := (v[0] - origin[0]) / basis[0][0]
			b := (v[1] - origin[1] - a*basis[0][1]) / basis[1][1]
			c := (v[2] - origin[2] - a*basis[0][2] - b*basis[1][2]) / max(basis[2][2], 1)
			state := point(s, v)
			lawful := !slices.ContainsFunc(laws, func(law linear.Constraint) bool { return !law.Holds(state.Value) })
			if want := at(a, b, c).Key() == state.Key(); lawful != want {
				t.Fatalf("%v + %v: the laws %v say %v of %v", origin, basis, laws, lawful, v)
			}
		}
	}
}

func TestSupposedSamplesAreNoWitnessesAndCanBeForgotten(t *testing.T) {
	s := triples()
	for i := range 100 {
		s.Add(point(s, [3]int{i, 0, 0}))
	}
	large := Cube{s.Compare(linear.AtMost(linear.Constant(linear.Int(100)), linear.Variable(0)))}
	if s.Sampled(large) {
		t.Fatal("no sample is large")
	}
	s.Suppose(point(s, [3]int{100, 0, 0}))
	if _, sure := s.Witness(large); sure || !s.Sampled(large) {
		t.Error("the large sample is only supposed")
	}
	s.Forget()
	s.Add(point(s, [3]int{-1, 0, 0}))
	if s.Sampled(large) {
		t.Error("the large sample is remembered")
	}
}

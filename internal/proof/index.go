package proof

import (
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// manyFacts is the number from which a goal's facts get an index.
const manyFacts = 64

// A factIndex says where facts may stand. The goals that come from one goal share
// its map, so that a split copies nothing, and each checks what it finds there.
type factIndex struct {
	places map[string][]int // by digest
	known  int              // how many of this goal's facts it has
}

// Find returns the position of a fact identical to atom, or -1.
func (g *Goal) Find(atom term.Term) int {
	if g.Len() < manyFacts {
		return g.kernelGoal.Find(atom)
	}
	g.updateIndex()
	for _, i := range slices.Backward(g.index.places[digest(atom)]) {
		if i < g.Len() && term.Equal(g.Fact(i), atom) {
			return i
		}
	}
	return -1
}

func (g *Goal) updateIndex() {
	x := &g.index
	if x.places == nil {
		x.places = map[string][]int{}
	}
	for ; x.known < g.Len(); x.known++ {
		key := digest(g.Fact(x.known))
		if places := x.places[key]; len(places) == 0 || places[len(places)-1] != x.known {
			x.places[key] = append(places, x.known)
		}
	}
}

// digest is the same for identical atoms, and short however large they are.
func digest(atom term.Term) string {
	const small = 64
	if size := term.Size(atom); size > small {
		return string(terms.Functor(atom).Name) + strconv.Itoa(size)
	}
	return terms.Key(atom)
}

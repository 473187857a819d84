package term_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
)

func randomArgument(r *rand.Rand, depth int) term.Term {
	leaves := []term.Term{term.Var(0), term.Var(1), term.Atom("f"), term.Atom("1"), term.Int(1), term.Int(2), term.Float(1), term.String("1")}
	switch n := r.IntN(len(leaves) + 4*depth); {
	case n < len(leaves):
		return leaves[n]
	case n%2 == 0:
		return term.New("f", randomArgument(r, depth-1))
	}
	return term.New("f", randomArgument(r, depth-1), randomArgument(r, depth-1))
}

// The kernel would lose a case, and so prove too much, if one were left out.
func TestIndexLeavesOutNothingThatUnifies(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	atom := func() term.Term { return term.New("p", randomArgument(r, 3), randomArgument(r, 2)) }
	for range 100 {
		heads := make([]term.Term, r.IntN(300))
		for i := range heads {
			heads[i] = atom()
		}
		index := term.NewIndex(heads)
		for range 30 {
			var u term.Unifier
			u.Unify(term.Var(0), randomArgument(r, 1))
			goal, mark := atom(), u.Mark()
			found := index.Candidates(&u, goal)
			if !slices.IsSorted(found) || len(slices.Compact(slices.Clone(found))) < len(found) {
				t.Fatalf("the candidates are not in order: %v", found)
			}
			for i, head := range heads {
				if u.Unify(goal, term.Shift(head, 2)) && !slices.Contains(found, i) {
					t.Fatalf("%v unifies with %v, but is left out", head, goal)
				}
				u.Undo(mark)
			}
		}
	}
}

func TestIndexFindsOneRowByAnyKey(t *testing.T) {
	var rows []term.Term
	for i := range term.Int(1000) {
		rows = append(rows, term.New("row", term.Atom("same"), term.New("key", i), -i))
	}
	index := term.NewIndex(rows)
	for _, goal := range []term.Term{
		term.New("row", term.Atom("same"), term.New("key", term.Int(7)), term.Var(0)),
		term.New("row", term.Var(0), term.New("key", term.Var(1)), term.Int(-7)),
	} {
		if found := index.Candidates(new(term.Unifier), goal); !slices.Equal(found, []int{7}) {
			t.Errorf("got %d candidates for %v", len(found), goal)
		}
	}
}

package types

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
)

// has is the meaning of a type.
func (s *Store) has(t *Type, x term.Term) bool {
	if n := s.NumberOf(x); t == s.Any || n != NoNumber {
		return t == s.Any || n <= t.Number
	}
	return slices.ContainsFunc(t.With(s.SymbolOf(x)), func(c Case) bool { return slices.EqualFunc(c.Args, term.Args(x), s.has) })
}

func randomTerm(r *rand.Rand, depth int) term.Term {
	switch kind := r.IntN(6); {
	case kind == 0 || depth == 0:
		return []term.Term{term.Nil, term.Atom("a"), term.Int(-1), term.Int(0), term.Int(1)}[r.IntN(5)]
	case kind == 1:
		return term.New("s", randomTerm(r, depth-1))
	case kind == 2:
		return term.New("f", randomTerm(r, depth-1), randomTerm(r, depth-1))
	}
	items := make([]term.Term, r.IntN(4))
	for i := range items {
		items[i] = randomTerm(r, r.IntN(depth))
	}
	return term.List(items...)
}

func TestOperationsKeepTheirMeaning(t *testing.T) {
	for seed := range uint64(300) {
		r, s := rand.New(rand.NewPCG(seed, 4)), NewStore(Precision{Signs: seed%2 == 0, Variants: seed%3 == 0})
		var samples []term.Term
		made := [2]*Type{s.Empty, s.Empty}
		for i := range 8 {
			x := randomTerm(r, 3)
			old := made[i%2]
			samples, made[i%2] = append(samples, x, randomTerm(r, 2)), s.Widen(s.Join(old, s.Of(x, nil)))
			if !s.has(made[i%2], x) || !s.Within(old, made[i%2]) {
				t.Fatalf("seed %d: a union has lost something", seed)
			}
		}
		a, b := made[0], made[1]
		both := s.Meet(a, b)
		if !s.Within(both, a) || !s.Within(both, b) || !s.Within(a, s.WithoutLengths(s.WithoutConstants(a))) {
			t.Fatalf("seed %d: an inclusion is not seen", seed)
		}
		for _, x := range samples {
			if s.has(both, x) != (s.has(a, x) && s.has(b, x)) || s.Within(a, b) && s.has(a, x) && !s.has(b, x) {
				t.Fatalf("seed %d: the intersection or the inclusion is wrong about %v", seed, x)
			}
		}
	}
}

func TestWideningTellsAListFromTheListsInIt(t *testing.T) {
	s := NewStore(Precision{})
	row := func(items ...term.Term) term.Term { return term.New("row", term.List(items...)) }
	one, all := term.Int(1), s.Empty
	for _, x := range []term.Term{term.Nil, term.List(row()), term.List(row(one), row(one, one))} {
		all = s.Widen(s.Join(all, s.Of(x, nil)))
	}
	if !s.has(all, term.List(row(), row(one, one, one), row(), row())) || s.has(all, term.List(one)) || s.has(all, term.List(row(row()))) {
		t.Error("the type is not that of lists of rows of integers")
	}
}

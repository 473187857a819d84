package shape

import (
	"math/rand/v2"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/internal/testprogram"
)

func of(t term.Term) *Shape {
	var args []*Shape
	for _, arg := range term.Args(t) {
		args = append(args, of(arg))
	}
	return Construct(t, args...)
}

func TestAJoinHasAllItsTerms(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var s *Shape
		var all []term.Term
		for range 1 + r.IntN(4) {
			all = append(all, terms.Ground(testprogram.Term(r, 3)))
			s = Join(s, of(all[len(all)-1]))
		}
		l := NewLayout(s)
		for _, want := range all {
			state, ok := l.Read(want)
			if got := l.Term(state); !ok || !new(term.Unifier).Unify(got, want) || s.Bounded() && !term.Ground(got) || Join(s, of(want)) != s {
				t.Fatalf("%v is read as %v, %v in the join of %v", want, got, ok, all)
			}
		}
	}
}

func TestOnlyListsOfOneLengthAreBounded(t *testing.T) {
	a, b := term.Atom("a"), term.Atom("b")
	if !Join(of(term.List(a, a, a)), of(term.List(b, b, b))).Bounded() {
		t.Error("lists of three are unbounded")
	}
	if Join(Join(of(term.Nil), of(term.List(a))), of(term.List(a, a))).Bounded() {
		t.Error("growing lists are bounded")
	}
}

func TestNumeralsAreChoicesUntilTheyMeetANumber(t *testing.T) {
	s := Join(of(term.Int(1)), of(term.Int(2)))
	if fields := NewLayout(s).Fields; len(fields) != 1 || fields[0].Sort != NoNumber {
		t.Errorf("1 or 2 has the fields %v", fields)
	}
	if fields := NewLayout(Join(s, &Shape{Number: Integer})).Fields; len(fields) != 1 || fields[0].Sort != Integer {
		t.Errorf("an integer has the fields %v", fields)
	}
}

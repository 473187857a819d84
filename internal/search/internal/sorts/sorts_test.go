package sorts

import (
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

func TestListsOfTheSameElementsAreOneSort(t *testing.T) {
	x, xs, ys, n := term.Var(0), term.Var(1), term.Var(2), term.Var(3)
	cons := func(head, tail term.Term) term.Term { return term.New(term.Cons, head, tail) }
	sig := Infer([]transform.Clause{
		{Head: term.New("copy", cons(x, xs), cons(x, ys), n), Body: []term.Term{term.New("copy", xs, ys, n)}},
		{Head: term.New("other", cons(x, xs)), Body: []term.Term{term.New("other", xs)}},
	})
	copied, other := sig.Of(term.Functor{Name: "copy", Arity: 3}), sig.Of(term.Functor{Name: "other", Arity: 1})
	if copied[0] != copied[1] || !copied[0].Recursive() {
		t.Error("a list and its copy are not one recursive sort")
	}
	if copied[2].Recursive() || other[0] == copied[0] {
		t.Error("arguments that nothing links are taken for the same lists")
	}
}

package induction

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

func TestRecursionIsFoundByComponent(t *testing.T) {
	const text = `top(X) :- even(X), spin(X), leaf(X).
		even(0). even(s(X)) :- odd(X), leaf(X). odd(s(X)) :- third(X). third(s(X)) :- even(X).
		spin(X) :- spin(X), odd(X). leaf(_).`
	file, err := statement.Read(syntax.Source{Name: "t.pl", Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory()
	if err != nil {
		t.Fatal(err)
	}
	kernel, err := transform.New(theory.Source())
	if err != nil {
		t.Fatal(err)
	}
	p := newProgram(kernel)
	var got []string
	for _, name := range []term.Atom{"top", "even", "odd", "third", "spin", "leaf"} {
		pred := p.of(term.New(name, term.Var(0)))
		got = append(got, fmt.Sprintf("%s %t %t", pred.component.functor.Name, pred.recursive, pred.loops))
	}
	want := []string{"top false false", "even true false", "even true false", "even true false", "spin true true", "leaf false false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

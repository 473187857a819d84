package flow

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/fixture"
)

func analysed(text string) *Program {
	return fixture.Must(New(fixture.Meter(), fixture.Theory(text).Root().Source().Clauses))
}

func (p *Program) atoms(text string) (atoms []Atom, span int) {
	goal := fixture.Term(text)
	for _, t := range term.Flatten(",", goal) {
		atoms = append(atoms, p.Atom(t))
	}
	return atoms, term.Span(goal)
}

const examples = `
	rev([], A, A).
	rev([X|Xs], A, R) :- rev(Xs, [X|A], R).
	even(0).
	even(N) :- N = s(M), odd(M).
	odd(s(N)) :- even(N).
	spin(X) :- spin(X).
	flat(leaf(X), [X]).
	flat(node(L, R), Xs) :- flat(L, A), flat(R, B), append(A, B, Xs).
	bit(0). bit(1).
	start(s(Ps, N)) :- maplist(bit, Ps), even(N).
	stuck(X) :- bit(X), spin(X).
`

func TestReady(t *testing.T) {
	p := analysed(examples)
	const never = -1
	for text, want := range map[string]int{
		"bit(X)": 2, "bit(2)": 0, "start(S)": 1, "spin(a)": never,
		"rev(L, [], R)": never, "rev([a|L], A, R)": 1, "rev([], A, R)": 1,
		"even(N)": never, "even(s(N))": 1, "even(a)": 0,
		"append(X, Y, Z)": never, "append(X, Y, [a|Z])": 2,
	} {
		cases, ready := p.Atom(fixture.Term(text)).Ready(new(term.Unifier))
		if !ready {
			cases = never
		}
		if cases != want {
			t.Errorf("%s: %d cases, want %d", text, cases, want)
		}
	}
}

func TestWhatRecursionDoesToArguments(t *testing.T) {
	p := analysed(examples)
	named := func(name term.Atom, arity int) *Predicate { return p.Predicate(term.Functor{Name: name, Arity: arity}) }
	if rev := named("rev", 3); fmt.Sprint(rev.shrinks, rev.Grows) != "[true false false] [false true false]" {
		t.Errorf("rev shrinks %v and grows %v", rev.shrinks, rev.Grows)
	}
	start := named("start", 1).Functor
	spine := map[term.Functor]bool{{Name: term.Cons, Arity: 2}: true, {Name: "s", Arity: 1}: true}
	if got := p.Spine(start); !maps.Equal(got, spine) {
		t.Errorf("the spine is %v", got)
	}
	if !p.Consumes(start) || p.Consumes(named("stuck", 1).Functor) {
		t.Error("start consumes, and stuck does not")
	}
}

func TestConjunctions(t *testing.T) {
	p := analysed(examples)
	if got := fmt.Sprint(Components(p.atoms("bit(A), even(B), rev(C, A, D), odd(0), spin(D)"))); got != "[[0 2 4] [1] [3]]" {
		t.Errorf("components %s", got)
	}
	if got := fmt.Sprint(Stages(p.atoms("flat(L, A), flat(R, B), append(A, B, Xs)"))); got != "[[2] [0] [1]]" {
		t.Errorf("stages %s", got)
	}
	if got := Driver(p.atoms("member(X, B), append(A, B, C)")); got != 1 {
		t.Errorf("the driver is %d, which would make the second argument of append grow", got)
	}
}

func TestEveryCycleOfCallsIsCut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var text strings.Builder
		for i := range 6 {
			fmt.Fprintf(&text, "p%d(0).\n", i)
			for range r.IntN(3) {
				fmt.Fprintf(&text, "p%d(%s) :- p%d(X).\n", i, []string{"X", "s(X)"}[r.IntN(2)], r.IntN(6))
			}
		}
		p := analysed(text.String())
		cuts := func(q *program.Predicate) bool { return p.of(q).cuts }
		for _, pred := range p.all {
			if pred.cuts && !pred.Recursive() {
				t.Fatalf("%s is marked, but on no cycle:\n%s", pred.Name, &text)
			}
			uncut := program.ReachableWithin(func(q *program.Predicate) bool { return !cuts(q) }, pred.Callees...)
			if slices.Contains(uncut, pred.Predicate) {
				t.Fatalf("%s is on a cycle that is not cut:\n%s", pred.Name, &text)
			}
			if pred.recurses != slices.ContainsFunc(program.Reachable(pred.Callees...), cuts) {
				t.Fatalf("recurses is %t for %s:\n%s", pred.recurses, pred.Name, &text)
			}
		}
	}
}

func TestAnalysisIsLinearInAChain(t *testing.T) {
	var text strings.Builder
	const n = 5000
	for i := range n {
		fmt.Fprintf(&text, "p%d(X) :- p%d(X).\n", i, i+1)
	}
	clauses := fixture.Theory(fmt.Sprintf("%sp%d(a).", &text, n)).Root().Source().Clauses
	if _, err := New(fixture.Meter().Sub(20*n), clauses); err != nil {
		t.Error(err)
	}
	if _, err := New(fixture.Meter().Sub(n), clauses); !errors.Is(err, budget.ErrSteps) {
		t.Errorf("with too few steps: %v", err)
	}
}

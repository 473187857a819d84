package program

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/internal/testprogram"
	"github.com/pleat/pleat/internal/testtext"
	"github.com/pleat/pleat/transform"
)

func named(name term.Atom, arity int) term.Functor { return term.Functor{Name: name, Arity: arity} }

func TestCallGraphAgainstTransitiveClosure(t *testing.T) {
	const n = 7
	r := rand.New(rand.NewPCG(1, 2))
	name := func(i int) term.Atom { return term.Atom(fmt.Sprint("p", i)) }
	for range 500 {
		var clauses []transform.Clause
		var leads [n][n]bool
		for range r.IntN(2 * n) {
			from := r.IntN(n)
			c := transform.Clause{Head: name(from)}
			for range r.IntN(3) {
				to := r.IntN(n)
				c.Body, leads[from][to] = append(c.Body, name(to)), true
			}
			clauses = append(clauses, c)
		}
		holds := map[term.Term]bool{}
		for via := range n {
			for i := range n * n {
				leads[i/n][i%n] = leads[i/n][i%n] || leads[i/n][via] && leads[via][i%n]
			}
			for _, c := range clauses {
				holds[c.Head] = holds[c.Head] || !slices.ContainsFunc(c.Body, func(atom term.Term) bool { return !holds[atom] })
			}
		}
		p := New(FromClauses(clauses))
		for _, i := range r.Perm(n) {
			from := p.Of(name(i))
			reached, barren := Reachable(from), Barren(from)
			for j := range n {
				to, reaches := p.Of(name(j)), i == j || leads[i][j]
				place := func(pred *Predicate) int { return slices.Index(p.Components(), pred.Component) }
				for what, right := range map[string]bool{
					"reachability": slices.Contains(reached, to) == reaches,
					"recursion":    from.Recursive() == leads[i][i],
					"component":    (from.Component == to.Component) == (i == j || leads[i][j] && leads[j][i]),
					"order":        !reaches || place(to) <= place(from),
					"barrenness":   barren[to.Functor] == (reaches && !holds[name(j)]),
				} {
					if !right {
						t.Fatalf("the %s is wrong for p%d and p%d in %v", what, i, j, clauses)
					}
				}
			}
		}
	}
}

// Both forms of the step must find the clauses that plain unification does, with
// the same result, in tables large enough for the index.
func TestResolutionAgainstUnification(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	atom := func() term.Term { return term.New("p", testprogram.Term(r, 3), testprogram.Term(r, 3)) }
	key := func(u *term.Unifier, t term.Term) string {
		renamed, _ := term.Renumber(u.Apply(t))
		return terms.Key(renamed...)
	}
	for range 200 {
		clauses := make([]transform.Clause, r.IntN(4*manyClauses))
		for i := range clauses {
			clauses[i].Head = atom()
		}
		pred := New(FromClauses(clauses)).Predicate(named("p", 2))
		for range 10 {
			goal := atom()
			span := term.Span(goal)
			var want, resolved, met []string
			for i, c := range clauses {
				if u := new(term.Unifier); u.Unify(goal, term.Shift(c.Head, span)) {
					want = append(want, fmt.Sprint(i, key(u, goal)))
				}
				if b := (Bindings{Next: span}); b.Meet(make(term.Subst, term.Span(c.Head)), c.Head, goal) {
					met = append(met, fmt.Sprint(i, key(&b.Unifier, goal)))
				}
			}
			var u term.Unifier
			for c := range pred.Resolve(nil, &u, goal, span) {
				resolved = append(resolved, fmt.Sprint(c.Number, key(&u, goal)))
			}
			if !slices.Equal(resolved, want) || !slices.Equal(met, want) || u.Mark() > 0 {
				t.Fatalf("Resolve gives %q and Meet %q, want %q", resolved, met, want)
			}
		}
	}
}

func TestResolveTakesAStepForEachClauseThatItTries(t *testing.T) {
	pred := New(FromClauses(testprogram.Clauses(t, testtext.Numbered(1000, "f(%d, %d). ", "")))).Predicate(named("f", 2))
	for goal, want := range map[term.Term]int{term.New("f", term.Var(0), term.Int(500)): 1, terms.MostGeneral(pred.Functor): 10} {
		m, n := budget.NewMeter(t.Context()).Sub(10), 0
		for range pred.Resolve(m, new(term.Unifier), goal, 2) {
			n++
		}
		if n != want || (m.Err() != nil) != (want == 10) {
			t.Errorf("%d clauses and %v, want %d", n, m.Err(), want)
		}
	}
}

func TestWhatRecursionTakesApart(t *testing.T) {
	p := NewSolved(FromClauses(testprogram.Clauses(t, `top(X) :- even(X), spin(X), leaf(X).
		even(X) :- X = a, X = b. even(0). even(X) :- X = s(Y), odd(Y), leaf(Y). odd(s(X)) :- even(X).
		spin(X) :- spin(X). leaf(_). link(X) :- top(X).`)))
	for name, want := range map[term.Atom]string{
		"top": "longest 2", "leaf": "longest 1", "link": "longest 3 link",
		"even": "longest 0 descends", "odd": "longest 0 descends link", "spin": "longest 0 loops",
	} {
		pred := p.Predicate(named(name, 1))
		got := fmt.Sprint("longest ", pred.Component.Longest)
		for i, is := range []bool{pred.DescendsOn(0), pred.Loops(), pred.Link()} {
			if is {
				got += []string{" descends", " loops", " link"}[i]
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if even := p.Predicate(named("even", 1)).Clauses; len(even) != 2 || even[1].Number != 2 || len(even[1].Body) != 3 || len(even[1].Calls) != 2 {
		t.Error("a solved clause must keep its number and its whole body")
	}
}

func TestViewsShareOnlyWhatIsComplete(t *testing.T) {
	p := New(FromClauses(testprogram.Clauses(t, "a :- b. b :- c. b :- a. c. d.")))
	stopped := p.View(budget.NewMeter(t.Context()).Sub(4).Spend)
	d := stopped.Of(term.Atom("d"))
	if stopped.Of(term.Atom("a")).Recursive() || !errors.Is(stopped.Err(), budget.ErrSteps) {
		t.Fatalf("loading was not stopped: %v", stopped.Err())
	}
	stopped.Define(named("e", 0), []transform.Clause{{Head: term.Atom("e")}})
	other := p.View(nil)
	if !other.Of(term.Atom("a")).Recursive() || other.Of(term.Atom("d")) != d || other.Of(term.Atom("e")).Clauses != nil {
		t.Error("another view must see all of a, the same d, and no e")
	}
}

func TestChainOfCallsTakesNoStack(t *testing.T) {
	const n = 20_000
	clauses := testprogram.Clauses(t, testtext.Numbered(n, "p%d :- p%d. ", "")+"p20000 :- p0.")
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	if barren := Barren(New(FromClauses(clauses)).Of(term.Atom("p0"))); len(barren) != n+1 {
		t.Errorf("%d predicates are barren", len(barren))
	}
}

func TestGivenLiteralsAreNotEmptyAndNegationsAreLookedThrough(t *testing.T) {
	x := term.Var(0)
	of := func(name term.Atom) term.Term { return term.New(name, x) }
	p := New(FromClauses([]transform.Clause{
		{Head: of("top"), Body: []term.Term{of("small"), transform.Negate(of("none")), transform.Negate(of("pure"))}},
		{Head: of("small"), Body: []term.Term{of(transform.Integer), transform.Negate(term.New(transform.AtMost, term.Int(3), x))}},
		{Head: of("pure")},
	}))
	top := p.Of(of("top"))
	var reached []term.Atom
	for _, pred := range Reachable(top) {
		reached = append(reached, pred.Name)
	}
	if want := []term.Atom{"top", "small", "none", "pure"}; !slices.Equal(reached, want) {
		t.Errorf("top reaches %v, want %v", reached, want)
	}
	if barren := Barren(top); len(barren) != 1 || !barren[named("none", 1)] {
		t.Errorf("only none/1 is barren, not %v", barren)
	}
	pure, negation := p.Of(of("pure")), p.Of(transform.Negate(of("pure")))
	if top.Definite() || p.Of(of("small")).Definite() || negation.Definite() || !pure.Definite() {
		t.Error("only pure/1 is definite")
	}
	if negation.Given != Negation || negation.Negates != pure || top.Clauses[0].Calls[2].Pred != negation {
		t.Error("a negation must have one predicate, which knows what it negates")
	}
}

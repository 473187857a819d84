package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/internal/testprogram"
	"github.com/pleat/pleat/internal/testtext"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

var orders = []Order{Constrained, Newest, Leftmost}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func solver(t *testing.T, o Order, span, steps int) *Solver {
	s := &Solver{Meter: budget.NewMeter(t.Context()), Order: o, Weight: 1}
	s.Reset(span, steps)
	return s
}

func load(t *testing.T, text string) *program.Program {
	return program.New(program.FromClauses(testprogram.Clauses(t, text)))
}

// datalog writes a program on p0..p2 with ground answers, in which anything may recurse.
func datalog(r *rand.Rand) string {
	var text strings.Builder
	for i := range 3 {
		fmt.Fprintf(&text, ":- table p%d/2.\np%[1]d(%d, %d).\n", i, r.IntN(3), r.IntN(3))
		for range r.IntN(3) {
			body := []string{"p%d(X, Z), p%d(Z, Y)", "p%d(Y, X), p%d(Z, Z)", "p%d(X, Z), Y = Z, p%d(_, Y)"}[r.IntN(3)]
			fmt.Fprintf(&text, "p%d(X, Y) :- "+body+".\n", i, r.IntN(3), r.IntN(3))
		}
	}
	return text.String()
}

// record has a kernel check the derivation at which s stands, as a proof of atom.
func record(t *testing.T, clauses []transform.Clause, s *Solver, atom term.Term) {
	rec, err := proof.NewRecorder(transform.Source{Clauses: clauses})
	check(t, err)
	_, g, err := rec.Claim(transform.Clause{Head: atom})
	check(t, err)
	for f := range s.Derivation() {
		_, err := f.Record(rec.Kernel(), g)
		check(t, err)
	}
	check(t, g.Close())
	check(t, rec.Finish())
}

func TestVerdictsAgainstTheTabledEngineAndDerivationsAgainstTheKernel(t *testing.T) {
	r, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 60 {
		text := datalog(r)
		clauses, e := testprogram.Clauses(t, text), engine.New(engine.Options{})
		file, err := statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)})
		check(t, err)
		check(t, e.Load(t.Context(), file.Clauses))
		plain, solved := program.New(program.FromClauses(clauses)), program.NewSolved(program.FromClauses(clauses))
		for i := range 9 {
			atom, want := term.New("p0", term.Int(i/3), term.Int(i%3)), False
			rows, err := e.Solve(t.Context(), atom)
			check(t, err)
			if rows.Next() {
				want = True
			}
			rows.Close()
			judge := func(how string, got Truth) {
				if got != Undecided && got != want {
					t.Fatalf("%s gives %d for %s in\n%s", how, got, syntax.Format(atom), text)
				}
				if got != Undecided {
					seen[fmt.Sprint(how, got)] = true
				}
			}
			judge("BreadthFirst", BreadthFirst(budget.NewMeter(t.Context()).Sub(2000), plain, atom))
			judge("Try", Try(budget.NewMeter(t.Context()).Sub(2000), plain, atom))
			for _, o := range orders {
				s := solver(t, o, 0, 2000)
				got := s.Decide([]*program.Program{plain, solved}[i%2].Atoms(atom))
				judge(fmt.Sprint("order ", o, " "), got)
				if got == True {
					record(t, clauses, s, atom)
				}
			}
		}
		check(t, e.Close())
	}
	if len(seen) != 2*(2+len(orders)) {
		t.Errorf("each way should give both verdicts: %q", slices.Sorted(maps.Keys(seen)))
	}
}

func TestEnumerationIsFairAndGivesEachSolutionOnce(t *testing.T) {
	p := load(t, "n(s(X)) :- n(X). n(0).")
	for _, o := range []Order{Constrained, Newest} {
		var sizes []int
		s := solver(t, o, 2, 10_000)
		s.Enumerate(p.Atoms(term.New("n", term.Var(0)), term.New("n", term.Var(1))), 5, func() bool {
			sizes = append(sizes, term.Size(s.Apply(term.Var(0)))+term.Size(s.Apply(term.Var(1))))
			return false
		})
		if want := []int{2, 3, 3, 4, 4, 4, 5, 5, 5, 5}; !slices.Equal(sizes, want) {
			t.Errorf("order %d gives pairs of sizes %v, want %v", o, sizes, want)
		}
	}
}

func TestFactsAndAnchoredOffers(t *testing.T) {
	p := load(t, "p(z). q(z).")
	a, b, x := term.Atom("a"), term.Atom("b"), term.Var(0)
	claim := p.Prepare(transform.Clause{Head: term.New("q", x), Body: []term.Term{term.New("p", x)}}, nil)
	for goal, want := range map[term.Term]Truth{term.New("p", b): True, term.New("q", a): True, term.New("q", b): False} {
		s := solver(t, Constrained, 0, 100)
		s.Facts = map[*program.Predicate][]term.Term{p.Of(claim.Body[0]): {term.New("p", a), term.New("p", b)}}
		s.Offers = map[*program.Predicate][]Offer{p.Of(claim.Head): {{claim, claim.Body[0], term.New("p", a)}}}
		if got := s.Decide(p.Atoms(goal)); got != want {
			t.Errorf("%s: got %d, want %d", syntax.Format(goal), got, want)
		}
	}
}

func TestAwkwardGoalsInEveryOrder(t *testing.T) {
	sixty := strings.Repeat("s(", 60) + "0" + strings.Repeat(")", 60)
	for what, c := range map[string]struct {
		text string
		want Truth
	}{
		"a cyclic term":           {"go :- X = f(X).", False},
		"an endless recursion":    {"go :- up(0). up(X) :- up(s(X)).", Undecided},
		"a long body":             {"go :- " + testtext.Numbered(2*manyCalls, "e(%d, %d), ", "") + "true. e(_, _).", True},
		"a term doubled by heads": {"go :- " + testtext.Numbered(100, "d(X%d, X%d), ", "") + "true. d(X, f(X, X)).", True},
		"a term doubled by calls": {"go :- d(" + sixty + ", _, _). d(0, X, g(X)). d(s(N), X, Y) :- d(N, f(X, X), Y).", True},
	} {
		p := load(t, c.text)
		for _, o := range orders {
			if got := solver(t, o, 0, 20_000).Decide(p.Atoms(term.Atom("go"))); got != c.want {
				t.Errorf("%s, in order %d: got %d, want %d", what, o, got, c.want)
			}
		}
	}
}

// A new variable for each tail would take an occurs check each, and so quadratic time.
func TestLongOpenListIsWalkedWithoutNewVariables(t *testing.T) {
	const n = 1000
	p := load(t, "go :- walk(["+strings.Repeat("_, ", n)+"a]). walk([]). walk([_|T]) :- walk(T).")
	s := solver(t, Leftmost, 0, 2*n)
	if !s.Search(p.Atoms(term.Atom("go")), 2*n, func() bool { return true }) || s.Next != n {
		t.Errorf("%d variables, want %d; %v", s.Next, n, s.Err())
	}
}

func TestFirstClauseChangesOnlyTheOrder(t *testing.T) {
	p, s := load(t, "c(a). c(b). c(c)."), solver(t, Constrained, 1, 100)
	s.First = func([]*program.Clause) int { return 1 }
	var answers []term.Term
	s.Search(p.Atoms(term.New("c", term.Var(0))), 1, func() bool {
		answers = append(answers, s.Apply(term.Var(0)))
		return false
	})
	if got := syntax.Format(term.List(answers...)); got != "[b,c,a]" {
		t.Errorf("got %s, want [b,c,a]", got)
	}
}

func TestStoppedSearchDecidesNothing(t *testing.T) {
	p, goal := load(t, "go :- a, b. a. a. b :- a, c(1). c(2)."), term.Atom("go")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, o := range orders {
		for m, want := range map[*budget.Meter]error{budget.NewMeter(ctx): context.Canceled, budget.NewMeter(t.Context()).Sub(1): budget.ErrSteps} {
			s := solver(t, o, 0, 100)
			s.Meter = m
			if got := s.Decide(p.Atoms(goal)); got != Undecided || !errors.Is(s.Err(), want) || BreadthFirst(m, p, goal) != Undecided {
				t.Errorf("order %d: got %d and %v, want %v", o, got, s.Err(), want)
			}
		}
	}
}

func TestEngineTakesOverWithTheSameAnswers(t *testing.T) {
	clauses := testprogram.Clauses(t, "split(X, Y) :- append(X, Y, [a, b, c]). spin(X, Y) :- spin(X, Y).")
	p := program.New(program.FromClauses(clauses))
	for _, spins := range []bool{false, true} {
		a := NewAnswerer(t.Context(), budget.NewMeter(t.Context()), p, clauses)
		answers := func(name term.Atom, tame bool) (all []term.Term, complete bool) {
			complete, err := a.Each(terms.MostGeneral(term.Functor{Name: name, Arity: 2}), tame, func(values []term.Term) bool {
				all = append(all, values[0])
				return true
			})
			check(t, err)
			return all, complete
		}
		if spins {
			answers("spin", false)
		}
		for range 2 * probation {
			if all, complete := answers("split", true); syntax.Format(term.List(all...)) != "[[],[a],[a,b],[a,b,c]]" || !complete {
				t.Fatalf("got %s, complete: %t", syntax.Format(term.List(all...)), complete)
			}
		}
		if _, complete := answers("spin", false); complete || a.HandedOver() == spins {
			t.Errorf("spin is complete: %t; the engine took over: %t", complete, a.HandedOver())
		}
		check(t, a.Close())
	}
}

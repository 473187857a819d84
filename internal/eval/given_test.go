package eval

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/testprogram"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

func parse(t *testing.T, text string) term.Term {
	c, err := syntax.Parse(syntax.Pos{}, text, nil)
	check(t, err)
	return c.Term
}

// certified has a kernel check that an atom is true, or that it is false, and that the opposite is refused.
func certified(t *testing.T, clauses []transform.Clause, atom term.Term, truth Truth) error {
	rec, err := proof.NewRecorder(transform.Source{Clauses: clauses})
	check(t, err)
	c, literal := NewCertifier(budget.NewMeter(t.Context()).Sub(2e9), rec), atom
	if truth == False {
		literal = transform.Negate(atom)
	}
	if _, err := c.Lemma(literal); err != nil {
		return err
	}
	if _, err := c.Denial(transform.Negate(literal)); err != nil {
		return err
	}
	c.meter = c.meter.Sub(10_000_000)
	if _, err := c.Lemma(transform.Negate(literal)); err == nil {
		return errors.New("the opposite is certified too")
	}
	return nil
}

const numbers = `
	prime(P) :- P > 1, \+ (Top is P - 1, between(2, Top, D), P mod D =:= 0).
	gcd(A, 0, A).
	gcd(A, B, G) :- B > 0, R is A mod B, gcd(B, R, G).
	fib(0, 0). fib(1, 1).
	fib(N, F) :- N >= 2, A is N - 1, fib(A, FA), B is N - 2, fib(B, FB), F is FA + FB.
	edge(a, b). edge(b, c). edge(c, a). edge(d, a).
	path(X, Y) :- edge(X, Y).
	path(X, Y) :- edge(X, Z), path(Z, Y).
	apart(X, Y) :- \+ path(X, Y).
	ahead(I, L) :- nth1(I, L, X), forall((nth1(J, L, Y), J =\= I), Y-J @< X-I).
	square(N) :- between(0, N, X), X * X =:= N.
	half(N) :- 2 * _ #= N.
	filled(N, Sum) :- length(L, N), maplist(=(2), L), sum_list(L, Sum).
	gap :- X #> 0, Y #> X, X #> Y.
`

func TestGroundLiteralsAreDecidedInEveryOrderAndCertified(t *testing.T) {
	clauses := testprogram.Clauses(t, ":- use_module(library(clpfd)).\n"+numbers)
	p := program.New(program.FromClauses(clauses))
	for text, want := range map[string]Truth{
		"prime(91)": False, "prime(13)": True, "prime(1)": False, "prime(a)": False,
		"gcd(1071, 462, 21)": True, "gcd(1071, 462, 7)": False, "fib(9, 34)": True, "fib(7, 14)": False,
		"apart(a, d)": True, "apart(d, c)": False,
		"ahead(3, [2, 1, 2])": True, "ahead(1, [2, 1, 2])": False,
		"square(49)": True, "square(50)": False, "half(14)": True, "half(15)": False, "gap": False,
		"filled(3, 6)": True, "filled(3, 8)": False,
	} {
		atom := parse(t, text)
		for _, o := range orders {
			if got := solver(t, o, 0, 200_000).Decide(p.Atoms(atom)); got != want {
				t.Errorf("%s, in order %d: got %d, want %d", text, o, got, want)
			}
		}
		if err := certified(t, clauses, atom, want); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// stratified writes predicates p0..p3 on small integers, each of which calls only earlier ones.
func stratified(r *rand.Rand) string {
	var text strings.Builder
	operand := func() string { return []string{"X", "Y", "Z", fmt.Sprint(r.IntN(4))}[r.IntN(4)] }
	expression := func() string {
		return fmt.Sprintf([]string{"%s + %s", "%s - %s", "%s * %s", "min(%s, %s)", "(%s + %s) mod 3", "(%s - %s) // 2"}[r.IntN(6)], operand(), operand())
	}
	for i := range 4 {
		for range 1 + r.IntN(2) {
			body := []string{"between(0, 3, X), between(0, 3, Y)", []string{"Z is X * Y - 2", "between(X, 3, Z)", "nth0(Z, [1, 0, 2, 1], Y)"}[r.IntN(3)]}
			for range 1 + r.IntN(2) {
				goal := expression() + []string{" < ", " =:= ", " =\\= ", " >= "}[r.IntN(4)] + operand()
				if call := fmt.Sprintf("p%d(%s, ", r.IntN(max(i, 1)), operand()); i > 0 && r.IntN(3) > 0 {
					goal = call + []string{operand(), "_"}[r.IntN(2)] + ")"
				} else if r.IntN(4) == 0 {
					goal = operand() + []string{" @< ", " == "}[r.IntN(2)] + operand()
				}
				body = append(body, []string{"", `\+ `}[r.IntN(2)]+goal)
			}
			fmt.Fprintf(&text, "p%d(X, Y) :- %s.\n", i, strings.Join(body, ", "))
		}
	}
	return text.String()
}

func TestStratifiedProgramsAgainstTheEngineAndTheKernel(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 60 {
		text := stratified(r)
		clauses, e := testprogram.Clauses(t, text), engine.New(engine.Options{})
		file, err := statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)})
		check(t, err)
		check(t, e.Load(t.Context(), file.Clauses))
		p, goal := program.New(program.FromClauses(clauses)), term.New("p3", term.Var(0), term.Var(1))
		rows, err := e.Solve(t.Context(), goal)
		check(t, err)
		var want []string
		for rows.Next() {
			want = append(want, syntax.Format(term.New("p3", rows.Terms()...)))
		}
		rows.Close()
		check(t, e.Close())
		slices.Sort(want)
		for _, o := range orders {
			var got []string
			s := solver(t, o, 2, 1_000_000)
			s.Search(p.Atoms(goal), 100, func() bool {
				got = append(got, syntax.Format(s.Apply(goal)))
				return false
			})
			slices.Sort(got)
			if !slices.Equal(slices.Compact(got), slices.Compact(slices.Clone(want))) || !s.complete() {
				t.Fatalf("order %d gives %v, complete: %t; want %v, in\n%s", o, got, s.complete(), want, text)
			}
		}
		for range 3 {
			atom, truth := term.New("p3", term.Int(r.IntN(4)), term.Int(r.IntN(4))), False
			if slices.Contains(want, syntax.Format(atom)) {
				truth = True
			}
			if err := certified(t, clauses, atom, truth); err != nil {
				t.Fatalf("%s: %v, in\n%s", syntax.Format(atom), err, text)
			}
		}
	}
}

// The steps allowed are too few to repeat a search for each state.
func TestALongCycleIsDeniedStateByState(t *testing.T) {
	clauses := testprogram.Clauses(t, `over(N) :- N > 100.
		over(N) :- N < 100, M is N + 1, over(M).
		over(N) :- N mod 7 =:= 3, over(0).`)
	rec, err := proof.NewRecorder(transform.Source{Clauses: clauses})
	check(t, err)
	_, err = NewCertifier(budget.NewMeter(t.Context()).Sub(500_000_000), rec).Denial(parse(t, "over(0)"))
	check(t, err)
}

func TestOpenGoalsGetSmallSimpleValues(t *testing.T) {
	for text, want := range map[string]string{
		"go(X) :- X #> -9.":                                              "0 1 -1",
		"go(X) :- X #> 0, X mod 1000 #= 999.":                            "999",
		"go(X-Y) :- X #> 0, Y #= X * X, Y #> 4.":                         "3-9 4-16 5-25",
		"go(X) :- {X > 0, 3 * X < 2}.":                                   "1r2 3r5 1r3",
		"go(X) :- X #> 0, \\+ even(X). even(X) :- X mod 2 #= 0.":         "1 3 5",
		"go(X) :- dif(X, a).":                                            "b c 0",
		"go(N) :- N #>= 0, P #= N * N + N + 41, \\+ prime(P)." + numbers: "40",
		"go(N) :- fib(N, F), F > N * N." + numbers:                       "13",
	} {
		p := load(t, ":- use_module(library(clpfd)).\n"+text)
		var got []string
		s := solver(t, Constrained, 1, 5_000_000)
		s.Enumerate(p.Atoms(term.New("go", term.Var(0))), 100, func() bool {
			got = append(got, syntax.Format(s.Apply(term.Var(0))))
			return len(got) == len(strings.Fields(want))
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%.60s: got %v and %v, want %s", text, got, s.Err(), want)
		}
	}
}

func TestZonesHoldExactlyTheSolutions(t *testing.T) {
	p := load(t, `late(X) :- {X >= 2}.
		go(s(X, Y, Z)) :- {D >= 0, X = D + 1, Y = D, Z = X - Y}, dif(Y, 1r2), (late(Y) -> {X =< 4} ; true).`)
	s := solver(t, Leftmost, 1, 10_000)
	s.Symbolic = true
	covered := map[int64]int{} // by 2*Y
	s.Search(p.Atoms(term.New("go", term.Var(0))), 10, func() bool {
		state, z, ok := s.Zone(term.Var(0))
		if want := term.New("s", term.Var(0), term.Var(1), term.Int(1)); !ok || !term.Equal(state, want) || z.Hidden > 0 {
			t.Fatalf("got %s in %v", syntax.Format(state), z)
		}
		for y := int64(-1); y < 9; y++ {
			model := func(x linear.Var) linear.Number { return linear.Ratio(y+2*int64(1-x), 2) }
			if !slices.ContainsFunc(z.Constraints, func(c linear.Constraint) bool { return !c.Holds(model) }) {
				covered[y]++
			}
		}
		return false
	})
	if got, want := fmt.Sprint(covered), "map[0:1 2:1 3:1 4:1 5:1 6:1]"; got != want || !s.complete() {
		t.Errorf("got %s, complete: %t; want %s", got, s.complete(), want)
	}
}

// The N-th answer goes through the comparisons of N clauses, so the work is quadratic.
func TestComparisonsAfterARecursiveCallAreCharged(t *testing.T) {
	const answers = 400
	p := load(t, "count(0). count(N) :- count(M), integer(M), integer(N), N =:= M + 1.")
	s, found := solver(t, Leftmost, 1, 1e6), 0
	s.Search(p.Atoms(term.New("count", term.Var(0))), 1e6, func() bool {
		found++
		return found == answers
	})
	if least := answers * answers * examination / waitersPerStep; found != answers || s.Meter.Steps() < least {
		t.Errorf("%d answers cost %d steps; want %d, for at least %d", found, s.Meter.Steps(), answers, least)
	}
}

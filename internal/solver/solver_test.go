package solver_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
)

const library = `
u(X) :- u(X).
r(X,Y) :- r(X,Y).
place(idle).
place(waiting(T)) :- integer(T).
place(seen(P,T)) :- P = idle, rat(T).
doorway(seen(_,_)).
late(waiting(T), Now) :- \+ T =< Now.
same(X,X).
less(X,Y) :- integer(X), integer(Y), \+ Y =< X.
next(X,Y) :- integer(X), integer(Z), Z =:= X+1, less(X,Z), Y = Z.
small(X) :- integer(X), integer(T), T =:= 2*X+1, T =< 5.
half(X) :- rat(X), rat(H), 2*H =:= X, H =< 1.
mod(A,B,R) :- integer(A), integer(B), integer(R), integer(Q), \+ B =< 0, R =:= A-Q*B, 0 =< R, \+ B =< R.
div(A,B,Q) :- integer(A), integer(B), integer(Q), \+ B =< 0, Q*B =< A, \+ Q*B+B =< A.
even(X) :- mod(X,2,R), R =:= 0.
divides(B,A) :- div(A,B,Q), Q*B =:= A.
gap(X,Y) :- integer(Z), \+ Z =< X, \+ Y =< Z.
room(X,Y) :- rat(Z), \+ Z =< X, \+ Y =< Z.
first(f(X,_), X).
first_is_a(P) :- first(P,X), X = a.
bad :- u(X), \+ r(X,X).
missing(N) :- integer(I), 1 =< I, I =< N, \+ u(I).
member(X,[X|_]).
member(X,[_|T]) :- member(X,T).
some_u(L) :- member(X,L), u(X).
nat(z).
nat(s(X)) :- nat(X).
`

// Each text is some rules, and then the claim.
var valid = map[string]string{
	"contradiction":        `false :- u(X), \+ u(X).`,
	"false":                `u(X) :- false.`,
	"clash":                `false :- X = f(Y), X = g(Y).`,
	"injectivity":          `A = B :- X = f(A), Y = f(B), X = Y.`,
	"occurs":               `false :- X = f(Y), Y = g(a,X).`,
	"constructors":         `X = Y :- X = f(A,a), Y = f(B,a), A = B.`,
	"congruence":           `u(f(Y)) :- u(X), X = f(Z), Z = Y.`,
	"numbers differ":       `false :- X = 1, X = 2.`,
	"float":                `false :- X = 1.0, rat(X).`,
	"no number":            `false :- integer(X), X = Y, Y = f(_).`,
	"guard by equation":    `X =< 3 :- X = 2.`,
	"guard by a chain":     `X =< 3 :- f(X) = f(Y), integer(Y), Y =< 2.`,
	"stored expression":    `X =< 3 :- X = 1+1.`,
	"unguarded":            `Y =< 3 :- X =< 3, X = Y.`,
	"atom compared":        `false :- X = a, X =< 3.`,
	"equal numbers":        `id(I) = id(J) :- integer(I), integer(J), I =:= J.`,
	"and back":             `I =:= J :- integer(I), integer(J), id(I) = id(J).`,
	"bounds to congruence": `u(Y) :- u(X), integer(X), integer(Y), X =< Y, \+ X+1 =< Y.`,
	"two values":           `u(X) :- integer(X), 0 =< X, X =< 1, u(0), u(1).`,
	"integer is rational":  `rat(X) :- integer(X).`,
	"whole rational":       `integer(X) :- rat(X), integer(Y), X =:= Y+1.`,
	"fraction":             `false :- X = 1r2, integer(X).`,
	"equal to a fraction":  `X =< 1 :- X = Y, Y = 1r2.`,
	"late guard":           `false :- rat(X), \+ X =< 0, \+ 1 =< X, X = Y, integer(Y).`,
	"parity":               `false :- integer(X), integer(Y), 2*X =:= 2*Y+1.`,
	"two parities":         `false :- integer(X), integer(A), integer(B), X =:= 2*A, X =:= 2*B+1.`,
	"cancelled":            `X-X+Y =< Y :- integer(X), rat(Y).`,
	"square":               `0 =< X*X :- integer(X).`,
	"monotone":             `X*Z =< Y*Z :- rat(X), rat(Y), rat(Z), X =< Y, 0 =< Z.`,
	"irreflexive":          `false :- X @< Y, X = Y.`,
	"total":                `X = Y :- \+ X @< Y, \+ Y @< X.`,
	"transitive":           `A @< D :- A @< B, B @< C, C @< D.`,
	"cycle of compounds":   `false :- f(A) @< B, B = C, C @< g(D), g(D) @< f(A).`,
	"ground order":         `false :- b @< X, X @< a.`,
	"ground by equations":  `X @< f(Y) :- X = a, Y = b.`,
	"numeric order":        `X+1 =< Y :- integer(X), integer(Y), X @< Y.`,
	"order of numbers":     `X @< 4 :- rat(X), X =< 3.`,
	"cases":                `doorway(P) :- place(P), \+ P = idle, \+ late(P,N), integer(N), \+ waiting_early(P,N). `,
	"pattern":              `doorway(P) :- P = seen(A,B).`,
	"repeated variable":    `same(X,Y) :- integer(X), integer(Y), X =:= Y.`,
	"clause's equation":    `false :- place(seen(busy,_)).`,
	"local by equation":    `next(X,Y) :- integer(X), integer(Y), Y-1 =:= X.`,
	"let":                  `small(X) :- integer(X), X =< 2.`,
	"rational let":         `half(X) :- rat(X), X =< 2.`,
	"remainder":            `mod(X,3,1) :- integer(X), integer(K), X =:= 3*K+4.`,
	"nested remainder":     `even(Y) :- integer(X), integer(Y), Y =:= X+1, \+ even(X).`,
	"remainders agree":     `R = S :- mod(X,5,R), mod(X,5,S).`,
	"variable divisor":     `divides(B,B) :- integer(B), 1 =< B.`,
	"integer between":      `gap(X,Y) :- integer(X), integer(Y), X+2 =< Y.`,
	"rational between":     `room(X,Y) :- rat(X), rat(Y), \+ Y =< X.`,
	"nested pattern":       `first_is_a(P) :- P = f(A,_), A = a.`,
	"universal":            `r(Y,X) :- \+ bad, u(X), X = Y.`,
	"universal in a range": `u(2) :- \+ missing(N), integer(N), 3 =< N.`,
	"member":               `false :- member(X,[a,b]), \+ X = a, \+ X = b.`,
	"no member":            `member(X,[a,Y,c]) :- X = Y.`,
	"member by equation":   `X = a :- L = [a], member(X,L).`,
	"member as a local":    `some_u([A,B]) :- u(B).`,
	"symmetry":             `r(X,Y) :- r(Y,X). r(B,A) :- r(A,C), C = B.`,
	"transitivity":         `r(X,Z) :- r(X,Y), r(Y,Z). r(A,D) :- r(A,B), r(B,C), r(C,D).`,
	"function":             `Y = Z :- r(X,Y), r(X,Z). B =< C :- r(I,B), r(J,C), integer(B), integer(I), integer(J), I =:= J.`,
	"rule on demand":       `u(f(X,_)) :- u(X). u(f(f(A,b),c)) :- u(A).`,
	"arithmetic rule":      `u(N) :- integer(N), integer(M), N =:= M+1, u(M). u(K) :- u(J), integer(J), integer(K), K =:= J+2.`,
	"negative rule":        `\+ u(X) :- r(X,_). false :- r(A,B), u(C), A = C.`,
	"rule on a witness":    `r(X,X) :- u(X). false :- bad.`,
}

var invalid = map[string]string{
	"nothing":          `false :- X = X.`,
	"open universe":    `false :- \+ X = a, \+ X = f(Y), \+ rat(X).`,
	"no guard":         `false :- \+ X =< 0, \+ 0 =< X.`,
	"guard forgotten":  `false :- X =< 0, 0 =< X.`,
	"between":          `false :- rat(X), \+ X =< 0, \+ 1 =< X.`,
	"no integer":       `integer(X) :- rat(X), 0 =< X.`,
	"distinct":         `false :- integer(X), integer(Y), integer(Z), \+ f(X) = f(Y), \+ Y = Z, \+ X =:= Z, 0 =< X, 0 =< Y, 0 =< Z, X+Y+Z =< 3.`,
	"uninterpreted":    `u(Y) :- u(X), integer(X), integer(Y), X =< Y.`,
	"product":          `false :- integer(X), integer(Y), X*Y =:= 6, 2 =< X, 2 =< Y.`,
	"ordered":          `false :- A @< B, B @< C.`,
	"a place":          `doorway(P) :- place(P), \+ P = idle.`,
	"odd":              `even(X) :- integer(X), 4 =< X.`,
	"no gap":           `gap(X,Y) :- less(X,Y).`,
	"universal":        `r(X,Y) :- \+ bad, u(X).`,
	"rule":             `r(X,Y) :- r(Y,X). r(A,A) :- r(A,B).`,
	"range":            `u(3) :- \+ missing(2).`,
	"not every member": `X = a :- member(X,[a,b]).`,
}

func problemOf(tb testing.TB, text string) problem {
	tb.Helper()
	all := clausesOf(tb, text)
	clauses := clausesOf(tb, library+`waiting_early(waiting(T),N) :- T =< N.`)
	return problem{clauses, all[:len(all)-1], all[len(all)-1]}
}

func TestValidClaimsAreProved(t *testing.T) {
	for name, text := range valid {
		t.Run(name, func(t *testing.T) {
			if _, result := problemOf(t, text).decide(t); result != solver.Unsat {
				t.Errorf("%s is %v", text, result)
			}
		})
	}
}

func TestInvalidClaimsHaveModels(t *testing.T) {
	for name, text := range invalid {
		t.Run(name, func(t *testing.T) {
			p := problemOf(t, text)
			s, result := p.decide(t)
			if result != solver.Sat {
				t.Fatalf("%s is %v", text, result)
			}
			for _, literal := range p.denial() {
				if !s.Holds(s.Lit(literal)) {
					t.Errorf("%s is false in the model", syntax.Format(s.Value(literal)))
				}
			}
		})
	}
}

// The first is true, but the kernel cannot compare terms by their parts. The others have only infinite models.
func TestWhatCannotBeDecidedIsUnknown(t *testing.T) {
	for _, text := range []string{
		`f(X) @< g(Y).`,
		`u(s(X)) :- u(X). false :- u(a).`,
		`u(f(_)). u(a).`,
	} {
		if _, result := problemOf(t, text).decide(t); result != solver.Unknown {
			t.Errorf("%s is %v", text, result)
		}
	}
}

func TestOpaquePredicatesAreNotExpanded(t *testing.T) {
	p := problemOf(t, `place(idle).`)
	o := p.options()
	o.Opaque = func(f term.Functor) bool { return f.Name == "place" }
	if valid, err := solver.Valid(newMeter(), p.claim, o); valid || err != nil {
		t.Errorf("valid is %v, and the error is %v", valid, err)
	}
}

func litsOf(tb testing.TB, s *solver.Solver, text string) (ls []solver.Lit) {
	tb.Helper()
	for _, literal := range clausesOf(tb, "false :- "+text+".")[0].Body {
		ls = append(ls, s.Lit(literal))
	}
	return ls
}

func TestCoresAndRetirement(t *testing.T) {
	s := solver.New(newMeter(), solver.Options{})
	ls := litsOf(t, s, `integer(X), integer(Y), X =< 3, 0 =< Y, 5 =< X, Y =< 7`)
	s.Add(ls[0])
	s.Add(ls[1])
	active := s.Fresh()
	s.Add(active.Not(), ls[2])
	result, _ := s.Check(ls[3], active, ls[4], ls[5])
	if core := slices.Sorted(slices.Values(s.Core())); result != solver.Unsat || !slices.Equal(core, []solver.Lit{ls[4], active}) {
		t.Errorf("the result is %v, with the core %v", result, core)
	}
	s.Add(active.Not())
	result, _ = s.Check(ls[3], ls[4], ls[5])
	if x, _ := s.Number(0); result != solver.Sat || x.Sign() <= 0 || s.Holds(active) || s.Holds(ls[2]) {
		t.Errorf("the result is %v, with X = %v", result, x)
	}
	if result, _ = s.Check(active); result != solver.Unsat {
		t.Errorf("a retired literal is %v", result)
	}
}

// pigeons says that some variables differ, and have one value fewer to choose from.
func pigeons(tb testing.TB, n int) problem {
	var holes, body []string
	for i := range n {
		pigeon := "P" + string(rune('a'+i))
		for j := range i {
			body = append(body, `\+ P`+string(rune('a'+j))+" = "+pigeon)
		}
		body = append(body, "hole("+pigeon+")")
		holes = append(holes, "hole("+string(rune('a'+i))+").")
	}
	return problem{clauses: clausesOf(tb, strings.Join(holes[1:], " ")), claim: clausesOf(tb, "false :- "+strings.Join(body, ", ")+".")[0]}
}

func TestLongProofsReplay(t *testing.T) {
	if _, result := pigeons(t, 6).decide(t); result != solver.Unsat {
		t.Error(result)
	}
}

func TestASolverOutlivesItsMeter(t *testing.T) {
	p := pigeons(t, 8)
	s := solver.New(newMeter(), p.options())
	s.Assert(p.claim.Body...)
	for stops := 0; ; stops++ {
		s.Within(newMeter().Sub(1000 << stops))
		result, err := s.Check()
		if errors.Is(err, budget.ErrSteps) {
			continue
		}
		if result != solver.Unsat || stops < 5 {
			t.Errorf("after %d stops the result is %v, and the error is %v", stops, result, err)
		}
		return
	}
}

func TestAnImplicantImpliesWhatItIsOf(t *testing.T) {
	p := problemOf(t, `false :- place(P), \+ P = idle, \+ doorway(P), next(N,M), \+ late(P,M).`)
	s := solver.New(newMeter(), p.options())
	var ls []solver.Lit
	for _, literal := range p.claim.Body {
		ls = append(ls, s.Lit(literal))
	}
	if result, err := s.Check(ls...); result != solver.Sat {
		t.Fatal(result, err)
	}
	literals, locals := s.Implicant(3, ls...)
	values := append(term.Subst{s.Value(term.Var(0)), s.Value(term.Var(1)), s.Value(term.Var(2))}, locals...)
	for _, literal := range literals {
		if !truth(values.Apply(literal), nil) {
			t.Errorf("%s is false in the model", syntax.Format(literal))
		}
	}
	for _, literal := range p.claim.Body {
		if valid, _ := solver.Valid(newMeter(), transform.Clause{Head: literal, Body: literals}, p.options()); !valid {
			t.Errorf("%s does not imply %s", syntax.Format(term.List(literals...)), syntax.Format(literal))
		}
	}
}

func TestCloseUsesOnlyTheFactsThatAreNamed(t *testing.T) {
	r, err := proof.NewRecorder(transform.Source{})
	if err != nil {
		t.Fatal(err)
	}
	_, g, err := r.Claim(clausesOf(t, `X = c :- X = Y, Z = d, Y = c.`)[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, facts := range [][]int{{}, {0, 1}, {0, 2}} {
		if closed, err := solver.Close(newMeter(), g, solver.Options{Facts: facts}); err != nil || closed != slices.Contains(facts, 2) {
			t.Errorf("with %v, closed is %v, and the error is %v", facts, closed, err)
		}
	}
	if err := r.Finish(); err != nil {
		t.Error(err)
	}
}

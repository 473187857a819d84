package arrays

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
	"github.com/pleat/pleat/transform/trace"
)

var formulas = flag.Int("formulas", 150, "how many random formulas to try")

// A sort has its guard as its name.
type sort struct {
	array.Sort
	smt            string
	index, element *sort
}

func arrayOf(name term.Atom, index, element *sort) *sort {
	s := &sort{array.Sort{Name: name, Index: index.Name, Element: element.Name}, "(Array " + index.smt + " " + element.smt + ")", index, element}
	if index == boolean {
		s.Keys = []term.Term{term.Atom("false"), term.Atom("true")}
	}
	return s
}

var (
	integer = &sort{Sort: array.Sort{Name: transform.Integer}, smt: "Int"}
	boolean = &sort{Sort: array.Sort{Name: "bool"}, smt: "Bool"}
	ints    = arrayOf("ints", integer, integer)
	set     = arrayOf("set", integer, boolean)
	sorts   = []*sort{ints, set, arrayOf("matrix", integer, ints), arrayOf("hashes", ints, boolean), arrayOf("pair", boolean, ints)}
)

func definitions() []transform.Clause {
	clauses := append(array.Clauses(), array.Read(`
bool(false).
bool(true).
either(A,B,_,_) :- A = B.
either(_,_,C,D) :- \+ C = D.
some(A,I) :- '$at'(A,I,V), integer(V), 0 =< V.
negative(A) :- '$at'(A,_,V), integer(V), \+ 0 =< V.
`, nil)...)
	for _, s := range sorts {
		clauses = append(clauses, s.Clauses()...)
	}
	return clauses
}

func newMeter() *budget.Meter { return budget.NewMeter(context.Background()).Sub(20e9) }

// newRecorder returns one that has the lemmas, and some claims that are named by their positions.
func newRecorder(tb testing.TB, claims []transform.Clause) (*proof.Recorder, transform.Root) {
	source := transform.Source{Clauses: definitions()}
	for i, c := range claims {
		source.Statements = append(source.Statements, transform.Statement{Name: fmt.Sprint("claim", i), Obligations: []transform.Obligation{{Clause: c}}})
	}
	root := transform.Seal(source)
	r, err := proof.NewRecorderWithin(context.Background(), root, nil)
	for i := 0; i < len(sorts) && err == nil; i++ {
		err = Prove(newMeter(), r, transform.Obligation{Clause: transform.Clause{Head: term.New(sorts[i].Name, term.Var(0))}})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return r, root
}

// proveAll returns which claims the solver proves, by a trace that replays.
func proveAll(t *testing.T, claims []transform.Clause) (proved []bool) {
	r, root := newRecorder(t, claims)
	for i, c := range claims {
		claim, g, err := r.Claim(c)
		if err != nil {
			t.Fatal(err)
		}
		closed, err := solver.Close(newMeter(), g, solver.Options{})
		if closed {
			if err = r.Finish(); err == nil {
				_, err = r.Proved(fmt.Sprint("claim", i), claim)
			}
		}
		if err != nil {
			t.Fatalf("claim %d: %v", i, err)
		}
		r.Abandon()
		proved = append(proved, closed)
	}
	var text bytes.Buffer
	if _, err := r.WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	report, err := proof.Replay(context.Background(), root, syntax.Source{Name: "test.trace", Data: text.Bytes()}, proof.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, result := range report.Results {
		if (result.Verdict == trace.Proved) != proved[i] {
			t.Fatalf("claim %d does not replay: %v", i, report.Rejections)
		}
	}
	return proved
}

func TestClaims(t *testing.T) {
	valid := array.Read(`
A = B :- ints(A), ints(B), integer(I), '$at'(A,I,V), '$store'(A,I,V,B).
B = '$const'(0) :- ints(B), '$store'('$const'(0),1,0,B).
false :- integer(I), integer(J), '$store'('$const'(0),I,2,A), '$store'('$const'(1),J,2,A).
false :- set(A), set(B), set(C), set(D), bool(U), bool(V), bool(W), '$store'(D,1,U,A), '$store'(D,1,V,B), '$store'(D,1,W,C), \+ A = B, \+ B = C, \+ A = C.
some(A,I) :- ints(A), integer(I), \+ negative(A).
\+ negative(B) :- \+ negative(A), '$store'(A,_,3,B).
`, nil)
	invalid := array.Read(`
A = B :- ints(A), ints(B), '$store'(A,1,0,B).
false :- ints(A), ints(B), ints(C), ints(D), '$store'(D,1,_,A), '$store'(D,1,_,B), '$store'(D,1,_,C), \+ A = B, \+ B = C, \+ A = C.
some(A,0) :- ints(A).
\+ negative(B) :- \+ negative(A), '$store'(A,_,_,B).
`, nil)
	for i, proved := range proveAll(t, slices.Concat(valid, invalid)) {
		if proved != (i < len(valid)) {
			t.Errorf("claim %d: proved is %v", i, proved)
		}
	}
}

// A query is a random conjunction, as literals and in SMT-LIB.
type query struct {
	*rand.Rand
	literals []term.Term
	smt      strings.Builder
	sorts    []*sort // of the variables
}

func (q *query) variable(s *sort) term.Term {
	v := term.Var(len(q.sorts))
	q.sorts, q.literals = append(q.sorts, s), append(q.literals, term.New(s.Name, v))
	fmt.Fprintf(&q.smt, "(declare-const x%d %s)", v, s.smt)
	return v
}

// value mostly returns a variable that is there already.
func (q *query) value(s *sort) term.Term {
	var old []term.Term
	for v, other := range q.sorts {
		if other == s {
			old = append(old, term.Var(v))
		}
	}
	if q.IntN(len(old)*len(old)+1) == 0 {
		return q.variable(s)
	}
	return old[q.IntN(len(old))]
}

func (q *query) add(literal term.Term, format string, args ...any) {
	q.literals = append(q.literals, literal)
	fmt.Fprintf(&q.smt, "(assert "+format+")", args...)
}

func newQuery(seed int) *query {
	q := &query{Rand: rand.New(rand.NewPCG(1, uint64(seed)))}
	main := sorts[seed%len(sorts)]
	for range 6 + q.IntN(16) {
		s := []*sort{main, main, ints}[q.IntN(3)]
		part := []*sort{s, s, s.index, s.element}[q.IntN(4)]
		a, i, v, x, y := q.value(s), q.value(s.index), q.value(s.element), q.value(part), q.value(part)
		switch choice := q.IntN(12); {
		case choice < 3:
			q.add(s.Select(a, i, v), "(= (select x%d x%d) x%d)", a, i, v)
		case choice < 7:
			b := q.value(s)
			q.add(s.Store(a, i, v, b), "(= (store x%d x%d x%d) x%d)", a, i, v, b)
		case choice < 8:
			q.add(term.New("=", a, s.Const(v)), "(= x%d ((as const %s) x%d))", a, s.smt, v)
		case x == y:
		case choice < 9:
			b := q.value(s)
			q.add(term.New("either", a, b, x, y), "(or (= x%d x%d) (distinct x%d x%d))", a, b, x, y)
		case part == integer:
			q.add(transform.Negate(term.New(transform.AtMost, x, y)), "(> x%d x%d)", x, y)
		default:
			q.add(transform.Negate(term.New("=", x, y)), "(distinct x%d x%d)", x, y)
		}
	}
	return q
}

// A model must make the clauses true when they are run, and a refutation must replay. Both must agree with z3.
func TestRandomFormulas(t *testing.T) {
	var claims []transform.Clause
	var results []solver.Result
	var script strings.Builder
	r, _ := newRecorder(t, nil)
	for seed := range *formulas {
		q := newQuery(seed)
		s := solver.New(newMeter(), solver.Options{Program: program.New(program.FromKernel(r.Kernel()))})
		s.Assert(q.literals...)
		result, err := s.Check()
		// Where arrays are indices, the solver may be left in doubt about one that it made up.
		if err != nil || result == solver.Unknown && sorts[seed%len(sorts)].index != ints {
			t.Fatalf("formula %d is undecided: %v\n%s", seed, err, &q.smt)
		}
		for i := 0; result == solver.Sat && i < len(q.literals); i++ {
			c, literal := eval.NewCertifier(newMeter(), r), s.Value(q.literals[i])
			_, err := c.Prove(transform.Clause{Head: literal}, func(g *proof.Goal) error {
				if _, err := c.Establish(g, literal); err != nil {
					return err
				}
				return g.Close()
			})
			if err != nil {
				t.Fatalf("formula %d: the model breaks %s: %v\n%s", seed, syntax.Format(literal), err, &q.smt)
			}
		}
		claims, results = append(claims, transform.Clause{Head: transform.False, Body: q.literals}), append(results, result)
		fmt.Fprintf(&script, "(push)%s(check-sat)(pop)\n", &q.smt)
	}
	refuted := 0
	for seed, proved := range proveAll(t, claims) {
		if results[seed] != solver.Unknown && proved != (results[seed] == solver.Unsat) {
			t.Fatalf("formula %d is %v, but Close differs", seed, results[seed])
		}
		if proved {
			refuted++
		}
	}
	if min(refuted, len(claims)-refuted) < len(claims)/10 {
		t.Errorf("the formulas are too much alike: %d of %d are refuted", refuted, len(claims))
	}
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	z3 := exec.Command("z3", "-in", "-t:5000")
	z3.Stdin = strings.NewReader(script.String())
	out, err := z3.Output()
	if err != nil {
		t.Fatalf("z3: %v\n%s", err, out)
	}
	for seed, answer := range strings.Fields(string(out)) {
		if answer != "unknown" && results[seed] != solver.Unknown && answer != results[seed].String() {
			t.Errorf("formula %d is %s, not %v:\n%s", seed, answer, results[seed], &newQuery(seed).smt)
		}
	}
}

func BenchmarkProve(b *testing.B) {
	for b.Loop() {
		newRecorder(b, nil)
	}
}

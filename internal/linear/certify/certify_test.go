package certify

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

var systems = flag.Int("systems", 200, "how many random systems each test tries")

func newMeter() *budget.Meter { return budget.NewMeter(context.Background()) }

// literals reads a conjunction. Its variables are integers, but for those whose names start with R.
func literals(tb testing.TB, text string) []term.Term {
	tb.Helper()
	read, err := syntax.Parse(syntax.Pos{}, text, syntax.NewOps())
	if err != nil {
		tb.Fatal(err)
	}
	all := term.Flatten(",", read.Term)
	for v, name := range read.Names {
		test := transform.Integer
		if name[0] == 'R' {
			test = transform.Rational
		}
		all = append(all, term.New(test, term.Var(v)))
	}
	return all
}

// decide has the kernel check the proof, or evaluate the solution.
func decide(tb testing.TB, text string) linear.Result {
	tb.Helper()
	facts := literals(tb, text)
	claim := transform.Clause{Head: transform.False, Body: facts}
	root := transform.Seal(transform.Source{Statements: []transform.Statement{{Name: "c", Obligations: []transform.Obligation{{Clause: claim}}}}})
	r, err := proof.NewRecorderWithin(context.Background(), root, nil)
	if err != nil {
		tb.Fatal(err)
	}
	lemma, g, err := r.Claim(claim)
	if err != nil {
		tb.Fatal(err)
	}
	closed, err := Close(newMeter(), g, nil)
	if err == nil && closed {
		err = finishAndReplay(r, root, lemma)
	}
	d := Decide(newMeter(), facts)
	if err != nil || closed != (d.Result == linear.Infeasible) || !closed && g.Len() != len(facts) {
		tb.Fatalf("%s: closed is %v, the result is %d, and the error is %v", text, closed, d.Result, err)
	}
	for _, fact := range facts {
		instance := term.Map(fact, func(v term.Var) term.Term { return d.Values[v].Term() })
		if truth, decided := transform.Evaluate(instance); d.Result == linear.Feasible && decided && !truth {
			tb.Fatalf("%s: %v is no solution", text, d.Values)
		}
	}
	return d.Result
}

func finishAndReplay(r *proof.Recorder, root transform.Root, lemma *transform.Rule) error {
	if err := r.Finish(); err != nil {
		return err
	}
	if _, err := r.Proved("c", lemma); err != nil {
		return err
	}
	var trace bytes.Buffer
	if _, err := r.WriteTo(&trace); err != nil {
		return err
	}
	report, err := proof.Replay(context.Background(), root, syntax.Source{Name: "trace", Data: trace.Bytes()}, proof.Options{})
	if err == nil && len(report.Rejections) > 0 {
		return fmt.Errorf("%v in\n%s", report.Rejections[0], &trace)
	}
	return err
}

var contradictions = map[string]string{
	"ground":            `1 =< 0`,
	"cycle":             `\+ X =< Y, Z =< Y, X =< Z`,
	"strict":            `\+ R1 =< R2, \+ R2 =< R1`,
	"gap":               `\+ X =< Y, \+ Y+1 =< X`,
	"fraction":          `\+ X =< 1r3, X =< 2r3`,
	"cancelled":         `\+ X+R =< R, 2*X =< 1`,
	"parity":            `2*X =:= 2*Y+1`,
	"two parities":      `X =:= 2*A, X =:= 2*B+1`,
	"remainders":        `X =:= 6*A+1, Y =:= 10*B+2, X+Y =:= 4*C`,
	"thin strip":        `1 =< 3*X-3*Y+Z, 3*X-3*Y+Z =< 2, Z =:= 3*W`,
	"Pugh":              `27 =< 11*X+13*Y, 11*X+13*Y =< 45, -10 =< 7*X-9*Y, 7*X-9*Y =< 4`,
	"through rationals": `R =:= X, 2*R =:= 2*Y+1`,
	"denial":            `\+ X =:= Y, X =< Y, Y =< X`,
	"denial of itself":  `\+ R =:= R`,
	"not identical":     `\+ X = 3, \+ X = Y, 3 =< X, X =< 4, Y =:= 4`,
	"pigeons":           `0 =< X, X =< 1, 0 =< Y, Y =< 1, 0 =< Z, Z =< 1, \+ X =:= Y, \+ Y =:= Z, \+ X =:= Z`,
	"square":            `\+ 0 =< R*R`,
	"means":             `\+ 2*R1*R2 =< R1*R1+R2*R2`,
	"whole square":      `\+ X =< X*X`,
	"signs":             `\+ R1 =< 0, \+ R2 =< 0, R1*R2 =< 0`,
	"three signs":       `0 =< X, 0 =< Y, 0 =< Z, \+ 0 =< X*Y*Z`,
	"zero divisor":      `X*Y =:= 0, \+ X =:= 0, \+ Y =:= 0`,
	"cancel":            `X*Z =:= Y*Z, 1 =< Z, \+ X =:= Y`,
	"Gauss":             `M =:= N-1, S =:= T+N, 2*T =:= M*(M+1), \+ 2*S =:= N*(N+1)`,
	"Gauss by bounds":   `M =< N-1, N-1 =< M, S =:= T+N, 2*T =:= M*(M+1), \+ 2*S =< N*(N+1)`,
	"cubes":             `M =:= N-1, S =:= T+N*N*N, 4*T =:= M*M*N*N, \+ 4*S =:= N*N*(N+1)*(N+1)`,
	"sum and largest":   `T =< M*A, N =:= M+1, S =:= T+X, A =< B, X =< B, 0 =< M, \+ S =< N*B`,
	"implied sign":      `T =< M*A, N =:= M+1, S =:= T+X, A =< C, C =< B, X =< B, K =< M, 1 =< K, \+ S =< N*B`,
	"accumulator":       `B =:= A*N, F =:= N*G, H =:= B*G, \+ H =:= A*F`,
	"factorial grows":   `N =:= M+1, 0 =< M, 1 =< G, F =:= N*G, \+ N =< F`,
	"one quotient":      `1 =< B, P*B =< A, \+ (P+1)*B =< A, Q*B =< A, \+ (Q+1)*B =< A, \+ P =:= Q`,
	"one remainder":     `1 =< B, A =:= P*B+U, 0 =< U, U+1 =< B, A =:= Q*B+V, 0 =< V, V+1 =< B, \+ U =:= V`,
	"quotient is small": `1 =< B, 0 =< A, Q*B =< A, \+ Q =< A`,
	"quotient's sign":   `1 =< B, 0 =< A, \+ (Q+1)*B =< A, \+ 0 =< Q`,
	"own remainder":     `1 =< A, Q*A =< A, \+ (Q+1)*A =< A, \+ A-Q*A =:= 0`,
	"divides a sum":     `1 =< G, C =:= A-B, C =:= P*G, B =:= Q*G, S*G =< A, \+ (S+1)*G =< A, \+ A-S*G =:= 0`,
	"small remainder":   `0 =< I, I+1 =< N, Q*N =< I+1, \+ (Q+1)*N =< I+1, J =:= I+1-Q*N, \+ J =:= 0, \+ J =:= I+1`,
	"chain of signs":    `0 =< A, B =:= A+1, C =:= B+1, D =:= C+1, E =:= D+1, F =:= E+1, P =:= F*E, Q =:= P*D, S =:= Q*C, T =:= S*B, U =:= T*B, \+ 1 =< U`,
	"few divisors":      `1 =< D, D =< B, A =:= 4, B =:= 2, \+ A-Q*D =< 0, \+ (Q+1)*D =< A, P*D =< B, \+ (P+1)*D =< B`,
	"prime":             `2 =< X, 2 =< Y, X*Y =:= 7`,
}

func TestContradictionsAreClosed(t *testing.T) {
	for name, text := range contradictions {
		if decide(t, text) != linear.Infeasible {
			t.Errorf("%s is not closed", name)
		}
	}
}

func TestSolutionsAreFound(t *testing.T) {
	for _, text := range []string{
		`\+ R =< 0, \+ 1 =< R`,
		`\+ X =< 1r2, X =< 1`,
		`6*X+10*Y+15*Z =:= 1`,
		`\+ X =:= Y, \+ Y =:= Z, \+ X =:= Z, 0 =< X, X =< 2`,
		`2 =< X, 2 =< Y, X*Y =:= 6`,
		`1 =< K, N =:= K+1, G =:= K*H, F =:= N*G, 1 =< G, K =< G, \+ N =:= 2, \+ F =:= N`,
		`3 =< B, Q*B =< A, \+ (Q+1)*B =< A, 2 =< Q`,
	} {
		if decide(t, text) != linear.Feasible {
			t.Errorf("no solution of %s is found", text)
		}
	}
}

func TestUntestedVariablesAreNoNumbers(t *testing.T) {
	if Contradictory(newMeter(), literals(t, `\+ X =< 0, \+ 0 =< X`)[:2]) {
		t.Error("an atom meets both")
	}
}

// randomSystem returns a conjunction in Prolog and in SMT-LIB.
func randomSystem(seed int, products bool) (prolog, smt string) {
	r := rand.New(rand.NewPCG(uint64(seed), 2))
	names := [][]string{{"A", "B", "C"}, {"A", "B", "C", "D", "E"}, {"A", "B", "C", "R"}}[seed%3]
	var conjuncts []string
	for _, name := range names {
		smt += fmt.Sprintf("(declare-const %s %s)", name, map[bool]string{false: "Int", true: "Real"}[name == "R"])
	}
	for range 2 + r.IntN(2*len(names)) {
		constant := r.IntN(21) - 10
		left, leftSMT := fmt.Sprint(constant), fmt.Sprintf("(- %d 10)", constant+10)
		for range 1 + r.IntN(3) {
			k, factors := r.IntN(13)-6, []string{names[r.IntN(len(names))]}
			if products && r.IntN(4) == 0 {
				factors = append(factors, names[r.IntN(len(names))])
			}
			left += fmt.Sprintf(" + (%d)*%s", k, strings.Join(factors, "*"))
			leftSMT += fmt.Sprintf(" (* (- %d 6) %s)", k+6, strings.Join(factors, " "))
		}
		form := [][2]string{
			{"%s =< 0", "(<= (+ %s) 0)"}, {"%s =< 1r2", "(<= (* 2 (+ %s)) 1)"}, {`\+ %s =< 0`, "(> (+ %s) 0)"},
			{"%s =:= 0", "(= (+ %s) 0)"}, {`\+ %s =:= 0`, "(distinct (+ %s) 0)"},
		}[r.IntN(5)]
		conjuncts = append(conjuncts, fmt.Sprintf(form[0], left))
		smt += "(assert " + fmt.Sprintf(form[1], leftSMT) + ")"
	}
	return strings.Join(conjuncts, ", "), smt
}

func TestRandomSystemsAreDecided(t *testing.T) {
	for _, products := range []bool{false, true} {
		var counts [3]int
		for seed := range *systems {
			text, _ := randomSystem(seed, products)
			result := decide(t, text)
			counts[result]++
			if result == linear.Undecided && !products {
				t.Errorf("%s is undecided", text)
			}
		}
		t.Logf("products %v: undecided, feasible, infeasible: %v", products, counts)
		if counts[linear.Infeasible] < *systems/10 || counts[linear.Undecided] > *systems/5 {
			t.Errorf("too few are decided: %v", counts)
		}
	}
}

func TestAgainstZ3(t *testing.T) {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	var script strings.Builder
	for seed := range *systems {
		_, smt := randomSystem(seed, false)
		fmt.Fprintf(&script, "(push)%s(check-sat)(pop)\n", smt)
	}
	z3 := exec.Command("z3", "-in", "rlimit=100000")
	z3.Stdin = strings.NewReader(script.String())
	out, _ := z3.Output()
	answers := strings.Fields(string(out))
	if len(answers) != *systems {
		t.Fatalf("z3 says %.200s", out)
	}
	for seed, answer := range answers {
		text, _ := randomSystem(seed, false)
		if answer != "unknown" && Contradictory(newMeter(), literals(t, text)) != (answer == "unsat") {
			t.Errorf("z3 finds %s %s", text, answer)
		}
	}
}

func BenchmarkContradictory(b *testing.B) {
	for _, name := range []string{"cycle", "remainders", "Gauss", "divides a sum"} {
		b.Run(name, func(b *testing.B) {
			facts, m := literals(b, contradictions[name]), newMeter()
			for b.Loop() {
				Contradictory(m, facts)
			}
			b.ReportMetric(float64(m.Steps())/float64(b.N), "steps/op")
		})
	}
}

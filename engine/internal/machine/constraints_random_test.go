package machine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
)

const constraintLibraries = ":- use_module(library(clpq)).\n:- use_module(library(clpfd)).\n"

// A valuation gives the variables X, Y, Z and W their values.
type valuation [4]int

var variableNames = [...]string{"X", "Y", "Z", "W"}

// An expression has no value where it would divide by zero.
type expression struct {
	text  string
	value func(valuation) (int, bool)
}

type condition struct {
	text  string
	holds func(valuation) bool
}

func constantExpression(n int) expression {
	return expression{fmt.Sprintf("(%d)", n), func(valuation) (int, bool) { return n, true }}
}

func variableExpression(i int) expression {
	return expression{variableNames[i], func(v valuation) (int, bool) { return v[i], true }}
}

func combined(format string, a, b expression) expression {
	return expression{fmt.Sprintf(format, a.text, b.text), func(v valuation) (int, bool) {
		x, ok := a.value(v)
		y, also := b.value(v)
		if !ok || !also || y == 0 && strings.ContainsAny(format, "/ ") {
			return 0, false
		}
		switch format {
		case "(%s+%s)":
			return x + y, true
		case "(%s*%s)":
			return x * y, true
		case "min(%s,%s)":
			return min(x, y), true
		case "max(%s,%s)":
			return max(x, y), true
		case "abs(%s-%s)":
			return max(x-y, y-x), true
		case "(%s//%s)":
			return x / y, true
		case "(%s rem %s)":
			return x % y, true
		case "(%s mod %s)":
			return (x%y + y) % y, true
		case "(%s div %s)":
			return (x - (x%y+y)%y) / y, true
		}
		return x - y, true
	}}
}

// randomExpression has the first n variables. If total, it has a value everywhere.
func randomExpression(r *rand.Rand, n, depth int, total bool) expression {
	switch k := r.IntN(10); {
	case depth == 0 && k < 3:
		return constantExpression(r.IntN(9) - 4)
	case depth == 0 || k < 2:
		return variableExpression(r.IntN(n))
	case k < 4:
		return combined("(%s*%s)", constantExpression(r.IntN(9)-4), randomExpression(r, n, depth-1, total))
	case k == 4:
		divisor := constantExpression(pick(r, -3, -2, 2, 3))
		if !total && r.IntN(2) == 0 {
			divisor = randomExpression(r, n, 0, total)
		}
		return combined(pick(r, "(%s//%s)", "(%s rem %s)", "(%s mod %s)", "(%s div %s)"), randomExpression(r, n, depth-1, total), divisor)
	}
	format := pick(r, "(%s+%s)", "(%s+%s)", "(%s+%s)", "(%s-%s)", "(%s-%s)", "(%s*%s)", "min(%s,%s)", "max(%s,%s)", "abs(%s-%s)")
	return combined(format, randomExpression(r, n, depth-1, total), randomExpression(r, n, r.IntN(depth), total))
}

func compared(a expression, relation string, b expression) condition {
	return condition{a.text + " " + relation + " " + b.text, func(v valuation) bool {
		x, ok := a.value(v)
		y, also := b.value(v)
		return ok && also && map[string]bool{"=": x == y, `\=`: x != y, "<": x < y, "=<": x <= y, ">": x > y, ">=": x >= y}[strings.TrimPrefix(relation, "#")]
	}}
}

func randomCondition(r *rand.Rand, n int) condition {
	comparison := func(total bool) condition {
		return compared(randomExpression(r, n, r.IntN(3), total), pick(r, "#=", "#=", `#\=`, "#<", "#=<", "#>", "#>="), randomExpression(r, n, r.IntN(2), total))
	}
	x, y, z, c := r.IntN(n), r.IntN(n), r.IntN(n), r.IntN(3)
	switch r.IntN(14) {
	case 0:
		return compared(variableExpression(x), "=", randomExpression(r, n, 0, true))
	case 1:
		return condition{fmt.Sprintf("dif(%s, %s)", variableNames[x], variableNames[y]), func(v valuation) bool { return v[x] != v[y] }}
	case 2:
		return condition{fmt.Sprintf("dif(%s-%s, %s-%d)", variableNames[x], variableNames[y], variableNames[z], c), func(v valuation) bool { return v[x] != v[z] || v[y] != c }}
	case 3:
		a, b, connective := comparison(true), comparison(true), pick(r, `#\/`, `#/\`, "#==>", "#<==>", `#\`)
		return condition{fmt.Sprintf("((%s) %s (%s))", a.text, connective, b.text), func(v valuation) bool {
			p, q := a.holds(v), b.holds(v)
			return map[string]bool{`#\/`: p || q, `#/\`: p && q, "#==>": !p || q, "#<==>": p == q, `#\`: p != q}[connective]
		}}
	case 4:
		return condition{fmt.Sprintf(`%s in inf.. -1 \/ %d \/ 100..sup`, variableNames[x], c), func(v valuation) bool { return v[x] < 0 || v[x] == c }}
	}
	return comparison(false)
}

// eachValuation gives each variable the values from low to high, the last fastest.
func eachValuation(low, high int, visit func(valuation)) {
	size := high - low + 1
	for k := range size * size * size * size {
		visit(valuation{low + k/size/size/size, low + k/size/size%size, low + k/size%size, low + k%size})
	}
}

func allHold(conditions []condition, v valuation) bool {
	return !slices.ContainsFunc(conditions, func(c condition) bool { return !c.holds(v) })
}

func textsOf(conditions []condition) (texts []string) {
	for _, c := range conditions {
		texts = append(texts, c.text)
	}
	return texts
}

// Z and W are never labelled, so each way to pass a store on has to keep what it says of them.
func TestIntegerConstraintsAgainstEnumeration(t *testing.T) {
	eachSeed(t, *programCount/5, func(r *rand.Rand) {
		var conditions []condition
		for range 1 + r.IntN(4) {
			conditions = append(conditions, randomCondition(r, 4))
		}
		var want []string
		eachValuation(-3, 3, func(v valuation) {
			if allHold(conditions, v) {
				want = append(want, fmt.Sprintf("[%d,%d]", v[0], v[1]))
			}
		})
		want = slices.Compact(want)
		goals := textsOf(conditions)
		goals = slices.Insert(goals, r.IntN(len(goals)+1), "[X,Y,Z,W] ins -3..3")
		text := constraintLibraries + ":- table t/2.\nt(X,Y) :- p(X,Y).\np(X,Y) :- " + strings.Join(goals, ", ") + ".\n"
		s := consulted(t, 0, text)
		defer s.Close()
		s.stress = r.IntN(4) == 0
		for _, way := range []string{
			"p(X,Y)", "findall(A-B, p(A,B), [X-Y])", "p(A,B), copy_term(A-B, X-Y)", "t(X,Y)", "X #< 4, t(X,Y)",
			"(p(A,B), assertz(kept(A,B)), fail ; clause(kept(_,_), _), kept(X,Y))", "catch((p(A,B), throw(A-B)), X-Y, true)",
			`between(-3,3,X), between(-3,3,Y), \+ \+ p(X,Y)`, "(p(X,Y) -> true ; fail)",
		} {
			if got := s.ask("[X,Y]-(" + way + ", label([X,Y]))"); got != strings.Join(want, " ") {
				t.Errorf("%s%s\n got %s\nwant %s", text, way, got, want)
			}
		}
	})
}

// A constrainedRule is head(X,Y) :- some calls on pairs of variables, and some conditions.
type constrainedRule struct {
	head       int
	calls      [][3]int // a predicate and two variables
	conditions []condition
}

const tabledBound = 4 // of the variables, from 0

// randomConstrainedRules returns three predicates. On the rationals they have only weak bounds on differences,
// whose whole solutions are the same whether or not the other variables are whole.
func randomConstrainedRules(r *rand.Rand, rational bool) (rules []constrainedRule, text string) {
	text = constraintLibraries + ":- table p0/2, p1/2, p2/2.\n"
	for i := range 3 + r.IntN(5) {
		rule, goals := constrainedRule{head: i % 3}, []string{}
		for range 1 + r.IntN(3) {
			right := combined("(%s+%s)", pick(r, variableExpression(r.IntN(4)), constantExpression(2)), constantExpression(r.IntN(5)-2))
			c := compared(variableExpression(r.IntN(4)), pick(r, "#=", "#=", "#=<", "#>="), right)
			if rational {
				c.text = "{" + strings.ReplaceAll(c.text, "#", "") + "}"
			} else if r.IntN(3) == 0 {
				c = randomCondition(r, 4)
			}
			if !strings.Contains(c.text, "-") || !strings.HasPrefix(c.text, "dif") {
				rule.conditions, goals = append(rule.conditions, c), append(goals, c.text)
			}
		}
		for range r.IntN(3) {
			call := [3]int{r.IntN(3), r.IntN(4), r.IntN(4)}
			rule.calls, goals = append(rule.calls, call), append(goals, fmt.Sprintf("p%d(%s,%s)", call[0], variableNames[call[1]], variableNames[call[2]]))
		}
		r.Shuffle(len(goals), func(i, j int) { goals[i], goals[j] = goals[j], goals[i] })
		rules = append(rules, rule)
		text += fmt.Sprintf("p%d(X,Y) :- %s.\n", rule.head, strings.Join(append([]string{"maplist(box, [X,Y,Z,W])"}, goals...), ", "))
	}
	if rational {
		return rules, text + fmt.Sprintf("box(X) :- {X >= 0, X =< %d}.\n", tabledBound)
	}
	return rules, text + fmt.Sprintf("box(X) :- X in 0..%d.\n", tabledBound)
}

func derivablePairs(rules []constrainedRule) map[[3]int]bool {
	model := map[[3]int]bool{}
	for size := -1; size < len(model); {
		size = len(model)
		for _, rule := range rules {
			eachValuation(0, tabledBound, func(v valuation) {
				missing := func(c [3]int) bool { return !model[[3]int{c[0], v[c[1]], v[c[2]]}] }
				if !slices.ContainsFunc(rule.calls, missing) && allHold(rule.conditions, v) {
					model[[3]int{rule.head, v[0], v[1]}] = true
				}
			})
		}
	}
	return model
}

func TestTabledConstraintsAgainstLeastModel(t *testing.T) {
	eachSeed(t, *programCount/10, func(r *rand.Rand) {
		rules, text := randomConstrainedRules(r, r.IntN(2) == 0)
		model := derivablePairs(rules)
		s := consulted(t, 0, text)
		defer s.Close()
		s.stress = r.IntN(8) == 0
		for range 4 {
			p, most := r.IntN(3), r.IntN(tabledBound+1)
			var want []string
			for k := range (most + 1) * (tabledBound + 1) {
				if x, y := k/(tabledBound+1), k%(tabledBound+1); model[[3]int{p, x, y}] {
					want = append(want, fmt.Sprintf("%d-%d", x, y))
				}
			}
			goals := []string{fmt.Sprintf("between(0,%d,X)", most), fmt.Sprintf("between(0,%d,Y)", tabledBound)}
			goals = slices.Insert(goals, r.IntN(3), fmt.Sprintf("%sp%d(X,Y)", pick(r, "", fmt.Sprintf("{X =< %d}, ", most)), p))
			query := "L-(findall(X-Y, (" + strings.Join(goals, ", ") + "), Found), sort(Found, L))"
			if got := s.ask(query); got != "["+strings.Join(want, ",")+"]" {
				t.Errorf("%s%s\n got %s\nwant %s", text, query, got, want)
			}
		}
	})
}

// outcomeOfStore says whether some goals succeed, which variables they bind, and the bounds of the others.
const outcomeOfStore = `
outcome(Vs-Goal, Outcome) :- ( call(Goal) -> maplist(range, Vs, Outcome) ; Outcome = none ).
range(V, Range) :- ( nonvar(V) -> Range = V ; ( inf(V, L) -> true ; L = no ), ( sup(V, H) -> true ; H = no ), Range = [L,H] ).
`

func TestRationalConstraintsAgainstSWIProlog(t *testing.T) {
	if _, err := exec.LookPath("swipl"); err != nil {
		t.Skip("swipl is not installed")
	}
	text := ":- use_module(library(clpq)).\n" + outcomeOfStore
	eachSeed(t, *programCount/5, func(r *rand.Rand) {
		var goals []string
		for range 2 + r.IntN(7) {
			sum := "0"
			for range 1 + r.IntN(3) {
				sum += fmt.Sprintf(" + %s*%s", pick(r, "1", "1", "-1", "-1", "2", "-3", "1/2"), pick(r, variableNames[:]...))
			}
			goal := fmt.Sprintf("{%s %s %d}", sum, pick(r, "=", "<", ">", "=<", "=<", "=<", ">=", ">=", ">="), pick(r, 0, 0, 0, 1, -1, 2))
			goals = append(goals, pick(r, goal, goal, goal, goal, goal, goal, `\+ `+goal, "("+goal+" ; {X = Y})"))
		}
		text += "case([X,Y,Z,W]-(" + strings.Join(goals, ", ") + ")).\n"
	})
	const main = "forall(case(C), (outcome(C, O), print(O), nl))"
	swipl := exec.CommandContext(t.Context(), "swipl", "-q", "-g", "style_check(-singleton), load_files(cases, [stream(user_input)]), "+main, "-t", "halt")
	swipl.Stdin = strings.NewReader(text)
	out, err := swipl.Output()
	if err != nil {
		t.Fatal(err)
	}
	s := consulted(t, 0, text)
	defer s.Close()
	parts := term.Args(s.parse("O-(case(C), outcome(C, O))"))
	answers, err := s.solve(context.Background(), parts[1], parts[0])
	want, cases := strings.Fields(string(out)), strings.Split(text, "\ncase")[1:]
	if err != nil || len(answers) != len(want) {
		t.Fatalf("%d answers for %d of SWI-Prolog's, and then %v", len(answers), len(want), err)
	}
	for i, a := range answers {
		if got := showVariant(a.Values[0]); got != want[i] {
			t.Errorf("%s\n got %s\nwant %s", cases[i], got, want[i])
		}
	}
}

package machine

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// The slow evaluator grounds a program over a finite universe, and takes Van
// Gelder's alternating fixpoint.

type groundRule struct {
	head               string
	positive, negative []string
}

// eachInstance visits the ground instances of t over a universe.
func eachInstance(t term.Term, universe []term.Term, visit func(term.Term)) {
	for v := range term.Vars(t) {
		for _, value := range universe {
			s := make(term.Subst, v+1)
			s[v] = value
			eachInstance(s.Apply(t), universe, visit)
		}
		return
	}
	visit(t)
}

func atomKey(t term.Term) string { return string(term.AppendKey(nil, t)) }

func groundRules(clauses []syntax.Clause, universe []term.Term) (rules []groundRule) {
	for _, c := range clauses {
		if _, directive := term.As(c.Term, ":-", 1); directive {
			continue
		}
		eachInstance(c.Term, universe, func(t term.Term) {
			head, body := splitClause(t)
			r := groundRule{head: atomKey(head)}
			for _, goal := range term.Flatten(",", body) {
				if negated, ok := term.As(goal, "tnot", 1); ok {
					r.negative = append(r.negative, atomKey(negated.Arg(0)))
				} else if goal != trueAtom {
					r.positive = append(r.positive, atomKey(goal))
				}
			}
			rules = append(rules, r)
		})
	}
	return rules
}

// leastModel takes tnot(A) as true if A is not assumed.
func leastModel(rules []groundRule, assumed map[string]bool) map[string]bool {
	model := map[string]bool{}
	for size := -1; size < len(model); {
		size = len(model)
		for _, r := range rules {
			if !slices.ContainsFunc(r.positive, func(a string) bool { return !model[a] }) &&
				!slices.ContainsFunc(r.negative, func(a string) bool { return assumed[a] }) {
				model[r.head] = true
			}
		}
	}
	return model
}

func alternatingFixpoint(rules []groundRule) (certain, possible map[string]bool) {
	for {
		possible = leastModel(rules, certain)
		next := leastModel(rules, possible)
		if maps.Equal(next, certain) {
			return certain, possible
		}
		certain = next
	}
}

// A logicProgram is a random program, with a universe that holds every term that it can compute.
type logicProgram struct {
	text, universe string
	queries        []string
}

// randomRules makes a program over tabled and untabled predicates. An untabled one calls
// only tabled and earlier ones, so it ends. dom/1 grounds the variables that must be.
//
// If compound, terms are a, b and f of those. No variable that may stand for an f(_)
// is put in one, so the universe is finite. The constant c occurs nowhere, and so
// tells a variable in an answer from a list of cases.
func randomRules(r *rand.Rand, maxArity int, compound bool) logicProgram {
	p := logicProgram{universe: "[a,b,c]"}
	constants, variables := []string{"a", "b"}, []string{"X", "Y", "Z"}
	if compound {
		p.universe, constants, variables = "[a,b,c,f(a),f(b)]", []string{"a", "b", "f(a)", "f(U)", "f(U)"}, []string{"X", "Y"}
	}
	var b strings.Builder
	b.WriteString("dom(a). dom(b). base(a). base(b).\n")
	if compound {
		b.WriteString("dom(f(a)). dom(f(b)).\n")
	}
	n := 2 + r.IntN(5)
	if maxArity == 0 {
		n += r.IntN(12)
	}
	arity, tabled := make([]int, n), make([]bool, n)
	for i := range n {
		arity[i], tabled[i] = r.IntN(maxArity+1), i == 0 || r.IntN(4) > 0
		if tabled[i] {
			fmt.Fprintf(&b, ":- table p%d/%d.\n", i, arity[i])
		}
		fmt.Fprintf(&b, ":- %s(p%d/%d).\n", pick(r, "discontiguous", "discontiguous", "dynamic"), i, arity[i])
	}
	atom := func(i int) string {
		var args []string
		for range arity[i] {
			args = append(args, pick(r, pick(r, constants, variables, variables)...))
		}
		return strings.TrimSuffix(fmt.Sprintf("p%d(%s)", i, strings.Join(args, ",")), "()")
	}
	negation := pick(r, 0, 2, 4, 6)
	for range n + r.IntN(2*n) {
		i := r.IntN(n)
		head, body := atom(i), []string{"true"}
		for range pick(r, 0, 1, 1, 1, 2, 2, 2, 3) {
			j := r.IntN(n)
			switch goal := atom(j); {
			case tabled[j] && r.IntN(10) < negation:
				for _, v := range variables {
					if strings.Contains(goal, v) {
						body = append(body, "dom("+v+")")
					}
				}
				body = append(body, "tnot("+goal+")")
			case tabled[j] || tabled[i] || j < i:
				body = append(body, goal)
			}
		}
		if strings.Contains(head+strings.Join(body, ""), "U") {
			body[0] = "base(U)"
		}
		fmt.Fprintf(&b, "%s :- %s.\n", head, strings.Join(body, ", "))
	}
	for range 2 * n {
		p.queries = append(p.queries, strings.ReplaceAll(atom(r.IntN(n)), "U", "b"))
	}
	p.text = b.String()
	return p
}

// randomGame makes a win/move game, with recursion in several directions over it.
func randomGame(r *rand.Rand) logicProgram {
	n := 2 + r.IntN(9)
	var nodes []string
	for i := range n {
		nodes = append(nodes, fmt.Sprint(i))
	}
	p := logicProgram{universe: "[" + strings.Join(nodes, ",") + "]", text: ":- table win/1, safe/1, reach/2.\n"}
	for range 1 + r.IntN(2*n) {
		p.text += fmt.Sprintf("move(%d,%d).\n", r.IntN(n), r.IntN(n))
	}
	p.text += pick(r, "win(X) :- move(X,Y), tnot(win(Y)).\n", "win(X) :- move(X,Y), tnot(win(Y)), move(X,Y).\n") +
		pick(r, "", "", "win(X) :- move(X,X), safe(X).\n", "win(X) :- reach(X,X).\n") +
		"safe(X) :- move(X,Y), safe(Y).\nsafe(X) :- move(Y,X), tnot(win(Y)).\n" +
		"reach(X,Y) :- move(X,Y), tnot(safe(Y)).\n" +
		"reach(X,Y) :- " + pick(r, "reach(X,Z), move(Z,Y)", "move(X,Z), reach(Z,Y)", "reach(X,Z), reach(Z,Y)") + ".\n"
	for range n + 2 {
		x, y := pick(r, "X", pick(r, nodes...), pick(r, nodes...)), pick(r, "X", "Y", pick(r, nodes...))
		p.queries = append(p.queries, pick(r, "win("+x+")", "win("+x+")", "safe("+x+")", "reach("+x+","+y+")"))
	}
	return p
}

func randomLogicProgram(r *rand.Rand) logicProgram {
	switch kind := r.IntN(5); kind {
	case 0:
		return randomGame(r)
	case 1:
		return randomRules(r, 2, true)
	default:
		return randomRules(r, kind-2, false)
	}
}

func TestWellFoundedModel(t *testing.T) { checkModels(t, *programCount, randomLogicProgram) }

// checkModels compares the answers of random programs with the slow evaluator's.
func checkModels(t *testing.T, count int, generate func(*rand.Rand) logicProgram) {
	truths := map[string]int{}
	eachSeed(t, count, func(r *rand.Rand) {
		p := generate(r)
		s := consulted(t, 0, p.text)
		defer s.Close()
		s.stress = r.IntN(4) == 0
		if !s.stress && r.IntN(3) == 0 {
			s.evictOften(r)
		}
		universe, _ := term.Items(s.parse(p.universe))
		certain, possible := alternatingFixpoint(groundRules(readClauses(t, s.Ops, p.text), universe))
		for i, query := range p.queries {
			if r.IntN(6) == 0 {
				s.abolishTables()
			}
			goal := s.parse(query)
			answers, err := s.solve(context.Background(), goal, goal)
			eachInstance(goal, universe, func(instance term.Term) {
				got, want := "false", "false"
				for _, a := range answers {
					if got != "true" && make(term.Subst, term.Span(a.Values[0])).Match(a.Values[0], instance) {
						got = map[bool]string{false: "true", true: "undefined"}[a.Undefined]
					}
				}
				if certain[atomKey(instance)] {
					want = "true"
				} else if possible[atomKey(instance)] {
					want = "undefined"
				}
				truths[want]++
				if (got != want || err != nil) && !t.Failed() {
					t.Errorf("after %v, %s is %s (%v), want %s, in\n%s", p.queries[:i+1], showVariant(instance), got, err, want, p.text)
				}
			})
		}
	})
	t.Log(count, "programs:", truths)
	if len(truths) != 3 {
		t.Error("the programs do not show all three truth values")
	}
}

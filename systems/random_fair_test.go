package systems_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
)

// fairGenerator has a small system with many cycles, and fair actions.
func fairGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), ops: []string{"ltl", "eg", "af", "au", "ag", "ef", "dia"}}
	for g.newSystem(seed%4 == 0); len(g.from) > 8; {
		g.newSystem(seed%4 == 0)
	}
	g.labelled = true
	for s := range g.from {
		if g.from[s] != nil && g.IntN(2) == 0 {
			g.from[s] = append(g.from[s], transition{g.pick("idle", "idle", "a", "b(2)"), []int{s, g.from[s][0].to, g.IntN(s + 1)}[g.IntN(3)]})
		}
	}
	for range 1 + g.IntN(3) {
		g.fairActions = append(g.fairActions, fairAction{g.IntN(2) == 0, g.pick("a", "a", "b(I)", "b(I)", "b(_)", "b(1)", "A", "_")})
	}
	return g
}

func TestRandomFairActions(t *testing.T) {
	t.Parallel()
	seen, swayed := map[systems.Verdict]int{}, 0
	for seed := range uint64(*systemCount) {
		g := fairGenerator(seed)
		claims := []*tree{
			parse(fmt.Sprintf("ltl(%s(%s)))", g.pick("g(f", "f(g"), g.pick("p", "q", "not(p)", "w"))),
			node(g.pick("af", "eg"), g.formula(g.IntN(2), false, nil, nil)),
			g.formula(1+g.IntN(3), false, nil, nil),
		}
		compare(t, g.system, claims, seed%2 > 0, seen)
		unfair := *g.system
		unfair.fairActions, unfair.values = nil, map[string]states{}
		if slices.ContainsFunc(claims, func(f *tree) bool { return unfair.eval(f) != g.eval(f) }) {
			swayed++
		}
	}
	if min(seen[systems.Holds], seen[systems.Fails]) < *systemCount/4 || swayed < *systemCount/10 {
		t.Errorf("the cases are too one-sided: %v, and fairness matters in %d", seen, swayed)
	}
}

// The values of I and J are 1, 2 and 3, and has(I) is one of the atoms.
const ranges = `has(1, S) :- p(S). has(2, S) :- q(S). has(3, S) :- w(S).
	any(I, _) :- member(I, [1, 2, 3, 1]).
	above(I, J, S) :- any(J, S), J > I.
`

var inAtoms = strings.NewReplacer("has(1)", "p", "has(2)", "q", "has(3)", "w")

// instance returns the body of a quantifier for a value, and the states that have the value in their range.
func (m *system) instance(f *tree, value string) (*tree, states) {
	set := strings.NewReplacer(f.args[0].last().op, value)
	answer := parse(set.Replace(f.args[0].String()))
	return parse(set.Replace(f.last().String())), m.where(func(s int) bool {
		return answer.is("any") || answer.is("above") && value > answer.args[0].op || m.atoms[inAtoms.Replace(answer.String())].has(s)
	})
}

func (m *system) evalQuantified(f *tree) (set states) {
	if !f.is("forall", "exists") {
		return m.eval(parse(inAtoms.Replace(f.String())))
	}
	var someFalse states
	for _, value := range []string{"1", "2", "3"} {
		body, within := m.instance(f, value)
		set, someFalse = set|within&m.evalQuantified(body), someFalse|within&^m.evalQuantified(body)
	}
	if f.is("forall") {
		return ^someFalse
	}
	return set
}

func (g *generator) quantified() *tree {
	body := g.formula(1+g.IntN(3), false, nil, nil)
	if g.IntN(3) == 0 {
		body = node("ag", node("or", node(g.pick("p", "q", "deadlock")), node("not", node("q"))))
	}
	text := strings.NewReplacer("p", "has(I)", "q", "has(J)", "b(1)", "b(I)", "implies", "implies").Replace(body.String())
	quantifier := func() string { return g.pick("forall", "forall", "exists") }
	return parse(fmt.Sprintf("%s(%s,%s(%s,%s))",
		quantifier(), g.pick("any(I)", "has(I)"), quantifier(), g.pick("any(J)", "has(J)", "above(I,J)"), text))
}

func TestRandomQuantifiers(t *testing.T) {
	t.Parallel()
	seen := map[systems.Verdict]int{}
	for seed := range uint64(*systemCount) {
		g := fairGenerator(seed)
		claims := []*tree{g.quantified(), g.quantified()}
		text := g.String() + ranges + properties(claims[0].String(), claims[1].String())
		why := seed%2 > 0
		byClauses := runClauses(t, read(t, text), "verdict", systems.Options{})
		for i, r := range mustCheck(t, text, systems.Options{Why: why}) {
			want := systems.Holds
			if g.initial&^g.evalQuantified(claims[i]) != 0 {
				want = systems.Fails
			}
			if seen[want]++; r.Verdict != want || byClauses[r.Claim] != want {
				t.Fatalf("%s\n%s %s, but Check says %s and the clauses say %s", text, r.Claim, want, r.Verdict, byClauses[r.Claim])
			}
			err := g.auditInstances(r.Why)
			if err == nil && want == systems.Fails {
				err = g.auditBlame(claims[i], r)
			}
			if err != nil || why == (r.Why == nil) {
				t.Fatalf("%s\n%s: %v", text, r.Claim, err)
			}
		}
	}
	if min(seen[systems.Holds], seen[systems.Fails]) < *systemCount/4 {
		t.Errorf("the formulas are too one-sided: %v", seen)
	}
}

// auditBlame checks that a run breaks the instance that the bindings name.
func (m system) auditBlame(f *tree, r systems.Result) error {
	left := r.Bindings
	for f.is("forall") {
		variable := f.args[0].last().op
		if !strings.Contains(f.last().String(), variable) {
			return nil // it has no binding
		} else if len(left) == 0 || left[0].Name != variable {
			return fmt.Errorf("%v has no value for %s", r.Bindings, variable)
		}
		var within states
		f, within = m.instance(f, syntax.Format(left[0].Value))
		m.initial, left = m.initial&within, left[1:]
	}
	if start := number(r.Run.States[0]); len(left) > 0 || !m.initial.has(start) || m.evalQuantified(f).has(start) {
		return fmt.Errorf("the claim does not fail for %v in state %d", r.Bindings, start)
	} else if f.is("exists") {
		return nil
	}
	return m.auditCounterexample(parse(inAtoms.Replace(f.String())), r.Run)
}

// auditInstances checks the values in a justification, and in full the parts that have no quantifier.
func (m system) auditInstances(steps []*systems.Step) error {
	for _, s := range steps {
		f, state := parse(s.Formula), number(s.State)
		if m.evalQuantified(f).has(state) != s.Value {
			return fmt.Errorf("%+v has the wrong value", s)
		}
		if f.is("forall", "exists") {
			if f.is("exists") == s.Value && len(s.Reasons) != 1 {
				return fmt.Errorf("%+v should have one reason", s)
			} else if err := m.auditInstances(s.Reasons); err != nil {
				return err
			}
			continue
		}
		for _, step := range below([]*systems.Step{s}, func(*systems.Step) bool { return true }) {
			step.Formula = inAtoms.Replace(step.Formula)
		}
		r := systems.Result{Verdict: systems.Fails, Why: []*systems.Step{s}}
		if r.Run.States = append(r.Run.States, s.State); s.Value {
			r.Verdict = systems.Holds
		}
		m.initial = 1 << state
		if err := m.auditWhy(parse(s.Formula), r); err != nil {
			return err
		}
	}
	return nil
}

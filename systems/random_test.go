package systems_test

import (
	"flag"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
)

var systemCount = flag.Int("systems", 60, "how many random systems to check for each logic")

var atomNames = []string{"p", "q", "w"}

type generator struct {
	*rand.Rand
	*system
	ops     []string
	binders int
}

func (g *generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g *generator) newSystem(fair bool) {
	n := 1 + g.IntN(14)
	subset := func(percent int) (set states) {
		for s := range n {
			if g.IntN(100) < percent {
				set |= 1 << s
			}
		}
		return set
	}
	g.system = &system{
		from: make([][]transition, n), initial: 1, labelled: g.IntN(4) > 0, values: map[string]states{},
		atoms: map[string]states{"p": subset(50), "q": subset(12), "w": subset(88)},
	}
	if g.IntN(3) == 0 {
		g.initial |= subset(25)
	}
	for s := range n {
		for i := range []int{0, 1, 1, 1, 2, 2, 2, 3}[max(g.IntN(8), 1-s)] {
			t := transition{g.pick("a", "b(1)", "b(2)"), g.IntN(n)}
			if i == 0 && g.IntN(2) == 0 { // long paths
				t.to = (s + 1) % n
			}
			g.from[s] = append(g.from[s], t)
		}
	}
	for fair && (g.fair == nil || g.IntN(3) == 0) {
		g.fair = append(g.fair, parse(g.pick("p", "q", "w", "not(p)", "or(q,deadlock)", "not(deadlock)")))
	}
}

// formula returns one with so many operators. It may use the variables in
// usable, and those in negated once it is under one more negation.
func (g *generator) formula(size int, ofPath bool, usable, negated []string) *tree {
	if size == 0 {
		if len(usable) > 0 && g.IntN(4) > 0 {
			return node(g.pick(usable...))
		}
		return node(g.pick("p", "p", "p", "q", "q", "q", "w", "w", "w", "deadlock", "true", "false"))
	}
	f := node(g.pick(g.ops...))
	switch {
	case ofPath && g.IntN(8) > 0:
		f.op = g.pick("x", "f", "g", "u", "r", "f", "g", "not", "and", "or", "implies")
	case g.IntN(3) == 0:
		f.op = g.pick("not", "and", "or", "and", "or", "implies")
	}
	switch {
	case f.is("ltl") || f.is("eg", "af", "au") && g.anyFair():
		usable, negated = nil, nil
	case f.is("mu", "nu"):
		g.binders++
		f.args = []*tree{node(fmt.Sprint("Z", g.binders))}
		usable = append(slices.Clip(usable), f.args[0].op)
	case f.is("box", "dia") && g.labelled:
		f.args = []*tree{parse(g.pick("_", "_", "a", "b(_)", "b(1)"))}
	case f.is("box", "dia"):
		f.args = []*tree{node("_")}
	}
	sizes := []int{size - 1}
	if f.is("and", "or", "implies", "eu", "au", "u", "r") {
		left := g.IntN(size)
		sizes = []int{left, size - 1 - left}
	}
	ofPath = f.is("ltl") || f.temporal() || ofPath && f.connective()
	for i, size := range sizes {
		if f.negates(i) {
			f.args = append(f.args, g.formula(size, ofPath, negated, usable))
		} else {
			f.args = append(f.args, g.formula(size, ofPath, usable, negated))
		}
	}
	return f
}

// alternating returns fixpoints of alternate kinds around a body that uses them all.
func (g *generator) alternating() *tree {
	var body *tree
	var variables []string
	connective := g.pick("and", "or")
	for range 2 + g.IntN(2) {
		g.binders++
		variables = append(variables, fmt.Sprint("Z", g.binders))
		step := node(g.pick("ex", "ax"), node(variables[len(variables)-1]))
		step = node(map[string]string{"and": "or", "or": "and"}[connective], g.formula(g.IntN(2), false, nil, nil), step)
		if body != nil {
			step = node(connective, body, step)
		}
		body = step
	}
	first := g.IntN(2)
	for i, z := range slices.Backward(variables) {
		body = node([]string{"mu", "nu"}[(first+i)%2], node(z), body)
	}
	return body
}

func TestRandomFormulas(t *testing.T) {
	ctl := []string{"ex", "ax", "ef", "af", "eg", "ag", "eu", "au"}
	mu := []string{"mu", "nu", "box", "dia", "box", "dia"}
	free := func(size int) func(*generator) *tree {
		return func(g *generator) *tree { return g.formula(1+g.IntN(size), false, nil, nil) }
	}
	for _, logic := range []struct {
		name  string
		ops   []string
		claim func(*generator) *tree
	}{
		{"ctl", ctl, free(5)},
		{"ltl", []string{"ltl"}, func(g *generator) *tree { return node("ltl", g.formula(1+g.IntN(6), true, nil, nil)) }},
		{"mu", mu, free(12)},
		{"alternation", mu, (*generator).alternating},
		{"mixed", slices.Concat(ctl, mu, []string{"mu", "nu", "mu", "nu", "ltl", "ltl"}), free(8)},
	} {
		t.Run(logic.name, func(t *testing.T) {
			t.Parallel()
			seen := map[systems.Verdict]int{}
			for seed := range uint64(*systemCount) {
				g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), ops: logic.ops}
				g.newSystem(seed%3 == 0)
				compare(t, g.system, []*tree{logic.claim(g), logic.claim(g), logic.claim(g)}, seed%4 > 0, seen)
			}
			if min(seen[systems.Holds], seen[systems.Fails]) < *systemCount/4 {
				t.Errorf("the formulas are too one-sided: %v", seen)
			}
		})
	}
}

// compare holds Check, its evidence and the clauses to the obvious checker.
func compare(t *testing.T, m *system, claims []*tree, why bool, seen map[systems.Verdict]int) {
	text := m.String()
	for i, f := range claims {
		text += fmt.Sprintf(":- property(c%d, %s).\n", i, f)
	}
	file := read(t, text)
	results, err := checkAll(t, file, systems.Options{Why: why})
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	reached, pairs, deadlocks := fixpoint(m.initial, func(set states) states { return set | m.beyond(set) }), 0, 0
	for s := range m.from {
		if reached.has(s) {
			pairs += bits.OnesCount32(uint32(m.successors(parse("dia(_,true)"), s)))
			if len(m.from[s]) == 0 {
				deadlocks++
			}
		}
	}
	if r, err := systems.Explore(t.Context(), file, systems.Options{}); err != nil || r.States != int64(bits.OnesCount32(uint32(reached))) || r.Transitions != int64(pairs) || *r.Deadlocks != int64(deadlocks) {
		t.Fatalf("%s\ngot %+v, %v; want the states %b, %d transitions and %d deadlocks", text, r, err, reached, pairs, deadlocks)
	}
	byClauses := runClauses(t, file, "verdict", systems.Options{})
	for i, r := range results {
		want := systems.Holds
		if m.initial&^m.eval(claims[i]) != 0 {
			want = systems.Fails
		}
		seen[want]++
		if r.Verdict != want || byClauses[r.Claim] != want {
			t.Fatalf("%s\n%s %s, but Check says %s and the clauses say %s", text, r.Claim, want, r.Verdict, byClauses[r.Claim])
		}
		if want == systems.Fails {
			err = m.auditCounterexample(claims[i], r.Run)
		}
		if err == nil && why {
			err = m.auditWhy(claims[i], r)
		}
		if err != nil {
			t.Fatalf("%s\n%s: %v", text, r.Claim, err)
		}
	}
}

func read(t *testing.T, text string) *statement.File {
	t.Helper()
	file, err := statement.Read(syntax.Source{Name: "m.pl", Data: []byte(text)})
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return file
}

func checkAll(t *testing.T, file *statement.File, opts systems.Options) (results []systems.Result, err error) {
	for r, err := range systems.Check(t.Context(), file, "", opts) {
		if err != nil {
			return results, err
		}
		results = append(results, r)
	}
	return results, nil
}

// runClauses returns the verdicts that the engine gets from the translation.
func runClauses(t *testing.T, file *statement.File, goal string, opts systems.Options) map[string]systems.Verdict {
	t.Helper()
	program, err := systems.Clauses(file, "", opts)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%s\n%v", program, err)
		}
	}
	must(err)
	e := engine.New(engine.Options{Warn: func(pos syntax.Pos, message string) { t.Errorf("%s\n%v: %s", program, pos, message) }})
	defer e.Close()
	must(e.Consult(t.Context(), syntax.Source{Name: "clauses.pl", Data: []byte(program)}))
	rows, err := e.Query(t.Context(), goal+"(Claim, Verdict)")
	must(err)
	verdicts := map[string]systems.Verdict{}
	for rows.Next() {
		var claim, verdict string
		must(rows.Scan(&claim, &verdict))
		if rows.Undefined() || verdicts[claim] != "" {
			t.Fatalf("%s\nthe verdict for %s is undefined or repeated", program, claim)
		}
		verdicts[claim] = systems.Verdict(verdict)
	}
	must(rows.Err())
	return verdicts
}

package cubicle_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/cubicle"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
)

var constructors = map[string][]string{"bool": {"False", "True"}, "colour": {"Red", "Green", "Blue"}}

type generator struct {
	*rand.Rand
	model
	quantifiers int // how many more the block may have
}

func pick[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

// operand returns a value of a sort, and whether it is a pointer. There may be none.
func (g *generator) operand(sort string, names []string) (_ operand, pointer, ok bool) {
	var choices []operand
	for i, v := range g.variables {
		if v.sort == sort && !v.array {
			choices = append(choices, operand{v.name, func(in view) int { return in.world[i][0] }})
		}
	}
	globals := len(choices)
	for _, name := range names {
		if sort == "proc" {
			choices = append(choices, operand{name, func(in view) int { return in.names[name] }})
		}
		for i, v := range g.variables {
			if v.sort == sort && v.array {
				choices = append(choices, operand{v.name + "[" + name + "]", func(in view) int { return in.world[i][in.names[name]/spacing] }})
			}
		}
	}
	if choices == nil || sort != "proc" && g.IntN(4) == 0 {
		return g.constant(sort), false, sort != "proc"
	}
	i := g.IntN(len(choices))
	return choices[i], sort == "proc" && i < globals, true
}

func (g *generator) constant(sort string) operand {
	if sort == "proc" {
		return operand{}
	}
	i := g.IntN(len(constructors[sort]))
	return operand{constructors[sort][i], func(view) int { return i }}
}

var relations = map[string]func(a, b int) bool{
	"=": func(a, b int) bool { return a == b }, "<>": func(a, b int) bool { return a != b },
	"<": func(a, b int) bool { return a < b }, "<=": func(a, b int) bool { return a <= b },
	">": func(a, b int) bool { return a > b }, ">=": func(a, b int) bool { return a >= b },
}

func (g *generator) comparison(names []string) formula {
	sort := pick(g, pick(g, g.variables...).sort, pick(g, g.variables...).sort, "proc")
	a, p, ok := g.operand(sort, names)
	b, q, _ := g.operand(sort, names)
	if !ok {
		return g.comparison(names)
	}
	relation := pick(g, "=", "=", "<>")
	if sort != "proc" && g.IntN(2) == 0 {
		b = g.constant(sort)
	} else if sort == "proc" && (!p && !q || p != q && g.IntN(6) == 0) {
		relation = pick(g, relation, "<", "<=", ">", ">=")
	}
	g.compared = g.compared || p && q
	g.ordered = g.ordered || (p || q) && relation != "=" && relation != "<>"
	return formula{a.text + " " + relation + " " + b.text, func(v view) bool { return relations[relation](a.in(v), b.in(v)) }}
}

var connectives = map[string]func(a, b bool) bool{
	"&&": func(a, b bool) bool { return a && b }, "||": func(a, b bool) bool { return a || b },
	"=>": func(a, b bool) bool { return !a || b }, "<=>": func(a, b bool) bool { return a == b },
}

func (g *generator) formula(depth int, names []string) formula {
	sub := func() formula { return g.formula(depth-1, names) }
	switch n := g.IntN(12); {
	case depth == 0 || n < 3:
		return g.comparison(names)
	case n == 3:
		f := sub()
		return formula{"not " + f.text, func(v view) bool { return !f.in(v) }}
	case n == 4:
		c, a, b := sub(), sub(), sub()
		return formula{"(if " + c.text + " then " + a.text + " else " + b.text + ")", func(v view) bool {
			return c.in(v) && a.in(v) || !c.in(v) && b.in(v)
		}}
	case n < 8 && g.quantifiers > 0:
		g.quantifiers--
		kind, name := pick(g, "forall_other", "forall_other", "forall", "exists_other", "exists"), pick(g, "k", "l")
		f := g.formula(depth-1, append(slices.Clip(names), name, name))
		return formula{"(" + kind + " " + name + ". " + f.text + ")", func(v view) bool {
			decisive := strings.HasPrefix(kind, "exists")
			return decisive == slices.ContainsFunc(v.processes, func(p int) bool {
				return !(strings.HasSuffix(kind, "other") && slices.Contains(v.parameters, p)) && f.in(v.with(name, p)) == decisive
			})
		}}
	}
	a, b, sign := sub(), sub(), pick(g, "&&", "&&", "&&", "||", "||", "=>", "<=>")
	return formula{"(" + a.text + " " + sign + " " + b.text + ")", func(v view) bool { return connectives[sign](a.in(v), b.in(v)) }}
}

func (g *generator) rule(head string, counts ...int) rule {
	g.quantifiers = 2
	r := rule{parameters: []string{"x", "y", "z"}[:pick(g, counts...)]}
	r.guard = g.formula(1+g.IntN(3), r.parameters)
	g.text += fmt.Sprintf(head, strings.Join(r.parameters, " ")) + " { " + r.guard.text
	return r
}

// pin narrows a block with an equation, so that it does not hold of most states.
func (g *generator) pin(r *rule, i int, value int) {
	v, old, name := g.variables[i], r.guard.in, ""
	if v.sort == "proc" || v.array && len(r.parameters) == 0 {
		return
	}
	g.text += " && " + v.name
	if v.array {
		name = pick(g, r.parameters...)
		g.text += "[" + name + "]"
	}
	g.text += " = " + constructors[v.sort][value]
	r.guard.in = func(in view) bool { return old(in) && in.world[i][in.names[name]/spacing] == value }
}

func (g *generator) update(i int, names []string) update {
	v := g.variables[i]
	value, _, _ := g.operand(v.sort, names)
	switch n := g.IntN(3); {
	case n == 0 && !v.array:
		g.text += v.name + " := " + pick(g, ".", "?")
		return update{i, nil}
	case n == 1 && !v.array:
		g.text += v.name + " := " + value.text
		return update{i, value.in}
	case n < 2 && len(names) > 0:
		x := pick(g, names...)
		g.text += v.name + "[" + x + "] := " + value.text
		return update{i, func(in view) int {
			if in.names["j"] == in.names[x] {
				return value.in(in)
			}
			return in.world[i][in.names["j"]/spacing]
		}}
	}
	g.text += v.name
	if v.array {
		g.text, names = g.text+"[j]", append(slices.Clip(names), "j", "j")
	}
	g.text += " := case"
	var conditions []formula
	var values []operand
	for n := g.IntN(3); n >= 0; n-- {
		c := formula{"_", func(view) bool { return true }}
		if n > 0 {
			c = g.formula(g.IntN(3), names)
		}
		value, _, _ := g.operand(v.sort, names)
		conditions, values = append(conditions, c), append(values, value)
		g.text += " | " + c.text + " : " + value.text
	}
	return update{i, func(in view) int {
		return values[slices.IndexFunc(conditions, func(c formula) bool { return c.in(in) })].in(in)
	}}
}

func randomModel(seed uint64) *model {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.text = "type colour = Red | Green | Blue\n"
	g.variables = []variable{{"A", pick(g, "bool", "colour"), true}}
	extras := []variable{{"B", "bool", true}, {"G", "colour", false}, {"H", "bool", false}, {"P", "proc", false}, {"Q", "proc", false}}
	for _, i := range g.Perm(len(extras))[:g.IntN(3)] {
		g.variables = append(g.variables, extras[i])
	}
	for _, v := range g.variables {
		if v.array {
			g.text += "array " + v.name + "[proc] : " + v.sort + "\n"
		} else {
			g.text += "var " + v.name + " : " + v.sort + "\n"
		}
	}
	g.init = g.rule("init (%s)", 0, 1, 1, 1, 2)
	for i := range g.variables {
		if g.IntN(3) > 0 {
			g.pin(&g.init, i, 0)
		}
	}
	for range 1 + g.IntN(2) {
		r := g.rule(" }\nunsafe (%s)", 0, 1, 2, 2)
		g.pin(&r, g.IntN(len(g.variables)), 1)
		g.unsafe = append(g.unsafe, r)
	}
	for range 1 + g.IntN(3) {
		r := g.rule(" }\ntransition "+pick(g, "s", "t")+" (%s) requires", 0, 1, 1, 1, 2, 2, 3)
		g.text += " }\n  { "
		for i := range g.variables {
			if g.IntN(3) > 0 {
				r.updates = append(r.updates, g.update(i, r.parameters))
				g.text += "; "
			}
		}
		g.steps = append(g.steps, r)
	}
	g.text += "}\n"
	return &g.model
}

// The translation has the states, steps and verdict that the interpreter finds,
// and the prover never contradicts them.
func TestRandomModels(t *testing.T) {
	const models = 250
	counts := map[string]int{}
	for seed := range uint64(models) {
		m := randomModel(seed)
		translated, err := cubicle.Read(syntax.Source{Name: "random.cub", Data: []byte(m.text)})
		if err != nil && strings.Contains(err.Error(), "is beyond") && (strings.Contains(m.text, "forall") || strings.Contains(m.text, "exists")) {
			continue
		} else if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, m.text)
		}
		unsafe, started := false, false
		for size := 1; size <= 3 && (size < 3 || len(m.variables) < 3 || seed%8 == 0); size++ {
			want := m.explore(size)
			if got := check(t, translated, size); got != want {
				t.Fatalf("seed %d, size %d: got %+v, want %+v\n%s", seed, size, got, want, m.text)
			}
			unsafe, started = unsafe || want.unsafe, started || want.states > 0
		}
		if started {
			counts[fmt.Sprint("unsafe ", unsafe)]++
		}
		if !unsafe || seed%4 != 0 {
			continue
		}
		prover, err := prove.New(translated, prove.Options{Timeout: time.Minute})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, m.text)
		}
		for r, err := range prover.Prove(t.Context()) {
			if err != nil || r.Verdict != "refuted" {
				t.Fatalf("seed %d: %s %s, %v, but the model is unsafe\n%s", seed, r.Verdict, r.Reason, err, m.text)
			}
		}
	}
	t.Log(counts)
	if counts["unsafe true"] < models/10 || counts["unsafe false"] < models/10 {
		t.Errorf("too few models of some kind: %v", counts)
	}
}

func check(t *testing.T, m *statement.File, size int) (o outcome) {
	t.Helper()
	ctx, opts := context.Background(), systems.Options{Size: &size, Jobs: 1}
	r, err := systems.Explore(ctx, m, opts)
	if err != nil && strings.Contains(err.Error(), "there is no initial state") {
		return o
	} else if err != nil {
		t.Fatal(err)
	}
	o.states, o.transitions = r.States, r.Transitions
	for r, err := range systems.Check(ctx, m, "safe", opts) {
		if err != nil {
			t.Fatal(err)
		}
		o.unsafe = r.Verdict == "fails"
	}
	return o
}

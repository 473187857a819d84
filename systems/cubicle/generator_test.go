package cubicle_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

var constructors = map[string][]string{"bool": {"False", "True"}, "colour": {"Red", "Green", "Blue"}}

// A generator writes a random model. Its numbers stay between 0 and 2, so each instance is finite.
type generator struct {
	*rand.Rand
	model
	quantifiers int    // how many more the block may have
	predicates  string // those that the block calls
}

func pick[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

func numeric(sort string) bool { return sort == "int" || sort == "real" }

// cell reads a variable at some names.
func (g *generator) cell(k int, i, j string) operand {
	v := g.variables[k]
	indexes := []string{i, j, "", ""}
	clear(indexes[v.indexes:])
	text := v.name
	if v.indexes > 0 {
		text += "[" + strings.Join(indexes[:v.indexes], ", ") + "]"
	}
	return operand{text, func(in view) int {
		return in.get(place{k, in.names[indexes[0]] / spacing, in.names[indexes[1]] / spacing})
	}}
}

// operand returns a value of a sort. There may be none, and then it has no text.
func (g *generator) operand(sort string, names []string) operand {
	var choices []operand
	for k, v := range g.variables {
		if v.sort == sort && v.indexes == 0 {
			choices = append(choices, g.cell(k, "", ""))
		} else if v.sort == sort && len(names) > 0 {
			choices = append(choices, g.cell(k, pick(g, names...), pick(g, names...)))
		}
	}
	if sort == "proc" && len(names) > 0 {
		name := pick(g, names...)
		choices = append(choices, operand{name, func(in view) int { return in.names[name] }})
	}
	if choices == nil || sort != "proc" && sort != "data" && g.IntN(4) == 0 {
		return g.constant(sort, g.IntN(3))
	}
	return pick(g, choices...)
}

func (g *generator) constant(sort string, n int) operand {
	switch sort {
	case "proc", "data":
		return operand{}
	case "int":
		return operand{fmt.Sprint(n), func(view) int { return n }}
	case "real":
		return operand{[]string{"0.", "0.5", "1.0"}[n], func(view) int { return n }}
	}
	n %= len(constructors[sort])
	return operand{constructors[sort][n], func(view) int { return n }}
}

// value returns an operand, or of numbers perhaps a sum.
func (g *generator) value(sort string, names []string) operand {
	a := g.operand(sort, names)
	if !numeric(sort) {
		return a
	}
	b := g.operand(sort, names)
	return pick(g, a, a,
		operand{a.text + " + " + b.text, func(v view) int { return a.in(v) + b.in(v) }},
		operand{a.text + " - " + b.text, func(v view) int { return a.in(v) - b.in(v) }},
		operand{"- " + a.text + " + 2 * " + b.text, func(v view) int { return 2*b.in(v) - a.in(v) }})
}

var relations = map[string]func(a, b int) bool{
	"=": func(a, b int) bool { return a == b }, "<>": func(a, b int) bool { return a != b },
	"<": func(a, b int) bool { return a < b }, "<=": func(a, b int) bool { return a <= b },
	">": func(a, b int) bool { return a > b }, ">=": func(a, b int) bool { return a >= b },
}

func compare(a operand, relation string, b operand) formula {
	return formula{a.text + " " + relation + " " + b.text, func(v view) bool { return relations[relation](a.in(v), b.in(v)) }}
}

func (g *generator) comparison(names []string) formula {
	sort := pick(g, pick(g, g.variables...).sort, pick(g, g.variables...).sort, "proc")
	a, b, relation := g.value(sort, names), g.value(sort, names), pick(g, "=", "=", "<>")
	if a.text == "" {
		return compare(g.constant("bool", 0), relation, g.operand("bool", names))
	}
	p, q := sort == "proc" && a.text[0] > '#' && a.text[0] < 'a', sort == "proc" && b.text[0] > '#' && b.text[0] < 'a'
	if constructors[sort] != nil && g.IntN(2) == 0 {
		b = g.constant(sort, g.IntN(3))
	} else if numeric(sort) || sort == "proc" && (!p && !q || g.IntN(6) == 0) {
		relation = pick(g, relation, "<", "<=", ">", ">=")
	}
	ordering := relation != "=" && relation != "<>"
	g.compared, g.ordered = g.compared || p && q && !ordering, g.ordered || (p || q) && ordering
	return compare(a, relation, b)
}

var connectives = map[string]func(a, b bool) bool{
	"&&": func(a, b bool) bool { return a && b }, "||": func(a, b bool) bool { return a || b },
	"=>": func(a, b bool) bool { return !a || b }, "<=>": func(a, b bool) bool { return a == b },
}

func connect(a formula, sign string, b formula) formula {
	return formula{"(" + a.text + " " + sign + " " + b.text + ")", func(v view) bool { return connectives[sign](a.in(v), b.in(v)) }}
}

func negate(f formula) formula {
	return formula{"not " + f.text, func(v view) bool { return !f.in(v) }}
}

func quantify(kind, name string, f formula) formula {
	return formula{"(" + kind + " " + name + ". " + f.text + ")", func(v view) bool {
		decisive := strings.HasPrefix(kind, "exists")
		return decisive == slices.ContainsFunc(v.processes, func(p int) bool {
			return !(strings.HasSuffix(kind, "other") && slices.Contains(v.parameters, p)) && f.in(v.with(name, p)) == decisive
		})
	}}
}

func (g *generator) formula(depth int, names []string) formula {
	sub := func() formula { return g.formula(depth-1, names) }
	switch n := g.IntN(13); {
	case depth == 0 || n < 3:
		return g.comparison(names)
	case n == 3:
		return negate(sub())
	case n == 4:
		c, a, b := sub(), sub(), sub()
		return formula{"(if " + c.text + " then " + a.text + " else " + b.text + ")", func(v view) bool {
			return c.in(v) && a.in(v) || !c.in(v) && b.in(v)
		}}
	case n == 5 && len(names) > 0: // the body's other names are free
		argument, f := pick(g, names...), g.formula(depth-1, append(slices.Clip(names), "a"))
		name := fmt.Sprint("p", len(g.predicates))
		g.predicates += "predicate " + name + "(a) { " + f.text + " }\n"
		return formula{name + "(" + argument + ")", func(v view) bool { return f.in(v.with("a", v.names[argument])) }}
	case n < 9 && g.quantifiers > 0:
		g.quantifiers--
		name := pick(g, "k", "l")
		return quantify(pick(g, "forall_other", "forall_other", "forall", "exists_other", "exists"), name, g.formula(depth-1, append(slices.Clip(names), name, name)))
	}
	return connect(sub(), pick(g, "&&", "&&", "&&", "||", "||", "=>", "<=>"), sub())
}

// rule returns a block with a random guard, and the processes that it can name.
func (g *generator) rule(name string, counts ...int) (r rule, names []string) {
	g.quantifiers = 3
	r = rule{name: name, parameters: []string{"x", "y", "z"}[:pick(g, counts...)], updates: map[int]func(view) int{}}
	names = slices.Concat(r.parameters, []string{"#1", "#2"}[:g.size])
	r.guard = g.formula(1+g.IntN(3), names)
	return r, names
}

func (g *generator) write(head string, r rule, tail string) {
	g.text += g.predicates + fmt.Sprintf(head, strings.Join(r.parameters, " ")) + " { " + r.guard.text + " }" + tail + "\n"
	g.predicates = ""
}

// everywhere says something of each cell of a variable.
func (g *generator) everywhere(k int, say func(operand) formula) formula {
	return quantify("forall", "k", quantify("forall", "l", say(g.cell(k, "k", "l"))))
}

// small keeps a number among those that the interpreter tries.
func (g *generator) small(k int) formula {
	sort := g.variables[k].sort
	return g.everywhere(k, func(x operand) formula {
		if sort == "int" {
			return connect(compare(g.constant(sort, 0), "<=", x), "&&", compare(x, "<=", g.constant(sort, 2)))
		}
		is := func(n int) formula { return compare(x, "=", g.constant(sort, n)) }
		return connect(is(0), "||", connect(is(1), "||", is(2)))
	})
}

// update writes an assignment, after the lets that it needs.
func (g *generator) update(k int, names []string) (lets, text string, next func(view) int) {
	v := g.variables[k]
	value := g.value(v.sort, names)
	switch n := g.IntN(3); {
	case v.indexes == 0 && !numeric(v.sort) && n == 0:
		return "", v.name + " := " + pick(g, ".", "?"), func(view) int { return anything }
	case v.indexes == 0 && n == 1:
		return "let " + strings.ToLower(v.name) + "0 = " + value.text + " in ", v.name + " := " + strings.ToLower(v.name) + "0", value.in
	case n < 2 && len(names) > 0:
		i, j, old := pick(g, names...), pick(g, names...), g.cell(k, "i", "j")
		return "", g.cell(k, i, j).text + " := " + value.text, func(in view) int {
			if (v.indexes < 1 || in.names["i"] == in.names[i]) && (v.indexes < 2 || in.names["j"] == in.names[j]) {
				return value.in(in)
			}
			return old.in(in)
		}
	}
	old, inner := g.cell(k, "i", "j"), slices.Concat(names, []string{"i", "i", "j", "j"}[:2*v.indexes])
	var conditions []formula
	for range g.IntN(3) {
		c := g.formula(g.IntN(3), inner)
		if v.indexes > 0 && len(names) > 0 && g.IntN(2) == 0 {
			c = connect(compare(operand{"i", func(in view) int { return in.names["i"] }}, "=", g.process(names)), "&&", c)
		}
		conditions = append(conditions, c)
	}
	switch n := g.IntN(5); {
	case n == 0 && conditions != nil:
		conditions = append(conditions, negate(conditions[0]))
	case n > 1 || conditions == nil || numeric(v.sort):
		conditions = append(conditions, formula{"_", func(view) bool { return true }})
	}
	text = old.text + " := case"
	var values []operand
	for _, c := range conditions {
		values = append(values, pick(g, old, g.value(v.sort, inner), g.value(v.sort, inner)))
		text += " | " + c.text + " : " + values[len(values)-1].text
	}
	return "", text, func(in view) int {
		if first := slices.IndexFunc(conditions, func(c formula) bool { return c.in(in) }); first >= 0 {
			return values[first].in(in)
		}
		return anything
	}
}

func (g *generator) process(names []string) operand {
	name := pick(g, names...)
	return operand{name, func(in view) int { return in.names[name] }}
}

func (g *generator) declare() {
	if g.IntN(6) == 0 {
		g.size, g.text = 2, "number_procs 2\n"
	}
	g.text += "type colour = Red | Green | Blue\ntype data\n"
	g.variables = []variable{{"A", pick(g, "bool", "colour"), 1}}
	extras := pick(g,
		[]variable{{"B", "bool", 1}, {"G", "colour", 0}, {"H", "bool", 0}, {"P", "proc", 0}, {"Q", "proc", 0}},
		[]variable{{"P", "proc", 0}, {"Q", "proc", 0}, {"To", "proc", 1}},
		[]variable{{"D", "data", 0}, {"E", "data", 0}, {"Copy", "data", 1}, {"M", "bool", 2}},
		[]variable{{"N", "int", 0}, {"Count", "int", 1}, {"R", "real", 0}, {"Clock", "real", 1}})
	for _, i := range g.Perm(len(extras))[:pick(g, 0, 1, 2, 2, 2)] {
		g.variables = append(g.variables, extras[i])
	}
	for _, v := range g.variables {
		g.text += []string{"var ", "array ", "array "}[v.indexes] + v.name + []string{"", "[proc]", "[proc, proc]"}[v.indexes] + " : " + v.sort + "\n"
	}
}

func randomModel(seed uint64) *model {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.declare()
	g.init, _ = g.rule("init", 0, 1, 1, 1, 2)
	for k, v := range g.variables {
		if first := g.constant(v.sort, 0); first.text != "" && (g.IntN(3) > 0 || v.indexes > 1) {
			g.init.guard = connect(g.init.guard, "&&", g.everywhere(k, func(x operand) formula { return compare(x, "=", first) }))
		} else if numeric(v.sort) {
			g.init.guard = connect(g.init.guard, "&&", g.small(k))
		}
	}
	g.write("init (%s)", g.init, "")
	for range 1 + g.IntN(2) {
		r, _ := g.rule("unsafe", 0, 1, 2, 2)
		r.guard = connect(r.guard, "&&", quantify("exists", "k", compare(g.cell(0, "k", ""), "=", g.constant(g.variables[0].sort, 1))))
		g.write("unsafe (%s)", r, "")
		g.unsafe = append(g.unsafe, r)
	}
	for range 1 + g.IntN(3) {
		r, names := g.rule(pick(g, "s", "t"), 0, 1, 1, 1, 2, 2, 3)
		var lets, updates string
		for k, v := range g.variables {
			if numeric(v.sort) {
				r.guard = connect(r.guard, "&&", g.small(k))
			}
			if g.IntN(3) > 0 {
				let, text, next := g.update(k, names)
				lets, updates, r.updates[k] = lets+let, updates+text+"; ", next
			}
		}
		g.write("transition "+r.name+" (%s) requires", r, "\n  { "+lets+updates+"}")
		g.steps = append(g.steps, r)
	}
	return &g.model
}

package modeltest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A declaration is a variable that a random model may have.
type declaration struct {
	name, typ string
	dims      int
}

var declarations = []declaration{
	{"A", "loc", 1}, {"B", "bool", 1}, {"G", "loc", 0}, {"F", "bool", 0}, {"M", "bool", 2},
	{"P", "proc", 0}, {"Q", "proc", 1}, {"D", "data", 0}, {"V", "data", 1}, {"N", "int", 0}, {"T", "int", 1},
}

var constants = map[string][]string{"loc": {"L0", "L1", "L2", "L3"}, "bool": {"False", "True"}, "int": {"0", "1", "2"}}

type generator struct {
	*rand.Rand
	vars    []declaration
	ordered bool
}

// Random returns the text of a small model. Its processes go round a few places, under
// random guards and with random effects. Most such models are safe.
func Random(r *rand.Rand) string {
	g := generator{Rand: r, vars: declarations[:1:1], ordered: r.IntN(4) == 0}
	for _, d := range declarations[1:] {
		if r.IntN(3) == 0 {
			g.vars = append(g.vars, d)
		}
	}
	var text strings.Builder
	if r.IntN(10) == 0 {
		text.WriteString("number_procs 2\n")
	}
	text.WriteString("type loc = L0 | L1 | L2 | L3\ntype data\n")
	var init []string
	for _, d := range g.vars {
		keyword := [...]string{"var", "array", "array"}[d.dims]
		fmt.Fprintf(&text, "%s %s : %s\n", keyword, d.at("proc", "proc"), d.typ)
		switch values, other := constants[d.typ], g.term(d.typ, "x"); {
		case values != nil:
			init = append(init, d.at("x", "y")+" = "+values[0])
		case r.IntN(2) == 0 && other != d.at("x", "y"):
			init = append(init, d.at("x", "y")+g.pick(" = ", " <> ")+other)
		}
	}
	fmt.Fprintf(&text, "init (x y) { %s }\n", strings.Join(init, " && "))
	fmt.Fprintf(&text, "unsafe (x y) { A[x] = %s && %s && %s }\n", g.pick("L2", "L3"), g.pick("A[y] = L3", g.literal("x", "y")), g.literal("x", "y"))
	for i := range 4 + r.IntN(3) {
		text.WriteString(g.transition(i))
	}
	return text.String()
}

func (d declaration) at(i, j string) string {
	return d.name + [...]string{"", "[" + i + "]", "[" + i + "," + j + "]"}[d.dims]
}

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) term(typ string, procs ...string) string {
	options := slices.Clone(constants[typ])
	if typ == "proc" {
		options = append(options, procs...)
	}
	for _, d := range g.vars {
		if d.typ == typ {
			options = append(options, d.at(g.pick(procs...), g.pick(procs...)))
		}
	}
	return g.pick(options...)
}

// literal returns a test of a cell, which is that of the last process if it has an index.
func (g generator) literal(procs ...string) string {
	last := procs[len(procs)-1]
	if g.ordered && len(procs) > 1 && g.IntN(4) == 0 {
		return last + " < " + procs[0]
	}
	d := g.vars[g.IntN(len(g.vars))]
	relation := g.pick(" = ", " = ", " <> ")
	if d.typ == "int" || d.typ == "proc" && g.ordered {
		relation = g.pick(relation, " < ", " <= ")
	}
	left, right := d.at(last, procs[0]), g.term(d.typ, procs...)
	if left == right {
		return g.literal(procs...)
	}
	return left + relation + right
}

func (g generator) value(typ string, procs ...string) string {
	t := g.term(typ, procs...)
	if typ == "int" && !slices.Contains(constants[typ], t) {
		t += g.pick("", " + 1", " - 1")
	}
	return t
}

func (g generator) transition(i int) string {
	procs := []string{"x", "y"}[:1+g.IntN(4)/3]
	with := append(slices.Clip(procs), "j")
	guard := []string{fmt.Sprintf("A[x] = L%d", i%4)}
	for range g.IntN(3) {
		guard = append(guard, g.literal(procs...))
	}
	switch g.IntN(8) {
	case 0, 1:
		guard = append(guard, "forall_other j. "+g.literal(with...))
	case 2:
		guard = append(guard, "forall_other j. ("+g.literal(with...)+" || "+g.literal(with...)+")")
	case 3:
		guard = append(guard, "(exists j. "+g.literal(with...)+")")
	}
	updates := []string{fmt.Sprintf("A[x] := L%d", (i+1+i/4*g.IntN(3))%4)}
	for _, d := range g.vars[1:] {
		switch kind := g.IntN(8); {
		case kind < 3:
			updates = append(updates, d.at(g.pick(procs...), "x")+" := "+g.value(d.typ, procs...))
		case kind == 3 && d.dims == 0:
			updates = append(updates, d.name+" := .")
		case kind == 3:
			updates = append(updates, fmt.Sprintf("%s := case | %s : %s | _ : %s",
				d.at("j", "k"), g.literal(with...), g.value(d.typ, with...), d.at("j", "k")))
		}
	}
	return fmt.Sprintf("transition t%d (%s)\nrequires { %s }\n{ %s }\n",
		i, strings.Join(procs, " "), strings.Join(guard, " && "), strings.Join(updates, "; "))
}

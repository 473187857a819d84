package random

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A generator writes one random program, by the grammar.
type generator struct {
	*rand.Rand
	features []string
	forms    map[string][]string
	names    map[string][]string // the variables of each type
	labels   int
}

func (g *generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) has(needs string) bool {
	return !slices.ContainsFunc(strings.Split(needs, ","), func(f string) bool { return f != "" && !slices.Contains(g.features, f) })
}

// with returns text if the program has some features.
func (g *generator) with(needs, text string) string {
	if g.has(needs) {
		return text
	}
	return ""
}

func (g *generator) learn(grammar string) {
	var symbol string
	for line := range strings.Lines(strings.TrimSpace(grammar)) {
		needs, forms, conditional := strings.Cut(strings.TrimSpace(line), "? ")
		switch {
		case line[0] != '\t':
			symbol = needs
		case !conditional:
			g.forms[symbol] = append(g.forms[symbol], strings.Split(needs, " ~ ")...)
		case g.has(needs):
			g.forms[symbol] = append(g.forms[symbol], strings.Split(forms, " ~ ")...)
		}
	}
}

// learnInteger adds the symbols of an integer type, with the extremes of its underlying type.
func (g *generator) learnInteger(name, basic string) {
	g.learn(strings.ReplaceAll(integerGrammar, "T", name))
	bits, err := strconv.Atoi(strings.TrimLeft(basic, "uint"))
	if err != nil {
		bits = 64
	}
	extremes := fmt.Sprintf("(1<<%d - 1) ~ (1<<%d)", bits, bits-1)
	if basic[0] != 'u' {
		extremes = fmt.Sprintf("(1<<%d - 1) ~ (-1<<%[1]d) ~ (-1) ~ (-8)", bits-1)
	}
	g.learn(fmt.Sprintf("constant %s\n\t%s\ndivisor %[1]s\n\t%s", name, extremes, extremes))
}

// derive returns a form of a symbol. When no depth is left, it takes a variable or a simple statement.
func (g *generator) derive(symbol string, depth int) string {
	typ, location := strings.CutPrefix(symbol, "=")
	switch {
	case g.names[typ] != nil && (depth <= 0 || location && (g.forms[symbol] == nil || g.IntN(2) == 0)):
		return g.one(g.names[typ]...)
	case symbol == "simple", symbol == "statement" && depth <= 0:
		return g.expand(g.one(g.forms["simple"]...), 1+g.IntN(3))
	}
	g.labels++
	return g.expand(strings.ReplaceAll(g.one(g.forms[symbol]...), "@", strconv.Itoa(g.labels)), depth-1)
}

// expand replaces the symbols and the choices in a form.
func (g *generator) expand(form string, depth int) string {
	var out strings.Builder
	for form != "" {
		symbol, afterSymbol, _ := strings.Cut(form[1:], ">")
		choices, afterChoices, _ := strings.Cut(form[1:], "}")
		switch {
		case form[0] == '<' && (g.forms[symbol] != nil || g.names[strings.TrimPrefix(symbol, "=")] != nil):
			out.WriteString(g.derive(symbol, depth))
			form = afterSymbol
		case form[0] == '{' && strings.Contains(choices, "|") && !strings.Contains(choices, "{"):
			form = g.one(strings.Split(choices, "|")...) + afterChoices
		default:
			out.WriteByte(form[0])
			form = form[1:]
		}
	}
	return out.String()
}

var ownNames = regexp.MustCompile(`\b(A|B|K|M|S|Inner|Outer|Callee|Program)\b`)

// generate returns the declarations of a program, which depends only on its number.
// It is the function ProgramN, from three int64 to integers and Booleans.
func generate(number int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(number), 0)), forms: map[string][]string{}, names: map[string][]string{}}
	for _, f := range features {
		if g.IntN(3) == 0 {
			g.features = append(g.features, f)
		}
	}
	g.learn(grammar)
	g.learnInteger("int", "int")
	text := "type K = " + g.one("A", "B", "int") + "\ntype M = map[K]A\n"
	for _, name := range []string{"A", "B"} {
		basic := g.one("int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr")
		g.learnInteger(name, basic)
		text += fmt.Sprintf("type %s %s%s\n", name, g.one("", "= "), basic)
	}
	text = g.expand(text+g.with("struct", g.structs())+g.functions(), 3)
	return ownNames.ReplaceAllString(strings.ReplaceAll(text, "¦", "|"), "${1}"+strconv.Itoa(number))
}

func (g *generator) structs() string {
	return `type Inner struct { a A; deep B }
type S struct { a A; b B; Inner; next *S` +
		g.with("slice", "; items []A") + g.with("pointer", "; to *A") + g.with("array", "; cells [3]A") + g.with("map", "; table M") + g.with("string", "; name string") + ` }
func (s *S) get() A { return s.a }
func (s *S) set(x A) { s.a, s.Inner.a = x, s.a }
func (s S) sum() A { s.a += s.Inner.a; return s.a }
func (s *S) digest() uint64 { return uint64(s.a) + 3*uint64(s.b) + 5*uint64(s.Inner.a) + 7*uint64(s.deep)` +
		g.with("slice", " + 11*uint64(len(s.items))") + g.with("array", " + 13*uint64(s.cells[0]) + 17*uint64(s.cells[1])") + g.with("string", " + digestString(s.name)") + " }\n"
}

// functions returns the program, which sets up memory for Outer. That calls Callee, which calls itself.
func (g *generator) functions() string {
	var names, params, types, firsts, shown, kept, args []string
	for _, v := range variables {
		if g.has(v.feature) {
			g.names[v.typ] = append(g.names[v.typ], v.name)
			names, params, types = append(names, v.name), append(params, v.name+" "+v.typ), append(types, v.typ)
			firsts, shown = append(firsts, v.first), append(shown, v.shown)
			kept, args = append(kept, "{_|"+v.name+"}"), append(args, "{"+strings.Repeat(v.name+"|", 3)+"<"+v.typ+">}")
		}
	}
	list := func(items []string) string { return strings.Join(items, ", ") }
	g.forms["all"] = []string{list(names)}
	signature := fmt.Sprintf("(fuel int, %s) (%s)", list(params), list(types))
	call := fmt.Sprintf("%s = Callee(fuel-1, %s)", list(kept), list(args))
	outputs := g.expand(list(shown), 0) + ", digest(cells)" + g.with("map", ", len(table), table[0], table[1]") + g.with("struct", ", node.digest(), other.digest()")
	var results, values []string
	for i, output := range strings.Split(outputs, ", ") {
		if output == "ok" || strings.Contains(output, "=") {
			output = "pick(" + output + ", 1, 0)"
		}
		results, values = append(results, fmt.Sprint("out", i)), append(values, "int64("+output+")")
	}
	return fmt.Sprintf(`func Callee%s {
	<statement>
	{if fuel > 0|if false} { %s }
	return <all>
}
func Outer%[1]s {
	<statement>
	{if <bool>|} { %[2]s }
	<statement>
	<statement>
	return <all>
}
func Program(in0, in1, in2 int64) (%[3]s int64) {
	cells := []A{A(in1), A(in2), 7, A(in0), 1}
	%s
	%s
	<all> := Outer(2, %s)
	return %s
}
`, signature, call, list(results), g.with("map", "table := M{0: A(in0), 1: 5, K(in1) ¦ 2: A(in2)}"), g.with("struct", `var node, other S
	node.a, node.deep, node.next = A(in0), B(in1), &other`+g.with("slice", "; node.items = cells[1:]")+g.with("pointer", "; node.to = &other.a")+
		g.with("map", "; node.table = table")+g.with("string", `; node.name = "né"`)+`
	other = node; other.b, other.next = B(in2), &{node|other}`), list(firsts), list(values))
}

package horn_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
)

// The sorts are finite and there are seven ground atoms, so a script is decided by
// trying every interpretation of them. That knows nothing of clauses.
const finite = `(declare-datatypes ((Option 0) (Colour 0)) (((none) (some (the Bool))) ((red) (green) (blue))))
(declare-fun p (Colour) Bool) (declare-fun q (Option) Bool) (declare-fun r () Bool)
`

var (
	sorts   = []string{"Bool", "Colour", "Option"}
	domains = map[string][]string{
		"Bool": {"false", "true"}, "Colour": {"red", "green", "blue"}, "Option": {"none", "some(false)", "some(true)"},
	}
	groundAtoms = []string{"p red", "p green", "p blue", "q none", "q some(false)", "q some(true)", "r"}
)

// A world is an interpretation, with values for the names in scope.
type world struct {
	atoms   int    // a bit for each ground atom
	theNone string // the value that SMT-LIB leaves open
	names   map[string]string
}

func (w world) with(name, value string) world {
	w.names = maps.Clone(w.names)
	w.names[name] = value
	return w
}

// A sample is an expression as text, and its meaning.
type sample struct {
	text string
	eval func(world) string
}

func truth(b bool) string { return domains["Bool"][map[bool]int{true: 1}[b]] }

func apply(operator string, meaning func(w world, values []string) string, args ...sample) sample {
	text := operator
	for _, a := range args {
		text += " " + a.text
	}
	if len(args) > 0 {
		text = "(" + text + ")"
	}
	return sample{text, func(w world) string {
		values := make([]string, len(args))
		for i, a := range args {
			values[i] = a.eval(w)
		}
		return meaning(w, values)
	}}
}

func relation(operator string, args ...sample) sample {
	return apply(operator, func(w world, vs []string) string {
		n, different := len(vs), len(slices.Compact(slices.Sorted(slices.Values(vs))))
		switch operator {
		case "not":
			return truth(vs[0] == "false")
		case "and":
			return truth(!slices.Contains(vs, "false"))
		case "or":
			return truth(slices.Contains(vs, "true"))
		case "=>":
			return truth(vs[n-1] == "true" || slices.Contains(vs[:n-1], "false"))
		case "xor":
			return truth(strings.Count(strings.Join(vs, ""), "true")%2 == 1)
		case "=":
			return truth(different == 1)
		case "distinct":
			return truth(different == n)
		case "is-some":
			return truth(vs[0] != "none")
		case "(_ is green)":
			return truth(vs[0] == "green")
		}
		return truth(w.atoms>>slices.Index(groundAtoms, strings.Join(append([]string{operator}, vs...), " "))&1 == 1)
	}, args...)
}

func choice(condition, then, otherwise sample) sample {
	return apply("ite", func(_ world, vs []string) string { return vs[map[string]int{"true": 1, "false": 2}[vs[0]]] }, condition, then, otherwise)
}

type generator struct {
	*rand.Rand
	scope    map[string]string // the sorts of names
	theories bool              // it makes constraints over all sorts, and not formulas over the finite ones
}

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g generator) sort() string {
	if g.theories {
		return g.pick(allSorts...)
	}
	return g.pick(sorts...)
}

func (g generator) with(name, sort string) generator {
	g.scope = maps.Clone(g.scope)
	g.scope[name] = sort
	return g
}

func (g generator) several(sort string, depth int) (args []sample) {
	for range 2 + g.IntN(2) {
		args = append(args, g.expr(sort, depth))
	}
	return args
}

func (g generator) atom(depth int) sample {
	switch g.IntN(5) {
	case 0:
		return relation("r")
	case 1, 2:
		return relation("p", g.expr("Colour", depth))
	}
	return relation("q", g.expr("Option", depth))
}

func (g generator) leaf(sort string) sample {
	for range 4 {
		if name := g.pick("x", "y", "z"); g.scope[name] == sort {
			return sample{name, func(w world) string { return w.names[name] }}
		}
	}
	if domains[sort] == nil {
		return g.literal(sort)
	}
	value := g.pick(domains[sort]...)
	return sample{strings.Replace(value, "some(", "(some ", 1), func(world) string { return value }}
}

func (g generator) expr(sort string, depth int) sample {
	depth--
	switch n := g.IntN(16); {
	case depth < 0:
	case n == 0:
		return choice(g.expr("Bool", depth), g.expr(sort, depth), g.expr(sort, depth))
	case n == 1:
		name, its := g.pick("x", "y", "z"), g.sort()
		value, body := g.expr(its, depth), g.with(name, its).expr(sort, depth)
		return sample{fmt.Sprintf("(let ((%s %s)) %s)", name, value.text, body.text), func(w world) string { return body.eval(w.with(name, value.eval(w))) }}
	case sort == "Option" && n < 8:
		return apply("some", func(_ world, vs []string) string { return "some(" + vs[0] + ")" }, g.expr("Bool", depth))
	case domains[sort] == nil && n < 12, g.theories && sort == "Bool" && n >= 13:
		return g.theory(sort, depth)
	case sort != "Bool":
	case n < 6:
		return relation(g.pick("and", "or", "=>", "xor"), g.several("Bool", depth)...)
	case n < 9:
		return relation(g.pick("=", "distinct"), g.several(g.sort(), depth)...)
	case n == 9:
		return relation("not", g.expr("Bool", depth))
	case n == 10:
		return relation("is-some", g.expr("Option", depth))
	case n == 11:
		return relation("(_ is green)", g.expr("Colour", depth))
	case n == 12:
		option := g.expr("Option", depth)
		return relation(g.pick("and", "and", "or"), relation("is-some", option), apply("the", func(w world, vs []string) string {
			return map[string]string{"none": w.theNone, "some(false)": "false", "some(true)": "true"}[vs[0]]
		}, option))
	case n == 13:
		return g.quantify(g.pick("forall", "exists"), g.pick("x", "y", "z"), func(g generator) sample { return g.expr("Bool", depth) })
	default:
		return g.atom(depth)
	}
	return g.leaf(sort)
}

func (g generator) quantify(quantifier, name string, inside func(generator) sample) sample {
	sort := g.sort()
	body := inside(g.with(name, sort))
	return sample{fmt.Sprintf("(%s ((%s %s)) %s)", quantifier, name, sort, body.text), func(w world) string {
		decisive := truth(quantifier == "exists")
		found := slices.ContainsFunc(domains[sort], func(v string) bool { return body.eval(w.with(name, v)) == decisive })
		return truth(found == (quantifier == "exists"))
	}}
}

// assertion returns a rule or a query that is read, not refused.
func (g generator) assertion(t *testing.T, query bool) sample {
	for {
		a := g.quantify("forall", "x", func(g generator) sample {
			return g.quantify("forall", "y", func(g generator) sample {
				if query {
					return relation("=>", g.atom(1), g.expr("Bool", 2))
				}
				return relation("=>", g.expr("Bool", 2), g.atom(2))
			})
		})
		file, err := read(finite + "(assert " + a.text + ")(check-sat)")
		if err == nil && file.Translated() {
			return a
		}
		if err != nil && !strings.Contains(err.Error(), "not a Horn clause") {
			t.Fatal(err)
		}
	}
}

func satisfiable(assertions []sample, theNone string) bool {
	for atoms := range 1 << len(groundAtoms) {
		w := world{atoms, theNone, map[string]string{}}
		if !slices.ContainsFunc(assertions, func(a sample) bool { return a.eval(w) == "false" }) {
			return true
		}
	}
	return false
}

func TestRandomScripts(t *testing.T) {
	seeds := 80 * *rounds
	verdicts := map[string]int{}
	for seed := range uint64(seeds) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), scope: map[string]string{}}
		text, n := finite, 4+g.IntN(8)
		var assertions []sample
		for i := range n {
			assertions = append(assertions, g.assertion(t, i%5 == 0))
			text += "(assert " + assertions[i].text + ")\n"
		}
		result := decideWithin(t, mustRead(t, text+"(check-sat)"), brief)
		verdicts[string(result.Verdict)]++
		for _, theNone := range domains["Bool"] {
			if sat := satisfiable(assertions, theNone); sat && result.Verdict == "refuted" || !sat && result.Verdict == "proved" {
				t.Fatalf("seed %d: %s, but sat is %t\n%s", seed, result.Verdict, sat, text)
			}
		}
		for _, b := range result.Bindings {
			if !slices.ContainsFunc(sorts, func(sort string) bool {
				return strings.Contains(text, "("+b.Name+" "+sort+")") && slices.Contains(domains[sort], syntax.Format(b.Value))
			}) {
				t.Fatalf("seed %d: %s is not well sorted\n%s", seed, outcome(result), text)
			}
		}
	}
	requireBothVerdicts(t, verdicts, seeds)
}

package horn_test

import (
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/systems/prove"
)

var rounds = flag.Int("rounds", 1, "multiplies the number of random scripts")

// As values, a number is written 1/2, a list 1,2, and an array as its default and
// the cells that differ from it, as in 0,3=7,5=1.
const theories = `(declare-datatypes ((Option 0) (Colour 0)) (((none) (some (the Bool))) ((red) (green) (blue))))
(declare-datatypes ((Ints 0)) (((end) (link (first Int) (more Ints)))))
(define-sort Map () (Array Int Int))
(define-fun larger ((x Int) (y Int)) Int (ite (> x y) x y))
`

var allSorts = []string{"Bool", "Colour", "Option", "Int", "Int", "Real", "Ints", "Map"}

func rat(value string) *big.Rat {
	n, _ := new(big.Rat).SetString(value)
	return n
}

func floor(n *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(n.Num(), n.Denom())) }

func constant(text, value string) sample { return sample{text, func(world) string { return value }} }

func integer(n int) sample {
	if n < 0 {
		return constant(fmt.Sprintf("(- %d)", -n), strconv.Itoa(n))
	}
	return constant(strconv.Itoa(n), strconv.Itoa(n))
}

func arithmetic(operator string, args ...sample) sample {
	return apply(operator, func(_ world, vs []string) string {
		x := rat(vs[0])
		switch {
		case operator == "to_int":
			x = floor(x)
		case operator == "abs":
			x.Abs(x)
		case operator == "-" && len(vs) == 1:
			x.Neg(x)
		}
		for _, v := range vs[1:] {
			y := rat(v)
			quotient := func() *big.Rat { // rounded so that the remainder is not negative
				q := floor(new(big.Rat).Quo(x, new(big.Rat).Abs(y)))
				return q.Mul(q, big.NewRat(int64(y.Sign()), 1))
			}
			switch operator {
			case "+":
				x.Add(x, y)
			case "-":
				x.Sub(x, y)
			case "*":
				x.Mul(x, y)
			case "/":
				x.Quo(x, y)
			case "div":
				x = quotient()
			case "mod":
				x.Sub(x, y.Mul(y, quotient()))
			case "larger":
				x = slices.MaxFunc([]*big.Rat{x, y}, (*big.Rat).Cmp)
			}
		}
		return x.RatString()
	}, args...)
}

func comparison(operator string, args ...sample) sample {
	return apply(operator, func(_ world, vs []string) string {
		for i := range vs[1:] {
			if sign := "<=>"[1+rat(vs[i]).Cmp(rat(vs[i+1]))]; !strings.Contains(operator, string(sign)) {
				return "false"
			}
		}
		return "true"
	}, args...)
}

func link(first, more sample) sample {
	return apply("link", func(_ world, vs []string) string { return vs[0] + "," + vs[1] }, first, more)
}

func isLink(list sample) sample {
	return apply("(_ is link)", func(_ world, vs []string) string { return truth(vs[0] != "") }, list)
}

// field selects from a list. At the end, the world says what it gives.
func field(name string, list sample) sample {
	return apply(name, func(w world, vs []string) string {
		if vs[0] == "" {
			vs[0] = map[string]string{"false": "0,", "true": "2,1,"}[w.theNone]
		}
		first, more, _ := strings.Cut(vs[0], ",")
		return map[string]string{"first": first, "more": more}[name]
	}, list)
}

func everywhere(value sample) sample {
	return apply("(as const Map)", func(_ world, vs []string) string { return vs[0] }, value)
}

func store(array, index, value sample) sample {
	return apply("store", func(_ world, vs []string) string {
		parts := slices.DeleteFunc(strings.Split(vs[0], ","), func(cell string) bool { return strings.HasPrefix(cell, vs[1]+"=") })
		if vs[2] != parts[0] {
			parts = append(parts, vs[1]+"="+vs[2])
		}
		slices.Sort(parts[1:])
		return strings.Join(parts, ",")
	}, array, index, value)
}

func element(array, index sample) sample {
	return apply("select", func(_ world, vs []string) string {
		parts := strings.Split(vs[0], ",")
		for _, cell := range parts {
			if value, ok := strings.CutPrefix(cell, vs[1]+"="); ok {
				return value
			}
		}
		return parts[0]
	}, array, index)
}

// literal returns a ground term of one of the infinite sorts.
func (g generator) literal(sort string) sample {
	switch {
	case sort == "Int":
		return integer(g.IntN(7) - 3)
	case sort == "Real":
		text := g.pick("0.0", "1.0", "0.5", "2.50", "0.125")
		return constant(text, rat(text).RatString())
	case sort == "Ints" && g.IntN(2) == 0:
		return constant("(as end Ints)", "")
	case sort == "Ints":
		return link(g.literal("Int"), g.literal(sort))
	case g.IntN(2) == 0:
		return everywhere(g.literal("Int"))
	}
	return store(g.literal(sort), g.literal("Int"), g.literal("Int"))
}

// theory applies an operator of arithmetic, lists or arrays.
func (g generator) theory(sort string, depth int) sample {
	part := func(sort string) sample { return g.expr(sort, depth) }
	divisor := func() sample { return integer([]int{-3, -2, -1, 1, 2, 3}[g.IntN(6)]) }
	selected := func(name string) sample {
		list, otherwise := part("Ints"), part(sort)
		switch g.IntN(6) {
		case 0:
			return field(name, list)
		case 1:
			text := fmt.Sprintf("(match %s ((end %s) ((link the-first the-more) the-%s)))", list.text, otherwise.text, name)
			return sample{text, choice(isLink(list), field(name, list), otherwise).eval}
		}
		return choice(isLink(list), field(name, list), otherwise)
	}
	switch n := g.IntN(10); {
	case sort == "Bool" && n < 7:
		return comparison(g.pick("<", "<=", ">", ">="), g.several(g.pick("Int", "Int", "Real"), depth)...)
	case sort == "Bool" && n == 7:
		return apply("is_int", func(_ world, vs []string) string { return truth(rat(vs[0]).IsInt()) }, part("Real"))
	case sort == "Bool":
		list := part("Ints")
		return relation(g.pick("and", "=>"), isLink(list), comparison("<", field("first", list), part("Int")))
	case sort == "Ints" && n < 6:
		return link(part("Int"), part(sort))
	case sort == "Ints":
		return selected("more")
	case sort == "Map" && n < 2:
		return everywhere(part("Int"))
	case sort == "Map":
		return store(part(sort), part("Int"), part("Int"))
	case n < 2:
		return arithmetic(g.pick("+", "-"), g.several(sort, depth)...)
	case n == 2:
		return arithmetic("*", g.literal(sort), part(sort))
	case n == 3:
		return arithmetic(g.pick("-", "abs"), part(sort))
	case sort == "Real" && n < 7:
		return arithmetic("to_real", part("Int"))
	case sort == "Real":
		return arithmetic("/", part(sort), arithmetic("to_real", divisor()))
	case n < 6:
		return arithmetic(g.pick("div", "mod"), part(sort), divisor())
	case n == 6:
		return arithmetic("to_int", part("Real"))
	case n == 7:
		return arithmetic("larger", part(sort), part(sort))
	case n == 8:
		return element(part("Map"), part(sort))
	}
	return selected("first")
}

// withVariables gives x, y and z sorts, and returns how a quantifier binds them.
func withVariables(seed uint64) (g generator, sorts []string, binders string) {
	g = generator{Rand: rand.New(rand.NewPCG(seed, 1)), scope: map[string]string{}, theories: true}
	for _, name := range []string{"x", "y", "z"} {
		sorts = append(sorts, g.pick(allSorts...))
		g.scope[name], binders = sorts[len(sorts)-1], binders+"("+name+" "+sorts[len(sorts)-1]+")"
	}
	return g, sorts, binders
}

// A predicate holds of one point, so the script is unsat just if a formula is true there.
func TestRandomFormulasAgreeWithEvaluation(t *testing.T) {
	seeds, verdicts := 80**rounds, map[string]int{}
	for seed := range uint64(seeds) {
		g, sorts, binders := withVariables(seed)
		w, point := world{names: map[string]string{}}, ""
		for i, name := range []string{"x", "y", "z"} {
			value := generator{Rand: g.Rand}.leaf(sorts[i])
			w.names[name], point = value.eval(w), point+" "+value.text
		}
		formula := g.expr("Bool", 2+g.IntN(3))
		text := fmt.Sprintf("%s(declare-fun at (%s) Bool) (assert (at%s))\n(assert (forall (%s) (=> (at x y z) %s false)))\n(check-sat)",
			theories, strings.Join(sorts, " "), point, binders, formula.text)
		verdict := decideWithin(t, mustRead(t, text), brief).Verdict
		verdicts[string(verdict)]++
		for _, w.theNone = range domains["Bool"] {
			if verdict != prove.Unknown && formula.eval(w) != truth(verdict == "refuted") {
				t.Fatalf("seed %d: %s\n%s", seed, verdict, text)
			}
		}
	}
	requireBothVerdicts(t, verdicts, seeds)
}

func requireBothVerdicts(t *testing.T, verdicts map[string]int, seeds int) {
	t.Log(verdicts)
	if verdicts["proved"] < seeds/6 || verdicts["refuted"] < seeds/6 {
		t.Errorf("too few of one verdict: %v", verdicts)
	}
}

// brief is for random scripts, some of which no search decides.
const brief = 200 * time.Millisecond

func randomClauses(seed uint64) string {
	g, sorts, binders := withVariables(seed)
	atom := func(depth int) string {
		return fmt.Sprintf("(%s %s %s)", g.pick("p", "p", "p", "q"), g.expr(sorts[0], depth).text, g.expr(sorts[1], depth).text)
	}
	text := "(set-logic HORN)\n" + theories + fmt.Sprintf("(declare-fun p (%s %s) Bool) (declare-fun q (%[1]s %s) Bool)\n", sorts[0], sorts[1])
	for i, n := 0, 3+g.IntN(3); i < n; i++ {
		premises, conclusion := g.expr("Bool", 2).text, "false"
		if g.IntN(2) == 0 { // so that more is derived
			premises = "(or " + premises + " " + g.expr("Bool", 1).text + " " + g.expr("Bool", 1).text + ")"
		}
		for range min(i, 1+g.IntN(4)/3) {
			premises += " " + atom(g.IntN(2))
		}
		if i < n-1 {
			conclusion = atom(g.IntN(3))
		}
		text += fmt.Sprintf("(assert (forall (%s) (=> (and %s) %s)))\n", binders, premises, conclusion)
	}
	return text + "(check-sat)\n"
}

func TestRandomClausesNeverContradictZ3(t *testing.T) {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	seeds, verdicts := 15**rounds, map[string]int{}
	for seed := range uint64(seeds) {
		text := randomClauses(seed)
		verdict := string(decideWithin(t, mustRead(t, text), brief).Verdict)
		z3 := exec.CommandContext(t.Context(), "z3", "-in", "-T:2")
		z3.Stdin = strings.NewReader(text)
		output, _ := z3.Output() // its status tells only of errors, which it also prints
		switch theirs := map[string]string{"sat\n": "proved", "unsat\n": "refuted"}[string(output)]; {
		case theirs == "" || verdict == "unknown":
			verdicts["undecided by one"]++
		case theirs == verdict:
			verdicts[verdict]++
		default:
			t.Errorf("seed %d: %s, but z3 says %s%s", seed, verdict, output, text)
		}
	}
	if t.Log(verdicts); verdicts["proved"]+verdicts["refuted"] == 0 {
		t.Error("nothing was compared")
	}
}

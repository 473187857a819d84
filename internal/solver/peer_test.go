package solver_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/arrays"
	"github.com/pleat/pleat/transform"
)

// A logic is a family of random formulas that z3 reads too.
type logic struct {
	name      string
	sorts     []string // of the variables
	atom      func(generator) term.Term
	conjuncts int
}

var logics = []logic{
	{"integers", []string{"Int", "Int", "Int", "Int", "Int"}, comparisonOf(0, 5), 20},
	{"rationals", []string{"Real", "Real", "Real", "Real", "Real"}, comparisonOf(0, 5), 20},
	{"mixed", []string{"Int", "Int", "Int", "Real", "Real"}, comparisonOf(0, 5), 20},
	{"data types", []string{"Int", "Int", "Int", "Tree", "Tree", "Tree"}, aboutTrees, 16},
	{"arrays", []string{"Int", "Int", "Int", "Int", "(Array Int Int)", "(Array Int Int)", "(Array Int Int)"}, aboutArrays, 18},
}

// comparisonOf makes comparisons of the variables in a range.
func comparisonOf(from, to int) func(generator) term.Term {
	return func(g generator) term.Term {
		product := func() term.Term { return term.New("*", term.Int(g.IntN(9)-4), term.Var(from+g.IntN(to-from))) }
		sum := product()
		for range g.IntN(3) {
			sum = term.New("+", sum, product())
		}
		return term.New(g.pick(transform.AtMost, transform.AtMost, transform.SameValue).(term.Atom), sum, term.Int(g.IntN(11)-5))
	}
}

func (g generator) tree(depth int) term.Term {
	if depth == 0 || g.IntN(3) > 0 {
		return g.pick(term.Var(3), term.Var(4), term.Var(5), term.Atom("leaf"))
	}
	number := g.pick(term.Var(0), term.Var(1), term.Var(2), term.Int(0))
	return g.pick(term.New("tag", number), term.New("node", g.tree(depth-1), number, g.tree(depth-1)))
}

func aboutTrees(g generator) term.Term {
	return g.pick(comparisonOf(0, 3)(g), term.New("u", g.tree(2)), term.New("=", g.tree(1), g.tree(2)), term.New("=", g.tree(1), g.tree(2)))
}

func (g generator) array(depth int) term.Term {
	if depth == 0 || g.IntN(2) == 0 {
		return term.Var(4 + g.IntN(3))
	}
	return term.New("write", g.array(depth-1), term.Var(g.IntN(4)), term.Var(g.IntN(4)))
}

func aboutArrays(g generator) term.Term {
	number := func() term.Term { return term.Var(g.IntN(4)) }
	return g.pick(term.New("=", number(), number()), term.New(transform.AtMost, number(), number()),
		term.New("differ", g.array(1), g.array(2)), term.New("at", g.array(2), number(), number()))
}

var integerArrays = arrays.Sort{At: "at", Array: "array", Differ: "differ", Index: transform.Integer, Element: transform.Integer}

func (l logic) formula(i int) (generator, formula) {
	g := newGenerator(i, len(l.sorts), l.atom)
	return g, g.conjunction(l.conjuncts/2+g.IntN(l.conjuncts), 1)
}

// problem guards the variables. A read that is negated becomes one of another value.
func (l logic) problem(tb testing.TB, g generator, f formula) problem {
	var guards []term.Term
	for v, sort := range l.sorts {
		if test, ok := map[string]term.Atom{"Int": transform.Integer, "Real": transform.Rational}[sort]; ok {
			guards = append(guards, term.New(test, term.Var(v)))
		}
	}
	var guard func(f formula) formula
	guard = func(f formula) formula {
		guarded := formula{literal: f.literal, isAnd: f.isAnd}
		for _, part := range f.parts {
			guarded.parts = append(guarded.parts, guard(part))
		}
		atom, negated := transform.AtomOf(f.literal)
		if e, ok := term.As(atom, "differ", 2); ok {
			guards = append(guards, term.New("array", e.Arg(0)), term.New("array", e.Arg(1)))
		}
		if read, ok := term.As(atom, "at", 3); ok && negated {
			guarded.literal = term.New("other", term.Args(read)...)
		}
		return guarded
	}
	f = guard(f)
	p := problem{claim: transform.Clause{Head: transform.False, Body: guards}}
	p.clauses = append(integerArrays.Clauses(), clausesOf(tb, `u(X) :- u(X). other(A,I,V) :- at(A,I,W), \+ V = W.`)...)
	for _, part := range f.parts {
		if part.literal == nil {
			p.claim.Body = append(p.claim.Body, g.namePositively(&p, part))
		} else {
			p.claim.Body = append(p.claim.Body, part.literal)
		}
	}
	return p
}

// namePositively is like name for a disjunction of literals, and negates none.
func (g generator) namePositively(p *problem, f formula) term.Term {
	args := make([]term.Term, g.variables)
	for v := range args {
		args[v] = term.Var(v)
	}
	head := term.New(term.Atom(fmt.Sprint("part", len(p.clauses))), args...)
	for _, part := range f.parts {
		p.clauses = append(p.clauses, transform.Clause{Head: head, Body: []term.Term{part.literal}})
	}
	return head
}

func (l logic) smt(t term.Term) string {
	switch t := t.(type) {
	case term.Var:
		return fmt.Sprint("x", t)
	case term.Int:
		if t < 0 {
			return fmt.Sprintf("(- %d)", -t)
		}
	case *term.Compound:
		var args []any
		for _, arg := range t.All() {
			args = append(args, l.smt(arg))
		}
		if t.Name() == "at" {
			return fmt.Sprintf("(= (select %s %s) %s)", args...)
		}
		name, renamed := map[term.Atom]string{`\+`: "not", "=<": "<=", "=:=": "=", "write": "store", "differ": "distinct"}[t.Name()]
		if !renamed {
			name = string(t.Name())
		}
		return "(" + name + fmt.Sprintf(strings.Repeat(" %s", len(args)), args...) + ")"
	}
	return fmt.Sprint(t)
}

func (l logic) smtOf(f formula) string {
	if f.literal != nil {
		return l.smt(f.literal)
	}
	text := map[bool]string{true: "(and", false: "(or"}[f.isAnd]
	for _, part := range f.parts {
		text += " " + l.smtOf(part)
	}
	return text + ")"
}

// script asks z3 about each formula. No query can tell that its trees have more constructors than the formulas use.
func (l logic) script(fs []formula) string {
	var text strings.Builder
	text.WriteString("(declare-datatypes ((Tree 0)) (((leaf) (tag (n Int)) (node (l Tree) (k Int) (r Tree)))))\n(declare-fun u (Tree) Bool)\n")
	for v, sort := range l.sorts {
		fmt.Fprintf(&text, "(declare-const x%d %s)\n", v, sort)
	}
	for _, f := range fs {
		fmt.Fprintf(&text, "(push)(assert %s)(check-sat)(pop)\n", l.smtOf(f))
	}
	return text.String()
}

// z3 returns its answers to a script.
func z3(tb testing.TB, script string) []string {
	tb.Helper()
	if _, err := exec.LookPath("z3"); err != nil {
		tb.Skip("z3 is not installed")
	}
	command := exec.Command("z3", "-in", "-t:5000")
	command.Stdin = strings.NewReader(script)
	out, err := command.Output()
	if err != nil {
		tb.Fatalf("z3: %v\n%s", err, out)
	}
	return strings.Fields(string(out))
}

func (l logic) decide(t *testing.T, g generator, f formula) solver.Result {
	p := l.problem(t, g, f)
	if l.name != "arrays" {
		s, result := p.decide(t)
		holds := func(literal term.Term) bool {
			if atom, _ := transform.AtomOf(literal); !transform.Given(atom) && len(term.Args(atom)) == 1 {
				return s.Holds(s.Lit(literal))
			}
			return truth(s.Value(literal), nil)
		}
		if result == solver.Unknown || result == solver.Sat && !f.holds(holds) {
			t.Fatalf("it is not %v:\n%v", result, p)
		}
		return result
	}
	root := p.root()
	text := p.prove(t, root, func(r *proof.Recorder) []solver.Rule {
		rules, err := integerArrays.Prove(newMeter(), r)
		if err != nil {
			t.Fatal(err)
		}
		return rules
	})
	for _, r := range integerArrays.Rules() {
		p.rules = append(p.rules, r.Clause)
	}
	if _, result := p.check(t); (result == solver.Unsat) != (text != nil) {
		t.Fatalf("it is %v, but Close differs:\n%v", result, p)
	}
	if text == nil {
		return solver.Sat
	}
	replay(t, root, text)
	return solver.Unsat
}

func TestRandomTypedFormulas(t *testing.T) {
	for _, l := range logics {
		t.Run(l.name, func(t *testing.T) {
			var fs []formula
			var results []solver.Result
			counts := map[solver.Result]int{}
			for i := range *formulas / 5 {
				g, f := l.formula(i)
				fs, results = append(fs, f), append(results, l.decide(t, g, f))
				counts[results[i]]++
			}
			t.Log(counts)
			if min(counts[solver.Sat], counts[solver.Unsat]) < len(fs)/10 {
				t.Errorf("the formulas are too much alike: %v", counts)
			}
			for i, answer := range z3(t, l.script(fs)) {
				if answer != "unknown" && answer != results[i].String() {
					g, f := l.formula(i)
					t.Fatalf("formula %d is %s, not %v:\n%v", i, answer, results[i], l.problem(t, g, f))
				}
			}
		})
	}
}

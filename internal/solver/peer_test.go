package solver_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver"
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

func (l logic) formula(i int) (generator, formula) {
	g := newGenerator(i, len(l.sorts), l.atom)
	return g, g.conjunction(l.conjuncts/2+g.IntN(l.conjuncts), 1)
}

// problem guards the variables.
func (l logic) problem(tb testing.TB, g generator, f formula) problem {
	var guards []term.Term
	for v, sort := range l.sorts {
		if test, ok := map[string]term.Atom{"Int": transform.Integer, "Real": transform.Rational}[sort]; ok {
			guards = append(guards, term.New(test, term.Var(v)))
		}
	}
	p := problem{claim: transform.Clause{Head: transform.False, Body: guards}}
	p.clauses = clausesOf(tb, `u(X) :- u(X).`)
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
		return fmt.Sprint("x", int(t))
	case term.Int:
		if t < 0 {
			return fmt.Sprintf("(- %d)", -t)
		}
	case *term.Compound:
		var args []any
		for _, arg := range t.All() {
			args = append(args, l.smt(arg))
		}
		name, renamed := map[term.Atom]string{`\+`: "not", "=<": "<=", "=:=": "="}[t.Name()]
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

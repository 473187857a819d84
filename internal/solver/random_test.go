package solver_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

var (
	formulas = flag.Int("formulas", 200, "how many random formulas each test tries")
	seed     = flag.Uint64("seed", 1, "of the random formulas")
)

// A formula is a literal, or a conjunction or disjunction.
type formula struct {
	literal term.Term
	isAnd   bool
	parts   []formula
}

// A generator makes formulas over some variables.
type generator struct {
	*rand.Rand
	variables int
	atom      func(g generator) term.Term
}

func newGenerator(i, variables int, atom func(generator) term.Term) generator {
	return generator{rand.New(rand.NewPCG(*seed, uint64(i))), variables, atom}
}

func (g generator) variable() term.Term { return term.Var(g.IntN(g.variables)) }

func (g generator) pick(choices ...term.Term) term.Term { return choices[g.IntN(len(choices))] }

func (g generator) literal() term.Term {
	if g.IntN(5) < 2 {
		return transform.Negate(g.atom(g))
	}
	return g.atom(g)
}

func (g generator) formula(depth int, isAnd bool) formula {
	if depth == 0 || g.IntN(4) == 0 {
		return formula{literal: g.literal()}
	}
	f := formula{isAnd: isAnd}
	for range 2 + g.IntN(2) {
		f.parts = append(f.parts, g.formula(depth-1, !isAnd))
	}
	return f
}

func (g generator) conjunction(n, depth int) formula {
	f := formula{isAnd: true}
	for range n {
		f.parts = append(f.parts, g.formula(depth, false))
	}
	return f
}

func (f formula) holds(literal func(term.Term) bool) bool {
	if f.literal != nil {
		return literal(f.literal)
	}
	return slices.ContainsFunc(f.parts, func(part formula) bool { return part.holds(literal) != f.isAnd }) != f.isAnd
}

func (f formula) lit(s *solver.Solver) solver.Lit {
	if f.literal != nil {
		return s.Lit(f.literal)
	}
	var ls []solver.Lit
	for _, part := range f.parts {
		ls = append(ls, part.lit(s))
	}
	if f.isAnd {
		return s.And(ls...)
	}
	return s.Or(ls...)
}

// name returns a literal that means f, by clauses that it adds to p: for f itself, or for its negation.
func (g generator) name(p *problem, f formula) term.Term {
	if f.literal != nil {
		return f.literal
	}
	negated := g.IntN(2) == 0
	var literals []term.Term
	for _, part := range f.parts {
		literal := g.name(p, part)
		if negated {
			literal = transform.Negate(literal)
		}
		literals = append(literals, literal)
	}
	head := terms.MostGeneral(term.Functor{Name: term.Atom(fmt.Sprint("part", len(p.clauses))), Arity: g.variables})
	bodies := [][]term.Term{literals}
	if f.isAnd == negated {
		bodies = slices.Collect(slices.Chunk(literals, 1))
	}
	for _, body := range bodies {
		p.clauses = append(p.clauses, transform.Clause{Head: head, Body: body})
	}
	if negated {
		return transform.Negate(head)
	}
	return head
}

// problem returns the claim that a conjunction is false.
func (g generator) problem(clauses []transform.Clause, f formula) problem {
	p := problem{clauses: slices.Clone(clauses), claim: transform.Clause{Head: transform.False}}
	for _, part := range f.parts {
		p.claim.Body = append(p.claim.Body, g.name(&p, part))
	}
	return p
}

const definitions = `
u(X) :- u(X).
wrapped(f(X)) :- integer(X).
wrapped(a).
inside(f(X), Y) :- \+ X = Y.
inside(X, X).
above(X,Y) :- integer(X), integer(Y), integer(Z), Z =:= Y+1, Z =< X.
odd(X) :- integer(X), integer(Q), X =:= 2*Q+1.
unwrapped(X) :- inside(X,X), X = f(Y), u(Y).
`

// truth is the meaning of a ground literal, with those definitions.
func truth(literal term.Term, u func(term.Term) bool) bool {
	atom, negated := transform.AtomOf(literal)
	if truth, decided := transform.Evaluate(literal); decided {
		return truth
	}
	args := term.Args(atom)
	x, isInteger := args[0].(term.Int)
	wrapper, isWrapped := term.As(args[0], "f", 1)
	var holds bool
	switch terms.Functor(atom).Name {
	case "=":
		holds = term.Equal(args[0], args[1])
	case "u":
		holds = u(args[0])
	case "wrapped":
		holds = args[0] == term.Atom("a") || isWrapped && truth(term.New(transform.Integer, wrapper.Arg(0)), u)
	case "inside":
		holds = term.Equal(args[0], args[1]) || isWrapped && !term.Equal(wrapper.Arg(0), args[1])
	case "above":
		y, isAlso := args[1].(term.Int)
		holds = isInteger && isAlso && x > y
	case "odd":
		holds = isInteger && x%2 != 0
	case "unwrapped":
		holds = isWrapped && u(wrapper.Arg(0))
	}
	return holds != negated
}

var universe = func() []term.Term {
	half := clausesOf(new(testing.T), "p(1r2).")[0].Head.(*term.Compound).Arg(0)
	return []term.Term{term.Int(0), term.Int(1), term.Int(2), half, term.Atom("a"), term.New("f", term.Int(0)), term.New("f", term.Atom("a"))}
}()

// untyped makes atoms of every kind, with no regard for guards.
func untyped(g generator) term.Term {
	value := func() term.Term {
		return g.pick(g.variable(), g.variable(), g.variable(), g.variable(), term.New("f", g.variable()), g.pick(universe...))
	}
	expression := func() term.Term {
		return g.pick(g.variable(), g.variable(), term.Int(g.IntN(3)), term.New("+", g.variable(), term.Int(1)), term.New("*", term.Int(2), g.variable()))
	}
	switch kind := g.IntN(16); {
	case kind < 4:
		return term.New("=", value(), value())
	case kind < 7:
		return term.New(g.pick(transform.AtMost, transform.AtMost, transform.SameValue).(term.Atom), expression(), expression())
	case kind < 10:
		return term.New(g.pick(transform.Integer, transform.Integer, transform.Rational).(term.Atom), g.variable())
	case kind < 11:
		return term.New(transform.Before, g.variable(), g.pick(g.variable(), g.pick(universe...)))
	case kind < 14:
		return term.New(g.pick(term.Atom("u"), term.Atom("u"), term.Atom("wrapped"), term.Atom("odd"), term.Atom("unwrapped")).(term.Atom), value())
	}
	return term.New(g.pick(term.Atom("inside"), term.Atom("above")).(term.Atom), value(), value())
}

// hasSmallModel tries every assignment from the universe, with a few meanings of u.
func hasSmallModel(f formula, values term.Subst, from int) bool {
	if from == len(values) {
		return slices.ContainsFunc([]int{0, 1, 2}, func(size int) bool {
			return f.holds(func(literal term.Term) bool {
				return truth(values.Apply(literal), func(t term.Term) bool { return term.Size(t) <= size })
			})
		})
	}
	return slices.ContainsFunc(universe, func(t term.Term) bool {
		values[from] = t
		return hasSmallModel(f, values, from+1)
	})
}

// isModel evaluates f with the solver's values, and what it says of u.
func isModel(s *solver.Solver, f formula, variables int) bool {
	var candidates []term.Term
	for v := range variables {
		candidates = append(candidates, term.Var(v), term.New("f", term.Var(v)))
	}
	u := func(t term.Term) bool {
		if at := slices.IndexFunc(candidates, func(c term.Term) bool { return term.Equal(s.Value(c), t) }); at >= 0 {
			return s.Holds(s.Lit(term.New("u", candidates[at])))
		}
		// What is inside a variable's value has no name here.
		at := slices.IndexFunc(candidates, func(c term.Term) bool { return term.Equal(s.Value(c), term.New("f", t)) })
		return at >= 0 && s.Holds(s.Lit(term.New("unwrapped", candidates[at]))) || s.Holds(s.Lit(term.New("u", t)))
	}
	return f.holds(func(literal term.Term) bool { return truth(s.Value(literal), u) })
}

// guarded is like untyped, but compares only within definitions, which have guards.
func guarded(g generator) term.Term {
	for {
		if atom := untyped(g); !transform.Given(atom) || len(term.Args(atom)) == 1 {
			return atom
		}
	}
}

func TestRandomUntypedFormulas(t *testing.T) { tryUntyped(t, untyped, true) }

func TestGuardedFormulasAreDecided(t *testing.T) { tryUntyped(t, guarded, false) }

func tryUntyped(t *testing.T, atom func(generator) term.Term, mayBeUnknown bool) {
	clauses, counts := clausesOf(t, definitions), map[solver.Result]int{}
	for i := range *formulas {
		g := newGenerator(i, 3, atom)
		f := g.conjunction(3+g.IntN(8), 2)
		p := g.problem(clauses, f)
		s, result := p.decide(t)
		counts[result]++
		isRight := map[solver.Result]func() bool{
			solver.Unknown: func() bool { return mayBeUnknown },
			solver.Sat:     func() bool { return isModel(s, f, g.variables) },
			solver.Unsat:   func() bool { return !hasSmallModel(f, make(term.Subst, g.variables), 0) },
		}
		if !isRight[result]() {
			t.Fatalf("formula %d is not %v:\n%v%s", i, result, p, syntax.Format(s.Value(term.List(term.Var(0), term.Var(1), term.Var(2)))))
		}
	}
	t.Log(counts)
	if counts[solver.Sat] < *formulas/4 || counts[solver.Unsat] < *formulas/8 {
		t.Errorf("too few are decided: %v", counts)
	}
}

// One solver gets clauses and queries by turns, and must never disagree with a new one.
func TestRandomSessions(t *testing.T) {
	options := problem{clauses: clausesOf(t, definitions)}.options()
	for i := range *formulas / 10 {
		g := newGenerator(i, 4, untyped)
		s, kept := solver.New(newMeter(), options), formula{isAnd: true}
		for query := range 30 {
			if g.IntN(5) == 0 {
				kept.parts = append(kept.parts, g.formula(2, false))
				s.Add(kept.parts[len(kept.parts)-1].lit(s))
			}
			assumed, active := g.conjunction(1+g.IntN(4), 1), s.Fresh()
			s.Add(active.Not(), assumed.parts[0].lit(s))
			assumptions := []solver.Lit{active}
			for _, part := range assumed.parts[1:] {
				assumptions = append(assumptions, part.lit(s))
			}
			result, err := s.Check(assumptions...)
			whole := formula{isAnd: true, parts: slices.Clone(kept.parts)}
			for j, l := range assumptions {
				if result != solver.Unsat || slices.Contains(s.Core(), l) {
					whole.parts = append(whole.parts, assumed.parts[j])
				}
			}
			s.Add(active.Not())
			fresh := solver.New(newMeter(), options)
			afresh, _ := fresh.Check(whole.lit(fresh))
			if err != nil || result == solver.Sat && !isModel(s, whole, g.variables) || result == solver.Unsat && afresh == solver.Sat {
				t.Fatalf("query %d of session %d is not %v (%v):\n%v", query, i, result, err, g.problem(nil, whole))
			}
		}
	}
}

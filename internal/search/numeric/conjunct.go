package numeric

import (
	"math/bits"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
	"github.com/pleat/pleat/transform"
)

// An Invariant is the shapes of some predicates and some conjuncts, from which a claim follows.
type Invariant struct {
	prover *Prover
	claim  transform.Clause
	preds  []*step.Predicate // the query first
	proof  *step.Lemma
}

// A Conjunct says that no true instance of Atom meets all the choices and tests.
type Conjunct struct {
	Atom    term.Term
	Choices []Choice
	// Tests are A =< B, A < B, A =:= B or A =\= B, with positive coefficients.
	// In the last two, A may be E mod M. Those with fewer variables come first.
	Tests []term.Term
}

// A Choice says that a variable is an instance of one of some patterns, and so of none of the
// Others that its shape has. [Number] and [Other] stand for the options that have no pattern.
type Choice struct {
	Var           term.Var
	Among, Others []term.Term
}

// The options of a place that may hold a number, or any other term.
const (
	Number term.Atom = "a number"
	Other  term.Atom = "something else"
)

// Conjuncts returns those that the proof uses, the nearest to the claim first.
func (inv *Invariant) Conjuncts() []Conjunct {
	return inv.conjuncts(func(*step.Lemma) bool { return false })
}

// conjuncts leaves out those that only the known ones use.
func (inv *Invariant) conjuncts(known func(*step.Lemma) bool) (conjuncts []Conjunct) {
	for _, l := range inv.proof.Basis(known)[1:] {
		p := newPattern(l)
		c := Conjunct{Atom: p.atom}
		for _, choice := range p.choices {
			c.Choices = append(c.Choices, p.describe(choice))
		}
		literals := l.Pred.Sharpened(l.Pred.Equated(l.Cube))
		slices.SortStableFunc(literals, func(a, b *cube.Literal) int { return len(a.Terms) - len(b.Terms) })
		for _, k := range literals {
			if !k.IsChoice() {
				c.Tests = append(c.Tests, p.test(k))
			}
		}
		conjuncts = append(conjuncts, c)
	}
	return conjuncts
}

// A pattern is the most general atom that a cube allows.
type pattern struct {
	layout   *shape.Layout
	atom     term.Term
	choices  []choice    // those that the atom does not show
	numbers  []term.Var  // for each field that is one
	allowed  []uint64    // for each choice
	features []term.Term // their tests, and the definitions of their numbers
	next     term.Var
}

// A choice restricts the variable at a node to some options.
type choice struct {
	term.Var
	node  *shape.Node
	among uint64
}

func newPattern(l *step.Lemma) *pattern {
	fields := l.Pred.Fields
	p := &pattern{layout: l.Pred.Layout, numbers: make([]term.Var, len(fields)), allowed: make([]uint64, len(fields))}
	for i := range fields {
		p.allowed[i] = l.Pred.All(i)
	}
	require := func(field int) {
		for f := fields[field]; f.Parent != shape.None; f = fields[f.Parent] {
			p.allowed[f.Parent] &= 1 << f.Option
		}
	}
	for _, k := range l.Cube {
		if k.IsChoice() {
			p.allowed[k.Field] &= k.Among
			require(k.Field)
		}
		for _, t := range k.Terms {
			require(int(t.Var))
		}
	}
	p.atom = p.write(l.Pred.Root)
	p.measure(l.Cube)
	return p
}

// measure adds the literals of the features that a cube speaks of, and of those in their indices.
func (p *pattern) measure(c cube.Cube) {
	needed := make([]bool, len(p.layout.Fields))
	need := func(e linear.Expr) {
		for _, t := range e.Terms {
			needed[t.Var] = true
		}
	}
	for _, k := range c {
		need(k.Expr)
	}
	for _, f := range slices.Backward(p.layout.Features) {
		for i := 0; i < len(f.Indices) && needed[f.Node.Value]; i++ {
			need(f.Indices[i])
		}
	}
	const isFalse, isTrue = 1, 2
	for _, f := range p.layout.Features {
		switch {
		case f.Indices == nil && p.allowed[f.Node.Choice] == isFalse:
			p.features = append(p.features, transform.Negate(f.Equation(p.atom)))
		case f.Indices == nil && p.allowed[f.Node.Choice] == isTrue:
			p.features = append(p.features, f.Equation(p.atom))
		case f.Indices != nil && needed[f.Node.Value]:
			definition, value := f.Read(p.atom, p.name, p.fresh)
			p.features, p.numbers[f.Node.Value] = append(p.features, definition...), value
		}
	}
}

func (p *pattern) fresh() term.Var {
	p.next++
	return p.next - 1
}

func (p *pattern) write(n *shape.Node) term.Term {
	among := uint64(1)
	if n.Choice != shape.None {
		among = p.allowed[n.Choice]
	}
	if i := bits.TrailingZeros64(among); bits.OnesCount64(among) == 1 && i < len(n.Cases) {
		return n.Cases[i].Term(func(j int) term.Term { return p.write(n.Args[i][j]) })
	}
	v := p.fresh()
	if n.Value != shape.None {
		p.numbers[n.Value] = v
	}
	if bits.OnesCount64(among) < n.Options() {
		p.choices = append(p.choices, choice{v, n, among})
	}
	return v
}

func (p *pattern) name(field linear.Var) term.Term { return p.numbers[field] }

func (p *pattern) describe(c choice) Choice {
	result := Choice{Var: c.Var}
	for i := range c.node.Options() {
		var option term.Term = Other
		if i < len(c.node.Cases) {
			option = c.node.Cases[i].Term(func(int) term.Term { return p.fresh() })
		} else if i == len(c.node.Cases) && c.node.Value != shape.None {
			option = Number
		}
		if c.among>>i&1 != 0 {
			result.Among = append(result.Among, option)
		} else {
			result.Others = append(result.Others, option)
		}
	}
	return result
}

// test writes a comparison for a reader, to whom X < Y says more than X+1 =< Y.
func (p *pattern) test(l *cube.Literal) term.Term {
	e, relation := l.Expr, term.Atom("=<")
	switch {
	case l.Negated:
		relation = `=\=`
	case !l.IsInequality():
		relation = "=:="
	case l.Relation == linear.Positive:
		relation = "<"
	case e.Const.Sign() < 0 && !slices.ContainsFunc(e.Terms, func(t linear.Term) bool { return !p.layout.IsInteger(t.Var) }):
		e, relation = e.Plus(linear.Int(1)), "<"
	}
	if l.Relation == linear.Divisible {
		remainder := term.New("mod", linear.Expr{Terms: e.Terms}.Term(p.name), l.Modulus.Term())
		return term.New(relation, remainder, e.Const.Neg().Mod(l.Modulus).Term())
	}
	plus, minus := e.Sides()
	return term.New(relation, minus.Term(p.name), plus.Term(p.name))
}

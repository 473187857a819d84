package step

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
)

// projectTime is about how many nanoseconds a projection takes for each literal.
const projectTime = 3000

// maxModulus is that of the largest congruence of several fields that a projection keeps.
const maxModulus = 4

// Before widens the state of a call, in the instance that was last found, to a cube from
// all of which the step is possible if the other calls are free to be anything. It is
// too wide only where the rule has products, or terms that no shape tells apart.
func (s *Step) Before(m *budget.Meter, call int) (cube.Cube, error) {
	return s.project(m, s.calls[call], s.asked, false)
}

// Exactly is like [Step.Before], but keeps the later calls within the lemmas of a level.
func (s *Step) Exactly(m *budget.Meter, call int, level Level) (cube.Cube, error) {
	lits := slices.Clone(s.asked)
	for _, a := range s.assumed {
		for i, other := range s.calls {
			if i > call && other.pred == a.Pred && a.HoldsAt(level) {
				lits = other.outside(lits, a.Cube)
			}
		}
	}
	return s.project(m, s.calls[call], lits, true)
}

// outside appends the literal, if there is one, by which the model keeps a site out of c.
func (s *site) outside(lits []solver.Lit, c cube.Cube) []solver.Lit {
	if at := slices.IndexFunc(c, func(l *cube.Literal) bool { return !s.solver.Holds(s.lit(l)) }); at >= 0 {
		if definition, needed := s.quotients[c[at]]; needed {
			lits = append(lits, definition)
		}
		return append(lits, s.lit(c[at]).Not())
	}
	return lits
}

// After is like [Step.Before] for the head.
func (s *Step) After(m *budget.Meter) (cube.Cube, error) { return s.project(m, s.head, s.asked, false) }

// A projection has the fields of its target as its first variables, and then the solver's.
type projection struct {
	*encoding
	term.Unifier // of the equations that are true in the model
	target       *site
	state        shape.State
	locals       []term.Term // the values of the variables from next on
	integers     map[term.Term]bool
	reader       linear.Reader
	products     []linear.Number // their variables come last
	constraints  []linear.Constraint
}

func (s *Step) project(m *budget.Meter, target *site, lits []solver.Lit, allChoices bool) (cube.Cube, error) {
	p, found, err := s.gather(m, target, lits, allChoices)
	fields := linear.Var(len(target.slots))
	for _, c := range linear.ProjectAt(p.constraints, p.isInteger, func(x linear.Var) bool { return x < fields }, p.model) {
		found = append(found, p.comparisons(c)...)
	}
	return target.pred.Cube(found...), err
}

// gather collects the constraints, and the choices of the target, by which the model meets the rule and some literals.
func (s *Step) gather(m *budget.Meter, target *site, lits []solver.Lit, allChoices bool) (*projection, []*cube.Literal, error) {
	p := &projection{encoding: s.encoding, target: target, state: target.state(), integers: map[term.Term]bool{}}
	p.reader = linear.Reader{Variable: p.variable, Product: p.product}
	var literals, tests []term.Term
	literals, p.locals = s.solver.Implicant(int(s.next), slices.Concat(s.literals, lits)...)
	for _, literal := range literals {
		if equation, ok := term.As(literal, "=", 2); ok {
			p.Unify(equation.Arg(0), equation.Arg(1))
		} else {
			tests = append(tests, literal)
		}
	}
	found := p.choices(tests, allChoices)
	for _, key := range p.expansions {
		if f, _ := term.FunctorOf(p.value(key.Var)); f == key.Functor {
			p.Unify(key.Var, p.patterns[key])
		}
	}
	for _, test := range tests {
		p.test(p.Apply(test))
	}
	p.tieFields()
	p.wishFor(p.removeArrays(tests))
	return p, found, m.Spend(projectTime * (len(literals) + len(target.slots)))
}

// choices returns those of the target that the step depends on.
func (p *projection) choices(tests []term.Term, all bool) (found []*cube.Literal) {
	uses := map[term.Term]int{}
	for _, t := range tests {
		for v := range term.Vars(p.Apply(t)) {
			uses[v]++
		}
	}
	for _, at := range p.target.slots {
		if at.options != nil {
			uses[p.Walk(at.subject)]++
		}
	}
	for i, at := range p.target.slots {
		option := p.state.Options[i]
		if at.options == nil || option == shape.None {
			continue
		}
		if v, free := p.Walk(at.subject).(term.Var); free && uses[v] <= 1 && !all {
			continue
		}
		found = append(found, p.target.pred.Choice(i, 1<<option))
		if cases := p.target.pred.Fields[i].Node.Cases; int(option) < len(cases) {
			if v, free := at.subject.(term.Var); free {
				p.Unify(v, p.pattern(v, cases[option]))
			}
		}
	}
	return found
}

// value returns the instance of t in the model.
func (p *projection) value(t term.Term) term.Term {
	return term.Map(t, func(v term.Var) term.Term {
		if v >= p.next {
			return p.locals[v-p.next]
		}
		return p.solver.Value(v)
	})
}

func (p *projection) number(v term.Var) (linear.Number, bool) {
	if v >= p.next {
		return linear.NumberOf(p.locals[v-p.next])
	}
	return p.solver.Number(v)
}

func (p *projection) variable(v term.Var) (linear.Var, bool) {
	_, ok := p.number(v)
	return linear.Var(len(p.target.slots) + int(v)), ok
}

// firstProduct is the variable of the first monomial.
func (p *projection) firstProduct() linear.Var {
	return linear.Var(len(p.target.slots) + int(p.next) + len(p.locals))
}

func (p *projection) product(factors []linear.Var) linear.Var {
	value := linear.Int(1)
	for _, x := range factors {
		value = value.Mul(p.model(x))
	}
	p.products = append(p.products, value)
	return p.firstProduct() + linear.Var(len(p.products)-1)
}

func (p *projection) model(x linear.Var) linear.Number {
	if x >= p.firstProduct() {
		return p.products[x-p.firstProduct()]
	}
	if v := int(x) - len(p.target.slots); v >= 0 {
		n, _ := p.number(term.Var(v))
		return n
	}
	return p.state.Values[x]
}

func (p *projection) isInteger(x linear.Var) bool {
	if x >= p.firstProduct() {
		return !slices.ContainsFunc(p.reader.Factors(x), func(y linear.Var) bool { return !p.isInteger(y) })
	}
	if v := int(x) - len(p.target.slots); v >= 0 {
		return p.integers[term.Var(v)]
	}
	return p.target.pred.IsInteger(x)
}

// test notes what a literal that is true in the model says about numbers.
func (p *projection) test(literal term.Term) {
	atom, negated := transform.AtomOf(literal)
	c, ok := atom.(*term.Compound)
	switch {
	case !ok:
	case c.Name() == transform.Integer && !negated:
		p.integers[c.Arg(0)] = true
	case c.Arity() != 2:
	case c.Name() == "=" || c.Name() == transform.Before:
		p.differ(c.Arg(0), c.Arg(1))
	case c.Name() == transform.SameValue && negated:
		p.order(c.Arg(0), c.Arg(1))
	default:
		if constraint, ok := p.reader.Constraint(literal); ok && constraint.Holds(p.model) {
			p.constraints = append(p.constraints, constraint)
		}
	}
}

// differ keeps two terms in their order, as far as that is a matter of numbers.
func (p *projection) differ(a, b term.Term) {
	left, ok := a.(*term.Compound)
	if !ok {
		p.order(a, b)
		return
	}
	if right, ok := term.As(b, left.Name(), left.Arity()); ok {
		for i, arg := range left.All() {
			p.differ(arg, right.Arg(i))
			if !term.Equal(p.value(arg), p.value(right.Arg(i))) {
				return
			}
		}
	}
}

// order keeps two expressions in the order that they have in the model.
func (p *projection) order(a, b term.Term) {
	e, ok := p.reader.Expr(term.New("-", a, b))
	if !ok {
		return
	}
	c := linear.Constraint{Expr: e, Relation: linear.Zero}
	if sign := e.Eval(p.model).Sign(); sign != 0 {
		c = linear.Constraint{Expr: e.Scale(linear.Int(int64(sign))), Relation: linear.Positive}
	}
	p.constraints = append(p.constraints, c)
}

// tieFields equates the target's fields with their terms, and notes which terms any site makes integers.
func (p *projection) tieFields() {
	for _, s := range append([]*site{p.head}, p.calls...) {
		for i, at := range s.slots {
			sort := s.pred.Fields[i].Sort
			if at.subject == nil || sort == shape.NoNumber || !p.solver.Holds(at.present) {
				continue
			}
			subject := p.Walk(at.subject)
			p.integers[subject] = p.integers[subject] || sort == shape.Integer
			if e, ok := p.reader.Expr(subject); ok && s == p.target {
				p.constraints = append(p.constraints, linear.Equal(linear.Variable(linear.Var(i)), e))
			}
		}
	}
}

// comparisons splits an equation, so that its halves can be dropped one at a time. For a congruence
// with many cases, which would slow the solver, it takes the model's values.
func (p *projection) comparisons(c linear.Constraint) []*cube.Literal {
	space := p.target.pred.Space
	if c.Relation == linear.Zero {
		return []*cube.Literal{space.Compare(linear.Constraint{Expr: c.Expr}), space.Compare(linear.Constraint{Expr: c.Neg()})}
	}
	if len(c.Terms) == 1 || c.Modulus.Cmp(linear.Int(maxModulus)) <= 0 {
		return []*cube.Literal{space.Compare(c)}
	}
	var values []*cube.Literal
	for _, t := range c.Terms {
		values = append(values, p.comparisons(linear.Equal(linear.Variable(t.Var), linear.Constant(p.model(t.Var))))...)
	}
	return values
}

package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
)

// A host's problems are large and mostly linear, so it does not hand all its comparisons to package
// certify. Its products are linearized step by step, as by Cimatti and others. A lemma multiplies
// two bounds, or gives a factor a value. The difference of two monomials with a common factor counts
// as a product too, which gives congruence, monotony, and (X+1)*Y = X*Y+Y.

// maxMonomials bounds those that are compared in pairs.
const maxMonomials = 24

// maxFixedBits bounds the value at which a factor is fixed, since long coefficients make integers hard.
const maxFixedBits = 10

// A monomial is x*rest, which a relevant literal has.
type monomial struct {
	owner    Lit
	x        dag.Node
	rest     []dag.Node
	abstract linear.Number // its value in the simplex
}

// A factor is a term, with its value in the model.
type factor struct {
	term  term.Term
	value linear.Number
	node  dag.Node // if it is a variable
}

// monomials returns each in all the ways in which it can be written.
func (s *Solver) monomials() (all []monomial) {
	var seen []linear.Var
	for _, l := range s.survey.products {
		for _, t := range s.arithmetic.Sum(l).Terms {
			factors := s.arithmetic.Factors(t.Var)
			if len(factors) < 2 || slices.Contains(seen, t.Var) {
				continue
			}
			seen = append(seen, t.Var)
			for i, x := range factors {
				if i == 0 || x != factors[i-1] {
					all = append(all, monomial{l, x, slices.Delete(slices.Clone(factors), i, i+1), s.arithmetic.Abstract(t.Var)})
				}
			}
		}
	}
	s.work += 300 * len(s.survey.products)
	return all
}

func (s *Solver) factorOf(variables ...dag.Node) factor {
	f := factor{term: productOf(variables), value: linear.Int(1)}
	for _, x := range variables {
		f.value = f.value.Mul(s.numberOf(x))
	}
	if len(variables) == 1 {
		f.node = variables[0]
	}
	return f
}

func difference(a, b factor) factor {
	return factor{term: term.New("-", a.term, b.term), value: a.value.Sub(b.value)}
}

func isSmall(n linear.Number) bool { return n.Abs().Cmp(linear.Int(1)) <= 0 }

// linearize adds lemmas that the model breaks. They speak only of signs, units and bounds in force,
// and so are finitely many, unless it is to fix factors at any values.
func (s *Solver) linearize(fix bool) {
	all := s.monomials()
	for _, m := range all {
		x, y := s.factorOf(m.x), s.factorOf(m.rest...)
		switch {
		case m.abstract.Equal(x.value.Mul(y.value)):
		case fix && x.value.Abs().Cmp(y.value.Abs()) <= 0 && x.value.Bits() <= maxFixedBits:
			s.fixFactor(m.owner, x, y)
		case !fix && (y.node == 0 || x.node <= y.node):
			s.multiply(m.owner, x, y, m.abstract)
		}
	}
	all = all[:min(len(all), 2*maxMonomials)]
	for i := 0; i < len(all) && !fix; i++ {
		for _, n := range all[:i] {
			s.compareMonomials(all[i], n)
		}
	}
}

func (s *Solver) compareMonomials(m, n monomial) {
	s.work += 400
	x, y, u, v := s.factorOf(m.x), s.factorOf(m.rest...), s.factorOf(n.x), s.factorOf(n.rest...)
	abstract := m.abstract.Sub(n.abstract)
	switch {
	case abstract.Equal(x.value.Mul(y.value).Sub(u.value.Mul(v.value))):
	case slices.Equal(m.rest, n.rest):
		s.multiply(m.owner, difference(x, u), y, abstract)
	case isSmall(x.value) || isSmall(y.value) || m.x == n.x: // the lemmas about each may do
	case isSmall(x.value.Sub(u.value)) && isSmall(y.value.Sub(v.value)):
		s.fixFactor(m.owner, difference(x, u), y)
		s.fixFactor(m.owner, difference(y, v), u)
	}
}

// multiply adds lemmas about x*y, to which the simplex gives a wrong value.
func (s *Solver) multiply(owner Lit, x, y factor, abstract linear.Number) {
	if isSmall(y.value) && (!isSmall(x.value) || y.value.IsZero()) {
		x, y = y, x
	}
	if isSmall(x.value) {
		s.fixFactor(owner, x, y)
		return
	}
	excess := abstract.Sub(x.value.Mul(y.value))
	for _, a := range s.edgesOf(x) {
		for _, b := range s.edgesOf(y) {
			s.work += 200
			if a.sign.Mul(b.sign).Mul(x.value.Sub(a.at).Mul(y.value.Sub(b.at)).Add(excess)).Sign() >= 0 {
				continue
			}
			p, q := a.distance(x), b.distance(y)
			s.addProductLemma(owner, isNatural(term.New("*", p, q)), isNatural(p), isNatural(q))
		}
	}
}

// An edge is a lower bound if its sign is 1, and an upper one if that is -1.
type edge struct{ at, sign linear.Number }

func (l edge) distance(f factor) term.Term {
	if l.sign.Sign() > 0 {
		return term.New("-", f.term, l.at.Term())
	}
	return term.New("-", l.at.Term(), f.term)
}

func isNatural(t term.Term) term.Term { return term.New("=<", term.Int(0), t) }

// edgesOf returns some that a factor meets, which is not small.
func (s *Solver) edgesOf(f factor) []edge {
	const wide = 62 // bits of a bound that only says that a number fits a word
	sign := linear.Int(int64(f.value.Sign()))
	edges := []edge{{sign, sign}}
	for side := 0; side < 2 && f.node != 0; side++ {
		if at, bounded := s.arithmetic.Limit(f.node, side == 1); bounded && at.Bits() < wide {
			edges = append(edges, edge{at, linear.Int(int64(1 - 2*side))})
		}
	}
	return edges
}

// fixFactor adds what x*y is if x keeps its value.
func (s *Solver) fixFactor(owner Lit, x, y factor) {
	value := x.value.Term()
	s.addProductLemma(owner, term.New("=:=", term.New("*", x.term, y.term), term.New("*", value, y.term)), term.New("=<", x.term, value), term.New("=<", value, x.term))
}

func (s *Solver) addProductLemma(owner Lit, conclusion term.Term, premises ...term.Term) {
	atoms := len(s.atoms)
	clause := []Lit{s.literal(conclusion, itself)}
	if s.occasion != True {
		clause = append(clause, s.occasion.Not())
	}
	for _, x := range s.table.Variables(nil, s.atoms[clause[0].Var()].node) {
		clause = append(clause, s.trueGuard(x).Not())
	}
	for _, premise := range premises {
		clause = append(clause, s.literal(premise, itself).Not())
	}
	for i := atoms; i < len(s.atoms); i++ {
		s.atoms[i].linearizes = true
	}
	waiting := len(s.clauses)
	s.addLemma(owner, clause...)
	// The search keeps the premises true if it can, and so comes to a model with the true product.
	for i := 0; i < len(premises) && len(s.clauses) > waiting; i++ {
		s.consider(owner, clause[len(clause)-1-i])
	}
}

// SetOccasion makes the lemmas about products hold only if a literal does, so that they can be retired.
func (h Host) SetOccasion(l Lit) { h.s.occasion = l }

// FixFactors adds what each product that the model gets wrong would be, if its lesser factor kept its value. It reports whether any of that is new.
func (h Host) FixFactors() bool {
	h.s.linearize(true)
	return h.s.hasBacklog()
}

// MultiplyEquations adds, for each monomial, the rest of it times each short linear equation that has its
// factor. The monomials that this makes count as any others. It reports whether any of that is new.
func (h Host) MultiplyEquations() bool {
	const short = 3 // variables
	s, all := h.s, h.s.monomials()
	for _, l := range s.assertedComparisons() {
		a := s.atoms[l.Var()]
		_, isLinear := s.arithmetic.IsActive(l)
		variables := s.table.Variables(nil, a.node)
		if l.Negated() || !isLinear || s.table.Symbol(a.node) != dag.SameValue || len(variables) > short || !s.sat.IsRelevant(l) {
			continue
		}
		sides := term.Args(s.term(a.node))
		for _, m := range all[:min(len(all), 2*maxMonomials)] {
			if len(m.rest) > 1 || !slices.Contains(variables, m.x) {
				continue
			}
			product := term.New("=:=", term.New("*", term.Var(m.rest[0]), term.New("-", sides...)), term.Int(0))
			s.literal(product, itself)
			s.addProductLemma(m.owner, product, s.term(a.node))
		}
	}
	return s.hasBacklog()
}

// IsFractional reports whether the last check gave up the search for whole numbers.
func (h Host) IsFractional() bool { return h.s.allowance.branches < 0 }

// HasWrongProduct reports whether the model breaks a relevant comparison, once its products are worked out.
func (h Host) HasWrongProduct() bool {
	return slices.ContainsFunc(h.s.survey.products, func(l Lit) bool { return !h.s.Holds(l) })
}

// RefuteProducts reports whether it has found that the relevant comparisons have no solution with
// true products, and has added that. Package certify does best with few, so unless it is to be
// thorough it gets only the equations, the products, and the inequalities of at most two variables.
func (h Host) RefuteProducts(thorough bool) bool {
	const far = 40 // bits of a bound that the model meets by far, which seldom matters and costs much
	s := h.s
	s.decideProducts(s.tightest(slices.DeleteFunc(s.assertedComparisons(), func(l Lit) bool {
		a, sum := &s.atoms[l.Var()], s.arithmetic.Sum(l)
		_, isLinear := s.arithmetic.IsActive(l)
		switch isEquation := s.table.Symbol(a.node) == dag.SameValue; {
		case a.linearizes || !s.sat.IsRelevant(l) && (!isEquation || !s.sat.IsProving()):
			return true
		case isEquation:
			return false
		}
		return !thorough && isLinear && len(sum.Terms) > 2 || sum.Const.Bits() > far && sum.Eval(s.arithmetic.Abstract).Bits() >= sum.Const.Bits()-1
	})))
	return s.hasBacklog()
}

// tightest returns some comparisons without the inequalities that others imply by themselves.
func (s *Solver) tightest(comparisons []Lit) (kept []Lit) {
	for _, l := range comparisons {
		b, isBound := s.arithmetic.Bound(l)
		implies := func(other Lit) bool {
			c, ok := s.arithmetic.Bound(other)
			return ok && c.Implies(b) && (other < l || !b.Implies(c))
		}
		s.work += 20 * len(comparisons)
		if !isBound || !slices.ContainsFunc(comparisons, implies) {
			kept = append(kept, l)
		}
	}
	return kept
}

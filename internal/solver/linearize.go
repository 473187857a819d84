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
		case fix && x.value.Abs().Cmp(y.value.Abs()) <= 0:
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
	for _, a := range s.limitsOf(x) {
		for _, b := range s.limitsOf(y) {
			s.work += 200
			if a.sign.Mul(b.sign).Mul(x.value.Sub(a.at).Mul(y.value.Sub(b.at)).Add(excess)).Sign() >= 0 {
				continue
			}
			p, q := a.distance(x), b.distance(y)
			s.addProductLemma(owner, isNatural(term.New("*", p, q)), isNatural(p), isNatural(q))
		}
	}
}

// A limit is a lower one if its sign is 1, and an upper one if that is -1.
type limit struct{ at, sign linear.Number }

func (l limit) distance(f factor) term.Term {
	if l.sign.Sign() > 0 {
		return term.New("-", f.term, l.at.Term())
	}
	return term.New("-", l.at.Term(), f.term)
}

func isNatural(t term.Term) term.Term { return term.New("=<", term.Int(0), t) }

// limitsOf returns some that a factor meets, which is not small.
func (s *Solver) limitsOf(f factor) []limit {
	const wide = 62 // bits of a bound that only says that a number fits a word
	sign := linear.Int(int64(f.value.Sign()))
	limits := []limit{{sign, sign}}
	for side := 0; side < 2 && f.node != 0; side++ {
		if at, bounded := s.arithmetic.Limit(f.node, side == 1); bounded && at.Bits() < wide {
			limits = append(limits, limit{at, linear.Int(int64(1 - 2*side))})
		}
	}
	return limits
}

// fixFactor adds what x*y is if x keeps its value.
func (s *Solver) fixFactor(owner Lit, x, y factor) {
	value := x.value.Term()
	s.addProductLemma(owner, term.New("=:=", term.New("*", x.term, y.term), term.New("*", value, y.term)), term.New("=<", x.term, value), term.New("=<", value, x.term))
}

func (s *Solver) addProductLemma(owner Lit, conclusion term.Term, premises ...term.Term) {
	atoms := len(s.atoms)
	clause := []Lit{s.literal(conclusion, itself)}
	for _, x := range s.table.Variables(nil, s.atoms[clause[0].Var()].node) {
		clause = append(clause, s.trueGuard(x).Not())
	}
	for _, premise := range premises {
		clause = append(clause, s.literal(premise, itself).Not())
	}
	for i := atoms; i < len(s.atoms); i++ {
		s.atoms[i].linearizes = true
	}
	s.addLemma(owner, clause...)
}

// FixFactors adds what each product that the model gets wrong would be, if its lesser factor kept its value. It reports whether any of that is new.
func (h Host) FixFactors() bool {
	h.s.linearize(true)
	return h.s.hasBacklog()
}

// RefuteProducts reports whether it has found that the relevant comparisons have no solution with true
// products, and has added that. It leaves out those with long numbers, which seldom matter and cost much.
func (h Host) RefuteProducts() bool {
	const long = 40 // bits
	s := h.s
	if !slices.ContainsFunc(s.survey.products, func(l Lit) bool { return !s.Holds(l) }) {
		return false
	}
	s.decideProducts(slices.DeleteFunc(s.assertedComparisons(), func(l Lit) bool {
		a := &s.atoms[l.Var()]
		isLink := s.table.Symbol(a.node) == dag.SameValue && s.sat.IsProving()
		return a.linearizes || !s.sat.IsRelevant(l) && !isLink || s.arithmetic.Sum(l).Const.Bits() > long
	}))
	return s.hasBacklog()
}

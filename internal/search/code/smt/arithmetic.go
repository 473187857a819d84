package smt

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
	"github.com/pleat/pleat/transform/horn/array"
)

// A division by a variable, and a bitwise and, are at first functions of which only linear
// bounds are known. That is enough for most indices. This file has what is added, for one check,
// when all else is done and the model still has one wrong.

const powerOfTwo term.Atom = "$power"

const maxShift = 64

// refine adds lemmas against the wrong arithmetic of a model, the cheapest first. It reports whether the solver has more to do.
func (e *engine) refine(left *allowance) (added bool) {
	if left.steps > 0 {
		e.meter, left.steps = e.meter.Sub(left.steps), 0
		e.host.Within(e.meter)
	}
	if e.host.IsFractional() { // another check goes on branching
		return left.thorough
	}
	if e.addResidues() {
		return true
	}
	left.bits--
	for _, a := range e.applied {
		if !e.isMiscalculated(a) {
			continue
		}
		e.generation = a.generation
		if a.Kind == lower.Divide {
			added = e.addForNow(a, a.laws[len(a.laws)-1]) || added
		} else if left.bits >= 0 {
			added = e.separateBits(a) || e.addForNow(a, a.rare[0]) || added
		}
	}
	if added || !e.host.HasWrongProduct() {
		return added
	}
	// Fixing a factor often leads to a true model within a few rounds, so the costly search for a contradiction comes after that.
	if left.points--; left.points >= 0 && e.host.FixFactors() {
		return true
	}
	if left.products--; left.products < 0 {
		return false
	}
	if e.host.RefuteProducts(false) {
		return true
	}
	if !left.thorough {
		return false
	}
	left.multiples--
	if left.multiples >= 0 && e.host.MultiplyEquations() || e.host.RefuteProducts(true) {
		return true
	}
	// A query has found a contradiction here. Whether it is found again depends on the model, so another is tried.
	return e.proving && e.host.FixFactors()
}

func (e *engine) isMiscalculated(a *application) bool {
	differs := func(n dag.Node) bool { return e.calculate(nil, a, n == a.leaves[0]) != e.valueOf(nil, n) }
	return (a.Kind == lower.Divide || a.Kind == lower.BitAnd) && slices.ContainsFunc(a.leaves, differs)
}

// addResidues adds residueLaw where the model has both remainders of which it speaks, and they differ.
func (e *engine) addResidues() (added bool) {
	divisions := slices.DeleteFunc(slices.Clone(e.applied), func(a *application) bool { return a.Kind != lower.Divide })
	for _, a := range divisions {
		for _, b := range divisions {
			e.work += 50
			if e.valueOf(nil, b.in[0]) != e.valueOf(nil, a.in[1]) || e.valueOf(nil, b.leaves[1]) != e.valueOf(nil, e.zero) {
				continue
			}
			of := func(n dag.Node) *application { return e.results[e.build(nil, a.symbol, []dag.Node{n, b.in[1]})] }
			if x, y := of(a.in[0]), of(a.leaves[1]); x != nil && y != nil && e.valueOf(nil, x.leaves[1]) != e.valueOf(nil, y.leaves[1]) {
				e.generation = a.generation
				added = e.addForNow(a, a.residue, b.in[1]) || added
			}
		}
	}
	return added
}

// addForNow adds a law about an application for this check, unless it has.
func (e *engine) addForNow(a *application, l *law, more ...dag.Node) bool {
	if _, known := e.findLemma(append([]dag.Node{a.key, dag.Node(e.occasion), dag.Node(slices.Index(a.rare, l) + 1)}, more...)); known {
		return false
	}
	e.lemmas[string(e.key)] = a.marker
	e.addLawIf(e.occasion, a.marker, l, slices.Concat(a.in, more))
	return true
}

// separateBits adds that the result is 0, if the model has one operand within the trailing zeros of the other.
func (e *engine) separateBits(a *application) bool {
	for i, n := range a.in {
		high, _ := e.numberOf(nil, n)
		low, _ := e.numberOf(nil, a.in[1-i])
		form := e.form(n)
		shift := trailingZeros(linear.GCD(form.Content(), form.Const))
		if shift == 0 {
			shift = trailingZeros(high)
		}
		power := linear.FromRat(new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), shift)))
		if shift == 0 || low.Sign() < 0 || low.Cmp(power) >= 0 {
			continue
		}
		p, why := e.number(power), fold{engine: e}
		why.head.atom = e.make(e.host.Symbols.Named(powerOfTwo, 1), p)
		if e.proving {
			why.rule = a.powers[shift]
		}
		e.host.Add(solver.False, e.lit(why.head.atom), nil, why)
		return e.addForNow(a, a.rare[1+i], p, e.quotient(form, power))
	}
	return false
}

func trailingZeros(n linear.Number) uint {
	return min(n.Floor().Rat().Num().TrailingZeroBits(), maxShift)
}

// quotient returns the floor of a form over a number that is not 0, or 0 if a goal lacks the laws for that.
func (e *engine) quotient(form linear.Expr, divisor linear.Number) dag.Node {
	if exact := form.Scale(linear.Int(1).Div(divisor)); exact.Const.IsInt() && exact.Content().IsInt() {
		return e.sum(exact, 0)
	}
	divide := e.operation(e.Lowered.Divide())
	if e.proving && divide.total == nil {
		return 0
	}
	e.divides = true
	in := []dag.Node{e.sum(form.Scale(linear.Int(int64(divisor.Sign()))), 0), e.number(divisor.Abs())}
	return e.apply(divide, e.host.Symbols.Named(divide.Name, divide.Arity), in).leaves[0]
}

// proveQuotients proves the laws of a division by a variable, if some definitions have one.
func (c *Context) proveQuotients(m *budget.Meter, definitions []*lower.Definition) error {
	byVariable := func(literal term.Term) bool {
		d := c.Lowered.Of(literal)
		return d != nil && d.Kind == lower.Divide && terms.IsVar(term.Args(literal)[1])
	}
	if !slices.ContainsFunc(definitions, func(d *lower.Definition) bool { return slices.ContainsFunc(d.Clauses[0].Body, byVariable) }) {
		return nil
	}
	s, op := script{Context: c, meter: m}, c.operation(c.Lowered.Divide())
	return s.attempt(op, func() {
		s.proveCongruence(op)
		s.proveByCases(op.rare...)
		s.prove(op.residue, s.proveResidue)
	})
}

// proveResidue shows that the residues differ by a multiple of the factor.
func (s script) proveResidue(g *proof.Goal) {
	for at := range 4 {
		cases := must(g.Unfold(at, false))
		s.close(cases[1])
		g = cases[0]
	}
	arg := func(fact, i int) term.Term { return term.Args(g.Fact(fact))[i] }
	times := must(g.Let(minus(plus(term.New("*", arg(0, 2), arg(1, 2)), arg(2, 2)), arg(3, 2))))
	s.establish(g, term.New(transform.SameValue, term.New("*", arg(1, 1), times), minus(arg(3, 3), arg(2, 3))))
	facts := []int{g.Len() - 1}
	for at := range g.Len() {
		if terms.Functor(atomOf(g.Fact(at))).Name == transform.AtMost {
			facts = append(facts, at)
		}
	}
	check(solver.Deny(g))
	if !must(certify.Close(s.meter, g, append(facts, g.Len()-1))) {
		check(errOpen)
	}
}

// proveBitAnd goes by induction on the bits. The condition of each bound holds of the halves too.
func (s script) proveBitAnd(op *operation) {
	s.proveCongruence(op)
	recursion := slices.IndexFunc(op.Clauses[2].Body, func(l term.Term) bool { return s.Lowered.Of(l) == op.Definition })
	for _, l := range op.laws {
		l.rule = s.lemma(l.Clause, []int{0}, func(claim *transform.Rule, g *proof.Goal) {
			cases := must(g.Unfold(0, true))
			s.recur(cases[2], claim, g.Len()+recursion)
			for _, next := range cases {
				s.close(next)
			}
		})
	}
	deep := script{s.Context, s.meter, true}
	s.prove(op.rare[0], func(g *proof.Goal) { s.eachCase(g, 0, deep.close) })
	power := array.Read(powerText, nil)
	if !s.Recorder.Kernel().Known(terms.Functor(power[0].Head)) {
		check(s.Recorder.Define(power...))
	}
	for i, l := range op.rare[1:] {
		l.rule = s.lemma(l.Clause, []int{4}, func(claim *transform.Rule, g *proof.Goal) {
			powers := must(g.Unfold(4, true))
			deep.close(powers[0])
			cases := must(powers[1].Unfold(0, false))
			s.close(cases[0])
			s.close(cases[1])
			s.halve(cases[2], i, claim, powers[1].Len()+recursion, powers[1].Len()-1)
		})
	}
	s.provePowers(op, terms.Functor(power[0].Head))
}

// halve closes the recursive case of the law that operand i is apart from the other, by the hypothesis on two facts.
func (s script) halve(g *proof.Goal, i int, claim *transform.Rule, call, power int) {
	values, body := make(term.Subst, claim.Span()), claim.Body()
	values.Match(body[0], g.Fact(call))
	values.Match(body[4], g.Fact(power))
	values.Match(body[6], g.Fact(6))
	half := term.Args(values.Apply(body[7]))[1]
	s.establish(g, term.New(transform.SameValue, term.Args(g.Fact(0))[i], term.New("*", term.Int(2), half)))
	must(g.Fold(claim, normal.Each(body, func(l term.Term) int { return s.premise(g, values, l) }), nil))
	s.close(g)
}

func (s script) provePowers(op *operation, power term.Functor) {
	op.powers = []*transform.Rule{s.clause(power, 0)}
	for shift := range uint(maxShift) {
		c := transform.Clause{Head: term.New(power.Name, term.Integer(new(big.Int).Lsh(big.NewInt(2), shift)))}
		op.powers = append(op.powers, s.lemma(c, nil, func(_ *transform.Rule, g *proof.Goal) {
			half, step := must(g.Fold(op.powers[shift], nil, nil)), s.clause(power, 1)
			values := make(term.Subst, step.Span())
			values.Match(step.Body()[2], g.Fact(half))
			values.Match(step.Head(), g.Head())
			must(g.Fold(step, normal.Each(step.Body(), func(l term.Term) int { return s.premise(g, values, l) }), nil))
			check(g.Close())
		}))
	}
}

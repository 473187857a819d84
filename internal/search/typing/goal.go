package typing

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A goal is a case of a lemma, with a walk over its clause. The walk's facts become the
// kernel's only when they are needed. No step on them binds a variable of the goal.
type goal struct {
	*block
	*proof.Goal
	*walk
	lemma  *lemma
	values term.Subst // of the clause's variables, in the goal; if nil, they are the goal's own
}

// newGoal returns a goal whose walk is over a clause with no literals.
func (b *block) newGoal(l *lemma, g *proof.Goal) *goal {
	return &goal{block: b, Goal: g, lemma: l, walk: b.newWalk(&clause{Clause: &program.Clause{Span: g.Span()}})}
}

func (g *goal) instance(t term.Term) term.Term { return g.values.Apply(t) }

// closeClause proves a lemma about a call for one clause, whose body starts at a position.
func (g *goal) closeClause(body int) {
	l, number, end := g.lemma, g.clauseIndex(g.Goal), g.Len()
	for at := body; at < end; at++ {
		if e, ok := term.As(g.Fact(at), "=", 2); ok && !term.Equal(e.Arg(0), e.Arg(1)) && !g.open(at) {
			return
		}
	}
	at := slices.IndexFunc(l.pred.Clauses, func(c *program.Clause) bool { return c.Number == number })
	if at < 0 {
		g.check(errUnproved)
		return
	}
	c := l.pred.Clauses[at]
	g.values = make(term.Subst, c.Span)
	g.values.Match(c.Head, g.Fact(0))
	for i, literal := range c.Body {
		g.values.Match(literal, g.Fact(body+i))
	}
	g.walk = g.enter(c, l.inputs)
	if l.output == g.Empty {
		g.conclude(nil)
	} else {
		g.conclude(term.Args(c.Head)[l.arg])
	}
}

// closeConversion proves a conversion for one case of its first input.
func (g *goal) closeConversion() {
	l, index, x := g.lemma, g.clauseIndex(g.Goal), term.Args(g.Fact(0))[0]
	first := l.inputs[0]
	if index == len(first.Cases) {
		g.add(fact{term: x, typ: g.Numbers(first.Number), why: spelled})
	}
	for i, arg := range term.Args(x) {
		g.add(fact{term: arg, typ: first.Cases[index].Args[i]})
	}
	for _, t := range l.inputs[1:] {
		g.add(fact{term: x, typ: t})
	}
	switch d := l.denial; {
	case d == nil:
	case index == len(first.Cases) && d.excludes(first.Number):
		_, kind := guardOf(d.atom)
		g.closeOn(g.spell(x, g.Numbers(first.Number), kind)[0], 1)
		return
	case index < len(first.Cases) && plainlyTrue(d.pred, d.at(x)) != nil:
		g.contradict(d.pred, plainlyTrue(d.pred, d.at(x)), d.at(x))
		return
	}
	g.conclude(x)
}

// conclude closes the goal, by showing that a term has the lemma's type, or that the facts are absurd.
func (g *goal) conclude(x term.Term) {
	enough := func() bool { return x != nil && g.Within(g.typeOf(x, len(g.facts)), g.lemma.output) }
	switch cases := g.advance(enough); {
	case !g.check(g.meter.Err()):
	case cases != nil:
		t := g.facts[g.taken-1].typ
		for _, each := range g.unfold(g.show(g.taken-1, t)) {
			next := g.with(each)
			next.walk = g.choose(t.Cases[g.clauseIndex(each)])
			next.conclude(x)
		}
	case g.absurd != none:
		g.refute(g.absurd)
	case enough():
		g.establish(x, g.lemma.output, len(g.facts))
		g.closeOn()
	default:
		g.check(errUnproved)
	}
}

// establish makes it a fact that a term has a type, as the walk's first so many facts say, and returns its position.
func (g *goal) establish(x term.Term, t *types.Type, count int) int {
	literal := g.literal(t, g.instance(x))
	if at := g.Find(literal); at >= 0 || g.err != nil {
		return at
	}
	if v, ok := x.(term.Var); ok {
		at := g.bestBefore(v, count)
		for g.facts[at].previous != none && g.Within(g.facts[g.facts[at].previous].typ, t) {
			at = g.facts[at].previous
		}
		return g.show(at, t)
	}
	var on []int
	if g.NumberOf(x) != types.NoNumber {
		for _, test := range spelling(x, t.Number) {
			on = append(on, g.evaluate(test))
		}
		return g.foldNumber(t, on)
	}
	index := g.Cover(g.CaseOf(x, g.variableTypes(count)), t)
	for i, arg := range term.Args(x) {
		if needed := t.Cases[index].Args[i]; needed != g.Any {
			on = append(on, g.establish(arg, needed, count))
		}
	}
	return g.fold(g.definition(t, index), literal, on...)
}

// foldNumber returns the fact that a number has a type, given the literals that spell its kind.
func (g *goal) foldNumber(t *types.Type, on []int) int {
	if t.IsNumeric() && t.Number >= types.Integer {
		return on[0]
	}
	return g.fold(g.definition(t, len(t.Cases)), nil, on...)
}

// show makes a fact of the kernel from one of the walk, at a type that includes its own, and returns its position.
func (g *goal) show(at int, t *types.Type) int {
	f := g.facts[at]
	x := g.instance(f.term)
	if found := g.Find(g.literal(t, x)); found >= 0 || g.err != nil {
		return found
	}
	have := f.typ
	switch f.why {
	case stated, part, answered:
		have = g.obtain(at, func(have *types.Type) bool { return g.Within(have, t) }, t)
	case met:
		return g.showMeet(f, t)
	case narrowed:
		d, from := &g.clause.denials[f.index], g.facts[f.from].typ
		return g.fold(g.rule(g.conversion(t, d, from)), nil, g.show(f.from, from), g.find(transform.Negate(g.instance(d.atom))))
	case integral:
		g.showIntegral(f)
	case deduced:
		if t.Number >= types.Integer {
			return g.establish(f.term, t, f.from)
		}
		g.showDeduced(f)
	}
	if found := g.Find(g.literal(t, x)); found >= 0 || g.err != nil {
		return found
	}
	if have.IsNumeric() {
		return g.foldNumber(t, g.spell(x, have, t.Number))
	}
	return g.fold(g.rule(g.conversion(t, nil, have)), nil, g.find(g.literal(have, x)))
}

func (g *goal) showMeet(f fact, t *types.Type) int {
	a, b := f.from, f.other
	for _, at := range [...]int{a, b} {
		if g.Within(g.facts[at].typ, t) {
			return g.show(at, t)
		}
	}
	if g.facts[a].typ.IsNumeric() { // the induction is on the other
		a, b = b, a
	}
	first, second := g.facts[a].typ, g.facts[b].typ
	return g.fold(g.rule(g.conversion(t, nil, first, second)), nil, g.show(a, first), g.show(b, second))
}

// obtain makes it a fact that the term of a stated, part or answered fact has some type that
// suffices, as its own does. It returns that type, which is the preferred one if that is given and costs nothing.
func (g *goal) obtain(at int, suffices func(*types.Type) bool, preferred *types.Type) *types.Type {
	switch f := g.facts[at]; f.why {
	case answered:
		return g.callLemma(f, suffices, preferred)
	case part:
		whole := g.facts[f.from].term
		symbol := g.SymbolOf(whole)
		t := g.obtain(f.from, func(t *types.Type) bool { return len(t.With(symbol)) == 1 && suffices(t.With(symbol)[0].Args[f.index]) }, nil)
		have := t.With(symbol)[0].Args[f.index]
		if g.lacks(g.literal(have, g.instance(f.term))) {
			g.open(g.find(g.literal(t, g.instance(whole))))
		}
		return have
	default:
		return f.typ
	}
}

// refute closes the goal by a fact that cannot hold.
func (g *goal) refute(at int) {
	switch f := g.facts[at]; {
	case f.why == deduced:
		g.showDeduced(f)
	case f.why == denied:
		d := g.clause.denials[f.index]
		g.contradict(d.pred, plainlyTrue(d.pred, d.atom), g.instance(d.atom))
	case f.why == narrowed && g.facts[f.from].typ.IsNumeric():
		test := g.clause.denials[f.index].atom
		_, kind := guardOf(test)
		g.closeOn(g.establish(f.term, g.Numbers(kind), at), g.find(transform.Negate(g.instance(test))))
	case f.term == nil:
		g.callLemma(f, func(t *types.Type) bool { return t == g.Empty }, nil)
		g.closeOn()
	case terms.IsVar(f.term):
		g.show(at, g.Empty)
		g.closeOn()
	default:
		g.dismiss(g.literal(g.obtain(at, func(t *types.Type) bool { return !g.admits(t, f.term) }, nil), g.instance(f.term)))
	}
}

// dismiss closes the goal by the fact that a term has a type with no case for it.
func (g *goal) dismiss(literal term.Term) {
	if transform.Given(literal) {
		g.closeOn(g.find(literal))
	} else {
		g.unfold(g.find(literal))
	}
}

package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A run that depends on a bound variable can have no ground instance. So a quantifier that may be
// false gets its counterexample here, and not from the solver. The runs of the other quantifiers
// are then wanted at those values too.

// maxCounterexamples bounds the quantifiers of one query that get one.
const maxCounterexamples = 3

// instantiate returns the bodies of the quantifiers over runs in some formulas, at the values that
// may matter: those that are denied, and those that are affirmed.
func (g *gathering) instantiate(formulas []*logic.Expr) (failing, holding []*logic.Expr) {
	f := g.facts
	affirmed, denied := f.quantifiers(formulas)
	for _, q := range denied[:min(len(denied), maxCounterexamples)] {
		l := f.counterexample(q)
		if l == nil {
			continue
		}
		values := g.add(l, l.Vars...).Witnesses
		failing = append(failing, normal.Bind(q.Binds(), values).Apply(normal.Body(q)))
		for _, other := range affirmed {
			if slices.EqualFunc(other.Binds(), values, func(x, y *logic.Expr) bool { return x.Sort.Kind == y.Sort.Kind }) {
				holding = append(holding, normal.Bind(other.Binds(), values).Apply(normal.Body(other)))
			}
		}
	}
	for _, run := range f.survey(append(failing, formulas[0])...).runs {
		for _, q := range affirmed {
			holding = append(holding, matching(q, run)...)
		}
	}
	return failing, holding
}

// matching returns the body of a quantifier with one variable, where that is an argument of a run like a given one.
func matching(q, run *logic.Expr) (bodies []*logic.Expr) {
	for _, pattern := range normal.Find(func(e *logic.Expr) bool { return e.Op == logic.OpReturns && e.Proc == run.Proc }, q) {
		if at := slices.Index(pattern.Args, q.Binds()[0]); at >= 0 && len(q.Binds()) == 1 {
			body := logic.Subst{pattern.Args[at]: run.Args[at]}
			if body.Apply(pattern) == run {
				bodies = append(bodies, body.Apply(normal.Body(q)))
			}
		}
	}
	return bodies
}

// quantifiers returns the outermost ones on whose variables a run depends: those that some formulas
// may need to be true, and those that they may need to be false.
func (f *Facts) quantifiers(formulas []*logic.Expr) (affirmed, denied []*logic.Expr) {
	type occurrence struct {
		*logic.Expr
		positive bool
	}
	seen := map[occurrence]bool{}
	var visit func(e *logic.Expr, positive bool)
	visit = func(e *logic.Expr, positive bool) {
		if f.isPlain(e) || seen[occurrence{e, positive}] {
			return
		}
		seen[occurrence{e, positive}] = true
		switch {
		case e.Op != logic.OpForall:
			for _, arg := range e.Args {
				if e.Op != logic.OpNot {
					visit(arg, positive)
				}
				if e.Op != logic.OpAnd {
					visit(arg, !positive)
				}
			}
		case !normal.Has(e, func(part *logic.Expr) bool { return part.Proc != nil && part.Free != nil }):
		case positive:
			affirmed = append(affirmed, e)
		default:
			denied = append(denied, e)
		}
	}
	for _, e := range formulas {
		visit(e, true)
	}
	return affirmed, denied
}

// counterexample is the lemma that a quantifier is true unless its body is false of the witnesses.
func (f *Facts) counterexample(q *logic.Expr) *lemma {
	return f.lemma(subject{name: "counterexample", formula: q}, func() *lemma {
		values := f.unknowns(q.Binds())
		fails := normal.Bind(q.Binds(), values).Apply(normal.Body(q)).Not()
		for i, v := range q.Binds() {
			fails = fails.And(values[i].Meets(v.Sort))
		}
		l := f.state(normal.Find(func(e *logic.Expr) bool { return e.Op == logic.OpVar }, q), values, q.Or(fails))
		l.prove = func() error {
			return f.block(&l.Lemma, nil, func(g *smt.Goal) error { return finish(g, nil, nil, f.zeros(values)) })
		}
		return l
	})
}

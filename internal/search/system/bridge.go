package system

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Define gives the kernel the predicates of the view that it lacks.
func (v *View) Define() error {
	for _, r := range v.relations() {
		if r.clauses == nil || r.defined {
			continue
		}
		if err := v.recorder.Define(r.clauses...); err != nil {
			return err
		}
		r.defined = true
	}
	return nil
}

// A bridge proves a claim from the invariant of its view. It shows by induction on
// the chain that, for each of its predicates p,
//
//	reach(State) :- p(State), Far        upwards
//	Head :- p(State), Far, reach(State)  downwards
//
// where Far are the claim's far goals. It keeps the first refused step, and then does nothing.
type bridge struct {
	*View
	invariant *transform.Rule
	lemmas    map[term.Functor]*transform.Rule
	err       error
}

// Proved concludes the claim, from the lemma that is the view's obligation. If only
// some of the claim's obligations call the chain, it makes those lemmas, for another
// strategy to finish with, and the result is the zero value.
func (v *View) Proved(invariant *transform.Rule) (proof.Result, error) {
	met, err := v.Lemmas(invariant)
	if v.partial || err != nil {
		return proof.Result{}, err
	}
	return v.recorder.Proved(v.Name, met...)
}

// Lemmas proves the claim's obligations that call the chain, from the lemma that is the view's.
func (v *View) Lemmas(invariant *transform.Rule) ([]*transform.Rule, error) {
	b := bridge{View: v, invariant: invariant, lemmas: map[term.Functor]*transform.Rule{}}
	wrapped := slices.ContainsFunc(v.obligations, func(o link) bool { return v.wraps(o.call(), 0) })
	met := []*transform.Rule{invariant}
	if wrapped || slices.ContainsFunc(v.relations(), func(r *relation) bool { return r.clauses != nil }) {
		met = b.queryLemmas()
	}
	if wrapped {
		met = b.obligationLemmas(met)
	}
	v.met = b.err == nil
	return met, b.err
}

// Met reports whether the view has done all that it can for its claim.
func (v *View) Met() bool { return v.met }

func (b *bridge) queryLemmas() (lemmas []*transform.Rule) {
	if !b.core.native {
		b.induct()
	}
	for _, query := range b.queries {
		rule, g := b.claim(query.Clause)
		if b.err != nil {
			return nil
		}
		b.meet(g, query)
		lemmas = append(lemmas, rule)
	}
	b.finish()
	return lemmas
}

func (b *bridge) obligationLemmas(cases []*transform.Rule) (lemmas []*transform.Rule) {
	for _, o := range b.obligations {
		rule, g := b.claim(o.Clause)
		if b.err != nil {
			return nil
		}
		cases, lemmas = b.rewrap(g, positions(0, len(o.Body)), o.at, 0, cases), append(lemmas, rule)
	}
	b.finish()
	return lemmas
}

// induct proves the lemmas.
func (b *bridge) induct() {
	query := b.queries[0]
	span := terms.Span(terms.Atoms(query.Clause))
	var goals []*proof.Goal
	for _, p := range b.predicates {
		args := term.Args(term.Shift(terms.MostGeneral(p), span))
		for i, role := range b.roles {
			if role == carried {
				args[i] = term.Args(query.call())[i]
			}
		}
		atom := term.New(p.Name, args...)
		reached := term.New(b.core.reach.Name, b.state(atom))
		c := transform.Clause{Head: reached, Body: []term.Term{atom}}
		for _, i := range b.far {
			c.Body = append(c.Body, query.Body[i])
		}
		if !b.upwards {
			c.Head, c.Body = query.Head, append(c.Body, reached)
		}
		atoms, _ := term.Renumber(terms.Atoms(c)...)
		rule, g := b.claim(transform.Clause{Head: atoms[0], Body: atoms[1:]}, 0)
		b.lemmas[p], goals = rule, append(goals, g)
	}
	for _, g := range goals {
		for _, c := range b.unfold(g, 0, true) {
			b.follow(c, b.links[slices.IndexFunc(b.links, func(l *link) bool { return l.rule == c.Case() })])
		}
	}
	b.finish()
}

// follow closes the case of a lemma for one link.
func (b *bridge) follow(g *proof.Goal, l *link) {
	first := g.Len() - len(l.Body)
	var far, others []int
	for i := range b.far {
		far = append(far, 1+i)
	}
	for _, i := range l.others() {
		others = append(others, first+i)
	}
	outer, given := b.state(g.Fact(0)), first-1 // downwards, the given fact is that outer is reached
	if l.at < 0 && b.upwards {
		b.start(g, l, slices.Concat(others, far), outer)
		b.close(g)
		return
	}
	if l.at < 0 {
		b.end(g, l, slices.Concat(others, far), given)
		return
	}
	call := first + l.at
	inner, lemma, on := b.state(g.Fact(call)), b.lemmas[terms.Functor(l.call())], append([]int{call}, far...)
	if b.upwards {
		b.step(g, l, others, b.fold(g, lemma, on, nil), inner, outer)
	} else {
		b.fold(g, lemma, append(on, b.step(g, l, others, given, outer, inner)), nil)
	}
	b.close(g)
}

// meet closes the goal of an obligation.
func (b *bridge) meet(g *proof.Goal, query *link) {
	near := slices.DeleteFunc(query.others(), func(i int) bool { return slices.Contains(b.far, i) })
	lemma, on := b.lemmas[terms.Functor(query.call())], append([]int{query.at}, b.far...)
	switch {
	case b.core.native:
		b.end(g, query, near, query.at)
	case b.witnessed:
		values := make(term.Subst, query.span())
		values.Match(query.Head, g.Head())
		from, to := b.state(g.Fact(query.at)), values.Apply(b.witness(query))
		b.end(g, query, nil, b.step(g, query, near, b.fold(g, lemma, on, nil), from, to))
	case b.upwards:
		b.end(g, query, near, b.fold(g, lemma, on, nil))
	default:
		b.fold(g, lemma, append(on, b.start(g, query, near, b.state(g.Fact(query.at)))), nil)
		b.close(g)
	}
}

// start derives that a state is reached, since the facts on say that it is initial.
func (b *bridge) start(g *proof.Goal, l *link, on []int, state term.Term) (reached int) {
	initial := b.derive(g, b.core.init, slices.Index(b.starts, l), on, state)
	return b.fold(g, b.kernel.Clauses(b.core.reach.Functor)[0], []int{initial}, nil)
}

// step derives that to is reached, since from is.
func (b *bridge) step(g *proof.Goal, l *link, on []int, reached int, from, to term.Term) int {
	step := b.derive(g, b.core.trans, slices.Index(b.steps, l), on, from, to)
	return b.fold(g, b.kernel.Clauses(b.core.reach.Functor)[1], []int{reached, step}, nil)
}

// end closes g by the invariant, for a state that is reached.
func (b *bridge) end(g *proof.Goal, l *link, on []int, reached int) {
	if b.err != nil {
		return
	}
	premises := []int{reached}
	if b.condition.Name != "" {
		premises = append(premises, b.derive(g, b.condition, slices.Index(b.ends, l), on, term.Args(g.Fact(reached))[0]))
	}
	promised := b.fold(g, b.invariant, premises, nil)
	if b.promise.clauses == nil {
		b.close(g)
		return
	}
	for _, c := range b.unfold(g, promised, false) {
		b.close(c)
	}
}

// derive returns the fact that r holds of some arguments, given the body of its clause.
func (b *bridge) derive(g *proof.Goal, r *relation, clause int, body []int, args ...term.Term) int {
	if r.clauses == nil {
		return body[0]
	}
	return b.fold(g, b.kernel.Clauses(r.Functor)[clause], body, term.New(r.Name, args...))
}

func (b *bridge) claim(c transform.Clause, counted ...int) (rule *transform.Rule, g *proof.Goal) {
	if b.err == nil {
		rule, g, b.err = b.recorder.Claim(c, counted...)
	}
	return rule, g
}

func (b *bridge) unfold(g *proof.Goal, fact int, counted bool) (cases []*proof.Goal) {
	if b.err == nil {
		cases, b.err = g.Unfold(fact, counted)
	}
	return cases
}

func (b *bridge) fold(g *proof.Goal, r *transform.Rule, on []int, head term.Term) (fact int) {
	if b.err == nil {
		fact, b.err = g.Fold(r, on, head)
	}
	return fact
}

func (b *bridge) close(g *proof.Goal) {
	if b.err == nil {
		b.err = g.Close()
	}
}

func (b *bridge) finish() {
	if b.err == nil {
		b.err = b.recorder.Finish()
	}
}

package induction

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/tidy"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A hornJob proves Horn clauses over data types in their tidied form, which has no guards to be
// derived at every fold, and often no given literal at all.
type hornJob struct {
	*job
	view    *tidy.View
	source  *job // for the clauses as they are
	queries []contraposition
}

func (p *prover) decideHorn(ctx context.Context, problem *statement.Problem, queries []transform.Clause, alone strategy.Turn) (strategy.Outcome, error) {
	view, err := tidy.New(budget.NewMeter(ctx), p.recorder, queries, tidy.Drop)
	if err == nil {
		err = alone(view.Define)
	}
	ctx = budget.Scaled(ctx, stepTime)
	h := &hornJob{view: view, source: p.newJob(ctx, problem, alone)}
	if ctx.Err() != nil {
		return h.source.giveUp(), nil
	}
	if err != nil {
		return strategy.Outcome{}, err
	}
	tests := newSearch(ctx, p, problemOf(problem.Name, view.Queries))
	var parts []transform.Clause
	for _, q := range view.Queries {
		c := tests.contraposed(q)
		c.first = len(parts)
		h.queries, parts = append(h.queries, c), append(parts, c.parts...)
	}
	h.job = p.newJob(ctx, problemOf(problem.Name, parts), alone)
	h.counter, h.review = h.disproveView, h.exchange
	if o, err := h.exchange(); o.Decided() || err != nil {
		return o, err
	}
	o, err := p.decide(h.job, math.MaxInt)
	if o.Stuck != nil {
		o.Stuck = view.Original(o.Stuck)
	}
	return o, err
}

// exchange shares the queries that the round has proved, and leaves those that others have settled.
func (h *hornJob) exchange() (o strategy.Outcome, err error) {
	var claims []*claim
	var proved []int
	for i, q := range h.queries {
		own := h.done[q.first:][:len(q.parts)]
		if h.view.Settled(i) {
			h.todo = slices.DeleteFunc(h.todo, func(o *obligation) bool { return q.first <= o.number && o.number < q.first+len(own) })
		} else if !slices.Contains(own, nil) {
			claims, proved = append(claims, own...), append(proved, i)
		}
	}
	if len(proved) == 0 && len(h.todo) > 0 {
		return o, nil
	}
	return h.emitter.conclude(func(name string, lemmas ...*transform.Rule) (proof.Result, error) {
		for _, i := range proved {
			lemma, err := h.queries[i].conclude(h.emitter.recorder, lemmas)
			if err == nil {
				err = h.view.Share(i, lemma)
			}
			if err != nil {
				return proof.Result{}, err
			}
			lemmas = lemmas[len(h.queries[i].parts):]
		}
		return h.view.Conclude(name)
	}, h.problem.Name, claims)
}

// disproveView spends steps on each query of a view, and has the source's job confirm a counterexample.
func (h *hornJob) disproveView(steps int) (strategy.Outcome, error) {
	view, source := h.view, h.source
	h.approach, source.approach = h.plain, source.plain
	for i, q := range view.Queries {
		if view.Settled(i) {
			continue
		}
		var instance []term.Term
		for _, c := range h.refute(q, steps) {
			instance = append(instance, c.Head)
		}
		if len(instance) < len(q.Body) {
			continue
		}
		found := view.Counterexample(i, instance)
		if refutable := source.problem.Refutable; len(refutable) > 0 && !slices.ContainsFunc(refutable, func(o transform.Obligation) bool {
			return terms.Key(o.Body...) == terms.Key(found.Query.Body...)
		}) {
			continue
		}
		if claims := source.refutation(transform.Clause{Head: transform.False, Body: found.Literals}, eval.False, steps); claims != nil {
			return source.emitter.conclude(func(claim string, lemmas ...*transform.Rule) (_ proof.Result, err error) {
				if lemmas, err = found.Conclude(source.emitter.recorder, lemmas); err != nil {
					return proof.Result{}, err
				}
				return source.emitter.recorder.Refuted(claim, lemmas...)
			}, source.problem.Name, claims)
		}
	}
	return strategy.Outcome{}, nil
}

func problemOf(name string, obligations []transform.Clause) *statement.Problem {
	p := &statement.Problem{Statement: transform.Statement{Name: name}}
	for _, c := range obligations {
		p.Obligations = append(p.Obligations, transform.Obligation{Clause: c})
	}
	return p
}

// A contraposition is a query that says that two terms differ, as the claim that they are equal.
type contraposition struct {
	query transform.Clause
	equal term.Term
	at    int // the position of the literal that says so, or -1 if the query stays as it is
	// parts has that claim, and then the claim that the literal is irreflexive, unless it is \+ A = B.
	parts []transform.Clause
	first int // of the job's obligations
}

// contraposed is [search.contrapose] for a query with given literals, which may have no others left.
func (s *search) contraposed(query transform.Clause) contraposition {
	g := newGoal(query.Head, query.Body)
	for at := 0; at < len(query.Body) && !s.definite(query.Body...); at++ {
		var irreflexive []transform.Clause
		equal, negated := transform.AtomOf(query.Body[at])
		if c, ok := s.comparisonOf(fact{atom: equal}); ok && !negated && s.plausible(c.irreflexive(g)) {
			left, right := c.sides()
			equal = term.New("=", left, right)
			irreflexive = []transform.Clause{terms.Renumbered(transform.Clause{Head: transform.False, Body: []term.Term{c.irreflexive(g).left[0].atom}})}
		} else if !negated || !isEquation(equal) {
			continue
		}
		claim := terms.Renumbered(transform.Clause{Head: equal, Body: without(query.Body, at)})
		if s.plausible(newDraft(newGoal(claim.Head, claim.Body), disjunction{{claim.Head}})) {
			return contraposition{query, equal, at, slices.Insert(irreflexive, 0, claim), 0}
		}
	}
	return contraposition{query, nil, -1, []transform.Clause{query}, 0}
}

// conclude proves the query, from some lemmas that start with those for its parts.
func (e contraposition) conclude(r *proof.Recorder, parts []*transform.Rule) (*transform.Rule, error) {
	if e.at < 0 {
		return parts[0], nil
	}
	lemma, g, err := r.Claim(e.query)
	if err != nil {
		return nil, err
	}
	var others []int
	for i := range len(e.query.Body) {
		others = append(others, i)
	}
	fact, err := g.Fold(parts[0], without(others, e.at), e.equal)
	if err != nil {
		return nil, err
	}
	on := []int{e.at, fact}
	if len(e.parts) > 1 {
		cases, err := g.Unfold(fact, false)
		if err != nil || len(cases) == 0 {
			return lemma, cmp.Or(err, r.Finish())
		}
		g, on = cases[0], nil
		if _, err := g.Fold(parts[1], []int{e.at}, nil); err != nil {
			return nil, err
		}
	}
	if err := g.Close(on...); err != nil {
		return nil, err
	}
	return lemma, r.Finish()
}

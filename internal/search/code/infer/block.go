package infer

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/hoare"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang/logic"
)

// The most lemmas that one formula may wait for, the longest chain of lemmas that
// support each other, the most literals in one, and the most queries for one check at the least effort.
const maxTries, maxDepth, maxCube, maxQueries = 8, 7, 6, 150

// A blocker excludes counter-models one by one. It assumes a lemma that is false in the model and
// true in the samples, and then has to establish that on each edge into its point, in the same way.
// A state that breaks a lemma and cannot be excluded is taken for reachable, and becomes a sample.
// Before it makes a lemma it tries the wishes: guesses that fit the samples, but were dropped for lack of support.
type blocker struct {
	*Search
	lemmas  map[*point][]*logic.Expr
	failed  map[lemma]bool
	words   map[*point]*vocabulary
	queries int
}

// A lemma is a formula at a point.
type lemma struct {
	at      *point
	formula *logic.Expr
}

// Block offers lemmas from which some open checks may follow. It stops at the first
// check for which it finds none, and returns whether it has found any.
func (s *Search) Block(m *budget.Meter, open []hoare.Open) (found bool, err error) {
	s.begin(m, open)
	b := &blocker{Search: s, lemmas: map[*point][]*logic.Expr{}, failed: map[lemma]bool{}, words: map[*point]*vocabulary{}}
	for _, o := range open {
		b.queries = 0
		step := o.Cut.Steps[o.Step]
		if ok, _ := b.establish(&edge{from: s.at[o.Cut], step: o.Step, forward: logic.Subst{}}, step.Holds, 0); !ok {
			break
		}
		found = true
	}
	if found {
		for _, p := range s.points {
			p.offered.add(b.lemmas[p]...)
		}
		s.offer()
	}
	return found, m.Err()
}

// establish looks for lemmas that make a formula true on an edge. If it fails, it may return the state that the edge then leads to.
func (b *blocker) establish(way *edge, wanted *logic.Expr, depth int) (ok bool, successor visit) {
	f, skolems := skolemize(way.forward.Apply(wanted))
	for range maxTries {
		// New samples may have shown that the formula is not worth it.
		if way.to != nil && !slices.Contains(b.lemmas[way.to], wanted) {
			return false, nil
		}
		answer := b.ask(way, f, nil)
		if answer.Holds {
			return true, nil
		}
		// The guesses that were dropped but fit the samples are the first to be tried, if together they are enough.
		wishes := b.wishesBefore(way)
		if len(wishes) > 0 {
			answer = b.ask(way, f, wishes)
		}
		var next []lemma
		switch {
		case answer.Holds:
			next = b.enough(way, f, nil, wishes)
		case answer.Model != nil && !normal.Has(f, isCall):
			if way.to != nil {
				successor = b.state(answer.Model, way.to, way.forward)
			}
			next = b.blame(way, f, skolems, answer.Model)
		}
		if len(next) == 0 || depth == maxDepth {
			break
		}
		b.support(next[0], depth+1)
	}
	return false, successor
}

// skolemize returns a formula that is always true only if f is, with new variables for its outermost universal ones.
func skolemize(f *logic.Expr) (_ *logic.Expr, skolems []*logic.Expr) {
	parts := normal.Conjuncts(f.Not())
	for i, part := range parts {
		if forall := part.Not(); forall.Op == logic.OpForall {
			subst := logic.Subst{}
			for _, v := range forall.Binds() {
				subst[v] = f.Builder.Var(v.Name, v.Sort)
				skolems = append(skolems, subst[v])
			}
			parts[i] = subst.Apply(normal.Body(forall)).Not()
		}
	}
	return f.Builder.And(parts...).Not(), skolems
}

// support assumes a lemma if it can establish it. Otherwise it gives the lemma up, and may add a sample that breaks it.
func (b *blocker) support(l lemma, depth int) {
	p := l.at
	b.lemmas[p] = append(b.lemmas[p], l.formula)
	for _, way := range slices.Concat(p.entering(), keep(p.in, func(way *edge) bool { return way.back })) {
		ok, successor := b.establish(way, l.formula, depth)
		if ok {
			continue
		}
		b.failed[l], b.lemmas[p] = true, keep(b.lemmas[p], func(f *logic.Expr) bool { return f != l.formula })
		if successor != nil && b.refutes(successor, l.formula) && b.explore(p, successor) {
			for _, q := range b.points {
				b.lemmas[q] = b.plausible(q.visits, b.lemmas[q])
			}
		}
		return
	}
}

// enough finds, by bisection, the shortest prefix of the wishes that proves a formula along with those that are kept.
// It returns the last of that prefix, which the proof needs.
func (b *blocker) enough(way *edge, f *logic.Expr, kept, wishes []lemma) []lemma {
	if len(wishes) == 1 {
		return wishes
	}
	early, late := wishes[:len(wishes)/2], wishes[len(wishes)/2:]
	if b.ask(way, f, slices.Concat(kept, early)).Holds {
		return b.enough(way, f, kept, early)
	}
	return b.enough(way, f, slices.Concat(kept, early), late)
}

// wishesBefore returns the wishes at the start of an edge, and at the exits of the callees before it.
func (b *blocker) wishesBefore(way *edge) (wishes []lemma) {
	points := []*point{way.from}
	for _, call := range way.calls() {
		points = append(points, call.callee())
	}
	for _, p := range points {
		for _, f := range b.wishes(p) {
			if l := (lemma{p, f}); !b.failed[l] && !slices.Contains(b.lemmas[p], f) {
				wishes = append(wishes, l)
			}
		}
	}
	return wishes
}

// wishes returns the bounds at p, and the forms of its quantified goals, that have been dropped, though no sample refutes them.
func (b *blocker) wishes(p *point) []*logic.Expr {
	if p.weighed == 0 {
		guesses := p.offered.all
		if len(p.visits) < fewVisits {
			guesses = b.normalize(b.inherited(p))
		}
		p.wishes = keep(guesses, func(f *logic.Expr) bool { return p.dropped(f) && b.doubt(p, f) < incredible })
		slices.SortStableFunc(p.wishes, func(f, g *logic.Expr) int { return b.doubt(p, f) - b.doubt(p, g) })
	}
	p.wishes, p.weighed = b.plausible(p.visits[p.weighed:], p.wishes), len(p.visits)
	return p.wishes
}

// incredible is the doubt from which a guess is not tried again.
const incredible = 4

// doubt ranks guesses by how often they fit small samples only by chance. That is seldom for x <= y, and usual for x <= 1.
func (b *blocker) doubt(p *point, f *logic.Expr) int {
	if p.derived.has(f) {
		return incredible - 1
	}
	if !b.isBound(f) || isContent(f) || slices.ContainsFunc(p.cut.Ghosts, func(ghost *logic.Expr) bool { return mentions(f, ghost) }) {
		return incredible
	}
	excess := b.forms.Difference(positive(b.forms.Unwrapped(f)))
	if f.Op == logic.OpNot {
		excess = excess.Neg().Plus(linear.Int(1))
	}
	if len(excess.Terms) == 1 && excess.Terms[0].Times.Sign() > 0 {
		return incredible
	}
	gap, _ := excess.Const.Abs().Min(linear.Int(incredible - 2)).Int64()
	return int(gap)
}

// calls returns the calls that come before an edge, the latest first.
func (e *edge) calls() []*edge {
	calls := keep(e.from.out, func(call *edge) bool { return call.step < e.step && call.callee() != nil })
	slices.Reverse(calls)
	return calls
}

// ask returns whether a formula is true on an edge, given the lemmas and some wishes.
func (b *blocker) ask(way *edge, f *logic.Expr, wishes []lemma) hoare.Answer {
	if b.queries++; b.queries > maxQueries<<b.proof.Effort {
		return hoare.Answer{}
	}
	at := func(p *point) []*logic.Expr {
		formulas := slices.Clone(b.lemmas[p])
		for _, wish := range wishes {
			if wish.at == p {
				formulas = append(formulas, wish.formula)
			}
		}
		return formulas
	}
	assumed := at(way.from)
	if way.from.isLoop() {
		assumed = append(assumed, at(way.from.entry)...)
	}
	for _, call := range way.calls() {
		for _, f := range at(call.callee()) {
			assumed = append(assumed, call.when().Implies(call.forward.Apply(f)))
		}
	}
	answer, _ := way.from.cut.Ask(b.meter, way.step, way.when().Implies(f), assumed...) // the meter keeps the error
	return answer
}

// state returns the values that a model gives to p's variables, under a substitution.
func (b *blocker) state(model *smt.Query, p *point, subst logic.Subst) visit {
	vars := slices.Concat(p.vars, p.cut.Ghosts)
	values := make([]term.Term, len(vars))
	for i, v := range vars {
		values[i] = model.Value(subst.Apply(v))
	}
	return b.machine.At(vars, values)
}

// blame returns the shortest lemma, if any, that excludes a counter-model: at the start of an edge, or at the exit of a callee before it.
func (b *blocker) blame(way *edge, f *logic.Expr, skolems []*logic.Expr, model *smt.Query) (best []lemma) {
	reasons := b.pin(model, b.implicant(model, way.when().And(f.Not())), skolems)
	least := maxCube + 1
	consider := func(p *point, state visit, reasons []*logic.Expr) {
		clause, length := b.separate(p, state, reasons)
		if l := (lemma{p, clause}); clause != nil && length < least && !b.failed[l] && !slices.Contains(b.lemmas[p], clause) {
			best, least = []lemma{l}, length
		}
	}
	for _, call := range way.calls() {
		if truth, _ := model.Holds(call.when()); truth {
			consider(call.callee(), b.state(model, call.callee(), call.forward), b.translate(call, call.callee(), reasons))
		}
	}
	if way.from != b.points[0] {
		consider(way.from, b.state(model, way.from, logic.Subst{}), keep(reasons, way.from.knows))
	}
	return best
}

// separate returns a clause that a state breaks and no sample does, and its length. It would rather
// have the reasons why the state is bad than the vocabulary's literals, and the later reasons than the earlier.
func (b *blocker) separate(p *point, state visit, reasons []*logic.Expr) (*logic.Expr, int) {
	literals := keep(distinct(slices.Concat(b.description(p, state), reasons)), func(f *logic.Expr) bool { return b.refutes(state, f.Not()) })
	slices.SortStableFunc(literals, func(f, g *logic.Expr) int { return slices.Index(reasons, f) - slices.Index(reasons, g) })
	// after[i] has the visits that meet all the literals from i on.
	meets, after := make([]big.Int, len(literals)), make([]big.Int, len(literals)+1)
	for j, v := range p.visits {
		after[len(literals)].SetBit(&after[len(literals)], j, 1)
		for i, f := range literals {
			if b.refutes(v, f.Not()) {
				meets[i].SetBit(&meets[i], j, 1)
			}
		}
	}
	for i := range slices.Backward(literals) {
		after[i].And(&after[i+1], &meets[i])
	}
	if after[0].Sign() != 0 {
		return nil, 0
	}
	var cube []*logic.Expr
	left := new(big.Int).Set(&after[len(literals)])
	for i, f := range literals {
		// The last reason is what went wrong. Without it a clause would say only that a rare path is never taken.
		if new(big.Int).And(left, &after[i+1]).Sign() != 0 || i+1 == len(literals) && len(reasons) > 0 {
			cube = append(cube, f)
			left.And(left, &meets[i])
		}
	}
	if p == p.exit && !slices.ContainsFunc(cube, p.changes) {
		return nil, 0
	}
	return b.builder.And(cube...).Not(), len(cube)
}

// description returns the literals of p's vocabulary that are true in a state, the likeliest to matter last.
func (b *blocker) description(p *point, state visit) (literals []*logic.Expr) {
	if b.words[p] == nil {
		b.words[p] = b.newVocabulary(p, false)
	}
	literals = b.bounds(b.words[p], []visit{state})
	for _, test := range b.words[p].tests {
		literals = append(literals, test, test.Not())
	}
	return literals
}

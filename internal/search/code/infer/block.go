package infer

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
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
type blocker struct {
	*Search
	lemmas  map[*point][]*logic.Expr
	words   map[*point]*vocabulary
	queries int
}

// Block offers lemmas from which some open checks may follow. It stops at the first
// check for which it finds none, and returns whether it has found any.
func (s *Search) Block(m *budget.Meter, open []hoare.Open) (found bool, err error) {
	s.begin(m, open)
	b := &blocker{Search: s, lemmas: map[*point][]*logic.Expr{}, words: map[*point]*vocabulary{}}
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
	f := way.forward.Apply(wanted)
	for range maxTries {
		// New samples may have shown that the formula is not worth it.
		if way.to != nil && !slices.Contains(b.lemmas[way.to], wanted) {
			return false, nil
		}
		// The guesses that were dropped but fit the samples are the first to be tried, if together they are enough.
		answer, wished := b.ask(way, f, b.wishes), false
		if answer.Holds {
			if answer, wished = b.ask(way, f, func(*point) []*logic.Expr { return nil }), true; answer.Holds {
				return true, nil
			}
		}
		if answer.Model == nil {
			return false, successor
		}
		if way.to != nil {
			successor = b.state(answer.Model, way.to, way.forward)
		}
		p, lemma := b.blame(way, f, answer.Model, wished)
		if lemma == nil || depth == maxDepth {
			break
		}
		if !b.support(p, lemma, depth+1) {
			break
		}
	}
	return false, successor
}

// support assumes a lemma if it can establish it. Otherwise it adds a sample that breaks it. It returns false if it does neither.
func (b *blocker) support(p *point, lemma *logic.Expr, depth int) bool {
	b.lemmas[p] = append(b.lemmas[p], lemma)
	for _, way := range slices.Concat(p.entering(), keep(p.in, func(way *edge) bool { return way.back })) {
		if ok, successor := b.establish(way, lemma, depth); !ok {
			if !slices.Contains(b.lemmas[p], lemma) {
				return true
			}
			b.lemmas[p] = keep(b.lemmas[p], func(f *logic.Expr) bool { return f != lemma })
			if successor == nil || !b.refutes(successor, lemma) || !b.explore(p, successor) {
				return false
			}
			for _, q := range b.points {
				b.lemmas[q] = b.plausible(q.visits, b.lemmas[q])
			}
			break
		}
	}
	return true
}

// wishes returns the bounds at p that have been dropped, though no sample refutes them.
func (b *blocker) wishes(p *point) []*logic.Expr {
	if p.weighed == 0 {
		guesses := p.offered.all
		if len(p.visits) < fewVisits {
			guesses = b.normalize(b.inherited(p))
		}
		p.wishes = keep(guesses, func(f *logic.Expr) bool {
			return p.dropped(f) && b.isBound(f) && !isContent(f) && !slices.ContainsFunc(p.cut.Ghosts, func(ghost *logic.Expr) bool { return mentions(f, ghost) })
		})
	}
	p.wishes, p.weighed = b.plausible(p.visits[p.weighed:], p.wishes), len(p.visits)
	return p.wishes
}

// calls returns the calls that come before an edge, the latest first.
func (e *edge) calls() []*edge {
	calls := keep(e.from.out, func(call *edge) bool { return call.step < e.step && call.callee() != nil })
	slices.Reverse(calls)
	return calls
}

// ask returns whether a formula is true on an edge, given the lemmas and some more formulas at each point.
func (b *blocker) ask(way *edge, f *logic.Expr, more func(*point) []*logic.Expr) hoare.Answer {
	if b.queries++; b.queries > maxQueries<<b.proof.Effort {
		return hoare.Answer{}
	}
	assumed := slices.Concat(b.lemmas[way.from], more(way.from))
	if way.from.isLoop() {
		assumed = append(assumed, b.lemmas[way.from.entry]...)
	}
	for _, call := range way.calls() {
		for _, lemma := range slices.Concat(b.lemmas[call.callee()], more(call.callee())) {
			assumed = append(assumed, call.when().Implies(call.forward.Apply(lemma)))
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

// blame returns the shortest lemma that excludes a counter-model: at the start of an edge, or at the exit of a callee before it.
func (b *blocker) blame(way *edge, f *logic.Expr, model *smt.Query, wished bool) (at *point, lemma *logic.Expr) {
	reasons := b.implicant(model, way.when().And(f.Not()))
	best := 0
	consider := func(p *point, state visit, reasons []*logic.Expr) {
		next, cost := b.wish(p, state, reasons)
		if !wished {
			next, cost = b.separate(p, state, reasons)
		}
		if next != nil && (lemma == nil || cost < best) && !slices.Contains(b.lemmas[p], next) {
			at, lemma, best = p, next, cost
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
	return at, lemma
}

// wish returns the wish that a state breaks and that has most to do with the last of some literals, and its cost.
func (b *blocker) wish(p *point, state visit, reasons []*logic.Expr) (best *logic.Expr, cost int) {
	for _, f := range b.wishes(p) {
		if !b.refutes(state, f) {
			continue
		}
		price := 0
		for _, reason := range reasons[max(0, len(reasons)-1):] {
			price -= len(keep(b.summands(positive(reason)), func(x *logic.Expr) bool { return mentions(f, x) }))
		}
		if best == nil || price < cost {
			best, cost = f, price
		}
	}
	return best, cost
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
		if new(big.Int).And(left, &after[i+1]).Sign() != 0 {
			cube = append(cube, f)
			left.And(left, &meets[i])
		}
	}
	if len(cube) > maxCube || p == p.exit && !slices.ContainsFunc(cube, p.changes) {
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

// implicant returns literals without choices or writes that are true in a model, and that together make a formula true.
func (b *blocker) implicant(model *smt.Query, f *logic.Expr) []*logic.Expr {
	var literals list
	holds := func(f *logic.Expr) bool {
		truth, _ := model.Holds(f)
		return truth
	}
	resolved := logic.Subst{}
	var explain func(f *logic.Expr) bool
	var resolve func(e *logic.Expr) *logic.Expr
	resolve = func(e *logic.Expr) *logic.Expr {
		if resolved[e] != nil || e.Binds() != nil {
			return cmp.Or(resolved[e], e)
		}
		args := slices.Clone(e.Args)
		if e.Op == logic.OpIte {
			if explain(args[0]) {
				args[2] = args[1]
			}
			resolved[e] = resolve(args[2])
			return resolved[e]
		}
		for i, arg := range args {
			args[i] = resolve(arg)
		}
		value := e.With(args)
		for value.Op == logic.OpSelect && value.Args[0].Op == logic.OpStore {
			write, index := value.Args[0], value.Args[1]
			if value = write.Args[0].Select(index); explain(write.Args[1].Eq(index)) {
				value = write.Args[2]
			}
		}
		resolved[e] = value
		return value
	}
	done := map[*logic.Expr]bool{}
	explain = func(f *logic.Expr) bool {
		truth := holds(f)
		if done[f] {
			return truth
		}
		done[f] = true
		switch {
		case f.Op == logic.OpNot:
			explain(f.Args[0])
		case f.Op == logic.OpAnd:
			for _, arg := range f.Args {
				if holds(arg) == truth && !explain(arg) {
					break
				}
			}
		case isPlain(f):
			literals.add(b.literals(resolve(f), holds)...)
		}
		return truth
	}
	explain(f)
	return literals.all
}

// literals returns what a model says of an atom. An equation of counters becomes inequalities, which may be dropped one by one.
func (b *blocker) literals(atom *logic.Expr, holds func(*logic.Expr) bool) (literals []*logic.Expr) {
	if unwrapped := b.forms.Unwrapped(atom); holds(unwrapped) == holds(atom) {
		atom = unwrapped
	}
	atoms := []*logic.Expr{atom}
	if atom.Op == logic.OpEq && normal.IsComparison(atom) && !isContent(atom) {
		atoms = []*logic.Expr{atom.Args[0].Le(atom.Args[1]), atom.Args[1].Le(atom.Args[0])}
	}
	for _, atom := range atoms {
		if atom = b.forms.Of(atom); !holds(atom) {
			atom = atom.Not()
		}
		literals = append(literals, atom)
	}
	return literals
}

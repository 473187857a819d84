// Package infer guesses the invariants of loops and the summaries of callees, for package hoare to weed.
//
// Guesses are made at points: the entry of a function, the head of a loop, and a function's exit.
// They come in rounds, the cheapest first, and only at points that bear on a check that is still open.
// A guess that is false in a sampled run (sample.go) never reaches the solver. The sources are these:
//
//   - carry.go: facts from the code before a point, and goals from the checks after it.
//   - numeric.go: bounds, differences, equations and remainders, fitted to the samples.
//   - growth.go: how fast a sum can rise, and a quotient must fall.
//   - stages.go: the ranges of the integers in each iteration of a short loop.
//   - generalize.go: a goal with a counter in place of its bound.
//   - calls.go: the calls of pure functions in a goal, on what is done or on what is left.
//   - maps.go: what a goal says of one entry of a map, said of all.
//   - property.go, segment.go: what a loop tests or writes, said of all the elements that it has passed.
//   - frame.go: what is new, what is apart, and what is unchanged.
//   - guard.go: any of those under a flag or a condition.
//   - block.go: clauses that exclude the solver's counter-models, as in property-directed reachability.
//
// Nothing here is trusted: a wrong guess is dropped, and a missing one leaves a check open.
package infer

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/facts"
	"github.com/pleat/pleat/internal/search/code/hoare"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// exprTime is about how many nanoseconds go into each expression that a round makes.
const exprTime = 3000

// A Search guesses for one proof.
type Search struct {
	claim   *golang.Claim
	proof   *hoare.Proof
	lemmas  *facts.Facts
	builder *logic.Builder
	forms   *normal.Forms
	machine *run.Machine
	meter   *budget.Meter // of the present round
	index   *logic.Expr   // the variable of a property of elements

	points []*point // only back edges lead to earlier ones
	at     map[*hoare.Cut]*point
	// results has the heap of which each result of a call is a version, and accessed what each function touches.
	results  map[*logic.Expr]*memory.Heap
	accessed map[*point][]access
	round    int
	paid     int // of the builder's expressions
}

// New returns a search that evaluates guesses on a machine.
func New(m *budget.Meter, claim *golang.Claim, proof *hoare.Proof, lemmas *facts.Facts, machine *run.Machine) *Search {
	b := claim.Builder
	s := &Search{
		claim: claim, proof: proof, lemmas: lemmas, builder: b, forms: normal.New(b), machine: machine, meter: m, index: b.Var("index", logic.Integer),
		at: map[*hoare.Cut]*point{}, results: map[*logic.Expr]*memory.Heap{}, accessed: map[*point][]access{},
	}
	s.order(s.chart(proof.Cuts[0], map[*point]bool{}))
	for _, p := range s.points {
		for _, step := range p.steps() {
			s.nameResults(step)
		}
	}
	for _, p := range s.points {
		s.remember(p)
	}
	return s
}

// nameResults notes which results of a call are versions of heaps.
func (s *Search) nameResults(step hoare.Step) {
	if step.Action != logic.Call {
		return
	}
	for i, v := range step.Vars {
		s.results[v] = s.claim.About(step.Callee.Out[i]).Heap
	}
}

// remember keeps a ghost for the first value of each of a loop's numbers that cannot be said otherwise.
func (s *Search) remember(p *point) {
	if !p.isLoop() {
		return
	}
	v := s.newVocabulary(p, true)
	for _, x := range keep(slices.Concat(v.numbers, v.extras), p.changes) {
		if v.start[x] == nil && !isContent(x) && len(p.remembered) < maxCursors {
			p.remembered = append(p.remembered, x)
			for _, way := range p.entering() {
				way.forward[p.cut.Remember(x)] = way.forward.Apply(x)
			}
		}
	}
	for _, q := range p.function() {
		clear(q.known)
	}
}

// A round makes the guesses of one kind at a point.
type round func(*Search, *point) []*logic.Expr

// rounds are tried in order. Each also offers again what earlier ones have lost, since it may have lacked support.
var rounds = []round{
	(*Search).opening,
	(*Search).general,
	func(s *Search, p *point) []*logic.Expr { return s.guarded(s.newVocabulary(p, false), false) },
	(*Search).elementwise,
	func(s *Search, p *point) []*logic.Expr { return s.guarded(s.newVocabulary(p, true), true) },
	// With what has been dropped in mind, these now go further down their ladders.
	func(s *Search, p *point) []*logic.Expr {
		return slices.Concat(s.wrapping(p), s.runningSums(s.newVocabulary(p, true)), s.simple(p), s.general(p), s.elementwise(p))
	},
}

// opening makes the first guesses. Those about a recursion that builds linked data come alone, since each makes the others dearer.
func (s *Search) opening(p *point) []*logic.Expr {
	if p == p.exit && slices.ContainsFunc(p.entry.in, func(way *edge) bool { return way.back }) && s.allocator(p) != nil {
		if footprints := s.footprints(p); footprints != nil {
			return append(footprints, s.origins(p)...)
		}
	}
	return s.simple(p)
}

// simple guesses what is written, what held before, and bounds and equations of numbers.
func (s *Search) simple(p *point) []*logic.Expr {
	v := s.newVocabulary(p, false)
	return slices.Concat(s.numeric(v, p.visits), s.definitions(p), s.inherited(p), keep(p.goals.all, isPlain), s.allocations(v, false), s.flags(v))
}

// flags guesses that a Boolean, or a test that the loop cannot change, always has one value.
func (s *Search) flags(v *vocabulary) (formulas []*logic.Expr) {
	for _, test := range v.tests {
		if !normal.IsComparison(test) && (v.point == v.entry || !v.entry.knows(test)) {
			formulas = append(formulas, test, test.Not())
		}
	}
	return formulas
}

// general guesses from the goals.
func (s *Search) general(p *point) []*logic.Expr {
	v := s.newVocabulary(p, true)
	formulas := slices.Concat(s.inherited(p), s.generalizations(v), s.allocations(v, true), s.numeric(v, p.visits), s.polynomial(v), s.congruences(v), s.slopes(v), s.logarithms(v))
	formulas = slices.Concat(formulas, s.strides(v), s.periods(v), s.staged(p), s.recalled(p))
	if p == p.exit {
		formulas = slices.Concat(formulas, s.simple(p), s.frames(p))
	}
	return formulas
}

// elementwise guesses from what the code does to elements.
func (s *Search) elementwise(p *point) []*logic.Expr {
	v := s.newVocabulary(p, true)
	return slices.Concat(s.inherited(p), s.frames(p), s.footprints(p), s.separations(v), s.inclusions(v), s.universals(v, s.properties(v), p.visits))
}

// isPlain reports whether a formula has no quantifier and no call.
func isPlain(f *logic.Expr) bool {
	return !normal.Has(f, func(e *logic.Expr) bool { return e.Op == logic.OpForall || isCall(e) })
}

func (s *Search) normalize(formulas []*logic.Expr) (forms []*logic.Expr) {
	for _, f := range formulas {
		forms = append(forms, normal.Conjuncts(s.forms.Of(f))...)
	}
	return distinct(forms)
}

// Guess offers the next round of candidates, for the sake of some open checks. It returns false if it has no more.
func (s *Search) Guess(m *budget.Meter, open []hoare.Open) (more bool, err error) {
	s.begin(m, open)
	for ; s.round < len(rounds) && !more; s.round++ {
		more = s.play(rounds[s.round])
		if m.Err() != nil {
			return false, m.Err()
		}
	}
	if more {
		s.offer()
	}
	return more, nil
}

// GuessAgain plays all the rounds so far at once, which may give more with new samples, and offers all that has been dropped.
func (s *Search) GuessAgain(m *budget.Meter, open []hoare.Open) error {
	s.begin(m, open)
	for _, r := range rounds[:s.round] {
		s.play(r)
	}
	s.offer()
	return m.Err()
}

// play makes a round's guesses at every point that needs them, and reports whether any is new.
func (s *Search) play(r round) (more bool) {
	for _, p := range s.points[1:] {
		if !p.needed || s.meter.Err() != nil {
			continue
		}
		given, before := s.normalize(p.cut.Proc.Given), len(p.offered.all)
		p.offered.add(s.written(p)...)
		guesses := keep(s.normalize(r(s, p)), func(f *logic.Expr) bool { return !p.offered.has(f) && !slices.Contains(given, f) })
		guesses = s.plausible(p.visits, guesses)
		if s.pay() {
			p.offered.add(guesses...)
		}
		more = more || len(p.offered.all) > before
	}
	return more
}

// pay spends steps for the expressions that have been made, and reports whether any are left.
func (s *Search) pay() bool {
	made := s.builder.Len() - s.paid
	s.paid += made
	return s.meter.Spend(exprTime*made) == nil
}

// begin starts a round, in which all the earlier guesses have been weeded.
func (s *Search) begin(m *budget.Meter, open []hoare.Open) {
	s.meter, s.machine.Meter, s.paid = m, m, s.builder.Len()
	s.markNeeded(open)
	s.findGoals(open)
	for _, p := range s.points {
		p.stale, p.weighed = len(p.offered.all), 0
	}
}

// offer hands the guesses to the proof. Those that have been dropped go too, unless a sample now refutes them.
func (s *Search) offer() {
	for _, p := range s.points {
		if !p.needed {
			continue
		}
		guesses := slices.Concat(s.plausible(p.visits, keep(p.offered.all, p.dropped)), p.offered.all[p.stale:])
		if p == p.exit {
			p.cut.OfferPost(guesses...)
		} else {
			p.cut.Offer(guesses...)
		}
	}
}

// written returns the invariants and contracts that the source gives for p.
func (s *Search) written(p *point) (formulas []*logic.Expr) {
	for _, hint := range s.claim.Hints {
		conjuncts := hint.Pre
		if p == p.exit {
			conjuncts = hint.Post
		}
		for _, c := range conjuncts {
			if hint.Proc == p.cut.Proc && p.knows(c.Formula) {
				formulas = append(formulas, normal.Conjuncts(c.Formula)...)
			}
		}
	}
	return formulas
}

// Ghosts yields the ghosts that guesses at a cut may have, each with the expression whose value on entering a loop it is.
func (s *Search) Ghosts(c *hoare.Cut) iter.Seq2[*logic.Expr, *logic.Expr] {
	return func(yield func(ghost, e *logic.Expr) bool) {
		for _, p := range s.at[c].function() {
			for _, e := range p.remembered {
				if !yield(p.cut.Remember(e), e) {
					return
				}
			}
		}
	}
}

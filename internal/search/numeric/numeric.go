// Package numeric proves Horn clauses over numbers and bounded control terms, by
// finding an inductive invariant for each predicate that is not inlined. Nothing here is trusted.
//
// The packages beneath it do the search, without proofs:
//
//   - horn unfolds the clauses into rules, and infers the shape of each predicate: which
//     constructors stand where, with integers or rationals at the leaves.
//   - An invariant is that shape, less some cubes: conjunctions of choices and comparisons.
//   - step asks the solver whether a rule leads into a cube, and on which lemmas a no rests.
//   - guess makes cubes that no sample meets, and weeds out those that are not inductive.
//   - pdr works back from the query. It assumes what guess has proved, and guess learns
//     new comparisons from it. The two take turns, with growing shares of the meter.
//   - unroll looks only for a derivation of the query, which the kernel then checks (refute.go).
//
// Only the lemmas that the query rests on are then given to the kernel, in one block with
// a counted claim for each predicate (certify.go). They are also put into words (words.go),
// or into SMT-LIB (model.go).
//
// [NewStrategy] offers all this to the scheduler, for systems and theorems without lists,
// and [NewUnrolling] offers the unrolling to run beside it.
package numeric

import (
	"errors"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/guess"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/pdr"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

const (
	millisecond = 1_000_000
	// firstShare is the steps of the first turn of a search.
	firstShare = 20 * millisecond
	// basicShare is what the basic guesses get before the turns begin, since both searches do better with them.
	basicShare = 300 * millisecond
	// longShare is the turn from which guessing falls behind, since it mostly succeeds soon or not at all.
	longShare = 100 * millisecond
	// pruneShare is the least that is spent on making an invariant smaller, and longPrune the most.
	pruneShare, longPrune = 20 * millisecond, 300 * millisecond
	// maxSamples bounds the samples that are taken at once for one predicate.
	maxSamples = 3000
	// sampleTime is about how many nanoseconds it takes to read a symbol of a sample.
	sampleTime = 60
)

// A Prover answers queries about one program, one at a time. What it proves for one it assumes for the next.
type Prover struct {
	system  *horn.System
	preds   map[*horn.Predicate]*step.Predicate
	samples map[term.Functor][]term.Term // those that have not been read yet
	lemmas  []solver.Rule                // about the unknowns, for the solver to instantiate
	certifier
}

// New returns a prover for the predicates of p.
func New(p *program.Program) *Prover {
	return &Prover{system: horn.New(p), preds: map[*horn.Predicate]*step.Predicate{}, samples: map[term.Functor][]term.Term{}}
}

// Sample takes true ground atoms of recursive predicates. They are not needed, but spare many wrong guesses.
func (p *Prover) Sample(atoms ...term.Term) {
	for _, atom := range atoms {
		f := terms.Functor(atom)
		p.samples[f] = append(p.samples[f], atom)
	}
}

// Assume takes lemmas about the predicates, for the solver to instantiate. It must come before the first query.
func (p *Prover) Assume(lemmas ...*transform.Rule) {
	p.lemmas = append(p.lemmas, solver.RulesOf(lemmas...)...)
}

// options are those of every solver.
func (p *Prover) options() solver.Options {
	return solver.Options{Program: p.system.Program, Rules: p.lemmas}
}

// Solve looks for an invariant from which a claim follows, until the meter ends. A hint is a
// clause false :- Atom, Literals that may be true. The error is an *[Unsafe] or a *[Stuck].
func (p *Prover) Solve(m *budget.Meter, claim transform.Clause, hints ...transform.Clause) (*Invariant, error) {
	s, start := &search{Prover: p, meter: m}, m.Steps()
	err := s.run(claim, hints)
	if _, unsafe := errors.AsType[*Unsafe](err); unsafe {
		return nil, err
	}
	if err != nil {
		s.stuck.Cause = err
		return nil, &s.stuck
	}
	s.prune(m.Sub(min(max(m.Steps()-start, pruneShare), longPrune)))
	return &Invariant{p, claim, s.preds, s.proof()}, nil
}

// Rest frees the solvers, which take most of a prover's memory. It keeps what has been proved.
func (p *Prover) Rest() {
	for _, pred := range p.preds {
		for _, s := range pred.Steps {
			s.Rest()
		}
	}
}

// compile returns the predicate of a claim, and then those that it leads to.
func (p *Prover) compile(m *budget.Meter, claim transform.Clause) ([]*step.Predicate, error) {
	query, err := p.system.Query(m, claim)
	if err != nil {
		return nil, err
	}
	var preds []*step.Predicate
	for _, h := range query.Reachable() {
		if p.preds[h] == nil {
			p.preds[h] = &step.Predicate{Predicate: h, Space: cube.NewSpace(shape.NewLayout(h.Shape, h.ArrayFeatures()...))}
		}
		preds = append(preds, p.preds[h])
	}
	for _, pred := range preds {
		for _, rule := range pred.Rules[len(pred.Steps):] {
			var callees []*step.Predicate
			for _, call := range rule.Calls {
				callees = append(callees, p.preds[call.Pred])
			}
			pred.Steps = append(pred.Steps, step.NewStep(p.options(), rule, pred, callees))
		}
	}
	delete(p.preds, query)
	return preds, nil
}

// readSamples takes them in a scattered order, so that any few are unlike one another.
func (p *Prover) readSamples(m *budget.Meter, pred *step.Predicate) error {
	const stride = 1_000_003 // a prime
	atoms := p.samples[pred.Source.Functor]
	for i := range min(len(atoms), maxSamples) {
		atom := atoms[i*stride%len(atoms)]
		if err := m.Spend(sampleTime * term.Size(atom)); err != nil {
			return err
		}
		if state, ok := pred.Read(atom); ok {
			pred.Space.Add(state)
		}
	}
	delete(p.samples, pred.Source.Functor)
	return nil
}

// A search is the work on one claim.
type search struct {
	*Prover
	meter *budget.Meter
	preds []*step.Predicate // the query first
	stuck Stuck
}

// proof returns the lemma that the query is false, or nil.
func (s *search) proof() *step.Lemma { return s.preds[0].Excluding(nil, step.Proved) }

func (s *search) run(claim transform.Clause, hints []transform.Clause) (err error) {
	if s.preds, err = s.compile(s.meter, claim); err != nil {
		return err
	}
	if err := s.review(); err != nil || s.proof() != nil {
		return err
	}
	var weeder *guess.Weeder
	var backward *pdr.Search
	for share := firstShare; ; share += share / 2 {
		if weeder == nil {
			if weeder, err = s.weeder(hints); err != nil {
				return err
			}
			if err := weeder.Round(s.meter.Sub(basicShare)); err != nil && !s.paused(err) {
				return err
			}
			backward = pdr.New(s.preds)
		}
		if err := s.review(); err != nil || s.proof() != nil {
			return err
		}
		if err := s.weed(weeder, s.meter.Sub(min(share, longShare+share/4))); err != nil || s.proof() != nil {
			return err
		}
		d, err := backward.Run(s.meter.Sub(share))
		if d != nil {
			d, err = s.realise(d)
		}
		switch {
		case d != nil:
			return newUnsafe(d)
		case s.proof() == nil && step.Grant(s.preds):
			weeder = nil
		case errors.Is(err, pdr.ErrInexact) && !weeder.Spent():
		case !s.paused(err):
			return err
		}
	}
}

// paused reports whether err is only the end of a share.
func (s *search) paused(err error) bool {
	return errors.Is(err, budget.ErrSteps) && s.meter.Err() == nil
}

func (s *search) weed(w *guess.Weeder, m *budget.Meter) error {
	for s.proof() == nil && !w.Spent() {
		err := w.Round(m)
		if s.paused(err) {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) weeder(hints []transform.Clause) (*guess.Weeder, error) {
	for _, pred := range s.preds[1:] {
		if err := s.readSamples(s.meter, pred); err != nil {
			return nil, err
		}
	}
	w, err := guess.New(s.meter, s.preds, s.system.Constants(s.preds[0].Predicate))
	if err != nil {
		return nil, err
	}
	for _, hint := range hints {
		if err := s.suggest(w, hint); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// suggest makes a guess of one cube from each rule of a hint.
func (s *search) suggest(w *guess.Weeder, hint transform.Clause) error {
	preds, err := s.compile(s.meter, hint)
	if err != nil {
		return err
	}
	for _, st := range preds[0].Steps {
		a, err := st.Ask(s.meter, step.Question{Level: step.Proved})
		if a.Possible && err == nil && len(st.Callees) == 1 {
			var c cube.Cube
			c, err = st.Before(s.meter, 0)
			w.Hint(st.Callees[0], c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

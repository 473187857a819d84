// Package backward proves that an array system never reaches its bad states, by
// backward reachability with guessed invariants (Conchon and others' BRAB).
//
// A lemma is a cube that is thought to be out of reach. Each case of a bad block,
// and each case of a lemma's pre-image, is an obligation: it has to be covered by
// lemmas. One that is not gives a new lemma, the least part of it that no sample
// of the reachable states matches. When all the obligations of the lemmas in use
// are covered, those lemmas are an inductive invariant.
//
// A wrong guess shows when a sample lies in one of its obligations. One step takes
// that sample into the guess, and so to a new sample. Every lemma that a new sample
// matches is refuted, and the obligations that it covered are open again. The other
// lemmas stay, with their covers. So a run to a bad state is found step by step.
//
// Universal guards are taken only at the processes of a case, as if any other could
// vanish. If that alone makes a bad state reachable, a second search keeps in its
// cubes what the guards say of all other processes.
//
// These always hold:
//   - No lemma meets the initial states.
//   - Samples only steer the search: an invariant rests on its covers alone.
package backward

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/forward"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// ErrSpurious is the error of a search that reaches a bad state only by steps that the
// system cannot take, because universal guards were taken at too few processes.
var ErrSpurious = errors.New("no invariant of cubes excludes the bad states")

// A Result is an invariant that excludes the bad states, or else a run to one.
type Result struct {
	Invariant *cube.Invariant
	Run       *model.Run
}

// A lemma is a cube that is thought to be out of reach.
type lemma struct {
	cube.Cube
	parent      *obligation // for which it was made
	exact       bool        // it is that obligation's own cube, and no guess
	universal   bool        // some of its literals are
	obligations []obligation
	expanded    bool        // they have been worked out
	itself      []*instance // the chain of the lemma at its own processes
	refuted     bool
	dropped     bool // the invariant can do without it
	round       int  // the latest in which it was needed
}

// An obligation is a case that lemmas have to cover.
type obligation struct {
	cube.Case
	owner   *lemma // into which it leads; nil for a bad block
	block   int
	covered bool
	chain   []*instance // what covers it; empty if it is contradictory
	tried   int         // how many lemmas there were when a cover was last sought
}

type search struct {
	meter   *budget.Meter
	sys     *model.System
	x       *cube.Context
	samples *forward.Samples
	tested  int // the samples on which every lemma has been tested
	bad     []obligation
	lemmas  []*lemma
	banned  []cube.Cube // wrong guesses in which no sample could be made
	drift   drift

	// A round follows the covers from the bad blocks, and ends when a lemma is refuted.
	round  int
	needed []*lemma // in this round, in the order of discovery
	next   int      // the first of them whose obligations are still to be looked at
	// The obligations that are not covered, those nearest to the bad blocks first.
	// So a wrong guess is found out before much has been built on it.
	open []*obligation

	shelves     [cube.MaxProcs + 1]shelf
	scans       int
	near, chain []*instance // scratch
}

// Search decides whether a system reaches a bad state. It makes the samples grow as it needs.
func Search(m *budget.Meter, sys *model.System, samples *forward.Samples) (Result, error) {
	result, err := attempt(m, sys, samples, false)
	if errors.Is(err, ErrSpurious) && sys.Procs == 0 {
		// The states that were reached by removing processes are no longer in the way.
		samples = forward.NewSamples(m, sys)
		result, err = attempt(m, sys, samples, true)
	}
	if !errors.Is(err, ErrSpurious) && !errors.Is(err, cube.ErrTooWide) {
		return result, err
	}
	// No invariant is to be had, but there may be a run.
	for samples.Bad() == nil && samples.Grow() {
	}
	if run := samples.Bad(); run != nil {
		return Result{Run: run}, nil
	}
	return Result{}, cmp.Or(m.Err(), err)
}

// attempt is one search, in cubes with or without universal literals.
func attempt(m *budget.Meter, sys *model.System, samples *forward.Samples, universal bool) (Result, error) {
	if sys.Procs > cube.MaxProcs {
		return Result{}, cube.ErrTooWide
	}
	s := &search{meter: m, sys: sys, x: cube.NewContext(m, cube.NewSpace(sys)), samples: samples, drift: newDrift(sys)}
	s.x.Others = universal
	for i, b := range sys.Bad {
		cases, err := s.x.Cases(b)
		if err != nil {
			return Result{}, err
		}
		for _, c := range cases {
			s.bad = append(s.bad, obligation{Case: c, block: i})
		}
	}
	if err := s.suggest(sys.Hints); err != nil {
		return Result{}, err
	}
	return s.run()
}

// suggest makes guesses of the model's other claims, which its author may have meant
// as lemmas. Like any guess they cost nothing until a cover uses them.
func (s *search) suggest(blocks []model.Block) error {
	for _, b := range blocks {
		cases, err := s.x.Cases(b)
		if err != nil && !errors.Is(err, cube.ErrTooWide) {
			return err
		}
		for _, c := range cases {
			if !s.x.MeetsInit(c.Before) {
				sortLiterals(c.Before.Literals)
				s.add(&lemma{Cube: c.Before, parent: &obligation{}})
			}
		}
	}
	return nil
}

func (s *search) run() (Result, error) {
	worked := 0 // on pre-images and covers
	growing := s.samples.Grow()
	if !s.retest() {
		s.restart()
	}
	for {
		if run := s.samples.Bad(); run != nil {
			return Result{Run: run}, nil
		}
		start := s.meter.Steps()
		if err := s.review(); err != nil {
			return Result{}, err
		}
		worked += s.meter.Steps() - start
		if len(s.open) == 0 {
			s.minimise()
			invariant := s.invariant()
			if err := s.meter.Err(); err != nil {
				return Result{}, err
			}
			return Result{Invariant: invariant}, nil
		}
		if growing && s.samples.Steps() < samplingShare(worked) {
			growing = s.samples.Grow()
			s.retest()
			continue
		}
		o := s.open[0]
		s.open = s.open[1:]
		if !s.discharge(o) && s.samples.Bad() == nil {
			return Result{}, cmp.Or(s.meter.Err(), ErrSpurious)
		}
	}
}

// samplingShare returns the effort that samples may take beside so much on pre-images and
// covers. Guessing does not count, since its cost grows with the samples. That is also why
// the share falls: a large sample slows each guess more than it saves wrong ones.
func samplingShare(worked int) int {
	const ample = 20e6
	return min(worked, ample+worked/16)
}

// restart begins a round.
func (s *search) restart() {
	s.round++
	s.needed, s.next, s.open = s.needed[:0], 0, s.open[:0]
	s.examine(s.bad)
}

// review looks at the obligations of the lemmas that have come to be needed.
func (s *search) review() error {
	for ; s.next < len(s.needed); s.next++ {
		l := s.needed[s.next]
		if !l.expanded {
			cases, err := s.x.Preimage(l.Cube)
			if err != nil {
				return err
			}
			l.expanded, l.obligations = true, make([]obligation, len(cases))
			for i, c := range cases {
				l.obligations[i] = obligation{Case: c, owner: l}
			}
		}
		s.examine(l.obligations)
	}
	return s.meter.Err()
}

// examine opens the obligations that are not covered, and notes what the others need.
func (s *search) examine(obligations []obligation) {
	s.meter.Spend(10 * len(obligations))
	first := len(s.open)
	for i := range obligations {
		o := &obligations[i]
		for _, in := range o.chain {
			if in.lemma.refuted {
				o.covered, o.chain, o.tried = false, nil, 0
			}
		}
		if o.covered || o.tried == 0 && s.cover(o) {
			s.need(o)
			continue
		}
		s.open = append(s.open, o)
	}
	// A shorter cube gives a more general lemma.
	slices.SortStableFunc(s.open[first:], func(a, b *obligation) int { return len(a.Before.Literals) - len(b.Before.Literals) })
}

// need notes the lemmas that cover an obligation.
func (s *search) need(o *obligation) {
	for _, in := range o.chain {
		if in.lemma.round != s.round {
			in.lemma.round = s.round
			s.needed = append(s.needed, in.lemma)
		}
	}
}

// discharge covers an open obligation, if need be by a new lemma, or refutes its owner.
// It returns false if the obligation is reached, and leads to a bad block with no guess in between.
func (s *search) discharge(o *obligation) bool {
	if o.tried < len(s.lemmas) && s.cover(o) {
		s.need(o)
		return true
	}
	w, sampled := s.samples.Find(o.Before, 0)
	if !sampled {
		if !s.x.MeetsInit(o.Before) {
			s.learn(o)
			return true
		}
		w, sampled = s.samples.Start(o.Before)
	}
	if sampled && o.owner != nil {
		if _, ok := s.samples.Step(w, o.Transition, o.Args, o.owner.Cube); ok {
			s.refute(o.owner)
			return true
		}
	}
	return s.ban(o)
}

// learn makes a lemma for an obligation that is not known to be reached.
func (s *search) learn(o *obligation) {
	c, guessed := s.guess(o.Before)
	l := &lemma{Cube: cube.Cube{Procs: c.Procs, Literals: slices.Clone(c.Literals)}, parent: o, exact: !guessed}
	sortLiterals(l.Literals)
	if guess := s.drift.culprit(l); guess != nil {
		s.shun(guess)
		return
	}
	s.add(l)
	if !s.cover(o) {
		s.open = append(s.open, o)
	}
	s.need(o)
}

func (s *search) add(l *lemma) {
	l.universal = slices.ContainsFunc(l.Literals, cube.Literal.Universal)
	l.itself = []*instance{{lemma: l, literals: l.Literals}}
	s.lemmas = append(s.lemmas, l)
}

// refute gives up a lemma, and all others that the latest samples match.
func (s *search) refute(l *lemma) {
	l.refuted, l.obligations = true, nil
	if !s.retest() {
		s.restart()
	}
}

// retest refutes the guesses that the latest samples match. If there are any, it begins a round.
func (s *search) retest() bool {
	found := false
	for _, l := range s.lemmas {
		if l.refuted {
			continue
		}
		if _, ok := s.samples.Find(l.Cube, s.tested); ok {
			l.refuted, l.obligations, found = true, nil, true
		}
	}
	s.tested = s.samples.Len()
	if found {
		s.restart()
	}
	return found
}

// ban deals with an obligation that seems to be reached, although no sample could be
// taken through it. It bans the guess from which that descends, and returns false if
// it descends from a bad block with no guess in between.
func (s *search) ban(o *obligation) bool {
	guess := o.owner
	for guess != nil && guess.exact {
		guess = guess.parent.owner
	}
	if guess == nil {
		return false
	}
	for l := o.owner; l != guess; l = l.parent.owner {
		l.refuted = true
	}
	s.banned = append(s.banned, guess.Cube)
	s.refute(guess)
	return true
}

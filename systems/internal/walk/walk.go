// Package walk looks for runs that settle a claim, by one random walk after another.
//
// Walks have numbers, and a walk depends on the seed and its number alone. Walkers take
// them side by side, and what they find is added up in the order of the numbers, so the
// result does not depend on how many walkers there are. A walker keeps only the state that
// it is in. The walk that refutes a claim is taken once more, written down, and shortened.
package walk

import (
	"context"
	"errors"
	"sync"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/formula"
)

// Config describes a system and its walks to [Search].
type Config struct {
	// Load returns a new engine with the model and [Clauses]. Several walkers may call it at once.
	Load func(context.Context) (*engine.Engine, error)
	// Atoms(S, _, K) holds if the Kth of [Claim.Atoms] is true in S.
	Atoms    term.Atom
	Starts   *Starts
	Labelled bool // the steps have actions

	Depth         int // the most steps of a walk
	Seed          uint64
	First, Stride int64 // the numbers of the walks
	MaxWalks      int64 // zero for no limit
	Jobs          int
	Room          int64 // bytes by which an engine may grow before it is replaced
	Progress      func(walks, steps int64)

	sorted bool // the answers of trans come in an order that earlier calls affect
}

// An Outcome is what the walks have shown.
type Outcome struct {
	Walks, Steps   int64
	Settled, Holds bool
	// For a claim that fails:
	Run       []term.Term        // the states of a counterexample
	Instances []*formula.Formula // of each forall at the top, the argument that it breaks
	Hurried   bool               // a limit ended its shortening
}

// A Fault is the failure of the model's clauses in a state of a walk.
type Fault struct {
	State     term.Term
	Depth     int
	Labelling bool // it was in a state predicate
	Err       error
}

func (f *Fault) Error() string { return f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

// Search walks until the claim is settled, or to a limit. The counts are valid beside an error.
func Search(ctx context.Context, config Config, claim *Claim) (Outcome, error) {
	s := &search{Config: config, claim: claim, seen: map[int]sightings{}, proved: map[int]bool{}}
	err := s.walkAll(ctx)
	if effect, ok := errors.AsType[*engine.EffectError](err); ok && effect.Effect == engine.Order && !config.sorted {
		config.sorted = true
		return Search(ctx, config, claim)
	}
	if err == nil && s.Settled && !s.Holds {
		err = s.explain(ctx)
	}
	return s.Outcome, err
}

type search struct {
	Config
	Outcome
	claim   *Claim
	seen    map[int]sightings // by initial state
	proved  map[int]bool      // the initial states in which the claim is true
	refuted int               // the one in which it is false
}

// A report is what one walk found.
type report struct {
	number, steps int64
	start         int
	seen          sightings
	err           error
	panicked      any
}

// lead is how many walks each walker may be ahead of the earliest that has not ended.
const lead = 64

func (s *search) walkAll(ctx context.Context) error {
	window := int64(lead * s.Jobs)
	numbers, reports := make(chan int64, window), make(chan report, window)
	early := map[int64]report{}
	ctx, cancel := context.WithCancel(ctx)
	var walkers sync.WaitGroup
	stop := sync.OnceFunc(func() {
		cancel()
		close(numbers)
		walkers.Wait()
		close(reports)
	})
	defer stop()
	for range s.Jobs {
		walkers.Go(func() { s.serve(ctx, numbers, reports) })
	}
	var dealt, added int64
	for limit := s.MaxWalks; !s.Settled && (limit == 0 || added < limit); added++ {
		for ; dealt < added+window && (limit == 0 || dealt < limit); dealt++ {
			numbers <- s.First + dealt*s.Stride
		}
		next := s.First + added*s.Stride
		r, arrived := early[next]
		for ; !arrived; r, arrived = early[next] {
			if r = <-reports; r.panicked != nil {
				panic(r.panicked)
			}
			early[r.number] = r
		}
		delete(early, next)
		s.add(r)
		if r.err != nil && !s.Settled {
			stop()
			for late := range reports {
				early[late.number] = late
			}
			for _, late := range early {
				s.count(late)
			}
			return r.err
		}
		if s.Progress != nil {
			s.Progress(s.Walks, s.Steps)
		}
	}
	return nil
}

// serve takes walks until there are no more.
func (s *search) serve(ctx context.Context, numbers <-chan int64, reports chan<- report) {
	defer func() {
		if fault := recover(); fault != nil {
			reports <- report{panicked: fault}
		}
	}()
	w := newWalker(ctx, &s.Config, s.claim)
	defer w.close()
	for number := range numbers {
		reports <- w.walk(number)
	}
}

func (s *search) count(r report) {
	if r.err == nil || r.steps > 0 || r.seen != nil {
		s.Walks, s.Steps = s.Walks+1, s.Steps+r.steps
	}
}

// add takes in the next walk.
func (s *search) add(r report) {
	s.count(r)
	if s.proved[r.start] || r.err != nil && r.seen == nil {
		return
	}
	for watch, number := range s.seen[r.start] {
		r.seen = r.seen.with(watch, number)
	}
	switch {
	case s.claim.settles(false, r.start, r.seen):
		s.Settled, s.refuted, s.seen[r.start] = true, r.start, r.seen
	case s.claim.settles(true, r.start, r.seen):
		s.proved[r.start] = true
		delete(s.seen, r.start)
		s.Holds = s.Starts.All && len(s.proved) == len(s.Starts.States)
		s.Settled = s.Holds
	case r.seen != nil:
		s.seen[r.start] = r.seen
	}
}

// explain finds the counterexample.
func (s *search) explain(ctx context.Context) (err error) {
	var watch int
	seen := s.seen[s.refuted]
	if watch, s.Instances = s.claim.blame(s.refuted, seen); watch == noWatch {
		s.Run = []term.Term{s.Starts.States[s.refuted]}
		return nil
	}
	w := newWalker(ctx, &s.Config, s.claim)
	defer w.close()
	s.Run, s.Hurried, err = w.counterexample(seen[watch], s.claim.watches[watch])
	return err
}

package explore

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
)

const (
	maxSize    = 100
	maxInitial = 20_000 // states of one size
	maxKept    = 20_000 // states of all sizes, for [Search.Reachable]

	// Enough samples, and the most work to spend on those of one size.
	sampleStates, sampleSizes = 100, 6
	sampleWork                = 100_000
	// smallWork ends the sampling sooner, when states have many moves.
	smallWork = 10_000

	// turn is the work that a size gets at a time.
	turn = 200_000
	// smallerWork is spent, once there is a bad run, on the smaller sizes.
	smallerWork = 5_000_000
	// A size that is searched deeper than this gets only one share in endlessShare.
	deep, endlessShare = 48, 16
)

// A Search looks for a bad state in ever larger sizes. It can be resumed.
type Search struct {
	system    *System
	levels    []*level // of the sizes that have initial states
	size      int      // the next to be opened
	exhausted bool
	bad       *level
	kept      []term.Term // the states of the finished levels
	lost      bool        // kept lacks some of them
	// reduced says that some level has skipped states by their orbits, and whole that none may.
	reduced, whole bool
}

// A level is a breadth-first search from all the initial states of one size.
type level struct {
	Generation
	size   int
	nodes  []node
	seen   set
	zones  cover
	orbits map[string]bool // nil until it skips states by them
	images int             // on which the claim has been tested
	next   int             // the first node that has not been expanded
	// depth is the length of the runs that have all been tried, and deeper is the first node that takes a longer one.
	depth, deeper int
	work          int
	bad           bool // the last node is
}

// A node records how a state was reached: by which of its parent's moves, or if the
// parent is -1, as which initial state.
type node struct {
	state        string     // packed
	zone         *eval.Zone // nil if the state is ground
	parent, move int32
}

// Search returns a search that has not begun.
func (s *System) Search() *Search { return &Search{system: s} }

// Sample searches the smallest sizes, and returns the states that it visits.
func (s *Search) Sample() (samples []term.Term, err error) {
	// Patterns are about the order of the processes too, and these levels are small.
	defer func(whole bool) { s.whole = whole }(s.whole)
	s.whole = true
	start := s.system.Work()
	for s.bad == nil && !s.exhausted && len(s.levels) < sampleSizes &&
		(len(samples) < sampleStates && s.system.Work()-start < smallWork || len(s.levels) < 2 || s.size <= 2) {
		l, err := s.open()
		if l != nil && err == nil {
			visit := func(state term.Term) { samples = append(samples, state) }
			if err = s.advance(l, sampleWork, visit); err == nil && !l.finished() {
				err = s.wander(l, visit)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// open begins the next size. It returns nil if that has no initial state.
func (s *Search) open() (*level, error) {
	g, err := s.system.Initial(s.size, maxInitial)
	l := &level{Generation: g, size: s.size}
	s.size++
	s.exhausted = g.Last() || s.size > maxSize
	if err != nil || len(g.States) == 0 {
		return nil, err
	}
	s.levels = append(s.levels, l)
	for i := 0; err == nil && !l.bad && i < len(g.States); i++ {
		err = s.visit(l, g.Start(i), -1, i)
	}
	l.deeper = len(l.nodes)
	return l, err
}

func (s *Search) visit(l *level, m Move, parent, move int) error {
	packed, fresh := l.seen.add(m)
	if !fresh || parent >= 0 && s.repeats(l, m) {
		return nil
	}
	fresh, err := l.zones.add(s.system, m)
	if !fresh {
		return err
	}
	n := node{state: packed, parent: int32(parent), move: int32(move)}
	if len(m.Zone.Integers) > 0 {
		n.zone = new(m.Zone)
	}
	l.nodes = append(l.nodes, n)
	l.bad, err = s.system.breaks(m)
	if l.bad {
		s.bad = l
	}
	if err == nil && l.orbits != nil && !s.whole {
		err = s.system.testClaim(l, m.State)
	}
	return err
}

// target returns the state or the zone of a node.
func (l *level) target(i int) Move {
	m := Move{State: l.seen.unpack(l.nodes[i].state)}
	if zone := l.nodes[i].zone; zone != nil {
		m.Zone = *zone
	}
	return m
}

func (l *level) finished() bool { return l.bad || l.next == len(l.nodes) }

// endless reports whether l has gone so deep that a counter is likely to be running away.
func (s *Search) endless(l *level) bool { return !s.system.definite && l.depth > deep }

// advance spends some work on l, and passes each state that it expands to visit.
func (s *Search) advance(l *level, work int, visit func(term.Term)) error {
	start := s.system.Work()
	for !l.finished() && s.system.Work()-start < work {
		from := l.target(l.next)
		visit(from.State)
		moves, err := s.system.Successors(from)
		if err == nil && l.orbits != nil && !s.whole && l.next%stepStride == 0 {
			err = s.system.testMoves(from.State, moves)
		}
		for i := 0; err == nil && !l.bad && i < len(moves); i++ {
			s.system.Fired[moves[i].Clause] = true
			err = s.visit(l, moves[i], l.next, i)
		}
		if err != nil {
			return err
		}
		l.next++
		if l.next == l.deeper {
			l.depth, l.deeper = l.depth+1, len(l.nodes)
		}
	}
	l.work += s.system.Work() - start
	if l.finished() && !l.bad {
		s.keep(l)
		l.nodes, l.seen, l.zones, l.orbits, l.next = nil, set{}, nil, nil, 0
	}
	return nil
}

// keep notes the states of a finished level, while all are ground and they are few.
func (s *Search) keep(l *level) {
	s.lost = s.lost || s.system.definite || len(s.kept)+len(l.nodes) > maxKept ||
		slices.ContainsFunc(l.nodes, func(n node) bool { return n.zone != nil })
	if s.lost {
		s.kept = nil
		return
	}
	for _, n := range l.nodes {
		s.kept = append(s.kept, l.seen.unpack(n.state))
	}
}

// Reachable returns all the reachable states of a system with given literals, if the search
// has ended with no bad one, and they are ground and few. Otherwise it returns nil.
func (s *Search) Reachable() []term.Term {
	if !s.Ended() || len(s.Safe()) < len(s.levels) {
		return nil
	}
	return s.kept
}

// Continue searches until it has done about that much more work or has found a
// bad state. One size may be infinite, so each that is unfinished gets a share
// of the work: a quarter of what the one before it gets, not counting those that seem endless.
func (s *Search) Continue(work int) (err error) {
	for end := s.system.Work() + work; err == nil && s.bad == nil && s.system.Work() < end; {
		var neediest *level
		least, weight := 0, 1
		for _, l := range s.levels {
			if l.finished() {
				continue
			}
			need := (l.work + turn) * weight
			if s.endless(l) {
				need, weight = need*endlessShare, weight+1
			} else {
				weight *= 4
			}
			if neediest == nil || need < least {
				neediest, least = l, need
			}
		}
		switch {
		case !s.exhausted && (neediest == nil || turn*weight < least):
			_, err = s.open()
		case neediest == nil && s.reduced: // a proof needs every state
			s.startAgain()
		case neediest == nil:
			return nil
		default:
			err = s.advance(neediest, min(turn, end-s.system.Work()), func(term.Term) {})
		}
		if err == errLopsided {
			s.startAgain()
			err = nil
		}
	}
	return err
}

// Ended reports whether nothing is left to search.
func (s *Search) Ended() bool {
	return s.exhausted && !s.reduced && !slices.ContainsFunc(s.levels, func(l *level) bool { return !l.finished() })
}

// Found reports whether a bad state has been reached.
func (s *Search) Found() bool { return s.bad != nil }

// Run returns a shortest run to a bad state at the smallest size that has one,
// once one is [Search.Found]. A smaller size that is infinite, or nearly, is only
// searched so far. The first move is the initial state alone.
func (s *Search) Run() ([]Move, error) {
	s.whole = true // it is too late to start again
	end := s.system.Work() + smallerWork
	if !s.system.definite { // a size that is unfinished is most likely infinite
		end = s.system.Work() + min(smallerWork, turn+s.bad.work)
	}
	for i := 0; s.levels[i] != s.bad; i++ {
		for l := s.levels[i]; !l.finished() && !s.endless(l) && s.system.Work() < end; {
			if err := s.advance(l, min(turn/8, end-s.system.Work()), func(term.Term) {}); err != nil {
				return nil, err
			}
		}
		if s.levels[i] == s.bad {
			break
		}
	}
	var path []int32
	for i := int32(len(s.bad.nodes) - 1); i >= 0; i = s.bad.nodes[i].parent {
		path = append(path, i)
	}
	slices.Reverse(path)
	run := []Move{s.bad.Start(int(s.bad.nodes[path[0]].move))}
	if !s.system.definite {
		for _, n := range path[1:] {
			run = append(run, s.bad.target(int(n)))
		}
		return s.system.concrete(run)
	}
	for _, n := range path[1:] {
		i := s.bad.nodes[n].move
		moves, err := s.system.Successors(run[len(run)-1])
		if err != nil {
			return nil, err
		}
		if int(i) >= len(moves) { // the engine found it, and has been given up since
			return nil, eval.ErrUnbounded
		}
		run = append(run, moves[i])
	}
	return run, nil
}

// Sizes returns the sizes that have been searched, at least in part.
func (s *Search) Sizes() (sizes []int) {
	for _, l := range s.levels {
		if l.work > 0 {
			sizes = append(sizes, l.size)
		}
	}
	return sizes
}

// Safe returns the sizes that have been searched to the end with no bad state.
func (s *Search) Safe() (sizes []int) {
	if s.system.Doubt != "" {
		return nil
	}
	for _, l := range s.levels {
		if l.finished() && !l.bad && !l.partial && !l.unsure {
			sizes = append(sizes, l.size)
		}
	}
	return sizes
}

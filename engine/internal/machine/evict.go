package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/memory"
)

// When memory is short, complete subgoals are evicted, to be evaluated again if they are called.
// Those go first that have been idle for the most evictions, and among equals the oldest of each table.

// idleness counts the evictions that a subgoal has outlasted. A new one has 0.
type idleness int8

const (
	calledAgain idleness = -2
	maxIdleness idleness = 2
)

// evict frees about so many bytes of the pool's, or as many as it can. It needs none itself.
func (p *Program) evict(bytes int64) (freed int64) {
	before := p.tableBytes()
	p.sweepDebt = 0
	p.sweepRetired()
	guard, inUse := p.thrashGuard(), p.subgoalsInUse()
	// The order of answers may depend on which subgoals are complete, and the checker's results on that order.
	keepsAll := p.forbidden&Chance != 0 || guard != nil && guard.isThrashing()
	evictable := func(s *subgoal) bool {
		r := p.recordOf(s) // a stale subgoal would not get the same answers again
		return s.status == complete && !keepsAll && !inUse(s) && (r == nil || !r.isStale() || len(p.open) == 0)
	}
	level, share := p.evictionLevel(bytes, evictable)
	for _, t := range p.tables {
		quota := 0.0
		for _, w := range t.subgoals.Slice() {
			if s := at[subgoal](w); s.idle == level && evictable(s) {
				quota += share * float64(p.bytesOf(s))
			}
		}
		p.filterSubgoals(t, func(s *subgoal) bool {
			if s.status == unevaluated {
				return false
			} else if !evictable(s) || s.idle < level || s.idle == level && quota <= 0 {
				s.idle = min(s.idle+1, maxIdleness)
				return true
			}
			if s.idle == level {
				quota -= float64(p.bytesOf(s))
			}
			p.events.Evictions++
			if guard != nil {
				guard.noteEvicted(s)
			}
			return false
		})
	}
	if p.garbage > 0 {
		p.compactRecords()
	}
	return max(before-p.tableBytes(), 0)
}

// evictionLevel returns the least idleness that must go for so many bytes, and what share of it.
func (p *Program) evictionLevel(bytes int64, evictable func(*subgoal) bool) (level idleness, share float64) {
	var sizes [maxIdleness - calledAgain + 1]int64
	for _, t := range p.tables {
		for _, w := range t.subgoals.Slice() {
			if s := at[subgoal](w); s.status == unevaluated {
				bytes -= p.bytesOf(s)
			} else if evictable(s) {
				sizes[s.idle-calledAgain] += p.bytesOf(s)
			}
		}
	}
	for level = maxIdleness; level > calledAgain && bytes > sizes[level-calledAgain]; level-- {
		bytes -= sizes[level-calledAgain]
	}
	return level, float64(bytes) / float64(max(sizes[level-calledAgain], 1))
}

func (p *Program) bytesOf(s *subgoal) int64 {
	return int64(s.bytes() + p.recordBytes(s) + p.indexBytes(s))
}

func (s *subgoal) bytes() uintptr {
	return s.tableOf().recordSize() + s.spilledBytes()
}

// tableBytes is what the subgoals take, with their indexes and records.
func (p *Program) tableBytes() int64 {
	bytes := p.records.Bytes() + p.recorded.Bytes() + p.readers.bytes()
	for _, t := range p.tables {
		bytes += t.index.Bytes() + t.subgoals.Bytes()
		for _, w := range t.subgoals.Slice() {
			bytes += at[subgoal](w).bytes()
		}
	}
	for g := range p.generals {
		bytes += p.indexBytes(g)
	}
	for _, w := range p.retired {
		bytes += at[subgoal](w).bytes()
	}
	return int64(bytes)
}

// filterSubgoals frees the subgoals of a table that are not to be kept, and keeps the order of the rest.
func (p *Program) filterSubgoals(t *table, keep func(*subgoal) bool) {
	var constrained []word
	kept := slices.DeleteFunc(t.subgoals.Slice(), func(w word) bool {
		s := at[subgoal](w)
		if keep(s) {
			return false
		}
		p.forgetRecord(s)
		if s.is(constrainedGoal) {
			constrained = append(constrained, w)
		} else {
			p.freeSubgoal(s)
		}
		return true
	})
	if len(kept) == t.subgoals.Len() {
		return
	}
	p.forgetCalls(t, constrained)
	for _, w := range constrained {
		p.freeSubgoal(at[subgoal](w))
	}
	t.subgoals.SetLen(len(kept))
	t.subgoals.Shrink(p.pool)

	fill := func(index *memory.GroupedHash) {
		for i, w := range t.subgoals.Slice() {
			if s := at[subgoal](w); !s.is(constrainedGoal) {
				index.Add(p.pool, s.hash(), i)
			}
		}
	}
	var index memory.GroupedHash
	if isSparse := uintptr(len(kept))*4*cellSize < t.index.Bytes(); isSparse && memory.Try(func() { fill(&index) }) {
		t.index, index = index, t.index
	} else {
		t.index.Clear()
		fill(&t.index)
	}
	index.Free(p.pool)
}

// A thrashGuard watches a sample of what was evicted during the evaluation of one outermost
// subgoal. If most of it is needed again, the evaluation does not fit in memory, and
// evicting more might only turn a prompt error into an exponential computation.
type thrashGuard struct {
	outermost  subgoalName
	evicted    []subgoalName
	needed     int // how many of the sample have been evaluated again
	sparseness int
}

// A subgoalName is enough to find a subgoal, and keeps none of its terms alive.
type subgoalName struct {
	table *table
	hash  uint32
}

func (s *subgoal) name() subgoalName { return subgoalName{s.tableOf(), s.hash()} }

func (n subgoalName) exists() bool {
	if n.table.index.Bytes() == 0 {
		return false
	}
	return !n.table.index.Find(n.hash, n.table.index.First(n.hash)).Empty()
}

// thrashGuard returns that of the evaluation in progress, or nil.
func (p *Program) thrashGuard() *thrashGuard {
	for _, m := range p.open {
		if m.pending.Len() == 0 {
			continue
		}
		if name := at[subgoal](m.pending.At(0).subgoal).name(); m.guard.outermost != name {
			m.guard = thrashGuard{outermost: name}
		}
		return &m.guard
	}
	return nil
}

// noteEvicted keeps a uniform sample: when it is full, half as many are sampled from then on.
func (g *thrashGuard) noteEvicted(s *subgoal) {
	const maxSample = 1024
	inSample := func(n subgoalName) bool { return n.hash&(1<<g.sparseness-1) == 0 }
	if name := s.name(); inSample(name) {
		g.evicted = append(g.evicted, name)
	}
	for len(g.evicted) > maxSample && g.sparseness < 32 {
		g.sparseness++
		g.evicted = slices.DeleteFunc(g.evicted, func(n subgoalName) bool { return !inSample(n) })
		g.needed /= 2
	}
}

// isThrashing reports whether more subgoals have come back than have stayed away.
func (g *thrashGuard) isThrashing() bool {
	before := len(g.evicted)
	g.evicted = slices.DeleteFunc(g.evicted, subgoalName.exists)
	g.needed += before - len(g.evicted)
	return g.needed > len(g.evicted)
}

package machine

import (
	"math/bits"

	"github.com/pleat/pleat/engine/internal/memory"
)

// An index chains together the clauses of a large or dynamic predicate that
// agree on some arguments. One is built when a call first binds those arguments.
type index struct {
	pred    *pred
	pattern pattern
	buckets memory.Vec[chain]
	wild    chain // the clauses with no key for one of the arguments
	next    memory.Vec[link]
	retry   instr // of a lookup
	use     indexUse
	column  uint16 // of the key, if it is used as a map
}

// A pattern has two bits for each of the first 32 arguments, one of these or none.
type pattern uint64

const (
	byPrincipal pattern = 1 // the argument's principal functor is hashed
	byWhole     pattern = 2 // it is ground, and hashed whole
	byFirst     pattern = 3 // its principal functor is, and that of its own first argument

	maxIndexedArgs = 4
	minIndexed     = 8 // fewer clauses are scanned
)

// A link is the number of a clause plus one, or 0 at the end of a chain.
type link uint32

type chain struct{ first, last link }

// patternOf chooses the index for the call in the registers, which it dereferences.
func (m *Machine) patternOf(s *clauseSet) pattern {
	var pat pattern
	chosen := 0
	for i := range s.arity {
		w := m.x[uint16(i)].deref()
		m.x[uint16(i)] = w
		if w.isRef() || chosen == maxIndexedArgs || i >= 32 || s.len() < minIndexed {
			continue
		}
		c := &s.columns[i]
		if c.variables*2 > s.len() {
			continue
		}
		how := byPrincipal
		if w.hasCells() && c.openFirst*16 < s.len() && !w.arg(0).isRef() {
			how = byFirst
		}
		if c.groundCompounds > c.open && w.hasCells() {
			// Storing the argument must cost less than the scan that it saves.
			if budget := 64 + 4*s.len(); m.smallAndGround(w, &budget, 0) {
				m.x[uint16(i)], how = m.intern(w), byWhole
			}
		}
		pat |= how << (2 * i)
		chosen++
	}
	return pat
}

// smallAndGround is ground with a limit on its work, since it runs at every call.
func (m *Machine) smallAndGround(w word, budget *int, depth int) bool {
	for w = w.deref(); !w.isCanonical(); {
		if w.isRef() || *budget < 0 || depth > 1000 {
			return false
		}
		args := w.args()
		*budget -= len(args)
		for _, a := range args[:len(args)-1] {
			if !m.smallAndGround(a, budget, depth+1) {
				return false
			}
		}
		w = args[len(args)-1].deref()
	}
	return true
}

// indexBy returns nil if the index has not been built.
func (s *clauseSet) indexBy(pat pattern) *index {
	for _, ix := range s.indexes {
		if ix.pattern == pat {
			return ix
		}
	}
	return nil
}

func (m *Machine) indexFor(p *pred, pat pattern) *index {
	s := &p.clauses
	if ix := s.indexBy(pat); ix != nil {
		return ix
	}
	ix := &index{pred: p, pattern: pat, retry: instr{op: opControl, control: nextFact, pred: p}}
	if !memory.Try(func() { ix.reserve(m.pool) }) {
		ix.free(m.pool)
		panic(memory.Exhausted{})
	}
	s.indexes = append(s.indexes, ix)
	return ix
}

// chainOf returns the chain for the keys, or the arguments, at row.
func (ix *index) chainOf(row word) *chain {
	var hash uint64
	for pat := ix.pattern; pat != 0; pat, row = pat>>2, row+cellSize {
		k := *row.cell(0)
		switch how := pat & 3; {
		case how == 0:
			continue
		case k.isCanonical() && (how == byWhole || !k.hasCells()):
		case k == 0 || how == byWhole || how == byFirst && firstKey(k) == 0:
			return &ix.wild
		case how == byFirst:
			hash, k = spread(hash, k.principal()), firstKey(k)
		default:
			k = k.principal()
		}
		hash = spread(hash, k)
	}
	return ix.bucket(hash)
}

// spread folds a key into the hash of an index. It is Fibonacci hashing, by which
// consecutive integers or atoms, the commonest keys, never share a bucket.
func spread(hash uint64, key word) uint64 {
	n := uint64(key >> 3)
	if key.isAtom() {
		n = uint64(key >> 32)
	}
	return (bits.RotateLeft64(hash, 26) + n) * 0x9e3779b97f4a7c15
}

func (ix *index) bucket(hash uint64) *chain {
	return ix.buckets.At(int(hash >> 32 * uint64(ix.buckets.Len()) >> 32))
}

// firstKey returns the principal functor of a compound's first argument, or 0 for a variable.
func firstKey(w word) word {
	if w = w.arg(0); w.isRef() || w.kind() == kindVariable {
		return 0
	}
	return w.principal()
}

// reserve makes room for one more clause. Relinking does not disturb a call in
// progress: it waits at a clause with its own key, and those stay together.
func (ix *index) reserve(pool *memory.Pool) {
	n := ix.pred.clauses.len()
	ix.next.Reserve(pool, n+1-ix.next.Len())
	size := 1
	if ix.pattern != 0 {
		size = 2 << bits.Len(uint(n))
	}
	if size <= ix.buckets.Len() {
		return
	}
	var buckets memory.Vec[chain]
	buckets.Reserve(pool, size)
	buckets.SetLen(size)
	ix.buckets.Free(pool)
	ix.buckets, ix.wild = buckets, chain{}
	// Erased clauses stay linked, for the calls that still see them.
	for id := range n {
		ix.link(id, ix.chainOf(ix.pred.clauses.row(id)))
	}
}

// add links the newest clause. One at the front must not hide erased ones from start.
func (ix *index) add(id int) {
	s := &ix.pred.clauses
	c := ix.chainOf(s.row(id))
	if s.info.At(id).front {
		ix.start(c)
	}
	ix.link(id, c)
}

func (ix *index) link(id int, c *chain) {
	s, l := &ix.pred.clauses, link(id+1)
	ix.next.SetLen(s.len())
	switch *ix.next.At(id) = 0; {
	case c.first == 0:
		*c = chain{l, l}
	case s.info.At(id).front:
		*ix.next.At(id), c.first = c.first, l
	default:
		*ix.next.At(int(c.last - 1)), c.last = l, l
	}
}

// start returns the first clause of a chain, dropping erased ones from its
// front for good, so that a queue does not slow down as it is used.
func (ix *index) start(c *chain) link {
	if s := &ix.pred.clauses; s.erased != 0 {
		for c.first != 0 && s.info.At(int(c.first-1)).erased != 0 {
			c.first = *ix.next.At(int(c.first - 1))
		}
	}
	return c.first
}

func (ix *index) free(pool *memory.Pool) {
	ix.buckets.Free(pool)
	ix.next.Free(pool)
}

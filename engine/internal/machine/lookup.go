package machine

import "slices"

// A lookup is the scan that data needs: the predicate has only ground facts, and
// each argument of the call is a variable or canonical. Matching is then
// comparing words, and the index has no wild chain.

// callLookup is the code of a large or dynamic predicate. Many are maps, in which
// one argument finds one fact at most. It settles such a call itself, by the first index.
func callLookup(m *Machine, in *instr) *instr {
	p := in.pred
	s := &p.clauses
	if len(s.indexes) == 0 || s.indexes[0].use != asMap || s.rules != nil || s.erased != 0 || s.blocker != 0 || p.dynamic && m.tracking() {
		return m.lookUp(p)
	}
	ix, stride := s.indexes[0], word(s.arity)*cellSize
	key, cells := m.x[ix.column].deref(), s.row(0)+word(ix.column)*cellSize
	if !key.isSmall() && !key.isAtom() {
		return m.lookUp(p)
	}
	l := ix.withKey(ix.bucket(spread(0, key)).first, cells, stride, key)
	if l == 0 {
		return nil
	} else if ix.withKey(ix.after(l), cells, stride, key) != 0 {
		ix.use = asRelation
		return m.lookUp(p)
	}
	row := s.row(int(l - 1))
	for i := range s.arity {
		if a, k := m.x[uint16(i)].deref(), *row.cell(i); a.isRef() {
			m.bind(a, k)
		} else if !a.isCanonical() {
			return m.unifyFact(row, i, s.arity)
		} else if a != k {
			return nil
		}
	}
	return m.proceed()
}

// unifyFact unifies the arguments from first on with a row, and proceeds.
func (m *Machine) unifyFact(row word, first, arity int) *instr {
	for i := first; i < arity; i++ {
		if !m.unify(m.x[uint16(i)], *row.cell(i)) {
			return nil
		}
	}
	return m.proceed()
}

// An indexUse says what the lookups by an index have found.
type indexUse uint8

const (
	notByOneKey indexUse = iota
	asMap                // by one atom or small integer, never more than one fact
	asRelation           // or else more
)

// promote makes ix, which is by one column, the first index.
func (s *clauseSet) promote(ix *index, column int) {
	ix.use, ix.column = asMap, uint16(column)
	s.indexes[slices.Index(s.indexes, ix)], s.indexes[0] = s.indexes[0], ix
}

func (m *Machine) lookUp(p *pred) *instr {
	s := &p.clauses
	if s.rules != nil {
		return m.scan(p, toCall)
	} else if s.blocker != 0 {
		m.resumeSweep(p)
	}
	var pat pattern
	var hash uint64
	args, keys, column := m.x[:s.arity], 0, 0 // of the last key
	for i, w := range args {
		w = w.deref()
		if args[i] = w; w.isRef() {
			continue
		} else if !w.isCanonical() {
			return m.scan(p, toCall)
		}
		if keys, column = keys+1, i; keys <= maxIndexedArgs && i < 32 {
			how := byPrincipal
			if w.hasCells() {
				how = byWhole
			}
			pat, hash = pat|how<<(2*i&63), spread(hash, w)
		}
	}
	if s.len() < minIndexed {
		pat, hash = 0, 0
	}
	if p.dynamic && m.tracking() {
		m.noteScan(p)
	}
	ix, v := s.indexBy(pat), view{link(s.len()), s.erased}
	if ix == nil {
		ix = m.indexFor(p, pat)
	}
	var first, second link
	if keys == 1 && s.erased == 0 {
		cells, stride, key := s.row(0)+word(column)*cellSize, word(s.arity)*cellSize, args[column]
		if ix.use == notByOneKey && pat != 0 && !key.hasCells() {
			s.promote(ix, column)
		}
		if first = ix.withKey(ix.bucket(hash).first, cells, stride, key); first == 0 {
			return nil
		}
		second = ix.withKey(ix.after(first), cells, stride, key)
	} else {
		if first = ix.matching(ix.start(ix.bucket(hash)), v, args); first == 0 {
			return nil
		}
		second = ix.matching(ix.after(first), v, args)
	}
	if second != 0 && m.endsInAnswer() && m.joinsFacts(args) {
		if first, second = m.joinFacts(ix, first, second, v, args); first == 0 {
			return m.endJoin()
		}
	}
	if second != 0 {
		c := m.pushChoice(&ix.retry, args)
		c.a, c.b, *at[view](addressOf(&c.c)) = addressOf(ix), word(second), v
	}
	return m.useFact(s.row(int(first-1)), args)
}

func nextFact(m *Machine, _ *instr) *instr {
	c := m.choice()
	ix, l, args := at[index](c.a), link(c.b), c.saved()
	if c.b = word(ix.matching(ix.after(l), *at[view](addressOf(&c.c)), args)); c.b == 0 {
		m.popChoice()
	}
	return m.useFact(ix.pred.clauses.row(int(l-1)), args)
}

func (ix *index) after(l link) link { return *ix.next.At(int(l - 1)) }

// matching returns the first fact from l on that is in view and has the ground arguments.
func (ix *index) matching(l link, v view, args []word) link {
	s := &ix.pred.clauses
facts:
	for ; l-1 < v.arrived; l = ix.after(l) { // after one that is too new, so is the rest of the chain
		if v.erased != 0 && s.info.At(int(l-1)).erased-1 < v.erased {
			s.skipped++
			continue
		}
		row := s.row(int(l - 1))
		for i, a := range args {
			if a.isCanonical() && a != *row.cell(i) {
				continue facts
			}
		}
		return l
	}
	return 0
}

// withKey is matching for a new call with one ground argument, when no fact has been erased.
// The facts have that argument in cells that are stride bytes apart.
func (ix *index) withKey(l link, cells, stride, key word) link {
	for l != 0 && *(cells + word(l-1)*stride).cell(0) != key {
		l = ix.after(l)
	}
	return l
}

// useFact binds the variables among the arguments, of which two may be the same, and proceeds.
func (m *Machine) useFact(row word, args []word) *instr {
	for i, a := range args {
		if !a.isRef() {
			continue
		}
		if k, now := *row.cell(i), *a.cell(0); now == a {
			m.bind(a, k)
		} else if now != k {
			return nil
		}
	}
	return m.proceed()
}

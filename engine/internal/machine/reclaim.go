package machine

import (
	"maps"
)

// reclaim frees the atoms, stored terms, code and predicates that nothing refers to.
// If a machine is running, only its first n registers are live.
func (p *Program) reclaim(running *Machine, n int) {
	p.events.Collections++
	p.freeIdle()
	p.sweepDebt = 0
	p.sweepRetired()
	p.skeletons, p.operators, p.flatNames = map[string]*pred{}, map[word]*operator{}, nil
	maps.DeleteFunc(p.library, func(_ word, known *pred) bool { return known == nil })

	k := p.newMarker()
	for i := range knownAtoms {
		k.mark(atomNumbered(i))
	}
	sets := make([]map[global]struct{}, len(p.open))
	for i, m := range p.open {
		if sets[i], m.seen = m.seen, nil; m == running {
			k.markMachine(m, m.x[:n])
		} else {
			k.markMachine(m, m.x[:])
		}
	}
	p.markPreds(k)
	for _, t := range p.tables {
		k.markNarrow(t.subgoals.Slice())
	}
	k.markNarrow(p.retired)
	// These lists keep nothing alive.
	preds := p.preds
	p.user, p.preds, p.code = nil, nil, nil
	walkValue(k, p)
	k.finish()
	for i, m := range p.open {
		m.seen = k.keepSets(sets[i])
	}

	p.sweepPreds(k, preds)
	p.sweepCode(k)
	p.store.sweep(k)
	p.atoms.sweep(k)
}

// keepSets marks and returns the members of the sets that distinct/2 still refers to.
func (k *marker) keepSets(members map[global]struct{}) map[global]struct{} {
	kept := map[global]struct{}{}
	for member := range members {
		if k.terms.has(member.space - k.base) {
			kept[member] = struct{}{}
			k.mark(member.key)
		}
	}
	k.readTerms()
	return kept
}

func (p *Program) sweepCode(k *marker) {
	for i, block := range k.blocks {
		if k.liveCode[i] {
			p.code = append(p.code, block)
		} else {
			p.codeBytes -= int64(codeCost(block))
			p.budget.Refund(codeCost(block))
		}
	}
}

func (s *store) sweep(k *marker) {
	before := s.used
	s.index.Retain(s.pool, func(entry int) bool {
		offset := word(entry) * cellSize
		if k.terms.has(offset) {
			return true
		}
		n := storedCells(*(k.base + offset).cell(0))
		clear((k.base + offset).cells(n))
		s.used -= n
		return false
	})
	if s.used < before {
		s.cells.Trim()
		s.pool.Trim()
	}
}

func (t *atomTable) sweep(k *marker) {
	before := t.count
	for offset := word(0); offset < k.atomsSize; offset += cellSize {
		if w := atomNumbered(int(offset / cellSize)); !k.atoms.has(offset) && *t.entry(w) != 0 {
			length := len(t.view(w))
			t.pool.Free(*t.entry(w), lengthBytes+uintptr(length))
			*t.entry(w) = 0
			t.count, t.bytes = t.count-1, t.bytes-atomCost-int64(length)
		}
	}
	if t.count < before {
		clear(*t.exports.Load())
		clear(t.longExports[:])
		t.index.Retain(t.pool, func(entry int) bool { return k.atoms.has(word(entry) * cellSize) })
		t.entries.Trim()
		t.pool.Trim()
	}
}

package machine

import "github.com/pleat/pleat/engine/internal/memory"

// erase removes a clause. It stays in place, for the calls that began earlier,
// until enough have been erased, or passed over, to pay for a sweep.
func (m *Machine) erase(p *pred, id int) {
	if p.clauses.info.At(id).erased == 0 {
		m.changing(p, p.clauses.keysOf(id))
		m.markErased(p, id)
		m.sweepIfDue(p)
	}
}

func (m *Machine) markErased(p *pred, id int) {
	s := &p.clauses
	info := s.info.At(id)
	s.erased++
	info.erased = s.erased
	if p.committed != nil && info.isCommitted() {
		p.committed.gone = append(p.committed.gone, info.serial)
	}
}

func (m *Machine) sweepIfDue(p *pred) {
	if s := &p.clauses; s.erased >= s.sweepAt && int(s.erased)+s.skipped/8 >= 16+s.alive() {
		m.sweep(p)
	}
}

// resumeSweep is for the start of a call of p, whose last sweep had to wait. A clause is
// often erased only in the midst of a call, as by once(retract(job(_))), so this is the one chance.
func (m *Machine) resumeSweep(p *pred) {
	if s := &p.clauses; s.blocker < m.choices.Base || s.blocker > uintptr(m.b) {
		m.sweep(p)
		s.blocker = 0 // one try for each that erasing has paid for
	}
}

// sweepEarly is for when memory is short, since a few erased clauses may hold large terms. It passes
// over a predicate whose indexes would cost too much to build again, and reports whether it has swept any.
func (p *Program) sweepEarly() (swept bool) {
	const few = 1 << 14
	for _, pr := range p.preds {
		if s := &pr.clauses; s.erased > 0 && s.alive() < few+4*int(s.erased) {
			p.sweep(pr)
			swept = swept || s.erased == 0
		}
	}
	return swept
}

// sweep renumbers the live clauses, unless a call is in the midst of them.
func (p *Program) sweep(pr *pred) {
	s, scanned := &pr.clauses, uint32(0)
	s.blocker = 0
	for c := range p.eachOpenChoice {
		if scanned++; c.scanned() == pr {
			s.blocker = uintptr(addressOf(c))
		}
	}
	if s.blocker != 0 {
		s.sweepAt = s.erased + scanned
		return
	}
	if was := pr.committed; was != nil && was.clauses == nil {
		if len(was.gone) > 0 && !p.setAside(pr) {
			s.sweepAt = 2 * s.erased
			return
		}
		was.erased = 0
	}
	p.compact(s)
	s.sweepAt = scanned
}

// setAside copies pr's committed clauses for a rollback, if there is room.
func (p *Program) setAside(pr *pred) bool {
	s := &pr.clauses
	kept := &clauseSet{arity: s.arity, serial: s.serial}
	copied := memory.Try(func() {
		for id, info := range s.info.Slice() {
			if pr.committed.has(info) {
				info.erased = 0
				p.addCopy(kept, s.keysOf(id), s.rule(id), info)
			}
		}
	})
	if !copied {
		p.freeClauses(kept)
		return false
	}
	pr.committed.clauses = kept
	return true
}

// has reports whether a clause was there when the transaction began.
func (c *committed) has(info clauseInfo) bool {
	return info.isCommitted() && (info.erased == 0 || info.erased > c.erased)
}

// compact removes the erased clauses in place, so it works when memory has run out.
func (p *Program) compact(s *clauseSet) {
	p.dropIndexes(s)
	clear(s.columns)
	n, rules := 0, s.rules
	s.rules = nil
	for id, info := range s.info.Slice() {
		var r *rule
		if id < len(rules) {
			r = rules[id]
		}
		if info.erased != 0 {
			p.dropRule(r)
			continue
		}
		copy(s.keysOf(n), s.keysOf(id))
		*s.info.At(n) = info
		s.note(n, r)
		n++
	}
	clear(s.keys.Slice()[n*s.arity:]) // or the collector would find them in the pool
	s.keys.SetLen(n * s.arity)
	s.info.SetLen(n)
	s.erased, s.skipped = 0, 0
	s.keys.Shrink(p.pool)
	s.info.Shrink(p.pool)
}

// addCopy adds a clause of another set, whose rule it does not share.
func (p *Program) addCopy(s *clauseSet, keys []word, r *rule, info clauseInfo) {
	if r != nil {
		r = r.uncompiled()
		p.budget.Charge(r.cost())
	}
	s.add(p.pool, keys, r, info)
}

func (r *rule) uncompiled() *rule {
	return &rule{head: r.head, body: r.body, pos: r.pos}
}

func (p *Program) dropRule(r *rule) {
	if r != nil {
		p.budget.Refund(r.cost())
	}
}

func (p *Program) dropIndexes(s *clauseSet) {
	for _, ix := range s.indexes {
		ix.free(p.pool)
	}
	s.indexes = nil
}

func (p *Program) freeClauses(s *clauseSet) {
	for _, r := range s.rules {
		p.dropRule(r)
	}
	p.dropIndexes(s)
	s.keys.Free(p.pool)
	s.info.Free(p.pool)
}

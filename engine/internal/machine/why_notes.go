package machine

import "slices"

// How long a journal lasts. One that a query began for itself ends with that query. The
// one that all share is begun afresh when it has grown large: the subgoals
// that it knew are then evaluated again as they are needed.

// beginNotes gives a query the journal that all share, if there is to be one.
func (m *Machine) beginNotes() {
	if m.journal != nil {
		m.endNotes()
	}
	if m.Record && m.notes == nil {
		m.notes = m.startJournal()
	}
	m.journal = m.notes
}

func (m *Machine) endNotes() {
	j := m.journal
	if j == nil {
		return
	}
	m.journal, m.inquiry = nil, nil
	// To note again what the largest query needs is a small part of the work since the journal began.
	j.largest, j.earlier = max(j.largest, j.charged-j.earlier), j.charged
	if j == m.notes && j.charged > max(uintptr(m.leastGarbage()), 4*j.largest) {
		m.notes = nil
	}
	m.refundIfUnused(j)
}

// dropNotes leaves the shared journal to the queries that are open.
func (p *Program) dropNotes() {
	if j := p.notes; j != nil {
		p.notes = nil
		p.refundIfUnused(j)
	}
}

func (p *Program) refundIfUnused(j *journal) {
	if j != p.notes && !slices.ContainsFunc(p.open, func(m *Machine) bool { return m.journal == j }) {
		p.budget.Refund(j.charged)
	}
}

func (m *Machine) chargeNotes(bytes uintptr) {
	m.budget.Charge(bytes)
	m.journal.charged += bytes
}

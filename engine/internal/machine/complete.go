package machine

import "sort"

// schedule runs when a generator's branch is exhausted. A leader finds the next
// consumer with something to do, and completes its component if there is none.
// Any other generator leaves that to its leader.
func schedule(m *Machine, _ *instr) *instr {
	m.addBatch()
	g := m.generators.Last()
	s := at[subgoal](g.subgoal)
	if *m.leaders.Last() != s.depth {
		m.handOver(g)
	} else if m.work.Len() == int(g.work) && g.unfed == 0 && m.waiting.Len() == int(g.waiting) { // as in any recursion that has no cycle
		m.complete(g)
	} else {
		if c := m.nextHungry(g); c != nil {
			if !m.restoreConsumer(c) {
				c.position = at[subgoal](c.subgoal).count
				return nil
			}
			return m.startFeeding(c)
		}
		if m.resumeNegative(g) {
			return m.proceed()
		}
		m.complete(g)
	}
	c := m.choice()
	m.generators.SetLen(m.generators.Len() - 1)
	m.at = m.cp
	m.popChoice()
	if !g.negative && s.status == complete && s.count == 1 { // as consume would, with no copy of the template
		m.noteUse(s)
		return m.deliver(s, 0, addressOf(c)+choiceSize)
	}
	if m.template = append(m.template[:0], c.saved()...); g.negative {
		return m.negate(s)
	}
	return m.consume(s)
}

// nextHungry returns a consumer with answers to take, or nil. Subgoals take
// turns, first come first served, which suits mode-directed tables.
func (m *Machine) nextHungry(g *generator) *consumer {
	for {
		for s := at[subgoal](g.serving); g.unfed > 0; {
			consumers := m.pending.At(int(s.depth)).consumers.Slice()[:g.unfed]
			if n := len(consumers); n%prefetchBatch == 0 {
				m.prefetch(consumers[n-prefetchBatch:])
			}
			g.unfed--
			if c := at[consumer](consumers[g.unfed]); c.position < s.count && at[subgoal](c.owner).status == incomplete {
				return c
			}
		}
		done, left := int(g.nextWork-g.work), m.work.Len()-int(g.nextWork)
		if done > left {
			copy(m.work.Slice()[g.work:], m.work.Slice()[g.nextWork:])
			m.work.SetLen(int(g.work) + left)
			g.nextWork = g.work
		}
		if left == 0 {
			return nil
		}
		p := m.pending.At(int(*m.work.At(int(g.nextWork))))
		g.nextWork++
		g.serving, g.unfed, p.queued = p.subgoal, uint32(p.consumers.Len()), false
		m.prefetch(p.consumers.Slice()[g.unfed-g.unfed%prefetchBatch:])
	}
}

const prefetchBatch = 16

// prefetch reads consumers that are about to be fed. They lie far apart, and
// most have little to do, so it pays to wait for their cache misses all at once.
func (m *Machine) prefetch(consumers []word) {
	var sum uint32
	for _, w := range consumers {
		c := at[consumer](w)
		sum += at[subgoal](c.owner).count + uint32(*c.data().cell(int(c.words) - 1))
	}
	m.prefetched = sum
}

// handOver leaves only unfinished work where the leader will find it.
func (m *Machine) handOver(g *generator) {
	if g.unfed > 0 {
		m.enqueue(at[subgoal](g.serving))
	}
	if done := int(g.nextWork - g.work); done > 0 {
		work := m.work.Slice()
		copy(work[g.work:g.nextWork], work[max(int(g.nextWork), len(work)-done):])
		m.work.SetLen(len(work) - done)
	}
}

func (m *Machine) complete(g *generator) {
	depth := int(at[subgoal](g.subgoal).depth)
	if m.residual.Len() > int(g.residual) {
		m.solveResidual(depth, int(g.residual))
	}
	dependent, component := m.readSets.Len() > 0 && m.reserveRecords(depth), m.pending.Slice()[depth:]
	bytes := uintptr(0) // of their answers
	for i := range component {
		s := m.retire(&component[i])
		s.status = complete
		if s.is(spilled) {
			bytes += s.blockBytes()
		} else if s.is(marked) {
			m.fitRows(s)
		}
	}
	if bytes > 0 {
		m.fitComponent(component, bytes)
	}
	if dependent {
		m.recordComponent(depth)
	}
	m.pending.SetLen(depth)
	m.leaders.SetLen(m.leaders.Len() - 1)
}

// retire frees what a subgoal needed while it was incomplete.
func (m *Machine) retire(p *pending) *subgoal {
	s := at[subgoal](p.subgoal)
	if p.consumers.Bytes() > 0 {
		for _, c := range p.consumers.Slice() {
			m.freeConsumer(at[consumer](c))
		}
		p.consumers.Free(m.pool)
	}
	if s.count >= maxScanned {
		p.answers.free(m.pool)
	}
	s.tableOf().pending--
	for n := len(m.uninspected); n > 0 && m.uninspected[n-1].depth >= s.depth; n-- {
		m.uninspected = m.uninspected[:n-1]
	}
	if s.tableOf().subsumptive {
		m.forgetGeneral(s)
	}
	if m.answerZones != nil {
		m.forgetZones(s)
	}
	return s
}

// abandonFrom gives up generator i, which leads a component, and all that is
// newer. Their subgoals lose their answers, and will be evaluated afresh.
func (m *Machine) abandonFrom(i int) {
	var g generator
	depth := 0
	if i > 0 {
		g = *m.generators.At(i)
		depth = int(at[subgoal](g.subgoal).depth)
	}
	for j := depth; j < m.pending.Len(); j++ {
		m.retire(m.pending.At(j)).clear(m.pool)
	}
	for _, c := range m.waiting.Slice()[g.waiting:] {
		m.freeConsumer(at[consumer](c))
	}
	for m.leaders.Len() > 0 && int(*m.leaders.Last()) >= depth {
		m.leaders.SetLen(m.leaders.Len() - 1)
	}
	m.batch.clear()
	m.pending.SetLen(depth)
	m.dropReadSets(depth)
	m.generators.SetLen(i)
	m.work.SetLen(int(g.work))
	m.waiting.SetLen(int(g.waiting))
	m.residual.SetLen(int(g.residual))
}

// abandonAbove gives up the generators newer than choice point b, for an
// exception. It refuses if that would cut a component in two, since the older
// part could then be completed with answers missing.
func (m *Machine) abandonAbove(b word) bool {
	for i := m.generators.Len() - 1; i >= 0 && m.generators.At(i).choice > b; i = m.generators.Len() - 1 {
		leader := m.newestLeader()
		if m.generators.At(leader).choice < b {
			return false
		}
		m.abandonFrom(leader)
	}
	return true
}

// leaveComponent gives up the newest component, and pops its choice points.
func (m *Machine) leaveComponent() {
	leader := m.newestLeader()
	m.cutTo(at[choice](m.generators.At(leader).choice).prev)
	m.abandonFrom(leader)
}

func (m *Machine) newestLeader() int {
	return sort.Search(m.generators.Len(), func(i int) bool {
		return at[subgoal](m.generators.At(i).subgoal).depth >= *m.leaders.Last()
	})
}

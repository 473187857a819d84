package machine

import (
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
)

// A consumer is a suspended call to an incomplete subgoal: a copy of its
// continuation, and a position among the answers. These words follow it, terms
// in stored form: the template; the constraints; for each frame,
// innermost first, its site and its live slots; and the delayed literals.
type consumer struct {
	subgoal    word
	owner      word // the subgoal that the continuation answers
	position   uint32
	words      uint32
	frameBytes uint32
	delays     uint32
}

const consumerSize = unsafe.Sizeof(consumer{})

func (c *consumer) bytes() uintptr {
	return consumerSize + uintptr(c.words)*cellSize + uintptr(c.delays)*unsafe.Sizeof(literal{})
}

func (c *consumer) data() word { return addressOf(c) + word(consumerSize) }

func (c *consumer) literals() []literal {
	return memory.Slice[literal](uintptr(addressOf(c.data().cell(int(c.words)))), int(c.delays))
}

// suspend makes a consumer of s from the current continuation and m.template.
// It returns nil if the constraints turn out to have no solution.
func (m *Machine) suspend(s *subgoal) *consumer {
	goals, ok := m.consumerGoals()
	if !ok {
		return nil
	}
	header := consumer{subgoal: addressOf(s)}
	m.row = m.row[:0]
	for _, w := range m.template {
		m.row = append(m.row, m.intern(w))
	}
	m.row = append(m.row, m.intern(goals))
	for e, cp := m.e, m.cp; header.owner == 0; e, cp = e.callerFrame(), e.callerSite() {
		site := at[instr](cp)
		switch site.flags {
		case barrier:
			m.unnumber()
			panic(raised{
				formal:  permissionError("suspend", "incomplete_table", m.goalOf(s)),
				message: `it depends on its own caller, which waits on it with a cut, a condition, \+, findall/3, catch/3, a cleanup or a time limit; use tnot/1 for negation, or a table mode to aggregate`,
				spoils:  true,
			})
		case answerSite:
			header.owner = e.slot(0).address()
		}
		header.frameBytes += uint32(frameHeader+site.w) * cellSize
		m.row = append(m.row, cp)
		for _, i := range site.list {
			m.row = append(m.row, m.intern(*e.slot(int(i))))
		}
	}
	m.unnumber()

	delays := m.delays.Slice()[m.delayBase():]
	header.words, header.delays = uint32(len(m.row)), uint32(len(delays))
	c := memory.At[consumer](m.pool.Alloc(header.bytes()))
	*c = header
	copy(c.data().cells(len(m.row)), m.row)
	if len(delays) > 0 {
		copy(c.literals(), delays)
	}
	return c
}

// restoreConsumer rebuilds a consumer's continuation and m.template, above the
// newest generator. It is done once for all the answers that are waiting. It returns false
// if the constraints turn out to have no solution.
func (m *Machine) restoreConsumer(c *consumer) bool {
	p := c.data()
	next := func() word {
		p += cellSize
		return *p.cell(-1)
	}
	m.fresh, m.template = m.fresh[:0], m.template[:0]
	for range at[subgoal](c.subgoal).width {
		m.template = append(m.template, m.load(next()))
	}
	goals := m.load(next())

	e := m.choice().top + word(c.frameBytes)
	m.frames.Grow(uintptr(e))
	m.e, m.cp = e, next()
	for cp := m.cp; ; e, cp = e.callerFrame(), e.callerSite() {
		site := at[instr](cp)
		for _, i := range site.list {
			*e.slot(int(i)) = m.load(next())
		}
		if site.flags == answerSite {
			*e.cell(-1), *e.cell(-2) = 0, cp
			break
		}
		*e.cell(-1), *e.cell(-2) = e-(frameHeader+site.w)*cellSize, next()
	}
	m.delays.Append(m.pool, c.literals())
	m.generators.Last().owner = c.owner
	return m.postGoals(goals)
}

// startFeeding runs the current continuation on each answer that c has not seen.
func (m *Machine) startFeeding(c *consumer) *instr {
	switch s := at[subgoal](c.subgoal); {
	case c.position == s.count:
		return nil
	case m.joinsAnswers(s):
		if c.position = uint32(m.joinAnswers(s, int(c.position))); c.position < s.count {
			m.enqueue(s)
		}
		return m.endJoin()
	}
	m.pushChoice(&routines.feed, m.template).a = addressOf(c)
	return &routines.feed
}

// feed also takes the answers that arrive meanwhile, so a left-recursive
// subgoal is often done in one pass.
func feed(m *Machine, _ *instr) *instr {
	c := at[consumer](m.choice().a)
	s := at[subgoal](c.subgoal)
	if c.position == s.count {
		m.addBatch()
	}
	for c.position < s.count {
		i := int(c.position)
		c.position++
		if s.mark(i) != markRemoved {
			return m.deliver(s, i, m.b+choiceSize)
		}
	}
	m.popChoice()
	return nil
}

func (m *Machine) freeConsumer(c *consumer) { m.pool.Free(memory.Address(c), c.bytes()) }

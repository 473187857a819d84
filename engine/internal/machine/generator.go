package machine

import (
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/internal/wfs"
)

// tabling is the state of an SLG evaluation. All of it is stacks, so what
// belongs to a component is what lies above its leader's marks.
type tabling struct {
	pending     memory.Vec[pending]   // the completion stack, oldest subgoal first
	leaders     memory.Vec[uint32]    // the depth of each component's oldest subgoal
	generators  memory.Vec[generator] // the subgoals whose choice points are on the stack
	work        memory.Vec[uint32]    // the depths of subgoals with answers that some consumer has not seen
	waiting     memory.Vec[word]      // the consumers of negative literals
	delays      memory.Vec[literal]   // the conditions of the running branch, and of those that it interrupts
	residual    memory.Vec[literal]   // the derivations of conditional answers: a head, then its body
	template    []word
	widened     []word
	join        join
	batch       batch
	prefetched  uint32 // keeps the compiler from dropping the reads of prefetch
	answerZones map[*subgoal]*answerZones
	uninspected []*subgoal // the constrained subgoals on the completion stack that are not inspected, oldest first
	readStacks

	// These keep their capacity from one component to the next.
	residualProgram wfs.Program
	conditional     []uintptr // the addresses of its atoms' marks
}

func (t *tabling) free(pool *memory.Pool) {
	t.pending.Free(pool)
	t.leaders.Free(pool)
	t.generators.Free(pool)
	t.work.Free(pool)
	t.waiting.Free(pool)
	t.delays.Free(pool)
	t.residual.Free(pool)
	t.readStacks.free(pool)
}

// pending is what a subgoal needs only until it is complete.
type pending struct {
	subgoal   word
	consumers memory.Vec[word]
	answers   answerSet
	queued    bool // it is in work
}

// A generator runs a new subgoal's clauses. Then, while that subgoal leads its
// component, it feeds the component's consumers until nothing new arrives.
type generator struct {
	subgoal  word
	choice   word
	owner    word   // the subgoal that the running branch will answer
	serving  word   // the subgoal whose consumers are being fed, newest first
	unfed    uint32 // how many of them are left
	negative bool   // it was called by tnot/1
	// The heights of the stacks when it began, and the first work not yet done.
	work, nextWork, waiting, delays, residual uint32
}

func callTabled(m *Machine, in *instr) *instr {
	var s *subgoal
	t := in.pred.table
	if t.subgoalSize != 0 {
		m.abstractCall(t)
	}
	if m.constrained && (m.forbidden&Inspection != 0 || t.moded != nil) {
		m.inspect(m.x[:in.pred.clauses.arity]...)
	}
	if (m.constrained || t.calls != nil) && t.moded == nil {
		s = m.findEntailed(t)
	} else {
		s = m.findSubgoal(t)
	}
	if s.status == unevaluated {
		return m.generate(s, false)
	}
	return m.consume(s)
}

// generate starts a subgoal's clauses. They work on a copy of the call, and
// return to a frame that holds its variables.
func (m *Machine) generate(s *subgoal, negative bool) *instr {
	m.addBatch()
	p := s.tableOf().pred
	if p.resolver == nil || int(s.width) >= len(m.answerSites) || m.answerSites[s.width] == nil {
		m.resolverOf(p)
		m.answerSite(int(s.width))
	}
	clauses, site := p.resolver, m.answerSites[s.width]
	m.pushChoice(&routines.schedule, m.template)
	s.depth = uint32(m.pending.Len())
	m.pending.Extend(m.pool).subgoal = addressOf(s)
	s.status = incomplete
	p.table.pending++
	m.leaders.Push(m.pool, s.depth)
	g := m.generators.Extend(m.pool)
	g.subgoal, g.choice, g.owner, g.negative = addressOf(s), m.b, addressOf(s), negative
	g.work, g.nextWork, g.waiting = uint32(m.work.Len()), uint32(m.work.Len()), uint32(m.waiting.Len())
	g.delays, g.residual = uint32(m.delays.Len()), uint32(m.residual.Len())

	m.e, m.fresh = 0, m.fresh[:0]
	m.pushFrame(1 + int(s.width))
	*m.e.slot(0) = addressOf(s) | tagInt
	variables := m.alloc(int(s.width))
	for i := range int(s.width) {
		v := variables + word(i)*cellSize
		*v.cell(0), *m.e.slot(1 + i), m.fresh = v, v, append(m.fresh, v)
	}
	for i := range p.clauses.arity {
		w := *s.key().cell(i)
		if w.kind() == kindVariable {
			w = variables + word(w.varNumber())*cellSize
		} else if !w.isCanonical() {
			w = m.load(w)
		}
		m.x[uint16(i)] = w
	}
	m.cp, m.b0 = addressOf(site), m.b
	if p.table.limitsAnswers() {
		m.watchAnswers(s)
	}
	if s.is(constrainedGoal) {
		delete(p.table.calls.inspected, s)
		m.uninspected = append(m.uninspected, s)
		if !m.postGoals(m.load(p.table.calls.goals[s])) {
			return nil
		}
	}
	if m.journal != nil && m.user[p.functor] == p {
		return m.interpreterOf(p)
	} else if p.table.subsumptive {
		return m.subsume(s)
	}
	return clauses
}

// answerSite returns the site of a frame that holds a subgoal and its variables.
func (m *Machine) answerSite(width int) *instr {
	for len(m.answerSites) <= width {
		m.answerSites = append(m.answerSites, nil)
	}
	if m.answerSites[width] == nil {
		site := instr{op: opSite, flags: answerSite, w: word(1 + width)}
		for i := range site.w {
			site.list = append(site.list, i)
		}
		m.answerSites[width] = m.keep([]instr{site, control(addAnswer)})
	}
	return m.answerSites[width]
}

// consume gives the caller, whose variables are in m.template, a subgoal's answers.
func (m *Machine) consume(s *subgoal) *instr {
	m.noteUse(s)
	switch {
	case s.status == incomplete:
		m.dependOn(s)
		consumers := &m.pending.At(int(s.depth)).consumers
		consumers.Reserve(m.pool, 1)
		c := m.suspend(s)
		if c == nil {
			return nil
		}
		consumers.Push(m.pool, addressOf(c))
		return m.startFeeding(c)
	case s.count == 0:
		return nil
	case s.count > 1:
		if s.count <= maxJoined && m.joinsAnswers(s) {
			return m.joinComplete(s)
		}
		c := m.pushChoice(&routines.nextAnswer, m.template)
		c.a, c.b = addressOf(s), 1
	}
	return m.deliver(s, 0, addressOf(unsafe.SliceData(m.template)))
}

// dependOn merges the components from an incomplete subgoal's up to the newest.
func (m *Machine) dependOn(s *subgoal) {
	for *m.leaders.Last() > s.depth {
		m.effect(Order, "calls tabled subgoals that depend on each other")
		m.leaders.SetLen(m.leaders.Len() - 1)
	}
}

// nextAnswer backtracks into a complete subgoal.
func nextAnswer(m *Machine, _ *instr) *instr {
	c, template := m.choice(), m.b+choiceSize
	s, i := at[subgoal](c.a), int(c.b)
	if c.b++; c.b == word(s.count) {
		m.popChoice()
	}
	return m.deliver(s, i, template)
}

// deliver unifies answer i with the terms at template, and proceeds.
func (m *Machine) deliver(s *subgoal, i int, template word) *instr {
	switch width := int(s.width); {
	case s.is(unifying) || m.constrained:
		row := m.wideRow(s, i)
		if !m.unifyAnswer(row, template) {
			return nil
		} else if m.journal != nil && m.constrained {
			m.journal.noteDelivery(s, row)
		}
	case s.isNarrow():
		for j := range width {
			m.bind(*template.cell(j), widened(s.narrowWord(i*width+j), m.packing.store))
		}
	default:
		row := s.row(i)
		for j := range width {
			m.bind(*template.cell(j), *row.cell(j))
		}
	}
	if s.mark(i) != markTrue {
		m.delay(literal{subgoal: addressOf(s), answer: int32(i)})
	}
	return m.proceed()
}

func (m *Machine) unifyAnswer(row []word, template word) bool {
	goals := atomNil
	m.fresh = m.fresh[:0]
	for j, w := range row {
		if j == 0 {
			w, goals = splitGoals(w)
		}
		if v := template.cell(j).deref(); v.isRef() && w.isCanonical() {
			m.bind(v, w)
		} else if !m.unify(v, m.load(w)) {
			return false
		}
	}
	return goals == atomNil || m.postGoals(m.load(goals))
}

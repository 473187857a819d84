package machine

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/term"
)

// A Machine runs one query at a time.
type Machine struct {
	stacks
	limit word  // calls and returns attend to the heap once it is this high
	fuel  int32 // or after this many more
	steps uint16
	// careful is set once the query has delayed a literal or posted a constraint,
	// which cuts and built-ins must then look out for.
	careful     bool
	constrained bool // it has posted a constraint: see wake.go
	level       word // of the constraints
	scanned     word // the trail has been read this far
	reserved    word // the most cells that an opReserve has asked for
	at          word // the last instruction that could raise an error

	*Program
	tabling
	bags        bags
	constraints *constraints // nil until they are needed
	queryState
	foreignCalls
	journal *journal // nil unless the query takes notes for explanations
	inquiry *Inquiry // which keeps words, so the collector must find it
	image   imaging
	packing packing
	orbits  *orbits // nil unless states have a symmetry
	ctx     context.Context

	start     *instr // of a query that has not run yet
	collectAt word
	postponed bool // the next collection was put off once
	polls     int64
	copyFrom  word // the top of the heap when the copy in progress began

	// Buffers that keep their capacity.
	numbered, fresh, scratch, row []word
	shape                         []byte
	args                          [8]word
	recent                        [61]*pred

	x registers // last, so that Go's collector need not look at it
}

type registers [math.MaxUint16 + 1]word

// routines are the instructions that are not compiled from clauses.
var routines struct {
	fail, yield, discard, exhausted, callGoal, catcher instr
	nextClause, nextInteger                            instr
	nextAnswer, feed, schedule                         instr
	// These are sites.
	answered, imaged, leaveCatch, joined [2]instr
}

func control(run func(*Machine, *instr) *instr) instr { return instr{op: opControl, control: run} }

func init() {
	r := &routines
	r.discard = control(func(m *Machine, _ *instr) *instr { m.popChoice(); return nil })
	r.catcher, r.fail = r.discard, instr{op: opFail}
	r.exhausted, r.callGoal = instr{op: opYield}, control(callGoal)
	r.nextClause, r.nextInteger = control(nextClause), control(nextInteger)
	r.nextAnswer, r.feed, r.schedule = control(nextAnswer), control(feed), control(schedule)
	r.answered, r.yield = [2]instr{{op: opSite}, control(answered)}, instr{op: opYield, flags: 1}
	r.imaged = [2]instr{{op: opSite, w: 2, list: []word{0, 1}}, control(imaged)}
	r.leaveCatch = [2]instr{{op: opSite, flags: barrier, w: 2, list: []word{0, 1}}, control(leaveCatch)}
	r.joined = [2]instr{{op: opSite, flags: barrier, w: 1, list: []word{0}}, control(joined)}
}

// Acquire returns a machine that stops when ctx does.
func (p *Program) Acquire(ctx context.Context) (m *Machine, err error) {
	if p.store != nil {
		p.unshareStore()
		if p.watchMemory(); p.alarmed {
			p.tidy(nil, 0)
		}
	}
	if n := len(p.idle) - 1; n >= 0 {
		m, p.idle = p.idle[n], p.idle[:n]
	} else if m, err = p.newMachine(); err != nil {
		return nil, err
	}
	m.ctx = ctx
	m.reset()
	p.open = append(p.open, m)
	return m, nil
}

func (m *Machine) create() {
	if m.store == nil {
		m.createStore()
	}
	m.packing.store = word(m.store.cells.Base())
	m.heap, m.frames, m.choices = memory.NewRegion(m.budget), memory.NewRegion(m.budget), memory.NewRegion(m.budget)
	m.trail = memory.NewRegion(m.budget.Spare())
	m.tr = word(m.trail.Base)
	m.growHeap(word(m.heap.Base))
	m.choices.Grow(m.choices.Base + uintptr(choiceSize))
}

// reset leaves the stacks with one choice point, which ends the query.
func (m *Machine) reset() {
	m.endForeignCalls()
	m.followRevision()
	m.h, m.tr, m.b = word(m.heap.Base), word(m.trail.Base), word(m.choices.Base)
	m.hb, m.b0, m.e, m.cp = m.h, m.b, 0, addressOf(&routines.answered[0])
	m.level, m.trailMask, m.careful, m.constrained, m.at, m.start = 0, 0, false, false, 0, nil
	*m.choice() = choice{alt: addressOf(&routines.exhausted), cp: m.cp, h: m.h, tr: m.tr, top: word(m.frames.Base)}
	m.collectAt, m.postponed, m.polls = m.h+minHeap, false, 0
	m.limit = min(m.collectAt, word(m.heap.End)-heapSlack)
	m.delays.SetLen(0)
	m.queryState, m.packing.unpackedEnd = queryState{}, 0
	m.truncateBags(0)
}

// maxIdleStacks is the most that the stacks of a machine may hold if it is kept for reuse.
const maxIdleStacks = 8 << 20

// Release ends the machine's query. The machine may not be used afterwards.
func (m *Machine) Release() {
	p := m.Program
	m.endForeignCalls()
	m.endNotes()
	m.abandonFrom(0)
	m.truncateBags(0)
	p.open = slices.DeleteFunc(p.open, func(o *Machine) bool { return o == m })
	p.sweepRetired()
	m.constraints = nil
	if !p.needsShrinking() && m.heap.Size()+m.frames.Size()+m.choices.Size() <= maxIdleStacks && len(p.idle) < 4 {
		m.ctx, p.idle = nil, append(p.idle, m)
		return
	}
	if m.free(); p.needsShrinking() {
		p.Shrink()
	}
}

func (m *Machine) startGoal(goal term.Term, columns []term.Term) error {
	m.reset()
	m.dropVolatile()
	m.beginNotes()
	return m.protect(func() {
		m.poll()
		m.x[0] = m.buildFresh(goal)
		// The first choice point keeps the columns through collections.
		m.choices.Grow(uintptr(m.b+choiceSize) + uintptr(len(columns))*cellSize)
		c := m.choice()
		c.n = uint32(len(columns))
		for i, t := range columns {
			c.saved()[i] = m.build(t)
		}
		c.h, m.hb = m.h, m.h
		m.start = &routines.callGoal
	})
}

// Next finds the query's next answer. An error is a *[Thrown], a *[Stopped] or
// a failure to write; the query is then over.
func (m *Machine) Next() (found bool, err error) {
	if m.sampler != nil {
		m.sampler.resume()
		defer m.sampler.pause()
	}
	if m.volatileFor != 0 && m.volatileFor != memory.Address(m) {
		m.dropVolatile()
	}
	pc := m.start
	m.start = nil
	for thrown := (*Thrown)(nil); ; {
		err = m.protect(func() {
			if thrown != nil {
				pc = m.unwind(thrown)
			}
			found = m.run(pc)
			stopOn(m.closeCursors())
		})
		if err == nil {
			return found, nil
		}
		if next, ok := errors.AsType[*Thrown](err); ok && next != thrown && !next.final {
			thrown = next
			continue
		}
		m.addCause(err)
		m.abandonFrom(0)
		m.reset()
		return false, err
	}
}

func answered(m *Machine, _ *instr) *instr {
	m.at = 0
	if m.constrained && !m.solvable(0, clp.Waiting) {
		return nil
	}
	return &routines.yield
}

// An Answer is what a query has found.
type Answer struct {
	Values      []term.Term // of the columns
	Constraints []term.Term // the goals that their variables must still satisfy
	Undefined   bool        // in the well-founded model
}

// Answer returns the answer that Next found. Its variables are numbered from 0.
func (m *Machine) Answer() (a Answer, err error) {
	m.at = 0
	err = m.protect(func() {
		e := exporter{m: m}
		vars := at[choice](word(m.choices.Base)).saved()
		a.Values = make([]term.Term, len(vars))
		for i, v := range vars {
			a.Values[i] = e.term(v)
		}
		if m.constrained {
			a.Constraints, _ = term.Items(e.term(m.readable(m.goalsOn(m.constraints.doubtful, slices.Concat(vars, m.frozenSince(0))...))))
		}
		a.Undefined = m.delays.Len() > 0
	})
	return a, err
}

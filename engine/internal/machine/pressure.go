package machine

import (
	"math"

	"github.com/pleat/pleat/engine/internal/memory"
)

// When garbage is collected, and what a program does as its budget runs out.

// reclaiming is the state of that policy.
type reclaiming struct {
	// Relieve, if not nil, is called when the budget is nearly spent, and the program has freed
	// what it can. It may shrink or close others that share the budget.
	Relieve func()

	alarmed   bool  // the next call or return has to tidy
	exhausted bool  // the limit has been reached since the last Shrink
	undoing   bool  // it was reached in a transaction, which will leave garbage when it is undone
	inVain    bool  // the last relief freed next to nothing
	survived  int64 // the holdings after the last collection
	allowance int64 // how much they may grow before the next
	pressAt   int64 // the use of the budget that calls for relief
	codeBytes int64
}

// leastGarbage is what a collection waits for at least.
func (p *Program) leastGarbage() int64 { return min(4<<20, p.budget.Limit()/16) }

// holdings returns roughly the bytes of all that a collection could free.
func (p *Program) holdings() int64 {
	const storedCellCost = cellSize + 4 // with its share of the index
	bytes := int64(p.store.used)*storedCellCost + p.atoms.bytes + p.codeBytes + int64(len(p.preds)+len(p.library))*predCost
	for _, m := range p.open {
		bytes += int64(len(m.seen)) * globalCost
	}
	return bytes
}

// worthCollecting reports whether there could be garbage enough to pay for looking at everything.
func (p *Program) worthCollecting() bool {
	grown := p.holdings() - p.survived
	return grown > max(p.allowance, p.leastGarbage()) && grown > p.budget.Own()/4
}

// highWater is the use of the budget beyond which tables are evicted.
func (p *Program) highWater() int64 { return p.budget.Limit() / 4 * 3 }

// nextPressure leaves half of what room there is, or less if relief has been in vain,
// so that a program which needs all of its budget is held up only a few times.
func (p *Program) nextPressure() int64 {
	used, limit := p.budget.Used(), p.budget.Limit()
	if used < limit/2 {
		return p.highWater()
	}
	step := max((limit-used)/2, limit/64)
	if p.inVain {
		step += step / 2
	}
	return used + step
}

// watchMemory is called for each charge, and now and then. It can be called
// anywhere, so it only asks the running query to stop at its next call or return.
func (p *Program) watchMemory() {
	if p.store.shared || p.alarmed {
		return
	}
	p.pressAt = min(p.pressAt, p.nextPressure())
	if p.budget.Used() > p.pressAt || p.worthCollecting() {
		p.alarmed = true
		for _, m := range p.open {
			m.limit = 0
		}
	}
}

// expectCharge asks for relief now if so many bytes, which may soon be needed at one stroke, would not fit.
func (p *Program) expectCharge(bytes uintptr) {
	if limit := p.budget.Limit(); p.budget.Used()+int64(bytes) > limit-limit/8 {
		p.pressAt = 0
		p.watchMemory()
	}
}

// tidy answers the alarm. If a machine is running, its first n registers are live.
func (p *Program) tidy(running *Machine, n int) {
	switch {
	case p.store.shared:
	case p.budget.Used() > p.pressAt:
		p.relieve(running, n)
	case p.worthCollecting():
		p.collectGarbage(running, n)
	}
	p.alarmed = false
}

// makeRoom is for the pause between two clauses of a load. That makes little garbage, but may need the room that tables have.
func (p *Program) makeRoom() {
	if p.alarmed && p.budget.Used() > p.pressAt {
		p.tidy(nil, 0)
	}
}

func (p *Program) collectGarbage(running *Machine, n int) {
	before, grown := p.holdings(), p.holdings()-p.survived
	p.reclaim(running, n)
	p.survived = p.holdings()
	// A program that keeps most of what it makes is left alone for longer.
	if p.allowance = 0; before-p.survived < grown/4 {
		p.allowance = 2 * p.survived
	}
}

// presumeLive stands for a collection that would find nothing.
func (p *Program) presumeLive() {
	p.survived = p.holdings()
	p.allowance = 2 * p.survived
}

// relieve frees garbage, then tables until there is some room, and last the memory of other programs.
func (p *Program) relieve(running *Machine, n int) {
	before := p.budget.Used()
	if running != nil {
		running.shrinkStacks()
	}
	p.dropNotes()
	enough := p.budget.Limit() / 8 * 5
	evict := func() int64 { return p.evict(p.budget.Used() - p.budget.Limit()/2) }
	// A collection reads all the memory, so one that could not be enough waits for the eviction.
	if p.pool.Trim(); p.budget.Used()-(p.holdings()-p.survived) > enough {
		evict()
	}
	p.collectGarbage(running, n)
	for p.budget.Used() > enough && evict() >= p.budget.Limit()/256 {
		p.collectGarbage(running, n)
	}
	if p.budget.Used() > enough && p.sweepEarly() {
		p.collectGarbage(running, n)
	}
	if p.budget.Used() > p.highWater() && p.Relieve != nil {
		p.Relieve()
	}
	p.inVain = before-p.budget.Used() < p.budget.Limit()/64
	p.pressAt = p.nextPressure()
}

// addRow adds a clause whose keys are in m.row. The vectors of a large predicate
// double at one stroke, which may take more room than relief has left.
func (m *Machine) addRow(p *pred, r *rule, info clauseInfo) {
	add := func() { p.clauses.add(m.pool, m.row, r, info) }
	if !memory.Try(add) {
		m.evict(math.MaxInt64)
		m.pool.Trim()
		add()
	}
}

// Shrink frees all the memory that the program can do without, its complete
// tables included. None of its queries may be running.
func (p *Program) Shrink() {
	if p.store == nil {
		return
	}
	p.alarmed = true
	p.dropNotes()
	p.evict(math.MaxInt64)
	if p.store.shared {
		p.freeIdle()
		p.pool.Trim()
	} else {
		p.collectGarbage(nil, 0)
	}
	p.alarmed, p.exhausted, p.undoing, p.pressAt = false, false, p.tx != nil, p.nextPressure()
}

// needsShrinking reports whether a query or a transaction that reached the limit has just ended.
func (p *Program) needsShrinking() bool { return p.exhausted || p.undoing && p.tx == nil }

// shrinkStacks gives back what a deep recursion has left behind. A stack that is
// mostly in use is left alone, or it would grow again at once and raise another alarm.
func (m *Machine) shrinkStacks() {
	shrink := func(r *memory.Region, top word) { r.Shrink(uintptr(top) + (uintptr(top)-r.Base)/2) }
	shrink(&m.heap, m.h+2*heapSlack+m.reserved*cellSize)
	m.trail.Shrink(m.trail.Base + max(m.heap.Size(), uintptr(m.tr)-m.trail.Base))
	shrink(&m.frames, max(m.e, m.choice().top)+cellSize)
	shrink(&m.choices, m.choicesTop()+fewArguments*cellSize)
}

// newMachine makes room for a machine if it has to.
func (p *Program) newMachine() (*Machine, error) {
	m := &Machine{Program: p}
	if !memory.Try(m.create) {
		m.stacks.free()
		if p.Shrink(); p.Relieve != nil {
			p.Relieve()
		}
		if err := m.protect(m.create); err != nil {
			m.stacks.free()
			return nil, err
		}
	}
	return m, nil
}

func (m *Machine) free() {
	m.stacks.free()
	m.tabling.free(m.pool)
	m.bags.free(m.pool)
}

func (p *Program) freeIdle() {
	for _, m := range p.idle {
		m.free()
	}
	p.idle = nil
}

package engine

import (
	"runtime"
	"slices"
	"time"

	"github.com/pleat/pleat/engine/internal/machine"
)

// growth is what a pool keeps in order to add replicas when queries wait, and to drop them when they are idle.
type growth struct {
	tending, copying bool
	now              tick
	// noRoomUntil is when to try again, after memory was too short for one more replica,
	// and for one that a query could not do without.
	noRoomUntil, noRoomAtAllUntil time.Time
	inspection                    *time.Timer
	surplusChecks                 int
}

// A tick is a pool's unit of time. Ticks pass only while there are waiters and the
// process has a processor, so a busy machine is not mistaken for a busy engine.
type tick int64

const (
	tickLength = 2 * time.Millisecond
	// patience is how long waiters go unserved before they are taken to be stuck behind those who have the replicas.
	patience tick = 3
	// despair is how long they are stuck behind idle rows or their own callers, with no room for a copy, before they are told so.
	despair tick = 500
	// The replicas are inspected every second. These say how many times in a row
	// a replica is found idle before it is dropped, and one too many is found.
	maxIdleChecks, maxSurplusChecks = 30, 3
)

func (p *pool) startTending() {
	if !p.tending && len(p.waiters) > 0 {
		p.tending = true
		go p.tend()
	}
}

// tend looks after the waiters, for as long as there are any.
func (p *pool) tend() {
	ticker := time.NewTicker(tickLength)
	defer ticker.Stop()
	for passed := tick(0); ; {
		p.mu.Lock()
		p.now += passed
		p.dispatch()
		if p.tending = len(p.waiters) > 0; !p.tending {
			p.mu.Unlock()
			return
		}
		if !p.copying && !p.closed.Load() {
			p.considerGrowth(time.Now())
		}
		p.mu.Unlock()
		select {
		case <-p.wake:
			passed = 0
		case <-ticker.C:
			passed = 1
		}
	}
}

// considerGrowth starts a copy if a processor lacks a replica, or if waiters are stuck behind rows, a transaction or
// a Go predicate. More replicas would not make long queries quicker, but there is one more to let short ones by.
func (p *pool) considerGrowth(now time.Time) {
	useful, idle := 0, true
	for _, r := range p.all() {
		held := r.readers.Load() > 0 && r.version.Load() != p.version.Load() && p.now-r.staleSince > patience
		if !held && !r.retired.Load() {
			useful++
		}
		idle = idle && !r.claimed.Load()
	}
	processors := runtime.GOMAXPROCS(0)
	for i, w := range p.waiters {
		if w.access == writing && p.home.Load() != nil {
			continue
		}
		unserved := p.now - max(w.since, p.served[w.access])
		stuck, needed := false, false
		if unserved > patience && (w.only == nil || p.mayMove(w.need)) {
			short, long := p.ahead(w)
			stuck, needed = short == 0 && long <= processors, short+long == 0 && w.only == nil
		}
		switch {
		case needed && now.After(p.noRoomAtAllUntil), (stuck || useful < processors) && now.After(p.noRoomUntil):
			p.copying = true
			go p.grow(needed)
			return
		case needed && unserved > despair && (idle || p.holdsUpQuery(w)):
			w.ready <- nil
			p.setWaiters(slices.Delete(p.waiters, i, i+1))
			return
		}
	}
}

// holdsUpQuery reports whether some query cannot give up its replica until w has been served.
func (p *pool) holdsUpQuery(w *waiter) bool {
	return w.nested || w.access == writing && p.nestedWriters.Load() > 0
}

// ahead counts the queries that are running on replicas which would suit a waiter.
func (p *pool) ahead(w *waiter) (short, long int) {
	for _, r := range p.all() {
		switch {
		case r.outside.Load() || !p.suits(r, w.need):
		case r.long.Load():
			long++
		default:
			short++
		}
	}
	return short, long
}

// grow adds a replica. It works for nobody in particular, so no deadline wastes its work.
func (p *pool) grow(needed bool) {
	began := time.Now()
	fitted := true
	if r, log, source, from := p.startCopy(); r != nil {
		for log != nil && !r.retired.Load() {
			if fitted = r.apply(log) == nil && p.hasRoomFor(r, needed); !fitted {
				r.retired.Store(true)
				break
			}
			from.lend(func() { log = source.Next() }, func() { r.retired.Store(true) })
		}
		p.mu.Lock()
		r.complete = true
		p.mu.Unlock()
		r.unclaim()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.copying = false; !fitted {
		spent := time.Since(began)
		p.noRoomUntil = time.Now().Add(max(time.Second, 100*spent))
		if needed {
			p.noRoomAtAllUntil = time.Now().Add(max(50*time.Millisecond, 4*spent))
		}
	}
	if p.inspection == nil {
		p.inspection = time.AfterFunc(time.Second, p.inspect)
	}
	p.dispatch()
}

// startCopy adds an empty replica, which it has claimed. It returns nil if its choice of source is retired meanwhile.
func (p *pool) startCopy() (r *replica, first *machine.Log, rest *machine.Copy, from *replica) {
	p.mu.Lock()
	for _, r := range p.all() {
		if p.isLatest(r) && (from == nil || !r.claimed.Load()) {
			from = r
		}
	}
	p.mu.Unlock()
	if from == nil {
		return nil, nil, nil, nil
	}
	from.lend(func() {
		var program *machine.Program
		program, first, rest = from.program.Replicate()
		r = p.newReplica(program)
		r.claimed.Store(true)
		r.running.Lock()
		r.version.Store(from.version.Load())
		p.mu.Lock()
		defer p.mu.Unlock()
		r.retired.Store(from.retired.Load())
		p.replicas.Store(new(append(slices.Clip(p.all()), r)))
	}, func() {})
	return r, first, rest, from
}

// lend calls read as soon as the claimant, if there is one, allows. If the replica is retired, it calls gone.
func (r *replica) lend(read, gone func()) {
	r.wanted.Add(1)
	r.running.Lock()
	defer r.running.Unlock()
	if r.wanted.Add(-1); r.retired.Load() {
		gone()
	} else {
		read()
	}
}

// hasRoomFor reports whether a copy may go on. The replicas' clauses may take half
// the memory, which leaves the rest to queries; or most of it, if a query needs the copy.
func (p *pool) hasRoomFor(r *replica, needed bool) bool {
	own, all, _ := r.program.Memory()
	if needed {
		return all < p.memory/8*7
	}
	return all < p.memory/8*7 && own*int64(len(p.all())) < p.memory/2
}

func (p *pool) isLatest(r *replica) bool {
	return r.complete && !r.retired.Load() && r.version.Load() == p.version.Load()
}

// dropIfSpare retires a replica that the caller has claimed, if the pool can do without it.
func (p *pool) dropIfSpare(r *replica) {
	p.mu.Lock()
	defer p.mu.Unlock()
	stands := func(other *replica) bool { return other != r && p.isLatest(other) }
	if !r.hasRows() && r != p.forked.Load() && slices.ContainsFunc(p.all(), stands) {
		r.retired.Store(true)
	}
}

// inspect drops the replicas that have been idle for long, and those that the processors cannot use.
func (p *pool) inspect() {
	var available []*replica
	for _, r := range p.all() {
		if !r.hasRows() && !r.outside.Load() && !r.long.Load() && !r.retired.Load() {
			available = append(available, r)
		}
		if !r.claimed.CompareAndSwap(false, true) {
			continue
		}
		r.running.Lock()
		if r.used {
			r.used, r.idleChecks = false, 0
		} else if r.idleChecks++; r.idleChecks >= maxIdleChecks {
			p.dropIfSpare(r)
		}
		r.unclaim()
		p.freed(false)
	}
	surplus := available[min(len(available), runtime.GOMAXPROCS(0)):]
	if p.surplusChecks++; len(surplus) == 0 {
		p.surplusChecks = 0
	} else if p.surplusChecks >= maxSurplusChecks {
		for _, r := range surplus {
			r.press(leave)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.all()) > 1 {
		p.inspection.Reset(time.Second)
	} else {
		p.inspection, p.history = nil, history{}
	}
}

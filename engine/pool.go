package engine

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pleat/pleat/engine/internal/machine"
)

// A pool holds an engine's replicas, and decides who has which.
//
// One writer at a time changes a replica that is up to date, and commits a log. Any other
// applies the log before its next query, but not while it has open rows: they are the snapshot.
// A query that finds a replica free writes to no memory that the other processors use.
type pool struct {
	replicas atomic.Pointer[[]*replica] // replaced, under mu, and never changed
	version  atomic.Uint64              // the number of commits
	text     atomic.Pointer[programText]
	// home has open rows that have changed it. While it is set, all writers work there.
	home      atomic.Pointer[replica]
	forked    atomic.Pointer[replica] // that of which workers are made, since they share its store
	forbidden atomic.Uint32
	closed    atomic.Bool
	// These say whether waiters has any member, and whether it has the writer.
	waiting, writerWaiting atomic.Bool
	nestedWriters          atomic.Int32 // the Go predicates that are waiting to write

	recent  sync.Pool // the replica that each processor used last, which its caches hold
	turn    turn      // the writer's
	closing chan struct{}
	wake    chan struct{} // tells [pool.tend] that a replica is free
	setUp   func(*machine.Program)
	memory  int64
	totals  totals

	mu      sync.Mutex
	waiters []*waiter
	served  [accesses]tick // when a waiter of each kind last got a replica
	history
	growth
}

// A turn is a lock that can be waited for until a deadline. It is a channel with room for one.
type turn chan struct{}

func (t turn) tryTake() bool {
	select {
	case t <- struct{}{}:
		return true
	default:
		return false
	}
}

func (t turn) take(ctx context.Context, closing <-chan struct{}) error {
	if t.tryTake() {
		return nil
	}
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return stopped(ctx)
	case <-closing:
		return errClosed
	}
}

func (t turn) give() { <-t }

// An access is what a replica is wanted for.
type access uint8

const (
	reading access = iota // the latest version, until the claim ends
	opening               // rows, which keep that version
	writing
	resuming // open rows
	accesses
)

// A need is an access, and the only replica that will do, if there is one: but see [pool.mayMove].
type need struct {
	access access
	only   *replica
}

// mayMove reports whether rows that have yet to run on their replica would see the same on a new one.
func (p *pool) mayMove(n need) bool {
	return n.access == opening && n.only.version.Load() == p.version.Load()
}

// suits reports whether r will do. The answer can be relied on if r is claimed.
func (p *pool) suits(r *replica, n need) bool {
	if n.only != nil && (r == n.only || !p.mayMove(n)) {
		return r == n.only
	}
	home, pinned := p.home.Load(), r.readers.Load() > 0
	switch {
	case r.retired.Load():
		return false
	case n.access == writing:
		return !pinned && (home == nil || home == r)
	case n.access == opening && (home == r || pinned && p.writerWaiting.Load()):
		return false
	}
	return !pinned || r.version.Load() == p.version.Load()
}

func newPool(first *machine.Program, setUp func(*machine.Program)) *pool {
	p := &pool{turn: make(turn, 1), closing: make(chan struct{}), wake: make(chan struct{}, 1), setUp: setUp}
	_, _, p.memory = first.Memory()
	r := p.newReplica(first)
	r.complete = true
	p.replicas.Store(&[]*replica{r})
	p.text.Store(&programText{ops: first.Ops})
	return p
}

func (p *pool) newReplica(program *machine.Program) *replica {
	r := &replica{pool: p, program: program}
	program.Host, program.Relieve = r, func() { r.pressOthers(shrink) }
	program.OnShortage(r.evictOthers)
	p.setUp(program)
	return r
}

func (p *pool) all() []*replica { return *p.replicas.Load() }

// claim waits for a replica, which the caller must release. Unless it is for resuming, it is up to date.
// For writing, it comes with the writer's turn and an open transaction.
func (p *pool) claim(ctx context.Context, n need) (*replica, error) {
	if n.access != writing {
		return p.claimReplica(ctx, n)
	}
	if p.isCalledByWriter(ctx) {
		return nil, ErrNestedWrite
	}
	if p.isNested(ctx) {
		p.nestedWriters.Add(1)
		defer p.nestedWriters.Add(-1)
	}
	if err := p.turn.take(ctx, p.closing); err != nil {
		return nil, err
	}
	r, err := p.claimReplica(ctx, n)
	if err != nil {
		p.turn.give()
		return nil, err
	}
	r.begin()
	return r, nil
}

func (p *pool) claimReplica(ctx context.Context, n need) (*replica, error) {
	for {
		r := p.find(n)
		if r == nil {
			var err error
			if r, err = p.await(ctx, n); err != nil {
				return nil, err
			}
		}
		if n.only == nil && len(p.all()) > 1 {
			p.recent.Put(r)
		}
		r.running.Lock()
		switch {
		case p.closed.Load() || r.program == nil:
			r.release()
			return nil, errClosed
		case n.access == resuming || r.readers.Load() > 0 || r.version.Load() == p.version.Load() || r.catchUp():
			r.program.Allow(^Effect(0))
			r.program.Forbid(Effect(p.forbidden.Load()))
			return r, nil
		}
		r.retired.Store(true)
		r.release()
	}
}

// find claims a replica that is free, or returns nil. It prefers one that no rows are waiting to go on with.
func (p *pool) find(n need) *replica {
	if n.only != nil && p.try(n.only, n) {
		return n.only
	}
	all := p.all()
	if r := p.forked.Load(); r != nil && n.access == writing && p.try(r, n) {
		return r
	}
	if len(all) > 1 && n.only == nil {
		if r, _ := p.recent.Get().(*replica); r != nil && !r.hasRows() && p.try(r, n) {
			return r
		}
	}
	for _, shared := range [...]bool{false, true} {
		for _, r := range all {
			if r.hasRows() == shared && p.try(r, n) {
				return r
			}
		}
	}
	return nil
}

func (p *pool) try(r *replica, n need) bool {
	if r.claimed.Load() || !p.suits(r, n) || !r.claimed.CompareAndSwap(false, true) {
		return false
	}
	if !p.suits(r, n) { // another claim came and went
		r.claimed.Store(false)
		go r.demandChores()
		return false
	}
	return true
}

// A waiter is a goroutine that has found no replica.
type waiter struct {
	need
	since  tick
	nested bool          // see [pool.isNested]
	ready  chan *replica // is given a claimed one, or nil if there is no room for one
}

func (p *pool) await(ctx context.Context, n need) (*replica, error) {
	w := &waiter{need: n, nested: p.isNested(ctx), ready: make(chan *replica, 1)}
	p.mu.Lock()
	w.since = p.now
	if n.access == writing { // other writers wait behind it
		p.setWaiters(slices.Insert(p.waiters, 0, w))
	} else {
		p.setWaiters(append(p.waiters, w))
	}
	p.dispatch()
	p.startTending()
	p.mu.Unlock()

	err := errClosed
	select {
	case r := <-w.ready:
		if r == nil {
			return nil, &LimitError{Cause: ErrMemory}
		}
		return r, nil
	case <-ctx.Done():
		err = stopped(ctx)
	case <-p.closing:
	}
	p.mu.Lock()
	p.setWaiters(slices.DeleteFunc(p.waiters, func(other *waiter) bool { return other == w }))
	p.mu.Unlock()
	if len(w.ready) > 0 {
		if r := <-w.ready; r != nil {
			r.running.Lock()
			r.release()
		}
	}
	return nil, err
}

func (p *pool) setWaiters(waiters []*waiter) {
	p.waiters = waiters
	p.waiting.Store(len(waiters) > 0)
	p.writerWaiting.Store(len(waiters) > 0 && waiters[0].access == writing)
}

// dispatch hands the free replicas to waiters, in their order.
func (p *pool) dispatch() {
	isFree := func(r *replica) bool { return !r.claimed.Load() }
	for i := 0; i < len(p.waiters) && slices.ContainsFunc(p.all(), isFree); i++ {
		w := p.waiters[i]
		if r := p.find(w.need); r != nil {
			r.turnBegan, r.passes, p.served[w.access] = time.Now(), 0, p.now
			w.ready <- r
			p.setWaiters(slices.Delete(p.waiters, i, i+1))
			i--
		}
	}
}

// quantum is how long a replica may go to whoever asks first, while others wait. To hand
// it to a waiter after every query would cost more than a short query does.
const quantum = 500 * time.Microsecond

// freed is called when a claim has ended.
func (p *pool) freed(overdue bool) {
	if overdue {
		p.mu.Lock()
		p.dispatch()
		p.mu.Unlock()
		return
	}
	if p.waiting.Load() {
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
}

// remove forgets a replica that is being freed.
func (p *pool) remove(r *replica) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.replicas.Store(new(slices.DeleteFunc(slices.Clone(p.all()), func(other *replica) bool { return other == r })))
}

// close frees the idle replicas. The others are freed by their claimants, whose queries stop.
func (p *pool) close() {
	p.mu.Lock()
	if !p.closed.Swap(true) {
		close(p.closing)
	}
	p.logs = nil
	all := p.all()
	for _, r := range all {
		r.retired.Store(true)
	}
	p.mu.Unlock()
	for _, r := range all {
		r.demandChores()
	}
}

package engine

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// A replica is one copy of an engine's program, with tables of its own. One
// goroutine at a time claims it, and runs a query on it with no further locking.
type replica struct {
	pool *pool

	claimed atomic.Bool
	// These change only while it is claimed.
	version atomic.Uint64 // of the last commit that it has
	readers atomic.Int32  // the open rows that hold it at that version
	writers atomic.Int32  // the open rows that have changed it, and so go on with the latest version

	retired   atomic.Bool   // it takes no new query, and is freed once no rows are open
	chores    atomic.Bool   // somebody has left work for its claimant
	pressure  atomic.Uint32 // what other replicas ask of it, for lack of memory
	abandoned struct {
		sync.Mutex
		cursors []*cursor
	}

	// running is held by the claimant, except where the replica can be copied.
	running sync.Mutex
	wanted  atomic.Int32 // by so many goroutines that are making a copy or statistics
	long    atomic.Bool  // the claimant has been running for some milliseconds
	outside atomic.Bool  // the claimant is in code that is not the machine's

	// These are the claimant's.
	program    *machine.Program // nil once freed
	statements statements
	queries    int64 // since they were last reported
	claim
	turnBegan  time.Time // when it was last handed to a waiter
	passes     int       // the claims since then that have ended while others waited
	used       bool      // since it was last inspected
	idleChecks int       // how often in a row it has been found unused

	// These are guarded by the pool's mutex.
	complete   bool // it is not still being copied
	staleSince tick // when it last fell behind
}

// A claim is what a replica knows of its claimant's work.
type claim struct {
	goal    term.Term // nil if it is no query
	shown   bool      // the query has had an effect outside the engine, so it cannot start again
	crowded bool      // it has run short of memory that other replicas hold
	polls   int
	writing bool            // it is the writer's turn, and a transaction is open
	texts   []ruleText      // as that transaction has them
	update  context.Context // that of [Engine.Update], which limits all its work
}

// ErrConflict ends a query that came to change the program after it had given an answer, written
// output or called Go, when another change had come first. That takes a goal that the query made
// as it ran: one whose text or rules show a change waits for its turn. [Engine.Exec] never conflicts.
var ErrConflict = errors.New("the query cannot change the program, since another change has come between: use Exec or Update")

// Write makes the running query the writer, if the replica is fit for that at once.
func (r *replica) Write() error {
	p := r.pool
	if !p.turn.tryTake() {
		return ErrConflict
	}
	if r.version.Load() != p.version.Load() || !p.suits(r, need{access: writing}) {
		p.turn.give()
		return ErrConflict
	}
	r.begin()
	return nil
}

// show is called before a query has an effect outside the engine. One that
// may come to change the program must become the writer while it can still start again.
func (r *replica) show() error {
	if !r.shown && !r.writing && r.goal != nil && r.program.MayChange(r.goal) {
		if err := r.Write(); err != nil {
			return err
		}
	}
	r.shown = true
	return nil
}

// longPolls is how often a machine polls in a few milliseconds.
const longPolls = 16

func (r *replica) Poll() error {
	if r.polls++; r.polls == longPolls {
		r.long.Store(true)
	}
	if r.wanted.Load() > 0 {
		r.running.Unlock()
		runtime.Gosched()
		r.running.Lock()
	}
	if r.pool.closed.Load() {
		return errClosed
	}
	if r.update != nil {
		return stopped(r.update)
	}
	return nil
}

func (r *replica) Leave() error {
	err := r.show()
	if err == nil {
		r.pause()
	}
	return err
}

func (r *replica) pause() {
	r.outside.Store(true)
	r.running.Unlock()
}

func (r *replica) Return() {
	r.running.Lock()
	r.outside.Store(false)
}

// stopped returns a *[LimitError] if ctx has ended.
func stopped(ctx context.Context) error {
	if cause := budget.Cause(ctx); cause != nil {
		return &LimitError{Cause: cause}
	}
	return nil
}

// acquire returns a machine for a new query, to which no stale table is left.
func (r *replica) acquire(ctx context.Context) (*machine.Machine, error) {
	r.program.Settle()
	m, err := r.program.Acquire(ctx)
	return m, public(err)
}

// with runs f on a machine.
func (r *replica) with(ctx context.Context, f func(*machine.Machine) error) error {
	m, err := r.acquire(ctx)
	if err != nil {
		return err
	}
	defer m.Release()
	return public(f(m))
}

// begin opens a transaction. The claimant has the writer's turn.
func (r *replica) begin() {
	r.program.Begin()
	r.writing, r.texts = true, r.pool.text.Load().rules
}

// end commits the transaction or undoes it, if one is open. The machine is needed only if it has changed something.
func (r *replica) end(m *machine.Machine, commit bool) {
	switch {
	case !r.writing || r.program.EndIfUnchanged():
	case commit:
		r.pool.publish(r, m.Commit(r.pool.logLimit()))
	default:
		m.Rollback()
		r.program.Settle() // for rows that are open, since the version does not tell them
	}
}

// text returns the program's text as the claimant sees it.
func (r *replica) text() *programText {
	if r.writing {
		return &programText{r.program.Ops, r.texts}
	}
	return r.pool.text.Load()
}

// catchUp applies the logs that the replica lacks, and reports whether it could.
func (r *replica) catchUp() bool {
	logs, version, kept := r.pool.logsFor(r)
	if !kept || r.apply(logs...) != nil {
		return false
	}
	r.version.Store(version)
	return true
}

func (r *replica) apply(logs ...*machine.Log) error {
	return r.with(context.Background(), func(m *machine.Machine) error { return m.Apply(logs...) })
}

// release ends a claim.
func (r *replica) release() {
	r.end(nil, false)
	wrote := r.writing
	overdue := r.isOverdue()
	if r.polls >= longPolls {
		r.long.Store(false)
	}
	r.claim = claim{}
	r.used = true
	r.unclaim()
	r.pool.freed(overdue)
	if wrote {
		r.pool.turn.give()
	}
}

// isOverdue reports whether it is time to hand the replica to a waiter. It looks
// at the clock less and less often, since that costs a tenth of a short query.
func (r *replica) isOverdue() bool {
	if !r.pool.waiting.Load() {
		r.passes = 0
		return false
	}
	r.passes++
	return (r.passes&(r.passes-1) == 0 || r.passes%64 == 0 || r.polls > 1) && time.Since(r.turnBegan) > quantum
}

func (r *replica) unclaim() {
	for {
		if r.chores.Load() || r.retired.Load() {
			r.doChores()
		}
		r.running.Unlock()
		r.claimed.Store(false)
		if !r.chores.Load() || !r.claimed.CompareAndSwap(false, true) {
			return
		}
		r.running.Lock()
	}
}

// demandChores has the chores done now if the replica is idle, and otherwise by its claimant.
func (r *replica) demandChores() {
	r.chores.Store(true)
	if r.claimed.CompareAndSwap(false, true) {
		r.running.Lock()
		r.unclaim()
		r.pool.freed(false)
	}
}

func (r *replica) doChores() {
	r.chores.Store(false)
	r.abandoned.Lock()
	cursors := r.abandoned.cursors
	r.abandoned.cursors = nil
	r.abandoned.Unlock()
	if r.program == nil {
		return
	}
	for _, c := range cursors {
		r.unpark(c)
		c.machine.Release()
	}
	r.giveWay()
	r.shown = false // the end of a Go predicate may have set it
	if r.retired.Load() && !r.hasRows() || r.pool.closed.Load() {
		r.pool.remove(r)
		r.reportEvents()
		r.program.Close()
		r.program, r.statements = nil, statements{}
	}
}

func (r *replica) hasRows() bool { return r.readers.Load()+r.writers.Load() > 0 }

// park leaves a query open on the replica, and unpark takes it up again.
func (r *replica) park(c *cursor) {
	if c.version = r.version.Load(); c.writes {
		r.writers.Add(1)
		r.pool.home.Store(r)
	} else {
		r.readers.Add(1)
	}
}

func (r *replica) unpark(c *cursor) {
	if !c.writes {
		r.readers.Add(-1)
	} else if r.writers.Add(-1) == 0 {
		r.pool.home.Store(nil)
	}
}

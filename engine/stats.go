package engine

import "sync"

// Stats describe an engine, for monitoring.
type Stats struct {
	Memory, MemoryLimit int64 // in bytes; see [Options.Memory]
	Replicas            int   // the copies of the program
	OpenRows            int   // those that are waiting for a call of Next or Close

	// These describe the latest version of the program. Atoms include those not yet collected.
	Predicates, Clauses, Atoms int64
	// These are summed over the tables of all replicas.
	Subgoals, Answers int64

	// These count from [New].
	Queries       int64 // goals started by Query, Holds, Exec and their kin
	Commits       int64 // transactions that changed something
	Evictions     int64 // subgoals dropped for want of memory
	Invalidations int64 // subgoals dropped since what they rested on had changed
	Collections   int64 // of unused atoms, terms and code
}

// Stats does not wait for queries or transactions to end. It has each replica pause for as
// long as it takes to go over its predicates and subgoals.
func (e *Engine) Stats() Stats {
	p := e.pool
	var s Stats
	var latest uint64
	p.visit(func(r *replica) {
		r.reportEvents()
		c := r.program.Census()
		s.Replicas++
		s.OpenRows += int(r.readers.Load() + r.writers.Load())
		s.Subgoals, s.Answers = s.Subgoals+c.Subgoals, s.Answers+c.Answers
		_, s.Memory, _ = r.program.Memory()
		if version := r.version.Load(); version >= latest {
			latest, s.Predicates, s.Clauses, s.Atoms = version, c.Predicates, c.Clauses, c.Atoms
		}
	})
	s.MemoryLimit, s.Commits = p.memory, int64(p.version.Load())
	t := &p.totals
	t.Lock()
	defer t.Unlock()
	s.Queries, s.Evictions, s.Invalidations, s.Collections = t.queries, t.evictions, t.invalidations, t.collections
	return s
}

// totals are the events that replicas have reported. Each counts its own, so that queries share no counter.
type totals struct {
	sync.Mutex
	queries, evictions, invalidations, collections int64
}

// reportEvents is called with r.running held.
func (r *replica) reportEvents() {
	t, events := &r.pool.totals, r.program.TakeEvents()
	t.Lock()
	defer t.Unlock()
	t.queries, r.queries = t.queries+r.queries, 0
	t.evictions += events.Evictions
	t.invalidations += events.Invalidations
	t.collections += events.Collections
}

// visit lets read look at each replica, in a pause of its work.
func (p *pool) visit(read func(*replica)) {
	for _, r := range p.all() {
		p.mu.Lock()
		complete := r.complete
		p.mu.Unlock()
		if complete {
			look := func() {
				if r.program != nil {
					read(r)
				}
			}
			r.lend(look, look)
		}
	}
}

package engine

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/term"
)

// A Cost is what one predicate has taken.
type Cost struct {
	// Predicate is zero for the goals that queries and directives call themselves.
	Predicate term.Functor
	// Time is that of its own clauses, with the facts, built-ins and library predicates that they
	// call. It is sampled about once a millisecond, by the clock.
	Time time.Duration
	// These describe its table as it is now or, if that is more, as it was when a limit stopped a query.
	Subgoals, Answers int64
	Memory            int64 // in bytes, without the compound terms, which tables share
}

// Profile returns what each predicate has cost since [New], the slowest first. It needs [Options.Profile],
// and like [Engine.Stats] does not wait for queries to end.
func (e *Engine) Profile() []Cost {
	if e.profile == nil {
		return nil
	}
	now := costs{}
	e.pool.visit(func(r *replica) {
		for _, t := range r.program.TableSizes() {
			c := now.of(t.Predicate)
			c.Subgoals, c.Answers, c.Memory = c.Subgoals+t.Subgoals, c.Answers+t.Answers, c.Memory+t.Bytes
		}
	})
	e.profile.mu.Lock()
	defer e.profile.mu.Unlock()
	for f, past := range e.profile.costs {
		c := now.of(f)
		c.Time = past.Time
		c.atLeast(past.Subgoals, past.Answers, past.Memory)
	}
	var all []Cost
	for _, c := range now {
		all = append(all, *c)
	}
	slices.SortFunc(all, func(a, b Cost) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(b.Memory, a.Memory), term.Compare(a.Predicate.Indicator(), b.Predicate.Indicator()))
	})
	return all
}

func (c *Cost) atLeast(subgoals, answers, memory int64) {
	c.Subgoals, c.Answers, c.Memory = max(c.Subgoals, subgoals), max(c.Answers, answers), max(c.Memory, memory)
}

type costs map[term.Functor]*Cost

func (c costs) of(f term.Functor) *Cost {
	if c[f] == nil {
		c[f] = &Cost{Predicate: f}
	}
	return c[f]
}

// A profile is what all replicas report to.
type profile struct {
	mu    sync.Mutex
	costs costs
}

func (p *profile) Spent(f term.Functor, time time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.costs.of(f).Time += time
}

func (p *profile) Stopped(tables []machine.TableSize) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range tables {
		p.costs.of(t.Predicate).atLeast(t.Subgoals, t.Answers, t.Bytes)
	}
}

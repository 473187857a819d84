// Package engine loads and queries tabled Prolog programs.
//
// Its shape is that of database/sql. Make an [Engine], give it text with
// [Engine.Consult], ask with [Engine.Query], and iterate over the [Rows].
// Every long operation takes a context, and stops when that ends.
//
// Tabled predicates are evaluated by SLG resolution under the well-founded
// semantics. Unification has no occurs check; a cyclic term is an error.
// A program cannot run commands or touch files.
package engine

import (
	"context"
	"errors"
	"io"
	"runtime"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Options configure an [Engine]. The zero value is ready to use. Only one of its writers,
// Warn and Progress is in use at a time, however many queries run.
type Options struct {
	// Output receives what programs write. If it is nil, that is discarded.
	Output io.Writer
	// ErrorOutput receives what they write to user_error. If it is nil, that is discarded.
	ErrorOutput io.Writer
	// Warn, if not nil, is told of doubtful things in a program's text.
	// It must not use the engine.
	Warn func(pos syntax.Pos, message string)
	// Rewrite, if not nil, is given each clause and directive that [Engine.Consult] reads,
	// in order, and returns those to take in its place.
	Rewrite func(syntax.Clause) []syntax.Clause
	// Tests makes [Engine.Consult] load the blocks of plunit tests, for run_tests/0,1. It otherwise passes over them.
	Tests bool
	// Defining, if not nil, is asked before a predicate gets its first clause or declaration. Its error
	// ends the load or the query, and Prolog cannot catch it. It must not use the engine.
	Defining func(syntax.Predicate) error
	// Memory limits the engine's clauses, tables and stacks, in bytes. The
	// default is three quarters of the machine's memory, or of its cgroup's.
	Memory int64
	// Zones, if not 0, is the most answers with constraints that a subgoal may be given which
	// differ only in their numbers. One more raises resource_error(zones).
	Zones int
	// Why makes queries keep what [Rows.Why] and [Rows.Residual] need. They then
	// run many times slower, in memory that grows with the calls that they make.
	Why bool
	// Profile makes queries sample where their time goes, for [Engine.Profile].
	Profile bool
	// Progress, if not nil, is told the largest tables a few times a second while
	// a query runs. It must not use the engine.
	Progress func(largest []Table)
}

// An Engine holds a program and its tables. It is safe for concurrent use: queries run
// in parallel, each on a snapshot, while one writer at a time makes changes. For that
// it keeps copies of the program, as many as are in demand and as memory allows.
type Engine struct {
	options Options
	pool    *pool
	profile *profile // nil without Options.Profile
	cleanup runtime.Cleanup
}

var errClosed = errors.New("use after Close")

// New returns an engine with no clauses.
func New(options Options) *Engine {
	options = options.takingTurns()
	e, setUp := &Engine{options: options}, options.setUp
	if options.Profile {
		profile := &profile{costs: costs{}}
		e.profile, setUp = profile, func(p *machine.Program) { options.setUp(p); p.Profile(profile) }
	}
	e.pool = newPool(machine.NewProgram(options.Memory), setUp)
	e.cleanup = runtime.AddCleanup(e, (*pool).close, e.pool)
	return e
}

// setUp prepares the program of a new replica.
func (o Options) setUp(p *machine.Program) {
	p.MaxZones, p.Record, p.Defining = o.Zones, o.Why, o.Defining
	if o.Output != nil {
		p.Output = o.Output
	}
	if o.ErrorOutput != nil {
		p.Errors = o.ErrorOutput
	}
	if o.Progress != nil {
		p.Progress = throttled(p, o.Progress)
	}
}

// Close frees the engine's memory, which Go's collector does not count and so would be slow to
// notice. Queries and transactions that are open end with an error. It does not wait for them.
func (e *Engine) Close() error {
	e.cleanup.Stop()
	e.pool.close()
	return nil
}

// Ops returns the program's operators as they are now, for reading and writing terms as it does.
// Later changes do not affect them. They may be changed only before the engine's first use.
func (e *Engine) Ops() *syntax.Ops { return e.pool.text.Load().ops }

// use runs f on a machine of a replica that is up to date. If there is a
// transaction by the time that f returns, f says whether to commit it.
func (e *Engine) use(ctx context.Context, n need, f func(*replica, *machine.Machine) (commit bool, err error)) error {
	r, err := e.pool.claim(ctx, n)
	if err != nil {
		return err
	}
	defer e.release(r)
	m, err := r.acquire(ctx)
	if err != nil {
		return err
	}
	commit := false
	defer func() {
		r.end(m, commit)
		m.Release()
	}()
	commit, err = f(r, m)
	return public(err)
}

// release ends a claim. Until then the engine must not be collected, which would close it.
func (e *Engine) release(r *replica) {
	r.release()
	runtime.KeepAlive(e)
}

// with is [Engine.use] for work that changes nothing.
func (e *Engine) with(ctx context.Context, f func(*machine.Machine) error) error {
	return e.use(ctx, need{access: reading}, func(_ *replica, m *machine.Machine) (bool, error) { return false, f(m) })
}

// Defines reports whether the program has a clause or a declaration for f.
// Built-in and library predicates do not count.
func (e *Engine) Defines(f term.Functor) bool {
	var d machine.Description
	err := e.with(context.Background(), func(m *machine.Machine) (err error) {
		d, err = m.Describe(syntax.Predicate{Module: syntax.User, Functor: f})
		return err
	})
	return err == nil && (d.Own || d.Private)
}

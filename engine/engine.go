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
	"sync"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Options configure an [Engine]. The zero value is ready to use.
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
	// Memory limits the engine's clauses, tables and stacks, in bytes. The
	// default is three quarters of the machine's memory, or of its cgroup's.
	Memory int64
	// Zones, if not 0, is the most answers with constraints that a subgoal may be given which
	// differ only in their numbers. One more raises resource_error(zones).
	Zones int
	// Why makes queries keep what [Rows.Why] and [Rows.Residual] need. They then
	// run many times slower, in memory that grows with the calls that they make.
	Why bool
	// Progress, if not nil, is told the largest tables a few times a second while
	// a query runs. It must not use the engine.
	Progress func(largest []Table)
}

// An Engine holds one program and its tables. It is safe for concurrent use,
// but runs one query at a time. Several [Rows] may be open at once.
type Engine struct {
	options Options
	ops     *syntax.Ops
	mu      sync.Mutex
	program *machine.Program // nil once closed
	texts   []ruleText
	cleanup runtime.Cleanup
}

var errClosed = errors.New("use after Close")

// New returns an engine with no clauses.
func New(options Options) *Engine {
	p := machine.NewProgram(options.Memory)
	p.MaxZones = options.Zones
	if options.Output != nil {
		p.Output = options.Output
	}
	if options.ErrorOutput != nil {
		p.Errors = options.ErrorOutput
	}
	if options.Progress != nil {
		p.Progress = throttled(p, options.Progress)
	}
	e := &Engine{options: options, ops: p.Ops, program: p}
	e.cleanup = runtime.AddCleanup(e, (*machine.Program).Close, p)
	return e
}

// Close frees the engine's memory, which Go's collector does not count and so
// would be slow to notice. Rows that are still open end with an error.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.program != nil {
		e.cleanup.Stop()
		e.program.Close()
		e.program = nil
	}
	return nil
}

// Ops returns the program's operators, for reading and writing terms as it does.
func (e *Engine) Ops() *syntax.Ops { return e.ops }

// with runs f on a machine, holding the engine's lock.
func (e *Engine) with(ctx context.Context, f func(*machine.Machine) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	m, err := e.acquire(ctx)
	if err != nil {
		return err
	}
	defer m.Release()
	return public(f(m))
}

func (e *Engine) acquire(ctx context.Context) (*machine.Machine, error) {
	if e.program == nil {
		return nil, errClosed
	}
	m, err := e.program.Acquire(ctx)
	return m, public(err)
}

// Defines reports whether the program has a clause or a declaration for f.
// Built-in and library predicates do not count.
func (e *Engine) Defines(f term.Functor) bool {
	var d machine.Description
	err := e.with(context.Background(), func(m *machine.Machine) (err error) {
		d, err = m.Describe(f)
		return err
	})
	return err == nil && d.Own
}

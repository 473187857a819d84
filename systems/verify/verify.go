// Package verify decides the claims of Go functions, and replays their traces.
//
// Like package prove, it is the front of code that it does not trust. Each function gets a
// root of its own, in which its callees' contracts and its theory's theorems are assumptions.
// A theorem gives a verdict only if each of those that it uses has been proved before, in its
// own root (judge.go). So functions are decided side by side, and a proof outlives an edit
// to a callee's body.
package verify

import (
	"context"
	"iter"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/systems/verify/internal/finder"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/trace"
)

// Options say how to decide claims, and within what limits.
type Options struct {
	Replay     bool          // take proofs only from the traces, and never search
	Conditions bool          // fill in [Result.Conditions], which takes a search even if there is a trace
	Timeout    time.Duration // for each claim; zero for none
	Memory     int64         // bytes in the heap of the process; zero for 4 GiB, or less on a small machine
}

// A Result is the outcome for one function. A verdict of proved or refuted, and its Basis,
// rest on the kernel. The rest is what the search or the replayer says.
type Result struct {
	Function       *golang.Function
	Verdict        trace.Verdict // or prove.Unknown
	Basis          []string      // the unwritten functions that it reaches, and the assumptions that it uses
	Reason         string        // why it is unknown, rejected or missing
	Unfolds, Folds int
	Reused         bool // a trace had the proof
	Elapsed        time.Duration

	// Position and Condition are those of the check that fails or stays open, or of a construct outside the subset.
	Position  syntax.Pos
	Condition string
	// Bindings are the arguments for which a refuted function fails, and Setup has Go statements that complete them.
	Bindings   []Binding
	Setup      []string
	Conditions []Note
	Warnings   []Note

	found finder.Finding
}

// A Binding gives a parameter or a package variable a value, as Go text.
type Binding struct{ Name, Text string }

// A Note is a remark about a place in the source.
type Note struct {
	Pos        syntax.Pos
	Kind, Text string
}

// A Verifier decides the claims of one program, each at most once.
type Verifier struct {
	program *golang.Program
	opts    Options
	finder  *finder.Finder
	tasks   tasks
}

// New returns a verifier for a program from [golang.Load].
func New(program *golang.Program, opts Options) *Verifier {
	return &Verifier{program: program, opts: opts, finder: finder.New(finder.Options(opts))}
}

// Resume reads traces, whose proofs are replayed before any search. It must come first. The
// store gains each new proof before its verdict is given.
func (v *Verifier) Resume(traces ...syntax.Source) (prove.Store, error) {
	return v.finder.Resume(traces...)
}

// Verify decides some of the program's functions, on all cores, and gives their results in order.
// Once ctx is done, the rest are unknown. An error is a fault in the source that only translation could find.
func (v *Verifier) Verify(ctx context.Context, functions []*golang.Function) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		var taken atomic.Int64
		finished := make([]chan *task, len(functions))
		for i := range finished {
			finished[i] = make(chan *task, 1)
		}
		for range runtime.GOMAXPROCS(0) {
			go func() {
				for i := int(taken.Add(1)) - 1; i < len(functions); i = int(taken.Add(1)) - 1 {
					finished[i] <- v.await(ctx, functions[i])
				}
			}()
		}
		for _, next := range finished {
			if t := <-next; !yield(t.shown(), t.err) {
				return
			}
		}
	}
}

// await returns the finished task of f. Work that goes on past its time is left behind, so that it costs no other verdict.
func (v *Verifier) await(ctx context.Context, f *golang.Function) *task {
	var overdue <-chan time.Time
	if v.opts.Timeout > 0 {
		overdue = time.After(max(v.opts.Timeout, v.opts.Timeout+time.Second)) // the sum may wrap
	}
	t := v.function(ctx, f)
	select {
	case <-t.done:
		return t
	case <-overdue:
		found := v.finder.Overdue(f)
		return &task{Result: Result{Function: f, Verdict: v.undecided(false), Reason: found.Why, Elapsed: v.opts.Timeout, found: found}}
	}
}

// Package prove decides the claims of a file, replays traces, and optimizes predicates.
//
// It is the front of code that it does not trust. It seals the file as a
// [transform.Root], lets the searches or the replayer work, and takes nothing from
// them as a verdict but the kernel's theorem about that root.
package prove

import (
	"context"
	"io"
	"iter"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove/internal/finder"
	"github.com/pleat/pleat/transform/statement"
)

// Options say which claims to decide, and within what limits.
type Options struct {
	Claim    string        // empty for all, unless there are Claims
	Claims   []string      // further ones
	Describe bool          // search again for the invariant of a kept proof, which a trace does not hold in words
	Model    bool          // also give the invariants of Horn clauses in SMT-LIB
	Timeout  time.Duration // for each claim, or for a whole replay; zero for none
	Memory   int64         // bytes in the heap of the process; zero for 4 GiB, or less on a small machine
}

func (o Options) names() []string { return append([]string{o.Claim}, o.Claims...) }

// A Prover decides claims and keeps their proofs.
type Prover struct {
	opts   Options
	judge  judge
	finder *finder.Finder
	find   func(ctx context.Context, claim string) (finder.Finding, error)
}

// New prepares to decide the claims that opts chooses. It fails if one of them
// depends on a goal that is refused, or is about a system with no initial state.
func New(file *statement.File, opts Options) (*Prover, error) {
	return NewWithin(context.Background(), file, opts)
}

// NewWithin is like [New], but fails too if ctx ends first.
func NewWithin(ctx context.Context, file *statement.File, opts Options) (*Prover, error) {
	claims, err := file.Select(opts.names()...)
	if err != nil {
		return nil, err
	}
	ctx, release := finder.Options(opts).Loading().Limit(ctx)
	defer release()
	j, job, err := seal(ctx, file, claims, opts)
	if err != nil {
		return nil, err
	}
	f, err := finder.New(ctx, job)
	if err != nil {
		return nil, err
	}
	return &Prover{opts, j, f, f.Find}, nil
}

// Prove decides the claims in the file's order. Once ctx is done, the rest are
// [Unknown]. An error is a fault in the file that only a search could find, and
// ends the sequence.
func (p *Prover) Prove(ctx context.Context) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		for _, claim := range p.judge.claims {
			start := time.Now()
			found, err := p.find(ctx, claim.Name())
			if !yield(p.judge.result(claim, found, Unknown, start), err) || err != nil {
				return
			}
		}
	}
}

// WriteTo writes the trace of the claims decided so far.
func (p *Prover) WriteTo(w io.Writer) (int64, error) { return p.finder.WriteTo(w) }

// A Store is a trace that is added to. Its methods may be called while a search goes on.
type Store interface {
	io.WriterTo
	Changed() bool // it differs from the text that it was opened with
	Grown() bool   // it has gained a verdict
	Lost() []error // the parts of that text that no longer stand, and why
	Poorer() bool  // one of those has not been replaced by the same verdict
}

// Resume replays a trace, which may be empty, so that [Prover.Prove] searches only
// for the claims that it does not decide. It must come first. The store gains each
// new proof before its verdict is given.
func (p *Prover) Resume(ctx context.Context, text syntax.Source) (Store, error) {
	file, err := readingFor(ctx, p.File(), text)
	if err != nil {
		return nil, err
	}
	if file != p.File() {
		former, err := NewWithin(ctx, file, p.opts)
		if err != nil {
			return nil, err
		}
		*p = *former
	}
	store, err := p.finder.Resume(ctx, text)
	if err != nil {
		return nil, err
	}
	return store, nil
}

// File returns the reading of the file that the results are about, which can present them.
// It is the file itself, unless that is translated and an earlier version's trace was resumed.
func (p *Prover) File() *statement.File { return p.judge.file }

package finder

import (
	"cmp"
	"context"
	"io"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/optimize"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/verbatim"
)

// A Program is the kernel's theorem about a predicate, with suggestions for its text.
type Program struct {
	proof.Program
	Names     [][]string            // for the variables of each clause
	Tables    map[term.Functor]bool // the predicates to table, and whether by subsumption
	Unchanged string                // why optimize has left it as it was, if it has
}

// programOf takes the verbatim reading that p is about, or nil.
func programOf(ctx context.Context, p proof.Program, file *verbatim.File) Program {
	if p.Theorem == nil {
		return Program{Program: p}
	}
	clauses := p.Theorem.Clauses()
	if file != nil {
		written, _ := file.Write(p.Predicate, clauses) // the judge reports a fault
		clauses = written.Rewritten
	}
	// The proof is done, so no limit applies: it would only make the text depend on the clock.
	meter := budget.NewMeter(context.WithoutCancel(ctx))
	return Program{Program: p, Names: optimize.VariableNames(meter, clauses)}
}

// Optimize searches for a better program for p.
func Optimize(ctx context.Context, job Job, p term.Functor) (Program, error) {
	file, err := job.reading(ctx, p)
	if err != nil {
		return Program{}, err
	}
	found, _, err := job.optimize(ctx, file, p, nil)
	return found, err
}

// A Saved is a trace to be written in the place of the text that it was made from.
type Saved interface {
	io.WriterTo
	Changed() bool
	Grown() bool
	Lost() []error
	Poorer() bool
}

// OptimizeInto is like [Optimize], and adds the steps to what stands of a stored trace.
func OptimizeInto(ctx context.Context, job Job, p term.Functor, text syntax.Source) (found Program, _ Saved, err error) {
	file, err := job.reading(ctx, p)
	if err != nil {
		return Program{}, nil, err
	}
	if file != nil {
		return job.optimizeWhole(ctx, file, p, text)
	}
	store, err := proof.OpenStore(ctx, job.Theory.Root(), text)
	if err == nil {
		err = store.SetProgram(ctx, p, func(taken []term.Functor) (io.WriterTo, error) {
			program, result, err := job.optimize(ctx, nil, p, taken)
			found = program
			return result.Trace, err
		})
	}
	if err != nil {
		return Program{}, nil, cmp.Or(budget.Err(ctx), err)
	}
	return found, Store{store, job.Theory}, nil
}

func (job Job) optimize(ctx context.Context, file *verbatim.File, p term.Functor, taken []term.Functor) (Program, optimize.Result, error) {
	in := optimize.Input{Name: job.File.Name, Text: withKernelsTables(job.File), Taken: taken, Verbatim: file, Root: job.Seal}
	if file == nil {
		in.Root = func([]term.Term) (transform.Root, error) { return job.Theory.Root(), nil }
	}
	result, err := optimize.Predicate(ctx, in, p)
	if err == nil && file != nil { // only now, since a call that can never run does no harm
		err = job.misspelt(ctx, file, result.Theorem.Clauses())
	}
	if err != nil {
		return Program{}, optimize.Result{}, cmp.Or(budget.Err(ctx), err)
	}
	found := programOf(ctx, result.Program, file)
	found.Tables, found.Unchanged = result.Tables, result.Unchanged
	return found, *result, nil
}

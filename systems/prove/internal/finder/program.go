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
)

// A Program is the kernel's theorem about a predicate, with suggestions for its text.
type Program struct {
	proof.Program
	Names  [][]string            // for the variables of each clause
	Tables map[term.Functor]bool // the predicates to table, and whether by subsumption
}

func programOf(ctx context.Context, p proof.Program) Program {
	if p.Theorem == nil {
		return Program{Program: p}
	}
	// The proof is done, so no limit applies: it would only make the text depend on the clock.
	meter := budget.NewMeter(context.WithoutCancel(ctx))
	return Program{Program: p, Names: optimize.VariableNames(meter, p.Theorem.Clauses())}
}

// Optimize searches for a better program for p.
func Optimize(ctx context.Context, job Job, p term.Functor) (Program, error) {
	found, _, err := job.optimize(ctx, p, nil)
	return found, err
}

// OptimizeInto is like [Optimize], and adds the steps to what stands of a stored trace.
func OptimizeInto(ctx context.Context, job Job, p term.Functor, text syntax.Source) (found Program, _ Store, err error) {
	store, err := proof.OpenStore(ctx, job.Theory.Root(), text)
	if err == nil {
		err = store.SetProgram(ctx, p, func(taken []term.Functor) (steps io.WriterTo, err error) {
			found, steps, err = job.optimize(ctx, p, taken)
			return steps, err
		})
	}
	if err != nil {
		return Program{}, Store{}, cmp.Or(budget.Err(ctx), err)
	}
	return found, Store{store, job.Theory}, nil
}

func (job Job) optimize(ctx context.Context, p term.Functor, taken []term.Functor) (Program, io.WriterTo, error) {
	in := optimize.Input{Name: job.File.Name, Root: job.Theory.Root(), Text: job.File.Clauses, Taken: taken}
	result, err := optimize.Predicate(ctx, in, p)
	if err != nil {
		return Program{}, nil, cmp.Or(budget.Err(ctx), err)
	}
	found := programOf(ctx, result.Program)
	found.Tables = result.Tables
	return found, result.Trace, nil
}

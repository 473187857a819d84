package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/prove/internal/finder"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A Program is a set of clauses in whose least model a predicate has the answers
// that it has in the file. Basis, Clauses and Text are written from the kernel's theorem.
type Program struct {
	Predicate      term.Functor
	Verdict        trace.Verdict // proved or, in a replay, rejected
	Reason         string        // why it is rejected
	Unfolds, Folds int
	Basis          []string // the assumptions that it rests on
	Clauses        []string // one a line; none if the predicate has no clause left
	Text           string   // a Prolog file, with the table directives that [Optimize] finds it to need
	Unchanged      string   // why [Optimize] has left the predicate as it was, if it has
}

// Optimize rewrites p, a predicate of the file, within the limits of opts.
func Optimize(ctx context.Context, file *statement.File, p term.Functor, opts Options) (Program, error) {
	return optimize(ctx, file, p, opts, finder.Optimize)
}

// OptimizeInto is like [Optimize], and adds the steps to what stands of a stored
// trace, which may be empty. The new predicates avoid the names that it defines.
func OptimizeInto(ctx context.Context, file *statement.File, p term.Functor, text syntax.Source, opts Options) (program Program, store Store, err error) {
	if file, err = readingFor(ctx, file, text); err != nil {
		return Program{}, nil, err
	}
	program, err = optimize(ctx, file, p, opts, func(ctx context.Context, job finder.Job, p term.Functor) (found finder.Program, err error) {
		found, store, err = finder.OptimizeInto(ctx, job, p, text)
		return found, err
	})
	if err != nil {
		return Program{}, nil, err
	}
	return program, store, nil
}

type optimizer func(context.Context, finder.Job, term.Functor) (finder.Program, error)

func optimize(ctx context.Context, file *statement.File, p term.Functor, opts Options, find optimizer) (Program, error) {
	ctx, release := finder.Options(opts).Limit(ctx)
	defer release()
	j, job, err := seal(ctx, file, nil, opts)
	if _, refused := errors.AsType[*syntax.Error](err); refused && !file.Translated() { // as a whole, but perhaps not for p
		j, job, err = judge{file: file}, finder.Job{File: lend(file)}, nil
	}
	if err != nil {
		return Program{}, err
	}
	j.allowVerbatim(ctx, &job, finder.CutRules)
	found, err := find(ctx, job, p)
	if err != nil {
		return Program{}, err
	}
	program := j.program(p, found)
	if program.Verdict != trace.Proved {
		return Program{}, errors.New(program.Reason)
	}
	if len(program.Basis) > 0 { // the text alone would not say so
		return Program{}, errors.New("the search failed: its program rests on the assumption " + program.Basis[0])
	}
	return program, nil
}

// program writes out the theorem that was found, if it is about p.
func (j judge) program(p term.Functor, found finder.Program) Program {
	if err := trace.JudgeProgram(j.root, p, found.Theorem); err != nil {
		return Program{Predicate: p, Verdict: trace.Rejected, Reason: cmp.Or(found.Reason, err).Error()}
	}
	program := Program{Predicate: p, Verdict: trace.Proved, Unfolds: found.Unfolds, Folds: found.Folds, Unchanged: found.Unchanged}
	clauses := found.Theorem.Clauses()
	if j.verbatim != nil { // its only assumptions are the outcomes that it has decided
		written, err := j.verbatim.Write(p, clauses)
		if err != nil {
			return Program{Predicate: p, Verdict: trace.Rejected, Reason: "program: " + err.Error()}
		}
		program.Clauses, program.Text = writeVerbatim(written, found.Names, j.file.Ops)
		return program
	}
	program.Basis = found.Theorem.Basis()
	runnable, err := j.write(p, clauses)
	if err != nil {
		return Program{Predicate: p, Verdict: trace.Rejected, Reason: err.Error()}
	}
	program.Clauses, program.Text = writeProgram(runnable, clauses, found.Names, found.Tables)
	return program
}

// write returns the clauses as Prolog that can be called in every way that the file's p can.
func (j judge) write(p term.Functor, clauses []transform.Clause) (_ statement.Runnable, err error) {
	var use statement.Use
	if !j.plain(p) || slices.ContainsFunc(clauses, func(c transform.Clause) bool { return slices.ContainsFunc(c.Body, transform.Given) }) {
		if use, err = j.file.UseOf(p); err != nil {
			return statement.Runnable{}, err
		}
	}
	runnable, err := statement.Write(p, clauses, use)
	if err != nil && j.file.Translated() { // whose author never saw the clauses
		return runnable, fmt.Errorf("%s: the clauses for %s are made for proofs, and cannot be written as Prolog", j.file.Name, syntax.Format(p.Indicator()))
	}
	if err != nil {
		return runnable, &transform.Error{Rule: "program", Condition: err.Error()}
	}
	return runnable, nil
}

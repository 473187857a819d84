package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

var replayCommand = command{
	name: "replay", operands: "FILE... TRACE...", least: 2, most: -1,
	proves:  true,
	summary: "Check a trace against a file, step by step, with no search",
	details: `The claims come from FILE, never from the trace. Each is "proved", "refuted", "rejected" (a step
breaks a rule) or "missing" (no trace decides it). Several traces, or a folder of them, count
together. With several files, those of model.pl are named as model.pl.trace or model.pl.2of4.trace is.
With a trace of verify, each FILE is a Go package.`,
	examples: []string{
		"pleat replay token_ring ring.trace",
		"pleat replay lists.pl lists.trace --claim reverse_twice --show",
		"pleat replay mesi 1.trace 2.trace",
		"pleat replay models traces",
		"pleat replay ./ring ring.trace",
	},
	setup: func(flags *pflag.FlagSet) action {
		var r replaying
		flags.BoolVar(&r.show, "show", false, "print each step and the clauses that result, with their measures")
		r.declareDefine(flags)
		r.declare(flags, "report", "a trace")
		return r.run
	},
}

type replaying struct {
	batch
	show   bool
	traces []input.File
}

func (r *replaying) run(ctx context.Context, operands []string) (exit.Status, error) {
	if packages, traces := input.SplitGo(operands); packages != nil {
		return r.replayGo(ctx, packages, traces)
	}
	files := 1
	for files < len(operands)-1 && input.NamesModels(operands[files]) {
		files++
	}
	if err := r.open(operands[:files]); err != nil {
		return exit.BadInput, err
	}
	r.traces = input.Traces(operands[files:])
	for _, t := range r.traces {
		owns := func(f input.File) bool { return input.TracesOf(f.Key(), !r.several, []input.File{t}) != nil }
		if t.Within == "" && !slices.ContainsFunc(r.files, owns) {
			return exit.BadInput, fmt.Errorf("%s is named for none of the files: with several, a trace of model.pl is named model.pl.trace, model.trace or model.2.trace", t.Name)
		}
	}
	read := input.Read
	if !r.several && len(r.traces) > 0 && r.traces[0].Within == "" {
		read = input.ReadForOptimize
	}
	return r.each(ctx, read, "", func(s subject) error { return r.replayFile(ctx, s) })
}

func (r *replaying) replayFile(ctx context.Context, s subject) error {
	traces := input.TracesOf(s.key, !r.several, r.traces)
	if s.found && len(s.claims) == 0 && traces == nil {
		s.passOver("has no claim")
		return nil
	}
	claims := r.shard.share(s.claims)
	if len(s.claims) > 0 && len(claims) == 0 || len(s.claims) == 0 && !r.shard.takes() {
		return nil
	}
	if traces == nil {
		traces = []input.File{{}}
	}
	start := time.Now()
	var all []prove.Replayed
	var errs []error
	for _, t := range traces {
		replayed, err := r.replay(ctx, s.File, claims, t)
		if errs = append(errs, err); err == nil {
			all = append(all, replayed)
		}
	}
	var err error
	if all != nil {
		r.out.Begin(r.section(s, claims, nil, false))
		hasFirst := len(claims) == 0 || claims[0].Name == s.claims[0].Name
		if len(r.claims) == 0 && hasFirst { // so that only one shard has them
			err = r.printPrograms(all, start)
		}
		err = cmp.Or(err, r.printVerdicts(all, len(traces)))
	}
	for _, fault := range errs {
		err = cmp.Or(err, r.note(fault, s.Source.Name))
	}
	return err
}

// openTrace takes a trace with no name to be empty.
func (r *replaying) openTrace(ctx context.Context, t input.File) (syntax.Source, error) {
	if t.Err != nil || t.Name == "" {
		return syntax.Source{Data: []byte(proof.Empty())}, t.Err
	}
	return within(ctx, r.loadLimits(), t.Name, func(_ context.Context, path string) (syntax.Source, error) {
		return input.OpenTrace(path)
	})
}

// replay gives one trace a kernel of its own.
func (r *replaying) replay(ctx context.Context, file *statement.File, claims []statement.Claim, t input.File) (prove.Replayed, error) {
	text, err := r.openTrace(ctx, t)
	if err != nil {
		return prove.Replayed{}, err
	}
	var derivation io.Writer
	if r.show && r.json {
		derivation = os.Stderr
	} else if r.show {
		derivation = os.Stdout
	}
	done := guard.Time(time.Duration(r.timeout))
	defer done()
	return prove.ReplayAll(ctx, file, text, derivation, r.proveOptions(claims))
}

func (r *replaying) printPrograms(all []prove.Replayed, start time.Time) error {
	for _, replayed := range all {
		for _, p := range replayed.Programs {
			if err := r.out.PrintProgram(report.Transformed(p, start)); err != nil {
				return err
			}
		}
	}
	return nil
}

// printVerdicts prints for each claim the best that any one trace gives.
func (r *replaying) printVerdicts(all []prove.Replayed, traces int) error {
	for i := range all[0].Results {
		best := slices.MinFunc(all, func(a, b prove.Replayed) int { return compareResults(a.Results[i], b.Results[i]) })
		r.warned.Add(best.Results[i].Warnings)
		if err := r.out.PrintAbout(best.File, report.Proved(best.Results[i])); err != nil {
			return err
		}
	}
	var rejections []*trace.Rejection
	for _, replayed := range all {
		rejections = append(rejections, replayed.Rejections...)
	}
	r.out.PrintRejections(traces, rejections, len(r.claims) == 0)
	return nil
}

// compareResults puts a refutation before a proof, which can then only rest on a false assumption.
func compareResults(a, b prove.Result) int {
	order := []trace.Verdict{trace.Refuted, trace.Proved, trace.Rejected, trace.Missing}
	return cmp.Or(slices.Index(order, a.Verdict)-slices.Index(order, b.Verdict), len(a.Basis)-len(b.Basis))
}

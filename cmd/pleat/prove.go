package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
)

var proveCommand = command{
	name: "prove", operands: "FILE", least: 1, most: 1,
	proves:  true,
	summary: "Prove or refute theorems, and properties for every size of a system",
	details: `A claim is "proved" or "refuted" only once the kernel has accepted every step, and is otherwise
"unknown". A claim may depend on negation, integers, rationals, lists and sets, but on no cut or side effect.`,
	examples: []string{
		"pleat prove token_ring",
		"pleat prove token_ring --trace ring.trace",
		"pleat prove german --html german.html",
		"pleat prove lists.pl --claim reverse_twice --timeout 10s --json",
		"pleat prove - --smtlib < clauses.smt2",
	},
	setup: func(flags *pflag.FlagSet) action {
		p := proving{commonFlags: commonFlags{timeout: duration(time.Minute)}}
		flags.StringVar(&p.claim, "claim", "", "prove only the claim with this `NAME`")
		flags.StringVar(&p.trace, "trace", "", "keep the proofs and refutations in the file `OUT`, and search only for those that it lacks")
		flags.BoolVar(&p.invariant, "invariant", false, "print all of a long invariant")
		flags.BoolVar(&p.smtlib, "smtlib", false, "read FILE as SMT-LIB, and answer sat, unsat or unknown as a solver does; FILE may be -")
		p.pictures.declare(flags, "the graph of the proofs' obligations and lemmas")
		p.declare(flags, "a claim")
		return func(ctx context.Context, operands []string) (exit.Status, error) { return p.run(ctx, operands[0]) }
	},
}

type proving struct {
	commonFlags
	claim, trace string
	invariant    bool
	smtlib       bool
	pictures     pictures
	undecided    bool // some claim is unknown
}

func (p *proving) run(ctx context.Context, name string) (exit.Status, error) {
	if p.smtlib {
		return p.solve(ctx, name)
	}
	in, err := p.load(ctx, name)
	if err != nil {
		return exit.BadInput, err
	}
	prover, err := p.prepare(ctx, in, false)
	if err != nil {
		return exit.BadInput, err
	}
	out := report.NewPrinter(p.json, in, p.claim)
	out.WholeInvariant = p.invariant
	guard.Rescue(out.Abandon)
	err = p.decideAll(ctx, prover, func(result prove.Result) error {
		r := report.Proved(result)
		p.pictures.add(r, result.Warnings)
		return out.PrintAbout(prover.File(), r)
	})
	if err != nil {
		return exit.BadInput, err
	}
	if p.pictures.wanted() {
		in.File = prover.File()
		if err := p.pictures.drawProofs(ctx, in, prover, p.loadLimits().Time); err != nil {
			return exit.BadInput, err
		}
	}
	return out.Finish("")
}

// prepare checks the output files, and seals the input.
func (p *proving) prepare(ctx context.Context, in input.Input, model bool) (*prove.Prover, error) {
	if err := outfile.Check(in.Paths(), outfile.Trace(p.trace), outfile.Page(p.pictures.html), outfile.Graph(p.pictures.dot)); err != nil {
		return nil, err
	}
	done := guard.Time(p.loadLimits().Time)
	defer done()
	opts := p.proveOptions(p.claim)
	opts.Describe, opts.Model = p.invariant, model
	return prove.NewWithin(ctx, in.File, opts)
}

// decide prints the verdicts as they come.
func (p *proving) decide(ctx context.Context, prover *prove.Prover, print func(prove.Result) error) error {
	warned := screen.Warned{}
	for result, err := range guard.Each(prover.Prove(ctx), time.Duration(p.timeout)) {
		warned.Add(result.Warnings)
		if err != nil {
			return err
		}
		p.undecided = p.undecided || result.Verdict == prove.Unknown
		if err := print(result); err != nil {
			return err
		}
	}
	return nil
}

// decideAll also keeps the finished proofs, if that is asked for, however the run ends.
func (p *proving) decideAll(ctx context.Context, prover *prove.Prover, print func(prove.Result) error) error {
	if p.trace == "" {
		return p.decide(ctx, prover, print)
	}
	signal.Ignore(syscall.SIGPIPE) // so that `| head` ends the run by an error
	file, err := openTraceFile(p.trace, func(text syntax.Source) (prove.Store, error) { return prover.Resume(ctx, text) })
	if err != nil {
		return err
	}
	guard.Rescue(func(error) {
		if err := file.saveIfGrown(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	})
	err = p.decide(ctx, prover, print)
	done := guard.Time(p.loadLimits().Time) // OUT may be a pipe that nobody reads
	defer done()
	if err != nil || p.undecided || ctx.Err() != nil {
		return cmp.Or(file.saveIfGrown(), err)
	}
	return file.save()
}

func (c *commonFlags) proveOptions(claim string) prove.Options {
	return prove.Options{Claim: claim, Timeout: time.Duration(c.timeout), Memory: int64(c.memory)}
}

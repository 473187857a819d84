package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

var proveCommand = command{
	name: "prove", operands: "FILE...", least: 1, most: -1,
	proves:  true,
	summary: "Prove or refute theorems, and properties for every size of a system",
	details: `A claim is "proved" or "refuted" only once the kernel has accepted every step, and is otherwise
"unknown". A claim may depend on negation, integers, rationals, lists and sets, but on no cut or side effect.`,
	examples: []string{
		"pleat prove token_ring",
		"pleat prove token_ring --trace ring.trace",
		"pleat prove german --html german.html",
		"pleat prove lists.pl --claim reverse_twice --timeout 10s --json",
		"pleat prove models --shard 2/4 --trace traces",
		"pleat prove - --smtlib < clauses.smt2",
	},
	setup: func(flags *pflag.FlagSet) action {
		p := proving{}
		p.timeout = duration(time.Minute)
		flags.StringVar(&p.trace, "trace", "", "keep the proofs and refutations in the file or folder `OUT`, and search only for those that it lacks")
		flags.BoolVar(&p.invariant, "invariant", false, "print all of a long invariant")
		flags.BoolVar(&p.smtlib, "smtlib", false, "read FILE as SMT-LIB, and answer sat, unsat or unknown as a solver does; FILE may be -")
		p.pictures.declare(flags, "the graph of the proofs' obligations and lemmas")
		p.declareDefine(flags)
		p.declare(flags, "prove", "a claim")
		return p.run
	},
}

type proving struct {
	batch
	trace     string
	invariant bool
	smtlib    bool
	pictures  pictures
}

func (p *proving) run(ctx context.Context, operands []string) (exit.Status, error) {
	err := p.open(operands)
	if err == nil && p.smtlib {
		return p.solve(ctx, operands[0])
	}
	if err == nil && p.several {
		err = cmp.Or(outfile.CheckFolder("--trace", p.trace), p.pictures.checkFolders())
	}
	if err != nil {
		return exit.BadInput, err
	}
	p.out.WholeInvariant = p.invariant
	return p.each(ctx, input.Read, "", func(s subject) error { return p.proveFile(ctx, s) })
}

func (p *proving) proveFile(ctx context.Context, s subject) error {
	if s.found && len(s.claims) == 0 {
		s.passOver("has no claim")
		return nil
	}
	claims := p.shard.share(s.claims)
	trace, err := p.output(s, p.trace, nil, input.TraceExtension)
	if err != nil {
		return err
	}
	pictures, err := p.pictures.of(&p.batch, s, nil, outfile.Trace(trace))
	if err != nil {
		return err
	}
	if len(claims) == 0 && len(s.claims) > 0 {
		return touchTrace(trace)
	}
	prover, err := p.prepare(ctx, s.File, claims, false)
	if err != nil {
		return err
	}
	p.out.Begin(p.section(s, claims, nil, false))
	err = p.decideAll(ctx, prover, trace, func(result prove.Result) error {
		r := report.Proved(result)
		pictures.add(r, result.Warnings)
		return p.out.PrintAbout(prover.File(), r)
	})
	if err != nil || !pictures.wanted() {
		return err
	}
	s.File = prover.File()
	return pictures.drawProofs(ctx, s.Input, prover, p.loadLimits().Time)
}

// prepare seals the input.
func (p *proving) prepare(ctx context.Context, file *statement.File, claims []statement.Claim, model bool) (*prove.Prover, error) {
	done := guard.Time(p.loadLimits().Time)
	defer done()
	opts := p.proveOptions(claims)
	opts.Describe, opts.Model = p.invariant, model
	return prove.NewWithin(ctx, file, opts)
}

// decide prints the verdicts as they come.
func (p *proving) decide(ctx context.Context, prover *prove.Prover, print func(prove.Result) error) error {
	for result, err := range guard.Each(prover.Prove(ctx), time.Duration(p.timeout)) {
		p.warned.Add(result.Warnings)
		if err != nil {
			return err
		}
		if err := print(result); err != nil {
			return err
		}
	}
	return nil
}

// decideAll also keeps the finished proofs in a trace, unless its path is empty.
func (p *proving) decideAll(ctx context.Context, prover *prove.Prover, path string, print func(prove.Result) error) error {
	resume := func(text syntax.Source) (prove.Store, error) { return prover.Resume(ctx, text) }
	return p.keeping(ctx, path, resume, func(note func(trace.Verdict)) error {
		return p.decide(ctx, prover, func(result prove.Result) error {
			note(result.Verdict)
			return print(result)
		})
	})
}

// proveOptions asks for those claims, or for all if there is none.
func (c *commonFlags) proveOptions(claims []statement.Claim) prove.Options {
	return prove.Options{Claims: namesOf(claims), Timeout: time.Duration(c.timeout), Memory: int64(c.memory)}
}

package main

import (
	"context"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/systems/prove"
)

var proveCommand = command{
	name: "prove", operands: "FILE", least: 1, most: 1,
	proves:  true,
	summary: "Prove or refute theorems, and properties for every size of a system",
	details: `A claim is "proved" or "refuted" only once the kernel has accepted every step, and is otherwise
"unknown". What a claim depends on must be pure: no cut, negation or arithmetic.`,
	examples: []string{
		"pleat prove token_ring",
		"pleat prove token_ring --trace ring.trace",
		"pleat prove german --html german.html",
		"pleat prove lists.pl --claim reverse_twice --timeout 10s --json",
	},
	setup: func(flags *pflag.FlagSet) action {
		p := proving{commonFlags: commonFlags{timeout: duration(time.Minute)}}
		flags.StringVar(&p.claim, "claim", "", "prove only the claim with this `NAME`")
		flags.StringVar(&p.trace, "trace", "", "write the proofs and refutations to the file `OUT`, for replay")
		flags.BoolVar(&p.invariant, "invariant", false, "print all of a long invariant")
		p.pictures.declare(flags, "the graph of the proofs' obligations and lemmas")
		p.declare(flags, "a claim")
		return func(ctx context.Context, operands []string) (exit.Status, error) { return p.run(ctx, operands[0]) }
	},
}

type proving struct {
	commonFlags
	claim, trace string
	invariant    bool
	pictures     pictures
}

func (p *proving) run(ctx context.Context, name string) (exit.Status, error) {
	in, err := p.load(ctx, name)
	if err == nil {
		err = outfile.Check(in.Paths(), outfile.Trace(p.trace), outfile.Page(p.pictures.html), outfile.Graph(p.pictures.dot))
	}
	if err != nil {
		return exit.BadInput, err
	}
	prover, err := prove.NewWithin(ctx, in.File, p.proveOptions(p.claim))
	if err != nil {
		return exit.BadInput, err
	}
	out := report.NewPrinter(p.json, in, p.claim)
	done := progress{unknown: map[string]bool{}}
	out.WholeInvariant = p.invariant
	if p.trace != "" {
		signal.Ignore(syscall.SIGPIPE) // so that `| head` does not lose the finished proofs
	}
	var unprinted error
	for result, err := range prover.Prove(ctx) {
		for _, w := range result.Warnings {
			screen.Warn(w.Pos, w.Message)
		}
		if err != nil {
			return exit.BadInput, err
		}
		if result.Verdict == prove.Unknown {
			done.unknown[result.Claim] = true
		} else {
			done.decided = true
		}
		r := report.Proved(result)
		if unprinted = out.Print(r); unprinted != nil {
			break
		}
		p.pictures.add(r, result.Warnings)
	}
	if p.trace != "" {
		done.interrupted = ctx.Err() != nil || unprinted != nil
		if err := p.saveTrace(ctx, in.File, prover, done); err != nil {
			return exit.BadInput, err
		}
	}
	if unprinted != nil {
		return exit.BadInput, unprinted
	}
	if p.pictures.wanted() {
		if err := p.pictures.drawProofs(ctx, in, prover); err != nil {
			return exit.BadInput, err
		}
	}
	return out.Finish("")
}

func (c *commonFlags) proveOptions(claim string) prove.Options {
	return prove.Options{Claim: claim, Timeout: time.Duration(c.timeout), Memory: int64(c.memory)}
}

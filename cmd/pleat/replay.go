package main

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

var replayCommand = command{
	name: "replay", operands: "FILE TRACE", least: 2, most: 2,
	proves:  true,
	summary: "Check a trace against a file, step by step, with no search",
	details: `The claims come from FILE, never from the trace. Each is "proved", "refuted", "rejected" (a step
breaks a rule) or "missing" (the trace does not decide it).`,
	examples: []string{
		"pleat replay token_ring ring.trace",
		"pleat replay lists.pl lists.trace --claim reverse_twice --show",
	},
	setup: func(flags *pflag.FlagSet) action {
		var common commonFlags
		claim := flags.String("claim", "", "report only the claim with this `NAME`")
		shown := flags.Bool("show", false, "print each step and the clauses that result, with their measures")
		common.declare(flags, "the trace")
		return func(ctx context.Context, operands []string) (exit.Status, error) {
			in, err := common.load(ctx, operands[0])
			if err != nil {
				return exit.BadInput, err
			}
			text, err := input.OpenTrace(operands[1])
			if err != nil {
				return exit.BadInput, err
			}
			var derivation io.Writer
			if *shown && common.json {
				derivation = os.Stderr
			} else if *shown {
				derivation = os.Stdout
			}
			out := report.NewPrinter(common.json, in, *claim)
			if trace.ConcludesProgram(text) && *claim == "" {
				if err := replayPrograms(ctx, in.File, text, derivation, common, out); err != nil {
					return exit.BadInput, err
				}
				if len(in.File.Claims) == 0 {
					return out.Finish("")
				}
				derivation = nil // it has been shown
			}
			results, rejections, err := prove.Replay(ctx, in.File, text, derivation, common.proveOptions(*claim))
			if err != nil {
				return exit.BadInput, err
			}
			if *claim == "" && len(rejections) > 0 {
				out.Reject()
			}
			for _, result := range results {
				if err := out.Print(report.Proved(result)); err != nil {
					return exit.BadInput, err
				}
			}
			if out.Status() == exit.BadInput || out.Status() == exit.Undecided {
				out.PrintRejections(rejections)
			}
			return out.Finish("")
		}
	},
}

// replayPrograms is replay for the programs that a trace concludes.
func replayPrograms(ctx context.Context, file *statement.File, text syntax.Source, derivation io.Writer, common commonFlags, out *report.Printer) error {
	start := time.Now()
	programs, rejections, err := prove.ReplayPrograms(ctx, file, text, derivation, common.proveOptions(""))
	if err != nil {
		return err
	}
	for _, p := range programs {
		if err := out.PrintProgram(report.Transformed(p, start)); err != nil {
			return err
		}
	}
	if len(rejections) > 0 {
		out.Reject()
		out.PrintRejections(rejections)
	}
	return nil
}

package main

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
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
			text, err := within(ctx, common.loadLimits(), operands[1], func(_ context.Context, path string) (syntax.Source, error) {
				return input.OpenTrace(path)
			})
			if err != nil {
				return exit.BadInput, err
			}
			var derivation io.Writer
			if *shown && common.json {
				derivation = os.Stderr
			} else if *shown {
				derivation = os.Stdout
			}
			start := time.Now()
			done := guard.Time(time.Duration(common.timeout))
			replayed, err := prove.ReplayAll(ctx, in.File, text, derivation, common.proveOptions(*claim))
			done()
			if err != nil {
				return exit.BadInput, err
			}
			if *claim != "" {
				replayed.Programs = nil
			}
			in.File = replayed.File
			out := report.NewPrinter(common.json, in, *claim)
			if *claim == "" && len(replayed.Rejections) > 0 {
				out.Reject()
			}
			return printReplayed(out, replayed, start)
		}
	},
}

func printReplayed(out *report.Printer, replayed prove.Replayed, start time.Time) (exit.Status, error) {
	for _, p := range replayed.Programs {
		if err := out.PrintProgram(report.Transformed(p, start)); err != nil {
			return exit.BadInput, err
		}
	}
	warned := screen.Warned{}
	for _, result := range replayed.Results {
		warned.Add(result.Warnings)
		if err := out.Print(report.Proved(result)); err != nil {
			return exit.BadInput, err
		}
	}
	if out.Status() == exit.BadInput || out.Status() == exit.Undecided {
		out.PrintRejections(replayed.Rejections)
	}
	return out.Finish("")
}

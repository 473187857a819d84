package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
)

var optimizeCommand = command{
	name: "optimize", operands: "FILE NAME/ARITY", least: 2, most: 2,
	proves:  true,
	summary: "Rewrite a predicate by deforestation, tupling and specialisation",
	details: `Prints a Prolog program in which the predicate has the same answers, though their order and how
often each comes can change. The kernel checks every step. A goal that cannot be unfolded, such
as a test, arithmetic or a predicate with a cut, stays in place. If nothing changes, it says why.`,
	examples: []string{
		"pleat optimize lists.pl double_append/4 > fast.pl",
		"pleat optimize lists.pl double_append/4 --trace fast.trace",
	},
	setup: func(flags *pflag.FlagSet) action {
		var common commonFlags
		out := flags.String("trace", "", "add the steps to the file `OUT`, for replay")
		common.declareDefine(flags)
		common.declare(flags, "the predicate")
		return func(ctx context.Context, operands []string) (exit.Status, error) {
			start := time.Now()
			p, err := parseIndicator(operands[1])
			if err != nil {
				return exit.BadInput, err
			}
			in, err := common.loadWith(ctx, input.ReadForOptimize, operands[0])
			if err == nil {
				err = common.defines.Unused(in.Source.Name)
			}
			if err == nil {
				err = outfile.Check(in.Paths(), outfile.Trace(*out))
			}
			if err != nil {
				return exit.BadInput, err
			}
			result, err := common.optimize(ctx, in.File, p, *out)
			if err != nil {
				return exit.BadInput, err
			}
			if common.json {
				r := report.Transformed(result, start)
				r.Program, r.Unchanged = result.Text, result.Unchanged
				err = show.JSON(os.Stdout, r)
			} else {
				_, err = os.Stdout.WriteString(result.Text)
			}
			if err == nil && result.Unchanged != "" {
				fmt.Fprintln(os.Stderr, screen.PrintableLines(syntax.Format(p.Indicator())+" is unchanged: "+result.Unchanged))
			}
			return exit.Success, err
		}
	},
}

// optimize adds the steps to the trace at path, unless that is empty.
func (c *commonFlags) optimize(ctx context.Context, file *statement.File, p term.Functor, path string) (result prove.Program, err error) {
	done := guard.Time(time.Duration(c.timeout))
	defer done()
	if path == "" {
		return prove.Optimize(ctx, file, p, c.proveOptions(nil))
	}
	out, err := openTraceFile(path, func(text syntax.Source) (store prove.Store, err error) {
		result, store, err = prove.OptimizeInto(ctx, file, p, text, c.proveOptions(nil))
		return store, err
	})
	done()
	if err != nil {
		return result, err
	}
	return result, out.save()
}

// parseIndicator reads Name/Arity, or Name//Arity for a grammar rule.
func parseIndicator(text string) (term.Functor, error) {
	parsed, _ := syntax.Parse(syntax.Pos{}, text, nil)
	for slash, hidden := range map[term.Atom]int{"/": 0, "//": 2} {
		if parts, ok := term.As(parsed.Term, slash, 2); ok {
			name, isAtom := parts.Arg(0).(term.Atom)
			if arity, isInt := parts.Arg(1).(term.Int); isAtom && isInt && arity >= 0 && arity <= math.MaxInt32-2 {
				return term.Functor{Name: name, Arity: int(arity) + hidden}, nil
			}
		}
	}
	return term.Functor{}, fmt.Errorf("pleat optimize: expected NAME/ARITY, such as append/3, but found %q", text)
}

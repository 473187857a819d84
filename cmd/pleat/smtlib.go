package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// solve is prove --smtlib. Whatever happens, a verifier finds one answer on standard
// output, and the status is 0 unless that is an error.
func (p *proving) solve(ctx context.Context, name string) (exit.Status, error) {
	if p.json || p.pictures.wanted() {
		return exit.BadInput, errors.New("pleat prove: --smtlib prints only a solver's answer, so it does not go with --json, --html or --dot")
	}
	if p.several || p.shard.n > 0 || p.sarif != "" {
		return exit.BadInput, errors.New("pleat prove: --smtlib gives one answer, so it does not go with several files, --shard or --sarif")
	}
	var out answerer
	exit.AnswerAnyhow()
	guard.Rescue(func(error) { out.say("unknown\n") })
	err := p.answer(ctx, name, &out)
	switch {
	case err == nil:
		return exit.Success, nil
	case budget.IsLimit(err):
		fmt.Fprintln(os.Stderr, screen.PrintableLines(err.Error()))
		return exit.Success, out.say("unknown\n")
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return exit.BadInput, errors.Join(err, out.say(smtError(cause)))
}

func (p *proving) answer(ctx context.Context, name string, out *answerer) error {
	in, err := within(ctx, p.loadLimits(), name, input.ReadScript)
	if err != nil {
		return err
	}
	claims, err := in.File.Select(p.claims...)
	if err := cmp.Or(err, p.defines.Unused(name), outfile.Check(in.Paths(), outfile.Trace(p.trace))); err != nil {
		return err
	}
	script := in.File.Script
	prover, err := p.prepare(ctx, in.File, claims, script.AsksModel)
	if err != nil {
		return err
	}
	return p.decideAll(ctx, prover, p.trace, func(r prove.Result) error {
		if r.Verdict == prove.Unknown {
			fmt.Fprintln(os.Stderr, screen.PrintableLines(r.Reason))
		}
		return out.say(solverAnswer(script, r))
	})
}

func solverAnswer(script statement.Script, r prove.Result) string {
	answer := "unknown\n"
	if r.Verdict != prove.Unknown {
		answer = "unsat\n"
		if (r.Verdict == trace.Proved) != script.Queries {
			answer = "sat\n"
		}
	}
	switch {
	case !script.AsksModel:
		return answer
	case r.Model != "":
		return answer + r.Model
	case r.Verdict == trace.Proved:
		return answer + smtError("model is not available: the proof has no invariants that SMT-LIB can express")
	}
	return answer + smtError("model is not available")
}

func smtError(message string) string {
	return `(error "` + strings.ReplaceAll(screen.Printable(message), `"`, `""`) + "\")\n"
}

// An answerer prints only the first answer, since the guard may give one beside the search.
type answerer struct{ once sync.Once }

func (a *answerer) say(text string) (err error) {
	a.once.Do(func() { _, err = os.Stdout.WriteString(text) })
	return err
}

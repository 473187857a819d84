package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"
	terminal "golang.org/x/term"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
)

var queryCommand = command{
	name: "query", operands: "FILE... GOAL", least: 1, most: -1,
	summary: "Load files and print the answers to a goal",
	details: `Each answer is one line: its bindings, or "true". Variables that start with _ are not shown.
With no answer it prints "false" and exits with 1.`,
	examples: []string{
		`pleat query graph.pl 'path(a, X)'`,
		`pleat query rules.pl facts.pl 'path(_, _)' --count`,
		`pleat query token_ring 'init(Ring)' --limit 3`,
		`pleat query graph.pl 'path(a, c)' --why`,
		`pleat query rules.pl 'path(X, Y)' --facts edge.csv --format csv`,
	},
	setup: func(flags *pflag.FlagSet) action {
		var q query
		flags.BoolVar(&q.count, "count", false, "print only the number of answers")
		flags.Var(&q.limit, "limit", "stop after `N` answers")
		flags.BoolVar(&q.why, "why", false, "print each answer's proof, or why there is none")
		flags.BoolVar(&q.residual, "residual", false, "print the residual program behind each undefined answer")
		flags.BoolVar(&q.profile, "profile", false, "rank predicates by time, subgoals, answers and memory, on standard error")
		q.declareTables(flags)
		q.declareDefine(flags)
		q.declare(flags, "the query")
		return q.run
	},
}

type query struct {
	commonFlags
	tableFlags
	count, why, residual, profile bool
	limit                         number
}

func (q *query) run(ctx context.Context, operands []string) (exit.Status, error) {
	files, goal := operands[:len(operands)-1], operands[len(operands)-1]
	if len(files) == 0 {
		if _, err := input.Open(goal); err == nil {
			return exit.BadInput, fmt.Errorf("pleat query: a goal must follow the file, as in: pleat query %s 'p(X)'", goal)
		}
	}
	if q.count && (q.why || q.residual) {
		return exit.BadInput, errors.New("pleat query: --count prints no answer for --why or --residual to explain")
	}
	if q.separator != 0 && (q.json || q.why || q.residual) {
		return exit.BadInput, errors.New("pleat query: --format prints a table, which has no place for --json, --why or --residual")
	}
	if q.profile && (q.why || q.residual) {
		return exit.BadInput, errors.New("pleat query: with --why or --residual, --profile would measure the interpreter that explains")
	}
	if err := q.checkTableFlags(files); err != nil {
		return exit.BadInput, err
	}
	ctx, release := budget.Watch(ctx, q.limits())
	defer release()
	progress := screen.NewProgress()
	defer progress.Clear()
	buffer := bufio.NewWriterSize(os.Stdout, 1<<16)
	options := engine.Options{Output: buffer, Memory: engineShare(int64(q.memory)), Why: q.why || q.residual, Profile: q.profile, Rewrite: q.defines.Rewriter()}
	options.Tests = strings.Contains(goal, "run_tests")
	if terminal.IsTerminal(int(os.Stdout.Fd())) {
		options.Output = progress.Above(os.Stdout)
	}
	if progress.Visible() {
		options.Progress = progress.Tables
	}
	options.Defining = func(p syntax.Predicate) error { return q.tables.RefuseHiding(p) }
	options.Warn = func(at syntax.Pos, message string) { progress.Clear(); screen.Warn(at, message) }
	options.ErrorOutput = progress.Above(screen.WriterFunc(func(text []byte) (int, error) {
		buffer.Flush() // to keep the two streams in order; the last Flush reports a failure
		return os.Stderr.Write(text)
	}))
	answers := options.Output
	if q.json || q.separator != 0 { // standard output has nothing but the answers
		options.Output = options.ErrorOutput
	}
	e := engine.New(options)
	defer e.Close()
	if q.profile {
		report := sync.OnceFunc(func() { q.writeProfile(progress.Above(os.Stderr), e) })
		defer guard.Rescue(func(error) { report() })()
		defer report()
	}
	done := guard.Time(time.Duration(q.timeout))
	s, err := exit.BadInput, q.loadFacts(ctx, e, options.Warn) // first, so that directives see them
	if err == nil {
		err = q.loadPrograms(ctx, e, files, options.Warn)
	}
	if err == nil {
		s, err = q.answer(ctx, e, answers, goal)
	}
	done()
	if halt, ok := errors.AsType[*engine.HaltError](err); ok {
		s, err = exit.Status(halt.Status), nil
	}
	return s, cmp.Or(err, buffer.Flush())
}

func (q *query) loadPrograms(ctx context.Context, e *engine.Engine, files []string, warn func(syntax.Pos, string)) error {
	for _, name := range files {
		err := input.Consult(ctx, e, name)
		if _, halted := errors.AsType[*engine.HaltError](err); halted { // a script is owed the warnings too
			return cmp.Or(q.tables.WarnOfNearMisses(ctx, e, warn), err)
		} else if err != nil {
			return err
		}
	}
	if err := q.defines.Unused(cmp.Or(strings.Join(files, " or "), "the empty program")); err != nil || len(files) == 0 {
		return err
	}
	return q.tables.WarnOfNearMisses(ctx, e, warn)
}

func (q *query) answer(ctx context.Context, e *engine.Engine, out io.Writer, goal string) (exit.Status, error) {
	e.Untrack()
	rows, err := e.Ask(ctx, goal)
	if err != nil {
		return exit.BadInput, err
	}
	defer rows.Close()
	printer := show.NewAnswers(out, e, rows, show.Form{JSON: q.json, Count: q.count, Why: q.why, Residual: q.residual, Separator: q.separator})
	var answers uint64
	for (q.limit == 0 || answers < uint64(q.limit)) && rows.Next() {
		answers++
		if q.count {
			continue
		}
		if err := printer.Print(ctx); err != nil {
			return exit.BadInput, err
		}
	}
	if err := rows.Err(); err != nil {
		return exit.BadInput, err
	}
	if answers == 0 {
		return exit.Falsified, printer.End(ctx, answers)
	}
	if err := rows.Close(); err != nil { // of a cleanup that --limit has brought forward
		return exit.BadInput, err
	}
	return exit.Success, printer.End(ctx, answers)
}

// writeProfile has nowhere to report that standard error has failed.
func (q *query) writeProfile(out io.Writer, e *engine.Engine) {
	write := show.Profile
	if q.json {
		write = show.ProfileJSON
	}
	_ = write(out, e.Profile())
}

// engineShare leaves some of a limit on the process to the command itself, so that the engine makes room before the limit is reached.
func engineShare(limit int64) int64 { return limit - min(limit/4, 4<<20) }

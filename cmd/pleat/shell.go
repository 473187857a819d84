package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	terminal "golang.org/x/term"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/shell"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/transform/statement"
)

var shellCommand = command{
	name: "shell", operands: "[FILE]", most: 1,
	proves: true, queries: true,
	summary: "Run queries, and prove or transform step by step, at a prompt",
	details: `A line is a query (?- GOAL), a step of a trace, or a command such as auto, undo or save.
Type "help" there for the list. From a pipe it prints no prompts, and the exit status tells how it went.`,
	examples: []string{
		"pleat shell lists.pl",
		"pleat shell token_ring",
		"pleat shell lists.pl < steps.txt",
	},
	setup: func(flags *pflag.FlagSet) action {
		c := &console{query: query{commonFlags: commonFlags{timeout: duration(time.Minute)}, limit: 20}}
		flags.Var(&c.query.limit, "limit", "stop a query after `N` answers; 0 for never")
		flags.Var(&c.query.timeout, "timeout", "give up on a query or a search after this `DURATION`; 0 for never")
		flags.Var(&c.query.memory, "memory", "give up on a query or a search past this `SIZE` of memory, such as 512M or 4G")
		return c.run
	},
}

// A console connects a shell to the standard streams, the engine and the disk.
type console struct {
	query       query
	interactive bool
	in          input.Input
	engine      *engine.Engine
	shell       *shell.Shell
	status      exit.Status // of the lines so far
	unrunnable  error       // why the engine does not have the file
	unwritten   error       // why some output was lost
}

func (c *console) run(ctx context.Context, operands []string) (exit.Status, error) {
	c.interactive = terminal.IsTerminal(int(os.Stdin.Fd())) && terminal.IsTerminal(int(os.Stdout.Fd()))
	c.engine = engine.New(engine.Options{Output: c.stream(os.Stdout), ErrorOutput: c.stream(os.Stderr), Memory: int64(c.query.memory), Warn: screen.Warn})
	defer c.engine.Close()
	if err := c.load(ctx, operands); err != nil {
		return exit.BadInput, err
	}
	c.shell = shell.New(c.in.File, shell.Options{
		Out: screen.WriterFunc(c.print), Interactive: c.interactive, Limits: c.query.limits(),
		Query: c.ask, Save: c.save,
	})
	if c.interactive {
		guard.Dismiss()
		return c.prompt(context.WithoutCancel(ctx)) // Ctrl-C is for one line, not for the shell
	}
	return c.pipe(ctx)
}

func (c *console) load(ctx context.Context, operands []string) (err error) {
	if len(operands) == 0 {
		c.in.File, err = statement.New("shell", nil, nil)
		return err
	}
	if c.in, err = c.query.load(ctx, operands[0]); err != nil {
		return err
	}
	ctx, release := budget.Watch(ctx, c.query.loadLimits())
	defer release()
	err = c.in.Consult(ctx, c.engine)
	if _, halted := errors.AsType[*engine.HaltError](err); halted { // as a script's main goal does
		return nil
	}
	if _, refused := errors.AsType[*syntax.Error](err); refused && c.in.File.Translated() { // it can still be proved
		c.unrunnable, err = err, nil
	}
	return err
}

// stream is where a program writes. While its file is loaded, nobody has asked it to control the terminal.
func (c *console) stream(w io.Writer) io.Writer {
	return screen.WriterFunc(func(text []byte) (int, error) {
		if c.shell == nil {
			return screen.Harmless(w).Write(text)
		}
		return w.Write(text)
	})
}

// print writes for the shell, whose lines have users' names in them. It keeps the first failure.
func (c *console) print(text []byte) (int, error) {
	_, err := os.Stdout.WriteString(screen.PrintableLines(string(text)))
	c.unwritten = cmp.Or(c.unwritten, err)
	return len(text), err
}

// ask prints the answers to a goal as `pleat query` does.
func (c *console) ask(ctx context.Context, goal string) error {
	if c.unrunnable != nil {
		return fmt.Errorf("queries cannot run on this file: %w", c.unrunnable)
	}
	var answers uint64
	counter := screen.WriterFunc(func(line []byte) (int, error) { answers++; return os.Stdout.Write(line) })
	s, err := c.query.answer(ctx, c.engine, counter, goal)
	if _, halted := errors.AsType[*engine.HaltError](err); halted {
		return shell.ErrQuit
	}
	if err != nil {
		return err
	}
	c.status = c.status.And(s)
	if s == exit.Success && answers == uint64(c.query.limit) {
		fmt.Fprintf(os.Stderr, "%% stopped after %s; --limit changes that\n", screen.Count(answers, "answer"))
	}
	return nil
}

// save replaces nothing but a trace, and in a pipe not even that after a failure.
func (c *console) save(path string, steps io.WriterTo) error {
	if err := outfile.Check(c.in.Paths(), outfile.Trace(path)); err != nil {
		return err
	}
	if outfile.HasContent(path) && !c.interactive && c.status != exit.Success && c.status != exit.Falsified {
		return fmt.Errorf("%s is left as it was, since an earlier line failed", path)
	}
	return outfile.Replace(path, steps)
}

// report prints what went wrong with a line, and tells whether the shell is to end.
func (c *console) report(err error) (quit bool) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			quit = c.report(part) || quit
		}
		return quit
	}
	if err == nil || err == shell.ErrQuit {
		return err != nil
	}
	message, s := err.Error(), exit.BadInput
	if exit.After(err) == exit.Undecided || errors.Is(err, shell.ErrUndecided) {
		s = exit.Undecided
	}
	if c.interactive && strings.HasPrefix(message, inputName+":") { // the line is just above
		_, message, _ = strings.Cut(message, ": ")
	}
	fmt.Fprintln(os.Stderr, screen.PrintableLines(message))
	c.status = c.status.And(s)
	return false
}

// inputName stands for standard input in positions.
const inputName = "stdin"

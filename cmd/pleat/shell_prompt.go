package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/peterh/liner"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/engine/syntax"
)

// prompt runs the lines that a person types.
func (c *console) prompt(ctx context.Context) (exit.Status, error) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	between := make(chan os.Signal, 1) // takes a Ctrl-C that comes when no line is running
	signal.Notify(between, os.Interrupt)
	defer signal.Stop(between)

	editor := liner.NewLiner()
	defer editor.Close()
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		runes := []rune(line)
		before, completions := c.shell.Complete(string(runes[:cursor]))
		return before, completions, string(runes[cursor:])
	})
	history := openHistory(editor)
	defer history.Close()

	fmt.Println("% `?- GOAL` runs a query, `claims` shows what there is to prove, and `help` lists the rest")
	for at := (syntax.Pos{File: inputName, Line: 1}); ; at.Line++ {
		prompt := c.shell.Prompt()
		line, err := await(ctx, func() (string, error) { return editor.Prompt(prompt) })
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			c.shell.Cancel()
			continue
		case err == io.EOF && connected():
			line = "quit"
			fmt.Println(line)
		case err != nil:
			return c.rescue()
		case strings.TrimSpace(line) != "":
			editor.AppendHistory(line)
			fmt.Fprintln(history, line)
		}
		running, release := signal.NotifyContext(ctx, os.Interrupt)
		quit := c.report(c.shell.Run(running, at, line))
		release()
		if quit {
			return exit.Success, nil
		}
	}
}

// connected tells Ctrl-D from a terminal that has gone: both read as the end.
func connected() bool {
	_, err := liner.TerminalMode()
	return err == nil
}

// openHistory gives the editor the lines of earlier shells, and returns the file
// to add to. History is a convenience, so without a place for it the file is nil,
// on which every call fails harmlessly.
func openHistory(editor *liner.State) *os.File {
	cache, err := os.UserCacheDir()
	if err != nil || os.MkdirAll(filepath.Join(cache, "pleat"), 0o700) != nil {
		return nil
	}
	f, err := os.OpenFile(filepath.Join(cache, "pleat", "history"), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil
	}
	editor.ReadHistory(f)
	if f.Truncate(0) == nil { // to the latest lines, which are all that the editor keeps
		editor.WriteHistory(f)
	}
	return f
}

// rescue keeps the unsaved steps of a shell that is ended from outside.
func (c *console) rescue() (exit.Status, error) {
	steps := c.shell.Unsaved()
	if steps == nil {
		return exit.Undecided, nil
	}
	f, err := os.CreateTemp(".", "unsaved-*.trace")
	if err != nil {
		return exit.BadInput, fmt.Errorf("the unsaved steps are lost: %w", err)
	}
	_, err = steps.WriteTo(f)
	fmt.Fprintln(os.Stderr, "\nthe unsaved steps are in", f.Name())
	return exit.Undecided, errors.Join(err, f.Close())
}

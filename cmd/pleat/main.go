// Pleat runs tabled Prolog, checks one size of a protocol, proves it for every
// size, proves Go functions, and replays the proofs. Run `pleat --help` for its commands.
//
// This package has a file for each command, which declares its flags and calls
// the library. The packages under internal read the input and write the results.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/transform/statement"
)

func commands() []command {
	return []command{
		queryCommand, checkCommand, proveCommand, verifyCommand, replayCommand, optimizeCommand,
		shellCommand, claimsCommand, protocolsCommand, completionCommand(), versionCommand,
	}
}

func main() {
	ctx := guard.Signals()
	s, err := guarded(func() (exit.Status, error) { return dispatch(ctx, os.Args[1:]) })
	if err != nil {
		if s = exit.After(err); s != exit.BrokenPipe {
			report.Error(err, "", asksForJSON(os.Args[1:])) // there is nowhere to say that this failed
		}
	}
	outfile.Settle()
	os.Exit(int(s))
}

// asksForJSON looks at the arguments as they are, since the error may be that they cannot be parsed.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
}

// guarded turns a panic into an error, which has the stack only if that is asked for.
func guarded[T any](run func() (T, error)) (result T, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			more := "Please report it, with the input and what is printed with GOTRACEBACK=1 set."
			if os.Getenv("GOTRACEBACK") != "" {
				more = string(debug.Stack())
			}
			err = fmt.Errorf("pleat: internal error: %v\nThis is a fault in pleat. %s", fault, more)
		}
	}()
	return run()
}

// dispatch runs the command that the first argument names.
func dispatch(ctx context.Context, args []string) (exit.Status, error) {
	if len(args) == 0 {
		return exit.BadInput, overview(os.Stderr)
	}
	name, args := args[0], args[1:]
	switch help := []string{"help", "--help", "-h"}; {
	case slices.Contains(help, name):
		if len(args) == 0 || slices.Contains(help, args[0]) {
			return exit.Success, overview(os.Stdout)
		}
		name, args = args[0], []string{"--help"}
	case name == "--version":
		name = "version"
	}
	names := []string{"help", "--help", "--version"}
	for _, c := range commands() {
		if c.name == name {
			return c.run(ctx, args)
		}
		names = append(names, c.name)
	}
	hint := statement.Suggest(name, names)
	if _, err := input.Open(name); hint == "" && (err == nil || strings.HasPrefix(name, "-")) {
		hint = "; the command comes first, as in: pleat prove FILE --json"
	}
	return exit.BadInput, fmt.Errorf("pleat: unknown command %s%s\nRun `pleat --help` for the commands", name, hint)
}

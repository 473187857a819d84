package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/protocols"
	"github.com/pleat/pleat/transform/golang"
)

// The scripts only pass the words on to --words, so they never go stale.
//
//go:embed completion
var scripts embed.FS

var shells = []string{"bash", "fish", "zsh"}

func completionCommand() command {
	return command{
		name: "completion", operands: "SHELL", least: 1, most: -1,
		summary:  "Print the script that completes pleat's commands in bash, zsh or fish",
		details:  "It completes commands, flags, files, bundled protocols and the names of claims.",
		examples: []string{"source <(pleat completion bash)", "pleat completion fish > ~/.config/fish/completions/pleat.fish"},
		setup: func(flags *pflag.FlagSet) action {
			words := flags.Bool("words", false, "for the scripts: list what the last of some words may become")
			return func(ctx context.Context, operands []string) (exit.Status, error) {
				if *words {
					return exit.Success, printCompletions(ctx, operands)
				}
				if len(operands) > 1 || !slices.Contains(shells, operands[0]) {
					return exit.BadInput, errors.New("pleat completion: name one shell: bash, zsh or fish")
				}
				script, err := scripts.ReadFile("completion/" + operands[0])
				if err == nil {
					_, err = os.Stdout.Write(script)
				}
				return exit.Success, err
			}
		},
	}
}

// printCompletions writes "files" if the shell is to offer those too, or else "words", and then a candidate a line.
func printCompletions(ctx context.Context, words []string) error {
	last := len(words) - 1
	before, typed := words[:last], words[last]
	if flag, value, joined := strings.Cut(typed, "="); joined && strings.HasPrefix(flag, "--") {
		before, typed = append(slices.Clip(before), flag), value
	} else if typed == "=" { // bash makes a word of it
		typed = ""
	}
	candidates, files := complete(ctx, slices.DeleteFunc(slices.Clone(before), func(word string) bool { return word == "=" }), typed)
	lines := []string{"words"}
	if files {
		lines[0] = "files"
	}
	for _, word := range candidates {
		if strings.HasPrefix(word, typed) && screen.Printable(word) == word {
			lines = append(lines, word)
		}
	}
	_, err := fmt.Println(strings.Join(lines, "\n"))
	return err
}

// complete returns what may follow some words.
func complete(ctx context.Context, before []string, typed string) (candidates []string, files bool) {
	all := commands()
	if len(before) == 0 || before[0] == "help" {
		for _, c := range all {
			candidates = append(candidates, c.name)
		}
		return append(candidates, "help"), false
	}
	i := slices.IndexFunc(all, func(c command) bool { return c.name == before[0] })
	if i < 0 {
		return nil, false
	}
	c := all[i]
	flags, _ := c.flags()
	operands, pending := scan(flags, before[1:])
	switch {
	case pending != nil && pending.Name == "claim" && c.name == "verify":
		return functionNames(ctx, operands), false
	case pending != nil && pending.Name == "claim":
		return claimNames(ctx, operands), false
	case pending != nil:
		value, _ := pflag.UnquoteUsage(pending)
		return nil, value == "OUT" || value == "PATH" || value == "DIR"
	case strings.HasPrefix(typed, "-"):
		flags.VisitAll(func(f *pflag.Flag) { candidates = append(candidates, "--"+f.Name) })
		return append(candidates, "--help"), false
	case len(operands) == c.most:
		return nil, false
	case c.operands == "SHELL":
		return shells, false
	case len(operands) > 0 || c.name == "verify":
		return nil, true
	}
	return protocols.Names(), strings.Contains(c.operands, "FILE")
}

// scan returns the operands among some words, and the flag that still lacks its value, if any.
func scan(flags *pflag.FlagSet, words []string) (operands []string, pending *pflag.Flag) {
	for _, word := range words {
		name, isFlag := strings.CutPrefix(word, "--")
		switch f := flags.Lookup(name); {
		case pending != nil:
			pending = nil
		case !isFlag:
			operands = append(operands, word)
		case f != nil && f.NoOptDefVal == "":
			pending = f
		}
	}
	return operands, pending
}

// claimNames reads the first operand, which runs none of its goals. Somebody is waiting, so it has little time.
func claimNames(ctx context.Context, operands []string) (names []string) {
	if len(operands) == 0 || operands[0] == "-" {
		return nil
	}
	in, err := (&commonFlags{timeout: duration(2 * time.Second)}).load(ctx, operands[0])
	if err != nil {
		return nil
	}
	for _, c := range in.File.Claims {
		names = append(names, c.Name)
	}
	return names
}

// functionNames is like claimNames, for Go packages.
func functionNames(ctx context.Context, patterns []string) (names []string) {
	ctx, stop := context.WithTimeout(ctx, 2*time.Second)
	defer stop()
	program, err := golang.Load(ctx, ".", patterns...)
	if err != nil {
		return nil
	}
	for _, f := range program.Functions() {
		names = append(names, f.Name)
	}
	return names
}

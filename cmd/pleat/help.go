package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

func (c command) usage() string {
	return strings.TrimSpace("pleat "+c.name+" "+c.operands) + " [flags]"
}

func (c command) misuse(problem string) error {
	return fmt.Errorf("pleat %s: %s\nUsage: %s\nRun `pleat %[1]s --help` for the flags and examples", c.name, problem, c.usage())
}

func (c command) printHelp(flags *pflag.FlagSet) error {
	const noise = "[=true|false]"
	list := strings.ReplaceAll(flags.FlagUsages(), noise, strings.Repeat(" ", len(noise)))
	_, err := fmt.Printf("%s.\n\nUsage: %s\n\n%s\n\nFlags:\n%s\nExamples:\n  %s\n",
		c.summary, c.usage(), c.details, list, strings.Join(c.examples, "\n  "))
	return err
}

func overview(w io.Writer) error {
	fmt.Fprint(w, "pleat is a tabled Prolog engine, a model checker and an unfold/fold prover.\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(w, "  %-10s %s\n", c.name, c.summary)
	}
	_, err := fmt.Fprint(w, `
Examples:
  pleat check token_ring --size 5
  pleat prove token_ring --trace ring.trace
  pleat replay token_ring ring.trace

Exit status: 0 every claim holds; 1 a claim is false, or a query has no answer;
2 bad input or a rejected trace; 3 undecided.

Run "pleat COMMAND --help" for a command's flags and examples.
`)
	return err
}

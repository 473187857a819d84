package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/systems"
)

var checkCommand = command{
	name: "check", operands: "FILE", least: 1, most: 1,
	summary: "Check the properties of one finite instance of a system",
	details: `The initial states are the answers of init/1, or with --size N those of instance(N, S).
A property is a formula of CTL, LTL or the mu-calculus. It "holds" (status 0), "fails" (1), or
at a limit is "unknown" (3). A failed invariant comes with a shortest run, and failed liveness
with a run that loops. In a run, ^^^ marks what a step changed; long states have _ for the rest.`,
	examples: []string{
		"pleat check token_ring --size 5",
		"pleat check token_ring --size 100 --explore --jobs 2",
		"pleat check token_ring --size 3 --claim mutex --why",
		"pleat check token_ring --size 3 --html ring.html --dot ring.dot",
		"pleat check model.pl --timeout 30s --memory 2G --json",
		"pleat check token_ring --size 3 --clauses > ring.pl && pleat query ring.pl 'verdict(Claim, V)'",
	},
	setup: func(flags *pflag.FlagSet) action {
		var c check
		var size number
		flags.Var(&size, "size", "check the instance with `N` processes")
		flags.StringVar(&c.claim, "claim", "", "check only the claim with this `NAME`")
		flags.BoolVar(&c.explore, "explore", false, "check no claim; count the reachable states and transitions")
		flags.Var(&c.jobs, "jobs", "explore on `N` cores (default all)")
		flags.BoolVar(&c.why, "why", false, "justify each verdict, as a tree of subformulas in states")
		flags.BoolVar(&c.clauses, "clauses", false, "check nothing; print the model and its properties as a tabled program")
		c.pictures.declare(flags, "a small state graph, with the counterexample marked,")
		c.declare(flags, "a claim")
		return func(ctx context.Context, operands []string) (exit.Status, error) {
			if flags.Changed("size") {
				c.size = (*int)(&size)
			}
			return c.run(ctx, operands[0])
		}
	},
}

// Each job has a machine of its own, so a slip of the finger could take all the memory.
const maxJobs = 1024

type check struct {
	commonFlags
	size                  *int
	claim                 string
	jobs                  number
	explore, why, clauses bool
	pictures              pictures
}

func (c *check) validate() error {
	switch {
	case c.jobs > maxJobs:
		return fmt.Errorf("pleat check: --jobs takes a number from 1 to %d, or 0 for all cores", maxJobs)
	case c.explore && (c.claim != "" || c.why):
		return errors.New("pleat check: --explore checks no claim, so it does not go with --claim or --why")
	case c.clauses && (c.explore || c.why || c.json || c.pictures.wanted()):
		return errors.New("pleat check: --clauses only prints a program, so it does not go with --explore, --why, --json, --html or --dot")
	}
	return nil
}

func (c *check) run(ctx context.Context, name string) (exit.Status, error) {
	if err := c.validate(); err != nil {
		return exit.BadInput, err
	}
	in, err := within(ctx, c.loadLimits(), name, input.ReadProgram)
	if err == nil {
		err = outfile.Check(in.Paths(), outfile.Page(c.pictures.html), outfile.Graph(c.pictures.dot))
	}
	if err != nil {
		return exit.BadInput, err
	}
	if !c.clauses {
		if in.File.Sized && c.size == nil {
			return exit.BadInput, fmt.Errorf("%s has any number of processes: check one instance with --size N, or every size with `pleat prove`", name)
		}
		return c.decide(ctx, in)
	}
	done := guard.Time(time.Duration(c.timeout))
	program, err := systems.Clauses(in.File, c.claim, systems.Options{Size: c.size})
	done()
	if in.File.Legend != "" {
		program = "% A state is " + in.File.Legend + ".\n" + program
	}
	if err == nil {
		_, err = os.Stdout.WriteString(program)
	}
	return exit.Success, err
}

func (c *check) decide(ctx context.Context, in input.Input) (exit.Status, error) {
	progress := screen.NewProgress()
	defer progress.Clear()
	stderr := screen.Harmless(progress.Above(os.Stderr))
	opts := systems.Options{
		Size: c.size, Timeout: time.Duration(c.timeout), Memory: int64(c.memory), Jobs: int(c.jobs), Why: c.why,
		Engine: engine.Options{
			Output: stderr, ErrorOutput: stderr, Memory: int64(c.memory),
		},
	}
	if progress.Visible() {
		opts.Progress = progress.States
	}
	results := systems.Check(ctx, in.File, c.claim, opts)
	if c.explore {
		results = func(yield func(systems.Result, error) bool) { yield(systems.Explore(ctx, in.File, opts)) }
	}
	out := report.NewPrinter(c.json, in, c.claim)
	if !c.explore {
		guard.Rescue(out.Abandon)
	}
	warned := screen.Warned{}
	for result, err := range guard.Each(results, time.Duration(c.timeout)) {
		r := report.Checked(result)
		progress.Clear()
		if err == nil {
			err = out.Print(r)
		}
		warned.Add(result.Warnings)
		if err != nil {
			return exit.BadInput, err
		}
		c.pictures.add(r, result.Warnings)
	}
	if c.pictures.wanted() {
		if err := c.pictures.drawChecks(ctx, in, opts, c.loadLimits().Time); err != nil {
			return exit.BadInput, err
		}
	}
	if c.size != nil {
		return out.Finish(fmt.Sprint(" at size ", *c.size))
	}
	return out.Finish("")
}

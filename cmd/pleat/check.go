package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
)

var checkCommand = command{
	name: "check", operands: "FILE...", least: 1, most: -1,
	summary: "Check the properties of one finite instance of a system",
	details: `The initial states are the answers of init/1, or with --size N those of instance(N, S).
A property is a formula of CTL, LTL or the mu-calculus. It "holds" (status 0), "fails" (1), or
at a limit is "unknown" (3). A failed invariant comes with a shortest run, and failed liveness
with a run that loops. In a run, ^^^ marks what a step changed; long states show only that.`,
	examples: []string{
		"pleat check token_ring --size 5",
		"pleat check token_ring --size 100 --explore --jobs 2",
		"pleat check token_ring --size 500 --simulate --depth 1000 --seed 7 --timeout 10s",
		"pleat check token_ring --size 3 --claim mutex --why",
		"pleat check token_ring --size 3 --html ring.html --dot ring.dot",
		"pleat check models --size 2..4 --sarif pleat.sarif",
		"pleat check model.pl --define 'quorum(2)' --shard 1/4",
		"pleat check model.pl --timeout 30s --memory 2G --json",
		"pleat check token_ring --size 3 --clauses > ring.pl && pleat query ring.pl 'verdict(Claim, V)'",
	},
	setup: func(flags *pflag.FlagSet) action {
		var c check
		flags.Var(&c.sizes, "size", "check the instance with `N` processes, or each from M to N if given as M..N")
		flags.BoolVar(&c.explore, "explore", false, "check no claim; count the reachable states and transitions")
		flags.BoolVar(&c.symmetry, "symmetry", false, "visit one state of each orbit of a .cub model's processes")
		flags.BoolVar(&c.noSymmetry, "no-symmetry", false, "ignore the symmetric directive, and visit every state")
		c.part.declare(flags)
		flags.Var(&c.jobs, "jobs", "explore on `N` cores (default all)")
		flags.BoolVar(&c.why, "why", false, "justify each verdict, as a tree of subformulas in states")
		flags.BoolVar(&c.clauses, "clauses", false, "check nothing; print the model and its properties as a tabled program")
		c.pictures.declare(flags, "a small state graph, with the counterexample marked,")
		c.declareDefine(flags)
		c.declare(flags, "check", "a claim")
		return c.run
	},
}

// Each job has a machine of its own, so a slip of the finger could take all the memory.
const maxJobs = 1024

type check struct {
	batch
	sizes                 sizes
	jobs                  number
	explore, why, clauses bool
	symmetry, noSymmetry  bool
	part                  partial
	pictures              pictures
}

func (c *check) validate() error {
	switch {
	case c.jobs > maxJobs:
		return fmt.Errorf("pleat check: --jobs takes a number from 1 to %d, or 0 for all cores", maxJobs)
	case c.explore && (len(c.claims) > 0 || c.why):
		return errors.New("pleat check: --explore checks no claim, so it does not go with --claim or --why")
	case c.symmetry && c.noSymmetry:
		return errors.New("pleat check: --symmetry does not go with --no-symmetry")
	case c.clauses && (c.explore || c.why || c.json || c.pictures.wanted()):
		return errors.New("pleat check: --clauses only prints a program, so it does not go with --explore, --why, --json, --html or --dot")
	case c.clauses && (c.several || c.sizes.several() || c.shard.n > 0 || c.sarif != ""):
		return errors.New("pleat check: --clauses prints one program, so it does not go with several files or sizes, --shard or --sarif")
	case c.several || c.sizes.several():
		return c.pictures.checkFolders()
	}
	return nil
}

func (c *check) run(ctx context.Context, operands []string) (exit.Status, error) {
	if err := cmp.Or(c.open(operands), c.validate(), c.part.prepare(c)); err != nil {
		return exit.BadInput, err
	}
	scope := ""
	if c.sizes.several() {
		scope = " at sizes " + c.sizes.String()
	} else if c.sizes.given {
		scope = " at size " + c.sizes.String()
	}
	return c.each(ctx, input.ReadProgram, scope, func(s subject) error { return c.checkFile(ctx, s) })
}

// checkFile takes each size in turn, also after one at which a claim fails: the shards could not tell each other of that.
func (c *check) checkFile(ctx context.Context, s subject) error {
	sizes := c.sizes
	if s.found { // a folder may mix theorems, finite systems and parameterized ones
		defines := func(name term.Atom, arity int) bool { return s.File.Defines(term.Functor{Name: name, Arity: arity}) }
		isProperty := func(c statement.Claim) bool { return c.Kind == statement.Property }
		if !slices.ContainsFunc(s.claims, isProperty) && !(c.explore && (defines("trans", 2) || defines("trans", 3))) {
			s.passOver("has no property")
			return nil
		}
		if !defines("instance", 2) {
			sizes.given, sizes.most = false, sizes.least
		}
	}
	switch {
	case c.clauses:
		return c.printClauses(s)
	case s.File.Sized && !sizes.given:
		return fmt.Errorf("%s has any number of processes: check one instance with --size N, or every size with `pleat prove`", s.Source.Name)
	case len(s.claims) == 0 && !c.explore:
		_, err := s.File.Select() // says that there is none
		return err
	}
	stopped := false
	for size := range sizes.all() {
		if stopped {
			return fmt.Errorf("%s: %w before size %d", s.Source.Name, budget.Err(ctx), *size)
		}
		if claims, mine := c.share(s); mine {
			err := c.decide(ctx, s, c.section(s, claims, size, sizes.several()))
			if err := c.note(err, s.Source.Name); err != nil {
				return err
			}
		}
		stopped = ctx.Err() != nil
	}
	return nil
}

// share deals the jobs of one size. It returns the claims that fall to this shard, and whether any job does.
func (c *check) share(s subject) (claims []statement.Claim, mine bool) {
	if c.explore {
		return nil, c.shard.takes()
	}
	if c.part.simulate { // every shard takes every claim, with walks of its own
		c.shard.dealt++
		return s.claims, true
	}
	claims = c.shard.share(s.claims)
	return claims, len(claims) > 0
}

func (c *check) printClauses(s subject) error {
	opts := systems.Options{Claims: c.claims}
	if c.sizes.given {
		opts.Size = new(int(c.sizes.least))
	}
	done := guard.Time(time.Duration(c.timeout))
	program, err := systems.Clauses(s.File, "", opts)
	done()
	if s.File.Legend != "" {
		program = "% A state is " + s.File.Legend + ".\n" + program
	}
	if err == nil {
		_, err = os.Stdout.WriteString(program)
	}
	return err
}

func (c *check) decide(ctx context.Context, s subject, section report.Section) error {
	var oneOfSizes *int
	if c.sizes.several() {
		oneOfSizes = section.Size
	}
	pictures, err := c.pictures.of(&c.batch, s, oneOfSizes)
	if err != nil {
		return err
	}
	progress := screen.NewProgress()
	defer progress.Clear()
	stderr := screen.Harmless(progress.Above(os.Stderr))
	opts := systems.Options{
		Size: section.Size, Claims: namesOf(section.Claims), Timeout: time.Duration(c.timeout), Memory: int64(c.memory), Jobs: int(c.jobs), Why: c.why,
		Symmetry: c.symmetry, NoSymmetry: c.noSymmetry,
		Engine: engine.Options{
			Output: stderr, ErrorOutput: stderr, Memory: int64(c.memory),
		},
	}
	c.part.limit(&opts, c.shard)
	if progress.Visible() {
		opts.Progress = progress.States
	}
	results := systems.Check(ctx, s.File, "", opts)
	if c.explore {
		results = func(yield func(systems.Result, error) bool) { yield(systems.Explore(ctx, s.File, opts)) }
	}
	c.out.Begin(section)
	for result, err := range guard.Each(results, time.Duration(c.timeout)) {
		r := report.Checked(result)
		progress.Clear()
		if err == nil {
			err = c.out.Print(r)
		}
		c.warned.Add(result.Warnings)
		if err != nil {
			return err
		}
		pictures.add(r, result.Warnings)
	}
	if pictures.wanted() {
		return pictures.drawChecks(ctx, s.Input, opts, c.loadLimits().Time)
	}
	return nil
}

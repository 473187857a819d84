package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/systems"
)

// partial holds the flags with which check looks at only some of the runs.
type partial struct {
	flags       *pflag.FlagSet
	depth, seed number
	simulate    bool
}

// simulationTime is the default timeout of a simulation. With none, the first claim that is true would keep the others waiting for ever.
const simulationTime = 30 * time.Second

func (p *partial) declare(flags *pflag.FlagSet) {
	p.flags = flags
	flags.Var(&p.depth, "depth", fmt.Sprintf("look only at runs of at most `N` steps (default all, or %d with --simulate)", systems.DefaultDepth))
	flags.BoolVar(&p.simulate, "simulate", false, fmt.Sprintf("take random walks and keep no states, until --timeout (default %v)", simulationTime))
	flags.Var(&p.seed, "seed", "take the walks that the number `K` stands for (default 0)")
}

// prepare refuses the flags that do not go with these, and gives a simulation its timeout.
func (p *partial) prepare(c *check) error {
	switch {
	case p.flags.Changed("seed") && !p.simulate:
		return errors.New("pleat check: --seed chooses random walks, so it needs --simulate")
	case c.clauses && (p.simulate || p.flags.Changed("depth")):
		return errors.New("pleat check: --clauses only prints a program, so it does not go with --depth or --simulate")
	case p.simulate && (c.explore || c.why):
		return errors.New("pleat check: --simulate keeps no states, so it does not go with --explore or --why")
	case p.simulate && !p.flags.Changed("timeout"):
		c.timeout = duration(simulationTime)
	}
	return nil
}

func (p *partial) limit(opts *systems.Options, s shard) {
	if p.flags.Changed("depth") {
		opts.Depth = new(int(p.depth))
	}
	if p.simulate {
		opts.Simulate = &systems.Simulation{Seed: uint64(p.seed), Shard: s.k, Shards: s.n}
	}
}

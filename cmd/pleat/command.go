package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/transform/statement"
)

// An action runs a command on its operands. An error overrides the status.
type action func(ctx context.Context, operands []string) (exit.Status, error)

type command struct {
	name, operands string
	least, most    int // operands; most is -1 for any number
	summary        string
	details        string
	examples       []string
	setup          func(*pflag.FlagSet) action // declares the flags
	proves         bool
	queries        bool // as well, so that it may need all the memory
}

func (c command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	return flags, c.setup(flags)
}

func (c command) run(ctx context.Context, args []string) (exit.Status, error) {
	flags, act := c.flags()
	help := flags.BoolP("help", "h", false, "print this help")
	err := flags.ParseAll(args, func(f *pflag.Flag, value string) error {
		switch {
		case value == "": // as from a shell variable that is not set
			return fmt.Errorf("--%s needs a value that is not empty", f.Name)
		case strings.HasPrefix(value, "--") && flags.Lookup(value[2:]) != nil: // likewise, without quotes
			return fmt.Errorf("--%s needs a value, but the flag %s follows it", f.Name, value)
		case f.Changed && f.Value.Type() == "string": // a name or a path, which the second would silently replace
			return fmt.Errorf("--%s is given twice", f.Name)
		}
		return flags.Set(f.Name, value)
	})
	var unknown *pflag.NotExistError
	switch n := flags.NArg(); {
	case errors.As(err, &unknown):
		return exit.BadInput, c.misuse(err.Error() + flagHint(flags, unknown))
	case err != nil:
		return exit.BadInput, c.misuse(err.Error())
	case *help:
		return exit.Success, c.printHelp(flags)
	case n < c.least:
		return exit.BadInput, c.misuse("too few arguments")
	case c.most >= 0 && n > c.most:
		return exit.BadInput, c.misuse("unexpected argument " + flags.Arg(c.most))
	}
	if c.proves {
		budget.CollectSeldom()
	}
	if f := flags.Lookup("memory"); f != nil {
		limit := f.Value.(*byteSize)
		*limit = cmp.Or(*limit, c.defaultMemory())
		guard.Memory(int64(*limit))
	}
	s, err := act(ctx, flags.Args())
	if strict, _ := flags.GetBool("strict"); strict && err == nil && s == exit.Success && exit.Doubt() != "" {
		fmt.Fprintf(os.Stderr, "pleat %s: undecided under --strict, since %s\n", c.name, exit.Doubt())
		return exit.Undecided, nil
	}
	return s, err
}

func (c command) defaultMemory() byteSize {
	if c.proves && !c.queries {
		return byteSize(budget.ProofMemory())
	}
	return byteSize(budget.DefaultMemory())
}

// flagHint says what an unknown flag may have been meant as.
func flagHint(flags *pflag.FlagSet, unknown *pflag.NotExistError) string {
	typed := unknown.GetSpecifiedShortnames() // as in -size
	if typed == "" {
		typed = unknown.GetSpecifiedName()
	} else if '0' <= typed[0] && typed[0] <= '9' {
		return "; write -- before an argument that starts with a minus sign"
	}
	var names, owners []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	for _, other := range commands() {
		if theirs, _ := other.flags(); theirs.Lookup(typed) != nil {
			owners = append(owners, other.name)
		}
	}
	if owners != nil && flags.Lookup(typed) == nil {
		return "; it is a flag of " + strings.Join(owners, ", ")
	}
	return statement.Suggest("--"+typed, names)
}

package main

import (
	"context"
	"fmt"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/internal/budget"
)

func (c *commonFlags) loadLimits() budget.Limits {
	return budget.Limits{Time: budget.LoadingTime(time.Duration(c.timeout)), Memory: int64(c.memory)}
}

// load reads one file of any kind.
func (c *commonFlags) load(ctx context.Context, name string) (input.Input, error) {
	in, err := c.loadWith(ctx, input.Read, name)
	if err == nil {
		err = c.defines.Unused(in.Source.Name)
	}
	return in, err
}

func (c *commonFlags) loadWith(ctx context.Context, read input.Reader, name string) (input.Input, error) {
	in, err := within(ctx, c.loadLimits(), name, read)
	if err == nil {
		in.File, err = c.defines.Apply(in.File)
	}
	return in, err
}

// within returns what read makes of a file, unless a limit comes first.
func within[T any](ctx context.Context, limits budget.Limits, name string, read func(context.Context, string) (T, error)) (T, error) {
	ctx, release := budget.Watch(ctx, limits)
	defer release()
	result, err := await(ctx, func() (T, error) { return read(ctx, name) })
	if budget.IsLimit(err) {
		err = fmt.Errorf("%s: %w while the file was being read", name, err)
	}
	return result, err
}

// await returns what read does, unless ctx ends first: a read from a pipe cannot be interrupted.
func await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var result, nothing T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = guarded(read)
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nothing, budget.Err(ctx)
	}
}

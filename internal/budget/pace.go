package budget

import "context"

type paceKey struct{}

// Paced returns a context whose meters report their steps to pace, a few hundred at
// a time. By not returning, pace holds the work at a point that only the steps decide.
func Paced(ctx context.Context, pace func(steps int)) context.Context {
	return context.WithValue(ctx, paceKey{}, pace)
}

// Scaled returns a context whose meters report each step as so many, for work
// whose steps are longer than others'.
func Scaled(ctx context.Context, factor int) context.Context {
	pace := paceOf(ctx)
	return Paced(ctx, func(steps int) { pace(steps * factor) })
}

func paceOf(ctx context.Context) func(steps int) {
	if pace, ok := ctx.Value(paceKey{}).(func(int)); ok {
		return pace
	}
	return func(int) {}
}

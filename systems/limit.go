package systems

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/graph"
)

func (o Options) limits() budget.Limits {
	if o.Memory == 0 {
		return budget.Limits{Time: o.Timeout}
	}
	// With this room the engine's exact count comes first, and stops each run at the same state.
	const room = 12 << 20
	return budget.Limits{Time: o.Timeout, Memory: max(o.Memory, o.Memory+room)}
}

// timed runs work within the timeout, and turns a limit into the verdict Unknown.
func (x *exploration) timed(ctx context.Context, work func(context.Context) (Result, error)) (Result, error) {
	start := time.Now()
	ctx, release := budget.Watch(ctx, x.limits())
	defer release()
	result, err := work(ctx)
	x = x.inUse()
	if budget.IsLimit(err) {
		result, err = Result{Verdict: Unknown, Reason: x.describeLimit(err)}, nil
		x.overgrown = x.graph != nil
	} else if errors.Is(err, graph.ErrBound) {
		result, err = x.tooDeep(), nil
	}
	if thrown, ok := errors.AsType[*engine.Exception](err); ok && x.file.Words != nil {
		err = refusal(thrown, err)
	}
	result.Elapsed = time.Since(start)
	if x.graph != nil {
		result.States, result.Transitions = int64(x.graph.Len()), x.graph.Transitions()
		result.Symmetry = x.reduction()
		if x.graph.Complete() {
			result.Deadlocks = new(x.graph.Deadlocks())
		}
	}
	return result, err
}

// refusal turns refusal(Message), with which a translated model gives up, into a fault in that model.
func refusal(thrown *engine.Exception, err error) error {
	if ball, ok := term.As(thrown.Ball, "refusal", 1); ok {
		return &syntax.Error{Pos: thrown.Pos, Msg: syntax.Style{}.Format(ball.Arg(0))}
	}
	return err
}

func (x *exploration) describeLimit(err error) string {
	limit, ok := errors.AsType[*engine.LimitError](err)
	if !ok || x.file.Words != nil || x.graph != nil && x.graph.Len() > 1000 { // among so many states, or in a translation, the clause that was running says nothing
		limit = &engine.LimitError{Cause: err}
	}
	if x.graph == nil {
		return fmt.Sprintf("%v, while finding the initial states; if they do not end, %s", limit, endlessHint(x.Size))
	}
	return fmt.Sprintf("%v after %d states, with all those within %d steps of the start", limit, x.graph.Len(), x.graph.Depth())
}

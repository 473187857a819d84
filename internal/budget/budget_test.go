package budget_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/pleat/pleat/internal/budget"
)

func TestSubSpendsFromItsParent(t *testing.T) {
	outer := budget.NewMeter(t.Context()).Sub(10)
	inner := outer.Sub(4)
	if err := inner.Spend(4); err != nil {
		t.Fatalf("4 of 4 steps: %v", err)
	}
	if err := inner.Spend(1); !errors.Is(err, budget.ErrSteps) {
		t.Fatalf("5 of 4 steps: %v", err)
	}
	if err := outer.Err(); err != nil || outer.Steps() != 5 {
		t.Fatalf("the parent has spent %d of 10 steps, with the error %v", outer.Steps(), err)
	}
	if err := outer.Sub(100).Spend(6); !errors.Is(err, budget.ErrSteps) {
		t.Fatalf("a part outlasted the whole: %v", err)
	}
}

func TestMeterStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m := budget.NewMeter(ctx)
	cancel()
	if err := m.Sub(0).Spend(1000); !errors.Is(err, context.Canceled) || err.Error() != "interrupted" {
		t.Fatalf("got %v", err)
	}
}

func TestWatchNamesTheTimeLimit(t *testing.T) {
	ctx, release := budget.Watch(t.Context(), budget.Limits{Time: time.Millisecond})
	defer release()
	<-ctx.Done()
	if err := budget.Err(ctx); !errors.Is(err, context.DeadlineExceeded) || err.Error() != "the time limit of 1ms was reached" {
		t.Fatalf("got %v", err)
	}
}

func TestWatchCountsMemoryOutsideTheHeap(t *testing.T) {
	ctx, release := budget.Watch(t.Context(), budget.Limits{Memory: 1 << 30})
	defer release()
	budget.Map(2 << 30)
	defer budget.Map(-2 << 30)
	<-ctx.Done()
	if err := budget.Err(ctx); !errors.Is(err, budget.ErrMemory) || err.Error() != "the memory limit of 1024 MiB was reached" {
		t.Fatalf("got %v", err)
	}
}

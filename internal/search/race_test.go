package search

import (
	"context"
	"errors"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A plodder is a strategy that needs so many steps, and then decides or gives up.
type plodder struct {
	name    string
	fit     strategy.Fit
	needs   int
	decides bool
	delay   time.Duration // after each millisecond of steps
	spent   int
	wrote   bool
}

func (p *plodder) Start(*statement.Problem) strategy.Attempt {
	return strategy.Attempt{Fit: p.fit, Endless: p.needs == math.MaxInt, Run: p.run}
}

func (p *plodder) run(ctx context.Context, alone strategy.Turn) (o strategy.Outcome, err error) {
	for m := budget.NewMeter(ctx); p.spent < p.needs; p.spent += millisecond {
		time.Sleep(p.delay)
		if m.Spend(millisecond) != nil {
			return strategy.Outcome{Reason: p.name + " was stopped"}, nil
		}
	}
	if !p.decides {
		return strategy.Outcome{Reason: p.name + " gave up"}, nil
	}
	err = alone(func() error {
		p.wrote, o.Result = true, proof.Result{Claim: p.name, Verdict: trace.Proved}
		return nil
	})
	return o, err
}

func decide(ctx context.Context, t *testing.T, impatient bool, field ...strategy.Strategy) (strategy.Outcome, error) {
	recorder, err := proof.NewRecorder(transform.Source{})
	if err != nil {
		t.Fatal(err)
	}
	s := &Scheduler{Impatient: impatient, recorder: recorder, strategies: field}
	return s.Decide(ctx, &statement.Problem{})
}

func TestStepsDecideTheRaceAndTimeDoesNot(t *testing.T) {
	var loserSpent []int
	for _, delays := range [][2]time.Duration{{0, 0}, {200 * time.Microsecond, 0}, {0, 200 * time.Microsecond}} {
		leader := &plodder{name: "leader", fit: strategy.Made, needs: 200 * millisecond, decides: true, delay: delays[0]}
		second := &plodder{name: "second", fit: strategy.General, needs: 100 * millisecond, decides: true, delay: delays[1]}
		if _, err := decide(t.Context(), t, false, second, leader); err != nil || !second.wrote || leader.wrote {
			t.Errorf("with delays %v: %v; the leader wrote: %v", delays, err, leader.wrote)
		}
		loserSpent = append(loserSpent, leader.spent)
	}
	if loserSpent[0] != loserSpent[1] || loserSpent[0] != loserSpent[2] {
		t.Errorf("the loser was stopped after %v steps", loserSpent)
	}
}

func TestAnEasyProblemIsLeftToTheLeader(t *testing.T) {
	leader := &plodder{fit: strategy.Made, needs: headStart / 2, decides: true}
	second := &plodder{fit: strategy.General, needs: 2 * glance, decides: true}
	if _, err := decide(t.Context(), t, false, leader, second); err != nil || !leader.wrote || second.spent > glance {
		t.Errorf("%v; the second took %d steps", err, second.spent)
	}
}

func TestTheLeaderSaysWhy(t *testing.T) {
	before := runtime.NumGoroutine()
	endless := &plodder{name: "endless", fit: strategy.General, needs: math.MaxInt}
	o, err := decide(t.Context(), t, true, endless, &plodder{name: "leader", fit: strategy.Made, needs: millisecond})
	if err != nil || o.Reason != "leader gave up" || endless.spent < 1000*millisecond {
		t.Errorf("got %q, %v, after %d steps", o.Reason, err, endless.spent)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if o, err := decide(ctx, t, false, endless, &plodder{needs: math.MaxInt}); err != nil || o.Reason != "endless was stopped" {
		t.Errorf("got %q, %v", o.Reason, err)
	}
	for wait := 0; runtime.NumGoroutine() > before; wait++ {
		if wait == 5000 {
			t.Fatal("an attempt is left behind")
		}
		time.Sleep(time.Millisecond)
	}
}

type faulty struct{}

func (faulty) Start(*statement.Problem) strategy.Attempt {
	return strategy.Attempt{Run: func(context.Context, strategy.Turn) (strategy.Outcome, error) { panic(errors.ErrUnsupported) }}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("there was no panic")
		}
	}()
	decide(t.Context(), t, false, faulty{})
}

func TestARefuterNeverLeadsAndEndsAfterTheProvers(t *testing.T) {
	refuter := &plodder{name: "refuter", fit: strategy.Refutes, needs: 10 * hunt}
	o, err := decide(t.Context(), t, false, refuter, &plodder{name: "prover", fit: strategy.Possible, needs: millisecond})
	if err != nil || o.Reason != "prover gave up" || refuter.spent < longestHunt || refuter.spent > 2*longestHunt {
		t.Errorf("got %q, %v, after %d steps", o.Reason, err, refuter.spent)
	}
}

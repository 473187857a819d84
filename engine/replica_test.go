package engine_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
)

func TestOneGoroutineNeedsOneReplica(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{}, ":- dynamic p/1.\np(1). p(2).\n"), t.Context()
	outer := atFirstRow(t, e, "p(X)")
	expectAnswer(t, e, "p(X)", "[1]")
	outer.Close()
	atFirstRow(t, e, "p(2)") // never closed, but it has no choice left
	succeed(t, e.Exec(ctx, "assertz(p(3))"))
	expectAnswer(t, e, "retract(p(X))", "[1]")
	succeed(t, e.Consult(ctx, syntax.Source{Name: "policy.pl"}))
	expectAnswer(t, e, "p(X)", "[3]")
	if s := e.Stats(); s.Replicas != 1 || s.OpenRows != 0 {
		t.Errorf("there are %d replicas and %d open rows", s.Replicas, s.OpenRows)
	}
}

func TestQueriesThatWaitInGoForEachOther(t *testing.T) {
	const queries = 6
	e := loadedEngine(t, engine.Options{}, "p(1).\n")
	var met, group sync.WaitGroup
	met.Add(queries)
	succeed(t, e.Define("meet", 0, func(context.Context, engine.Args) (engine.Answers, error) {
		met.Done()
		met.Wait()
		return nil, nil
	}))
	for range queries {
		group.Go(func() { expectAnswer(t, e, `\+ meet, p(X)`, "[1]") })
	}
	group.Wait()
}

func TestTightMemoryKeepsOneReplica(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{Memory: 8 << 20}, ":- dynamic p/1, blob/1.\np(0).\n"), t.Context()
	snapshot := atFirstRow(t, e, "repeat")
	succeed(t, e.Exec(ctx, "assertz(p(1))"))
	snapshot.Close()
	const grow = "format(atom(A), '~*c~d', [50000, 0'x, ?]), assertz(blob(A))"
	for i := range 90 { // more than two replicas have room for
		succeed(t, e.Exec(ctx, grow, i))
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 20 {
				expectAnswer(t, e, "aggregate_all(count, blob(_), N)", "[90]")
				if err := e.Exec(ctx, "retract(p(X)), assertz(p(X))"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	defer atFirstRow(t, e, "repeat").Close()
	if err := e.Exec(soon(t), "assertz(p(2))"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with no room for a snapshot, a write ends with %v", err)
	}
}

func TestTheEngineOutlivesItsMemoryLimit(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{Memory: 8 << 20}, ":- dynamic p/1.\n:- table nat/1.\nnat(0).\nnat(s(X)) :- nat(X).\n"), t.Context()
	for i, goal := range []string{"nat(_), fail", "numlist(1, 100000000, L)", "findall(A, (between(1, inf, I), atom_concat(a, I, A)), _)"} {
		snapshot := atFirstRow(t, e, "repeat")
		succeed(t, e.Exec(ctx, "assertz(p(?))", i))
		snapshot.Close()
		if _, err := e.Holds(ctx, goal); !errors.Is(err, engine.ErrMemory) {
			t.Errorf("%s ends with %v", goal, err)
		}
		expectAnswer(t, e, "numlist(1, 50000, _L), aggregate_all(count, p(_), N), length(_L, _)", fmt.Sprintf("[%d]", i+1))
	}
}

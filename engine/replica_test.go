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

func TestANestedQueryWithNoRoomEnds(t *testing.T) {
	t.Parallel() // it mostly waits
	e := loadedEngine(t, engine.Options{Memory: 2 << 20}, ":- format(atom(A), '~*c', [9000, 0'x]), forall(between(1, 60, I), (atom_concat(A, I, B), assertz(blob(B)))).")
	succeed(t, e.Define("nested", 0, func(ctx context.Context, _ engine.Args) (engine.Answers, error) {
		holds, err := e.Holds(ctx, "blob(_)")
		return engine.If(holds), err
	}))
	if _, err := e.Holds(t.Context(), "nested"); !errors.Is(err, engine.ErrMemory) {
		t.Errorf("got %v", err)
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

func TestRowsDoNotWaitForALaterQuery(t *testing.T) {
	g := &gate{reached: make(chan struct{})}
	e := loadedEngine(t, engine.Options{Output: g}, "p(1). p(2).\nspin :- spin.\n")
	unbegun, err := e.Query(t.Context(), "p(X)")
	succeed(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	begun, err := e.Query(ctx, "p(X)")
	if err != nil || !begun.Next() {
		t.Fatal(err)
	}
	go e.Holds(t.Context(), "write(running), spin")
	<-g.reached
	if got := remainingIntegers(unbegun); len(got) != 2 {
		t.Errorf("the rows have %v (%v)", got, unbegun.Err())
	}
	if cancel(); begun.Next() || !errors.Is(begun.Err(), context.Canceled) {
		t.Errorf("rows that wait for their replica end with %v", begun.Err())
	}
}

// BenchmarkCheapChecks shows what a query costs besides its Prolog, and that more goroutines than processors cost nothing.
func BenchmarkCheapChecks(b *testing.B) {
	for _, each := range []int{1, 16} {
		b.Run(fmt.Sprint(each, "-per-processor"), func(b *testing.B) {
			e := engine.New(engine.Options{})
			defer e.Close()
			if err := e.Exec(b.Context(), "assertz(can(ann, read))"); err != nil {
				b.Fatal(err)
			}
			b.SetParallelism(each)
			b.ReportAllocs()
			b.RunParallel(func(pb *testing.PB) {
				for ctx := b.Context(); pb.Next(); {
					if holds, err := e.Holds(ctx, "can(?, ?)", "ann", "read"); !holds {
						b.Error(err)
					}
				}
			})
		})
	}
}

package engine_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
)

func TestStatsCount(t *testing.T) {
	h := newHost(t, engine.Options{Memory: 64 << 20}, ":- dynamic f/2.\n:- table t/2.\nt(X, Y) :- f(X, Y).\nf(a, 1). f(a, 2). f(b, 3).")
	start := h.Stats()
	h.expect("t(a, _), t(b, _)", "[]")
	rows := atFirstRow(t, h.Engine, "t(a, X)")
	if s := h.Stats(); s.Clauses != 4 || s.Predicates != 6 || s.Subgoals != 2 || s.Answers != 3 || s.Queries != 2 || s.OpenRows != 1 || s.Replicas != 1 {
		t.Errorf("after two queries: %+v", s)
	}
	rows.Close()
	if err := h.Exec(t.Context(), "assertz(f(b, ?))", "a new atom"); err != nil {
		t.Fatal(err)
	}
	h.expect("true", "[]")
	s := h.Stats()
	if s.Clauses != 5 || s.Subgoals != 1 || s.Invalidations != 1 || s.Commits != start.Commits+1 || s.Queries != 4 || s.OpenRows != 0 ||
		s.Atoms <= start.Atoms || s.Memory <= 0 || s.MemoryLimit != 64<<20 {
		t.Errorf("after a change: %+v", s)
	}
	if h.Close(); h.Stats().Queries != 4 {
		t.Errorf("after Close: %+v", h.Stats())
	}
}

func TestStatsCountEvictions(t *testing.T) {
	h := newHost(t, engine.Options{Memory: 16 << 20}, ":- table t/2.\nt(N, X) :- between(1, 10000, I), X is N + I.")
	h.expect("forall(between(1, 300, _N), once(t(_N, _)))", "[]")
	if s := h.Stats(); s.Evictions == 0 || s.Evictions+s.Subgoals != 300 {
		t.Errorf("300 subgoals leave %+v", s)
	}
}

func TestStatsDoNotWaitForAQuery(t *testing.T) {
	h, started := newHost(t, engine.Options{}, "spin :- spin."), make(chan struct{})
	h.define("started", 0, func(context.Context, engine.Args) (engine.Answers, error) {
		close(started)
		return engine.If(true), nil
	})
	ctx, cancel := context.WithCancel(t.Context())
	var query, watchers sync.WaitGroup
	query.Go(func() { h.Exec(ctx, "started, spin") })
	<-started
	for range 4 {
		watchers.Go(func() {
			if s := h.Stats(); s.Queries != 1 {
				t.Errorf("during a query: %+v", s)
			}
		})
	}
	watchers.Wait()
	cancel()
	query.Wait()
}

func TestProfileOfAQueryThatReachesALimit(t *testing.T) {
	h := newHost(t, engine.Options{Profile: true, Memory: 16 << 20}, ":- table nat/1.\nnat(0).\nnat(N) :- nat(M), N is M + 1.\nspin :- spin.")
	if _, err := h.Holds(t.Context(), "nat(_), fail"); !errors.Is(err, engine.ErrMemory) {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var query sync.WaitGroup
	query.Go(func() { h.Holds(ctx, "spin") })
	costOf := func(name term.Atom) (c engine.Cost) {
		all := h.Profile()
		if i := slices.IndexFunc(all, func(c engine.Cost) bool { return c.Predicate.Name == name }); i >= 0 {
			c = all[i]
		}
		return c
	}
	for costOf("spin").Time == 0 { // until it has been sampled
	}
	cancel()
	query.Wait()
	if c := costOf("nat"); c.Subgoals != 1 || c.Answers < 10000 || c.Memory < 8*c.Answers {
		t.Errorf("the table that was given up has %+v", c)
	}
}

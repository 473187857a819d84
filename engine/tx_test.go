package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func loadedEngine(t *testing.T, options engine.Options, text string) *engine.Engine {
	t.Helper()
	e := engine.New(options)
	t.Cleanup(func() { e.Close() })
	succeed(t, e.Consult(t.Context(), syntax.Source{Name: "policy.pl", Data: []byte(text)}))
	return e
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectAnswer(t *testing.T, e *engine.Engine, goal, want string) {
	t.Helper()
	if got := answerOf(t, e, goal); !strings.Contains(got, want) {
		t.Errorf("%s gives %s, not %s", goal, got, want)
	}
}

func soon(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

// A gate is an output whose first write tells that a query is running.
type gate struct {
	once    sync.Once
	reached chan struct{}
}

func (g *gate) Write(data []byte) (int, error) {
	g.once.Do(func() { close(g.reached) })
	return len(data), nil
}

func TestHoldsNeedsATrueAnswer(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, ":- table u/0.\nu :- tnot(u).\nadult(Age) :- {Age >= 18}.\n")
	for goal, want := range map[string]bool{
		"true": true, "fail": false, "u": false, "u ; true": true, "adult(Age)": false, "adult(20)": true, "dif(X, a)": false,
	} {
		if got, err := e.Holds(t.Context(), goal); got != want || err != nil {
			t.Errorf("%s: %v (%v)", goal, got, err)
		}
		if err := e.Exec(t.Context(), goal); (err == nil) != want || err != nil && err != engine.ErrFailed {
			t.Errorf("%s ends with %v", goal, err)
		}
	}
}

func TestExecIsAllOrNothing(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 32 << 20}, ":- dynamic p/1.\np(1). p(2).\n:- table t/1.\nt(X) :- p(X).\nspin :- spin.\n")
	const changes = "retract(p(1)), assertz(p(3)), t(3), assertz(new), nb_setval(g, 1), op(700, xfx, likes), table(p/1), "
	for _, end := range []string{"fail", "throw(oops)", "halt", "spin", "between(1, inf, I), assertz(p(f(I))), fail"} {
		ctx := t.Context()
		if end == "spin" {
			ctx = soon(t)
		}
		if e.Exec(ctx, changes+end) == nil {
			t.Errorf("%s is no error", end)
		}
		expectAnswer(t, e, "findall(_X, p(_X), Ps), setof(_X, t(_X), Ts)", "[[1,2],[1,2]]")
		expectAnswer(t, e, "current_predicate(new/0) ; nb_current(g, _) ; current_op(_, _, likes) ; predicate_property(p(_), tabled)", "no")
	}
	succeed(t, e.Exec(t.Context(), changes+"true"))
	expectAnswer(t, e, "new, nb_getval(g, G), setof(_X, t(_X), Ts), _ = (a likes b)", "[1,[2,3]]")
}

func TestUpdateIsUndone(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{}, ":- dynamic p/1.\n"), t.Context()
	ended, cancel := context.WithCancel(ctx)
	for name, end := range map[string]func(*engine.Tx){
		"a panic":          func(*engine.Tx) { panic("oops") },
		"an ignored error": func(tx *engine.Tx) { tx.Exec(ctx, "assertz(p(2)), fail") },
		"an ignored fault": func(tx *engine.Tx) { tx.Consult(ctx, syntax.Source{Data: []byte("p(3). p(")}) },
	} {
		func() {
			defer func() { recover() }()
			if e.Update(ctx, func(tx *engine.Tx) error { tx.Exec(ctx, "assertz(p(1))"); end(tx); return nil }) == nil {
				t.Errorf("%s is no error", name)
			}
		}()
		expectAnswer(t, e, "p(X)", "no")
	}
	if err := e.Update(ended, func(tx *engine.Tx) error { defer cancel(); return tx.Exec(ctx, "assertz(p(1))") }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled update ends with %v", err)
	}
	expectAnswer(t, e, "p(X)", "no")
}

func TestMisusedTransactions(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{}, ":- dynamic p/1.\np(1). p(2).\n"), t.Context()
	var kept *engine.Tx
	var rows *engine.Rows
	succeed(t, e.Update(ctx, func(tx *engine.Tx) (err error) {
		succeed(t, tx.Exec(ctx, "retract(p(1)), assertz(p(3))"))
		expectAnswer(t, e, "findall(_X, p(_X), All)", "[[1,2]]")
		if err := e.Exec(soon(t), "assertz(p(4))"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a write that waits for itself ends with %v", err)
		}
		kept = tx
		rows, err = tx.Query(ctx, "p(X)")
		return err
	}))
	if err := kept.Exec(ctx, "true"); err != engine.ErrTxDone || rows.Next() || rows.Err() != engine.ErrTxDone {
		t.Errorf("after its end, a transaction gives %v and its rows %v", err, rows.Err())
	}
	expectAnswer(t, e, "findall(_X, p(_X), All)", "[[2,3]]")
	if e.Update(ctx, func(tx *engine.Tx) error { return e.Close() }) == nil || e.Exec(ctx, "true") == nil {
		t.Error("a closed engine commits")
	}
}

func TestALongQueryHoldsNobodyUp(t *testing.T) {
	g := &gate{reached: make(chan struct{})}
	e := loadedEngine(t, engine.Options{Output: g}, ":- dynamic p/1.\nwait :- p(_) -> true ; wait.\n")
	ended := make(chan error)
	go func() {
		_, err := e.Holds(t.Context(), "write(waiting), wait")
		ended <- err
	}()
	<-g.reached
	succeed(t, e.Exec(t.Context(), "assertz(p(1))"))
	expectAnswer(t, e, "p(X)", "[1]")
	e.Close()
	if <-ended == nil {
		t.Error("the query saw a later change, or outlived its engine")
	}
}

func TestPlainQueriesChangeAtomically(t *testing.T) {
	var out bytes.Buffer
	e := loadedEngine(t, engine.Options{Output: &out}, ":- dynamic n/1.\nn(0).\nbump :- n(N), retractall(n(_)), M is N + 1, assertz(n(M)).\n")
	goals := []string{"bump", "write(x), bump", "member(X, [1, 2]), (X = 2 -> bump ; true)", "G = bump, call(G)", "n(_), bump ; fail"}
	var group sync.WaitGroup
	for _, goal := range goals {
		group.Go(func() {
			for range 100 {
				rows, err := e.Query(t.Context(), goal)
				for err == nil && rows.Next() {
				}
				if err != nil || rows.Err() != nil {
					t.Errorf("%s: %v, %v", goal, err, rows.Err())
				}
				if holds, err := e.Holds(t.Context(), "bump"); !holds {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	expectAnswer(t, e, "findall(_N, n(_N), All)", fmt.Sprintf("[[%d]]", 200*len(goals)))
	if out.Len() != 100 {
		t.Errorf("%d bytes were written", out.Len())
	}
}

func TestRowsThatWriteBesideOthers(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{}, ":- dynamic job/1, done/1.\njob(1). job(2). job(3).\n"), t.Context()
	snapshot := atFirstRow(t, e, "(X = 0 ; job(X))")
	jobs := atFirstRow(t, e, "retract(job(X))")
	expectAnswer(t, e, "findall(_X, job(_X), All)", "[[2,3]]")
	succeed(t, e.Exec(ctx, "retract(job(2))"))
	succeed(t, e.Consult(ctx, syntax.Source{Data: []byte("other.")}))
	if got := fmt.Sprint(remainingIntegers(jobs), remainingIntegers(snapshot)); got != "[3] [1 2 3]" {
		t.Errorf("the rows go on with %s", got)
	}
	unforeseen := atFirstRow(t, e, "member(G, [true, assertz(done(1))]), G")
	succeed(t, e.Exec(ctx, "assertz(job(4))"))
	if unforeseen.Next() || unforeseen.Err() != engine.ErrConflict {
		t.Errorf("a change to an old snapshot ends with %v", unforeseen.Err())
	}
	expectAnswer(t, e, "done(X)", "no")
}

func TestConsultReplaces(t *testing.T) {
	e, ctx := engine.New(engine.Options{}), t.Context()
	defer e.Close()
	files := fstest.MapFS{"roles.pl": {Data: []byte("role(admin).")}}
	consult := func(name, text string) error {
		return e.Consult(ctx, syntax.Source{Name: name, Data: []byte(text), FS: files})
	}
	succeed(t, consult("policy.pl", ":- include(roles).\n:- dynamic grant/1, spare/0.\n:- table can/1.\ncan(X) :- grant(X).\ngrant(ann).\n:- assertz(grant(bob)).\nmember(mine, _).\n"))
	succeed(t, consult("", "extra(1)."))
	succeed(t, e.Exec(ctx, "assertz(grant(cat))"))
	const state = "findall(_X, can(_X), _Xs), msort(_Xs, Can), findall(_X, member(_X, [a]), Members)"
	if consult("policy.pl", ":- op(700, xfx, may).\ncan(dan).\ncan(") == nil {
		t.Error("a syntax error is no error")
	}
	expectAnswer(t, e, state+", role(Role), \\+ spare, \\+ current_op(_, _, may)", "[[ann,bob,cat],[mine],admin]")

	succeed(t, consult("policy.pl", "can(X) :- grant(X) ; X = cat.\n"))
	succeed(t, consult("", "extra(2)."))
	expectAnswer(t, e, state+", findall(_X, extra(_X), Extra)", "[[cat,cat],[a],[1,2]]")
	expectAnswer(t, e, "role(_)", "unknown predicate role/1")
	expectAnswer(t, e, "spare", "unknown predicate spare/0")
}

func TestASnapshotOutlastsTheLogs(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{Memory: 16 << 20}, ":- dynamic p/1.\np(0).\n"), t.Context()
	snapshot := atFirstRow(t, e, "member(_, [a, b]), p(X)")
	for i := range 20 {
		succeed(t, e.Exec(ctx, "retractall(p(_)), assertz(p(?))", term.Atom(strings.Repeat("x", 50_000+i))))
	}
	if got := remainingIntegers(snapshot); len(got) != 1 || got[0] != 0 {
		t.Errorf("the snapshot has %v", got)
	}
	expectAnswer(t, e, "p(_X), atom_length(_X, N)", "[50019]")
}

func TestFilesThatAreLoadedOnce(t *testing.T) {
	var out bytes.Buffer
	e, ctx, dir := loadedEngine(t, engine.Options{Output: &out}, ""), t.Context(), t.TempDir()
	library := syntax.Source{Name: filepath.Join(dir, "library.pl"), Data: []byte(":- write(loading).\np(1).\n")}
	succeed(t, os.WriteFile(library.Name, library.Data, 0o600))
	for range 2 {
		succeed(t, e.Consult(ctx, syntax.Source{Data: fmt.Appendf(nil, ":- ensure_loaded(%v).", term.Atom(library.Name))}))
		succeed(t, e.EnsureLoaded(ctx, library))
	}
	expectAnswer(t, e, "findall(_X, p(_X), All)", "[[1]]")
	if out.String() != "loading" {
		t.Errorf("the output is %q", &out)
	}
}

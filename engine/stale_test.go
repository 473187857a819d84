package engine_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
)

// In each program ok/0 holds until the change, and then must not.
func TestNoTableOutlastsWhatItRestsOn(t *testing.T) {
	for _, c := range []struct{ program, change string }{
		{`ok :- \+ current_predicate(banned/1).`, "assertz(banned(x))"},
		{`ok :- \+ current_predicate(banned/_).`, "assertz(banned(x))"},
		{`ok :- \+ current_module(bans).`, "assertz(bans:banned(x))"},
		{`ok :- catch(\+ bans:banned(_), _, true).`, "assertz(bans:banned(x))"},
		{`ok :- catch(\+ bans:banned(_), _, true).`, "assertz(banned(x))"},
		{`ok :- tenant:open. open.`, "dynamic(tenant:open/0)"},
		{`ok :- tenant:last([a], a).`, "assertz(last(_, b))"},
		{`ok :- \+ current_op(_, _, likes).`, "op(700, xfx, likes)"},
		{`:- table n(max). n(1). n(2). ok :- findall(N, n(N), [_]).`, "untable(n/1)"},
		{`n(1). n(2). ok :- findall(N, n(N), [_, _]).`, "table(n(max))"},
		{`:- dynamic p/0. ok :- \+ predicate_property(p, tabled).`, "table(p/0)"},
		{`ok :- get_time(Now), \+ (nb_current(seen, Then), Now > Then), nb_setval(seen, Now).`, "nb_getval(seen, Then), repeat, get_time(Now), Now > Then"},
	} {
		t.Run(c.program, func(t *testing.T) {
			e := loadedEngine(t, engine.Options{}, ":- table ok/0.\n"+c.program)
			expectHolds(t, e, "ok", true)
			succeed(t, e.Exec(t.Context(), c.change))
			expectHolds(t, e, "ok", false)
		})
	}
}

const grantPolicy = ":- dynamic grant/1, seen/1.\n:- table can/1.\ncan(U) :- grant(U)."

func TestRowsThatWriteSeeNothingOfARollback(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, grantPolicy)
	rows := atFirstRow(t, e, "member(N, [1, 2]), assertz(seen(N)), (N = 1 ; can(eve))")
	err := e.Update(t.Context(), func(tx *engine.Tx) error {
		succeed(t, tx.Exec(t.Context(), "assertz(grant(eve))"))
		succeed(t, tx.Exec(t.Context(), "can(eve)"))
		return errGivenUp
	})
	if !errors.Is(err, errGivenUp) || rows.Next() {
		t.Errorf("got %v, and the answer %v", err, rows.Terms())
	}
}

func TestRowsOfATransactionSeeItsLaterChanges(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{}, grantPolicy+"\ngrant(eve)."), t.Context()
	succeed(t, e.Update(ctx, func(tx *engine.Tx) error {
		rows, err := tx.Query(ctx, "member(N, [1, 2]), can(eve)")
		succeed(t, err)
		first := rows.Next()
		succeed(t, tx.Exec(ctx, "retract(grant(eve))"))
		if second := rows.Next(); !first || second {
			t.Errorf("can(eve) is %v, and then %v", first, second)
		}
		return nil
	}))
}

func TestTablesOverGoPredicatesAreEachQuerysOwn(t *testing.T) {
	type userKey struct{}
	e := loadedEngine(t, engine.Options{}, ":- table caller/1.\ncaller(U) :- user(U).")
	succeed(t, e.Define("user", 1, func(ctx context.Context, _ engine.Args) (engine.Answers, error) {
		return engine.One(ctx.Value(userKey{})), nil
	}))
	rows := map[string]*engine.Rows{}
	for _, user := range []string{"ann", "eve"} {
		var err error
		rows[user], err = e.Query(context.WithValue(t.Context(), userKey{}, user), "repeat, caller(U)")
		succeed(t, err)
	}
	for _, user := range []string{"ann", "eve", "ann"} {
		var got string
		if !rows[user].Next() || rows[user].Scan(&got) != nil || got != user {
			t.Errorf("%s is taken for %q", user, got)
		}
	}
}

func TestUntableDeclaresNothingThatOutlastsAReload(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, ":- table ok/0.\nok.")
	succeed(t, e.Exec(t.Context(), "untable(ok/0)"))
	succeed(t, e.Consult(t.Context(), syntax.Source{Name: "policy.pl", Data: []byte(":- module(policy, [ok/0]).\nok.")}))
	expectHolds(t, e, "ok", true)
}

func TestAReloadThatEndsEarlyChangesNothing(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, "ok.")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, text := range map[context.Context]string{t.Context(): "other. :- halt. ok.", ended: ""} {
		if e.Consult(ctx, syntax.Source{Name: "policy.pl", Data: []byte(text)}) == nil {
			t.Errorf("%q has been loaded", text)
		}
		expectHolds(t, e, "ok", true)
	}
}

func TestAReloadUndoesItsOwnInitialization(t *testing.T) {
	e, files := loadedEngine(t, engine.Options{}, grantPolicy), fstest.MapFS{"shared.pl": {Data: []byte("shared.")}}
	consult := func(name, text string) {
		succeed(t, e.Consult(t.Context(), syntax.Source{Name: name, Data: []byte(text + " :- ensure_loaded(shared)."), FS: files}))
	}
	consult("a.pl", ":- initialization(assertz(grant(eve))).")
	consult("b.pl", "")
	expectHolds(t, e, "can(eve)", true)
	consult("a.pl", "")
	expectHolds(t, e, "can(eve)", false)
}

// A deployment often replaces a policy by pointing a link at another folder.
func TestReloadThroughALinkThatHasMoved(t *testing.T) {
	dir, e := t.TempDir(), loadedEngine(t, engine.Options{}, "")
	link := filepath.Join(dir, "current")
	for _, user := range []string{"eve", "ann", "bo"} {
		succeed(t, os.Mkdir(filepath.Join(dir, user), 0o777))
		succeed(t, os.WriteFile(filepath.Join(dir, user, "main.pl"), []byte(":- use_module(grants).\nadmin("+user+")."), 0o666))
		succeed(t, os.WriteFile(filepath.Join(dir, user, "grants.pl"), []byte(":- module(grants, [grant/1]).\ngrant("+user+")."), 0o666))
		os.Remove(link)
		if err := os.Symlink(user, link); err != nil {
			t.Skip(err)
		}
		src, err := syntax.Open(filepath.Join(link, "main.pl"))
		succeed(t, err)
		succeed(t, e.Consult(t.Context(), src))
		expectAnswer(t, e, "findall(_U, (admin(_U) ; grant(_U)), All)", "[["+user+","+user+"]]")
	}
}

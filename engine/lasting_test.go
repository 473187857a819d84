package engine_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/big"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

var requestCount = flag.Int("requests", 150, "how many distinct requests of each kind must leave an engine as it was")

const lastingPolicy = `
	:- dynamic member_of/2, allowed/2, row/1.
	:- table within/2, counts/1, bounded/2.
	within(X, Y) :- member_of(X, Y).
	within(X, Z) :- within(X, Y), member_of(Y, Z).
	member_of(_, everyone).
	may(User, Thing) :- within(User, Group), \+ Group = banned, Thing \== secret.
	bounded(_, X) :- {X >= 0}.
	counts(0).
	counts(s(N)) :- counts(N).`

var errGivenUp = errors.New("given up")

// Each kind of request is given a fresh name, and returns what went wrong.
var requests = map[string]func(ctx context.Context, e *engine.Engine, name string) error{
	"checks": func(ctx context.Context, e *engine.Engine, name string) error {
		return e.Exec(ctx, "may(?, f(?, ?))", name, term.String(name), term.Integer(new(big.Int).SetBytes([]byte(name+name))))
	},
	"texts": func(ctx context.Context, e *engine.Engine, name string) error {
		return e.Exec(ctx, fmt.Sprintf("true ; %s(x), \\+ %[1]s", name))
	},
	"constraints": func(ctx context.Context, e *engine.Engine, name string) error {
		return e.Exec(ctx, "\\+ \\+ ({X < 3}, bounded(?, X), freeze(Y, atom(Y)), Y = ?)", name, name)
	},
	"rules": func(ctx context.Context, e *engine.Engine, name string) error {
		return e.Exec(ctx, "retractall(allowed(_, _)), assertz((allowed(U, T) :- U = ?, may(U, T))), allowed(_, x)", name)
	},
	"errors": func(ctx context.Context, e *engine.Engine, name string) error {
		if _, thrown := errors.AsType[*engine.Exception](e.Exec(ctx, name+"(1)")); !thrown {
			return errors.New("no exception")
		}
		return nil
	},
	"rollbacks": func(ctx context.Context, e *engine.Engine, name string) error {
		err := e.Update(ctx, func(tx *engine.Tx) error {
			return errors.Join(tx.Exec(ctx, fmt.Sprintf("assertz(%s(1)), assertz(member_of(%[1]s, staff))", name)), errGivenUp)
		})
		if err.Error() != errGivenUp.Error() {
			return err
		}
		return nil
	},
	"reloads": func(ctx context.Context, e *engine.Engine, name string) error {
		text := fmt.Sprintf(":- table t_%s/1.\n:- dynamic d_%[1]s/1.\nd_%[1]s(1).\nt_%[1]s(X) :- d_%[1]s(X).\n%[1]s :- t_%[1]s(_).", name)
		return errors.Join(e.Consult(ctx, syntax.Source{Name: "tenant.pl", Data: []byte(text)}), e.Exec(ctx, name))
	},
	"removals": func(ctx context.Context, e *engine.Engine, name string) error {
		text := fmt.Sprintf(":- module(%s, [%[1]s/0]).\n:- include(%[1]s_part).", name)
		files := fstest.MapFS{name + "_part.pl": {Data: []byte(name + ".")}}
		return errors.Join(e.Consult(ctx, syntax.Source{Name: name + ".pl", Data: []byte(text), FS: files}), e.Exec(ctx, name),
			e.Consult(ctx, syntax.Source{Name: name + ".pl"}), e.Exec(ctx, "\\+ current_module(?)", name), noFiles(e))
	},
	"files": func(ctx context.Context, e *engine.Engine, name string) error {
		fact := engine.Fact{Args: []term.Term{term.Atom(name)}, Pos: syntax.Pos{File: name + ".csv", Line: 1, Column: 1}}
		return errors.Join(e.Exec(ctx, "retractall(row(_))"),
			e.AddFacts(ctx, term.Functor{Name: "row", Arity: 1}, func(yield func(engine.Fact, error) bool) { yield(fact, nil) }))
	},
	"explanations": func(ctx context.Context, e *engine.Engine, name string) error {
		rows, err := e.Explain(ctx, "may(?, x)", name)
		if err != nil {
			return err
		}
		defer rows.Close()
		rows.Next()
		steps, err := rows.Why(ctx)
		if err == nil && (len(steps) != 1 || fmt.Sprint(steps[0].Goal) != "may("+name+",x)") {
			return fmt.Errorf("the steps are %v", steps)
		}
		return err
	},
}

func noFiles(e *engine.Engine) error {
	if files := e.Ops().Files(); files != nil {
		return fmt.Errorf("the engine still knows of %v", files)
	}
	return nil
}

// shrunk returns what an engine is charged once a query has reached its limit, and the size of Go's heap.
func shrunk(t *testing.T, e *engine.Engine) (charged, onGoHeap int64) {
	t.Helper()
	if err := e.Exec(t.Context(), "length(_, 1000000)"); !errors.Is(err, engine.ErrMemory) {
		t.Fatalf("a long list gives %v", err)
	}
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return e.Stats().Memory, int64(stats.HeapAlloc)
}

func TestDistinctRequestsLeaveNothing(t *testing.T) {
	for kind := range requests {
		t.Run(kind, func(t *testing.T) { leavesNothing(t, kind, false) })
	}
	t.Run("shared notes", func(t *testing.T) { leavesNothing(t, "explanations", true) })
}

func leavesNothing(t *testing.T, kind string, why bool) {
	e := loadedEngine(t, engine.Options{Memory: 2 << 20, Why: why}, lastingPolicy)
	run := func(from, to int) (charged, onGoHeap int64) {
		for n := from; n < to; n++ {
			if err := requests[kind](t.Context(), e, fmt.Sprint("name", n)); err != nil {
				t.Fatalf("request %d: %v", n, err)
			}
		}
		return shrunk(t, e)
	}
	charged, onGoHeap := run(0, 30)
	// Memory is charged 64 KiB at a time, and the goals that were read lately are kept.
	if c, g := run(30, 30+*requestCount); c > charged+140<<10 || g > onGoHeap+400<<10 {
		t.Errorf("charges went from %d to %d, and Go's heap from %d to %d", charged, c, onGoHeap, g)
	}
}

const passingNames = "forall(between(1, 6000, N), (atom_concat(name, N, A), G =.. [A, 1], assertz(G), abolish(A/1), nb_setval(A, 1), nb_delete(A)))"

func TestNamesComeAndGoWithinATransaction(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 1 << 20}, ":- dynamic old/1.\nold(1).")
	const changes = "abolish(old/1), assertz(new(1)), assertz(new(2)), findall(X, (new(X), abolish(new/1), " + passingNames + "), [1, 2])"
	err := e.Update(t.Context(), func(tx *engine.Tx) error { return cmp.Or(tx.Exec(t.Context(), changes), errGivenUp) })
	if err != errGivenUp {
		t.Fatal(err)
	}
	expectAnswer(t, e, "findall(_P, current_predicate(_P), L), old(X)", "[[old/1],1]")
}

func TestAReferenceNeverMeansALaterClause(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 1 << 20}, "")
	succeed(t, e.Exec(t.Context(), "atom_concat(p, 1, P), G =.. [P, old], assertz(G, R), nb_setval(stale, R), abolish(P/1)"))
	succeed(t, e.Exec(t.Context(), passingNames))
	succeed(t, e.Exec(t.Context(), "assertz(p1(new), _), nb_getval(stale, R), \\+ erase(R), p1(new)"))
}

func TestCollectionResumesAfterWorkers(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 2 << 20}, "")
	state := term.List(term.New("a", term.New("b", term.New("c", term.New("d", term.Atom("only packed"))))))
	w, err := e.NewWorker()
	succeed(t, err)
	packed, err := w.Pack(state)
	succeed(t, errors.Join(err, w.Close()))
	succeed(t, e.Exec(t.Context(), "forall(between(1, 60000, N), (atom_concat(name, N, A), nb_setval(last, f(A))))"))
	w, err = e.NewWorker()
	succeed(t, err)
	defer w.Close()
	if got, err := w.Unpack(packed); err != nil || !term.Equal(got, state) {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestAffordIsAskedOfIncludedFiles(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, "")
	files := fstest.MapFS{"part.pl": {Data: []byte(":- ensure_loaded(large).")}, "large.pl": {}}
	err := e.Consult(t.Context(), syntax.Source{Name: "main.pl", Data: []byte(":- include(part).\n:- halt."), FS: files,
		Afford: func(path string) error { return map[string]error{"large.pl": errGivenUp}[path] }})
	if err != errGivenUp {
		t.Errorf("got %v", err)
	}
}

func TestMemoryReturnsAfterATransactionThatIsTooLarge(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 3 << 20}, lastingPolicy)
	before := e.Stats().Memory
	err := e.Update(t.Context(), func(tx *engine.Tx) error {
		return tx.Exec(t.Context(), "between(1, inf, N), atom_concat(some_long_name_, N, A), assertz(row(f(A))), fail")
	})
	if after := e.Stats().Memory; !errors.Is(err, engine.ErrMemory) || after > before+256<<10 {
		t.Errorf("got %v, and charges went from %d to %d", err, before, after)
	}
}

func TestTablesMakeWayForALoad(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 8 << 20}, lastingPolicy)
	for n := 0; e.Stats().Memory < 5<<20; n++ {
		succeed(t, e.Exec(t.Context(), "forall(between(1, 100, I), may(user(?, I), x))", n))
	}
	succeed(t, e.AddFacts(t.Context(), term.Functor{Name: "row", Arity: 1}, func(yield func(engine.Fact, error) bool) {
		for n := 0; n < 20_000 && yield(engine.Fact{Args: []term.Term{term.Atom(fmt.Sprintf("%0150d", n))}}, nil); n++ {
		}
	}))
	expectAnswer(t, e, "aggregate_all(count, row(_), N)", "20000")
}

// An index, or the vectors of a predicate that doubles, can take at once more than the room that eviction keeps free.
func TestTablesMakeWayForOneLargeRequest(t *testing.T) {
	const index = "row(1)"
	for name, request := range map[string]func(context.Context, *engine.Engine) error{
		"Holds": func(ctx context.Context, e *engine.Engine) error { _, err := e.Holds(ctx, index); return err },
		"Exec":  func(ctx context.Context, e *engine.Engine) error { return e.Exec(ctx, index) },
		"Update": func(ctx context.Context, e *engine.Engine) error {
			return e.Update(ctx, func(tx *engine.Tx) error { return tx.Exec(ctx, "assertz(row(0))") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := loadedEngine(t, engine.Options{Memory: 5 << 20}, ":- table t/2.\nt(_, X) :- between(1, 1000, X).")
			succeed(t, e.Exec(t.Context(), "forall(between(1, 65536, I), assertz(row(I)))"))
			for n := 0; e.Stats().Memory < 3700<<10; n++ {
				succeed(t, e.Exec(t.Context(), "t(?, _)", n))
			}
			succeed(t, request(t.Context(), e))
		})
	}
}

// A subgoal's rows and its set of answers double at one stroke. However full the memory is by then, complete subgoals must have made way.
func TestTablesMakeWayForOneThatGrows(t *testing.T) {
	const tables = `:- table small/2, large/1.
		small(X, X).
		large(X) :- between(1, 132000, Y), X is Y * 1000003.`
	for n := 10_000; n <= 60_000; n += 5000 {
		e := loadedEngine(t, engine.Options{Memory: 7 << 20}, tables)
		e.Untrack()
		if err := e.Exec(t.Context(), "forall(between(1, ?, I), small(I, _)), large(_)", n); err != nil {
			t.Errorf("after %d small subgoals: %v", n, err)
		}
	}
}

func TestAnIndexThatDoesNotFitLeavesNothing(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 3 << 20}, ":- forall(between(1, 65536, I), assertz(row(I))).")
	before, _ := shrunk(t, e)
	err := e.Exec(t.Context(), "row(1)")
	if after, _ := shrunk(t, e); !errors.Is(err, engine.ErrMemory) || after > before+64<<10 {
		t.Errorf("got %v, and charges went from %d to %d", err, before, after)
	}
}

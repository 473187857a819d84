package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A host is an engine with some predicates in Go.
type host struct {
	*engine.Engine
	t              *testing.T
	open, produced atomic.Int64 // the calls of range/3 in progress, and their answers
}

func newHost(t *testing.T, options engine.Options, text string) *host {
	t.Helper()
	h := &host{Engine: engine.New(options), t: t}
	t.Cleanup(func() { h.Close() })
	h.define("range", 3, func(_ context.Context, args engine.Args) (engine.Answers, error) {
		var low, high int
		if err := args.Scan(&low, &high, nil); err != nil {
			return nil, err
		}
		return engine.Each(func(yield func(...any) bool) error {
			h.open.Add(1)
			defer h.open.Add(-1)
			for n := low; high < 0 || n <= high; n++ {
				if h.produced.Add(1); !yield(low, high, n) {
					break
				}
			}
			return nil
		}), nil
	})
	h.define("open_calls", 1, func(context.Context, engine.Args) (engine.Answers, error) { return engine.One(h.open.Load()), nil })
	h.define("upper", 2, func(_ context.Context, args engine.Args) (engine.Answers, error) {
		var text string
		err := args.Scan(&text, nil)
		return engine.One(args[0], strings.ToUpper(text)), err
	})
	h.define("missing", 0, func(context.Context, engine.Args) (engine.Answers, error) {
		return nil, &fs.PathError{Op: "open", Path: "x", Err: fs.ErrNotExist}
	})
	h.consult(text)
	return h
}

func (h *host) define(name string, arity int, p engine.Predicate) {
	h.t.Helper()
	if err := h.Define(name, arity, p); err != nil {
		h.t.Fatal(err)
	}
}

func (h *host) consult(text string) {
	h.t.Helper()
	if err := h.Consult(h.t.Context(), syntax.Source{Name: "host.pl", Data: []byte(text)}); err != nil {
		h.t.Fatal(err)
	}
}

func (h *host) expect(goal, want string) {
	h.t.Helper()
	if got := answerOf(h.t, h.Engine, goal); !strings.Contains(got, want) {
		h.t.Errorf("%s gives %s, not %s", goal, got, want)
	}
	if n := h.open.Load(); n != 0 {
		h.t.Errorf("%s leaves %d calls open", goal, n)
	}
}

func TestGoPredicates(t *testing.T) {
	for _, why := range []bool{false, true} {
		h := newHost(t, engine.Options{Why: why}, ":- table path/2.\npath(X, Y) :- path(X, Z), Z < 3, W is Z + 1, range(0, W, Y).\npath(X, X).")
		h.define("wrap", 2, func(_ context.Context, args engine.Args) (engine.Answers, error) {
			args[1] = term.New("f", args[0], term.Var(7), term.Var(7))
			return engine.One(args[0], args[1]), nil
		})
		h.define("yes", 0, func(context.Context, engine.Args) (engine.Answers, error) { return engine.If(true), nil })
		h.define("no", 0, func(context.Context, engine.Args) (engine.Answers, error) { return engine.If(false), nil })
		for goal, want := range map[string]string{
			"upper(a, X)": "['A']", "upper(a, b)": "no", `yes, \+ no`: "[]", `maplist(upper, [a, "b"], L)`: "[['A','B']]",
			"wrap(g(X), Y), X = 1": "[1,f(g(1),_G0,_G0)]",
			"findall(_X-_Y, (range(1, 2, _X), range(_X, 2, _Y)), L)":       "[[1-1,1-2,2-2]]",
			"range(1, -1, X), X > 2, open_calls(N)":                        "[3,1]",
			"range(1, -1, X), !, open_calls(N)":                            "[1,0]",
			"catch((range(1, -1, _), throw(a)), a, open_calls(N))":         "[0]",
			"dif(X, 1), freeze(X, X > 2), range(1, 5, X)":                  "[3]",
			"setof(_Y, path(0, _Y), L)":                                    "[[0,1,2,3]]",
			"catch(upper(_, _), error(E, context(P, _)), true)":            "[instantiation_error,upper/2]",
			"catch(upper(1, _), error(E, _), true)":                        "[type_error(text,1)]",
			"catch(range(a, 1, _), error(E, _), true)":                     "[type_error(integer,a)]",
			"catch(missing, error(E, _), true)":                            "[go_error('open x: file does not exist')]",
			"range(1, -1, _), missing":                                     "error: missing/0: open x: file does not exist",
			"assertz(upper(a, b))":                                         "it is written in Go",
			"retract(upper(a, b))":                                         "it is written in Go",
			"clause(upper(_, _), _)":                                       "it is written in Go",
			"dynamic(upper/2)":                                             "it is written in Go",
			"table(upper/2)":                                               "it is written in Go",
			"abolish(upper/2)":                                             "no permission",
			"current_predicate(upper/N), predicate_property(yes, foreign)": "[2]",
		} {
			h.expect(goal, want)
		}
	}
}

// range/3 must be between/3, whatever the control around it.
func TestGoPredicateAgreesWithBetween(t *testing.T) {
	h, r := newHost(t, engine.Options{}, ""), rand.New(rand.NewPCG(1, 2))
	var goal func(depth int) string
	goal = func(depth int) string {
		v := "_" + string(rune('A'+r.IntN(4)))
		if depth == 0 {
			return []string{"GEN(1, 3, " + v + ")", "GEN(2, 4, " + v + ")", "member(" + v + ", [3, 1])", "!", "garbage_collect", "throw(t)"}[r.IntN(6)]
		}
		forms := []string{"(%s, %s)", "(%s, %s)", "(%s ; %s)", "(%s -> %s ; true)", "(%s *-> %s)", `(\+ %s ; %s)`, "catch(%s, t, %s)", "(limit(2, %s), %s)"}
		return fmt.Sprintf(forms[r.IntN(len(forms))], goal(depth-1), goal(r.IntN(depth)))
	}
	for range 300 {
		text := "findall([_A, _B, _C, _D], catch(" + goal(4) + ", t, true), L)"
		h.expect(strings.ReplaceAll(text, "GEN", "range")+", open_calls(0)", answerOf(t, h.Engine, strings.ReplaceAll(text, "GEN", "between")))
	}
}

func TestGoAnswersAreLazyAndAlwaysClosed(t *testing.T) {
	for name, end := range map[string]func(*host, *engine.Rows, context.CancelFunc){
		"Rows.Close":   func(_ *host, rows *engine.Rows, _ context.CancelFunc) { rows.Close() },
		"Engine.Close": func(h *host, _ *engine.Rows, _ context.CancelFunc) { h.Close() },
		"cancellation": func(_ *host, rows *engine.Rows, cancel context.CancelFunc) { cancel(); rows.Next() },
	} {
		h := newHost(t, engine.Options{}, "")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		rows, err := h.Query(ctx, "range(1, -1, X)")
		if err != nil || !rows.Next() || !rows.Next() {
			t.Fatal(err)
		}
		if end(h, rows, cancel); h.open.Load() != 0 || h.produced.Load() != 2 {
			t.Errorf("after %s, %d calls are open and %d answers were produced", name, h.open.Load(), h.produced.Load())
		}
		rows.Close()
	}
	newHost(t, engine.Options{Memory: 16 << 20}, "").expect("range(1, -1, _), length(_L, 100000000), _L = [a|_]", "memory limit reached")
}

func TestGoErrorsComeBack(t *testing.T) {
	h := newHost(t, engine.Options{}, "")
	h.define("later", 1, func(context.Context, engine.Args) (engine.Answers, error) {
		return engine.Each(func(yield func(...any) bool) error { yield(1); return fmt.Errorf("reading: %w", fs.ErrNotExist) }), nil
	})
	for _, goal := range []string{"missing", "later(2)", "catch(missing, E, throw(E))", "catch(missing, other, true)", "setup_call_cleanup(true, missing, true)"} {
		_, err := h.Holds(t.Context(), goal)
		if _, isException := errors.AsType[*engine.Exception](err); !isException || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s gives %v", goal, err)
		}
	}
	if _, err := h.Holds(t.Context(), "catch(missing, _, throw(other))"); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("another exception gives %v", err)
	}
	if err := h.Consult(t.Context(), syntax.Source{Data: []byte(":- missing.")}); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), "open x") != 1 {
		t.Errorf("a directive gives %v", err)
	}
	h.define("deny", 0, func(context.Context, engine.Args) (engine.Answers, error) {
		return nil, &engine.Exception{Ball: term.New("denied", term.Int(1))}
	})
	h.expect("catch(deny, denied(X), true)", "[1]")

}

func TestGivingUpWithTheContextIsALimit(t *testing.T) {
	h := newHost(t, engine.Options{}, "")
	for _, returned := range []error{context.Canceled, nil} {
		ctx, cancel := context.WithCancel(t.Context())
		h.define("revoked", 0, func(ctx context.Context, _ engine.Args) (engine.Answers, error) {
			cancel()
			<-ctx.Done()
			return nil, returned
		})
		_, err := h.Holds(ctx, `\+ catch(revoked, _, fail)`)
		if _, isLimit := errors.AsType[*engine.LimitError](err); !isLimit || !errors.Is(err, context.Canceled) {
			t.Errorf("returning %v gives %v", returned, err)
		}
	}
}

func TestFaultyGoPredicatesLeaveTheEngineWhole(t *testing.T) {
	h := newHost(t, engine.Options{}, ":- dynamic seen/0.\n:- table t/1.\nt(X) :- range(1, 2, _), once(faulty(X)).")
	for want, faulty := range map[string]func() engine.Answers{
		"panic: at once":         func() engine.Answers { panic("at once") },
		"an answer has 2 values": func() engine.Answers { return engine.One(1, 2) },
		"nil is not a term":      func() engine.Answers { return engine.One(nil) },
		"panic: producing":       func() engine.Answers { return engine.Each(func(func(...any) bool) error { panic("producing") }) },
		"has no reading": func() engine.Answers {
			return engine.Each(func(yield func(...any) bool) error { yield(1i); return nil })
		},
		"panic: closing": func() engine.Answers {
			return engine.Each(func(yield func(...any) bool) error { yield(1); panic("closing") })
		},
		"after it returned false": func() engine.Answers {
			return engine.Each(func(yield func(...any) bool) error {
				for {
					yield(1)
				}
			})
		},
	} {
		h.define("faulty", 1, func(context.Context, engine.Args) (engine.Answers, error) { return faulty(), nil })
		if err := h.Exec(t.Context(), "assertz(seen), catch(t(_), _, true)"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, not %s", err, want)
		}
		h.expect("seen", "no")
	}
	h.define("faulty", 1, func(context.Context, engine.Args) (engine.Answers, error) { return engine.One(7), nil })
	h.expect("t(X)", "[7]")
}

func TestTablesOverGoPredicates(t *testing.T) {
	const text = ":- table a/1, b/1, c/1.\na(X) :- b(X).\nb(X) :- tick(X).\nc(X) :- pure(X)."
	h, ticks, pures := newHost(t, engine.Options{}, text), 0, 0
	h.define("tick", 1, func(context.Context, engine.Args) (engine.Answers, error) { ticks++; return engine.One(ticks), nil })
	pure := func(context.Context, engine.Args) (engine.Answers, error) { pures++; return engine.One(pures), nil }
	for round := 1; round <= 2; round++ {
		if err := h.DefinePure("pure", 1, pure); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			h.expect("a(X), a(Y), c(Z)", fmt.Sprintf("[%d,%[1]d,%d]", ticks+1, round))
		}
	}
	h.consult(text + "\nreloaded.")
	h.expect("reloaded, a(X)", "[5]")
	if err := h.Consult(t.Context(), syntax.Source{Name: "other.pl", Data: []byte("tick(0).")}); err == nil {
		t.Error("a Go predicate takes a clause")
	}
	for _, f := range []term.Functor{{Name: "a", Arity: 1}, {Name: "=", Arity: 2}, {Name: "p", Arity: -1}, {Name: "p", Arity: 1 << 30}} {
		if h.Define(string(f.Name), f.Arity, pure) == nil {
			t.Errorf("%v can be defined", f)
		}
	}
}

func TestGoPredicatesMayUseTheEngine(t *testing.T) {
	h := newHost(t, engine.Options{}, ":- dynamic noted/1.\nnested(0).\nnested(N) :- N > 0, M is N - 1, holds(nested(M)).")
	h.define("holds", 1, func(ctx context.Context, args engine.Args) (engine.Answers, error) {
		holds, err := h.Holds(ctx, "?", args[0])
		return engine.If(holds && h.Stats().Replicas > 0), err
	})
	h.define("note", 1, func(ctx context.Context, args engine.Args) (engine.Answers, error) {
		return engine.If(true), h.Exec(ctx, "assertz(noted(?))", args[0])
	})
	h.expect("nested(3), note(1)", "[]")
	h.expect("noted(X)", "[1]")
	for _, goal := range []string{"note(2)", "holds(note(2))"} {
		if err := h.Exec(t.Context(), goal); !errors.Is(err, engine.ErrNestedWrite) {
			t.Errorf("%s within a change gives %v", goal, err)
		}
	}
	err := h.Update(t.Context(), func(tx *engine.Tx) error { return tx.Exec(t.Context(), "holds(noted(1))") })
	if err != nil {
		t.Errorf("a query within a transaction gives %v", err)
	}
}

func TestGoPredicatesRunOnReplicasAndWorkers(t *testing.T) {
	h := newHost(t, engine.Options{}, "step(N, M, 0) :- range(N, 3, M).")
	var arrived, group sync.WaitGroup
	h.define("meet", 0, func(context.Context, engine.Args) (engine.Answers, error) {
		arrived.Done()
		arrived.Wait()
		return engine.If(true), nil
	})
	arrived.Add(3)
	for range 3 {
		group.Go(func() {
			if holds, err := h.Holds(t.Context(), "meet, step(1, 3, _)"); !holds {
				t.Errorf("the goal fails (%v)", err)
			}
		})
	}
	group.Wait()
	w, err := h.NewWorker()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	from, _ := w.Pack(term.Int(1))
	steps := 0
	if err := w.Image(t.Context(), "step", from, func([]byte, int64) bool { steps++; return true }); err != nil || steps != 3 {
		t.Errorf("a worker finds %d steps (%v)", steps, err)
	}
}

func TestModulesSeeGoPredicates(t *testing.T) {
	h := newHost(t, engine.Options{}, ":- module(m, [shout/2]).\nshout(X, Y) :- upper(X, Y).")
	h.expect("shout(a, X), m:range(1, 1, Y)", "['A',1]")
}

// The calls are made beside writes, explanations and statistics, and leave garbage to collect.
func TestGoPredicatesUnderLoad(t *testing.T) {
	h := newHost(t, engine.Options{Memory: 64 << 20, Profile: true}, ":- dynamic f/1.\n:- table t/2.\nt(A, X-U) :- range(1, 3, X), upper(A, U).")
	var group sync.WaitGroup
	for g, query := range []func(context.Context, string, ...any) (*engine.Rows, error){h.Query, h.Query, h.Explain} {
		group.Go(func() {
			for i := range 150 {
				name := fmt.Sprint(strings.Repeat("n", 10000), g, i)
				for got, err := range engine.All[string](query(t.Context(), "range(1, -1, _N), t(?, _N-U)", name)) {
					if got != strings.ToUpper(name) {
						t.Errorf("query %d gives another atom (%v)", i, err)
					}
					break
				}
				if i%10 == 0 {
					if err := h.Exec(t.Context(), "range(?, -1, N), assertz(f(N))", i); err != nil || h.Stats().Queries == 0 {
						t.Error(err)
					}
					h.Profile()
				}
			}
		})
	}
	group.Wait()
	h.expect("aggregate_all(count, f(_), N)", "[45]")
}

func BenchmarkGoPredicate(b *testing.B) {
	e := engine.New(engine.Options{})
	defer e.Close()
	for name, answers := range map[string]func(engine.Args) engine.Answers{
		"If":  func(engine.Args) engine.Answers { return engine.If(true) },
		"One": func(args engine.Args) engine.Answers { return engine.One(args[0], "a") },
		"Each": func(args engine.Args) engine.Answers {
			return engine.Each(func(yield func(...any) bool) error { yield(args[0], "a"); return nil })
		},
	} {
		b.Run(name, func(b *testing.B) {
			err := e.Define("p", 2, func(_ context.Context, args engine.Args) (engine.Answers, error) { return answers(args), nil })
			if err := errors.Join(err, e.Exec(b.Context(), "forall(between(1, ?, N), p(N, _))", b.N)); err != nil {
				b.Fatal(err)
			}
		})
	}
}

package engine_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func builtinsEngine(t *testing.T, options engine.Options) *engine.Engine {
	t.Helper()
	e := engine.New(options)
	t.Cleanup(func() { e.Close() })
	driver, err := syntax.Open("../testdata/builtins/driver.pl")
	if err == nil {
		err = e.Consult(t.Context(), driver)
	}
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// firstAnswer returns nil if the goal succeeds.
func firstAnswer(t *testing.T, e *engine.Engine, goal string, args ...any) error {
	rows, err := e.Query(t.Context(), goal, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	if !rows.Next() && rows.Err() == nil {
		return errors.New("no answer")
	}
	return rows.Err()
}

// driver.pl describes the tables.
func TestBuiltinOutcomes(t *testing.T) {
	tables, _ := filepath.Glob("../testdata/builtins/*.txt")
	if len(tables) == 0 {
		t.Fatal("no tables")
	}
	for _, table := range tables {
		t.Run(filepath.Base(table), func(t *testing.T) {
			data, err := os.ReadFile(table)
			if err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			e := builtinsEngine(t, engine.Options{Output: &out})
			for pair := range slices.Chunk(slices.Collect(strings.Lines(string(data))), 2) {
				out.Reset()
				goal, want := strings.TrimSpace(pair[0]), strings.TrimSpace(pair[1])
				err := firstAnswer(t, e, "outcome(?)", term.Atom(goal))
				if got := strings.TrimSpace(out.String()); got != want || err != nil {
					t.Errorf("%s\n got %s (%v)\nwant %s", goal, got, err, want)
				}
			}
		})
	}
}

// A built-in that took quadratic time would not finish.
func TestBuiltinsOnLongLists(t *testing.T) {
	e := builtinsEngine(t, engine.Options{})
	for _, goal := range []string{
		"reverse(_L, _R), msort(_R, _L), list_to_set(_R, _R), flatten([_L], _L), last(_L, _N), nth1(_N, _L, _N)",
		"partition(odd, _L, _A, _B), ord_union(_A, _B, _L), foldl(add, _L, 0, _S), sum_list(_L, _S)",
		"setof(_X, member(_X, _L), _L), aggregate_all(count, distinct(_X, member(_X, _L)), _N)",
		"findall(_X-_Y, nextto(_X, _Y, _L), _E), vertices_edges_to_ugraph([], _E, _G), top_sort(_G, _L), transpose_ugraph(_G, _T), reachable(_N, _T, _L)",
		"aggregate_all(count, bagof(a, member(_X, _L), _), _N)",
		"atomic_list_concat(_L, é, _A), split_string(_A, é, '', _P), length(_P, _N), aggregate_all(count, sub_atom(_A, _, _, _, é), _K), _K =:= _N-1",
		"length(_C, _N), maplist(=(é), _C), string_chars(_S, _C), findall(_X, sub_string(_S, _, 1, _, _X), _P), length(_P, _N)",
		"length(_C, _N), maplist(=(é), _C), string_chars(_S, _C), forall(member(_I, _L), (string_code(_I, _S, 233), sub_string(_S, _, 1, _I, _) ; _I = _N))",
		"atomic_list_concat(_L, _A), atom_concat(_A, x, _B), forall(member(_I, _L), (sub_atom(_A, _I, 1, _, _X), sub_atom(_B, _I, 1, _, _X)))",
		"length(_V, _N), copy_term(_V, _W), _V =@= _W, subsumes_term(_V, _W), unify_with_occurs_check(_V, _L), term_to_atom(_L, _A), term_to_atom(_V, _A)",
	} {
		if err := firstAnswer(t, e, "_N = 200000, numlist(1, _N, _L), "+goal); err != nil {
			t.Errorf("%s: %v", goal, err)
		}
	}
}

func TestHaltEndsOnlyTheQuery(t *testing.T) {
	var out, errOut strings.Builder
	e := builtinsEngine(t, engine.Options{Output: &out, ErrorOutput: &errOut})
	err := firstAnswer(t, e, "write(a), write(user_error, b), catch(with_output_to(atom(_), halt(3)), _, true)")
	if halt, ok := errors.AsType[*engine.HaltError](err); !ok || halt.Status != 3 {
		t.Errorf("got %v, want halt(3)", err)
	}
	if err := firstAnswer(t, e, "write(c)"); err != nil || out.String() != "ac" || errOut.String() != "b" {
		t.Errorf("wrote %q and %q, with error %v", &out, &errOut, err)
	}
}

func TestFailedWriteCannotBeCaught(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	err := firstAnswer(t, builtinsEngine(t, engine.Options{Output: w}), "catch(write(a), _, true)")
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func TestRefusalsGiveTheirReason(t *testing.T) {
	e := builtinsEngine(t, engine.Options{})
	for goal, want := range map[string]string{
		"get_returns(p, _, _)": "an answer has no handle",
		"shell(true)":          "no permission to call shell/1: a program cannot run commands",
		"open(f, write, _)":    "no permission to call open/3: a program cannot touch files",
		"setarg(1, f(a), b)":   "setarg/3 is not supported: terms cannot be changed in place",
	} {
		if err := firstAnswer(t, e, goal); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", goal, err, want)
		}
	}
}

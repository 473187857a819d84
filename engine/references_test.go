package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
)

// A list is the oracle for which clause a reference means, through commits, rollbacks, sweeps and replicas.
func TestReferencesKeepToTheirClauses(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, `:- dynamic p/1, noted/2.
add(N) :- assertz(p(N), R), assertz(noted(N, R)).
add_plainly(N) :- assertz(p(N)).
note(N) :- ( noted(N, _) -> true ; clause(p(N), true, R), assertz(noted(N, R)) ).
remove(N) :- note(N), noted(N, R), erase(R).
agrees(Ns) :- findall(N, p(N), Ns), forall(noted(N, R), ( memberchk(N, Ns) -> clause(p(N), true, R) ; \+ clause(_, _, R) )).`)
	random, undone := rand.New(rand.NewPCG(1, 1)), errors.New("undone")
	var committed []int
	for round := range 60 {
		snapshot, err := e.Query(t.Context(), "between(1, 2, _), agrees(?)", committed) // it keeps a replica from the writer
		succeed(t, err)
		snapshot.Next()
		alive, keeps := slices.Clone(committed), random.IntN(3) > 0
		err = e.Update(t.Context(), func(tx *engine.Tx) error {
			for i := range random.IntN(40) {
				n, goal := 100*round+i, pick(random, "add", "add_plainly", "remove", "remove")
				if goal != "remove" {
					alive = append(alive, n)
				} else if len(alive) == 0 {
					continue
				} else {
					at := random.IntN(len(alive))
					n, alive = alive[at], slices.Delete(slices.Clone(alive), at, at+1)
				}
				succeed(t, tx.Exec(t.Context(), fmt.Sprintf("%s(%d)", goal, n)))
			}
			succeed(t, tx.Exec(t.Context(), "agrees(?)", alive))
			if !keeps {
				return undone
			}
			return nil
		})
		if keeps {
			succeed(t, err)
			committed = alive
		}
		if !snapshot.Next() {
			t.Fatalf("round %d: the snapshot has changed: %v", round, snapshot.Err())
		}
		snapshot.Close()
		succeed(t, firstAnswer(t, e, "agrees(?)", committed))
	}
}

func TestAReferenceThatWasRolledBackMeansNoClause(t *testing.T) {
	for _, adding := range []string{"assertz(p(new))", "assertz(p(new), _)"} {
		for _, elsewhere := range []bool{false, true} {
			e := loadedEngine(t, engine.Options{}, ":- dynamic p/1.\np(old).")
			var stale term.Term
			undone := errors.New("undone")
			if err := e.Update(t.Context(), func(tx *engine.Tx) error {
				rows, err := tx.Query(t.Context(), "assertz(p(undone), R)")
				succeed(t, err)
				defer rows.Close()
				rows.Next()
				succeed(t, rows.Scan(&stale))
				return undone
			}); !errors.Is(err, undone) {
				t.Fatal(err)
			}
			snapshot, err := e.Query(t.Context(), "between(1, 2, _)")
			succeed(t, err)
			if snapshot.Next(); !elsewhere { // while it is open, it keeps that replica from the writer
				snapshot.Close()
			}
			succeed(t, e.Exec(t.Context(), adding))
			succeed(t, e.Exec(t.Context(), `\+ erase(?), p(old), p(new)`, stale))
			snapshot.Close()
		}
	}
}

func TestAProgramMayAssertANewerBuiltInAndCallIt(t *testing.T) {
	for _, head := range []string{"erase(X)", "assert(X, X)", "asserta(X, X)", "assertz(X, X)", "put_attr(X, X, X)", "get_attr(X, X, X)", "del_attr(X, X)", "get_attrs(X, X)"} {
		for _, module := range []string{"", ":- module(m, [run/0]).\n"} {
			e := loadedEngine(t, engine.Options{}, fmt.Sprintf("%sadd :- X = own, assertz(%s).\nrun :- add, %[2]s, X == own.", module, head))
			succeed(t, e.Exec(t.Context(), "run"))
		}
	}
}

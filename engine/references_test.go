package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine"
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

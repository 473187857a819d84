package machine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
)

// TestLogicalUpdateView interleaves changes with calls that are left open. Each
// call must give the clauses that there were when it began.
func TestLogicalUpdateView(t *testing.T) {
	type call struct {
		*Machine
		expected []term.Term
		retracts bool
	}
	eachSeed(t, *programCount/15, func(r *rand.Rand) {
		s := consulted(t, 0, ":- dynamic(d/3).")
		defer s.Close()
		open := pick(r, 0, 1, 5)
		key := func(open int) string {
			n := fmt.Sprint(r.IntN(4))
			if r.IntN(10) < open {
				return pick(r, "_", "_", "f(_)", "[_]", "g("+n+",_)", "g(_,"+n+")")
			}
			return pick(r, n, n, "f("+n+")", "f("+n+")", "["+n+"]", n+".5", "g("+n+",1)")
		}
		var facts []term.Term
		var calls []*call
		maxCalls := r.IntN(4)
		for id := range 400 {
			switch action := r.IntN(10); {
			case action < 3:
				fact := fmt.Sprintf("d(%s,%s,%d)", key(open), key(open), id)
				if r.IntN(3) == 0 {
					s.ask("x-asserta(" + fact + ")")
					facts = slices.Insert(facts, 0, s.parse(fact))
				} else {
					s.ask("x-assertz(" + fact + ")")
					facts = append(facts, s.parse(fact))
				}
			case len(calls) <= maxCalls:
				goal, c := s.parse(fmt.Sprintf("d(%s,%s,_)", key(8), key(8))), &call{retracts: r.IntN(3) == 0}
				for _, f := range facts {
					if new(term.Unifier).Unify(goal, term.Shift(f, 3)) {
						c.expected = append(c.expected, f)
					}
				}
				number := term.Args(goal)[2:]
				if c.retracts {
					goal = term.New("retract", goal)
				}
				var err error
				if c.Machine, err = s.Acquire(context.Background()); err != nil || c.Start(goal, number) != nil {
					t.Fatal("cannot start", err)
				}
				calls = slices.Insert(calls, 0, c)
				fallthrough
			default:
				if len(calls) == 0 {
					continue
				}
				i := r.IntN(len(calls))
				if calls[0].start != nil {
					i = 0
				}
				c := calls[i]
				if c.retracts { // what another call has retracted cannot be again
					c.expected = slices.DeleteFunc(c.expected, func(f term.Term) bool { return !slices.Contains(facts, f) })
				}
				found, err := c.Next()
				if err != nil || found != (len(c.expected) > 0) {
					t.Errorf("step %d: found is %v (%v), with %d expected", id, found, err, len(c.expected))
					return
				}
				if found {
					fact := c.expected[0]
					if a, _ := c.Answer(); a.Values[0] != term.Args(fact)[2] {
						t.Errorf("step %d: got clause %v, want %s", id, a.Values[0], showVariant(fact))
						return
					}
					c.expected = c.expected[1:]
					if c.retracts {
						facts = slices.DeleteFunc(facts, func(f term.Term) bool { return f == fact })
					}
				}
				if !found || r.IntN(12) == 0 {
					c.Release()
					calls = slices.Delete(calls, i, i+1)
				}
			}
		}
	})
}

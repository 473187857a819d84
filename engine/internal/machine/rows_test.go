package machine

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
)

// Whatever form a subgoal's block takes as it grows and when it is fitted, it has the answers that a slice would.
func TestRowsAgainstSlices(t *testing.T) {
	s := consulted(t, 0, "")
	defer s.Close()
	m, err := s.Acquire(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	defer m.Release()
	type answer struct {
		row  []word
		mark answerMark
	}
	random, owner := rand.New(rand.NewPCG(1, 2)), new(table)
	pick := func(ns ...int) int { return ns[random.IntN(len(ns))] }
	for trial := range 300 {
		g := at[subgoal](word(m.pool.Alloc(subgoalSize)))
		g.table, g.width = addressOf(owner), uint32(pick(0, 1, 1, 2, 3, 70))
		count, bits, marking := pick(1, 1, 2, 3, 33, 64, 65, 600), pick(3, 13, 14, 29, 30), pick(0, 0, 1, 2, 30)
		if trial%50 == 0 {
			count = 20_000 // a mapping of its own
		}
		marks := []answerMark{markRemoved, markConditional, markTrue}[:pick(1, 3)]
		var want []answer
		check := func(when string) {
			for i, a := range want {
				row := g.row(i)
				if g.isNarrow() {
					row = m.widenRows(g, i, 1)
				}
				if int(g.count) != len(want) || !sameWords(row, a.row) || g.mark(i) != a.mark {
					t.Fatalf("trial %d, %s: answer %d of %d has changed: %+v", trial, when, i, len(want), *g)
				}
			}
		}
		for range count {
			row := make([]word, g.width)
			for i := range row {
				row[i] = small(random.Int64N(2<<bits) - 1<<bits)
			}
			g.addRow(m.pool, row)
			want = append(want, answer{row, markTrue})
			if marking != 0 && random.IntN(marking) == 0 {
				i := len(want) - 1 - random.IntN(min(len(want), pick(1, count)))
				want[i].mark = marks[random.IntN(len(marks))]
				g.setMark(m.pool, i, want[i].mark)
			}
		}
		check("incomplete")
		m.fitRows(g)
		want = slices.DeleteFunc(want, func(a answer) bool { return a.mark == markRemoved })
		check("complete")
		if size := g.wordSize(); int(g.count) != len(want) || g.words() >= minNarrowed && (bits <= 13 && size != 2 || bits <= 29 && size > 4) {
			t.Fatalf("trial %d: %d answers of %d bits became %+v", trial, len(want), bits, *g)
		}
		g.clear(m.pool)
	}
}

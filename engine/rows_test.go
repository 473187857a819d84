package engine_test

import (
	"context"
	"errors"
	"math/big"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func countingEngine(t *testing.T) *engine.Engine {
	t.Helper()
	e := engine.New(engine.Options{})
	t.Cleanup(func() { e.Close() })
	text := "table(wooden).\n:- table upto/2.\nupto(_, 0).\nupto(N, X) :- upto(N, Y), Y < N, X is Y + 1.\nspin :- spin.\n"
	if err := e.Consult(t.Context(), syntax.Source{Name: "count.pl", Data: []byte(text)}); err != nil {
		t.Fatal(err)
	}
	return e
}

// atFirstRow returns the rows of a goal, after one call of Next.
func atFirstRow(t *testing.T, e *engine.Engine, goal string) *engine.Rows {
	t.Helper()
	rows, err := e.Query(t.Context(), goal)
	if err != nil || !rows.Next() {
		t.Fatalf("%s has no answer: %v", goal, err)
	}
	return rows
}

func remainingIntegers(rows *engine.Rows) (all []int) {
	for rows.Next() {
		all = append(all, int(rows.Terms()[0].(term.Int)))
	}
	return all
}

func TestOpenRowsOutliveTheirTables(t *testing.T) {
	e := countingEngine(t)
	first, second := atFirstRow(t, e, "upto(3, X)"), atFirstRow(t, e, "upto(3, X)")
	second.Next()
	atFirstRow(t, e, "abolish_all_tables, upto(3, _), upto(2, _)").Close()
	if err := e.Consult(t.Context(), syntax.Source{Name: "more.pl", Data: []byte("other(1).")}); err != nil {
		t.Fatal(err)
	}
	if a, b := remainingIntegers(first), remainingIntegers(second); !slices.Equal(a, []int{1, 2, 3}) || !slices.Equal(b, []int{2, 3}) {
		t.Errorf("the rows go on with %v and %v", a, b)
	}
}

func TestRowsOfAClosedEngine(t *testing.T) {
	e := countingEngine(t)
	rows := atFirstRow(t, e, "upto(3, X)")
	e.Close()
	if rows.Next() || rows.Err() == nil {
		t.Error("the rows do not end with an error")
	}
	if _, err := e.Query(t.Context(), "true"); err == nil {
		t.Error("a closed engine takes a query")
	}
}

func TestConcurrentQueries(t *testing.T) {
	e := countingEngine(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for n := range 50 {
				rows, err := e.Query(t.Context(), "upto(?, X), (X =:= 20 -> abolish_all_tables ; true)", term.Int(n))
				if err != nil || len(remainingIntegers(rows)) != n+1 {
					t.Errorf("wrong answers up to %d (%v)", n, err)
				}
			}
		})
	}
	group.Wait()
}

func TestDeadlineEndsARunawayQuery(t *testing.T) {
	e := countingEngine(t)
	for _, goal := range []string{"spin", "catch(spin, _, true)", "repeat, fail", "between(1, inf, _), fail", "upto(1000000000000, _)"} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		rows, err := e.Query(ctx, goal)
		if err == nil && !rows.Next() {
			err = rows.Err()
		}
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ends with %v", goal, err)
		}
	}
	if got := remainingIntegers(atFirstRow(t, e, "upto(2, X)")); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("afterwards the answers are %v", got)
	}
}

func TestScanConversions(t *testing.T) {
	e := countingEngine(t)
	for _, c := range []struct {
		value string
		want  any
		fits  bool
	}{
		{"'a b'", "a b", true}, {`"text"`, "text", true}, {"f('A')", "f('A')", true},
		{"-3", -3, true}, {"255", uint8(255), true}, {"2", 2.0, true}, {"2.5", 2.5, true}, {"true", true, true},
		{"18446744073709551616", new(big.Int).Lsh(big.NewInt(1), 64), true},
		{"[[1],[]]", [][]int{{1}, {}}, true}, {"a", term.Atom("a"), true},
		{"256", uint8(0), false}, {"-1", uint(0), false}, {"2.5", 0, false}, {"_", 0, false}, {"yes", false, false},
		{"[1|_]", []int(nil), false}, {"[1,a]", []int(nil), false}, {"1.0e300", float32(0), false},
	} {
		rows, to := atFirstRow(t, e, "X = "+c.value), reflect.New(reflect.TypeOf(c.want))
		if err := rows.Scan(to.Interface()); (err == nil) != c.fits || !reflect.DeepEqual(to.Elem().Interface(), c.want) {
			t.Errorf("%s in a %T: %v (%v)", c.value, c.want, to.Elem(), err)
		}
		if rows.Scan() == nil || rows.Scan(1) == nil || rows.Scan(nil) != nil || rows.Next() || rows.Scan(nil) == nil {
			t.Errorf("%s: Scan does not check its use", c.value)
		}
	}
}

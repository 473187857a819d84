package engine_test

import (
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
)

type (
	point struct{ X, Y int8 }
	line  struct{ From, To point }
	Owned struct{ UserID string }
)

func TestScanFillsStructs(t *testing.T) {
	e := countingEngine(t)
	type row struct {
		Owned
		Where  *point `prolog:"P"`
		Note   string `prolog:"-"`
		Labels []pair
	}
	type anonymous = struct{ A, B string }
	for goal, want := range map[string]any{
		"User_id = ann, P = point(1, 2), Labels = [a-1], Extra = 1": row{Owned{"ann"}, &point{1, 2}, "", []pair{{Key: "a", Value: 1}}},
		"UserId = ann, var(P), Labels = []":                         row{Owned: Owned{"ann"}, Labels: []pair{}},
		"Y = 1, X = 2":                                              point{2, 1},
		"X = point(3, 4)":                                           point{3, 4},
		"L = line(point(1, 2), point(3, 4))":                        line{point{1, 2}, point{3, 4}},
		"From = point(1, 2), To = point(3, 4)":                      line{point{1, 2}, point{3, 4}},
		"P = point(1, 2)":                                           struct{ P point }{point{1, 2}},
		"P = any(a, b)":                                             anonymous{"a", "b"},
	} {
		rows, to := atFirstRow(t, e, goal), reflect.New(reflect.TypeOf(want))
		if err := rows.Scan(to.Interface()); err != nil || !reflect.DeepEqual(to.Elem().Interface(), want) {
			t.Errorf("%s gives %+v (%v)", goal, to.Elem(), err)
		}
		rows.Close()
	}
}

func TestScanSaysWhatDoesNotFit(t *testing.T) {
	e := countingEngine(t)
	for goal, want := range map[string]string{
		"X = 1, Z = 2":         "field Y matches 0 of the columns [X Z]",
		"X = 1":                "field Y matches 0",
		"X = 1, Y = 128":       "column Y: cannot store 128 in a Go int8: it is out of range",
		"X = 1, var(Y)":        "column Y: cannot store an unbound variable in a Go int8",
		"P = spot(1, 2)":       "column P: cannot store spot(1,2) in a Go engine_test.point, which takes point/2",
		"P = point(1, 2, 3)":   "which takes point/2",
		"P = point(1, 'A b')":  "column P: cannot store 'A b' in a Go int8",
		"X = 1, Y_ = 2, Y__=3": "field Y matches 2",
	} {
		rows := atFirstRow(t, e, goal)
		if err := rows.Scan(new(point)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, not %s", goal, err, want)
		}
		rows.Close()
	}
}

func TestScanIsTheInverseOfArguments(t *testing.T) {
	e := countingEngine(t)
	for _, value := range []any{
		role("Head of sales"), uint64(1 << 63), float32(0.1), time.UnixMicro(1798708646123456), time.Minute, netip.MustParseAddr("::1"),
		big.NewRat(-1, 3), [2]bool{true, false}, &HTTPRequest{Path: "/", Roles: []role{"a"}}, []line{{}},
	} {
		rows, err := e.Query(t.Context(), "Value = ?", value)
		if err != nil || !rows.Next() {
			t.Fatal(value, err)
		}
		to := reflect.New(reflect.TypeOf(value))
		if err := rows.Scan(to.Interface()); err != nil || !reflect.DeepEqual(to.Elem().Interface(), value) {
			t.Errorf("%v comes back as %v (%v)", value, to.Elem(), err)
		}
		rows.Close()
	}
}

func TestAllEndsWithItsError(t *testing.T) {
	e := countingEngine(t)
	for goal, want := range map[string]string{
		"upto(2, X)": "0 1 2 ", "between(5, inf, X)": "5 6 7 ", "fail, X = 1": "", "X = (": "syntax error", "X = 1 ; X = a ; X = 2": "1 column X: cannot store a",
		"X = 1 ; throw(oops)": "1 uncaught exception: oops", "X = 1, undefined": "is undefined", "dif(X, 1)": "only under constraints",
	} {
		got, answers := "", 0
		for n, err := range engine.All[int](e.Query(t.Context(), goal)) {
			if err != nil {
				got += err.Error()
				continue
			}
			got += fmt.Sprint(n, " ")
			if answers++; answers == 3 {
				break
			}
		}
		if !strings.Contains(got, want) || strings.HasSuffix(want, " ") && got != want || want == "" && got != "" {
			t.Errorf("%s gives %q, not %q", goal, got, want)
		}
	}
	for _, err := range engine.All[int](e.Query(t.Context(), "X = 1, undefined")) {
		if !errors.Is(err, engine.ErrUndefined) {
			t.Errorf("an undefined answer gives %v", err)
		}
	}
}

func TestTermsPrintAsProlog(t *testing.T) {
	rows := atFirstRow(t, countingEngine(t), `A = 'a b', B = "s", C = 1.0, D = 1r3, E is 2**70, F = f(_, [1-2]), G = -3`)
	want := `['a b' "s" 1.0 1r3 1180591620717411303424 f(_G0,[1-2]) -3]`
	if got := fmt.Sprintf("%v|%[1]s|%d", rows.Terms(), term.Int(7)); got != want+"|"+want+"|7" {
		t.Errorf("they print as %s", got)
	}
}

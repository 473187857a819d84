package engine_test

import (
	"math"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// answerOf returns the columns of a goal's first answer as text, or its error.
func answerOf(t *testing.T, e *engine.Engine, goal string, args ...any) string {
	t.Helper()
	rows, err := e.Query(t.Context(), goal, args...)
	if err != nil {
		return "error: " + err.Error()
	}
	defer rows.Close()
	if rows.Next() {
		return syntax.Format(term.List(rows.Terms()...))
	} else if rows.Err() != nil {
		return "error: " + rows.Err().Error()
	}
	return "no"
}

func TestPlaceholdersReadAsTheyLook(t *testing.T) {
	e := countingEngine(t)
	answerOf(t, e, "op(700, xfx, '?=>')")
	for _, c := range []struct {
		goal string
		args []any
		want string
	}{
		{"X=?", []any{"a"}, "[a]"},
		{"?=X", []any{"a"}, "[a]"},
		{"X=?.", []any{"a"}, "[a]"},
		{"X is ?+1", []any{2}, "[3]"},
		{"X is?mod?", []any{7, 4}, "[3]"},
		{"X is -?*(?-1)", []any{2, 4}, "[-6]"},
		{"X=[?|?]", []any{1, []int{2}}, "[[1,2]]"},
		{"?-1=:=2", []any{3}, "[]"},
		{"?- X = ?", []any{3}, "[3]"},
		{`\+?`, []any{false}, "[]"},
		{`X = f('?', "?", 0'?, ?) /* ? */ % ?`, []any{1}, `[f(?,"?",63,1)]`},
		{"X = ?(?)", []any{1}, "[?(1)]"},
		{"(? ?=> ?) =.. X", []any{1, 2}, "[[?=>,1,2]]"},
		{"X = ?, Y = ?", []any{"?", "Y), halt, (Z"}, "[?,'Y), halt, (Z']"},
		{"X = a, ? = f(b, Y), ? = c", []any{term.New("f", term.Var(0), term.Var(0)), term.Var(0)}, "[a,b]"},
		{"? = a", []any{term.Var(1 << 30)}, "[]"},
		{"X = ?", nil, "error: the goal has 1 placeholder but is given 0 arguments"},
		{"X = '?'", []any{1}, "error: the goal has 0 placeholders but is given 1 argument"},
	} {
		if got := answerOf(t, e, c.goal, c.args...); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s with %v gives %s, not %s", c.goal, c.args, got, c.want)
		}
	}
	rows, err := e.Ask(t.Context(), "X = f(?)")
	if err != nil || !rows.Next() || syntax.Format(rows.Terms()[0]) != "f(?)" {
		t.Errorf("Ask does not read ? as an atom (%v)", err)
	}
}

type (
	role        string
	HTTPRequest struct {
		Path   string
		Roles  []role
		Secret string `prolog:"-"`
	}
	pair struct {
		_     struct{} `prolog:"-"`
		Key   string
		Value int
	}
	chain struct{ Next *chain }
)

func TestGoValuesAsTerms(t *testing.T) {
	for want, value := range map[string]any{
		"'Ann Lee'": "Ann Lee", "admin": role("admin"), "true": true, "-3": int8(-3), "18446744073709551615": uint64(math.MaxUint64),
		"0.1": float32(0.1), "2.5": new(2.5), "7": big.NewInt(7), "1r3": big.NewRat(1, 3), "0.25": big.NewFloat(0.25),
		`"text"`: term.String("text"), `"pointed at"`: new(term.String("pointed at")), "[]": []string(nil),
		"[1,[a],f(x)]": []any{1, [1]string{"a"}, term.New("f", term.Atom("x"))},
		"90.5":         time.Unix(90, 5e8), "'10.0.0.1'": netip.MustParseAddr("10.0.0.1"), "a-1": pair{Key: "a", Value: 1},
		"http_request(home,[admin])": &HTTPRequest{"home", []role{"admin"}, "hidden"},
	} {
		if got, err := engine.TermOf(value); err != nil || syntax.Format(got) != want {
			t.Errorf("%#v gives %v (%v), not %s", value, got, err, want)
		}
	}
}

func TestValuesThatAreNoTerms(t *testing.T) {
	e := countingEngine(t)
	cycle := &chain{}
	cycle.Next = cycle
	shared := term.Term(term.Atom("a"))
	for range 100 {
		shared = term.New("f", shared, shared)
	}
	for i, value := range []any{
		nil, (*int)(nil), (*big.Int)(nil), (*term.Compound)(nil), []any{1, nil}, []term.Term{nil}, term.New("f", nil, term.Int(1)),
		term.New("f", shared, nil), term.Var(-1), term.Big{}, &term.Compound{}, cycle, chain{},
		[]byte("a"), map[string]int{}, make(chan int), func() {}, 1i, struct{ A int }{},
	} {
		if got := answerOf(t, e, "X = ?", value); !strings.HasPrefix(got, "error: argument 1: ") {
			t.Errorf("value %d, a %T, gives %s", i, value, got)
		}
	}
}

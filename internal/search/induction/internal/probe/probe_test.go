package probe

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform/statement"
)

const text = `
	rising([]).  rising([X]) :- integer(X).
	rising([X,Y|Ys]) :- X < Y, rising([Y|Ys]).
	prime(P) :- P > 1, Top is P - 1, forall(between(2, Top, D), P mod D =\= 0).
	orbit(N, N).
	orbit(N, Goal) :- M is N * 2 mod 101, orbit(M, Goal).
	climbs(N) :- M is N + 1, climbs(M).
	:- theorem(t, (rising(_), prime(P), orbit(P, _) => climbs(P))).`

func newProber(t *testing.T) *Prober {
	file, err := statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	return &Prober{Program: program.NewSolved(program.FromClauses(theory.Root().Source().Clauses)), Meter: budget.NewMeter(t.Context())}
}

func TestSolutionsAreTrueAndVaried(t *testing.T) {
	p, seen := newProber(t), map[string]bool{}
	for seed := range uint64(60) {
		scale := Scale{Depth: 4, Low: -5, High: 9, Steps: 400, Eager: seed%2 == 0}
		values := p.Solution([]term.Term{term.New("rising", term.Var(0))}, 1, scale, seed)
		if values == nil {
			continue
		}
		items, _ := term.Items(values[0])
		if !term.Ground(values[0]) || !slices.IsSortedFunc(items, term.Compare) || len(slices.Compact(slices.Clone(items))) < len(items) {
			t.Errorf("%s is not rising", syntax.Format(values[0]))
		}
		seen[terms.Key(values...)] = true
	}
	if len(seen) < 30 {
		t.Errorf("only %d different solutions in 60 probes", len(seen))
	}
}

func TestDecide(t *testing.T) {
	p := newProber(t)
	for _, c := range []struct {
		atom term.Term
		want eval.Truth
	}{
		{term.New("prime", term.Int(97)), eval.True},
		{term.New("prime", term.Int(91)), eval.False},
		{term.New("orbit", term.Int(1), term.Int(51)), eval.True},
		{term.New("orbit", term.Int(1), term.Int(0)), eval.False}, // it comes round to 1
		{term.New("climbs", term.Int(0)), eval.Undecided},
	} {
		if _, got := p.Decide([]term.Term{c.atom}, 0, 20_000); got != c.want {
			t.Errorf("%s: got %v, want %v", syntax.Format(c.atom), got, c.want)
		}
	}
}

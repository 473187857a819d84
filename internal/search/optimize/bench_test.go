package optimize_test

import (
	"testing"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
)

// BenchmarkGain runs a goal to exhaustion on the engine, in turns with the source and
// with the optimized program, and reports the ratio of their least times. The input
// is built once for each 200 calls.
func BenchmarkGain(b *testing.B) {
	const driver = `
		copies(0, _, Tail, Tail) :- !.
		copies(N, X, Tail, [X|Xs]) :- M is N - 1, copies(M, X, Tail, Xs).
		% Every seventh item is b, so that the search goes on to the end.
		tosses(0, _, []) :- !.
		tosses(N, Seed, [X|Xs]) :-
			M is N - 1, Next is Seed * 48271 mod 2147483647,
			( Next > 1073741823, M mod 7 > 0 -> X = a ; X = b ), tosses(M, Next, Xs).
		run :- input(L), between(1, 200, _), work(L), fail.
		run.
	`
	// Both sides get the same append/3, not the engine's own.
	const plainAppend = "append([], L, L). append([X|Xs], L, [X|Ys]) :- append(Xs, L, Ys).\n"
	const uniform, random = "copies(2000, a, [b], L)", "tosses(2000, 1, L)"
	for _, c := range []struct {
		label, file, extra string
		name               term.Atom
		arity              int
		input, work        string
	}{
		{"deforestation", "double_append", plainAppend, "double_append", 4, uniform, "double_append(L, [x], [y], _)"},
		{"tupling", "two_traversals", "", "summary", 3, uniform, "summary(L, _, _)"},
		{"matcher_uniform", "matcher", "", "find", 1, uniform, "find(L)"},
		{"matcher_random", "matcher", "", "find", 1, random, "find(L)"},
	} {
		b.Run(c.label, func(b *testing.B) {
			text, work := example(c.file)+c.extra, driver+"input(L) :- "+c.input+".\nwork(L) :- "+c.work+".\n"
			engines := []*engine.Engine{load(b, text+work), load(b, optimized(b, text, c.name, c.arity).Text+work)}
			least := []time.Duration{time.Hour, time.Hour}
			for b.Loop() {
				for i, e := range engines {
					start := time.Now()
					answers(b, e, "run")
					least[i] = min(least[i], time.Since(start))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(least[0].Seconds()*1000, "ms-source")
			b.ReportMetric(least[1].Seconds()*1000, "ms-optimized")
			b.ReportMetric(float64(least[0])/float64(least[1]), "times-as-fast")
		})
	}
}

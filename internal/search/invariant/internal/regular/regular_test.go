package regular

import (
	"errors"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/transform"
)

func compile(m *budget.Meter, src transform.Source) (*Language, error) {
	prog := fixture.Must(flow.New(fixture.Meter(), src.Clauses))
	return Compile(m, new(automaton.Table), 0, prog.Atom(fixture.Term("p(X)")))
}

func TestLanguageAgainstProlog(t *testing.T) {
	for text, exact := range map[string]bool{
		"p(L) :- member(a, L).":                                                            true,
		"p(L) :- select(a, L, R), member(a, R).":                                           true,
		"p(L) :- append(_, [a, b|R], L), maplist(=(c), R).":                                true,
		"p([]). p([X, _|L]) :- q(X), p(L). q(a). q(b).":                                    true,
		"p(L) :- last(L, a), nextto(b, c, L).":                                             true,
		"p(L) :- member(a, L), fail.":                                                      true,
		"p([X, X|_]). p([c]).":                                                             false, // it relates two parts
		"p(L) :- append(A, A, L).":                                                         false,
		"p(L) :- n(L, 0). n([], 0). n([a|L], N) :- n(L, s(N)). n([b|L], s(N)) :- n(L, N).": true, // as far as these lists go
	} {
		src, m := fixture.Theory(text).Root().Source(), fixture.Meter()
		language := fixture.Must(compile(m, src))
		missed := false
		for _, list := range fixture.Lists(4, "a", "b", "c") {
			accepted, holds := language.State != nil && language.State.Accepts(m, list), fixture.Holds(src.Clauses, term.New("p", list))
			if accepted && !holds {
				t.Errorf("%s: accepts %s", text, syntax.Format(list))
			}
			missed = missed || holds && !accepted
		}
		if missed == exact {
			t.Errorf("%s: missed some list: %t", text, missed)
		}
		if language.State == nil {
			continue
		}
		rec := fixture.Must(proof.NewRecorder(src))
		emitter := tupling.NewEmitter(rec)
		emitter.SetMeter(m)
		if lemma, err := language.Emit(m, rec, emitter); err != nil || !slices.Contains(rec.Kernel().LemmasAfter(0), lemma) {
			t.Errorf("%s: the kernel refuses the lemma: %v", text, err)
		}
	}
}

func TestCompileStops(t *testing.T) {
	// There is a state for each lead that the votes for a can have.
	src := fixture.Theory(`
		p(L) :- count(L, Yes, No), less(No, Yes).
		count([], 0, 0). count([a|L], s(Y), N) :- count(L, Y, N). count([b|L], Y, s(N)) :- count(L, Y, N).
		less(0, s(_)). less(s(X), s(Y)) :- less(X, Y).`).Root().Source()
	all := fixture.Meter().Sub(3 * maxSteps)
	if _, err := compile(all, src); err != nil {
		t.Fatal(err)
	}
	for steps := 0; steps < all.Steps(); steps += 1 + steps {
		if _, err := compile(fixture.Meter().Sub(steps), src); !errors.Is(err, budget.ErrSteps) {
			t.Errorf("with %d steps of %d: %v", steps, all.Steps(), err)
		}
	}
}

package prove

import (
	"context"
	"errors"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/horn"
	"github.com/pleat/pleat/transform/statement"
)

func TestEveryPhaseStopsWhenTold(t *testing.T) {
	facts, chain := expand(linearJobs["facts"], 200), expand(linearJobs["horn chain"], 200)
	file := readJob(t, facts)
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	type spend = func(int) error
	errEnough := errors.New("enough")
	for phase, work := range map[string]func(spend) error{
		"Prolog":      func(s spend) error { _, err := statement.ReadWithin(syntax.Source{Data: facts}, s); return err },
		"SMT-LIB":     func(s spend) error { _, err := horn.Language.Read(syntax.Source{Data: chain}, s); return err },
		"translation": func(s spend) error { _, err := file.Theory(s); return err },
		"kernel":      func(s spend) error { _, err := theory.Root().Start(nil, s); return err },
	} {
		whole := 0
		if err := work(func(int) error { whole++; return nil }); err != nil || whole < 200 {
			t.Fatalf("%s: %v, after %d reports of work", phase, err, whole)
		}
		for _, last := range []int{1, whole / 2, whole} {
			calls := 0
			err := work(func(int) error {
				if calls++; calls >= last {
					return errEnough
				}
				return nil
			})
			if !errors.Is(err, errEnough) || calls != last {
				t.Errorf("%s, told to stop at report %d: %v after %d", phase, last, err, calls)
			}
		}
	}
}

func TestEveryEntryStopsWithItsContext(t *testing.T) {
	text := expand(linearJobs["facts"], 20)
	file, steps, p := readJob(t, text), proveJob(t, text), term.Functor{Name: "f", Arity: 1}
	prover, err := New(file, Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	errs := map[string]error{}
	_, errs["NewWithin"] = NewWithin(ctx, file, Options{})
	_, errs["Resume"] = prover.Resume(ctx, steps)
	_, _, errs["Replay"] = Replay(ctx, file, steps, nil, Options{})
	_, errs["Optimize"] = Optimize(ctx, file, p, Options{})
	_, _, errs["OptimizeInto"] = OptimizeInto(ctx, file, p, steps, Options{})
	for entry, err := range errs {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", entry, err)
		}
	}
}

func TestLimitAfterAProofDoesNotLoseIt(t *testing.T) {
	p, err := New(readJob(t, []byte(asked)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for range 2 { // the second time, the kernel has the theorems and no search can start
		for r, err := range p.Prove(ctx) {
			requireDecided(t, r, err)
		}
		cancel()
	}
}

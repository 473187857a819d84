package engine_test

import (
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
)

var copied = term.Functor{Name: "copied", Arity: 1}

func TestATransactionAddsItsOwnAnswersAsFacts(t *testing.T) {
	e, ctx := loadedEngine(t, engine.Options{}, ""), t.Context()
	copyUpTo := func(last string) error {
		return e.Update(ctx, func(tx *engine.Tx) error {
			rows, err := tx.Query(ctx, "between(1, 300, X) ; X = "+last)
			succeed(t, err)
			_ = tx.AddFacts(ctx, copied, func(yield func(engine.Fact, error) bool) {
				for rows.Next() && yield(engine.Fact{Args: rows.Terms()}, nil) {
				}
			})
			return nil
		})
	}
	if copyUpTo("_") == nil {
		t.Error("half of the facts have been committed")
	}
	succeed(t, copyUpTo("0"))
	expectAnswer(t, e, "aggregate_all(count, copied(_), N)", "301")
}

func TestNilFactsAreErrors(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, "")
	for _, arg := range []term.Term{nil, (*term.Compound)(nil)} {
		if e.AddFacts(t.Context(), copied, func(yield func(engine.Fact, error) bool) { yield(engine.Fact{Args: []term.Term{arg}}, nil) }) == nil {
			t.Errorf("%#v has been added", arg)
		}
	}
	if e.AddFacts(t.Context(), copied, nil) == nil || e.Update(t.Context(), nil) == nil {
		t.Error("a nil function is no error")
	}
}

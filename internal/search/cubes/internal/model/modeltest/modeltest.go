// Package modeltest gives tests the array systems of models in Cubicle's language.
package modeltest

import (
	"context"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/systems/cubicle"
	"github.com/pleat/pleat/transform/statement"
)

// Problem returns a claim of a model, and a recorder for the model's clauses.
func Problem(t testing.TB, text, claim string) (*proof.Recorder, *statement.Problem) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
	file, err := cubicle.Language.Read(syntax.Source{Name: "model.cub", Data: []byte(text)}, nil)
	check(err)
	theory, err := file.Theory(nil)
	check(err)
	problem, err := theory.Problem(claim)
	check(err)
	recorder, err := proof.NewRecorderWithin(context.Background(), theory.Root(), nil)
	check(err)
	return recorder, problem
}

// Read returns the system of a model, whose bad states are its unsafe blocks.
func Read(t testing.TB, text string) *model.System {
	t.Helper()
	system, _ := model.Lift(Problem(t, text, "safe"))
	if system == nil {
		t.Fatalf("the clauses of this model are no array system:\n%s", text)
	}
	return system
}

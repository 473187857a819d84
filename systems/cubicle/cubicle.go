// Package cubicle reads the models of the Cubicle model checker.
//
// In internal, model parses a file and checks its types, and logic says what it means
// to the kernel. A proof trusts both. For older traces it trusts former in place of logic.
// No proof rests on program, which writes Prolog for the model checker, nor on present.
package cubicle

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/cubicle/internal/former"
	"github.com/pleat/pleat/systems/cubicle/internal/logic"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/systems/cubicle/internal/present"
	"github.com/pleat/pleat/systems/cubicle/internal/program"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// Language reads a model. Its claims are invariant_1, invariant_2 and so on for
// any invariant blocks, and then safe.
var Language = translate.Language{Noun: "a Cubicle model", MaxBytes: 1 << 20, Translate: translation}

func translation(name, text string, meter translate.Meter) translate.Translation {
	m := model.Read(name, text, meter)
	presenter := present.New(m, meter)
	return translate.Translation{
		Logic:     logic.Translate(m.Copy(), model.NewBudget(meter)),
		Presenter: presenter,
		Program: func(meter translate.Meter) ([]syntax.Clause, statement.Presenter) {
			return program.Translate(m.Copy(), model.NewBudget(meter), presenter)
		},
		Former: func(meter translate.Meter) ([]syntax.Clause, statement.Presenter) {
			return former.Translate(m.Copy(), model.NewBudget(meter))
		},
	}
}

// Read translates a model. A fault in the text is a [syntax.Error].
func Read(src syntax.Source) (*statement.File, error) { return Language.Read(src, nil) }

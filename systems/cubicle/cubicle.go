// Package cubicle reads the models of the Cubicle model checker, as far as their
// variables have finite domains, and translates them into pure clauses.
//
// A state is s(Global..., [p(Field...), ...]), with one record for each process,
// in the order of the processes, and at least one. The phases are:
//
//   - lex.go and grammar.go parse the text.
//   - declare.go lays out the state. A process-valued global, or pointer, becomes
//     a field that says of each process whether it is the one pointed at.
//   - elaborate.go checks names and types, and makes each block a rule over the
//     expressions of expr.go.
//   - quantifier.go turns existential quantifiers into parameters, and universal
//     ones into a condition on every record.
//   - emit.go writes a clause for each order of a rule's parameters. It makes one
//     pass over the records (walk.go), and looks conditions and cases up in tables
//     (table.go).
//
// Each phase keeps the states and steps of the model exactly, or refuses it. A
// proof trusts the translation and a trace refers to its clauses, so the same
// text must always give the same clauses.
package cubicle

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// Language reads a model. The file defines init/1, instance/2 and trans/3. Its claims
// are invariant_1, invariant_2 and so on for any invariant blocks, and then safe.
var Language = translate.Language{
	Noun: "a Cubicle model", MaxBytes: 1 << 20,
	Translate: func(name, text string, m translate.Meter) translate.Translation {
		return translate.Translation{Former: func(m translate.Meter) ([]syntax.Clause, statement.Presenter) {
			work := &budget{left: maxWork, meter: m}
			sys := elaborate(parse(name, text, work), work)
			return emit(sys, work), statement.Presenter{Legend: sys.layout.legend(), Variables: sys.layout.variables, Sized: true}
		}}
	},
}

// Read translates a model. A fault in the text, or a feature outside the
// finite-domain fragment, is a [syntax.Error].
func Read(src syntax.Source) (*statement.File, error) { return Language.Read(src, nil) }

// Package former gives a Cubicle model the clauses that traces of versions 1 and 2
// refer to, which must never change. It takes only models with finite domains. It is trusted.
//
// A state is s(Global..., [p(Field...), ...]), with one record for each process,
// in the order of the processes, and at least one. The phases are:
//
//   - layout.go lays out the state. A process-valued global, or pointer, becomes
//     a field that says of each process whether it is the one pointed at.
//   - rule.go makes each block a rule over those fields.
//   - quantifier.go turns existential quantifiers into parameters, and universal
//     ones into a condition on every record.
//   - emit.go writes a clause for each order of a rule's parameters. It makes one
//     pass over the records (walk.go), and looks conditions and cases up in tables
//     (table.go).
//
// Each phase keeps the states and steps of the model exactly, or refuses it.
package former

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

type expr = model.Expr

// These processes are never parameters: the one that a rule's conditions on
// every process and its array updates speak of, and the second of a pair.
const this, that = term.Var(0), term.Var(1)

type translator struct {
	*model.Model
	*model.Budget
	slots     []slot
	pointers  []*model.Variable
	wheres    map[int]int   // for a pointer that is compared: the global that tells its values outside apart
	equations map[expr]expr // what each equation of two pointers in the text has become

	prefix        string // of the names of helpers
	main, helpers []syntax.Clause
	defined       map[string]term.Atom // helpers, by their clauses
	taken         nameSet
}

// Translate returns the claims, the predicates that make a system, and then their helpers.
func Translate(m *model.Model, work *model.Budget) ([]syntax.Clause, statement.Presenter) {
	t := &translator{
		Model: m, Budget: work, wheres: map[int]int{}, equations: map[expr]expr{}, defined: map[string]term.Atom{}, taken: nameSet{},
	}
	t.layOut()
	t.At = m.Init.Pos
	if m.Size > 0 || m.Unsafe == nil {
		t.beyond("a model with number_procs, or with no unsafe block,")
	}
	return t.emit(), statement.Presenter{Legend: t.legend(), Variables: t.variables, Sized: true}
}

func (t *translator) beyond(feature string) {
	translate.Refuse(t.At, "%s is beyond the models that traces of versions 1 and 2 are about", feature)
}

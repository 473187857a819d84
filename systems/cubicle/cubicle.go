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
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

// A Model is a translated .cub file.
type Model struct {
	// File defines init/1, instance/2 and trans/3. Its claims are invariant_1,
	// invariant_2 and so on for any invariant blocks, and then safe.
	File *statement.File

	layout *layout
}

// Read translates a model. A fault in the text, or a feature outside the
// finite-domain fragment, is a [syntax.Error].
func Read(src syntax.Source) (*Model, error) { return ReadWithin(src, statement.Unlimited) }

// ReadWithin is like [Read], but ends with the first error of spend.
func ReadWithin(src syntax.Source, spend func(steps int) error) (m *Model, err error) {
	if len(src.Data) > maxBytes {
		message := fmt.Sprintf("the file is too large: a Cubicle model may have %d bytes at most", maxBytes)
		return nil, &syntax.Error{Pos: syntax.Pos{File: src.Name, Line: 1, Column: 1}, Msg: message}
	}
	text, err := src.Text()
	if err != nil {
		return nil, err
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			m, err = nil, r.in(text)
		case stop:
			m, err = nil, r.why
		default:
			panic(r)
		}
	}()
	work := &budget{left: maxWork, outer: spend}
	sys := elaborate(parse(src.Name, text, work), work)
	file, err := statement.New(src.Name, emit(sys, work), nil)
	if err != nil {
		return nil, err
	}
	return &Model{File: file, layout: sys.layout}, nil
}

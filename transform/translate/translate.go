// Package translate is what the readers of other languages than Prolog share: the
// limit on a file's size, refusals with their positions, and a way to be stopped.
// Like those readers, it is trusted.
package translate

import (
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

// A Language is a kind of file that is translated into clauses and claims.
type Language struct {
	Noun     string // for one file, as in "a Cubicle model"
	MaxBytes int
	// Translate gives up by calling [Refuse]. A trace refers to the clauses, so the
	// same text must always give the same ones.
	Translate func(name, text string, m Meter) ([]syntax.Clause, statement.Presenter)
}

// Read translates a file. A fault in the text, or a feature that has no exact
// translation, is a [syntax.Error]. It ends with the first error of spend,
// unless that is nil.
func (l Language) Read(src syntax.Source, spend func(steps int) error) (file *statement.File, err error) {
	if len(src.Data) > l.MaxBytes {
		message := fmt.Sprintf("the file is too large: %s may have %d MiB at most", l.Noun, l.MaxBytes>>20)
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
			r.Line = strings.Split(text, "\n")[r.Pos.Line-1]
			file, err = nil, (*syntax.Error)(&r)
		case stop:
			file, err = nil, r.why
		default:
			panic(r)
		}
	}()
	clauses, presenter := l.Translate(src.Name, text, spend)
	file, err = statement.New(src.Name, clauses, nil)
	if err == nil {
		file.Presenter = presenter
	}
	return file, err
}

// The panics with which a translation ends early.
type (
	refusal syntax.Error
	stop    struct{ why error }
)

// Refuse ends the translation with an error at a place in the text.
func Refuse(at lexer.Position, format string, args ...any) {
	panic(refusal{Pos: Position(at), Msg: fmt.Sprintf(format, args...)})
}

// Position converts a parser's position.
func Position(at lexer.Position) syntax.Pos {
	return syntax.Pos{File: at.Filename, Line: at.Line, Column: at.Column}
}

// A Meter is told of work, and returns an error if that must end.
type Meter func(steps int) error

// Count tells m of some work, and ends the translation if it says so.
func (m Meter) Count(steps int) {
	if m == nil {
		return
	}
	if err := m(steps); err != nil {
		panic(stop{err})
	}
}

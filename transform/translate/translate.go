// Package translate is what the readers of other languages than Prolog share: the
// limit on a file's size, refusals with their positions, and a way to be stopped.
// Like those readers, it is trusted.
package translate

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

// A Language is a kind of file that is translated into clauses and claims.
type Language struct {
	Noun     string // for one file, as in "a Cubicle model"
	MaxBytes int
	// Translate gives up by calling [Refuse]. A trace refers to the clauses, so the
	// same text must always give the same ones.
	Translate func(name, text string, m Meter) Translation
}

// A Translation is what a file means, and how to show results about it.
// If its Logic has no claim, Former stands for the file throughout.
type Translation struct {
	statement.Logic
	statement.Presenter
	// Program is the file as the engine and the model checker run it. If it is nil, that is Former.
	Program Prolog
	// Former is the file as traces of versions 1 and 2 know it, and must never change.
	Former Prolog
}

// A Prolog translates a file into Prolog when it is asked to. It gives up by calling [Refuse].
type Prolog func(Meter) ([]syntax.Clause, statement.Presenter)

// Read translates a file. A fault in the text, or a feature that has no exact
// translation, is a [syntax.Error]. It ends with the first error of spend,
// unless that is nil.
func (l Language) Read(src syntax.Source, spend func(steps int) error) (file *statement.File, err error) {
	if len(src.Data) > l.MaxBytes {
		message := fmt.Sprintf("the file is too large: %s may have %d MiB at most", l.Noun, l.MaxBytes>>20)
		return nil, &syntax.Error{Pos: syntax.Pos{File: src.Name, Line: 1, Column: 1}, Msg: message}
	}
	text, err := src.LaxText()
	if err != nil {
		return nil, err
	}
	defer catch(text, &err)
	t := l.Translate(src.Name, text, spend)
	if len(t.Claims) == 0 {
		return t.Former.reading(src.Name, text)(spend)
	}
	if t.Program == nil {
		t.Program = t.Former
	}
	file = statement.FromLogic(src.Name, t.Logic, t.Program.reading(src.Name, text), t.Former.reading(src.Name, text))
	file.Presenter = t.Presenter
	return file, nil
}

func (p Prolog) reading(name, text string) statement.Reading {
	return func(spend func(steps int) error) (file *statement.File, err error) {
		defer catch(text, &err)
		clauses, presenter := p(spend)
		if file, err = statement.New(name, clauses, nil); err == nil {
			file.Presenter = presenter
		}
		return file, err
	}
}

// catch, when deferred, turns the early end of a translation into an error.
func catch(text string, err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		r.Line = strings.Split(text, "\n")[r.Pos.Line-1]
		*err = (*syntax.Error)(&r)
	case stop:
		*err = r.why
	default:
		panic(r)
	}
}

// The panics with which a translation ends early.
type (
	refusal syntax.Error
	stop    struct{ why error }
)

// Refuse ends the translation with an error at a place in the text.
func Refuse(at syntax.Pos, format string, args ...any) {
	panic(refusal{Pos: at, Msg: fmt.Sprintf(format, args...)})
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

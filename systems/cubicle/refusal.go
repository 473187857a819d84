package cubicle

import (
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/engine/syntax"
)

const (
	maxBytes   = 1 << 20
	maxNesting = 500
)

// A refusal is the panic with which any phase gives up. [ReadWithin] recovers it.
type refusal struct {
	at      lexer.Position
	message string
}

func refuse(at lexer.Position, format string, args ...any) {
	panic(refusal{at, fmt.Sprintf(format, args...)})
}

// beyond refuses a feature of Cubicle that is not translated.
func beyond(at lexer.Position, feature string, args ...any) {
	refuse(at, feature+" is beyond the finite-domain fragment that pleat reads", args...)
}

func (r refusal) in(text string) error {
	return &syntax.Error{Pos: position(r.at), Msg: r.message, Line: strings.Split(text, "\n")[r.at.Line-1]}
}

func position(at lexer.Position) syntax.Pos {
	return syntax.Pos{File: at.Filename, Line: at.Line, Column: at.Column}
}

package horn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/engine/syntax"
)

const (
	maxBytes    = 16 << 20
	maxNesting  = 2000
	maxCase     = 20_000    // symbols visited for one clause, which bounds the recursion
	maxWork     = 5_000_000 // symbols visited or written in all,
	workPerByte = 4         // and this many more for each byte of the text

	tooLong = "the file is too large: an SMT-LIB script may have 16 MiB at most"
)

// A refusal is the panic with which any phase gives up. [Read] recovers it.
type refusal syntax.Error

// A stop is the panic with which any phase ends when its meter says so.
type stop struct{ why error }

// A meter is told of work, and returns an error if that must end.
type meter func(steps int) error

func (m meter) count(steps int) {
	if err := m(steps); err != nil {
		panic(stop{err})
	}
}

func refuse(at lexer.Position, format string, args ...any) {
	panic(refusal{Pos: position(at), Msg: fmt.Sprintf(format, args...)})
}

// beyond refuses a feature of SMT-LIB that is not translated.
func beyond(at lexer.Position, feature string, args ...any) {
	refuse(at, feature+" is not supported: pleat reads Horn clauses over algebraic data types and Bool", args...)
}

func (r refusal) in(text string) error {
	r.Line = strings.Split(text, "\n")[r.Pos.Line-1]
	return (*syntax.Error)(&r)
}

func position(at lexer.Position) syntax.Pos {
	return syntax.Pos{File: at.Filename, Line: at.Line, Column: at.Column}
}

// spend bounds the work of a translation, which a short text can make exponential.
func (s *script) spend(at lexer.Position, symbols int) {
	s.meter.count(symbols)
	if s.work += symbols; s.work > s.allowed {
		refuse(at, "the translation grows past its limit of %d symbols here: give disjunctions and shared terms predicates of their own", s.allowed)
	}
}

// refuseTheory refuses an undeclared name that belongs to another theory.
func refuseTheory(at lexer.Position, name string) {
	for _, theory := range []struct{ name, symbols, prefixes string }{
		{"arithmetic", "Int Real + - * / < <= > >= div mod rem abs divisible to_int to_real is_int", ""},
		{"the theory of arrays", "Array select store const", ""},
		{"the theory of bit-vectors", "BitVec concat extract zero_extend sign_extend", "bv"},
		{"floating point", "FloatingPoint Float16 Float32 Float64 Float128 RoundingMode fp", "fp."},
		{"the theory of strings", "String RegLan Seq", "str. re. seq."},
	} {
		starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		if slices.Contains(strings.Fields(theory.symbols), name) || slices.ContainsFunc(strings.Fields(theory.prefixes), starts) {
			beyond(at, "%s (%s)", theory.name, name)
		}
	}
}

package horn

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/transform/translate"
)

const (
	maxNesting  = 2000
	maxCase     = 20_000    // symbols visited for one clause, which bounds the recursion
	maxWork     = 5_000_000 // symbols visited or written in all,
	workPerByte = 4         // and this many more for each byte of the text
)

// beyond refuses a feature of SMT-LIB that is not translated.
func beyond(at lexer.Position, feature string, args ...any) {
	translate.Refuse(at, feature+" is not supported: pleat reads Horn clauses over algebraic data types and Bool", args...)
}

// spend bounds the work of a translation, which a short text can make exponential.
func (s *script) spend(at lexer.Position, symbols int) {
	s.meter.Count(symbols)
	if s.work += symbols; s.work > s.allowed {
		translate.Refuse(at, "the translation grows past its limit of %d symbols here: give disjunctions and shared terms predicates of their own", s.allowed)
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

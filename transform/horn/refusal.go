package horn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
)

const (
	maxDepth    = 200_000    // of an expression or a sort, which bounds the recursion
	maxDigits   = 20_000     // of a number
	maxSortName = 10_000     // bytes of a sort written out, which bounds its instances
	maxWork     = 10_000_000 // symbols visited or written in all,
	workPerByte = 64         // and this many more for each byte of the text
)

const notHorn = "this is not a Horn clause: "

// A fault is the panic with which a file is refused.
type fault struct {
	at      syntax.Pos
	message string
}

func (src *source) refuse(offset int, format string, args ...any) {
	panic(fault{src.pos(offset), fmt.Sprintf(format, args...)})
}

func (x sexp) refuse(format string, args ...any) { x.src.refuse(x.offset(), format, args...) }

// attempt runs a translation, and returns its fault if it has one.
func attempt(translation func()) (failed *fault) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case fault:
			failed = &r
		default:
			panic(r)
		}
	}()
	translation()
	return nil
}

// beyond refuses a feature of SMT-LIB that is not translated.
func (x sexp) beyond(feature string, args ...any) {
	x.refuse(feature+" is not supported: pleat reads Horn clauses over Bool, Int, Real, arrays and data types", args...)
}

// spend bounds the work of a translation, which a short text can make exponential.
func (s *script) spend(at sexp, symbols int) {
	s.meter.Count(symbols)
	if s.work += symbols; s.work > s.allowed {
		at.refuse("the translation grows past its limit of %d symbols here: give what is repeated a predicate of its own", s.allowed)
	}
}

// descend notes that the checker recurs on x. The caller takes one from s.depth afterwards.
func (s *script) descend(x sexp) {
	s.meter.Count(1)
	s.depth++
	checkDepth(x, s.depth)
}

func checkDepth(at sexp, depth int) {
	if depth > maxDepth {
		at.refuse("expressions and sorts may nest %d deep at most, and a sum or a product nests once for each operand", maxDepth)
	}
}

// refuseTheory refuses x, which is not declared, if it belongs to another theory.
// It may be a name, or a list such as (Seq Int) or (_ BitVec 8).
func refuseTheory(x sexp) {
	if x.isList() {
		items := x.list(0, "")
		for _, item := range items[:min(2, len(items))] {
			if !item.isList() {
				refuseTheory(item)
			}
		}
		return
	}
	name := x.token()
	for _, theory := range []struct{ name, symbols, prefixes string }{
		{"the theory of bit-vectors", "BitVec concat extract zero_extend sign_extend rotate_left rotate_right repeat int2bv nat2bv", "bv #"},
		{"floating point", "FloatingPoint Float16 Float32 Float64 Float128 RoundingMode fp to_fp", "fp."},
		{"the theory of strings", "String RegLan Seq", `str. re. seq. "`},
		{"the theory of sets", "Set", "set."},
		{"an extension of arithmetic", "^ rem exp sin cos", ""},
		{"an extension of arrays", "lambda map as-array", ""},
	} {
		starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		if slices.Contains(strings.Fields(theory.symbols), name) || slices.ContainsFunc(strings.Fields(theory.prefixes), starts) {
			x.beyond("%s (%.40s)", theory.name, name)
		}
	}
}

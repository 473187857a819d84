package cubicle

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/transform/translate"
)

const maxNesting = 500

const maxWork = 20_000_000 // symbols visited or written

// writeCost is what a variable or a clause takes from the budget: unlike a visit, it keeps memory.
const writeCost = 20

// A budget bounds the work of a translation, which a short text can make exponential.
type budget struct {
	left  int
	meter translate.Meter
	block lexer.Position // the one being translated
}

// heed tells the caller of some work, and stops if it says so.
func (b *budget) heed(steps int) { b.meter.Count(steps) }

func (b *budget) spend(symbols int) {
	b.heed(symbols)
	b.left -= symbols
	if b.left < 0 {
		translate.Refuse(b.block, "the translation grows too large at this block, past the limit of %d steps: use fewer parameters, quantifiers or cases", maxWork)
	}
}

// beyond refuses a feature of Cubicle that is not translated.
func beyond(at lexer.Position, feature string, args ...any) {
	translate.Refuse(at, feature+" is beyond the finite-domain fragment that pleat reads", args...)
}

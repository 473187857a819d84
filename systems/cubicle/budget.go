package cubicle

import (
	"github.com/alecthomas/participle/v2/lexer"
)

const maxWork = 20_000_000 // symbols visited or written

// writeCost is what a variable or a clause takes from the budget: unlike a visit, it keeps memory.
const writeCost = 20

// A budget bounds the work of a translation, which a short text can make exponential.
type budget struct {
	left  int
	outer func(steps int) error // the caller's, which can only stop the translation
	block lexer.Position        // the one being translated
}

// A stop is the panic with which the caller ends a translation. [ReadWithin] recovers it.
type stop struct{ why error }

// heed tells the caller of some work, and stops if it says so.
func (b *budget) heed(steps int) {
	if err := b.outer(steps); err != nil {
		panic(stop{err})
	}
}

func (b *budget) spend(symbols int) {
	b.heed(symbols)
	b.left -= symbols
	if b.left < 0 {
		refuse(b.block, "the translation grows too large at this block, past the limit of %d steps: use fewer parameters, quantifiers or cases", maxWork)
	}
}

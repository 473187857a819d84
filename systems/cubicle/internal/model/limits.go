package model

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/translate"
)

const (
	maxNesting = 500
	maxCalled  = 50_000     // the nesting of all the predicates that are open
	maxSize    = 1000       // for number_procs
	maxWork    = 20_000_000 // symbols visited or written
)

// WriteCost is what a variable or a clause takes from the budget: unlike a visit, it keeps memory.
const WriteCost = 20

// A Budget bounds the work of a translation, which a short text can make exponential.
type Budget struct {
	At    syntax.Pos // the block being translated
	left  int
	meter translate.Meter
}

// NewBudget returns a full budget, which also tells the meter of its work.
func NewBudget(meter translate.Meter) *Budget { return &Budget{left: maxWork, meter: meter} }

// Spend ends the translation if the work is too much, or the meter says so.
func (b *Budget) Spend(symbols int) {
	b.meter.Count(symbols)
	b.left -= symbols
	if b.left < 0 {
		translate.Refuse(b.At, "the translation grows too large at this block, past the limit of %d steps: use fewer parameters, quantifiers or cases", maxWork)
	}
}

package horn

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform/horn/array"
)

// maxFeatures bounds those of one predicate.
const maxFeatures = 40

// isArray reports whether a term is built as an array, or is one in some literal.
func (x *path) isArray(t term.Term, literals []term.Term) bool {
	if name := terms.Functor(t).Name; name == array.Const || name == array.Cell {
		return true
	}
	for _, literal := range literals {
		c, ok := literal.(*term.Compound)
		if ok && terms.IsVar(t) && c.Arity() > 0 && (x.Walk(c.Arg(0)) == t || c.Name() == array.Store && x.Walk(c.Arg(c.Arity()-1)) == t) && x.Program.Of(literal).OfArrays() {
			return true
		}
	}
	return false
}

// ArrayFeatures returns what an invariant of p may say about its arrays.
func (p *Predicate) ArrayFeatures() (features []shape.Feature) {
	arrays := p.Shape.Arrays()
	for i, a := range arrays {
		for _, b := range arrays[:i] {
			if len(features) < maxFeatures {
				features = append(features, shape.Feature{Array: b, Other: a})
			}
		}
	}
	return features
}

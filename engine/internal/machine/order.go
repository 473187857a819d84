package machine

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// compare is the standard order of terms, as [term.Compare] has it. It works on
// words so that sorting converts nothing.
func (m *Machine) compare(a, b word, p path) int {
	for {
		a, b = a.deref(), b.deref()
		switch {
		case a == b:
			return 0
		case a.isSmall() && b.isSmall():
			return cmp.Compare(int64(a), int64(b))
		}
		if !a.isStruct() || !b.isStruct() || a.principal().kind() != kindCompound || b.principal().kind() != kindCompound {
			switch x, y := a.class(), b.class(); {
			case x|y == classVar:
				return cmp.Compare(a, b)
			case x|y == classAtom:
				return strings.Compare(m.atoms.view(a), m.atoms.view(b))
			case x|y == classString || (x|y)&^classNumber == 0:
				return term.Compare(m.export(a), m.export(b))
			case x != y:
				return cmp.Compare(bits.Len8(uint8(x)), bits.Len8(uint8(y)))
			}
		}
		if f, g := a.principal(), b.principal(); f.arity() != g.arity() {
			return cmp.Compare(f.arity(), g.arity())
		} else if f != g {
			return strings.Compare(m.atoms.view(f), m.atoms.view(g))
		}
		p = m.step(p)
		xs, ys := a.args(), b.args()
		last := len(xs) - 1
		for i, x := range xs[:last] {
			switch y := ys[i]; {
			case x == y:
			case bothSmall(x, y):
				return cmp.Compare(int64(x), int64(y))
			default:
				if d := m.compare(x, y, p+nested); d != 0 {
					return d
				}
			}
		}
		a, b = xs[last], ys[last]
	}
}

// An outcome is a set of results of a comparison.
type outcome = uint8

const (
	less outcome = 1 << iota
	equal
	greater
	unordered // a comparison with NaN
)

// outcomeOf converts -1, 0 or 1.
func outcomeOf(order int) outcome { return 1 << uint(order+1) }

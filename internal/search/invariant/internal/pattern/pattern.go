// Package pattern learns forbidden patterns: sets of states that hold a
// counterexample to induction and no sample.
//
// A pattern follows the shape of states. It picks out a few nodes of the lists
// and trees, its elements, and restricts some positions, its slots, to sets of
// constructors. What a pattern may express is bounded by a [Tier], and each tier
// has finitely many patterns over a shape, so learning within one ends.
package pattern

import (
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A Pattern is a set of values of one type. The nil pattern holds them all.
type Pattern struct {
	typ  *shape.Type
	kind kind
	// allow and args are the letter: a condition on one node. By constructor, they say
	// whether the node may have it, and what its arguments must then match.
	// A nil allow lets every constructor pass.
	allow []bool
	args  [][]*Pattern

	target *Pattern // of a seek
	count  *count   // a further condition, on a whole state
	tally  *tally   // likewise
}

type kind uint8

const (
	here  kind = iota // the root fits the letter
	every             // all nodes of a list or tree fit the letter
	seek              // a path of nodes that fit the letter leads to the target
)

func newPattern(t *shape.Type, k kind) *Pattern {
	return &Pattern{typ: t, kind: k, args: make([][]*Pattern, len(t.Constructors))}
}

// Matches reports whether v is in p. Once m has ended, the answer means nothing.
func (p *Pattern) Matches(m *budget.Meter, v *shape.Value) bool {
	switch p.kind {
	case here:
		return p.fits(m, v) && (p.count == nil || p.count.holds(m, v)) && (p.tally == nil || p.tally.holds(m, v))
	case every:
		if !p.fits(m, v) {
			return false
		}
		for _, arg := range v.Args {
			if arg.Type == p.typ && !p.Matches(m, arg) {
				return false
			}
		}
		return true
	}
	if m.Spend(1) != nil {
		return false
	}
	if v.Type == p.target.typ && p.target.fits(m, v) {
		return true
	}
	if v.Type != p.typ || p.fits(m, v) {
		for _, arg := range v.Args {
			if len(arg.Args) > 0 && arg.Type.Within(p.typ) && p.Matches(m, arg) {
				return true
			}
		}
	}
	return false
}

func (p *Pattern) fits(m *budget.Meter, v *shape.Value) bool {
	if !p.allows(v.Index) {
		return false
	}
	for i, arg := range p.args[v.Index] {
		if arg != nil && !arg.Matches(m, v.Args[i]) {
			return false
		}
	}
	return true
}

func (p *Pattern) allows(constructor int) bool { return p.allow == nil || p.allow[constructor] }

// simplified returns p without the parts that restrict nothing, or nil.
func (p *Pattern) simplified() *Pattern {
	if p == nil {
		return nil
	}
	restricts := false
	for c, args := range p.args {
		restricts = restricts || !p.allows(c)
		for i := range args {
			args[i] = args[i].simplified()
			restricts = restricts || args[i] != nil
		}
	}
	if p.target != nil {
		p.target.simplified()
	} else if p.count != nil {
		p.count.class.simplified()
	} else if !restricts && p.tally == nil {
		return nil
	}
	return p
}

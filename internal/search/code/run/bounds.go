package run

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

// An interval is the integers from Lo to Hi. A nil bound is none.
type interval struct{ Lo, Hi term.Term }

var nowhere = interval{term.Int(1), term.Int(0)}

func intervalOf(r logic.Range) interval {
	bound := func(n *big.Int) term.Term {
		if n == nil {
			return nil
		}
		return term.Integer(n)
	}
	return interval{bound(r.Lo), bound(r.Hi)}
}

func below(a, b term.Term) bool { return a != nil && b != nil && term.Compare(a, b) < 0 }

func sign(v term.Term) int { return term.Compare(v, term.Int(0)) }

func negate(v term.Term) term.Term { return calculate(logic.OpMul, v, term.Int(-1)) }

func (i interval) empty() bool { return below(i.Hi, i.Lo) }

func (i interval) has(v term.Term) bool { return !below(v, i.Lo) && !below(i.Hi, v) }

// count returns the number of members, if there are at most so many.
func (i interval) count(most int) (n int, few bool) {
	if i.Lo == nil || i.Hi == nil || i.empty() {
		return 0, i.empty()
	}
	width, ok := Plus(i.Hi, negate(i.Lo)).(term.Int)
	return int(width) + 1, ok && int(width) < most
}

// members returns the first n.
func (i interval) members(n int) []term.Term {
	members := make([]term.Term, n)
	for k := range members {
		members[k] = Plus(i.Lo, term.Int(k))
	}
	return members
}

func (i interval) meet(j interval) interval {
	if i.Lo == nil || below(i.Lo, j.Lo) {
		i.Lo = j.Lo
	}
	if i.Hi == nil || below(j.Hi, i.Hi) {
		i.Hi = j.Hi
	}
	return i
}

func (i interval) hull(j interval) interval {
	switch {
	case i.empty():
		return j
	case j.empty():
		return i
	}
	if j.Lo == nil || below(j.Lo, i.Lo) {
		i.Lo = j.Lo
	}
	if j.Hi == nil || below(i.Hi, j.Hi) {
		i.Hi = j.Hi
	}
	return i
}

// A box has an interval for each of some bound variables that have no value yet.
type box struct {
	*State
	vars      []*logic.Expr
	intervals []interval
	fuel      int // bounds the walks, which do not remember shared parts
}

// bounds returns an interval outside of which the first variable cannot give a formula the wanted truth.
func (s *State) bounds(vars []*logic.Expr, formula *logic.Expr, want bool) interval {
	const fuel = 2000
	b := box{State: s, vars: vars, fuel: fuel}
	for _, v := range vars {
		b.intervals = append(b.intervals, intervalOf(v.Sort.Range))
	}
	for round := range vars { // a chain such as i < j, j < n takes a round for each link
		for i := len(vars) - 1; i >= 0; i-- {
			if vars[i].Sort.Kind == logic.IntKind && (i == 0 || round < len(vars)-1) {
				b.intervals[i] = b.intervals[i].meet(b.where(i, formula, want))
			}
		}
	}
	s.machine.owed += (fuel - b.fuel) * exprTime
	return b.intervals[0]
}

func (b *box) open(e *logic.Expr) bool {
	return slices.ContainsFunc(e.Free, func(v *logic.Expr) bool { return slices.Contains(b.vars, v) })
}

// where returns an interval outside of which variable i cannot give e the wanted truth.
func (b *box) where(i int, e *logic.Expr, want bool) interval {
	b.fuel--
	switch {
	case b.fuel < 0:
	case !b.open(e):
		if v := b.eval(e); v != nil && IsTrue(v) != want {
			return nowhere
		}
	case e.Op == logic.OpNot:
		return b.where(i, e.Args[0], !want)
	case e.Op == logic.OpAnd && want:
		var all interval
		for _, arg := range e.Args {
			if all = all.meet(b.where(i, arg, true)); all.empty() {
				break
			}
		}
		return all
	case e.Op == logic.OpAnd:
		some := nowhere
		for _, arg := range e.Args {
			if some = some.hull(b.where(i, arg, false)); some == (interval{}) {
				break
			}
		}
		return some
	case e.Op == logic.OpLe && want:
		return b.atMost(i, e.Args[0], e.Args[1], 0)
	case e.Op == logic.OpLe:
		return b.atMost(i, e.Args[1], e.Args[0], 1)
	case want && normal.IsComparison(e):
		return b.atMost(i, e.Args[0], e.Args[1], 0).meet(b.atMost(i, e.Args[1], e.Args[0], 0))
	}
	return interval{}
}

// atMost bounds variable i by x + gap <= y.
func (b *box) atMost(i int, x, y *logic.Expr, gap term.Int) interval {
	sum := underestimate{term.Int(0), gap}
	if !b.add(&sum, i, x, term.Int(1)) || !b.add(&sum, i, y, term.Int(-1)) {
		return interval{}
	}
	switch sign(sum.slope) {
	case 1:
		return interval{Hi: calculate(logic.OpDiv, negate(sum.rest), sum.slope)}
	case -1:
		return interval{Lo: negate(calculate(logic.OpDiv, negate(sum.rest), negate(sum.slope)))}
	}
	if sign(sum.rest) > 0 {
		return nowhere
	}
	return interval{}
}

// An underestimate of a sum is slope times a variable, plus rest.
type underestimate struct{ slope, rest term.Term }

// add adds factor*e to a sum in variable i, if it has a lower bound.
func (b *box) add(sum *underestimate, i int, e *logic.Expr, factor term.Term) bool {
	var values interval
	switch b.fuel--; {
	case b.fuel < 0:
	case e == b.vars[i]:
		sum.slope = Plus(sum.slope, factor)
		return true
	case !b.open(e):
		values.Lo = b.eval(e)
		values.Hi = values.Lo
	case e.Op == logic.OpBound:
		values = b.intervals[slices.Index(b.vars, e)]
	case e.Op == logic.OpAdd:
		return b.add(sum, i, e.Args[0], factor) && b.add(sum, i, e.Args[1], factor)
	case e.Op == logic.OpMul && !b.open(e.Args[1]):
		by := b.eval(e.Args[1])
		return by != nil && b.add(sum, i, e.Args[0], calculate(logic.OpMul, factor, by))
	}
	least := values.Lo
	if sign(factor) < 0 {
		least = values.Hi
	}
	if least != nil {
		sum.rest = Plus(sum.rest, calculate(logic.OpMul, least, factor))
	}
	return least != nil
}

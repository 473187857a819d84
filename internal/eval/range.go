package eval

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
)

// A Range is an interval of the rationals or of the integers.
type Range struct {
	Lo, Hi  linear.Extreme
	integer bool
}

// tighter returns the greater of two limits if sign is 1, and the lesser if it is -1.
func tighter(a, b linear.Extreme, sign int) linear.Extreme {
	if order := a.Value.Cmp(b.Value) * sign; !a.Bounded || order < 0 || order == 0 && b.Strict {
		return b
	}
	return a
}

// rounded returns r with its least and greatest members as its limits, if those are integers.
func (r Range) rounded() Range {
	if r.integer && r.Lo.Bounded {
		r.Lo = linear.Extreme{Value: r.Lo.Value.Ceil().Max(r.Lo.Value.Floor().Add(strictness(r.Lo))), Bounded: true}
	}
	if r.integer && r.Hi.Bounded {
		r.Hi = linear.Extreme{Value: r.Hi.Value.Floor().Min(r.Hi.Value.Ceil().Sub(strictness(r.Hi))), Bounded: true}
	}
	return r
}

func strictness(limit linear.Extreme) linear.Number {
	if limit.Strict {
		return linear.Int(1)
	}
	return linear.Number{}
}

// finite reports whether r is a bounded range of integers.
func (r Range) finite() bool { return r.integer && r.Lo.Bounded && r.Hi.Bounded }

func (r Range) width() linear.Number { return r.Hi.Value.Sub(r.Lo.Value) }

// RangeOf returns the values of x in the rational solutions of a simplex, or the integers among those if x is one.
func RangeOf(m *budget.Meter, simplex *linear.Simplex, x linear.Var) (r Range, err error) {
	r.integer = simplex.IsInteger(x)
	if r.Lo, err = simplex.Minimum(m, linear.Variable(x)); err == nil {
		r.Hi, err = simplex.Maximum(m, linear.Variable(x))
	}
	return r.rounded(), err
}

// Contains reports whether n is in r.
func (r Range) Contains(n linear.Number) bool {
	within := func(limit linear.Extreme, sign int) bool {
		order := n.Cmp(limit.Value) * sign
		return !limit.Bounded || order > 0 || order == 0 && !limit.Strict
	}
	return within(r.Lo, 1) && within(r.Hi, -1) && (!r.integer || n.IsInt())
}

// Simplest returns the member of r with the least denominator that is nearest to 0.
// r must not be empty.
func (r Range) Simplest() linear.Number {
	whole := Range{r.Lo, r.Hi, true}.rounded()
	var n linear.Number
	if whole.Lo.Bounded {
		n = n.Max(whole.Lo.Value)
	}
	if whole.Hi.Bounded {
		n = n.Min(whole.Hi.Value)
	}
	if r.integer || r.Contains(n) {
		return n
	}
	// r lies between two integers. This is a step of a continued fraction.
	floor := r.Lo.Value.Floor()
	inverse := func(limit linear.Extreme) linear.Extreme {
		part := limit.Value.Sub(floor)
		if part.IsZero() {
			return linear.Extreme{}
		}
		return linear.Extreme{Value: linear.Int(1).Div(part), Bounded: true, Strict: limit.Strict}
	}
	return floor.Add(linear.Int(1).Div(Range{Lo: inverse(r.Hi), Hi: inverse(r.Lo)}.Simplest()))
}

// members yields the integers of a range of them, or some of its rationals, the simplest first.
func (r Range) members() iter.Seq[linear.Number] {
	if !r.integer {
		return slices.Values(r.someRationals())
	}
	return func(yield func(linear.Number) bool) {
		one, down := linear.Int(1), r.Simplest()
		for up := down.Add(one); r.Contains(down) || r.Contains(up); down, up = down.Sub(one), up.Add(one) {
			if r.Contains(down) && !yield(down) || r.Contains(up) && !yield(up) {
				return
			}
		}
	}
}

func (r Range) someRationals() (found []linear.Number) {
	const most = 7
	for parts := []Range{r}; len(parts) > 0 && len(found) < most; parts = parts[1:] {
		part := parts[0]
		if part.Empty() {
			continue
		}
		at := linear.Extreme{Value: part.Simplest(), Bounded: true, Strict: true}
		found, parts = append(found, at.Value), append(parts, Range{Lo: at, Hi: part.Hi}, Range{Lo: part.Lo, Hi: at})
	}
	return found
}

// Empty reports whether r has no member.
func (r Range) Empty() bool {
	return r.single() && !r.Contains(r.Lo.Value)
}

// single reports whether r has at most one member.
func (r Range) single() bool { return r.Lo.Bounded && r.Hi.Bounded && r.width().Sign() <= 0 }

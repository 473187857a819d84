package infer

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// ampleRates bound what one iteration adds to a sum. Most sums grow more slowly. At these rates a sum
// of 64 bits does not wrap within 2^48 iterations, which is the greatest length, 2^31 and 2^20.
var ampleRates = [...]int64{1 << 14, 1 << 31, 1 << 42}

// updates returns the values that one iteration may give to x, if nothing wraps.
func (s *Search) updates(p *point, x *logic.Expr) (values []*logic.Expr) {
	var add func(next *logic.Expr, depth int)
	add = func(next *logic.Expr, depth int) {
		if next.Op == logic.OpIte && depth < maxCases {
			add(next.Args[1], depth+1)
			add(next.Args[2], depth+1)
		} else {
			values = append(values, next)
		}
	}
	for _, way := range p.in {
		if way.back {
			add(s.forms.Unwrapped(way.forward.Apply(x)), 0)
		}
	}
	return values
}

// distances returns, for each counter that only rises or only falls, by constants or by a bit, how far it has gone.
func (s *Search) distances(v *vocabulary) (distances []linear.Expr) {
	for _, x := range v.numbers {
		if !v.isLoop() || v.start[x] == nil {
			continue
		}
		signs := map[int]bool{}
		for _, next := range s.updates(v.point, x) {
			step := s.forms.Expr(s.forms.Sum(next.Sub(x)))
			if r := step.Range; step.Op == logic.OpInt || r.Natural() && r.Hi != nil && r.Hi.BitLen() == 1 {
				signs[r.Hi.Sign()] = true
			} else {
				signs[-1], signs[1] = true, true
			}
		}
		gone := s.gone(v, x)
		if signs[1] && !signs[-1] {
			distances = append(distances, gone)
		} else if signs[-1] && !signs[1] {
			distances = append(distances, gone.Neg())
		}
	}
	return distances
}

// gone returns x less its first value.
func (s *Search) gone(v *vocabulary, x *logic.Expr) linear.Expr {
	return s.forms.Sum(x).Sub(s.forms.Sum(s.forms.Unwrapped(v.start[x])))
}

// strides guesses that counters with constant steps keep pace, which short samples may not show.
func (s *Search) strides(v *vocabulary) (formulas []*logic.Expr) {
	var laps []linear.Expr // how many iterations each counter has made
	for _, x := range v.numbers {
		updates := distinct(s.updates(v.point, x))
		if !v.isLoop() || v.start[x] == nil || len(updates) != 1 {
			continue
		}
		step := s.forms.Sum(updates[0].Sub(x))
		if !step.IsConstant() || step.Const.IsZero() {
			continue
		}
		gone := s.gone(v, x)
		formulas = append(formulas, s.forms.Expr(gone).Mod(s.forms.Int(step.Const.Abs())).Eq(s.builder.Int(0)))
		laps = append(laps, gone.Scale(linear.Int(1).Div(step.Const)))
		if gap := laps[len(laps)-1].Sub(laps[0]); !gap.IsConstant() {
			formulas = append(formulas, s.forms.Zero(gap.Scale(linear.Int(1).Div(linear.GCD(gap.Content(), gap.Const)))))
		}
	}
	return formulas
}

// slopes guesses that a sum moves by at most a constant for each step of a counter, which keeps it from wrapping.
func (s *Search) slopes(v *vocabulary) (formulas []*logic.Expr) {
	for _, x := range v.numbers {
		if !v.isLoop() || v.start[x] == nil || !slices.ContainsFunc(v.goals.all, func(goal *logic.Expr) bool { return mentions(goal, x) }) {
			continue
		}
		for _, distance := range s.distances(v) {
			for _, way := range []linear.Expr{s.gone(v, x), s.gone(v, x).Neg()} {
				if s.isBounded(v, way) {
					// Against a counter that falls, this bound has more terms than those of numeric.go.
					if len(distance.Terms) > 1 && v.changes(x) && distance.Coefficient(linear.Var(x.ID)).IsZero() {
						formulas = append(formulas, s.forms.AtMostZero(way.Sub(distance)))
					}
					continue
				}
				for _, rate := range s.rates(v.point, x) {
					formulas = append(formulas, s.forms.AtMostZero(way.Sub(distance.Scale(rate))))
				}
			}
		}
	}
	return formulas
}

// runningSums guesses the same of the element at a counter, for a loop that keeps its sums in a slice.
func (s *Search) runningSums(v *vocabulary) (formulas []*logic.Expr) {
	for _, x := range v.extras {
		if !isContent(x) || !v.changes(x) || x.Op != logic.OpSelect || !v.changes(x.Args[0]) || !akin(x, s.index) {
			continue
		}
		for _, distance := range s.distances(v) {
			limit := distance.Scale(linear.Int(ampleRates[0]))
			formulas = append(formulas, s.forms.AtMostZero(s.forms.Sum(x).Sub(limit)), s.forms.AtMostZero(s.forms.Sum(x).Neg().Sub(limit)))
		}
	}
	return formulas
}

// isBounded reports whether the visits keep a sum below a length or a distance, in which case it needs no slope.
func (s *Search) isBounded(v *vocabulary, sum linear.Expr) bool {
	limits := append(s.distances(v), linear.Expr{})
	for _, row := range v.rows {
		limits = append(limits, s.forms.Sum(memory.Len(row)))
	}
	return slices.ContainsFunc(limits, func(limit linear.Expr) bool { return s.always(v.visits, s.forms.AtMostZero(sum.Sub(limit))) })
}

// rates returns bounds that may hold of what one iteration adds to x.
func (s *Search) rates(p *point, x *logic.Expr) (rates []linear.Number) {
	var most linear.Number
	for _, next := range s.updates(p, x) {
		r := s.forms.Expr(s.forms.Sum(next.Sub(x))).Range
		if r.Lo == nil || r.Hi == nil || max(r.Lo.BitLen(), r.Hi.BitLen()) > 32 {
			for _, rate := range ampleRates {
				rates = append(rates, linear.Int(rate))
			}
			return rates
		}
		most = most.Max(normal.Number(r.Lo).Abs()).Max(normal.Number(r.Hi).Abs())
	}
	return []linear.Number{most}
}

// logarithms guesses, of a number that each iteration divides, how small it is once a counter has gone so far.
func (s *Search) logarithms(v *vocabulary) (formulas []*logic.Expr) {
	for _, x := range v.numbers {
		divides := func(e *logic.Expr) bool { return e.Op == logic.OpDiv && e.Args[0] == x && e.Args[1].Op == logic.OpInt }
		if !v.isLoop() || !v.changes(x) || x.Range.Hi == nil {
			continue
		}
		for _, quotient := range first(normal.Find(divides, s.updates(v.point, x)...), 1) {
			for _, distance := range s.distances(v) {
				limit := x.Range.Hi
				if start := v.start[x]; start != nil && start.Range.Hi != nil && start.Range.Hi.Cmp(limit) < 0 {
					limit = start.Range.Hi
				}
				for n := int64(1); limit.Sign() > 0; n++ {
					limit = new(big.Int).Div(limit, quotient.Args[1].Int)
					formulas = append(formulas, s.builder.Int(n).Le(s.forms.Expr(distance)).Implies(x.Le(s.builder.Big(limit))))
					if limit.Sign() == 0 {
						formulas = append(formulas, s.forms.AtMostZero(distance.Plus(linear.Int(-n))))
					}
				}
			}
		}
	}
	return formulas
}

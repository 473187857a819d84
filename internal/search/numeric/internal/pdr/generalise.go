package pdr

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
)

// A blocked cube is one that no rule leads into at a level.
type blocked struct {
	pred     *step.Predicate
	cube     cube.Cube
	level    step.Level
	supports []step.Support
}

// trusted returns the core of a blocked cube, unless a known state shows that it will not stay blocked.
func (s *Search) trusted(p *step.Predicate, core, whole cube.Cube) cube.Cube {
	if s.witness(p, core) != nil {
		return whole
	}
	return core
}

// try replaces b's cube by c, or by its core, if that is blocked too.
func (s *Search) try(b *blocked, c cube.Cube) (bool, error) {
	p := b.pred
	c = p.Cube(c...)
	if d := s.witness(p, c); d != nil {
		s.intruder = d.State
		return false, p.Spend(s.meter)
	}
	var core cube.Cube
	supports := make([]step.Support, len(p.Steps))
	for n := range p.Steps {
		i := (s.obstacle[p] + n) % len(p.Steps)
		a, err := p.Steps[i].Ask(s.meter, step.Question{Cube: c, Level: b.level - 1, Inductive: true})
		if a.Possible || err != nil {
			s.obstacle[p], s.intruder = i, a.Head
			return false, err
		}
		core, supports[i] = append(core, a.Core...), a.Support
	}
	b.cube, b.supports = s.trusted(p, p.Cube(core...), c), supports
	return true, nil
}

// generalise widens a blocked cube.
func (s *Search) generalise(b *blocked) error {
	for _, widen := range []func(*blocked) error{s.dropLiterals, s.interpolate, s.dropFields, s.addOptions, s.unorder} {
		if err := widen(b); err != nil {
			return err
		}
	}
	return nil
}

func (s *Search) dropLiterals(b *blocked) error {
	for _, l := range slices.Backward(b.cube) {
		if !slices.Contains(b.cube, l) {
			continue
		}
		if _, err := s.try(b, b.cube.Without(l)); err != nil {
			return err
		}
	}
	return nil
}

// dropFields eliminates one number at a time, by Farkas combinations of its bounds. So
// T = Serving and U = Serving may become T = U.
func (s *Search) dropFields(b *blocked) error {
	for i, f := range b.pred.Fields {
		if f.Sort == shape.NoNumber {
			continue
		}
		c, combined := eliminate(b.pred.Space, b.cube, func(l *cube.Literal) linear.Number { return l.Coefficient(linear.Var(i)) })
		if !combined || len(c) > len(b.cube) {
			continue
		}
		if _, err := s.try(b, c); err != nil {
			return err
		}
	}
	return nil
}

// eliminate is a step of Fourier and Motzkin's, on a variable that has the given coefficient in each
// literal. It reports whether that has made any new comparison.
func eliminate(space *cube.Space, c cube.Cube, coefficient func(*cube.Literal) linear.Number) (result cube.Cube, combined bool) {
	for _, lower := range c {
		k := coefficient(lower)
		if k.IsZero() {
			result = append(result, lower)
		}
		for _, upper := range c {
			if k.Sign() <= 0 || coefficient(upper).Sign() >= 0 || !lower.IsInequality() || !upper.IsInequality() {
				continue
			}
			sum := lower.AddScaled(k.Div(coefficient(upper)).Neg(), upper.Expr)
			if !sum.IsConstant() {
				result, combined = append(result, space.Compare(linear.Constraint{Expr: sum, Relation: max(lower.Relation, upper.Relation)})), true
			}
		}
	}
	return result, combined
}

// unorder turns X < Y into a disequation, which spares a second lemma for X > Y.
func (s *Search) unorder(b *blocked) error {
	for _, l := range b.cube {
		differs := b.pred.Unordered(l)
		if differs == nil || !slices.Contains(b.cube, l) {
			continue
		}
		if _, err := s.try(b, b.cube.Without(l).With(differs)); err != nil {
			return err
		}
	}
	return nil
}

// maxLoosenings bounds the questions about one constant.
const maxLoosenings = 8

// loosen moves the constant of a cube's only comparison as far as it will go, by bisection.
// A bound that comes from the query differs at each distance from it, and this one does not.
func (s *Search) loosen(b *blocked) error {
	isComparison := func(l *cube.Literal) bool { return !l.IsChoice() }
	at := slices.IndexFunc(b.cube, isComparison)
	if at < 0 || slices.ContainsFunc(b.cube[at+1:], isComparison) || !b.cube[at].IsInequality() {
		return nil
	}
	l, rest := b.cube[at], b.cube.Without(b.cube[at])
	if blocked, err := s.try(b, rest); blocked || err != nil {
		return err
	}
	// With the rest, l's expression can be as much as low, and cannot exceed high.
	var high linear.Number
	low := l.Eval(s.intruder.Value)
	for i := 0; i < maxLoosenings && low.Cmp(high) < 0 && cube.Present(l.Expr, s.intruder); i++ {
		limit := low
		if i > 1 { // the first states are often the extreme ones
			limit = low.Add(high.Sub(low).Div(linear.Int(2)).Floor())
		}
		wider := b.pred.Compare(linear.Constraint{Expr: l.Plus(limit.Neg()), Relation: linear.Positive})
		if slices.ContainsFunc(b.cube, wider.Implies) {
			break
		}
		blocked, err := s.try(b, rest.With(wider))
		if err != nil {
			return err
		}
		if blocked {
			high = limit
		} else {
			low = l.Eval(s.intruder.Value)
		}
	}
	return nil
}

// addOptions lets each choice take more options.
func (s *Search) addOptions(b *blocked) error {
	for i, f := range b.pred.Fields {
		for option := range f.Node.Options() {
			at := slices.IndexFunc(b.cube, func(l *cube.Literal) bool { return l.IsChoice() && l.Field == i })
			if at < 0 {
				break
			}
			l := b.cube[at]
			among := l.Among | 1<<option
			if among == l.Among || among == b.pred.All(i) || needs(b.pred.Layout, b.cube, i) {
				continue
			}
			if _, err := s.try(b, b.cube.Without(l).With(b.pred.Choice(i, among))); err != nil {
				return err
			}
		}
	}
	return nil
}

// needs reports whether c speaks of a field that is present only with one option of a choice.
func needs(layout *shape.Layout, c cube.Cube, choice int) bool {
	return slices.ContainsFunc(c, func(l *cube.Literal) bool {
		return l.IsChoice() && layout.Fields[l.Field].Parent == choice ||
			slices.ContainsFunc(l.Terms, func(t linear.Term) bool { return layout.Fields[t.Var].Parent == choice })
	})
}

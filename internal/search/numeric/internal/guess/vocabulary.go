package guess

import (
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
)

const (
	// maxPaired and maxSummed are the most numbers among which all differences, or all sums, are tried.
	maxPaired, maxSummed = 32, 6
	// maxBounds is the most constants for one sum.
	maxBounds = 40
	// maxBorders bounds those of one predicate, negations included.
	maxBorders = 32
	// maxSlopes is the most sums that broken equations may give, and maxSlope the most terms of each.
	maxSlopes, maxSlope = 30, 3
)

// A rank says how likely a comparison is to matter, the likeliest first.
type rank int

const (
	written rank = iota // it comes from the clauses
	single
	difference
	sum
)

// A vocabulary has the comparisons from which guesses about one predicate are made.
type vocabulary struct {
	*step.Predicate
	scales []*scale
	byForm map[int]*scale
	ranks  map[*cube.Literal]rank
	// guards are the comparisons under which other facts are looked for.
	guards []*cube.Literal
	// borders are the guards by which the rules choose their way. They divide the states into phases.
	borders []*cube.Literal
	hulls   map[string]*cube.Hull // by the IDs of their conditions
	slopes  int                   // the scales that come from broken equations
	plain   bool                  // it has given up congruences other than parities
}

// A scale has the lower bounds on one sum, the strongest first.
type scale struct{ bounds []*cube.Literal }

func newVocabulary(p *step.Predicate, constants []linear.Number) *vocabulary {
	v := &vocabulary{Predicate: p, byForm: map[int]*scale{}, ranks: map[*cube.Literal]rank{}, hulls: map[string]*cube.Hull{}}
	var numbers []linear.Var
	for i, f := range p.Fields {
		if f.Sort != shape.NoNumber {
			numbers = append(numbers, linear.Var(i))
		}
	}
	for _, x := range numbers {
		e := linear.Variable(x)
		v.addAround(e, constants, single)
		v.addGuard(p.Compare(linear.Constraint{Expr: e, Relation: linear.Positive}), single)
	}
	for i, x := range numbers {
		for _, y := range numbers[:i] {
			if len(numbers) <= maxPaired && p.IsInteger(x) == p.IsInteger(y) && p.Coexist(int(x), int(y)) {
				v.addPair(linear.Variable(x), linear.Variable(y), constants, len(numbers) <= maxSummed)
			}
		}
	}
	return v
}

// addPair compares two numbers. Clocks may differ by any constant, but counters mostly by one.
func (v *vocabulary) addPair(x, y linear.Expr, constants []linear.Number, sums bool) {
	if sums {
		v.addAround(x.Add(y), constants, sum)
	}
	if !sums && v.IsInteger(x.Terms[0].Var) {
		constants = []linear.Number{linear.Int(0), linear.Int(1)}
	}
	v.addAround(x.Sub(y), constants, difference)
	v.addAround(y.Sub(x), constants, difference)
	v.addGuard(v.Compare(linear.Equal(x, y)), difference)
}

// addAround adds the comparisons of e with some constants.
func (v *vocabulary) addAround(e linear.Expr, constants []linear.Number, r rank) {
	for _, c := range constants {
		for _, side := range []linear.Constraint{linear.AtMost(e, linear.Constant(c)), linear.Less(e, linear.Constant(c))} {
			v.addBound(v.Compare(side), r)
			v.addBound(v.Compare(side.Not()), r)
		}
	}
}

// addGuard adds a comparison and its negation.
func (v *vocabulary) addGuard(l *cube.Literal, r rank) {
	for _, k := range []*cube.Literal{l, v.Not(l)} {
		if k.IsInequality() {
			v.addBound(k, r)
		} else if old, known := v.ranks[k]; !known || r < old {
			v.ranks[k] = r
		}
		if !slices.Contains(v.guards, k) {
			v.guards = append(v.guards, k)
		}
	}
}

func (v *vocabulary) addBound(l *cube.Literal, r rank) {
	if old, known := v.ranks[l]; known {
		v.ranks[l] = min(old, r)
		return
	}
	s := v.byForm[l.Form]
	if s == nil {
		s = new(scale)
		v.byForm[l.Form], v.scales = s, append(v.scales, s)
	}
	if len(s.bounds) < maxBounds {
		at := slices.IndexFunc(s.bounds, l.Implies)
		if at < 0 {
			at = len(s.bounds)
		}
		v.ranks[l], s.bounds = r, slices.Insert(s.bounds, at, l)
	}
}

// learn adds the comparisons of a cube as guards, and returns how many were new.
func (v *vocabulary) learn(c cube.Cube) int {
	before := len(v.guards)
	for _, l := range c.With(v.Equated(c)...) {
		if !l.IsChoice() && !knotty(l.Constraint) {
			v.addGuard(l, written)
		}
	}
	return len(v.guards) - before
}

// learnPhase learns the condition of one way through a rule, perhaps as borders.
func (v *vocabulary) learnPhase(c cube.Cube, divides bool) {
	for _, l := range v.Equated(c) {
		if l.IsChoice() {
			continue
		}
		v.addGuard(l, written)
		if divides && len(v.borders) < maxBorders && !slices.Contains(v.borders, l) {
			v.borders = append(v.borders, l, v.Not(l))
		}
	}
}

// relax learns bounds from the equations of a guess that a state breaks. One half may still hold, or do so a little further out.
func (v *vocabulary) relax(broken cube.Cube, state shape.State) {
	for _, l := range broken {
		if !l.Negated || l.Relation != linear.Zero || len(l.Terms) > maxSlope {
			continue
		}
		if v.byForm[l.Form] == nil && v.slopes < maxSlopes {
			v.slopes++
		} else if v.byForm[l.Form] == nil {
			continue
		}
		v.addAround(l.Expr, []linear.Number{linear.Int(0), l.Eval(state.Value)}, sum)
	}
}

// strongest returns the strongest bound that a state meets, or nil.
func (s *scale) strongest(state shape.State) *cube.Literal {
	sum := linear.Expr{Terms: s.bounds[0].Terms}
	if !cube.Present(sum, state) {
		return nil
	}
	least := sum.Eval(state.Value).Neg()
	at, _ := slices.BinarySearchFunc(s.bounds, least, func(l *cube.Literal, least linear.Number) int {
		if order := l.Const.Cmp(least); order > 0 || order == 0 && l.Relation == linear.NonNegative {
			return 1
		}
		return -1
	})
	if at == len(s.bounds) {
		return nil
	}
	return s.bounds[at]
}

// laws returns those of the samples that meet some conditions.
func (v *vocabulary) laws(conditions ...*cube.Literal) []linear.Constraint {
	var key []byte
	for _, l := range conditions {
		key = binary.AppendUvarint(key, uint64(l.ID))
	}
	if v.hulls[string(key)] == nil {
		v.hulls[string(key)] = v.NewHull(conditions)
	}
	laws := v.hulls[string(key)].Laws()
	if v.plain {
		return slices.DeleteFunc(slices.Clone(laws), knotty)
	}
	return laws
}

// knotty reports whether c is a congruence, and more than a parity. A few samples give many that are
// false, and the solver can take very long to see that.
func knotty(c linear.Constraint) bool {
	return c.Relation == linear.Divisible && (len(c.Terms) > 1 || !c.Modulus.Equal(linear.Int(2)))
}

func isKnottyGuess(l *step.Lemma) bool {
	return l.Level == step.Guessed && slices.ContainsFunc(l.Cube, func(k *cube.Literal) bool { return knotty(k.Constraint) })
}

// forget removes the supposed samples.
func (v *vocabulary) forget() {
	v.Forget()
	clear(v.hulls)
}

// basics returns the widest cubes of one choice, one law or one bound on a number that no sample meets.
func (v *vocabulary) basics() (cubes []cube.Cube) {
	if !v.Sampled(nil) {
		return []cube.Cube{nil}
	}
	for i, f := range v.Fields {
		var unseen uint64
		for option := range f.Node.Options() {
			if f.Sort == shape.NoNumber && !v.Sampled(cube.Cube{v.Choice(i, 1<<option)}) {
				unseen |= 1 << option
			}
		}
		if unseen != 0 {
			cubes = append(cubes, cube.Cube{v.Choice(i, unseen)})
		}
	}
	for _, law := range v.laws() {
		cubes = append(cubes, cube.Cube{v.Not(v.Compare(law))})
	}
	for _, s := range v.scales {
		if strongest := (cube.Cube{s.bounds[0]}); len(s.bounds[0].Terms) == 1 && !v.Sampled(strongest) {
			cubes = append(cubes, v.widen(strongest))
		}
	}
	return cubes
}

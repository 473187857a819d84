package linear

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/budget"
)

// A Result says whether there is a solution.
type Result uint8

// The results.
const (
	Undecided Result = iota
	Feasible
	Infeasible
)

// A Refutation is a tree of splits. Within the two parts of a split, its bound or
// the negation has the tag -1-n, where n is the number of splits above it.
type Refutation struct {
	Reasons []Reason // of a leaf

	Split        Bound
	Holds, Fails *Refutation // nil at a leaf
}

// The first round of splitting goes so deep, with so many splits. Each later round goes
// twice as deep, with four times as many.
const (
	firstDepth  = 8
	firstSplits = 12
)

// Solve looks for a solution in which the integers are whole, by branch and bound with at
// most so many splits. If it is Infeasible, [Simplex.Conflict] has the tags that matter, but
// their multipliers mean nothing. If it is Undecided, the values are a rational solution.
func (s *Simplex) Solve(m *budget.Meter, maxSplits int) (Result, error) {
	result, _, err := s.solve(m, maxSplits, false)
	return result, err
}

// Refute is like [Simplex.Solve], and also shows why there is no solution.
func (s *Simplex) Refute(m *budget.Meter, maxSplits int) (Result, *Refutation, error) {
	return s.solve(m, maxSplits, true)
}

func (s *Simplex) solve(m *budget.Meter, maxSplits int, explain bool) (Result, *Refutation, error) {
	b := brancher{Simplex: s, meter: m, explain: explain, maxDepth: firstDepth}
	defer func() { s.widths = nil }()
	for share := firstSplits; ; share *= 4 {
		b.splits, b.cubes = min(share, maxSplits), b.round*b.round
		maxSplits -= b.splits
		result, proof := b.search(0)
		maxSplits += b.splits
		switch {
		case b.err != nil:
			return Undecided, nil, b.err
		case result != Undecided:
			return result, proof, nil
		case maxSplits <= 0 || m.Err() != nil:
			_, err := s.Check(m)
			return Undecided, nil, err
		case b.round == 0 && s.roundCube(m, func(x Var) bool { return s.isFixed(&s.vars[x]) }):
			return Feasible, nil, nil
		case b.round == 1:
			s.measureWidths(m)
		}
		b.round, b.maxDepth = b.round+1, 2*b.maxDepth
	}
}

// A brancher is the state of one search by splits.
type brancher struct {
	*Simplex
	meter    *budget.Meter
	explain  bool
	splits   int // how many are left in this round
	cubes    int // likewise, of the cube tests
	maxDepth int
	round    int
	err      error
}

// search decides the current bounds. When they are infeasible it leaves a core in conflict.
func (b *brancher) search(depth int) (Result, *Refutation) {
	feasible, err := b.Check(b.meter)
	b.err = err
	switch {
	case b.err != nil:
		return Undecided, nil
	case !feasible && b.explain:
		return Infeasible, &Refutation{Reasons: slices.Clone(b.conflict)}
	case !feasible:
		return Infeasible, nil
	case b.patch(b.meter):
		return Feasible, nil
	case depth == b.maxDepth && b.cubes > 0: // by now the narrow sums are likely to be whole
		b.cubes--
		if b.roundCube(b.meter, b.isNarrow) {
			return Feasible, nil
		}
		return Undecided, nil
	case depth == b.maxDepth || b.splits <= 0:
		return Undecided, nil
	}
	b.splits--
	split, tag := b.split(b.meter, depth+b.round), Tag(-1-depth)
	var core []Reason
	var parts []*Refutation
	for _, bound := range [...]Bound{split, split.Not()} {
		b.Push()
		b.Assert(bound, tag)
		result, proof := b.search(depth + 1)
		b.Pop(1)
		switch {
		case result == Feasible || b.err != nil:
			return result, nil
		case result == Undecided:
			continue
		case !slices.ContainsFunc(b.conflict, func(r Reason) bool { return r.Tag == tag }):
			return Infeasible, proof.lifted(tag)
		}
		core, parts = append(core, b.conflict...), append(parts, proof)
	}
	if len(parts) < 2 {
		return Undecided, nil
	}
	slices.SortFunc(core, func(a, b Reason) int { return cmp.Compare(a.Tag, b.Tag) })
	core = slices.CompactFunc(core, func(a, b Reason) bool { return a.Tag == b.Tag })
	b.conflict = slices.DeleteFunc(core, func(r Reason) bool { return r.Tag == tag })
	if !b.explain {
		return Infeasible, nil
	}
	return Infeasible, &Refutation{Split: split, Holds: parts[0], Fails: parts[1]}
}

// lifted renumbers the splits of r, when one above it turns out not to be needed.
func (r *Refutation) lifted(unused Tag) *Refutation {
	if r == nil {
		return nil
	}
	for i := range r.Reasons {
		if r.Reasons[i].Tag < unused {
			r.Reasons[i].Tag++
		}
	}
	r.Holds.lifted(unused)
	r.Fails.lifted(unused)
	return r
}

// entailmentSplits bounds the search for a counterexample to an entailment.
const entailmentSplits = 200

// Entails reports whether every solution meets c. Over the integers it may give up, and say no.
func (s *Simplex) Entails(m *budget.Meter, c Constraint) (bool, error) {
	var counterexamples [][]Constraint
	switch c.Relation {
	case Zero:
		counterexamples = [][]Constraint{{Less(Expr{}, c.Expr)}, {Less(c.Expr, Expr{})}}
	case Divisible:
		rest := c.AddScaled(c.Modulus, Variable(s.NewVar(true)))
		counterexamples = [][]Constraint{{Less(Expr{}, rest), Less(rest, Constant(c.Modulus))}}
	default:
		counterexamples = [][]Constraint{{c.Not()}}
	}
	for _, cs := range counterexamples {
		s.Push()
		for _, c := range cs {
			s.Assume(c, 0)
		}
		result, err := s.Solve(m, entailmentSplits)
		s.Pop(1)
		if result != Infeasible {
			return false, err
		}
	}
	return true, nil
}

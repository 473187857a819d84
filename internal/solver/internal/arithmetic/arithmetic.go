// Package arithmetic is the theory of comparisons: it turns them into bounds for a simplex.
//
// A variable may be any term, so a comparison has guards, the type tests that make its
// variables numbers. It is a bound only while they are true, and they are part of every
// explanation. A variable has a twin in the simplex for each kind of guard, and the twins
// are equal while it is an integer. A product of variables is a variable of its own.
//
// When a sum gets a tighter bound, the other comparisons of that sum are implied (implied.go).
package arithmetic

import (
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/sat"
)

// A Kind is that of a number.
type Kind uint8

// The kinds.
const (
	Integer Kind = iota
	Rational
)

// A Theory holds the comparisons and type tests of one search.
type Theory struct {
	table   *dag.Table
	symbols *dag.Symbols
	sat     *sat.Solver
	simplex linear.Simplex
	reader  linear.Reader // for its products

	numbers     []number // by node
	atoms       []atom   // by variable of the search
	comparisons []comparison
	sums        []sum // by variable of the simplex
	tightenings []tightening
	levels      []int

	conflict []sat.Lit
	overdue  bool // conflict is yet to be reported
	terms    []linear.Term
}

// A number is what is known of a variable that may be one, by kind.
type number struct {
	guard   [2]sat.Lit // sat.True if there is none
	twin    [2]linear.Var
	hasTwin [2]bool
}

type atom struct {
	comparison int32   // from 1
	joined     bool    // it is a test for an integer, and joins twins
	waiting    []int32 // for a guard to be true

	implier int32         // the comparison for which it was last implied
	because [2]linear.Tag // and the bounds
}

// A tag names a literal of a comparison. Each test for an integer that joins twins counts as one.
func tagOf(id int32, l sat.Lit) linear.Tag { return linear.Tag(2*id + int32(l&1)) }

// Reset leaves t with no atoms, and keeps its memory. It must be called before t is first used.
func (t *Theory) Reset(table *dag.Table, symbols *dag.Symbols, s *sat.Solver) {
	t.table, t.symbols, t.sat, t.reader, t.overdue = table, symbols, s, linear.Reader{Product: t.newProduct}, false
	t.simplex.Reset()
	t.numbers, t.atoms, t.comparisons, t.sums = t.numbers[:0], t.atoms[:0], t.comparisons[:0], t.sums[:0]
	t.tightenings, t.levels = t.tightenings[:0], t.levels[:0]
}

// at returns an element of a list that grows on demand.
func at[T any](list *[]T, i int) *T {
	if missing := i + 1 - len(*list); missing > 0 {
		*list = append(*list, make([]T, missing)...)
	}
	return &(*list)[i]
}

// SetGuard says that l means that x is a number of some kind.
func (t *Theory) SetGuard(x dag.Node, kind Kind, l sat.Lit) {
	at(&t.numbers, int(x)).guard[kind] = l
	at(&t.atoms, l.Var())
}

// Guard returns the literal that says that x is a number of some kind, if there is one.
func (t *Theory) Guard(x dag.Node, kind Kind) (sat.Lit, bool) {
	if int(x) >= len(t.numbers) {
		return sat.True, false
	}
	l := t.numbers[x].guard[kind]
	return l, l != sat.True
}

// Is reports whether a guard now says that x is a number of some kind.
func (t *Theory) Is(x dag.Node, kind Kind) bool {
	l, tested := t.Guard(x, kind)
	return tested && t.sat.IsTrue(l) || kind == Rational && t.Is(x, Integer)
}

// Value returns the value of a variable that is now a number.
func (t *Theory) Value(x dag.Node) linear.Number {
	// Those that nothing is said of differ, which spares a search for equal arguments.
	const apart = 1000
	switch n := &t.numbers[x]; {
	case n.hasTwin[Rational]:
		return t.simplex.Value(n.twin[Rational])
	case n.hasTwin[Integer]:
		return t.simplex.Value(n.twin[Integer])
	}
	return linear.Int(apart + int64(x))
}

// IsActive reports whether l is a comparison whose guards are true. If it is also linear,
// and the theory is told of it, the model agrees with it.
func (t *Theory) IsActive(l sat.Lit) (active, isLinear bool) {
	if l.Var() >= len(t.atoms) || t.atoms[l.Var()].comparison == 0 {
		return false, false
	}
	c := &t.comparisons[t.atoms[l.Var()].comparison-1]
	return t.guarded(c), !c.nonlinear
}

func (t *Theory) guarded(c *comparison) bool { return c.settled || t.checkGuards(c) }

func (t *Theory) checkGuards(c *comparison) bool {
	settled := true
	for _, g := range c.guards {
		if !t.sat.IsTrue(g) {
			return false
		}
		settled = settled && t.sat.IsSettled(g)
	}
	c.settled = settled
	return true
}

// Assign takes a comparison or a guard, negated or not, as true. It returns a conflict or nil.
func (t *Theory) Assign(l sat.Lit) []sat.Lit {
	a, consistent := at(&t.atoms, l.Var()), true
	if a.comparison != 0 {
		consistent = t.assert(a.comparison-1, l)
	}
	for i := 0; consistent && i < len(a.waiting); i++ {
		consistent = t.wake(a.waiting[i])
	}
	if consistent {
		return nil
	}
	return t.explainConflict()
}

// wake asserts a comparison if it has a value that the theory has asked about.
func (t *Theory) wake(id int32) bool {
	l := t.comparisons[id].lit
	if !t.sat.IsTrue(l) {
		l = l.Not()
	}
	return !t.sat.IsTrue(l) || !t.sat.IsTold(l) || t.assert(id, l)
}

func (t *Theory) assert(id int32, l sat.Lit) bool {
	c, tag := &t.comparisons[id], tagOf(id, l)
	switch {
	case !t.guarded(c):
	case c.form == inequality:
		return t.tighten(c.bounds[l&1], tag)
	case c.form == equation && !l.Negated():
		return t.tighten(c.bounds[0], tag) && t.tighten(c.bounds[1], tag)
	case c.form == always && l.Negated() || c.form == never && !l.Negated():
		return t.simplex.Assume(linear.Constraint{Relation: linear.Positive}, tag)
	}
	return true
}

// Suits reports whether the present values meet a literal, or it is a guard.
func (t *Theory) Suits(l sat.Lit) bool {
	a := at(&t.atoms, l.Var())
	if a.comparison == 0 {
		return !l.Negated()
	}
	switch c := &t.comparisons[a.comparison-1]; c.form {
	case inequality:
		return t.simplex.Satisfies(c.bounds[l&1])
	case equation:
		return (t.simplex.Satisfies(c.bounds[0]) && t.simplex.Satisfies(c.bounds[1])) != l.Negated()
	default:
		return (c.form == always) != l.Negated()
	}
}

// Check looks for a rational solution, and returns a conflict if there is none.
func (t *Theory) Check(m *budget.Meter) ([]sat.Lit, error) {
	if t.overdue {
		t.overdue = false
		return t.conflict, nil
	}
	if feasible, err := t.simplex.Check(m); feasible || err != nil {
		return nil, err
	}
	return t.explainConflict(), nil
}

// Focus makes [Theory.Solve] mind only the integers of the comparisons among some literals.
// Among products it does not split on the least integer, which leads to models that say little about them.
func (t *Theory) Focus(literals []sat.Lit, products bool) {
	t.simplex.SplitsLeast = !products
	t.simplex.Focus(func(yield func(linear.Var) bool) {
		for _, l := range literals {
			if l.Var() >= len(t.atoms) || t.atoms[l.Var()].comparison == 0 {
				continue
			}
			if c := &t.comparisons[t.atoms[l.Var()].comparison-1]; c.form <= equation && !yield(c.bounds[0].Var) {
				return
			}
		}
	})
}

// Solve looks for a solution whose integers are whole, with at most so many splits. If
// there is none, the next call must be to [Theory.Check], which reports the conflict.
func (t *Theory) Solve(m *budget.Meter, splits int) (linear.Result, error) {
	if len(t.comparisons) == 0 {
		return linear.Feasible, nil
	}
	result, err := t.simplex.Solve(m, splits)
	if result == linear.Infeasible && err == nil {
		t.explainConflict()
		t.overdue = true
	}
	return result, err
}

// Branch returns an inequality of integers that the rational solution does not decide.
// Its variables are for [Theory.Factors].
func (t *Theory) Branch(m *budget.Meter) (c linear.Constraint, found bool) {
	b, found := t.simplex.Branch(m)
	if !found {
		return c, false
	}
	return t.simplex.Constraint(b), true
}

// Factors returns the variables whose product a variable of the simplex stands for.
func (t *Theory) Factors(x linear.Var) (factors []dag.Node) {
	for _, y := range t.reader.Factors(x) {
		factors = append(factors, t.sums[y].twinOf)
	}
	return factors
}

// Sum returns what a comparison says of the variables of the simplex: a sum that is at least 0, or is 0.
func (t *Theory) Sum(l sat.Lit) linear.Expr {
	if c := &t.comparisons[t.atoms[l.Var()].comparison-1]; c.form <= equation {
		return t.simplex.Constraint(c.bounds[0]).Expr
	}
	return linear.Expr{}
}

// Bound returns the one that a literal is, if it is an inequality.
func (t *Theory) Bound(l sat.Lit) (linear.Bound, bool) {
	c := &t.comparisons[t.atoms[l.Var()].comparison-1]
	return c.bounds[l&1], c.form == inequality
}

// Abstract returns the value that the simplex has for one of its variables, which for a product may be wrong.
func (t *Theory) Abstract(x linear.Var) linear.Number { return t.simplex.Value(x) }

// Limit returns the upper or the lower bound that is in force on a variable, if it has one.
func (t *Theory) Limit(x dag.Node, isUpper bool) (linear.Number, bool) {
	n := &t.numbers[x]
	if !n.hasTwin[Integer] {
		return linear.Number{}, false
	}
	at := t.sums[n.twin[Integer]].tightest[sideOf(linear.Bound{Upper: isUpper})]
	if at == 0 {
		return linear.Number{}, false
	}
	return t.tightenings[at-1].Limit, true
}

func (t *Theory) explainConflict() []sat.Lit {
	t.conflict = t.conflict[:0]
	for _, r := range t.simplex.Conflict() {
		t.conflict = t.explainTag(t.conflict, r.Tag)
	}
	return t.conflict
}

func (t *Theory) explainTag(clause []sat.Lit, tag linear.Tag) []sat.Lit {
	c := &t.comparisons[tag/2]
	return t.explainGuards(append(clause, (c.lit^sat.Lit(tag&1)).Not()), c)
}

func (t *Theory) explainGuards(clause []sat.Lit, c *comparison) []sat.Lit {
	if c.settled && !t.sat.IsProving() {
		return clause
	}
	for _, g := range c.guards {
		clause = append(clause, g.Not())
	}
	return clause
}

// Push opens a level.
func (t *Theory) Push() {
	t.simplex.Push()
	t.levels = append(t.levels, len(t.tightenings))
}

// Pop goes back to the end of a level.
func (t *Theory) Pop(level int) {
	t.simplex.Pop(len(t.levels) - level)
	for i := len(t.tightenings) - 1; i >= t.levels[level]; i-- {
		b := &t.tightenings[i]
		t.sums[b.Var].tightest[sideOf(b.Bound)] = b.previous
	}
	t.tightenings, t.levels, t.overdue = t.tightenings[:t.levels[level]], t.levels[:level], false
}

package linear

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
)

// Project returns constraints on the variables to keep that say when cs has a solution, or
// false if it has none even over the rationals. An integer stays if removing it would lose
// something, as X in Y = 2*X. integer may be nil.
//
// The result is in normal form, and nothing in it follows from the rest over the rationals.
// Its equations, the implicit ones too, come first, and each is solved for its highest variable.
func Project(m *budget.Meter, cs []Constraint, integer, keep func(Var) bool) (result []Constraint, feasible bool, err error) {
	p := projection{meter: m, integer: integer}
	var names []Var
	p.cs, names = renumbered(cs)
	if integer != nil {
		p.integer = func(x Var) bool { return int(x) < len(names) && integer(names[x]) }
	}
	var unwanted []Var
	for x, name := range names {
		if !keep(name) {
			unwanted = append(unwanted, Var(x))
		}
	}
	p.tidy()
	for progress := true; progress && p.goesOn(); {
		p.eliminateAll(unwanted)
		progress = p.findEquations() && slices.ContainsFunc(unwanted, p.occurs)
	}
	p.solveEquations()
	p.dropRedundant()
	if !p.goesOn() {
		return nil, false, p.err
	}
	for i, c := range p.cs {
		p.cs[i].Expr = c.Rename(func(x Var) Var { return names[x] })
	}
	return p.cs, true, nil
}

// renumbered numbers the variables of cs from 0, in their order, and returns their old numbers too.
func renumbered(cs []Constraint) (result []Constraint, names []Var) {
	names = variables(cs)
	for _, c := range cs {
		c.Expr = c.Rename(func(x Var) Var {
			at, _ := slices.BinarySearch(names, x)
			return Var(at)
		})
		result = append(result, c)
	}
	return result, names
}

// variables returns those of cs, in order.
func variables(cs []Constraint) (xs []Var) {
	for _, c := range cs {
		for _, t := range c.Terms {
			xs = append(xs, t.Var)
		}
	}
	slices.Sort(xs)
	return slices.Compact(xs)
}

// A projection is a conjunction on its way through Gauss's and Fourier and Motzkin's eliminations.
type projection struct {
	meter      *budget.Meter
	integer    func(Var) bool
	cs         []Constraint
	simplex    Simplex
	infeasible bool
	err        error
}

// constraintSteps is about what it costs to make a constraint and bring it to normal form.
const constraintSteps = 600

func (p *projection) goesOn() bool { return !p.infeasible && p.err == nil }

func (p *projection) occurs(x Var) bool {
	return slices.ContainsFunc(p.cs, func(c Constraint) bool { return !c.Coefficient(x).IsZero() })
}

func (p *projection) tidy() {
	if p.goesOn() {
		p.err = p.meter.Spend(constraintSteps * len(p.cs))
		p.cs, p.infeasible = tidied(p.cs, p.integer)
	}
}

// tidied brings cs to normal form in place, and keeps only the tightest of parallel
// inequalities. It says whether one of them is plainly false.
func tidied(cs []Constraint, integer func(Var) bool) (kept []Constraint, infeasible bool) {
	kept = cs[:0]
	places := make(map[string]int, len(cs))
	var key []byte
	for _, c := range cs {
		c = c.Normal(integer)
		if c.IsConstant() {
			infeasible = infeasible || !c.Holds(nil)
			continue
		}
		if c.IsInequality() {
			key = Expr{Terms: c.Terms}.AppendKey(key[:0])
		} else {
			key = c.AppendKey(key[:0])
		}
		if at, seen := places[string(key)]; !seen {
			places[string(key)], kept = len(kept), append(kept, c)
		} else if order := c.Const.Cmp(kept[at].Const); order < 0 || order == 0 && c.Relation == Positive {
			kept[at] = c
		}
	}
	return kept, infeasible
}

// manyConstraints is the size from which a round of elimination takes more than one variable.
const manyConstraints = 64

// A candidate is a variable that can be eliminated exactly.
type candidate struct {
	x      Var
	uses   []int // the indexes of the constraints that have it
	growth int
}

// eliminateAll removes those of xs that can be removed exactly, the cheapest first. In a large
// conjunction a round takes all that add no constraint and share none, so it halves a chain.
func (p *projection) eliminateAll(xs []Var) {
	lean := len(p.cs)
	for p.goesOn() {
		candidates, taken := p.candidates(xs), make([]bool, len(p.cs))
		if candidates == nil {
			return
		}
		for i, c := range candidates {
			if i > 0 && (len(taken) < manyConstraints || c.growth > 0) || p.err != nil {
				break
			} else if slices.ContainsFunc(c.uses, func(at int) bool { return taken[at] }) {
				continue
			}
			for _, at := range c.uses {
				taken[at] = true
			}
			p.eliminate(c)
		}
		p.tidy()
		if len(p.cs) > lean+lean/2+4 {
			p.dropRedundant()
			lean = len(p.cs)
		}
	}
}

// candidates returns those among xs, which are in order, with the cheapest first.
func (p *projection) candidates(xs []Var) (found []candidate) {
	uses, terms := make([][]int, len(xs)), 0
	for at, c := range p.cs {
		for _, t := range c.Terms {
			if i, unwanted := slices.BinarySearch(xs, t.Var); unwanted {
				uses[i] = append(uses[i], at)
			}
		}
		terms += len(c.Terms)
	}
	p.err = p.meter.Spend(4 * stepsPerOperation * (terms + len(xs)))
	for i, x := range xs {
		if growth, possible := p.growth(x, uses[i]); possible {
			found = append(found, candidate{x, uses[i], growth})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return a.growth - b.growth })
	return found
}

func (p *projection) eliminate(c candidate) {
	at := p.equationFor(c.x, c.uses)
	if at < 0 {
		p.combine(c.x, c.uses)
		return
	}
	zero := p.cs[at].Expr
	for _, i := range c.uses {
		substitute(p.cs[i:i+1], c.x, zero)
	}
}

// isExact reports whether the bound that c puts on x is a value that x may take.
func (p *projection) isExact(c Constraint, x Var) bool {
	return p.integer == nil || !p.integer(x) || c.Coefficient(x).isUnit() && c.all(p.integer)
}

// equationFor returns the index of the shortest equation that can stand for x, or -1.
func (p *projection) equationFor(x Var, uses []int) int {
	best := -1
	for _, i := range uses {
		if c := p.cs[i]; c.Relation == Zero && p.isExact(c, x) && (best < 0 || len(c.Terms) < len(p.cs[best].Terms)) {
			best = i
		}
	}
	return best
}

// growth returns how many constraints eliminating x would add, and false if x does not
// occur or cannot be eliminated exactly. For an integer, all the bounds on one side must be exact.
func (p *projection) growth(x Var, uses []int) (int, bool) {
	if p.equationFor(x, uses) >= 0 {
		return -len(p.cs), true
	}
	var count, inexact [2]int
	for _, i := range uses {
		c := p.cs[i]
		k := c.Coefficient(x)
		if !c.IsInequality() {
			return 0, false
		}
		count[lower.times(k)]++
		if !p.isExact(c, x) {
			inexact[lower.times(k)]++
		}
	}
	return count[lower]*count[upper] - count[lower] - count[upper], count != [2]int{} && min(inexact[lower], inexact[upper]) == 0
}

// substitute removes x from cs by an expression that has it, and is 0.
func substitute(cs []Constraint, x Var, zero Expr) {
	times := zero.Coefficient(x).Neg()
	for i, c := range cs {
		if k := c.Coefficient(x); !k.IsZero() {
			cs[i].Expr = c.AddScaled(k.Div(times), zero)
		}
	}
}

// combine replaces the bounds on x by the comparison of each lower one with each upper one.
func (p *projection) combine(x Var, uses []int) {
	var bounds [2][]Constraint
	for _, i := range uses {
		d := lower.times(p.cs[i].Coefficient(x))
		bounds[d], p.cs[i] = append(bounds[d], p.cs[i]), truth(true)
	}
	for _, low := range bounds[lower] {
		p.err = p.meter.Spend(constraintSteps * len(bounds[upper]))
		if p.err != nil {
			return
		}
		for _, high := range bounds[upper] {
			sum := low.AddScaled(low.Coefficient(x).Div(high.Coefficient(x)).Neg(), high.Expr)
			p.cs = append(p.cs, Constraint{Expr: sum, Relation: max(low.Relation, high.Relation)})
		}
	}
}

// check reports whether the simplex has a solution.
func (p *projection) check() (feasible bool) {
	if p.err == nil {
		feasible, p.err = p.simplex.Check(p.meter)
	}
	return feasible
}

// findEquations turns into equations the inequalities that no solution meets strictly, and
// reports whether there were any. If they cannot all be strict, those in the conflict are such.
func (p *projection) findEquations() (found bool) {
	for p.goesOn() {
		strict := slices.Clone(p.cs)
		for i, c := range strict {
			if c.Relation == NonNegative {
				strict[i].Relation = Positive
			}
		}
		p.simplex.Load(strict, nil)
		if p.check() || p.err != nil {
			break
		}
		p.infeasible = true
		for _, r := range p.simplex.Conflict() {
			if c := &p.cs[r.Tag]; c.Relation == NonNegative {
				c.Relation, p.infeasible, found = Zero, false, true
			}
		}
	}
	p.tidy()
	return found
}

// solveEquations brings the equations to reduced echelon form, and puts them first.
func (p *projection) solveEquations() {
	var solved int
	for p.goesOn() {
		best := -1
		for i := solved; i < len(p.cs); i++ {
			if c := p.cs[i]; c.Relation == Zero && !c.IsConstant() && (best < 0 || c.highest() > p.cs[best].highest()) {
				best = i
			}
		}
		if best < 0 {
			break
		}
		equation := p.cs[best]
		p.cs = slices.Delete(p.cs, best, best+1)
		substitute(p.cs, equation.highest(), equation.Expr)
		p.cs = slices.Insert(p.cs, solved, equation)
		solved++
		p.err = p.meter.Spend(constraintSteps * len(p.cs) / 4)
	}
	p.tidy()
}

func (e Expr) highest() Var { return e.Terms[len(e.Terms)-1].Var }

// dropRedundant removes each inequality that follows from the others over the rationals.
func (p *projection) dropRedundant() {
	if !p.goesOn() {
		return
	}
	s := &p.simplex
	s.Reset()
	for _, c := range p.cs {
		for len(s.vars) <= int(c.highest()) {
			s.NewVar(false)
		}
	}
	var kept []Constraint
	var bounds []Bound
	for _, c := range p.cs {
		if c.IsInequality() {
			bounds = append(bounds, s.Bound(c))
		} else {
			s.Assume(c, 0)
		}
	}
	for _, b := range slices.Backward(bounds) {
		s.Push()
		s.Assert(b, 0)
	}
	p.infeasible = !p.check()
	if p.infeasible {
		return
	}
	// Each inequality in turn is on top of the stack, with the later ones under it.
	var needed []Bound
	for _, c := range p.cs {
		if c.IsInequality() {
			b := bounds[0]
			bounds = bounds[1:]
			s.Pop(1)
			s.Push()
			for _, earlier := range needed {
				s.Assert(earlier, 0)
			}
			s.Assert(b.Not(), 0)
			redundant := !p.check()
			s.Pop(1)
			if redundant {
				continue
			}
			needed = append(needed, b)
		}
		kept = append(kept, c)
	}
	p.cs = kept
}

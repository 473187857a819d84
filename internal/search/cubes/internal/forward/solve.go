package forward

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// A problem asks for values of some cells that make a formula true. It is solved by
// backtracking over the values that samples are made of. If the numbers among
// those will not do, the simplex finds others.
type problem struct {
	*layout
	// groups are the cells that depend on each other, with the numeric ones last.
	groups [][]*field
	about  [][]*formula // the conjuncts that read each cell
	whole  formula
	known  state
	// random says where in its values each cell starts. If nil, it is at the first.
	random *random
	// roomy allows as many distinct pointers and abstract values as there is room for.
	roomy bool
	tries int // that are left
}

func (l *layout) newProblem(f formula, cells []*field) *problem {
	p := &problem{layout: l, whole: f, about: make([][]*formula, l.cells), known: make(state, l.words)}
	for i := range p.known {
		p.known[i] = ^uint64(0)
	}
	for _, c := range cells {
		c.unmark(p.known)
	}
	conjuncts := f.conjuncts()
	for i := range conjuncts {
		g := &conjuncts[i]
		g.reads(func(c *field) {
			if c.in(p.known) {
				return
			}
			if about := p.about[c.id]; len(about) == 0 || about[len(about)-1] != g {
				p.about[c.id] = append(about, g)
			}
		})
	}
	grouped := slices.Clone(p.known)
	order := make([]*field, 0, len(cells))
	add := func(c *field) {
		if !c.in(grouped) {
			c.mark(grouped)
			order = append(order, c)
		}
	}
	for _, c := range cells {
		start := len(order)
		add(c)
		for i := start; i < len(order); i++ {
			for _, g := range p.about[order[i].id] {
				g.reads(add)
			}
		}
		if group := order[start:]; len(group) > 0 {
			slices.SortStableFunc(group, func(a, b *field) int {
				return int(a.typ.Kind/model.Integer) - int(b.typ.Kind/model.Integer)
			})
			p.groups = append(p.groups, group)
		}
	}
	return p
}

// triesForGroup bounds the values that are tried to solve one group.
const triesForGroup = 50_000

// solve completes s to a solution. If there is none, or p.tries has run out, it returns false.
func (p *problem) solve(s state) bool {
	p.tries = triesForGroup
	if !p.whole.possible(s, p.known) {
		return false
	}
	for _, group := range p.groups {
		p.tries = triesForGroup
		if p.meter.Spend(20) != nil || !p.search(s, group, func() bool { return true }) {
			return false
		}
	}
	return true
}

// each completes s to each solution in turn. It reports whether it came to their end
// before visit returned false. Only the values that samples are made of count.
func (p *problem) each(s state, visit func() bool) bool {
	if !p.solve(s) {
		return p.tries > 0
	}
	var from func(i int) bool
	from = func(i int) bool {
		p.tries = triesForGroup
		if i == len(p.groups) {
			return !visit()
		}
		return p.search(s, p.groups[i], func() bool { return from(i + 1) }) || p.tries <= 0
	}
	return !from(0)
}

// search gives the cells values that meet their conjuncts, until done is content.
func (p *problem) search(s state, cells []*field, done func() bool) bool {
	if len(cells) == 0 || !cells[0].typ.Kind.Numeric() {
		return p.assign(s, cells, p.search, done)
	}
	// A few numbers are tried first, since the simplex gives just one solution.
	const triesForNumbers = 500
	some, tries := false, p.tries
	p.tries = triesForNumbers
	ended := p.searchNumbers(s, cells, func() bool { some = true; return done() })
	p.tries = tries - triesForNumbers + min(p.tries, triesForNumbers)
	if some {
		return ended
	}
	return p.tries > 0 && p.solveNumbers(s, cells) && done()
}

func (p *problem) searchNumbers(s state, cells []*field, done func() bool) bool {
	return p.assign(s, cells, p.searchNumbers, done)
}

// assign tries the values of the first cell, and leaves the others to rest.
func (p *problem) assign(s state, cells []*field, rest func(state, []*field, func() bool) bool, done func() bool) bool {
	if len(cells) == 0 {
		return done()
	}
	c := cells[0]
	values, start := p.values(c), 0
	if p.random != nil {
		start = p.random.below(len(values))
	}
	if p.roomy && (c.typ.Kind == model.Process || c.typ.Kind == model.Abstract) {
		values = p.spare(s, c, values)
	}
	c.mark(p.known)
	ended := false
	for i := 0; i < len(values) && !ended && p.tries > 0; i++ {
		p.tries--
		c.set(s, values[(start+i)%len(values)])
		ended = !slices.ContainsFunc(p.about[c.id], func(g *formula) bool { return !g.possible(s, p.known) }) && rest(s, cells[1:], done)
	}
	c.unmark(p.known)
	return ended
}

// spare adds to the values of c those of the cells that it is compared with, and one beyond them.
func (p *problem) spare(s state, c *field, values []int64) []int64 {
	least, greatest := values[0], values[len(values)-1]
	for _, g := range p.about[c.id] {
		g.reads(func(d *field) {
			if d.typ == c.typ && d.in(p.known) {
				least, greatest = min(least, d.get(s)), max(greatest, d.get(s))
			}
		})
	}
	more := slices.Clone(values)
	for v := values[len(values)-1] + 1; v <= min(greatest+1, p.greatestName()); v++ {
		more = append(more, v)
	}
	for v := values[0] - 1; p.ordered && v >= max(least-1, leastName); v-- {
		more = append(more, v)
	}
	return more
}

// solveNumbers finds values for the last cells of a group, whole ones if it can.
func (p *problem) solveNumbers(s state, cells []*field) bool {
	var goals []*formula
	for _, c := range cells {
		for _, g := range p.about[c.id] {
			if !slices.Contains(goals, g) {
				goals = append(goals, g)
			}
		}
	}
	for _, parts := range []int64{1, 2, p.one} {
		n := numbers{problem: p, s: s, cells: cells, grain: make([]int64, len(cells))}
		for i, c := range cells {
			n.simplex.NewVar(true)
			n.grain[i] = max(1, p.unit(c.typ)/parts)
		}
		if n.meet(goals) {
			return true
		}
	}
	return false
}

// numbers is a search through disjunctions, with the literals so far in a simplex.
type numbers struct {
	*problem
	s       state
	cells   []*field
	grain   []int64 // cell i holds variable i times this
	simplex linear.Simplex
}

func (n *numbers) meet(goals []*formula) bool {
	const triesForCheck, splits = 50, 100
	if n.tries--; n.tries <= 0 {
		return false
	}
	if len(goals) == 0 {
		n.tries -= triesForCheck
		result, err := n.simplex.Solve(n.meter, splits)
		if result != linear.Feasible || err != nil {
			return false
		}
		for i, c := range n.cells {
			c.set(n.s, clamp(n.simplex.Value(linear.Var(i)).Mul(linear.Int(n.grain[i]))))
		}
		return true
	}
	g, rest := goals[0], goals[1:]
	before := func(args []formula) []*formula {
		list := make([]*formula, len(args), len(args)+len(rest))
		for i := range args {
			list[i] = &args[i]
		}
		return append(list, rest...)
	}
	switch {
	case g.op == and:
		return n.meet(before(g.args))
	case g.op == or:
		for i := range g.args {
			if n.meet(before(g.args[i : i+1])) {
				return true
			}
		}
		return false
	case g.within(n.known):
		return g.holds(n.s) && n.meet(rest)
	}
	for _, c := range alternatives(n.expr(g.sum), g.mask) {
		n.simplex.Push()
		met := n.simplex.Assume(c, 0) && n.meet(rest)
		n.simplex.Pop(1)
		if met {
			return true
		}
	}
	return false
}

// expr returns e over the variables of the simplex.
func (n *numbers) expr(e *sum) linear.Expr {
	var terms []linear.Term
	constant := e.constant
	for _, a := range e.addends {
		if i := slices.Index(n.cells, a.field); i >= 0 {
			terms = append(terms, linear.Term{Var: linear.Var(i), Times: linear.Int(a.factor * n.grain[i])})
		} else {
			constant += a.factor * a.get(n.s)
		}
	}
	return linear.Sum(terms, linear.Int(constant))
}

// alternatives returns the constraints, one of which holds if the sign of e is in a mask.
func alternatives(e linear.Expr, mask uint64) (cs []linear.Constraint) {
	if mask == cube.Equal {
		return []linear.Constraint{{Expr: e, Relation: linear.Zero}}
	}
	relation := linear.Positive
	if mask&cube.Equal != 0 {
		relation = linear.NonNegative
	}
	if mask&cube.Greater != 0 {
		cs = append(cs, linear.Constraint{Expr: e, Relation: relation})
	}
	if mask&cube.Less != 0 {
		cs = append(cs, linear.Constraint{Expr: e.Neg(), Relation: relation})
	}
	return cs
}

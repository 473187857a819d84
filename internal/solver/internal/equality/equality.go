// Package equality is the theory of free constructors: unification that can be undone
// and explained.
//
// Nodes that are known to be equal form a class, which has at most one constructor term
// that stands for it. When two such terms meet, their symbols must agree and their
// arguments are merged. A spanning forest records why, as in Nieuwenhuis and Oliveras's
// congruence closure.
//
// Congruence itself and the occurs check are left to whoever examines a model: equal
// arguments matter only to a disequation or an atom, and seldom do.
package equality

import (
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/sat"
)

// Classes is a partition of the nodes of a table.
type Classes struct {
	table     *dag.Table
	sat       *sat.Solver
	members   []member
	equations []equation
	merges    []merge
	levels    []int

	todo     []edge
	conflict []sat.Lit
	pairs    [][2]dag.Node
	stamp    int64
}

type member struct {
	root, next  dag.Node // next goes round the class
	constructor dag.Node // of a root
	weight      int32    // of a root: the members and their equations
	mentions    int32    // the last equation that has it as a side, or 0

	parent    dag.Node // in the forest
	cause     cause
	onPath    int64
	explained int64
}

// A cause is a true equation, or else two equal terms of which the nodes are arguments.
type cause struct {
	lit         sat.Lit
	left, right dag.Node
}

type edge struct {
	a, b dag.Node
	cause
}

// An Equation is the number of one that is watched.
type Equation int32

type equation struct {
	lit      sat.Lit
	sides    [2]dag.Node
	previous [2]int32    // for each side
	clash    [2]dag.Node // if it was implied to be false, the constructor of each side
}

type merge struct {
	a, b        dag.Node // the edge of the forest
	absorbed    dag.Node // the old root of a
	constructor dag.Node // the old one of b
}

// Reset leaves each node of a table alone in its class, and keeps the memory. It must be called before c is first used.
func (c *Classes) Reset(table *dag.Table, s *sat.Solver) {
	c.table, c.sat = table, s
	c.members, c.equations, c.merges, c.levels = c.members[:0], append(c.equations[:0], equation{}), c.merges[:0], c.levels[:0]
}

// Root returns the node that names the class of n.
func (c *Classes) Root(n dag.Node) dag.Node {
	if int(n) >= len(c.members) {
		return n
	}
	return c.members[n].root
}

// Next returns another member of n's class, or n. Repeated, it goes through all.
func (c *Classes) Next(n dag.Node) dag.Node {
	if int(n) >= len(c.members) {
		return n
	}
	return c.members[n].next
}

// Constructor returns a term of n's class that is no variable, or 0. That is n if it can be.
func (c *Classes) Constructor(n dag.Node) dag.Node {
	switch {
	case !c.table.IsVariable(n):
		return n
	case int(n) >= len(c.members):
		return 0
	}
	return c.members[c.members[n].root].constructor
}

// Merged appends a member of each class that has several, and may append more than one.
func (c *Classes) Merged(nodes []dag.Node) []dag.Node {
	for _, m := range c.merges {
		nodes = append(nodes, m.a)
	}
	return nodes
}

// Watch says that l means a = b. From now on it is implied when the classes decide it.
// The search must be at level 0.
func (c *Classes) Watch(l sat.Lit, a, b dag.Node) Equation {
	for n := dag.Node(len(c.members)); n <= max(a, b); n++ {
		m := member{root: n, next: n, weight: 1}
		if !c.table.IsVariable(n) {
			m.constructor = n
		}
		c.members = append(c.members, m)
	}
	id := int32(len(c.equations))
	c.equations = append(c.equations, equation{lit: l, sides: [2]dag.Node{a, b}, previous: [2]int32{c.members[a].mentions, c.members[b].mentions}})
	for _, side := range [...]dag.Node{a, b} {
		c.members[side].mentions = id
		c.members[c.members[side].root].weight++
	}
	if c.sat.IsOpen(l) {
		c.review(&c.equations[id])
	}
	return Equation(id)
}

// Assign takes an equation or its negation as true, and returns a conflict or nil.
func (c *Classes) Assign(l sat.Lit, id Equation) []sat.Lit {
	e := &c.equations[id]
	if l.Negated() {
		return c.review(e)
	}
	c.todo = append(c.todo[:0], edge{e.sides[0], e.sides[1], cause{lit: l}})
	for i := 0; i < len(c.todo); i++ {
		if conflict := c.unite(c.todo[i]); conflict != nil {
			return conflict
		}
	}
	return nil
}

func (c *Classes) unite(e edge) []sat.Lit {
	if c.members[c.Root(e.a)].weight > c.members[c.Root(e.b)].weight {
		e.a, e.b = e.b, e.a
	}
	small, large := c.Root(e.a), c.Root(e.b)
	if small == large {
		return nil
	}
	brought, had := c.members[small].constructor, c.members[large].constructor
	c.hang(e)
	c.merges = append(c.merges, merge{e.a, e.b, small, had})
	c.relabel(small, large)
	c.members[large].weight += c.members[small].weight
	if had == 0 {
		c.members[large].constructor = brought
	}
	conflict := c.decompose(brought, had)
	if conflict == nil {
		conflict = c.reviewClass(small)
	}
	if conflict == nil && had == 0 && brought != 0 {
		conflict = c.reviewClass(large)
	}
	c.members[small].next, c.members[large].next = c.members[large].next, c.members[small].next
	return conflict
}

// decompose sees to two constructor terms that have become equal.
func (c *Classes) decompose(left, right dag.Node) []sat.Lit {
	if left == 0 || right == 0 {
		return nil
	}
	if c.table.Symbol(left) != c.table.Symbol(right) {
		c.conflict = c.Explain(c.conflict[:0], left, right)
		return c.conflict
	}
	others := c.table.Args(right)
	for i, arg := range c.table.Args(left) {
		if arg != others[i] {
			c.todo = append(c.todo, edge{arg, others[i], cause{left: left, right: right}})
		}
	}
	return nil
}

// hang makes e.a the root of its tree, and then a child of e.b.
func (c *Classes) hang(e edge) {
	for n, parent, why := e.a, e.b, e.cause; n != 0; {
		m := &c.members[n]
		n, parent, why, m.parent, m.cause = m.parent, n, m.cause, parent, why
	}
}

func (c *Classes) relabel(ring, root dag.Node) {
	c.members[ring].root = root
	for n := c.members[ring].next; n != ring; n = c.members[n].next {
		c.members[n].root = root
	}
}

func (c *Classes) reviewClass(ring dag.Node) []sat.Lit {
	for n := ring; ; {
		for id := c.members[n].mentions; id != 0; {
			e := &c.equations[id]
			if conflict := c.review(e); conflict != nil {
				return conflict
			}
			id = e.previous[0]
			if e.sides[0] != n {
				id = e.previous[1]
			}
		}
		if n = c.members[n].next; n == ring {
			return nil
		}
	}
}

// review implies an equation or its negation, if the classes decide it.
func (c *Classes) review(e *equation) []sat.Lit {
	a, b := c.members[e.sides[0]].root, c.members[e.sides[1]].root
	switch {
	case c.sat.IsTrue(e.lit):
	case a == b && c.sat.IsOpen(e.lit):
		c.sat.Imply(e.lit)
	case a == b:
		c.conflict = c.Explain(append(c.conflict[:0], e.lit), e.sides[0], e.sides[1])
		return c.conflict
	case c.sat.IsOpen(e.lit):
		left, right := c.Constructor(e.sides[0]), c.Constructor(e.sides[1])
		if left != 0 && right != 0 && c.table.Symbol(left) != c.table.Symbol(right) {
			e.clash = [2]dag.Node{left, right}
			c.sat.Imply(e.lit.Not())
		}
	}
	return nil
}

// ExplainImplied appends the negations of the equations for which l was implied.
func (c *Classes) ExplainImplied(clause []sat.Lit, l sat.Lit, id Equation) []sat.Lit {
	e := &c.equations[id]
	if l.Negated() {
		return c.Explain(c.Explain(clause, e.sides[0], e.clash[0]), e.sides[1], e.clash[1])
	}
	return c.Explain(clause, e.sides[0], e.sides[1])
}

// Explain appends the negations of true equations that put a and b in one class.
func (c *Classes) Explain(clause []sat.Lit, a, b dag.Node) []sat.Lit {
	c.stamp++
	explanation := c.stamp
	for c.pairs = append(c.pairs[:0], [2]dag.Node{a, b}); len(c.pairs) > 0; {
		pair := c.pairs[len(c.pairs)-1]
		c.pairs = c.pairs[:len(c.pairs)-1]
		top := c.ancestor(pair[0], pair[1])
		for _, n := range pair {
			for ; n != top; n = c.members[n].parent {
				switch m := &c.members[n]; {
				case m.explained == explanation:
				case m.cause.left == 0:
					m.explained, clause = explanation, append(clause, m.cause.lit.Not())
				default:
					m.explained, c.pairs = explanation, append(c.pairs, [2]dag.Node{m.cause.left, m.cause.right})
				}
			}
		}
	}
	return clause
}

// ancestor returns the nearest that two nodes of a class have in common.
func (c *Classes) ancestor(a, b dag.Node) dag.Node {
	if a == b {
		return a
	}
	c.stamp++
	for ; a != 0; a = c.members[a].parent {
		c.members[a].onPath = c.stamp
	}
	for c.members[b].onPath != c.stamp {
		b = c.members[b].parent
	}
	return b
}

// Push opens a level.
func (c *Classes) Push() { c.levels = append(c.levels, len(c.merges)) }

// Pop goes back to the end of a level.
func (c *Classes) Pop(level int) {
	for i := len(c.merges) - 1; i >= c.levels[level]; i-- {
		m := c.merges[i]
		small, large := &c.members[m.absorbed], &c.members[c.Root(m.b)]
		small.next, large.next = large.next, small.next
		large.weight, large.constructor = large.weight-small.weight, m.constructor
		c.relabel(m.absorbed, m.absorbed)
		// Later merges may have turned the edge round.
		if c.members[m.a].parent == m.b {
			c.members[m.a].parent = 0
		} else {
			c.members[m.b].parent = 0
		}
	}
	c.merges, c.levels = c.merges[:c.levels[level]], c.levels[:level]
}

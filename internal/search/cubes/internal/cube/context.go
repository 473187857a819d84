package cube

import "github.com/pleat/pleat/internal/budget"

// A Context is what is known of a state with some distinct processes: a stack of
// literals, and their consequences.
//
// Comparisons are kept path consistent: whatever two of them with an operand in
// common say of their other operands is known too. That decides equality and order.
// Sums go to a simplex, and their consequences are worked out only when asked for.
type Context struct {
	*Space
	// Others is whether the cubes of cases have universal literals.
	Others bool

	meter *budget.Meter
	procs int

	excluded []uint64 // by atom: the outcomes that are known not to be
	trail    []change
	known    []*Atom // the atoms with an excluded outcome, oldest first
	compared []*Atom // those of them that are comparisons
	sums     arithmetic
}

// A change is a narrowing of one atom.
type change struct {
	atom   *Atom
	before uint64 // what was excluded
	stated bool   // it was assumed, and not derived
}

// NewContext returns a context in which nothing is known.
func NewContext(m *budget.Meter, s *Space) *Context { return &Context{Space: s, meter: m} }

// Load forgets everything and assumes a cube. It returns false if that is contradictory.
func (x *Context) Load(c Cube) bool {
	x.Undo(0)
	x.procs = c.Procs
	for _, l := range c.Literals {
		if !x.Assume(l) {
			return false
		}
	}
	return true
}

// Procs returns the number of processes.
func (x *Context) Procs() int { return x.procs }

// Known returns the atoms of which something is known, oldest first.
func (x *Context) Known() []*Atom { return x.known }

// Allowed returns the outcomes of an atom that are not yet excluded.
func (x *Context) Allowed(a *Atom) uint64 {
	if a.ID < len(x.excluded) {
		return a.All &^ x.excluded[a.ID]
	}
	return a.All
}

// Mark returns the point to which Undo returns.
func (x *Context) Mark() int { return len(x.trail) }

// Undo forgets all that has been learnt since a mark.
func (x *Context) Undo(mark int) {
	for i := len(x.trail) - 1; i >= mark; i-- {
		c := x.trail[i]
		x.excluded[c.atom.ID] = c.before
		if c.atom.Kind == Sign {
			x.sums.retract(c.stated)
		}
		if c.before != 0 {
			continue
		}
		x.known = x.known[:len(x.known)-1]
		if c.atom.Kind == Compare {
			x.compared = x.compared[:len(x.compared)-1]
		}
	}
	x.trail = x.trail[:mark]
}

// Assume adds a literal. After false, which means a contradiction, only Undo and Load are of use.
func (x *Context) Assume(l Literal) bool {
	next := len(x.trail)
	if !x.narrow(l, true) {
		return false
	}
	switch {
	case l.Kind == Compare:
		for ; next < len(x.trail); next++ {
			if !x.compose(x.trail[next].atom) {
				return false
			}
		}
	case l.Kind == Sign && next < len(x.trail):
		return x.assumeSign(Literal{l.Atom, x.Allowed(l.Atom)})
	}
	return true
}

func (x *Context) narrow(l Literal, stated bool) bool {
	allowed := x.Allowed(l.Atom)
	if allowed&l.Mask == 0 {
		return false
	}
	if allowed&^l.Mask == 0 {
		return true
	}
	excluded := slot(&x.excluded, l.ID)
	if *excluded == 0 {
		x.known = append(x.known, l.Atom)
		if l.Kind == Compare {
			x.compared = append(x.compared, l.Atom)
		}
	}
	x.trail = append(x.trail, change{l.Atom, *excluded, stated})
	*excluded |= allowed &^ l.Mask
	return true
}

// compose joins a comparison with each other that shares an operand.
func (x *Context) compose(c *Atom) bool {
	for side, middle := range c.names {
		from, first := c.names[1-side], x.Allowed(c)
		if side == 0 {
			first = converse(first)
		}
		join := func(second uint64, to int) bool {
			mask := composition(first, second)
			return mask == Less|Equal|Greater || x.narrow(x.compare(from, to, mask), false)
		}
		for _, d := range x.compared {
			switch {
			case d == c:
			case d.names[0] == middle && !join(x.Allowed(d), d.names[1]):
				return false
			case d.names[1] == middle && !join(converse(x.Allowed(d)), d.names[0]):
				return false
			}
		}
		if middle >= MaxProcs {
			continue
		}
		// No literal says that the processes differ, or how fixed ones are ordered.
		for p := range x.procs {
			second := Less | Greater
			if x.sys.Procs > 0 {
				second = Less
				if p < middle {
					second = Greater
				}
			}
			if p != middle && !join(second, p) {
				return false
			}
		}
	}
	return true
}

// composition returns how a can stand to c, given how it stands to b, and b to c.
func composition(ab, bc uint64) uint64 {
	if ab&converse(bc)&^Equal != 0 {
		return Less | Equal | Greater
	}
	ac := ab & bc
	if ab&Equal != 0 {
		ac |= bc
	}
	if bc&Equal != 0 {
		ac |= ab
	}
	return ac
}

// stated returns a cube for the states of which what is known can hold, whatever
// values a step chooses. As far as it can, it leaves out what was derived.
func (x *Context) stated() Cube {
	fresh := false
	for _, a := range x.known {
		fresh = fresh || a.fresh
	}
	c := Cube{Procs: x.procs, Literals: make([]Literal, 0, len(x.known))}
	for _, step := range x.trail {
		if (step.stated || fresh) && !step.atom.fresh {
			c.add(x.literal(step.atom))
		}
	}
	if fresh {
		for _, l := range x.projection() {
			c.add(l)
		}
	}
	return c
}

// literal returns what is known of an atom, in the terms that the system uses.
func (x *Context) literal(a *Atom) Literal {
	mask := x.Allowed(a)
	if a.Kind == Compare && !x.ordered && a.A.Var != Process {
		mask |= converse(mask)
	}
	return Literal{a, mask}
}

// add conjoins a literal.
func (c *Cube) add(l Literal) {
	for i := range c.Literals {
		if c.Literals[i].Atom == l.Atom {
			c.Literals[i].Mask &= l.Mask
			return
		}
	}
	if l.Mask != l.All {
		c.Literals = append(c.Literals, l)
	}
}

// Consequences returns the literals from which a guess may choose: all that is known,
// with what was assumed before what was derived.
func (x *Context) Consequences() []Literal {
	c := x.stated()
	x.relateSums()
	for _, a := range x.known {
		c.add(x.literal(a))
	}
	return c.Literals
}

package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// build puts a term on the heap. Variable n becomes m.fresh[n], as in load.
func (m *Machine) build(t term.Term) word {
	var result word
	m.buildInto(&result, t)
	return result
}

// buildFresh is build with new variables.
func (m *Machine) buildFresh(t term.Term) word {
	m.fresh = m.fresh[:0]
	return m.build(t)
}

func (m *Machine) buildInto(to *word, t term.Term) {
	for {
		c, ok := t.(*term.Compound)
		if !ok {
			*to = m.buildLeaf(t)
			return
		}
		m.step(0)
		*to = m.newCompound(m.functorOf(c))
		args, last := to.args(), c.Arity()-1
		for i := range last {
			m.buildInto(&args[i], c.Arg(i))
		}
		to, t = &args[last], c.Arg(last)
	}
}

func (m *Machine) functorOf(c *term.Compound) word {
	switch {
	case c.Name() == term.Cons:
		return functor(atomCons, c.Arity())
	case c.Arity() > maxArity:
		throw(representationError("max_arity"))
	}
	return functor(m.atoms.word(c.Name()), c.Arity())
}

func (m *Machine) buildLeaf(t term.Term) word {
	switch t := t.(type) {
	case term.Atom:
		return m.atoms.word(t)
	case term.Int:
		return m.newInteger(int64(t))
	case term.Big:
		return m.newBig(t.Value())
	case term.Fraction:
		return m.newRational(term.Exact(t))
	case term.Float:
		return m.newFloat(float64(t))
	case term.String:
		return m.newString(string(t))
	}
	return m.freshVar(int(t.(term.Var)))
}

// constant returns the stored form of a term, which is canonical if it is ground.
func (m *Machine) constant(t term.Term) word {
	top := m.h
	w := m.intern(m.buildFresh(t))
	m.unnumber()
	m.h = top
	return w
}

// An exporter turns words into terms. It numbers variables from 0 in the order
// that it meets them.
type exporter struct {
	m    *Machine
	vars map[word]term.Var
	// byAddress numbers a variable by its place on the heap instead, so that it
	// keeps its name from one write to the next.
	byAddress bool
	args      []term.Term
	size      uintptr
}

// export returns w as a term, with variables numbered from 0.
func (m *Machine) export(w word) term.Term { return (&exporter{m: m}).term(w) }

func (e *exporter) term(w word) term.Term { return e.walk(w, 0) }

// exportedCellCost is roughly what an argument takes on Go's heap.
const exportedCellCost = 48

func (e *exporter) walk(w word, p path) term.Term {
	var room [8]word
	spine := room[:0]
	for w = w.deref(); w.hasCells() && w.principal().kind() == kindCompound; {
		p = e.m.step(p)
		args := w.args()
		// Shared subterms are written out, so a term can be far larger here than on the heap.
		if e.size += uintptr(len(args)) * exportedCellCost; e.size > 1<<20 {
			e.m.afford(e.size)
		}
		for _, a := range args[:len(args)-1] {
			t := e.walk(a, p+nested)
			e.args = append(e.args, t)
		}
		spine = append(spine, w.principal())
		w = args[len(args)-1].deref()
	}
	t := e.leaf(w)
	for _, f := range slices.Backward(spine) {
		e.args = append(e.args, t)
		start := len(e.args) - f.arity()
		t, e.args = term.New(e.m.atoms.text(f), e.args[start:]...), e.args[:start]
	}
	return t
}

func (e *exporter) leaf(w word) term.Term {
	switch {
	case w.isAtom():
		return e.m.atoms.term(w)
	case w.isSmall():
		return term.Int(w.int())
	case w.isRef() && e.byAddress:
		return term.Var((w - word(e.m.heap.Base)) / cellSize % (1 << 30))
	case !w.hasCells(): // unbound, or a variable of a stored term
		v, ok := e.vars[w]
		if !ok {
			if e.vars == nil {
				e.vars = map[word]term.Var{}
			}
			v = term.Var(len(e.vars))
			e.vars[w] = v
		}
		return v
	case w.is(classFloat):
		return term.Float(w.float())
	case w.is(classFraction):
		return term.Rational(w.rational())
	case w.is(classString):
		return term.String(w.string())
	}
	return term.Integer(w.big())
}

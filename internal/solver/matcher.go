package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform"
)

// maxTries bounds the steps of resolution of one matcher.
const maxTries = 100_000

// A matcher runs a clause's body as Prolog would, in the model. Variables are bound to nodes,
// two nodes unify if they have the same value, and the facts are the relevant atoms. So an
// answer is an instance over the solver's own terms that is true in the model. Where it may have
// missed one, it sets the solver's doubt.
type matcher struct {
	*Solver
	slots []ref
	trail []int32
	tries int

	clause   *clause
	goals    []goal // its body, and then the negation of its head
	matches  []Lit  // for each, the relevant literal that makes it true, or True
	found    int
	isRule   bool
	backward bool // it started from the head
	testing  int  // how many atoms it is evaluating
}

// A ref is a term whose variables are the slots from base on. With no term, base is a
// node. The zero value is an empty slot.
type ref struct {
	t    term.Term
	base int32
}

func nodeRef(n dag.Node) ref { return ref{nil, int32(n)} }

func (r ref) node() dag.Node { return dag.Node(r.base) }

func (r ref) arg(i int) ref { return ref{r.t.(*term.Compound).Arg(i), r.base} }

func (r ref) arity() int {
	if c, ok := r.t.(*term.Compound); ok {
		return c.Arity()
	}
	return 0
}

// slot returns the slot of a variable, and false for any other term.
func (r ref) slot() (int32, bool) {
	v, ok := r.t.(term.Var)
	return r.base + int32(v), ok
}

type goal struct {
	atom    ref
	symbol  dag.Symbol
	negated bool
	isHead  bool
	place   int // in the matcher's own clause, or nested
}

const nested = -1

func (s *Solver) newMatcher() *matcher { return &matcher{Solver: s} }

func (m *matcher) newGoal(literal term.Term, base int32, place int) goal {
	atom, negated := transform.AtomOf(literal)
	return goal{ref{atom, base}, m.symbols.Of(atom), negated, false, place}
}

func (m *matcher) frame(span int) (base int32) {
	m.slots = append(m.slots, make([]ref, span)...)
	return int32(len(m.slots) - span)
}

func (m *matcher) set(slot int32, r ref) { m.slots[slot], m.trail = r, append(m.trail, slot) }

func (m *matcher) undo(mark int) {
	for _, slot := range m.trail[mark:] {
		m.slots[slot] = ref{}
	}
	m.trail = m.trail[:mark]
}

func (m *matcher) walk(r ref) ref {
	for {
		slot, isVariable := r.slot()
		if !isVariable || m.slots[slot].t == nil && m.slots[slot].base == 0 {
			return r
		}
		r = m.slots[slot]
	}
}

// hasHole reports whether r has an empty slot: that one, or any if it is anyHole.
func (m *matcher) hasHole(r ref, hole int32) bool {
	r = m.walk(r)
	if slot, isVariable := r.slot(); isVariable {
		return hole == anyHole || hole == slot
	}
	for i := range r.arity() {
		if m.hasHole(r.arg(i), hole) {
			return true
		}
	}
	return false
}

const anyHole = -1

// valueOf returns the value of a term with no holes.
func (m *matcher) valueOf(r ref) value {
	if r = m.walk(r); r.t == nil {
		return m.value(r.node())
	}
	if r.arity() == 0 {
		return m.value(m.intern(r.t, nil))
	}
	m.work += 60
	var room [8]value
	args := room[:0]
	for i := range r.arity() {
		args = append(args, m.valueOf(r.arg(i)))
	}
	return m.values.Make(m.symbols.Of(r.t), args...)
}

func (m *matcher) unify(a, b ref) bool {
	m.work += 20
	a, b = m.walk(a), m.walk(b)
	if _, isVariable := b.slot(); isVariable || a.t == nil {
		a, b = b, a
	}
	slot, isVariable := a.slot()
	switch other, isAlso := b.slot(); {
	case isVariable && isAlso && slot == other:
		return true
	case isVariable && m.hasHole(b, slot):
		return false
	case isVariable:
		m.set(slot, b)
		return true
	case a.t == nil && b.t == nil:
		return m.value(a.node()) == m.value(b.node())
	case a.arity() == 0:
		return !m.hasHole(b, anyHole) && m.valueOf(a) == m.valueOf(b)
	case b.t == nil:
		c := m.classes.Constructor(b.node())
		return c != 0 && m.table.Symbol(c) == m.symbols.Of(a.t) && m.matchAtom(a, c)
	}
	return m.symbols.Of(a.t) == m.symbols.Of(b.t) && m.unifyArgs(a, b)
}

func (m *matcher) unifyArgs(a, b ref) bool {
	for i := range a.arity() {
		if !m.unify(a.arg(i), b.arg(i)) {
			return false
		}
	}
	return true
}

// matchAtom unifies the arguments of a term and a node that have the same symbol.
func (m *matcher) matchAtom(r ref, n dag.Node) bool {
	for i, arg := range m.table.Args(n) {
		if !m.unify(r.arg(i), nodeRef(arg)) {
			return false
		}
	}
	return true
}

// solve calls answer for each way in which the goals are true, until that returns true.
func (m *matcher) solve(goals []goal, answer func() bool) (stopped bool) {
	m.work += 100 + 30*len(goals)
	if m.tries++; m.tries > maxTries || m.tries%256 == 0 && m.spend() != nil {
		m.doubt, m.tries = true, maxTries
		return true
	}
	var room [8]goal
	rest := room[:0]
	for _, g := range goals {
		switch {
		case g.symbol == dag.Equals && !g.negated && !g.isHead: // solved already
		case m.hasHole(g.atom, anyHole):
			rest = append(rest, g)
		case !m.test(g):
			return false
		}
	}
	if len(rest) == 0 {
		return answer()
	}
	if stopped, done := m.solveEquation(rest, answer); done {
		return stopped
	}
	if at := m.choose(rest); at >= 0 {
		chosen := rest[at]
		return m.resolve(chosen, slices.Delete(rest, at, at+1), answer)
	}
	return m.solveBounds(rest, answer)
}

// choose returns the place of the atom to resolve next, or -1. A rule's negated atom counts
// only if it comes first, since the model has few of the atoms that are false.
func (m *matcher) choose(goals []goal) int {
	best, first := -1, true
	for i, g := range goals {
		switch {
		case isGiven(g.symbol):
			continue
		case g.negated && first && m.isRule && m.testing == 0 && g.place != nested:
			m.doubt = true
			return i
		case g.negated:
		case !m.hasClauses(g):
			return i
		case best < 0:
			best = i
		}
		first = false
	}
	return best
}

// resolve solves a goal with the relevant literals, or if they give no answer by its clauses.
func (m *matcher) resolve(g goal, rest []goal, answer func() bool) (stopped bool) {
	candidates := m.predicate(g.symbol).relevant[0]
	if g.negated {
		candidates = m.predicate(g.symbol).relevant[1]
	}
	var room [8]value
	known := room[:0] // the values of the arguments, or 0
	for i := range g.atom.arity() {
		known = append(known, 0)
		if !m.hasHole(g.atom.arg(i), anyHole) {
			known[i] = m.valueOf(g.atom.arg(i))
		}
	}
	mark, found, matched := len(m.trail), m.found, false
	for _, l := range candidates {
		m.work += 15
		v := m.value(m.atoms[l.Var()].node)
		if m.leaf(v).lit != l || !slices.EqualFunc(known, m.values.Args(v), func(a, b value) bool { return a == 0 || a == b }) {
			continue // one literal stands for all that have its value
		}
		m.note(g, l)
		matched = true
		stopped = m.matchAtom(g.atom, m.atoms[l.Var()].node) && m.solve(rest, answer)
		m.undo(mark)
		if stopped {
			return true
		}
	}
	m.note(g, True)
	if m.predicate(g.symbol).role == reads && (!matched || known[1] == 0) {
		m.demand(g)
	}
	return !g.negated && m.found == found && m.hasClauses(g) && m.unfold(g, rest, answer)
}

func (m *matcher) note(g goal, match Lit) {
	if g.place != nested {
		m.matches[g.place] = match
	}
}

func (m *matcher) unfold(g goal, rest []goal, answer func() bool) (stopped bool) {
	mark := len(m.trail)
	for _, c := range m.clausesOf(m.predicate(g.symbol)) {
		base := m.frame(c.span)
		fails := func(literal term.Term) bool {
			return isEquation(literal) && !m.unify(ref{literal, base}.arg(0), ref{literal, base}.arg(1))
		}
		if m.unifyArgs(g.atom, ref{c.Head, base}) && !slices.ContainsFunc(c.Body, fails) {
			goals := make([]goal, 0, len(c.Body)+len(rest))
			for _, literal := range c.Body {
				goals = append(goals, m.newGoal(literal, base, nested))
			}
			stopped = m.solve(append(goals, rest...), answer)
		}
		m.undo(mark)
		m.slots = m.slots[:base]
		if stopped {
			return true
		}
	}
	return false
}

// test reports whether a goal with no holes is true.
func (m *matcher) test(g goal) bool {
	v := m.valueOf(g.atom)
	m.note(g, True)
	if isGiven(g.symbol) {
		return m.givenHolds(g.symbol, m.values.Args(v)) != g.negated
	}
	if l := m.leaf(v).lit; l != True {
		m.note(g, l)
		return l.Negated() == g.negated
	}
	if m.predicate(g.symbol).role == reads {
		args := m.values.Args(v)
		return (m.lookUp(args[0], args[1]) == args[2]) != g.negated
	}
	if !m.hasClauses(g) {
		// An atom that a rule may yet conclude is worth asking about.
		p := m.predicate(g.symbol)
		return g.negated || m.testing == 0 && (p.onlyOnDemand || p.concluded && m.backward)
	}
	if !m.leaf(v).evaluated {
		truth := false
		m.testing++
		m.unfold(g, nil, func() bool { truth = true; return true })
		m.testing--
		m.leaf(v).evaluated, m.leaf(v).truth = true, truth
	}
	return m.leaf(v).truth != g.negated
}

// atomHolds reports whether an atom of a predicate is true.
func (m *matcher) atomHolds(n dag.Node) bool {
	args := m.table.Args(n)
	base, variables := m.frame(len(args)), make([]term.Term, len(args))
	for i, arg := range args {
		m.slots[int(base)+i], variables[i] = nodeRef(arg), term.Var(i)
	}
	m.testing++
	return m.test(m.newGoal(term.New(m.symbols.Functor(m.table.Symbol(n)).Name, variables...), base, nested))
}

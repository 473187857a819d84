package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform"
)

const (
	// maxInstances is how many instances of a clause one model may lead to.
	maxInstances = 200
	// Definitions may match terms that are so many generations younger than rules may.
	definitionDepth = 4
)

// examineAtoms sees to congruence, and then to the clauses that have instances.
func (s *Solver) examineAtoms() {
	atoms := s.survey.atoms
	for _, l := range atoms {
		if s.atoms[l.Var()].kind == uninterpreted {
			s.examineSpine(l)
		}
	}
	if s.hasBacklog() || len(s.options.Rules) == 0 && !slices.ContainsFunc(atoms, Lit.Negated) {
		return
	}
	s.index()
	for _, p := range s.indexed {
		for _, l := range p.relevant[1] {
			if opposite := s.leaf(s.value(s.atoms[l.Var()].node)).lit; !opposite.Negated() {
				s.addCongruence(l, opposite.Not())
				s.doubt = true
			}
		}
	}
	if s.allowance.rounds--; s.allowance.rounds < 0 {
		s.doubt = true
		return
	}
	s.instantiate(atoms)
}

// instantiate adds instances that the model breaks: of the definitions of some false atoms, and of the rules.
func (s *Solver) instantiate(atoms []Lit) {
	s.loadRules()
	for _, l := range atoms {
		if s.atoms[l.Var()].kind == defined {
			s.instantiateDefinition(l)
		}
	}
	for _, c := range s.rules {
		s.instantiateRule(c)
	}
}

func (s *Solver) loadRules() {
	if s.rules != nil {
		return
	}
	for i, r := range s.options.Rules {
		c := solved(r.Clause)
		if c == nil {
			continue
		}
		c.number, c.lemma, s.rules = i, r.Lemma, append(s.rules, c)
		if symbol := s.symbols.Of(c.Head); !transform.Given(c.Head) && !isGiven(symbol) {
			p := s.predicate(symbol)
			p.concluded, p.onlyOnDemand = true, p.onlyOnDemand || !c.determinesHead()
		}
	}
}

// isTest reports whether a literal is about numbers, order or equality, and not about a predicate.
func isTest(literal term.Term) bool {
	atom, _ := transform.AtomOf(literal)
	return transform.Given(atom) || isEquation(atom)
}

// determinesHead reports whether matching the body can give the variables of the head their values.
func (c *clause) determinesHead() bool {
	inBody := make(bindings, c.span)
	for _, literal := range c.Body {
		if _, determines := term.As(literal, transform.SameValue, 2); !determines && isTest(literal) {
			continue
		}
		for v := range term.Vars(literal) {
			inBody[v] = 1
		}
	}
	return inBody.cover(c.Head)
}

func (s *Solver) instantiateDefinition(l Lit) {
	n := s.atoms[l.Var()].node
	for _, c := range s.clausesOf(s.predicate(s.table.Symbol(n))) {
		b := append(s.bindings[:0], make(bindings, c.span)...)
		s.bindings = b
		if !s.bind(b, c.Head, n, false) || b.coverClause(c) {
			continue
		}
		switch {
		case !s.bind(b, c.Head, n, true):
		case !b.coverClause(c):
			m := s.newMatcher()
			m.start(c)
			m.refute(l, m.goals[:len(c.Body)], s.options.Depth+definitionDepth)
		case s.isNew(l, b.key(c)):
			// It is likely to matter soon, even if the model does not break it.
			s.generation = s.nodes[n].generation
			s.addInstance(c, b, l, nil, true)
		}
	}
}

// key returns what tells an instance of c from all others, and from all clauses.
func (b bindings) key(c *clause) []Lit {
	key := append(make([]Lit, 0, 2+len(b)), False, Lit(c.number))
	for _, n := range b {
		key = append(key, Lit(n))
	}
	return key
}

// instantiateRule matches a rule from its body, and from each literal that denies its head.
func (s *Solver) instantiateRule(c *clause) {
	m := s.newMatcher()
	m.isRule = true
	m.start(c)
	if c.determinesHead() {
		m.solve(m.goals, func() bool { return m.add(s.options.Depth) })
	} else {
		s.doubt = true
	}
	head, negated := transform.AtomOf(c.Head)
	symbol := s.symbols.Of(head)
	if isGiven(symbol) {
		return
	}
	deniers := s.predicate(symbol).relevant[1]
	if negated {
		deniers = s.predicate(symbol).relevant[0]
	}
	m.backward = true
	for _, l := range deniers {
		m.refute(l, m.goals[:len(c.Body)], s.options.Depth)
	}
}

// start makes c the clause of which m looks for false instances.
func (m *matcher) start(c *clause) {
	m.clause, m.matches = c, make([]Lit, len(c.Body)+1)
	m.frame(c.span)
	for i, literal := range c.Body {
		m.goals = append(m.goals, m.newGoal(literal, 0, i))
	}
	if c.Head != transform.False {
		m.goals = append(m.goals, m.newGoal(transform.Negate(c.Head), 0, len(c.Body)))
		m.goals[len(c.Body)].isHead = true
	}
}

// refute adds the instances whose head a literal denies, and whose body is true.
func (m *matcher) refute(denier Lit, body []goal, depth int) {
	mark := len(m.trail)
	head, _ := transform.AtomOf(m.clause.Head)
	if m.matchAtom(ref{head, 0}, m.atoms[denier.Var()].node) {
		m.matches[len(body)] = denier
		m.solve(body, func() bool { return m.add(depth) })
	}
	m.undo(mark)
}

// add adds the instance that m has found, unless its terms are too young. It reports whether that is enough.
func (m *matcher) add(depth int) (enough bool) {
	m.doubt = true
	m.found++
	b, generation := make(bindings, m.clause.span), int32(0)
	for v := range b {
		b[v] = m.nodeOf(ref{term.Var(v), 0})
		generation = max(generation, m.nodes[b[v]].generation)
	}
	if int(generation) > depth {
		return false
	}
	if m.isRule || slices.ContainsFunc(m.indexed, func(p *predicate) bool { return !p.defined }) {
		generation++
	}
	m.generation = generation
	last := len(m.clause.Body)
	m.addInstance(m.clause, b, m.matches[last], m.matches[:last], true)
	m.generation = 0
	return m.found >= maxInstances
}

// nodeOf returns the node of a term, with 0 for the variables that have no value.
func (m *matcher) nodeOf(r ref) dag.Node {
	switch r = m.walk(r); r.t.(type) {
	case nil:
		return r.node()
	case term.Var:
		return m.intern(term.Int(0), nil)
	}
	return m.intern(r.t, func(v term.Var) dag.Node { return m.nodeOf(ref{v, r.base}) })
}

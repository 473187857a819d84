package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A predicate is what the solver knows of the atoms with one symbol.
type predicate struct {
	source   *program.Predicate // nil if it is uninterpreted, or is false
	defined  bool               // in all its atoms
	clauses  []*clause          // nil until they are needed
	descends bool               // it is recursive, and always takes some argument apart
	exhausts map[string]bool    // for some arguments, whether its expansion then ends
	role     role
	sort     *arraySort // if it is a guard of arrays

	concluded, onlyOnDemand bool     // it is the head of a rule; of one whose body does not determine it
	relevant                [2][]Lit // true and false, in the model
}

// A clause may have had the equations of its body solved. They are then left as identities, T = T.
type clause struct {
	transform.Clause
	span    int
	number  int             // among its predicate's, or among the rules
	lemma   *transform.Rule // or else the rule that it is
	isUsed  bool            // it has had an instance
	isAxiom bool            // of arrays; the kernel has it among its lemmas
}

// solved returns nil if the equations have no solution.
func solved(c transform.Clause) *clause {
	result := &clause{Clause: c, span: max(term.Span(c.Head), terms.Span(c.Body))}
	if !slices.ContainsFunc(c.Body, isEquation) {
		return result
	}
	var u term.Unifier
	for _, literal := range c.Body {
		if e, ok := term.As(literal, "=", 2); ok && !u.Unify(e.Arg(0), e.Arg(1)) {
			return nil
		}
	}
	result.Head, result.Body = u.Apply(c.Head), make([]term.Term, len(c.Body))
	for i, literal := range c.Body {
		result.Body[i] = u.Apply(literal)
	}
	return result
}

// defining returns a clause of a definition. If it has no variables of its own, its equations stay as
// literals. To unfold or fold it then binds nothing, which would cost the kernel a pass over the goal.
func defining(c transform.Clause) *clause {
	span := term.Span(c.Head)
	for i, arg := range term.Args(c.Head) {
		if arg != term.Term(term.Var(i)) {
			return solved(c)
		}
	}
	if terms.Span(c.Body) > span {
		return solved(c)
	}
	return &clause{Clause: c, span: span}
}

func isIdentity(literal term.Term) bool {
	e, ok := term.As(literal, "=", 2)
	return ok && term.Equal(e.Arg(0), e.Arg(1))
}

func isEquation(literal term.Term) bool {
	_, ok := term.As(literal, "=", 2)
	return ok
}

func (s *Solver) predicate(symbol dag.Symbol) *predicate {
	if missing := int(symbol) + 1 - len(s.predicates); missing > 0 {
		s.predicates = append(s.predicates, make([]*predicate, missing)...)
	}
	if s.predicates[symbol] != nil {
		return s.predicates[symbol]
	}
	p, f := new(predicate), s.symbols.Functor(symbol)
	s.predicates[symbol] = p
	switch o := s.options; {
	case f == term.Functor{Name: transform.False}:
		p.defined = true
	case o.Program != nil && (o.Opaque == nil || !o.Opaque(f)):
		source := o.Program.Predicate(f)
		switch {
		case o.Program.Err() != nil: // it may lack clauses
		case source.OfArrays():
			s.adopt(p, source)
		default:
			p.source, p.defined, p.descends = source, !source.Recursive(), source.Recursive() && !source.Loops()
		}
	}
	return p
}

func (s *Solver) clausesOf(p *predicate) []*clause {
	if p.clauses != nil || p.source == nil {
		return p.clauses
	}
	p.clauses = make([]*clause, 0, len(p.source.Clauses))
	for _, source := range p.source.Clauses {
		s.work += 20 * source.Size
		if c := defining(source.Clause); c != nil {
			c.number, p.clauses = source.Number, append(p.clauses, c)
		}
	}
	return p.clauses
}

// bindings has the node, or 0, for each variable of a clause.
type bindings []dag.Node

func (b bindings) of(v term.Var) dag.Node { return b[v] }

func (b bindings) cover(t term.Term) bool {
	for v := range term.Vars(t) {
		if b[v] == 0 {
			return false
		}
	}
	return true
}

func (b bindings) coverClause(c *clause) bool {
	return b.cover(c.Head) && !slices.ContainsFunc(c.Body, func(t term.Term) bool { return !b.cover(t) })
}

// bind gives each variable of a pattern the first part of n that stands in its place. It looks
// into a variable of n only if it is given the model. It reports false if constructors clash.
func (s *Solver) bind(b bindings, pattern term.Term, n dag.Node, inModel bool) bool {
	s.work += 20
	if v, ok := pattern.(term.Var); ok {
		if b[v] == 0 {
			b[v] = n
		}
		return true
	}
	if s.table.IsVariable(n) {
		if !inModel || term.Ground(pattern) {
			return true
		}
		if n = s.classes.Constructor(n); n == 0 {
			return false
		}
	}
	if s.symbols.Of(pattern) != s.table.Symbol(n) {
		return false
	}
	for i, arg := range s.table.Args(n) {
		if !s.bind(b, pattern.(*term.Compound).Arg(i), arg, inModel) {
			return false
		}
	}
	return true
}

// differences appends equations that make a and b the same, each with a variable
// as a side. It reports false if constructors clash.
func (s *Solver) differences(equations []Lit, a, b dag.Node) (_ []Lit, ok bool) {
	switch {
	case a == b:
		return equations, true
	case s.table.IsVariable(a) || s.table.IsVariable(b):
		return append(equations, s.equate(a, b)), true
	case s.table.Symbol(a) != s.table.Symbol(b):
		return equations, false
	}
	for i, arg := range s.table.Args(a) {
		if equations, ok = s.differences(equations, arg, s.table.Args(b)[i]); !ok {
			return equations, false
		}
	}
	return equations, true
}

// expand adds the clauses that say what a defined literal means.
func (s *Solver) expand(l Lit) {
	a := &s.atoms[l.Var()]
	a.expanded[l&1], s.generation = true, s.nodes[a.node].generation
	before := len(s.clauses)
	if l.Negated() {
		s.expandFalse(l)
	} else {
		s.expandTrue(l)
	}
	s.allowance.clauses -= len(s.clauses) - before
}

// expandTrue adds that the body of some clause is true, with new variables for its own.
func (s *Solver) expandTrue(l Lit) {
	n := s.atoms[l.Var()].node
	w := &witness{conditions: []Lit{l}}
	for _, c := range s.clausesOf(s.predicate(s.table.Symbol(n))) {
		b := make(bindings, c.span)
		if !s.bind(b, c.Head, n, false) {
			continue
		}
		local := func(v term.Var) dag.Node {
			if b[v] == 0 {
				b[v] = s.newVariable(w)
			}
			return b[v]
		}
		members, ok := s.differences(nil, n, s.intern(c.Head, local))
		if !ok {
			continue
		}
		way := way{clause: c, equations: len(members)}
		for _, literal := range c.Body {
			if !isIdentity(literal) {
				members = append(members, s.literal(literal, local))
			}
		}
		switch len(members) {
		case 0:
			return
		case 1:
			way.lit = members[0]
		default:
			way.lit = s.newGate(members)
		}
		s.allowance.clauses -= len(members)
		w.ways = append(w.ways, way)
	}
	s.add(l, note(s, w), w.clause()...)
}

// expandFalse adds that no body is true, for the clauses whose variables the atom determines.
func (s *Solver) expandFalse(l Lit) {
	n := s.atoms[l.Var()].node
	for _, c := range s.clausesOf(s.predicate(s.table.Symbol(n))) {
		b := make(bindings, c.span)
		switch {
		case !s.bind(b, c.Head, n, false):
		case b.coverClause(c):
			s.addInstance(c, b, l, nil, false)
		default:
			s.atoms[l.Var()].open = true
		}
	}
}

// addInstance adds an instance of c, unless it has been added. Its head is replaced by the
// negation of refuter, and a literal of its body by its match, where those are not True.
// Equations make up the difference. If they hold in the model, it adds why.
func (s *Solver) addInstance(c *clause, b bindings, refuter Lit, matches []Lit, inModel bool) {
	in, owner := instance{clause: c, head: False, body: make([]Lit, len(c.Body))}, True
	possible := true
	place := func(literal term.Term, match Lit) Lit {
		if match == True {
			return s.literal(literal, b.of)
		}
		atom, _ := transform.AtomOf(literal)
		equations, ok := s.differences(in.equations, s.atoms[match.Var()].node, s.intern(atom, b.of))
		in.equations, possible = equations, possible && ok
		if owner == True {
			owner = match
		}
		return match
	}
	if refuter != True || c.Head != transform.False {
		in.head = place(transform.Negate(c.Head), refuter).Not()
	}
	var clause []Lit
	for i := 0; i < len(c.Body) && possible; i++ {
		switch literal := c.Body[i]; {
		case isIdentity(literal) && s.origins == nil:
		case isIdentity(literal):
			in.body[i], in.identities = True, append(in.identities, s.intern(literal, b.of))
		case matches == nil:
			in.body[i] = place(literal, True)
		default:
			in.body[i] = place(literal, matches[i])
		}
		if in.body[i] != True {
			clause = append(clause, in.body[i].Not())
		}
	}
	clause = append(negations(in.equations), clause...)
	if in.head != False {
		clause = append(clause, in.head)
	}
	if !possible || inModel && !s.isNew(owner, clause) {
		return
	}
	s.add(owner, note(s, in), clause...)
	c.isUsed = true
	if inModel {
		s.justifyAll(in.equations)
		for _, n := range b {
			s.introduce(n, owner)
		}
	}
}

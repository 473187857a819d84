package step

import (
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// An encoding is a rule as its solver has it.
type encoding struct {
	solver   *solver.Solver
	literals []solver.Lit // the rule's
	head     *site
	calls    []*site
	// The rule's variables are below span, and those of the patterns below next.
	span, next term.Var
	// patterns has f(X, ...) for each variable that may have the constructor f. Sites share
	// them, so a part of the state that a rule passes on has the same literals before and after.
	patterns   map[pattern]term.Term
	expansions []pattern // the keys of patterns, in order
	gates      map[string]solver.Lit
	measures   map[string]measure

	assumed []assumed
	asked   []solver.Lit // the cubes of the last question
	checks  int
}

type pattern struct {
	term.Var
	term.Functor
}

// A site is an atom of the rule, field by field.
type site struct {
	*encoding
	pred  *Predicate
	atom  term.Term   // with the records that hold arrays spelt out
	reads []term.Term // the definitions of its features
	bound solver.Lit  // of a call: it must obey the lemmas
	slots []slot
	known []solver.Lit // by the ID of a literal: 0, or one more than the solver's
	// quotients has the definition that the negation of a congruence needs. Each makes every check
	// slower, so it is assumed only along with that.
	quotients map[*cube.Literal]solver.Lit
	kept      []bool // of a call of the head's predicate: the fields that the head has as they are here
}

// A slot is a field at a site.
type slot struct {
	subject term.Term // nil if the field is never present
	present solver.Lit
	options []solver.Lit // each implies present
}

func (s *Step) encode(m *budget.Meter) {
	e := &encoding{solver: solver.New(m, s.options), span: term.Var(s.Span), next: term.Var(s.Span), patterns: map[pattern]term.Term{}, gates: map[string]solver.Lit{}, measures: map[string]measure{}}
	s.encoding = e
	for i, call := range s.Calls {
		e.calls = append(e.calls, e.site(s.Callees[i], call.Term))
		if s.options.Rules != nil { // for them to match
			e.solver.Assert(call.Term)
		}
	}
	e.head = e.site(s.Pred, s.Head.Term)
	for _, call := range e.calls {
		for i := 0; call.pred == s.Pred && i < len(call.slots); i++ {
			a, b := call.slots[i], e.head.slots[i]
			call.kept = append(call.kept, a.subject != nil && b.subject != nil && a.present == b.present && term.Equal(a.subject, b.subject))
		}
	}
	for _, literal := range s.Literals {
		lit := e.solver.Lit(literal)
		e.solver.Add(lit)
		e.literals = append(e.literals, lit)
	}
}

// and is the solver's And, but simplifies, and gives the same literal for the same conjunction.
func (e *encoding) and(lits ...solver.Lit) solver.Lit {
	if slices.Contains(lits, solver.False) {
		return solver.False
	}
	lits = slices.DeleteFunc(slices.Clone(lits), func(l solver.Lit) bool { return l == solver.True })
	slices.Sort(lits)
	lits = slices.Compact(lits)
	if len(lits) < 2 {
		return e.solver.And(lits...)
	}
	var key []byte
	for _, l := range lits {
		key = binary.AppendUvarint(key, uint64(l))
	}
	if _, known := e.gates[string(key)]; !known {
		e.gates[string(key)] = e.solver.And(lits...)
	}
	return e.gates[string(key)]
}

func (e *encoding) or(lits ...solver.Lit) solver.Lit {
	negated := make([]solver.Lit, len(lits))
	for i, l := range lits {
		negated[i] = l.Not()
	}
	return e.and(negated...).Not()
}

// site tells the solver that an atom has its predicate's shape.
func (e *encoding) site(p *Predicate, atom term.Term) *site {
	s := &site{encoding: e, pred: p, atom: atom, bound: e.solver.Fresh(), slots: make([]slot, len(p.Fields)), quotients: map[*cube.Literal]solver.Lit{}}
	s.place(p.Root, atom, solver.True)
	if len(p.Arrays) > 0 {
		s.atom = e.spell(p.Shape, atom)
	}
	for _, f := range p.Features {
		s.measure(f)
	}
	return s
}

// spell replaces each variable of t that can only be a record by its pattern.
func (e *encoding) spell(of *shape.Shape, t term.Term) term.Term {
	if of.Options() > 1 || len(of.Cases) == 0 {
		return t
	}
	c := of.Cases[0]
	if v, free := t.(term.Var); free {
		t = e.pattern(v, c)
	}
	return c.Term(func(i int) term.Term { return e.spell(c.Args[i], term.Args(t)[i]) })
}

// measure fills the slot of a feature. Sites that agree on its arguments share its number.
func (s *site) measure(f shape.Feature) {
	if f.Indices == nil {
		equation := f.Equation(s.atom)
		lit := s.solver.Lit(equation)
		s.slots[f.Node.Choice] = slot{subject: equation, present: solver.True, options: []solver.Lit{lit.Not(), lit}}
		return
	}
	name := func(x linear.Var) term.Term { return s.slots[x].subject }
	key := terms.Key(f.Array.In(s.atom))
	for _, index := range f.Indices {
		key += terms.Key(index.Term(name))
	}
	m, known := s.measures[key]
	if !known {
		m.definition, m.value = f.Read(s.atom, name, func() term.Var { s.next++; return s.next - 1 })
		s.solver.Assert(m.definition...)
		s.measures[key] = m
	}
	s.reads, s.slots[f.Node.Value] = append(s.reads, m.definition...), slot{subject: m.value, present: solver.True}
}

// A measure is the number of a feature.
type measure struct {
	definition []term.Term
	value      term.Var
}

// place fills the slots of a node, at which t stands whenever present is true.
func (s *site) place(n *shape.Node, t term.Term, present solver.Lit) {
	at := slot{subject: t, present: present, options: make([]solver.Lit, n.Options())}
	v, free := t.(term.Var)
	for i := range at.options {
		var value term.Term
		switch {
		case free:
			at.options[i], value = s.option(n, i, v, at.options)
		case n.Option(t) == i:
			at.options[i], value = solver.True, t
		default:
			at.options[i] = solver.False
		}
		if n.Choice == shape.None {
			s.solver.Add(present.Not(), at.options[i])
			at.options[i] = solver.True
		}
		if value != nil {
			s.placeOption(n, i, value, s.and(present, at.options[i]))
		}
	}
	if n.Choice == shape.None {
		return
	}
	if !n.Other {
		s.solver.Add(append([]solver.Lit{present.Not()}, at.options...)...)
	}
	if sort := n.Numeric(); free && sort != shape.NoNumber {
		s.solver.Add(present.Not(), s.solver.Lit(sort.Guard(v)))
	}
	for i, option := range at.options {
		at.options[i] = s.and(present, option)
	}
	s.slots[n.Choice] = at
}

// option returns the literal that v takes option i, and the term that it then is.
func (s *site) option(n *shape.Node, i int, v term.Var, earlier []solver.Lit) (solver.Lit, term.Term) {
	switch {
	case i < len(n.Cases):
		t := s.pattern(v, n.Cases[i])
		return s.solver.Lit(term.New("=", v, t)), t
	case i == len(n.Cases) && n.Value != shape.None:
		guard := s.solver.Lit(n.Number.Guard(v))
		if n.Choice == shape.None && v >= s.span { // it stands for nothing where it is absent, and a sure guard is quicker
			s.solver.Add(guard)
		}
		return guard, v
	}
	return s.or(earlier[:i]...).Not(), v
}

func (s *site) placeOption(n *shape.Node, i int, t term.Term, present solver.Lit) {
	if i == len(n.Cases) && n.Value != shape.None {
		s.slots[n.Value] = slot{subject: t, present: present}
	}
	if c, ok := t.(*term.Compound); ok && i < len(n.Cases) {
		for j, arg := range c.All() {
			s.place(n.Args[i][j], arg, present)
		}
	}
}

func (e *encoding) pattern(v term.Var, c shape.Case) term.Term {
	if len(c.Args) == 0 {
		return c.Symbol
	}
	key := pattern{v, c.Functor()}
	if e.patterns[key] == nil {
		e.patterns[key] = c.Term(func(int) term.Term {
			e.next++
			return e.next - 1
		})
		e.expansions = append(e.expansions, key)
	}
	return e.patterns[key]
}

// lit returns the solver's literal for l at this site.
func (s *site) lit(l *cube.Literal) solver.Lit {
	if l.ID >= len(s.known) {
		s.known = append(s.known, make([]solver.Lit, l.ID+1-len(s.known))...)
	}
	switch {
	case s.known[l.ID] != 0:
	case l.IsChoice():
		s.known[l.ID] = s.choice(l) + 1
	default:
		s.known[l.ID] = s.comparison(l) + 1
	}
	return s.known[l.ID] - 1
}

// exclude keeps the site out of c, unless one of some literals is true.
func (s *site) exclude(c cube.Cube, unless ...solver.Lit) {
	clause := slices.Clip(unless)
	for _, l := range c {
		clause = append(clause, s.lit(l).Not())
		if definition, needed := s.quotients[l]; needed {
			s.solver.Add(append(slices.Clip(unless), definition)...)
		}
	}
	s.solver.Add(clause...)
}

// keeps reports whether l is plainly true at this call if it is at the head.
func (s *site) keeps(l *cube.Literal) bool {
	if l.IsChoice() {
		return s.kept[l.Field] || s.lit(l) == solver.True
	}
	return !slices.ContainsFunc(l.Terms, func(t linear.Term) bool { return !s.kept[t.Var] })
}

func (s *site) choice(l *cube.Literal) solver.Lit {
	at := s.slots[l.Field]
	if at.subject == nil {
		return solver.False
	}
	var in, out []solver.Lit
	for i, option := range at.options {
		if l.Among>>i&1 != 0 {
			in = append(in, option)
		} else {
			out = append(out, option)
		}
	}
	if len(in) <= len(out) {
		return s.or(in...)
	}
	return s.and(at.present, s.or(out...).Not())
}

func (s *site) comparison(l *cube.Literal) solver.Lit {
	var all []solver.Lit
	var sum []linear.Term
	c := l.Constraint
	for _, t := range l.Terms {
		switch at := s.slots[t.Var]; subject := at.subject.(type) {
		case nil:
			return solver.False
		case term.Var:
			sum = append(sum, linear.Term{Var: linear.Var(subject), Times: t.Times})
		default:
			n, _ := linear.NumberOf(subject)
			c.Const = c.Const.Add(t.Times.Mul(n))
		}
		all = append(all, s.slots[t.Var].present)
	}
	c.Expr = linear.Sum(sum, c.Const)
	lit := solver.False
	name := func(x linear.Var) term.Term { return term.Var(x) }
	switch {
	case c.IsConstant() && c.Holds(nil):
		lit = solver.True
	case c.IsConstant():
	case c.Relation == linear.Divisible:
		s.next++
		definition, exact := Quotient(c, name, s.next-1)
		present := s.and(all...)
		for _, literal := range definition {
			all = append(all, s.solver.Lit(literal))
		}
		s.solver.Add(present.Not(), s.solver.Lit(definition[0]))
		s.quotients[l] = s.or(present.Not(), s.and(all...))
		lit = s.solver.Lit(exact)
	default:
		lit = s.solver.Lit(c.Literal(name))
	}
	if l.Negated {
		lit = lit.Not()
	}
	return s.and(append(all, lit)...)
}

// Quotient returns the literals that make q the quotient in a divisibility, and the one that it is exact.
func Quotient(c linear.Constraint, name func(linear.Var) term.Term, q term.Var) (definition []term.Term, exact term.Term) {
	dividend, product := c.Term(name), term.New("*", q, c.Modulus.Term())
	return []term.Term{
		shape.Integer.Guard(q),
		term.New(transform.AtMost, product, dividend),
		transform.Negate(term.New(transform.AtMost, term.New("+", product, c.Modulus.Term()), dividend)),
	}, term.New(transform.SameValue, dividend, product)
}

// state reads the site off the solver's model.
func (s *site) state() shape.State {
	state := s.pred.NewState()
	for i, at := range s.slots {
		if at.subject == nil || !s.solver.Holds(at.present) {
			continue
		}
		state.Options[i] = 0
		for j, option := range at.options {
			if s.solver.Holds(option) {
				state.Options[i] = int8(j)
			}
		}
		if v, ok := at.subject.(term.Var); ok && at.options == nil {
			state.Values[i], _ = s.solver.Number(v)
		} else if at.options == nil {
			state.Values[i], _ = linear.NumberOf(at.subject)
		}
	}
	return state
}

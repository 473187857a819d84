package tableau

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A kind is a family of atoms that the prover treats alike.
type kind uint8

const (
	call       kind = iota // of a predicate that has no other kind
	member                 // of the list of processes
	read                   // of a cell
	equation               // A = B
	set                    // of a predicate that lists some values of an enumeration
	order                  // A @< B
	comparison             // of numbers
	test                   // that a term is a number, or an array of some type
	kinds
)

// A form is an atom whose variables, from 0 on, are the arguments of a literal.
type form struct {
	kind       kind
	atom       term.Term
	functor    term.Functor
	sort       *sort             // of a set
	mask       values            // likewise
	constraint linear.Constraint // of a comparison
}

// A sort is an enumeration.
type sort struct {
	test term.Functor
	all  values
}

// A pattern is a term of a clause.
type pattern struct {
	ground   *node // or nil
	variable term.Var
	slot     int // of a variable, in the values of an instance; -1 if only the head has it, and only once
	name     term.Atom
	args     []pattern
}

type literal struct {
	*form
	negated bool
	args    []pattern
}

// A rule is a clause, made ready to be unfolded.
type rule struct {
	transform.Clause
	source *transform.Rule
	head   []pattern
	body   []literal
	slots  int
	linear *rule // see [Prover.linearised]
	own    []int // of a linearised rule: the literals that are no added equations
}

// enumerate notes the values of a type, if a test lists them.
func (p *Prover) enumerate(test term.Functor) {
	clauses := p.recorder.Kernel().Clauses(test)
	s := &sort{test: test}
	for i, c := range clauses {
		if n := p.constant(term.Args(c.Head())[0]); n.sort == nil {
			n.sort, n.mask = s, only(i)
		}
		s.all = s.all.or(only(i))
	}
}

func (p *Prover) constant(t term.Term) *node {
	key := terms.Key(t)
	if p.constants[key] == nil {
		n := &node{constant: t}
		n.number, _ = linear.NumberOf(t)
		p.constants[key] = n
	}
	return p.constants[key]
}

func (p *Prover) clauses(f term.Functor) []*rule {
	rules, known := p.rules[f]
	if !known {
		for _, source := range p.recorder.Kernel().Clauses(f) {
			r := p.compile(source.Clause())
			r.source, rules = source, append(rules, r)
		}
		p.rules[f] = rules
	}
	return rules
}

// formOf returns the form of the atoms of a predicate that is no comparison.
func (p *Prover) formOf(f term.Functor) *form {
	if known := p.plain[f]; known != nil {
		return known
	}
	made := &form{atom: terms.MostGeneral(f), functor: f}
	_, isArray := p.layout.Elements[f]
	switch {
	case f == p.layout.Member:
		made.kind = member
	case f == p.layout.At:
		made.kind = read
	case f == terms.Equals:
		made.kind = equation
	case f == before:
		made.kind = order
	case isArray || transform.Given(made.atom):
		made.kind = test
	case f.Arity == 1:
		p.readSet(made)
	}
	p.plain[f] = made
	return made
}

var before = term.Functor{Name: transform.Before, Arity: 2}

// readSet makes a form a set, if its clauses are facts about the values of one enumeration.
func (p *Prover) readSet(f *form) {
	for _, c := range p.recorder.Kernel().Clauses(f.functor) {
		value, isAtom := term.Args(c.Head())[0].(term.Atom)
		if !isAtom || len(c.Body()) > 0 {
			return
		}
		n := p.constant(value)
		if n.sort == nil || f.sort != nil && f.sort != n.sort {
			return
		}
		f.sort, f.mask = n.sort, f.mask.or(n.mask)
	}
	if f.sort != nil {
		f.kind = set
	}
}

// parse returns the form of an atom, and its arguments. Those of a comparison are its variables.
func (p *Prover) parse(atom term.Term) (*form, []term.Term) {
	f := terms.Functor(atom)
	if f.Arity != 2 || f.Name != transform.AtMost && f.Name != transform.SameValue {
		return p.formOf(f), term.Args(atom)
	}
	renumbered, _ := term.Renumber(atom)
	key := terms.Key(renumbered...)
	if p.forms[key] == nil {
		reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), true }}
		constraint, ok := reader.Constraint(renumbered[0])
		if !ok {
			check(ErrOpen)
		}
		p.forms[key] = &form{kind: comparison, atom: renumbered[0], functor: f, constraint: constraint}
	}
	return p.forms[key], terms.Variables(atom)
}

func (p *Prover) compile(c transform.Clause) *rule {
	r := &rule{Clause: c}
	span := terms.Span(terms.Atoms(c))
	uses, slots := make([]int, span), slices.Repeat([]int{-1}, span)
	for i, atom := range terms.Atoms(c) {
		for v := range term.Vars(atom) {
			if uses[v]++; slots[v] < 0 && (i > 0 || uses[v] > 1) {
				slots[v] = r.slots
				r.slots++
			}
		}
	}
	r.head = p.patterns(term.Args(c.Head), slots)
	r.body = make([]literal, len(c.Body))
	for i, l := range c.Body {
		atom, negated := transform.AtomOf(l)
		f, args := p.parse(atom)
		r.body[i] = literal{f, negated, p.patterns(args, slots)}
	}
	return r
}

func (p *Prover) patterns(ts []term.Term, slots []int) []pattern {
	patterns := make([]pattern, len(ts))
	for i, t := range ts {
		switch t := t.(type) {
		case term.Var:
			patterns[i] = pattern{variable: t, slot: slots[t]}
		case *term.Compound:
			patterns[i] = pattern{name: t.Name(), args: p.patterns(term.Args(t), slots)}
		default:
			patterns[i] = pattern{ground: p.constant(t)}
		}
	}
	return patterns
}

// linearised returns r with new variables for the constants and the repeated variables in its head
// and in the values that it reads, and with equations for those. So neither can fail to match.
func (p *Prover) linearised(r *rule) *rule {
	if r.linear != nil {
		return r.linear
	}
	span := terms.Span(terms.Atoms(r.Clause))
	seen := make([]bool, span)
	var equations []term.Term
	var apart func(t term.Term) term.Term
	apart = func(t term.Term) term.Term {
		switch t := t.(type) {
		case term.Var:
			if !seen[t] {
				seen[t] = true
				return t
			}
		case *term.Compound:
			args := term.Args(t)
			for i, arg := range args {
				args[i] = apart(arg)
			}
			return term.New(t.Name(), args...)
		}
		span++
		equations = append(equations, term.New("=", term.Var(span-1), t))
		return term.Var(span - 1)
	}
	c := transform.Clause{Head: r.Head}
	if len(r.head) > 0 {
		c.Head = apart(r.Head)
	}
	var own []int
	for i, l := range r.Body {
		c.Body, equations = append(c.Body, equations...), nil
		if args := term.Args(l); r.body[i].kind == read {
			l = term.New(r.body[i].functor.Name, args[0], args[1], apart(args[2]))
		}
		for v := range term.Vars(r.Body[i]) {
			seen[v] = true
		}
		c.Body, own = append(c.Body, l), append(own, len(c.Body))
	}
	c.Body = append(c.Body, equations...)
	r.linear = p.compile(c)
	r.linear.source, r.linear.own = r.source, own
	return r.linear
}

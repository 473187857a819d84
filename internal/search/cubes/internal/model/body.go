package model

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Helper predicates are written out, so these bound the depth of calls and the literals read.
const maxDepth, maxWork = 200, 500_000

// A value is what a term of a clause stands for.
type value struct {
	is role
	Term
	of   *Type        // of a Constant
	test term.Functor // that a variable with no value yet has passed
}

type role uint8

const (
	unset     role = iota
	scalar         // its Term, in which a numeric cell may be a Read
	array          // the whole of the variable Cell.Var
	processes      // the list of them
)

func scalarOf(t Term) value { return value{is: scalar, Term: t} }

// A scope has the values of a clause's variables.
type scope struct {
	*lifter
	values []value
	next   Proc // the first process variable that is not in use
	top    bool // it is no helper's
}

func (l *lifter) scopeOf(c transform.Clause, next Proc) *scope {
	return &scope{lifter: l, values: make([]value, terms.Span(terms.Atoms(c))), next: next}
}

// whole returns variable i of the system, or an unknown.
func (l *lifter) whole(i int) value {
	if l.vars[i].Dims > 0 {
		return value{is: array, Term: read(Cell{Var: i})}
	}
	return scalarOf(read(Cell{Var: i}))
}

// alternatives returns the clauses of a predicate on states, or none if its only one just says false.
func (l *lifter) alternatives(p term.Functor) []transform.Clause {
	clauses := l.clauses(p)
	if len(clauses) == 1 && len(clauses[0].Body) == 1 && isClause(clauses[0], terms.MostGeneral(p), transform.False) {
		return nil
	}
	return clauses
}

// blocks reads the clauses of a predicate on states.
func (l *lifter) blocks(p term.Functor) (blocks []Block) {
	l.inStep = false
	for _, c := range l.alternatives(p) {
		s, params, f := l.condition(c)
		blocks = append(blocks, Block{len(params), s.join(And, f...)})
	}
	return blocks
}

// condition reads a clause whose first argument is a state. The parameters are the members
// of the list of processes that it says are distinct.
func (l *lifter) condition(c transform.Clause) (s *scope, params []term.Var, conjuncts []Formula) {
	state := term.Args(c.Head)[0]
	require(terms.Functor(state) == terms.Functor(l.Shape))
	parts, body := term.Args(state), slices.Clone(c.Body)
	for _, literal := range c.Body {
		args := term.Args(literal)
		if len(args) != 2 || !terms.IsVar(args[0]) || !term.Equal(args[1], parts[0]) || !l.isMember(terms.Functor(literal)) {
			continue
		}
		x, rest := args[0].(term.Var), slices.Clone(body)
		distinct := !slices.Contains(params, x)
		for _, y := range params {
			before := len(rest)
			rest = slices.DeleteFunc(rest, func(t term.Term) bool { return separates(t, x, y) })
			distinct = distinct && len(rest) < before
		}
		if distinct {
			params, body = append(params, x), rest
		}
	}
	s = l.scopeOf(c, Proc(len(params)))
	s.top = true
	for i, x := range params {
		s.values[x] = scalarOf(named(Proc(i)))
	}
	conjuncts = append(conjuncts, s.match(parts[0], value{is: processes}))
	for i, part := range parts[1:] {
		if x, isVar := part.(term.Var); isVar && s.values[x].is == unset {
			s.values[x] = l.whole(i)
		} else {
			conjuncts = append(conjuncts, s.match(part, l.whole(i)))
		}
	}
	return s, params, append(conjuncts, s.body(body))
}

// separates reports whether a literal says that x and y differ.
func separates(literal term.Term, x, y term.Var) bool {
	atom, negated := transform.AtomOf(literal)
	equation, ok := term.As(atom, "=", 2)
	return ok && negated && (equation.Arg(0) == x && equation.Arg(1) == y || equation.Arg(0) == y && equation.Arg(1) == x)
}

func (s *scope) body(literals []term.Term) Formula {
	var conjuncts []Formula
	for i, literal := range literals {
		s.work++
		require(s.work < maxWork)
		atom, negated := transform.AtomOf(literal)
		p, args := terms.Functor(atom), term.Args(atom)
		switch {
		case negated:
			for _, x := range terms.Variables(atom) {
				s.value(x)
			}
			conjuncts = append(conjuncts, s.not(s.atom(p, args)))
		case s.isMember(p):
			require(s.value(args[1]).is == processes)
			if !s.isUnset(args[0]) && s.pointer(s.value(args[0])).Kind == Named {
				continue
			}
			bound := s.next
			s.next++
			is := s.match(args[0], scalarOf(named(bound)))
			if x, isVar := args[0].(term.Var); isVar {
				defer func(outside value) { s.values[x] = outside }(s.values[x])
				s.values[x] = scalarOf(named(bound))
			}
			rest := s.join(And, is, s.body(literals[i+1:]))
			return s.join(And, append(conjuncts, s.exists(bound, rest))...)
		default:
			conjuncts = append(conjuncts, s.atom(p, args))
		}
	}
	return s.join(And, conjuncts...)
}

func (s *scope) isUnset(t term.Term) bool {
	x, isVar := t.(term.Var)
	return isVar && s.values[x].is == unset
}

func (s *scope) atom(p term.Functor, args []term.Term) Formula {
	switch {
	case p == terms.Equals || p == term.Functor{Name: transform.SameValue, Arity: 2}:
		if s.isUnset(args[0]) {
			return s.match(args[0], s.value(args[1]))
		}
		return s.match(args[1], s.value(args[0]))
	case p == term.Functor{Name: transform.AtMost, Arity: 2}:
		return compared(AtMost, s.sum(s.value(args[0])).minus(s.sum(s.value(args[1]))))
	case p == term.Functor{Name: transform.Before, Arity: 2}:
		x, y := s.pointers(s.value(args[0]), s.value(args[1]))
		if x == y || isFixed(x) && isFixed(y) {
			return truth(x.Proc > y.Proc)
		}
		return Formula{Op: Before, A: x, B: y}
	case s.isAt(p):
		return s.match(args[2], scalarOf(read(s.cell(s.value(args[0]), args[1]))))
	case p.Arity == 1 && (s.types[p] != nil || s.isArray(p) || p.Name == transform.Integer || p.Name == transform.Rational):
		if s.isUnset(args[0]) {
			s.values[args[0].(term.Var)].test = p
		}
		return Formula{}
	}
	return s.call(p, args)
}

func isFixed(t Term) bool { return t.Kind == Named && t.Proc < 0 }

// call writes out a helper predicate.
func (s *scope) call(p term.Functor, args []term.Term) Formula {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = s.value(arg)
	}
	s.depth++
	defer func() { s.depth-- }()
	require(s.depth < maxDepth)
	var alternatives []Formula
	for _, c := range s.clauses(p) {
		inner := s.scopeOf(c, s.next)
		var conjuncts []Formula
		for i, pattern := range term.Args(c.Head) {
			conjuncts = append(conjuncts, inner.match(pattern, values[i]))
		}
		alternatives = append(alternatives, s.join(And, append(conjuncts, inner.body(c.Body))...))
	}
	return s.join(Or, alternatives...)
}

// widen notes that variable i is a matrix, which its test does not tell.
func (l *lifter) widen(i int) {
	require(l.vars[i].Dims > 0)
	l.widened, l.vars[i].Dims = l.widened || i < l.known && l.vars[i].Dims < 2, 2
}

// indices returns the processes of an index into variable i.
func (s *scope) indices(i int, index term.Term) (at []Proc) {
	items := []term.Term{index}
	if _, isPair := index.(*term.Compound); isPair {
		items, _ = term.Items(index)
		require(len(items) == 2)
		s.widen(i)
	}
	require(len(items) == s.vars[i].Dims)
	for _, item := range items {
		p := s.pointer(s.value(item))
		require(p.Kind == Named)
		at = append(at, p.Proc)
	}
	return at
}

func (s *scope) cell(of value, index term.Term) Cell {
	require(of.is == array)
	c := of.Cell
	copy(c.At[:], s.indices(c.Var, index))
	return c
}

// match says that a term has a value. A variable that has none yet takes it.
func (s *scope) match(t term.Term, v value) Formula {
	if s.isUnset(t) {
		s.values[t.(term.Var)] = v
		return Formula{}
	}
	return s.equal(s.value(t), v)
}

// value reads a term. In a step, a variable that has no value is an unknown: a part of the next state.
func (s *scope) value(t term.Term) value {
	switch t := t.(type) {
	case term.Var:
		if s.values[t].is == unset {
			require(s.top && s.inStep)
			s.vars = append(s.vars, s.passing(s.values[t].test))
			s.values[t] = s.whole(len(s.vars) - 1)
		}
		return s.values[t]
	case term.Atom:
		k := s.constants[t]
		require(k.of != nil)
		return value{is: scalar, Term: Term{Value: k.index}, of: k.of}
	case *term.Compound:
		if s.Procs != nil && term.Equal(t, term.List(s.Procs...)) {
			return value{is: processes}
		}
		return scalarOf(number(s.expression(t)))
	}
	n := term.Exact(t)
	require(n != nil)
	return scalarOf(number(&Sum{Constant: n}))
}

func (s *scope) expression(t *term.Compound) *Sum {
	x := s.sum(s.value(t.Arg(0)))
	if t.Arity() == 1 && t.Name() == "-" {
		return x.times(minusOne())
	}
	require(t.Arity() == 2)
	y := s.sum(s.value(t.Arg(1)))
	switch {
	case t.Name() == "+":
		return x.plus(y)
	case t.Name() == "-":
		return x.minus(y)
	case len(x.Addends) > 0:
		x, y = y, x
	}
	require(t.Name() == "*" && len(x.Addends) == 0)
	return y.times(x.Constant)
}

func (l *lifter) sum(v value) *Sum {
	if v.Kind == Number {
		return v.Sum
	}
	require(v.is == scalar && v.Kind == Read && l.vars[v.Cell.Var].Type.Kind.Numeric())
	return &Sum{[]Addend{{big.NewRat(1, 1), v.Cell}}, new(big.Rat)}
}

func compared(op Op, s *Sum) Formula {
	if sign := s.Constant.Sign(); len(s.Addends) == 0 {
		return truth(sign == 0 || sign < 0 && op == AtMost)
	}
	return Formula{Op: op, A: number(s)}
}

// pointer returns a value as a process, a pointer or an abstract value. A number is then a fixed process.
func (l *lifter) pointer(v value) Term {
	require(v.is == scalar && v.Kind != Constant)
	if v.Kind != Number {
		return v.Term
	}
	k := slices.Index(l.Procs, term.Rational(v.Sum.Constant))
	require(len(v.Sum.Addends) == 0 && k >= 0)
	return named(Proc(-1 - k))
}

func (l *lifter) pointers(v, w value) (x, y Term) {
	x, y = l.pointer(v), l.pointer(w)
	l.meet(l.typeOfValue(scalarOf(x)), l.typeOfValue(scalarOf(y)))
	return x, y
}

// typeOfValue returns nil for a number as it is written.
func (l *lifter) typeOfValue(v value) *Type {
	switch v.Kind {
	case Named:
		return l.process
	case Read:
		return l.vars[v.Cell.Var].Type
	}
	return v.of
}

func (l *lifter) equal(v, w value) Formula {
	if v.is != scalar || w.is != scalar {
		require(v == w)
		return Formula{}
	}
	if v.Kind == Constant || v.Kind == Number && w.Kind != Number {
		v, w = w, v
	}
	switch t := l.typeOfValue(v); {
	case w.Kind == Constant:
		require(t == w.of)
		if v.Kind == Constant {
			return truth(v.Value == w.Value)
		}
		if t.wide() {
			return Formula{Op: Equal, A: v.Term, B: w.Term}
		}
		return l.in(v.Term, 1<<w.Value)
	case t == nil || t.Kind.Numeric():
		return compared(Zero, l.sum(v).minus(l.sum(w)))
	}
	x, y := l.pointers(v, w)
	if x == y || isFixed(x) && isFixed(y) {
		return truth(x == y)
	}
	return Formula{Op: Equal, A: x, B: y}
}

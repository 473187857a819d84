package model

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A Layout says how clauses spell an array system. Whatever their names, they are
//
//	State(s(Ps,V1..Vn)) :- Member(_,Ps), Tests.
//	Init(S)      :- State(S), Initial(S).
//	Trans(S,A,T) :- State(S), Step(S,A,T).   % Step has a clause for each transition
//	If(S)        :- State(S), Bad(S).        % and Bad one for each block
//	At(Const(V),_,V).  At(Write(_,I,V),I,V).  At(Write(A,I,_),J,V) :- \+ I = J, At(A,J,V).
//
// Ps is a list of the processes, and variable i of the system is Vi+1.
type Layout struct {
	State, Initial, Step, Bad term.Functor
	Member, At                term.Functor // zero if the clauses do not use them
	Const, Write              term.Atom
	// Shape is the most general state.
	Shape term.Term
	// Procs lists the processes, if they are fixed.
	Procs []term.Term
	// Tests has the predicate that each variable passes in a state, or the zero value.
	Tests []term.Functor
	// Elements has for each test of arrays that of their cells, or the zero value.
	Elements map[term.Functor]term.Functor
	// Params has the variables that are the parameters of each clause of Step.
	Params [][]term.Var
}

// A lifter reads clauses. It gives up by a panic with a misfit.
type lifter struct {
	Layout
	clauses func(term.Functor) []transform.Clause
	// vars has the variables of the system, and after them the unknowns of the step in hand.
	vars      []Var
	known     int
	types     map[term.Functor]*Type
	constants map[term.Atom]constant
	// alike joins the types of pointers and abstract values that meet. Each variable starts with one of its own.
	alike   map[*Type]*Type
	process *Type
	widened bool // an array has turned out to be a matrix
	inStep  bool // the clause in hand may have unknowns
	depth   int  // of calls
	work    int
}

type constant struct {
	of    *Type
	index int
}

type misfit struct{}

func require(fits bool) {
	if !fits {
		panic(misfit{})
	}
}

// Lift reads the system of an invariant, or returns nil if its clauses have no [Layout].
// The recorder's other claims about the same states give the hints.
func Lift(r *proof.Recorder, p *statement.Problem) (*System, *Layout) {
	if !p.Invariant() || len(p.Refutable) > 0 {
		return nil, nil
	}
	l := &lifter{clauses: program.FromKernel(r.Kernel()), types: map[term.Functor]*Type{}, constants: map[term.Atom]constant{}, alike: map[*Type]*Type{}, process: &Type{Kind: Process}}
	var s *System
	fits := attempt(func() {
		l.frame(p.System)
		others := otherClaims(r, p)
		for l.widened = true; l.widened; {
			l.widened = false
			s = l.system(others)
		}
	})
	if !fits {
		return nil, nil
	}
	s.Vars = l.vars[:l.known]
	for i, v := range s.Vars {
		s.Vars[i].Type, s.Vars[i].Part = l.representative(v.Type), i
	}
	l.split(s)
	return s, &l.Layout
}

// otherClaims returns the conditions of the other claims about the states that p is about.
func otherClaims(r *proof.Recorder, p *statement.Problem) (others []term.Functor) {
	for _, st := range r.Statements() {
		for _, o := range st.Obligations {
			if st.Name != p.Name && len(o.Body) == 2 && terms.Functor(o.Body[0]) == p.System.Reach {
				others = append(others, terms.Functor(o.Body[1]))
			}
		}
	}
	return others
}

func attempt(read func()) (fits bool) {
	defer func() {
		if fault := recover(); fault != nil && fault != (misfit{}) {
			panic(fault)
		}
	}()
	read()
	return true
}

func (l *lifter) system(others []term.Functor) *System {
	s := &System{Procs: len(l.Procs), Bad: l.blocks(l.Bad)}
	var starts []Formula
	for _, b := range l.blocks(l.Initial) {
		starts = append(starts, l.closed(b))
	}
	s.Init = l.join(Or, starts...)
	l.Params = nil
	for _, c := range l.alternatives(l.Step) {
		s.Transitions = append(s.Transitions, l.transition(c))
	}
	for _, p := range others {
		attempt(func() { s.Hints = append(s.Hints, l.blocks(l.guarded(p))...) })
	}
	return s
}

// closed returns a formula that says that a block holds.
func (l *lifter) closed(b Block) Formula {
	f := b.Formula
	for p := Proc(b.Params) - 1; p >= 0; p-- {
		for q := range p {
			f = l.join(And, Formula{Op: Differ, A: named(q), B: named(p)}, f)
		}
		f = l.exists(p, f)
	}
	return f
}

func (l *lifter) only(p term.Functor) transform.Clause {
	clauses := l.clauses(p)
	require(len(clauses) == 1)
	return clauses[0]
}

// guarded returns q, given the one clause p(S,...) :- State(S), q(S,...).
func (l *lifter) guarded(p term.Functor) term.Functor {
	c := l.only(p)
	require(len(c.Body) == 2 && p.Arity > 0)
	args, inner := term.Args(c.Head), terms.Functor(c.Body[1])
	if l.State.Name == "" {
		l.State = terms.Functor(c.Body[0])
	}
	general := term.Args(terms.MostGeneral(p))
	require(len(terms.Variables(args...)) == len(args) && !transform.Given(c.Body[1]))
	require(isClause(c, term.New(p.Name, general...), term.New(l.State.Name, general[0]), term.New(inner.Name, general...)))
	return inner
}

// isClause reports whether c is the clause with these atoms, but for the numbers of its variables.
func isClause(c transform.Clause, atoms ...term.Term) bool {
	a, _ := term.Renumber(terms.Atoms(c)...)
	b, _ := term.Renumber(atoms...)
	return slices.EqualFunc(a, b, term.Equal)
}

// frame reads the clauses that all array systems share.
func (l *lifter) frame(of *statement.System) {
	require(of.Reach.Name != "" && of.Then.Name == "" && of.Init.Arity == 1 && of.Trans.Arity == 3 && of.If.Arity == 1)
	l.Initial, l.Step, l.Bad = l.guarded(of.Init), l.guarded(of.Trans), l.guarded(of.If)
	c := l.only(l.State)
	state := term.Args(c.Head)[0]
	parts := term.Args(state)
	require(len(parts) > 0 && len(terms.Variables(parts[1:]...)) == len(parts)-1)
	l.Shape, l.known = terms.MostGeneral(terms.Functor(state)), len(parts)-1
	if !terms.IsVar(parts[0]) {
		var tail term.Term
		l.Procs, tail = term.Items(parts[0])
		require(tail == term.Nil && len(l.Procs) > 0)
		for i, p := range l.Procs {
			require(p == term.Int(i+1))
		}
	}
	l.Tests, l.Elements = make([]term.Functor, l.known), map[term.Functor]term.Functor{}
	for _, literal := range c.Body {
		p, args := terms.Functor(literal), term.Args(literal)
		if p.Arity == 2 && term.Equal(args[1], parts[0]) && l.isMember(p) {
			continue
		}
		require(p.Arity == 1)
		i := slices.Index(parts[1:], args[0])
		require(i >= 0 && terms.IsVar(args[0]) && l.Tests[i].Name == "")
		l.Tests[i] = p
	}
	require(l.Procs != nil || l.Member.Name != "")
	for i, test := range l.Tests {
		v := l.passing(test)
		if v.Name = fmt.Sprintf("V%d", i+1); len(of.Parts) >= l.known {
			v.Name = of.Parts[len(of.Parts)-l.known+i]
		}
		l.vars = append(l.vars, v)
	}
}

// passing returns a variable whose values are those that pass a test, or any if that is zero.
func (l *lifter) passing(test term.Functor) Var {
	dims := 0
	if l.isArray(test) {
		dims, test = 1, l.Elements[test]
	}
	if test.Name == "" {
		return Var{Type: &Type{Kind: Abstract}, Dims: dims}
	}
	if l.types[test] == nil {
		l.types[test] = l.typeOf(test)
	}
	return Var{Type: l.types[test], Dims: dims}
}

func (l *lifter) typeOf(test term.Functor) *Type {
	switch test.Name {
	case transform.Integer:
		return &Type{Kind: Integer}
	case transform.Rational:
		return &Type{Kind: Rational}
	}
	t := &Type{Kind: Enumerated}
	for i, c := range l.clauses(test) {
		value, isAtom := term.Args(c.Head)[0].(term.Atom)
		require(isAtom && len(c.Body) == 0 && l.constants[value].of == nil)
		l.constants[value], t.Values = constant{t, i}, append(t.Values, string(value))
	}
	require(len(t.Values) > 0 && len(t.Values) <= maxMasked*maxMasked)
	return t
}

func (l *lifter) isMember(p term.Functor) bool {
	if l.Member.Name != "" || p.Arity != 2 {
		return p == l.Member
	}
	clauses := l.clauses(p)
	const a, b, c = term.Var(0), term.Var(1), term.Var(2)
	cons := func(head, tail term.Term) term.Term { return term.New(term.Cons, head, tail) }
	if len(clauses) == 2 && isClause(clauses[0], term.New(p.Name, a, cons(a, b))) &&
		isClause(clauses[1], term.New(p.Name, a, cons(b, c)), term.New(p.Name, a, c)) {
		l.Member = p
	}
	return p == l.Member
}

func (l *lifter) isAt(p term.Functor) bool {
	if l.At.Name != "" || p.Arity != 3 || l.Const == "" {
		return p == l.At
	}
	clauses := l.clauses(p)
	const a, b, c, d, e = term.Var(0), term.Var(1), term.Var(2), term.Var(3), term.Var(4)
	if len(clauses) == 3 && isClause(clauses[0], term.New(p.Name, term.New(l.Const, a), b, a)) &&
		isClause(clauses[1], term.New(p.Name, term.New(l.Write, a, b, c), b, c)) &&
		isClause(clauses[2], term.New(p.Name, term.New(l.Write, a, b, c), d, e), transform.Negate(term.New("=", b, d)), term.New(p.Name, a, d, e)) {
		l.At = p
	}
	return p == l.At
}

// isArray recognises p(Const(V)) :- t(V) and p(Write(A,_,V)) :- p(A), t(V), where t may be absent.
func (l *lifter) isArray(p term.Functor) bool {
	if _, known := l.Elements[p]; known || p.Arity != 1 {
		return known
	}
	clauses := l.clauses(p)
	if len(clauses) != 2 || len(clauses[1].Body) == 0 {
		return false
	}
	const a, b, c = term.Var(0), term.Var(1), term.Var(2)
	constant, write := terms.Functor(term.Args(clauses[0].Head)[0]).Name, terms.Functor(term.Args(clauses[1].Head)[0]).Name
	first := []term.Term{term.New(p.Name, term.New(constant, a))}
	second := []term.Term{term.New(p.Name, term.New(write, b, c, a)), term.New(p.Name, b)}
	var element term.Functor
	if len(clauses[0].Body) > 0 {
		element = terms.Functor(clauses[0].Body[0])
		first, second = append(first, term.New(element.Name, a)), append(second, term.New(element.Name, a))
	}
	if !isClause(clauses[0], first...) || !isClause(clauses[1], second...) || l.Const != "" && (l.Const != constant || l.Write != write) {
		return false
	}
	l.Const, l.Write, l.Elements[p] = constant, write, element
	return true
}

func (l *lifter) representative(t *Type) *Type {
	for l.alike[t] != nil {
		t = l.alike[t]
	}
	return t
}

// meet notes that values of two types are compared or copied, so that the types are one.
func (l *lifter) meet(s, t *Type) {
	if s, t = l.representative(s), l.representative(t); s == t {
		return
	}
	if s.Kind != Abstract {
		s, t = t, s
	}
	require(s.Kind == Abstract && (t.Kind == Abstract || t.Kind == Process))
	l.alike[s] = t
}

package lower

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/horn/array"
)

// In these texts, op is the predicate that is being defined.
const (
	booleanText = `
op(true).
op(false).`
	iteText = `
op(C,X,_,X) :- C = true.
op(C,_,Y,Y) :- \+ C = true.`
	divideText = `
op(A,B,Q,R) :- \+ B =< 0, integer(A), integer(B), integer(Q), integer(R), R =:= A-B*Q, 0 =< R, \+ B =< R.
op(A,B,0,A) :- B =< 0.`
	wrapText = `
op(X,Z,K) :- integer(X), integer(Z), integer(K), Z =:= X-%d*K, (%d) =< Z, Z =< (%d).`
	bitAndText = `
op(X,_,0) :- X =:= 0, integer(X).
op(X,Y,Y) :- X =:= -1, integer(X).
op(X,Y,Z) :- \+ X =:= 0, \+ X =:= -1, '$divide'(X,2,A,R), integer(A), integer(R), '$divide'(Y,2,B,S), integer(B), integer(S), op(A,B,C), integer(C), ` +
		`integer(T), T =:= R+S, '$divide'(T,2,D,U), integer(D), integer(U), integer(Z), Z =:= 2*C+D.`
)

func (p *Program) operation(name term.Atom, kind Kind, in, out []*logic.Sort, describe func(*Definition)) *Definition {
	return p.define(name, len(in)+len(out), kind, func(d *Definition) {
		d.In, d.Out = in, out
		describe(d)
	})
}

func (d *Definition) read(text string) {
	d.Clauses = array.Read(text, map[term.Atom]term.Atom{"op": d.Name})
}

func integers(n int) []*logic.Sort { return slices.Repeat([]*logic.Sort{logic.Integer}, n) }

// Boolean returns the guard of the Booleans.
func (p *Program) Boolean() *Definition {
	return p.define("$boolean", 1, Helper, func(d *Definition) { d.read(booleanText) })
}

// test returns the operation that tells whether some literals hold of its arguments.
func (p *Program) test(name term.Atom, arity int, literals func(args []term.Term) []term.Term) *Definition {
	return p.operation(name, Truth, make([]*logic.Sort, arity), []*logic.Sort{logic.Bool}, func(d *Definition) {
		args := each(d.In, p.NewScope().Fresh)
		d.add(append(args, True), literals(args)...)
		for _, literal := range literals(args) {
			d.add(append(args, False), transform.Negate(literal))
		}
	})
}

// truth returns the test of a literal's predicate, with its sign.
func (p *Program) truth(literal term.Term) *Definition {
	atom, negated := transform.AtomOf(literal)
	f, _ := term.FunctorOf(atom)
	name := fmt.Sprintf("$if %s/%d", string(f.Name), f.Arity)
	if negated {
		name = "$none " + strings.TrimPrefix(string(f.Name), "$some_")
	}
	return p.test(term.Atom(name), f.Arity, func(args []term.Term) []term.Term {
		return []term.Term{signed(term.New(f.Name, args...), negated)}
	})
}

// and returns the conjunction of Booleans, of which those whose sign is - are negated.
func (p *Program) and(signs string) *Definition {
	return p.test("$and"+term.Atom(signs), len(signs), func(args []term.Term) (literals []term.Term) {
		for i, arg := range args {
			literals = append(literals, signed(isTrue(arg), signs[i] == '-'))
		}
		return literals
	})
}

func signed(atom term.Term, negated bool) term.Term {
	if negated {
		return transform.Negate(atom)
	}
	return atom
}

// Ite returns the choice between two values that are no records. That of integers has guards.
func (p *Program) Ite(s *logic.Sort) *Definition {
	name := term.Atom("$pick")
	if s == nil || s.Kind != logic.IntKind {
		name, s = "$ite", nil
	}
	return p.operation(name, Ite, []*logic.Sort{nil, s, s}, []*logic.Sort{s}, func(d *Definition) { d.read(iteText) })
}

// Divide returns the operation of [logic.Expr.Div] and [logic.Expr.Mod].
func (p *Program) Divide() *Definition {
	return p.operation("$divide", Divide, integers(2), integers(2), func(d *Definition) { d.read(divideText) })
}

func (p *Program) wrap(s *logic.Sort) *Definition {
	lo, hi := s.Range.Lo, s.Range.Hi
	name := p.name("$wrap", term.Integer(lo), term.Integer(hi))
	return p.operation(name, Wrap, integers(1), []*logic.Sort{s, logic.Integer}, func(d *Definition) {
		size := new(big.Int).Sub(hi, lo)
		d.read(fmt.Sprintf(wrapText, size.Add(size, big.NewInt(1)), lo, hi))
	})
}

func (p *Program) bitAnd() *Definition {
	p.Divide()
	return p.operation("$bitand", BitAnd, integers(2), integers(1), func(d *Definition) { d.read(bitAndText) })
}

// orZero defines an operation by a relation that has at most one answer. If it has none, the results are zero.
func (p *Program) orZero(d *Definition, in, out, body []term.Term) {
	some := p.define(d.Name+" some", len(in), Helper, func(some *Definition) { some.add(in, body...) })
	d.add(slices.Concat(in, out), body...)
	d.add(slices.Concat(in, each(d.Out, p.Zero)), transform.Negate(some.Atom(in...)))
}

// Apply returns the operation that runs a procedure which makes no choice.
func (p *Program) Apply(proc *logic.Proc) *Definition {
	results := sorts(proc.Out)
	return p.operation("$apply "+term.Atom(proc.Name), Apply, make([]*logic.Sort, len(proc.In)), append([]*logic.Sort{logic.Bool}, results...), func(d *Definition) {
		s := p.NewScope()
		in, out := each(d.In, s.Fresh), each(results, s.Fresh)
		d.Proc = proc
		run := p.Run(proc).Atom(slices.Concat([]term.Term{True}, in, []term.Term{term.Int(logic.Returned)}, out)...)
		p.orZero(d, in, append([]term.Term{True}, out...), append([]term.Term{run}, p.Guards(results, out)...))
	})
}

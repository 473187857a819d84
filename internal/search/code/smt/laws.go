package smt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
	"github.com/pleat/pleat/transform/horn/array"
)

// A law is a clause whose parameters, with the operations in its body, give all its variables their values.
type law struct {
	transform.Clause
	params []term.Term
	rule   *transform.Rule // nil until it is proved
}

func newLaw(params []term.Term, head term.Term, body ...term.Term) *law {
	all, _ := term.Renumber(slices.Concat([]term.Term{head}, body, params)...)
	return &law{Clause: transform.Clause{Head: all[0], Body: all[1 : 1+len(body) : 1+len(body)]}, params: all[1+len(body):]}
}

// An operation has all that the search knows of one. The parameters of its laws are its inputs.
type operation struct {
	*lower.Definition
	width      int // the variables in its results
	laws       []*law
	rare       []*law // that only some applications get (arithmetic.go)
	congruence *law   // its parameters are the inputs of two applications

	// A test is of one predicate, or else is a conjunction.
	predicate term.Term
	negated   []bool
	boolean   *law // its result is one

	lo, hi                term.Term // of a Wrap
	least, greatest, size linear.Number

	keyed   bool   // a Select compares indices by a formula
	choices []*law // of a Select from either array of an Ite
	calls   []*law // of an Apply, whose parameters are the arguments of a call

	residue *law              // of a Divide
	powers  []*transform.Rule // of a BitAnd: that 1, 2, 4, ... are powers of two

	isPrepared bool
	total      *transform.Rule
}

// The first line of each text has the literals with which all its bodies start.
const (
	iteLaws = `op(C,X,Y,Z)
Z = X :- C = true.
Z = Y :- \+ C = true.`
	pickLaws = `op(C,X,Y,Z)
Z =:= X :- C = true, integer(X).
Z =:= Y :- \+ C = true, integer(Y).`
	divideLaws = `op(A,B,Q,R), integer(A), integer(B)
0 =< R :- \+ B =< 0.
\+ B =< R :- \+ B =< 0.
Q =:= 0 :- B =< 0.
R =:= A :- B =< 0.
R =:= A-B*Q :- \+ B =< 0.`
	// These are what is linear in a division by a variable.
	quotientLaws = `op(A,B,Q,R), integer(A), integer(B), \+ B =< 0
0 =< Q :- 0 =< A.
Q+R =< A :- 0 =< A.
Q =< -1 :- \+ 0 =< A.
A =< Q :- \+ 0 =< A.
Q =:= 0 :- 0 =< A, \+ B =< A.
R =:= A :- 0 =< A, \+ B =< A.
R =:= A-B :- B =< A, \+ 2*B =< A.
1 =< Q :- B =< A.
2*Q+R =< A :- 0 =< A, 2 =< B.`
	// A remainder keeps the residue by any factor of the divisor.
	residueLaw = `op(A,B,_,R), op(B,G,_,S), op(R,G,_,T), op(A,G,_,U)
T =:= U :- \+ B =< 0, \+ G =< 0, S =:= 0.`
	wrapLaws = `op(X,Z,K), integer(X)
Z =:= X-%[3]v*K :- \+ X =< %[2]v+%[3]v.
Z =:= X-%[3]v*K :- \+ (%[1]v)-%[3]v =< X.
Z =:= X-%[3]v :- \+ X =< %[2]v, X =< %[2]v+%[3]v.
Z =:= X+%[3]v :- \+ (%[1]v) =< X, (%[1]v)-%[3]v =< X.
Z =:= X :- (%[1]v) =< X, X =< %[2]v.
(%[1]v) =< Z.
Z =< %[2]v.`
	bitAndLaws = `op(X,Y,Z), integer(X), integer(Y)
0 =< Z :- 0 =< X.
0 =< Z :- 0 =< Y.
Z =< X :- 0 =< X.
Z =< Y :- 0 =< Y.
Z =< X :- \+ 0 =< Y.
Z =< Y :- \+ 0 =< X.
X+Y+1 =< Z :- \+ 0 =< X.
X+Y+1 =< Z :- \+ 0 =< Y.`
	// The first says what the lowest bit is, and the others that low bits are apart from high ones.
	bitLaws = `op(X,Y,Z), integer(X), integer(Y), integer(Z)
Z =:= 2*C+D :- '$divide'(X,2,A,R), '$divide'(Y,2,B,S), op(A,B,C), integer(T), T =:= R+S, '$divide'(T,2,D,_), \+ X =:= 0, \+ X =:= -1.
Z =:= 0 :- '$power'(P), integer(P), integer(Q), X =:= P*Q, 0 =< Y, \+ P =< Y.
Z =:= 0 :- '$power'(P), integer(P), integer(Q), Y =:= P*Q, 0 =< X, \+ P =< X.`
	powerText = `
'$power'(1).
'$power'(P) :- integer(H), P =:= 2*H, '$power'(H).`
)

func (c *Context) operation(d *lower.Definition) *operation {
	if op := c.operations[d]; op != nil {
		return op
	}
	op, s := &operation{Definition: d}, c.Lowered.NewScope()
	c.operations[d], op.width = op, len(leavesOf(normal.Each(d.Out, s.Fresh)...))
	switch d.Kind {
	case lower.Truth:
		c.stateTest(op)
	case lower.Ite:
		if d.Out[0] == nil {
			op.laws = op.read(iteLaws)
		} else {
			op.laws = op.read(pickLaws)
		}
	case lower.Divide:
		op.laws, op.rare = op.read(divideLaws), op.read(quotientLaws)
		op.residue = op.read(residueLaw)[0]
		op.residue.params = append(op.residue.params, term.Args(op.residue.Body[1])[1])
	case lower.Wrap:
		op.lo, op.hi = term.Integer(d.Out[0].Range.Lo), term.Integer(d.Out[0].Range.Hi)
		op.least, _ = linear.NumberOf(op.lo)
		op.greatest, _ = linear.NumberOf(op.hi)
		op.size = op.greatest.Sub(op.least).Add(linear.Int(1))
		op.laws = op.read(fmt.Sprintf(wrapLaws, op.least, op.greatest, op.size))
	case lower.BitAnd:
		op.laws, op.rare = op.read(bitAndLaws), op.read(bitLaws)
		for _, l := range op.rare[1:] {
			l.params = append(l.params, term.Args(l.Body[5])[0], term.Args(l.Body[6])[0])
		}
	case lower.Select:
		c.stateSelect(op)
	case lower.Fill:
		c.stateFill(op)
	case lower.Apply:
		c.stateApply(op)
	}
	if op.Kind >= lower.Divide && op.Kind != lower.Wrap && op.congruence == nil {
		in, other := normal.Each(d.In, s.Fresh), normal.Each(d.In, s.Fresh)
		equations := make([]term.Term, len(in))
		for i := range in {
			equations[i] = equals(in[i], other[i])
		}
		op.congruence = op.agreement(s, slices.Concat(in, other), in, other, equations...)
	}
	return op
}

// read returns the laws of a text.
func (op *operation) read(text string) (laws []*law) {
	lines := strings.Split(text, "\n")
	for _, line := range lines[1:] {
		head, body, conditional := strings.Cut(strings.TrimSuffix(line, "."), " :- ")
		if conditional {
			body = ", " + body
		}
		c := array.Read(head+" :- "+lines[0]+body, map[term.Atom]term.Atom{"op": op.Name})[0]
		laws = append(laws, newLaw(term.Args(c.Body[0])[:len(op.In)], c.Head, c.Body...))
	}
	return laws
}

func (op *operation) atom(in, out []term.Term) term.Term { return op.Atom(slices.Concat(in, out)...) }

// agreement returns the law that two applications have the same results, if some literals hold.
func (op *operation) agreement(s *lower.Scope, params, in, other []term.Term, literals ...term.Term) *law {
	out, also := normal.Each(op.Out, s.Fresh), normal.Each(op.Out, s.Fresh)
	return newLaw(params, equals(tuple(out), tuple(also)), append([]term.Term{op.atom(in, out), op.atom(other, also)}, literals...)...)
}

// stateTest gives a test the law that makes it true, and then one for each literal.
func (c *Context) stateTest(op *operation) {
	first := op.Clauses[0]
	in, z := term.Args(first.Head)[:len(op.In)], term.Var(len(op.In))
	atom, isTrue := op.atom(in, []term.Term{z}), equals(z, lower.True)
	op.laws = []*law{newLaw(in, isTrue, append([]term.Term{atom}, first.Body...)...)}
	op.boolean = newLaw(in, c.Lowered.Boolean().Atom(z), atom)
	for _, literal := range first.Body {
		tested, negated := transform.AtomOf(literal)
		op.laws, op.negated = append(op.laws, newLaw(in, literal, atom, isTrue)), append(op.negated, negated)
		if !slices.Contains(term.Args(tested), term.Term(lower.True)) {
			op.predicate = tested
		}
	}
}

// lookOf returns the relation by which a Select is defined.
func (c *Context) lookOf(op *operation) *lower.Definition { return c.Lowered.Of(op.Clauses[0].Body[0]) }

// stateSelect gives a read its laws for a constant array, for a cell at its index, and for a cell at another.
func (c *Context) stateSelect(op *operation) {
	s, passing := c.Lowered.NewScope(), c.lookOf(op).Clauses[2]
	for range terms.Span(terms.Atoms(passing)) {
		s.Fresh(nil)
	}
	cell, j, differ := term.Args(passing.Head)[0], term.Args(passing.Head)[1], passing.Body[:len(passing.Body)-1]
	a, i, same := term.Args(cell)[0], term.Args(cell)[1], transform.Negate(differ[len(differ)-1])
	v, out := normal.Each(op.Out, s.Fresh), normal.Each(op.Out, s.Fresh)
	gives := func(array term.Term, literals ...term.Term) *law {
		in := []term.Term{array, j}
		return newLaw(in, equals(out[0], v[0]), slices.Concat([]term.Term{op.atom(in, out)}, literals, c.Lowered.Guards(op.Out, v))...)
	}
	in := []term.Term{cell, j}
	op.laws = []*law{gives(term.New(lower.Const, v[0])), gives(term.New(lower.Cell, a, i, v[0]), same), op.agreement(s, in, in, []term.Term{a, j}, differ...)}
	b, z, condition := s.Fresh(nil), s.Fresh(nil), s.Fresh(nil)
	if op.keyed = op.Source.Sort.Index.HasArray(); op.keyed {
		literals := slices.Concat([]term.Term{equals(a, b)}, differ[:len(differ)-1], []term.Term{same})
		op.congruence = op.agreement(s, []term.Term{a, i, b, j}, []term.Term{a, i}, []term.Term{b, j}, literals...)
	}
	for k, test := range []term.Term{equals(condition, lower.True), transform.Negate(equals(condition, lower.True))} {
		reads := []term.Term{op.atom([]term.Term{z, j}, out), op.atom([]term.Term{[]term.Term{a, b}[k], j}, v)}
		body := slices.Concat([]term.Term{c.Lowered.Ite(nil).Atom(condition, a, b, z)}, reads, []term.Term{test})
		op.choices = append(op.choices, newLaw([]term.Term{condition, a, b, j}, equals(out[0], v[0]), body...))
	}
}

// stateFill says what the result has at the indices that are written, and at the others.
func (c *Context) stateFill(op *operation) {
	b, source := c.Lowered.Builder, op.Source
	old, lo, hi, filled := b.Var("old", source.Sort.Bare()), b.Var("lo", logic.Integer), b.Var("hi", logic.Integer), b.Var("new", source.Sort.Bare())
	k, j := b.Bound("k", logic.Integer), b.Bound("j", source.Sort.Index.Bare())
	vars, subst := []*logic.Expr{old, lo, hi}, logic.Subst{source.Args[3]: k}
	for _, param := range op.Params {
		subst[param] = b.Var("param", param.Sort.Bare())
		vars = append(vars, subst[param])
	}
	index, value := subst.Apply(source.Args[4]), subst.Apply(source.Args[5])
	within := func(k *logic.Expr) *logic.Expr { return lo.Le(k).And(k.Lt(hi)) }
	written := b.Exists([]*logic.Expr{k}, within(k).And(j.Eq(index)))
	if index == k {
		written = within(j)
	}
	for _, f := range []*logic.Expr{
		b.Forall([]*logic.Expr{k}, within(k).Implies(filled.Select(index).Eq(value))),
		b.Forall([]*logic.Expr{j}, written.Or(filled.Select(j).Eq(old.Select(j)))),
	} {
		s := c.Lowered.NewScope()
		in, out := normal.Each(vars, s.Value), s.Value(filled)
		s.Assume(f)
		if f.Op == logic.OpForall {
			last := len(s.Body) - 1
			op.laws = append(op.laws, newLaw(in, s.Body[last], append([]term.Term{op.atom(in, []term.Term{out})}, s.Body[:last]...)...))
		}
	}
}

// stateApply ties an application to the atoms of its procedure.
func (c *Context) stateApply(op *operation) {
	s, run := c.Lowered.NewScope(), c.Lowered.Run(op.Proc)
	in, out, results := normal.Each(op.In, s.Fresh), normal.Each(op.Out, s.Fresh), normal.Each(op.Out[1:], s.Fresh)
	call := func(on, status term.Term, results []term.Term) []term.Term {
		return slices.Concat([]term.Term{on}, in, []term.Term{status}, results)
	}
	atom, returns, returned, zeros := op.atom(in, out), equals(out[0], lower.True), term.Int(logic.Returned), normal.Each(op.Out[1:], c.Lowered.Zero)
	op.laws = []*law{
		newLaw(in, run.Atom(call(lower.True, returned, out[1:])...), atom, returns),
		newLaw(in, equals(tuple(out[1:]), tuple(zeros)), atom, transform.Negate(returns)),
	}
	on, status := s.Fresh(nil), s.Fresh(nil)
	args := call(on, status, results)
	premises := append([]term.Term{atom, run.Atom(args...), equals(on, lower.True), equals(status, returned)}, c.Lowered.Guards(op.Out[1:], results)...)
	op.calls = []*law{
		newLaw(args, equals(tuple(out), tuple(append([]term.Term{lower.True}, results...))), premises...),
		newLaw(args, run.Atom(call(lower.False, returned, zeros)...)),
	}
	c.applies[run] = op
	op.laws = append(op.laws, c.promisesOf(op)...)
}

// applyLaws is how many of an application's laws come before its promises.
const applyLaws = 2

// promisesOf returns the laws that the results of an application meet their sorts. Expressions are simplified by them.
func (c *Context) promisesOf(op *operation) (laws []*law) {
	b := c.Lowered.Builder
	vars := normal.Each(op.Proc.In, func(v *logic.Expr) *logic.Expr { return b.Var(v.Name, logic.Term) })
	for i, out := range op.Proc.Out {
		for _, promise := range normal.Conjuncts(b.Apply(op.Proc, i, vars...).Meets(out.Sort)) {
			s := c.Lowered.NewScope()
			in := normal.Each(vars, s.Value)
			s.Assume(promise)
			last := len(s.Body) - 1
			laws = append(laws, newLaw(in, s.Body[last], s.Body[:last]...))
		}
	}
	return laws
}

// Returning returns the lemma p(true, In..., 0, Out...) :- apply(In..., R, Out...), R = true, once it is prepared.
func (c *Context) Returning(proc *logic.Proc) *transform.Rule {
	return c.operation(c.Lowered.Apply(proc)).laws[0].rule
}

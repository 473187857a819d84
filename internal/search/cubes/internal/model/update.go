package model

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// transition reads a clause of Step. The next state may have unknowns. A conjunct that mentions
// one gives the cases of its value, and the others are the guard.
func (l *lifter) transition(c transform.Clause) Transition {
	l.inStep, l.vars = true, l.vars[:l.known]
	s, params, conjuncts := l.condition(c)
	l.Params = append(l.Params, params)
	head := term.Args(c.Head)
	require(terms.Functor(head[2]) == terms.Functor(l.Shape))
	before, after := term.Args(head[0]), term.Args(head[2])
	require(term.Equal(before[0], after[0]))
	for _, x := range terms.Variables(head[1]) {
		require(slices.Contains(params, x.(term.Var)))
	}
	t := Transition{Name: string(terms.Functor(head[1]).Name), Params: len(params)}
	u := updater{scope: s, first: Proc(len(params)), rest: l.join(And, conjuncts...).operands(And)}
	for i := range l.known {
		if !term.Equal(before[i+1], after[i+1]) {
			t.Updates = append(t.Updates, Update{i, u.cases(i, after[i+1])})
		}
	}
	t.Guard = l.join(And, u.rest...)
	require(!l.mentions(t.Guard, l.isUnknown))
	return t
}

func (l *lifter) isUnknown(t Term) bool { return t.Kind == Read && t.Cell.Var >= l.known }

// An updater reads the next state of a step.
type updater struct {
	*scope
	first Proc      // the first index of the cell that is updated
	rest  []Formula // the conjuncts that no update has taken
	used  []int     // unknowns: each may give its value to one variable
}

// cases returns those of variable i, if the next state has the term t for it.
func (u *updater) cases(i int, t term.Term) (cases []Case) {
	if c, ok := term.As(t, u.Const, 1); ok {
		t = c.Arg(0)
	}
	write, ok := term.As(t, u.Write, 3)
	if !ok {
		return u.assigned(i, u.value(t))
	}
	var tests []Formula
	for k, p := range u.indices(i, write.Arg(1)) {
		tests = append(tests, Formula{Op: Equal, A: named(u.first + Proc(k)), B: named(p)})
	}
	here := u.join(And, tests...)
	return append(u.provided(here, u.assigned(i, u.value(write.Arg(2)))), u.provided(u.not(here), u.cases(i, write.Arg(0)))...)
}

func (l *lifter) provided(condition Formula, cases []Case) []Case {
	for i, c := range cases {
		cases[i].When = l.join(And, condition, c.When)
	}
	return cases
}

// assigned returns the cases of variable i if it gets a value, or each of its cells does.
func (u *updater) assigned(i int, v value) []Case {
	require(v.is != processes)
	if v.is == array {
		v.is, v.Cell.At = scalar, [2]Proc{u.first}
		if u.vars[i].Dims == 2 || u.vars[v.Cell.Var].Dims == 2 {
			u.widen(i)
			u.widen(v.Cell.Var)
			v.Cell.At[1] = u.first + 1
		}
	}
	if !u.isUnknown(v.Term) {
		return []Case{{Value: u.stored(i, v)}}
	}
	unknown := v.Cell.Var
	require(!slices.Contains(u.used, unknown))
	u.used = append(u.used, unknown)
	u.meet(u.vars[i].Type, u.vars[unknown].Type)
	at := slices.IndexFunc(u.rest, func(f Formula) bool { return u.constrains(f, unknown) })
	if at < 0 {
		return []Case{{Value: Term{Kind: Any}}}
	}
	f := u.rest[at]
	u.rest = slices.Delete(slices.Clone(u.rest), at, at+1)
	var bound []Proc
	for range u.vars[unknown].Dims {
		require(f.Op == Forall)
		f, bound = f.Args[0], append(bound, f.Bound)
	}
	if len(bound) > 0 {
		f = u.renamed(f, func(p Proc) Proc {
			if k := slices.Index(bound, p); k >= 0 {
				return u.first + Proc(k)
			}
			return p
		})
	}
	return u.solve(i, v.Cell, f)
}

// stored returns a value as a cell of variable i holds it.
func (l *lifter) stored(i int, v value) Term {
	switch t := l.vars[i].Type; {
	case t.Kind.Numeric():
		v.Term = number(l.sum(v))
		require(!l.mentions(Formula{Op: Zero, A: v.Term}, l.isUnknown))
	case v.Kind == Constant:
		require(v.of == t)
	default:
		_, v.Term = l.pointers(scalarOf(read(Cell{Var: i})), v)
		require(!l.isUnknown(v.Term))
	}
	return v.Term
}

func (l *lifter) constrains(f Formula, unknown int) bool {
	return l.mentions(f, func(t Term) bool { return t.Kind == Read && t.Cell.Var == unknown })
}

// solve returns the values for variable i that a formula allows an unknown cell.
func (l *lifter) solve(i int, unknown Cell, f Formula) (cases []Case) {
	if !l.constrains(f, unknown.Var) {
		require(!l.mentions(f, l.isUnknown))
		return []Case{{f, Term{Kind: Any}}}
	}
	switch f.Op {
	case And:
		at := slices.IndexFunc(f.Args, func(g Formula) bool { return l.constrains(g, unknown.Var) })
		condition := l.join(And, slices.Delete(slices.Clone(f.Args), at, at+1)...)
		require(!l.mentions(condition, l.isUnknown))
		return l.provided(condition, l.solve(i, unknown, f.Args[at]))
	case Or:
		for _, g := range f.Args {
			cases = append(cases, l.solve(i, unknown, g)...)
		}
	case In:
		require(f.A.Cell == unknown)
		for k := range l.vars[i].Type.Values {
			if f.Mask == 1<<k {
				return []Case{{Value: Term{Value: k}}}
			}
		}
	case Equal:
		if f.B == read(unknown) {
			f.A, f.B = f.B, f.A
		}
		require(f.A == read(unknown))
		return []Case{{Value: l.stored(i, value{is: scalar, Term: f.B, of: l.vars[unknown.Var].Type})}}
	case Zero:
		at := slices.IndexFunc(f.A.Sum.Addends, func(a Addend) bool { return a.Cell == unknown })
		require(at >= 0)
		scaled := f.A.Sum.times(new(big.Rat).Inv(f.A.Sum.Addends[at].Factor))
		return []Case{{Value: l.stored(i, scalarOf(number(l.sum(scalarOf(read(unknown))).minus(scaled))))}}
	}
	require(cases != nil)
	return cases
}

package model

import (
	"math/big"
	"slices"
)

var falsity = Formula{Op: Or}

func truth(holds bool) Formula {
	if holds {
		return Formula{}
	}
	return falsity
}

// join makes a conjunction or a disjunction, which is flat and tests each enumerated cell once.
func (l *lifter) join(op Op, parts ...Formula) Formula {
	var args []Formula
	for _, part := range parts {
		for _, f := range part.operands(op) {
			if f.Op == And+Or-op && len(f.Args) == 0 {
				return f
			}
			same := -1
			if f.Op == In {
				same = slices.IndexFunc(args, func(g Formula) bool { return g.Op == In && g.A.Cell == f.A.Cell })
			}
			switch {
			case same < 0:
				args = append(args, f)
			case op == And:
				if args[same].Mask &= f.Mask; args[same].Mask == 0 {
					return falsity
				}
			default:
				if args[same].Mask |= f.Mask; args[same].Mask == l.vars[f.A.Cell.Var].Type.All() {
					return Formula{}
				}
			}
		}
	}
	if len(args) == 1 {
		return args[0]
	}
	return Formula{Op: op, Args: args}
}

// operands returns what f joins by op, which is f itself if it has another operator.
func (f Formula) operands(op Op) []Formula {
	if f.Op == op {
		return f.Args
	}
	return []Formula{f}
}

// exists quantifies those conjuncts of f that mention p. There is always a process.
func (l *lifter) exists(p Proc, f Formula) Formula {
	if l.mentions(f, func(t Term) bool { return l.isUnknown(t) && l.uses(t, p) }) { // the cases of a new cell stay together
		return Formula{Op: Exists, Bound: p, Args: []Formula{f}}
	}
	var inside, outside []Formula
	for _, g := range f.operands(And) {
		if l.mentions(g, func(t Term) bool { return l.uses(t, p) }) {
			inside = append(inside, g)
		} else {
			outside = append(outside, g)
		}
	}
	if inside != nil {
		outside = append(outside, Formula{Op: Exists, Bound: p, Args: []Formula{l.join(And, inside...)}})
	}
	return l.join(And, outside...)
}

var opposites = [...]Op{
	And: Or, Or: And, Forall: Exists, Exists: Forall, In: In, Equal: Differ, Differ: Equal,
	Before: NotBefore, NotBefore: Before, Zero: NonZero, NonZero: Zero, AtMost: Below, Below: AtMost,
}

func (l *lifter) not(f Formula) Formula {
	g := f
	g.Op = opposites[f.Op]
	switch f.Op {
	case And, Or, Forall, Exists:
		g.Args = make([]Formula, len(f.Args))
		for i, arg := range f.Args {
			g.Args[i] = l.not(arg)
		}
	case In:
		return l.in(f.A, ^f.Mask)
	case AtMost, Below:
		g.A.Sum = f.A.Sum.times(minusOne())
	}
	return g
}

func (l *lifter) in(read Term, mask uint64) Formula {
	all := l.vars[read.Cell.Var].Type.All()
	if mask &= all; mask == 0 || mask == all {
		return truth(mask != 0)
	}
	return Formula{Op: In, A: read, Mask: mask}
}

// mentions reports whether some term of f passes a test. Sums are tested a cell at a time.
func (l *lifter) mentions(f Formula, test func(Term) bool) bool {
	switch {
	case f.Op <= Exists:
		return slices.ContainsFunc(f.Args, func(g Formula) bool { return l.mentions(g, test) })
	case f.Op >= Zero:
		return slices.ContainsFunc(f.A.Sum.Addends, func(a Addend) bool { return test(read(a.Cell)) })
	}
	return test(f.A) || test(f.B)
}

func (l *lifter) uses(t Term, p Proc) bool {
	return t.Kind == Named && t.Proc == p || t.Kind == Read && slices.Contains(t.Cell.At[:l.vars[t.Cell.Var].Dims], p)
}

// renamed returns f with each process variable p replaced by to(p).
func (l *lifter) renamed(f Formula, to func(Proc) Proc) Formula {
	f.Args = slices.Clone(f.Args)
	for i, g := range f.Args {
		f.Args[i] = l.renamed(g, to)
	}
	f.A, f.B = l.renamedTerm(f.A, to), l.renamedTerm(f.B, to)
	return f
}

func (l *lifter) renamedTerm(t Term, to func(Proc) Proc) Term {
	switch t.Kind {
	case Named:
		t.Proc = to(t.Proc)
	case Read:
		for i := range l.vars[t.Cell.Var].Dims {
			t.Cell.At[i] = to(t.Cell.At[i])
		}
	case Number:
		t.Sum = &Sum{slices.Clone(t.Sum.Addends), t.Sum.Constant}
		for i, a := range t.Sum.Addends {
			t.Sum.Addends[i].Cell = l.renamedTerm(read(a.Cell), to).Cell
		}
	}
	return t
}

func read(c Cell) Term   { return Term{Kind: Read, Cell: c} }
func named(p Proc) Term  { return Term{Kind: Named, Proc: p} }
func number(s *Sum) Term { return Term{Kind: Number, Sum: s} }
func minusOne() *big.Rat { return big.NewRat(-1, 1) }

func (s *Sum) times(k *big.Rat) *Sum {
	product := &Sum{Constant: new(big.Rat).Mul(s.Constant, k)}
	for i := 0; i < len(s.Addends) && k.Sign() != 0; i++ {
		product.Addends = append(product.Addends, Addend{new(big.Rat).Mul(s.Addends[i].Factor, k), s.Addends[i].Cell})
	}
	return product
}

func (s *Sum) plus(t *Sum) *Sum {
	addends := slices.Clone(s.Addends)
	for _, a := range t.Addends {
		if i := slices.IndexFunc(addends, func(b Addend) bool { return b.Cell == a.Cell }); i >= 0 {
			addends[i].Factor = new(big.Rat).Add(addends[i].Factor, a.Factor)
		} else {
			addends = append(addends, a)
		}
	}
	addends = slices.DeleteFunc(addends, func(a Addend) bool { return a.Factor.Sign() == 0 })
	return &Sum{addends, new(big.Rat).Add(s.Constant, t.Constant)}
}

func (s *Sum) minus(t *Sum) *Sum { return s.plus(t.times(minusOne())) }

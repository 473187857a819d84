package lower

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
)

// These bound the symbols of a term that is written out wherever it is used.
const (
	maxSum  = 24
	maxTerm = 2000
)

// A Scope is the body of a clause, as it grows.
type Scope struct {
	Body []term.Term
	// Declared has the variables that it has met, in order.
	Declared []*logic.Expr

	program *Program
	span    int
	values  map[*logic.Expr]term.Term
	sums    map[*logic.Expr]term.Term
	assumed map[*logic.Expr]bool
	results map[string][]term.Term // of the operations, by their inputs

	// Within a quantifier or a Fill, what is hoisted is computed by the parent.
	parent  *Scope
	binder  *logic.Expr
	hoisted []*logic.Expr
}

// NewScope returns an empty body.
func (p *Program) NewScope() *Scope {
	return &Scope{program: p, values: map[*logic.Expr]term.Term{}, sums: map[*logic.Expr]term.Term{},
		assumed: map[*logic.Expr]bool{}, results: map[string][]term.Term{}}
}

func (s *Scope) within(binder *logic.Expr) *Scope {
	inner := s.program.NewScope()
	inner.parent, inner.binder = s, binder
	return inner
}

func (s *Scope) variable() term.Term {
	s.span++
	return term.Var(s.span - 1)
}

// Fresh returns any value of a sort, made of new variables. It adds no guard.
func (s *Scope) Fresh(sort *logic.Sort) term.Term {
	if sort == nil || sort.Kind != logic.RecordKind {
		return s.variable()
	}
	return term.New(Record, each(sort.Fields, func(f logic.Field) term.Term { return s.Fresh(f.Sort) })...)
}

// Guards returns the literals that make some terms values of the kinds of some sorts.
func (p *Program) Guards(sorts []*logic.Sort, values []term.Term) (guards []term.Term) {
	for i, sort := range sorts {
		switch {
		case sort == nil:
		case sort.Kind == logic.IntKind:
			guards = append(guards, term.New(transform.Integer, values[i]))
		case sort.Kind == logic.BoolKind:
			guards = append(guards, p.Boolean().Atom(values[i]))
		case sort.Kind == logic.RecordKind:
			fields := each(sort.Fields, func(f logic.Field) *logic.Sort { return f.Sort })
			guards = append(guards, p.Guards(fields, term.Args(values[i]))...)
		}
	}
	return guards
}

// Zero returns the value of a sort that [logic.Builder.Zero] stands for.
func (p *Program) Zero(sort *logic.Sort) term.Term { return p.NewScope().Value(p.Builder.Zero(sort)) }

// isOuter reports whether e is for the parent to compute.
func (s *Scope) isOuter(e *logic.Expr) bool {
	if s.parent == nil || len(e.Args) == 0 && e.Op != logic.OpVar && e.Op != logic.OpBound {
		return false
	}
	return !slices.ContainsFunc(s.binder.Binds(), func(v *logic.Expr) bool { return slices.Contains(e.Free, v) })
}

// Value returns the term of an expression, and adds the literals that compute it. A variable
// that is met for the first time may have any value of its kind.
func (s *Scope) Value(e *logic.Expr) term.Term {
	if t := s.values[e]; t != nil {
		return t
	}
	t := s.compute(e)
	if e.Sort.Kind != logic.RecordKind && term.Size(t) > maxTerm {
		t = s.operate(s.program.Ite(nil), True, t, term.Nil)[0]
	}
	s.values[e] = t
	return t
}

func (s *Scope) compute(e *logic.Expr) term.Term {
	p := s.program
	if s.isOuter(e) {
		s.hoisted = append(s.hoisted, e)
		return s.Fresh(e.Sort)
	}
	switch e.Op {
	case logic.OpVar, logic.OpBound:
		t := s.Fresh(e.Sort)
		s.Declared, s.Body = append(s.Declared, e), append(s.Body, p.Guards([]*logic.Sort{e.Sort}, []term.Term{t})...)
		return t
	case logic.OpBool:
		return [...]term.Atom{False, True}[e.Index]
	case logic.OpInt:
		return term.Integer(e.Int)
	case logic.OpNot:
		return s.conjunction(e)
	case logic.OpAnd:
		return s.conjunction(e.Args...)
	case logic.OpEq, logic.OpLe, logic.OpForall, logic.OpAtom:
		if parts := s.expanded(e); parts != e {
			return s.Value(parts)
		}
		literal := s.literal(e)
		atom, _ := transform.AtomOf(literal)
		return s.operate(p.truth(literal), term.Args(atom)...)[0]
	case logic.OpAdd, logic.OpMul:
		sum, z := s.combine(e), s.variable()
		s.Body = append(s.Body, term.New(transform.Integer, z), term.New(transform.SameValue, z, sum))
		return z
	case logic.OpFill:
		return s.fill(e)
	}
	args := each(e.Args, s.Value)
	switch e.Op {
	case logic.OpIte:
		return s.operate(p.Ite(e.Sort), args...)[0]
	case logic.OpDiv:
		return s.operate(p.Divide(), args...)[0]
	case logic.OpMod:
		return s.operate(p.Divide(), args...)[1]
	case logic.OpBitAnd:
		return s.operate(p.bitAnd(), args...)[0]
	case logic.OpWrap:
		return s.operate(p.wrap(e.Sort), args...)[0]
	case logic.OpConstruct:
		return term.New(term.Atom(e.Name), args...)
	case logic.OpRecord:
		return term.New(Record, args...)
	case logic.OpField:
		return term.Args(args[0])[e.Index]
	case logic.OpConst:
		return term.New(Const, args...)
	case logic.OpStore:
		return term.New(Cell, args...)
	case logic.OpSelect:
		return s.operate(p.Select(e.Args[0].Sort), args...)[0]
	case logic.OpApply:
		return s.operate(p.Apply(e.Proc), args...)[1+e.Index]
	default:
		return s.operate(p.Apply(e.Proc), args...)[0]
	}
}

// operate returns the results of an operation.
func (s *Scope) operate(d *Definition, in ...term.Term) []term.Term {
	key := string(term.AppendKey(nil, d.Atom(in...)))
	if s.results[key] == nil {
		out := each(d.Out, s.Fresh)
		s.results[key], s.Body = out, append(s.Body, d.Atom(slices.Concat(in, out)...))
		if d.Kind != Truth {
			s.Body = append(s.Body, s.program.Guards(d.Out, out)...)
		}
	}
	return s.results[key]
}

// sum returns an arithmetic expression for an integer.
func (s *Scope) sum(e *logic.Expr) term.Term {
	if s.isOuter(e) || e.Op != logic.OpAdd && e.Op != logic.OpMul || term.Size(s.combine(e)) > maxSum {
		return s.Value(e)
	}
	return s.combine(e)
}

func (s *Scope) combine(e *logic.Expr) term.Term {
	if s.sums[e] == nil {
		operator := term.Atom("+")
		if e.Op == logic.OpMul {
			operator = "*"
		}
		s.sums[e] = term.New(operator, each(e.Args, s.sum)...)
	}
	return s.sums[e]
}

// conjunction returns the value of some formulas together.
func (s *Scope) conjunction(formulas ...*logic.Expr) term.Term {
	var values []term.Term
	var signs string
	for i, f := range formulas {
		sign := "+"
		if f.Op == logic.OpNot && !s.isOuter(f) {
			f, sign = f.Args[0], "-"
		}
		values, signs = append(values, s.Value(f)), signs+sign
		if len(values) == 2 || i == len(formulas)-1 {
			values, signs = slices.Clone(s.operate(s.program.and(signs), values...)), "+"
		}
	}
	return values[0]
}

// expanded returns an equation of records or arrays by their parts, and any other formula as it is.
func (s *Scope) expanded(e *logic.Expr) *logic.Expr {
	if e.Op != logic.OpEq {
		return e
	}
	b, x, y := s.program.Builder, e.Args[0], e.Args[1]
	switch x.Sort.Kind {
	case logic.RecordKind:
		parts := x.Fields()
		for i := range parts {
			parts[i] = parts[i].Eq(y.Field(i))
		}
		return b.And(parts...)
	case logic.ArrayKind:
		i := b.Bound("i", x.Sort.Index.Bare())
		return b.Forall([]*logic.Expr{i}, x.Select(i).Eq(y.Select(i)))
	}
	return e
}

func (s *Scope) literal(e *logic.Expr) term.Term {
	if s.isOuter(e) {
		return isTrue(s.Value(e))
	}
	switch e = s.expanded(e); e.Op {
	case logic.OpNot:
		return transform.Negate(s.literal(e.Args[0]))
	case logic.OpLe:
		return term.New(transform.AtMost, each(e.Args, s.sum)...)
	case logic.OpEq:
		if e.Args[0].Sort.Kind == logic.IntKind && e.Args[1].Sort.Kind == logic.IntKind {
			return term.New(transform.SameValue, each(e.Args, s.sum)...)
		}
		return term.New("=", each(e.Args, s.Value)...)
	case logic.OpAtom:
		return term.New(term.Atom(e.Name), each(e.Args, s.Value)...)
	case logic.OpForall:
		inner := s.within(e)
		for _, v := range e.Binds() {
			inner.Assume(v.Meets(v.Sort))
		}
		inner.Assume(e.Args[len(e.Args)-1].Not())
		d := s.program.formula("$some", each(inner.hoisted, inner.Value), inner)
		return transform.Negate(d.Atom(each(inner.hoisted, s.Value)...))
	}
	return isTrue(s.Value(e))
}

func isTrue(t term.Term) term.Term { return term.New("=", t, True) }

// Assume adds the literals that say that a formula is true.
func (s *Scope) Assume(e *logic.Expr) {
	if s.assumed[e] || e == s.program.Builder.True {
		return
	}
	s.assumed[e] = true
	switch parts := s.expanded(e); {
	case s.isOuter(e) || parts.Op != logic.OpAnd:
		literal := s.literal(e)
		s.Body = append(s.Body, literal)
	default:
		for _, part := range parts.Args {
			s.Assume(part)
		}
	}
}

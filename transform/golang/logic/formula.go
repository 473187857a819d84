package logic

import "slices"

// Bool returns true or false.
func (b *Builder) Bool(v bool) *Expr {
	if v {
		return b.True
	}
	return b.False
}

func (b *Builder) formula(op Op, args ...*Expr) *Expr {
	return b.share(Expr{Op: op, Sort: Bool, Args: args})
}

// Not negates a formula.
func (e *Expr) Not() *Expr {
	switch e.Op {
	case OpBool:
		return e.Builder.Bool(e.Index == 0)
	case OpNot:
		return e.Args[0]
	}
	return e.Builder.formula(OpNot, e)
}

// And is true if all its arguments are. Nested ones stay nested, so that they are shared.
func (b *Builder) And(formulas ...*Expr) *Expr {
	var args []*Expr
	for _, f := range formulas {
		switch {
		case f == b.False || slices.Contains(args, f.Not()):
			return b.False
		case f != b.True && !slices.Contains(args, f):
			args = append(args, f)
		}
	}
	switch len(args) {
	case 0:
		return b.True
	case 1:
		return args[0]
	}
	return b.formula(OpAnd, args...)
}

// Or is true if one of its arguments is. It is made of Not and And.
func (b *Builder) Or(formulas ...*Expr) *Expr {
	negated := make([]*Expr, len(formulas))
	for i, f := range formulas {
		negated[i] = f.Not()
	}
	return b.And(negated...).Not()
}

// And is e && f.
func (e *Expr) And(f *Expr) *Expr { return e.Builder.And(e, f) }

// Or is e || f.
func (e *Expr) Or(f *Expr) *Expr { return e.Builder.Or(e, f) }

// Implies is !e || f.
func (e *Expr) Implies(f *Expr) *Expr { return e.And(f.Not()).Not() }

// Eq compares two values of one kind. Records are compared field by field, and arrays at every index.
func (e *Expr) Eq(f *Expr) *Expr {
	b := e.Builder
	var parts []*Expr
	switch {
	case e == f:
	case Distinct(e, f):
		return b.False
	case f.Op == OpBool:
		return f.Ite(e, e.Not())
	case e.Op == OpBool:
		return f.Eq(e)
	case e.Sort.Kind == RecordKind && (e.Op == OpRecord || f.Op == OpRecord):
		for i := range e.Sort.Fields {
			parts = append(parts, e.Field(i).Eq(f.Field(i)))
		}
	default:
		return b.formula(OpEq, e, f)
	}
	return b.And(parts...)
}

// Distinct reports whether two expressions are plainly never equal.
func Distinct(e, f *Expr) bool {
	switch {
	case e == f:
		return false
	case e.Sort.Kind == IntKind && f.Sort.Kind == IntKind:
		x, _ := e.Offset()
		y, _ := f.Offset()
		return x == y || below(e.Range.Hi, f.Range.Lo) || below(f.Range.Hi, e.Range.Lo)
	case e.Op != f.Op || e.Op != OpBool && e.Op != OpRecord && e.Op != OpConstruct:
		return false
	}
	same := func(x, y *Expr) bool { return !Distinct(x, y) }
	return e.Index != f.Index || e.Name != f.Name || !slices.EqualFunc(e.Args, f.Args, same)
}

// Ite is x if e is true, and otherwise y. A record is chosen field by field.
func (e *Expr) Ite(x, y *Expr) *Expr {
	b := e.Builder
	switch {
	case e == b.True || x == y:
		return x
	case e == b.False:
		return y
	case e.Op == OpNot:
		return e.Not().Ite(y, x)
	case x == b.True:
		return e.Or(y)
	case x == b.False:
		return e.Not().And(y)
	case y == b.True:
		return e.Implies(x)
	case y == b.False:
		return e.And(x)
	case x.Sort.Kind == BoolKind:
		return e.Implies(x).And(e.Or(y))
	case x.Sort.Kind == RecordKind:
		fields := make([]*Expr, len(x.Sort.Fields))
		for i := range fields {
			fields[i] = e.Ite(x.Field(i), y.Field(i))
		}
		return b.Record(x.Sort, fields...)
	}
	s := x.Sort
	switch {
	case s.Kind != y.Sort.Kind:
		s = Term
	case s.Kind == IntKind:
		s = Integer
	}
	return b.share(Expr{Op: OpIte, Sort: s, Args: []*Expr{e, x, y}, Range: x.Range.hull(y.Range)})
}

// Forall is true if body is for all values of the sorts of some [Builder.Bound] variables.
func (b *Builder) Forall(vars []*Expr, body *Expr) *Expr {
	used := slices.DeleteFunc(slices.Clone(vars), func(v *Expr) bool { return !slices.Contains(body.Free, v) })
	if len(used) == 0 {
		return body
	}
	return b.formula(OpForall, append(used, body)...)
}

// Exists is made of Not and Forall.
func (b *Builder) Exists(vars []*Expr, body *Expr) *Expr { return b.Forall(vars, body.Not()).Not() }

// Atom is true if a predicate of a theory holds of some integers and terms.
func (b *Builder) Atom(predicate string, args ...*Expr) *Expr {
	return b.share(Expr{Op: OpAtom, Sort: Bool, Name: predicate, Args: slices.Clone(args)})
}

// Returns is true if a run of p, which makes no choice, returns.
func (b *Builder) Returns(p *Proc, args ...*Expr) *Expr {
	return b.share(Expr{Op: OpReturns, Sort: Bool, Proc: p, Args: slices.Clone(args)})
}

// Apply is one of the results of that run, or its sort's zero if it does not return.
func (b *Builder) Apply(p *Proc, result int, args ...*Expr) *Expr {
	return b.share(Expr{Op: OpApply, Sort: p.Out[result].Sort, Proc: p, Index: result, Args: slices.Clone(args)})
}

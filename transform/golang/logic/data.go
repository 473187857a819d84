package logic

import "slices"

// Construct is the term name(args...), or an atom. An integer serves as a term.
func (b *Builder) Construct(name string, args ...*Expr) *Expr {
	return b.share(Expr{Op: OpConstruct, Sort: Term, Name: name, Args: slices.Clone(args)})
}

// Record is the record of sort s with these fields.
func (b *Builder) Record(s *Sort, fields ...*Expr) *Expr {
	if len(fields) > 0 && fields[0].Op == OpField && fields[0].Args[0].Sort.Name == s.Name {
		whole := fields[0].Args[0]
		if slices.Equal(fields, whole.Fields()) {
			return whole
		}
	}
	return b.share(Expr{Op: OpRecord, Sort: s, Args: slices.Clone(fields)})
}

// Field is a record's field i.
func (e *Expr) Field(i int) *Expr {
	if e.Op == OpRecord {
		return e.Args[i]
	}
	return e.Builder.share(Expr{Op: OpField, Sort: e.Sort.Fields[i].Sort, Args: []*Expr{e}, Index: i})
}

// Fields returns all of a record's fields, in a new slice.
func (e *Expr) Fields() []*Expr {
	fields := make([]*Expr, len(e.Sort.Fields))
	for i := range fields {
		fields[i] = e.Field(i)
	}
	return fields
}

// Const is the array of sort s that has v everywhere.
func (b *Builder) Const(s *Sort, v *Expr) *Expr {
	return b.share(Expr{Op: OpConst, Sort: s, Args: []*Expr{v}})
}

// Select is an array's value at an index.
func (e *Expr) Select(index *Expr) *Expr {
	for e.Op == OpStore && Distinct(e.Args[1], index) {
		e = e.Args[0]
	}
	switch {
	case e.Op == OpConst:
		return e.Args[0]
	case e.Op == OpStore && e.Args[1] == index:
		return e.Args[2]
	}
	return e.Builder.share(Expr{Op: OpSelect, Sort: e.Sort.Elem, Args: []*Expr{e, index}})
}

// Store is an array with a new value at an index.
func (e *Expr) Store(index, value *Expr) *Expr {
	if e.Op == OpStore && e.Args[1] == index {
		e = e.Args[0]
	}
	return e.Builder.share(Expr{Op: OpStore, Sort: e.Sort, Args: []*Expr{e, index, value}})
}

// Fill is an array with value at index, for each k with lo <= k < hi. That k is a
// [Builder.Bound] Integer. The index is k itself, or has it in one place under records
// and constructors, so that no two writes meet.
func (e *Expr) Fill(lo, hi, k, index, value *Expr) *Expr {
	if hi.Le(lo) == e.Builder.True {
		return e
	}
	return e.Builder.share(Expr{Op: OpFill, Sort: e.Sort, Args: []*Expr{e, lo, hi, k, index, value}})
}

package logic

// Meets is true if e keeps the promises of a sort. Unlike other formulas, it is not simplified by e's own.
func (e *Expr) Meets(s *Sort) *Expr {
	b := e.Builder
	var parts []*Expr
	switch {
	case e.Op == OpInt:
		return e.In(s.Range)
	case s.Kind == IntKind:
		if s.Range.Lo != nil {
			parts = append(parts, b.formula(OpLe, b.Big(s.Range.Lo), e))
		}
		if s.Range.Hi != nil {
			parts = append(parts, b.formula(OpLe, e, b.Big(s.Range.Hi)))
		}
	case s.Kind == RecordKind:
		for i, f := range s.Fields {
			parts = append(parts, e.Field(i).Meets(f.Sort))
		}
		if s.Where != nil {
			parts = append(parts, s.Where(e))
		}
	case s.Kind == ArrayKind:
		i := b.Bound("i", s.Index.Bare())
		return b.Forall([]*Expr{i}, e.Select(i).Meets(s.Elem))
	}
	return b.And(parts...)
}

// Bare returns the sort of the same kind that promises nothing.
func (s *Sort) Bare() *Sort {
	switch s.Kind {
	case IntKind:
		return Integer
	case ArrayKind:
		return ArrayOf(s.Index.Bare(), s.Elem.Bare())
	case RecordKind:
		bare := &Sort{Kind: RecordKind, Name: "{"}
		for _, f := range s.Fields {
			f.Sort = f.Sort.Bare()
			bare.Fields, bare.Name = append(bare.Fields, f), bare.Name+f.Sort.Name+";"
		}
		bare.Name += "}"
		return bare
	}
	return s
}

// HasArray reports whether a value of s is an array, or has one as a field.
func (s *Sort) HasArray() bool {
	for _, f := range s.Fields {
		if f.Sort.HasArray() {
			return true
		}
	}
	return s.Kind == ArrayKind
}

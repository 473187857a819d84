package golang

import (
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"slices"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// An operand of an annotation is a value, or else a place that has not been read.
type operand struct {
	typ   types.Type
	value *logic.Expr
	place *memory.Place
	// home, if not nil, gives a place to a value that is a variable or a part of one.
	home func() memory.Place
}

// part returns a part of a value that is not in a place.
func (o operand) part(t types.Type, value *logic.Expr, within func(memory.Place) memory.Place) operand {
	part := operand{typ: t, value: value}
	if o.home != nil {
		part.home = func() memory.Place { return within(o.home()) }
	}
	return part
}

func (s scene) info() *types.Info { return s.unit.Annotations.Info }

func (s scene) typeOf(e ast.Expr) types.Type { return s.instance(s.info().TypeOf(e)) }

func (s scene) value(e ast.Expr) *logic.Expr { return s.load(s.operand(e)) }

func (s scene) load(o operand) *logic.Expr {
	if o.place != nil {
		return o.place.Load(s.now)
	}
	return o.value
}

// valueAs returns the value of e where one of some type is asked for. An integer that does not fit has none.
func (s scene) valueAs(e ast.Expr, t types.Type) *logic.Expr {
	if s.info().Types[e].IsNil() {
		return s.zero(t)
	}
	v := s.value(e)
	if memory.Is(t, types.IsInteger) {
		s.need(v.In(memory.SortOf(t).Range))
	} else if from := types.Default(s.typeOf(e)); memory.SortOf(from).Name != memory.SortOf(t).Name || types.IsInterface(from) != types.IsInterface(t) {
		s.outside(e, "conversion to "+t.String())
	}
	return v
}

func pointerTo(t types.Type) types.Type {
	if p, ok := memory.Under(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return nil
}

func inPlace(p memory.Place) operand { return operand{typ: p.Type, place: &p} }

// through follows o if it is a pointer.
func (s scene) through(o operand) operand {
	if pointerTo(o.typ) == nil {
		return o
	}
	pointer := s.load(o)
	s.need(memory.IsNil(pointer).Not())
	return inPlace(s.layout.Deref(pointer, pointerTo(o.typ)))
}

// address returns a pointer to o, or to a copy if it is kept as a value.
func (s scene) address(o operand) *logic.Expr {
	switch {
	case o.place != nil:
		return o.place.Pointer()
	case o.home != nil:
		return o.home().Pointer()
	}
	return s.lodge(o).Pointer()
}

// lodge puts a value in a new place, which lasts for one evaluation.
func (s scene) lodge(o operand) memory.Place {
	if memory.Is(o.typ, types.IsInteger) { // it may be an exact sum
		s.need(o.value.In(memory.SortOf(o.typ).Range))
	}
	p := s.layout.Deref(s.layout.Allocate(s.now), o.typ)
	p.Store(s.now, o.value)
	return p
}

// follow selects some fields, one within the other.
func (s scene) follow(o operand, fields []int) operand {
	for _, i := range fields {
		o = s.through(o)
		if o.place != nil {
			o = inPlace(o.place.Field(i))
		} else {
			o = o.part(memory.Under(o.typ).(*types.Struct).Field(i).Type(), o.value.Field(i), func(p memory.Place) memory.Place { return p.Field(i) })
		}
	}
	return o
}

func (s scene) operand(e ast.Expr) operand {
	e = ast.Unparen(e)
	t := s.typeOf(e)
	if c := s.info().Types[e].Value; c != nil {
		if memory.Is(t, types.IsUntyped) && constant.ToInt(c).Kind() == constant.Int {
			t = types.Typ[types.UntypedInt]
		}
		if v := s.constant(c, t); v != nil {
			return operand{typ: t, value: v}
		}
	}
	var v *logic.Expr
	switch e := e.(type) {
	case *ast.Ident:
		return s.variable(e)
	case *ast.SelectorExpr:
		switch selection := s.info().Selections[e]; {
		case selection == nil:
			return s.variable(e.Sel)
		case selection.Kind() == types.FieldVal:
			return s.follow(s.operand(e.X), selection.Index())
		}
	case *ast.StarExpr:
		return s.through(s.operand(e.X))
	case *ast.IndexExpr:
		return s.index(e)
	case *ast.SliceExpr:
		v = s.slice(e)
	case *ast.CompositeLit:
		v = s.composite(e, t)
	default:
		v = s.computed(e, t)
	}
	if v == nil {
		s.outside(e, "operation on "+t.String())
	}
	return operand{typ: t, value: v}
}

func (s scene) variable(name *ast.Ident) operand {
	v, ok := s.info().Uses[name].(*types.Var)
	if !ok {
		s.outside(name, "this use of "+name.Name)
	}
	o := operand{typ: s.instance(v.Type()), value: s.values[v]}
	isParameter := v.Kind() == types.ParamVar || v.Kind() == types.RecvVar
	switch {
	case v.Kind() == types.PackageVar:
		if o.value = s.fixed(v); o.value == nil {
			return inPlace(s.layout.Global(s.b, v))
		}
	case o.value == nil || isParameter && s.body != nil && !s.inOld:
		address := s.body.flow.variables[v.Pos()]
		if address == nil {
			s.outside(name, "this use of "+name.Name)
		}
		if s.body.inMemory(address) && !s.inOld {
			return inPlace(s.body.place(address))
		}
		o.value = s.body.variable(v)
	}
	o.home = func() memory.Place {
		if s.homes[v].Location == nil {
			s.homes[v] = s.lodge(o)
		}
		return s.homes[v]
	}
	return o
}

// mapOf returns the map that e is.
func (s scene) mapOf(e ast.Expr) memory.Map {
	if t := s.typeOf(e); !memory.Plain(memory.Under(t).(*types.Map).Key()) {
		s.outside(e, "keys of "+t.String())
	}
	return s.layout.Map(s.typeOf(e), s.value(e))
}

func (s scene) isMap(e ast.Expr) bool {
	_, ok := memory.Under(s.typeOf(e)).(*types.Map)
	return ok
}

// sequence returns a slice, a string or an array, and its length.
func (s scene) sequence(e ast.Expr) (operand, *logic.Expr) {
	o := s.through(s.operand(e))
	if array, ok := memory.Under(o.typ).(*types.Array); ok {
		return o, s.b.Int(array.Len())
	}
	if elementType(o.typ) == nil && !memory.Is(o.typ, types.IsString) {
		s.outside(e, "elements of "+o.typ.String())
	}
	o = operand{typ: o.typ, value: s.load(o)}
	return o, memory.Len(o.value)
}

func (s scene) index(e *ast.IndexExpr) operand {
	t := s.typeOf(e)
	if s.isMap(e.X) {
		m := s.mapOf(e.X)
		return operand{typ: t, value: m.Get(s.now, s.valueAs(e.Index, m.Type.Key()))}
	}
	o, n := s.sequence(e.X)
	i := s.value(e.Index)
	s.need(memory.Within(i, n))
	switch {
	case o.place != nil:
		return inPlace(o.place.Row().At(i))
	case elementType(o.typ) != nil:
		return inPlace(s.layout.Row(o.value, t).At(i))
	case o.value.Sort == memory.String:
		return operand{typ: t, value: memory.Byte(o.value, i)}
	}
	return o.part(t, memory.At(o.value, i), func(p memory.Place) memory.Place { return p.Row().At(i) })
}

func (s scene) slice(e *ast.SliceExpr) *logic.Expr {
	o, n := s.sequence(e.X)
	whole, limit := o.value, n
	if elementType(o.typ) != nil {
		limit = memory.Cap(whole)
	} else if !memory.Is(o.typ, types.IsString) {
		whole = s.address(o)
	}
	bounds := []*logic.Expr{s.b.Int(0), n, limit}
	for i, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		if bound != nil {
			bounds[i] = s.value(bound)
		}
	}
	s.need(s.b.Int(0).Le(bounds[0]), bounds[0].Le(bounds[1]), bounds[2].Le(limit))
	if e.High != nil {
		s.need(bounds[1].Le(bounds[2]))
	}
	if whole.Sort == memory.String {
		return memory.Substring(whole, bounds[0], bounds[1])
	}
	return memory.Reslice(memory.SortOf(s.typeOf(e)), whole, bounds[0], bounds[1], bounds[2])
}

func (s scene) composite(e *ast.CompositeLit, t types.Type) *logic.Expr {
	v := s.zero(t)
	switch u := memory.Under(t).(type) {
	case *types.Array:
		elements := indexed(s.info(), e)
		for _, i := range slices.Sorted(maps.Keys(elements)) {
			v = v.Store(s.b.Int(i), s.valueAs(elements[i], u.Elem()))
		}
		return v
	case *types.Struct:
		fields := v.Fields()
		for i, element := range e.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				i = slices.IndexFunc(v.Sort.Fields, func(f logic.Field) bool { return f.Name == pair.Key.(*ast.Ident).Name })
				element = pair.Value
			}
			fields[i] = s.valueAs(element, u.Field(i).Type())
		}
		return s.b.Record(v.Sort, fields...)
	}
	return nil
}

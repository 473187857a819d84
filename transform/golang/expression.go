package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// An operand of an annotation is a value, or else a place that has not been read.
type operand struct {
	typ   types.Type
	value *logic.Expr
	place *memory.Place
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
	if o.place != nil {
		return o.place.Pointer()
	}
	p := s.layout.Deref(s.layout.Allocate(s.now), o.typ)
	p.Store(s.now, o.value)
	return p.Pointer()
}

// follow selects some fields, one within the other.
func (s scene) follow(o operand, fields []int) operand {
	for _, i := range fields {
		if o = s.through(o); o.place != nil {
			o = inPlace(o.place.Field(i))
		} else {
			o = operand{typ: memory.Under(o.typ).(*types.Struct).Field(i).Type(), value: o.value.Field(i)}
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
	return operand{typ: t, value: memory.At(o.value, i)}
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

// computed returns the value of an operator or a call, or nil if that is outside the subset.
func (s scene) computed(e ast.Expr, t types.Type) *logic.Expr {
	if yes := s.compound(e, true); yes != nil {
		s.need(yes.Or(s.compound(e, false)))
		return yes
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return s.binary(e)
	case *ast.CallExpr:
		return s.call(e, t)
	case *ast.UnaryExpr:
		switch o := s.operand(e.X); {
		case e.Op == token.AND && o.place != nil:
			return o.place.Pointer()
		case e.Op == token.AND || !memory.Is(t, types.IsInteger):
		case e.Op == token.SUB:
			return s.load(o).Neg()
		case e.Op == token.XOR:
			return complement(s.load(o), t)
		default:
			return s.load(o)
		}
	}
	return nil
}

func (s scene) binary(e *ast.BinaryExpr) *logic.Expr {
	if e.Op == token.EQL || e.Op == token.NEQ {
		return s.equal(e.X, e.Y).Eq(s.b.Bool(e.Op == token.EQL))
	}
	x, y := s.value(e.X), s.value(e.Y)
	switch {
	case x.Sort.Kind != y.Sort.Kind || x.Sort.Kind != logic.IntKind && x.Sort != memory.String:
		s.outside(e, e.Op.String()+" on "+s.typeOf(e.X).String())
	case e.Op.Precedence() == token.LSS.Precedence():
		return compare(e.Op, s.typeOf(e.X), x, y)
	case x.Sort == memory.String:
		return memory.Concat(x, y)
	case e.Op == token.SHL || e.Op == token.SHR:
		s.need(s.b.Int(0).Le(y))
		return s.exactShift(e.Op, x, y)
	case e.Op == token.QUO || e.Op == token.REM:
		s.need(y.Eq(s.b.Int(0)).Not())
	}
	return arithmetic(e.Op, x, y)
}

// equal is x == y. The values of a type parameter, which can only be copied, are equal if they are the same.
func (s scene) equal(x, y ast.Expr) *logic.Expr {
	if s.info().Types[x].IsNil() {
		x, y = y, x
	}
	t, a := types.Default(s.typeOf(x)), s.value(x)
	switch _, generic := memory.Under(t).(*types.TypeParam); {
	case s.info().Types[y].IsNil() && memory.Points(a.Sort):
		return memory.IsNil(a)
	case s.unit.Annotations.IsTerm(t):
		return a.Eq(s.value(y))
	case a.Sort.Kind == logic.IntKind:
		if b := s.value(y); b.Sort.Kind == logic.IntKind {
			return a.Eq(b)
		}
	case memory.IsError(t):
		if b := s.valueAs(y, t); plainError(a).Or(plainError(b)) == s.b.True {
			return a.Eq(b)
		}
	case memory.Comparable(t) || generic && !s.info().Types[y].IsNil():
		return memory.Equal(t, a, s.valueAs(y, t))
	}
	s.outside(x, "comparison of "+t.String())
	return nil
}

// exactShift is x times or over 2 to the n, for any n that is not negative.
func (s scene) exactShift(op token.Token, x, n *logic.Expr) *logic.Expr {
	const word, cases = 64, 256
	if n.Le(s.b.Int(cases)) == s.b.True {
		return shift(op, x, n, cases)
	}
	near := shift(op, x, n, word)
	if op == token.SHR && x.In(logic.Range{Lo: power(s.b, word).Neg().Int, Hi: power(s.b, word).Plus(-1).Int}) == s.b.True {
		return near
	}
	factor := s.b.Apply(s.powers(), 0, n)
	far := x.Mul(factor)
	if op == token.SHR {
		far = x.Div(factor)
	}
	return n.Le(s.b.Int(word)).Ite(near, far)
}

// powers returns the Proc that gives 2 to the n.
func (t *translator) powers() *logic.Proc {
	if t.power == nil {
		n := t.b.Var("n", logic.Integer)
		t.power = t.generated("power of two", memory.Natural, n)
		last := n.Le(t.b.Int(0))
		returnWhen(t.power, last, t.b.Int(1))
		returnWhen(t.power, t.b.True, callFrom(t.power, t.power, n.Plus(-1)).Mul(t.b.Int(2)))
	}
	return t.power
}

func (s scene) call(e *ast.CallExpr, t types.Type) *logic.Expr {
	switch s.unit.Annotations.Form(e) {
	case annotation.Old:
		old, copies := s.old(), &scratch{State: s.entry}
		old.now = copies
		if v := old.value(e.Args[0]); copies.changed == nil || !memory.Points(v.Sort) {
			return v
		}
		return nil // it may point to a copy, which is gone
	case annotation.Has:
		m := s.mapOf(e.Args[0])
		return m.Has(s.now, s.valueAs(e.Args[1], m.Type.Key()))
	case annotation.Fresh:
		return s.entry.Read(s.layout.Allocator()).Le(memory.Allocation(s.value(e.Args[0])))
	case annotation.Disjoint:
		return disjoint(s.value(e.Args[0]), s.value(e.Args[1]))
	case annotation.Copy:
		return s.term(e.Args[0])
	case annotation.Predicate:
		var args []*logic.Expr
		for _, arg := range e.Args {
			args = append(args, s.value(arg))
		}
		return s.b.Atom(string(s.theory(s.pkg).Predicate(e.Fun.(*ast.Ident).Name, len(args))), args...)
	}
	switch callee := typeutil.Callee(s.info(), e).(type) {
	case *types.Func:
		return s.callPure(e, callee)
	case *types.Builtin:
		return s.builtin(callee.Name(), e.Args, t)
	}
	return s.convert(e.Args[0], t)
}

func disjoint(x, y *logic.Expr) *logic.Expr {
	b := x.Builder
	before := func(x, y *logic.Expr) *logic.Expr {
		return memory.Len(x).Le(b.Int(0)).Or(memory.Offset(x).Add(memory.Len(x)).Le(memory.Offset(y)))
	}
	return b.Or(memory.LocationOf(x).Eq(memory.LocationOf(y)).Not(), before(x, y), before(y, x))
}

func (s scene) builtin(name string, args []ast.Expr, t types.Type) *logic.Expr {
	switch {
	case name == "len" && s.isMap(args[0]):
		return s.mapOf(args[0]).Len(s.now)
	case name == "len" || name == "cap":
		o, n := s.sequence(args[0])
		if name == "cap" && elementType(o.typ) != nil {
			return memory.Cap(o.value)
		}
		return n
	case !memory.Is(t, types.IsInteger|types.IsString):
		return nil
	}
	var values []*logic.Expr
	for _, arg := range args {
		values = append(values, s.value(arg))
	}
	return extreme(name, t, values)
}

func (s scene) convert(e ast.Expr, to types.Type) *logic.Expr {
	switch from := s.typeOf(e); {
	case memory.Is(from, types.IsInteger) && memory.Is(to, types.IsInteger):
		return s.value(e).Wrap(memory.SortOf(to))
	case memory.Is(from, types.IsInteger) && memory.Is(to, types.IsString):
		return memory.Encode(s.value(e))
	case memory.Is(to, types.IsString) && types.Identical(memory.Under(from), types.NewSlice(types.Typ[types.Byte])):
		bytes := s.value(e)
		return memory.Spell(memory.Len(bytes), func(i *logic.Expr) *logic.Expr { return s.layout.Row(bytes, elementType(from)).At(i).Load(s.now) })
	case s.info().Types[e].IsNil() || types.IdenticalIgnoreTags(memory.Under(types.Default(from)), memory.Under(to)):
		return s.valueAs(e, to)
	}
	return nil
}

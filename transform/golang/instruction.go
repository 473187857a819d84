package golang

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// instruction translates one instruction. Those that it does not name are outside the subset.
func (x *frame) instruction(instruction ssa.Instruction) {
	x.tick()
	if p := x.flow.doomed[instruction]; p != nil {
		instruction = p
	}
	if x.written = instruction.Pos().IsValid(); x.written {
		x.pos = instruction.Pos()
	}
	if x.flow.skips(instruction, x.pos) {
		return
	}
	switch i := instruction.(type) {
	case *ssa.Phi, *ssa.Extract, *ssa.RunDefers: // done at the edge, done with the tuple, and none were deferred
	case *ssa.Jump:
		x.branch(0, x.b.True)
	case *ssa.If:
		condition := x.value(i.Cond)
		x.branch(0, condition)
		x.branch(1, condition.Not())
	case *ssa.Return:
		x.leave(x.operands(i.Results))
	case *ssa.Panic:
		site := x.site(logic.Code, x.pos, "panic")
		if x.written {
			site.Condition = x.flow.text(x.pos)
		}
		x.check(x.b.False, site)
	case *ssa.Alloc:
		if !x.flow.private[i] {
			x.define(i, x.layout.Deref(x.layout.Allocate(x), pointee(i)).Pointer())
		}
		x.store(i, x.zero(pointee(i)))
	case *ssa.FieldAddr:
		if _, ok := memory.Under(pointee(i.X)).(*types.Struct); !ok {
			x.unsupported("fields of", pointee(i.X))
		}
		x.notNil(i.X)
	case *ssa.IndexAddr:
		if n := x.length(i.X); n != nil {
			x.notNil(i.X)
			x.panicUnless(memory.Within(x.integer(i.Index), n), "index out of range")
		}
	case *ssa.Store:
		x.notNil(i.Addr)
		x.store(i.Addr, x.value(i.Val))
	case *ssa.MapUpdate:
		x.mapUpdate(i)
	case *ssa.Lookup:
		x.lookup(i)
	case *ssa.Range:
		x.startRange(i)
	case *ssa.Next:
		x.next(i)
	case *ssa.Call:
		x.call(i)
	case *ssa.Go:
		x.outside("go statement")
	case *ssa.Defer:
		x.outside("defer statement")
	case *ssa.Send, *ssa.Select, *ssa.MakeChan:
		x.outside("channel")
	case *ssa.MakeClosure:
		x.outside("function value")
	case *ssa.TypeAssert:
		x.outside("type assertion")
	case ssa.Value:
		x.define(i, x.compute(i))
	default:
		x.outside(instruction.String())
	}
}

// compute returns the value of an instruction, or nil if the run has left the subset.
func (x *frame) compute(v ssa.Value) *logic.Expr {
	switch v := v.(type) {
	case *ssa.UnOp:
		return x.unary(v)
	case *ssa.BinOp:
		return x.binary(v)
	case *ssa.Field:
		return x.value(v.X).Field(v.Field)
	case *ssa.Index:
		return x.index(v)
	case *ssa.Slice:
		return x.slice(v)
	case *ssa.MakeSlice:
		return x.makeSlice(v)
	case *ssa.MakeMap:
		m := x.layout.Map(v.Type(), x.layout.Allocate(x))
		m.Make(x)
		return m.Location
	case *ssa.ChangeType:
		if memory.SortOf(v.X.Type()).Name == memory.SortOf(v.Type()).Name {
			return x.value(v.X)
		}
	case *ssa.Convert:
		return x.convert(v)
	case *ssa.SliceToArrayPointer:
		if _, literal := v.X.(*ssa.Const); literal { // it has no position to tell whether a range loop evaluates it
			x.outside("conversion of nil to an array")
		} else if n, least := x.length(v.X), x.length(v); n != nil && least != nil {
			s := x.value(v.X)
			x.panicUnless(least.Le(n), "slice too short for the array")
			return x.b.Record(memory.ArrayPointer, memory.LocationOf(s), memory.Offset(s))
		}
		return nil
	case *ssa.MakeInterface:
		_, generic := types.Unalias(v.X.Type()).(*types.TypeParam)
		switch {
		case x.flow.formatted[v]:
			return x.zero(v.Type())
		case memory.IsError(v.Type()) && !generic:
			return x.layout.Allocate(x)
		}
	}
	return x.unsupported("conversion to", v.Type())
}

// unsupported has the run leave the subset, because of a type.
func (x *frame) unsupported(operation string, t types.Type) *logic.Expr {
	x.outside(fmt.Sprint(operation, " ", types.TypeString(t, (*types.Package).Name)))
	return nil
}

// define sets a register, or those that take the parts of a tuple.
func (x *frame) define(v ssa.Value, parts ...*logic.Expr) {
	if _, ok := v.Type().(*types.Tuple); !ok && len(parts) == 1 {
		x.region.registers[v] = parts[0]
		return
	}
	for _, use := range *v.Referrers() {
		if extract, ok := use.(*ssa.Extract); ok && parts != nil {
			x.region.registers[extract] = parts[extract.Index]
		}
	}
}

func (t *translator) zero(of types.Type) *logic.Expr { return t.b.Zero(memory.SortOf(of)) }

// value returns an operand.
func (x *frame) value(v ssa.Value) *logic.Expr {
	switch v := v.(type) {
	case *ssa.Const:
		c := x.constant(v.Value, v.Type())
		if c == nil {
			x.unsupported("constant of type", v.Type())
			return x.zero(v.Type())
		}
		if c.Op == logic.OpInt { // go/ssa folds some conversions that wrap
			return c.Wrap(memory.SortOf(v.Type()))
		}
		return c
	case *ssa.Function:
		x.outside("function value")
		return x.zero(v.Type())
	case *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr:
		return x.place(v).Pointer()
	}
	if e := x.region.registers[v]; e != nil {
		return e
	}
	return x.get(x.valueSlot(v))
}

// integer returns an index, a bound or a length, which Go lets have the type of a parameter.
func (x *frame) integer(v ssa.Value) *logic.Expr {
	if !memory.Is(v.Type(), types.IsInteger) {
		x.unsupported("number of type", v.Type())
		return x.b.Int(0)
	}
	return x.value(v)
}

func (x *frame) operands(values []ssa.Value) []*logic.Expr {
	operands := make([]*logic.Expr, len(values))
	for i, v := range values {
		operands[i] = x.value(v)
	}
	return operands
}

// constant returns a constant of some type, or nil if that is outside the subset. No value means zero.
func (t *translator) constant(v constant.Value, of types.Type) *logic.Expr {
	switch {
	case v == nil:
		return t.zero(of)
	case memory.Is(of, types.IsBoolean):
		return t.b.Bool(constant.BoolVal(v))
	case memory.Is(of, types.IsString) && v.Kind() == constant.String:
		return memory.Text(t.b, constant.StringVal(v))
	case memory.Is(of, types.IsInteger):
		if n, ok := new(big.Int).SetString(constant.ToInt(v).ExactString(), 10); ok {
			return t.b.Big(n)
		}
	}
	return nil
}

// leave returns from the function.
func (x *frame) leave(results []*logic.Expr) {
	if !x.written {
		x.pos = x.function.Decl.Body.Rbrace
	}
	x.returning(results)
	for _, h := range x.writes {
		results = append(results, x.Read(h))
	}
	x.returns = true
	x.emit(logic.Step{Action: logic.Return, Args: results, Site: x.site(logic.Code, x.pos, "return")})
}

// notNil checks a pointer that is to be followed.
func (x *frame) notNil(pointer ssa.Value) {
	switch pointer.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr:
		return
	}
	if _, ok := memory.Under(pointer.Type()).(*types.Pointer); ok {
		x.panicUnless(memory.IsNil(x.value(pointer)).Not(), "nil pointer dereference")
	}
}

// whole returns the address of which another is a part. It does not look through a slice.
func whole(address ssa.Value) ssa.Value {
	switch a := address.(type) {
	case *ssa.FieldAddr:
		return whole(a.X)
	case *ssa.IndexAddr:
		if _, ok := memory.Under(a.X.Type()).(*types.Pointer); ok {
			return whole(a.X)
		}
	}
	return address
}

// inMemory reports whether an address is in neither a private variable nor a package variable that keeps its value.
func (x *frame) inMemory(address ssa.Value) bool {
	switch a := whole(address).(type) {
	case *ssa.Alloc:
		return !x.flow.private[a]
	case *ssa.Global:
		return x.fixed(a.Object().(*types.Var)) == nil
	}
	return true
}

// place returns the variable at an address in memory.
func (x *frame) place(address ssa.Value) memory.Place {
	switch a := address.(type) {
	case *ssa.Global:
		return x.layout.Global(x.b, a.Object().(*types.Var))
	case *ssa.FieldAddr:
		return x.place(a.X).Field(a.Field)
	case *ssa.IndexAddr:
		return x.layout.Row(x.value(a.X), pointee(a)).At(x.value(a.Index))
	}
	return x.layout.Deref(x.value(address), pointee(address))
}

func (x *frame) load(address ssa.Value) *logic.Expr {
	if x.inMemory(address) {
		return x.place(address).Load(x)
	}
	switch a := address.(type) {
	case *ssa.Global:
		return x.fixed(a.Object().(*types.Var))
	case *ssa.FieldAddr:
		return x.load(a.X).Field(a.Field)
	case *ssa.IndexAddr:
		return memory.At(x.load(a.X), x.value(a.Index))
	}
	return x.get(x.valueSlot(address))
}

func (x *frame) store(address ssa.Value, v *logic.Expr) {
	if x.inMemory(address) {
		x.place(address).Store(x, v)
		return
	}
	switch a := address.(type) {
	case *ssa.FieldAddr:
		record := x.load(a.X)
		fields := record.Fields()
		fields[a.Field] = v
		x.store(a.X, x.b.Record(record.Sort, fields...))
	case *ssa.IndexAddr:
		x.store(a.X, x.load(a.X).Store(x.value(a.Index), v))
	default:
		x.set(x.valueSlot(address), v)
	}
}

func (x *frame) unary(u *ssa.UnOp) *logic.Expr {
	switch {
	case u.Op == token.MUL:
		x.notNil(u.X)
		if !x.inMemory(u.X) {
			return x.load(u.X)
		}
		return x.reading(u.Type(), func() *logic.Expr { return x.load(u.X) })
	case u.Op == token.NOT && memory.Is(u.Type(), types.IsBoolean):
		return x.value(u.X).Not()
	case u.Op == token.SUB && memory.Is(u.Type(), types.IsInteger):
		return x.wrap(x.value(u.X).Neg(), u.Type())
	case u.Op == token.XOR && memory.Is(u.Type(), types.IsInteger):
		return complement(x.value(u.X), u.Type())
	}
	return x.unsupported(u.Op.String()+" on", u.X.Type())
}

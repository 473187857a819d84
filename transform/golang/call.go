package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// NewError is the path of an error that errors.New made during a run.
const NewError = "errors.New"

// plainError is true of nil and of the values of errors.New, which may be compared with any error.
func plainError(e *logic.Expr) *logic.Expr {
	b := e.Builder
	return memory.Allocation(e).Le(b.Int(1)).Or(memory.Path(e).Eq(b.Construct(NewError)))
}

func (x *frame) call(c *ssa.Call) {
	before := slices.Clone(x.values)
	switch callee := c.Call.Value.(type) {
	case *ssa.Builtin:
		x.define(c, x.builtin(c, callee.Name())...)
	case *ssa.Function:
		x.define(c, x.static(c, callee)...)
	default:
		if c.Call.IsInvoke() {
			x.outside("call of an interface's method")
		} else {
			x.outside("call of a function value")
		}
	}
	if !slices.Equal(before, x.values) {
		x.reread(c.Pos())
	}
}

// static calls a function that is known, and returns its results.
func (x *frame) static(c *ssa.Call, code *ssa.Function) []*logic.Expr {
	if code == x.unit.prelude.Func("mark") {
		if x.own {
			x.unit.marks[c.Call.Args[0].(*ssa.Const).Int64()](x)
		}
		return []*logic.Expr{x.b.True}
	}
	if _, ok := formatArguments(c); ok {
		return []*logic.Expr{x.layout.Allocate(x)}
	}
	switch calleeName(c) {
	case NewError:
		return []*logic.Expr{x.b.Record(memory.Location, memory.Allocation(x.layout.Allocate(x)), x.b.Construct(NewError))}
	case "fmt.Errorf":
		x.outside("fmt.Errorf of a value that is not basic")
		return nil
	}
	if _, declared := code.Syntax().(*ast.FuncDecl); !declared {
		x.outside("call of a function value")
		return nil
	}
	if code = x.instance(code); code == nil {
		return nil
	}
	f, args := x.unit.function(code), x.operands(c.Call.Args)
	if call, ok := x.flow.nodes[c.Pos()].(*ast.CallExpr); ok && addressesTarget(x.flow.info, call) {
		x.notNil(c.Call.Args[0])
	}
	if !f.hasBody() && !f.Annotations.Unwritten() {
		x.outside("call of a function with no body in Go")
	}
	if x.when == x.b.False {
		return nil
	}
	x.calling(f, args)
	if f.Annotations.Unwritten() {
		return x.unwritten(f, args)
	}
	return x.invoke(f, args...)
}

// invoke runs a function's body. A function that checks its own annotations does so in its calls of itself too.
func (x *frame) invoke(f *Function, args ...*logic.Expr) []*logic.Expr {
	callee := x.translator.routine(f, x.own && f == x.function)
	x.callees = append(x.callees, callee)
	step := logic.Step{
		Action: logic.Call, Callee: callee.proc, Args: callee.arguments(args, x),
		Status: x.b.Var("status", statusSort()), Site: x.site(logic.Code, x.pos, x.flow.text(x.pos)),
	}
	for _, result := range callee.results {
		step.Vars = append(step.Vars, x.newVar(Variable{Type: x.claim.about[result].Type}, result.Sort))
	}
	received := slices.Clone(step.Vars)
	for _, h := range callee.touched() {
		if !callee.footprint.heaps[h] {
			continue
		}
		// In an attempt that is stale, the callee may not yet return all that it writes.
		v := x.heapVar(h, Between)
		if slices.Contains(callee.writes, h) {
			step.Vars = append(step.Vars, v)
		}
		if received = append(received, v); h.Kind == memory.Allocator {
			received = append(received, x.Read(h))
		}
		x.Write(h, v)
	}
	x.emit(step)
	x.exist(received)
	if callee.done && !callee.returns { // so what follows need not be translated
		x.assume(x.b.False)
		x.when = x.b.False
	}
	return slices.Clone(step.Vars[:len(callee.results)])
}

// exist states that some values were there before the next allocation, if the function makes any.
func (x *frame) exist(values []*logic.Expr) {
	if x.allocates() {
		x.assume(older(values, x.Read(x.layout.Allocator()))...)
	}
}

// builtin calls a function that is built in, and returns its results.
func (x *frame) builtin(c *ssa.Call, name string) []*logic.Expr {
	args := c.Call.Args
	isMap := false
	if len(args) > 0 {
		_, isMap = memory.Under(args[0].Type()).(*types.Map)
	}
	var result *logic.Expr
	switch {
	case name == "print" || name == "println":
		return nil
	case name == "ssa:deferstack":
		result = x.zero(c.Type())
	case isMap && name == "len":
		result = x.reading(c.Type(), func() *logic.Expr { return x.layout.Map(args[0].Type(), x.value(args[0])).Len(x) })
	case isMap && name == "clear":
		if m, ok := x.mapOf(args[0]); ok {
			m.Clear(x)
		}
	case name == "delete":
		if m, ok := x.mapOf(args[0]); ok {
			m.Delete(x, x.keyOf(m, args[1]))
		}
	case name == "len":
		result = x.length(args[0])
	case name == "cap" && elementType(args[0].Type()) != nil:
		result = memory.Cap(x.value(args[0]))
	case name == "clear" && elementType(args[0].Type()) != nil:
		elem := elementType(args[0].Type())
		x.layout.Row(x.value(args[0]), elem).Store(x, x.length(args[0]), func(*logic.Expr) *logic.Expr { return x.zero(elem) })
	case name == "append":
		result = x.append(args[0], args[1])
	case name == "copy":
		result = x.copy(args[0], args[1])
	case (name == "min" || name == "max") && memory.Is(c.Type(), types.IsInteger|types.IsString):
		result = extreme(name, c.Type(), x.operands(args))
	default:
		x.outside("built-in function " + name)
	}
	return []*logic.Expr{result}
}

// extreme is the min or the max of some integers or strings.
func extreme(name string, t types.Type, values []*logic.Expr) *logic.Expr {
	op, best := token.LSS, values[0]
	if name == "max" {
		op = token.GTR
	}
	for _, v := range values[1:] {
		best = compare(op, t, v, best).Ite(v, best)
	}
	return best
}

package golang

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// instance returns the code that a call runs, or nil if the run has left the subset. Where generic code calls
// generic code, go/ssa makes no instance. The callee will do as it is if its type arguments have its parameters' form.
func (x *frame) instance(code *ssa.Function) *ssa.Function {
	if !isWrapper(code) {
		return code
	}
	if argument := unlike(code.TypeParams(), code.TypeArgs()); argument != nil {
		x.unsupported("type argument", argument)
		return nil
	}
	return code.Origin()
}

func isWrapper(code *ssa.Function) bool {
	return strings.HasPrefix(code.Synthetic, "instantiation wrapper")
}

// unlike returns a type argument that does not have its parameter's form, or nil.
func unlike(parameters *types.TypeParamList, arguments []types.Type) types.Type {
	for i, argument := range arguments {
		parameter := parameters.At(i)
		if memory.Key(argument) != memory.Key(parameter) || memory.SortOf(argument).Name != memory.SortOf(parameter).Name {
			return argument
		}
	}
	return nil
}

// share follows a write in a generic function's own claim. That keeps its heaps apart, though in some instance they may overlap.
// So unless the memory is new, those heaps may now hold anything. The choice that they stay as they were gives a real run.
func (x *frame) share(h *memory.Heap, v *logic.Expr) {
	code := x.function.code
	if !x.own || code.TypeParams().Len() == 0 || len(code.TypeArgs()) > 0 {
		return
	}
	for _, g := range x.touched() {
		if !memory.Overlap(code.TypeParams(), h, g) {
			continue
		}
		var apart *logic.Expr
		switch v.Op {
		case logic.OpStore:
			apart = x.isNew(v.Args[1])
		case logic.OpFill:
			apart = x.isNew(v.Args[4]).Or(v.Args[2].Le(v.Args[1]))
		}
		if apart == x.b.True {
			return
		}
		shared, anything := x.newVar(Variable{Type: types.Typ[types.Bool]}, logic.Bool), x.heapVar(g, Between)
		x.choose([]*logic.Expr{shared, anything}, x.b.True, x.site(logic.Sharing, x.pos, "an instance"))
		if apart == nil { // a callee may also read what it has changed in this way
			x.outsideUnless(shared.Not(), "a call that writes memory which may have two types in some instance")
			return
		}
		x.exist([]*logic.Expr{anything})
		x.set(x.heapSlot(g), shared.And(apart.Not()).Ite(anything, x.Read(g)))
	}
}

// isNew is true of a location that was allocated since entry.
func (x *frame) isNew(location *logic.Expr) *logic.Expr {
	if !x.allocates() {
		return x.b.False
	}
	return x.entry().Read(x.layout.Allocator()).Le(memory.Allocation(location))
}

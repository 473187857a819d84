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

// apart is called with a heap's new value. The cells of a type parameter are kept apart from those of other
// types, but the arguments []T and []int may be one slice. A write to memory that they share leaves the subset.
func (x *frame) apart(h *memory.Heap, v *logic.Expr) {
	if !x.own || x.function.code.TypeParams().Len() == 0 || h.Kind == memory.Allocator {
		return
	}
	parameters := x.function.Parameters()
	for i, p := range parameters {
		for j, q := range parameters {
			if !mayBe(target(p.Type()), target(q.Type())) {
				continue
			}
			allocation := memory.Allocation(x.params[i])
			shared := allocation.Eq(memory.Allocation(x.params[j])).And(memory.IsNil(x.params[i]).Not())
			switch v.Op {
			case logic.OpStore:
				shared = shared.And(allocation.Eq(memory.Allocation(v.Args[1])))
			case logic.OpFill:
				shared = shared.And(allocation.Eq(memory.Allocation(v.Args[4])))
			}
			x.outsideUnless(shared.Not(), p.Name()+" and "+q.Name()+" may share memory in some instance")
		}
	}
}

// target returns the type of what a pointer, a slice or a map leads to, and nil for any other.
func target(t types.Type) types.Type {
	switch t := memory.Under(t).(type) {
	case *types.Pointer:
		return t.Elem()
	case *types.Slice:
		return t.Elem()
	case *types.Map:
		return t.Elem()
	}
	return nil
}

// mayBe reports whether a type parameter may stand for a type that has other heaps, and is not itself generic.
func mayBe(parameter, other types.Type) bool {
	if _, ok := types.Unalias(parameter).(*types.TypeParam); !ok || other == nil {
		return false
	}
	_, free := memory.Under(parameter).(*types.TypeParam)
	alike := memory.Key(memory.Under(parameter)) == memory.Key(memory.Under(other))
	return (free || alike) && memory.Key(parameter) != memory.Key(other) && !strings.Contains(memory.Key(other), memory.AnyParameter)
}

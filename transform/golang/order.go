package golang

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A read is a value from memory that is not yet used. In p.n + p.pop(), Go does not say whether p.n
// is read before the call or after it, and go/ssa and the compiler differ. So a run in which that
// matters leaves the subset.
type read struct {
	at    ssa.Value
	until ssa.Instruction
	value *logic.Expr
	again func() *logic.Expr
}

// reading takes a value from memory.
func (x *frame) reading(at ssa.Value, value func() *logic.Expr) *logic.Expr {
	r := read{at, consumer(at), value(), value}
	if r.until != nil {
		x.unordered = append(x.unordered, r)
	}
	return r.value
}

// consumer returns the instruction before which a value must have been computed, or nil if it is not used.
func consumer(v ssa.Value) ssa.Instruction {
	var literal ssa.Value
	use := firstUse(v)
	switch use := use.(type) {
	case *ssa.Store:
		if a, ok := whole(use.Addr).(*ssa.Alloc); ok && (a.Comment == "complit" || a.Comment == "slicelit" || a.Comment == "varargs") {
			literal = a
		}
	case *ssa.MapUpdate:
		literal, _ = use.Map.(*ssa.MakeMap)
		if literal == (*ssa.MakeMap)(nil) {
			return use
		}
	case *ssa.Call:
		if isOperator(use) {
			return consumer(use)
		}
	case *ssa.Range, *ssa.Phi:
	case ssa.Value:
		return consumer(use)
	}
	if literal == nil {
		return use
	}
	// An element of a composite literal may wait for the rest, and the literal for its own consumer.
	uses := *literal.Referrers()
	last := uses[len(uses)-1]
	switch last := last.(type) {
	case *ssa.UnOp:
		return consumer(last)
	case *ssa.Slice:
		return consumer(last)
	case *ssa.Store:
		if a, ok := last.Addr.(*ssa.Alloc); ok && a.Comment == "complit" && len(*a.Referrers()) == 2 {
			if load, ok := (*a.Referrers())[1].(*ssa.UnOp); ok {
				return consumer(load)
			}
		}
	}
	return last
}

// settle forgets the reads that an instruction uses.
func (x *frame) settle(i ssa.Instruction) {
	x.unordered = slices.DeleteFunc(x.unordered, func(r read) bool { return r.until == i })
}

// reread checks that a call has not changed what was read and is not yet used.
func (x *frame) reread(c *ssa.Call) {
	for _, r := range slices.Clone(x.unordered) {
		if r.at != c && x.when != x.b.False && r.at.(ssa.Instruction).Block().Dominates(x.block) {
			x.outsideUnless(memory.Equal(r.at.Type(), r.value, r.again()), "the order of a read and a call that changes it is not specified")
		}
	}
}

// inOrder refuses f()[g()] of a string or an array, where go/ssa calls g first.
func (x *frame) inOrder(v *ssa.Index) {
	calls := func(e ast.Expr) bool {
		for n := range ast.Preorder(e) {
			call, ok := n.(*ast.CallExpr)
			if ok && x.flow.calls[call.Lparen] {
				return true
			}
		}
		return false
	}
	if e, ok := x.flow.nodes[v.Pos()].(*ast.IndexExpr); ok && calls(e.X) && calls(e.Index) {
		x.outside("calls on both sides of an index")
	}
}

// isOperator reports whether a call is of a built-in function that only computes.
func isOperator(c *ssa.Call) bool {
	return slices.Contains([]string{"len", "cap", "min", "max"}, calleeName(c))
}

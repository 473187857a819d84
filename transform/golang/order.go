package golang

import (
	"go/ast"
	"go/token"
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
	r := read{at, x.flow.consumer(at), value(), value}
	if r.until != nil {
		x.unordered = append(x.unordered, r)
	}
	return r.value
}

// consumer returns the instruction before which a value must have been computed, or nil if it is not used.
func (f *flow) consumer(v ssa.Value) ssa.Instruction {
	switch use := firstUse(v).(type) {
	case *ssa.Store:
		a, ok := whole(use.Addr).(*ssa.Alloc)
		if ok && (a.Comment == "complit" || a.Comment == "slicelit" || a.Comment == "varargs") {
			return f.literalConsumer(a)
		}
		if spec, declared := f.nodes[use.Pos()].(*ast.ValueSpec); declared { // var a, b = p.n, p.pop()
			if last := f.variables[spec.Names[len(spec.Names)-1].Pos()]; last != nil {
				return firstUse(last)
			}
		}
	case *ssa.MapUpdate:
		if literal, ok := use.Map.(*ssa.MakeMap); ok {
			return f.literalConsumer(literal)
		}
	case *ssa.Call:
		if isOperator(use) {
			return f.consumer(use)
		}
	case *ssa.Range, *ssa.Phi:
	case ssa.Value:
		return f.consumer(use)
	}
	return firstUse(v)
}

// literalConsumer is the consumer of the elements of a composite literal, which is that of the whole.
func (f *flow) literalConsumer(literal ssa.Value) ssa.Instruction {
	uses := *literal.Referrers()
	switch last := uses[len(uses)-1].(type) {
	case *ssa.UnOp:
		return f.consumer(last)
	case *ssa.Slice:
		return f.consumer(last)
	case *ssa.Store: // of a map, or of the literal's address
		if a, ok := whole(last.Addr).(*ssa.Alloc); ok && a != literal && a.Comment == "complit" {
			return f.literalConsumer(a)
		}
	}
	return uses[len(uses)-1]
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
	if e, ok := x.flow.nodes[v.Pos()].(*ast.IndexExpr); ok && x.flow.callsIn(e.X, false) && x.flow.callsIn(e.Index, false) {
		x.outside("calls on both sides of an index")
	}
}

// unevaluated reports whether an instruction is a part of the operand of a loop that ranges over just
// the indices of an array. Unless the operand has a call, Go does not evaluate it, though go/ssa does.
func (f *flow) unevaluated(i ssa.Instruction) bool {
	v, ok := i.(ssa.Value)
	within := func(operand ast.Expr) bool { return operand.Pos() <= origin(v) && origin(v) < operand.End() }
	return ok && slices.ContainsFunc(f.ranged, within) && f.consumer(v) == nil
}

// origin returns the position of a value. If it has none, as a conversion of a slice may not, it has that of its operand.
func origin(v ssa.Value) token.Pos {
	var operand ssa.Value
	switch v := v.(type) {
	case *ssa.SliceToArrayPointer:
		operand = v.X
	case *ssa.UnOp:
		operand = v.X
	}
	if v.Pos().IsValid() || operand == nil {
		return v.Pos()
	}
	return origin(operand)
}

// callsIn reports whether an expression receives, or has a call. Those such as len count only if operators is set.
func (f *flow) callsIn(e ast.Expr, operators bool) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok {
			if changes, called := f.calls[call.Lparen]; changes || called && operators {
				return true
			}
		}
		if receive, ok := n.(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
			return true
		}
	}
	return false
}

// mayRepeat reports whether a map is a literal with a key that is no constant.
func mayRepeat(m ssa.Value) bool {
	literal, ok := m.(*ssa.MakeMap)
	return ok && slices.ContainsFunc(*literal.Referrers(), func(use ssa.Instruction) bool {
		update, ok := use.(*ssa.MapUpdate)
		if !ok {
			return false
		}
		_, constant := update.Key.(*ssa.Const)
		return !constant
	})
}

// isOperator reports whether a call is of a built-in function that only computes.
func isOperator(c *ssa.Call) bool {
	return slices.Contains([]string{"len", "cap", "min", "max"}, calleeName(c))
}

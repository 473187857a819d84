package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A read is a value from memory. In p.n + p.pop(), Go does not say whether p.n is read before the call
// or after it, and go/ssa and the compiler differ. So a run in which that matters leaves the subset.
type read struct {
	// within is the code whose calls may come first.
	within ast.Node
	same   func() *logic.Expr // is true if the value would be read again
}

// reading takes a value from memory.
func (x *frame) reading(of types.Type, load func() *logic.Expr) *logic.Expr {
	value := load()
	if within := x.flow.unordered(x.pos); within != nil {
		x.unordered = append(x.unordered, read{within, func() *logic.Expr { return memory.Equal(of, value, load()) }})
	}
	return value
}

// unordered returns the most code around an operation in which Go gives it no order among the calls, or nil.
// An operand comes before its own call, and the statements and the sides of && and || come one by one.
func (f *flow) unordered(at token.Pos) (within ast.Node) {
	ast.PreorderStack(f.decl, nil, func(n ast.Node, around []ast.Node) bool {
		if !has(n, at) || isMarker(n) {
			return false
		}
		call, isCall := n.(*ast.CallExpr)
		switch {
		case isSequence(n):
			within = nil
		case isCall && f.calls[call.Lparen] && call.Lparen != at, len(around) > 0 && isSequence(around[len(around)-1]):
			within = n
		}
		return true
	})
	return within
}

func has(n ast.Node, at token.Pos) bool { return n.Pos() <= at && at < n.End() }

// isSequence reports whether the parts of a node are evaluated one after another.
func isSequence(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt, *ast.IncDecStmt, *ast.ReturnStmt, *ast.SendStmt:
		return false
	case *ast.BinaryExpr:
		return n.Op == token.LAND || n.Op == token.LOR
	case ast.Stmt, ast.Decl:
		return true
	}
	return false
}

// reread checks that a call has not changed what might have been read after it.
func (x *frame) reread(call token.Pos) {
	for _, r := range x.unordered {
		own, isCall := r.within.(*ast.CallExpr)
		if has(r.within, call) && (!isCall || own.Lparen != call) && x.when != x.b.False {
			x.outsideUnless(r.same(), "the order of a read and a call that changes it is not specified")
		}
	}
}

// inOrder refuses f()[g()] of a string or an array, where go/ssa calls g first.
func (x *frame) inOrder(v *ssa.Index) {
	if e, ok := x.flow.nodes[v.Pos()].(*ast.IndexExpr); ok && x.flow.callsIn(e.X) && x.flow.callsIn(e.Index) {
		x.outside("calls on both sides of an index")
	}
}

// callsIn reports whether an expression has a call that may change memory.
func (f *flow) callsIn(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && f.calls[call.Lparen] {
			return true
		}
	}
	return false
}

// unevaluated reports whether a loop ranges over just the indices of an array, and its operand calls nothing. Then
// go/ssa evaluates the operand, and the compiler does not. For the compiler, a blank second variable counts.
func unevaluated(info *types.Info, loop *ast.RangeStmt) bool {
	t := info.TypeOf(loop.X).Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	_, skipped := t.(*types.Array)
	ast.Inspect(loop.X, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		if call, ok := e.(*ast.CallExpr); ok && info.Types[call].Value == nil && !info.Types[call.Fun].IsType() {
			skipped = false
		}
		return info.Types[e].Value == nil
	})
	return skipped && loop.Value == nil
}

// measures reports whether a call is of unsafe.Sizeof or its kin. Only go/ssa evaluates the operand, if its type is generic.
func measures(info *types.Info, call *ast.CallExpr) bool {
	builtin, ok := typeutil.Callee(info, call).(*types.Builtin)
	return ok && slices.Contains([]string{"Sizeof", "Alignof", "Offsetof"}, builtin.Name()) && info.Types[call].Value == nil
}

// skips reports whether an instruction, at or after a position, is in such an operand and does not end its block.
func (f *flow) skips(i ssa.Instruction, at token.Pos) bool {
	all := i.Block().Instrs
	return i != all[len(all)-1] && slices.ContainsFunc(f.unevaluated, func(e ast.Expr) bool { return has(e, at) })
}

// addressesTarget reports whether a call is (*p).M() and takes the address of *p. That panics for nil, though not in go/ssa.
func addressesTarget(info *types.Info, call *ast.CallExpr) bool {
	method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := info.Selections[method]
	if selection == nil || selection.Kind() != types.MethodVal || len(selection.Index()) > 1 {
		return false
	}
	_, starred := ast.Unparen(method.X).(*ast.StarExpr)
	return starred && pointerTo(selection.Recv()) == nil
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

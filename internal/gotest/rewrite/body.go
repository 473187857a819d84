package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/memory"
)

// checkStatements adds the asserts, and the checks of loops.
func (f *function) checkStatements() {
	for _, a := range f.own.Asserts {
		if !f.followsFallthrough(a.At) {
			f.edits.statement(a.At, "; "+f.checks("Holds", []*annotation.Clause{a.Clause}, "; "))
		}
	}
	if f.own.Asserts != nil && f.results != nil {
		f.edits.statement(f.decl.Body.Rbrace, "; for {}") // never reached, but an assert may follow the last return
	}
	for node := range ast.Preorder(f.written.Body) {
		i := slices.IndexFunc(f.own.Loops, func(l *annotation.Loop) bool { return l.Stmt.Pos() == node.Pos() })
		switch node := node.(type) {
		case *ast.LabeledStmt:
			f.relabel(node)
		case *ast.ForStmt:
			if i >= 0 {
				f.checkLoop(f.own.Loops[i], node.Cond, node.Body)
			}
		case *ast.RangeStmt:
			if i >= 0 {
				f.checkLoop(f.own.Loops[i], nil, node.Body)
			}
		}
	}
}

func (f *function) followsFallthrough(at token.Pos) bool {
	var last ast.Node
	for node := range ast.Preorder(f.written.Body) {
		if node.Pos() < at {
			last = node
		}
	}
	branch, ok := last.(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}

// relabel lets checks come between a label and its statement. Each goto stays with
// the label, and each break and continue goes with the statement, under a new one.
func (f *function) relabel(s *ast.LabeledStmt) {
	parted := slices.ContainsFunc(f.own.Asserts, func(a *annotation.Assert) bool { return s.Colon < a.At && a.At < s.Stmt.Pos() }) ||
		slices.ContainsFunc(f.own.Loops, func(l *annotation.Loop) bool { return l.Decreases != nil && l.Stmt.Pos() == s.Stmt.Pos() })
	name := ""
	ast.Inspect(s.Stmt, func(node ast.Node) bool {
		if branch, ok := node.(*ast.BranchStmt); ok && branch.Tok != token.GOTO && branch.Label != nil && branch.Label.Name == s.Label.Name {
			name = f.expand("$label_%s", s.Label.Name)
			f.edits.replace(branch.Label.Pos(), len(s.Label.Name), name)
		}
		_, literal := node.(*ast.FuncLit)
		return parted && !literal
	})
	if name != "" {
		f.edits.statement(s.Stmt.Pos(), f.expand("if 0 != 0 { goto %s }; ", s.Label.Name)) // Go refuses a label that is not used
		f.edits.open(s.Stmt.Pos(), name+": ")
	}
}

func (f *function) checkLoop(loop *annotation.Loop, test ast.Expr, body *ast.BlockStmt) {
	if test == nil {
		f.edits.statement(body.Lbrace+1, f.checks("Holds", loop.Invariants, "; "))
	} else {
		f.edits.statement(test.Pos(), f.checks("Holds", loop.Invariants, " && ")+"bool(")
		f.edits.close(test.End(), ")")
	}
	if c := loop.Decreases; c != nil {
		f.edits.statement(loop.Stmt.Pos(), f.expand("$call.Begin(%q); ", Site(c)))
		f.edits.statement(body.Lbrace+1, f.measure("Iterate", strconv.Quote(Site(c)), c))
	}
}

func (f *function) callee(call *ast.CallExpr) *types.Func {
	if callee := typeutil.StaticCallee(f.pkg.TypesInfo, call); callee != nil {
		return callee.Origin()
	}
	return nil
}

// redirect sends a call to a derived function, with some more arguments.
func (f *function) redirect(es *edits, call *ast.CallExpr, kind, args string) {
	name, position, ok := calleeName(f.pkg.TypesInfo, call)
	if !ok {
		return
	}
	es.replace(name.Pos(), len(name.Name), f.derived(kind, name.Name))
	if position == 0 {
		es.statement(call.Lparen+1, args+", ")
	} else {
		es.statement(call.Args[0].End(), ", "+args)
	}
}

// checkExpressions sends recursive calls to their forwarders, and watches arithmetic for overflow.
func (f *function) checkExpressions() {
	var after []func() // for each node on the path, what closes it
	ast.Inspect(f.decl.Body, func(node ast.Node) bool {
		if node == nil {
			after[len(after)-1]()
			after = after[:len(after)-1]
			return true
		}
		e, _ := node.(ast.Expr)
		if _, literal := node.(*ast.FuncLit); literal || f.pkg.TypesInfo.Types[e].Value != nil {
			return false
		}
		if call, ok := node.(*ast.CallExpr); ok && f.own.Decreases != nil && f.recurs(f.callee(call)) {
			f.redirect(&f.edits, call, forwarderKind, f.expand("$call, %q", Site(f.own.Decreases)))
		}
		after = append(after, func() {})
		if f.own.NoOverflow {
			after[len(after)-1] = f.watch(node)
		}
		return true
	})
}

// forwards reports whether a function has a forwarder. That has to name it, so no parameter or result may.
func (f *file) forwards(object *types.Func) bool {
	if f.annotations.Of(object).Decreases == nil {
		return false
	}
	s := object.Signature()
	hides := func(v *types.Var) bool { return s.Recv() == nil && v.Name() == object.Name() }
	return !slices.ContainsFunc(slices.AppendSeq(slices.Collect(s.Params().Variables()), s.Results().Variables()), hides)
}

// recurs reports whether a callee has a forwarder, and may call this function again.
func (f *function) recurs(callee *types.Func) bool {
	return f.forwards(callee) && slices.Contains(f.reach(callee), f.object)
}

// assignments has the operator of each statement that may wrap.
var assignments = [...]token.Token{
	token.ADD_ASSIGN: token.ADD, token.SUB_ASSIGN: token.SUB, token.MUL_ASSIGN: token.MUL, token.QUO_ASSIGN: token.QUO, token.SHL_ASSIGN: token.SHL,
	token.INC: token.ADD, token.DEC: token.SUB, token.DEFINE: token.ILLEGAL,
}

// watch has an operation that may wrap checked. It returns what is to be done after the operands have been.
func (f *function) watch(node ast.Node) (finish func()) {
	finish = func() {}
	defer passOverUnwritable()
	info := f.pkg.TypesInfo
	integer := func(e ast.Expr) bool { return info.TypeOf(e) != nil && isInteger(info.TypeOf(e)) }
	closing := func(at token.Pos, text string) func() { return func() { f.edits.close(at, text) } }
	switch e := node.(type) {
	case *ast.BinaryExpr:
		if slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL, token.QUO, token.SHL}, e.Op) && integer(e) {
			t := f.typeName(info.TypeOf(e))
			f.edits.open(e.Pos(), f.expand("%s($call.Op(%q, %[1]s(", t, f.overflowSite(e, e.OpPos)))
			f.edits.replace(e.OpPos, len(e.Op.String()), "), "+rightOperand(e.Op, t))
			return closing(e.End(), ")))")
		}
	case *ast.UnaryExpr:
		if e.Op == token.SUB && integer(e) {
			t := f.typeName(info.TypeOf(e))
			f.edits.replace(e.Pos(), 1, f.expand("%s($call.Op(%q, %[1]s(0), ", t, f.overflowSite(e, e.OpPos))+rightOperand(e.Op, t))
			return closing(e.End(), ")))")
		}
	case *ast.CallExpr:
		if info.Types[e.Fun].IsType() && integer(e) && integer(e.Args[0]) {
			f.edits.statement(e.Lparen+1, f.expand("$call.Convert(%q, %s(0), %s(", f.overflowSite(e, e.Lparen), f.typeName(info.TypeOf(e)), f.typeName(info.TypeOf(e.Args[0]))))
			return closing(e.Args[0].End(), "))")
		}
	case *ast.AssignStmt:
		if assignments[e.Tok] != token.ILLEGAL && integer(e.Lhs[0]) {
			f.update(e.Lhs[0], e.TokPos, e.Tok, f.overflowSite(e, e.Pos()))
			return closing(e.End(), "))) }()")
		}
	case *ast.IncDecStmt:
		if integer(e.X) {
			f.update(e.X, e.TokPos, e.Tok, f.overflowSite(e, e.Pos()))
			return closing(e.End(), "1))) }()")
		}
	}
	return finish
}

func (f *function) overflowSite(operation ast.Node, at token.Pos) string {
	return f.expand("%v: nooverflow: %s", f.unit.Position(at), strings.Join(strings.Fields(f.apply(operation.Pos(), operation.End(), nil)), " "))
}

// rightOperand returns the operator of a call of Op, and opens its last argument. A shift's count has a type of its own.
func rightOperand(op token.Token, t string) string {
	if op == token.SHL {
		t = ""
	}
	return strconv.Quote(op.String()) + ", " + t + "("
}

// update opens x op= y as a call of a function literal, which evaluates the operands of x once.
func (f *function) update(x ast.Expr, at token.Pos, op token.Token, site string) {
	info := f.pkg.TypesInfo
	t, place := f.typeName(info.TypeOf(x)), f.expand("*$place")
	var m *types.Map
	entry, _ := ast.Unparen(x).(*ast.IndexExpr)
	if entry != nil {
		m, _ = memory.Under(info.TypeOf(entry.X)).(*types.Map)
	}
	if m == nil {
		f.edits.open(x.Pos(), f.expand("func() { $place := &"))
	} else {
		key := f.typeName(m.Key())
		place = f.expand("$map[$key]")
		f.edits.replace(x.Pos(), int(entry.Pos()-x.Pos()), f.expand("func() { $map := "))
		f.edits.replace(entry.Lbrack, 1, f.expand("; var $key %s = (", key))
		f.edits.replace(entry.Rbrack, int(x.End()-entry.Rbrack), ")")
	}
	f.edits.replace(at, len(op.String()), f.expand("; %s = %s($call.Op(%q, %[1]s, ", place, t, site)+rightOperand(assignments[op], t))
}

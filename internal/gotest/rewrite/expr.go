package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A translator turns a clause into Go. What is Go already stays as it is, so that the
// compiler indexes, compares and panics. Integer operators become methods of check.Int.
type translator struct {
	*function
	info    *types.Info
	atEntry bool // parameters have their entry values

	redirected *ast.Ident // a function's name, which is to become its twin's
}

func isInteger(t types.Type) bool { return memory.Is(t, types.IsInteger) }

// integral reports whether e is an integer, or a constant such as 1e9.
func (t translator) integral(e ast.Expr) bool {
	tv := t.info.Types[e]
	return isInteger(t.info.TypeOf(e)) || tv.Type == types.Typ[types.UntypedFloat] && tv.Value != nil && constant.ToInt(tv.Value).Kind() == constant.Int
}

func (t translator) builtin(call *ast.CallExpr) string {
	if b, ok := typeutil.Callee(t.info, call).(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}

// computed reports whether an integer's value may lie outside its type.
func (t translator) computed(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr:
		return true
	case *ast.CallExpr:
		return t.annotations.Form(e) == annotation.Old || t.builtin(e) == "min" || t.builtin(e) == "max"
	}
	return t.info.Types[e].Value != nil
}

// exact translates an integer to a check.Int.
func (t translator) exact(e ast.Expr) string {
	if v := t.info.Types[e].Value; v != nil {
		v = constant.ToInt(v)
		if constant.BitLen(v) < 31 {
			return t.expand("$check.Of(%s)", v.ExactString())
		}
		return t.expand("$check.Constant(%q)", v.ExactString())
	}
	if !t.computed(e) {
		return t.expand("$check.Of(%s)", t.plain(e))
	}
	op := func(x, op, y string) string { return fmt.Sprintf("%s.Op(%q, %s)", x, op, y) }
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return op(t.exact(e.X), e.Op.String(), t.exact(e.Y))
	case *ast.UnaryExpr:
		if e.Op != token.XOR {
			return op(t.expand("$check.Of(0)"), e.Op.String(), t.exact(e.X))
		}
		return op(t.expand("$check.Of(^%s(0))", t.typeName(t.info.TypeOf(e))), "-", t.exact(e.X))
	case *ast.CallExpr:
		if t.annotations.Form(e) == annotation.Old {
			return t.old(t.expand("$check.Int"), func(t translator) string { return t.exact(e.Args[0]) })
		}
		text := t.exact(e.Args[0])
		for _, arg := range e.Args[1:] {
			text = op(text, t.builtin(e), t.exact(arg))
		}
		return text
	}
	return t.exact(ast.Unparen(e))
}

func (t translator) old(result string, translate func(translator) string) string {
	t.atEntry = true
	return t.expand("func() %s { defer $eval.Old()(); return %s }()", result, translate(t))
}

// condition translates a Boolean to a bool.
func (t translator) condition(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		switch {
		case e.Op == token.LAND || e.Op == token.LOR:
			return fmt.Sprintf("(%s %s %s)", t.condition(e.X), e.Op, t.condition(e.Y))
		case t.integral(e.X) && t.integral(e.Y):
			return fmt.Sprintf("(%s.Cmp(%s) %s 0)", t.exact(e.X), t.exact(e.Y), e.Op)
		case memory.Is(t.info.TypeOf(e.X), types.IsBoolean) && memory.Is(t.info.TypeOf(e.Y), types.IsBoolean):
			return fmt.Sprintf("(%s %s %s)", t.condition(e.X), e.Op, t.condition(e.Y))
		}
		if _, generic := types.Unalias(t.info.TypeOf(e.X)).(*types.TypeParam); generic && !types.Comparable(t.info.TypeOf(e.X)) && !t.info.Types[e.Y].IsNil() {
			return t.expand("($check.Same(%s, %s) %s true)", t.plain(e.X), t.plain(e.Y), e.Op)
		}
		return t.expand("$check.Is(%s %s %s)", t.value(e.X), e.Op, t.value(e.Y))
	case *ast.UnaryExpr:
		return "!" + t.condition(e.X)
	}
	return t.expand("$check.Is(bool(%s))", t.plain(e))
}

// value translates an expression at its own type.
func (t translator) value(e ast.Expr) string {
	if tv := t.info.Types[e]; tv.Value != nil && memory.Is(tv.Type, types.IsUntyped) {
		return t.plain(e)
	}
	return t.as(e, types.Default(t.info.TypeOf(e)))
}

// as translates an expression that is assigned to a type. An integer that does not fit has no value.
func (t translator) as(e ast.Expr, to types.Type) string {
	from := t.info.TypeOf(e)
	if _, boxed := memory.Under(to).(*types.Interface); boxed || memory.Is(to, types.IsFloat|types.IsComplex) {
		if t.info.Types[e].Value != nil {
			return t.plain(e)
		}
		to = types.Default(from)
	}
	switch ast.Unparen(e).(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr:
		if memory.Is(from, types.IsBoolean) {
			return fmt.Sprintf("%s(%s)", t.typeName(to), t.condition(e))
		}
	}
	if t.integral(e) && isInteger(to) && t.computed(e) {
		return fmt.Sprintf("%[1]s(%[2]s.Fit(%[1]s(0)))", t.typeName(to), t.exact(e))
	}
	return t.plain(e)
}

func (t translator) index(e ast.Expr) string {
	switch {
	case e == nil:
		return ""
	case t.integral(e) && t.computed(e):
		return t.exact(e) + ".Index()"
	}
	return t.plain(e)
}

// plain translates the operands of an expression, and keeps its own form.
func (t translator) plain(e ast.Expr) string {
	if tv := t.info.Types[e]; tv.IsType() || tv.Value != nil && t.isPortable(e) {
		return types.ExprString(e)
	}
	switch e := e.(type) {
	case *ast.Ident:
		if v, ok := t.info.Uses[e].(*types.Var); ok {
			return t.variable(v, t.atEntry)
		}
		if e == t.redirected {
			return t.derived(twinKind, e.Name)
		}
		return e.Name
	case *ast.ParenExpr:
		return "(" + t.plain(e.X) + ")"
	case *ast.SelectorExpr:
		if t.isUnimported(e.X) {
			return "(" + t.info.Types[e].Value.ExactString() + ")"
		}
		if t.info.Selections[e] == nil || t.info.Types[e.X].IsType() {
			return types.ExprString(e.X) + "." + t.plain(e.Sel)
		}
		return t.value(e.X) + "." + t.plain(e.Sel)
	case *ast.StarExpr:
		return "(*" + t.plain(e.X) + ")"
	case *ast.UnaryExpr:
		return "(" + e.Op.String() + t.plain(e.X) + ")"
	case *ast.BinaryExpr:
		return fmt.Sprintf("(%s %s %s)", t.value(e.X), e.Op, t.value(e.Y))
	case *ast.IndexExpr:
		switch u := memory.Under(t.info.TypeOf(e.X)).(type) {
		case *types.Map:
			return t.plain(e.X) + "[" + t.as(e.Index, u.Key()) + "]"
		case *types.Signature:
			return t.plain(e.X) + "[" + types.ExprString(e.Index) + "]"
		}
		return t.plain(e.X) + "[" + t.index(e.Index) + "]"
	case *ast.IndexListExpr:
		return t.plain(e.X) + strings.TrimPrefix(types.ExprString(e), types.ExprString(e.X))
	case *ast.SliceExpr:
		text := t.plain(e.X) + "[" + t.index(e.Low) + ":" + t.index(e.High)
		if e.Slice3 {
			text += ":" + t.index(e.Max)
		}
		return text + "]"
	case *ast.TypeAssertExpr:
		return t.plain(e.X) + ".(" + types.ExprString(e.Type) + ")"
	case *ast.CompositeLit:
		return t.literal(e)
	case *ast.CallExpr:
		return t.call(e)
	}
	return types.ExprString(e)
}

// isPortable reports whether a constant means the same if it is copied as it is written.
func (t translator) isPortable(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if name, ok := node.(*ast.Ident); ok {
			if _, variable := t.info.Uses[name].(*types.Var); variable || t.isUnimported(name) {
				return false
			}
		}
	}
	return true
}

// isUnimported reports whether e is the math of math.MaxInt, in a file that does not import it.
func (t translator) isUnimported(e ast.Expr) bool {
	name, _ := e.(*ast.Ident)
	pkg, ok := t.info.Uses[name].(*types.PkgName)
	return ok && !pkg.Pos().IsValid()
}

func (t translator) literal(e *ast.CompositeLit) string {
	var parts []string
	for i, element := range e.Elts {
		key := ""
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, element = types.ExprString(pair.Key), pair.Value
		}
		var to types.Type
		switch u := memory.Under(t.info.TypeOf(e)).(type) {
		case *types.Array:
			to = u.Elem()
		case *types.Struct:
			for j := range u.NumFields() {
				if u.Field(j).Name() == key || key == "" && j == i {
					to = u.Field(j).Type()
				}
			}
		}
		parts = append(parts, strings.TrimPrefix(key+": "+t.as(element, to), ": "))
	}
	if e.Type == nil {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return types.ExprString(e.Type) + "{" + strings.Join(parts, ", ") + "}"
}

func (t translator) call(e *ast.CallExpr) string {
	var args []string
	switch form := t.annotations.Form(e); form {
	case annotation.Old:
		result := t.info.TypeOf(e)
		// It is a variable, so that it may be sliced, or be the receiver of any method.
		return "(*" + t.old("*"+t.typeName(result), func(t translator) string {
			return fmt.Sprintf("&[]%s{%s}[0]", t.typeName(result), t.as(e.Args[0], result))
		}) + ")"
	case annotation.Has:
		key := t.as(e.Args[1], memory.Under(t.info.TypeOf(e.Args[0])).(*types.Map).Key())
		return t.expand("func() bool { _, $ok := %s[%s]; return $ok }()", t.plain(e.Args[0]), key)
	case annotation.Fresh:
		return t.expand("$eval.Fresh(%s)", t.plain(e.Args[0]))
	case annotation.Disjoint:
		return t.expand("$eval.Disjoint(%s, %s)", t.plain(e.Args[0]), t.plain(e.Args[1]))
	case annotation.Copy:
		return t.term(e.Args[0])
	case annotation.Predicate:
		for _, arg := range e.Args {
			args = append(args, t.term(arg))
		}
		return fmt.Sprintf("%s.Holds(%q, %s)", t.theory(), types.ExprString(e.Fun), strings.Join(args, ", "))
	case annotation.Forall, annotation.Exists:
		return t.quantifier(e)
	}
	switch {
	case t.info.Types[e.Fun].IsType():
		return t.conversion(e)
	case t.builtin(e) != "":
		for _, arg := range e.Args {
			args = append(args, t.value(arg))
		}
		return t.builtin(e) + "(" + strings.Join(args, ", ") + ")"
	}
	return t.pureCall(e)
}

func (t translator) term(e ast.Expr) string {
	switch {
	case t.annotations.IsTerm(t.info.TypeOf(e)):
		return t.plain(e)
	case t.integral(e):
		return t.exact(e) + ".Term()"
	}
	return t.expand("$eval.Term(%s)", t.value(e))
}

func (t translator) conversion(e *ast.CallExpr) string {
	to, arg := t.info.TypeOf(e), e.Args[0]
	text := t.value(arg)
	switch {
	case t.integral(arg) && isInteger(to):
		text = t.exact(arg) + ".Bits()"
	case t.integral(arg) && memory.Is(to, types.IsString):
		text = t.exact(arg) + ".Rune()"
	}
	return "(" + types.ExprString(e.Fun) + ")(" + text + ")"
}

// pureCall calls the twin of a function, if it has one.
func (t translator) pureCall(e *ast.CallExpr) string {
	params := t.info.TypeOf(e.Fun).(*types.Signature).Params()
	var args []string
	for i, arg := range e.Args {
		args = append(args, t.as(arg, params.At(i).Type()))
	}
	name, position, redirectable := calleeName(t.info, e)
	if redirectable && t.twin(typeutil.StaticCallee(t.info, e)) {
		t.redirected = name
		args = slices.Insert(args, position, t.expand("$eval"))
	}
	if e.Ellipsis.IsValid() {
		args[len(args)-1] += "..."
	}
	return t.plain(e.Fun) + "(" + strings.Join(args, ", ") + ")"
}

// generic strips the type arguments from a function.
func generic(fun ast.Expr) ast.Expr {
	switch e := ast.Unparen(fun).(type) {
	case *ast.IndexExpr:
		return ast.Unparen(e.X)
	case *ast.IndexListExpr:
		return ast.Unparen(e.X)
	}
	return ast.Unparen(fun)
}

// calleeName returns the name in a call of a declared function, and how many arguments come before its
// parameters, which is one in T.Method(receiver). No argument can be added to one that has several values.
func calleeName(info *types.Info, e *ast.CallExpr) (name *ast.Ident, position int, ok bool) {
	switch fun := generic(e.Fun).(type) {
	case *ast.Ident:
		name = fun
	case *ast.SelectorExpr:
		name = fun.Sel
		if s := info.Selections[fun]; s != nil && s.Kind() == types.MethodExpr {
			position = 1
		}
	}
	if len(e.Args) == 1 {
		if _, several := info.TypeOf(e.Args[0]).(*types.Tuple); several {
			return nil, 0, false
		}
	}
	return name, position, name != nil
}

// location translates one of a modifies, to a call that adds it to the frame.
func (t translator) location(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		if owner := t.info.Types[e.X]; owner.IsType() {
			i := slices.Index(slices.Collect(owner.Type.Underlying().(*types.Struct).Fields()), t.info.Uses[e.Sel].(*types.Var))
			return t.expand("$frame.Field((*%s)(nil), %d)", types.ExprString(e.X), i)
		}
	case *ast.SliceExpr:
		if _, whole := memory.Under(t.info.TypeOf(e.X)).(*types.Map); whole {
			return t.expand("$frame.Entries(%s)", t.plain(e.X))
		}
		return t.expand("$frame.Elements(%s)", t.plain(e))
	case *ast.IndexExpr:
		if m, ok := memory.Under(t.info.TypeOf(e.X)).(*types.Map); ok {
			return t.expand("$frame.Entries(%s, %s(%s))", t.plain(e.X), t.typeName(m.Key()), t.as(e.Index, m.Key()))
		}
	}
	return t.expand("$frame.Target(&%s)", t.plain(e))
}

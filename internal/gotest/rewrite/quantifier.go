package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pleat/pleat/transform/golang/annotation"
)

// quantifier translates a forall or an exists, together with any of its own kind directly inside it.
func (t translator) quantifier(e *ast.CallExpr) string {
	form := t.annotations.Form(e)
	var vars []*types.Var
	var body ast.Expr
	for inner := e; inner != nil && t.annotations.Form(inner) == form; inner, _ = ast.Unparen(body).(*ast.CallExpr) {
		var more []*types.Var
		more, body = t.annotations.Bound(inner)
		vars = append(vars, more...)
	}
	var declarations, pointers []string
	for _, v := range vars {
		t.renamed[v] = t.fresh(v.Name())
		declarations = append(declarations, "var "+t.renamed[v]+" "+t.typeName(v.Type()))
		pointers = append(pointers, "&"+t.renamed[v])
	}
	method := "Forall"
	if form == annotation.Exists {
		method = "Exists"
	}
	return t.expand("func() bool { %s; return $eval.Over(%s)%s.%s(func() bool { return %s }) }()",
		strings.Join(declarations, "; "), strings.Join(pointers, ", "), t.guards(body, form == annotation.Exists, vars), method, t.condition(body))
}

// guards returns the calls that tell a quantifier what must be so for e to have a value.
func (t translator) guards(e ast.Expr, value bool, vars []*types.Var) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return t.guards(e.X, !value, vars)
	case *ast.BinaryExpr:
		switch {
		case e.Op == token.LAND && value || e.Op == token.LOR && !value:
			return t.guards(e.X, value, vars) + t.guards(e.Y, value, vars)
		case t.integral(e.X) && t.integral(e.Y):
			return t.comparison(e, value, vars)
		}
	case *ast.CallExpr:
		if value {
			return t.keys(e, vars)
		}
	}
	return ""
}

// keys returns the guard of has(m, k) or old(has(m, k)), where k is bound.
func (t translator) keys(e *ast.CallExpr, vars []*types.Var) string {
	has, old := e, t.annotations.Form(e) == annotation.Old
	if old {
		has, _ = ast.Unparen(e.Args[0]).(*ast.CallExpr)
	}
	if t.annotations.Form(has) != annotation.Has {
		return ""
	}
	name, _ := ast.Unparen(has.Args[1]).(*ast.Ident)
	i := slices.IndexFunc(vars, func(v *types.Var) bool { return v == t.info.Uses[name] })
	if i < 0 || t.degree(has.Args[0], vars[i:]) > 0 {
		return ""
	}
	keys := func(t translator) string { return t.expand("$check.KeysOf(%s)", t.plain(has.Args[0])) }
	text := keys(t)
	if old {
		text = t.old(t.expand("$check.Keys"), keys)
	}
	return t.expand(".Among(%d, func() $check.Keys { return %s })", i, text)
}

func (t translator) comparison(e *ast.BinaryExpr, value bool, vars []*types.Var) string {
	from := 0
	for max(t.degree(e.X, vars[from:]), t.degree(e.Y, vars[from:])) > 1 {
		from++
	}
	if from == len(vars) {
		return ""
	}
	atMost := func(x, y ast.Expr, gap int) string {
		return t.expand(`.Guard(%d, func() $check.Int { return %s.Op("-", %s).Op("+", $check.Of(%d)) })`, from, t.exact(x), t.exact(y), gap)
	}
	op := e.Op
	if !value {
		op = map[token.Token]token.Token{token.LSS: token.GEQ, token.LEQ: token.GTR, token.GTR: token.LEQ, token.GEQ: token.LSS, token.NEQ: token.EQL}[op]
	}
	switch op {
	case token.LSS:
		return atMost(e.X, e.Y, 1)
	case token.LEQ:
		return atMost(e.X, e.Y, 0)
	case token.GTR:
		return atMost(e.Y, e.X, 1)
	case token.GEQ:
		return atMost(e.Y, e.X, 0)
	case token.EQL:
		return atMost(e.X, e.Y, 0) + atMost(e.Y, e.X, 0)
	}
	return ""
}

// degree returns 0 if e has none of some variables, 1 if it is linear in them, and otherwise more.
func (t translator) degree(e ast.Expr, vars []*types.Var) int {
	bound := func(node ast.Node) bool {
		name, _ := node.(*ast.Ident)
		v, _ := t.info.Uses[name].(*types.Var)
		return slices.Contains(vars, v)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if bound(e) {
			return 1
		}
	case *ast.UnaryExpr:
		return t.degree(e.X, vars)
	case *ast.BinaryExpr:
		switch e.Op {
		case token.ADD, token.SUB:
			return max(t.degree(e.X, vars), t.degree(e.Y, vars))
		case token.MUL:
			return t.degree(e.X, vars) + t.degree(e.Y, vars)
		}
	}
	if slices.ContainsFunc(slices.Collect(ast.Preorder(e)), bound) {
		return 2
	}
	return 0
}

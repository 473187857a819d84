package annotation

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func within(n ast.Node, at token.Pos) bool { return n.Pos() <= at && at < n.End() }

// path returns the nodes in which a note lies, from its declaration inwards.
func (n *note) path() (path []ast.Node) {
	for _, decl := range n.file.Decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			_, comment := node.(*ast.CommentGroup)
			if node == nil || comment || !within(node, n.at) {
				return false
			}
			path = append(path, node)
			return true
		})
	}
	return path
}

// documented returns the function in whose doc comment n is.
func (r *reader) documented(n *note) *ast.FuncDecl {
	for _, decl := range n.file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Doc == n.group {
			return f
		}
	}
	r.fail(n.at, "%s belongs in the comment just above a function, with no blank line between them", n.keyword)
	return nil
}

func (r *reader) function(decl *ast.FuncDecl) *Function {
	object := r.info.Defs[decl.Name].(*types.Func)
	if r.functions[object] == nil {
		r.functions[object] = &Function{}
	}
	return r.functions[object]
}

// declare takes in the annotations that have no expression.
func (r *reader) declare(n *note) {
	switch n.keyword {
	case "pure", "pending", "trusted", "nooverflow":
		f := r.function(r.documented(n))
		if len(n.words) > 0 {
			r.fail(n.words[0].at, "nothing may follow %s on its line", n.keyword)
		}
		*map[string]*bool{"pure": &f.Pure, "pending": &f.Pending, "trusted": &f.Trusted, "nooverflow": &f.NoOverflow}[n.keyword] = true
		if f.Pending && f.Trusted {
			r.fail(n.at, "a function is pending or trusted, not both")
		}
	case "theory":
		r.atTopLevel(n)
		r.openTheory(n)
	}
}

func (r *reader) atTopLevel(n *note) {
	if len(n.path()) > 0 {
		r.fail(n.at, "%s belongs to the package: write it outside any declaration", n.keyword)
	}
}

// attach takes in the annotations that have one.
func (r *reader) attach(n *note) {
	switch path := n.path(); {
	case n.keyword == "assume":
		r.attachRule(n)
	case n.keyword == "assert" || n.keyword == "invariant" || n.keyword == "decreases" && len(path) > 0:
		r.attachToStatement(n, path)
	case slices.Contains([]string{"requires", "ensures", "modifies", "decreases", "pure"}, n.keyword):
		r.attachToFunction(n, r.documented(n))
	}
}

func (r *reader) attachRule(n *note) {
	r.atTopLevel(n)
	if len(n.words) < 2 || n.words[0].kind != token.IDENT || n.words[1].text != ":" {
		r.fail(n.at, "expected assume NAME: E")
	}
	name := n.words[0]
	if slices.ContainsFunc(r.own.Rules, func(rule Rule) bool { return rule.Name == name.text }) {
		r.fail(name.at, "there is already a rule named %s", name.text)
	}
	c := r.only(place{note: n, scope: r.info.Scopes[n.file]}, r.parse(n.words[1], n.words[2:]))
	c.condition(c.root)
	r.own.Rules = append(r.own.Rules, Rule{name.text, c.clause(c.root)})
}

func (r *reader) attachToFunction(n *note, decl *ast.FuncDecl) {
	f := r.function(decl)
	signature := r.info.Defs[decl.Name].Type().(*types.Signature)
	at := place{note: n, scope: r.info.Scopes[decl.Type], pos: decl.End(), signature: signature}
	if decl.Body != nil {
		at.pos = decl.Body.Lbrace
	}
	switch n.keyword {
	case "pure":
		for _, v := range signatureVariables(signature) {
			if f.Unwritten() && !plain(v.Type()) {
				r.fail(v.Pos(), "a pure function that is pending or trusted takes and returns plain types, with no pointer, slice or map")
			}
		}
	case "requires":
		f.Requires = append(f.Requires, r.conjuncts(at)...)
	case "ensures":
		f.Ensures = append(f.Ensures, r.conjuncts(at)...)
	case "decreases":
		f.Decreases = r.measure(at, f.Decreases)
	case "modifies":
		f.Framed = true
		if len(n.words) == 1 && n.words[0].text == "nothing" {
			return
		}
		if f.Pure {
			r.fail(n.at, "a pure function modifies nothing")
		}
		for _, t := range r.parse(n.first(), n.words) {
			c := r.checker(at, t)
			c.location(ast.Unparen(t.root))
			f.Modifies = append(f.Modifies, c.clause(ast.Unparen(t.root)))
		}
	}
}

func (n *note) first() word { return word{token.IDENT, n.keyword, n.at} }

func (r *reader) attachToStatement(n *note, path []ast.Node) {
	var decl *ast.FuncDecl
	if len(path) > 0 {
		decl, _ = path[0].(*ast.FuncDecl)
	}
	if decl == nil || decl.Body == nil || !within(decl.Body, n.at) {
		r.fail(n.at, "%s belongs in the body of a function", n.keyword)
	}
	if slices.ContainsFunc(path, func(node ast.Node) bool { _, ok := node.(*ast.FuncLit); return ok }) {
		r.fail(n.at, "a function literal cannot have annotations")
	}
	f := r.function(decl)
	next, scope := r.gap(n, path)
	at := place{note: n, scope: scope, pos: n.at, signature: r.info.Defs[decl.Name].Type().(*types.Signature)}
	if n.keyword == "assert" {
		for _, c := range r.conjuncts(at) {
			f.Asserts = append(f.Asserts, &Assert{c, n.comment.Slash})
		}
		return
	}
	stmt, body := loopIn(next)
	if stmt == nil {
		r.fail(n.at, "%s belongs just above a for statement; elsewhere, write assert", n.keyword)
	}
	if len(f.Loops) == 0 || f.Loops[len(f.Loops)-1].Stmt != stmt {
		f.Loops = append(f.Loops, &Loop{Stmt: stmt, Body: body})
	}
	loop := f.Loops[len(f.Loops)-1]
	at.scope, at.pos = r.info.Scopes[stmt], body.Lbrace
	if n.keyword == "invariant" {
		loop.Invariants = append(loop.Invariants, r.conjuncts(at)...)
	} else {
		loop.Decreases = r.measure(at, loop.Decreases)
	}
}

// gap makes sure that n lies between statements. It returns the next one, if there is one, and the scope there.
func (r *reader) gap(n *note, path []ast.Node) (next ast.Stmt, scope *types.Scope) {
	// A comment after a case's last statement is outside that case's node.
	if block, ok := path[len(path)-1].(*ast.BlockStmt); ok {
		if i := following(block.List, n.at); i > 0 && isCase(block.List[i-1]) {
			path = append(path, block.List[i-1])
		}
	}
	var list []ast.Stmt
	between := false
	switch node := path[len(path)-1].(type) {
	case *ast.LabeledStmt:
		list, between = []ast.Stmt{node.Stmt}, true
	case *ast.CaseClause:
		list, between = node.Body, node.Colon < n.at
	case *ast.CommClause:
		list, between = node.Body, node.Colon < n.at
	case *ast.BlockStmt:
		switch path[len(path)-2].(type) {
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		default:
			list, between = node.List, true
		}
	}
	if !between {
		r.fail(n.at, "%s belongs between two statements", n.keyword)
	}
	if i := following(list, n.at); i < len(list) {
		next = list[i]
	}
	scope = r.info.Scopes[path[0].(*ast.FuncDecl).Type]
	for _, node := range path {
		if r.info.Scopes[node] != nil {
			scope = r.info.Scopes[node]
		}
	}
	return next, scope
}

// following returns the index of the first statement after a position.
func following(list []ast.Stmt, at token.Pos) int {
	i, _ := slices.BinarySearchFunc(list, at, func(s ast.Stmt, at token.Pos) int { return int(s.Pos() - at) })
	return i
}

func isCase(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

// loopIn returns s if it is a for statement, with any labels passed over, and its body.
func loopIn(s ast.Stmt) (ast.Stmt, *ast.BlockStmt) {
	switch s := s.(type) {
	case *ast.LabeledStmt:
		return loopIn(s.Stmt)
	case *ast.ForStmt:
		return s, s.Body
	case *ast.RangeStmt:
		return s, s.Body
	}
	return nil, nil
}

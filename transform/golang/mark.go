package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// The prelude has the conversions that need a loop, and the function whose calls
// mark the places of annotations, so that go/ssa carries those into its blocks.
const prelude = `package prelude

func mark(number int) (always bool)

func runes(empty []rune, s string) []rune {
	for _, r := range s {
		empty = append(empty, r)
	}
	return empty
}

func text(runes []rune) (s string) {
	for _, r := range runes {
		s += string(r)
	}
	return s
}`

func (u *Unit) addPrelude() {
	file, _ := u.parse(u.Fset, "prelude", []byte(prelude))
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, _ := new(types.Config).Check("go/prelude", u.Fset, []*ast.File{file}, info)
	u.sources[pkg] = u.newSource(&packages.Package{Types: pkg, TypesInfo: info})
	u.prelude = u.code.CreatePackage(pkg, []*ast.File{file}, info, false)
}

// markName is what the calls of mark are written with. No function of the source can have it.
const markName = "·mark"

// isMarker reports whether a node is such a call, or a statement with only that.
func isMarker(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ExprStmt:
		return isMarker(n.X)
	case *ast.CallExpr:
		name, ok := n.Fun.(*ast.Ident)
		return ok && name.Name == markName
	}
	return false
}

// marker returns a call that does nothing but return true. Where a function is
// translated with its own annotations, the action is taken there.
func (u *Unit) marker(pkg *packages.Package, at token.Pos, action func(*frame)) ast.Expr {
	name, number := &ast.Ident{NamePos: at, Name: markName}, &ast.BasicLit{ValuePos: at, Kind: token.INT}
	call := &ast.CallExpr{Fun: name, Lparen: at, Args: []ast.Expr{number}, Rparen: at}
	info := pkg.TypesInfo
	info.Uses[name] = u.prelude.Func("mark").Object()
	info.Types[number] = types.TypeAndValue{Type: types.Typ[types.Int], Value: constant.MakeInt64(int64(len(u.marks)))}
	info.Types[call] = types.TypeAndValue{Type: types.Typ[types.Bool]}
	u.marks = append(u.marks, action)
	return call
}

// markLoop has an action taken before each test of a loop's condition. If
// there is none, as in a range loop, it is taken as each iteration starts.
func (u *Unit) markLoop(pkg *packages.Package, loop ast.Stmt, action func(*frame)) {
	var body *ast.BlockStmt
	switch loop := loop.(type) {
	case *ast.ForStmt:
		if loop.Cond != nil {
			loop.Cond = &ast.BinaryExpr{X: u.marker(pkg, loop.Cond.Pos(), action), Op: token.LAND, Y: loop.Cond}
			return
		}
		body = loop.Body
	case *ast.RangeStmt:
		body = loop.Body
	}
	body.List = slices.Insert(body.List, 0, ast.Stmt(&ast.ExprStmt{X: u.marker(pkg, body.Lbrace, action)}))
}

// mark has an action taken whenever control passes a position between statements, or at the start of one.
func (u *Unit) mark(pkg *packages.Package, body *ast.BlockStmt, at token.Pos, action func(*frame)) {
	list := &body.List
	enter := func(inner *[]ast.Stmt, after, until token.Pos) {
		if after < at && at <= until {
			list = inner
		}
	}
	ast.Inspect(body, func(n ast.Node) bool {
		block, ok := n.(*ast.BlockStmt)
		if !ok {
			return true
		}
		enter(&block.List, block.Lbrace, block.Rbrace)
		for _, s := range block.List {
			switch s := s.(type) {
			case *ast.CaseClause:
				enter(&s.Body, s.Colon, block.Rbrace)
			case *ast.CommClause:
				enter(&s.Body, s.Colon, block.Rbrace)
			}
		}
		return true
	})
	i := 0
	for ; i < len(*list) && (*list)[i].Pos() < at; i++ {
		if label, ok := (*list)[i].(*ast.LabeledStmt); ok && at <= unlabelled(label).Pos() {
			*list = slices.Insert(*list, i+1, detach(pkg.TypesInfo, label))
		}
	}
	*list = slices.Insert(*list, i, ast.Stmt(&ast.ExprStmt{X: u.marker(pkg, at, action)}))
}

func unlabelled(s ast.Stmt) ast.Stmt {
	if label, ok := s.(*ast.LabeledStmt); ok {
		return unlabelled(label.Stmt)
	}
	return s
}

// detach takes a label's statement from it. Each goto stays with the label, and
// each break and continue goes with the statement, under a new label.
func detach(info *types.Info, label *ast.LabeledStmt) ast.Stmt {
	s, old := label.Stmt, info.Defs[label.Label]
	label.Stmt = &ast.EmptyStmt{Semicolon: label.Colon, Implicit: true}
	name := &ast.Ident{NamePos: s.Pos(), Name: label.Label.Name + "·"}
	info.Defs[name] = types.NewLabel(s.Pos(), old.Pkg(), name.Name)
	detached := s
	ast.Inspect(s, func(n ast.Node) bool {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok != token.GOTO && info.Uses[branch.Label] == old {
			info.Uses[branch.Label] = info.Defs[name]
			detached = &ast.LabeledStmt{Label: name, Colon: s.Pos(), Stmt: s}
		}
		return true
	})
	return detached
}

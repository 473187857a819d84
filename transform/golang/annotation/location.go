package annotation

import (
	"go/ast"
	"go/types"
)

// location checks what a modifies lists.
func (c *checker) location(e ast.Expr) {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		if c.fieldOfType(e) {
			return
		}
	case *ast.SliceExpr:
		if isMap(c.value(e.X)) && e.Low == nil && e.High == nil {
			return
		}
	}
	t := c.value(e)
	_, sliced := e.(*ast.SliceExpr)
	if !(sliced && isSlice(t) || c.inMemory(e)) {
		c.fail(e.Pos(), "%s is not a location that a caller can see: write p.f, *p, s[i], s[i:j], m[k], m[:], T.f or a package variable", c.text(e))
	}
}

// fieldOfType checks e if it has the form T.f.
func (c *checker) fieldOfType(e *ast.SelectorExpr) bool {
	if name, ok := e.X.(*ast.Ident); ok {
		if _, imported := c.lookup(name).(*types.PkgName); imported {
			return false
		}
	}
	c.check(e.X)
	owner := c.Info.Types[e.X]
	if !owner.IsType() {
		return false
	}
	object, path, _ := types.LookupFieldOrMethod(owner.Type, true, c.pkg, e.Sel.Name)
	_, isStruct := owner.Type.Underlying().(*types.Struct)
	if _, ok := object.(*types.Var); !ok || !isStruct || len(path) != 1 {
		c.fail(e.Sel.Pos(), "%s declares no field %s", c.text(e.X), e.Sel.Name)
	}
	c.Info.Uses[e.Sel] = object
	return true
}

// inMemory reports whether e is a package variable, or is reached through a pointer, slice or map.
func (c *checker) inMemory(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return true
	case *ast.Ident:
		v, ok := c.Info.Uses[e].(*types.Var)
		return ok && v.Kind() == types.PackageVar
	case *ast.IndexExpr:
		t := c.Info.TypeOf(e.X)
		return isSlice(t) || isMap(t) || isPointer(t) || !is(t, types.IsString) && c.inElement(e.X)
	case *ast.SelectorExpr:
		selection := c.Info.Selections[e]
		if selection == nil {
			return c.inMemory(e.Sel)
		}
		return selection.Kind() == types.FieldVal && (selection.Indirect() || c.inElement(e.X))
	}
	return false
}

// inElement is like inMemory for the whole of which a location is a part. A map's values have no such parts.
func (c *checker) inElement(e ast.Expr) bool {
	index, ok := ast.Unparen(e).(*ast.IndexExpr)
	return c.inMemory(e) && !(ok && isMap(c.Info.TypeOf(index.X)))
}

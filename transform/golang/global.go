package golang

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A source is a package, and what its code does to package variables.
type source struct {
	*packages.Package
	exposed func() map[string]bool // the full names of those, of any package, that it assigns, slices or addresses
}

func (u *Unit) newSource(pkg *packages.Package) *source {
	return &source{pkg, sync.OnceValue(func() map[string]bool { return exposedBy(pkg, u.Annotations) })}
}

func exposedBy(pkg *packages.Package, notes *annotation.Set) map[string]bool {
	info, exposed := pkg.TypesInfo, map[string]bool{}
	is := func(e ast.Expr, test func(types.Type) bool) bool {
		return info.TypeOf(e) != nil && test(info.TypeOf(e).Underlying())
	}
	array := func(t types.Type) bool { _, ok := t.(*types.Array); return ok }
	pointer := func(t types.Type) bool { _, ok := t.(*types.Pointer); return ok }
	var expose func(ast.Expr)
	expose = func(e ast.Expr) {
		switch e := ast.Unparen(e).(type) {
		case *ast.Ident:
			if v, ok := info.Uses[e].(*types.Var); ok && v.Kind() == types.PackageVar {
				exposed[fullName(v)] = true
			}
		case *ast.SelectorExpr:
			if info.Selections[e] == nil {
				expose(e.Sel)
			} else if !is(e.X, pointer) {
				expose(e.X)
			}
		case *ast.IndexExpr:
			if is(e.X, array) {
				expose(e.X)
			}
		case *ast.SliceExpr:
			if is(e.X, array) {
				expose(e.X)
			}
		}
	}
	var listed []*annotation.Clause // by the modifies of functions that are not written
	for _, file := range pkg.Syntax {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if f, _ := info.Defs[n.Name].(*types.Func); notes.Of(f).Unwritten() {
					listed = append(listed, notes.Of(f).Modifies...)
				}
			case *ast.AssignStmt:
				for _, e := range n.Lhs {
					expose(e)
				}
			case *ast.IncDecStmt:
				expose(n.X)
			case *ast.RangeStmt:
				expose(n.Key)
				expose(n.Value)
			case *ast.UnaryExpr:
				if n.Op == token.AND {
					expose(n.X)
				}
			case *ast.SliceExpr:
				expose(n)
			case *ast.SelectorExpr:
				if s := info.Selections[n]; s != nil && s.Kind() == types.MethodVal && pointer(s.Obj().(*types.Func).Signature().Recv().Type().Underlying()) {
					expose(n)
				}
			}
		}
	}
	info = notes.Info
	for _, c := range listed {
		expose(c.Expr)
	}
	return exposed
}

func fullName(v *types.Var) string { return v.Pkg().Path() + "." + v.Name() }

// exposes reports whether any loaded code may change a package variable. Each unit has its own copy of a package, so it goes by names.
func (p *Program) exposes(v *types.Var) bool {
	isHome := func(pkg *types.Package) bool { return pkg.Path() == v.Pkg().Path() }
	for _, u := range p.Units {
		for _, pkg := range u.Packages {
			sees := pkg.Types == v.Pkg() || v.Exported() && slices.ContainsFunc(pkg.Types.Imports(), isHome)
			if sees && (pkg.PkgPath == runtime || u.sources[pkg.Types].exposed()[fullName(v)]) {
				return true
			}
		}
	}
	return false
}

// fixed returns the value of a package variable that is set from a literal and keeps it. Otherwise it returns nil.
func (t *translator) fixed(v *types.Var) *logic.Expr {
	if value, known := t.globals[v]; known {
		return value
	}
	t.globals[v] = nil
	defer func() { t.claim.Globals = append(t.claim.Globals, Global{v, t.globals[v]}) }()
	if t.unit.program.exposes(v) {
		return nil
	}
	home := t.unit.sources[v.Pkg()]
	for _, initial := range home.TypesInfo.InitOrder {
		if len(initial.Lhs) == 1 && initial.Lhs[0] == v {
			t.globals[v] = t.literal(home.TypesInfo, initial.Rhs, v.Type(), fullName(v))
		}
	}
	return t.globals[v]
}

// literal returns the value of e as one of some type, or nil if e is no literal. What it points to
// is at a location with the given name, and may hold anything.
func (t *translator) literal(info *types.Info, e ast.Expr, of types.Type, name string) *logic.Expr {
	t.tick()
	e = ast.Unparen(e)
	sort, target := memory.SortOf(of), memory.Static(t.b, "&"+name)
	switch {
	case info.Types[e].IsNil():
		return t.zero(of)
	case info.Types[e].Value != nil:
		return t.constant(info.Types[e].Value, of)
	case memory.IsError(of):
		call, ok := e.(*ast.CallExpr)
		if ok && typeutil.StaticCallee(info, call) != nil && typeutil.StaticCallee(info, call).FullName() == NewError {
			return memory.Static(t.b, name)
		}
		return nil
	}
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = ast.Unparen(address.X)
	}
	composite, ok := e.(*ast.CompositeLit)
	if !ok {
		return nil
	}
	switch u := of.Underlying().(type) {
	case *types.Pointer:
		return t.layout.Deref(target, u.Elem()).Pointer()
	case *types.Map:
		return target
	case *types.Slice:
		n := t.b.Int(slices.Max(append(slices.Collect(maps.Keys(indexed(info, composite))), -1)) + 1)
		return t.b.Record(sort, target, t.b.Int(0), n, n)
	case *types.Array:
		array, elements := t.zero(of), indexed(info, composite)
		for _, i := range slices.Sorted(maps.Keys(elements)) {
			element := t.literal(info, elements[i], u.Elem(), fmt.Sprintf("%s[%d]", name, i))
			if element == nil {
				return nil
			}
			array = array.Store(t.b.Int(i), element)
		}
		return array
	case *types.Struct:
		fields := t.zero(of).Fields()
		for i, element := range composite.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				i = slices.IndexFunc(sort.Fields, func(f logic.Field) bool { return f.Name == pair.Key.(*ast.Ident).Name })
				element = pair.Value
			}
			if i < 0 {
				return nil
			}
			if fields[i] = t.literal(info, element, u.Field(i).Type(), name+"."+u.Field(i).Name()); fields[i] == nil {
				return nil
			}
		}
		return t.b.Record(sort, fields...)
	}
	return nil
}

// indexed returns the elements of the literal of an array or a slice.
func indexed(info *types.Info, literal *ast.CompositeLit) map[int64]ast.Expr {
	elements, i := map[int64]ast.Expr{}, int64(0)
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			i, _ = constant.Int64Val(constant.ToInt(info.Types[pair.Key].Value))
			element = pair.Value
		}
		elements[i] = element
		i++
	}
	return elements
}

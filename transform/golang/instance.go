package golang

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// instance returns a type of an annotation as it is in the scene's instance of a generic function.
func (s scene) instance(t types.Type) types.Type {
	if s.function == nil || len(s.function.code.TypeArgs()) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return s.function.code.TypeArgs()[t.Index()]
	case *types.Pointer:
		return types.NewPointer(s.instance(t.Elem()))
	case *types.Slice:
		return types.NewSlice(s.instance(t.Elem()))
	case *types.Array:
		return types.NewArray(s.instance(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(s.instance(t.Key()), s.instance(t.Elem()))
	case *types.Struct:
		var fields []*types.Var
		for f := range t.Fields() {
			fields = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), s.instance(f.Type()), f.Embedded()))
		}
		return types.NewStruct(fields, nil)
	case *types.Named:
		var arguments []types.Type
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, s.instance(argument))
		}
		if arguments != nil {
			named, _ := types.Instantiate(nil, t.Origin(), arguments, false) // only a check can fail
			return named
		}
	}
	return t
}

// instance returns a function with its type arguments, or a method with its receiver's. It is nil if there is none.
func (u *Unit) instance(object *types.Func, receiver types.Type, arguments []types.Type) *Function {
	if receiver != nil {
		named := types.Unalias(cmp.Or(pointerTo(receiver), receiver)).(*types.Named)
		arguments = slices.Collect(named.TypeArgs().Types())
	}
	u.building.Lock()
	defer u.building.Unlock()
	code := u.code.FuncValue(object)
	switch {
	case unlike(code.TypeParams(), arguments) == nil:
	case receiver != nil:
		code = u.code.MethodValue(types.NewMethodSet(receiver).Lookup(object.Pkg(), object.Name()))
	default:
		code = u.instantiate(object, arguments)
	}
	if code == nil || isWrapper(code) {
		return nil
	}
	return u.function(code)
}

// instantiate has go/ssa make an instance, which it does only for code that names one.
func (u *Unit) instantiate(object *types.Func, arguments []types.Type) *ssa.Function {
	pkg := types.NewPackage("go/instance", "instance")
	pkg.Scope().Insert(object)
	text := "package instance; func _get() interface{} { return " + object.Name() + "["
	for i, argument := range arguments {
		name := types.NewTypeName(token.NoPos, nil, fmt.Sprint("_", i), argument)
		pkg.Scope().Insert(name)
		text += name.Name() + ","
	}
	file, _ := u.parse(u.Fset, "instance", []byte(text+"] }"))
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	if types.NewChecker(nil, u.Fset, pkg, info).Files([]*ast.File{file}) != nil {
		return nil
	}
	code := u.code.CreatePackage(pkg, []*ast.File{file}, info, false)
	code.Build()
	for _, instruction := range code.Func("_get").Blocks[0].Instrs {
		if boxed, ok := instruction.(*ssa.MakeInterface); ok {
			return boxed.X.(*ssa.Function)
		}
	}
	return nil
}

package golang

import (
	"go/ast"
	"go/types"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/golang/annotation"
)

// A Function is a declared function or method, or an instance of a generic one.
type Function struct {
	Name, Package string // Func or Type.Method, and the import path
	Pos           syntax.Pos
	Pending       bool

	Unit        *Unit
	Object      *types.Func      // as it is declared
	Signature   *types.Signature // of the instance
	Decl        *ast.FuncDecl
	Annotations *annotation.Function

	id            string
	source        *source
	code          *ssa.Function
	flow          func() *flow
	needsReceiver func() bool
}

// ID returns a name that no other function of the unit has.
func (f *Function) ID() string { return f.id }

// Parameters returns the receiver, if there is one, and then the parameters.
func (f *Function) Parameters() (vars []*types.Var) {
	if f.Signature.Recv() != nil {
		vars = append(vars, f.Signature.Recv())
	}
	for v := range f.Signature.Params().Variables() {
		vars = append(vars, v)
	}
	return vars
}

// hasBody reports whether what f does is written in Go. The standard library's
// internal packages give a lone panic to functions whose calls the compiler replaces.
func (f *Function) hasBody() bool {
	body := f.Decl.Body
	if body == nil || f.source.Module != nil || !strings.Contains(f.Package, "internal/") || len(body.List) != 1 {
		return body != nil
	}
	return !strings.HasPrefix(f.Unit.quote(body.List[0]), "panic(")
}

// FunctionOf returns a function that the unit declares.
func (u *Unit) FunctionOf(object *types.Func) *Function { return u.instance(object, nil, nil) }

// function returns the one Function for some code that has a declaration.
func (u *Unit) function(code *ssa.Function) *Function {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.functions[code] != nil {
		return u.functions[code]
	}
	declared := code
	if code.Origin() != nil {
		declared = code.Origin()
	}
	object := declared.Object().(*types.Func)
	f := &Function{
		Name: declared.Name(), Package: object.Pkg().Path(), Pos: u.Position(object.Pos()),
		Unit: u, Object: object, Signature: code.Signature, Decl: code.Syntax().(*ast.FuncDecl),
		Annotations: u.Annotations.Of(object), id: code.String(), source: u.sources[object.Pkg()], code: code,
	}
	f.Pending = f.Annotations.Pending
	if receiver := object.Signature().Recv(); receiver != nil {
		t := types.Unalias(receiver.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		f.Name = t.(*types.Named).Obj().Name() + "." + f.Name
	}
	for u.ids[f.id] { // two local types may have one name
		f.id += "'"
	}
	f.needsReceiver = sync.OnceValue(f.neverComparesReceiver)
	f.flow = sync.OnceValue(func() *flow {
		u.building.Lock()
		defer u.building.Unlock()
		declared.Pkg.Build()
		return newFlow(f)
	})
	u.functions[code], u.ids[f.id] = f, true
	return f
}

package example

import (
	"go/types"
	"slices"

	"github.com/pleat/pleat/internal/gotest/scope"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A world is the package in which a test is written, and the instance of a generic function that it calls.
type world struct {
	pkg       *types.Package
	arguments map[*types.TypeParam]types.Type
}

// instantiate replaces the type parameters in t.
func (w *world) instantiate(t types.Type) types.Type {
	p, ok := types.Unalias(t).(*types.TypeParam)
	if !ok {
		return mapParts(t, w.instantiate)
	}
	argument, begun := w.arguments[p]
	switch {
	case begun && argument == nil:
		refuse("no simple type meets the constraint of %v", p)
	case !begun:
		w.arguments[p] = nil
		w.arguments[p] = w.argumentFor(p)
	}
	return w.arguments[p]
}

func (w *world) argumentFor(p *types.TypeParam) types.Type {
	constraint := p.Constraint().Underlying().(*types.Interface)
	if core := memory.Under(p); core != p && constraint.NumMethods() == 0 {
		return w.instantiate(core)
	}
	candidates := append([]types.Type{types.Typ[types.Int], types.Typ[types.String]}, terms(constraint)...)
	if constraint.IsMethodSet() {
		candidates = append(candidates, p.Constraint())
	}
	for _, name := range w.pkg.Scope().Names() {
		if named, ok := w.pkg.Scope().Lookup(name).(*types.TypeName); ok && !named.IsAlias() {
			if t := named.Type().(*types.Named); t.TypeParams() == nil && !types.IsInterface(t) {
				candidates = append(candidates, t, types.NewPointer(t))
			}
		}
	}
	i := slices.IndexFunc(candidates, func(t types.Type) bool { return types.Satisfies(t, constraint) })
	if i < 0 {
		refuse("no simple type meets the constraint of %v", p)
	}
	return w.instantiate(candidates[i])
}

// terms returns the types that a constraint lists.
func terms(constraint types.Type) (listed []types.Type) {
	switch c := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range c.EmbeddedTypes() {
			listed = append(listed, terms(embedded)...)
		}
	case *types.Union:
		for t := range c.Terms() {
			listed = append(listed, terms(t.Type())...)
		}
	default:
		listed = append(listed, constraint)
	}
	return listed
}

// mapParts returns t with f applied to the types of which it is written. Where nothing changes, it is t itself.
func mapParts(t types.Type, f func(types.Type) types.Type) types.Type {
	t = types.Unalias(t)
	changed := false
	part := func(t types.Type) types.Type {
		u := f(t)
		changed = changed || u != types.Unalias(t)
		return u
	}
	tuple := func(t *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range t.Variables() {
			vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), part(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	var mapped types.Type
	switch t := t.(type) {
	case *types.Pointer:
		mapped = types.NewPointer(part(t.Elem()))
	case *types.Slice:
		mapped = types.NewSlice(part(t.Elem()))
	case *types.Array:
		mapped = types.NewArray(part(t.Elem()), t.Len())
	case *types.Chan:
		mapped = types.NewChan(t.Dir(), part(t.Elem()))
	case *types.Map:
		mapped = types.NewMap(part(t.Key()), part(t.Elem()))
	case *types.Signature:
		mapped = types.NewSignatureType(nil, nil, nil, tuple(t.Params()), tuple(t.Results()), t.Variadic())
	case *types.Struct:
		var fields []*types.Var
		var tags []string
		for f := range t.Fields() {
			u := part(f.Type())
			tags = append(tags, t.Tag(len(fields)))
			fields = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), u, f.Embedded() && u == types.Unalias(f.Type())))
		}
		mapped = types.NewStruct(fields, tags)
	case *types.Named:
		var arguments []types.Type
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, part(argument))
		}
		if changed {
			mapped, _ = types.Instantiate(nil, t.Origin(), arguments, false) // it fails only if it validates
		}
	}
	if !changed {
		return t
	}
	return mapped
}

// A speller writes types in the test's package. For one that cannot be named there it declares a
// mirror: a type with the same layout, whose fields the test may set.
type speller struct {
	pkg        *types.Package
	lenient    bool // anything may be named, as in a message
	imported   func(*types.Package) string
	mirrorName func(hint string) string

	mirrors []mirror
}

type mirror struct{ original, copy *types.Named }

func (s *speller) visible(o types.Object) bool {
	return s.lenient || o.Pkg() == nil || o.Pkg() == s.pkg || o.Exported()
}

// exact reports whether t itself can be written.
func (s *speller) exact(t types.Type) bool { return s.lenient || scope.Nameable(t, s.pkg) }

// spell returns t, or a type with its layout that can be written.
func (s *speller) spell(t types.Type) types.Type {
	t = types.Unalias(t)
	if s.exact(t) {
		return t
	}
	switch t := t.(type) {
	case *types.Named:
		i := slices.IndexFunc(s.mirrors, func(m mirror) bool { return types.Identical(m.original, t) })
		if i < 0 {
			i = len(s.mirrors)
			named := types.NewNamed(types.NewTypeName(0, s.pkg, s.mirrorName(t.Obj().Name()), nil), nil, nil)
			s.mirrors = append(s.mirrors, mirror{t, named})
			named.SetUnderlying(s.spell(t.Underlying()))
		}
		return s.mirrors[i].copy
	case *types.Struct:
		var fields []*types.Var
		for f := range t.Fields() {
			fields = append(fields, types.NewField(0, s.pkg, f.Name(), s.spell(f.Type()), false))
		}
		return types.NewStruct(fields, nil)
	case *types.Interface:
		return types.Universe.Lookup("error").Type() // it stays nil, so any two words will do
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, nil, nil, false)
	}
	return mapParts(t, s.spell)
}

func (s *speller) text(t types.Type) string {
	return types.TypeString(s.spell(t), func(p *types.Package) string {
		if p == s.pkg {
			return ""
		}
		return s.imported(p)
	})
}

// open reports whether a field of a struct can be named, with a value of the type that [speller.spell] gives.
func (s *speller) open(t types.Type, field int64) bool {
	f := t.Underlying().(*types.Struct).Field(int(field))
	return !s.exact(t) || s.visible(f) && s.exact(f.Type())
}

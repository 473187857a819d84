// Package scope says what Go text that is added to a package may name, and finds it new names.
package scope

import (
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Importable reports whether Go lets the package from import another.
func Importable(p, from *types.Package) bool {
	path := "/" + p.Path() + "/"
	i := strings.LastIndex(path, "/internal/")
	switch {
	case p == from:
		return true
	case i == 0 || strings.HasPrefix(path, "/vendor/"): // it is the standard library's own
		return slices.Contains(from.Imports(), p) || standard(from) && !strings.Contains(path[1:], "/internal/")
	}
	return p.Name() != "main" && (i < 0 || strings.HasPrefix("/"+from.Path()+"/", path[:i+1]))
}

// standard reports whether p seems to be in the standard library: it imports one of that's internal packages, as no other may.
func standard(p *types.Package) bool {
	return slices.ContainsFunc(p.Imports(), func(q *types.Package) bool { return strings.HasPrefix(q.Path(), "internal/") })
}

// Nameable reports whether a type can be written in a package. A local type or a type parameter is taken to be in scope.
func Nameable(t types.Type, in *types.Package) bool {
	visible := func(o types.Object) bool { return o.Pkg() == nil || o.Pkg() == in || o.Exported() }
	for part := range Parts(t) {
		switch part := part.(type) {
		case *types.Named:
			o := part.Obj()
			if !visible(o) || o.Pkg() != nil && o.Pkg() != in && (o.Parent() != o.Pkg().Scope() || !Importable(o.Pkg(), in)) {
				return false
			}
		case *types.Struct:
			if slices.ContainsFunc(slices.Collect(part.Fields()), func(f *types.Var) bool { return !visible(f) }) {
				return false
			}
		case *types.Interface:
			if slices.ContainsFunc(slices.Collect(part.ExplicitMethods()), func(f *types.Func) bool { return !visible(f) }) {
				return false
			}
		case *types.Alias:
			if o := part.Obj(); !visible(o) || o.Pkg() != nil && !Importable(o.Pkg(), in) {
				return false
			}
		}
	}
	return true
}

// Parts yields a type and all those that its text has.
func Parts(t types.Type) iter.Seq[types.Type] {
	return func(yield func(types.Type) bool) {
		for rest := []types.Type{t}; len(rest) > 0 && yield(rest[0]); rest = rest[1:] {
			switch t := rest[0].(type) {
			case *types.Map:
				rest = append(rest, t.Key(), t.Elem())
			case interface{ Elem() types.Type }:
				rest = append(rest, t.Elem())
			case interface{ TypeArgs() *types.TypeList }:
				rest = slices.AppendSeq(rest, t.TypeArgs().Types())
			case *types.Signature:
				rest = append(rest, t.Params(), t.Results())
			case *types.Tuple:
				for v := range t.Variables() {
					rest = append(rest, v.Type())
				}
			case *types.Struct:
				for f := range t.Fields() {
					rest = append(rest, f.Type())
				}
			case *types.Interface:
				rest = slices.AppendSeq(rest, t.EmbeddedTypes())
				for m := range t.ExplicitMethods() {
					rest = append(rest, m.Type())
				}
			}
		}
	}
}

// Names gives out the identifiers of one file.
type Names struct {
	taken   func(string) bool
	given   map[string]bool
	imports map[string]imported // by path
}

type imported struct{ name, hint string }

// NewNames returns names that avoid those that are taken.
func NewNames(taken func(name string) bool) *Names {
	return &Names{taken, map[string]bool{}, map[string]imported{}}
}

// Fresh returns the hint, with a number after it if that is needed to make it new.
func (n *Names) Fresh(hint string) string {
	name := hint
	for i := 2; n.given[name] || n.taken(name) || !token.IsIdentifier(name) || name == "_"; i++ {
		name = hint + strconv.Itoa(i)
	}
	n.given[name] = true
	return name
}

// Import returns the name by which the file knows a package. It is made from the hint at first.
func (n *Names) Import(path, hint string) string {
	path = strings.TrimPrefix(path, "vendor/")
	if n.imports[path].name == "" {
		n.imports[path] = imported{n.Fresh(hint), hint}
	}
	return n.imports[path].name
}

// Imports returns the file's import specifications, in order. A name is left out if both the hint and the path suggest it.
func (n *Names) Imports() (specs []string) {
	for _, path := range slices.Sorted(maps.Keys(n.imports)) {
		spec := strconv.Quote(path)
		if i := n.imports[path]; i.name != i.hint || !strings.HasSuffix("/"+path, "/"+i.name) {
			spec = i.name + " " + spec
		}
		specs = append(specs, spec)
	}
	return specs
}

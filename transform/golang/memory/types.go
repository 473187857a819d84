package memory

import (
	"crypto/sha256"
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// Under returns the underlying type. For a type parameter it is the one that its
// constraint demands, as in S ~[]E, or else the parameter itself. That is
// so too for an array or a struct, which might hold the parameter.
func Under(t types.Type) types.Type {
	p, ok := types.Unalias(t).(*types.TypeParam)
	if !ok {
		return t.Underlying()
	}
	permitted := underlyings(p.Constraint())
	if len(permitted) == 0 || slices.ContainsFunc(permitted, func(u types.Type) bool { return !types.Identical(u, permitted[0]) }) {
		return p
	}
	switch permitted[0].(type) {
	case *types.Array, *types.Struct:
		return p
	}
	return permitted[0]
}

// underlyings returns a list with each underlying type that a constraint permits, or nil for any.
func underlyings(constraint types.Type) (list []types.Type) {
	switch c := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range c.EmbeddedTypes() {
			others := underlyings(embedded)
			if list == nil {
				list = others
			}
			list = slices.DeleteFunc(list, func(u types.Type) bool {
				return others != nil && !slices.ContainsFunc(others, func(v types.Type) bool { return types.Identical(u, v) })
			})
		}
	case *types.Union:
		for term := range c.Terms() {
			others := underlyings(term.Type())
			if others == nil {
				return nil
			}
			list = append(list, others...)
		}
	default:
		return []types.Type{c}
	}
	return list
}

// Is reports whether t is a basic type with one of some properties.
func Is(t types.Type, properties types.BasicInfo) bool {
	basic, ok := Under(t).(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// IsError reports whether t is the interface error.
func IsError(t types.Type) bool {
	return types.Identical(Under(t), types.Universe.Lookup("error").Type().Underlying())
}

// all reports whether every scalar in a value of type t has a type that passes a test.
func all(t types.Type, test func(types.Type) bool) bool {
	switch u := Under(t).(type) {
	case *types.Array:
		return u.Len() == 0 || all(u.Elem(), test)
	case *types.Struct:
		for f := range u.Fields() {
			if !all(f.Type(), test) {
				return false
			}
		}
		return true
	}
	return test(Under(t))
}

// MayBeEmpty reports whether t may have size zero.
func MayBeEmpty(t types.Type) bool { return all(t, isFree) }

// Plain reports whether t holds only Booleans, integers and strings.
func Plain(t types.Type) bool {
	return all(t, func(u types.Type) bool { return Is(u, types.IsBoolean|types.IsInteger|types.IsString) })
}

// Comparable reports whether [Equal] is Go's == on t. Go leaves open whether two pointers to nothing are equal.
func Comparable(t types.Type) bool {
	return all(t, func(u types.Type) bool {
		p, ok := u.(*types.Pointer)
		return Plain(u) || ok && !MayBeEmpty(p.Elem())
	})
}

// Key names a type. Types that are identical but for tags have the same key, and so
// do some others: all type parameters, for one. That only lets more things alias.
func Key(t types.Type) string { return key(t, 0) }

func key(t types.Type, parameters int) string {
	of := func(t types.Type) string { return key(t, parameters) }
	var parts []string
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Pointer:
		return "*" + of(t.Elem())
	case *types.Slice:
		return "[]" + of(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), of(t.Elem()))
	case *types.Map:
		return "map[" + of(t.Key()) + "]" + of(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Name()+" "+of(f.Type()))
		}
		return "struct{" + strings.Join(parts, "; ") + "}"
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			parts = append(parts, "["+of(argument)+"]")
		}
		return qualified(t.Obj()) + strings.Join(parts, "")
	case *types.TypeParam:
		const deepest = 4 // a constraint may mention its own parameter
		if Under(t) != t && parameters < deepest {
			return key(Under(t), parameters+1)
		}
		return "·"
	case *types.Interface:
		return "interface"
	}
	return "opaque"
}

func qualified(o types.Object) string {
	if o.Pkg() == nil {
		return o.Name()
	}
	return o.Pkg().Path() + "." + o.Name()
}

// abridge keeps a name short, and different from all others.
func abridge(name string) string {
	if len(name) <= 80 {
		return name
	}
	return fmt.Sprintf("%.40s#%.16x", name, sha256.Sum256([]byte(name)))
}

// Label names a struct's field in paths. Structs whose pointers convert to each other have the same labels.
func Label(s *types.Struct, i int) string {
	return fmt.Sprintf("%s#%.3x", s.Field(i).Name(), sha256.Sum256([]byte(Key(s))))
}

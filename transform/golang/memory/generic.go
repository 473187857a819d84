package memory

import (
	"go/types"
	"slices"
	"strings"
)

// Overlap reports whether two heaps of a generic function may have memory in common in some instance, other than at
// equal locations. The cell of a type parameter may hold any others, and []T, Box[T] and so on may be []int and Box[int].
func Overlap(parameters *types.TypeParamList, h, g *Heap) bool {
	var keys []string
	free := 0
	for p := range parameters.TypeParams() {
		if keys = append(keys, Key(p)); isFree(p) {
			free++
		}
	}
	generic := func(h *Heap) bool {
		name := h.Name
		if h.Kind == Fields {
			name = Key(Under(h.Owner))
		}
		return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(name, key) })
	}
	holds := func(h, g *Heap) bool {
		// No value of T holds another, nor a struct that does.
		larger := isFree(g.Type) || g.Kind == Fields && !all(g.Owner, func(t types.Type) bool { return !isFree(t) })
		return isFree(h.Type) && g.Kind != Global && (free > 1 || !larger)
	}
	switch {
	case h.Kind > Maps || g.Kind > Maps || (h.Kind == Maps) != (g.Kind == Maps):
		return false
	case holds(h, g) || holds(g, h):
		return true
	}
	homes := h.Kind == All || g.Kind == All || h.Kind == g.Kind && (h.Var == nil || h.Var.Name() == g.Var.Name())
	values := h.Sort.Name == g.Sort.Name || isFree(h.Type) || isFree(g.Type) || !Plain(h.Type) && !Plain(g.Type)
	return h != g && homes && values && (generic(h) || generic(g))
}

// isFree reports whether t is a type parameter whose values are only copied.
func isFree(t types.Type) bool {
	_, ok := Under(t).(*types.TypeParam)
	return ok
}

package pattern

import (
	"slices"

	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// gap returns a pattern of the given kind with the least letter that the nodes
// fit, field by field. Restricting what lies before, between and after the
// elements expresses absence, adjacency, first and last.
func (e *embedding) gap(t *shape.Type, k kind, nodes []*shape.Value) *Pattern {
	p := newPattern(t, k)
	p.allow = make([]bool, len(p.args))
	for c, constructor := range t.Constructors {
		before := len(e.slots)
		for i, arg := range constructor.Args {
			var field *Pattern
			if !arg.Open && !arg.Recursive() {
				field = e.gap(arg, here, column(nodes, c, i))
			}
			p.args[c] = append(p.args[c], field)
		}
		seen := slices.ContainsFunc(nodes, func(v *shape.Value) bool { return v.Index == c })
		// A constructor that no node has is still allowed if its fields exclude it,
		// since they can be widened one by one. So is a leaf, which no path passes.
		byField := len(e.slots) > before && (k != here || len(t.Constructors) == 1)
		leaf := !slices.ContainsFunc(constructor.Args, t.Within)
		p.allow[c] = seen || byField || k == seek && leaf
	}
	e.offer(p)
	return p
}

// column returns argument i of the nodes that have constructor c.
func column(nodes []*shape.Value, c, i int) (args []*shape.Value) {
	for _, v := range nodes {
		if v.Index == c {
			args = append(args, v.Args[i])
		}
	}
	return args
}

// nodes returns v and its descendants of the same type.
func nodes(found []*shape.Value, v *shape.Value) []*shape.Value {
	found = append(found, v)
	for _, arg := range v.Args {
		if arg.Type == v.Type {
			found = nodes(found, arg)
		}
	}
	return found
}

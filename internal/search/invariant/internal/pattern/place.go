package pattern

import (
	"slices"

	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A place is a list or a number that is not within another.
type place struct {
	route      []turn
	typ        *shape.Type
	cell, rest int // the constructor that continues it, and the argument
}

type turn struct{ constructor, arg int }

// places returns those of v, which is at the end of route.
func places(found []place, v *shape.Value, route []turn) []place {
	if !v.Type.Recursive() {
		for i, arg := range v.Args {
			found = places(found, arg, append(slices.Clip(route), turn{v.Index, i}))
		}
		return found
	}
	var links []place
	for c, constructor := range v.Type.Constructors {
		for i, arg := range constructor.Args {
			if arg.Within(v.Type) {
				links = append(links, place{route, v.Type, c, i})
			}
		}
	}
	if len(links) == 1 && len(v.Type.Group) == 1 && len(v.Type.Constructors) == 2 {
		found = append(found, links[0])
	}
	return found
}

// cells returns the cells at p in v, and false if v has no such place.
func (p place) cells(found []*shape.Value, v *shape.Value) ([]*shape.Value, bool) {
	for _, t := range p.route {
		if v.Index != t.constructor {
			return nil, false
		}
		v = v.Args[t.arg]
	}
	for ; v.Index == p.cell; v = v.Args[p.rest] {
		found = append(found, v)
	}
	return found, true
}

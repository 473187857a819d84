package pattern

import (
	"slices"

	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// An embedding builds the most specific pattern of a tier that holds a value
// and has the chosen nodes of it as elements.
type embedding struct {
	tier   Tier
	chosen []*shape.Value
	slots  []slot
}

// A slot is a restriction that can be lifted.
type slot struct {
	at    *Pattern
	allow []bool
}

// elements returns the nodes of v that a pattern can pick out.
func elements(found []*shape.Value, v *shape.Value) []*shape.Value {
	if v.Type.Recursive() && !v.Type.Number && len(v.Args) > 0 {
		found = append(found, v)
	}
	for _, arg := range v.Args {
		found = elements(found, arg)
	}
	return found
}

func (e *embedding) build(v *shape.Value) *Pattern {
	switch t := v.Type; {
	case t.Open:
		return nil
	case t.Number:
		return e.number(v, e.tier.Depth)
	case !t.Recursive():
		p := e.node(v)
		e.offer(p)
		return p
	case e.holdsChosen(v):
		return e.seek(v)
	case e.tier.Gaps:
		return e.gap(t, every, nodes(nil, v))
	}
	return nil
}

// node returns the pattern with v's constructor and the embeddings of its arguments.
func (e *embedding) node(v *shape.Value) *Pattern {
	p := only(v)
	for _, arg := range v.Args {
		p.args[v.Index] = append(p.args[v.Index], e.build(arg))
	}
	return p
}

func only(v *shape.Value) *Pattern {
	p := newPattern(v.Type, here)
	p.allow = make([]bool, len(p.args))
	p.allow[v.Index] = true
	return p
}

// offer makes a slot of p's constructors, if they are restricted.
func (e *embedding) offer(p *Pattern) {
	if slices.Contains(p.allow, false) {
		e.slots = append(e.slots, slot{p, p.allow})
	}
}

// number returns "at least v", counting no further than depth. With gaps, a
// number below that is exact.
func (e *embedding) number(v *shape.Value, depth int) *Pattern {
	if depth == 0 || len(v.Args) == 0 && !e.tier.Gaps {
		return nil
	}
	p := only(v)
	e.offer(p)
	for _, arg := range v.Args {
		p.args[v.Index] = append(p.args[v.Index], e.number(arg, depth-1))
	}
	return p
}

// seek passes over the nodes that merely lead to the chosen ones. It stops at
// one that is chosen, or where their paths part or leave the type.
func (e *embedding) seek(v *shape.Value) *Pattern {
	t := v.Type
	var passed []*shape.Value
	for !slices.Contains(e.chosen, v) {
		i := slices.IndexFunc(v.Args, e.holdsChosen)
		if !v.Args[i].Type.Within(t) || slices.ContainsFunc(v.Args[i+1:], e.holdsChosen) {
			break
		}
		if v.Type == t {
			passed = append(passed, v)
		}
		v = v.Args[i]
	}
	p := newPattern(t, seek)
	if e.tier.Gaps {
		p = e.gap(t, seek, passed)
	}
	p.target = e.node(v)
	return p
}

func (e *embedding) holdsChosen(v *shape.Value) bool {
	return slices.ContainsFunc(e.chosen, v.Contains)
}

package proof

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A naming numbers the variables of a goal as a trace names them: by first
// occurrence, whatever numbers the kernel has given them. Goals share its slices,
// which are copied before they change.
type naming struct {
	order  []term.Var
	number []int32 // of each variable, from 1
	owner  *Goal   // that may change the slices in place
	atoms  int     // that it has been through: the head, and then the facts
}

func (n *naming) has(v term.Var) bool { return int(v) < len(n.number) && n.number[v] > 0 }

// names returns the naming of g.
func (g *Goal) names() *naming {
	n := &g.naming
	for ; n.atoms <= g.Len(); n.atoms++ {
		atom := g.Head()
		if n.atoms > 0 {
			atom = g.Fact(n.atoms - 1)
		}
		for v := range term.Vars(atom) {
			if n.has(v) {
				continue
			}
			if n.owner != g {
				n.order, n.number, n.owner = slices.Clip(n.order), slices.Clone(n.number), g
			}
			n.number = append(n.number, make([]int32, max(0, g.Span()-len(n.number)))...)
			n.order = append(n.order, v)
			n.number[v] = int32(len(n.order))
		}
	}
	return n
}

// toNames renumbers a term over the variables of g as a trace names them.
func (g *Goal) toNames(t term.Term) term.Term {
	if term.Ground(t) {
		return t
	}
	n, fresh := g.names(), map[term.Var]int{}
	return term.Map(t, func(v term.Var) term.Term {
		if n.has(v) {
			return term.Var(n.number[v] - 1)
		}
		if fresh[v] == 0 {
			fresh[v] = len(fresh) + 1
		}
		return term.Var(len(n.order) + fresh[v] - 1)
	})
}

// fromNames is the converse of toNames, for a term that was read with these
// names. Those that come next after the goal's own stand for new variables.
func (g *Goal) fromNames(verb string, t term.Term, names []string) (term.Term, error) {
	if term.Ground(t) {
		return t, nil
	}
	order := g.names().order
	values := make(term.Subst, len(names))
	for i, name := range names {
		n := letterNumber(name)
		switch {
		case n < 0 || n >= len(order)+len(names):
			return nil, refuse(verb, "the goal has no variable %s: its own are named A, B, ... in order of first occurrence", name)
		case n < len(order):
			values[i] = order[n]
		default:
			values[i] = term.Var(g.Span() + n - len(order))
		}
	}
	return values.Apply(t), nil
}

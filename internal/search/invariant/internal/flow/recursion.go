package flow

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/graph"
)

func (p *Program) findRecursion(m *budget.Meter) error {
	components := p.components()
	for _, pred := range p.all {
		for _, c := range pred.Clauses {
			if err := c.findDescents(m, pred); err != nil {
				return err
			}
		}
	}
	for _, members := range components {
		if err := cutCycles(m, members); err != nil {
			return err
		}
	}
	for _, pred := range p.all {
		for _, c := range pred.Clauses {
			if err := c.findResults(m, pred); err != nil {
				return err
			}
		}
	}
	return nil
}

// components returns the sets of mutually recursive predicates, callees first, each
// in the program's order.
func (p *Program) components() (components [][]*Predicate) {
	top := new(Predicate)
	successors := func(pred *Predicate) []*Predicate {
		if pred == top {
			return p.all
		}
		return slices.Collect(pred.calls())
	}
	graph.Components(top, successors, func(members []*Predicate) {
		for _, pred := range members {
			pred.component = len(components)
		}
		components = append(components, nil)
	})
	for _, pred := range p.all {
		components[pred.component] = append(components[pred.component], pred)
	}
	return components
}

// cutCycles marks enough members of a component as recursive that every cycle of
// calls has one. The components below it must be done.
func cutCycles(m *budget.Meter, members []*Predicate) error {
	for _, pred := range members {
		pred.recursive = slices.Contains(slices.Collect(pred.calls()), pred)
	}
	// A cycle is best cut where it consumes something.
	for _, shrinking := range []bool{true, false} {
		for _, pred := range members {
			if len(members) == 1 || pred.recursive || slices.Contains(pred.shrinks, true) != shrinking {
				continue
			}
			uncut := pred.callees(func(q *Predicate) bool {
				return q.component == pred.component && !q.recursive && m.Spend(q.Size) == nil
			})
			if err := m.Spend(pred.Size); err != nil {
				return err
			}
			pred.recursive = uncut[pred]
		}
	}
	recurses := slices.ContainsFunc(members, func(pred *Predicate) bool {
		return slices.ContainsFunc(slices.Collect(pred.calls()), func(q *Predicate) bool { return q.recursive || q.recurses })
	})
	for _, pred := range members {
		pred.recurses = recurses
	}
	return nil
}

// calls yields the predicate of each atom in pred's bodies.
func (pred *Predicate) calls() iter.Seq[*Predicate] {
	return func(yield func(*Predicate) bool) {
		for _, c := range pred.Clauses {
			for _, a := range c.Body {
				if !yield(a.Pred) {
					return
				}
			}
		}
	}
}

func anyPredicate(*Predicate) bool { return true }

// callees returns what pred calls, directly or through the given predicates.
func (pred *Predicate) callees(through func(*Predicate) bool) map[*Predicate]bool {
	found := map[*Predicate]bool{}
	for todo := []*Predicate{pred}; len(todo) > 0; todo = todo[1:] {
		for callee := range todo[0].calls() {
			if !found[callee] && through(callee) {
				todo = append(todo, callee)
			}
			found[callee] = true
		}
	}
	return found
}

// Spine returns the constructors that make pred's answers ever larger: those directly
// above the variable of a descent, in any predicate that it calls.
func (pred *Predicate) Spine() map[term.Functor]bool {
	spine := map[term.Functor]bool{}
	for callee := range pred.callees(anyPredicate) {
		for _, c := range callee.Clauses {
			for _, descents := range c.calls {
				descents.collect(spine)
			}
		}
	}
	return spine
}

// Consumes reports whether every recursion under pred has a descent. That is not
// yet termination, which needs the descents to be instantiated.
func (pred *Predicate) Consumes() bool {
	for callee := range pred.callees(anyPredicate) {
		for _, c := range callee.Clauses {
			if callee.recursive && slices.Contains(c.calls, nil) {
				return false
			}
		}
	}
	return true
}

package optimize

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// useless returns the definitions that only copy or unroll what the source has.
//
// A conjunction gains if it becomes one loop, or if nothing is left of its calls.
// One atom gains if its loop saves a step, a clause or an unused result at each
// turn, or if it saves something and never returns to the general predicate. A
// definition that leads to a gain of its own kind is useful too.
func (p *plan) useless() (useless []*definition) {
	// A definition relapses if it goes back to a source predicate of its own recursion.
	callees, relapses := map[*definition][]*definition{}, map[*definition]bool{}
	for _, d := range p.definitions {
		for _, n := range d.tree.leaves() {
			for _, c := range n.calls {
				if c.definition != nil {
					callees[d] = append(callees[d], c.definition)
				}
				if c.definition == nil || len(c.places) < len(d.Body) {
					callee := p.of(n.Body[c.places[0]])
					relapses[d] = relapses[d] || slices.ContainsFunc(d.Body, func(atom term.Term) bool { return p.of(atom).component == callee.component })
				}
			}
		}
	}
	reaches := func(from *definition, wanted func(*definition) bool) bool {
		seen := map[*definition]bool{}
		for todo := slices.Clone(callees[from]); len(todo) > 0 && p.upkeep.Spend(1) == nil; todo = todo[1:] {
			if d := todo[0]; wanted(d) {
				return true
			} else if !seen[d] {
				seen[d], todo = true, append(todo, callees[d]...)
			}
		}
		return false
	}
	gains := map[*definition]bool{}
	for _, d := range p.definitions {
		if d.needed {
			continue
		}
		if reaches(d, func(e *definition) bool { return e == d }) {
			hides := slices.Contains(occurrences(d.Head, term.Var(terms.Span(d.Body)))[:terms.Span(d.Body)], 0)
			// A shield or arithmetic may stop the fusion of some cases, which then go on as the source does.
			gains[d] = (d.saves || hides || len(d.Body) > 1) && !(len(d.Body) > 1 && relapses[d] && (d.held || p.shields(d.Body...)))
		} else {
			gains[d] = d.saves && !relapses[d] && !reaches(d, func(e *definition) bool { return relapses[e] })
		}
	}
	for _, d := range p.definitions {
		// The cases of a consumer whose tests could not go first would each run the producer again.
		repeats := d.held && d.selected > 0 && len(d.tree.children) > 1 && !p.switchesOnItem(d.Body, d.selected)
		if repeats || !d.needed && !gains[d] && !reaches(d, func(e *definition) bool { return gains[e] && len(e.Body) >= min(2, len(d.Body)) }) {
			useless = append(useless, d)
		}
	}
	return useless
}

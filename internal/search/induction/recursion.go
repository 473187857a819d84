package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/graph"
)

// analyse loads pred and all that it calls, and finds their recursion.
func (p *program) analyse(pred *predicate) {
	callees := func(q *predicate) (fresh []*predicate) {
		p.load(q)
		for _, c := range q.clauses {
			for _, callee := range c.preds {
				if callee.component == nil {
					fresh = append(fresh, callee)
				}
			}
		}
		return fresh
	}
	graph.Components(pred, callees, func(members []*predicate) {
		for _, member := range members {
			member.component = members[0]
		}
		for _, member := range members {
			member.markRecursion()
			member.measure()
		}
	})
}

func (pred *predicate) markRecursion() {
	for _, c := range pred.clauses {
		for i, callee := range c.preds {
			if callee.component == pred.component {
				ways := descents(c.head, c.body[i], callee == pred)
				c.descents = append(c.descents, ways)
				c.loops = c.loops || len(ways) == 0
				pred.recursive = true
			}
		}
		pred.loops = pred.loops || c.loops
	}
}

func (pred *predicate) measure() {
	if pred.recursive {
		return
	}
	for _, c := range pred.clauses {
		steps := 1
		for _, callee := range c.preds {
			steps = min(steps+callee.longest, maxDerivation)
		}
		pred.longest = max(pred.longest, steps)
	}
}

func descents(head, call term.Term, samePredicate bool) (ways []descent) {
	for i, whole := range term.Args(head) {
		for j, part := range term.Args(call) {
			if (i == j || !samePredicate) && term.Size(part) < term.Size(whole) && contains(whole, part) {
				ways = append(ways, descent{i, part})
			}
		}
	}
	return ways
}

// descendsOn reports whether some clause shrinks argument i in a recursive call.
func (pred *predicate) descendsOn(i int) bool {
	for _, c := range pred.clauses {
		for _, ways := range c.descents {
			if slices.ContainsFunc(ways, func(d descent) bool { return d.at == i }) {
				return true
			}
		}
	}
	return false
}

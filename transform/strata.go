package transform

import "github.com/pleat/pleat/engine/term"

func checkStratified(clauses []Clause) {
	if faults := Unstratified(clauses); faults != nil {
		refuse("%s depends on its own negation", indicator(functor(clauses[faults[0]].Head)))
	}
}

// Unstratified returns the positions of the clauses that negate a predicate which
// depends on their own.
func Unstratified(clauses []Clause) (faults []int) {
	callees := map[term.Functor][]term.Functor{}
	for _, c := range clauses {
		callees[functor(c.Head)] = append(callees[functor(c.Head)], each(c.Body, callee)...)
	}
	// This is Tarjan's algorithm. Components are numbered from 1.
	order, component := map[term.Functor]int{}, map[term.Functor]int{}
	var stack []term.Functor
	var visit func(p term.Functor) (earliest int)
	visit = func(p term.Functor) int {
		if order[p] > 0 {
			return order[p]
		}
		earliest, height := len(order)+1, len(stack)
		order[p], stack = earliest, append(stack, p)
		for _, q := range callees[p] {
			if component[q] == 0 {
				earliest = min(earliest, visit(q))
			}
		}
		if earliest == order[p] {
			for _, q := range stack[height:] {
				component[q] = earliest
			}
			stack = stack[:height]
		}
		return earliest
	}
	for i, c := range clauses {
		for _, literal := range c.Body {
			if _, negated := AtomOf(literal); !negated {
				continue
			}
			visit(functor(c.Head))
			if component[functor(c.Head)] == component[callee(literal)] {
				faults = append(faults, i)
				break
			}
		}
	}
	return faults
}

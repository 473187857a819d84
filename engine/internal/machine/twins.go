package machine

import "github.com/pleat/pleat/engine/term"

// The clause that finds an element, as in member/2 or select/3, has a variable
// twice in its head, and mostly fails because the two places differ. The probes of
// a selector cannot see that. So the places are compared before a choice point is
// made for the clause: making one and going back to it cost far more.

// A spot is an argument of a call, or the first element of one that is a list.
type spot struct {
	arg    uint16
	inList bool
}

// in returns the term at a spot, given the argument dereferenced. If that is not the list that
// the head wants, it returns the argument: it is a variable, or the clause fails anyway.
func (s spot) in(argument word) word {
	if s.inList && argument.isList() {
		return *argument.address().cell(0)
	}
	return argument
}

// twinsOf returns two spots of the first variable that a head has at two.
func twinsOf(head term.Term) (twins [2]spot, found bool) {
	first := map[term.Var]spot{}
	for i, t := range term.Args(head) {
		here := spot{arg: uint16(i)}
		if cell, ok := term.As(t, term.Cons, 2); ok {
			t, here.inList = cell.Arg(0), true
		}
		v, ok := t.(term.Var)
		if !ok {
			continue
		}
		if earlier, seen := first[v]; !seen {
			first[v] = here
		} else if !found || earlier.arg < twins[0].arg {
			twins, found = [2]spot{earlier, here}, true
		}
	}
	return twins, found
}

// clash reports whether a term on the heap and a canonical one are seen not to
// unify by their functors, or by a constant among the arguments of the first.
func clash(pattern, ground word) bool {
	if (pattern^ground)&tagMask != canonicalBit {
		return true
	}
	p, q, n := pattern.address(), ground.address(), 1
	if pattern.isStruct() {
		if n = p.cell(0).arity(); *p.cell(0) != *q.cell(0) {
			return true
		}
	}
	for ; n >= 0; n-- {
		w := *p.cell(n)
		if w.isRef() {
			w = *w.cell(0)
		}
		if w.isCanonical() && w != *q.cell(n) {
			return true
		}
	}
	return false
}

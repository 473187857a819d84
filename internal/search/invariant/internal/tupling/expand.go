package tupling

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// An expansion yields each conjunction of literals under which a test holds,
// less those that are known. It only matches: the right side never binds a
// variable.
type expansion struct {
	meter *budget.Meter
	u     *term.Unifier
	known []test
	yield func(missing []Literal) bool

	wanted    reason // being expanded
	obstacles []obstacle

	todo    [16]automaton.Test
	missing [16]Literal
}

// expand returns false as soon as yield does, or the meter ends.
func (e *expansion) expand(t automaton.Test) bool {
	return e.run(append(e.todo[:0], t), e.missing[:0])
}

// run leaves the contents of todo as it found them.
func (e *expansion) run(todo []automaton.Test, missing []Literal) (more bool) {
	if e.meter.Spend(1) != nil {
		return false
	}
	if len(todo) == 0 {
		return e.yield(missing)
	}
	top, rest := todo[len(todo)-1], todo[:len(todo)-1]
	top.Arg = e.u.Walk(top.Arg)
	if _, free := top.Arg.(term.Var); free {
		more = e.leave(top, rest, missing)
	} else if top.State.Clauses != nil {
		more = e.byClauses(top.Map(e.u.Apply), rest, missing)
	} else {
		more = e.byRules(top, rest, missing)
	}
	todo[len(todo)-1] = top
	return more
}

func (e *expansion) leave(t automaton.Test, rest []automaton.Test, missing []Literal) bool {
	l, ok := literal(e.u, t)
	if !ok || l.bound.excess() > 0 {
		return true
	}
	for _, k := range e.known {
		if k.State == t.State {
			if known, ok := literal(e.u, k.Test); ok && known == l {
				return e.run(rest, missing)
			}
		}
	}
	if !slices.Contains(missing, l) {
		missing = append(missing, l)
	}
	return e.run(rest, missing)
}

func (e *expansion) byRules(t automaton.Test, rest []automaton.Test, missing []Literal) bool {
	rules := t.State.RulesFor(t.Arg)
	if e.meter.Spend(len(rules)/8) != nil {
		return false
	}
	for _, r := range rules {
		if !automaton.SameSymbol(r.Head, t.Arg) {
			continue
		}
		next := rest
		for i, state := range slices.Backward(r.Args) {
			if state != nil {
				next = append(next, automaton.Test{State: state, Arg: t.Arg.(*term.Compound).Arg(i)})
			}
		}
		if !e.run(next, missing) {
			return false
		}
	}
	return true
}

func (e *expansion) byClauses(t automaton.Test, rest []automaton.Test, missing []Literal) bool {
	for _, c := range t.State.Clauses {
		for _, v := range obstacles(obstacles(nil, c.Arg, t.Arg), c.Bound, t.Bound) {
			e.obstacles = append(e.obstacles, obstacle{e.wanted, v, none})
		}
	}
	for _, body := range t.Cases() {
		slices.Reverse(body)
		if !e.run(slices.Concat(rest, body), missing) {
			return false
		}
	}
	return true
}

package statement

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Limits that stop a predicate which builds ever larger closures.
const (
	maxClosureSize = 500 // symbols in the closures of one call
	maxCopies      = 50_000
	maxHandovers   = 100 // predicates through which a closure is sure to be followed
)

// A slot is an argument of a predicate that it calls, or passes on to be called.
type slot struct {
	term.Functor
	index int
}

// anyArity marks the slots of a closure, which still lacks some arguments.
const anyArity = -1

// findSlots finds the arguments to specialise on. Soundness does not rest on it:
// a copy is right for any choice, and a call to an unknown closure is refused.
func (t *translator) findSlots() {
	t.slots = map[slot]bool{}
	mark := func(p term.Functor, i int) {
		t.slots[slot{p, i}] = true
		t.slots[slot{term.Functor{Name: p.Name, Arity: anyArity}, i}] = true
	}
	mark(term.Functor{Name: "call", Arity: 1}, 0)
	for i := range 2 {
		mark(term.Functor{Name: ",", Arity: 2}, i)
		mark(term.Functor{Name: ";", Arity: 2}, i)
		mark(term.Functor{Name: "|", Arity: 2}, i)
	}
	for known, round := 0, 0; known < len(t.slots) && round < maxHandovers; round++ {
		known = len(t.slots)
		t.eachPredicate(func(p term.Functor, own *predicate) {
			for _, r := range own.rules {
				if t.work(1) != nil || term.Ground(r.head) || r.size() > maxClauseSize {
					continue
				}
				called := t.calledVariables(nil, r.body)
				slices.Sort(called)
				for i, arg := range term.Args(r.head) {
					for v := range term.Vars(arg) {
						if _, found := slices.BinarySearch(called, v); found {
							mark(p, i)
						}
					}
				}
			}
		})
	}
}

func (t *translator) calledVariables(found []term.Var, goal term.Term) []term.Var {
	switch goal := goal.(type) {
	case term.Var:
		return append(found, goal)
	case *term.Compound:
		for i, arg := range goal.All() {
			if t.slots[slot{term.Functor{Name: goal.Name(), Arity: anyArity}, i}] {
				found = t.calledVariables(found, arg)
			}
		}
	}
	return found
}

// specialise returns an atom equivalent to goal, a call to p. If goal passes
// closures, that is a call to a copy of p: for maplist(le(N), Xs), the predicate
// copy(A, B) :- maplist(le(A), B), unfolded once.
func (t *translator) specialise(goal term.Term, p term.Functor, rules []rule, at site) (term.Term, error) {
	var actual []term.Term
	parameter := func(arg term.Term) term.Term {
		actual = append(actual, arg)
		return term.Var(len(actual) - 1)
	}
	args, size, own := term.Args(goal), 0, t.file.predicates[p] != nil
	for i, arg := range args {
		switch closure := t.slots[slot{p, i}]; {
		case closure && !isVar(arg):
			size += term.Size(arg)
			if size > maxClosureSize || len(t.copies) > maxCopies {
				return nil, errorAt(at.pos, "the closures passed to %s grow past the limit of %d symbols or %d copies: write a first-order predicate", indicator(p), maxClosureSize, maxCopies)
			}
			args[i] = term.Map(arg, func(v term.Var) term.Term { return parameter(v) })
		case closure && !own:
			return nil, unknownClosure(at)
		default:
			args[i] = parameter(arg)
		}
	}
	if size == 0 {
		return goal, nil
	}
	pattern := term.New(p.Name, args...)
	key := string(term.AppendKey(nil, pattern))
	special, made := t.copies[key]
	if !made {
		var symbols int64
		for _, r := range rules {
			symbols += r.size()
		}
		if err := t.charge(symbols, at); err != nil {
			return nil, err
		}
		var d *definition
		blanked := term.Map(pattern, func(term.Var) term.Term { return term.Atom("_") })
		special, d = t.helper(syntax.Style{IgnoreOps: true}.Format(blanked), len(actual))
		t.copies[key] = special
		head := term.New(special.Name, variables(pattern)...)
		var unfolded []rule
		for _, r := range rules {
			if !own {
				r.pos = at.pos // a fault in the closure lies with the caller
			}
			var u term.Unifier
			if u.Unify(pattern, term.Shift(r.head, len(actual))) {
				unfolded = append(unfolded, rule{u.Apply(head), u.Apply(term.Shift(r.body, len(actual))), r.pos})
			}
		}
		t.translate(d, p, unfolded)
	}
	return term.New(special.Name, actual...), t.definitions[special].err
}

func unknownClosure(at site) error {
	return errorAt(at.pos, "%s calls a closure that is not known from the text: write the predicate's name in the call", at.owner)
}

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

// builtInSlots has the other arguments that built-ins and the library call.
var builtInSlots = []struct {
	Name  term.Atom
	index int
}{
	{"->", 0}, {"->", 1}, {`\+`, 0}, {"not", 0}, {"tnot", 0}, {"once", 0}, {"forall", 0}, {"forall", 1},
	{"findall", 1}, {"aggregate_all", 1}, {"foldl", 0}, {"include", 0}, {"exclude", 0},
}

// findSlots finds the arguments to specialise on. Soundness does not rest on it:
// a copy is right for any choice, and a call to an unknown closure is refused.
func (t *translator) findSlots() {
	t.slots = map[slot]bool{}
	mark := func(p term.Functor, i int) {
		t.slots[slot{p, i}] = true
		if own := t.file.predicates[p]; own != nil {
			p = own.home.Functor // as the text writes it
		}
		t.slots[slot{term.Functor{Name: p.Name, Arity: anyArity}, i}] = true
	}
	mark(term.Functor{Name: "call", Arity: 1}, 0)
	for i := range 2 {
		mark(term.Functor{Name: ",", Arity: 2}, i)
		mark(term.Functor{Name: ";", Arity: 2}, i)
		mark(term.Functor{Name: "|", Arity: 2}, i)
	}
	taken := map[term.Atom]bool{} // a closure with such a name is the file's
	for _, own := range t.file.declared {
		taken[own.name.Name], t.widest = true, max(t.widest, own.name.Arity)
	}
	if t.file.Ops.Divided() {
		mark(term.Functor{Name: ":", Arity: 2}, 1)
	}
	for _, s := range builtInSlots {
		if !taken[s.Name] && !t.definite {
			mark(term.Functor{Name: s.Name, Arity: anyArity}, s.index)
		}
	}
	for known, round := 0, 0; known < len(t.slots) && round < maxHandovers; round++ {
		known = len(t.slots)
		t.eachPredicate(func(p term.Functor, rules []rule) {
			for _, r := range rules {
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

const unknownClosure = "calls a closure that is not known from the text: write the predicate's name in the call"

// specialise translates a call to the predicate that has those rules. If it passes
// closures, that is a call to a copy: for maplist(le(N), Xs), the predicate
// copy(A, B) :- maplist(le(A), B), unfolded once.
func (t *translator) specialise(goal term.Term, rules []rule, own bool, at site) ([]body, error) {
	var actual []term.Term
	parameter := func(arg term.Term) term.Term {
		actual = append(actual, arg)
		return term.Var(len(actual) - 1)
	}
	p, _ := term.FunctorOf(goal)
	args, size := term.Args(goal), 0
	if !own && takesClosure(p) && t.file.Ops.Divided() { // so that one copy serves, however its module is given
		if module, closure := syntax.Innermost("", args[0]); module != "" && t.own(p, site{module: module}) == nil {
			args[0], at.module, at.inClaim = closure, module, false
		}
	}
	for i, arg := range args {
		switch closure := t.slots[slot{p, i}] || !own && i == 0 && takesClosure(p); {
		case closure && !isVar(arg):
			size += term.Size(arg)
			if size > maxClosureSize || len(t.copies) > maxCopies {
				return nil, at.errorf("the closures passed to %s grow past the limit of %d symbols or %d copies: write a first-order predicate", indicator(p), maxClosureSize, maxCopies)
			}
			args[i] = term.Map(arg, func(v term.Var) term.Term { return parameter(v) })
		case closure && !own && t.definite:
			return nil, errIndefinite
		case closure && !own:
			return t.refuse(at, unknownClosure), nil
		default:
			args[i] = parameter(arg)
		}
	}
	if size == 0 {
		return []body{{{role: calls, term: goal}}}, nil
	}
	pattern := term.New(p.Name, args...)
	key := string(term.AppendKey(nil, pattern))
	if !own {
		key += "of the library" + t.view(pattern, at)
	}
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
		blanked := term.Map(t.file.withoutModules(pattern), func(term.Var) term.Term { return term.Atom("_") })
		special, d = t.helper(syntax.Style{IgnoreOps: true}.Format(blanked), len(actual))
		t.copies[key] = special
		var unfolded []rule
		for _, r := range rules {
			if !own { // a fault in the closure lies with the caller
				r.at.text, r.at.goal, r.at.skip, r.at.built, r.at.names = at.text, at.goal, at.skip, true, at.names
				r.at.module, r.at.inClaim = at.module, at.inClaim
			}
			var u term.Unifier
			if !u.Unify(pattern, term.Shift(r.head, len(actual))) {
				continue
			}
			r.head, r.body = u.Apply(term.New(special.Name, variables(pattern)...)), term.Shift(r.body, len(actual))
			if makesBranch(&u, r.body) {
				d.err = at.errorf("%s passes a closure of the form (If -> Then): give it a name and clauses of its own", at.owner)
			}
			if own {
				r.at.names = renamed(&u, r.at.names, len(actual))
			}
			r.body = u.Apply(r.body)
			unfolded = append(unfolded, r)
		}
		t.translate(d, p, unfolded)
	}
	return []body{{{role: calls, term: term.New(special.Name, actual...)}}}, t.definitions[special].err
}

// makesBranch reports whether u turns a disjunction (G ; E) into an if-then-else, which
// it is not in Prolog.
func makesBranch(u *term.Unifier, body term.Term) (makes bool) {
	eachPart(body, func(part term.Term) {
		if p, _ := term.FunctorOf(part); p.Arity == 2 && (p.Name == ";" || p.Name == "|") {
			left := term.Args(part)[0]
			_, branch := term.As(u.Walk(left), "->", 2)
			makes = makes || branch && isVar(left)
		}
	})
	return makes
}

// renamed returns the names of a rule's variables, once they are shifted and u is applied.
func renamed(u *term.Unifier, names []string, shift int) []string {
	after := slices.Repeat([]string{"_"}, shift+len(names))
	for i, name := range names {
		if v, ok := u.Walk(term.Var(shift + i)).(term.Var); ok {
			after[v] = name
		}
	}
	return after
}

package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// A site is a use of a predicate from a module. No flow of data is followed:
// whatever the text does not show at the place of the call is computed.
type site struct {
	from      term.Atom
	predicate term.Functor
	use       Use
}

// computed stands for a predicate that is not known from the text, and so may be any.
var computed = term.Functor{Arity: -1}

// scan notes the sites of the rules that are new.
func (s *namespace) scan() {
	for _, r := range s.rules[s.scanned:] {
		seen := s.eachSite(r, func(at site) { s.note(at, r.pos) })
		s.looseChange = s.looseChange || seen < countChanges(r.head)+countChanges(r.body)
	}
	s.scanned = len(s.rules)
	for _, at := range s.sites {
		if s.looseChange && at.predicate == computed && at.use == Naming {
			s.note(site{at.from, computed, Changing}, s.first[at])
		}
	}
}

func (s *namespace) note(at site, pos Pos) {
	if _, noted := s.first[at]; noted {
		return
	}
	s.sites, s.first[at], s.divided = append(s.sites, at), pos, s.divided || at.from != User
	if at.use == Changing && at.predicate == computed {
		s.maker = cmp.Or(s.maker, at.from)
	} else if at.use == Changing {
		h := s.homeOf(at.predicate, at.from, pos)
		h.changed = cmp.Or(h.changed, pos)
	}
}

// countChanges counts the parts of t that, if called, assert or retract without naming a module.
func countChanges(t term.Term) (n int) {
	for {
		f, _ := term.FunctorOf(t)
		if f.Arity <= 1 && ClauseUse(term.Functor{Name: f.Name, Arity: 1}) == Changing && !namesModule(writtenArg(t, 0)) {
			n++
		}
		c, ok := t.(*term.Compound)
		if !ok {
			return n
		}
		for i := range f.Arity - 1 {
			n += countChanges(c.Arg(i))
		}
		t = c.Arg(f.Arity - 1)
	}
}

// namesModule reports whether the machine will see which module a clause is for.
func namesModule(clause term.Term) bool {
	module, _ := headOf(nil, clause)
	return module != nil
}

// A walk finds the sites of one rule.
type walk struct {
	*namespace
	visit   func(site)
	given   map[term.Var]int // the head's meta-arguments, which are sites of its callers, with their Extra
	todo    []call
	changes int // how many of those that countChanges counts were goals
}

// A call is a goal in a module, with the Extra of a [GoalArgument].
type call struct {
	module, goal term.Term
	extra        int
	use          Use
}

// eachSite visits the sites of a rule, but for those whose module is computed: the
// machine checks them. It returns how many asserts and retracts it has accounted for.
func (s *namespace) eachSite(r rule, visit func(site)) (changes int) {
	w := walk{namespace: s, visit: visit, todo: []call{{r.module, r.body, 0, Calling}}}
	head, _ := term.FunctorOf(r.head)
	for _, a := range s.metas[head] {
		if v, ok := writtenArg(r.head, a.Position).(term.Var); ok {
			if w.given == nil {
				w.given = map[term.Var]int{}
			}
			w.given[v] = a.Extra
		}
	}
	for len(w.todo) > 0 {
		next := w.todo[len(w.todo)-1]
		w.todo = w.todo[:len(w.todo)-1]
		w.call(next)
	}
	return w.changes
}

// writtenArg returns nil for an argument that a closure does not have yet.
func writtenArg(closure term.Term, i int) term.Term {
	if c, ok := closure.(*term.Compound); ok && i < c.Arity() {
		return c.Arg(i)
	}
	return nil
}

func (w *walk) site(in term.Term, f term.Functor, use Use) {
	if from, known := in.(term.Atom); known {
		w.visit(site{from, f, use})
	}
}

// isGiven reports whether t is a meta-argument whose callers have allowed for this use of it.
func (w *walk) isGiven(t term.Term, extra int) bool {
	v, ok := t.(term.Var)
	declared, isMeta := w.given[v]
	return ok && isMeta && (declared == extra || declared == anyUse)
}

func isUnknown(t term.Term) bool {
	_, isVar := t.(term.Var)
	return isVar || t == nil
}

func (w *walk) call(c call) {
	in, goal := Unqualified(c.module, c.goal)
	f, callable := term.FunctorOf(goal)
	push := func(goal term.Term, extra int) { w.todo = append(w.todo, call{in, goal, extra, c.use}) }
	switch {
	case w.isGiven(goal, c.extra):
		return
	case isUnknown(goal) || c.extra == anyUse:
		w.site(in, computed, Naming)
		return
	case !callable:
		return
	case c.extra == grammar:
		body, _ := GrammarBody(goal, term.Var(-1), term.Var(-1), func() term.Var { return -1 })
		push(body, 0)
		return
	}
	f.Arity += c.extra
	w.site(in, f, c.use)
	first, second := writtenArg(goal, 0), writtenArg(goal, 1)
	switch isBuiltIn := w.homes[f] == nil; {
	case isBuiltIn && ClauseUse(f) != Calling:
		w.clause(in, first, f)
	case isBuiltIn && (f.Name == "dynamic" || f.Name == "abolish") && f.Arity > 0:
		if first == nil || !term.Ground(first) || f == (term.Functor{Name: "abolish", Arity: 2}) {
			w.site(in, computed, Changing)
		} else {
			EachSpecified(in, first, func(in term.Term, p term.Functor) { w.site(in, p, Changing) })
		}
	case isBuiltIn && f.Name == ">>" && second != nil:
		if free, ok := term.As(first, "/", 2); ok {
			first = free.Arg(1)
		}
		if parameters, tail := term.Items(first); tail == term.Nil {
			push(second, max(f.Arity-2-len(parameters), 0))
		} else {
			push(second, anyUse)
		}
	case isBuiltIn && f.Arity == 2 && (f.Name == "theorem" || f.Name == "assume" || f.Name == "=>" || f.Name == "<=>"):
		c.use = Naming
		push(second, 0)
		if f.Name == "=>" || f.Name == "<=>" {
			push(first, 0)
		}
	case isBuiltIn && (f.Name == "property" && f.Arity == 2 || f.Name == "fair" && f.Arity == 1):
		w.formula(in, writtenArg(goal, f.Arity-1))
	default:
		for _, a := range slices.Backward(w.goals(f)) {
			push(writtenArg(goal, a.Position), a.Extra)
		}
	}
}

// clause visits the sites of the clause or head that is given to the built-in f.
func (w *walk) clause(module, clause term.Term, f term.Functor) {
	in, head := headOf(module, clause)
	if w.isGiven(head, anyUse) {
		return // it stays uncounted, so a caller's computed goal is a change too
	}
	use := ClauseUse(f)
	if use == Changing && !namesModule(clause) {
		w.changes++
	}
	if p, ok := term.FunctorOf(head); ok {
		w.site(in, p, use)
	} else if !namesModule(clause) {
		w.site(in, computed, use)
	}
	if strings.Contains(string(f.Name), "assert") {
		in, plain := Unqualified(module, clause)
		if rule, ok := term.As(plain, ":-", 2); ok {
			w.todo = append(w.todo, call{in, rule.Arg(1), 0, Calling})
		} else if isUnknown(plain) {
			w.site(in, computed, Naming) // it may have a body
		}
	}
}

// formula takes every part of a temporal formula for a state predicate.
func (w *walk) formula(module, t term.Term) {
	in, t := Unqualified(module, t)
	f, callable := term.FunctorOf(t)
	if !callable {
		return
	}
	f.Arity++
	w.site(in, f, Naming)
	for _, a := range w.goals(f) {
		if closure := writtenArg(t, a.Position); !isUnknown(closure) {
			w.todo = append(w.todo, call{in, closure, a.Extra, Naming})
		}
	}
	for _, part := range term.Args(t) {
		w.formula(in, part)
	}
}

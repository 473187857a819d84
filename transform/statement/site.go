package statement

import (
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A site is where a goal was written, and for which predicate or claim.
type site struct {
	owner   string
	text    *syntax.Clause // that it stands in
	names   []string       // of the variables
	goal    term.Term      // as it was written; nil for the whole clause
	skip    int            // see [syntax.Clause.Locate]
	tests   int            // how many enclose it: see maxTests
	built   bool           // goals below this one are not in the text, so this one is cited for them
	library bool           // names mean the library's predicates, whatever the file defines
	module  term.Atom      // in which the goal is called
	inClaim bool           // so it may name a private predicate
	scope   *scope
	guarded *guarded
}

// Guarded lists the variables that earlier goals of a conjunction have shown to be numbers.
type guarded struct {
	variable term.Term
	earlier  *guarded
}

// past returns the site that follows the steps of b.
func (at site) past(b body) site {
	for _, s := range b {
		if tested, _ := guardOf(s.term); s.isLiteral() && isVar(tested) {
			at.guarded = &guarded{tested, at.guarded}
		}
	}
	return at
}

func (g *guarded) has(v term.Term) bool {
	for g != nil && g.variable != v {
		g = g.earlier
	}
	return g != nil
}

// cite returns the site of a goal within at.
func (at site) cite(goal term.Term) site {
	if at.built {
		return at
	}
	at.goal, at.skip = goal, 0
	if name, ok := goal.(term.Atom); ok {
		if at.scope.met == nil {
			at.scope.met = map[term.Atom]int{}
		}
		at.skip = at.scope.met[name]
		at.scope.met[name]++
	}
	return at
}

func (at site) pos() syntax.Pos {
	*at.scope.located += len(at.text.Text)
	if *at.scope.located > maxLocated+len(at.text.Text) {
		return at.text.Pos
	}
	return at.text.Locate(at.goal, at.skip)
}

func (at site) errorf(format string, args ...any) error { return errorAt(at.pos(), format, args...) }

// quote writes a part of the clause for a message.
func (t *translator) quote(part term.Term, at site) string {
	const most = 80
	names := make([]string, term.Span(part))
	for v := range names {
		names[v] = "_"
	}
	copy(names, at.names)
	text := syntax.Style{Ops: t.file.Ops, Names: names, Quoted: true, Spaced: true}.Format(part)
	if len(text) > most {
		return fmt.Sprintf("%.*s...", most, text)
	}
	return text
}

// A scope is a clause that is being made: one of the file's, or a negation's helper.
type scope struct {
	head, body term.Term
	unused     *term.Var         // the next variable that is free; the scopes within share it
	located    *int              // see maxLocated; likewise shared
	met        map[term.Atom]int // how often each atom has been a goal
	visible    map[term.Var]bool // outside every negation, forall and findall; nil until needed
	uses       map[term.Var]int  // how often each variable occurs; likewise
}

// opening returns at in a clause of its own.
func (at site) opening(head, body term.Term) site {
	at.scope = &scope{head: head, body: body, located: new(0), unused: new(term.Var(max(term.Span(head), term.Span(body))))}
	return at
}

// within returns at in a helper's clause, which has the variables of its caller.
func (at site) within(head, body term.Term) site {
	at.tests++
	at.scope = &scope{head: head, body: body, located: at.scope.located, unused: at.scope.unused, met: at.scope.met}
	return at
}

func (at site) fresh() term.Var {
	*at.scope.unused++
	return *at.scope.unused - 1
}

// shared returns the variables of a goal that are its clause's. Each of the others
// occurs only in negations, foralls and findalls, which have their own copies.
func (t *translator) shared(goal term.Term, at site) (shared []term.Term) {
	s := at.scope
	if s.visible == nil {
		t.work(term.Size(s.head) + term.Size(s.body))
		s.visible, s.uses = map[term.Var]bool{}, map[term.Var]int{}
		for v := range term.Vars(term.List(s.head, s.body)) {
			s.uses[v]++
		}
		for v := range term.Vars(term.List(t.exposed([]term.Term{s.head}, s.body, at)...)) {
			s.visible[v] = true
		}
	}
	t.work(term.Size(goal))
	for _, v := range variables(goal) {
		if s.visible[v.(term.Var)] {
			shared = append(shared, v)
		}
	}
	return shared
}

// exposed appends the parts of a goal in which a variable can be bound for the rest of
// the clause. To list too much is safe: a negation's shared variables must be ground.
func (t *translator) exposed(parts []term.Term, goal term.Term, at site) []term.Term {
	p, _ := term.FunctorOf(goal)
	if t.own(p, at) != nil {
		return append(parts, goal)
	}
	switch args := term.Args(goal); indicator(p) {
	case ",/2", ";/2", "|/2", "->/2", "once/1":
		for _, arg := range args {
			parts = t.exposed(parts, arg, at)
		}
		return parts
	case `\+/1`, "not/1", `\=/2`, "forall/2":
		return parts
	case "findall/3", "aggregate_all/3":
		return append(parts, args[2])
	}
	return append(parts, goal)
}

// escaping returns the shared variables of a test that its clause has outside some of its parts.
func (t *translator) escaping(test term.Term, at site, parts ...term.Term) (escaping []term.Term) {
	inside := map[term.Var]int{}
	t.work(term.Size(term.List(parts...)))
	for v := range term.Vars(term.List(parts...)) {
		inside[v]++
	}
	for _, v := range t.shared(test, at) {
		if at.scope.uses[v.(term.Var)] > inside[v.(term.Var)] {
			escaping = append(escaping, v)
		}
	}
	return escaping
}

// variables returns the distinct variables of t, in order of first occurrence.
func variables(t term.Term) []term.Term {
	_, old := term.Renumber(t)
	vars := make([]term.Term, len(old))
	for i, v := range old {
		vars[i] = v
	}
	return vars
}

package horn

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
	"github.com/pleat/pleat/transform/statement"
)

// A logic gathers the kernel's clauses for a script.
type logic struct {
	*script
	at      sexp       // the assertion in hand
	origin  syntax.Pos // and its position
	rules   map[term.Atom][]rule
	support []transform.Clause // of helpers and guards
	queries []query
	misses  []transform.Clause // queries that say that no selector meets the wrong constructor
	missed  syntax.Pos         // the assertion of the first

	helpers   map[string]term.Atom // by their clauses
	guards    map[*sort]term.Atom
	unguarded []*sort // those whose guard is used, and not yet defined
	recursive map[*sort]bool
	arrays    map[*sort]array.Sort
	hasArrays bool
}

type rule struct {
	transform.Clause
	origin syntax.Pos
}

// translateScript gives the clauses and the claim of a script.
func translateScript(s *script) (statement.Logic, statement.Presenter) {
	l := &logic{
		script: s, rules: map[term.Atom][]rule{}, helpers: map[string]term.Atom{}, guards: map[*sort]term.Atom{},
		recursive: map[*sort]bool{}, arrays: map[*sort]array.Sort{},
	}
	var unsafe []syntax.Pos
	s.assert = func(at sexp, e *expr) {
		l.at, l.origin = at, at.pos()
		before := len(l.queries)
		l.forbid([]signed{{e, false}}, nil)
		l.defineGuards()
		if s.byRules && at != s.asked && len(l.queries) > 0 {
			at.refuse("a rule must conclude a predicate: only (query ...) says what to look for")
		}
		if len(l.queries) > before {
			unsafe = append(unsafe, l.origin)
		}
	}
	s.run()
	if unsafe == nil {
		unsafe = append(unsafe, s.asked.pos())
	}
	result := statement.Logic{Claims: []statement.Stated{{Statement: l.claim(), Pos: unsafe[0]}}}
	for _, p := range s.predicates {
		rules := l.rules[p.atom()]
		if rules == nil { // it is empty, not undefined
			rules = []rule{{transform.Clause{Head: p.pattern(0), Body: []term.Term{transform.False}}, p.at.pos()}}
		}
		for _, r := range rules {
			result.Clauses, result.Origins = append(result.Clauses, r.Clause), append(result.Origins, r.origin)
		}
	}
	result.Clauses, result.Origins = append(result.Clauses, l.support...), append(result.Origins, make([]syntax.Pos, len(l.support))...)
	described := s.describe()
	described.Unguarded = l.missed
	return result, statement.Presenter{Unsafe: unsafe, Restate: restater(l.queries), Script: described}
}

// claim says that the body of no query is true.
func (l *logic) claim() transform.Statement {
	safe := transform.Statement{Name: "safe"}
	first := 0
	for _, q := range l.queries {
		o := transform.Obligation{Clause: transform.Clause{Head: transform.False, Body: q.body}}
		for v := range q.span {
			o.Names = append(o.Names, variableName(first+v))
		}
		safe.Obligations, first = append(safe.Obligations, o), first+q.span
	}
	if len(safe.Obligations) == 0 {
		safe.Obligations = []transform.Obligation{{Clause: transform.Clause{Head: transform.False, Body: []term.Term{transform.False}}}}
	}
	if len(l.misses) > 0 {
		safe.Refutable = slices.Clone(safe.Obligations)
	}
	for _, miss := range l.misses {
		safe.Obligations = append(safe.Obligations, transform.Obligation{Clause: miss})
	}
	return safe
}

// forbid adds clauses which say that some formulas never hold together, whatever
// values the variables have.
func (l *logic) forbid(formulas []signed, variables []*expr) {
	all := conjunction{logic: l, seen: map[signed]bool{}, variables: slices.Clip(variables)}
	for _, x := range formulas {
		all.add(x)
	}
	if choice := l.choice(all.parts); choice >= 0 {
		for _, way := range l.alternatives(nil, all.parts[choice]) {
			l.forbid(slices.Concat(all.parts[:choice], way, all.parts[choice+1:]), all.variables)
		}
		return
	}
	parts := all.parts
	if sure := l.determined(parts); sure != nil {
		premises := slices.DeleteFunc(slices.Clone(parts), signed.concludes)
		if miss, ok := l.newClause().build(append(premises, signed{sure, false}), nil); ok {
			l.misses, parts = append(l.misses, miss.Clause), append(parts, signed{sure, true})
			l.missed = cmp.Or(l.missed, l.origin)
		}
	}
	switch made, ok := l.newClause().build(parts, all.variables); {
	case !ok:
	case made.Head == transform.False:
		l.queries = append(l.queries, query{body: made.Body, span: term.Span(term.List(made.Body...)), shown: made.shown, values: made.values})
	default:
		p, _ := term.FunctorOf(made.Head)
		l.rules[p.Name] = append(l.rules[p.Name], rule{made.Clause, l.origin})
	}
}

// choice returns the position of a formula whose alternatives each need a clause, or else -1. That is one with
// conclusions in it. Or it is the only one with both predicates and selectors, since those may guard these.
func (l *logic) choice(parts []signed) int {
	var guarding []int
	for i, x := range parts {
		switch {
		case !l.isChoice(x):
		case x.concludes():
			return i
		case x.has(partial) && x.has(affirms|denies):
			guarding = append(guarding, i)
		}
	}
	if len(guarding) == 1 {
		return guarding[0]
	}
	return -1
}

// describe gives what a solver's answer needs.
func (s *script) describe() statement.Script {
	described := statement.Script{Queries: s.byRules, AsksModel: s.asksModel}
	symbol := func(f *function) statement.Symbol {
		made := statement.Symbol{Functor: term.Functor{Name: f.atom(), Arity: len(f.params)}, Spelling: spell(f.name), Result: f.result.name}
		for _, t := range f.params {
			made.Sorts = append(made.Sorts, t.name)
		}
		for _, field := range f.fields {
			made.Selectors = append(made.Selectors, spell(field.name))
		}
		return made
	}
	for _, p := range s.predicates {
		described.Predicates = append(described.Predicates, symbol(p))
	}
	for _, t := range s.datatypes {
		for _, c := range t.constructors {
			described.Constructors = append(described.Constructors, symbol(c))
		}
	}
	return described
}

package statement

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

//go:embed library.pl
var libraryText string

// contracts lists the library predicates that a file may call, with what Prolog asks of
// each argument:
//
//	?  nothing                  +  it is ground             0  it is a closure
//	i  if ground, an integer    I  it is a ground integer   G  it is a ground closure
//	l  if ground, a list        L  it is a ground list      N  it is a ground list, of numbers
//	n  if ground, a natural number                          B  it is a ground integer, or inf
//
// Since the engine's clauses are others, a call is checked against this table, and the
// clauses of library.pl only for what a closure does in them.
var contracts = map[string]string{
	"member/2": "??", "append/3": "???", "select/3": "???", "select/4": "????", "nextto/3": "???", "last/2": "??",
	"same_length/2": "??", "reverse/2": "??",

	"maplist/2": "0?", "maplist/3": "0??", "maplist/4": "0???", "maplist/5": "0????",
	"foldl/4": "0???", "foldl/5": "0????", "foldl/6": "0?????", "include/3": "G+?", "exclude/3": "G+?",

	"length/2": "ln", "nth0/3": "i??", "nth0/4": "i???", "nth1/3": "i??", "nth1/4": "i???", "numlist/3": "II?", "between/3": "IBi",
	"set_nth0/4": "i???", "sum_list/2": "N?", "max_list/2": "N?", "min_list/2": "N?",

	"selectchk/3": "++?", "max_member/2": "?+", "min_member/2": "?+", "sort/2": "L?", "msort/2": "L?",
	"is_ordset/1": "+", "ord_empty/1": "?", "ord_seteq/2": "++", "ord_memberchk/2": "++", "ord_selectchk/3": "++?",
	"ord_add_element/3": "++?", "ord_del_element/3": "++?", "ord_subtract/3": "++?", "ord_symdiff/3": "++?",
	"ord_union/2": "L?", "ord_union/3": "++?", "ord_union/4": "++??",
	"ord_intersection/2": "+?", "ord_intersection/3": "++?", "ord_intersection/4": "++??",
	"ord_subset/2": "++", "ord_disjoint/2": "++", "ord_intersect/2": "++",
}

// synonyms gives the library's name for a predicate that has two.
var synonyms = map[string]term.Atom{
	"sumlist/2": "sum_list", "list_to_ord_set/2": "sort", "ord_insert/3": "ord_add_element", "ord_intersect/3": "ord_intersection",
}

// resident lists the library predicates that every file has under their own names, unless
// it defines them. The others are added when they are called, with a $ before the name,
// which leaves the name itself free for a trace to define.
var resident = []term.Functor{
	{Name: "member", Arity: 2}, {Name: "append", Arity: 3}, {Name: "select", Arity: 3}, {Name: "select", Arity: 4},
	{Name: "nextto", Arity: 3}, {Name: "last", Arity: 2}, {Name: "same_length", Arity: 2},
	{Name: "maplist", Arity: 2}, {Name: "maplist", Arity: 3}, {Name: "maplist", Arity: 4},
}

var library = sync.OnceValue(func() map[term.Functor][]rule {
	rules := map[term.Functor][]rule{}
	for c, err := range syntax.Read(syntax.Source{Name: "library", Data: []byte(libraryText)}, nil) {
		if err != nil {
			panic(err)
		}
		if _, directive := term.As(c.Term, ":-", 1); directive {
			continue
		}
		r := ruleOf(c.Term, &c)
		p, _ := term.FunctorOf(r.head)
		r.at.library = !takesClosure(p)
		rules[p] = append(rules[p], r)
	}
	return rules
})

func takesClosure(p term.Functor) bool { return strings.ContainsAny(contracts[indicator(p)], "0G") }

// libraryCall translates a call to p, which is neither built in nor the file's.
func (t *translator) libraryCall(goal term.Term, p term.Functor, at site) ([]body, error) {
	args := term.Args(goal)
	if name, ok := synonyms[indicator(p)]; ok {
		p.Name = name
	}
	contract, public := contracts[indicator(p)]
	if !public && !at.library {
		if advice := remedy(p); advice != "" {
			return t.refuse(at, "uses %s, which prove does not take: %s", indicator(p), advice), nil
		}
		return t.refuse(at, "calls %s, which has no clause and is not in the library of prove%s", indicator(p), t.suggest(p)), nil
	}
	var notes body
	for i, asked := range contract {
		x := args[i]
		if strings.ContainsRune("+GILNB", asked) {
			notes = append(notes, at.need(bindFirst, x))
		}
		switch {
		case asked == 'i' || asked == 'I':
			notes = append(notes, at.unless(transform.Integer, x, x))
		case asked == 'n':
			notes = append(notes, at.unless(transform.Integer, x, x), at.unlessNatural(x))
		case at.library: // these would never be looked at
		case asked == 'B':
			notes = append(notes, at.risk(notABound, t.libraryAtom("nonbound", x), x))
		case asked == 'l' || asked == 'L':
			notes = append(notes, at.risk(notAList, t.libraryAtom("improper", x), x))
		case asked == 'N' && t.numbers().rational:
			notes = append(notes, at.risk(notANumber, t.libraryAtom("nonrational", x), x))
		case asked == 'N':
			notes = append(notes, at.risk(notAnInteger, t.libraryAtom("nonintegral", x), x))
		}
	}
	if !takesClosure(p) {
		return []body{append(notes, t.libraryAtom(p.Name, args...))}, nil
	}
	bodies, err := t.specialise(goal, library()[p], false, at)
	return after(bodies, notes...), err
}

// libraryAtom returns a call to a predicate of the library that takes no closure.
func (t *translator) libraryAtom(name term.Atom, args ...term.Term) step {
	p := term.Functor{Name: name, Arity: len(args)}
	if slices.Contains(resident, p) && t.file.predicates[p] == nil {
		return literal(name, args...)
	}
	if t.borrowed[p] == "" {
		q, d := t.helper(string(name), p.Arity)
		t.borrowed[p] = q.Name
		rules := slices.Clone(library()[p])
		for i, r := range rules {
			rules[i].head = term.New(q.Name, term.Args(r.head)...)
		}
		t.translate(d, p, rules)
	}
	return literal(t.borrowed[p], args...)
}

// inLibrary reports whether p has a well-known meaning that a file may override.
func inLibrary(p term.Functor) bool {
	name := indicator(p)
	return contracts[name] != "" || synonyms[name] != "" || remedy(p) != "" || slices.Contains(overridable, name)
}

// overridable lists what [translator.builtIn] translates, and is not protected.
var overridable = []string{
	"not/1", "tnot/1", "forall/2", "aggregate_all/3", "memberchk/2", "dif/2", "rational/1", "succ/2", "plus/3",
	"#=/2", `#\=/2`, "#</2", "#=</2", "#>/2", "#>=/2", "{}/1",
}

package verbatim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// Unsettled returns why p may run with other clauses, tables, flags or terms than the text shows, or nil.
// It follows names from p and from each directive, since a goal may be built from any of them.
func (f *File) Unsettled(p term.Functor) (why error) {
	call := term.New(p.Name, fresh(0, p.Arity)...)
	needs, named := f.Survey(call), map[term.Atom][]syntax.Clause{}
	for _, c := range f.text {
		name := functor(ruleOf(c.Term).head).Name
		named[name] = append(named[name], c)
	}
	delete(named, ":-")
	// An assertion cannot change a static predicate once the file has given it a clause.
	exposed := len(needs.Reached)
	// A built-in calls these, though the text does not name them there.
	hooks := term.List(term.Atom("attr_unify_hook"), term.Atom("attribute_goals"), term.Atom("message_hook"), term.Atom("portray"))
	search := func(goal term.Term, at syntax.Pos) {
		for todo := []syntax.Clause{{Term: term.List(goal, hooks), Pos: at}}; len(todo) > 0 && f.work(1); todo = todo[1:] {
			part, name := todo[0], functor(todo[0].Term).Name
			if asserts, alters := f.changesUnseen(part.Term); alters || asserts && (needs.Open || needs.library || exposed > 0) {
				why = cmp.Or(why, errorAt(part.Pos, "the text does not show what %s changes", syntax.Format(name)))
			}
			todo = append(todo, named[name]...)
			delete(named, name)
			for _, arg := range term.Args(part.Term) {
				todo = append(todo, syntax.Clause{Term: arg, Pos: part.Pos})
			}
		}
	}
	last, defined := []syntax.Clause{{Term: call}}, map[term.Functor]bool{}
	for _, c := range f.text {
		if q := functor(ruleOf(c.Term).head); needs.Reached[q] && !defined[q] {
			defined[q], exposed = true, exposed-1
		}
		goals := directives(c.Term)
		for _, c.Term = range goals {
			if indicator(functor(c.Term)) == "initialization/1" {
				last = append(last, c)
			} else if !slices.Contains(strings.Fields(declarations), string(functor(c.Term).Name)) || len(goals) > 1 && !term.Ground(c.Term) {
				search(c.Term, c.Pos)
			}
		}
	}
	for _, c := range last {
		if f.Survey(c.Term).Open {
			search(c.Term, c.Pos)
		}
	}
	return why
}

// declarations names the directives that run none of the predicates that they mention.
const declarations = `module export import use_module ensure_loaded table dynamic multifile thread_local discontiguous meta_predicate
	set_prolog_flag op property theorem assume fair weak_fair strong_fair symmetric`

// changesUnseen reports whether a goal or closure asserts or retracts what [File.inspect] does not
// note, and whether it can likewise alter a predicate that is static, or a term.
func (f *File) changesUnseen(part term.Term) (asserts, alters bool) {
	changed := statement.Changed(part)
	switch p := functor(part); p.Name {
	case "assert", "asserta", "assertz", "retract", "retractall", "incr_assert", "incr_asserta", "incr_assertz", "incr_retract", "incr_retractall":
		return changed == nil || f.isLibrary(changed[0]), false
	case "dynamic", "abolish":
		return false, changed == nil || slices.ContainsFunc(changed, f.isLibrary) || !term.Ground(part)
	case "consult", "load_files", "ensure_loaded", "use_module":
		return false, p.Arity == 0 || indicator(functor(term.Args(part)[0])) != "library/1"
	case "table", "set_prolog_flag":
		return false, p.Arity > 0
	case "auto_table", "setarg", "nb_setarg", "nb_linkarg":
		return false, true
	}
	return false, false
}

// isLibrary reports whether p is taken for a built-in, though a program may give it clauses as it runs.
func (f *File) isLibrary(p term.Functor) bool {
	_, known := f.builtIns[indicator(p)]
	return known && f.predicates[p] == nil && !syntax.Protected(p)
}

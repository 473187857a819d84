package engine

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/graph"
)

// tableRecursions obeys XSB's auto_table: it tables each static predicate of such a file that can call itself.
func (l *loader) tableRecursions() (err error) {
	var own []syntax.Predicate
	for p, place := range l.placed {
		if slices.Contains(l.autoTabled, place.first.File) {
			own = append(own, p)
		}
	}
	slices.SortFunc(own, func(p, q syntax.Predicate) int {
		return cmp.Or(cmp.Compare(p.Module, q.Module), cmp.Compare(p.Name, q.Name), p.Arity-q.Arity)
	})
	var root syntax.Predicate // it leads to all
	calls := map[syntax.Predicate][]syntax.Predicate{root: own}
	for _, p := range own {
		if calls[p], err = l.callees(p); err != nil {
			return err
		}
	}
	var recursive []syntax.Predicate
	graph.Components(root, func(p syntax.Predicate) []syntax.Predicate { return calls[p] }, func(members []syntax.Predicate) {
		if len(members) > 1 || slices.Contains(calls[members[0]], members[0]) {
			recursive = append(recursive, members...)
		}
	})
	for _, p := range recursive {
		d, err := l.machine.Describe(p)
		if err == nil && !d.Tabled && !d.Dynamic {
			err = l.machine.DeclareTables(p.Indicator())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// callees returns the program's predicates that p's rules are seen to call.
func (l *loader) callees(p syntax.Predicate) (called []syntax.Predicate, err error) {
	rules, err := l.machine.Rules(p)
	var todo []callSite
	for _, r := range rules {
		todo = append(todo, callSite{goal: term.Args(r.Term)[1], module: r.In()})
	}
	for ; len(todo) > 0 && err == nil; todo = todo[1:] {
		c := todo[0]
		c.module, c.goal = syntax.Innermost(c.module, c.goal)
		var d machine.Description
		if d, err = l.machine.Describe(c.predicate()); d.Own {
			called = append(called, d.Home)
		} else {
			todo = append(todo, c.inner(d.Home.Functor)...)
		}
	}
	return called, err
}

// isDeclaration is true of the directives that are run as goals, but call none of the program's predicates.
func isDeclaration(goal term.Term) bool {
	f, _ := term.FunctorOf(goal)
	return f.Name == "dynamic" || f.Name == "discontiguous" || f.Name == "multifile"
}

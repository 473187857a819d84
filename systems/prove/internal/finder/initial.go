package finder

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// initialEffort bounds the clauses that checkInitial tries, and the symbols in its goals.
const initialEffort = 200_000

// checkInitial refuses a system whose init/1 has no answer, since every property
// of it is true. That is undecidable, so it errs towards accepting: it resolves
// breadth first, with the occurs check that the engine lacks, and refuses only if
// no new goal is left.
func checkInitial(file string, p *statement.Problem) error {
	clauses := productive(p.Clauses())
	queue := [][]term.Term{{term.New(p.System.Init.Name, term.Var(0))}}
	seen := map[string]bool{}
	var u term.Unifier
	for effort := 0; len(queue) > 0; queue = queue[1:] {
		goal := queue[0]
		if len(goal) == 0 {
			return nil
		}
		span := term.Span(term.List(goal...))
		for _, c := range clauses[predicate(goal[0])] {
			if effort++; effort > initialEffort {
				return nil
			}
			if !u.Unify(goal[0], term.Shift(c.Head, span)) {
				continue
			}
			rest := slices.Clone(goal[1:]) // the body goes last, so that every atom has its turn
			for _, atom := range c.Body {
				rest = append(rest, term.Shift(atom, span))
			}
			resolvent := u.Apply(term.List(rest...))
			u.Undo(0)
			if effort += term.Size(resolvent); effort > initialEffort {
				return nil
			}
			renamed, _ := term.Renumber(resolvent)
			if key := string(term.AppendKey(nil, renamed[0])); !seen[key] {
				seen[key] = true
				atoms, _ := term.Items(renamed[0])
				queue = append(queue, atoms)
			}
		}
	}
	return fmt.Errorf("%s has no initial state: init/1 has no answer, so every property would be true", file)
}

// productive returns, by predicate, the clauses that could have an answer if
// their arguments were ignored. That leaves out recursions with no base case.
func productive(clauses []transform.Clause) map[term.Functor][]transform.Clause {
	equal := transform.Clause{Head: term.New("=", term.Var(0), term.Var(0))}
	found := map[term.Functor][]transform.Clause{predicate(equal.Head): {equal}}
	waiting := make([]int, len(clauses)) // calls to predicates that are not found yet
	callers := map[term.Functor][]int{}
	var ready []int
	for i, c := range clauses {
		for _, atom := range c.Body {
			if p := predicate(atom); found[p] == nil {
				waiting[i]++
				callers[p] = append(callers[p], i)
			}
		}
		if waiting[i] == 0 {
			ready = append(ready, i)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		c := clauses[ready[0]]
		p := predicate(c.Head)
		found[p] = append(found[p], c)
		for _, i := range callers[p] {
			if waiting[i]--; waiting[i] == 0 {
				ready = append(ready, i)
			}
		}
		delete(callers, p)
	}
	return found
}

func predicate(atom term.Term) term.Functor {
	p, _ := term.FunctorOf(atom)
	return p
}

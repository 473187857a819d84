package optimize

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/graph"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/internal/terms"
)

// A source is the part of a program that one predicate depends on.
type source struct {
	root       term.Functor
	predicates map[term.Functor]*predicate
	size       int
}

type predicate struct {
	clauses   []transform.Clause
	span      int // of the widest head
	component int // of the call graph, from 1; a callee's is no higher
	recursive bool
	large     bool          // it is left as it is
	inductive []bool        // the arguments that the recursion builds or takes apart
	spine     map[slot]bool // the arguments of constructors along which it does so
	table     tabling
}

// isHelper reports whether p was made up for a closure or a disjunction. No file
// can define its name.
func isHelper(p term.Functor) bool { return strings.HasPrefix(string(p.Name), "$") }

func analyse(clauses []transform.Clause, root term.Functor, tabled map[term.Functor]tabling) *source {
	all := map[term.Functor][]transform.Clause{terms.Equals: {{Head: term.New("=", term.Var(0), term.Var(0))}}}
	for _, c := range clauses {
		all[terms.Functor(c.Head)] = append(all[terms.Functor(c.Head)], c)
	}
	s := &source{root: root, predicates: map[term.Functor]*predicate{}}
	callees := func(p term.Functor) (called []term.Functor) {
		own := &predicate{clauses: all[p], inductive: make([]bool, p.Arity), spine: map[slot]bool{}, table: tablingOf(p, tabled)}
		s.predicates[p], own.large = own, len(own.clauses) > maxClauses
		s.size += size(own.clauses...)
		for _, c := range own.clauses {
			own.span, own.large = max(own.span, term.Span(c.Head)), own.large || len(c.Body) > maxAtoms
			for _, atom := range c.Body {
				called = append(called, terms.Functor(atom))
			}
		}
		return called
	}
	var finished []*predicate
	graph.Components(root, callees, func(members []term.Functor) {
		component := len(finished) + len(members)
		for _, p := range members {
			s.predicates[p].component, finished = component, append(finished, s.predicates[p])
		}
	})
	for changed := true; changed; {
		changed = false
		for _, own := range slices.Backward(finished) {
			changed = s.markInduction(own) || changed
		}
	}
	return s
}

func (s *source) of(atom term.Term) *predicate { return s.predicates[terms.Functor(atom)] }

// markInduction marks the arguments that a recursive clause gives a shape, or hands
// to an inductive argument of a partner in the recursion. It reports any change.
func (s *source) markInduction(own *predicate) (changed bool) {
	for _, c := range own.clauses {
		var u term.Unifier
		var handed, recursive []term.Term
		for _, atom := range c.Body {
			callee := s.of(atom)
			if sides, ok := term.As(atom, "=", 2); ok {
				u.Unify(sides.Arg(0), sides.Arg(1))
			} else if callee.component == own.component {
				if recursive = append(recursive, atom); callee != own {
					handed = append(handed, s.inductiveArgs(atom)...)
				}
			}
		}
		if recursive == nil {
			continue
		}
		own.recursive = true
		for i, arg := range term.Args(c.Head) {
			if !own.inductive[i] && (!terms.IsVar(u.Walk(arg)) || share(arg, handed...)) {
				own.inductive[i], changed = true, true
			}
			if shape := u.Apply(arg); term.Size(shape) <= maxSymbols {
				own.markSpine(shape, recursive)
			}
		}
	}
	return changed
}

// markSpine marks the way through t to the variables of the recursive calls.
func (own *predicate) markSpine(t term.Term, recursive []term.Term) {
	for i, arg := range term.Args(t) {
		if share(arg, recursive...) {
			own.spine[slot{terms.Functor(t), i}] = true
			own.markSpine(arg, recursive)
		}
	}
}

// frontier returns the variables on which an atom will recurse: for a list, its
// tail and not its items.
func (s *source) frontier(atom term.Term) (variables []term.Term) {
	for todo := s.inductiveArgs(atom); len(todo) > 0; todo = todo[1:] {
		if terms.IsVar(todo[0]) {
			variables = append(variables, todo[0])
		}
		for i, arg := range term.Args(todo[0]) {
			if !term.Ground(arg) && s.of(atom).spine[slot{terms.Functor(todo[0]), i}] {
				todo = append(todo, arg)
			}
		}
	}
	return variables
}

func (s *source) inductiveArgs(atom term.Term) (args []term.Term) {
	own := s.of(atom)
	for i, arg := range term.Args(atom) {
		if own.inductive[i] {
			args = append(args, arg)
		}
	}
	return args
}

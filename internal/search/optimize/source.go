package optimize

import (
	"context"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/verbatim"
)

// A source is the part of a program that one predicate depends on.
type source struct {
	root       term.Functor
	predicates map[term.Functor]*predicate
	size       int
	members    map[int][]*predicate // of each component
	reentered  bool                 // a closure may lead back to the root

	file      *verbatim.File // nil if the clauses are definite
	ordered   bool           // answers must keep their order and number
	decisions map[string]*decision

	analysis *budget.Meter // for ending.go
	norms    map[int]*norm // by component

	interpreting *budget.Meter // for numbers.go
	behaviours   map[callPattern]*behaviour
	unsettled    []*behaviour
}

type predicate struct {
	*program.Predicate
	component    int           // of the call graph, from 1; a callee's is no higher
	loops        bool          // it is recursive, or leads to a predicate that is
	leadsToTable bool          // it is tabled, or leads to a predicate that is
	large        bool          // it is left as it is
	cuts         bool          // it is left as it is too, but a call may be unfolded: see [plan.commits]
	inductive    []bool        // the arguments that the recursion builds or takes apart
	spine        map[slot]bool // the arguments of constructors along which it does so
	table        tabling
}

// isHelper reports whether p was made up for a closure or a disjunction. No file
// can define its name.
func isHelper(p term.Functor) bool { return strings.HasPrefix(string(p.Name), "$") }

func analyse(ctx context.Context, clauses []transform.Clause, root term.Functor, tabled map[term.Functor]tabling, file *verbatim.File) (*source, error) {
	m := budget.NewMeter(ctx)
	s := &source{root: root, predicates: map[term.Functor]*predicate{}, members: map[int][]*predicate{}, file: file, decisions: map[string]*decision{}}
	prog := program.New(program.FromClauses(clauses)).View(m.Spend)
	if file != nil {
		s.ordered = s.nature(terms.MostGeneral(root)) == verbatim.Effect
		prog.Predicate(terms.Equals) // a call/N may turn out to be one of these two
		prog.Predicate(term.Functor{Name: transform.False})
		for _, p := range s.mentioned(m, clauses) {
			prog.Predicate(p)
		}
	}
	prog.Predicate(root)
	s.analysis, s.norms = budget.NewMeter(ctx).Sub(maxAnalysis), map[int]*norm{}
	s.interpreting, s.behaviours = budget.NewMeter(ctx).Sub(maxAnalysis), map[callPattern]*behaviour{}
	for i, k := range prog.Components() {
		if m.Spend(1) != nil {
			break
		}
		component := i + 1
		for _, p := range k.Members {
			own := &predicate{Predicate: p, component: component, inductive: make([]bool, p.Arity), spine: map[slot]bool{}, table: tablingOf(p.Functor, tabled)}
			own.large = len(p.Clauses) > maxClauses || slices.ContainsFunc(p.Clauses, func(c *program.Clause) bool { return len(c.Body) > maxAtoms })
			own.cuts = file != nil && file.Conditions(terms.MostGeneral(p.Functor)) != nil
			s.predicates[p.Functor], s.members[component] = own, append(s.members[component], own)
			s.size += p.Size
		}
		s.markComponent(m, s.members[component])
	}
	return s, m.Err()
}

// mentioned returns the predicates whose names the root leads to, even as data, since a call/N
// may come to call them. Each follows those that it mentions, unless they mention it too.
func (s *source) mentioned(m *budget.Meter, clauses []transform.Clause) (order []term.Functor) {
	named := map[term.Atom][]transform.Clause{}
	for _, c := range clauses {
		named[terms.Functor(c.Head).Name] = append(named[terms.Functor(c.Head).Name], c)
	}
	var visit func(name term.Atom)
	visit = func(name term.Atom) {
		own := named[name]
		delete(named, name)
		for _, c := range own {
			for todo := slices.Concat(term.Args(c.Head), c.Body); len(todo) > 0 && m.Spend(1) == nil; todo = todo[1:] {
				s.reentered = s.reentered || terms.Functor(todo[0]).Name == s.root.Name
				visit(terms.Functor(todo[0]).Name)
				todo = append(todo, term.Args(todo[0])...)
			}
		}
		for _, c := range own {
			order = append(order, terms.Functor(c.Head))
		}
	}
	visit(s.root.Name)
	return order
}

// markComponent finds how some mutually recursive predicates recurse, and what they
// lead to. The components below them must be done.
func (s *source) markComponent(m *budget.Meter, members []*predicate) {
	for changed := true; changed; {
		changed = false
		for _, own := range slices.Backward(members) {
			changed = s.markInduction(m, own) || changed
		}
	}
	var loops, leadsToTable bool
	for _, own := range members {
		for _, c := range own.Clauses {
			loops = loops || slices.ContainsFunc(c.Body, isCall)
		}
		loops, leadsToTable = loops || own.Recursive(), leadsToTable || own.table != untabled
		for _, p := range own.Callees {
			callee := s.predicates[p.Functor]
			loops, leadsToTable = loops || callee.loops, leadsToTable || callee.leadsToTable
		}
	}
	for _, own := range members {
		own.loops, own.leadsToTable = loops, leadsToTable
	}
}

func (s *source) of(atom term.Term) *predicate { return s.predicates[terms.Functor(atom)] }

// loops reports whether an atom may lead to a recursion.
func (s *source) loops(atom term.Term) bool { return s.of(atom).loops || isCall(atom) }

// markInduction marks the arguments that a recursive clause gives a shape, or hands
// to an inductive argument of a partner in the recursion. It reports any change.
func (s *source) markInduction(m *budget.Meter, own *predicate) (changed bool) {
	for _, c := range own.Clauses {
		var u term.Unifier
		var handed, recursive, plain []term.Term
		for _, atom := range c.Body {
			if m.Spend(term.Size(atom)+u.Mark()) != nil {
				return false
			}
			callee := s.of(atom)
			if sides, ok := term.As(atom, "=", 2); ok {
				u.Unify(sides.Arg(0), sides.Arg(1))
			} else if callee.component == own.component {
				recursive = append(recursive, atom)
				if callee != own {
					handed = append(handed, s.inductiveArgs(atom)...)
				}
			} else if !callee.loops && !isGoal(atom) {
				plain = append(plain, atom)
			}
		}
		if recursive == nil {
			continue
		}
		inHanded, inRecursive := occurrences(handed...), occurrences(recursive...)
		for i, arg := range term.Args(c.Head) {
			if !own.inductive[i] && (!terms.IsVar(u.Walk(arg)) || mentions(arg, inHanded) || shapedBy(plain, arg, i, recursive)) {
				own.inductive[i], changed = true, true
			}
			if shape := u.Apply(arg); m.Spend(min(maxSymbols, term.Size(shape))) == nil && term.Size(shape) <= maxSymbols {
				own.markSpine(shape, inRecursive)
			}
		}
	}
	return changed
}

// shapedBy reports whether one of the atoms relates argument i of a head with another variable that a
// recursive call has there, as the branches of an if-then-else do that add to a list or do not.
func shapedBy(atoms []term.Term, arg term.Term, i int, recursive []term.Term) bool {
	return slices.ContainsFunc(recursive, func(call term.Term) bool {
		args := term.Args(call)
		return i < len(args) && terms.IsVar(args[i]) && args[i] != arg &&
			slices.ContainsFunc(atoms, func(atom term.Term) bool { return share(arg, atom) && share(args[i], atom) })
	})
}

// markSpine marks the way through t to the variables of the recursive calls.
func (own *predicate) markSpine(t term.Term, inRecursive []int) {
	for i, arg := range term.Args(t) {
		if mentions(arg, inRecursive) {
			own.spine[slot{terms.Functor(t), i}] = true
			own.markSpine(arg, inRecursive)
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

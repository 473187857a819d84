package verbatim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Program is Prolog in which one predicate has the answers that it has in the file.
type Program struct {
	Imports   []syntax.Clause    // the file's directives that load libraries
	Rewritten []transform.Clause // with goals for literals
	Copied    []syntax.Clause    // the file's own clauses and directives, in its order
	Prints    bool               // it may, and so needs the file's operators
}

// Unwrapped returns the goal that an atom stands for.
func Unwrapped(atom term.Term) term.Term {
	if goal, ok := term.As(atom, Goal, 1); ok {
		return goal.Arg(0)
	}
	return atom
}

// Write turns the kernel's clauses for p into Prolog. A predicate is copied from the file if its
// clauses have not changed, or if a goal that stays leads to it: that goal may depend on the
// order of its answers. If such a goal is open, so is all the rest of the file, and p too if it is [File.Unsettled].
func (f *File) Write(p term.Functor, clauses []transform.Clause) (Program, error) {
	current := map[term.Functor][]transform.Clause{}
	for _, c := range clauses {
		current[functor(c.Head)] = append(current[functor(c.Head)], c)
	}
	_, left, err := f.follow(p, current, func(term.Functor) bool { return false })
	if err != nil {
		return Program{}, err
	}
	if f.Unsettled(p) != nil {
		left = Survey{Nature: Effect, Reached: map[term.Functor]bool{p: true}, Open: true}
	} else if left.Reached[p] || f.cuts(p) {
		left = f.Survey(term.New(p.Name, fresh(0, p.Arity)...))
	}
	copied := map[term.Functor]bool{}
	for _, q := range f.order {
		copied[q] = !f.predicates[q].isHelper && (left.Reached[q] || left.Open && q != p)
	}
	order, _, _ := f.follow(p, current, func(q term.Functor) bool { return copied[q] })

	program := Program{Prints: left.Nature == Effect}
	helpers := map[term.Functor]bool{}
	for _, q := range order {
		copied[q] = copied[q] || f.unchanged(q, current)
		if own := f.predicates[q]; !copied[q] && (own == nil || !own.isHelper) {
			program.Rewritten = append(program.Rewritten, f.withHelpers(q, current, helpers)...)
		}
	}
	for _, c := range f.text {
		program.copy(c, copied, left)
	}
	return program, f.stopped
}

// follow returns the predicates that p leads to by the clauses of those at which it does not stop,
// and what the goals that stay in them may lead to.
func (f *File) follow(p term.Functor, current map[term.Functor][]transform.Clause, stop func(term.Functor) bool) (order []term.Functor, left Survey, err error) {
	order, left = []term.Functor{p}, Survey{Reached: map[term.Functor]bool{}}
	seen := map[term.Functor]bool{p: true, {Name: "=", Arity: 2}: true, {Name: transform.False}: true}
	for i := 0; i < len(order); i++ {
		if stop(order[i]) {
			continue
		}
		for _, c := range current[order[i]] {
			if f.hasStrayMark(c.Head) || slices.ContainsFunc(c.Body, f.hasStrayMark) {
				return nil, left, fmt.Errorf("a clause of %s has a variable that belongs to a negation", indicator(order[i]))
			}
			for _, atom := range c.Body {
				switch q, goal := functor(atom), Unwrapped(atom); {
				case q == term.Functor{Name: Goal, Arity: 1} && !isVar(goal) || f.cuts(q):
					s := f.Survey(goal)
					maps.Copy(left.Reached, s.Reached)
					left.Open, left.Nature = left.Open || s.Open, max(left.Nature, s.Nature)
				case seen[q]:
				case transform.Given(atom) || f.predicates[q] == nil && (f.names[q.Name] || q.Name == Goal):
					return nil, left, fmt.Errorf("%s has no clauses of the file, or a name that the file uses: define it under another name", indicator(q))
				default:
					order, seen[q] = append(order, q), true
				}
			}
		}
	}
	return order, left, nil
}

// unchanged reports whether q is the file's, and has the clauses that it was read with, as its helpers do.
func (f *File) unchanged(q term.Functor, current map[term.Functor][]transform.Clause) bool {
	own := f.predicates[q]
	return own != nil && !own.isHelper && !slices.ContainsFunc(append([]term.Functor{q}, own.helpers...), func(r term.Functor) bool {
		return !slices.EqualFunc(current[r], f.predicates[r].clauses, func(a, b transform.Clause) bool {
			return variant(term.List(a.Head, term.List(a.Body...)), term.List(b.Head, term.List(b.Body...)))
		})
	})
}

// withHelpers writes q, and then the helpers that it leads to and that are not yet written.
func (f *File) withHelpers(q term.Functor, current map[term.Functor][]transform.Clause, written map[term.Functor]bool) []transform.Clause {
	rules := f.rules(q, current[q])
	for _, c := range current[q] {
		for _, atom := range c.Body {
			if r := functor(atom); f.predicates[r] != nil && f.predicates[r].isHelper && !written[r] {
				written[r] = true
				rules = append(rules, f.withHelpers(r, current, written)...)
			}
		}
	}
	return rules
}

// rules writes the clauses of q. Two that begin with a condition and with its negation become an
// if-then-else again. A predicate with no clause gets one that fails, or a call would be an error.
func (f *File) rules(q term.Functor, clauses []transform.Clause) (rules []transform.Clause) {
	if clauses == nil {
		return []transform.Clause{{Head: term.New(q.Name, fresh(0, q.Arity)...), Body: []term.Term{term.Atom("fail")}}}
	}
	clauses = slices.Clone(clauses)
	for i, c := range clauses {
		clauses[i] = f.withLocals(c)
	}
	for ; len(clauses) > 0; clauses = clauses[1:] {
		c := transform.Clause{Head: clauses[0].Head, Body: goals(clauses[0].Body)}
		if len(clauses) > 1 {
			if both := f.ifThenElse(clauses[0], clauses[1]); both != nil {
				c.Body, clauses = []term.Term{both}, clauses[1:]
			}
		}
		rules = append(rules, c)
	}
	return rules
}

// ifThenElse returns one body for two clauses, under the head of the first, or nil.
func (f *File) ifThenElse(first, second transform.Clause) term.Term {
	if len(first.Body) == 0 || len(second.Body) == 0 {
		return nil
	}
	once, isOnce := term.As(Unwrapped(first.Body[0]), "once", 1)
	not, isNot := term.As(Unwrapped(second.Body[0]), `\+`, 1)
	if !isOnce || !isNot || !variant(term.List(first.Head, once.Arg(0)), term.List(second.Head, not.Arg(0))) || f.Survey(once).Nature == Effect {
		return nil
	}
	front, span := term.List(second.Head, not.Arg(0)), term.Span(term.List(first.Head, term.List(first.Body...)))
	values := term.Subst(make([]term.Term, term.Span(front)))
	values.Match(front, term.List(first.Head, once.Arg(0)))
	otherwise := term.Map(sequence(goals(second.Body[1:])), func(v term.Var) term.Term {
		if int(v) < len(values) && values[v] != nil {
			return values[v]
		}
		return v + term.Var(span)
	})
	return term.New(";", term.New("->", once.Arg(0), sequence(goals(first.Body[1:]))), otherwise)
}

func goals(atoms []term.Term) (goals []term.Term) {
	for _, atom := range atoms {
		goal := Unwrapped(atom)
		if once, ok := term.As(goal, "once", 1); ok && IsComparison(once.Arg(0)) {
			goal = once.Arg(0)
		} else if goal == transform.False {
			goal = term.Atom("fail")
		}
		goals = append(goals, goal)
	}
	return goals
}

// copy adds as much of a clause or a directive as the copied predicates and the goals that are left need.
func (program *Program) copy(c syntax.Clause, copied map[term.Functor]bool, left Survey) {
	if directives(c.Term) == nil && copied[functor(ruleOf(c.Term).head)] {
		program.Copied = append(program.Copied, c)
	}
	var kept []term.Term // in one directive, since they may share variables
	for _, goal := range directives(c.Term) {
		c.Term = term.New(":-", goal)
		needed := left.Open
		switch args := term.Args(goal); indicator(functor(goal)) {
		case "use_module/1", "use_module/2", "ensure_loaded/1", "import/1":
			program.Imports, needed = append(program.Imports, c), false
		case "table/1", "dynamic/1", "multifile/1", "thread_local/1", "discontiguous/1", "meta_predicate/1":
			needed = needed || slices.ContainsFunc(declared(args[0]), func(q term.Functor) bool { return copied[q] })
		case "op/3": // for what is printed
			needed = program.Prints
		case "set_prolog_flag/2": // the quotes have been read already
			needed = args[0] != term.Atom("double_quotes") && args[0] != term.Atom("back_quotes")
		case "module/2", "export/1", "property/2", "theorem/2", "assume/2", "fair/1", "weak_fair/1", "strong_fair/1", "symmetric/1":
			needed = false
		}
		if needed {
			kept = append(kept, goal)
		}
	}
	if kept != nil {
		c.Term = term.New(":-", sequence(kept))
		program.Copied = append(program.Copied, c)
	}
}

package statement

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// writtenGoals lists the built-ins that a writer uses, and that a file could define.
var writtenGoals = []string{"between/3", "rational/1", "dif/2", "{}/1", "#=/2", `#\=/2`, "#=</2", "#>/2"}

// A writer turns literals back into goals.
type writer struct {
	defined     map[term.Functor]bool // mentioned by the clauses
	guard       term.Atom             // the wider of the type tests in them
	untested    bool                  // see [Use]
	constraints bool                  // write #= or {}, and dif/2

	goals   []term.Term        // of the clause so far
	guarded map[term.Term]bool // the variables that have had a guard
	results map[term.Term]bool // those that is/2 has given a value
	guards  []term.Term        // on variables, and held back until a goal evaluates those
}

// rules writes the clauses that p leads to, once calls of the library are Prolog's own again.
// A predicate with no clause gets one that fails, or Prolog would take a call for an error,
// or for one to its library.
func (w *writer) rules(p term.Functor, clauses []transform.Clause) (rules []Rule) {
	positions := map[term.Functor][]int{}
	for i, c := range clauses {
		positions[predicateOf(c.Head)] = append(positions[predicateOf(c.Head)], i)
	}
	var empty []Rule
	seen := map[term.Functor]bool{p: true, {Name: "=", Arity: 2}: true, {Name: transform.False}: true}
	for todo := []term.Functor{p}; len(todo) > 0; todo = todo[1:] {
		if positions[todo[0]] == nil {
			head := term.New(todo[0].Name, distinctVariables(todo[0].Arity)...)
			empty = append(empty, Rule{transform.Clause{Head: head, Body: []term.Term{term.Atom("fail")}}, -1})
		}
		for _, i := range positions[todo[0]] {
			rules = append(rules, Rule{transform.Clause{Head: clauses[i].Head, Body: w.body(clauses[i].Body)}, i})
			for _, literal := range clauses[i].Body {
				atom, negated := transform.AtomOf(literal)
				if q := predicateOf(atom); !seen[q] && !transform.Given(atom) && w.public(q) == "" && (negated || w.function(atom) == nil) {
					todo, seen[q] = append(todo, q), true
				}
			}
		}
	}
	return append(rules, empty...)
}

func distinctVariables(n int) (vars []term.Term) {
	for i := range n {
		vars = append(vars, term.Var(i))
	}
	return vars
}

// public returns Prolog's name for a predicate of the library, unless the clauses have taken it.
func (w *writer) public(p term.Functor) term.Atom {
	name, ok := strings.CutPrefix(string(p.Name), "$")
	p.Name = term.Atom(name)
	if !ok || contracts[indicator(p)] == "" || w.defined[p] {
		return ""
	}
	return p.Name
}

// function returns literals for an atom such as '$mod'(A, B, R), with A mod B in them, or nil.
func (w *writer) function(atom term.Term) (literals []term.Term) {
	p, args := predicateOf(atom), term.Args(atom)
	name, helper := strings.CutPrefix(string(p.Name), "$")
	for operator, f := range functions {
		if !helper || string(f.name) != name || operator.Arity != p.Arity-1 {
			continue
		}
		guard := w.guard
		if f.divides {
			guard = transform.Integer
		}
		for _, arg := range args {
			literals = append(literals, typed(guard, arg).literals()...)
		}
		if f.divides && (isVar(args[1]) || args[1] == term.Int(0)) {
			literals = append(literals, negated(transform.SameValue, args[1], term.Int(0)).term)
		}
		return append(literals, term.New(transform.SameValue, args[p.Arity-1], term.New(operator.Name, args[:p.Arity-1]...)))
	}
	return nil
}

func (w *writer) body(literals []term.Term) []term.Term {
	var steps body
	for _, literal := range literals {
		expansion := w.function(literal)
		if expansion == nil {
			expansion = []term.Term{literal}
		}
		for _, literal := range expansion {
			steps = append(steps, step{role: holds, term: literal})
		}
	}
	w.goals, w.guarded, w.results = nil, map[term.Term]bool{}, map[term.Term]bool{}
	for rest := steps.literals(); len(rest) > 0; rest = rest[1:] {
		atom, negated := transform.AtomOf(rest[0])
		p, args := predicateOf(atom), term.Args(atom)
		switch tested, _ := guardOf(rest[0]); {
		case isVar(tested):
			w.guards, w.guarded[tested] = append(w.guards, rest[0]), true
		case len(rest) > 1 && w.between(rest[0], rest[1]):
			rest = rest[1:]
		case transform.Given(atom) && (p.Name == transform.AtMost || p.Name == transform.SameValue):
			w.comparison(p.Name, args[0], args[1], negated)
		default:
			w.release(term.List(w.guards...))
			w.goals = append(w.goals, w.goal(atom, negated))
		}
	}
	w.release(term.List(w.guards...))
	return w.goals
}

// goal writes any literal but a comparison of numbers.
func (w *writer) goal(atom term.Term, negated bool) term.Term {
	p, args := predicateOf(atom), term.Args(atom)
	switch name := w.public(p); {
	case indicator(p) == "=/2" && negated && w.constraints:
		return term.New("dif", args...)
	case indicator(p) == "=/2" && negated:
		return term.New(`\==`, args...)
	case transform.Given(atom) && p.Name == transform.Rational:
		atom = term.New("rational", args...)
	case name != "":
		atom = term.New(name, args...)
	}
	if negated {
		return transform.Negate(atom)
	}
	return atom
}

// take removes the guards that are held back for the variables of t, and returns them.
func (w *writer) take(t term.Term) (taken []term.Term) {
	vars := variables(t)
	w.guards = slices.DeleteFunc(w.guards, func(guard term.Term) bool {
		if tested, _ := guardOf(guard); !slices.Contains(vars, tested) {
			return false
		}
		taken = append(taken, guard)
		return true
	})
	return taken
}

// release writes the guards that are held back for the variables of t, but for those that are implied.
func (w *writer) release(t term.Term, implied ...term.Atom) {
	for _, guard := range w.take(t) {
		if !slices.Contains(implied, predicateOf(guard).Name) {
			w.goals = append(w.goals, w.goal(guard, false))
		}
	}
}

// evaluated comes before a goal that evaluates t. That raises an error on what is no
// number, as the file's goal did, and so needs no guards unless the file has tests.
func (w *writer) evaluated(t term.Term) {
	if w.untested {
		w.take(t)
	}
	w.release(t)
}

// tested comes before a constraint on t, which raises an error where a test of the file's fails.
func (w *writer) tested(t term.Term) {
	if !w.untested {
		w.release(t)
	}
}

// between writes Low =< X, X =< High as a generator, if X has not been evaluated yet.
func (w *writer) between(first, second term.Term) bool {
	low, isLow := term.As(first, transform.AtMost, 2)
	high, isHigh := term.As(second, transform.AtMost, 2)
	if !isLow || !isHigh || !w.untested || w.constraints || w.guard != transform.Integer || !isVar(low.Arg(1)) || low.Arg(1) != high.Arg(0) {
		return false
	}
	bounds, x := []term.Term{low.Arg(0), high.Arg(1)}, low.Arg(1)
	plain := func(bound term.Term) bool {
		_, small := bound.(term.Int)
		return small || isVar(bound) && bound != x
	}
	if !plain(bounds[0]) || !plain(bounds[1]) || w.take(x) == nil {
		return false
	}
	w.evaluated(term.List(bounds...))
	w.goals = append(w.goals, term.New("between", append(bounds, x)...))
	return true
}

func (w *writer) comparison(relation term.Atom, a, b term.Term, negated bool) {
	if negated {
		relation = map[term.Atom]term.Atom{transform.AtMost: ">", transform.SameValue: `=\=`}[relation]
	}
	goal := term.New(relation, a, b)
	switch {
	case w.constraints && w.guard == transform.Rational:
		w.tested(goal)
		w.goals = append(w.goals, term.New("{}", goal))
		w.release(goal, transform.Rational)
	case w.constraints:
		name := strings.NewReplacer("=:=", "=", `=\=`, `\=`).Replace(string(relation))
		w.tested(goal)
		w.goals = append(w.goals, term.New(term.Atom("#"+name), a, b))
		w.release(goal, transform.Integer)
	case relation == transform.SameValue && isVar(a) && !w.results[a] && !slices.Contains(variables(b), a):
		w.results[a] = true
		w.evaluated(b)
		w.goals = append(w.goals, term.New("is", a, b))
		if w.typed(b) {
			w.release(a, w.guard)
		}
		w.release(a)
	default:
		w.evaluated(goal)
		w.goals = append(w.goals, goal)
	}
}

// typed reports whether the value of an expression is sure to pass the wider type test.
func (w *writer) typed(expression term.Term) bool {
	sure := true
	eachPart(expression, func(part term.Term) {
		_, fraction := part.(term.Fraction)
		sure = sure && !fraction && (!isVar(part) || w.guarded[part])
	})
	return sure || w.guard == transform.Rational
}

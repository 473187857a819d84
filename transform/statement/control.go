package statement

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

const (
	mendNegation  = "bind it before the negation, or give the one inside a name of its own"
	mendTest      = "a test keeps only its first answer, so bind it before the test, or use member/2 or the goal itself"
	mendCondition = `a condition keeps only its first answer, so bind it before, or write (Condition, Then ; \+ Condition, Else)`
)

// disjunction translates (A ; B), in which an A of the form (C -> T) has B as its else.
func (t *translator) disjunction(goal term.Term, at site) (all []body, err error) {
	for goal != nil && err == nil {
		var some []body
		if p, _ := term.FunctorOf(goal); indicator(p) != ";/2" && indicator(p) != "|/2" {
			some, err = t.bodies(goal, at)
			return append(all, some...), err
		}
		args := term.Args(goal)
		if branch, ok := term.As(args[0], "->", 2); ok && !t.definite {
			some, err = t.ifThenElse(branch.Arg(0), branch.Arg(1), args[1], at)
			goal = nil
		} else {
			some, err = t.bodies(args[0], at)
			goal = args[1]
		}
		all = append(all, some...)
	}
	return all, err
}

// commit returns the note for a test: a goal that keeps only its first answer. It is as
// good as all the answers if it can bind nothing that the rest of the clause sees.
func (t *translator) commit(test term.Term, at site) step {
	return at.need(mendTest, t.escaping(test, at, test)...)
}

// ifThenElse translates (C -> T ; E) as (C, T ; \+ C, E). otherwise is nil if there is no E.
// C is a test, except that the equations with which it starts have one answer at most,
// and so may bind variables for T.
func (t *translator) ifThenElse(condition, then, otherwise term.Term, at site) ([]body, error) {
	at = at.cite(condition)
	at.tests++
	others := otherwise
	if others == nil {
		others = term.Nil
	}
	outer := t.escaping(condition, at, condition, then, others)
	goals := term.Flatten(",", condition)
	n := 0
	for n < len(goals) && isEquation(goals[n]) {
		n++
	}
	equations, err := t.conjunction(goals[:n], at) // one body
	if err != nil {
		return nil, err
	}
	rest, err := t.conjunction(goals[n:], at)
	if err != nil {
		return nil, err
	}
	tests := after(rest, equations[0]...)
	if n < len(goals) {
		rest = after(rest, at.need(mendCondition, t.escaping(condition, at, condition, others)...))
	}
	all, err := t.followed(after(after(rest, equations[0]...), at.need(mendCondition, outer...)), then, at)
	if err != nil || otherwise == nil {
		return all, err
	}
	denial, err := t.deny(outer, tests, at)
	if err != nil {
		return nil, err
	}
	more, err := t.followed([]body{denial.unchecked()}, otherwise, at)
	return append(all, more...), err
}

func isEquation(goal term.Term) bool {
	p, _ := term.FunctorOf(goal)
	return indicator(p) == "=/2" || indicator(p) == "is/2"
}

// followed returns the conjunction of some bodies and a goal.
func (t *translator) followed(first []body, goal term.Term, at site) ([]body, error) {
	second, err := t.bodies(goal, at)
	if err != nil {
		return nil, err
	}
	return t.multiply(first, second, goal, at)
}

// negation translates \+ goal.
func (t *translator) negation(goal term.Term, at site) ([]body, error) {
	shared := t.shared(goal, at)
	bodies, err := t.bodies(goal, at.within(term.List(shared...), goal))
	if err != nil {
		return nil, err
	}
	denial, err := t.deny(shared, bodies, at)
	return after([]body{denial}, at.need(mendNegation, shared...)), err
}

// deny returns steps with one literal, which says that none of the bodies holds of the
// shared variables, whatever the others are.
func (t *translator) deny(shared []term.Term, bodies []body, at site) (body, error) {
	literal, ok := only(bodies)
	if !ok || len(variables(term.List(literal, term.List(shared...)))) > len(shared) {
		head, err := t.name("not("+at.owner+")", shared, bodies, at)
		if err != nil {
			return nil, err
		}
		bodies = []body{{{role: calls, term: head}}}
	}
	t.negates = true
	denial := slices.Clone(bodies[0])
	s := &denial[slices.IndexFunc(denial, step.isLiteral)]
	s.term, s.at = transform.Negate(s.term), &at
	return denial, nil
}

// unchecked returns the literal of a denial, for a place where another body has the
// notes on what is denied: Prolog runs it only once.
func (b body) unchecked() body {
	s := b[slices.IndexFunc(b, step.isLiteral)]
	s.role = holds
	return body{s}
}

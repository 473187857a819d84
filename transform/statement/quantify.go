package statement

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// This file says which variables are a theorem's own. A variable that could be read either
// as the theorem's or as local to a goal is refused, since the readings differ in truth.

// comparisons lists the goals that need the values of all their variables.
var comparisons = []string{
	"==/2", `\==/2`, "@</2", "@>/2", "@=</2", "@>=/2", "integer/1", "rational/1", "=:=/2", `=\=/2`, "</2", "=</2", ">/2", ">=/2",
}

// quantified returns the variables over which a theorem ranges: all that occur outside its
// negations, but for those of one if-then-else whose names start with _.
func (t *translator) quantified(sides term.Term, at site) (own []term.Term, err error) {
	local := map[term.Term]bool{}
	eachPart(sides, func(part term.Term) {
		condition, ok := conditionOf(part)
		if !ok || t.work(1) != nil {
			return
		}
		decided := setOf(t.escaping(condition, at, part)...)
		for _, goal := range term.Flatten(",", condition) {
			p, _ := term.FunctorOf(goal)
			for _, v := range t.shared(goal, at) {
				switch {
				case decided[v]:
				case strings.HasPrefix(t.quote(v, at), "_"):
					local[v] = true
				case err == nil && !slices.Contains(comparisons, indicator(p)):
					err = at.cite(goal).errorf("%s has %s in one if-then-else only, so it could be the theorem's or for the condition to bind: "+
						"use it outside as well, or start its name with _ if the condition binds it", at.owner, t.quote(v, at))
				}
				decided[v] = true
			}
		}
	})
	return slices.DeleteFunc(t.shared(sides, at), func(v term.Term) bool { return local[v] }), err
}

// hiddenOnBothSides refuses a variable that seems to join the sides of a theorem, but is local on each.
func (t *translator) hiddenOnBothSides(left, right term.Term, at site) error {
	visible, onLeft := setOf(t.shared(right, at)...), setOf(variables(left)...)
	leftLoops, rightLoops := loopVariables(left), loopVariables(right)
	for _, v := range variables(right) {
		if onLeft[v] && !visible[v] && !(leftLoops[v] && rightLoops[v]) {
			return at.errorf("%s has %s on both sides, but only inside negations, each of which has its own copy: "+
				"add %[2]s = %[2]s on the left to make it universal, or give each a name of its own", at.owner, t.quote(v, at))
		}
	}
	return nil
}

// loopVariables returns those that a forall or a findall plainly runs through.
func loopVariables(goal term.Term) map[term.Term]bool {
	loops := map[term.Term]bool{}
	eachPart(goal, func(part term.Term) {
		switch p, _ := term.FunctorOf(part); indicator(p) {
		case "forall/2":
			args := term.Args(part)
			tested := setOf(variables(args[1])...)
			for _, v := range variables(args[0]) {
				loops[v] = loops[v] || tested[v]
			}
		case "findall/3", "aggregate_all/3":
			if member, ok := term.As(term.Flatten(",", term.Args(part)[1])[0], "member", 2); ok {
				for _, v := range variables(term.List(term.Args(part)[0], member.Arg(0))) {
					loops[v] = true
				}
			}
		}
	})
	return loops
}

// conditionOf returns the C of (C -> T ; E).
func conditionOf(goal term.Term) (condition term.Term, ok bool) {
	if p, _ := term.FunctorOf(goal); p.Arity == 2 && (p.Name == ";" || p.Name == "|") {
		if branch, ok := term.As(term.Args(goal)[0], "->", 2); ok {
			return branch.Arg(0), true
		}
	}
	return nil, false
}

func setOf(vars ...term.Term) map[term.Term]bool {
	set := map[term.Term]bool{}
	for _, v := range vars {
		set[v] = true
	}
	return set
}

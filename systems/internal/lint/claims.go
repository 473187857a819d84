package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/style"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/transform/statement"
)

func warn(c statement.Claim, format string, args ...any) Warning {
	return Warning{Pos: c.Pos, Message: fmt.Sprintf(format, args...)}
}

func variables(t term.Term) map[term.Var]bool {
	found := map[term.Var]bool{}
	for v := range term.Vars(t) {
		found[v] = true
	}
	return found
}

// theoremSlips returns the doubts about a theorem or an assumption.
func (t *Text) theoremSlips(c statement.Claim) (found []Warning) {
	sides := term.Args(c.Term)
	found = t.looseVariables(c, sides[1], sides[0])
	if functor(c.Term).Name == "<=>" {
		return append(found, t.looseVariables(c, sides[0], sides[1])...)
	}
	if len(found) == 0 {
		for _, v := range style.Once(c.Clause) {
			found = append(found, warn(c, "%s occurs once in %s: write _%[1]s if that is meant", c.Names[v], c.Name))
		}
	}
	if t.mayHold(sides[1]) && !t.mayHold(sides[0]) {
		found = append(found, warn(c, "the left side of %s has no answer, so the claim says nothing", c.Name))
	}
	return found
}

// looseVariables warns of those variables that only the conclusion has which look like a slip:
// any value will do for them, which makes the claim weaker.
func (t *Text) looseVariables(c statement.Claim, conclusion, premise term.Term) (found []Warning) {
	given, wanted, single := variables(premise), variables(conclusion), style.Once(c.Clause)
	for i, name := range c.Names {
		if v := term.Var(i); given[v] || !wanted[v] || strings.HasPrefix(name, "_") {
			continue
		}
		// What was meant is likely to be missing from the conclusion.
		meant := slices.IndexFunc(c.Names[:min(len(c.Names), maxCompared)], func(other string) bool {
			v := term.Var(slices.Index(c.Names, other))
			return given[v] && !wanted[v] && misspeltVariable(name, other)
		})
		switch {
		case meant >= 0:
			found = append(found, warn(c, "%s is on one side of %s only, so any value will do for it: did you mean %s?", name, c.Name, c.Names[meant]))
		case slices.Contains(single, term.Var(i)):
			found = append(found, warn(c, "%s occurs once in %s, so any value will do for it: write _%[1]s if that is meant", name, c.Name))
		}
	}
	return found
}

const maxCompared = 100 // variables of a claim

// misspeltVariable is [misspelt] for variables, whose names are shorter.
func misspeltVariable(name, meant string) bool {
	return min(len(name), len(meant)) >= 3 && misspelt(name+"_", meant+"_")
}

// formulaSlips returns the doubts about a property or a fairness condition.
func (t *Text) formulaSlips(c statement.Claim) (found []Warning) {
	name := c.Name
	if c.Kind == statement.Fairness {
		name = "this fairness condition"
	}
	users := map[term.Var]int{} // how many state predicates have each variable
	bound := map[term.Var]bool{}
	for part, op := range t.subformulas(c.Term) {
		switch args := term.Args(part); op {
		case formula.Atom:
			for v := range variables(part) {
				users[v]++
			}
			found = append(found, t.statePredicateSlips(c, name, part)...)
		case formula.Forall, formula.Exists:
			used := variables(args[1])
			for v := range term.Vars(args[0]) {
				if !bound[v] && !used[v] && int(v) < len(c.Names) && !strings.HasPrefix(c.Names[v], "_") {
					found = append(found, warn(c, "in %s, the formula of %s does not use %s: write _%[3]s if that is meant", name, functor(part).Name, c.Names[v]))
				}
				bound[v] = true
			}
		case formula.Box, formula.Dia:
			if !t.mayHaveAction(args[0]) {
				found = append(found, t.NoAction(c, args[0]))
			}
		case formula.Mu, formula.Nu:
			if v, ok := args[0].(term.Var); ok && !variables(args[1])[v] {
				found = append(found, warn(c, "in %s, %s does not use its variable %s, so it is no fixpoint", name, functor(part).Name, t.format(c.Clause, v)))
			}
		}
	}
	single := style.Once(c.Clause)
	for i, variable := range c.Names {
		switch v := term.Var(i); {
		case bound[v]:
		case users[v] > 0 && c.Kind == statement.Fairness:
			found = append(found, warn(c, "this is one fairness condition, which any value of %s meets: write one for each value, or name a predicate that means any", variable))
		case users[v] > 1:
			found = append(found, warn(c, "in %s, each state predicate has its own %s: to relate them, define one predicate that calls both", name, variable))
		case users[v] == 1 && slices.Contains(single, v):
			found = append(found, warn(c, "in %s, %s stands for some value in each state, not for every one: write _%[2]s if that is meant", name, variable))
		}
	}
	return found
}

func (t *Text) statePredicateSlips(c statement.Claim, name string, closure term.Term) []Warning {
	for f := range data(closure) {
		meant, ok := t.meant(f)
		if ok && t.vocabulary(reach(t.statePredicates(c), t.callees))[f] == 0 {
			return []Warning{misspelling(c.Pos, f, meant)}
		}
	}
	if !t.mayHold(inState(closure)) {
		return []Warning{warn(c, "no state can satisfy %s, so %s may say less than it seems to", t.format(c.Clause, closure), name)}
	}
	return nil
}

// NoAction is the warning about an action pattern of a claim that no transition matches.
func (t *Text) NoAction(c statement.Claim, pattern term.Term) Warning {
	return warn(c, "no transition has an action that matches %s, so %s may say less than it seems to", t.format(c.Clause, pattern), c.Name)
}

func (t *Text) fairSlips() (found []Warning) {
	for _, c := range t.file.Fair {
		found = append(found, t.formulaSlips(c)...)
	}
	for _, c := range t.file.FairActions {
		if !t.mayHaveAction(c.Term) {
			found = append(found, t.NoFairAction(c))
		}
	}
	return found
}

// NoFairAction is the warning about a weak_fair or strong_fair that no transition matches.
func (t *Text) NoFairAction(c statement.Claim) Warning {
	return warn(c, "no transition has an action that matches %s, so this %s rules out no path", t.format(c.Clause, c.Term), c.Kind)
}

func (t *Text) mayHaveAction(pattern term.Term) bool {
	s := term.Var(term.Span(pattern))
	step := term.New("trans", s, pattern, s+1)
	return !t.defines(functor(step)) || t.mayHold(step)
}

// inClaims returns the functors that the claims have.
func (t *Text) inClaims() map[term.Functor]bool {
	if t.ofClaims == nil {
		t.ofClaims = map[term.Functor]bool{}
		for _, c := range slices.Concat(t.file.Claims, t.file.Fair) {
			for f := range data(c.Term) {
				t.ofClaims[f] = true
			}
		}
	}
	return t.ofClaims
}

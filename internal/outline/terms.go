package outline

import (
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/term"
)

const maxShownSize = 40 // symbols of one argument

// abridge writes ... for the far parts of a goal's large arguments.
func abridge(goal term.Term) term.Term {
	if term.Size(goal) <= maxShownSize {
		return goal
	}
	room := 0
	var shorten func(term.Term) term.Term
	shorten = func(t term.Term) term.Term {
		c, ok := t.(*term.Compound)
		if size := term.Size(t); !ok || size <= room {
			room -= size
			return t
		}
		if room--; room < 0 {
			return term.Atom("...")
		}
		var args []term.Term
		for i, a := range c.All() {
			if room <= 0 && i >= maxShownSize {
				args = append(args, term.Atom("..."))
				break
			}
			args = append(args, shorten(a))
		}
		return term.New(c.Name(), args...)
	}
	args := term.Args(goal)
	for i, a := range args {
		room = maxShownSize
		args[i] = shorten(a)
	}
	return term.New(goal.(*term.Compound).Name(), args...)
}

// NameVariables calls the variables of some terms _A, _B, ... _Z, _A1 and so on.
func NameVariables(terms []term.Term) ([]term.Term, []string) {
	if !slices.ContainsFunc(terms, func(t term.Term) bool { return !term.Ground(t) }) {
		return terms, nil
	}
	terms, old := term.Renumber(terms...)
	names := make([]string, len(old))
	for i := range names {
		names[i] = VariableName(i)
	}
	return terms, names
}

// VariableName returns the name of variable i.
func VariableName(i int) string {
	name := "_" + string(rune('A'+i%26))
	if i >= 26 {
		name += strconv.Itoa(i / 26)
	}
	return name
}

// Abridged returns a goal and then its constraints, each without the far parts of its large arguments.
func Abridged(goal term.Term, constraints []term.Term) []term.Term {
	goals := []term.Term{abridge(goal)}
	for _, c := range constraints {
		goals = append(goals, abridge(c))
	}
	return goals
}

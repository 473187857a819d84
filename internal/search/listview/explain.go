package listview

import (
	"errors"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/internal/terms"
)

// explain writes the reason for an outcome without a verdict: why the search stopped, what
// failed in the view that got furthest, and what was not understood.
func (m *model) explain(tries []*try, stopped error) string {
	lines := []string{"no invariant was found in any view of the lists"}
	if stopped != nil {
		lines[0] = stopped.Error()
	}
	var telling *try
	ignored := slices.Concat(m.lost, m.steps.ignored)
	for _, t := range tries {
		if t.query == nil || t.err == nil {
			continue
		}
		ignored = append(ignored, t.query.ignored...)
		if telling == nil || isUnsafe(telling.err) && (!isUnsafe(t.err) || t.watch <= 2 && t.tallies != nil) {
			telling = t
		}
	}
	if telling != nil {
		lines = append(lines, telling.failure()...)
	}
	return strings.Join(append(lines, notUnderstood(ignored)...), "\n")
}

func isUnsafe(err error) bool {
	var unsafe *numeric.Unsafe
	return errors.As(err, &unsafe)
}

// failure says which obligation failed in a view.
func (t *try) failure() []string {
	var unsafe *numeric.Unsafe
	var stuck *numeric.Stuck
	var atoms []term.Term
	line := "could not show that no bad state is reached, from " + t.keeps()
	switch {
	case errors.As(t.err, &unsafe):
		line, atoms = "a bad state cannot be ruled out by "+t.keeps(), unsafe.Derivation
	case errors.As(t.err, &stuck):
		atoms = append(slices.Clone(stuck.Body), stuck.Head)
	}
	atoms = slices.DeleteFunc(slices.Clone(atoms), func(atom term.Term) bool { return atom == nil || t.facetOf(atom) == nil })
	switch n := len(atoms); {
	case n == 0:
		return []string{line}
	case n > 1 && stuck != nil && t.facetOf(stuck.Head) != nil:
		return []string{line, "counterexample to induction: a step from where " + t.instance(atoms[0]) + " to where " + t.instance(atoms[n-1])}
	default:
		return []string{line, "it allows that " + t.instance(atoms[n-1])}
	}
}

// keeps says what a view looks at.
func (p plan) keeps() string {
	elements := [...]string{"", "one element at a time", "two elements at a time", "three elements at a time"}[p.watch]
	switch {
	case p.watch == 0:
		return "counts alone"
	case p.tallies != nil:
		return "counts and " + elements
	}
	return elements
}

// notUnderstood returns a line that names the predicates of some literals, if there are any.
func notUnderstood(literals []term.Term) []string {
	var names []string
	for _, literal := range literals {
		p := terms.Callee(literal)
		name := strings.TrimPrefix(string(p.Name), "$")
		if inner, negation := strings.CutPrefix(name, "not("); negation {
			name = "a negation in " + strings.TrimSuffix(inner, ")")
		} else if !strings.Contains(name, "(") {
			name = syntax.Format(term.Functor{Name: term.Atom(name), Arity: p.Arity}.Indicator())
		}
		names = append(names, name)
	}
	if names == nil {
		return nil
	}
	return []string{"not understood as a way through a list, and so taken to allow anything: " + strings.Join(distinct(names), ", ")}
}

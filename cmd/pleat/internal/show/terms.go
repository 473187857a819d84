// Package show writes answers, runs and trees of reasons, as text and as JSON.
package show

import (
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

func appendTerm(line []byte, ops *syntax.Ops, t term.Term) []byte {
	renamed, names := nameVariables([]term.Term{t})
	return syntax.Style{Ops: ops, Quoted: true, Names: names}.Append(line, renamed[0])
}

// AppendBindings writes X = 1, Y = f(a), or true if there is nothing to write.
// The terms beyond the names are goals that the variables must still satisfy.
func AppendBindings(line []byte, ops *syntax.Ops, names []string, terms []term.Term) []byte {
	if len(terms) == 0 {
		return append(line, "true"...)
	}
	style := syntax.Style{Ops: ops, Quoted: true, Priority: 699}
	terms, style.Names = nameVariables(terms)
	for i, t := range terms {
		if i > 0 {
			line = append(line, ", "...)
		}
		if i < len(names) {
			line = append(append(line, names[i]...), " = "...)
		}
		line = style.Append(line, t)
	}
	return line
}

// nameVariables calls the variables of some terms _A, _B, ... _Z, _A1 and so on.
func nameVariables(terms []term.Term) ([]term.Term, []string) {
	if !slices.ContainsFunc(terms, func(t term.Term) bool { return !term.Ground(t) }) {
		return terms, nil
	}
	terms, old := term.Renumber(terms...)
	names := make([]string, len(old))
	for i := range names {
		names[i] = "_" + string(rune('A'+i%26))
		if i >= 26 {
			names[i] += strconv.Itoa(i / 26)
		}
	}
	return terms, names
}

// Equations writes the values of a counterexample, each as X = f(a).
func Equations(ops *syntax.Ops, bindings []transform.Binding) (equations []string) {
	for _, b := range bindings {
		equations = append(equations, string(AppendBindings(nil, ops, []string{b.Name}, []term.Term{b.Value})))
	}
	return equations
}

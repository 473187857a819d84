// Package show writes answers, runs and trees of reasons, as text and as JSON.
package show

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/outline"
	"github.com/pleat/pleat/transform"
)

func appendTerm(line []byte, ops *syntax.Ops, t term.Term) []byte {
	renamed, names := outline.NameVariables([]term.Term{t})
	return syntax.Style{Ops: ops, Quoted: true, Names: names}.Append(line, renamed[0])
}

// AppendBindings writes X = 1, Y = f(a), or true if there is nothing to write.
func AppendBindings(line []byte, ops *syntax.Ops, names []string, terms []term.Term) []byte {
	if len(terms) == 0 {
		return append(line, "true"...)
	}
	style := syntax.Style{Ops: ops, Quoted: true, Priority: 699}
	terms, style.Names = outline.NameVariables(terms)
	for i, t := range terms {
		if i > 0 {
			line = append(line, ", "...)
		}
		line = style.Append(append(append(line, names[i]...), " = "...), t)
	}
	return line
}

// appendConstrained writes bindings, and then goals that their variables must still satisfy.
// A variable that is the whole value of a name goes by that name.
func appendConstrained(line []byte, ops *syntax.Ops, names []string, values, goals []term.Term) []byte {
	terms, _ := term.Renumber(slices.Concat(values, goals)...)
	style := syntax.Style{Ops: ops, Quoted: true, Priority: 699, Names: make([]string, term.Span(term.List(terms...)))}
	var bound []int
	for i, name := range names {
		if v, ok := terms[i].(term.Var); ok && style.Names[v] == "" {
			style.Names[v] = name
		} else {
			bound = append(bound, i)
		}
	}
	unnamed := 0
	for v, name := range style.Names {
		if name == "" {
			style.Names[v] = outline.VariableName(unnamed)
			unnamed++
		}
	}
	for _, i := range bound {
		line = append(style.Append(append(append(line, names[i]...), " = "...), terms[i]), ", "...)
	}
	for i, goal := range terms[len(names):] {
		if i > 0 {
			line = append(line, ", "...)
		}
		line = appendConstraint(line, style, goal)
	}
	return line
}

// appendConstraint puts spaces around a comparison, and after the commas in braces.
func appendConstraint(line []byte, style syntax.Style, goal term.Term) []byte {
	f, _ := term.FunctorOf(goal)
	switch args := term.Args(goal); f.Name {
	case "dif", "freeze", "when", "put_attr":
		return style.Append(line, goal)
	case "{}":
		return append(appendConstraint(append(line, '{'), style, args[0]), '}')
	case ",":
		return appendConstraint(append(appendConstraint(line, style, args[0]), ", "...), style, args[1])
	case "#<==>":
		return appendConstraint(append(style.Append(line, args[0]), " #<==> "...), style, args[1])
	default:
		return style.Append(append(style.Append(line, args[0]), " "+f.Name+" "...), args[1])
	}
}

// Equations writes the values of a counterexample, each as X = f(a).
func Equations(ops *syntax.Ops, bindings []transform.Binding) (equations []string) {
	for _, b := range bindings {
		equations = append(equations, string(AppendBindings(nil, ops, []string{b.Name}, []term.Term{b.Value})))
	}
	return equations
}

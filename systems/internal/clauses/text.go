package clauses

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/written"
)

// copyModel writes clauses out with the standard operators, and notes their names.
func (p *Program) copyModel(model []syntax.Clause) {
	var previous term.Functor
	for i, c := range model {
		if d, ok := term.As(c.Term, ":-", 1); ok && isAboutModules(d.Arg(0)) {
			continue
		}
		f := written.Predicate(c)
		p.avoid(c.Term)
		if i > 0 && f != previous {
			p.model.WriteString("\n")
		}
		previous = f
		p.model.WriteString(layOut(c) + "\n")
	}
}

// isAboutModules is true of the directives that mean nothing once all modules are in one file.
func isAboutModules(directive term.Term) bool {
	f, _ := term.FunctorOf(directive)
	return f == term.Functor{Name: "module", Arity: 2} || f == term.Functor{Name: "export", Arity: 1}
}

// avoid keeps every name in some terms from the translation. Heads are not
// enough: a predicate may be declared, asserted, or called by mistake.
func (p *Program) avoid(terms ...term.Term) {
	for _, t := range terms {
		for name := range written.Names(t) {
			p.taken[name] = true
		}
	}
}

const lineWidth = 100

// layOut writes a clause on one line, or else a goal a line. It gives a name to
// each variable that occurs twice, and to no other but in a fair action, where a name has a meaning.
func layOut(c syntax.Clause) string {
	uses, names := make([]int, term.Span(c.Term)), make([]string, term.Span(c.Term))
	for v := range term.Vars(c.Term) {
		uses[v]++
	}
	copy(names, c.Names)
	d, isDirective := term.As(c.Term, ":-", 1)
	keepsNames := isDirective && (written.Mentions(d, "weak_fair") || written.Mentions(d, "strong_fair"))
	for v, n := range uses {
		if n == 1 && !(keepsNames && names[v] != "") {
			names[v] = "_"
		}
		for k := v; n > 1 && (names[v] == "" || names[v] == "_"); k++ {
			if name := fmt.Sprint("V", k); !slices.Contains(names, name) {
				names[v] = name
			}
		}
	}
	style := syntax.Style{Quoted: true, Spaced: true, Names: names, Priority: 999}
	head, body, neck := "", c.Term, ""
	if isDirective {
		body, neck = d.Arg(0), ":- "
	} else if r, ok := term.As(c.Term, ":-", 2); ok && r.Arg(1) == term.Atom("true") {
		body = r.Arg(0)
	} else if ok {
		head, body, neck = style.Format(r.Arg(0)), r.Arg(1), " :- "
	}
	var goals []string
	for _, g := range term.Flatten(",", body) {
		goals = append(goals, style.Format(g))
	}
	text := head + neck + strings.Join(goals, ", ")
	if len(text) > lineWidth && head != "" {
		text = head + " :-\n    " + strings.Join(goals, ",\n    ")
	}
	if strings.ContainsAny(text[len(text)-1:], `+-*/\^<>=~:.?@#&$`) {
		text += " " // or the full stop would be part of the last atom
	}
	return text + "."
}

// rule lays out a generated clause, whose body may leave variables of its head unused.
func rule(head, body string) string {
	c, err := syntax.Parse(syntax.Pos{}, head+" :- "+body, nil)
	if err != nil {
		panic(err) // the text is our own
	}
	return layOut(c)
}

func anonymous(variables []string) []string { return slices.Repeat([]string{"_"}, len(variables)) }

// format writes part of a claim. A variable has the same name in every part.
func format(t term.Term) string { return withNames(t, nil) }

const maxQuoted = 200 // symbols of a formula in a comment

// abridged leaves out the arguments of a large formula, whose parts have comments of their own.
func abridged(t term.Term) string {
	if f, _ := term.FunctorOf(t); term.Size(t) > maxQuoted {
		return format(f.Name) + "(...)"
	}
	return format(t)
}

// withNames writes a term in which the variable state is S.
func withNames(t, state term.Term) string {
	names := make([]string, term.Span(t))
	for v := range names {
		names[v] = fmt.Sprint("X", v)
		if state == term.Var(v) {
			names[v] = "S"
		}
	}
	return syntax.Style{Quoted: true, Spaced: true, Names: names, Priority: 699}.Format(t)
}

package prove

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// writeProgram writes the clauses for root as lines, and as a file in the default
// operators. names and tables are suggestions, and cannot change its least model.
func writeProgram(root term.Functor, clauses []transform.Clause, names [][]string, tables map[term.Functor]bool) (lines []string, file string) {
	if len(clauses) == 0 {
		return nil, writeClause(failing(root), nil) + "\n"
	}
	var text strings.Builder
	var last term.Functor
	for i, c := range completed(clauses) {
		if p, _ := term.FunctorOf(c.Head); i == 0 || p != last {
			last = p
			text.WriteString("\n")
			if subsumptive, tabled := tables[p]; subsumptive {
				fmt.Fprintf(&text, ":- table %s as subsumptive.\n", syntax.Format(p.Indicator()))
			} else if tabled {
				fmt.Fprintf(&text, ":- table %s.\n", syntax.Format(p.Indicator()))
			}
		}
		var suggested []string
		if i < len(names) {
			suggested = names[i]
		}
		lines = append(lines, writeClause(c, suggested))
		text.WriteString(lines[i] + "\n")
	}
	return lines, text.String()[1:]
}

// completed adds a clause that fails for each predicate that is called and has none.
// Prolog would take such a call for an error, or for a call to its library.
func completed(clauses []transform.Clause) []transform.Clause {
	defined := map[term.Functor]bool{{Name: "=", Arity: 2}: true, {Name: transform.False}: true}
	for _, c := range clauses {
		p, _ := term.FunctorOf(c.Head)
		defined[p] = true
	}
	for _, c := range clauses {
		for _, atom := range c.Body {
			if p, _ := term.FunctorOf(atom); !defined[p] {
				clauses, defined[p] = append(clauses, failing(p)), true
			}
		}
	}
	return clauses
}

func failing(p term.Functor) transform.Clause {
	args := make([]term.Term, p.Arity)
	for i := range args {
		args[i] = term.Var(i)
	}
	return transform.Clause{Head: term.New(p.Name, args...), Body: []term.Term{term.Atom("fail")}}
}

var operators = sync.OnceValue(func() map[term.Atom]bool {
	names := map[term.Atom]bool{}
	for op := range syntax.NewOps().All() {
		names[op.Name] = true
	}
	return names
})

func writeClause(c transform.Clause, suggested []string) string {
	atoms, variables := term.Renumber(append([]term.Term{c.Head}, c.Body...)...)
	style := syntax.Style{Names: variableNames(atoms, len(variables), suggested), Quoted: true, Spaced: true, Priority: 999}
	texts := make([]string, len(atoms))
	for i, atom := range atoms {
		texts[i] = style.Format(atom)
		// Brackets keep a symbol apart from the full stop, and an operator from its neighbours.
		name, _ := atom.(term.Atom)
		if operators()[name] || strings.ContainsAny(texts[i][len(texts[i])-1:], `+-*/\^<>=~:.?@#&$`) {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	if len(texts) == 1 {
		return texts[0] + "."
	}
	return texts[0] + " :- " + strings.Join(texts[1:], ", ") + "."
}

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z][a-z0-9]*$`) })

// variableNames gives each of n variables a name of its own, or _ if it occurs once.
func variableNames(atoms []term.Term, n int, suggested []string) []string {
	uses := make([]int, n)
	for v := range term.Vars(term.List(atoms...)) {
		uses[v]++
	}
	names, taken := make([]string, n), map[string]bool{}
	for v := range names {
		switch {
		case uses[v] == 1:
			names[v] = "_"
		case v < len(suggested) && variableName().MatchString(suggested[v]) && !taken[suggested[v]]:
			names[v], taken[suggested[v]] = suggested[v], true
		default:
			names[v] = fmt.Sprint("V_", v)
		}
	}
	return names
}

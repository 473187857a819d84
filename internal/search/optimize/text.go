package optimize

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// completed adds a clause that fails for each predicate that is called and has none.
// Prolog would take such a call for an error, or for a call to its library.
func completed(clauses []transform.Clause) []transform.Clause {
	defined := map[term.Functor]bool{}
	for _, c := range clauses {
		defined[terms.Functor(c.Head)] = true
	}
	all := slices.Clip(clauses)
	for _, c := range clauses {
		for _, atom := range c.Body {
			if p := terms.Functor(atom); !defined[p] && !syntax.Protected(p) {
				all, defined[p] = append(all, failing(p)), true
			}
		}
	}
	return all
}

func failing(p term.Functor) transform.Clause {
	return transform.Clause{Head: terms.MostGeneral(p), Body: []term.Term{term.Atom("fail")}}
}

// Lines writes each clause as it stands in the text of a [Result], on one line.
// A predicate that is called and has no clause gets one that fails, at the end.
func Lines(clauses []transform.Clause) []string {
	lines, _ := format(budget.NewMeter(context.Background()), completed(clauses)) // which nothing stops
	return lines
}

func format(m *budget.Meter, clauses []transform.Clause) ([]string, error) {
	kinds, lines := inferKinds(m, clauses), make([]string, len(clauses))
	operators := map[term.Atom]bool{}
	for op := range syntax.NewOps().All() {
		operators[op.Name] = true
	}
	for i, c := range clauses {
		if err := m.Spend(size(c)); err != nil {
			return nil, err
		}
		atoms, _ := term.Renumber(terms.Atoms(c)...)
		style := syntax.Style{Names: kinds.names(transform.Clause{Head: atoms[0], Body: atoms[1:]}), Quoted: true, Spaced: true, Priority: 999}
		texts := make([]string, len(atoms))
		for j, atom := range atoms {
			texts[j] = style.Format(atom)
			// Brackets keep a symbol apart from the full stop, and an operator from its neighbours.
			name, _ := atom.(term.Atom)
			if operators[name] || strings.ContainsAny(texts[j][len(texts[j])-1:], `+-*/\^<>=~:.?@#&$`) {
				texts[j] = "(" + texts[j] + ")"
			}
		}
		lines[i] = texts[0]
		if len(texts) > 1 {
			lines[i] += " :- " + strings.Join(texts[1:], ", ")
		}
		lines[i] += "."
	}
	return lines, nil
}

// programText writes a Prolog file in the default operators.
func programText(m *budget.Meter, root term.Functor, clauses []transform.Clause, tabled map[term.Functor]tabling) (string, error) {
	if len(clauses) == 0 { // a predicate with no clause would be an error to call
		clauses, tabled = []transform.Clause{failing(root)}, nil
	}
	clauses = completed(clauses)
	lines, err := format(m, clauses)
	if err != nil {
		return "", err
	}
	var paragraphs []string
	for len(clauses) > 0 {
		p := terms.Functor(clauses[0].Head)
		n := slices.IndexFunc(clauses, func(c transform.Clause) bool { return terms.Functor(c.Head) != p })
		if n < 0 {
			n = len(clauses)
		}
		directive := ""
		switch tabled[p] {
		case byVariant:
			directive = fmt.Sprintf(":- table %s.\n", indicator(p))
		case bySubsumption:
			directive = fmt.Sprintf(":- table %s as subsumptive.\n", indicator(p))
		}
		paragraphs = append(paragraphs, directive+strings.Join(lines[:n], "\n")+"\n")
		clauses, lines = clauses[n:], lines[n:]
	}
	return strings.Join(paragraphs, "\n"), nil
}

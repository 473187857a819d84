package prove

import (
	"fmt"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// writeProgram writes a program as lines, and as a file in the default operators. names has
// suggestions for the variables of the kernel's clauses. Neither they nor tables can change its model.
func writeProgram(program statement.Runnable, clauses []transform.Clause, names [][]string, tables map[term.Functor]bool) (lines []string, file string) {
	var text strings.Builder
	ops := syntax.NewOps()
	if program.Library != "" {
		directive := fmt.Sprintf("\n:- use_module(library(%s)).\n", program.Library)
		text.WriteString(directive)
		for range syntax.Read(syntax.Source{Data: []byte(directive)}, ops) { // for its operators
		}
	}
	var last term.Functor
	rename := helperNames(program.Rules)
	for i, rule := range program.Rules {
		if p, _ := term.FunctorOf(rule.Head); i == 0 || p != last {
			last = p
			text.WriteString("\n")
			subsumptive, tabled := tables[p]
			if p, _ = term.FunctorOf(rename(rule.Head)); subsumptive {
				fmt.Fprintf(&text, ":- table %s as subsumptive.\n", syntax.Format(p.Indicator()))
			} else if tabled {
				fmt.Fprintf(&text, ":- table %s.\n", syntax.Format(p.Indicator()))
			}
		}
		suggested := map[term.Var]string{}
		if rule.Source >= 0 && rule.Source < len(names) {
			c := clauses[rule.Source]
			_, variables := term.Renumber(append([]term.Term{c.Head}, c.Body...)...)
			for n, name := range names[rule.Source][:min(len(variables), len(names[rule.Source]))] {
				suggested[variables[n]] = name
			}
		}
		named := transform.Clause{Head: rename(rule.Head)}
		for _, goal := range rule.Body {
			named.Body = append(named.Body, rename(goal))
		}
		lines = append(lines, writeClause(named, suggested, ops))
		text.WriteString(lines[i] + "\n")
	}
	if len(clauses) == 0 {
		lines = nil
	}
	return lines, text.String()[1:]
}

// helperNames returns a function that gives the helper in a goal a name that a file may define.
// A fold cannot do that for one that is negated.
func helperNames(rules []statement.Rule) func(goal term.Term) term.Term {
	taken, names := map[term.Atom]bool{}, map[term.Functor]term.Atom{}
	for _, rule := range rules {
		p, _ := term.FunctorOf(rule.Head)
		taken[p.Name] = true
	}
	n := 0
	return func(goal term.Term) term.Term {
		atom, negated := transform.AtomOf(goal)
		p, _ := term.FunctorOf(atom)
		if !strings.HasPrefix(string(p.Name), "$") {
			return goal
		}
		for names[p] == "" || taken[names[p]] {
			n++
			names[p] = term.Atom(fmt.Sprint("test_", n))
		}
		atom = term.New(names[p], term.Args(atom)...)
		if negated {
			return transform.Negate(atom)
		}
		return atom
	}
}

var operators struct {
	sync.Once
	names map[term.Atom]bool
}

func isOperator(name term.Atom) bool {
	operators.Do(func() {
		operators.names = map[term.Atom]bool{}
		for op := range syntax.NewOps().All() {
			operators.names[op.Name] = true
		}
	})
	return operators.names[name]
}

func writeClause(c transform.Clause, suggested map[term.Var]string, ops *syntax.Ops) string {
	atoms, variables := term.Renumber(append([]term.Term{c.Head}, c.Body...)...)
	style := syntax.Style{Ops: ops, Names: variableNames(atoms, variables, suggested), Quoted: true, Spaced: true, Priority: 999}
	if directive, ok := term.As(atoms[0], ":-", 1); ok {
		style.Priority = 1199
		return ":- " + writeAtom(directive.Arg(0), style) + "."
	}
	head := writeAtom(atoms[0], style)
	if len(atoms) == 1 {
		return head + "."
	}
	last := len(atoms) - 1
	return head + " :- " + writeGoal(term.Chain(",", atoms[1:last], atoms[last]), style) + "."
}

// writeGoal sets conjunctions, disjunctions and branches out with spaces, as people write them.
func writeGoal(goal term.Term, style syntax.Style) string {
	var texts []string
	p, _ := term.FunctorOf(goal)
	switch {
	case p == term.Functor{Name: ",", Arity: 2}:
		for _, part := range term.Flatten(",", goal) {
			texts = append(texts, writeGoal(part, style))
		}
		return strings.Join(texts, ", ")
	case p.Arity != 2 || p.Name != ";" && p.Name != "->":
		return writeAtom(goal, style)
	}
	for goal != nil {
		branch := goal
		goal = nil
		if or, ok := term.As(branch, ";", 2); ok {
			branch, goal = or.Arg(0), or.Arg(1)
		}
		if arrow, ok := term.As(branch, "->", 2); ok {
			texts = append(texts, writeGoal(arrow.Arg(0), style)+" -> "+writeGoal(arrow.Arg(1), style))
		} else {
			texts = append(texts, writeGoal(branch, style))
		}
	}
	return "( " + strings.Join(texts, " ; ") + " )"
}

func writeAtom(atom term.Term, style syntax.Style) string {
	text := style.Format(atom)
	// Brackets keep a symbol apart from the full stop, and an operator from its neighbours.
	if name, _ := atom.(term.Atom); isOperator(name) || strings.ContainsAny(text[len(text)-1:], `+-*/\^<>=~:.?@#&$`) {
		return "(" + text + ")"
	}
	return text
}

func isVariableName(name string) bool {
	const capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return strings.IndexAny(name, capitals) == 0 && strings.Trim(name, capitals+"abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// variableNames gives each variable a name of its own, or _ if it occurs once. old has the
// numbers by which the suggestions know them.
func variableNames(atoms []term.Term, old []term.Var, suggested map[term.Var]string) []string {
	n := len(old)
	uses := make([]int, n)
	for v := range term.Vars(term.List(atoms...)) {
		uses[v]++
	}
	names, taken := make([]string, n), map[string]bool{}
	for v := range names {
		switch name := suggested[old[v]]; {
		case uses[v] == 1:
			names[v] = "_"
		case isVariableName(name) && !taken[name]:
			names[v], taken[name] = name, true
		default:
			names[v] = fmt.Sprint("V_", v)
		}
	}
	return names
}

// Package style words the warnings that the engine and the commands that give
// verdicts have in common, and reads the directive that turns them off.
package style

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Allowed is what style_check/1 has turned off.
type Allowed struct{ Singletons, Scattered bool }

// Set obeys the argument of style_check/1, and reports whether it is well formed.
func (a *Allowed) Set(arg term.Term) bool {
	specs, tail := term.Items(arg)
	if tail != term.Nil {
		specs = []term.Term{arg}
	}
	for _, spec := range specs {
		f, _ := term.FunctorOf(spec)
		if f.Arity != 1 || f.Name != "+" && f.Name != "-" {
			return false
		}
		switch term.Args(spec)[0] {
		case term.Atom("singleton"):
			a.Singletons = f.Name == "-"
		case term.Atom("discontiguous"):
			a.Scattered = f.Name == "-"
		}
	}
	return true
}

// Once returns the variables that occur once in a clause, but for those that start with an underscore.
func Once(c syntax.Clause) (single []term.Var) {
	if len(c.Names) == 0 {
		return nil
	}
	counts := make([]int, max(len(c.Names), term.Span(c.Term)))
	for v := range term.Vars(c.Term) {
		counts[v]++
	}
	for i, name := range c.Names {
		if counts[i] == 1 && !strings.HasPrefix(name, "_") {
			single = append(single, term.Var(i))
		}
	}
	return single
}

// Singletons returns the warning about those variables, or "" if there are none.
func Singletons(c syntax.Clause) string {
	var names []string
	for _, v := range Once(c) {
		names = append(names, c.Names[v])
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("singleton variable %s: write _%[1]s if that is meant", names[0])
	}
	return "singleton variables " + strings.Join(names, ", ") + ": start each with _ if that is meant"
}

// Scattered returns the warning about a predicate whose clauses are apart.
func Scattered(indicator string, firstLine int) string {
	return fmt.Sprintf("the clauses of %s are not together (the first is on line %d): declare :- discontiguous %[1]s if that is meant", indicator, firstLine)
}

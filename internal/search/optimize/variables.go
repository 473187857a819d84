package optimize

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A kind is what a variable seems to hold. It decides only the variable's name.
type kind int

const (
	anything kind = iota
	numeral
	list
)

var variableNames = [...][]string{
	anything: {"X", "Y", "Z", "U", "V", "W"},
	numeral:  {"N", "M", "K", "J", "I"},
	list:     {"Xs", "Ys", "Zs", "Us", "Vs", "Ws"},
}

// kinds holds what the slots of a program seem to hold.
type kinds map[slot]kind

var (
	cons      = term.Functor{Name: term.Cons, Arity: 2}
	successor = term.Functor{Name: "s", Arity: 1}
)

// VariableNames suggests names for the variables of each clause, in order of first
// occurrence. It suggests none once the meter has stopped.
func VariableNames(m *budget.Meter, clauses []transform.Clause) (names [][]string) {
	k := inferKinds(m, clauses)
	for _, c := range clauses {
		if m.Spend(size(c)) != nil {
			return nil
		}
		atoms, _ := term.Renumber(terms.Atoms(c)...)
		names = append(names, k.names(transform.Clause{Head: atoms[0], Body: atoms[1:]}))
	}
	return names
}

func inferKinds(m *budget.Meter, clauses []transform.Clause) kinds {
	const passes = 4
	k := kinds{{cons, 1}: list, {successor, 0}: numeral}
	for range passes {
		for _, c := range clauses {
			if m.Spend(size(c)) != nil {
				return k
			}
			variables := k.variables(c)
			eachSlot(c, func(s slot, arg term.Term) {
				if s.Functor == cons || s.Functor == successor || s.Functor == terms.Equals {
					return
				}
				switch v, ok := arg.(term.Var); {
				case ok:
					k[s] = max(k[s], variables[v])
				case terms.Functor(arg) == cons || terms.Functor(arg).Name == term.Nil:
					k[s] = list
				case terms.Functor(arg) == successor:
					k[s] = max(k[s], numeral)
				}
			})
		}
	}
	return k
}

func eachSlot(c transform.Clause, visit func(slot, term.Term)) {
	for todo := terms.Atoms(c); len(todo) > 0; todo = todo[1:] {
		for i, arg := range term.Args(todo[0]) {
			visit(slot{terms.Functor(todo[0]), i}, arg)
			if !term.Ground(arg) {
				todo = append(todo, arg)
			}
		}
	}
}

func (k kinds) variables(c transform.Clause) []kind {
	variables := make([]kind, terms.Span(terms.Atoms(c)))
	eachSlot(c, func(s slot, arg term.Term) {
		if v, ok := arg.(term.Var); ok {
			variables[v] = max(variables[v], k[s])
		}
	})
	return variables
}

// names names the variables of c by their kinds. One that occurs once is _.
func (k kinds) names(c transform.Clause) []string {
	counts, used := occurrences(terms.Atoms(c)...), map[kind]int{}
	names := slices.Repeat([]string{"_"}, len(counts))
	for v, its := range k.variables(c) {
		if counts[v] < 2 {
			continue
		}
		choices, n := variableNames[its], used[its]
		names[v] = choices[n%len(choices)]
		if n >= len(choices) {
			names[v] += fmt.Sprint(n / len(choices))
		}
		used[its]++
	}
	return names
}

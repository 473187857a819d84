// Package array gives SMT-LIB's arrays their meaning, as clauses. It is trusted.
//
// An array is a default value under some cells: '$cell'('$cell'('$const'(0), 3, 7), 5, 1) has 7
// at 3, 1 at 5 and 0 elsewhere. The indices grow outwards in the standard order, and no cell holds
// the default. A sort's guard is true of just these terms, and '$store' keeps to them. With infinitely
// many indices, two such terms agree everywhere only if they are identical. So arrays are
// compared by =, like all other values, and may be elements, indices or fields.
//
// These are only the arrays that are constant but for finitely many indices. That changes no verdict,
// since constraints have no quantifiers. A derivation of false with such arrays is one with all arrays.
// Conversely, a derivation with any arrays has finitely many values. Take the sorts from the innermost
// out. Keep each array as it is at the indices that are read or written, and at one more for each pair
// that differs. Elsewhere give it the value that it has at some one index that is none of those. Every
// read, write, constant array, equation and disequation stays true.
//
// That needs an index to spare. An array over a few indices is instead a table, with an argument for each.
package array

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// The predicates and constructors that all sorts but tables share.
const (
	At    term.Atom = "$at"    // At(Array, Index, Value)
	Store term.Atom = "$store" // Store(Array, Index, Value, NewArray)
	Const term.Atom = "$const" // Const(Default)
	Cell  term.Atom = "$cell"  // Cell(Array, Index, Value)

	table term.Atom = "$table"
)

const shared = `
'$at'('$const'(V), _, V).
'$at'('$cell'(_,I,V), I, V).
'$at'('$cell'(A,I,_), J, V) :- \+ I = J, '$at'(A,J,V).
'$store'(A, I, V, A) :- '$beyond'(A,I), '$at'(A,I,V).
'$store'(A, I, V, '$cell'(A,I,V)) :- '$beyond'(A,I), '$at'(A,I,W), \+ V = W.
'$store'('$cell'(A,I,_), I, V, B) :- '$store'(A,I,V,B).
'$store'('$cell'(A,J,W), I, V, '$cell'(B,J,W)) :- I @< J, '$store'(A,I,V,B).
'$beyond'('$const'(_), _).
'$beyond'('$cell'(_,J,_), I) :- J @< I.
`

const guard = `
array('$const'(V)) :- element(V).
array('$cell'(A,I,V)) :- index(I), element(V), '$beyond'(A,I), '$at'(A,I,W), \+ V = W, array(A).
`

// Clauses returns those that all sorts share.
func Clauses() []transform.Clause { return Read(shared, nil) }

// A Sort is a sort of arrays. No value of it may hold another.
type Sort struct {
	// Name, Index and Element are the guards of the three sorts, each a predicate of one argument.
	Name, Index, Element term.Atom
	// Keys has all the indices of a table. If it is nil, there must be infinitely many.
	Keys []term.Term
}

// Clauses defines the sort's guard, and the predicates of a table.
func (s Sort) Clauses() []transform.Clause {
	if s.Keys == nil {
		return Read(guard, map[term.Atom]term.Atom{"array": s.Name, "index": s.Index, "element": s.Element})
	}
	var cells, guards []term.Term
	for i := range s.Keys {
		cells, guards = append(cells, term.Var(i)), append(guards, term.New(s.Element, term.Var(i)))
	}
	old, value := term.New(table, cells...), term.Var(len(cells))
	clauses := []transform.Clause{{Head: term.New(s.Name, old), Body: guards}}
	for i, key := range s.Keys {
		clauses = append(clauses, transform.Clause{Head: s.Select(old, key, cells[i])})
	}
	for i, key := range s.Keys {
		changed := slices.Clone(cells)
		changed[i] = value
		clauses = append(clauses, transform.Clause{Head: s.Store(old, key, value, term.New(table, changed...))})
	}
	return clauses
}

// Select returns the atom that says that a has the value v at i. For each a and i there is exactly one v.
func (s Sort) Select(a, i, v term.Term) term.Term { return term.New(s.own(At), a, i, v) }

// Store returns the atom that says that b is a with the value v at i. There is exactly one such b.
func (s Sort) Store(a, i, v, b term.Term) term.Term { return term.New(s.own(Store), a, i, v, b) }

// Const returns the array that has v everywhere.
func (s Sort) Const(v term.Term) term.Term {
	if s.Keys == nil {
		return term.New(Const, v)
	}
	return term.New(table, slices.Repeat([]term.Term{v}, len(s.Keys))...)
}

func (s Sort) own(operation term.Atom) term.Atom {
	if s.Keys == nil {
		return operation
	}
	return operation + " " + s.Name
}

// Read returns the clauses of a well-formed text that has one on each line, with some predicates renamed.
func Read(text string, names map[term.Atom]term.Atom) (clauses []transform.Clause) {
	rename := func(literal term.Term) term.Term {
		atom, negated := transform.AtomOf(literal)
		if f, _ := term.FunctorOf(atom); names[f.Name] != "" {
			atom = term.New(names[f.Name], term.Args(atom)...)
		}
		if negated {
			return transform.Negate(atom)
		}
		return atom
	}
	ops := syntax.NewOps()
	for line := range strings.Lines(strings.TrimSpace(text)) {
		read, _ := syntax.Parse(syntax.Pos{}, strings.TrimRight(line, ".\n"), ops)
		var literals []term.Term
		for _, part := range term.Flatten(":-", read.Term) {
			for _, literal := range term.Flatten(",", part) {
				literals = append(literals, rename(literal))
			}
		}
		clauses = append(clauses, transform.Clause{Head: literals[0], Body: literals[1:]})
	}
	return clauses
}

// Package axiom states what the solver assumes of arrays. Package arrays proves it in the kernel.
package axiom

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/lazy"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
)

// Elsewhere is an index of no sort, so every array has its default there.
const Elsewhere term.Atom = "$elsewhere"

// A Law holds of all terms, whatever their sort. It is a position in [Laws].
type Law int

// The laws. A read moves up from an array to one that is made from it, and down the other way.
const (
	ConstAt Law = iota
	CellAt
	CellUp
	CellDown
	Functional
	StoreAt
	StoreUp
	StoreDown
)

// The variables are numbered as they first occur.
const laws = `
'$at'('$const'(V),I,V).
'$at'('$cell'(A,I,V),I,V).
'$at'('$cell'(A,I,W),J,V) :- '$at'(A,J,V), \+ I = J.
'$at'(A,J,V) :- '$at'('$cell'(A,I,W),J,V), \+ I = J.
V = W :- '$at'(A,I,V), '$at'(A,I,W).
'$at'(B,I,V) :- '$store'(A,I,V,B).
'$at'(B,J,V) :- '$at'(A,J,V), '$store'(A,I,W,B), \+ I = J.
'$at'(A,J,V) :- '$at'(B,J,V), '$store'(A,I,W,B), \+ I = J.
`

// Laws returns their clauses, which are not to be changed.
func Laws() []transform.Clause { return readLaws.Get() }

var readLaws = lazy.Value[[]transform.Clause]{Make: func() []transform.Clause { return array.Read(laws, nil) }}

// A Sort has two definitions and four lemmas for one sort of arrays.
type Sort struct {
	Has, Differ                      []transform.Clause
	Total, Extensional, Const, Apart transform.Clause
}

// Two arrays may differ in their defaults alone. They then differ at an index too, but that is harder to prove.
const ofSort = `
has(A,I) :- '$at'(A,I,V), element(V).
differ(A,B) :- index(I), '$at'(A,I,V), '$at'(B,I,W), element(V), element(W), \+ V = W.
differ(A,B) :- '$at'(A,'$elsewhere',V), '$at'(B,'$elsewhere',W), element(V), element(W), \+ V = W.
has(A,I) :- array(A).
A = B :- array(A), array(B), \+ differ(A,B).
array('$const'(V)) :- element(V).
false :- array('$elsewhere').
`

// Of returns what is assumed of a sort.
func Of(s array.Sort) Sort {
	c := array.Read(ofSort, Names(s))
	return Sort{c[:1], c[1:3], c[3], c[4], c[5], c[6]}
}

// Find returns the first lemma of a kernel that is c and rests on no assumption, or nil.
func Find(k *transform.Kernel, c transform.Clause) *transform.Rule {
	for _, lemma := range k.LemmasAfter(0) {
		if term.Equal(lemma.Head(), c.Head) && slices.EqualFunc(lemma.Body(), c.Body, term.Equal) && len(lemma.Basis()) == 0 {
			return lemma
		}
	}
	return nil
}

// Names returns the predicates of a sort, by their names in the texts of clauses.
func Names(s array.Sort) map[term.Atom]term.Atom {
	return map[term.Atom]term.Atom{"array": s.Name, "index": s.Index, "element": s.Element, "has": s.Name + " has", "differ": s.Name + " differ"}
}

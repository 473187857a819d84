// Package symmetry picks one state from each orbit of a system whose processes are interchangeable.
//
// A [Form] says where a state mentions processes. The engine walks a state along its form,
// and writes down a [Structure]: all that a permutation could change. [Structure.Canonical]
// then orders the processes, by the method of McKay's nauty. It refines a partition of them
// until those in one cell look alike, and where that leaves a tie it singles out each in
// turn. Automorphisms, the permutations that leave the state as it is, spare it most of those turns.
//
// The invariant is that no choice depends on a process's number, unless the alternatives are
// images of each other under an automorphism. So all states of an orbit are given one image.
// Parts of a state are compared by 64-bit hashes. A collision could only give an orbit a
// second representative, since the result is a permutation in any case.
package symmetry

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A Kind is the outermost part of a [Form].
type Kind uint8

// The kinds of form.
const (
	Any          Kind = iota // names no process
	Constant                 // the Term itself
	Compound                 // the Term's functor, with Parts for arguments
	ID                       // a process's position, from 1
	Processes                // a list with one Parts[0] for each process
	Set                      // an ordered set of Parts[0]
	List                     // any list of Parts[0]
	Alternatives             // one of the Parts
	// A Numbered term is a compound whose last argument only tells it from others of its kind.
	// Those are numbered from 1, as they first occur in the state. It is for translated models.
	Numbered
)

// NumberedName is how a form writes [Numbered].
const NumberedName term.Atom = "$numbered"

// A Form describes the terms in one part of a state.
type Form struct {
	Kind  Kind
	Term  term.Term
	Parts []*Form
}

var collections = map[term.Atom]Kind{"processes": Processes, "set": Set, "list": List}

// maxSymbols bounds the depth of every walk along a form.
const maxSymbols = 10_000

// Read reads the argument of symmetric/1.
func Read(t term.Term) (*Form, error) {
	if term.Size(t) > maxSymbols {
		return nil, fmt.Errorf("the form of a symmetric state may have %d symbols at most", maxSymbols)
	}
	f, err := read(t)
	if err == nil && !f.Has(Processes) {
		err = errors.New("the form of a symmetric state needs processes(T), for the list with one element for each process")
	}
	return f, err
}

func read(t term.Term) (*Form, error) {
	functor, _ := term.FunctorOf(t)
	f, parts := &Form{Kind: Compound, Term: t}, term.Args(t)
	_, isVariable := t.(term.Var)
	switch kind, isCollection := collections[functor.Name]; {
	case isVariable:
		f.Kind = Any
	case t == term.Atom("id"):
		f.Kind = ID
	case t == NumberedName:
		f.Kind = Numbered
	case isCollection && functor.Arity == 1:
		f.Kind = kind
	case functor.Name == "processes":
		return nil, fmt.Errorf("%s in the form of a symmetric state: write processes(T), with T the form of one process, or _ if that names none", syntax.Format(functor.Indicator()))
	case functor == term.Functor{Name: ";", Arity: 2}:
		f.Kind, parts = Alternatives, term.Flatten(";", t)
	case len(parts) == 0:
		f.Kind = Constant
	}
	for _, part := range parts {
		inner, err := read(part)
		if err != nil {
			return nil, err
		}
		f.Parts = append(f.Parts, inner)
	}
	return f, nil
}

// Has reports whether f, or some part of it, is of one of the kinds.
func (f *Form) Has(kinds ...Kind) bool {
	return slices.Contains(kinds, f.Kind) || slices.ContainsFunc(f.Parts, func(part *Form) bool { return part.Has(kinds...) })
}

// Moves reports whether a permutation can change a term of the form.
func (f *Form) Moves() bool { return f.Has(ID, Processes, Numbered) }

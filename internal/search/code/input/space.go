// Package input makes states in which a function may start.
//
// A state is built from a [Recipe], which maps keys to values. The key of a value is a hash of the way
// to it from a parameter, such as "the length of the field buf of r". So a change to one value leaves
// the others alone, and all recipes make sense: mutation, shrinking and a solver's models need no care.
// Where a recipe has no value, one is drawn at random, or else the simplest is taken.
//
// Every state is one that safe Go can build. A reference is nil, or leads to a new object, or into a
// variable of its own underlying type that has been made before. Cells that the function never touches are left out.
package input

import (
	"go/types"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A Space is the states of one claim.
type Space struct {
	claim     *golang.Claim
	in        []*logic.Expr
	shapes    map[types.Type]*shape
	ordered   []*shape
	globals   []global
	hidden    []*shape    // of values that exist at entry, though only an unwritten function can reach them
	errors    []term.Term // the package variables that errors.New has set
	constants []term.Term
	calls     map[*logic.Step]*call
	variables map[Key]*logic.Expr
}

// A shape is what is worked out once about a type.
type shape struct {
	types.Type
	under types.Type
	like  *shape // the first that has the same underlying type
	sort  *logic.Sort
	zero  term.Term
	// Where its cells are kept, as positions among the inputs, or -1: those of an element, and a map's contents.
	element, contents int
	fields            []field
	key, elem         *shape
}

type field struct {
	*shape
	label term.Atom
	heap  int
	blank bool
}

// A global is a package variable, with its value if that is fixed.
type global struct {
	*shape
	at, fixed term.Term
	heap      int
}

// New returns the states of a claim. It uses the machine to evaluate constants.
func New(claim *golang.Claim, m *run.Machine) *Space {
	s := &Space{claim: claim, in: claim.Goal.Proc.In, shapes: map[types.Type]*shape{}, calls: map[*logic.Step]*call{}, variables: map[Key]*logic.Expr{}}
	for _, g := range claim.Globals {
		at, _ := m.At(nil, nil).Eval(claim.Layout.Global(claim.Builder, g.Var).Location)
		next := global{shape: s.shape(g.Var.Type()), at: at, heap: s.heap(g.Var.Type(), func(h *memory.Heap) bool { return h.Kind == memory.Global && h.Var == g.Var })}
		if g.Fixed != nil {
			if next.fixed, _ = m.At(nil, nil).Eval(g.Fixed); next.fixed == nil {
				continue
			}
		}
		s.globals = append(s.globals, next)
		if next.fixed != nil && memory.IsError(g.Var.Type()) {
			s.errors = append(s.errors, next.fixed)
		}
	}
	s.constants, s.hidden = constantsOf(claim), s.hiddenShapes()
	return s
}

// constantsOf returns, in order, the integers in a claim and those at which its small ones wrap.
func constantsOf(claim *golang.Claim) (constants []term.Term) {
	var roots []*logic.Expr
	for _, c := range claim.Goal.Pre {
		roots = append(roots, c.Formula)
	}
	for _, p := range claim.Procs {
		for _, step := range p.Steps {
			roots = append(append(roots, step.When), step.Args...)
			if step.Holds != nil && step.Site.Kind != logic.Room {
				roots = append(roots, step.Holds)
			}
		}
	}
	normal.Walk(func(e *logic.Expr) bool {
		if e.Op == logic.OpInt {
			constants = append(constants, term.Integer(e.Int))
		} else if e.Op == logic.OpWrap && e.Sort.Range.Hi.BitLen() < 32 {
			constants = append(constants, run.Plus(term.Integer(e.Sort.Range.Hi), term.Int(1)))
		}
		return true
	}, roots...)
	slices.SortFunc(constants, term.Compare)
	return constants
}

// heap returns the position among the inputs of the heap that has a scalar of type t, or -1. That
// is the one for all scalars of the type if there is one, and otherwise the one that is its home.
func (s *Space) heap(t types.Type, isHome func(*memory.Heap) bool) int {
	key, sort := memory.Key(memory.Under(t)), memory.SortOf(t).Name
	return slices.IndexFunc(s.in, func(v *logic.Expr) bool {
		h := s.claim.About(v).Heap
		if h == nil || h.Kind >= memory.Maps || h.Sort.Elem.Name != sort {
			return false
		}
		return isHome(h) || h.Kind == memory.All && memory.Key(memory.Under(h.Type)) == key
	})
}

// shape returns the same shape for identical types.
func (s *Space) shape(t types.Type) *shape {
	if s.shapes[t] != nil {
		return s.shapes[t]
	}
	if i := slices.IndexFunc(s.ordered, func(other *shape) bool { return types.Identical(other.Type, t) }); i >= 0 {
		s.shapes[t] = s.ordered[i]
		return s.ordered[i]
	}
	sh, key := &shape{Type: t, under: memory.Under(t), sort: memory.SortOf(t), contents: -1}, memory.Key(t)
	s.shapes[t], s.ordered, sh.zero = sh, append(s.ordered, sh), run.Zero(sh.sort)
	sh.like = s.ordered[slices.IndexFunc(s.ordered, func(other *shape) bool { return other == sh || types.Identical(other.under, sh.under) })]
	sh.element = s.heap(t, func(h *memory.Heap) bool { return h.Kind == memory.Elements && memory.Key(h.Type) == key })
	switch u := sh.under.(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			label, t := memory.Label(u, i), u.Field(i).Type()
			heap := s.heap(t, func(h *memory.Heap) bool { return h.Kind == memory.Fields && h.Name == label })
			sh.fields = append(sh.fields, field{s.shape(t), term.Atom(label), heap, u.Field(i).Name() == "_"})
		}
	case *types.Map:
		sh.key, sh.elem = s.shape(u.Key()), s.shape(u.Elem())
		sh.contents = slices.IndexFunc(s.in, func(v *logic.Expr) bool {
			h := s.claim.About(v).Heap
			return h != nil && h.Kind == memory.Maps && h.Name == memory.Key(u)
		})
	case interface{ Elem() types.Type }:
		sh.elem = s.shape(u.Elem())
	}
	return sh
}

// weightless reports whether a type surely has size zero.
func (sh *shape) weightless() bool {
	switch u := sh.under.(type) {
	case *types.Array:
		return u.Len() == 0 || sh.elem.weightless()
	case *types.Struct:
		return !slices.ContainsFunc(sh.fields, func(f field) bool { return !f.weightless() })
	}
	return false
}

// touched reports whether the function may touch a variable of this type, whose heap is given if it is a scalar.
func (sh *shape) touched(heap int) bool {
	switch sh.under.(type) {
	case *types.Array:
		return sh.elem.touched(sh.elem.element)
	case *types.Struct:
		return slices.ContainsFunc(sh.fields, func(f field) bool { return f.touched(f.heap) })
	}
	return heap >= 0
}

package memory

import (
	"cmp"
	"go/types"

	"github.com/pleat/pleat/transform/golang/logic"
)

// A Kind says what a heap holds.
type Kind uint8

// The kinds of heap. The first four are arrays from locations to scalars.
const (
	All       Kind = iota // every cell of one underlying type
	Fields                // one field of every struct of a type
	Elements              // the elements of one type, in slices and arrays
	Global                // one package variable
	Maps                  // the contents of the maps of one type: see [Map]
	Allocator             // no array, but the number of the next allocation
	Table                 // the values of a pure function that is not written
)

// A Heap is a part of the state that procedures pass to each other.
type Heap struct {
	Kind Kind
	Name string
	Sort *logic.Sort
	// Type is that of the cells, or of the maps.
	Type types.Type
	// Var is the field or the package variable, and Owner a type that has the field.
	Var   *types.Var
	Owner types.Type
}

// Compare orders heaps in the same way in every claim.
func (h *Heap) Compare(other *Heap) int {
	return cmp.Or(cmp.Compare(h.Kind, other.Kind), cmp.Compare(h.Name, other.Name), cmp.Compare(h.Sort.Name, other.Sort.Name))
}

// A State has the contents of the heaps at some moment.
type State interface {
	Read(*Heap) *logic.Expr
	Write(*Heap, *logic.Expr)
}

// A Layout divides the cells of one claim among heaps. Each field has its own, and so have the elements
// of each type. But a pointer to a scalar may point anywhere, so once one is dereferenced the heaps of
// that type are merged. Whatever was translated before must then be translated again.
type Layout struct {
	heaps  map[heapID]*Heap
	merged map[string]bool // by the key of the underlying type
	// rows has, by the same key, the name of some heap of elements, and mixed says that there is another.
	rows  map[string]string
	mixed map[string]bool
	tick  func()
}

type heapID struct {
	kind       Kind
	name, sort string
}

// NewLayout returns a layout that calls tick for each cell that it handles.
func NewLayout(tick func()) *Layout {
	return &Layout{map[heapID]*Heap{}, map[string]bool{}, map[string]string{}, map[string]bool{}, tick}
}

// Mixed reports whether h has the elements of two types, such as int and a type defined as int. Then
// their slices may overlap, which they cannot in a layout that keeps them apart.
func (l *Layout) Mixed(h *Heap) bool { return h.Kind == All && l.mixed[Key(Under(h.Type))] }

// Merged returns how many types have had their heaps merged.
func (l *Layout) Merged() int { return len(l.merged) }

func (l *Layout) share(h Heap) *Heap {
	id := heapID{h.Kind, h.Name, h.Sort.Name}
	if l.heaps[id] == nil {
		l.heaps[id] = &h
	}
	return l.heaps[id]
}

// Allocator returns the counter of allocations. It is more than 1, and more than any allocation in use.
func (l *Layout) Allocator() *Heap {
	return l.share(Heap{Kind: Allocator, Name: "allocator", Sort: Counter})
}

// Table returns the table of a pure function that is not written.
func (l *Layout) Table(name string, s *logic.Sort) *Heap {
	return l.share(Heap{Kind: Table, Name: name, Sort: s})
}

// Allocate returns a location in an allocation that is new. Its cells are not yet set.
func (l *Layout) Allocate(s State) *logic.Expr {
	next := s.Read(l.Allocator())
	s.Write(l.Allocator(), next.Plus(1))
	return next.Builder.Record(Location, next, next.Builder.Zero(logic.Term))
}

// Static returns a location that exists before any function runs.
func Static(b *logic.Builder, name string) *logic.Expr {
	return b.Record(Location, b.Int(1), b.Construct(name))
}

// Below is true if all that a value or a heap points to was allocated before next.
func Below(v, next *logic.Expr) *logic.Expr { return below(v, next, nil) }

func below(v, next *logic.Expr, indices []*logic.Expr) *logic.Expr {
	b := v.Builder
	var parts []*logic.Expr
	switch {
	case !Points(v.Sort):
	case v.Sort == Location:
		return b.Forall(indices, Allocation(v).Lt(next))
	case v.Sort.Kind == logic.ArrayKind:
		i := b.Bound("i", v.Sort.Index)
		return below(v.Select(i), next, append(indices, i))
	default:
		for _, f := range v.Fields() {
			parts = append(parts, below(f, next, indices))
		}
	}
	return b.And(parts...)
}

// Points reports whether the values of a sort hold locations.
func Points(s *logic.Sort) bool {
	for _, f := range s.Fields {
		if Points(f.Sort) {
			return true
		}
	}
	return s == Location || s.Elem != nil && Points(s.Elem)
}

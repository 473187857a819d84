package memory

import (
	"go/types"

	"github.com/pleat/pleat/transform/golang/logic"
)

// The constructors of paths.
const (
	FieldPath   = "field" // field(Path, Label)
	ElementPath = "elem"  // elem(Path, Index)
)

// few is the most elements that are handled one by one rather than by a Fill.
const few = 8

// A Place is a variable in memory.
type Place struct {
	Type     types.Type
	Location *logic.Expr

	offset *logic.Expr // of an array within a longer one; nil for none
	home   Heap        // where a scalar is kept if its type is not merged
	layout *Layout
}

// A Row is the elements of a slice or an array.
type Row struct {
	Elem             types.Type
	Location, Offset *logic.Expr

	layout *Layout
}

// Deref returns the variable of type t to which a pointer points.
func (l *Layout) Deref(pointer *logic.Expr, t types.Type) Place {
	p := Place{Type: t, Location: LocationOf(pointer), layout: l}
	if pointer.Sort == ArrayPointer {
		p.offset = Offset(pointer)
	}
	return p
}

// Global returns a package variable.
func (l *Layout) Global(b *logic.Builder, v *types.Var) Place {
	name := qualified(v)
	return Place{Type: v.Type(), Location: Static(b, name), home: Heap{Kind: Global, Name: name, Var: v}, layout: l}
}

// Row returns the elements, of type elem, of a slice or a pointer to an array.
func (l *Layout) Row(slice *logic.Expr, elem types.Type) Row {
	return Row{elem, LocationOf(slice), Offset(slice), l}
}

func extend(location *logic.Expr, constructor string, step *logic.Expr) *logic.Expr {
	b := location.Builder
	return b.Record(Location, Allocation(location), b.Construct(constructor, Path(location), step))
}

// Field returns a field of a struct.
func (p Place) Field(i int) Place {
	s := Under(p.Type).(*types.Struct)
	label := Label(s, i)
	location := extend(p.Location, FieldPath, p.Location.Builder.Construct(label))
	home := Heap{Kind: Fields, Name: label, Var: s.Field(i), Owner: p.Type}
	return Place{Type: s.Field(i).Type(), Location: location, home: home, layout: p.layout}
}

// Row returns the elements of an array.
func (p Place) Row() Row { return p.layout.Row(p.Pointer(), Under(p.Type).(*types.Array).Elem()) }

// At returns an element.
func (r Row) At(i *logic.Expr) Place {
	home := Heap{Kind: Elements, Name: "[]" + Key(r.Elem)}
	return Place{Type: r.Elem, Location: extend(r.Location, ElementPath, r.Offset.Add(i)), home: home, layout: r.layout}
}

// Pointer returns p's address.
func (p Place) Pointer() *logic.Expr {
	b := p.Location.Builder
	if _, ok := Under(p.Type).(*types.Array); !ok {
		return p.Location
	}
	if p.offset == nil {
		return b.Record(ArrayPointer, p.Location, b.Int(0))
	}
	return b.Record(ArrayPointer, p.Location, p.offset)
}

// Heap returns the heap that has the cell of a scalar.
func (p Place) Heap() *Heap {
	l, h, key := p.layout, p.home, Key(Under(p.Type))
	l.tick()
	if h.Kind == Elements {
		l.mixed[key] = l.mixed[key] || l.rows[key] != "" && l.rows[key] != h.Name
		l.rows[key] = h.Name
	}
	if h.Kind == All || l.merged[key] {
		l.merged[key] = true
		h = Heap{Kind: All, Name: "*" + key}
	}
	h.Type, h.Sort = p.Type, logic.ArrayOf(Location, SortOf(p.Type))
	return l.share(h)
}

// Load returns the value in p.
func (p Place) Load(s State) *logic.Expr {
	b := p.Location.Builder
	switch t := Under(p.Type).(type) {
	case *types.Struct:
		zero := b.Zero(SortOf(t))
		fields := zero.Fields()
		for i := range fields {
			if t.Field(i).Name() != "_" {
				fields[i] = p.Field(i).Load(s)
			}
		}
		return b.Record(zero.Sort, fields...)
	case *types.Array:
		return Tabulate(b.Zero(SortOf(t)), b.Int(0), b.Int(t.Len()), func(i *logic.Expr) *logic.Expr { return p.Row().At(i).Load(s) })
	}
	return s.Read(p.Heap()).Select(p.Location)
}

// Store puts a value in p.
func (p Place) Store(s State, v *logic.Expr) {
	switch t := Under(p.Type).(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			if t.Field(i).Name() != "_" {
				p.Field(i).Store(s, v.Field(i))
			}
		}
	case *types.Array:
		p.Row().Store(s, v.Builder.Int(t.Len()), func(i *logic.Expr) *logic.Expr { return At(v, i) })
	default:
		s.Write(p.Heap(), s.Read(p.Heap()).Store(p.Location, v))
	}
}

// Store sets the first n elements. It asks for all their values before it changes one.
func (r Row) Store(s State, n *logic.Expr, value func(i *logic.Expr) *logic.Expr) {
	b := n.Builder
	if count, ok := small(n, few); ok {
		values := make([]*logic.Expr, count)
		for i := range values {
			values[i] = value(b.Int(int64(i)))
		}
		for i, v := range values {
			r.At(b.Int(int64(i))).Store(s, v)
		}
		return
	}
	k := b.Bound("k", logic.Integer)
	whole := Row{r.Elem, r.Location, b.Int(0), r.layout}
	whole.At(k).split(value(k.Sub(r.Offset)), func(cell Place, v *logic.Expr) {
		s.Write(cell.Heap(), s.Read(cell.Heap()).Fill(r.Offset, r.Offset.Add(n), k, cell.Location, v))
	})
}

// Scalars returns the places of all the scalars in p.
func (p Place) Scalars() (cells []Place) {
	p.split(p.Location.Builder.Zero(SortOf(p.Type)), func(cell Place, _ *logic.Expr) { cells = append(cells, cell) })
	return cells
}

// split visits each scalar in p, with the part of v that belongs there.
func (p Place) split(v *logic.Expr, visit func(Place, *logic.Expr)) {
	p.layout.tick()
	switch t := Under(p.Type).(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			if t.Field(i).Name() != "_" {
				p.Field(i).split(v.Field(i), visit)
			}
		}
	case *types.Array:
		for i := range t.Len() {
			p.Row().At(v.Builder.Int(i)).split(v.Select(v.Builder.Int(i)), visit)
		}
	default:
		visit(p, v)
	}
}

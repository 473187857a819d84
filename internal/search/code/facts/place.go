package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A place is the part of its arguments that a recursion changes: a pointer, a counter, or the bounds of a slice.

// scalars takes records apart.
func scalars(values ...*logic.Expr) (parts []*logic.Expr) {
	for _, v := range values {
		if v.Sort.Kind == logic.RecordKind {
			parts = append(parts, scalars(v.Fields()...)...)
		} else {
			parts = append(parts, v)
		}
	}
	return parts
}

// place returns the scalars of a run's arguments that vary.
func (d *definition) place(run *logic.Expr) (place []*logic.Expr) {
	for i, e := range scalars(run.Args...) {
		if d.varies[i] {
			place = append(place, e)
		}
	}
	return place
}

// at returns a run that is like another, but from a given place.
func (d *definition) at(run *logic.Expr, place []*logic.Expr) *logic.Expr {
	varies := d.varies
	var replace func(*logic.Expr) *logic.Expr
	replace = func(e *logic.Expr) *logic.Expr {
		if e.Sort.Kind == logic.RecordKind {
			return e.Builder.Record(e.Sort, normal.Each(e.Fields(), replace)...)
		}
		if varies[0] {
			e, place = place[0], place[1:]
		}
		varies = varies[1:]
		return e
	}
	return run.With(normal.Each(run.Args, replace))
}

// follows reports whether a recursion follows pointers.
func (d *definition) follows() bool {
	return slices.ContainsFunc(d.place(d.run), func(e *logic.Expr) bool { return e.Sort.Kind == logic.TermKind })
}

// counters returns the integers of a place, other than the allocations of its pointers.
func (d *definition) counters() (counters []*logic.Expr) {
	const most = 4
	for _, e := range d.place(d.run) {
		if e.Sort.Kind == logic.IntKind && !isPointerPart(e) && len(counters) < most {
			counters = append(counters, e)
		}
	}
	return counters
}

func isPointerPart(e *logic.Expr) bool {
	return e.Op == logic.OpField && e.Args[0].Sort == memory.Location
}

// pointers returns the parts of a place that make up pointers.
func (d *definition) pointers(place []*logic.Expr) (parts []*logic.Expr) {
	for i, e := range d.place(d.run) {
		if isPointerPart(e) {
			parts = append(parts, place[i])
		}
	}
	return parts
}

// project returns one of d's places as one of another recursion, or nil if they are not alike.
// The other may follow the same pointer and do without d's counters.
func (d *definition) project(place []*logic.Expr, other *definition) []*logic.Expr {
	for _, part := range [][]*logic.Expr{place, d.pointers(place)} {
		if slices.EqualFunc(part, other.place(other.run), func(x, y *logic.Expr) bool { return x.Sort.Kind == y.Sort.Kind }) {
			return part
		}
	}
	return nil
}

// beside is like at for a place of another recursion, which has a projection.
func (d *definition) beside(run *logic.Expr, other *definition, place []*logic.Expr) *logic.Expr {
	return d.at(run, other.project(place, d))
}

// isOffset reports whether a part of a place says where a slice lies, rather than how long it is.
func isOffset(e *logic.Expr) bool {
	return e.Op == logic.OpField && normal.IsRow(e.Args[0].Sort) && e != memory.Len(e.Args[0]) && e.Sort.Kind == logic.IntKind
}

// offsets returns the parts of a run's place that say where slices lie.
func (d *definition) offsets(run *logic.Expr) (offsets []*logic.Expr) {
	place := d.place(run)
	for i, e := range d.place(d.run) {
		if isOffset(e) {
			offsets = append(offsets, place[i])
		}
	}
	return offsets
}

// shifted returns a run with something added to each of its offsets.
func (d *definition) shifted(run *logic.Expr, shifts []*logic.Expr) *logic.Expr {
	place := d.place(run)
	for i, e := range d.place(d.run) {
		if isOffset(e) {
			place[i], shifts = place[i].Add(shifts[0]), shifts[1:]
		}
	}
	return d.at(run, place)
}

// alongside returns a run over another slice with the counters of a second run, or nil unless their slices differ.
func (d *definition) alongside(run, second *logic.Expr) *logic.Expr {
	elsewhere := false
	for i, in := range d.proc.In {
		elsewhere = elsewhere || normal.IsRow(in.Sort) && run.Args[i].Field(0) != second.Args[i].Field(0)
	}
	if !elsewhere || d.follows() {
		return nil
	}
	place, counters := d.place(run), d.place(second)
	for i, e := range d.place(d.run) {
		if !isOffset(e) {
			place[i] = counters[i]
		}
	}
	return d.at(run, place)
}

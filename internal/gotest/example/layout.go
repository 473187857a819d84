package example

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/pleat/pleat/transform/golang/memory"
)

// An object is one allocation of the Go program, or a package variable. It is no larger
// than its references need: what lies around them in the model cannot be seen from Go.
type object struct {
	at         *location
	kind       kind
	of         types.Type
	first, end int64      // of a row
	global     *types.Var // the package variable that it is, or that holds this error
	references []*reference
	cyclic     bool          // its contents lead back to it
	source     func() string // finds it, if it exists already
	name       string        // once it is declared
}

func (o *object) size() int64 { return o.end - o.first }

// whole returns a reference to all of o.
func (o *object) whole() *reference {
	return &reference{at: o.at, kind: o.kind, of: o.of, first: o.first, length: o.size(), capacity: o.size()}
}

// target returns an object that is just what r refers to.
func (r *reference) target() *object {
	return &object{at: r.at, kind: r.kind, of: r.of, first: r.first, end: r.first + r.capacity}
}

// layOut gives every reference its object. Outer variables come first, so that the pointers into them find them.
func (s *state) layOut(w *world) {
	s.explore()
	references := slices.DeleteFunc(slices.Clone(s.references), func(r *reference) bool { return r.object != nil })
	slices.SortStableFunc(references, func(a, b *reference) int {
		return cmp.Or(cmp.Compare(a.at.depth, b.at.depth), cmp.Compare(a.first, b.first))
	})
	for _, r := range references {
		r.object = w.container(r)
		if r.object == nil {
			r.object = r.target()
			r.at.objects = append(r.at.objects, r.object)
		}
		r.object.references = append(r.object.references, r)
	}
	done := map[*object]bool{} // false while it is on the path
	var visit func(*reference)
	visit = func(r *reference) {
		o := r.object
		finished, begun := done[o]
		o.cyclic = o.cyclic || begun && !finished
		if !begun && o.global == nil && o.source == nil {
			done[o] = false
			s.contents(o).references(visit)
			done[o] = true
		}
	}
	for _, r := range s.references {
		visit(r)
	}
}

// container returns the object in which a reference lies, if it has one yet. A row grows to take in one that overlaps it.
func (w *world) container(r *reference) *object {
	if r.kind == row && r.capacity == 0 {
		return nil
	}
	for l := r.at; l != nil; l = l.parent {
		for _, o := range l.objects {
			if w.contains(o, r) {
				return o
			}
		}
	}
	return nil
}

func (w *world) contains(o *object, r *reference) bool {
	switch {
	case o.kind == table || o.kind == failure || r.kind == table || r.kind == failure:
		return o.kind == r.kind && o.at == r.at && (o.kind == failure || w.shares(o.of, r.of, true))
	case o.kind == row && o.at == r.at:
		if r.kind != row || r.first >= o.end || r.first+r.capacity <= o.first || !w.shares(o.of, r.of, false) {
			return false
		}
		if o.source != nil {
			return o.first <= r.first && r.first+r.capacity <= o.end
		}
		o.end = max(o.end, r.first+r.capacity)
		return true
	}
	t := o.walk(r.at, func(types.Type, int64) {})
	if t == nil {
		return false
	}
	if r.kind == variable {
		return w.shares(t, r.of, true)
	}
	array, ok := memory.Under(t).(*types.Array)
	if !ok || r.first >= array.Len() || !w.shares(array.Elem(), r.of, false) {
		return false
	}
	if r.first+r.capacity > array.Len() {
		refuse("a slice reaches beyond the array that it starts in")
	}
	return true
}

// shares reports whether variables of two types at one location have the same cells. It
// refuses if they have, but Go cannot convert the one reference to the other.
func (w *world) shares(a, b types.Type, convert bool) bool {
	if keyOf(a) != keyOf(b) {
		return false
	}
	a, b = w.instantiate(a), w.instantiate(b)
	if !types.Identical(a, b) && !(convert && types.IdenticalIgnoreTags(a.Underlying(), b.Underlying())) {
		refuse("%v and %v cannot share memory", a, b)
	}
	return true
}

// walk goes from o down to l, and returns the type there, or nil if o has no such part. It
// calls visit for each step, with the struct or array that it enters, or nil for the row itself.
func (o *object) walk(l *location, visit func(within types.Type, index int64)) types.Type {
	switch {
	case o.kind == variable && l == o.at:
		return o.of
	case o.kind == row && l.parent == o.at:
		if l.step.label != "" || l.step.index < o.first || l.step.index >= o.end {
			return nil
		}
		visit(nil, l.step.index-o.first)
		return o.of
	}
	t := o.walk(l.parent, visit)
	if t == nil {
		return nil
	}
	switch u := memory.Under(t).(type) {
	case *types.Array:
		if l.step.label == "" && 0 <= l.step.index && l.step.index < u.Len() {
			visit(t, l.step.index)
			return u.Elem()
		}
	case *types.Struct:
		for i := range u.NumFields() {
			if u.Field(i).Name() != "_" && memory.Label(u, i) == l.step.label {
				visit(t, int64(i))
				return u.Field(i).Type()
			}
		}
	}
	return nil
}

// isWhole reports whether a reference is to all of its object.
func (r *reference) isWhole() bool {
	o := r.object
	return o.at == r.at && o.kind == r.kind && o.first == r.first && o.end == r.first+r.length
}

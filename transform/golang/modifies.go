package golang

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// An extent is some cells of one heap that a modifies lists.
type extent struct {
	heap     *memory.Heap
	defined  *logic.Expr // unless this is true, there are none
	location *logic.Expr
	// For a range, location has the variable index, with lo <= index < hi.
	index, lo, hi *logic.Expr
	// For T.f, it has the variable owner, which is any path in any allocation. If all, that is the whole heap.
	owner *logic.Expr
	all   bool
	// For m[k], key is k.
	key *logic.Expr
}

// extents returns what the scene's function may modify.
func (s scene) extents() (all []extent) {
	for _, c := range s.function.Annotations.Modifies {
		var some []extent
		defined := s.attempt(func(s scene) { some = s.extentsOf(c.Expr) })
		for _, e := range some {
			e.defined = defined
			all = append(all, e)
		}
	}
	return all
}

func (s scene) extentsOf(e ast.Expr) []extent {
	cells := func(p memory.Place, each extent) (all []extent) {
		for _, cell := range p.Scalars() {
			each.heap, each.location = cell.Heap(), cell.Location
			each.all = each.owner != nil && each.heap.Kind == memory.Fields && cell.Location == p.Location
			all = append(all, each)
		}
		return all
	}
	switch e := e.(type) {
	case *ast.SelectorExpr:
		if s.info().Types[e.X].IsType() {
			t, owner := s.typeOf(e.X), s.b.Bound("owner", logic.Term)
			_, path, _ := types.LookupFieldOrMethod(t, true, s.pkg, e.Sel.Name)
			return cells(s.layout.Deref(s.b.Record(memory.Location, s.b.Int(0), owner), t).Field(path[0]), extent{owner: owner})
		}
	case *ast.IndexExpr:
		if s.isMap(e.X) {
			m := s.mapOf(e.X)
			return []extent{{heap: m.Heap, location: m.Location, key: memory.Canonical(m.Type.Key(), s.valueAs(e.Index, m.Type.Key()))}}
		}
	case *ast.SliceExpr:
		if s.isMap(e.X) {
			m := s.mapOf(e.X)
			return []extent{{heap: m.Heap, location: m.Location}}
		}
		slice, index := s.value(e), s.b.Bound("k", logic.Integer)
		row := s.layout.Row(slice, elementType(s.typeOf(e)))
		lo := row.Offset
		row.Offset = s.b.Int(0)
		return cells(row.At(index), extent{index: index, lo: lo, hi: lo.Add(memory.Len(slice))})
	}
	if o := s.operand(e); o.place != nil {
		return cells(*o.place, extent{})
	}
	return nil // a package variable that nothing assigns
}

// contains is true of the locations in e.
func (e extent) contains(location *logic.Expr) *logic.Expr {
	b, samePath := location.Builder, memory.Path(location).Eq(memory.Path(e.location))
	switch {
	case e.all:
		return b.True
	case e.owner != nil:
		return b.Exists([]*logic.Expr{e.owner}, samePath)
	case e.index != nil:
		inRange := b.Exists([]*logic.Expr{e.index}, b.And(e.lo.Le(e.index), e.index.Lt(e.hi), samePath))
		return b.And(e.defined, memory.Allocation(location).Eq(memory.Allocation(e.location)), inRange)
	}
	return e.defined.And(location.Eq(e.location))
}

// modifies returns, for each heap that is written, that it has not changed outside the function's
// modifies. A pure function has that of nothing, and any other without one promises no frame.
func (s scene) modifies(written []*memory.Heap, exit memory.State) (all []logic.Conjunct) {
	notes := s.function.Annotations
	site := &logic.Site{Ends: logic.Failed, Pos: s.function.Pos, Kind: logic.Modifies, Condition: "modifies nothing"}
	if !notes.Framed && !notes.Pure {
		return nil
	}
	for i, c := range notes.Modifies {
		if i == 0 {
			site = clauseSite(logic.Modifies, c)
		} else {
			site.Condition += ", " + c.Text
		}
	}
	extents, allocates := s.extents(), slices.Contains(written, s.layout.Allocator())
	for _, h := range written {
		if h.Kind == memory.Allocator {
			continue
		}
		for _, f := range s.unchanged(h, exit.Read(h), extents, allocates, memory.Equal) {
			all = append(all, logic.Conjunct{Formula: f, Site: site})
		}
	}
	return all
}

// unchanged returns the formulas that a heap has the same values as at entry, at
// the locations that were there and are in none of some extents.
func (s scene) unchanged(h *memory.Heap, now *logic.Expr, extents []extent, allocates bool, same func(t types.Type, x, y *logic.Expr) *logic.Expr) []*logic.Expr {
	b, location := s.b, s.b.Bound("location", memory.Location)
	before, after := s.entry.Read(h).Select(location), now.Select(location)
	unlisted := func(key *logic.Expr) *logic.Expr {
		var conditions []*logic.Expr
		if allocates {
			conditions = append(conditions, memory.Allocation(location).Lt(s.entry.Read(s.layout.Allocator())))
		}
		for _, e := range extents {
			if e.heap == h && key != nil && e.key != nil {
				conditions = append(conditions, e.contains(location).And(key.Eq(e.key)).Not())
			} else if e.heap == h {
				conditions = append(conditions, e.contains(location).Not())
			}
		}
		return b.And(conditions...)
	}
	if h.Kind != memory.Maps {
		return []*logic.Expr{b.Forall([]*logic.Expr{location}, unlisted(nil).Implies(same(h.Type, after, before)))}
	}
	key := b.Bound("key", h.Sort.Elem.Fields[memory.MapHas].Sort.Index)
	has := func(cell *logic.Expr) *logic.Expr { return cell.Field(memory.MapHas).Select(key) }
	value := func(cell *logic.Expr) *logic.Expr { return cell.Field(memory.MapValues).Select(key) }
	entry := has(after).Eq(has(before)).And(has(before).Implies(same(h.Type.(*types.Map).Elem(), value(after), value(before))))
	return []*logic.Expr{
		b.Forall([]*logic.Expr{location, key}, unlisted(key).Implies(entry)),
		b.Forall([]*logic.Expr{location}, unlisted(nil).Implies(after.Field(memory.MapLength).Eq(before.Field(memory.MapLength)))),
	}
}

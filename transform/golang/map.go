package golang

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// mapOf returns a map, unless the run has left the subset.
func (x *frame) mapOf(v ssa.Value) (m memory.Map, ok bool) {
	if t, ok := memory.Under(v.Type()).(*types.Map); !ok || !memory.Plain(t.Key()) {
		x.unsupported("keys of", v.Type())
		return m, false
	}
	return x.layout.Map(v.Type(), x.value(v)), true
}

// keyOf returns a key for m. The sort of a cell does not say that a map with a key has a length, so this does.
func (x *frame) keyOf(m memory.Map, v ssa.Value) *logic.Expr {
	key := x.value(v)
	x.assume(m.Has(x, key).Implies(x.b.Int(1).Le(m.Len(x))))
	return key
}

func (x *frame) lookup(l *ssa.Lookup) {
	m, ok := x.mapOf(l.X)
	if !ok {
		return
	}
	key := x.keyOf(m, l.Index)
	if l.CommaOk {
		x.define(l, m.Get(x, key), m.Has(x, key))
	} else {
		x.define(l, x.reading(l.Type(), func() *logic.Expr { return m.Get(x, key) }))
	}
}

func (x *frame) mapUpdate(u *ssa.MapUpdate) {
	if m, ok := x.mapOf(u.Map); ok {
		x.panicUnless(memory.IsNil(m.Location).Not(), "assignment to entry in nil map")
		if mayRepeat(u.Map) {
			x.outsideUnless(m.Has(x, x.value(u.Key)).Not(), "the order of a map literal's equal keys is not specified")
		}
		m.Set(x, x.keyOf(m, u.Key), x.value(u.Value))
		x.room(m.Len(x), memory.Length)
	}
}

// part returns a slot for a part of a range loop's state.
func (x *frame) part(r *ssa.Range, name string, sort *logic.Sort) *slot {
	about := Variable{Name: name}
	if sort.Kind == logic.IntKind {
		about.Type = types.Typ[types.Int]
	}
	if name == "index" {
		about.Role = LocalVariable
		for _, use := range *firstUse(r).(*ssa.Next).Referrers() {
			if key := use.(*ssa.Extract); key.Index == 1 && storedIn(key) != "" {
				about.Name = storedIn(key)
			}
		}
	}
	return x.slot(slotKey{value: r, part: name}, about, sort)
}

// A tour is the state of a range loop over a map.
type tour struct {
	seen, count        *slot // the keys so far, and how many they are
	length, insertions *slot // of the map at the start
}

func (x *frame) tour(r *ssa.Range, m memory.Map) tour {
	return tour{
		x.part(r, "seen", m.Heap.Sort.Elem.Fields[memory.MapHas].Sort), x.part(r, "count", memory.Length),
		x.part(r, "length", memory.Length), x.part(r, "insertions", memory.Natural),
	}
}

func (x *frame) startRange(r *ssa.Range) {
	if memory.Is(r.X.Type(), types.IsString) {
		x.set(x.part(r, "index", memory.Length), x.b.Int(0))
	} else if m, ok := x.mapOf(r.X); ok {
		t := x.tour(r, m)
		x.set(t.seen, x.b.Zero(t.seen.sort))
		x.set(t.count, x.b.Int(0))
		x.set(t.length, m.Len(x))
		x.set(t.insertions, m.Cell(x).Field(memory.MapInsertions))
	}
}

// next starts an iteration of a range loop over a string or a map, or finds that there is none.
func (x *frame) next(n *ssa.Next) {
	r := n.Iter.(*ssa.Range)
	x.pos = r.Pos()
	if n.IsString {
		s, at := x.value(r.X), x.part(r, "index", memory.Length)
		i := x.get(at)
		character, size := memory.Decode(s, i)
		x.set(at, i.Add(size))
		x.define(n, i.Lt(memory.Len(s)), i, character)
		return
	}
	m := x.layout.Map(r.X.Type(), x.value(r.X))
	t, cell := x.tour(r, m), m.Cell(x)
	x.outsideUnless(cell.Field(memory.MapInsertions).Eq(x.get(t.insertions)), "insertion into a map while ranging over it")
	seen, count, length := x.get(t.seen), x.get(t.count), x.get(t.length)
	more := x.newVar(Variable{Type: types.Typ[types.Bool]}, logic.Bool)
	key := x.newVar(Variable{Type: m.Type.Key()}, seen.Sort.Index)
	canonical, other := memory.Canonical(m.Type.Key(), key), x.b.Bound("key", key.Sort)
	has, isNil := cell.Field(memory.MapHas), memory.IsNil(m.Location)
	unseen := x.b.And(isNil.Not(), has.Select(canonical), seen.Select(canonical).Not(), count.Lt(length))
	allSeen := isNil.Or(x.b.Forall([]*logic.Expr{other}, has.Select(other).Implies(seen.Select(other))))
	over := allSeen.And(m.Len(x).Eq(length).Implies(count.Eq(length)))
	x.choose([]*logic.Expr{more, key}, more.Ite(unseen, over), x.site(logic.MapOrder, x.pos, "range over a map"))
	x.set(t.seen, seen.Store(canonical, x.b.True))
	x.set(t.count, count.Plus(1))
	x.define(n, more, key, cell.Field(memory.MapValues).Select(canonical))
}

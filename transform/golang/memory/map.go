package memory

import (
	"go/types"

	"github.com/pleat/pleat/transform/golang/logic"
)

// The fields of a map's cell. Keys are [Canonical].
const (
	MapLength     = iota
	MapHas        // from keys to Booleans
	MapValues     // from keys to values, which are arbitrary where it has none
	MapInsertions // a count, by which a range loop tells that a key was added
)

// A Map is a value of a map type with [Plain] keys. It may be nil.
type Map struct {
	Location *logic.Expr
	Heap     *Heap
	Type     *types.Map
}

// Map returns the map m of type t.
func (l *Layout) Map(t types.Type, m *logic.Expr) Map {
	u := Under(t).(*types.Map)
	key, value := SortOf(u.Key()), SortOf(u.Elem())
	cell := record("map["+key.Name+"]"+value.Name, nil, field("length", Length),
		field("has", logic.ArrayOf(key, logic.Bool)), field("values", logic.ArrayOf(key, value)), field("insertions", Natural))
	return Map{m, l.share(Heap{Kind: Maps, Name: Key(u), Sort: logic.ArrayOf(Location, cell), Type: u}), u}
}

// Cell returns the contents of a map that is not nil.
func (m Map) Cell(s State) *logic.Expr { return s.Read(m.Heap).Select(m.Location) }

// Len is len(m).
func (m Map) Len(s State) *logic.Expr {
	return IsNil(m.Location).Ite(m.Location.Builder.Int(0), m.Cell(s).Field(MapLength))
}

// Has is true if m has a key.
func (m Map) Has(s State, key *logic.Expr) *logic.Expr {
	return IsNil(m.Location).Not().And(m.Cell(s).Field(MapHas).Select(Canonical(m.Type.Key(), key)))
}

// Get is m[key].
func (m Map) Get(s State, key *logic.Expr) *logic.Expr {
	v := m.Cell(s).Field(MapValues).Select(Canonical(m.Type.Key(), key))
	return m.Has(s, key).Ite(v, key.Builder.Zero(SortOf(m.Type.Elem())))
}

// Set does m[key] = v, for a map that is not nil.
func (m Map) Set(s State, key, v *logic.Expr) {
	b, f, k := key.Builder, m.Cell(s).Fields(), Canonical(m.Type.Key(), key)
	added := f[MapHas].Select(k).Ite(b.Int(0), b.Int(1))
	m.put(s, f[MapLength].Add(added), f[MapHas].Store(k, b.True), f[MapValues].Store(k, v), f[MapInsertions].Add(added))
}

// Delete does delete(m, key).
func (m Map) Delete(s State, key *logic.Expr) {
	b, f, k := key.Builder, m.Cell(s).Fields(), Canonical(m.Type.Key(), key)
	has := m.Has(s, key)
	m.put(s, has.Ite(f[MapLength].Plus(-1), f[MapLength]), has.Ite(f[MapHas].Store(k, b.False), f[MapHas]), f[MapValues], f[MapInsertions])
}

// Clear does clear(m).
func (m Map) Clear(s State) {
	f := m.Cell(s).Fields()
	for _, i := range []int{MapLength, MapHas} {
		f[i] = IsNil(m.Location).Ite(f[i], f[i].Builder.Zero(f[i].Sort))
	}
	m.put(s, f...)
}

// Make sets the cell of a new map.
func (m Map) Make(s State) { m.put(s, m.Location.Builder.Zero(m.Heap.Sort.Elem).Fields()...) }

func (m Map) put(s State, fields ...*logic.Expr) {
	s.Write(m.Heap, s.Read(m.Heap).Store(m.Location, m.Location.Builder.Record(m.Heap.Sort.Elem, fields...)))
}

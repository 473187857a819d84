package example

import (
	"go/types"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/memory"
)

// maxCells bounds the cells that an example spells out.
const maxCells = 1 << 17

// A location is a node in the tree of paths.
type location struct {
	parent *location
	step   step
	depth  int
	// Those of the root.
	allocation, path term.Term

	children map[step]*location
	objects  []*object // that begin here
}

// A step leads to a field, by its label, or else to an element.
type step struct {
	label string
	index int64
}

func (l *location) child(s step) *location {
	if l.children == nil {
		l.children = map[step]*location{}
	}
	if l.children[s] == nil {
		l.children[s] = &location{parent: l, step: s, depth: l.depth + 1, allocation: l.allocation, path: l.path}
	}
	return l.children[s]
}

// A state is the memory of one moment, and what has been read of it.
type state struct {
	heaps    []*memory.Heap
	defaults map[*memory.Heap]term.Term
	written  map[*memory.Heap]map[*location]term.Term
	sparse   bool // every heap is zero but for its cells
	roots    map[string]*location

	loaded     map[typed]*value
	entries    map[typed]*value // of maps
	references []*reference
	visited    int // of the references
	cells      int
}

// A typed location is a variable. An ill-typed state may have several at one location.
type typed struct {
	at  *location
	key string
}

func keyOf(t types.Type) string { return memory.Key(memory.Under(t)) }

func newState() *state {
	return &state{
		defaults: map[*memory.Heap]term.Term{}, written: map[*memory.Heap]map[*location]term.Term{}, sparse: true,
		roots: map[string]*location{}, loaded: map[typed]*value{}, entries: map[typed]*value{},
	}
}

// set gives a heap its contents, and forgets what has been read. It passes over the allocator and the tables of functions.
func (s *state) set(h *memory.Heap, contents term.Term) {
	if h.Kind == memory.Allocator || h.Kind == memory.Table {
		return
	}
	if s.defaults[h] == nil {
		s.heaps = append(s.heaps, h)
	}
	clear(s.loaded)
	clear(s.entries)
	s.defaults[h], s.written[h] = run.Default(contents), map[*location]term.Term{}
	s.sparse = s.sparse && (h.Kind == memory.Maps || term.Equal(s.defaults[h], run.Zero(h.Sort.Elem)))
	for index, v := range run.Cells(contents) {
		s.written[h][s.locate(index)] = v
	}
}

// locate returns the node of a location, or nil for nil.
func (s *state) locate(v term.Term) *location {
	allocation := run.Field(v, 0)
	if allocation == term.Int(0) {
		return nil
	}
	return s.follow(allocation, run.Field(v, 1))
}

func (s *state) static(name string) *location { return s.follow(term.Int(1), term.Atom(name)) }

func (s *state) follow(allocation, path term.Term) *location {
	if c, ok := term.As(path, memory.FieldPath, 2); ok {
		if label, ok := c.Arg(1).(term.Atom); ok && label != "" {
			return s.follow(allocation, c.Arg(0)).child(step{label: string(label)})
		}
	}
	if c, ok := term.As(path, memory.ElementPath, 2); ok {
		if index, ok := c.Arg(1).(term.Int); ok {
			return s.follow(allocation, c.Arg(0)).child(step{index: int64(index)})
		}
	}
	key := string(term.AppendKey(term.AppendKey(nil, allocation), path))
	if s.roots[key] == nil {
		s.roots[key] = &location{allocation: allocation, path: path}
	}
	return s.roots[key]
}

// take returns a value of another state as one of this.
func (s *state) take(v *value) (taken *value) {
	switch {
	case v == nil || v.scalar != nil:
		return v
	case v.reference != nil:
		var same func(*location) *location
		same = func(l *location) *location {
			if l.parent == nil {
				return s.follow(l.allocation, l.path)
			}
			return same(l.parent).child(l.step)
		}
		r := *v.reference
		r.at, r.object = same(r.at), nil
		s.references = append(s.references, &r)
		return &value{reference: &r}
	}
	for _, i := range v.indices() {
		taken = taken.with(i, s.take(v.part(i)))
	}
	return taken
}

// heapOf returns the heap that has the scalar of type t at l, or nil if the claim never touches it.
func (s *state) heapOf(l *location, t types.Type) (home *memory.Heap) {
	key := keyOf(t)
	for _, h := range s.heaps {
		switch {
		case h.Kind == memory.Maps || keyOf(h.Type) != key || h.Sort.Elem.Name != memory.SortOf(t).Name:
		case h.Kind == memory.All:
			return h
		case h.Kind == memory.Fields && h.Name == l.step.label,
			h.Kind == memory.Elements && l.parent != nil && l.step.label == "" && memory.Key(h.Type) == memory.Key(t),
			h.Kind == memory.Global && l == s.static(h.Name):
			home = h
		}
	}
	return home
}

func (s *state) cell(l *location, h *memory.Heap) term.Term {
	if s.written[h][l] != nil {
		return s.written[h][l]
	}
	return s.defaults[h]
}

func (s *state) spend(cells int64) {
	if cells > int64(maxCells-s.cells) {
		refuse("the state has more than %d cells to spell out", maxCells)
	}
	s.cells += int(cells)
}

// load returns the variable of type t at l.
func (s *state) load(l *location, t types.Type) *value {
	key := typed{l, keyOf(t)}
	v, known := s.loaded[key]
	if known {
		return v
	}
	switch u := memory.Under(t).(type) {
	case *types.Struct:
		v = fields(u, func(i int) *value { return s.load(l.child(step{label: memory.Label(u, i)}), u.Field(i).Type()) })
	case *types.Array:
		v = s.loadRow(l, u.Elem(), 0, u.Len())
	default:
		if h := s.heapOf(l, t); h != nil {
			v = s.decode(s.cell(l, h), t)
		}
	}
	s.loaded[key] = v
	return v
}

// loadRow returns n elements, from first on, as an array.
func (s *state) loadRow(l *location, elem types.Type, first, n int64) *value {
	var indices []int64
	for child := range l.children {
		if child.label == "" && first <= child.index && child.index-first < n {
			indices = append(indices, child.index-first)
		}
	}
	return s.elements(indices, !s.sparse, n, func(i int64) *value { return s.load(l.child(step{index: first + i}), elem) })
}

// elements makes an array of n values from those at some indices, or at all.
func (s *state) elements(indices []int64, all bool, n int64, at func(int64) *value) *value {
	if all {
		s.spend(n)
		indices = indices[:0]
		for i := range n {
			indices = append(indices, i)
		}
	}
	slices.Sort(indices)
	var v *value
	for _, i := range indices {
		v = v.with(i, at(i))
	}
	return v
}

func fields(t *types.Struct, at func(int) *value) (v *value) {
	for i := range t.NumFields() {
		if t.Field(i).Name() != "_" {
			v = v.with(int64(i), at(i))
		}
	}
	return v
}

// decode reads a term as a value of type t.
func (s *state) decode(v term.Term, t types.Type) *value {
	if term.Equal(v, run.Zero(memory.SortOf(t))) {
		return nil
	}
	switch u := memory.Under(t).(type) {
	case *types.Struct:
		return fields(u, func(i int) *value { return s.decode(run.Field(v, i), u.Field(i).Type()) })
	case *types.Array:
		return s.decodeRow(v, u.Elem(), 0, u.Len())
	case *types.Slice:
		r := reference{kind: row, of: u.Elem(), first: count(run.Field(v, 1)), length: count(run.Field(v, 2)), capacity: count(run.Field(v, 3))}
		return s.refer(run.Field(v, 0), r)
	case *types.Map:
		return s.refer(v, reference{kind: table, of: u})
	case *types.Pointer:
		if array, ok := memory.Under(u.Elem()).(*types.Array); ok {
			return s.refer(run.Field(v, 0), reference{kind: row, of: array.Elem(), first: count(run.Field(v, 1)), length: array.Len(), capacity: array.Len()})
		}
		return s.refer(v, reference{kind: variable, of: u.Elem()})
	}
	switch {
	case memory.IsError(t):
		return s.refer(v, reference{kind: failure, of: t})
	case memory.Is(t, types.IsString) && run.Field(v, 2) == term.Int(0):
		return nil
	}
	return &value{scalar: v}
}

// decodeRow reads n elements of an array of values, from first on.
func (s *state) decodeRow(array term.Term, elem types.Type, first, n int64) *value {
	cells := map[int64]term.Term{}
	for index, v := range run.Cells(array) {
		if i, ok := index.(term.Int); ok && first <= int64(i) && int64(i)-first < n {
			cells[int64(i)-first] = v
		}
	}
	rest := run.Default(array)
	return s.elements(slices.Collect(maps.Keys(cells)), !term.Equal(rest, run.Zero(memory.SortOf(elem))), n, func(i int64) *value {
		if cells[i] == nil {
			return s.decode(rest, elem)
		}
		return s.decode(cells[i], elem)
	})
}

// count returns a length or an offset.
func count(v term.Term) int64 {
	n := run.BigOf(v)
	if !n.IsInt64() {
		refuse("an offset of %v is too large", n)
	}
	return n.Int64()
}

func (s *state) refer(at term.Term, r reference) *value {
	r.at = s.locate(at)
	if r.at == nil {
		return nil
	}
	if r.first+r.capacity < 0 {
		refuse("a slice ends beyond the greatest index")
	}
	s.references = append(s.references, &r)
	return &value{reference: &r}
}

// explore reads all that the references so far lead to.
func (s *state) explore() {
	for ; s.visited < len(s.references); s.visited++ {
		s.spend(1)
		r := s.references[s.visited]
		s.contents(r.target())
	}
}

// contents returns what an object holds.
func (s *state) contents(o *object) *value {
	switch o.kind {
	case variable:
		return s.load(o.at, o.of)
	case row:
		return s.loadRow(o.at, o.of, o.first, o.size())
	case table:
		return s.loadMap(o.at, o.of.(*types.Map))
	}
	return nil
}

// loadMap returns the entries of the map at l.
func (s *state) loadMap(l *location, t *types.Map) *value {
	key := typed{l, keyOf(t)}
	entries, known := s.entries[key]
	i := slices.IndexFunc(s.heaps, func(h *memory.Heap) bool { return h.Kind == memory.Maps && h.Name == key.key })
	if known || i < 0 {
		return entries
	}
	cell := s.cell(l, s.heaps[i])
	has := run.Field(cell, memory.MapHas)
	var keys []term.Term
	for k := range run.Cells(has) {
		keys = append(keys, k)
	}
	if run.IsTrue(run.Default(has)) || run.Field(cell, memory.MapLength) != term.Int(len(keys)) {
		refuse("a map's length is not the number of its keys")
	}
	slices.Reverse(keys)
	for i, k := range keys {
		v := s.decode(run.Select(run.Field(cell, memory.MapValues), k), t.Elem())
		entry := &value{parts: map[int64]*value{}}
		entries = entries.with(int64(i), entry.with(0, s.decode(k, t.Key())).with(1, v))
	}
	s.entries[key] = entries
	return entries
}

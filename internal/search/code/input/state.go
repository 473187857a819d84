package input

import (
	"go/types"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

const (
	maxLength  = 1 << 17 // of a slice or a string, unless its elements have size zero
	maxSpelled = 300     // the elements of one of those that are not left zero
	maxGenes   = 2000    // beyond which a state gets no new object
)

// A State is the inputs of the goal's procedure, and how they came about.
type State struct {
	In    []term.Term
	Genes []Gene

	space    *Space
	recipe   Recipe
	salt     Key   // is added to the keys of its genes
	dice     *Dice // nil if missing values are to be the simplest
	symbolic bool

	cells       [][]run.Cell // for each input
	allocations int
	depth       int  // of the references that are being followed
	backwards   bool // later parameters and fields are made first, so that earlier ones may point into them
	targets     []*target
	tables      [][]run.Cell // for each input, what has been read of an open table
}

// A target is a variable, the elements of an array or a slice, or a map, at which references may point.
type target struct {
	key   Key
	kind  targetKind
	shape *shape // of the variable, the elements or the map
	at    term.Term
	// A row has size elements, of which the one at first has key 0. It may grow if nothing else is in its allocation.
	first, size int64
	grows       bool
}

type targetKind uint8

const (
	variable targetKind = iota
	row
	table
)

// The parts of a key that are no index.
const (
	ofLink = -100 - iota
	ofLength
	ofCapacity
	ofOffset
	ofSkip
	ofTarget
	ofKeys
	ofValues
)

// The keys from which all others come, but for those of the inputs.
const (
	orderKey Key = 1<<32 + iota
	globalsKey
	hiddenKey
	callsKey
)

// Build makes the state of a recipe. The dice give the values that it lacks, unless they are nil.
func (s *Space) Build(r Recipe, dice *Dice) *State { return s.build(r, dice, false) }

// build leaves scalars, lengths and tables open if the state is symbolic. Each is then the variable with the number of its gene.
func (s *Space) build(r Recipe, dice *Dice, symbolic bool) *State {
	n := len(s.in)
	st := &State{In: make([]term.Term, n), space: s, recipe: r, dice: dice, symbolic: symbolic, cells: make([][]run.Cell, n), allocations: 1}
	st.backwards = run.IsTrue(st.gene(Gene{Key: orderKey, Kind: Order, Sort: logic.Bool}))
	for i, g := range s.globals {
		if g.fixed != nil {
			st.fillTargets(globalsKey.with(int64(i)), g.shape, g.fixed)
		} else {
			st.variable(globalsKey.with(int64(i)), g.shape, g.at, g.heap)
		}
	}
	st.inOrder(n, func(i int) {
		if about := s.claim.About(s.in[i]); about.Heap == nil {
			st.In[i] = st.value(Key(0).with(int64(i)), s.shape(about.Type))
		}
	})
	for i, sh := range s.hidden {
		st.value(hiddenKey.with(int64(i)), sh)
	}
	for i, v := range s.in {
		switch h := s.claim.About(v).Heap; {
		case h == nil:
		case h.Kind == memory.Allocator:
			st.In[i] = term.Int(st.allocations + 1)
		case h.Kind == memory.Table:
			st.In[i] = st.table(i)
		default:
			st.In[i] = run.StoreAll(run.Zero(v.Sort), st.cells[i])
		}
	}
	return st
}

func (st *State) inOrder(n int, do func(i int)) {
	for i := range n {
		if st.backwards {
			i = n - 1 - i
		}
		do(i)
	}
}

// gene returns the recipe's value for g, if it has one that will do, and otherwise a new one.
func (st *State) gene(g Gene) term.Term {
	g.Key += st.salt
	g.Value = st.recipe[g.Key]
	switch {
	case g.Value != nil && run.HasKind(g.Value, g.Sort) && (g.Sort.Kind != logic.IntKind || run.Within(g.Value, g.Sort.Range)):
	case st.dice != nil:
		g.Value = st.dice.roll(g)
	default:
		g.Value = g.simplest()
	}
	st.Genes = append(st.Genes, g)
	return g.Value
}

// open returns the value of the latest gene, or in a template its variable.
func (st *State) open(value term.Term) term.Term {
	if st.symbolic {
		return term.Var(len(st.Genes) - 1)
	}
	return value
}

// count is a gene that is a length or the like, from lo to hi. It returns it as a number, and as it is written.
func (st *State) count(g Gene, lo, hi int64) (int64, term.Term) {
	g.Sort, g.Most = memory.WideLength, hi
	n := min(max(int64(st.gene(g).(term.Int)), lo), hi)
	return n, st.open(term.Int(n))
}

// length is the count of the elements of a slice, a string or a map.
func (st *State) length(key Key, most int64) (int64, term.Term) {
	return st.count(Gene{Key: key.with(ofLength), Kind: Length, Skip: key.with(ofSkip) + st.salt}, 0, most)
}

func (st *State) skip(key Key) int64 {
	return int64(st.gene(Gene{Key: key.with(ofSkip), Kind: Skip, Sort: memory.Length}).(term.Int))
}

func (st *State) value(key Key, sh *shape) term.Term {
	switch u := sh.under.(type) {
	case *types.Struct:
		fields := term.Args(sh.zero)
		st.inOrder(len(fields), func(i int) {
			if !sh.fields[i].blank {
				fields[i] = st.value(key.with(int64(i)), sh.fields[i].shape)
			}
		})
		return run.Record(fields...)
	case *types.Array:
		return st.elements(sh.zero, u.Len(), func(i int64) term.Term { return st.value(key.with(i), sh.elem) })
	case *types.Pointer:
		return st.pointer(key, sh)
	case *types.Slice:
		return st.slice(key, sh)
	case *types.Map:
		return st.mapValue(key, sh)
	}
	switch {
	case sh.sort == memory.String:
		skipped := st.skip(key)
		n, length := st.length(key, maxLength)
		bytes := st.elements(run.Field(sh.zero, 0), n, func(i int64) term.Term {
			return st.open(st.gene(Gene{Key: key.with(skipped + i), Kind: Letter, Sort: memory.String.Fields[0].Sort.Elem}))
		})
		return run.Record(bytes, term.Int(0), length)
	case sh.sort == memory.Location:
		return st.failure(key, sh)
	case sh.sort != memory.Opaque:
		return st.open(st.gene(Gene{Key: key, Kind: Scalar, Sort: sh.sort}))
	}
	if _, ok := sh.under.(*types.TypeParam); ok {
		if n := st.gene(Gene{Key: key, Kind: Token, Sort: memory.Length}); n != term.Term(term.Int(0)) {
			return n
		}
	}
	return sh.zero
}

func (st *State) elements(zero term.Term, n int64, at func(int64) term.Term) term.Term {
	var cells []run.Cell
	for i := int64(0); i < min(n, maxSpelled) && len(st.Genes) < maxGenes; i++ {
		cells = append(cells, run.Cell{Index: term.Int(i), Value: at(i)})
	}
	return run.StoreAll(zero, cells)
}

func extend(at term.Term, constructor term.Atom, step term.Term) term.Term {
	return run.Record(run.Field(at, 0), term.New(constructor, run.Field(at, 1), step))
}

// variable gives values to the cells of a variable. The heap is its own, if it is a scalar.
func (st *State) variable(key Key, sh *shape, at term.Term, heap int) {
	if u, ok := sh.under.(*types.Array); ok {
		st.grow(st.newRow(key, sh.elem, at), u.Len())
		return
	}
	st.targets = append(st.targets, &target{key: key, shape: sh, at: at})
	st.inOrder(len(sh.fields), func(i int) {
		if f := sh.fields[i]; !f.blank {
			st.variable(key.with(int64(i)), f.shape, extend(at, memory.FieldPath, f.label), f.heap)
		}
	})
	if heap >= 0 {
		v := st.value(key, sh)
		st.cells[heap] = append(st.cells[heap], run.Cell{Index: at, Value: v})
	}
}

func (st *State) newRow(key Key, elem *shape, at term.Term) *target {
	t := &target{key: key.with(ofTarget), kind: row, shape: elem, at: at}
	st.targets = append(st.targets, t)
	return t
}

// grow gives a row at least n elements.
func (st *State) grow(t *target, n int64) {
	const few = 3 // of elements that are never touched, but whose addresses may be compared
	most, from := int64(few), t.size
	if t.shape.touched(t.shape.element) {
		most = maxSpelled
	}
	t.size = max(t.size, n)
	for i := from; i < min(n, most) && len(st.Genes) < maxGenes; i++ {
		st.variable(t.key.with(i-t.first), t.shape, extend(t.at, memory.ElementPath, term.Int(i)), t.shape.element)
	}
}

func (st *State) allocate() term.Term {
	st.allocations++
	return run.Record(term.Int(st.allocations), term.Nil)
}

// link decides where a reference leads: to a target that there is, to a new one, or nowhere.
func (st *State) link(key Key, kind targetKind, sh *shape) (old *target, isNil bool) {
	g := Gene{Key: key.with(ofLink) + st.salt, Kind: Link, Sort: logic.Integer}
	fits := func(t *target) bool {
		return t.kind == kind && (t.shape == sh || kind != row && t.shape.like == sh.like)
	}
	if g.Value = st.recipe[g.Key]; g.Value == nil && st.dice != nil {
		var keys []Key
		for _, t := range st.targets {
			if fits(t) {
				keys = append(keys, t.key)
			}
		}
		g.Value = st.dice.link(keys, st.depth, kind == variable)
	} else if g.Value == nil {
		g.Value = nowhere
	}
	st.Genes = append(st.Genes, g)
	if g.Value == nowhere || g.Value == fresh {
		return nil, g.Value == nowhere || len(st.Genes) > maxGenes
	}
	if i := slices.IndexFunc(st.targets, func(t *target) bool { return fits(t) && term.Term(term.Int(t.key)) == g.Value }); i >= 0 {
		return st.targets[i], false
	}
	return nil, false
}

func (st *State) pointer(key Key, sh *shape) term.Term {
	st.depth++
	defer func() { st.depth-- }()
	array, isArray := sh.elem.under.(*types.Array)
	kind, of := variable, sh.elem
	if isArray {
		kind, of = row, sh.elem.elem
	}
	old, isNil := st.link(key, kind, of)
	switch {
	case isNil:
		return sh.zero
	case isArray:
		t, offset := st.window(key, of, old, array.Len())
		st.grow(t, offset+array.Len())
		return run.Record(t.at, term.Int(offset))
	case old != nil:
		return old.at
	}
	at := st.allocate()
	st.variable(key.with(ofTarget), of, at, st.space.loose(of))
	return at
}

// loose returns the heap of a scalar that is no field, element or package variable.
func (s *Space) loose(sh *shape) int {
	if h := sh.element; h >= 0 && s.claim.About(s.in[h]).Heap.Kind == memory.All {
		return h
	}
	return -1
}

// window returns a row that has room for n elements, which is the old one if that can be, and where they start.
func (st *State) window(key Key, elem *shape, old *target, n int64) (t *target, offset int64) {
	const furthest = 16
	offset = int64(min(st.gene(Gene{Key: key.with(ofOffset), Kind: Offset, Sort: memory.Length}).(term.Int), furthest))
	switch {
	case old == nil || !old.grows && old.size < n:
		t = st.newRow(key, elem, st.allocate())
		t.first, t.grows = offset-st.skip(key), true
		return t, offset
	case old.grows:
		return old, offset
	}
	return old, min(offset, old.size-n)
}

func (st *State) slice(key Key, sh *shape) term.Term {
	old, isNil := st.link(key, row, sh.elem)
	if isNil {
		return sh.zero
	}
	st.depth++
	defer func() { st.depth-- }()
	t, offset := st.window(key, sh.elem, old, 0)
	room := int64(maxLength)
	if !t.grows {
		room = t.size - offset
	} else if sh.elem.weightless() {
		room = memory.WideLength.Range.Hi.Int64() - offset
	}
	n, length := st.length(key, room)
	most, capacity := st.count(Gene{Key: key.with(ofCapacity), Kind: Capacity}, n, room)
	st.grow(t, offset+most)
	return run.Record(t.at, term.Int(offset), length, capacity)
}

func (st *State) mapValue(key Key, sh *shape) term.Term {
	old, isNil := st.link(key, table, sh)
	switch {
	case isNil:
		return sh.zero
	case old != nil:
		return old.at
	}
	at := st.allocate()
	st.fillMap(key, sh, at)
	return at
}

func (st *State) fillMap(key Key, sh *shape, at term.Term) {
	st.targets = append(st.targets, &target{key: key.with(ofTarget), kind: table, shape: sh, at: at})
	if sh.contents >= 0 {
		cell := st.entries(key, sh)
		st.cells[sh.contents] = append(st.cells[sh.contents], run.Cell{Index: at, Value: cell})
	}
}

// entries returns the cell of a map.
func (st *State) entries(key Key, sh *shape) term.Term {
	st.depth++
	const most = 40
	var has, values []run.Cell
	symbolic := st.symbolic
	st.symbolic = false // the keys are part of the shape
	skipped := st.skip(key)
	n, _ := st.length(key, most)
	for i := skipped; i < skipped+n; i++ {
		st.symbolic = false
		k := st.value(key.with(ofKeys).with(i), sh.key)
		st.symbolic = symbolic
		if !slices.ContainsFunc(has, func(c run.Cell) bool { return term.Equal(c.Index, k) }) {
			v := st.value(key.with(ofValues).with(i), sh.elem)
			has, values = append(has, run.Cell{Index: k, Value: run.Bool(true)}), append(values, run.Cell{Index: k, Value: v})
		}
	}
	st.symbolic, st.depth = symbolic, st.depth-1
	cell := term.Args(run.Zero(st.space.in[sh.contents].Sort.Elem))
	cell[memory.MapLength] = term.Int(len(has))
	cell[memory.MapHas], cell[memory.MapValues] = run.StoreAll(cell[memory.MapHas], has), run.StoreAll(cell[memory.MapValues], values)
	return run.Record(cell...)
}

// failure returns an error: nil, a new one, or a package's.
func (st *State) failure(key Key, sh *shape) term.Term {
	n := int(st.gene(Gene{Key: key, Kind: Token, Sort: memory.Length}).(term.Int))
	switch known := st.space.errors; {
	case n == 0:
		return sh.zero
	case n > 1 && len(known) > 0:
		return known[n%len(known)]
	}
	return run.Record(run.Field(st.allocate(), 0), term.Atom("errors.New"))
}

// fillTargets gives contents to what the fixed value of a package variable points to.
func (st *State) fillTargets(key Key, sh *shape, v term.Term) {
	if term.Equal(v, sh.zero) || !memory.Points(sh.sort) {
		return
	}
	switch sh.under.(type) {
	case *types.Struct:
		for i, f := range sh.fields {
			st.fillTargets(key.with(int64(i)), f.shape, run.Field(v, i))
		}
	case *types.Array:
		for i, element := range run.Cells(v) {
			st.fillTargets(key.with(int64(i.(term.Int))), sh.elem, element)
		}
	case *types.Slice:
		st.grow(st.newRow(key, sh.elem, run.Field(v, 0)), int64(run.Field(v, 3).(term.Int)))
	case *types.Map:
		st.fillMap(key, sh, v)
	case *types.Pointer:
		if sh.sort == memory.ArrayPointer {
			v = run.Field(v, 0)
		}
		st.variable(key, sh.elem, v, st.space.loose(sh.elem))
	}
}

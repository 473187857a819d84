package pattern

import (
	"encoding/binary"

	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A Census keeps of each state only what a tally can see: its globals, which are the
// finite fields outside its lists and trees, and how many cells it has of each sort.
// Cells are of one sort if they agree in their finite fields. The zero value is empty.
type Census struct {
	sorts   []*shape.Value // a cell of each
	sortOf  map[sortKey]int
	groups  []*group
	groupOf map[string]*group
	traits  map[trait]bool
}

type sortKey struct {
	typ    *shape.Type
	fields string
}

// A group is the states with the same globals.
type group struct {
	example *shape.Value
	rows    []row
	seen    map[string]bool
}

// A row has the number of cells of each sort. It may end before the last sorts, which it lacks.
type row struct {
	counts []int
	late   bool
}

// A trait says that a state of some group and size has n cells of a sort, and a cell of another.
type trait struct {
	group                *group
	size, sort, n, other int
}

// appendFields appends the constructors of v and of its finite fields.
func appendFields(key []byte, v *shape.Value) []byte {
	key = binary.AppendUvarint(key, uint64(v.Index))
	for _, arg := range v.Args {
		if !arg.Type.Recursive() {
			key = appendFields(key, arg)
		}
	}
	return key
}

// count returns the number of cells of each sort, and adds the sorts that are new if it may.
func (c *Census) count(cells []*shape.Value, add bool) (counts []int, ok bool) {
	var room [32]byte
	for _, cell := range cells {
		fields := appendFields(room[:0], cell)
		sort, known := c.sortOf[sortKey{cell.Type, string(fields)}]
		if !known && !add {
			return nil, false
		}
		if !known {
			sort = len(c.sorts)
			c.sorts, c.sortOf[sortKey{cell.Type, string(fields)}] = append(c.sorts, cell), sort
		}
		counts = append(counts, make([]int, max(0, sort+1-len(counts)))...)
		counts[sort]++
	}
	return counts, true
}

// Add counts a state, which is late if it is of the largest size that was looked at.
// It is fresh if the census had none like it, and striking if it
// also has a new trait. There are few traits, and yet a search that goes on from
// striking states alone gets to those with the most and the fewest cells of each sort.
func (c *Census) Add(v *shape.Value, late bool) (fresh, striking bool) {
	if c.groupOf == nil {
		c.sortOf, c.groupOf, c.traits = map[sortKey]int{}, map[string]*group{}, map[trait]bool{}
	}
	var key []byte
	if !v.Type.Recursive() {
		key = appendFields(nil, v)
	}
	g := c.groupOf[string(key)]
	if g == nil {
		g, striking = &group{example: v, seen: map[string]bool{}}, true
		c.groups, c.groupOf[string(key)] = append(c.groups, g), g
	}
	all := cells(nil, v)
	counts, _ := c.count(all, true)
	for _, n := range counts {
		key = binary.AppendUvarint(key, uint64(n))
	}
	if g.seen[string(key)] {
		return false, false
	}
	g.seen[string(key)], g.rows = true, append(g.rows, row{counts, late})
	for sort, n := range counts {
		for other := 0; n > 0 && other < len(counts); other++ {
			t := trait{g, len(all), sort, n, other}
			if counts[other] > 0 && !c.traits[t] {
				c.traits[t], striking = true, true
			}
		}
	}
	return true, striking || len(all) == 0
}

// Settings returns how many settings of the globals the states have.
func (c *Census) Settings() int { return len(c.groups) }

// Cells returns the number of cells in the lists and trees of v.
func Cells(v *shape.Value) int { return len(cells(nil, v)) }

// Register returns the number of values of the widest global that seems to count
// cells, or 0. Such a one has a value that the states show only when they have several
// cells, and more than the smallest of them. If even that has several, it is enough that
// several have left the sorts of the first state, which should be an initial one.
func Register(states []*shape.Value) int {
	if len(states) == 0 {
		return 0
	}
	smallest := Cells(states[0])
	for _, v := range states {
		smallest = min(smallest, Cells(v))
	}
	values := needing(states, max(1, smallest)+1, Cells)
	if values > 0 || smallest < 2 {
		return values
	}
	var first Census
	first.Add(states[0], false)
	return needing(states, 2, func(v *shape.Value) (moved int) {
		for _, cell := range cells(nil, v) {
			if _, known := first.count([]*shape.Value{cell}, false); !known {
				moved++
			}
		}
		return moved
	})
}

// needing returns the number of values of the widest global that has three or more, one
// of which the states show only when their measure is at least n. It returns 0 if there is none.
func needing(states []*shape.Value, n int, measure func(*shape.Value) int) (values int) {
	type setting struct {
		typ   *shape.Type
		index int
	}
	early := map[setting]bool{} // of each that is shown: whether also below n
	var note func(v *shape.Value, below bool)
	note = func(v *shape.Value, below bool) {
		if v.Type.Recursive() {
			return
		}
		s := setting{v.Type, v.Index}
		early[s] = early[s] || below
		for _, arg := range v.Args {
			note(arg, below)
		}
	}
	for _, v := range states {
		note(v, measure(v) < n)
	}
	for s, below := range early {
		if !below && len(s.typ.Constructors) > 2 {
			values = max(values, len(s.typ.Constructors))
		}
	}
	return values
}

// rows returns those of the groups whose globals fit.
func (c *Census) rows(fits func(*shape.Value) bool) (rows []row) {
	for _, g := range c.groups {
		if fits(g.example) {
			rows = append(rows, g.rows...)
		}
	}
	return rows
}

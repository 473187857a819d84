package cubicle_test

import (
	"maps"
	"slices"
)

// This file runs a model straight from the meaning of the language. It shares
// nothing with the reader: generator_test.go makes a text and its meaning together.

// Every value is an integer. The processes of an instance are 1, 2 and so on times
// spacing, and a pointer with any other value is outside. A real is counted in halves.
const spacing = 1 << 12

// anything is the value of a cell that a step leaves free.
const anything = -1 << 20

// A place is a cell: a variable, and the number of each process that indexes it, or 0.
type place struct{ variable, i, j int }

// A world has the value of each cell.
type world [4][4][4]int32

func (w *world) get(at place) int    { return int(w[at.variable][at.i][at.j]) }
func (w *world) set(at place, v int) { w[at.variable][at.i][at.j] = int32(v) }

// A view is what a formula can see.
type view struct {
	*world
	processes  []int
	parameters []int
	names      map[string]int
}

func (v view) with(name string, process int) view {
	v.names = maps.Clone(v.names)
	v.names[name] = process
	return v
}

type meaning[T any] struct {
	text string
	in   func(view) T
}

type (
	formula = meaning[bool]
	operand = meaning[int]
)

type variable struct {
	name, sort string
	indexes    int
}

type rule struct {
	name       string
	parameters []string
	guard      formula
	updates    map[int]func(view) int // by variable; an array's sees its indexes as i and j
}

type model struct {
	text              string
	size              int // from number_procs
	variables         []variable
	init              rule
	unsafe, steps     []rule
	ordered, compared bool // what the text does with pointers
}

// An instance is a model with a number of processes.
type instance struct {
	*model
	processes []int
	places    []place
}

func (m *model) instance(size int) *instance {
	in := &instance{model: m, processes: []int{spacing, 2 * spacing, 3 * spacing}[:size]}
	for k, v := range m.variables {
		indexes := func(n int) []int {
			if v.indexes < n {
				return []int{0}
			}
			return []int{1, 2, 3}[:size]
		}
		for _, i := range indexes(1) {
			for _, j := range indexes(2) {
				in.places = append(in.places, place{k, i, j})
			}
		}
	}
	return in
}

// held returns, in order, the values that the cells of a sort have.
func (in *instance) held(w *world, sort string) (values []int) {
	for _, at := range in.places {
		if in.variables[at.variable].sort == sort && w.get(at) != anything {
			values = append(values, w.get(at))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// choices returns a value of a sort for each way in which one can relate to those in w.
// Of numbers it has all that the generator lets init give.
func (in *instance) choices(w *world, sort string) []int {
	switch held := in.held(w, sort); sort {
	case "int", "real":
		return []int{0, 1, 2}
	case "data":
		return append(held, slices.Max(append([]int{0}, held...))+1)
	case "proc":
		marks := slices.Compact(slices.Sorted(slices.Values(slices.Concat(held, in.processes, []int{0, spacing * (len(in.processes) + 1)}))))
		values := slices.Clone(marks[1 : len(marks)-1])
		for i := range marks[1:] {
			values = append(values, (marks[i]+marks[i+1])/2)
		}
		return values
	}
	return []int{0, 1, 2}[:len(constructors[sort])]
}

// fill gives a value to each cell that has none, in every way.
func (in *instance) fill(w world) (worlds []world) {
	for _, at := range in.places {
		if w.get(at) == anything {
			for _, v := range in.choices(&w, in.variables[at.variable].sort) {
				w.set(at, v)
				worlds = append(worlds, in.fill(w)...)
			}
			return worlds
		}
	}
	return []world{w}
}

// normal renames the values that have no name, so that two worlds become equal if the model cannot tell them apart.
func (in *instance) normal(w world) world {
	old, met := w, map[string][]int{}
	for _, at := range in.places {
		sort, v := in.variables[at.variable].sort, old.get(at)
		if !slices.Contains(met[sort], v) && (sort == "data" || sort == "proc" && v%spacing != 0) {
			met[sort] = append(met[sort], v)
		}
		switch rank := slices.Index(met[sort], v) + 1; {
		case rank == 0:
		case sort == "data":
			w.set(at, rank)
		case in.ordered:
			gap := v / spacing * spacing
			neighbours := slices.DeleteFunc(in.held(&old, sort), func(u int) bool { return u <= gap })
			w.set(at, gap+(slices.Index(neighbours, v)+1)*spacing/16)
		case in.compared:
			w.set(at, rank*spacing/16)
		default:
			w.set(at, spacing/16)
		}
	}
	return w
}

// bindings returns v with each choice of processes for some names.
func bindings(v view, names []string, distinct bool) (views []view) {
	if len(names) == 0 {
		return []view{v}
	}
	for _, p := range v.processes {
		if !distinct || !slices.Contains(v.parameters, p) {
			next := v.with(names[0], p)
			next.parameters = append(slices.Clip(v.parameters), p)
			views = append(views, bindings(next, names[1:], distinct)...)
		}
	}
	return views
}

func (in *instance) views(w world, r rule, distinct bool) []view {
	names := map[string]int{"#1": spacing, "#2": 2 * spacing}
	return bindings(view{world: &w, processes: in.processes, names: names}, r.parameters, distinct)
}

func (in *instance) initial(w world) bool {
	return !slices.ContainsFunc(in.views(w, in.init, false), func(v view) bool { return !in.init.guard.in(v) })
}

func (in *instance) bad(w world) bool {
	return slices.ContainsFunc(in.unsafe, func(r rule) bool { return slices.ContainsFunc(in.views(w, r, true), r.guard.in) })
}

// A move is a transition with its parameters, and its result, in which cells may be anything.
type move struct {
	name       string
	parameters []int
	enabled    bool
	result     world
}

func (in *instance) moves(w world) (moves []move) {
	for _, r := range in.steps {
		for _, v := range in.views(w, r, true) {
			m := move{r.name, v.parameters, r.guard.in(v), w}
			for _, at := range in.places {
				if value := r.updates[at.variable]; value != nil {
					m.result.set(at, value(v.with("i", at.i*spacing).with("j", at.j*spacing)))
				}
			}
			moves = append(moves, m)
		}
	}
	return moves
}

// allows reports whether a transition leads from one world to another.
func (in *instance) allows(from world, name string, parameters []int, to world) bool {
	return slices.ContainsFunc(in.moves(from), func(m move) bool {
		return m.enabled && m.name == name && slices.Equal(m.parameters, parameters) && !slices.ContainsFunc(in.places, func(at place) bool {
			return m.result.get(at) != anything && m.result.get(at) != to.get(at)
		})
	})
}

// blank returns the world in which every cell is anything.
func (in *instance) blank() (w world) {
	for _, at := range in.places {
		w.set(at, anything)
	}
	return w
}

// A search is the reachable worlds, in normal form.
type search struct {
	worlds      []world
	depth       map[world]int
	transitions int
	shortest    int // the states in a shortest run to a bad one, or 0
}

func (in *instance) explore() search {
	s := search{depth: map[world]int{}}
	reach := func(w world, depth int) {
		if s.depth[w] == 0 {
			s.depth[w], s.worlds = depth, append(s.worlds, w)
		}
	}
	for _, w := range in.fill(in.blank()) {
		if in.initial(w) {
			reach(in.normal(w), 1)
		}
	}
	for i := 0; i < len(s.worlds); i++ {
		w, successors := s.worlds[i], map[world]bool{}
		if s.shortest == 0 && in.bad(w) {
			s.shortest = s.depth[w]
		}
		for _, m := range in.moves(w) {
			if !m.enabled {
				continue
			}
			for _, next := range in.fill(m.result) {
				successors[in.normal(next)] = true
				reach(in.normal(next), s.depth[w]+1)
			}
		}
		s.transitions += len(successors)
	}
	return s
}

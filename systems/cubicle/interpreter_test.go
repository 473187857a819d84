package cubicle_test

import (
	"maps"
	"slices"
)

// This file runs a model straight from the meaning of the language. It shares
// nothing with the translation: random_test.go makes a text and its meaning together.

// A process is a number: those of an instance are 10, 20, and so on. Any other
// number is outside it.
const spacing = 10

// A world has the value of each variable: a global's at 0, and an array's at each process.
type world [6][4]int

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
	array      bool
}

type update struct {
	variable int
	value    func(view) int // nil for any value; an array's sees each process as j
}

type rule struct {
	parameters []string
	guard      formula
	updates    []update
}

type model struct {
	text              string
	variables         []variable
	init              rule
	unsafe, steps     []rule
	ordered, compared bool // what the text does with pointers
}

// values returns a type's values. It has as many outside the instance as the model can tell apart.
func (m *model) values(sort string, processes []int) []int {
	if sort != "proc" {
		return []int{0, 1, 2}[:len(constructors[sort])]
	}
	gaps, each := []int{0}, 1
	if m.ordered {
		gaps = append(gaps, processes...)
	}
	if m.compared {
		each = len(slices.DeleteFunc(slices.Clone(m.variables), func(v variable) bool { return v.sort != "proc" }))
	}
	values := slices.Clone(processes)
	for _, gap := range gaps {
		for i := range each {
			values = append(values, gap+1+i)
		}
	}
	return values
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

func vary(worlds []world, variable, at int, values []int) (varied []world) {
	for _, w := range worlds {
		for _, w[variable][at] = range values {
			varied = append(varied, w)
		}
	}
	return varied
}

type outcome struct {
	states, transitions int64
	unsafe              bool
}

func (m *model) explore(size int) (o outcome) {
	processes := []int{spacing, 2 * spacing, 3 * spacing}[:size]
	instances := func(w world, r rule, distinct bool) []view {
		return bindings(view{world: &w, processes: processes, names: map[string]int{}}, r.parameters, distinct)
	}
	worlds := []world{{}}
	for i, v := range m.variables {
		places := []int{0}
		if v.array {
			places = processes
		}
		for _, p := range places {
			worlds = vary(worlds, i, p/spacing, m.values(v.sort, processes))
		}
	}
	queue := slices.DeleteFunc(worlds, func(w world) bool {
		return slices.ContainsFunc(instances(w, m.init, false), func(v view) bool { return !m.init.guard.in(v) })
	})
	seen := map[world]bool{}
	for _, w := range queue {
		seen[w] = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, r := range m.unsafe {
			o.unsafe = o.unsafe || slices.ContainsFunc(instances(queue[0], r, true), r.guard.in)
		}
		successors := map[world]bool{}
		for _, r := range m.steps {
			for _, v := range instances(queue[0], r, true) {
				for _, w := range m.fire(r, v) {
					successors[w] = true
					if !seen[w] {
						seen[w], queue = true, append(queue, w)
					}
				}
			}
		}
		o.states, o.transitions = o.states+1, o.transitions+int64(len(successors))
	}
	return o
}

func (m *model) fire(r rule, v view) []world {
	if !r.guard.in(v) {
		return nil
	}
	next := []world{*v.world}
	for _, u := range r.updates {
		switch target := m.variables[u.variable]; {
		case u.value == nil:
			next = vary(next, u.variable, 0, m.values(target.sort, v.processes))
		case target.array:
			for _, p := range v.processes {
				next = vary(next, u.variable, p/spacing, []int{u.value(v.with("j", p))})
			}
		default:
			next = vary(next, u.variable, 0, []int{u.value(v)})
		}
	}
	return next
}

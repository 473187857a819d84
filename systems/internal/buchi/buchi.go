// Package buchi turns a formula about paths into a generalised Büchi automaton
// with its acceptance on the edges.
//
// It is the tableau construction. A state is a set of obligations on the rest of
// a path, in negation normal form. Expanding them gives its edges: what must hold
// now, and what is left for the next state. Each until has an acceptance set,
// made of the edges that do not put it off.
package buchi

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/formula"
)

// An Automaton starts in state 0. It accepts a path along which it can take an
// edge of each acceptance set infinitely often.
type Automaton struct {
	Edges [][]Edge // from each state
	Sets  int
}

// An Edge may be taken from a state of the system in which all of Guard holds.
type Edge struct {
	Guard []Literal
	To    int
	Marks uint64 // a bit for each acceptance set that it is in
}

// A Literal says that a formula about states has a value.
type Literal struct {
	Formula *formula.Formula
	Value   bool
}

// MaxSets is the most acceptance sets that an automaton has. It leaves as many
// bits of a mark for fairness.
const MaxSets = 32

const maxWork = 2_000_000 // steps of expansion and comparisons of edges

// For returns the automaton of the paths that make an eg true, or that make an
// af, au or ltl false.
func For(f *formula.Formula) (*Automaton, error) {
	b := builder{ids: map[node]int{}, leaves: map[string]*formula.Formula{}}
	var root int
	switch f.Op {
	case formula.EG:
		root = b.temporal(formula.Globally, f.Args, true)
	case formula.AF:
		root = b.temporal(formula.Finally, f.Args, false)
	case formula.AU:
		root = b.temporal(formula.Until, f.Args, false)
	default:
		root = b.normal(f.Args[0], false)
	}
	if len(b.untils) > MaxSets {
		return nil, fmt.Errorf("an LTL formula may have %d eventualities at most", MaxSets)
	}
	a := &Automaton{Sets: len(b.untils)}
	states, index := [][]int{{root}}, map[string]int{fmt.Sprint([]int{root}): 0}
	for i := 0; i < len(states); i++ {
		var edges []Edge
		for _, c := range b.covers(states[i]) {
			key := fmt.Sprint(c.next)
			if _, ok := index[key]; !ok {
				index[key], states = len(states), append(states, c.next)
			}
			edge := Edge{To: index[key], Marks: (1<<a.Sets - 1) &^ c.putOff}
			for _, n := range c.now {
				edge.Guard = append(edge.Guard, b.nodes[n].Literal)
			}
			edges = append(edges, edge)
		}
		a.Edges = append(a.Edges, edges)
		if b.work > maxWork {
			return nil, fmt.Errorf("the LTL formula's automaton is too large, past the limit of %d steps; split the claim, or state fairness with fair/1", maxWork)
		}
	}
	return a, nil
}

// A node is a formula in negation normal form. Its op is True, False, Atom (a
// literal), And, Or, Next, Until or Release.
type node struct {
	op          formula.Op
	left, right int
	Literal
}

type builder struct {
	nodes  []node
	ids    map[node]int
	leaves map[string]*formula.Formula
	untils []int
	work   int
}

func (b *builder) id(n node) int {
	if _, ok := b.ids[n]; !ok {
		b.ids[n] = len(b.nodes)
		if n.op == formula.Until {
			b.untils = append(b.untils, len(b.nodes))
		}
		b.nodes = append(b.nodes, n)
	}
	return b.ids[n]
}

// normal returns the node that says that f has the value.
func (b *builder) normal(f *formula.Formula, value bool) int {
	switch {
	case f.Op == formula.Not:
		return b.normal(f.Args[0], !value)
	case !f.OfPath():
		key := string(term.AppendKey(nil, f.Term))
		if b.leaves[key] == nil {
			b.leaves[key] = f
		}
		return b.id(node{op: formula.Atom, Literal: Literal{b.leaves[key], value}})
	case f.Op >= formula.Next:
		return b.temporal(f.Op, f.Args, value)
	}
	n := node{op: formula.And, left: b.normal(f.Args[0], value != f.Negates(0)), right: b.normal(f.Args[1], value)}
	if f.Op.Existential() == value {
		n.op = formula.Or
	}
	return b.id(n)
}

func (b *builder) temporal(op formula.Op, args []*formula.Formula, value bool) int {
	n := node{op: formula.Release, right: b.normal(args[len(args)-1], value)}
	switch {
	case op == formula.Next:
		n.op = op
		return b.id(n)
	case (op == formula.Until || op == formula.Finally) == value:
		n.op, n.left = formula.Until, b.id(node{op: formula.True})
	default:
		n.left = b.id(node{op: formula.False})
	}
	if len(args) == 2 {
		n.left = b.normal(args[0], value)
	}
	return b.id(n)
}

// A cover is one way to meet some obligations. Its sets are sorted, and shared.
type cover struct {
	now, next, done []int
	putOff          uint64
}

func with(set []int, n int) []int {
	i, found := slices.BinarySearch(set, n)
	if found {
		return set
	}
	return slices.Insert(slices.Clip(set), i, n)
}

// subsumes reports whether c asks no more than d.
func (c cover) subsumes(d cover) bool {
	within := func(xs, ys []int) bool {
		return !slices.ContainsFunc(xs, func(x int) bool { return !slices.Contains(ys, x) })
	}
	return c.putOff&^d.putOff == 0 && within(c.now, d.now) && within(c.next, d.next)
}

func (b *builder) covers(obligations []int) (covers []cover) {
	b.expand(obligations, cover{}, func(c cover) {
		b.work += len(covers)
		if !slices.ContainsFunc(covers, func(d cover) bool { return d.subsumes(c) }) {
			covers = append(slices.DeleteFunc(covers, c.subsumes), c)
		}
	})
	return covers
}

func (b *builder) expand(todo []int, c cover, found func(cover)) {
	if b.work++; b.work > maxWork {
		return
	}
	if len(todo) == 0 {
		found(c)
		return
	}
	id, n := todo[0], b.nodes[todo[0]]
	also := func(c cover, more ...int) { b.expand(append(more, todo[1:]...), c, found) }
	if slices.Contains(c.done, id) {
		also(c)
		return
	}
	switch c.done = with(c.done, id); n.op {
	case formula.True:
		also(c)
	case formula.Atom:
		n.Value = !n.Value
		if opposite, ok := b.ids[n]; !ok || !slices.Contains(c.now, opposite) {
			c.now = with(c.now, id)
			also(c)
		}
	case formula.And:
		also(c, n.left, n.right)
	case formula.Or:
		also(c, n.left)
		also(c, n.right)
	case formula.Next:
		c.next = with(c.next, n.right)
		also(c)
	case formula.Until:
		also(c, n.right)
		c.next, c.putOff = with(c.next, id), c.putOff|1<<slices.Index(b.untils, id)
		also(c, n.left)
	case formula.Release:
		also(c, n.left, n.right)
		c.next = with(c.next, id)
		also(c, n.right)
	}
}

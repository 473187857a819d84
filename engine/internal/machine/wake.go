package machine

import (
	"errors"

	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/engine/internal/trailed"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
)

// A variable with constraints is an ordinary cell that is watched, so binding pays nothing for
// them. Once a query has watched a variable it is constrained: it trails every binding, and
// reads the new part of the trail before each call, return, test, built-in, cut and choice
// point. So no choice point is ever made over a binding that has not been read.
//
// The constraints live on Go's heap, in levels. A choice point has the level to return to,
// and they return to it when they are next used.

type constraints struct {
	store      clp.Store
	cells      trailed.Slice[word] // the watched variables
	attributes trailed.Slice[attribute]
	goals      trailed.Slice[word] // the suspended goals
	resumed    trailed.Slice[bool]
	unbound    int   // how many watched variables are
	unbounds   []int // that number as each level was left

	due           []word // the goals that have been woken, and have yet to run: see freeze.go
	hasFrozen     bool   // some goal other than dif/2 may have been suspended
	hasDifs       bool   // and likewise some dif/2
	assignments   trailed.Slice[assignment]
	assignmentsOf map[word][]int // it may also have some that were taken back

	// These may hold anything for what is not watched, so they need no undoing.
	byAddress []int32 // for each cell of the heap, its index in cells
	byNumber  []int32 // for each variable of the store, that of the first cell to stand for it

	changing bool         // a change is in progress, or was ended by an error
	afforded uintptr      // the size when the budget was last asked
	doubtful []linear.Var // as solvable left them
}

// An attribute is what is known of a watched variable.
type attribute struct {
	numeric bool
	number  linear.Var
	goals   []int // to resume when it is bound, or becomes numeric
	named   []int // the goals that hold what put_attr/3 has given it
}

// trailEverything, as a bit of hb, puts every cell below it.
const trailEverything word = 1 << 63

// current returns the constraints of the running branch.
func (m *Machine) current() *constraints {
	c := m.constraints
	if c == nil {
		c = new(constraints)
		m.constraints = c
	}
	if level := int(m.level); level < len(c.unbounds) {
		c.store.Undo(level)
		c.cells.Undo(level)
		c.attributes.Undo(level)
		c.goals.Undo(level)
		c.resumed.Undo(level)
		c.assignments.Undo(level)
		c.due = c.due[:0]
		c.unbound, c.unbounds = c.unbounds[level], c.unbounds[:level]
	}
	return c
}

// change runs add, which adds constraints, and then draws their consequences.
func (m *Machine) change(add func(c *constraints) bool) bool {
	c := m.current()
	if !m.constrained {
		m.careful, m.constrained, m.limit, m.scanned = true, true, 0, m.tr
		m.trailMask, m.hb = trailEverything, m.hb|trailEverything
		m.startMeter()
	}
	kept := m.choice().level
	if m.level == kept {
		c.store.Push()
		c.cells.Push()
		c.attributes.Push()
		c.goals.Push()
		c.resumed.Push()
		c.assignments.Push()
		c.unbounds, m.level = append(c.unbounds, c.unbound), m.level+1
	}
	c.changing = true
	holds := add(c) && m.propagate(c)
	m.checkStore()
	c.changing = false
	if holds && c.unbound+c.unbounds[kept]+len(c.due)+c.assignments.Len() == 0 { // a loop that binds all that it constrains needs no more memory
		m.level = kept
	}
	if size := c.size(); size/(1<<20) != c.afforded/(1<<20) {
		c.afforded = size
		m.afford(size)
	}
	m.growHeap(m.h + m.reserved*cellSize)
	return holds
}

// startMeter lets the store be stopped by the query's context. A constrained query has done so.
func (m *Machine) startMeter() { m.current().store.Meter = budget.NewMeter(m.ctx) }

// checkStore raises the error for which the store has given up its work, if it has.
func (m *Machine) checkStore() {
	switch err := m.constraints.store.Err(); {
	case errors.Is(err, clp.ErrTooLarge):
		throw(resourceError("integer_size"))
	case err != nil:
		panic(fatal{m.stopped(budget.Cause(m.ctx))})
	}
}

func (c *constraints) size() uintptr {
	if c == nil {
		return 0
	}
	return uintptr(len(c.byAddress)+len(c.byNumber))*4 + c.store.Bytes() + c.cells.Bytes() + c.attributes.Bytes() + c.goals.Bytes() + c.resumed.Bytes() + c.assignments.Bytes()
}

// wake draws the consequences of the bindings that have not been read, in a constrained
// query. It leaves the registers and the machine's buffers alone.
func (m *Machine) wake() bool {
	for m.scanned < m.tr {
		m.current()
		if m.attributeOf(*m.scanned.cell(0)) != nil {
			return m.change(func(*constraints) bool { return true })
		}
		m.scanned += cellSize
	}
	return true
}

func (m *Machine) propagate(c *constraints) bool {
	for {
		if x, value, ok := c.store.NextDetermined(); ok {
			if v := c.cellOf(x); v != 0 && !m.unify(v, m.newNumber(value)) {
				return false
			}
			continue
		} else if m.scanned == m.tr {
			return true
		}
		v := *m.scanned.cell(0)
		m.scanned += cellSize
		if a := m.attributeOf(v); a != nil && !m.bound(*a, v.deref()) {
			return false
		}
	}
}

// bound is the hook on binding: a watched variable has become value.
func (m *Machine) bound(a attribute, value word) bool {
	if m.constraints.unbound--; len(a.named) > 0 {
		m.boundNamed(a.named, value)
	}
	return (!a.numeric || m.boundNumeric(a.number, value)) && m.resume(a.goals)
}

// resume looks again at those of some suspended goals that no other variable has woken.
func (m *Machine) resume(goals []int) bool {
	c := m.constraints
	for _, i := range goals {
		if !*c.resumed.At(i) {
			*c.resumed.Edit(i) = true
			if !m.postSuspended(*c.goals.At(i)) {
				return false
			}
		}
	}
	return true
}

// suspendOn has a goal resumed when the first of some variables is bound.
func (m *Machine) suspendOn(goal word, variables ...word) {
	c := m.constraints
	c.goals.Append(goal)
	c.hasDifs = c.hasDifs || isDif(goal)
	i := c.resumed.Append(false)
	for _, v := range variables {
		a := c.attributes.Edit(m.watch(v))
		a.goals = append(a.goals, i)
	}
}

// eachDif iterates over the dif/2 goals that are still waiting.
func (c *constraints) eachDif(yield func(goal word) bool) {
	for i := 0; c.hasDifs && i < c.goals.Len(); i++ {
		if !*c.resumed.At(i) && isDif(*c.goals.At(i)) && !yield(*c.goals.At(i)) {
			return
		}
	}
}

func (m *Machine) cellIndex(v word) int { return int((v - word(m.heap.Base)) / cellSize) }

// indexOf returns the index of a watched variable, or -1. The constraints must be current.
func (m *Machine) indexOf(v word) int {
	c := m.constraints
	if at := m.cellIndex(v); at < len(c.byAddress) {
		if i := int(c.byAddress[at]); i < c.cells.Len() && *c.cells.At(i) == v {
			return i
		}
	}
	return -1
}

func (m *Machine) attributeOf(v word) *attribute {
	if i := m.indexOf(v); i >= 0 {
		return m.constraints.attributes.At(i)
	}
	return nil
}

// watch returns the index of an unbound variable, which it adds if it is new.
func (m *Machine) watch(v word) int {
	c, i := m.constraints, m.indexOf(v)
	if i < 0 {
		c.unbound++
		c.cells.Append(v)
		i = c.attributes.Append(attribute{})
		setIndex(&c.byAddress, m.cellIndex(v), i)
	}
	return i
}

func setIndex(indexes *[]int32, at, i int) {
	if missing := at + 1 - len(*indexes); missing > 0 {
		*indexes = append(*indexes, make([]int32, missing)...)
	}
	(*indexes)[at] = int32(i)
}

// cellOf returns a cell that leads to the value of a variable of the store, or 0 if the store made it for itself.
func (c *constraints) cellOf(x linear.Var) word {
	if int(x) < len(c.byNumber) && int(c.byNumber[x]) < c.cells.Len() {
		i := int(c.byNumber[x])
		if a := c.attributes.At(i); a.numeric && a.number == x {
			return *c.cells.At(i)
		}
	}
	return 0
}

// eachConstraintRoot is for the collector.
func (m *Machine) eachConstraintRoot(visit func(*word)) {
	c := m.current()
	for _, terms := range []*trailed.Slice[word]{&c.cells, &c.goals} {
		for i := range terms.Len() {
			visit(terms.At(i))
		}
	}
	for i := range c.due {
		visit(&c.due[i])
	}
	for i := range c.assignments.Len() {
		visit(&c.assignments.At(i).value)
	}
}

// rewatch follows a collection, which has moved the watched cells and the top of the trail.
func (m *Machine) rewatch() {
	c := m.constraints
	for i := range c.cells.Len() {
		c.byAddress[m.cellIndex(*c.cells.At(i))] = int32(i)
	}
	m.scanned = m.tr
}

// beforeTest prepares a constrained query for a test of terms.
func (m *Machine) beforeTest(in *instr) bool {
	m.at = addressOf(in)
	if !m.wakeAt(in) {
		return false
	}
	switch w := m.x[in.a].deref(); {
	case !m.mindsTestsOf(in.rule):
	case in.op == opClass && w.isRef():
		m.inspect(w)
	case in.op == opOrder, in.op == opIdentical && m.tentatively(w, m.second(in), func([]word) {}):
		m.inspect(w, m.second(in))
	}
	return true
}

// beforeCommit prepares a constrained query to give up a choice, since what followed that has
// succeeded. It returns false if the constraints that were added meanwhile have no solution.
//
// As in library(clpq), a cut takes a waiting product on trust: that stays in the store. A
// condition may not, since its other branch would be lost.
func (m *Machine) beforeCommit(in *instr, given *choice) bool {
	m.at = addressOf(in)
	needed := clp.Waiting
	if in.op == opDisarm || in.op == opCommit && in.flags == twoValued {
		needed = clp.Feasible
	}
	if !m.wakeAt(in) || !m.solvable(given.level, needed) {
		return false
	}
	m.relyOn(given.level)
	return true
}

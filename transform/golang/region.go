package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A slot is a part of the state: a private variable, a phi, a heap, or a value that only the translation keeps.
type slot struct {
	slotKey
	index int
	about Variable
	sort  *logic.Sort
}

type slotKey struct {
	value ssa.Value
	heap  *memory.Heap
	node  ast.Node
	part  string
}

func (r *routine) slot(key slotKey, about Variable, sort *logic.Sort) *slot {
	f := r.footprint
	if f.slots[key] == nil {
		f.slots[key] = &slot{key, len(f.ordered), about, sort}
		f.ordered = append(f.ordered, f.slots[key])
	}
	return f.slots[key]
}

// ghost returns a slot for the use of an annotation at some node. It is zero at first.
func (r *routine) ghost(node ast.Node, name string, sort *logic.Sort) *slot {
	return r.slot(slotKey{node: node, part: name}, Variable{Name: name}, sort)
}

func (r *routine) heapSlot(h *memory.Heap) *slot {
	return r.slot(slotKey{heap: h}, Variable{Role: Memory, Name: h.Name, Heap: h}, h.Sort)
}

// valueSlot returns the slot of a register, or of the contents of a private variable.
func (r *routine) valueSlot(v ssa.Value) *slot {
	if s := r.footprint.slots[slotKey{value: v}]; s != nil {
		return s
	}
	about := Variable{Type: v.Type()}
	if a, ok := v.(*ssa.Alloc); ok && r.flow.private[a] {
		about.Type = pointee(a)
		if about.Name = sourceName(a); about.Name != "" {
			about.Role = LocalVariable
		}
	} else if ok && sourceName(a) != "" {
		about.Role, about.Name = LocalVariable, "&"+sourceName(a)
	}
	return r.slot(slotKey{value: v}, about, memory.SortOf(about.Type))
}

func pointee(pointer ssa.Value) types.Type {
	return memory.Under(pointer.Type()).(*types.Pointer).Elem()
}

// A region is the blocks from the entry, or from a loop's head, to the next heads. They become one Proc.
type region struct {
	routine   *routine
	proc      *logic.Proc
	block     *ssa.BasicBlock
	registers map[ssa.Value]*logic.Expr // each is set in a block that dominates its uses, so branches share them
	checked   map[[2]*logic.Expr]bool
	jumps     []jump

	arrivals  []state // by the edges that enter the loop
	inherited map[*slot]*logic.Expr
	// phis are the inputs that a jump must compute. It passes any other as it is.
	phis map[*logic.Expr]func(state) *logic.Expr
}

type jump struct {
	step   int
	target *region
	from   state
}

func (r *routine) newRegion(p *logic.Proc, block *ssa.BasicBlock) *region {
	return &region{
		routine: r, proc: p, block: block, registers: map[ssa.Value]*logic.Expr{}, checked: map[[2]*logic.Expr]bool{},
		inherited: map[*slot]*logic.Expr{}, phis: map[*logic.Expr]func(state) *logic.Expr{},
	}
}

// A state has the slots that were set since the start of a region.
type state struct {
	region *region
	values []*logic.Expr
}

func (s state) peek(i int) *logic.Expr {
	if i < len(s.values) {
		return s.values[i]
	}
	return nil
}

func (s state) get(at *slot) *logic.Expr {
	if v := s.peek(at.index); v != nil {
		return v
	}
	if v := s.region.registers[at.value]; v != nil {
		return v
	}
	if s.region.inherited[at] == nil {
		s.region.inherited[at] = s.region.inherit(at)
	}
	return s.region.inherited[at]
}

func (s *state) put(at *slot, v *logic.Expr) {
	s.values = append(s.values, make([]*logic.Expr, max(0, at.index+1-len(s.values)))...)
	s.values[at.index] = v
}

func (s state) clone() state { return state{s.region, slices.Clone(s.values)} }

// An edge is a way into a block. Among the runs that have not ended, when is true of just those that take it.
type edge struct {
	when *logic.Expr
	state
}

// join makes one edge of several.
func (r *routine) join(edges []edge) edge {
	if len(edges) == 1 {
		return edges[0]
	}
	a, b := edges[0], r.join(edges[1:])
	when, first := a.when.Or(b.when), a.when
	if x, y := a.when.Args, b.when.Args; a.when.Op == logic.OpAnd && b.when.Op == logic.OpAnd {
		if len(x) == 2 && len(y) == 2 && x[0] == y[0] && x[1] == y[1].Not() { // the arms of one if
			when, first = x[0], x[1]
		}
	}
	for i := range max(len(a.values), len(b.values)) {
		if at := r.footprint.ordered[i]; a.peek(i) != b.peek(i) {
			b.put(at, first.Ite(a.get(at), b.get(at)))
		}
	}
	return edge{when, b.state}
}

// walk translates a region's blocks.
func (r *routine) walk(g *region) {
	start := stop{block: g.block}
	x := &frame{routine: r, pos: r.function.Object.Pos(), waiting: map[stop][]edge{start: {{r.b.True, state{region: g}}}}}
	for _, at := range r.flow.stops {
		if x.waiting[at] == nil {
			continue
		}
		e := r.join(x.waiting[at])
		delete(x.waiting, at)
		x.block, x.state, x.when = at.block, e.state, e.when
		if len(x.waiting) == 0 {
			x.when = r.b.True // all other runs have ended
		}
		if at != start && slices.Contains(r.flow.heads, at.block) {
			x.jump(at)
			continue
		}
		if at.block.Index == 0 {
			x.entered()
		}
		for _, i := range at.block.Instrs {
			if x.when == r.b.False {
				break
			}
			x.instruction(i)
		}
	}
}

// branch leaves the present block for its successor i, if a condition is true.
func (x *frame) branch(i int, condition *logic.Expr) {
	to, when := x.block.Succs[i], x.when.And(condition)
	if when == x.b.False {
		return
	}
	next := x.clone()
	for _, instruction := range to.Instrs {
		if phi, ok := instruction.(*ssa.Phi); ok {
			next.put(x.valueSlot(phi), x.value(phi.Edges[slices.Index(to.Preds, x.block)]))
			x.change(x.valueSlot(phi))
		}
	}
	at := stop{to, x.flow.isBack(x.block, to)}
	x.waiting[at] = append(x.waiting[at], edge{when, next})
}

// jump ends the region at a loop's head. The step gets its arguments once the loop's inputs are known.
func (x *frame) jump(to stop) {
	if x.loops[to.block] == nil {
		name := fmt.Sprintf("%s loop %d", x.proc.Name, slices.Index(x.flow.heads, to.block)+1)
		p := &logic.Proc{Name: name, Pos: x.unit.Position(x.flow.positions[to.block]), Entry: x.proc, Out: x.proc.Out, Status: x.proc.Status}
		x.loops[to.block] = x.newRegion(p, to.block)
	}
	g, loop := x.region, x.loops[to.block]
	if !to.back {
		loop.arrivals = append(loop.arrivals, x.state)
	}
	step := logic.Step{Action: logic.Jump, Callee: loop.proc, Status: x.b.Var("status", statusSort())}
	step.Site = &logic.Site{Pos: loop.proc.Pos, Condition: "loop"}
	for _, out := range x.proc.Out {
		step.Vars = append(step.Vars, x.newVar(x.claim.about[out], out.Sort))
	}
	g.jumps = append(g.jumps, jump{len(g.proc.Steps), loop, x.state})
	x.emit(step)
}

// A frame is the point in a region that is being translated.
type frame struct {
	*routine
	state
	block *ssa.BasicBlock
	when  *logic.Expr // as for an edge
	// pos is that of the last instruction that had one, and written says whether that is the present one.
	pos     token.Pos
	written bool

	waiting   map[stop][]edge
	unordered []read
}

// set changes a slot.
func (x *frame) set(at *slot, v *logic.Expr) {
	if about, ok := x.claim.about[v]; ok && about.Name == "" && at.about.Role == LocalVariable {
		x.claim.about[v] = at.about
	}
	x.put(at, v)
	x.change(at)
}

func (x *frame) change(at *slot) {
	for _, head := range x.flow.loops[x.block] {
		if c := (change{head, at}); !x.footprint.changes[c] {
			x.footprint.changes[c], x.stale = true, true
		}
	}
}

// Read returns a heap as it is here.
func (x *frame) Read(h *memory.Heap) *logic.Expr {
	x.touch(h, false)
	return x.get(x.heapSlot(h))
}

// Write changes a heap.
func (x *frame) Write(h *memory.Heap, v *logic.Expr) {
	x.touch(h, true)
	x.set(x.heapSlot(h), v)
	x.share(h, v)
	if x.own && h.Kind != memory.Allocator {
		x.claim.Writes = append(x.claim.Writes, Write{x.here("write"), h, v})
	}
}

func (x *frame) emit(step logic.Step) {
	step.When = x.when
	x.region.proc.Steps = append(x.region.proc.Steps, step)
}

// site returns the site of a step. If it is a check, then the run fails there.
func (x *frame) site(kind logic.SiteKind, at token.Pos, condition string) *logic.Site {
	return &logic.Site{Ends: logic.Failed, Pos: x.unit.Position(at), Kind: kind, Condition: condition}
}

// check ends the run unless a formula is true.
func (x *frame) check(holds *logic.Expr, site *logic.Site) {
	if x.when != x.b.False && (site.Kind != logic.Code || !x.plain(holds, x.when)) {
		x.region.checked[[2]*logic.Expr{x.when, holds}] = true
		x.emit(logic.Step{Action: logic.Check, Holds: holds, Site: site})
	} else if x.own && x.when != x.b.False {
		x.claim.Evident = append(x.claim.Evident, site)
	}
	if holds == x.b.False && site.Kind == logic.Code {
		x.when = x.b.False
	}
}

// plain reports whether a formula is a part of a condition, or was checked under it or under a part of it.
func (x *frame) plain(holds, when *logic.Expr) bool {
	switch {
	case holds == when || x.region.checked[[2]*logic.Expr{when, holds}]:
		return true
	case when.Op == logic.OpAnd:
		return slices.Contains(when.Args, holds) || x.plain(holds, when.Args[0])
	}
	return when != x.b.True && x.plain(holds, x.b.True)
}

// here returns a site at the present instruction, whose source follows the message.
func (x *frame) here(message string) *logic.Site {
	if text := x.flow.text(x.pos); text != "" && x.written {
		message += ": " + text
	}
	return x.site(logic.Code, x.pos, message)
}

// panicUnless adds a check that the compiler makes too.
func (x *frame) panicUnless(holds *logic.Expr, message string) {
	if holds != x.b.True {
		x.check(holds, x.here(message))
	}
}

// outsideUnless has the run leave the subset unless a formula is true.
func (x *frame) outsideUnless(holds *logic.Expr, construct string) {
	site := x.here(construct)
	site.Ends = logic.Outside
	x.check(holds, site)
}

func (x *frame) outside(construct string) { x.outsideUnless(x.b.False, construct) }

// choose gives some variables any values that make a formula true.
func (x *frame) choose(vars []*logic.Expr, holds *logic.Expr, site *logic.Site) {
	if x.when != x.b.False && (vars != nil || holds != x.b.True) {
		x.emit(logic.Step{Action: logic.Choose, Vars: vars, Holds: holds, Site: site})
	}
}

// assume states what is true in every run of a Go program.
func (x *frame) assume(facts ...*logic.Expr) {
	x.choose(nil, x.b.And(facts...), x.site(logic.Known, x.pos, ""))
}

// room drops the runs in which a length is too great for its sort, since they have exhausted memory.
func (x *frame) room(n *logic.Expr, length *logic.Sort) {
	x.choose(nil, n.Le(x.b.Big(length.Range.Hi)), x.site(logic.Room, x.pos, ""))
}

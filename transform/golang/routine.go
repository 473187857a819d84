package golang

import (
	"maps"
	"math/big"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A footprint is what the attempts so far have found out about a function. It only grows.
type footprint struct {
	heaps   map[*memory.Heap]bool // those that it or its callees touch, and whether they write them
	slots   map[slotKey]*slot
	ordered []*slot
	changes map[change]bool
}

// A change says that a loop may set a slot.
type change struct {
	head *ssa.BasicBlock
	slot *slot
}

// A routine is the translation of a function.
type routine struct {
	*translator
	version
	flow      *flow
	footprint *footprint

	// The inputs of proc are params and then the heaps in reads. Its outputs are results and those in writes.
	proc            *logic.Proc
	params, results []*logic.Expr
	reads, writes   []*memory.Heap
	initial, final  map[*memory.Heap]*logic.Expr
	callees         []*routine
	done            bool // its steps are all there
	returns         bool // one of them is a Return

	loops map[*ssa.BasicBlock]*region
	// facts hold at each loop that has all their variables as inputs.
	facts []*logic.Expr
}

func statusSort() *logic.Sort {
	return logic.Between("status", big.NewInt(int64(logic.Returned)), big.NewInt(int64(logic.Outside)))
}

// routine returns the translation of a function, which is not yet done if this is a recursive call.
func (t *translator) routine(f *Function, own bool) *routine {
	v := version{f, own}
	if t.routines[v] != nil {
		return t.routines[v]
	}
	if t.footprints[v] == nil {
		t.footprints[v] = &footprint{heaps: map[*memory.Heap]bool{}, slots: map[slotKey]*slot{}, changes: map[change]bool{}}
	}
	r := &routine{
		translator: t, version: v, flow: f.flow(), footprint: t.footprints[v],
		initial: map[*memory.Heap]*logic.Expr{}, final: map[*memory.Heap]*logic.Expr{}, loops: map[*ssa.BasicBlock]*region{},
	}
	t.routines[v], t.reached = r, append(t.reached, r)
	r.declare()
	r.translate()
	r.done = true
	return r
}

// declare makes the function's own Proc, without its steps.
func (r *routine) declare() {
	f := r.function
	for _, v := range f.Parameters() {
		r.params = append(r.params, r.newVar(Variable{Parameter, AtEntry, v.Name(), v.Type(), nil}, memory.SortOf(v.Type())))
	}
	for v := range f.Signature.Results().Variables() {
		name := v.Name()
		if name == "" {
			name = "result"
		}
		r.results = append(r.results, r.newVar(Variable{Result, AtExit, name, v.Type(), nil}, memory.SortOf(v.Type())))
	}
	r.proc = &logic.Proc{Name: f.ID(), Pos: f.Pos, In: slices.Clone(r.params), Out: slices.Clone(r.results), Status: r.b.Var("status", statusSort())}
	if r.own {
		r.proc.Name += " checked"
	}
	r.reads = r.touched()
	for _, h := range r.reads {
		r.proc.In = append(r.proc.In, r.entry().Read(h))
		if r.footprint.heaps[h] {
			r.writes, r.final[h] = append(r.writes, h), r.heapVar(h, AtExit)
			r.proc.Out = append(r.proc.Out, r.final[h])
		}
	}
	if next := r.initial[r.layout.Allocator()]; next != nil {
		r.proc.Given = append([]*logic.Expr{r.b.Int(1).Lt(next)}, older(r.proc.In, next)...)
	}
	r.claim.Procs, r.claim.functions[r.proc] = append(r.claim.Procs, r.proc), f
}

func (r *routine) touched() []*memory.Heap {
	return slices.SortedFunc(maps.Keys(r.footprint.heaps), (*memory.Heap).Compare)
}

func (t *translator) heapVar(h *memory.Heap, when Time) *logic.Expr {
	return t.newVar(Variable{Memory, when, h.Name, nil, h}, h.Sort)
}

// older returns the facts that some values were there when the allocator stood at next.
func older(values []*logic.Expr, next *logic.Expr) (facts []*logic.Expr) {
	for _, v := range values {
		fact := memory.Below(v, next)
		if v.Sort == memory.Counter {
			fact = v.Le(next)
		}
		if fact != v.Builder.True {
			facts = append(facts, fact)
		}
	}
	return facts
}

// touch notes that the function reads or writes a heap.
func (r *routine) touch(h *memory.Heap, writes bool) {
	if written, known := r.footprint.heaps[h]; !known || writes && !written {
		r.footprint.heaps[h], r.stale = writes, true
	}
}

// allocates reports whether the function has the allocator among its inputs.
func (r *routine) allocates() bool { return slices.Contains(r.reads, r.layout.Allocator()) }

// A boundary is the memory at a function's entry or its exit. It cannot be written.
type boundary struct {
	r    *routine
	exit bool
}

func (r *routine) entry() memory.State { return boundary{r, false} }
func (r *routine) exit() memory.State  { return boundary{r, true} }

func (s boundary) Read(h *memory.Heap) *logic.Expr {
	r := s.r
	if s.exit && r.final[h] != nil {
		return r.final[h]
	}
	if r.initial[h] == nil {
		r.touch(h, false)
		r.initial[h] = r.heapVar(h, AtEntry)
	}
	return r.initial[h]
}

func (boundary) Write(*memory.Heap, *logic.Expr) { panic("golang: a write outside a function's body") }

// arguments returns the inputs of r.proc for a call in some state.
func (r *routine) arguments(params []*logic.Expr, s memory.State) []*logic.Expr {
	args := slices.Clone(params)
	for _, h := range r.touched() {
		if v := s.Read(h); slices.Contains(r.reads, h) {
			args = append(args, v)
		}
	}
	return args
}

func (r *routine) translate() {
	first := r.newRegion(r.proc, nil)
	if r.flow.stops == nil {
		x := &frame{routine: r, state: state{region: first}, when: r.b.True, pos: r.function.Object.Pos()}
		x.outside(r.function.Name + " has no body in Go")
		return
	}
	first.block = r.flow.stops[0].block
	for i, p := range r.function.code.Params {
		first.registers[p] = r.params[i]
	}
	r.foresee()
	regions := []*region{first}
	r.walk(first)
	for len(regions) <= len(r.loops) { // once, unless the loops are tangled
		for _, head := range r.flow.heads {
			if loop := r.loops[head]; loop != nil && !slices.Contains(regions, loop) {
				regions = append(regions, loop)
				r.walk(loop)
			}
		}
	}
	r.connect(regions)
}

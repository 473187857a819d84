package golang

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// inherit returns a slot's value at the start of a region.
//
// If a loop does not change the slot, and all who enter it have one expression there, then the variables
// of that expression were set before the loop and are not set in it. They become inputs too, if they are
// needed. So a search does not have to find out what stays the same.
func (g *region) inherit(at *slot) *logic.Expr {
	r := g.routine
	switch {
	case g.proc == r.proc && at.heap != nil:
		return r.entry().Read(at.heap)
	case g.proc == r.proc:
		return r.b.Zero(at.sort) // it is set before it is used
	}
	var same *logic.Expr
	if !r.flow.tangled && !r.footprint.changes[change{g.block, at}] {
		same = g.arrivals[0].get(at)
		if slices.ContainsFunc(g.arrivals, func(s state) bool { return s.get(at) != same }) {
			same = nil
		}
	}
	if same != nil && (holdsArray(at.sort) || r.simple(same, 6)) {
		return same
	}
	if limit := rangeLimit(at, g.block); limit != nil {
		return g.counter(at, limit)
	}
	v := r.newVar(at.about, at.sort)
	g.phis[v] = func(s state) *logic.Expr { return s.get(at) }
	if same != nil {
		r.facts = append(r.facts, v.Eq(same))
	}
	return v
}

// foresee notes the variables that loops assign, which saves attempts that would take them for constants.
func (r *routine) foresee() {
	for _, block := range r.function.code.Blocks {
		for _, i := range block.Instrs {
			store, ok := i.(*ssa.Store)
			if !ok {
				continue
			}
			if a, ok := whole(store.Addr).(*ssa.Alloc); ok && r.flow.private[a] {
				for _, head := range r.flow.loops[block] {
					r.footprint.changes[change{head, r.valueSlot(a)}] = true
				}
			}
		}
	}
}

func holdsArray(s *logic.Sort) bool {
	return s.Kind == logic.ArrayKind || slices.ContainsFunc(s.Fields, func(f logic.Field) bool { return holdsArray(f.Sort) })
}

// simple reports whether e is a shallow sum or record of variables that have names.
func (r *routine) simple(e *logic.Expr, depth int) bool {
	switch e.Op {
	case logic.OpVar:
		return r.claim.about[e].Name != "" || depth == 6
	case logic.OpInt, logic.OpBool, logic.OpAdd, logic.OpField, logic.OpRecord, logic.OpConstruct:
	default:
		if e.Op != logic.OpMul || e.Args[1].Op != logic.OpInt {
			return false
		}
	}
	return depth > 0 && !slices.ContainsFunc(e.Args, func(arg *logic.Expr) bool { return !r.simple(arg, depth-1) })
}

// rangeLimit returns the length over which a loop ranges, if the slot is its counter.
// There go/ssa starts from -1, and has the head add 1 and compare the sum with the length.
func rangeLimit(at *slot, head *ssa.BasicBlock) ssa.Value {
	counter, ok := at.value.(*ssa.Alloc)
	if !ok || counter.Comment != "rangeindex" || counter.Pos().IsValid() {
		return nil
	}
	if load, ok := head.Instrs[0].(*ssa.UnOp); !ok || load.X != counter {
		return nil
	}
	return head.Instrs[len(head.Instrs)-1].(*ssa.If).Cond.(*ssa.BinOp).Y
}

// counter makes the key of a range loop its input, in place of the key before.
func (g *region) counter(at *slot, limit ssa.Value) *logic.Expr {
	r := g.routine
	n := (&frame{routine: r, state: state{region: g}}).value(limit)
	sort := memory.WideLength
	if n.Range.Within(memory.Length.Range) {
		sort = memory.Length
	}
	key := r.newVar(at.about, sort)
	g.phis[key] = func(s state) *logic.Expr { return s.get(at).Plus(1) }
	r.facts = append(r.facts, key.Le(n))
	return key.Plus(-1)
}

// sourceName returns the name of a variable. The counter of a range loop has that of its key.
func sourceName(a *ssa.Alloc) string {
	switch {
	case a.Comment == "complit" || a.Comment == "varargs" || a.Comment == "new":
		return ""
	case a.Pos().IsValid() || a.Comment != "rangeindex" && a.Comment != "rangeint.iter":
		return a.Comment
	}
	for _, use := range *a.Referrers() {
		if load, ok := use.(*ssa.UnOp); ok && storedIn(load) != "" {
			return storedIn(load)
		}
	}
	return "index"
}

// storedIn returns the name of a variable to which a value is assigned, or "".
func storedIn(v ssa.Value) string {
	for _, use := range *v.Referrers() {
		if store, ok := use.(*ssa.Store); ok && store.Val == v {
			if a, ok := store.Addr.(*ssa.Alloc); ok {
				return a.Comment
			}
		}
	}
	return ""
}

// variable returns the value here of a variable of the function.
func (x *frame) variable(v *types.Var) *logic.Expr { return x.load(x.flow.variables[v.Pos()]) }

// A scope finds the inputs that a Proc needs.
type scope struct {
	seen   map[*logic.Expr]bool
	inputs []*logic.Expr
}

func (s *scope) need(e *logic.Expr) {
	if e == nil || s.seen[e] {
		return
	}
	s.seen[e] = true
	if e.Op == logic.OpVar {
		s.inputs = append(s.inputs, e)
	}
	for _, arg := range e.Args {
		s.need(arg)
	}
}

// over reports whether all the variables of e are inputs of p.
func over(p *logic.Proc, e *logic.Expr) bool {
	s := scope{seen: map[*logic.Expr]bool{}}
	for _, v := range p.In {
		s.seen[v] = true
	}
	s.need(e)
	return s.inputs == nil
}

// connect gives each loop its inputs, and each jump its arguments. The inputs are
// the function's own, and then the other variables that its steps and jumps need.
func (r *routine) connect(regions []*region) {
	scopes := map[*region]*scope{}
	for _, g := range regions {
		s := &scope{seen: map[*logic.Expr]bool{}}
		for _, v := range r.proc.In {
			s.need(v)
		}
		for _, step := range g.proc.Steps {
			for _, v := range append([]*logic.Expr{step.Status}, step.Vars...) {
				s.seen[v] = true
			}
			for _, e := range append([]*logic.Expr{step.When, step.Holds}, step.Args...) {
				s.need(e)
			}
		}
		scopes[g] = s
	}
	for grew := true; grew; {
		grew = false
		for _, g := range slices.Backward(regions) {
			r.tick()
			for _, j := range g.jumps {
				step := &g.proc.Steps[j.step]
				for len(step.Args) < len(scopes[j.target].inputs) {
					arg := scopes[j.target].inputs[len(step.Args)]
					if phi := j.target.phis[arg]; phi != nil {
						arg = phi(j.from)
					}
					step.Args, grew = append(step.Args, arg), true
					scopes[g].need(arg)
				}
			}
		}
	}
	for _, g := range regions[1:] {
		g.proc.In = scopes[g].inputs
		r.describe(g)
	}
}

// describe states what is known at a loop's head, and passes on what the annotations say there.
func (r *routine) describe(g *region) {
	p, start := g.proc, state{region: g}
	values := slices.Clone(p.In[len(r.proc.In):])
	for _, at := range r.footprint.ordered {
		v := g.inherited[at]
		if v == nil || v.Op != logic.OpVar && v == r.b.Zero(at.sort) || !over(p, v) {
			continue
		}
		if v.Op == logic.OpRecord {
			values = append(values, v)
		}
		if at.about.Role == LocalVariable && rangeLimit(at, g.block) != nil {
			v = v.Plus(1)
		}
		if at.about.Role == LocalVariable {
			r.claim.locals[p] = append(r.claim.locals[p], Local{at.about, v})
		}
	}
	var known []*logic.Expr
	if allocator := r.layout.Allocator(); r.allocates() {
		known = older(append(values, r.initial[allocator]), start.get(r.heapSlot(allocator)))
	}
	p.Given = slices.Clone(r.proc.Given)
	for _, fact := range slices.Concat(known, r.facts) {
		if fact != r.b.True && !slices.Contains(p.Given, fact) && over(p, fact) {
			p.Given = append(p.Given, fact)
		}
	}
	r.claim.Procs, r.claim.functions[p] = append(r.claim.Procs, p), r.function

	hint := &logic.Spec{Name: p.Name, Proc: p}
	for _, step := range p.Steps {
		if step.Action != logic.Check || !slices.Contains([]logic.SiteKind{logic.Invariant, logic.Assert, logic.Decreases}, step.Site.Kind) {
			continue
		}
		for _, f := range slices.Compact([]*logic.Expr{step.Holds, step.When.Implies(step.Holds)}) {
			if over(p, f) {
				hint.Pre = append(hint.Pre, logic.Conjunct{Formula: f, Site: step.Site})
			}
		}
	}
	if hint.Pre != nil {
		r.claim.Hints = append(r.claim.Hints, hint)
	}
}

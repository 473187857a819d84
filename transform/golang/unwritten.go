package golang

import (
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// An UnwrittenCall is a call of a pending or trusted function that is not pure. It is for tests and messages only.
type UnwrittenCall struct {
	Function      *Function
	Args, Results []*logic.Expr
	Before, After map[*memory.Heap]*logic.Expr   // all the caller's heaps, and those that the call writes
	Cells         map[*memory.Heap][]*logic.Expr // the locations that it may modify, but for ranges. That of T.f has a bound variable.
}

// unwritten stands for the call of a pending or trusted function, and returns its results.
// Unless it is pure, it chooses them, and new contents for what it may modify or allocate.
func (x *frame) unwritten(f *Function, args []*logic.Expr) []*logic.Expr {
	x.reach(f)
	if f.Annotations.Pure {
		return x.lookUp(f, args, x)
	}
	s := x.sceneOf(f, args, &frame{routine: x.routine, state: x.clone()})
	var vars, holds []*logic.Expr
	var changed, fresh []*memory.Heap
	allocates := false
	sets := func(t types.Type) {
		allocates = allocates || memory.Points(memory.SortOf(t))
		fresh = append(fresh, x.heapsBehind(t)...)
	}
	for v := range f.Signature.Results().Variables() {
		vars = append(vars, x.newVar(Variable{Type: v.Type()}, memory.SortOf(v.Type())))
		sets(v.Type())
	}
	results, extents := slices.Clone(vars), s.extents()
	for _, e := range extents {
		changed = append(changed, e.heap)
		if e.heap.Kind == memory.Maps {
			sets(e.heap.Type.(*types.Map).Elem())
		} else {
			sets(e.heap.Type)
		}
	}
	for _, h := range slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(changed, fresh)), (*memory.Heap).Compare)) {
		own := slices.DeleteFunc(slices.Clone(extents), func(e extent) bool { return e.heap != h })
		if h.Kind != memory.Maps && !slices.Contains(fresh, h) && !slices.ContainsFunc(own, func(e extent) bool { return e.owner != nil }) {
			for _, e := range own {
				vars = append(vars, x.overwrite(e))
			}
			continue
		}
		v := x.heapVar(h, Between)
		identical := func(_ types.Type, x, y *logic.Expr) *logic.Expr { return x.Eq(y) }
		vars, holds = append(vars, v), append(holds, s.unchanged(h, v, own, slices.Contains(fresh, h), identical)...)
		x.Write(h, v)
	}
	if allocator := x.layout.Allocator(); allocates {
		next := x.heapVar(allocator, Between)
		holds = append(holds, older(append(slices.Clone(vars), x.Read(allocator)), next)...)
		vars = append(vars, next)
		x.Write(allocator, next)
	}
	for _, c := range s.ensures(results, x) {
		holds = append(holds, c.Formula)
	}
	site := x.site(logic.Unwritten, x.pos, f.Name)
	x.choose(vars, x.b.And(holds...), site)
	call := UnwrittenCall{f, args, results, map[*memory.Heap]*logic.Expr{}, map[*memory.Heap]*logic.Expr{}, map[*memory.Heap][]*logic.Expr{}}
	for _, e := range extents {
		if e.index == nil {
			call.Cells[e.heap] = append(call.Cells[e.heap], e.location)
		}
	}
	for _, h := range x.touched() {
		call.Before[h] = s.entry.Read(h)
		if x.Read(h) != call.Before[h] {
			call.After[h] = x.Read(h)
		}
	}
	x.claim.Stubs[site] = call
	return results
}

// overwrite puts in a cell or a range the contents of a new variable, which it returns.
func (x *frame) overwrite(e extent) *logic.Expr {
	heap := x.Read(e.heap)
	if e.index == nil {
		v := x.newVar(Variable{Type: e.heap.Type}, heap.Sort.Elem)
		x.Write(e.heap, heap.Store(e.location, e.defined.Ite(v, heap.Select(e.location))))
		return v
	}
	values := x.newVar(Variable{}, logic.ArrayOf(logic.Integer, heap.Sort.Elem))
	x.Write(e.heap, heap.Fill(e.lo, e.defined.Ite(e.hi, e.lo), e.index, e.location, values.Select(e.index)))
	return values
}

// table returns the heap that has the results of a pure function that is not written.
func (t *translator) table(f *Function) *memory.Heap {
	return t.layout.Table(f.ID(), logic.ArrayOf(tupleSort(f.Parameters()), tupleSort(slices.Collect(f.Signature.Results().Variables()))))
}

// tupleSort is the sort of the one variable, or else a record of them all.
func tupleSort(vars []*types.Var) *logic.Sort {
	if len(vars) == 1 {
		return memory.SortOf(vars[0].Type())
	}
	tuple := &logic.Sort{Kind: logic.RecordKind}
	var names []string
	for i, v := range vars {
		s := memory.SortOf(v.Type())
		tuple.Fields, names = append(tuple.Fields, logic.Field{Name: strconv.Itoa(i), Sort: s}), append(names, s.Name)
	}
	tuple.Name = "(" + strings.Join(names, ", ") + ")"
	return tuple
}

// lookUp returns the results of such a function.
func (t *translator) lookUp(f *Function, args []*logic.Expr, s memory.State) []*logic.Expr {
	t.claim.Tables[t.table(f)] = f
	table, keys := s.Read(t.table(f)), slices.Clone(args)
	for i, v := range f.Parameters() {
		if !memory.Plain(v.Type()) {
			panic(unsupported{&logic.Site{Ends: logic.Outside, Pos: f.Pos, Condition: "a table of " + v.Type().String()}})
		}
		if !t.anyForm[args[i]] {
			keys[i] = memory.Canonical(v.Type(), args[i])
		}
	}
	if len(keys) != 1 {
		keys = []*logic.Expr{t.b.Record(table.Sort.Index, keys...)}
	}
	if f.Signature.Results().Len() == 1 {
		return []*logic.Expr{table.Select(keys[0])}
	}
	return table.Select(keys[0]).Fields()
}

// keys lets some bound variables be keys of tables as they are, which a search can match, and returns the formula that
// they are canonical. A string has endless other forms, and an array only finitely many cells, so no table could suit them all.
func (t *translator) keys(bound []*logic.Expr) *logic.Expr {
	var canonical []*logic.Expr
	for _, v := range bound {
		t.anyForm[v], canonical = true, append(canonical, parts(v.Eq(memory.Canonical(t.claim.about[v].Type, v)))...)
	}
	return t.b.And(canonical...)
}

// tableContract returns that the table of a function meets its contract.
func (t *translator) tableContract(f *Function, state memory.State) (all []logic.Conjunct) {
	var args []*logic.Expr
	for _, v := range f.Parameters() {
		arg := t.b.Bound(v.Name(), memory.SortOf(v.Type()))
		t.claim.about[arg], args = Variable{Name: v.Name(), Type: v.Type()}, append(args, arg)
	}
	s, requires := t.sceneOf(f, args, state), parts(t.keys(args))
	for _, c := range s.requires() {
		requires = append(requires, parts(c.Formula)...)
	}
	for _, c := range s.knowing(t.b.And(requires...)).ensures(t.lookUp(f, args, state), state) {
		c.Site.Kind, c.Site.Condition = logic.Unwritten, f.Name+" "+c.Site.Condition
		all = append(all, logic.Conjunct{Formula: forall(args, t.b.And(append(slices.Clone(requires), c.Formula.Not())...).Not()), Site: c.Site})
	}
	return all
}

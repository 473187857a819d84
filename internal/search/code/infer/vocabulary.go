package infer

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// The most terms and tests that are taken for one point, and the most parts of each.
const maxTerms, maxTests, maxParts = 24, 60, 40

// A vocabulary has the expressions from which guesses about a point are made.
type vocabulary struct {
	*point
	// numbers are compared with each other. Those that do not change come first.
	numbers []*logic.Expr
	// extras only enter equations: offsets, capacities and elements.
	extras    []*logic.Expr
	ends      []*logic.Expr // of windows, which are among the numbers
	locations []*logic.Expr
	rows      []*logic.Expr // slices and strings
	tests     []*logic.Expr // the atoms of conditions and goals
	// start has the first value of each number that changes.
	start map[*logic.Expr]*logic.Expr
}

// newVocabulary collects p's expressions. A wide vocabulary also has elements, offsets and capacities.
func (s *Search) newVocabulary(p *point, wide bool) *vocabulary {
	v := &vocabulary{point: p, start: map[*logic.Expr]*logic.Expr{}, tests: s.tests(p)}
	for _, value := range slices.Concat(p.vars, s.cells(p, wide)) {
		if heap := s.heapOf(value); heap == nil || heap.Kind != memory.Allocator {
			v.collect(value, wide)
		}
	}
	for _, local := range s.claim.Locals(p.cut.Proc) {
		if row := local.Value; row.Op == logic.OpRecord && isSlice(row) {
			v.rows, v.locations = append(v.rows, row), append(v.locations, memory.LocationOf(row))
		}
	}
	for _, test := range v.tests {
		for _, x := range s.summands(test) {
			if x.Op == logic.OpField && isSlice(x.Args[0]) && x == memory.Cap(x.Args[0]) && p.changes(x) != p.changes(memory.Len(x.Args[0])) {
				v.numbers = append(v.numbers, x)
			}
		}
	}
	v.ends = s.windowEnds(v)
	v.numbers = distinct(append(v.numbers, v.ends...))
	changing := first(keep(v.numbers, p.changes), maxTerms/2)
	fixed := slices.DeleteFunc(v.numbers, p.changes)
	v.numbers = slices.Concat(first(fixed, maxTerms-len(changing)), changing)
	v.extras = first(slices.DeleteFunc(distinct(v.extras), func(x *logic.Expr) bool { return slices.Contains(v.numbers, x) }), maxTerms)
	for _, x := range append(changing, keep(v.extras, p.changes)...) {
		v.start[x] = s.start(p, x)
	}
	return v
}

// windowEnds returns lo + n, for each window that a loop keeps as its start and its size, and probes at lo + n/2.
func (s *Search) windowEnds(v *vocabulary) (ends []*logic.Expr) {
	for _, a := range s.accesses(v.formulas()) {
		element := normal.ElementOf(a.location)
		if element == nil || !v.isLoop() {
			continue
		}
		moving := keep(v.numbers, func(x *logic.Expr) bool { return v.changes(x) && mentions(element.Args[1], x) })
		halved := func(x *logic.Expr) bool {
			return normal.Has(element.Args[1], func(e *logic.Expr) bool { return e.Op == logic.OpDiv && mentions(e, x) })
		}
		if len(moving) == 2 && halved(moving[0]) != halved(moving[1]) {
			ends = append(ends, s.forms.Of(moving[0].Add(moving[1])))
		}
	}
	return ends
}

func isSlice(e *logic.Expr) bool { return e.Sort == memory.Slice || e.Sort == memory.WideSlice }

func (v *vocabulary) collect(e *logic.Expr, wide bool) {
	switch {
	case e.Op == logic.OpInt:
	case e.Sort == memory.Natural || e.Sort.Kind == logic.IntKind && isContent(e):
		v.extras = append(v.extras, e)
	case e.Sort.Kind == logic.IntKind:
		v.numbers = append(v.numbers, e)
	case e.Sort.Kind == logic.BoolKind:
		v.tests = append(v.tests, e)
	case e.Sort == memory.Location || e.Sort == memory.ArrayPointer:
		v.locations = append(v.locations, memory.LocationOf(e))
	case normal.IsRow(e.Sort):
		v.collect(memory.Len(e), wide)
		if wide && v.changes(memory.Offset(e)) {
			v.extras = append(v.extras, memory.Offset(e))
		}
		v.rows = append(v.rows, e)
		if isSlice(e) {
			v.locations = append(v.locations, memory.LocationOf(e))
		}
		if isSlice(e) && wide && v.changes(memory.Cap(e)) {
			v.extras = append(v.extras, memory.Cap(e))
		}
	default:
		for _, f := range e.Fields() {
			v.collect(f, wide)
		}
	}
}

// start returns the value that a number had when the loop or the function began, or nil.
func (s *Search) start(p *point, x *logic.Expr) *logic.Expr {
	switch {
	case p == p.exit:
		if old := s.old(p).Apply(x); p.entry.knows(old) {
			return old
		}
	case slices.Contains(p.remembered, x):
		return p.cut.Remember(x)
	case p.isLoop():
		return s.initial(p, x)
	}
	return nil
}

// tests returns the small atoms, over p's variables, in its goals and in its function's code.
func (s *Search) tests(p *point) []*logic.Expr {
	sources := slices.Concat(p.goals.all, p.formulas())
	for _, q := range p.function() {
		sources = append(sources, q.formulas()...)
	}
	isAtom := func(e *logic.Expr) bool {
		return e.Sort.Kind == logic.BoolKind && e.Op != logic.OpAnd && e.Op != logic.OpNot && e.Op != logic.OpForall && len(e.Free) == 0
	}
	atoms := normal.Find(isAtom, sources...)
	_ = s.meter.Spend(2000 * len(atoms)) // the round ends with any error
	if p == p.exit {
		atoms = append(atoms, s.current(p, atoms...)...)
	}
	var tests list
	for _, atom := range atoms {
		if len(tests.all) < 4*maxTests && p.knows(atom) && normal.Small(atom, maxParts) && !normal.Has(atom, isOp(logic.OpIte, logic.OpStore)) {
			if atom = positive(s.forms.Unwrapped(atom)); atom.Op != logic.OpBool {
				tests.add(atom)
			}
		}
	}
	if len(tests.all) > maxTests { // a table of constants must not crowd out a loop's own tests
		return first(distinct(append(keep(tests.all, p.changes), tests.all...)), maxTests)
	}
	return tests.all
}

func positive(literal *logic.Expr) *logic.Expr {
	if literal.Op == logic.OpNot {
		return literal.Not()
	}
	return literal
}

// summands returns the atoms of a comparison's sums, or nothing for another formula.
func (s *Search) summands(test *logic.Expr) (atoms []*logic.Expr) {
	if normal.IsComparison(test) {
		for _, t := range s.forms.Difference(test).Terms {
			atoms = append(atoms, s.forms.Atom(t.Var))
		}
	}
	return atoms
}

// heapOf returns the heap of which e is a version, or nil.
func (s *Search) heapOf(e *logic.Expr) *memory.Heap {
	for e.Sort.Kind == logic.ArrayKind && len(e.Args) > 0 {
		if e.Op == logic.OpIte {
			e = e.Args[1]
		} else if e.Op == logic.OpStore || e.Op == logic.OpFill {
			e = e.Args[0]
		} else {
			return nil
		}
	}
	if e.Op != logic.OpVar {
		return nil
	}
	if heap := s.claim.About(e).Heap; heap != nil {
		return heap
	}
	return s.results[e]
}

// version returns a heap as it is at p, or nil if that cannot be said.
func (s *Search) version(p *point, heap *memory.Heap) *logic.Expr {
	for _, v := range slices.Backward(p.vars) {
		if s.heapOf(v) == heap && (!p.isLoop() || p.changes(v)) {
			return v
		}
	}
	if !p.isLoop() {
		return nil
	}
	// A heap that the loop does not change is no input of its own: it is the expression that it was before.
	if _, known := p.heaps[heap]; !known {
		p.heaps[heap] = nil
		readsIt := func(e *logic.Expr) bool {
			return e.Op == logic.OpSelect && s.heapOf(e.Args[0]) == heap && p.knows(e.Args[0]) && !p.changes(e.Args[0])
		}
		if final := s.version(p.exit, heap); final == s.version(p.entry, heap) {
			p.heaps[heap] = final
		} else if reads := normal.Find(readsIt, p.formulas()...); reads != nil {
			p.heaps[heap] = reads[0].Args[0]
		}
	}
	return p.heaps[heap]
}

// old returns a substitution that puts the heaps at the function's entry for those at p.
func (s *Search) old(p *point) logic.Subst {
	subst := logic.Subst{}
	for _, v := range p.vars {
		if heap := s.heapOf(v); heap != nil && s.version(p.entry, heap) != nil {
			subst[v] = s.version(p.entry, heap)
		}
	}
	return subst
}

// current returns some expressions with the heaps at p in place of all others.
func (s *Search) current(p *point, exprs ...*logic.Expr) (results []*logic.Expr) {
	subst := logic.Subst{}
	normal.Walk(func(e *logic.Expr) bool {
		heap := s.heapOf(e)
		if heap != nil && heap.Kind != memory.Allocator && s.version(p, heap) != nil {
			subst[e] = s.version(p, heap)
		}
		return heap == nil
	}, exprs...)
	for _, e := range exprs {
		results = append(results, subst.Apply(e))
	}
	return results
}

// cells returns the contents, at p and at its function's entry, of the cells that the function,
// its callees or p's goals read or write.
func (s *Search) cells(p *point, elements bool) (cells []*logic.Expr) {
	for _, read := range s.reads(p, slices.Concat(s.accesses(p.goals.all), s.touched(p.entry))) {
		if elements || elementIndex(read) == nil {
			cells = append(cells, s.forms.Of(read))
			if old := s.old(p).Apply(read); p.entry.knows(old) && !s.isNew(p, read.Args[1]) {
				cells = append(cells, s.forms.Of(old))
			}
		}
	}
	return distinct(cells)
}

// isNew reports whether a location is plainly one that p's function has allocated.
func (s *Search) isNew(p *point, l *logic.Expr) bool {
	if l.Sort != memory.Location {
		return false
	}
	allocation := memory.Allocation(l)
	if p.isLoop() && p.knows(allocation) {
		allocation = cmp.Or(s.initial(p, allocation), allocation)
	}
	counter, _ := allocation.Offset()
	return counter.Sort == memory.Counter
}

// An access is a read or a write of a cell.
type access struct {
	heap     *memory.Heap
	location *logic.Expr
}

// accesses returns those in some expressions.
func (s *Search) accesses(exprs []*logic.Expr) (all []access) {
	for _, e := range normal.Find(isOp(logic.OpSelect, logic.OpStore), exprs...) {
		if heap := s.heapOf(e.Args[0]); heap != nil && heap.Kind != memory.Table && len(e.Args[1].Free) == 0 {
			all = append(all, access{heap, e.Args[1]})
		}
	}
	return all
}

// touched returns the accesses of a function, and those that its callees make through their arguments.
func (s *Search) touched(entry *point) []access {
	if all, known := s.accessed[entry]; known {
		return all
	}
	s.accessed[entry] = nil
	var all []access
	for _, p := range entry.function() {
		all = append(all, s.accesses(p.formulas())...)
		for _, way := range p.out {
			if way.callee() == nil {
				continue
			}
			for _, a := range s.touched(way.to) {
				if l := s.current(way.to, a.location)[0]; way.to.knows(l) {
					all = append(all, access{a.heap, way.forward.Apply(l)})
				}
			}
		}
	}
	s.accessed[entry] = first(all, 20*maxTerms)
	return s.accessed[entry]
}

// reads returns the contents at p of the cells of some accesses, where those can be said.
func (s *Search) reads(p *point, accesses []access) []*logic.Expr {
	var reads []*logic.Expr
	for _, a := range accesses {
		if heap := s.version(p, a.heap); heap != nil {
			reads = append(reads, heap.Select(a.location))
		}
	}
	return keep(distinct(s.current(p, reads...)), func(read *logic.Expr) bool {
		return read.Op == logic.OpSelect && p.knows(read) && normal.Small(read, maxParts)
	})
}

// elementIndex returns the index, offset included, if e reads an element of a slice, an array or a string.
func elementIndex(e *logic.Expr) *logic.Expr {
	if e.Op != logic.OpSelect {
		return nil
	}
	if e.Args[0].Sort.Index == logic.Integer {
		return e.Args[1]
	}
	if element := normal.ElementOf(e.Args[1]); element != nil {
		return element.Args[1]
	}
	return nil
}

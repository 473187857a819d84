package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// maxProperties bounds those that are tried at one point.
const maxProperties = 40

// properties returns formulas about the element at s.index: what a loop tests of an element or
// writes to one, with that index in place of a counter, and that an element is as it was.
func (s *Search) properties(v *vocabulary) []*logic.Expr {
	if v.point == v.exit {
		return s.exitProperties(v)
	}
	var properties list
	for _, f := range slices.Concat(s.tested(v), s.stored(v)) {
		if v.knows(f) && normal.Small(f, 2*maxParts) {
			properties.add(s.abstract(v, s.forms.Of(f))...)
		}
	}
	properties.add(s.wanted(v)...)
	old := s.old(v.point)
	for _, read := range s.reads(v.point, s.touched(v.entry)) {
		if row := v.rowOf(read); row != nil {
			element := logic.Subst{elementIndex(read): memory.Offset(row).Add(s.index)}.Apply(read)
			if !s.isNew(v.point, memory.LocationOf(row)) && v.entry.knows(row) {
				properties.add(s.forms.Of(element.Eq(old.Apply(element))))
			}
			properties.add(s.normalize(s.asIndex(v, read, element))...)
		}
	}
	return first(keep(properties.all, func(f *logic.Expr) bool { return mentions(f, s.index) }), maxProperties)
}

// wanted returns what the goals say of each element in some range, which may be true in another.
func (s *Search) wanted(v *vocabulary) (properties []*logic.Expr) {
	for _, goal := range v.past.all {
		if goal.Op != logic.OpForall || len(goal.Binds()) > 1 || goal.Args[0].Sort.Kind != logic.IntKind {
			continue
		}
		denied := normal.Conjuncts(logic.Subst{goal.Args[0]: s.index}.Apply(normal.Body(goal)).Not())
		for _, f := range keep(normal.Conjuncts(s.builder.And(keep(denied, isContent)...).Not()), isContent) {
			// The writes after the loop are left out.
			for _, write := range normal.Find(isOp(logic.OpStore), f) {
				if heap := s.heapOf(write); heap != nil && s.version(v.point, heap) != nil && !mentions(s.version(v.point, heap), write) {
					f = logic.Subst{write: s.version(v.point, heap)}.Apply(f)
				}
			}
			properties = append(properties, s.forms.Of(f))
		}
	}
	return properties
}

// tested returns the outcomes of the tests of elements. Of an inequality it takes the strict and the weak form.
func (s *Search) tested(v *vocabulary) (formulas []*logic.Expr) {
	for _, test := range keep(v.tests, isContent) {
		if test.Op == logic.OpLe && len(s.summands(test)) > 1 {
			sum := s.forms.Difference(test)
			sum.Const = linear.Number{}
			formulas = append(formulas, s.forms.AtMostZero(sum), s.forms.AtMostZero(sum.Neg()))
		}
		formulas = append(formulas, test, test.Not())
	}
	return formulas
}

// stored returns that each element has what is written to it, whether that is read from the present heap or the old one.
func (s *Search) stored(v *vocabulary) (formulas []*logic.Expr) {
	old := s.old(v.point)
	for _, p := range v.function() {
		for _, write := range normal.Find(isOp(logic.OpStore), p.formulas()...) {
			if len(write.Free) > 0 || s.heapOf(write) == nil || s.version(v.point, s.heapOf(write)) == nil {
				continue
			}
			for _, l := range alternatives(write.Args[1], maxCases) {
				now := s.current(v.point, s.version(v.point, s.heapOf(write)).Select(l), write.Args[2])
				if v.rowOf(now[0]) != nil {
					formulas = slices.Concat(formulas, normal.Conjuncts(now[0].Eq(now[1])), normal.Conjuncts(now[0].Eq(old.Apply(now[1]))))
				}
			}
		}
	}
	return formulas
}

// asIndex returns what the goals want of one element, said of any. If it is a number that
// the function both writes and passes to a variable, it adds the bounds that an index would have.
func (s *Search) asIndex(v *vocabulary, read, element *logic.Expr) (formulas []*logic.Expr) {
	for _, goal := range v.goals.all {
		if goal = s.forms.Of(goal); isPlain(goal) && mentions(goal, s.forms.Of(read)) {
			formulas = append(formulas, logic.Subst{s.forms.Of(read): element}.Apply(goal))
		}
	}
	passes := func(way *edge) bool {
		return slices.ContainsFunc(way.from.cut.Steps[way.step].Args, func(arg *logic.Expr) bool {
			return arg.Sort.Kind == logic.IntKind && normal.Has(arg, func(e *logic.Expr) bool { return v.rowOf(e) == v.rowOf(read) })
		})
	}
	isPassed := slices.ContainsFunc(v.function(), func(p *point) bool { return slices.ContainsFunc(p.out, passes) })
	if element.Sort.Kind != logic.IntKind || v.entry.knows(read.Args[0]) && !s.isNew(v.point, read.Args[1]) || !isPassed && formulas == nil {
		return formulas
	}
	formulas = append(formulas, s.builder.Int(0).Le(element), s.builder.Int(-1).Le(element), element.Le(s.index))
	for _, x := range v.numbers {
		if x.Sort == memory.Length {
			formulas = append(formulas, element.Lt(x), element.Le(x))
		}
	}
	return formulas
}

// exitProperties returns those of a function's loops that can be said at its exit.
func (s *Search) exitProperties(v *vocabulary) []*logic.Expr {
	var inner, properties []*logic.Expr
	for _, loop := range v.entry.loops {
		inner = append(inner, s.current(v.point, s.properties(s.newVocabulary(loop, true))...)...)
	}
	for _, way := range v.in {
		subst := s.inverse(way, v.point, unknowns)
		for _, f := range inner {
			properties = append(properties, s.forms.Of(subst.Apply(f)))
		}
	}
	sayable := func(f *logic.Expr) bool { return v.knows(logic.Subst{s.index: s.builder.Int(0)}.Apply(f)) }
	return first(keep(distinct(properties), sayable), maxProperties)
}

// abstract returns a formula about the element at a counter as one about the element at s.index, for each such counter.
func (s *Search) abstract(v *vocabulary, f *logic.Expr) (properties []*logic.Expr) {
	for _, read := range normal.Find(func(e *logic.Expr) bool { return elementIndex(e) != nil }, f) {
		index := s.forms.Sum(elementIndex(read))
		for _, t := range index.Terms {
			counter := s.forms.Atom(t.Var)
			if !v.changes(counter) || counter.Sort == memory.Natural || isContent(counter) {
				continue
			}
			value := s.index
			if t.Times.Equal(linear.Int(1)) {
				value = value.Sub(s.forms.Int(index.Const))
			}
			properties = append(properties, s.forms.Of(logic.Subst{counter: value}.Apply(f)))
			// The counter's other uses may be meant as they are, as in a[k] <= a[i].
			if positive(f).Op == logic.OpLe {
				properties = append(properties, s.forms.Of(logic.Subst{read: logic.Subst{counter: value}.Apply(read)}.Apply(f)))
			}
		}
	}
	return properties
}

// rowOf returns the slice or the string of which an expression reads an element, or nil.
func (v *vocabulary) rowOf(read *logic.Expr) *logic.Expr {
	if elementIndex(read) == nil {
		return nil
	}
	for _, row := range v.rows {
		if row.Sort == memory.String && row.Field(0) == read.Args[0] ||
			isSlice(row) && read.Args[1].Sort == memory.Location && memory.Allocation(row) == memory.Allocation(read.Args[1]) && memory.Path(row) == normal.ElementOf(read.Args[1]).Args[0] {
			return row
		}
	}
	return nil
}

// inside is true if the elements that a property reads at s.index exist.
func (s *Search) inside(v *vocabulary, property *logic.Expr) *logic.Expr {
	inside := s.builder.True
	for _, read := range normal.Find(isOp(logic.OpSelect), property) {
		if row := v.rowOf(read); row != nil && mentions(elementIndex(read), s.index) {
			inside = inside.And(memory.Within(elementIndex(read).Sub(memory.Offset(row)), memory.Len(row)))
		}
	}
	return inside
}

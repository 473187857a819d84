package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/hoare"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

const (
	// maxCarried bounds the parts of a condition in the code that is taken as a guess.
	maxCarried = 150
	// maxGoals bounds those of a point, and maxCases the conditions on which one is split.
	maxGoals, maxCases = 80, 3
)

// A pull says which of the values on an edge are replaced by the variables that receive them.
type pull int

const (
	unknowns pull = iota // those that cannot be said otherwise
	heaps                // and the heaps
	everything
)

// inverse returns a substitution from the code before an edge to the variables of the point after it, or of the callee's exit.
func (s *Search) inverse(way *edge, p *point, how pull) logic.Subst {
	if p.entry == way.to {
		how = everything // a recursive callee has the caller's variables, with other values
	}
	subst := logic.Subst{}
	var receive func(v, value *logic.Expr)
	receive = func(v, value *logic.Expr) {
		wanted := how == everything || how == heaps && value.Sort.Kind == logic.ArrayKind || !p.knows(value)
		switch rest, constant := value.Offset(); {
		case !wanted || subst[value] != nil || value.Op == logic.OpInt || value.Op == logic.OpBool:
		case value.Op == logic.OpRecord:
			for i, f := range value.Args {
				receive(v.Field(i), f)
			}
		case rest != value && subst[rest] == nil && (p.entry == way.to || !p.knows(rest)):
			subst[rest] = v.Sub(s.builder.Big(constant))
		case len(value.Args) > 0 || value.Op == logic.OpVar:
			subst[value] = v
		}
	}
	// The variables that keep their values come first, since they are the likeliest to be meant.
	for _, changing := range []bool{false, true} {
		for _, v := range p.vars {
			if value := way.forward.Apply(v); p.changes(v) == changing && (value != v || p.entry == way.to || !p.entry.knows(v)) {
				receive(v, value)
				receive(v, s.forms.Unwrapped(value))
			}
		}
	}
	// A counter that the next point lacks has, on leaving its loop, just reached its bound.
	for _, test := range normal.Conjuncts(s.forms.Unwrapped(way.when())) {
		unknown := keep(s.summands(positive(test)), func(x *logic.Expr) bool { return !p.knows(x) && subst[x] == nil })
		if len(unknown) == 1 && unknown[0].Op == logic.OpVar && (test.Op != logic.OpNot || test.Not().Op == logic.OpLe) {
			gap := s.forms.Difference(positive(test))
			if test.Op == logic.OpNot {
				gap = gap.Plus(linear.Int(-1))
			}
			if bound := s.forms.Solve(gap, unknown[0]); bound != nil && p.knows(bound) {
				subst[unknown[0]] = bound
			}
		}
	}
	return subst
}

// translate returns the ways to say at p what some formulas say before an edge.
func (s *Search) translate(way *edge, p *point, formulas []*logic.Expr) (results []*logic.Expr) {
	for how := range everything + 1 {
		subst := s.inverse(way, p, how)
		for _, f := range formulas {
			if !s.pay() {
				return nil
			}
			if f = subst.Apply(f); p.knows(f) {
				results = append(results, f)
			}
		}
	}
	return distinct(results)
}

// facts returns formulas that may be true when an edge is taken.
func (s *Search) facts(way *edge) []*logic.Expr {
	from := way.from
	formulas := normal.Conjuncts(s.forms.Unwrapped(way.when()))
	for _, step := range from.cut.Steps[:way.step] {
		if step.Action == logic.Check && step.Site.Kind == logic.Code {
			formulas = append(formulas, normal.Conjuncts(s.forms.Unwrapped(step.Holds))...)
		} else if step.Action == logic.Check || isPromise(step) {
			formulas = append(formulas, normal.Conjuncts(step.Holds)...)
		}
	}
	formulas = keep(formulas, func(f *logic.Expr) bool { return normal.Small(f, maxCarried) })
	for _, call := range from.out {
		if call.step < way.step && call.callee() != nil && call.callee() != way.to {
			for _, f := range call.callee().offered.all {
				formulas = append(formulas, call.forward.Apply(f))
			}
		}
	}
	for _, f := range slices.Concat(from.entry.standing(), from.entry.offered.all, from.offered.all) {
		if !slices.Contains(from.entry.cut.Proc.Given, f) {
			formulas = append(formulas, normal.Conjuncts(f)...)
		}
	}
	return distinct(formulas)
}

// inherited returns what may be true on first coming to p, beyond what is known at its function's entry.
func (s *Search) inherited(p *point) (formulas []*logic.Expr) {
	for _, way := range p.entering() {
		formulas = append(formulas, s.translate(way, p, s.facts(way))...)
	}
	if p == p.entry {
		return formulas
	}
	known := slices.Concat(p.entry.standing(), p.entry.offered.all)
	return keep(formulas, func(f *logic.Expr) bool { return !slices.Contains(known, f) })
}

// recalled guesses that the ghosts for a loop's first values keep the bounds that those had.
func (s *Search) recalled(p *point) []*logic.Expr {
	ghosts := logic.Subst{}
	for _, x := range p.remembered {
		ghosts[x] = p.cut.Remember(x)
	}
	var formulas []*logic.Expr
	for _, f := range keep(p.standing(), s.isBound) {
		earlier := ghosts.Apply(f)
		if earlier != f && !p.changes(earlier) {
			formulas = append(formulas, earlier)
		}
	}
	return formulas
}

// initial returns the value of e on first coming to p, in terms of what does not change there, or nil.
func (s *Search) initial(p *point, e *logic.Expr) (value *logic.Expr) {
	for _, way := range p.entering() {
		given := way.forward.Apply(e)
		if !p.knows(given) {
			given = s.inverse(way, p, unknowns).Apply(given)
		}
		if !p.knows(given) || given == e || normal.Has(given, isMerged) || p.isLoop() && p.changes(given) || value != nil && value != given {
			return nil
		}
		value = given
	}
	return value
}

// definitions guesses that the parts of a loop's variables keep their first values, that
// a callee's arguments are those of the call, and that its results are those of a return.
func (s *Search) definitions(p *point) (formulas []*logic.Expr) {
	for _, v := range p.vars {
		if p != p.entry && p.entry.knows(v) {
			continue
		}
		for _, part := range leaves(v) {
			if part.Sort.Kind == logic.ArrayKind && p.changes(part) {
				continue
			}
			for _, way := range p.entering() {
				value := way.forward.Apply(part)
				if p != p.entry && !p.knows(value) {
					value = s.inverse(way, p, unknowns).Apply(value)
				}
				if p.knows(value) && (p != p.entry || !normal.Has(value, isOp(logic.OpVar))) {
					formulas = append(formulas, part.Eq(value))
				} else if p == p.entry && part.Sort.Kind == logic.IntKind {
					formulas = append(formulas, derived(p, way.forward, part)...)
				}
			}
		}
	}
	return formulas
}

// derived guesses that a number among a call's arguments is computed from the others, as the length of a buffer often is.
func derived(p *point, arguments logic.Subst, number *logic.Expr) []*logic.Expr {
	others := logic.Subst{}
	for _, v := range p.vars {
		for _, part := range leaves(v) {
			if value := arguments.Apply(part); part != number && value.Op != logic.OpInt && value.Op != logic.OpBool && value != arguments.Apply(number) {
				others[value] = part
			}
		}
	}
	if value := others.Apply(arguments.Apply(number)); p.knows(value) {
		return []*logic.Expr{number.Eq(value)}
	}
	return nil
}

// findGoals carries the open checks backwards, along all edges but those that close loops.
func (s *Search) findGoals(open []hoare.Open) {
	for _, p := range s.points {
		p.goals = list{}
	}
	for _, p := range slices.Backward(s.points) {
		for _, o := range open {
			if p == p.exit || o.Cut != p.cut {
				continue
			}
			step := p.cut.Steps[o.Step]
			if step.Site.Kind == logic.Code {
				step.Holds = s.forms.Unwrapped(step.Holds)
			}
			s.addGoal(p, o.Step, step.Holds)
			if s.round >= len(rounds)-2 { // the goal as it is written has had its turn
				s.addGoal(p, o.Step, s.pairwise(step.Holds))
			}
		}
	}
	// An exit learns its goals from the code after the call, and passes them on in the second sweep.
	for range 2 {
		for _, p := range slices.Backward(s.points) {
			for _, way := range p.entering() {
				for _, goal := range p.goals.all {
					s.addGoal(way.from, way.step, way.forward.Apply(goal))
				}
			}
		}
	}
}

// pairwise returns, for a formula that puts neighbouring elements in order, that any two are. For any other it returns true.
func (s *Search) pairwise(f *logic.Expr) *logic.Expr {
	if f = s.forms.Of(f); f.Op != logic.OpForall || len(f.Binds()) > 1 {
		return s.builder.True
	}
	k, denied := f.Binds()[0], normal.Conjuncts(normal.Body(f).Not())
	reads := normal.Find(func(e *logic.Expr) bool { return elementIndex(e) != nil && len(e.Free) > 0 }, f)
	if len(reads) != 2 || !normal.Has(f, func(e *logic.Expr) bool { return e.Op == logic.OpLe && isContent(e) }) {
		return s.builder.True
	}
	if s.forms.Of(logic.Subst{k: k.Plus(1)}.Apply(reads[1])) == reads[0] {
		slices.Reverse(reads)
	}
	if s.forms.Of(logic.Subst{k: k.Plus(1)}.Apply(reads[0])) != reads[1] {
		return s.builder.True
	}
	far := s.builder.Bound("far", k.Sort)
	inside := s.builder.And(slices.DeleteFunc(denied, isContent)...)
	ordered := logic.Subst{reads[1]: logic.Subst{k: far}.Apply(reads[1])}.Apply(normal.Body(f))
	return s.builder.Forall([]*logic.Expr{k, far}, k.Le(far).And(logic.Subst{k: far}.Apply(inside)).Implies(ordered))
}

// addGoal records that a formula is wanted at one of p's steps.
func (s *Search) addGoal(p *point, step int, f *logic.Expr) {
	if !s.pay() {
		return
	}
	goals := cases(f, maxCases)
	// Where a loop is left at the bottom, a goal speaks of the values that the next iteration would have had.
	for _, way := range p.out {
		if way.back && way.to == p && p.isLoop() {
			goals = append(goals, cases(s.next(way).Apply(f), maxCases)...)
		}
	}
	p.wants(goals)
	for _, call := range p.out {
		if exit := call.callee(); exit != nil && call.step < step {
			exit.wants(keep(s.translate(call, exit, goals), exit.changes))
		}
	}
}

// next returns a substitution that puts each of a loop's variables for the value that an iteration computes for it.
func (s *Search) next(way *edge) logic.Subst {
	subst := logic.Subst{}
	for _, v := range way.to.vars {
		value := way.forward.Apply(v)
		// One more than a counter is mostly meant as it is written.
		if rest, _ := s.forms.Unwrapped(value).Offset(); len(value.Args) > 0 && rest != v {
			subst[value] = v
		}
	}
	return subst
}

func (p *point) wants(goals []*logic.Expr) {
	for _, goal := range goals {
		if len(p.goals.all) < maxGoals && goal.Op != logic.OpBool && p.knows(goal) && !(isPlain(goal) && normal.Has(goal, isMerged)) {
			p.goals.add(goal)
			p.past.add(goal)
		}
	}
}

// isMerged reports whether e is a heap that depends on the path. The cases of a plain formula say more without it.
func isMerged(e *logic.Expr) bool { return e.Op == logic.OpIte && e.Sort.Kind == logic.ArrayKind }

// cases returns the conjuncts of a formula and the quantifiers within them. Where paths have
// met and a value depends on which was taken, it also returns those for each path.
func cases(f *logic.Expr, splits int) (parts []*logic.Expr) {
	for _, part := range normal.Conjuncts(f) {
		parts = append(parts, part)
		closed := func(e *logic.Expr) bool { return e.Op == logic.OpForall && len(e.Free) == 0 }
		for _, forall := range normal.Find(closed, part) {
			parts = append(parts, forall, forall.Not())
		}
		merges := normal.Find(func(e *logic.Expr) bool { return e.Op == logic.OpIte && len(e.Args[0].Free) == 0 }, part)
		if splits > 0 && merges != nil && normal.Small(part, maxCarried) {
			for _, truth := range []bool{true, false} {
				parts = append(parts, cases(logic.Subst{merges[0].Args[0]: f.Builder.Bool(truth)}.Apply(part), splits-1)...)
			}
		}
	}
	return distinct(parts)
}

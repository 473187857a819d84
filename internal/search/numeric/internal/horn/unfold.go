package horn

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

const (
	// room limits the forks that could be left to the solver. It is divided among the
	// cases of each, so a few may follow one another, but they cannot multiply out.
	room = 24
	// maxUnfoldings bounds the clauses used for one predicate.
	maxUnfoldings = 20_000
	// symbolTime is about how many nanoseconds unfolding takes for a symbol.
	symbolTime = 80
)

// A Plan says how a list of goals was unfolded, so that the kernel can do the same.
type Plan struct {
	// Calls has an entry for each goal that was not unfolded, from the first: its unknown,
	// or nil if it is left to the solver.
	Calls []*Predicate
	// Cases is nil if that was all of them. Otherwise the next goal was replaced by the
	// bodies of its clauses, and these are their plans. A case that cannot hold has none.
	Cases map[int]*Plan
}

// A path is the way from a head to a rule. Its variables are below next.
type path struct {
	*compiler
	term.Unifier
	pred       *Predicate
	head       term.Term
	next       term.Var
	calls      []Atom
	literals   []term.Term
	tests      map[term.Var][]term.Term // see headShape
	folds      []eval.Fold
	unfoldings int
	err        error
}

// unfold gives p its rules, and adds their heads to its shape.
func (c *compiler) unfold(p *Predicate) error {
	p.Rules, p.Plan = nil, new(Plan)
	x := &path{compiler: c, pred: p}
	if p.Source != nil {
		x.head, x.next = terms.MostGeneral(p.Source.Functor), term.Var(p.Source.Arity)
		x.fork(x.head, x.matching(x.head), nil, p.Plan, room)
	} else {
		x.head, x.next = transform.False, term.Var(terms.Span(terms.Atoms(p.query)))
		if p.query.Head != transform.False {
			x.literals = []term.Term{transform.Negate(p.query.Head)}
		}
		x.follow(p.query.Body, p.Plan, room)
	}
	slices.SortStableFunc(p.Rules, func(a, b *Rule) int { return len(a.Calls) - len(b.Calls) })
	return x.err
}

func (x *path) fresh() term.Var {
	x.next++
	return x.next - 1
}

// spend reports whether the work may go on.
func (x *path) spend(symbols int) bool {
	if x.err == nil {
		x.err = x.meter.Spend(symbols * symbolTime)
	}
	return x.err == nil
}

// follow takes the goals from left to right, until one must be unfolded.
func (x *path) follow(goals []term.Term, plan *Plan, room int) {
	for i, goal := range goals {
		goal = x.Apply(goal)
		source := x.Program.Of(goal)
		if !x.spend(term.Size(goal)) {
			return
		}
		if x.isUnknown(source, goal) {
			p := x.unknown(source, x.pred)
			x.calls, plan.Calls = append(x.calls, Atom{p, goal}), append(plan.Calls, p)
			if p.Shape == nil || !x.Unify(goal, p.Shape.Skeleton(x.fresh)) || !x.fits() {
				return
			}
			continue
		}
		if !isConstraint(source) {
			cases := x.matching(goal)
			later := goals[i+1:]
			if len(cases) <= 1 || x.hidesUnknown(source, goal) || (room > 0 || source.Recursive() && x.awaited(later)) && x.computes(goal, cases, later) {
				x.fork(goal, cases, later, plan, room)
				return
			}
		}
		if plainlyFalse(goal) {
			return
		}
		x.literals, plan.Calls = append(x.literals, goal), append(plan.Calls, nil)
	}
	x.finish()
}

// fits reports whether every call can still have its predicate's shape.
func (x *path) fits() bool {
	return !slices.ContainsFunc(x.calls, func(a Atom) bool { return !a.Pred.Shape.Admits(&x.Unifier, a.Term, nil) })
}

// awaited reports whether some later goal may be waiting for the length of a list.
func (x *path) awaited(later []term.Term) bool {
	return slices.ContainsFunc(later, func(goal term.Term) bool {
		atom, _ := transform.AtomOf(x.Apply(goal))
		return !x.Closed(atom)
	})
}

// matching returns the clauses that goal can use.
func (x *path) matching(goal term.Term) (cases []*program.Clause) {
	for c := range x.Program.Of(goal).Resolve(nil, &x.Unifier, goal, int(x.next)) {
		if x.spend(term.Size(c.Head)) && x.fits() {
			cases = append(cases, c)
		}
	}
	return cases
}

// computes reports whether goal gives a value to a variable that no call has, and that is not known to
// be a number. A rule for each of its cases then shows what stays the same, which spares the solver most
// questions. A mere test gains nothing by that, nor does a table of the values of one argument.
func (x *path) computes(goal term.Term, cases []*program.Clause, later []term.Term) bool {
	if isTable(cases) {
		return false
	}
	for v := range term.Vars(goal) {
		if !x.hasType(v, x.literals) && !x.hasType(v, later) && x.place(v) == nil {
			return true
		}
	}
	return false
}

// isTable reports whether some clauses only list the values of one argument.
func isTable(clauses []*program.Clause) bool {
	return !slices.ContainsFunc(clauses, func(c *program.Clause) bool { return c.Size != 2 || len(c.Body) > 0 || c.Span > 0 })
}

// hasType reports whether one of the literals is a type test or a table of v.
func (x *path) hasType(v term.Var, literals []term.Term) bool {
	return slices.ContainsFunc(literals, func(literal term.Term) bool {
		test, ok := literal.(*term.Compound)
		if !ok || test.Arity() != 1 || x.Walk(test.Arg(0)) != term.Term(v) {
			return false
		}
		p := x.Program.Of(literal)
		return p.Given != program.Negation && (isConstraint(p) || isTable(p.Clauses))
	})
}

// fork follows each case of a goal, and then the rest.
func (x *path) fork(goal term.Term, cases []*program.Clause, rest []term.Term, plan *Plan, room int) {
	plan.Cases = map[int]*Plan{}
	calls, literals, folds := len(x.calls), len(x.literals), len(x.folds)
	for _, c := range cases {
		x.unfoldings++
		if x.unfoldings > maxUnfoldings && x.err == nil {
			x.err = ErrTooLarge
		}
		plan.Cases[c.Number] = new(Plan)
		x.resolve(goal, c, func(body []term.Term) {
			x.folds = append(x.folds, eval.Fold{Clause: c, Head: goal, Premises: body})
			x.follow(slices.Concat(body, rest), plan.Cases[c.Number], room/len(cases))
		})
		x.calls, x.literals, x.folds = x.calls[:calls], x.literals[:literals], x.folds[:folds]
	}
}

// resolve calls then with the body of c, while its head is unified with goal.
func (x *path) resolve(goal term.Term, c *program.Clause, then func(body []term.Term)) {
	mark, base := x.Mark(), x.next
	if x.spend(c.Size) && c.Unify(&x.Unifier, goal, int(base)) {
		x.next += term.Var(c.Span)
		body := make([]term.Term, len(c.Body))
		for i, literal := range c.Body {
			body[i] = term.Shift(literal, int(base))
		}
		then(body)
	}
	x.Undo(mark)
	x.next = base
}

// finish makes a rule of the path, unless that is plainly impossible.
func (x *path) finish() {
	for _, literal := range x.literals {
		if plainlyFalse(x.Apply(literal)) {
			return
		}
	}
	head := x.headShape()
	x.pred.grow(head)
	if head != nil && !x.pred.stale {
		x.pred.Rules = append(x.pred.Rules, x.rule())
	}
}

func plainlyFalse(literal term.Term) bool {
	truth, decided := transform.Evaluate(literal)
	return decided && !truth
}

func (x *path) rule() *Rule {
	names := map[term.Var]term.Term{}
	instance := func(t term.Term) term.Term {
		t = x.Apply(t)
		if !x.spend(term.Size(t)) {
			return transform.False
		}
		return term.Map(t, func(v term.Var) term.Term {
			if names[v] == nil {
				names[v] = term.Var(len(names))
			}
			return names[v]
		})
	}
	r := &Rule{Head: Atom{x.pred, instance(x.head)}}
	for _, call := range x.calls {
		r.Calls = append(r.Calls, Atom{call.Pred, instance(call.Term)})
	}
	for _, literal := range x.literals {
		r.Literals = append(r.Literals, instance(literal))
	}
	if x.pred.Source == nil {
		for v := range terms.Span(terms.Atoms(x.pred.query)) {
			r.Bindings = append(r.Bindings, instance(term.Var(v)))
		}
	}
	for _, f := range x.folds {
		r.Folds = append(r.Folds, f.Map(instance))
	}
	r.Span = len(names)
	r.simplify()
	return r
}

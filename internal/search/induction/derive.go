package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Bounds on deriving literals from the facts of one goal.
const (
	maxLets     = 24
	deriveSteps = 400
	maxOpen     = 6
	maxDemands  = 12
	// A branch has room for so many recursive calls, and a call takes more if no
	// constructor says which clause is meant.
	deriveRoom, unguidedRoom = 24, 10
)

// A deriver searches backwards from literals to the facts of a goal, as [eval.Solver]
// does for definite clauses. But the goal's variables may be numbers: the theory decides the
// constraints on them, and two are the same if it says so.
//
// The variables below the goal's span are universal. The next few are for lets, and all
// from base up are existential.
type deriver struct {
	*search
	goal   *goal
	theory *theory
	facts  map[*program.Predicate][]fact
	lets   []let
	base   int

	// The branch in hand.
	u     term.Unifier
	next  int // the first unused variable
	folds []eval.Fold
	needs []int
	open  []term.Term // conditions that it takes for granted
	left  []term.Term // atoms that it has put aside

	manner
	steps int // left to take

	// What the searches lacked.
	demands  []term.Term // recursive atoms that no fact matches
	blocked  []term.Term // universal variables where a clause has a constructor
	fallback term.Term   // the first condition of a branch that got no further
}

// A manner says how much a search may leave unproved.
type manner struct {
	opening   bool // conditions that the facts do not decide
	leaving   bool // recursive atoms
	demanding bool // it notes what it lacks
}

type subgoal struct {
	atom    term.Term
	room    int
	premise bool // of a claim, and so a condition if it is ground
}

func (s *search) newDeriver(g *goal) *deriver {
	d := &deriver{search: s, goal: g, theory: newTheory(s.whole, unpaced(s.ctx), g.facts), facts: map[*program.Predicate][]fact{}, base: g.span + maxLets}
	for _, f := range g.facts {
		pred := s.program.Of(f.atom)
		d.facts[pred] = append(d.facts[pred], f)
	}
	return d
}

// reset readies d for a search.
func (d *deriver) reset(m manner) {
	d.undo(mark{next: d.base})
	d.manner, d.steps = m, deriveSteps
}

// A mark is a point to which a search can go back.
type mark struct{ bindings, next, folds, needs, open, left int }

func (d *deriver) here() mark {
	return mark{d.u.Mark(), d.next, len(d.folds), len(d.needs), len(d.open), len(d.left)}
}

func (d *deriver) undo(p mark) {
	d.u.Undo(p.bindings)
	d.next, d.folds, d.needs, d.open, d.left = p.next, d.folds[:p.folds], d.needs[:p.needs], d.open[:p.open], d.left[:p.left]
}

// known reports whether t, to which the bindings have been applied, has no existential variable.
func (d *deriver) known(t term.Term) bool { return term.Span(t) <= d.base }

func (d *deriver) unknown(t term.Term) bool {
	v, ok := t.(term.Var)
	return ok && int(v) >= d.base
}

// derive calls found at each derivation of a literal, until that returns true.
func (d *deriver) derive(literal term.Term, m manner, found func() bool) bool {
	d.reset(m)
	return d.run([]subgoal{{atom: literal, room: deriveRoom}}, found)
}

// inference returns the derivation in hand, with the lets that it and some other terms need.
func (d *deriver) inference(others ...term.Term) (in inference) {
	for _, f := range slices.Backward(d.folds) {
		in.folds = append(in.folds, f.Map(func(atom term.Term) term.Term { return d.fill(d.u.Apply(atom)) }))
	}
	in.lets = d.letsIn(append(in.mentioned(), others...)...)
	in.support = supportOf(d.needs...)
	return in
}

// fill gives a value to the variables on which a derivation does not depend.
func (d *deriver) fill(t term.Term) term.Term {
	return term.Map(t, func(v term.Var) term.Term {
		if d.unknown(v) {
			return whatever(v)
		}
		return v
	})
}

// The kinds of subgoal, in the order in which they are taken.
const (
	decidable = iota // an equation of terms, or a literal with nothing unknown to test
	callable         // an atom whose inputs are known
	solvable         // an equation that gives one unknown
	helper           // an atom with cases, and at most one unknown
	dividing         // a comparison that multiplies an unknown by what is known
	matchable        // an atom that some fact may give values to
	vague            // any other atom
	waiting          // a given literal with unknowns
)

func (d *deriver) kindOf(atom term.Term) int {
	pred := d.program.Of(atom)
	switch {
	case isEquation(atom) || pred.Given != program.Ordinary && d.known(atom):
		return decidable
	case pred.Given == program.SameValue && d.isolated(atom) != nil:
		return solvable
	case pred.Given != program.Ordinary:
		if quotient, _ := d.product(atom); quotient != nil && isComparison(atom) {
			return dividing
		}
		return waiting
	case pred.Recursive() && d.inputsKnown(atom) || !pred.Recursive() && len(pred.Clauses) <= 1:
		return callable
	case !pred.Recursive() && len(d.unknowns(atom)) <= 1:
		return helper
	case slices.ContainsFunc(d.facts[pred], func(f fact) bool { return d.resembles(atom, f.atom) }):
		return matchable
	}
	return vague
}

func (d *deriver) unknowns(t term.Term) []term.Term {
	return slices.DeleteFunc(terms.Variables(t), func(v term.Term) bool { return !d.unknown(v) })
}

func (d *deriver) inputsKnown(atom term.Term) bool {
	if d.known(atom) {
		return true
	}
	for i, output := range d.outputs(d.program.Of(atom)) {
		if !output && !d.known(argument(atom, i)) {
			return false
		}
	}
	return true
}

// run derives all of todo. Unless found returns true, it leaves the branch as it was.
func (d *deriver) run(todo []subgoal, found func() bool) bool {
	if len(todo) == 0 {
		return found()
	}
	d.steps--
	if d.steps < 0 || d.whole.Spend(1+len(todo)/4) != nil {
		return false
	}
	at, least := 0, waiting+1
	var chosen subgoal
	for i := 0; i < len(todo) && least > decidable; i++ {
		atom := d.u.Apply(todo[i].atom)
		if term.Size(atom) > maxConjecture {
			return false
		}
		if kind := d.kindOf(atom); kind < least {
			at, least, chosen = i, kind, subgoal{atom, todo[i].room, todo[i].premise}
		}
	}
	start := d.here()
	if d.take(chosen, least, without(todo, at), found) {
		return true
	}
	d.undo(start)
	return false
}

func (d *deriver) take(chosen subgoal, kind int, rest []subgoal, found func() bool) bool {
	atom := chosen.atom
	switch {
	case isEquation(atom):
		return d.unify(argument(atom, 0), argument(atom, 1), true) && d.run(rest, found)
	case kind == decidable:
		return d.test(atom) && d.run(rest, found)
	case len(d.left) > 0 && kind > callable:
		d.left = append(d.left, atom)
		return d.run(rest, found)
	case kind == solvable:
		return d.solveFor(atom) && d.run(rest, found)
	case kind == waiting || kind == dividing:
		return d.guessWitness(append(rest, chosen), found)
	}
	return d.resolve(chosen, rest, found)
}

// test reports whether a given literal with no unknown follows, or may be taken for granted.
func (d *deriver) test(literal term.Term) bool {
	pred := d.program.Of(literal)
	if at := slices.IndexFunc(d.facts[pred], func(f fact) bool { return term.Equal(f.atom, literal) }); at >= 0 && !isEquation(literal) {
		d.needs = append(d.needs, d.facts[pred][at].id)
		return true
	}
	if !isConstraint(literal) {
		return slices.ContainsFunc(d.facts[pred], func(f fact) bool { return d.meet(literal, f) }) || d.grant(literal)
	}
	if v := d.theory.entails(literal); v.follows {
		d.needs = append(d.needs, v.facts...)
		return true
	}
	return d.opening && !d.theory.entails(transform.Negate(literal)).follows && d.grant(literal)
}

// grant takes a literal for granted, if the manner allows and no fact denies it.
func (d *deriver) grant(literal term.Term) bool {
	denial := transform.Negate(literal)
	if !d.opening || len(d.open) == maxOpen || d.goal.find(denial) >= 0 || among(d.open, denial) {
		return false
	}
	if !among(d.open, literal) {
		d.open = append(d.open, literal)
	}
	return true
}

// stall notes that a branch can go no further, though it has not been shown to fail.
func (d *deriver) stall() {
	if d.fallback == nil && len(d.open) > 0 {
		d.fallback = d.open[0]
	}
}

// meet matches a literal with a fact, and leaves the branch as it was if they differ.
// Only the outputs of a function may be equal by a condition.
func (d *deriver) meet(literal term.Term, f fact) bool {
	start, pred := d.here(), d.program.Of(literal)
	if !d.resembles(literal, f.atom) {
		return false
	}
	for i, arg := range term.Args(literal) {
		if !d.unify(arg, argument(f.atom, i), d.opening && pred.Recursive() && d.outputs(pred)[i]) {
			d.undo(start)
			return false
		}
	}
	d.needs = append(d.needs, f.id)
	return true
}

// resembles reports whether two terms differ only in unknowns and in numbers.
func (d *deriver) resembles(a, b term.Term) bool {
	x, ok := a.(*term.Compound)
	if !ok {
		return a == b || d.unknown(a) || d.theory.numeric(a) && d.theory.numeric(b) || term.Equal(a, b)
	}
	y, ok := term.As(b, x.Name(), x.Arity())
	for i := 0; ok && i < x.Arity(); i++ {
		ok = d.resembles(x.Arg(i), y.Arg(i))
	}
	return ok
}

// unify makes two terms equal, by bindings and by what the theory says of numbers. If it
// is hopeful, their equality may be a condition.
func (d *deriver) unify(a, b term.Term, hopeful bool) bool {
	a, b = d.u.Walk(a), d.u.Walk(b)
	if d.unknown(a) || d.unknown(b) {
		return d.u.Unify(a, b)
	}
	if x, ok := a.(*term.Compound); ok && isCompound(b) {
		y, ok := term.As(b, x.Name(), x.Arity())
		for i := 0; ok && i < x.Arity(); i++ {
			ok = d.unify(x.Arg(i), y.Arg(i), hopeful)
		}
		return ok
	}
	switch {
	case term.Equal(a, b):
		return true
	case !terms.IsVar(a) && !terms.IsVar(b):
		return false
	case d.theory.numeric(a) && d.theory.numeric(b):
		defer func(opening bool) { d.opening = opening }(d.opening)
		d.opening = d.opening && hopeful
		return d.test(term.New("=", a, b))
	}
	return false
}

// resolve derives an atom from a fact or by a clause, and then the rest.
func (d *deriver) resolve(sub subgoal, rest []subgoal, found func() bool) bool {
	pred, start, matched := d.program.Of(sub.atom), d.here(), false
	for _, f := range d.facts[pred] {
		if !d.meet(sub.atom, f) {
			continue
		}
		exact := len(d.open) == start.open
		if d.run(rest, found) {
			return true
		}
		d.undo(start)
		if exact && d.known(sub.atom) {
			return false
		}
		matched = true
	}
	if !pred.Recursive() {
		return d.byClauses(sub, rest, found)
	}
	if matched && d.inputsKnown(sub.atom) {
		return false
	}
	d.demand(sub.atom)
	if d.byClauses(sub, rest, found) {
		return true
	}
	d.stall()
	if d.leaving {
		d.left = append(d.left, sub.atom)
		return d.run(rest, found)
	}
	return sub.premise && d.known(sub.atom) && d.grant(sub.atom) && d.run(rest, found)
}

func (d *deriver) byClauses(sub subgoal, rest []subgoal, found func() bool) bool {
	pred, start, room := d.program.Of(sub.atom), d.here(), sub.room
	guided := d.guided(sub.atom)
	switch {
	case !pred.Recursive():
	case guided:
		room--
	case (d.loops(pred) || !callsItself(pred)) && d.inputsKnown(sub.atom) && (!d.leaving || sub.room == deriveRoom):
		room -= unguidedRoom
	default:
		room = -1
	}
	for _, c := range pred.Candidates(&d.u, sub.atom) {
		if recurses, _ := pred.Recursion(c); recurses && room < 0 || d.steps < 0 {
			continue
		}
		head := term.Shift(c.Head, d.next)
		if guided || !pred.Recursive() {
			d.block(sub.atom, head)
		}
		todo := d.enter(c, room)
		if d.unify(sub.atom, head, true) && d.run(append(todo, rest...), found) {
			return true
		}
		d.undo(start)
	}
	return false
}

// enter adds a fold with a new instance of c, and returns its body.
func (d *deriver) enter(c *program.Clause, room int) (body []subgoal) {
	shift := d.next
	d.next += c.Span
	f := eval.Fold{Clause: c, Head: c.Head, Premises: c.Body}.Map(func(t term.Term) term.Term { return term.Shift(t, shift) })
	d.folds = append(d.folds, f)
	for _, atom := range f.Premises {
		if !isEquation(atom) {
			body = append(body, subgoal{atom: atom, room: room})
		}
	}
	return body
}

// guided reports whether atom has a constructor where its recursion takes one apart, or is
// a computation on numbers that are given.
func (d *deriver) guided(atom term.Term) bool {
	pred := d.program.Of(atom)
	for i, arg := range term.Args(atom) {
		if !terms.IsVar(arg) && pred.DescendsOn(i) {
			return true
		}
	}
	return pred.Recursive() && d.inputsKnown(atom) && len(d.unknowns(atom)) == len(terms.Variables(atom))
}

func (d *deriver) demand(atom term.Term) {
	if !d.demanding || len(d.demands) == maxDemands || len(d.unknowns(atom)) == d.program.Of(atom).Arity {
		return
	}
	if !slices.ContainsFunc(d.demands, func(other term.Term) bool { return term.Equal(d.fill(other), d.fill(atom)) }) {
		d.demands = append(d.demands, atom)
	}
}

// block notes the universal variables of atom at which the head of a clause has a constructor.
func (d *deriver) block(atom, head term.Term) {
	if x, ok := atom.(*term.Compound); ok {
		if y, ok := term.As(head, x.Name(), x.Arity()); ok {
			for i, arg := range x.All() {
				d.block(arg, y.Arg(i))
			}
		}
	} else if d.demanding && terms.IsVar(atom) && d.known(atom) && !terms.IsVar(head) && !d.theory.numeric(atom) && !among(d.blocked, atom) {
		d.blocked = append(d.blocked, atom)
	}
}

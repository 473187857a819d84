package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A goal with given literals unfolds at once what comes to an end, and the rest one fact at a time.

// counts reports whether unfolding f is to be a counted step.
func (s *search) counts(f fact) bool { return f.counted && s.program.Of(f.atom).Recursive() }

// unfoldables are the first facts of each kind that can be unfolded without end coming of it, or -1.
type unfoldables struct {
	forced int // it has at most one case
	helper int // it is not recursive
	guided int // an argument that it takes apart has a constructor for every case
	anchor int // likewise, but a hypothesis may yet apply to it
}

func (s *search) unfoldables(g *goal) unfoldables {
	u := unfoldables{-1, -1, -1, -1}
	first := func(kind *int, i int) {
		if *kind < 0 {
			*kind = i
		}
	}
	for i, f := range g.facts {
		if f.spent || transform.Given(f.atom) {
			continue
		}
		pred := s.program.Of(f.atom)
		n, ready := s.cases(f.atom, g.span)
		switch {
		case n == 0 || n == 1 && !pred.Recursive():
			u.forced = i
			return u
		case !pred.Recursive():
			if n <= maxHelper && (f.derived && !f.used && pred.Defined != nil || !s.takesApart(f.atom, g.span)) {
				first(&u.helper, i)
			}
		case g.fuel <= 0:
		case s.isWaypoint(pred):
			first(&u.guided, i)
		case !ready || n > 1 && !s.isGuided(f.atom, g.span):
		case s.mayAnchor(f):
			first(&u.anchor, i)
		case n == 1:
			u.forced = i
			return u
		default:
			first(&u.guided, i)
		}
	}
	return u
}

func callsItself(pred *program.Predicate) bool { return slices.Contains(pred.Callees, pred) }

// isWaypoint reports whether pred is only on the way round the recursion of another.
func (s *search) isWaypoint(pred *program.Predicate) bool {
	pivot := pred.Component.Members[0]
	if c := s.top(); c.driver >= 0 && s.program.Of(c.driverAtom()).Component == pred.Component {
		pivot = s.program.Of(c.driverAtom())
	}
	return pred != pivot && !callsItself(pred)
}

// takesApart reports whether some case of atom gives a constructor to a variable of an input.
func (s *search) takesApart(atom term.Term, span int) bool {
	var u term.Unifier
	pred, args := s.program.Of(atom), term.Args(atom)
	if last := len(args) - 1; last > 0 && terms.IsVar(args[last]) && slices.ContainsFunc(args, isCompound) {
		args = args[:last] // most likely a result, though not the only one
	}
	for range pred.Resolve(nil, &u, atom, span) {
		for i, arg := range args {
			if term.Size(u.Apply(arg)) > term.Size(arg) && !s.outputs(pred)[i] {
				return true
			}
		}
	}
	return false
}

// isGuided reports whether no case of atom adds to any argument that is taken apart in its recursion, other than an output.
func (s *search) isGuided(atom term.Term, span int) bool {
	var u term.Unifier
	pred := s.program.Of(atom)
	fixed := make([]bool, pred.Arity)
	for i := range fixed {
		fixed[i] = pred.DescendsOn(i) && !terms.IsVar(argument(atom, i))
	}
	for range pred.Resolve(nil, &u, atom, span) {
		for i, arg := range term.Args(atom) {
			grows := term.Size(u.Apply(arg)) > term.Size(arg)
			if grows && pred.DescendsOn(i) && !s.outputs(pred)[i] {
				return false
			}
			fixed[i] = fixed[i] && !grows
		}
	}
	return slices.Contains(fixed, true)
}

// decided returns a recursion on numbers of which the constraints leave at most one case, or -1.
func (d *deriver) decided() int {
	for i, f := range d.goal.facts {
		pred := d.program.Of(f.atom)
		if f.spent || !pred.Recursive() || !d.loops(pred) || pred.Name == transform.Natural || d.goal.fuel <= 0 {
			continue
		}
		if (f.splits < d.unguidedLeft() || d.pinned(f.atom)) && d.viable(f.atom) <= 1 {
			return i
		}
	}
	return -1
}

// unguidedLeft returns how many unfoldings in a row a recursion on numbers may have.
func (d *deriver) unguidedLeft() int {
	if d.goal.glancing {
		return 1
	}
	return min(maxUnguided, 2+d.top().depth)
}

// pinned reports whether the constraints leave only one value for each input of atom.
func (d *deriver) pinned(atom term.Term) bool {
	inputs, _ := d.flowOf(atom)
	return !slices.ContainsFunc(terms.Variables(inputs...), func(v term.Term) bool { return d.theory.only(v.(term.Var)) == nil })
}

// viable counts the clauses for atom that no constraint of theirs rules out by itself.
func (d *deriver) viable(atom term.Term) (n int) {
	var u term.Unifier
	for c := range d.program.Of(atom).Resolve(nil, &u, atom, d.base) {
		var conditions []term.Term
		for _, v := range terms.Variables(atom) {
			if value := u.Apply(v); value != v && d.theory.numeric(v) {
				conditions = append(conditions, term.New("=", v, value))
			}
		}
		for _, call := range c.Calls {
			conditions = append(conditions, u.Apply(term.Shift(call.Term, d.base)))
		}
		if !slices.ContainsFunc(conditions, d.refutes) {
			n++
		}
	}
	return n
}

// refutes reports whether a literal is plainly false in the goal.
func (d *deriver) refutes(literal term.Term) bool {
	switch atom, negated := transform.AtomOf(literal); {
	case !d.known(literal):
		return false
	case isConstraint(literal):
		return d.theory.entails(transform.Negate(literal)).follows
	case negated:
		return d.derive(atom, manner{}, func() bool { return true })
	}
	return d.goal.find(transform.Negate(literal)) >= 0
}

// unguided unfolds a fact in a way that could be repeated for ever. The step is not counted
// while a hypothesis may yet apply to the fact itself.
func (s *search) unguided(g *goal, i int, rest func(*goal) *proofTree) *proofTree {
	marked := g.clone()
	marked.facts[i].splits++
	return s.expand(marked, i, s.counts(g.facts[i]) && !s.mayAnchor(g.facts[i]), rest)
}

// likeliest returns the fact whose cases are most likely to say something new, or -1.
func (d *deriver) likeliest() int {
	best, least := -1, 0
	for i, f := range d.goal.facts {
		pred := d.program.Of(f.atom)
		if f.spent || pred.Given != program.Ordinary || pred.Name == transform.Natural {
			continue
		}
		cost := 8 + 5*f.splits
		if _, ready := d.cases(f.atom, d.goal.span); ready && pred.Recursive() {
			cost -= 3
		}
		for at, arg := range term.Args(f.atom) {
			if slices.ContainsFunc(d.blocked, func(v term.Term) bool { return terms.Contains(arg, v) }) && (pred.DescendsOn(at) || !pred.Recursive()) {
				cost -= 6
				break
			}
		}
		if f.guessed {
			cost += 2
		}
		if d.loops(pred) && !f.counted {
			cost--
		}
		if f.counted && !d.loops(pred) {
			cost--
		}
		if best < 0 || cost < least {
			best, least = i, cost
		}
	}
	return best
}

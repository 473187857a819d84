package tidy

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

const (
	// room is divided among the cases of each unfolding, so that they cannot multiply out.
	room = 32
	// helperCost is how much more room it takes to unfold what leads to no recursion.
	helperCost = 4
	// maxFacts ends the unfolding of a long computation.
	maxFacts = 400
	// symbolTime is about how many nanoseconds unfolding takes for a symbol.
	symbolTime = 100
)

// A tree is the unfolding of the body of a clause. It numbers the facts as the kernel does.
type tree struct {
	root   transform.Clause
	top    *node
	leaves []*leaf
	edited bool // the leaves are not the clauses that it started from
}

// A node is a leaf, or unfolds a fact and has a case for each clause that unifies. A given literal is false.
type node struct {
	leaf  *leaf
	fact  int
	cases []*node
}

// A leaf is a clause of the view, with the original names.
type leaf struct {
	transform.Clause
	facts  []int       // the position of each literal
	number int         // among the leaves of its tree
	atoms  []term.Term // all the facts, before the clause was renumbered
	steps  []step
	left   []int // the facts that are not unfolded
}

// A step has unfolded a fact with a clause, whose body became the facts from the first on.
type step struct {
	fact, first int
	clause      *program.Clause
}

type unfolder struct {
	program    *program.Program
	meter      *budget.Meter
	guards     program.Set
	dropping   bool
	recursions map[*program.Predicate]bool
	sites      map[term.Functor]int // how many literals call each predicate

	*tree
	term.Unifier
}

func (u *unfolder) count(body []term.Term) {
	for _, literal := range body {
		u.sites[terms.Callee(literal)]++
	}
}

// A path has the facts of a goal, with nil for those that are unfolded, and variables below span.
type path struct {
	facts      []term.Term
	atoms      []term.Term // with those too
	steps      []step
	span, room int
}

// unfold starts with the first fact if c stands for the definition of that.
func (u *unfolder) unfold(c transform.Clause, definition bool) *tree {
	u.tree = &tree{root: c}
	start := path{c.Body, c.Body, nil, terms.Span(terms.Atoms(c)), room}
	if definition {
		start.room *= max(1, len(u.program.Of(c.Head).Clauses))
		u.top = u.fork(start, 0)
	} else {
		u.top = u.follow(start)
	}
	return u.tree
}

func (u *unfolder) follow(p path) *node {
	at := u.choose(p)
	if at < 0 {
		return &node{leaf: u.finish(p)}
	}
	u.edited = true
	return u.fork(p, at)
}

func (u *unfolder) fork(p path, at int) *node {
	n, atom := &node{fact: at}, p.facts[at]
	if transform.Given(atom) {
		return n
	}
	share := p.room / max(1, u.matches(atom, p.span))
	for c := range u.program.Of(atom).Resolve(nil, &u.Unifier, atom, p.span) {
		next := path{slices.Clone(p.facts), slices.Clip(p.atoms), append(slices.Clip(p.steps), step{at, len(p.facts), c}), p.span + c.Span, share}
		next.facts[at] = nil
		for _, literal := range c.Body {
			next.facts = append(next.facts, term.Shift(literal, p.span))
		}
		next.atoms = append(next.atoms, next.facts[len(p.facts):]...)
		n.cases = append(n.cases, u.follow(next))
	}
	return n
}

func (u *unfolder) matches(atom term.Term, span int) (n int) {
	for c := range u.program.Of(atom).Resolve(nil, &u.Unifier, atom, span) {
		n++
		u.meter.Spend(c.Size * symbolTime)
	}
	return n
}

// choose returns the fact to unfold, or one that is plainly false, or -1. One with at most one case comes first.
func (u *unfolder) choose(p path) int {
	choice := -1
	for at, literal := range p.facts {
		if literal == nil {
			continue
		}
		pred := u.program.Of(literal)
		if pred.Given != program.Ordinary {
			if holds, decided := decide(u.Apply(literal)); decided && !holds {
				return at
			}
			continue
		}
		if pred.Functor == terms.Equals {
			return at
		}
		// A predicate with one caller is on no cycle of such predicates, if a query leads to it.
		single := u.sites[pred.Functor] == 1
		if pred.Recursive() && !single && !pred.Link() || len(p.facts) > maxFacts || u.meter.Err() != nil {
			continue
		}
		switch n := u.matches(literal, p.span); {
		case n <= 1:
			return at
		case choice >= 0:
		case single && n <= p.room && u.recurs(pred), n*helperCost <= p.room && u.isHelper(literal, p):
			choice = at
		}
	}
	return choice
}

// decide is [transform.Evaluate] for disequalities too.
func decide(literal term.Term) (holds, decided bool) {
	atom, negated := transform.AtomOf(literal)
	if !negated || !isEquation(atom) {
		return transform.Evaluate(literal)
	}
	sides := term.Args(atom)
	unifies := new(term.Unifier).Unify(sides[0], sides[1])
	return !unifies, !unifies || term.Equal(sides[0], sides[1])
}

// isHelper reports whether an atom only stands for Boolean structure, as the guard of a
// variable does that is said to differ from a constant.
func (u *unfolder) isHelper(atom term.Term, p path) bool {
	pred := u.program.Of(atom)
	if !u.guards[pred.Functor] {
		return !u.recurs(pred) && !pred.Definite()
	}
	return slices.ContainsFunc(p.facts, func(literal term.Term) bool {
		return literal != nil && u.program.Of(literal).Negates == u.program.Predicate(terms.Equals) &&
			terms.Contains(u.Apply(literal), u.Apply(term.Args(atom)[0]))
	})
}

// recurs reports whether pred leads to a recursion. A mere table is best left as it is.
func (u *unfolder) recurs(pred *program.Predicate) bool {
	recurs, known := u.recursions[pred]
	if !known {
		recurs = !u.guards[pred.Functor] && (pred.Recursive() || slices.ContainsFunc(pred.Callees, u.recurs))
		u.recursions[pred] = recurs
	}
	return recurs
}

func (u *unfolder) finish(p path) *leaf {
	var compared []term.Term
	for _, literal := range p.facts {
		if literal != nil && u.compares(literal) {
			compared = append(compared, terms.Variables(u.Apply(literal))...)
		}
	}
	l := &leaf{Clause: transform.Clause{Head: u.Apply(u.root.Head)}, number: len(u.leaves), steps: p.steps}
	for _, atom := range p.atoms {
		l.atoms = append(l.atoms, u.Apply(atom))
	}
	for at, literal := range p.facts {
		if literal == nil {
			continue
		}
		literal = u.Apply(literal)
		u.meter.Spend(term.Size(literal) * symbolTime)
		l.left = append(l.left, at)
		holds, decided := decide(literal)
		isGuard := u.isGuard(literal) && (u.program.Of(literal).Recursive() || !slices.Contains(compared, term.Args(literal)[0]))
		if holds && decided || u.dropping && isGuard || slices.ContainsFunc(l.Body, func(t term.Term) bool { return term.Equal(t, literal) }) {
			u.edited = true
			continue
		}
		l.Body, l.facts = append(l.Body, literal), append(l.facts, at)
	}
	l.Clause = terms.Renumbered(l.Clause)
	u.leaves = append(u.leaves, l)
	return l
}

func (u *unfolder) isGuard(literal term.Term) bool {
	pred := u.program.Of(literal)
	return pred.Given == program.Integer || pred.Given == program.Rational || u.guards[pred.Functor]
}

// compares reports whether a literal may need the guards of its variables. A helper has none of its own.
func (u *unfolder) compares(literal term.Term) bool {
	pred := u.program.Of(literal)
	return !u.isGuard(literal) && !pred.Definite() && (pred.Given != program.Ordinary || !pred.Recursive())
}

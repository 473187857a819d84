package optimize

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/verbatim"
)

// A query that ends in the source, run left to right to its last answer, must end
// in the result. Unfolding an atom in place keeps that, wherever the atom stands,
// because a call that ends still does when it is more instantiated. Three things
// do not keep it, and each has its condition:
//
//   - An atom that moves to the left runs where those it passes might have failed.
//     It must be sure to end there, whatever the query ([source.ends]).
//   - A loop of definitions that only ever unfold later atoms never gets to run the
//     first, which might have failed ([abstraction.stalls]).
//   - A tabled call may end only because it meets a variant of itself, which an
//     instance of it need not. So nothing moves or binds a variable past a call
//     that leads to a table ([source.shields]).
//
// An atom is sure to end if it recurses on a structure whose shape is known, such
// as a list that an earlier atom has walked to its end.

// maxAnalysis bounds the steps that go into showing that atoms end, or raise no error.
// Past it, none that needs that is moved.
const maxAnalysis = 5_000_000

// A norm measures a term by the constructors along some slots: a list by its length,
// say. A term is rigid if no variable lies along them, so that no binding can change its measure.
type norm struct {
	*source
	slots     map[slot]bool
	summaries map[*predicate]*summary
}

// A summary says, of each argument of a predicate,
type summary struct {
	closes []bool // that it is rigid in every answer
	bounds []bool // that a call ends if it is rigid
}

// ends reports whether the atoms, in turn, are sure to end, with no effect, once all those before have succeeded.
func (s *source) ends(atoms, before []term.Term) bool {
	for i, atom := range atoms {
		if s.nature(atom) > verbatim.Arithmetic {
			return false
		}
		if !s.loops(atom) {
			continue
		}
		n, rigid := s.normOf(s.of(atom)), variables{}
		for _, earlier := range slices.Concat(before, atoms[:i]) {
			n.learn(rigid, earlier)
		}
		if !n.bounded(atom, rigid.cover(n)) {
			return false
		}
	}
	return true
}

// normOf returns the norm along which a predicate and its partners in recursion go.
func (s *source) normOf(own *predicate) *norm {
	if s.norms[own.component] == nil {
		n := &norm{s, map[slot]bool{}, map[*predicate]*summary{}}
		for _, member := range s.members[own.component] {
			maps.Copy(n.slots, member.spine)
		}
		s.norms[own.component] = n
	}
	return s.norms[own.component]
}

// variables is a set of those that stand for rigid terms.
type variables map[term.Var]bool

// cover returns the test that a term is rigid, given that the variables are.
func (rigid variables) cover(n *norm) func(term.Term) bool {
	return func(t term.Term) bool {
		return !slices.ContainsFunc(n.parts(t), func(part term.Term) bool {
			v, free := part.(term.Var)
			return free && !rigid[v]
		})
	}
}

// add notes that t is rigid.
func (rigid variables) add(n *norm, t term.Term) {
	for _, part := range n.parts(t) {
		if v, free := part.(term.Var); free {
			rigid[v] = true
		}
	}
}

// parts returns t and then its subterms along the slots, whose measures are less.
func (n *norm) parts(t term.Term) []term.Term {
	parts := []term.Term{t}
	for i := 0; i < len(parts); i++ {
		for j, arg := range term.Args(parts[i]) {
			if n.slots[slot{terms.Functor(parts[i]), j}] {
				parts = append(parts, arg)
			}
		}
	}
	n.analysis.Spend(len(parts))
	return parts
}

// learn adds the variables that are rigid once atom has succeeded.
func (n *norm) learn(rigid variables, atom term.Term) {
	closes := n.summary(n.of(atom)).closes
	for i, arg := range term.Args(atom) {
		if closes[i] {
			rigid.add(n, arg)
		}
	}
}

// bounded reports whether atom has an argument that bounds it and passes a test.
func (n *norm) bounded(atom term.Term, test func(arg term.Term) bool) bool {
	bounds := n.summary(n.of(atom)).bounds
	for i, arg := range term.Args(atom) {
		if bounds[i] && test(arg) {
			return true
		}
	}
	return false
}

// summary finds the summaries of a whole component as greatest fixpoints. That is
// sound for closes by induction on an answer's derivation, and for bounds because
// each call within the component must have a smaller measure.
func (n *norm) summary(own *predicate) *summary {
	if known := n.summaries[own]; known != nil {
		return known
	}
	if own.Functor == goalPredicate {
		return &summary{make([]bool, own.Arity), make([]bool, own.Arity)}
	}
	members := n.members[own.component]
	for _, member := range members {
		all := slices.Repeat([]bool{true}, len(member.inductive))
		n.summaries[member] = &summary{all, slices.Clone(all)}
	}
	n.weaken(members, func(s *summary) []bool { return s.closes }, n.closes)
	n.weaken(members, func(s *summary) []bool { return s.bounds }, n.bounds)
	return n.summaries[own]
}

// weaken withdraws claims about arguments until every clause bears out those that are left.
func (n *norm) weaken(members []*predicate, claims func(*summary) []bool, holds func(c transform.Clause, arg int) bool) {
	for changed := true; changed; {
		changed = false
		for _, member := range members {
			claimed := claims(n.summaries[member])
			for arg := range claimed {
				fails := func(c *program.Clause) bool { return n.analysis.Spend(c.Size) != nil || !holds(c.Clause, arg) }
				if claimed[arg] && slices.ContainsFunc(member.Clauses, fails) {
					claimed[arg], changed = false, true
				}
			}
		}
	}
}

// closes reports whether an argument of c's head is rigid once its body has succeeded.
func (n *norm) closes(c transform.Clause, arg int) bool {
	c = withLeadingEquationsSolved(c)
	rigid := variables{}
	for _, atom := range c.Body {
		n.learn(rigid, atom)
	}
	return rigid.cover(n)(term.Args(c.Head)[arg])
}

// bounds reports whether c's body ends if an argument of its head is rigid.
func (n *norm) bounds(c transform.Clause, arg int) bool {
	c = withLeadingEquationsSolved(c)
	measured, rigid := term.Args(c.Head)[arg], variables{}
	rigid.add(n, measured)
	smaller := func(t term.Term) bool {
		return slices.ContainsFunc(n.parts(measured)[1:], func(part term.Term) bool { return term.Equal(part, t) })
	}
	for _, atom := range c.Body {
		test := rigid.cover(n)
		if n.of(atom).component == n.of(c.Head).component {
			test = smaller
		}
		if n.analysis.Err() != nil || n.loops(atom) && !n.bounded(atom, test) {
			return false
		}
		n.learn(rigid, atom)
	}
	return true
}

// withLeadingEquationsSolved moves the equations that begin c's body into its head.
func withLeadingEquationsSolved(c transform.Clause) transform.Clause {
	var u term.Unifier
	body := c.Body
	for len(body) > 0 {
		sides, ok := term.As(body[0], "=", 2)
		if !ok || !u.Unify(sides.Arg(0), sides.Arg(1)) {
			break
		}
		body = body[1:]
	}
	solved := transform.Clause{Head: u.Apply(c.Head)}
	for _, atom := range body {
		solved.Body = append(solved.Body, u.Apply(atom))
	}
	if size(solved) > max(maxSymbols, size(c)) {
		return c
	}
	return solved
}

// stalls reports whether calling a definition of pattern, which unfolds the selected
// atom first, could close a loop in which no first atom is ever unfolded. It cannot
// if the conjunctions get smaller for as long as that goes on.
func (a abstraction) stalls(pattern []term.Term, selected int) bool {
	return a.parent != nil && a.parent.selected > 0 && selected > 0 &&
		term.Size(term.List(pattern...)) >= term.Size(term.List(a.parent.Body...))
}

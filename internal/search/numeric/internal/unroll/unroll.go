// Package unroll looks for a derivation of a query, by bounded model checking.
//
// A derivation is a tree, and has one atom at each position. So the solver gets a node for
// each predicate that may stand at a position, which the rules of all the nodes above share:
// linear clauses give a chain. A node that has no rules yet is assumed to be unused, and is
// expanded once a core blames that. Every derivation that is still too large has a node in
// each core, so it is found in the end.
package unroll

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
)

// ErrExhausted says that there is no derivation, or none that would fit in memory.
var ErrExhausted = errors.New("there is nothing more to unroll")

const (
	// maxSymbols bounds what the solver is given, which takes about a kilobyte for each.
	maxSymbols = 400_000
	// symbolTime is about how many nanoseconds it takes to copy a symbol of a rule, and to make room for it.
	symbolTime = 1000
	// eagerness is the part of all the nodes that a round expands at least, so that deep derivations take few rounds.
	eagerness = 8
)

// A Search works on some queries at once.
type Search struct {
	solver   *solver.Solver
	numbers  []bool // for each variable, whether it is sure to be one
	roots    []*node
	frontier []*node
	expanded int
	symbols  int
}

// A position is a place in a derivation.
type position struct {
	nodes    []*node
	premises []*position
}

// A node is an atom that is true if it is used.
type node struct {
	*position
	pred     *horn.Predicate
	atom     term.Term
	used     solver.Lit
	expanded bool
	ways     []way
}

// A way is a copy of a rule, which derives its node if it is taken.
type way struct {
	horn.Instance // over the solver's variables
	taken         solver.Lit
	premises      []*node
}

// New returns a search for a derivation of one of some queries.
func New(m *budget.Meter, options solver.Options, queries ...*horn.Predicate) *Search {
	s, top := &Search{solver: solver.New(m, options)}, new(position)
	var some []solver.Lit
	for _, query := range queries {
		if query.Shape != nil {
			root := s.node(top, query)
			s.roots, some = append(s.roots, root), append(some, root.used)
		}
	}
	s.solver.Add(some...)
	return s
}

// Run returns a derivation, each instance after those of its premises. It is a wrong one only
// where the solver is in doubt. If the meter stops it, it can be called again.
func (s *Search) Run(m *budget.Meter) ([]horn.Instance, error) {
	s.solver.Within(m)
	for s.symbols < maxSymbols {
		var unused []solver.Lit
		for _, n := range s.frontier {
			unused = append(unused, n.used.Not())
		}
		result, err := s.solver.Check(unused...)
		if err != nil {
			return nil, err
		}
		if result != solver.Unsat {
			return s.derivation(nil, s.roots[slices.IndexFunc(s.roots, func(n *node) bool { return s.solver.Holds(n.used) })]), nil
		}
		blamed := map[solver.Lit]bool{}
		for _, l := range s.solver.Core() {
			blamed[l.Not()] = true
		}
		if len(blamed) == 0 {
			break
		}
		before := s.symbols
		s.deepen(blamed)
		if err := m.Spend(symbolTime * (s.symbols - before)); err != nil {
			return nil, err
		}
	}
	return nil, ErrExhausted
}

// deepen expands the nodes that are blamed, and some of the new ones.
func (s *Search) deepen(blamed map[solver.Lit]bool) {
	old, least := len(s.frontier), s.expanded+s.expanded/eagerness
	for i := 0; i < len(s.frontier) && s.symbols < maxSymbols; i++ {
		if n := s.frontier[i]; blamed[n.used] || i >= old && s.expanded < least {
			s.expand(n)
		}
	}
	s.frontier = slices.DeleteFunc(s.frontier, func(n *node) bool { return n.expanded })
}

// node returns that of a predicate at a position.
func (s *Search) node(at *position, pred *horn.Predicate) *node {
	if i := slices.IndexFunc(at.nodes, func(n *node) bool { return n.pred == pred }); i >= 0 {
		return at.nodes[i]
	}
	n := &node{position: at, pred: pred, atom: s.skeleton(pred.Shape), used: s.solver.Fresh()}
	at.nodes, s.frontier = append(at.nodes, n), append(s.frontier, n)
	return n
}

func (s *Search) skeleton(of *shape.Shape) term.Term {
	if of.Options() == 1 && len(of.Cases) == 1 {
		return of.Cases[0].Term(func(i int) term.Term { return s.skeleton(of.Cases[0].Args[i]) })
	}
	return s.fresh(of.Numeric())
}

// fresh returns a new variable. Its guard holds whether or not it is used, since a sure guard is quicker.
func (s *Search) fresh(sort shape.Sort) term.Term {
	v := term.Var(len(s.numbers))
	s.numbers = append(s.numbers, sort != shape.NoNumber)
	if sort != shape.NoNumber {
		s.solver.Assert(sort.Guard(v))
	}
	return v
}

func (s *Search) expand(n *node) {
	n.expanded = true
	s.expanded++
	clause := []solver.Lit{n.used.Not()}
	for _, rule := range n.pred.Rules {
		w := s.copy(n, rule)
		n.ways, clause = append(n.ways, w), append(clause, w.taken)
	}
	s.solver.Add(clause...)
}

// copy gives the solver a rule of a node. Where it can, it uses the variables of the atoms as they are.
func (s *Search) copy(n *node, rule *horn.Rule) way {
	w := way{Instance: horn.Instance{Rule: rule, Values: make(term.Subst, rule.Span)}, taken: s.solver.Fresh()}
	equations := match(nil, w.Values, rule.Head.Term, n.atom)
	for i, call := range rule.Calls {
		if i == len(n.position.premises) {
			n.position.premises = append(n.position.premises, new(position))
		}
		premise := s.node(n.position.premises[i], call.Pred)
		w.premises, equations = append(w.premises, premise), match(equations, w.Values, call.Term, premise.atom)
		s.solver.Add(w.taken.Not(), premise.used)
	}
	for v, sort := range rule.Sorts() {
		if w.Values[v] == nil {
			w.Values[v] = s.fresh(sort)
		}
	}
	require := func(literal term.Term) {
		s.symbols += term.Size(literal)
		s.solver.Add(w.taken.Not(), s.solver.Lit(literal))
	}
	for _, e := range equations {
		require(s.equation(e.part, w.Values.Apply(e.pattern)))
	}
	for _, literal := range rule.Literals {
		require(w.Values.Apply(literal))
	}
	s.symbols += 1 + rule.Span + len(rule.Calls)
	return w
}

// An equation says that a part of an atom is an instance of a part of a rule.
type equation struct{ pattern, part term.Term }

// match gives the variables of a pattern the parts of t in their places, and appends the equations that are left.
func match(equations []equation, values term.Subst, pattern, t term.Term) []equation {
	if v, ok := pattern.(term.Var); ok && values[v] == nil {
		values[v] = t
		return equations
	}
	if c, ok := pattern.(*term.Compound); ok {
		if d, ok := term.As(t, c.Name(), c.Arity()); ok {
			for i, arg := range c.All() {
				equations = match(equations, values, arg, d.Arg(i))
			}
			return equations
		}
	}
	if term.Ground(t) && term.Equal(pattern, t) {
		return equations
	}
	return append(equations, equation{pattern, t})
}

func (s *Search) equation(a, b term.Term) term.Term {
	if s.isNumber(a) && s.isNumber(b) {
		return term.New(transform.SameValue, a, b)
	}
	return term.New("=", a, b)
}

func (s *Search) isNumber(t term.Term) bool {
	if v, ok := t.(term.Var); ok {
		return s.numbers[v]
	}
	return shape.Rational.Has(t)
}

// derivation appends the instances by which the model derives a node.
func (s *Search) derivation(instances []horn.Instance, n *node) []horn.Instance {
	w := n.ways[slices.IndexFunc(n.ways, func(w way) bool { return s.solver.Holds(w.taken) })]
	for _, premise := range w.premises {
		instances = s.derivation(instances, premise)
	}
	values := make(term.Subst, len(w.Values))
	for v, t := range w.Values {
		values[v] = s.solver.Value(t)
	}
	return append(instances, horn.Instance{Rule: w.Rule, Values: values})
}

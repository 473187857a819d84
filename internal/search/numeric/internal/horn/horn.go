// Package horn turns the clauses beneath a query into constrained Horn clauses.
//
// The unknowns are enough predicates to cut every recursion, and those whose inlining would
// multiply the rules out (cut.go). A rule of one is a path through its clauses and their
// helpers (unfold.go), on which only calls of unknowns are left, and literals that the
// solver understands. Each unknown has a shape that contains all its
// true atoms (infer.go). Rules depend on shapes, since a shape prunes paths and may
// fix the length of a list, so the two are computed together as a least fixed point.
package horn

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/transform"
)

// ErrTooLarge says that unfolding gives too many rules.
var ErrTooLarge = errors.New("the clauses have too many paths")

// A System holds the unknowns of a program, which all its queries share.
type System struct {
	Program  *program.Program
	unknowns map[*program.Predicate]*Predicate
	outlines map[*program.Predicate]*outline
	kept     map[*program.Predicate]bool
	closed   map[*program.Predicate]bool
	recurses map[*program.Predicate]bool
}

// A Predicate is an unknown, or a query, which is true if its claim is false.
type Predicate struct {
	Source *program.Predicate // nil for a query
	Shape  *shape.Shape
	Rules  []*Rule // those with fewer calls first
	Plan   *Plan   // for an atom of Source, or for the body of a query

	query            transform.Clause
	callers, callees []*Predicate // on any path, even one that is impossible
	stale            bool
}

// A Rule says that its head is true if its calls and literals are. Its variables are below Span.
type Rule struct {
	Head     Atom
	Calls    []Atom
	Literals []term.Term
	Span     int
	// Of a rule of a query, Bindings has the values of the claim's variables.
	Bindings term.Subst
	// Folds has the clauses that were unfolded, each before those that give its premises.
	Folds []eval.Fold
}

// An Instance is a rule with a ground term for each of its variables.
type Instance struct {
	Rule   *Rule
	Values term.Subst
}

// An Atom is a call of a predicate.
type Atom struct {
	Pred *Predicate
	Term term.Term
}

// New returns a system that has no unknowns yet.
func New(p *program.Program) *System {
	return &System{
		Program: p, unknowns: map[*program.Predicate]*Predicate{}, outlines: map[*program.Predicate]*outline{},
		kept: map[*program.Predicate]bool{}, closed: map[*program.Predicate]bool{}, recurses: map[*program.Predicate]bool{},
	}
}

// Query returns the predicate of a claim. After an error the system is as it was.
func (s *System) Query(m *budget.Meter, claim transform.Clause) (*Predicate, error) {
	s.cut(claim)
	c := compiler{System: s, meter: m}
	query := &Predicate{query: claim, stale: true}
	c.added = []*Predicate{query}
	if err := c.compile(); err != nil {
		for _, p := range c.added {
			delete(s.unknowns, p.Source)
		}
		return nil, err
	}
	return query, nil
}

// Reachable returns p and the unknowns that it leads to, breadth first.
func (p *Predicate) Reachable() []*Predicate {
	found, seen := []*Predicate{p}, map[*Predicate]bool{p: true}
	for i := 0; i < len(found); i++ {
		for _, callee := range found[i].callees {
			if !seen[callee] {
				found, seen[callee] = append(found, callee), true
			}
		}
	}
	return found
}

// A compiler adds the unknowns of one query. Those of earlier queries never change.
type compiler struct {
	*System
	meter *budget.Meter
	added []*Predicate
}

// compile takes the newest stale predicate first, which is likeliest to call no other.
func (c *compiler) compile() error {
	for i := 0; i >= 0; i = c.lastStale() {
		p := c.added[i]
		p.stale = false
		if err := c.unfold(p); err != nil {
			return err
		}
	}
	return c.Program.Err()
}

// grow adds to the shape of p at once, so that its later clauses need not wait for the next pass.
func (p *Predicate) grow(s *shape.Shape) {
	if s = shape.Join(p.Shape, s); s != p.Shape {
		p.Shape = s
		for _, caller := range p.callers {
			caller.stale = true
		}
	}
}

func (c *compiler) lastStale() int {
	for i, p := range slices.Backward(c.added) {
		if p.stale {
			return i
		}
	}
	return -1
}

// unknown returns the unknown for a predicate that caller calls.
func (c *compiler) unknown(source *program.Predicate, caller *Predicate) *Predicate {
	p := c.unknowns[source]
	if p == nil {
		p = &Predicate{Source: source, stale: true}
		c.unknowns[source], c.added = p, append(c.added, p)
	}
	if !slices.Contains(p.callers, caller) {
		p.callers, caller.callees = append(p.callers, caller), append(caller.callees, p)
	}
	return p
}

// Closed reports whether the unfolding of a literal ends, and so leads to no unknown.
// It does not look beneath a negation, which is the solver's to understand.
func (s *System) Closed(literal term.Term) bool {
	p := s.Program.Of(literal)
	return isConstraint(p) || (!p.Recursive() || p.Exhausts(literal)) && s.callsClosed(p)
}

func (s *System) callsClosed(p *program.Predicate) bool {
	closed, known := s.closed[p]
	if !known {
		closed = !slices.ContainsFunc(p.Clauses, func(c *program.Clause) bool {
			return slices.ContainsFunc(c.Calls, func(a program.Atom) bool { return a.Pred != p && !s.Closed(a.Term) })
		})
		s.closed[p] = closed
	}
	return closed
}

// Recurses reports whether a predicate is recursive, or calls or negates one that is. Constraints do not count.
func (s *System) Recurses(p *program.Predicate) bool {
	recurses, known := s.recurses[p]
	if !known {
		recurses = p.Recursive() || slices.ContainsFunc(p.Callees, func(callee *program.Predicate) bool { return !isConstraint(callee) && s.Recurses(callee) })
		s.recurses[p] = recurses
	}
	return recurses
}

// Package flow indexes a system's clauses and works out how their recursion
// consumes its arguments, which tells a search what it can unfold without
// running away.
//
// Enough predicates are marked recursive to cut every cycle of calls, so
// unfolding the others always ends. A descent of a clause is a path in its head
// to a variable that a recursive call receives at a smaller depth: an atom that
// is instantiated along a descent gets smaller when it is unfolded.
package flow

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/transform"
)

// MaxSymbols bounds the terms that a search writes out. Unification shares
// subterms, so a few steps can make a term that would take for ever to walk.
const MaxSymbols = 1 << 19

// UnfoldCost is what one unfolding or fold takes from a meter. A single step is
// about as much work as looking at one symbol or one clause.
const UnfoldCost = 128

// A Program is a set of pure predicates.
type Program struct {
	byFunctor map[term.Functor]*Predicate
	all       []*Predicate
}

// A Predicate has its clauses in the kernel's order.
type Predicate struct {
	term.Functor
	Clauses   []*Clause
	index     *term.Index // of their heads; nil until it is needed
	Size      int         // of all its clauses, in symbols
	recursive bool
	// shrinks and Grows say, by argument, whether some recursive call receives
	// less, or more, than the head.
	shrinks, Grows []bool

	results []int // the arguments that another recursion goes through
	// component numbers the sets of mutually recursive predicates.
	component int
	recurses  bool // it calls a recursive predicate, perhaps through others
}

// A Clause has the variables 0..Span-1.
type Clause struct {
	Head term.Term
	Body []Atom
	Span int
	Size int // in symbols

	solved term.Term   // the head under the equations of the body
	calls  []*descents // the descents of each recursive call
}

// An Atom is a call to a predicate.
type Atom struct {
	Pred *Predicate
	Term term.Term
}

// New analyses clauses, to which it adds X = X.
func New(m *budget.Meter, clauses []transform.Clause) (*Program, error) {
	p := &Program{byFunctor: map[term.Functor]*Predicate{}}
	p.add(transform.Clause{Head: term.New("=", term.Var(0), term.Var(0))})
	for _, c := range clauses {
		if err := m.Spend(1 + len(c.Body)); err != nil {
			return nil, err
		}
		p.add(c)
	}
	if err := p.findRecursion(m); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Program) add(source transform.Clause) {
	c := &Clause{Head: source.Head, Span: term.Span(source.Head), Size: term.Size(source.Head)}
	pred := p.Atom(c.Head).Pred
	pred.Clauses = append(pred.Clauses, c)
	for _, t := range source.Body {
		c.Body = append(c.Body, p.Atom(t))
		c.Span = max(c.Span, term.Span(t))
		c.Size += term.Size(t)
	}
	pred.Size += c.Size
}

// Largest returns the number of symbols in the largest clause.
func (p *Program) Largest() (largest int) {
	for _, pred := range p.all {
		for _, c := range pred.Clauses {
			largest = max(largest, c.Size)
		}
	}
	return largest
}

// Predicate returns the predicate f, which is empty if it has no clause.
func (p *Program) Predicate(f term.Functor) *Predicate {
	pred := p.byFunctor[f]
	if pred == nil {
		pred = &Predicate{Functor: f, shrinks: make([]bool, f.Arity), Grows: make([]bool, f.Arity)}
		p.byFunctor[f] = pred
		p.all = append(p.all, pred)
	}
	return pred
}

// Atom returns t with its predicate.
func (p *Program) Atom(t term.Term) Atom {
	f, _ := term.FunctorOf(t)
	return Atom{p.Predicate(f), t}
}

// Link reports whether pred only passes a call on. No cycle of calls is made of such.
func (pred *Predicate) Link() bool {
	return !pred.recursive && len(pred.Clauses) == 1 && len(pred.Clauses[0].Body) == 1
}

// manyClauses is the number from which a predicate is a table, and worth an index.
const manyClauses = 256

// Candidates returns the places of the clauses that may match atom under u, or
// false if all are to be tried.
func (pred *Predicate) Candidates(u *term.Unifier, atom term.Term) (places []int, narrowed bool) {
	if len(pred.Clauses) < manyClauses {
		return nil, false
	}
	if pred.index == nil {
		heads := make([]term.Term, len(pred.Clauses))
		for i, c := range pred.Clauses {
			heads[i] = c.Head
		}
		pred.index = term.NewIndex(heads)
	}
	return pred.index.Candidates(u, atom), true
}

// Resolve unifies atom with the head of c, whose variables it numbers from base.
func (c *Clause) Resolve(u *term.Unifier, atom term.Term, base int) bool {
	return compatible(u, c.Head, atom) && u.Unify(atom, term.Shift(c.Head, base))
}

// Ready reports whether unfolding a is sure to make progress: it is not
// recursive, or each clause that may match it shrinks it. If so, cases bounds
// the number of those clauses.
func (a Atom) Ready(u *term.Unifier) (cases int, ready bool) {
	for _, c := range a.Pred.Clauses {
		if !compatible(u, c.solved, a.Term) {
			continue
		}
		if a.Pred.recursive && !c.shrinks(u, a.Term) {
			return 0, false
		}
		cases++
	}
	return cases, true
}

// Measure returns the size of the arguments that a's recursion consumes.
func (a Atom) Measure(u *term.Unifier) (size int) {
	for i, arg := range term.Args(a.Term) {
		if a.Pred.shrinks[i] {
			size += term.Size(u.Apply(arg))
		}
	}
	return size
}

// compatible reports whether head and t have no clash of symbols. Most clauses
// fail this test, which spares renaming them.
func compatible(u *term.Unifier, head, t term.Term) bool {
	if _, free := head.(term.Var); free {
		return true
	}
	switch t := u.Walk(t).(type) {
	case term.Var:
		return true
	case *term.Compound:
		h, ok := term.As(head, t.Name(), t.Arity())
		for i := 0; ok && i < t.Arity(); i++ {
			ok = compatible(u, h.Arg(i), t.Arg(i))
		}
		return ok
	default:
		return term.Equal(head, t)
	}
}

// Package flow works out how the recursion of a system's clauses consumes its
// arguments, which tells a search what it can unfold without running away.
//
// Enough predicates are marked to cut every cycle of calls, so
// unfolding the others always ends. A descent of a clause is a path in its head
// to a variable that a recursive call receives at a smaller depth: an atom that
// is instantiated along a descent gets smaller when it is unfolded.
package flow

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// MaxSymbols bounds the terms that a search writes out. Unification shares
// subterms, so a few steps can make a term that would take for ever to walk.
const MaxSymbols = 1 << 19

// UnfoldCost is what one unfolding or fold takes from a meter. A single step is
// about as much work as looking at one symbol or one clause.
const UnfoldCost = 128

// A Program is a [program.Program] with the results of the analysis.
type Program struct {
	Source   *program.Program
	analysed map[*program.Predicate]*Predicate
	all      []*Predicate // in the order in which the clauses mention them
}

// A Predicate is one of the source's, with what its recursion does.
type Predicate struct {
	*program.Predicate
	clauses []clause // one for each of Clauses
	cuts    bool     // it is marked to cut a cycle of calls
	// shrinks and Grows say, by argument, whether some recursive call receives
	// less, or more, than the head.
	shrinks, Grows []bool

	results  []int // the arguments that another recursion goes through
	recurses bool  // it calls a recursive predicate, perhaps through others
}

type clause struct {
	*program.Clause
	atoms  []Atom      // of the body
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
	p := &Program{Source: program.New(program.FromClauses(clauses)).View(m.Spend), analysed: map[*program.Predicate]*Predicate{}}
	p.add(p.Predicate(terms.Equals))
	for _, c := range clauses {
		pred := p.Atom(c.Head).Pred
		if err := p.Source.Err(); err != nil {
			return nil, err
		}
		p.add(pred)
	}
	if err := p.findRecursion(m); err != nil {
		return nil, err
	}
	return p, nil
}

// add takes up the next clause of pred, unless loading was stopped before it.
func (p *Program) add(pred *Predicate) {
	if len(pred.clauses) == len(pred.Clauses) {
		return
	}
	c := clause{Clause: pred.Clauses[len(pred.clauses)]}
	for _, a := range c.Calls {
		c.atoms = append(c.atoms, Atom{p.of(a.Pred), a.Term})
	}
	pred.clauses = append(pred.clauses, c)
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

func (p *Program) of(source *program.Predicate) *Predicate {
	pred := p.analysed[source]
	if pred == nil {
		pred = &Predicate{Predicate: source, shrinks: make([]bool, source.Arity), Grows: make([]bool, source.Arity)}
		p.analysed[source], p.all = pred, append(p.all, pred)
	}
	return pred
}

// Predicate returns the predicate f, which is empty if it has no clause.
func (p *Program) Predicate(f term.Functor) *Predicate { return p.of(p.Source.Predicate(f)) }

// Atom returns t with its predicate.
func (p *Program) Atom(t term.Term) Atom { return Atom{p.of(p.Source.Of(t)), t} }

// Body returns the atoms of c, a clause of pred.
func (pred *Predicate) Body(c *program.Clause) []Atom { return pred.clauses[c.Number].atoms }

// Ready reports whether unfolding a is sure to make progress: it cuts no
// cycle, or each clause that may match it shrinks it. If so, cases bounds
// the number of those clauses.
func (a Atom) Ready(u *term.Unifier) (cases int, ready bool) {
	for i := range a.Pred.clauses {
		c := &a.Pred.clauses[i]
		if fits, _ := program.Compatible(u, c.solved, a.Term); !fits {
			continue
		}
		if a.Pred.cuts && !c.shrinks(u, a.Term) {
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

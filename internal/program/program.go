// Package program is the searches' view of a set of clauses: an index and the
// resolution step (resolve.go), the call graph (graph.go), the arguments that a
// recursion takes apart (descent.go), and the literals whose truth is given (given.go).
//
// A predicate is loaded when it is first asked for, with all that it calls, and its
// index is built as it is used. So a [Program] is for one goroutine at a time.
package program

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/graph"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Source gives the clauses of a predicate, in the kernel's order.
type Source func(term.Functor) []transform.Clause

// FromKernel is the source of the clauses that k has when each predicate is loaded.
func FromKernel(k *transform.Kernel) Source {
	return func(f term.Functor) (clauses []transform.Clause) {
		for _, r := range k.Clauses(f) {
			clauses = append(clauses, r.Clause())
		}
		return clauses
	}
}

// Current returns the predicate f as k has it now, for a look at its call graph.
func Current(k *transform.Kernel, f term.Functor) *Predicate { return New(FromKernel(k)).Predicate(f) }

// FromClauses is the source of some clauses, and of X = X.
func FromClauses(clauses []transform.Clause) Source {
	byHead := map[term.Functor][]transform.Clause{terms.Equals: {{Head: term.New("=", term.Var(0), term.Var(0))}}}
	for _, c := range clauses {
		f := terms.Functor(c.Head)
		byHead[f] = append(byHead[f], c)
	}
	return func(f term.Functor) []transform.Clause { return byHead[f] }
}

// A Program is a set of predicates.
type Program struct {
	source Source
	solves bool // the equations in bodies
	// shared is common to a program and its views. own has what only this one may see.
	shared, own map[term.Functor]*Predicate
	components  []*Component

	spend func(steps int) error // nil if loading is never stopped
	err   error
}

// A Predicate is a name and arity with its clauses, if it has any.
type Predicate struct {
	term.Functor
	Clauses   []*Clause
	Given     Given
	Negates   *Predicate   // nil unless it is a [Negation]
	Callees   []*Predicate // the ordinary ones that it calls or negates, each once, in the order of the clauses
	Component *Component
	Counter   *Counter // nil if it has none
	Size      int      // of all its clauses, in symbols
	// Defined has the clauses given to [Program.Define], and is nil for the source's predicates.
	Defined []transform.Clause

	negation        *Predicate  // nil until it is needed
	index           *term.Index // of the heads; nil until it is needed
	measured, loops bool        // see descent.go
}

// A Clause has the variables 0..Span-1.
type Clause struct {
	transform.Clause
	// Calls are the literals of the body, less any equations that are solved.
	Calls  []Atom
	Span   int
	Givens bool  // some of the calls are given literals
	Size   int   // in symbols
	Number int   // its place among the source's clauses for its predicate, from 0
	Claim  Claim // nil for a clause of the program

	descents [][]descent // for each recursive call
}

// A Claim is a lemma or a hypothesis that a search uses as if it were a clause.
type Claim interface {
	// Rule returns the kernel's form of it, which need exist only when a proof is recorded.
	Rule() *transform.Rule
}

// An Atom is a call to a predicate, or a given literal.
type Atom struct {
	Pred *Predicate
	Term term.Term
}

// New returns the program with the clauses of source, as they are written.
func New(source Source) *Program {
	return &Program{source: source, shared: map[term.Functor]*Predicate{}, own: map[term.Functor]*Predicate{}}
}

// NewSolved is like [New], but solves the equations in each body, which are left as
// T = T. A clause whose equations have no solution is left out.
func NewSolved(source Source) *Program {
	p := New(source)
	p.solves = true
	return p
}

// View returns p for one piece of work, whose loading stops when spend fails. Views
// share what they load in full, so none may be used while another is inside spend.
func (p *Program) View(spend func(steps int) error) *Program {
	return &Program{source: p.source, solves: p.solves, shared: p.shared, own: map[term.Functor]*Predicate{}, spend: spend}
}

// Err returns why loading was stopped, if it was. Some predicates then lack clauses.
func (p *Program) Err() error { return p.err }

// Define adds a new predicate, which no other view sees.
func (p *Program) Define(f term.Functor, clauses []transform.Clause) *Predicate {
	p.own[f] = &Predicate{Functor: f, Defined: clauses}
	return p.Predicate(f)
}

// Predicate returns the predicate f.
func (p *Program) Predicate(f term.Functor) *Predicate { return p.loaded(p.named(f)) }

func (p *Program) loaded(pred *Predicate) *Predicate {
	if pred.Component == nil {
		p.loadFrom(pred)
	}
	return pred
}

// Of returns the predicate of a literal.
func (p *Program) Of(literal term.Term) *Predicate { return p.loaded(p.namedBy(literal)) }

// Atoms returns each of atoms with its predicate.
func (p *Program) Atoms(atoms ...term.Term) []Atom {
	calls := make([]Atom, len(atoms))
	for i, atom := range atoms {
		calls[i] = Atom{p.Of(atom), atom}
	}
	return calls
}

// Prepare gives a claim the form of p's clauses. It returns nil if the claim has
// equations that cannot be solved.
func (p *Program) Prepare(source transform.Clause, claim Claim) *Clause {
	c := p.clause(source, p.Of)
	if c != nil {
		c.Claim = claim
	}
	return c
}

// named returns the predicate f, which may not be loaded yet.
func (p *Program) named(f term.Functor) *Predicate {
	pred := p.shared[f]
	if own := p.own[f]; own != nil {
		return own
	}
	if pred == nil {
		pred = &Predicate{Functor: f, Given: givens[f]}
		p.shared[f] = pred
	}
	return pred
}

// namedBy is [Program.named] for the predicate of a literal.
func (p *Program) namedBy(literal term.Term) *Predicate {
	atom, negated := transform.AtomOf(literal)
	pred := p.named(terms.Functor(atom))
	if negated {
		return pred.negated()
	}
	return pred
}

// loadFrom loads root and all that it leads to.
func (p *Program) loadFrom(root *Predicate) {
	graph.Components(root, p.load, func(members []*Predicate) {
		p.components = append(p.components, newComponent(members))
		if p.err == nil {
			return
		}
		for _, pred := range members { // it may lack clauses, so other views must load it again
			if pred.Given == Ordinary {
				delete(p.shared, pred.Functor)
				p.own[pred.Functor] = pred
			}
		}
	})
}

// load gives pred its clauses, and returns the callees that have no component yet.
func (p *Program) load(pred *Predicate) (open []*Predicate) {
	if pred.Given != Ordinary {
		if pred.Negates != nil && pred.Negates.Component == nil {
			open = append(open, pred.Negates)
		}
		return open
	}
	sources := pred.Defined
	if sources == nil {
		sources = p.source(pred.Functor)
	}
	called, mentioned := map[*Predicate]bool{}, map[*Predicate]bool{}
	for i, source := range sources {
		if p.spend != nil && p.err == nil {
			p.err = p.spend(1 + len(source.Body))
		}
		if p.err != nil {
			break
		}
		c := p.clause(source, p.namedBy)
		if c == nil {
			continue
		}
		c.Number = i
		pred.Clauses, pred.Size = append(pred.Clauses, c), pred.Size+c.Size
		for _, a := range c.Calls {
			if called[a.Pred] {
				continue
			}
			called[a.Pred] = true
			if callee := a.Pred.Mentioned(); callee.Given == Ordinary && !mentioned[callee] {
				pred.Callees, mentioned[callee] = append(pred.Callees, callee), true
			}
			if a.Pred.Component == nil {
				open = append(open, a.Pred)
			}
		}
	}
	return open
}

func (p *Program) clause(source transform.Clause, predicate func(term.Term) *Predicate) *Clause {
	solvable := true
	if p.solves {
		source, solvable = solved(source)
	}
	if !solvable {
		return nil
	}
	c := &Clause{Clause: source, Span: term.Span(source.Head), Size: term.Size(source.Head)}
	for _, atom := range source.Body {
		c.Span, c.Size = max(c.Span, term.Span(atom)), c.Size+term.Size(atom)
		if !p.solves || terms.Functor(atom) != terms.Equals {
			c.Calls = append(c.Calls, Atom{predicate(atom), atom})
			c.Givens = c.Givens || transform.Given(atom)
		}
	}
	return c
}

// solved returns the most general instance of c whose equations hold, if there is one.
func solved(c transform.Clause) (transform.Clause, bool) {
	var u term.Unifier
	for _, atom := range c.Body {
		if e, ok := term.As(atom, "=", 2); ok && !u.Unify(e.Arg(0), e.Arg(1)) {
			return c, false
		}
	}
	instance := transform.Clause{Head: u.Apply(c.Head), Body: make([]term.Term, len(c.Body))}
	for i, atom := range c.Body {
		instance.Body[i] = u.Apply(atom)
	}
	return instance, true
}

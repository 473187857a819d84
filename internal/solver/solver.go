// Package solver decides satisfiability of the kernel's literals, and turns its
// refutations into kernel steps.
//
// The meaning is the kernel's. Variables range over all terms. Constructors are free, and
// there are always more of them. A comparison speaks of the variables that a type test makes
// numbers. An atom of a predicate that is not recursive means its clauses, and so does one
// that recurs on a term whose spine is known. Reads, writes and guards of arrays are decided
// (reads.go, arrays.go), with lemmas that package arrays must have proved before [Close] needs them.
// Any other atom is uninterpreted.
//
// The search is CDCL(T): package sat, with packages equality and arithmetic as its theories.
// All else is lemmas on demand. A literal gets the clauses that give it its meaning when it
// is first used, for that polarity only (atoms.go, definitions.go). When the search has an
// assignment, examine.go makes a model of the relevant literals, and adds the lemmas that the
// model breaks: congruence, the occurs check, equations between the theories, the standard
// order, products, and instances of clauses (instances.go). Then the search starts again.
//
// A caller with a theory of its own drives the same search through a [Host] (host.go, linearize.go).
//
// Two things always hold. Every clause is the caller's, or has a proof in the kernel, so
// Unsat can always be certified (prove.go). And the answer is Sat only if every relevant
// literal is true in the model; where there is no lemma for one that is not, it is Unknown.
package solver

import (
	"cmp"
	"sync"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
	"github.com/pleat/pleat/internal/solver/internal/equality"
	"github.com/pleat/pleat/internal/solver/internal/sat"
	"github.com/pleat/pleat/transform"
)

// Options say what atoms mean. With the zero value all are uninterpreted.
type Options struct {
	// Program has the definitions. A predicate that has no clauses there is false.
	Program *program.Program
	// Opaque, if it is not nil, tells the predicates to leave uninterpreted all the same.
	Opaque func(term.Functor) bool
	// Rules are instantiated when a model breaks them, by matching their atoms modulo its equations.
	Rules []Rule
	// Depth is how many generations of the terms that instances make are matched in turn. 0 means 2.
	Depth int
	// Facts, if it is not nil, has the positions of the only facts that [Close] may use.
	Facts []int
}

// A Rule is a clause of which every instance is true.
type Rule struct {
	transform.Clause
	// Lemma is the same clause in the kernel, which only [Close] needs. A hypothesis of the
	// open block must meet the measure condition at every instance.
	Lemma *transform.Rule
}

// RulesOf returns lemmas, or clauses of the program, as rules.
func RulesOf(lemmas ...*transform.Rule) []Rule {
	rules := make([]Rule, len(lemmas))
	for i, lemma := range lemmas {
		rules[i] = Rule{lemma.Clause(), lemma}
	}
	return rules
}

// A Lit is a literal of one solver. Its method Not negates it.
type Lit = sat.Lit

// The literals of every solver.
const (
	True  = sat.True
	False = sat.False
)

// A Result is the answer to a query.
type Result uint8

// The results.
const (
	Unknown Result = iota // there is a model, but it may be wrong
	Sat
	Unsat
)

func (r Result) String() string { return [...]string{"unknown", "sat", "unsat"}[r] }

// A Solver holds clauses, and the model or core of its last query. The variables of all
// the terms that it is given are the same ones, and their numbers should be small.
type Solver struct {
	symbols    dag.Symbols
	table      dag.Table
	sat        sat.Solver
	classes    equality.Classes
	arithmetic arithmetic.Theory

	session
	backlog
	model
}

// A session is what a solver has been told.
type session struct {
	options Options
	meter   *budget.Meter
	work    int // steps that the meter has yet to hear of

	nodes      []node
	variables  []dag.Node // the caller's
	atoms      []atom     // by variable of the search
	gates      [][]Lit
	predicates []*predicate // by symbol
	rules      []*clause    // nil until they are needed
	numerals   map[numeral]dag.Node
	origins    []origin // nil unless a proof is wanted
	generation int32    // of the nodes being made
	rationals  bool     // some clause has a test for a rational
	isHosted   bool     // see [Host]
	occasion   Lit      // see [Host.SetOccasion]
	arrayTheory
}

// New returns a solver with no clauses.
func New(m *budget.Meter, o Options) *Solver { return new(Solver).reset(m, o, false) }

// idle has solvers whose memory can be used again. Most of a small query's time would go on allocating it.
var idle = sync.Pool{New: func() any { return new(Solver) }}

// borrow returns a solver for one query.
func borrow(m *budget.Meter, o Options, proving bool) *Solver {
	return idle.Get().(*Solver).reset(m, o, proving)
}

func (s *Solver) giveBack() {
	const small = 4000 // nodes; a larger table takes too long to clear
	if len(s.nodes) <= small {
		idle.Put(s)
	}
}

func (s *Solver) reset(m *budget.Meter, o Options, proving bool) *Solver {
	const defaultDepth = 2
	o.Depth = cmp.Or(o.Depth, defaultDepth)
	s.symbols.Clear()
	s.table.Clear()
	s.sat.Reset(m, theories{s}, proving)
	s.classes.Reset(&s.table, &s.sat)
	s.arithmetic.Reset(&s.table, &s.symbols, &s.sat)
	s.backlog.reset()
	s.session = session{
		options: o, meter: m, work: 2000, nodes: append(s.nodes[:0], node{}), variables: s.variables[:0],
		atoms: append(s.atoms[:0], atom{kind: constant}), gates: s.gates[:0], predicates: s.predicates[:0],
	}
	if proving {
		s.origins = []origin{byTheory: theoryLemma{}}
	}
	return s
}

// Within makes m the meter from now on.
func (s *Solver) Within(m *budget.Meter) {
	s.meter = m
	s.sat.Within(m)
}

func (s *Solver) spend() error {
	work := s.work
	s.work = 0
	return s.meter.Spend(work)
}

// Lit returns the literal for a term: a given literal, an equation or any other atom,
// negated or not. The same term always gives the same one.
func (s *Solver) Lit(literal term.Term) Lit {
	s.generation = 0
	return s.literal(literal, s.variable)
}

// Fresh returns a new propositional variable. Clauses that have its negation cost nothing
// in a query that does not need it to be true.
func (s *Solver) Fresh() Lit { return s.newAtom(atom{kind: proposition}) }

// And returns a literal that is true if all of some are.
func (s *Solver) And(ls ...Lit) Lit {
	switch len(ls) {
	case 0:
		return True
	case 1:
		return ls[0]
	}
	return s.newGate(append([]Lit(nil), ls...))
}

// Or returns a literal that is true if one of some is.
func (s *Solver) Or(ls ...Lit) Lit { return s.And(negations(ls)...).Not() }

func negations(ls []Lit) []Lit {
	negated := make([]Lit, len(ls))
	for i, l := range ls {
		negated[i] = l.Not()
	}
	return negated
}

// Add adds a clause for good. The negation of a fresh variable, by itself, retires the
// clauses that have it.
func (s *Solver) Add(clause ...Lit) {
	owner := True
	for _, l := range clause {
		if l.Negated() && s.atoms[l.Var()].kind == proposition {
			owner = l.Not()
			break
		}
	}
	s.add(owner, byTheory, clause...)
}

// Assert adds each literal as a clause. Comparisons are quickest if their guards are asserted.
func (s *Solver) Assert(literals ...term.Term) {
	for _, literal := range literals {
		s.Add(s.Lit(literal))
	}
}

// Check says whether the clauses and the assumptions can all be true. Unless it says Unsat,
// there is a model until the next check. An error is the meter's, and leaves s fit for use.
func (s *Solver) Check(assumptions ...Lit) (Result, error) {
	s.sat.Assume(assumptions)
	if s.allowance = fullAllowance; s.isHosted {
		s.allowance = hostAllowance
	}
	for _, l := range assumptions {
		s.use(l)
	}
	for {
		if err := s.catchUp(); err != nil {
			return Unknown, err
		}
		satisfied, err := s.sat.Search()
		if err != nil {
			return Unknown, err
		}
		if !satisfied {
			return Unsat, nil
		}
		switch finding, err := s.examine(); {
		case err != nil || finding == doubtful:
			return Unknown, err
		case finding == sound:
			return Sat, nil
		}
	}
}

// Core returns some of the assumptions of a check that said Unsat, which are enough for that.
func (s *Solver) Core() []Lit { return append([]Lit(nil), s.sat.Core()...) }

// Valid reports whether it finds that every instance of a clause is true.
func Valid(m *budget.Meter, c transform.Clause, o Options) (bool, error) {
	s := borrow(m, o, false)
	defer s.giveBack()
	s.Assert(c.Body...)
	if c.Head != transform.False {
		s.Add(s.Lit(c.Head).Not())
	}
	result, err := s.Check()
	return result == Unsat, err
}

// theories hands each literal to the theory that knows it.
type theories struct{ *Solver }

func (t theories) Assign(l Lit) []Lit {
	if a := &t.atoms[l.Var()]; a.kind == equation {
		return t.classes.Assign(l, equality.Equation(a.index))
	}
	return t.arithmetic.Assign(l)
}

func (t theories) Check() ([]Lit, error) { return t.arithmetic.Check(t.meter) }

func (t theories) Explain(l Lit, clause []Lit) []Lit {
	if a := &t.atoms[l.Var()]; a.kind == equation {
		return t.classes.ExplainImplied(clause, l, equality.Equation(a.index))
	}
	return t.arithmetic.Explain(clause, l)
}

func (t theories) Suits(l Lit) bool {
	if t.atoms[l.Var()].kind == equation {
		return l.Negated()
	}
	return t.arithmetic.Suits(l)
}

func (t theories) Push() {
	t.classes.Push()
	t.arithmetic.Push()
}

func (t theories) Pop(level int) {
	t.classes.Pop(level)
	t.arithmetic.Pop(level)
}

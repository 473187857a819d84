package solver

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/sat"
	"github.com/pleat/pleat/transform"
)

// Close ends a goal if it finds that the facts imply the head. If it returns false with no
// error, the goal is untouched. Without a program in the options, it reads the kernel's.
// The proof may define predicates.
func Close(m *budget.Meter, g *proof.Goal, o Options) (closed bool, err error) {
	if o.Program == nil {
		o.Program = program.New(program.FromKernel(g.Recorder().Kernel()))
	}
	if slices.ContainsFunc(o.Rules, func(r Rule) bool { return r.Lemma == nil }) {
		return false, errors.New("a rule has no lemma to prove it by")
	}
	s := borrow(m, o, true)
	defer s.giveBack()
	positions := o.Facts
	for at := 0; o.Facts == nil && at < g.Len(); at++ {
		positions = append(positions, at)
	}
	facts := make([]Lit, len(positions))
	for i, at := range positions {
		facts[i] = s.Lit(g.Fact(at))
		s.Add(facts[i])
	}
	denial := True
	if g.Head() != transform.False {
		denial = s.Lit(g.Head()).Not()
		s.Add(denial)
	}
	if result, err := s.Check(); result != Unsat {
		return false, err
	}
	p := newProver(s, g.Recorder())
	for i, at := range positions {
		p.know(facts[i], at)
	}
	if denial != True {
		if err := Deny(g); err != nil {
			return false, err
		}
		p.know(denial, g.Len()-1)
	}
	err = p.prove(g)
	return err == nil, err
}

// Deny makes the negation of a goal's head its last fact.
func Deny(g *proof.Goal) error {
	side, err := g.Split(g.Head())
	if err != nil {
		return err
	}
	return side.Close()
}

// errGap means that the solver has used a clause that it cannot prove, which is a fault of its own.
var errGap = errors.New("the solver's refutation has a gap")

const (
	// stepCost is about the nanoseconds that a step of the kernel takes.
	stepCost = 4000
	// maxNesting is how deep the proofs of clauses that are used once may be nested in one another.
	maxNesting = 4
	// maxRepeats is how often the short proof of an input is repeated, before a lemma costs less.
	maxRepeats = 3
)

// A prover turns the search's refutation into steps on a goal. A literal that is true is a fact.
// A clause makes its last open literal a fact by a split, in whose other goal it is refuted:
// by its own proof if this is its only use, and otherwise as a learned lemma of the goal.
type prover struct {
	*Solver
	recorder *proof.Recorder
	names    map[dag.Node]term.Term // of the variables, in the goal
	terms    []term.Term            // of the atoms, once they are worked out
	facts    []int32                // for each literal, one more than its position
	known    []Lit                  // those that have one, in order

	steps        map[*sat.Step]*usage
	order        []*sat.Step // premises first
	conjunctions map[Lit]*conjunction
	holders      map[*witness]*holder
}

type usage struct {
	uses, nesting int
	lemma         *transform.Rule // if it is learned
	fact          int             // which denies the lemma's head
}

func newProver(s *Solver, r *proof.Recorder) *prover {
	p := &prover{Solver: s, recorder: r, names: map[dag.Node]term.Term{}, terms: make([]term.Term, len(s.atoms)), facts: make([]int32, 2*len(s.atoms)),
		steps: map[*sat.Step]*usage{}, conjunctions: map[Lit]*conjunction{}, holders: map[*witness]*holder{}}
	for v, n := range s.variables {
		p.names[n] = term.Var(v)
	}
	p.count(s.sat.Refutation())
	return p
}

// prove closes g.
func (p *prover) prove(g *proof.Goal) error {
	g, err := p.defineAll(g)
	for _, step := range p.order {
		switch {
		case g == nil || err != nil:
			return err
		case len(step.Clause) <= 1:
			g, err = p.apply(g, step)
		case p.isWorthLearning(step):
			err = p.learn(g, step)
		}
	}
	return err
}

func (p *prover) count(step *sat.Step) {
	if u := p.steps[step]; u != nil {
		u.uses++
		return
	}
	p.steps[step] = &usage{uses: 1}
	for _, premise := range step.Premises {
		p.count(premise)
	}
	p.order = append(p.order, step)
}

// isWorthLearning must be asked of a step's premises before it is asked of the step.
func (p *prover) isWorthLearning(step *sat.Step) bool {
	u := p.steps[step]
	if step.Premises == nil {
		return u.uses > maxRepeats && !p.origins[step.Origin].isImmediate()
	}
	for _, premise := range step.Premises {
		if inner := p.steps[premise]; inner.lemma == nil {
			u.nesting = max(u.nesting, inner.nesting+1)
		}
	}
	return u.uses > 1 || u.nesting > maxNesting
}

func (p *prover) learn(g *proof.Goal, step *sat.Step) error {
	literals := make([]term.Term, len(step.Clause))
	for i, l := range step.Clause {
		literals[i] = p.termOf(l.Not())
	}
	side, lemma, err := g.Learn(literals...)
	if err != nil {
		return err
	}
	defer p.forget(len(p.known))
	for i, l := range step.Clause {
		p.know(l.Not(), side.Len()-len(literals)+i)
	}
	err = p.refute(side, step)
	p.steps[step].lemma, p.steps[step].fact = lemma, g.Len()-1
	return err
}

// name returns the term of a node in the goal. A new variable that the proof does not
// introduce may be anything.
func (p *prover) name(n dag.Node, names map[dag.Node]term.Term) term.Term {
	return p.table.Term(&p.symbols, n, func(x dag.Node) term.Term {
		if t := names[x]; t != nil {
			return t
		}
		return term.Int(0)
	})
}

func (p *prover) termOf(l Lit) term.Term {
	if p.terms[l.Var()] == nil {
		p.terms[l.Var()] = p.name(p.atoms[l.Var()].node, p.names)
	}
	return signed(l, p.terms[l.Var()])
}

func (p *prover) has(l Lit) bool { return p.facts[l] != 0 }

func (p *prover) at(l Lit) int { return int(p.facts[l]) - 1 }

func (p *prover) know(l Lit, at int) {
	if !p.has(l) {
		p.facts[l], p.known = int32(at+1), append(p.known, l)
	}
}

// forget leaves the first n facts that became known.
func (p *prover) forget(n int) {
	for _, l := range p.known[n:] {
		p.facts[l] = 0
	}
	p.known = p.known[:n]
}

// denials returns the positions of the negations of a clause's literals.
func (p *prover) denials(clause []Lit) []int {
	positions := make([]int, len(clause))
	for i, l := range clause {
		positions[i] = p.at(l.Not())
	}
	return positions
}

// open returns the literal of a clause that is not known to be false, or False if there is
// none. It reports whether there is no other.
func (p *prover) open(clause []Lit) (open Lit, only bool) {
	at := slices.IndexFunc(clause, func(l Lit) bool { return !p.has(l.Not()) })
	if at < 0 {
		return False, true
	}
	return clause[at], !slices.ContainsFunc(clause[at:], func(l Lit) bool { return l != clause[at] && !p.has(l.Not()) })
}

// apply makes the open literal of a step a fact. It returns the goal that goes on, or nil if that is closed.
func (p *prover) apply(g *proof.Goal, step *sat.Step) (*proof.Goal, error) {
	open, only := p.open(step.Clause)
	switch {
	case !only:
		return nil, errGap
	case open == False:
		return nil, p.refute(g, step)
	case p.has(open):
		return g, nil
	}
	g, err := p.advance(g, step, open)
	if g == nil || err != nil || p.has(open) {
		return g, err
	}
	side, err := g.Split(p.termOf(open.Not()))
	if err != nil {
		return nil, err
	}
	mark := len(p.known)
	p.know(open.Not(), side.Len()-1)
	err = p.refute(side, step)
	p.forget(mark)
	p.know(open, g.Len()-1)
	return g, err
}

// advance does as much of a step's proof as needs no split, which may give its open literal.
func (p *prover) advance(g *proof.Goal, step *sat.Step, open Lit) (_ *proof.Goal, err error) {
	if p.steps[step].lemma != nil {
		return g, nil
	}
	if step.Premises == nil {
		return p.origins[step.Origin].conclude(p, g, open)
	}
	for _, premise := range step.Premises {
		if _, only := p.open(premise.Clause); !only || g == nil || err != nil || p.has(open) {
			break
		}
		g, err = p.apply(g, premise)
	}
	return g, err
}

// refute closes a goal in which the literals of a step are all false.
func (p *prover) refute(g *proof.Goal, step *sat.Step) error {
	if err := p.meter.Spend(3 * stepCost); err != nil {
		return err
	}
	if u := p.steps[step]; u.lemma != nil {
		at, err := g.Fold(u.lemma, p.denials(step.Clause), nil)
		if err != nil {
			return err
		}
		return g.Close(at, u.fact)
	}
	if step.Premises == nil {
		return p.refuteInput(g, step)
	}
	for _, premise := range step.Premises {
		next, err := p.apply(g, premise)
		if next == nil || err != nil {
			return err
		}
		g = next
	}
	return errGap
}

func (p *prover) refuteInput(g *proof.Goal, step *sat.Step) error {
	for _, l := range step.Clause {
		if p.has(l) {
			return g.Close(p.at(l), p.at(l.Not()))
		}
	}
	return p.origins[step.Origin].refute(p, g, step.Clause)
}

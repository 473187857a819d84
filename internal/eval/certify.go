package eval

import (
	"cmp"
	"errors"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

const (
	// deriveSteps bounds each round of the search for a derivation.
	deriveSteps = 2_000_000
	// maxAtom bounds the atoms of a derivation.
	maxAtom = 1 << 21
	// ruleTime is about how many nanoseconds a step of the kernel takes.
	ruleTime = 2000
)

// A Certifier has the kernel check what evaluation shows of ground literals. Where a
// literal is not true, or its evaluation does not end, the error is [ErrUnbounded].
type Certifier struct {
	meter    *budget.Meter
	recorder *proof.Recorder
	program  *program.Program
	denied   map[string]*transform.Rule             // the lemmas false :- A that took induction, by A
	counted  map[*program.Predicate]*transform.Rule // the lemmas that bound a counter
}

// NewCertifier returns a certifier for the clauses of a recorder. It spends nanoseconds from m.
func NewCertifier(m *budget.Meter, recorder *proof.Recorder) *Certifier {
	return &Certifier{m, recorder, program.New(program.FromKernel(recorder.Kernel())), map[string]*transform.Rule{}, map[*program.Predicate]*transform.Rule{}}
}

// Lemma proves a true ground literal. No block may be open.
func (c *Certifier) Lemma(literal term.Term) (*transform.Rule, error) {
	return c.Prove(transform.Clause{Head: literal}, func(g *proof.Goal) error {
		if _, err := c.Establish(g, literal); err != nil {
			return err
		}
		return g.Close()
	})
}

// Denial proves false :- literal, for a ground literal that is false. No block may be open.
func (c *Certifier) Denial(literal term.Term) (*transform.Rule, error) {
	return c.Prove(transform.Clause{Head: transform.False, Body: []term.Term{literal}}, func(g *proof.Goal) error { return c.deny(g, 0) })
}

// Prove makes a lemma of a claim, in a block of its own, by a function that closes its
// goal with the help of c. If a negated atom turns out to need induction, Prove shows
// that first and starts again.
func (c *Certifier) Prove(claim transform.Clause, closeGoal func(*proof.Goal) error) (rule *transform.Rule, err error) {
	err = c.block(func() (err error) {
		var g *proof.Goal
		if rule, g, err = c.recorder.Claim(claim); err != nil {
			return err
		}
		return closeGoal(g)
	})
	return rule, err
}

// Induction is [Certifier.Prove] for a claim whose first body atom counts. The function gets the hypothesis.
func (c *Certifier) Induction(claim transform.Clause, closeGoal func(*transform.Rule, *proof.Goal) error) (rule *transform.Rule, err error) {
	err = c.block(func() (err error) {
		var g *proof.Goal
		if rule, g, err = c.recorder.Claim(claim, 0); err != nil {
			return err
		}
		return closeGoal(rule, g)
	})
	return rule, err
}

// Exhaust closes g by evaluating some of its facts in Prolog's order, if they have no
// solution in common. They need not be ground. It works only within a block of c's.
func (c *Certifier) Exhaust(g *proof.Goal, facts ...int) error {
	b := branch{Goal: g}
	for _, fact := range facts {
		if transform.Given(g.Fact(fact)) {
			b.givens = append(b.givens, fact)
		} else {
			b.pending = append(b.pending, &subgoal{fact: fact})
		}
	}
	return (&denial{Certifier: c, order: Leftmost, guide: c.solver()}).exhaust(b)
}

func (c *Certifier) block(write func() error) error {
	for {
		err := write()
		if err == nil {
			return c.recorder.Finish()
		}
		c.recorder.Abandon()
		wanted, ok := errors.AsType[*lemmaWanted](err)
		if !ok {
			return err
		}
		if err := wanted.prove(); err != nil {
			return err
		}
	}
}

// Establish makes a true ground literal a fact of g, unless it is one, and returns its
// position. After an error g is of no use. A negated atom whose unfolding would not
// end needs a block of its own, so that works only within [Certifier.Prove].
func (c *Certifier) Establish(g *proof.Goal, literal term.Term) (fact int, err error) {
	if fact = g.Find(literal); fact >= 0 {
		return fact, nil
	}
	atom, negated := transform.AtomOf(literal)
	if transform.Given(atom) {
		return g.Evaluate(literal)
	}
	if negated {
		side, err := g.Split(atom)
		if err != nil {
			return 0, err
		}
		return g.Len() - 1, c.deny(side, side.Len()-1)
	}
	folds, err := Derive(c.meter, c.program, atom)
	for i := 0; err == nil && i < len(folds); i++ {
		fact, err = c.Record(g, folds[i])
	}
	return fact, err
}

// Record is [Fold.Record] for a fold whose given premises may be any that are ground and true.
func (c *Certifier) Record(g *proof.Goal, f Fold) (fact int, err error) {
	if fact = g.Find(f.Head); fact >= 0 {
		return fact, nil
	}
	if err := c.meter.Spend(ruleTime * (1 + len(f.Premises))); err != nil {
		return 0, err
	}
	for _, premise := range f.Premises {
		if !transform.Given(premise) {
			continue
		}
		if _, err := c.Establish(g, premise); err != nil {
			return 0, err
		}
	}
	return f.Record(c.recorder.Kernel(), g)
}

func (c *Certifier) solver() *Solver {
	return &Solver{Meter: c.meter, Order: Leftmost, Weight: stepTime}
}

// Derive finds a shallow derivation of a ground atom that is known to be true. The last
// fold gives the atom. It spends nanoseconds from m.
func Derive(m *budget.Meter, p *program.Program, atom term.Term) (folds []Fold, err error) {
	s, goal, found := &Solver{Meter: m, Order: Leftmost, Weight: stepTime}, p.Atoms(atom), false
	for depth := 4; !found && s.err == nil && depth < deriveSteps; depth += depth / 2 {
		s.Reset(0, deriveSteps)
		found = s.Search(goal, depth, func() bool { return true })
		if !s.cut {
			break
		}
	}
	if !found && errors.Is(s.err, ErrUnbounded) {
		s = &Solver{Meter: m, Weight: stepTime}
		s.Reset(0, deriveSteps)
		found = s.Decide(goal) == True
	}
	if !found {
		return nil, cmp.Or(s.err, ErrUnbounded)
	}
	for f := range s.Derivation() {
		// Each premise is the head of an earlier fold, or has been tested, so it is not too large either.
		if term.Size(f.Head) > maxAtom {
			return nil, ErrUnbounded
		}
		if err := m.Spend(term.Size(f.Head)); err != nil {
			return nil, err
		}
		folds = append(folds, f.Map(terms.Ground))
	}
	return folds, nil
}

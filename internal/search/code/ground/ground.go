// Package ground has the kernel check concrete runs against the lowered clauses.
//
// It first derives an atom without the kernel, by running the clauses from left to right
// (derive.go). The interpreter supplies what they do not compute: a run's choices, and the
// witnesses of quantifiers. The leaves of that derivation are literals. Those that deny a
// quantifier or a call are proved as lemmas, by unfolding until every case has a false
// literal (deny.go, cases.go). One goal then takes the derivation as folds. Lemmas keep
// that linear in the length of an array (long.go).
//
// A clause computes all its formulas, even on paths that are not taken. So where a formula
// cannot be settled, the atom is derived for both its truth and its falsity.
package ground

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// ErrUncertified says that the clauses do not have a run, or that no proof of it was found.
var ErrUncertified = errors.New("the run could not be derived from the clauses")

const (
	// About how many nanoseconds it takes to evaluate a literal, and to make a step of the kernel.
	literalTime, ruleTime = 400, 2500
	// maxOpen bounds the formulas that one derivation takes both ways.
	maxOpen = 4
)

// A Certifier proves lemmas about the clauses of one claim. No block may be open when it is called.
type Certifier struct {
	meter    *budget.Meter
	context  *smt.Context
	lowered  *lower.Program
	recorder *proof.Recorder
	machine  *run.Machine
	theory   *eval.Certifier

	clauses    map[*lower.Definition][]clause
	canonicals map[*term.Compound]term.Term
	held       map[*transform.Rule]*transform.Rule // the lemmas about long arrays, by the clauses that they stand in for
	lemmas     map[string]*transform.Rule          // by the literal that each proves, or the atom that it denies; nil if none was found
}

type clause struct {
	transform.Clause
	span int
}

// New returns a certifier that records its steps on the context's recorder.
func New(m *budget.Meter, context *smt.Context) *Certifier {
	lowered, recorder := context.Lowered, context.Recorder
	return &Certifier{
		meter: m, context: context, lowered: lowered, recorder: recorder,
		machine: run.New(m, program.New(program.FromKernel(recorder.Kernel()))), theory: eval.NewCertifier(m, recorder),
		clauses: map[*lower.Definition][]clause{}, canonicals: map[*term.Compound]term.Term{}, lemmas: map[string]*transform.Rule{},
		held: map[*transform.Rule]*transform.Rule{},
	}
}

func (c *Certifier) clause(d *lower.Definition, n int) clause {
	if c.clauses[d] == nil {
		for _, written := range d.Clauses {
			c.clauses[d] = append(c.clauses[d], clause{written, terms.Span(terms.Atoms(written))})
		}
	}
	return c.clauses[d][n]
}

// Run proves the atom of a run that has ended. Its inputs and status are the run's, and so are its results, but for the order of their cells.
func (c *Certifier) Run(r *run.Run) (*transform.Rule, error) {
	in := slices.Concat([]term.Term{lower.True}, r.In)
	lemma, err := c.prove(func(v *deriver) (*fact, error) { return v.answer(c.lowered.Run(r.Proc), in, r) })
	if err != nil {
		return nil, err
	}
	end := term.Args(lemma.Head())[len(in):]
	same := func(computed, value term.Term) bool { return term.Equal(canonicalValue(computed), value) }
	if end[0] != term.Term(term.Int(r.Status)) || r.Out != nil && !slices.EqualFunc(end[1:], r.Out, same) {
		return nil, ErrUncertified
	}
	return lemma, nil
}

// Literal proves a true ground literal that needs no choice.
func (c *Certifier) Literal(literal term.Term) (*transform.Rule, error) {
	return c.prove(func(v *deriver) (*fact, error) { return v.decide(literal) })
}

// A plan is a derivation whose lemmas are all proved, or else a plan for each truth of an open atom.
type plan struct {
	*fact
	open         term.Term
	holds, fails *plan
}

func (c *Certifier) prove(derive func(*deriver) (*fact, error)) (*transform.Rule, error) {
	p, err := c.plan(derive, nil)
	if err != nil {
		return nil, err
	}
	return c.block(transform.Clause{Head: p.literal}, func(g *proof.Goal) error { return c.follow(g, p) })
}

// block makes a lemma of a claim that needs no induction.
func (c *Certifier) block(claim transform.Clause, closeGoal func(*proof.Goal) error) (*transform.Rule, error) {
	lemma, g, err := c.recorder.Claim(claim)
	if err == nil {
		err = closeGoal(g)
	}
	if err != nil {
		c.recorder.Abandon()
		return nil, err
	}
	return lemma, c.recorder.Finish()
}

func (c *Certifier) plan(derive func(*deriver) (*fact, error), assumed []term.Term) (*plan, error) {
	f, err := derive(c.newDeriver(assumed))
	if f != nil {
		err = c.proveLeaves(f, assumed, map[*fact]bool{})
	} else if err == nil {
		err = ErrUncertified
	}
	unsettled, ok := errors.AsType[*open](err)
	if !ok || len(assumed) == maxOpen {
		return &plan{fact: f}, err
	}
	p := &plan{open: unsettled.atom}
	if p.holds, err = c.plan(derive, append(slices.Clip(assumed), p.open)); err != nil {
		return nil, err
	}
	if p.fails, err = c.plan(derive, append(slices.Clip(assumed), transform.Negate(p.open))); err != nil {
		return nil, err
	}
	p.fact = p.holds.fact
	if !term.Equal(p.literal, p.fails.literal) {
		return nil, ErrUncertified
	}
	return p, nil
}

// isPlain reports whether a literal is an equation, a comparison or a type test, or the negation of one.
func isPlain(literal term.Term) bool {
	atom, _ := transform.AtomOf(literal)
	return transform.Given(atom) || terms.Functor(atom) == terms.Equals
}

// proveLeaves finds a lemma for each leaf of a derivation that needs one.
func (c *Certifier) proveLeaves(f *fact, assumed []term.Term, seen map[*fact]bool) error {
	if f.clause == nil {
		if isPlain(f.literal) || slices.ContainsFunc(assumed, func(a term.Term) bool { return term.Equal(a, f.literal) }) {
			return nil
		}
		return c.proveLeaf(f.literal)
	}
	if seen[f] {
		return nil
	}
	seen[f] = true
	for _, premise := range f.premises {
		if err := c.proveLeaves(premise, assumed, seen); err != nil {
			return err
		}
	}
	return nil
}

func (c *Certifier) proveLeaf(literal term.Term) error {
	key := terms.Key(literal)
	atom, _ := transform.AtomOf(literal)
	d := c.lowered.Of(atom)
	if _, tried := c.lemmas[key]; !tried && d == nil {
		c.lemmas[key], _ = c.theory.Lemma(literal)
	} else if !tried {
		if c.lemmas[key] = c.deny(atom); c.lemmas[key] == nil && d.Kind == lower.Formula {
			c.lemmas[key] = c.bySolver(transform.Clause{Head: literal}, nil)
		}
	}
	switch err := c.meter.Spend(len(key)); {
	case err != nil || c.lemmas[key] != nil:
		return err
	case d == nil || d.Kind == lower.Formula:
		return &open{atom}
	}
	return ErrUncertified
}

// follow closes a goal by a plan for its head.
func (c *Certifier) follow(g *proof.Goal, p *plan) error {
	for ; p.open != nil; p = p.fails {
		side, err := g.Split(p.open)
		if err == nil {
			err = c.follow(side, p.holds)
		}
		if err != nil {
			return err
		}
	}
	_, err := c.establish(g, p.fact, func(g *proof.Goal, literal term.Term) (int, error) {
		return g.Fold(c.lemmas[terms.Key(literal)], nil, nil)
	})
	if err != nil {
		return err
	}
	return g.Close()
}

// establish adds a fact to a goal, unless it has it, and returns its position. The leaves that are not plain are left to a function.
func (c *Certifier) establish(g *proof.Goal, f *fact, leaf func(*proof.Goal, term.Term) (int, error)) (int, error) {
	if at := g.Find(f.literal); at >= 0 {
		return at, nil
	}
	steps := ruleTime
	if f.clause == nil { // the trace spells it out
		steps += 50 * term.Size(f.literal)
	}
	if err := c.meter.Spend(steps); err != nil {
		return 0, err
	}
	if f.clause != nil {
		on := make([]int, len(f.premises))
		for i, premise := range f.premises {
			var err error
			if on[i], err = c.establish(g, premise, leaf); err != nil {
				return 0, err
			}
		}
		return g.Fold(f.clause, on, f.literal)
	}
	switch atom, negated := transform.AtomOf(f.literal); {
	case transform.Given(atom):
		return g.Evaluate(f.literal)
	case !isPlain(atom):
		return leaf(g, f.literal)
	case negated:
		side, err := g.Split(atom)
		if err == nil {
			_, err = side.Unfold(side.Len()-1, false)
		}
		return g.Len() - 1, err
	}
	return g.Fold(c.recorder.Kernel().Clause(terms.Equals, 0), nil, f.literal)
}

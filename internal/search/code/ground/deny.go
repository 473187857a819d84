package ground

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A denial closes goals that have a false atom among their facts, by unfolding it. An operation whose
// inputs are ground leaves one case open, in which its results are ground too. Where a quantifier's
// variable holds that up, the denial goes by cases (cases.go).
type denial struct {
	*deriver
	// guesses is how many more atoms may be unfolded before their inputs are known.
	guesses int
	// hypotheses are the claims of the open block, by their atoms, if it is one about runs that never end.
	hypotheses map[string]*transform.Rule
	unproved   []*proof.Goal
}

func (c *Certifier) newDenial(hypotheses map[string]*transform.Rule) *denial {
	const guesses = 3000
	d := &denial{deriver: c.newDeriver(nil), guesses: guesses, hypotheses: hypotheses}
	d.inBlock = true
	return d
}

// An endless error asks for the lemma that a procedure has no run from some inputs, which takes a block of its own.
type endless struct{ atom term.Term }

func (*endless) Error() string { return ErrUncertified.Error() }

// deny returns the lemma \+ atom, or nil.
func (c *Certifier) deny(atom term.Term) *transform.Rule {
	for {
		d := c.newDenial(nil)
		lemma, err := c.block(transform.Clause{Head: transform.Negate(atom)}, func(g *proof.Goal) error {
			if _, err := d.leaf(g, g.Head()); err != nil {
				return err
			}
			return g.Close()
		})
		if wanted, ok := errors.AsType[*endless](err); !ok || !c.denyRun(wanted.atom) {
			return lemma
		}
	}
}

// bySolver proves a claim that denies a quantifier, where that needs more reasoning than cases. It returns nil if it cannot.
// Unless it is nil, hint gets the goal in which the quantifier's body follows the premises.
func (c *Certifier) bySolver(claim transform.Clause, hint func(*smt.Goal) error) *transform.Rule {
	const steps = 300_000_000
	m := c.meter.Sub(steps)
	if c.context.Prepare(m) != nil {
		return nil
	}
	lemma, _ := c.block(claim, func(g *proof.Goal) error {
		side, err := g.Split(transform.Negate(g.Head()))
		if err != nil {
			return err
		}
		cases, err := c.context.Goal(m, side).Cases(side.Len()-1, false)
		if err == nil && hint != nil {
			err = hint(cases[0])
		}
		if err != nil {
			return err
		}
		if closed, err := cases[0].Close(nil); !closed {
			return cmp.Or(err, ErrUncertified)
		}
		return g.Close()
	})
	return lemma
}

// denyRun proves by induction that a procedure's atom, whose results are variables, has no true instance.
// Each call that it waits for has none either, and is another claim of the block.
func (c *Certifier) denyRun(atom term.Term) bool {
	d := c.newDenial(map[string]*transform.Rule{})
	_, err := d.noRun(atom)
	for i := 0; err == nil && i < len(d.unproved); i++ {
		err = d.unfold(d.unproved[i], 0, nil, true)
	}
	if err != nil {
		c.recorder.Abandon()
		return false
	}
	if c.recorder.Finish() != nil {
		return false
	}
	maps.Copy(c.lemmas, d.hypotheses)
	return true
}

// noRun returns the lemma or the hypothesis that denies such an atom.
func (d *denial) noRun(atom term.Term) (*transform.Rule, error) {
	key := terms.Key(atom)
	if known := cmp.Or(d.lemmas[key], d.hypotheses[key]); known != nil {
		return known, nil
	}
	if d.hypotheses == nil {
		return nil, &endless{atom}
	}
	hypothesis, g, err := d.recorder.Claim(transform.Clause{Head: transform.False, Body: []term.Term{atom}}, 0)
	d.hypotheses[key], d.unproved = hypothesis, append(d.unproved, g)
	return hypothesis, err
}

// leaf adds a true ground literal that has no derivation, within the goal.
func (d *denial) leaf(g *proof.Goal, literal term.Term) (int, error) {
	atom, _ := transform.AtomOf(literal)
	if d.lowered.Of(atom) == nil {
		return d.theory.Establish(g, literal)
	}
	side, err := g.Split(atom)
	if err != nil {
		return 0, err
	}
	return g.Len() - 1, d.unfold(side, side.Len()-1, nil, false)
}

// unfold closes a goal by the cases of one fact, with some others pending.
func (d *denial) unfold(g *proof.Goal, at int, pending []int, counted bool) error {
	first, atom := g.Len(), g.Fact(at)
	cases, err := g.Unfold(at, counted)
	for i := 0; err == nil && i < len(cases); i++ {
		next, body := cases[i], []int(nil)
		for j := first; j < next.Len(); j++ {
			body = append(body, j)
		}
		if op := d.lowered.Of(atom); op != nil && (op.Kind == lower.Divide || op.Kind == lower.Wrap) && isReady(op, atom) {
			position, value := quotient(op, term.Args(atom))
			if x := term.Args(next.Fact(at))[position]; terms.IsVar(x) {
				next, err = d.pin(next, x, value, body)
			}
		}
		if err == nil {
			err = d.exhaust(next, append(body, pending...))
		}
	}
	return err
}

func isReady(d *lower.Definition, atom term.Term) bool {
	for i := range inputs(d) {
		if !term.Ground(atom.(*term.Compound).Arg(i)) {
			return false
		}
	}
	return true
}

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }

// exhaust closes a goal whose pending facts have no solution in common. It may change the list.
func (d *denial) exhaust(g *proof.Goal, pending []int) error {
	if err := d.meter.Spend(2*ruleTime + 60*g.Len()); err != nil {
		return err
	}
	left := pending[:0]
	for _, at := range pending {
		switch truth, known := plainTruth(g.Fact(at)); {
		case !known:
			left = append(left, at)
		case !truth:
			return d.contradict(g, at, &fact{literal: transform.Negate(g.Fact(at))})
		}
	}
	pending = left
	for i := 0; i < len(pending); i++ {
		at := pending[i]
		literal := g.Fact(at)
		op := d.lowered.Of(literal)
		if x, value := solution(literal); x != nil {
			next, err := d.pin(g, x, value, []int{at})
			if err != nil {
				return err
			}
			return d.exhaust(next, without(pending, i))
		}
		switch {
		case terms.Functor(literal) == terms.Equals:
			return d.unfold(g, at, without(pending, i), false)
		case op != nil && op.Kind == lower.Run && isReady(op, literal):
			return d.call(g, op, at, without(pending, i))
		case term.Ground(literal):
			// What is true or cannot be decided is of no use.
			if f, _ := d.decide(transform.Negate(literal)); f != nil {
				return d.contradict(g, at, f)
			}
			pending, i = slices.Delete(pending, i, i+1), i-1
		case op != nil && !transform.Given(literal) && isReady(op, literal):
			return d.operate(g, op, at, without(pending, i))
		}
	}
	return d.byCases(g, pending)
}

// plainTruth decides an equation, a comparison or a type test, or the negation of one, if that takes no search.
func plainTruth(literal term.Term) (truth, known bool) {
	atom, negated := transform.AtomOf(literal)
	if term.Ground(atom) {
		truth, known = plainly(atom)
	} else if sides, ok := term.As(atom, "=", 2); ok && term.Equal(sides.Arg(0), sides.Arg(1)) {
		truth, known = true, true
	}
	return truth != negated, known
}

// solution returns the variable that a literal X =:= E gives a value, if E is ground.
func solution(literal term.Term) (x, value term.Term) {
	sum, ok := term.As(literal, transform.SameValue, 2)
	for i := 0; ok && i < 2; i++ {
		if terms.IsVar(sum.Arg(i)) && term.Ground(sum.Arg(1-i)) {
			n, _ := number(sum.Arg(1 - i))
			return sum.Arg(i), n.Term()
		}
	}
	return nil, nil
}

// contradict closes a goal by the negation of one of its facts.
func (d *denial) contradict(g *proof.Goal, at int, negation *fact) error {
	switch atom, negated := transform.AtomOf(g.Fact(at)); {
	case transform.Given(atom):
		return g.Close(at)
	case !negated && (isPlain(atom) || d.lowered.Of(atom) != nil):
		return d.unfold(g, at, nil, false)
	}
	other, err := d.establish(g, negation, d.leaf)
	if err != nil {
		return err
	}
	return g.Close(at, other)
}

// operate goes on with the results of an operation whose inputs are ground.
func (d *denial) operate(g *proof.Goal, op *lower.Definition, at int, pending []int) error {
	args := term.Args(g.Fact(at))
	if op.Kind != lower.Truth || len(op.Clauses) == 2 {
		return d.unfold(g, at, pending, false)
	}
	// A conjunction may be false by several of its clauses, so its outcome is settled aside.
	f, err := d.answer(op, args[:len(op.In)], nil)
	if f == nil {
		return cmp.Or(err, ErrUncertified)
	}
	other, err := g.Split(transform.Negate(term.New("=", args[len(op.In)], term.Args(f.literal)[len(op.In)])))
	if err == nil {
		err = d.unfold(other, at, []int{other.Len() - 1}, false)
	}
	if err != nil {
		return err
	}
	return d.unfold(g, g.Len()-1, pending, false)
}

// call goes on with the run that a procedure has from ground inputs, or closes the goal if it has none.
func (d *denial) call(g *proof.Goal, op *lower.Definition, at int, pending []int) error {
	args := term.Args(g.Fact(at))
	f, err := d.answer(op, slices.Clone(args[:inputs(op)]), nil)
	if err != nil {
		return err
	}
	if f != nil {
		return d.unfold(g, at, pending, false)
	}
	for i := range args[inputs(op):] {
		args[inputs(op)+i] = term.Var(i)
	}
	lemma, err := d.noRun(op.Atom(args...))
	if err == nil {
		_, err = g.Fold(lemma, []int{at}, nil)
	}
	if err != nil {
		return err
	}
	return g.Close()
}

// pin returns the goal in which an integer variable is replaced by the value that some comparisons force on it.
func (d *denial) pin(g *proof.Goal, x, value term.Term, reasons []int) (*proof.Goal, error) {
	same := term.New(transform.SameValue, x, value)
	equal, guard := g.Find(same), g.Find(term.New(transform.Integer, x))
	if equal < 0 {
		side, err := g.Split(transform.Negate(same))
		if err != nil {
			return nil, err
		}
		equal = g.Len() - 1
		if closed, err := certify.Close(d.meter, side, append(comparisons(side, reasons), equal)); !closed {
			return nil, cmp.Or(err, ErrUncertified)
		}
	}
	left, err1 := g.Fold(d.recorder.Law(transform.IntegerIsRational), []int{guard}, nil)
	right, err2 := g.Evaluate(term.New(transform.Rational, value))
	at, err3 := g.Fold(d.recorder.Law(transform.EqualNumbers), []int{left, right, equal}, nil)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	cases, err := g.Unfold(at, false)
	if err != nil {
		return nil, err
	}
	return cases[0], nil
}

// comparisons returns those of some facts that are plain, and no type tests.
func comparisons(g *proof.Goal, facts []int) []int {
	return slices.DeleteFunc(slices.Clone(facts), func(at int) bool { return !isPlain(g.Fact(at)) || terms.Callee(g.Fact(at)).Arity == 1 })
}

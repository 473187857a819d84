package induction

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// name does the lets that g has not had yet, and returns vars with their variables.
func (e *emitter) name(lets []let, g *proof.Goal, vars term.Subst) (term.Subst, error) {
	for _, l := range lets {
		vars = slices.Concat(vars, make(term.Subst, max(0, int(l.variable)+1-len(vars))))
		var err error
		if l.divisor == nil {
			vars[l.variable], err = g.Let(vars.Apply(l.value))
		} else if err = e.have(g, vars.Apply(l.positive())); err == nil {
			vars[l.variable], err = g.Floor(vars.Apply(l.value), vars.Apply(l.divisor))
		}
		if err != nil {
			return nil, err
		}
	}
	return vars, nil
}

// fold does f on g, after getting from the solver the premises that are no facts.
func (e *emitter) fold(f eval.Fold, g *proof.Goal, vars term.Subst) error {
	if err := e.define(f.Head); err != nil {
		return err
	}
	f = f.Map(func(atom term.Term) term.Term { return vars.Apply(e.rename(atom)) })
	if g.Find(f.Head) >= 0 {
		return nil
	}
	for _, premise := range f.Premises {
		if isIdentity(premise) {
			continue
		}
		if err := e.have(g, premise); err != nil {
			return err
		}
	}
	_, err := f.Record(e.recorder.Kernel(), g)
	return err
}

// have makes a fact of a literal that follows from the facts of g by arithmetic and equality.
func (e *emitter) have(g *proof.Goal, literal term.Term) error {
	if g.Find(literal) >= 0 {
		return nil
	}
	if holds, decided := transform.Evaluate(literal); holds && decided {
		_, err := g.Evaluate(literal)
		return err
	}
	otherwise, err := g.Split(transform.Negate(literal))
	if err != nil {
		return err
	}
	return e.contradict(otherwise)
}

// close ends a goal whose head follows from its facts by arithmetic and equality.
func (e *emitter) close(g *proof.Goal) error {
	if g.CloseAnyhow() == nil {
		return nil
	}
	if g.Head() != transform.False && g.Find(transform.Negate(g.Head())) < 0 {
		holds, err := g.Split(g.Head())
		if err != nil {
			return err
		}
		if err := holds.Close(); err != nil {
			return err
		}
	}
	return e.contradict(g)
}

// contradict ends a goal whose facts contradict each other by arithmetic and equality.
func (e *emitter) contradict(g *proof.Goal) error {
	for at := range g.Len() {
		fact := g.Fact(at)
		atom, negated := transform.AtomOf(fact)
		var err error
		switch v := guarded(atom); {
		case isEquation(fact) && !isIdentity(fact):
			return e.substitute(g, at, e.contradict)
		case negated && isIdentity(atom):
			_, err = g.Fold(e.recorder.Kernel().Clause(terms.Equals, 0), nil, atom)
		case negated && v != nil && g.Find(atom) < 0 && g.Find(integer(v)) >= 0:
			_, err = g.Fold(e.recorder.Law(transform.IntegerIsRational), []int{g.Find(integer(v))}, nil)
		}
		if err != nil {
			return err
		}
	}
	if g.CloseAnyhow() == nil {
		return nil
	}
	if closed, err := e.byCongruence(g); closed || err != nil {
		return err
	}
	if closed, err := certify.Close(unpaced(e.ctx), g, e.linkedToLast(g)); closed || err != nil {
		return err
	}
	if closed, err := certify.Close(unpaced(e.ctx), g, nil); closed || err != nil {
		return err
	}
	return e.solve(g)
}

// errUncertified is the error of a goal that the search closed, and the kernel's has not. The
// arithmetic of products is a heuristic, which other facts can lead astray.
var errUncertified = errors.New("the arithmetic of a goal was not found again")

func (e *emitter) solve(g *proof.Goal) error {
	closed, err := solver.Close(unpaced(e.ctx).Sub(certifySteps), g, solver.Options{})
	if err == nil && !closed {
		return errUncertified
	}
	return err
}

// substitute unfolds an equation, and ends the goal that it leaves, if any, by rest.
func (e *emitter) substitute(g *proof.Goal, equation int, rest func(*proof.Goal) error) error {
	solved, err := g.Unfold(equation, false)
	if err != nil || len(solved) == 0 {
		return err
	}
	return rest(solved[0])
}

// theoryOf returns the theory of a goal of the kernel. The id of a fact is one more than its position.
func (e *emitter) theoryOf(g *proof.Goal) *theory {
	facts := make([]fact, g.Len())
	for at := range facts {
		facts[at] = fact{atom: g.Fact(at), id: at + 1}
	}
	return newTheory(unpaced(e.ctx), unpaced(e.ctx), facts)
}

// linkedToLast returns the comparisons that bear on the last fact of g. The search for products
// is bounded, so it may fail if it is given others.
func (e *emitter) linkedToLast(g *proof.Goal) (facts []int) {
	for _, f := range e.theoryOf(g).linkedTo(g.Fact(g.Len() - 1)) {
		if f.id > 0 {
			facts = append(facts, f.id-1)
		}
	}
	return facts
}

// byCongruence ends a goal that has an atom and the negation of one with equal numbers in it.
func (e *emitter) byCongruence(g *proof.Goal) (closed bool, err error) {
	t := e.theoryOf(g)
	for denial := range g.Len() {
		denied, negated := transform.AtomOf(g.Fact(denial))
		if !negated || transform.Given(denied) || t.reads(denied) {
			continue
		}
		for at := -1; at < g.Len(); at++ {
			var equations []term.Term
			var alike bool
			if at >= 0 {
				equations, alike = t.differences(denied, g.Fact(at))
			} else if isEquation(denied) {
				equations, alike = t.differences(argument(denied, 0), argument(denied, 1))
			}
			if !alike || len(equations) == 0 {
				continue
			}
			unequal, err := g.Split(transform.Negate(equations[0]))
			if err == nil {
				closed, err = certify.Close(unpaced(e.ctx), unequal, e.linkedToLast(unequal))
			}
			if !closed {
				return false, cmp.Or(err, errUncertified)
			}
			return true, e.substitute(g, g.Len()-1, e.contradict)
		}
	}
	return false, nil
}

func (e *emitter) split(p *proofTree, g *proof.Goal, vars term.Subst) error {
	if err := e.define(p.atom); err != nil {
		return err
	}
	holds, err := g.Split(vars.Apply(e.rename(p.atom)))
	if err != nil {
		return err
	}
	if err := e.follow(p.cases[0].proof, holds, vars); err != nil {
		return err
	}
	return e.follow(p.cases[1].proof, g, vars)
}

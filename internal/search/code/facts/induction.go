package facts

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// An induction is the plan of a lemma's proof. It has the lemma itself at each call that a
// function makes of itself, and what is gathered. The lemma's variables start with the function's inputs.
type induction struct {
	*gathering
	lemma      *lemma
	on         *definition
	calls      []call
	hypotheses []smt.Instance  // one for each of the calls
	offers     [][]*logic.Expr // for the witnesses: at first, those of the hypotheses
	rules      []solver.Rule
	steps      int // for testing a guess
	// measure is nil if the induction is on the run, and the lemma says nothing unless that returns.
	measure *logic.Expr
}

// induction returns a plan, which becomes l's proof. The lemma's further variables have some values at the calls.
func (f *Facts) induction(l *lemma, d *definition, further ...*logic.Expr) *induction {
	a := &induction{gathering: f.gathering(0), lemma: l, on: d, steps: guessSteps}
	a.calls = slices.DeleteFunc(slices.Clone(d.calls), func(c call) bool { return c.run.Proc != d.proc })
	for _, c := range a.calls {
		in := f.newInstance(l, slices.Concat(c.run.Args, further))
		a.hypotheses = append(a.hypotheses, in)
		if len(in.Witnesses) > 0 {
			a.offers = append(a.offers, in.Witnesses)
		}
	}
	a.unfold(d.run)
	l.prove = a.byRun
	return a
}

func (a *induction) offer(witnesses ...*logic.Expr) {
	if len(a.lemma.Witnesses) > 0 {
		a.offers = append(a.offers, witnesses)
	}
}

// search is for a witness that is a place which the run reaches: the first, or one that a hypothesis gives.
func (a *induction) search() {
	a.offer(a.on.place(a.on.run)...)
	for _, place := range a.offers {
		a.unfold(a.facts.avoids(a.on.run, place))
	}
}

// by makes the induction one on an integer. The hypothesis holds where that falls, if it is positive.
func (a *induction) by(measure *logic.Expr) *induction {
	a.measure, a.lemma.prove = measure, a.byMeasure
	for _, c := range a.on.calls {
		if callee := a.facts.definition(c.run.Proc); callee != nil && callee != a.on && callee.own != nil {
			a.add(a.facts.ending(callee), c.run.Args...)
		}
	}
	return a
}

// guess returns the lemma if the solver finds that the step of the induction holds, and otherwise nil.
func (a *induction) guess() *lemma {
	b, step := a.facts.builder, a.lemma.Body
	for i, c := range a.calls {
		applies := a.on.run.And(c.when)
		if a.measure != nil {
			applies = b.Int(0).Lt(a.measure).And(normal.Bind(a.on.proc.In, c.run.Args).Apply(a.measure).Lt(a.measure))
		}
		step = applies.Implies(a.hypotheses[i].Formula).Implies(step)
	}
	if !a.facts.implied(a.steps, step, a.instances, a.rules) {
		return nil
	}
	return a.lemma
}

// byRun proves the lemma of the procedure's atom, which the kernel counts, and then of the run.
func (a *induction) byRun() error {
	f, l, p := a.facts, a.lemma, a.on.proc
	b := f.builder
	on, status, out := b.Var("on", logic.Bool), b.Var("status", logic.Integer), f.copies(p.Out)
	atom := &smt.Lemma{Lemma: lower.Lemma{Vars: slices.Concat(l.Vars, []*logic.Expr{on, status}, out), Witnesses: l.Witnesses,
		Body: on.And(status.Eq(b.Int(int64(logic.Returned)))).Implies(l.Body),
		Proc: p, Args: slices.Concat([]*logic.Expr{on}, p.In, []*logic.Expr{status}, out)}}
	err := f.block(atom, a.instances, func(g *smt.Goal) error {
		run, calls, off, err := g.Unfold(0, true)
		if err != nil {
			return err
		}
		for i, in := range a.hypotheses {
			in.Lemma = atom
			if err := run.Use(in, calls[a.calls[i].step]); err != nil {
				return err
			}
		}
		if err := finish(run, a.instances, a.rules, a.offers...); err != nil {
			return err
		}
		if len(l.Witnesses) > 0 {
			return finish(off, nil, nil, f.zeros(l.Witnesses))
		}
		return finish(off, nil, nil)
	})
	if err != nil {
		return err
	}
	return f.byLemma(l, a.on.run, smt.Instance{Lemma: atom, Args: l.Vars, Witnesses: f.copies(l.Witnesses)})
}

// byMeasure proves the lemma for the values whose measure is at most a natural number, which the kernel counts.
func (a *induction) byMeasure() error {
	f, l := a.facts, a.lemma
	zero, n := f.builder.Int(0), f.builder.Var("n", logic.Integer)
	bounded := &smt.Lemma{Lemma: lower.Lemma{Vars: append(slices.Clip(l.Vars), n), Body: a.measure.Le(n).Implies(l.Body)}, Natural: n}
	err := f.block(bounded, a.instances, func(g *smt.Goal) error {
		cases, err := g.Cases(0, true)
		if err != nil {
			return err
		}
		smaller := cases[1].Kernel().Len() - 1
		for _, in := range a.hypotheses {
			in.Lemma = bounded
			if err := cases[1].Use(in, smaller); err != nil {
				return err
			}
		}
		if err := finish(cases[0], a.instances, a.rules); err != nil {
			return err
		}
		return finish(cases[1], a.instances, a.rules)
	})
	if err != nil {
		return err
	}
	in := smt.Instance{Lemma: bounded, Args: l.Vars}
	return f.block(&l.Lemma, []smt.Instance{in}, func(g *smt.Goal) error {
		bound, err := g.Terms(a.measure.Le(zero).Ite(zero, a.measure))
		if err != nil {
			return err
		}
		natural, err := f.natural(g, bound[0])
		if err == nil {
			err = g.Use(in, natural)
		}
		if err != nil {
			return err
		}
		return finish(g, nil, nil)
	})
}

// natural makes it a fact that an integer which cannot be negative is natural, and returns its position.
func (f *Facts) natural(g *smt.Goal, n term.Term) (int, error) {
	negative, err := g.Split(transform.Negate(term.New(transform.AtMost, term.Int(0), n)))
	if err == nil {
		err = finish(negative, nil, nil)
	}
	if err != nil {
		return 0, err
	}
	kernel := g.Kernel()
	on := []int{kernel.Find(term.New(transform.Integer, n)), kernel.Len() - 1}
	return kernel.Fold(f.context.Recorder.Law(transform.IsNatural), on, nil)
}

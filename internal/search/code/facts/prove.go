package facts

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// These bound the steps for testing a guess, and for proving a lemma in the kernel.
const (
	guessSteps = 40_000_000
	proofSteps = 2_000_000_000
)

// errOpen says that a lemma's proof has a case that the solver does not close.
var errOpen = errors.New("a case of a lemma is open")

// establish has the kernel prove a lemma, or withdraws it. Only a limit on the whole claim is an error.
func (f *Facts) establish(l *lemma) (ok bool, err error) {
	if !l.proved && !l.withdrawn {
		err := l.prove()
		l.proved, l.withdrawn = err == nil, err != nil
		f.context.Recorder.Abandon()
	}
	return l.proved, f.meter.Err()
}

// block proves one lemma by some steps, which may use some instances.
func (f *Facts) block(l *smt.Lemma, uses []smt.Instance, steps func(*smt.Goal) error) error {
	all := []*smt.Lemma{l}
	for _, in := range uses {
		if used := f.stated[in.Lemma]; used != nil {
			if ok, _ := f.establish(used); !ok {
				return errOpen
			}
		}
		all = append(all, in.Lemma)
	}
	m := f.meter.Sub(proofSteps)
	if err := f.context.Prepare(m, all...); err != nil {
		return err
	}
	g, err := f.context.Claim(m, l)
	if err == nil && len(l.Witnesses) == 0 {
		err = g.Open()
	}
	if err == nil {
		err = steps(g)
	}
	if err != nil {
		return err
	}
	return f.context.Recorder.Finish()
}

// finish closes a goal by some instances and rules, and some values for its witnesses.
func finish(g *smt.Goal, uses []smt.Instance, rules []solver.Rule, offers ...[]*logic.Expr) error {
	for _, in := range uses {
		if err := g.Use(in, -1); err != nil {
			return err
		}
	}
	for _, witnesses := range offers {
		if err := g.Offer(witnesses...); err != nil {
			return err
		}
	}
	if closed, err := g.Close(rules); closed || err != nil {
		return err
	}
	return errOpen
}

// ifReturns splits a goal. It has steps prove the case in which a run returns, given the position of its
// procedure's atom. g goes on as the other case.
func (f *Facts) ifReturns(g *smt.Goal, run *logic.Expr, steps func(g *smt.Goal, atom int) error) error {
	args, err := g.Terms(slices.Concat(run.Args, []*logic.Expr{run}, results(run))...)
	if err != nil {
		return err
	}
	side, err := g.Split(term.New("=", args[len(run.Args)], lower.True))
	if err != nil {
		return err
	}
	kernel := side.Kernel()
	on := []int{kernel.Find(f.context.Lowered.Apply(run.Proc).Atom(args...)), kernel.Len() - 1}
	atom, err := kernel.Fold(f.context.Returning(run.Proc), on, nil)
	if err != nil {
		return err
	}
	return steps(side, atom)
}

// proveEquation unfolds the procedure's clause if the run returns, and otherwise folds it.
func (f *Facts) proveEquation(l *lemma, d *definition) error {
	return f.block(&l.Lemma, nil, func(g *smt.Goal) error {
		err := f.ifReturns(g, d.run, func(g *smt.Goal, atom int) error {
			body, _, _, err := g.Unfold(atom, false)
			if err != nil {
				return err
			}
			return finish(body, nil, nil)
		})
		if err != nil {
			return err
		}
		b, run := f.builder, f.context.Lowered.Run(d.proc)
		vars, values := slices.Clone(d.proc.In), slices.Clone(d.proc.In)
		// A call that is not made gives zeros, which the clause computes with.
		made, taken := logic.Subst{}, d.proc.Flow().Taken
		for _, c := range d.calls {
			step := d.proc.Steps[c.step]
			when, out := made.Apply(taken[c.step]), results(b.Returns(step.Callee, normal.Each(step.Args, made.Apply)...))
			made[step.Status] = b.Int(int64(logic.Returned))
			for i, v := range step.Vars {
				made[v] = when.Ite(out[i], b.Zero(v.Sort))
			}
			vars = append(append(vars, step.Status), step.Vars...)
		}
		values = append(values, normal.Each(vars[len(values):], made.Apply)...)
		patterns := normal.Each(vars, func(v *logic.Expr) term.Term { return run.Terms[v] })
		if err := g.Instantiate(f.context.Recorder.Kernel().Clause(run.Functor, 0), patterns, values); err != nil {
			return err
		}
		return finish(g, nil, nil)
	})
}

func (f *Facts) proveContract(l *lemma, spec *logic.Spec) error {
	rule := f.context.Assumption(spec.Name)
	if rule == nil || !f.stands(spec.Name) {
		return errOpen
	}
	assumed := smt.Instance{Lemma: &smt.Lemma{Lemma: lower.LemmaOf(spec), Rule: rule}}
	return f.byLemma(l, f.builder.Returns(spec.Proc, spec.Proc.In...), assumed)
}

// byLemma proves a lemma about a run from an instance of one about its procedure's atom.
func (f *Facts) byLemma(l *lemma, run *logic.Expr, in smt.Instance) error {
	var offers, zeros [][]*logic.Expr
	if len(l.Witnesses) > 0 {
		offers, zeros = [][]*logic.Expr{in.Witnesses}, [][]*logic.Expr{f.zeros(l.Witnesses)}
	}
	return f.block(&l.Lemma, []smt.Instance{in}, func(g *smt.Goal) error {
		err := f.ifReturns(g, run, func(g *smt.Goal, atom int) error {
			if err := g.Use(in, atom); err != nil {
				return err
			}
			return finish(g, nil, nil, offers...)
		})
		if err != nil {
			return err
		}
		return finish(g, nil, nil, zeros...)
	})
}

func (f *Facts) zeros(like []*logic.Expr) []*logic.Expr {
	return normal.Each(like, func(v *logic.Expr) *logic.Expr { return f.builder.Zero(v.Sort) })
}

// implied reports whether the solver finds, within so many steps, that a formula follows from some instances and rules.
func (f *Facts) implied(steps int, formula *logic.Expr, instances []smt.Instance, rules []solver.Rule) bool {
	q := f.context.Query()
	q.Effort = 1
	q.AddRules(rules...)
	q.Assume(append(normal.Each(instances, func(in smt.Instance) *logic.Expr { return in.Formula }), formula.Not())...)
	result, _ := q.Check(f.meter.Sub(steps))
	return result == solver.Unsat
}

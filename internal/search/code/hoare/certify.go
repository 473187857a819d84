package hoare

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/graph"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// ErrUncertified says that the solver did not find again, on the kernel's clauses, what its queries had shown.
var ErrUncertified = errors.New("the proof could not be written out")

// A certifier has the kernel prove the Specs of the cuts.
type certifier struct {
	*Proof
	meter    *budget.Meter
	needs    *Needs
	specs    map[*Cut]*logic.Spec
	lemmas   map[*logic.Spec]*smt.Lemma // of those, and of the contracts
	openings map[variant]*opening
	thorough bool // every opening has the promises
}

// Certify proves the goal in the kernel, and concludes its statement. Cuts that lead to one
// another are one block, in which each Spec is proved by unfolding its Proc's counted atom.
func (p *Proof) Certify(m *budget.Meter, needs *Needs) error {
	c := &certifier{Proof: p, meter: m, needs: needs}
	err := c.certify()
	// A query's formulas may have been simplified by a promise, which is then in no core.
	if errors.Is(err, ErrUncertified) && len(c.openings) > 0 {
		c.thorough = true
		return c.certify()
	}
	return err
}

func (c *certifier) certify() error {
	c.specs, c.lemmas, c.openings = map[*Cut]*logic.Spec{}, map[*logic.Spec]*smt.Lemma{}, map[variant]*opening{}
	defer c.Context.Recorder.Abandon()
	if err := c.prepare(); err != nil {
		return err
	}
	var blocks [][]*Cut
	graph.Components(c.Cuts[0], (*Cut).targets, func(block []*Cut) { blocks = append(blocks, slices.Clone(block)) })
	for _, block := range blocks {
		if err := c.proveBlock(block); err != nil {
			return err
		}
	}
	return c.conclude()
}

func (c *Cut) targets() (targets []*Cut) {
	for _, s := range c.Steps {
		if s.Target != nil {
			targets = append(targets, s.Target)
		}
	}
	return targets
}

// prepare states all the lemmas, and proves those that open the callees which are expanded.
func (c *certifier) prepare() error {
	var all []*smt.Lemma
	state := func(spec *logic.Spec) *smt.Lemma {
		c.lemmas[spec] = &smt.Lemma{Lemma: lower.LemmaOf(spec)}
		all = append(all, c.lemmas[spec])
		return c.lemmas[spec]
	}
	state(c.Goal)
	for _, contract := range c.needs.Contracts {
		state(contract).Rule = c.Context.Assumption(contract.Name)
	}
	var openings []*opening
	for _, cut := range c.Cuts {
		c.specs[cut] = c.spec(cut)
		if c.specs[cut] != c.Goal {
			state(c.specs[cut])
		}
		openings = c.open(cut.body, openings)
		for _, r := range c.needs.reasons[cut] {
			for _, in := range r.instances {
				all = append(all, in.Lemma)
			}
		}
	}
	for _, o := range openings {
		all = append(all, &o.Lemma)
	}
	if err := c.Context.Prepare(c.meter, all...); err != nil {
		return err
	}
	for _, o := range openings {
		if err := c.proveOpening(o); err != nil {
			return err
		}
	}
	return nil
}

// spec returns what is to be proved of a cut.
func (c *certifier) spec(cut *Cut) *logic.Spec {
	pre := cut.Entry.pre.formulas(func(k *conjunct) bool {
		return k.needed && (cut != cut.Entry || !slices.Contains(cut.Proc.Given, k.formula))
	})
	if cut != cut.Entry {
		pre = append(pre, c.needs.Pre[cut]...)
	}
	post := c.needs.Post[cut.Entry]
	if cut == c.Cuts[0] && len(post) == 0 && len(pre) == len(c.Goal.Pre) {
		return c.Goal
	}
	spec := &logic.Spec{Proc: cut.Proc, Pre: conjunction(pre), Post: conjunction(post)}
	if cut.Entry == c.Cuts[0] {
		spec.Post = append(spec.Post, c.Goal.Post...)
	}
	mentioned := map[*logic.Expr]bool{}
	for _, k := range slices.Concat(spec.Pre, spec.Post) {
		mark(mentioned, k.Formula)
	}
	spec.Ghosts = slices.DeleteFunc(slices.Clone(cut.Ghosts), func(v *logic.Expr) bool { return !mentioned[v] })
	return spec
}

func conjunction(formulas []*logic.Expr) (all []logic.Conjunct) {
	for _, f := range formulas {
		all = append(all, logic.Conjunct{Formula: f})
	}
	return all
}

func (c *certifier) proveBlock(block []*Cut) error {
	goals := make([]*smt.Goal, len(block))
	for i, cut := range block {
		g, err := c.Context.Claim(c.meter, c.lemmas[c.specs[cut]])
		if err != nil {
			return err
		}
		goals[i] = g
	}
	for i, cut := range block {
		if err := c.proveCut(cut, goals[i]); err != nil {
			return fmt.Errorf("%s: %w", cut.Proc.Name, err)
		}
	}
	return c.Context.Recorder.Finish()
}

func (c *certifier) proveCut(cut *Cut, g *smt.Goal) error {
	run, calls, off, err := g.Unfold(0, true)
	if err != nil {
		return err
	}
	if err := closeGoal(off, nil); err != nil {
		return err
	}
	w := &walk{certifier: c, cut: cut, goal: run}
	if err := w.steps(cut.body, logic.Subst{}, c.builder.True, calls); err != nil {
		return err
	}
	if err := run.Unify(w.equations...); err != nil {
		return err
	}
	var rules []solver.Rule
	used := map[*logic.Expr]bool{}
	for _, r := range c.needs.reasons[cut] {
		rules = append(rules, r.rules...)
		for _, in := range r.instances {
			if used[in.Formula] {
				continue
			}
			used[in.Formula] = true
			if err := run.Use(in, -1); err != nil {
				return err
			}
		}
	}
	return closeGoal(run, rules, w.milestones...)
}

func closeGoal(g *smt.Goal, rules []solver.Rule, milestones ...*logic.Expr) error {
	if closed, err := g.Close(rules, milestones...); closed || err != nil {
		return err
	}
	return ErrUncertified
}

// conclude proves the statement from the Spec of the goal's entry, which may say more.
func (c *certifier) conclude() error {
	goal, entry := c.lemmas[c.Goal], c.specs[c.Cuts[0]]
	if entry != c.Goal {
		g, err := c.Context.Claim(c.meter, goal)
		if err != nil {
			return err
		}
		args := slices.Concat(goal.Args, entry.Ghosts)
		if err := g.Use(smt.Instance{Lemma: c.lemmas[entry], Args: args}, 0); err != nil {
			return err
		}
		if err := closeGoal(g, nil); err != nil {
			return err
		}
		if err := c.Context.Recorder.Finish(); err != nil {
			return err
		}
	}
	_, err := c.Context.Recorder.Proved(c.Goal.Name, goal.Rule)
	return err
}

// A walk adds to a cut's goal what is known of each call. It also lists milestones: the
// formulas that the queries have shown, in order, so that the solver takes the same small steps.
//
// Those are written with the Procs' own expressions, under new names for the variables. Then
// they have the very terms that the clauses have, which a substitution would simplify away.
type walk struct {
	*certifier
	cut        *Cut
	goal       *smt.Goal
	milestones []*logic.Expr
	equations  []int // the positions of those that give the results of expanded calls
}

func (w *walk) show(when, f *logic.Expr) {
	if f = when.Implies(f); f != w.builder.True {
		w.milestones = append(w.milestones, f)
	}
}

// steps walks through a frame whose variables have some names, and whose calls have their atoms at some positions.
func (w *walk) steps(f *frame, names logic.Subst, on *logic.Expr, calls []int) error {
	flow := f.proc.Flow()
	for i, s := range f.proc.Steps {
		taken := on.And(names.Apply(flow.Taken[i]))
		callee, reached := f.callees[i]
		switch {
		case s.Action == logic.Check:
			w.show(taken, names.Apply(s.Holds))
		case s.Action == logic.Choose:
		case !reached && s.Action != logic.Return:
			w.show(taken, w.builder.False)
		case reached:
			if err := w.call(s.Callee, callee, taken, calls[i]); err != nil {
				return err
			}
			w.show(taken, names.Apply(s.Status).Eq(w.builder.Int(int64(logic.Returned))))
		}
		if f == w.cut.body && (s.Action == logic.Return || s.Action == logic.Jump) {
			for _, k := range w.specs[w.cut].Post {
				w.show(taken, k.Formula)
			}
		}
	}
	return nil
}

func (w *walk) call(proc *logic.Proc, callee callee, taken *logic.Expr, at int) error {
	names := logic.Subst{}
	args := term.Args(w.goal.Kernel().Fact(at))
	for i, v := range proc.In {
		names[v] = w.builder.Var(v.Name, v.Sort)
		w.goal.Bind(names[v], args[1+i])
	}
	if callee.frame != nil {
		calls, err := w.useOpening(callee.frame, names, at)
		if err != nil {
			return err
		}
		return w.steps(callee.frame, names, taken, calls)
	}
	spec := callee.contract
	if spec == nil {
		spec = w.specs[callee.target]
	}
	in := smt.Instance{Lemma: w.lemmas[spec], Args: make([]*logic.Expr, len(args))}
	for _, ghost := range spec.Ghosts {
		in.Args = append(in.Args, ghost)
		if e := callee.target.remembers(ghost); e != nil && !slices.Contains(w.cut.Ghosts, ghost) {
			in.Args[len(in.Args)-1] = names.Apply(e)
		}
	}
	maps.Copy(names, normal.Bind(spec.Ghosts, in.Args[len(args):]))
	for _, k := range spec.Pre {
		w.show(taken, names.Apply(k.Formula))
	}
	return w.goal.Use(in, at)
}

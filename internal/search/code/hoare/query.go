package hoare

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang/logic"
)

// querySteps is what one query may take at the least effort. Each further level has four times as many.
const querySteps = 100_000_000

// mostLemmas is the effort at which [Lemmas.Instances] gives all that it has.
const mostLemmas = 2

// A hypothesis is a formula that is known at a step.
type hypothesis struct {
	formula  *logic.Expr
	conjunct *conjunct // of which it is an instance, if any
}

// A reason is what a query needed.
type reason struct {
	used      []hypothesis
	instances []smt.Instance
	rules     []solver.Rule
	shared    bool // by several conjuncts, each of which may need less
}

func (r *reason) valid() bool {
	return r != nil && !slices.ContainsFunc(r.used, func(h hypothesis) bool { return h.conjunct != nil && h.conjunct.state == dropped })
}

func (r *reason) hasLemmas() bool { return len(r.instances)+len(r.rules) > 0 }

// hypotheses returns what is known at a step from the conjuncts that have at least some state. It
// leaves out the steps that are plainly on other paths than when.
func (c *Cut) hypotheses(step int, when *logic.Expr, least state) (all []hypothesis) {
	add := func(cs *conjuncts, instance func(*logic.Expr) *logic.Expr) {
		for _, k := range cs.all {
			if k.state >= least {
				all = append(all, hypothesis{instance(k.formula), k})
			}
		}
	}
	itself := func(f *logic.Expr) *logic.Expr { return f }
	if c != c.Entry {
		add(&c.Entry.pre, itself)
	}
	add(&c.pre, itself)
	taken := newPath(when)
	for _, s := range c.Steps[:step] {
		switch {
		case s.Action == logic.Jump || s.Action == logic.Return || taken.excludes(s.When):
		case s.Action != logic.Call:
			all = append(all, hypothesis{formula: s.When.Implies(s.Holds)})
		case s.Target != nil:
			add(&s.Target.post, func(f *logic.Expr) *logic.Expr { return s.When.Implies(s.edge.subst.Apply(f)) })
		}
	}
	return all
}

// links returns, for the calls before a step, that the callee as a function has the call's results.
func (c *Cut) links(step int) (all []hypothesis) {
	b := c.proof.builder
	for _, s := range c.Steps[:step] {
		if s.Action != logic.Call || !c.proof.applied[s.Callee] {
			continue
		}
		parts := []*logic.Expr{b.Returns(s.Callee, s.Args...)}
		for i, v := range s.Vars {
			parts = append(parts, normal.Identical(v, b.Apply(s.Callee, i, s.Args...)))
		}
		all = append(all, hypothesis{formula: s.When.Implies(b.And(parts...))})
	}
	return all
}

// A finding has a reason if the formula follows, and otherwise may have a model in which it seems not to.
type finding struct {
	reason *reason
	model  *smt.Query
}

// prove asks whether goal follows from some hypotheses and when, at a step.
func (c *Cut) prove(m *budget.Meter, step int, known []hypothesis, when, goal *logic.Expr) (finding, error) {
	return c.proveBy(m, c.proof.Effort, step, known, when, goal)
}

// proveBy is like prove, with the lemmas of some effort.
func (c *Cut) proveBy(m *budget.Meter, effort, step int, known []hypothesis, when, goal *logic.Expr) (finding, error) {
	p := c.proof
	if goal == p.builder.True {
		return finding{reason: &reason{}}, nil
	}
	if at := slices.IndexFunc(known, func(h hypothesis) bool { return h.formula == goal }); at >= 0 {
		return finding{reason: &reason{used: []hypothesis{known[at]}}}, nil
	}
	if c.query == nil {
		c.query = p.Context.Query()
	}
	formulas := []*logic.Expr{goal.Not(), when}
	for _, h := range known {
		formulas = append(formulas, h.formula)
	}
	var instances []smt.Instance
	if p.survey(formulas) {
		links := c.links(step)
		for _, h := range links {
			formulas = append(formulas, h.formula)
		}
		known = slices.Concat(known, links)
		if p.Lemmas != nil {
			instances = p.Lemmas.Instances(effort, formulas...)
			c.query.AddRules(p.Lemmas.Rules(formulas...)...)
		}
	}
	for _, in := range instances {
		formulas = append(formulas, in.Formula)
	}
	result, core, err := c.check(m, step, formulas)
	switch {
	case errors.Is(err, budget.ErrSteps):
		return finding{}, m.Err()
	case err != nil:
		return finding{}, err
	case result != solver.Unsat:
		return finding{model: c.query}, nil
	}
	return finding{reason: newReason(core, known, instances, c.query.UsedRules())}, nil
}

// newReason returns the hypotheses and instances that a core has.
func newReason(core []*logic.Expr, known []hypothesis, instances []smt.Instance, rules []solver.Rule) *reason {
	used := map[*logic.Expr]bool{}
	for _, f := range core {
		used[f] = true
	}
	r := &reason{rules: rules}
	for _, h := range known {
		if used[h.formula] {
			r.used = append(r.used, h)
			delete(used, h.formula)
		}
	}
	// An instance also needs those that give the witnesses of which it speaks.
	mentioned := map[*logic.Expr]bool{}
	for _, in := range slices.Backward(instances) {
		if used[in.Formula] || slices.ContainsFunc(in.Witnesses, func(w *logic.Expr) bool { return mentioned[w] }) {
			r.instances = append(r.instances, in)
			mark(mentioned, in.Args...)
		}
	}
	slices.Reverse(r.instances)
	return r
}

// mark adds some expressions and all their parts to a set.
func mark(seen map[*logic.Expr]bool, all ...*logic.Expr) {
	for _, e := range all {
		if e != nil && !seen[e] {
			seen[e] = true
			mark(seen, e.Args...)
		}
	}
}

// survey reports whether some formulas are not all plain. It looks at every one, so that all their functions are noted.
func (p *Proof) survey(formulas []*logic.Expr) (hard bool) {
	for _, f := range formulas {
		hard = !p.isPlain(f) || hard
	}
	return hard
}

// isPlain reports whether a formula has no quantifier, and no function or predicate that needs lemmas.
// It notes the functions that it meets.
func (p *Proof) isPlain(f *logic.Expr) bool {
	plain, known := p.plain[f]
	if !known {
		if f.Proc != nil {
			p.applied[f.Proc] = true
		}
		plain = !p.survey(f.Args) && f.Proc == nil && f.Op != logic.OpForall && f.Op != logic.OpAtom
		p.plain[f] = plain
	}
	return plain
}

// An Answer says whether a formula holds. If that is not known, it may have a model in which the
// formula seems to be false. That lasts until the next query at the same cut.
type Answer struct {
	Holds bool
	Model *smt.Query
}

// Ask says whether f follows from what stands at the cut, from its steps before one, and from extra.
func (c *Cut) Ask(m *budget.Meter, step int, f *logic.Expr, extra ...*logic.Expr) (Answer, error) {
	when := c.proof.builder.And(append(slices.Clip(extra), f.Not())...)
	found, err := c.prove(m, step, c.hypotheses(step, when, standing), c.proof.builder.And(extra...), f)
	return Answer{Holds: found.reason != nil, Model: found.model}, err
}

// An Open is a Check that does not follow from what stands.
type Open struct {
	Cut  *Cut
	Step int
}

// Proved reports whether [Proof.Open] has proved the Check at a step.
func (c *Cut) Proved(step int) bool { return c.Steps[step].reason != nil }

// Open tries the Checks that are not yet proved, and returns those that are still open.
func (p *Proof) Open(m *budget.Meter) (open []Open, err error) {
	for _, c := range p.Cuts {
		for i := range c.Steps {
			s := &c.Steps[i]
			if s.Action != logic.Check || s.reason != nil {
				continue
			}
			known := c.hypotheses(i, s.When, standing)
			found, err := c.prove(m, i, known, s.When, s.Holds)
			// Checks are few, and more lemmas cost less than more guesses.
			if found.reason == nil && err == nil && p.Effort < mostLemmas && normal.Has(s.Holds, func(e *logic.Expr) bool { return e.Proc != nil }) {
				found, err = c.proveBy(m, mostLemmas, i, known, s.When, s.Holds)
			}
			if err != nil {
				return open, err
			}
			if s.reason = found.reason; s.reason == nil {
				open = append(open, Open{c, i})
			}
		}
	}
	return open, nil
}

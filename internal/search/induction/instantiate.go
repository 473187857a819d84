package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A claim is applied to a goal with given literals in one of two ways. Forwards, one of its
// premises is matched with a fact. On demand, an atom of its conclusion is also matched with
// one that a derivation lacked, which gives values to the variables that no fact determines.

// maxInstances bounds those of one claim on one fact.
const maxInstances = 8

// A trigger is a claim with the fact that a premise is to match.
type trigger struct {
	claim      *claim
	premise    term.Term // nil if there is no such fact
	fact       fact
	hypothesis bool
}

// triggers returns those of the induction hypotheses.
func (d *deriver) triggers() (all []trigger) {
	for _, c := range d.hypotheses() {
		for _, f := range d.facts[d.program.Of(c.driverAtom())] {
			if c.drives(f) && !d.goal.noHypotheses {
				all = append(all, trigger{c, c.driverAtom(), f, true})
			}
		}
	}
	return all
}

// instances calls found at each instance of the claim of t that has a new conclusion. It
// goes forwards if demand is nil. It returns true as soon as found does.
func (d *deriver) instances(t trigger, demand term.Term, m manner, found func() bool) bool {
	c := t.claim
	aims := []term.Term{nil}
	if demand != nil {
		aims = d.aimsOf(c)
	}
	for _, aim := range aims {
		if demand != nil && terms.Functor(aim) != terms.Functor(demand) {
			continue
		}
		d.reset(m)
		if demand != nil {
			d.next = max(d.next, term.Span(demand))
		}
		shift := d.next
		todo := d.enter(c.clause, deriveRoom)
		for i := range todo {
			todo[i].premise = true
		}
		if t.premise != nil {
			premise := term.Shift(t.premise, shift)
			todo = slices.DeleteFunc(todo, func(sub subgoal) bool { return term.Equal(sub.atom, premise) })
			d.needs = append(d.needs, t.fact.id)
			if !d.match(premise, t.fact.atom) {
				return false
			}
		}
		if demand != nil && !d.aimAt(c, aim, shift, demand) {
			continue
		}
		if d.run(todo, func() bool { return d.isNews() && found() }) {
			return true
		}
	}
	return false
}

// match unifies a premise with a fact exactly, as the measure of an induction requires.
func (d *deriver) match(premise, atom term.Term) bool {
	return d.u.Unify(premise, atom) && d.u.Apply(atom) == atom
}

// aimAt binds the variables of c, which start at shift, so that aim is about the inputs of demand.
func (d *deriver) aimAt(c *claim, aim term.Term, shift int, demand term.Term) bool {
	d.next = max(d.next, shift+term.Span(aim))
	for i, output := range d.outputs(d.program.Of(aim)) {
		own := argument(aim, i)
		if output && (term.Span(own) > c.clause.Span || slices.ContainsFunc(c.clause.Calls, func(a program.Atom) bool {
			return a.Pred.Given == program.Ordinary && sharesVariable(a.Term, own)
		})) {
			continue // the claim says what it is
		}
		if !d.unify(term.Shift(own, shift), argument(demand, i), false) {
			return false
		}
	}
	return true
}

// isNews reports whether the instance in hand concludes something that the goal lacks.
func (d *deriver) isNews() bool {
	f := d.folds[0]
	head := d.u.Apply(f.Head)
	if !d.known(head) || isIdentity(head) || d.goal.find(head) >= 0 {
		return false
	}
	if holds, decided := transform.Evaluate(head); holds && decided {
		return false
	}
	// Two premises on one fact say nothing, as in a claim that a predicate is a function.
	for i, premise := range f.Premises {
		if !transform.Given(premise) && among(mapTerms(f.Premises[:i], d.u.Apply), d.u.Apply(premise)) && d.isTrivial(head) {
			return false
		}
	}
	return true
}

// isTrivial reports whether an atom is true by a clause that has only equations.
func (d *deriver) isTrivial(atom term.Term) bool {
	return slices.ContainsFunc(d.program.Of(atom).Clauses, func(c *program.Clause) bool {
		return len(c.Calls) == 0 && make(term.Subst, c.Span).Match(c.Head, atom)
	})
}

// maxAims bounds the atoms of one conclusion that are matched with demands.
const maxAims = 8

// aimsOf returns the recursive atoms that the head of c stands for. Their variables from
// the span of c up are existential.
func (s *search) aimsOf(c *claim) []term.Term {
	if c.aims != nil {
		return c.aims
	}
	c.aims = []term.Term{}
	span, todo := c.clause.Span, []term.Term{c.clause.Head}
	for n := 0; len(todo) > 0 && len(c.aims) < maxAims && n < 8*maxAims; n++ {
		atom, pred := todo[0], s.program.Of(todo[0])
		todo = todo[1:]
		if pred.Recursive() && (c.standard == nil || c.standard.about == nil || c.standard.about == pred) {
			c.aims = append(c.aims, atom)
		}
		if pred.Recursive() || len(pred.Clauses) > maxAims {
			continue
		}
		for _, clause := range pred.Clauses {
			var u term.Unifier
			if clause.Unify(&u, atom, span) {
				for _, call := range clause.Calls {
					todo = append(todo, u.Apply(term.Shift(call.Term, span)))
				}
				span += clause.Span
			}
		}
	}
	return c.aims
}

// consequences returns the new instances of some triggers, forwards and on demand.
func (d *deriver) consequences(triggers []trigger) (all []inference) {
	var heads []term.Term
	for _, t := range triggers {
		n := 0
		collect := func() bool {
			in := d.inference()
			if head := in.folds[len(in.folds)-1].Head; !among(heads, head) {
				if t.hypothesis {
					in.anchor = t.fact.id
				} else if t.claim.standard != nil && !t.fact.counted {
					in.support.loose = []*claim{t.claim}
				}
				all, heads = append(all, in), append(heads, head)
				n++
			}
			return n >= maxInstances
		}
		lemma := t.claim.standard
		if t.hypothesis || lemma == nil || !lemma.onDemand {
			d.instances(t, nil, manner{demanding: t.hypothesis}, collect)
		}
		if n == 0 || t.hypothesis {
			for _, demand := range d.demands {
				d.instances(t, demand, manner{demanding: t.hypothesis}, collect)
			}
		}
	}
	return all
}

// missingPremise returns a condition without which some trigger has no instance, or nil.
// Only a hypothesis is worth a split if nothing has asked for its conclusion.
func (d *deriver) missingPremise(triggers []trigger) (condition term.Term) {
	take := func() bool {
		if len(d.open) > 0 {
			condition = d.open[0]
		}
		return condition != nil
	}
	for _, t := range triggers {
		for _, demand := range d.demands {
			if d.instances(t, demand, manner{opening: true}, take) {
				return condition
			}
		}
		if t.hypothesis && d.instances(t, nil, manner{opening: true}, take) {
			return condition
		}
	}
	return nil
}

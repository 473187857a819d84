// Package regular compiles a user's predicate on states into a tree automaton,
// so that it can stand on the right of an obligation.
//
// A state of the automaton is a conjunction about one variable; its other
// variables are existential. The conjunction is unfolded until that variable
// has a constructor and what is left falls into conjunctions about one part
// each. That gives a rule. A branch that relates two parts gives none, so the
// automaton may accept less than the predicate, but never more: [Language.Emit]
// has the kernel check that.
package regular

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// Beyond these bounds a branch is left out.
const (
	maxStates     = 200
	maxUnfoldings = 200 // on one branch
	maxSteps      = 100_000 * flow.UnfoldCost
)

// A Language is a regular set of terms that satisfy a predicate.
type Language struct {
	State        *automaton.State // nil if the language is empty
	conjunctions []*conjunction   // the first is the predicate itself
}

// A conjunction is about its variable 0.
type conjunction struct {
	atoms        []flow.Atom
	span         int
	recipes      []recipe
	draft, state *automaton.State
}

// A recipe derives a conjunction, for a term of some form, from conjunctions
// about the variables of that form. Facts are numbered in order of arrival.
type recipe struct {
	form  term.Term
	parts []part
	steps []unfolding
	facts []term.Term
}

type part struct {
	*conjunction
	about term.Var
	facts []int
}

// An unfolding of a fact by a clause gives the facts from first on.
type unfolding struct {
	fact, first int
	clause      *program.Clause
}

type compiler struct {
	*Language
	known map[string]*conjunction
	u     term.Unifier
	meter *budget.Meter
}

// A branch is an unfinished recipe.
type branch struct {
	facts   []flow.Atom
	pending []int
	steps   []unfolding
	span    int
}

// Compile returns the language of the values of a variable that satisfy some atoms.
func Compile(m *budget.Meter, table *automaton.Table, about term.Var, atoms ...flow.Atom) (*Language, error) {
	c := compiler{Language: new(Language), known: map[string]*conjunction{}, meter: m.Sub(maxSteps)}
	c.conjunction(about, slices.Clone(atoms))
	for i := 0; i < min(len(c.conjunctions), maxStates); i++ {
		from := c.conjunctions[i]
		b := branch{facts: slices.Clone(from.atoms), span: from.span}
		for j := range from.atoms {
			b.pending = append(b.pending, j)
		}
		c.advance(from, b)
	}
	if err := c.trim(m); err != nil {
		return nil, err
	}
	inhabited := slices.DeleteFunc(slices.Clone(c.conjunctions), func(from *conjunction) bool { return len(from.recipes) == 0 })
	drafts := make([]*automaton.State, len(inhabited))
	for i, from := range inhabited {
		for _, r := range from.recipes {
			if err := m.Spend(term.Size(r.form)); err != nil {
				return nil, err
			}
			from.draft.Rules = append(from.draft.Rules, r.state(r.form).Rules...)
		}
		drafts[i] = from.draft
	}
	states, err := table.InternAll(m.Sub(maxSteps), drafts...)
	if err != nil {
		return c.Language, m.Err() // too large to be of use, so it is taken as empty
	}
	for i, from := range inhabited {
		from.state = states[i]
	}
	c.State = c.conjunctions[0].state
	return c.Language, nil
}

func (c *compiler) conjunction(about term.Var, atoms []flow.Atom) *conjunction {
	terms := []term.Term{about}
	for _, a := range atoms {
		terms = append(terms, a.Term)
	}
	terms, old := term.Renumber(terms...)
	var key []byte
	for i, t := range terms[1:] {
		key, atoms[i].Term = term.AppendKey(key, t), t
	}
	found := c.known[string(key)]
	if found == nil {
		found = &conjunction{atoms: atoms, span: len(old), draft: &automaton.State{Hint: "good"}}
		c.known[string(key)] = found
		c.conjunctions = append(c.conjunctions, found)
	}
	return found
}

// advance adds to from a recipe for each way to finish b.
func (c *compiler) advance(from *conjunction, b branch) {
	if c.meter.Spend(flow.UnfoldCost) != nil || len(b.steps) > maxUnfoldings {
		return
	}
	next := slices.IndexFunc(b.pending, func(fact int) bool {
		if c.meter.Spend(len(b.facts[fact].Pred.Clauses)) != nil {
			return false
		}
		_, ready := b.facts[fact].Ready(&c.u)
		return ready
	})
	if next < 0 {
		next = c.finish(from, b)
	}
	if next < 0 {
		return
	}
	fact := b.pending[next]
	atom := b.facts[fact]
	for clause := range atom.Pred.Resolve(c.meter, &c.u, atom.Term, b.span) {
		after := branch{facts: b.facts, span: b.span + clause.Span}
		after.steps = append(b.steps, unfolding{fact, len(b.facts), clause})
		var body []int
		for _, a := range atom.Pred.Body(clause) {
			a.Term = term.Shift(a.Term, b.span)
			body, after.facts = append(body, len(after.facts)), append(after.facts, a)
		}
		after.pending = slices.Concat(b.pending[:next], body, b.pending[next+1:])
		c.advance(from, after)
	}
}

// finish makes a recipe of b, or drops it, and returns -1; or else it returns
// the pending fact that must be unfolded first.
func (c *compiler) finish(from *conjunction, b branch) int {
	r := recipe{form: c.u.Apply(term.Var(0)), steps: slices.Clone(b.steps)}
	if !c.affords(r.form) {
		return -1
	}
	_, formless := r.form.(term.Var)
	holes := slices.Sorted(term.Vars(r.form))
	if len(slices.Compact(slices.Clone(holes))) < len(holes) || formless && len(b.pending) == 0 {
		return -1
	}
	for _, a := range b.facts {
		fact := c.u.Apply(a.Term)
		if !c.affords(fact) {
			return -1
		}
		r.facts = append(r.facts, fact)
	}
	var atoms []flow.Atom
	for _, fact := range b.pending {
		atoms = append(atoms, flow.Atom{Pred: b.facts[fact].Pred, Term: r.facts[fact]})
	}
	for _, component := range flow.Components(atoms, b.span) {
		var p part
		var own []flow.Atom
		var about []term.Var
		for _, i := range component {
			own, p.facts = append(own, atoms[i]), append(p.facts, b.pending[i])
			for v := range term.Vars(atoms[i].Term) {
				if _, hole := slices.BinarySearch(holes, v); hole && len(about) < 2 && !slices.Contains(about, v) {
					about = append(about, v)
				}
			}
		}
		if formless || len(about) == 0 {
			return component[flow.Driver(own, b.span)]
		}
		if len(about) > 1 {
			return -1
		}
		p.conjunction, p.about = c.conjunction(about[0], own), about[0]
		r.parts = append(r.parts, p)
	}
	from.recipes = append(from.recipes, r)
	return -1
}

// affords reports whether t may be written out, and spends the steps for that.
func (c *compiler) affords(t term.Term) bool {
	return term.Size(t) <= flow.MaxSymbols && c.meter.Spend(term.Size(t)) == nil
}

// trim removes the recipes that need a conjunction which has none.
func (c *compiler) trim(m *budget.Meter) error {
	for changed := true; changed; {
		changed = false
		for _, from := range c.conjunctions {
			if err := m.Spend(1 + len(from.recipes)); err != nil {
				return err
			}
			var kept []recipe
			for _, r := range from.recipes {
				if !slices.ContainsFunc(r.parts, func(p part) bool { return len(p.recipes) == 0 }) {
					kept = append(kept, r)
				}
			}
			changed = changed || len(kept) < len(from.recipes)
			from.recipes = kept
		}
	}
	return nil
}

// state returns the draft that accepts t, a piece of r's form.
func (r *recipe) state(t term.Term) *automaton.State {
	if v, hole := t.(term.Var); hole {
		if p := r.part(v); p != nil {
			return p.draft
		}
		return nil
	}
	rule := automaton.Rule{Head: automaton.Symbol(t)}
	for _, arg := range term.Args(t) {
		rule.Args = append(rule.Args, r.state(arg))
	}
	return &automaton.State{Hint: "part", Rules: []automaton.Rule{rule}}
}

func (r *recipe) part(about term.Var) *part {
	if i := slices.IndexFunc(r.parts, func(p part) bool { return p.about == about }); i >= 0 {
		return &r.parts[i]
	}
	return nil
}

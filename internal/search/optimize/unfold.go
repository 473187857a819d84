package optimize

import (
	"iter"
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/verbatim"
)

// Limits on unfolding one clause.
const (
	maxSteps     = 4000
	maxBody      = 16   // atoms that a body may grow to
	maxSymbols   = 2000 // that a clause may grow to
	maxLookahead = 8    // steps in which a resolvent must fail to be no choice
	maxGuards    = 2    // guards unfolded on one path
	maxCases     = 32   // of one guard
	fewCases     = 4    // of a guard that tells the rest of the body nothing
)

// A goal is a clause being unfolded.
type goal struct {
	transform.Clause
	ancestors []*ancestor // of each body atom, since the last choice
	guards    int         // unfolded so far
}

// An ancestor is an atom whose unfolding led to another.
type ancestor struct {
	atom   term.Term
	parent *ancestor
}

func newGoal(c transform.Clause, guards int) goal {
	return goal{c, make([]*ancestor, len(c.Body)), guards}
}

// matching yields the source clauses whose heads unify with an atom, under u.
func (p *plan) matching(u *term.Unifier, atom term.Term, base int) iter.Seq[*program.Clause] {
	p.work.Spend(term.Size(atom))
	if !isGoal(atom) {
		return p.of(atom).Resolve(p.work, u, atom, base)
	}
	return func(yield func(*program.Clause) bool) {
		for _, c := range p.decision(atom).outcomes { // one at most
			if u.Unify(atom, term.Shift(c.Head, base)) {
				yield(c)
			}
		}
	}
}

// count returns the number of clauses that match an atom, up to most.
func (p *plan) count(atom term.Term, most int) (n int) {
	for range p.matching(new(term.Unifier), atom, term.Span(atom)) {
		n++
		if n == most {
			break
		}
	}
	return n
}

// resolvents yields what the kernel will make of unfolding g, in the same order.
func (p *plan) resolvents(g goal, at int) iter.Seq[goal] {
	return func(yield func(goal) bool) {
		shift, from := terms.Span(terms.Atoms(g.Clause)), &ancestor{g.Body[at], g.ancestors[at]}
		var u term.Unifier
		for c := range p.matching(&u, g.Body[at], shift) {
			p.upkeep.Spend(c.Size)
			atoms := slices.Concat([]term.Term{g.Head}, g.Body[:at], c.Body, g.Body[at+1:])
			for i, atom := range atoms {
				if at < i && i <= at+len(c.Body) {
					atom = term.Shift(atom, shift)
				}
				atoms[i] = u.Apply(atom)
			}
			p.work.Spend(10*len(atoms) + 2*min(maxSymbols, term.Size(term.List(atoms...))))
			ancestors := slices.Concat(g.ancestors[:at], slices.Repeat([]*ancestor{from}, len(c.Body)), g.ancestors[at+1:])
			if !yield(goal{transform.Clause{Head: atoms[0], Body: atoms[1:]}, ancestors, g.guards}) {
				return
			}
		}
	}
}

func (p *plan) outgrows(next, g goal) bool {
	return len(next.Body) > max(maxBody, len(g.Body)) || size(next.Clause) > max(min(maxSymbols, p.allowance()/4), size(g.Clause))
}

// An unfolder is the local control of one clause or definition.
type unfolder struct {
	*plan
	frozen int            // from this component up, the clauses may no longer be the source's
	within *definition    // being unfolded, or nil
	chosen []term.Functor // the predicates of the choices on the present path
	steps  int
	saves  bool // as for a definition
}

func (p *plan) unfoldClause(c transform.Clause) *node {
	own := p.of(c.Head)
	if own.large {
		return &node{Clause: c, at: leaf}
	}
	return (&unfolder{plan: p, frozen: own.component}).grow(newGoal(c, 0))
}

func (p *plan) unfoldDefinition(d *definition) {
	u := &unfolder{plan: p, frozen: math.MaxInt, within: d}
	d.tree = u.branch(newGoal(d.Clause, 0), d.selected)
	d.saves = u.saves || len(d.tree.children) < len(p.of(d.Body[d.selected]).Clauses)
}

func (u *unfolder) unfoldable(atom term.Term) bool {
	return u.of(atom).table == untabled && u.known(atom)
}

// known reports whether the plan sees the clauses with which the kernel, and Prolog, would resolve an atom.
func (u *unfolder) known(atom term.Term) bool {
	if isGoal(atom) {
		return u.decision(atom).known
	}
	return (u.of(atom).component < u.frozen || len(u.of(atom).Clauses) == 0 || terms.Functor(atom) == terms.Equals) && !u.needsCycle(atom) && u.commits(atom)
}

// grow unfolds g as far as is safe and useful.
func (u *unfolder) grow(g goal) *node {
	u.steps++
	if !u.unfolds || u.steps > maxSteps || u.exhausted() {
		return &node{Clause: g.Clause, at: leaf}
	}
	if at := u.failing(g, 0); at >= 0 {
		u.saves = true
		return &node{Clause: g.Clause, at: at}
	}
	if step, ok := u.determinate(g); ok {
		u.saves = u.saves || terms.Functor(g.Body[step.at]) != terms.Equals
		if step.survivor >= 0 {
			step.children[step.survivor] = u.grow(step.next)
		}
		return step.node
	}
	if at := u.guard(g); at >= 0 {
		u.saves = true
		g.guards++
		return u.branch(g, at)
	}
	return &node{Clause: g.Clause, at: leaf}
}

// branch unfolds an atom however many clauses match. A choice is made a bounded
// number of times on a path, so the ancestors can be forgotten at each.
func (u *unfolder) branch(g goal, at int) *node {
	n, cases := &node{Clause: g.Clause, at: at}, slices.Collect(u.resolvents(g, at))
	u.chosen = append(u.chosen, terms.Functor(g.Body[at]))
	for _, next := range cases {
		if len(cases) > 1 || g.guards > 0 {
			next = newGoal(next.Clause, g.guards)
		}
		n.children = append(n.children, u.grow(next))
	}
	u.chosen = u.chosen[:len(u.chosen)-1]
	return n
}

// failing returns an atom that matches no clause, or -1. It does not look past an effect, but for
// those among the first few atoms.
func (u *unfolder) failing(g goal, few int) int {
	for at, atom := range g.Body {
		if u.count(atom, 1) == 0 && u.known(atom) {
			return at
		}
		if at >= few && u.ordered && u.nature(atom) == verbatim.Effect {
			break
		}
	}
	return -1
}

// A step is an unfolding of which at most one resolvent survives.
type step struct {
	*node
	survivor int // its place among the children, or -1
	next     goal
}

// determinate finds a step that adds no choice: an equation's, or else the leftmost.
// Such a step repeats no work and leaves the order of the other atoms alone.
func (u *unfolder) determinate(g goal) (step, bool) {
	if s, ok := u.equation(g); ok {
		return s, true
	}
	for at, atom := range g.Body {
		// Once a guard has tested some input, a step that reads more is left to the next call.
		if !u.unfoldable(atom) || at == 0 && g.guards > 0 && u.of(atom).Recursive() && u.instantiates(atom) && !u.outgrowsDefinition(atom) {
			continue
		}
		s, ok := u.try(g, at)
		if ok && s.survivor >= 0 {
			// A step that leads straight to the whistle would only unroll a loop.
			for i := at; ok && i <= at+len(s.next.Body)-len(g.Body); i++ {
				ok = isGoal(s.next.Body[i]) || !u.whistles(s.next.Body[i], s.next.ancestors[i])
			}
			ok = isGoal(atom) || ok && !u.whistles(atom, g.ancestors[at]) && !u.recurs(atom)
		}
		if ok {
			return s, true
		}
	}
	return step{}, false
}

// equation returns the step that solves the first equation, if it may be taken.
func (u *unfolder) equation(g goal) (step, bool) {
	at := slices.IndexFunc(g.Body, func(atom term.Term) bool { return terms.Functor(atom) == terms.Equals && !u.needsCycle(atom) })
	if at < 0 {
		return step{}, false
	}
	return u.try(g, at)
}

func (u *unfolder) try(g goal, at int) (step, bool) {
	s := step{node: &node{Clause: g.Clause, at: at}, survivor: -1}
	choice := u.count(g.Body[at], 2) > 1
	for next := range u.resolvents(g, at) {
		if u.outgrows(next, g) {
			return s, false
		}
		if u.bindsPastShield(g, next, at) {
			return s, false
		}
		var failure *node
		if choice {
			failure = u.refute(next, at, len(g.Body)-at-1, maxLookahead)
		}
		if failure == nil {
			if s.survivor >= 0 {
				return s, false
			}
			s.survivor, s.next = len(s.children), next
		}
		s.children = append(s.children, failure)
	}
	return s, s.survivor >= 0 || u.nature(g.Body[:at]...) < verbatim.Effect
}

// refute returns unfoldings that leave nothing of g, or nil. It looks ahead among
// the atoms between the first before and the last after.
func (u *unfolder) refute(g goal, before, after, depth int) *node {
	if at := u.failing(g, before); at >= 0 {
		return &node{Clause: g.Clause, at: at}
	}
	for at := before; at < len(g.Body)-after && depth > 0 && u.nature(g.Body[before:at]...) < verbatim.Effect; at++ {
		if !u.unfoldable(g.Body[at]) || u.count(g.Body[at], 2) > 1 {
			continue
		}
		for next := range u.resolvents(g, at) {
			if u.outgrows(next, g) || u.bindsPastShield(g, next, at) {
				break
			}
			if failure := u.refute(next, before, after, depth-1); failure != nil {
				return &node{Clause: g.Clause, at: at, children: []*node{failure}}
			}
		}
		break
	}
	return nil
}

// instantiates reports whether resolving an atom can bind one of its variables.
func (u *unfolder) instantiates(atom term.Term) bool {
	for c := range u.matching(new(term.Unifier), atom, term.Span(atom)) {
		if !make(term.Subst, term.Span(c.Head)).Match(c.Head, atom) {
			return true
		}
	}
	return false
}

// recurs reports whether an atom is a variant of a definition that led here, and so
// is to be folded.
func (u *unfolder) recurs(atom term.Term) bool {
	renamed, _ := term.Renumber(atom)
	for d := u.within; d != nil; d = d.parent {
		if slices.EqualFunc(d.Body, renamed, term.Equal) {
			return true
		}
	}
	return false
}

// outgrowsDefinition reports whether an atom embeds a definition that led here. If it were left, it would
// be generalised, and what is known of it lost: the goals of an interpreted body, say.
func (u *unfolder) outgrowsDefinition(atom term.Term) bool {
	var defined *ancestor
	for d := u.within; d != nil; d = d.parent {
		if len(d.Body) == 1 {
			defined = &ancestor{d.Body[0], defined}
		}
	}
	return u.whistles(atom, defined)
}

// whistles reports whether an atom embeds one of its ancestors.
func (p *plan) whistles(atom term.Term, a *ancestor) bool {
	e := newEmbedding(p.file != nil)
	for a != nil && p.upkeep.Spend(term.Size(atom)) == nil && !e.couples(a.atom, atom) {
		p.work.Spend(1)
		a = a.parent
	}
	p.work.Spend(e.cost())
	return a != nil
}

// guard returns an atom whose cases are worth a clause each, or -1.
func (u *unfolder) guard(g goal) int {
	if !u.branches || len(g.Body) == 0 || g.guards == maxGuards {
		return -1
	}
	if u.isGuard(g) {
		return 0
	}
	for at := 1; at < len(g.Body) && g.guards == 0; at++ {
		if u.unfoldable(g.Body[at]) && u.fed(g.Body, at) && !u.shields(g.Body[:at]...) && u.switchesOnHead(g, at) {
			return at
		}
	}
	return -1
}

// switchesOnHead reports whether an item that comes from the head tells the cases of a consumer apart.
func (u *unfolder) switchesOnHead(g goal, at int) bool {
	inputs := slices.DeleteFunc(u.inputs(g.Body, at), func(v term.Term) bool { return !share(v, g.Head) })
	cases, ok := u.casesOf(transform.Clause{Head: term.List(inputs...), Body: g.Body}, at)
	return ok && len(cases) > 1 && apart(cases)
}

// isGuard reports whether the cases of the first atom are worth a clause each: they
// decide a later call, or are a few facts out of more. Being first, it repeats no work.
func (u *unfolder) isGuard(g goal) bool {
	if !u.unfoldable(g.Body[0]) || u.of(g.Body[0]).Recursive() {
		return false
	}
	// An interpreter that is back at its lookup is to be folded, not unrolled.
	if len(g.Body) > 1 && slices.Contains(u.chosen, terms.Functor(g.Body[0])) && u.linked(g.Body[1], g.Body[:1]) {
		return false
	}
	cases := u.count(g.Body[0], maxCases+1)
	if cases > maxCases {
		return false
	}
	facts, decides := true, false
	for next := range u.resolvents(g, 0) {
		if u.outgrows(next, g) {
			return false
		}
		facts = facts && len(next.Body) < len(g.Body)
		next = u.solved(next)
		for back := 1; back < min(len(g.Body), len(next.Body)+1) && !decides; back++ {
			if at := len(next.Body) - back; u.unfoldable(next.Body[at]) {
				_, after := u.try(next, at)
				_, before := u.try(g, len(g.Body)-back)
				decides = after && !before
			}
		}
	}
	return decides || facts && cases <= fewCases && cases < len(u.of(g.Body[0]).Clauses)
}

// solved returns g without the equations that can be solved, from the first on.
func (u *unfolder) solved(g goal) goal {
	for {
		s, ok := u.equation(g)
		if !ok || s.survivor < 0 {
			return g
		}
		g = s.next
	}
}

package optimize

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform/verbatim"
)

// idle reports whether the plan takes no step, but to give helpers their names.
func (p *plan) idle() bool {
	unfolds := func(n *node) bool { return n.at != leaf }
	return !slices.ContainsFunc(p.definitions, func(d *definition) bool { return !d.needed || slices.ContainsFunc(d.tree.children, unfolds) }) &&
		!slices.ContainsFunc(p.kept, func(q term.Functor) bool { return slices.ContainsFunc(p.rewritten[q], unfolds) })
}

// whyIdle says what first stands in the way of a gain, in the root or nearest to it.
func (p *plan) whyIdle() string {
	if p.file != nil && p.file.Opaque(p.root) != nil {
		return p.file.Opaque(p.root).Error() + ", so its clauses stay as they are"
	}
	if !p.unfolds {
		return fmt.Sprintf("each rewriting that was tried has more than %d times its size", maxGrowth)
	}
	for _, q := range p.kept {
		if p.predicates[q].large {
			return fmt.Sprintf("%s has over %d clauses, or a body of over %d goals", indicator(q), maxClauses, maxAtoms)
		}
		for _, c := range p.predicates[q].Clauses {
			for at := range c.Body {
				if why := p.obstacle(c.Head, c.Body[:at+1]); why != "" {
					return "in " + indicator(q) + ", " + why
				}
			}
		}
	}
	if len(p.kept) == 1 && !p.predicates[p.root].Recursive() {
		return "it calls no predicate that has clauses to unfold, and the outcome of none of its goals is known"
	}
	return "no call has an argument that settles its choice of clause, and no two recursions walk one structure"
}

// obstacle says why nothing came of the last atom of a body, or returns "" if nothing was to be expected.
func (p *plan) obstacle(head term.Term, body []term.Term) string {
	last := len(body) - 1
	atom, name := body[last], describe(body[last])
	if why := p.whyOpaque(atom); why != "" {
		return "the call of " + name + " stays, since " + why
	}
	for at, earlier := range slices.Backward(body[:last]) {
		if isGoal(earlier) && p.shields(earlier) && p.copyable(atom) && share(earlier, p.frontier(atom)...) {
			return name + " walks what " + describe(earlier) + " gives, but that stays, since it depends on what is bound when it runs"
		}
		if !p.linked(atom, body[at:at+1]) {
			continue
		}
		both := describe(earlier) + " and " + name + " walk one structure, but "
		switch nature := p.nature(body[at:]...); {
		case p.ordered:
			return both + "a goal may have an effect, so no call can be moved to join them"
		case nature == verbatim.Sensitive:
			return both + "cannot run in step: " + p.culprit(body[at:], nature) + " depends on what is bound when it runs"
		case len(abstraction{plan: p, body: body, known: entering(head, nil)}.group()) == len(body):
			return both + describe(body[at+1]) + " must run between them"
		case nature == verbatim.Arithmetic:
			return both + "cannot run in step: " + p.culprit(body[at:], nature) + " might come too early, and raise an error"
		}
		return both + "joining them gives no single loop that repeats no work, and is sure to end where they do"
	}
	if p.copyable(atom) && slices.ContainsFunc(term.Args(atom), term.Ground) {
		return "a copy of " + name + " for its known arguments would save no step"
	}
	return ""
}

// whyOpaque says why a call of one of the file's predicates is never unfolded, or returns "".
func (p *plan) whyOpaque(atom term.Term) string {
	switch q := terms.Functor(verbatim.Unwrapped(atom)); {
	case p.of(atom).table != untabled:
		return "it is tabled"
	case isCall(atom):
		return "its goal is not known"
	case p.file != nil && p.file.Opaque(q) != nil:
		return p.file.Opaque(q).Error()
	}
	return ""
}

// culprit names the nearest goal of some nature that the atoms lead to.
func (p *plan) culprit(atoms []term.Term, nature verbatim.Nature) string {
	seen := map[*predicate]bool{}
	for todo := slices.Clone(atoms); len(todo) > 0; todo = todo[1:] {
		switch own := p.of(todo[0]); {
		case p.nature(todo[0]) < nature:
		case isGoal(todo[0]) || own.table != untabled:
			return describe(todo[0])
		case !seen[own]:
			seen[own] = true
			for _, c := range own.Clauses {
				todo = append(todo, c.Body...)
			}
		}
	}
	return describe(atoms[0])
}

func describe(atom term.Term) string {
	goal := verbatim.Unwrapped(atom)
	if isCondition(atom) && terms.Functor(goal).Name == "once" {
		return "a condition"
	}
	p := terms.Functor(goal)
	if !isGoal(atom) { // or else a $ is the user's own
		p.Name = ownerOf(p)
	}
	return syntax.Format(p.Indicator())
}

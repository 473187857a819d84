package optimize

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/verbatim"
)

// The kernel takes a goal that stays as it was written for a relation, whereas in Prolog
// it may matter when it runs. So the plan keeps to these rules, by the goal's nature:
//
//   - No variable is bound, and nothing is moved, past a sensitive goal ([source.shields]).
//     It does not move itself, and no answer is dropped for being an instance of another.
//   - If there is an effect, answers keep their order and number too ([source.ordered]),
//     and a later failure does not remove what comes before it.
//   - Arithmetic moves only where it raises no new error (numbers.go).

var goalPredicate = term.Functor{Name: verbatim.Goal, Arity: 1}

func isGoal(atom term.Term) bool { return terms.Functor(atom) == goalPredicate }

// isCall reports whether an atom stands for call/N.
func isCall(atom term.Term) bool {
	return isGoal(atom) && terms.Functor(verbatim.Unwrapped(atom)).Name == "call"
}

// isCondition reports whether an atom stands for the condition of a branch.
func isCondition(atom term.Term) bool {
	name := terms.Functor(verbatim.Unwrapped(atom)).Name
	return isGoal(atom) && (name == "once" || name == transform.Not)
}

// nature returns the highest of those of some atoms.
func (s *source) nature(atoms ...term.Term) (n verbatim.Nature) {
	for _, atom := range atoms {
		if s.file != nil {
			n = max(n, s.file.Survey(verbatim.Unwrapped(atom)).Nature)
		} else if s.of(atom).leadsToTable {
			n = verbatim.Sensitive
		}
	}
	return n
}

// shields reports whether one of the atoms must run with just the bindings that it has in the source.
// The condition of a branch need not, but its two clauses then keep one head, and are written as one.
func (s *source) shields(atoms ...term.Term) bool {
	return s.nature(atoms...) >= verbatim.Sensitive || slices.ContainsFunc(atoms, isCondition)
}

// bindsPastShield reports whether next, a resolvent of g at some atom, may change what
// an atom before that one sees. Any variable of the head may be shared with it.
func (s *source) bindsPastShield(g, next goal, at int) bool {
	if !s.shields(g.Body[:at]...) {
		return false
	}
	before, _ := term.Renumber(terms.Atoms(g.Clause)[:1+at]...)
	after, _ := term.Renumber(terms.Atoms(next.Clause)[:1+at]...)
	return !slices.EqualFunc(before, after, term.Equal)
}

// commits reports whether the text shows which of its predicate's cuts an atom reaches. The last
// clause that matches cuts off no other, so its cut need not be known unless it prunes a guard.
func (p *plan) commits(atom term.Term) bool {
	own := p.of(atom)
	if !own.cuts {
		return true
	}
	conditions, cases := p.file.Conditions(atom), slices.Collect(p.matching(new(term.Unifier), atom, term.Span(atom)))
	guarded := func(atom term.Term) bool {
		return isCondition(atom) && terms.Functor(verbatim.Unwrapped(atom)).Name == "once"
	}
	for i, c := range cases {
		condition := conditions[slices.Index(own.Clauses, c)]
		if condition != nil && (i < len(cases)-1 || slices.ContainsFunc(c.Body, guarded)) && !p.decision(condition).known {
			return false
		}
	}
	return true
}

// A decision is what is known of a goal from its text.
type decision struct {
	goal     term.Term
	known    bool
	outcomes []*program.Clause
}

func (s *source) decision(atom term.Term) *decision {
	renamed, _ := term.Renumber(verbatim.Unwrapped(atom))
	key := terms.Key(renamed...)
	if s.decisions[key] == nil {
		outcomes, known := s.file.Decide(renamed[0])
		d := &decision{goal: renamed[0], known: known}
		for _, c := range outcomes {
			d.outcomes = append(d.outcomes, &program.Clause{Clause: c, Size: size(c)})
		}
		s.decisions[key] = d
	}
	return s.decisions[key]
}

// decided returns the decisions that the steps of the plan use.
func (p *plan) decided() (used []*decision) {
	var todo []*node
	for _, d := range p.definitions {
		todo = append(todo, d.tree)
	}
	for _, q := range p.kept {
		todo = append(todo, p.rewritten[q]...)
	}
	seen := map[*decision]bool{}
	for ; len(todo) > 0; todo = todo[1:] {
		n := todo[0]
		todo = append(todo, n.children...)
		if n.at == leaf || !isGoal(n.Body[n.at]) {
			continue
		}
		if d := p.decision(n.Body[n.at]); !seen[d] {
			used, seen[d] = append(used, d), true
		}
	}
	return used
}

// decide leaves of c, which has been unfolded at a goal, only the result that n plans. The first
// result is for goals that are not decided, and the outcomes of other goals give instances.
func (d *derivation) decide(n *node, results []*transform.Rule) ([]*transform.Rule, error) {
	if err := d.recorder.Drop(results[0], d.laws[d.decision(n.Body[n.at])], []int{n.at}); err != nil || len(n.children) == 0 {
		return results[1:], err
	}
	planned := terms.Renumbered(n.children[0].Clause)
	at := slices.IndexFunc(results, func(c *transform.Rule) bool {
		return slices.EqualFunc(term.Args(c.Head()), term.Args(planned.Head), term.Equal) && slices.EqualFunc(c.Body(), planned.Body, term.Equal)
	})
	if at < 0 {
		return nil, fmt.Errorf("deciding a goal of %s does not give the clause that was planned", results[0].ID())
	}
	kept, same := results[at], make([]int, len(planned.Body))
	for i := range same {
		same[i] = i
	}
	for _, other := range slices.Delete(results, at, at+1)[1:] {
		if err := cmp.Or(d.meter.Spend(stepCost), d.recorder.Drop(other, kept, same)); err != nil {
			return nil, err
		}
		current := d.clauses(kept.ID().Predicate)
		kept = current[slices.IndexFunc(current, func(c *transform.Rule) bool { return c.ID() == kept.ID() })]
	}
	return []*transform.Rule{kept}, nil
}

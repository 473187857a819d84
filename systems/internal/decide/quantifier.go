package decide

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/systems/internal/formula"
)

// A quantifier stands at the top of a claim, so it has a value in the initial states only.

// within returns a checker for one instance. Its tables are dropped before the next needs room.
func (c *Checker) within(instance *formula.Formula) *Checker {
	return NewChecker(c.ctx, c.graph, &Claim{instance, c.Fairness, c.Automata})
}

// starts returns the initial states that have an instance in their range, and in which it surely has a value.
func (c *Checker) starts(g goal) []state {
	found, known := c.instances[g]
	if !known {
		c.pause()
		found = slices.DeleteFunc(c.within(g.formula).initial(g.value), func(s state) bool { return !inRange(g.formula, s) })
		c.instances[g] = found
	}
	return found
}

func inRange(instance *formula.Formula, s state) bool {
	return instance.Case.Starts == nil || contains(instance.Case.Starts, s)
}

func contains(sorted []state, s state) bool {
	_, found := slices.BinarySearch(sorted, s)
	return found
}

// quantify returns the initial states in which a quantifier surely has a value.
func (c *Checker) quantify(g goal) set {
	n := c.graph.Initial()
	settled, count := newSet(n), 0 // by a witness, or by an instance that is not sure
	for i := 0; i < len(g.formula.Args) && count < n; i++ {
		sure := c.starts(g.arg(i))
		for s := range state(n) {
			if !settled.has(s) && inRange(g.formula.Args[i], s) && contains(sure, s) == g.existential() {
				settled.add(s)
				count++
			}
		}
	}
	if g.existential() {
		return settled
	}
	return settled.not()
}

// refuteInstance returns a counterexample to a forall from one of some states. It is
// the shortest of its instances', or the first where each would cost a search for cycles.
func (c *Checker) refuteInstance(starts []state) (best Run) {
	for _, instance := range c.Formula.Args {
		failing := slices.DeleteFunc(slices.Clone(c.starts(goal{instance, false})), func(s state) bool { return !contains(starts, s) })
		if len(failing) == 0 {
			continue
		}
		run := c.within(instance).refute(failing)
		run.Instances = slices.Insert(run.Instances, 0, instance)
		last := len(run.States) - 1
		if best.States == nil || cmp.Or(len(run.States)-len(best.States), cmp.Compare(run.States[last], best.States[len(best.States)-1])) < 0 {
			best = run
		}
		if last == 0 || instance.Has(formula.Op.Fair) {
			break
		}
	}
	return best
}

func (c *Checker) explainQuantifier(g goal, s state) evidence {
	var facts []fact
	for _, instance := range g.formula.Args {
		if inRange(instance, s) {
			facts = append(facts, fact{goal{instance, g.value}, s})
		}
	}
	switch {
	case len(facts) == 0:
		return evidence{facts: these(), note: "there is nothing to range over"}
	case !g.existential():
		return evidence{facts: these(facts...), note: "for every answer"}
	}
	i := slices.IndexFunc(facts, func(f fact) bool { return slices.Contains(c.blamed, f.formula) })
	if i < 0 {
		i = slices.IndexFunc(facts, func(f fact) bool { return contains(c.starts(f.goal), s) })
	}
	return evidence{facts: these(facts[i])}
}

package machine

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// The most general subgoal of a subsumptive table is evaluated from the facts up. If its
// rules are Datalog, their goals are put in an order that avoids large intermediate results.

const (
	maxOrderedGoals = 16
	// The size of a derived relation is not known beforehand. A call that binds some of its
	// arguments is taken to have this many answers for each that it leaves free.
	derivedFanOut = 16
	// The written order stands unless another looks this many times cheaper.
	worthReordering = 3
	sampledFacts    = 512
)

// bottomUpCode returns the code of a table's clauses for its most general subgoal.
func (m *Machine) bottomUpCode(t *table) *instr {
	p, d := t.pred, m.bottomUpRules(t)
	if d == nil || p.dynamic || p.clauses.alive() == 0 || p.clauses.alive() > maxSelected {
		return m.resolverOf(p)
	}
	if risky := d.riskyPreds(); d.bottomUp == nil {
		plan := &planner{fanOuts: map[factCall]float64{}, largest: 1, risky: risky}
		for _, q := range d.order {
			plan.largest = max(plan.largest, float64(q.clauses.alive()))
		}
		var rules []*rule
		for _, id := range p.clauses.ordered() {
			r := m.ruleOf(p, id)
			rules = append(rules, plan.reordered(r, d.preds[p].bodies[r]))
		}
		d.bottomUp = m.selectAmong(rules, p.clauses.arity)
	}
	return d.bottomUp
}

// reordered is given the alternatives of a rule's body.
func (p *planner) reordered(r *rule, bodies [][]datalogGoal) *rule {
	var ways []term.Term
	improved := false
	for _, goals := range bodies {
		if best := p.betterOrder(goals); best != nil {
			goals, improved = best, true
		}
		body := term.Term(trueAtom) // lest a lone if-then take the next alternative for its else
		for _, g := range slices.Backward(goals) {
			if body == trueAtom && !isBranch(g.goal) {
				body = g.goal
			} else {
				body = term.New(",", g.goal, body)
			}
		}
		ways = append(ways, body)
	}
	if !improved {
		return r
	}
	other := *r
	other.body, other.code = term.New(":", syntax.User, term.Chain(";", ways[:len(ways)-1], ways[len(ways)-1])), nil
	return &other
}

// betterOrder returns nil if the written order stands.
func (p *planner) betterOrder(goals []datalogGoal) (best []datalogGoal) {
	if len(goals) > maxOrderedGoals {
		return nil
	}
	least := p.cost(goals) / worthReordering
	for first, g := range goals {
		if g.pred == nil || !p.mayComeNext(goals, first, nil) {
			continue
		}
		order := p.greedyOrder(goals, first)
		if cost := p.cost(order); cost < least {
			best, least = order, cost
		}
	}
	return best
}

// A planner estimates the cost of the orders of a body.
type planner struct {
	largest float64 // the most clauses of any predicate
	fanOuts map[factCall]float64
	risky   map[*pred]bool
}

// A factCall has a bit for each argument that is bound.
type factCall struct {
	pred  *pred
	bound uint64
}

// cost is the number of partial results, over all the goals.
func (p *planner) cost(order []datalogGoal) (cost float64) {
	bound, results := knowns{}, 1.0
	for _, g := range order {
		cost += results
		results *= p.fanOut(g, bound)
		bound.add(g.gives)
	}
	return cost + results
}

// greedyOrder always goes on with the goal that has the fewest answers.
func (p *planner) greedyOrder(goals []datalogGoal, next int) (order []datalogGoal) {
	bound, left := knowns{}, slices.Clone(goals)
	for len(left) > 0 {
		order = append(order, left[next])
		bound.add(left[next].gives)
		left = slices.Delete(left, next, next+1)
		least := math.Inf(1)
		for i, g := range left {
			if !p.mayComeNext(left, i, bound) {
				continue
			}
			if n := p.fanOut(g, bound); n < least {
				next, least = i, n
			}
		}
	}
	return order
}

// mayComeNext is given the goals that are left, in their written order. The first always may.
func (p *planner) mayComeNext(left []datalogGoal, i int, bound knowns) bool {
	g := left[i]
	return i == 0 || g.isReady(bound) && !g.raises && !anyIn(g.callees, p.risky)
}

// fanOut estimates the answers of a goal.
func (p *planner) fanOut(g datalogGoal, bound knowns) float64 {
	if g.pred == nil {
		return p.compoundFanOut(g, bound)
	}
	call, free := factCall{pred: g.pred}, 0
	for i, arg := range term.Args(g.goal) {
		if bound.has(arg) {
			call.bound |= 1 << i
		} else {
			free++
		}
	}
	switch {
	case free == 0:
		return 0.5
	case g.pred.clauses.rules == nil:
		if p.fanOuts[call] == 0 {
			p.fanOuts[call] = call.fanOut()
		}
		return p.fanOuts[call]
	case call.bound == 0:
		return p.largest * derivedFanOut * float64(max(free-1, 1))
	}
	return derivedFanOut * float64(free)
}

func (p *planner) compoundFanOut(g datalogGoal, bound knowns) float64 {
	free := 0
	for v, what := range g.gives {
		if what > maybeFree && !bound.has(v) {
			free++
		}
	}
	switch {
	case g.callees == nil || free == 0:
		return 1
	case free == len(g.gives):
		return p.largest * derivedFanOut
	}
	return derivedFanOut * float64(free)
}

// fanOut estimates how many facts agree with one of them on the bound arguments, from the pairs in a sample that do.
func (c factCall) fanOut() float64 {
	s := &c.pred.clauses
	size := min(s.len(), sampledFacts)
	if size < 2 {
		return 1
	}
	seen, pairs := map[uint64]int{}, 0
	for i := range size {
		// One fact is taken from each stretch, at no regular place, since facts often come sorted.
		from, to := i*s.len()/size, (i+1)*s.len()/size
		var hash uint64
		for j, w := range s.row(from + int(finish(mix(1, word(i))))%(to-from)).cells(s.arity) {
			if c.bound>>j&1 != 0 {
				hash = mix(hash, w)
			}
		}
		pairs += seen[hash]
		seen[hash]++
	}
	return 1 + float64(s.len()-1)*float64(2*pairs)/float64(size*(size-1))
}

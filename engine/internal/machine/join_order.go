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
	p, r := t.pred, m.recursionOf(t)
	if !r.isDatalog || !r.mayWait || p.dynamic || p.clauses.alive() == 0 || p.clauses.alive() > maxSelected {
		return m.resolverOf(p)
	}
	if r.bottomUp == nil {
		plan := &planner{fanOuts: map[factCall]float64{}, largest: 1}
		for q := range r.reaches {
			plan.largest = max(plan.largest, float64(q.clauses.alive()))
		}
		var rules []*rule
		for _, id := range p.clauses.ordered() {
			rules = append(rules, m.reordered(m.ruleOf(p, id), plan))
		}
		r.bottomUp = m.selectAmong(rules, p.clauses.arity)
	}
	return r.bottomUp
}

func (m *Machine) reordered(r *rule, plan *planner) *rule {
	goals, _ := m.datalogBody(r)
	if len(goals) > maxOrderedGoals {
		return r
	}
	var best []datalogGoal
	least := plan.cost(goals) / worthReordering
	for first, g := range goals {
		if g.pred == nil {
			continue
		}
		order := plan.greedyOrder(goals, first)
		if cost := plan.cost(order); cost < least {
			best, least = order, cost
		}
	}
	if best == nil {
		return r
	}
	var body []term.Term
	for _, g := range best {
		body = append(body, g.goal)
	}
	other := *r
	other.body, other.code = term.New(":", syntax.User, term.Chain(",", body[:len(body)-1], body[len(body)-1])), nil
	return &other
}

// A planner estimates the cost of the orders of a body.
type planner struct {
	largest float64 // the most clauses of any predicate
	fanOuts map[factCall]float64
}

// A factCall has a bit for each argument that is bound.
type factCall struct {
	pred  *pred
	bound uint64
}

// cost is the number of partial results, over all the goals.
func (p *planner) cost(order []datalogGoal) (cost float64) {
	bound, results := boundVars{}, 1.0
	for _, g := range order {
		cost += results
		results *= p.fanOut(g, bound)
		g.bind(bound)
	}
	return cost + results
}

// greedyOrder always goes on with the goal that has the fewest answers.
func (p *planner) greedyOrder(goals []datalogGoal, next int) (order []datalogGoal) {
	bound, left := boundVars{}, slices.Clone(goals)
	for len(left) > 0 {
		order = append(order, left[next])
		left[next].bind(bound)
		left = slices.Delete(left, next, next+1)
		least := math.Inf(1)
		for i, g := range left {
			if n := p.fanOut(g, bound); n < least {
				next, least = i, n
			}
		}
	}
	return order
}

// fanOut estimates the answers of a goal. It is infinite for a test that cannot be made yet.
func (p *planner) fanOut(g datalogGoal, bound boundVars) float64 {
	if !g.isReady(bound) {
		return math.Inf(1)
	} else if g.pred == nil {
		return 1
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

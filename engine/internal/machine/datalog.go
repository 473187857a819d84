package machine

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Datalog, here, is rules whose calls and heads have variables or ground terms as their arguments,
// and whose goals are those of datalog_goal.go. All recursion is tabled. A call whose inputs are ground
// then has ground answers, which do not depend on what else it binds, nor on the order of any body.

// A datalog is what is known of the predicates that a subsumptive table reaches, if their rules are Datalog.
type datalog struct {
	order    []*pred
	preds    map[*pred]*datalogPred
	compares bool // some rule compares numbers

	whole    []*pred        // the subsumptive tables that had a most general subgoal when the next two were made
	risky    map[*pred]bool // see [datalog.riskyPreds]
	bottomUp *instr         // see [Machine.bottomUpCode]
}

type datalogPred struct {
	inputs []bool  // the arguments that a call must bind
	gives  []known // of each argument of its answers
	bodies map[*rule][][]datalogGoal
	all    datalogGoal // which includes every goal of those
}

const (
	maxAlternatives = 16  // into which one rule is split
	maxDatalogSize  = 512 // of a body, since reading one takes more than linear time
)

// datalogOf is given all the predicates that a table reaches. It returns nil unless they are Datalog.
func (m *Machine) datalogOf(preds []*pred) *datalog {
	d := &datalog{order: preds, preds: map[*pred]*datalogPred{}}
	for _, p := range preds {
		if p.foreign != nil || p.choosesAnswers() {
			return nil
		}
		d.preds[p] = &datalogPred{inputs: make([]bool, p.clauses.arity), gives: slices.Repeat([]known{knownGround}, p.clauses.arity)}
	}
	ok := d.readAll(m)
	if ok && d.compares { // only then is it worth looking at the facts
		for _, p := range preds {
			d.preds[p].gives = p.knownOfFacts()
		}
		ok = d.readAll(m)
	}
	if !ok || d.recursesUntabled() || d.raisesOnDelays() {
		return nil
	}
	return d
}

func (p *pred) knownOfFacts() []known {
	s := &p.clauses
	columns := slices.Repeat([]known{knownNumber}, s.arity)
	for i := range columns {
		for id := 0; id < s.len() && columns[i] == knownNumber; id++ {
			if s.rule(id) == nil && !s.keysOf(id)[i].is(classNumber) {
				columns[i] = knownGround
			}
		}
	}
	return columns
}

// readAll reads the rules until no more arguments are found to be inputs, or not to be numbers.
func (d *datalog) readAll(m *Machine) (ok bool) {
	for changed := true; changed; {
		changed = false
		for _, p := range slices.Backward(d.order) {
			info := d.preds[p]
			inputs, gives := slices.Clone(info.inputs), slices.Clone(info.gives)
			info.bodies, info.all = map[*rule][][]datalogGoal{}, datalogGoal{}
			for _, r := range p.clauses.rules {
				if r != nil && !d.readRule(m, info, r) {
					return false
				}
			}
			changed = changed || !slices.Equal(inputs, info.inputs) || !slices.Equal(gives, info.gives)
		}
	}
	return true
}

func (d *datalog) readRule(m *Machine, p *datalogPred, r *rule) (ok bool) {
	if !isFlat(r.head) || term.Size(r.body) > maxDatalogSize {
		return false
	}
	head := term.Args(r.head)
	for _, body := range alternatives(m.linkedBody(r)) {
		b, k := bodyReader{m: m, datalog: d, clause: term.List(r.head, term.List(body...))}, knowns{}
		for i, arg := range head {
			if p.inputs[i] {
				k.learn(arg, knownGround)
			}
		}
		var goals []datalogGoal
		for _, goal := range body {
			g := b.goal(goal, k)
			p.all.include(g, nil)
			k.add(g.gives)
			goals = append(goals, g)
		}
		if b.foreign || b.unbound != nil && !slices.Contains(head, term.Term(b.unbound[0])) {
			return false
		} else if b.unbound != nil { // the rule will be read again
			p.inputs[slices.Index(head, term.Term(b.unbound[0]))] = true
			return true
		}
		for i, arg := range head {
			if !k.has(arg) {
				p.inputs[i] = true
				k.learn(arg, knownGround)
			}
			p.gives[i] = min(p.gives[i], k.of(arg))
		}
		p.bodies[r] = append(p.bodies[r], goals)
	}
	return true
}

// alternatives returns the conjunctions of which a body is the disjunction. If they would be many, some keep a disjunction.
func alternatives(body term.Term) [][]term.Term {
	if or, ok := term.As(body, ";", 2); ok && !isBranch(or.Arg(0)) {
		return slices.Concat(alternatives(or.Arg(0)), alternatives(or.Arg(1)))
	}
	goals, all := term.Flatten(",", body), [][]term.Term{nil}
	for _, goal := range goals {
		ways := [][]term.Term{{goal}}
		if len(goals) > 1 {
			if split := alternatives(goal); len(all)*len(split) <= maxAlternatives {
				ways = split
			}
		}
		var longer [][]term.Term
		for _, before := range all {
			for _, way := range ways {
				longer = append(longer, slices.Concat(before, way))
			}
		}
		all = longer
	}
	return all
}

func (d *datalog) recursesUntabled() bool {
	left := maps.Clone(d.preds)
	for before := -1; before != len(left); { // what is left leads to a cycle
		before = len(left)
		maps.DeleteFunc(left, func(p *pred, info *datalogPred) bool {
			return p.table != nil || !slices.ContainsFunc(info.all.callees, func(q *pred) bool { return left[q] != nil })
		})
	}
	return len(left) > 0
}

// raisesOnDelays reports whether an error could depend on which negations are delayed, and so on the order of goals.
func (d *datalog) raisesOnDelays() bool {
	if !slices.ContainsFunc(d.order, d.raises) {
		return false
	}
	return slices.ContainsFunc(d.order, func(p *pred) bool {
		negated := d.preds[p].all.delays
		return negated != nil && anyIn(negated, d.leadingTo(func(q *pred) bool { return q == p }, nil))
	})
}

func (d *datalog) raises(p *pred) bool { return d.preds[p].all.raises }

func anyIn(preds []*pred, set map[*pred]bool) bool {
	return slices.ContainsFunc(preds, func(p *pred) bool { return set[p] })
}

// leadingTo returns the predicates that reach a target, other than through those that are passed over.
func (d *datalog) leadingTo(target func(*pred) bool, passedOver []*pred) map[*pred]bool {
	leads := map[*pred]bool{}
	for before := -1; before != len(leads); {
		before = len(leads)
		for _, p := range slices.Backward(d.order) {
			if !slices.Contains(passedOver, p) && (target(p) || anyIn(d.preds[p].all.callees, leads)) {
				leads[p] = true
			}
		}
	}
	return leads
}

// riskyPreds returns those that may raise an error, or not end, if they are called more generally
// than is written. A table that is evaluated in full anyway is not among them.
func (d *datalog) riskyPreds() map[*pred]bool {
	if !slices.ContainsFunc(d.order, d.raises) {
		return nil
	}
	whole := slices.DeleteFunc(slices.Clone(d.order), func(p *pred) bool { return p.table == nil || !p.table.isWhole() })
	if d.risky == nil || !slices.Equal(whole, d.whole) {
		d.whole, d.risky, d.bottomUp = whole, d.leadingTo(d.raises, whole), nil
	}
	return d.risky
}

// isWhole reports whether t is subsumptive, and its most general subgoal is complete or on its way.
func (t *table) isWhole() bool {
	if !t.subsumptive || t.subgoals.Len() == 0 {
		return false
	}
	s := t.lookUp(mostGeneralShape(t.pred.clauses.arity))
	return s != nil && s.status != unevaluated
}

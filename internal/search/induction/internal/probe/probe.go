// Package probe finds random ground solutions of conjunctions that have arithmetic and
// negation, with which conjectures are tested.
//
// A probe is one depth-first search, in Prolog's order of goals and a random order of
// clauses. Resolution builds the lists and trees. A given literal waits until it is ground,
// or is an equation with one unknown, and a variable that is still free gets a random value
// within the bounds that the waiting literals set (label.go). A probe has few steps, since
// starting afresh finds a solution sooner than backtracking does.
package probe

import (
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/transform"
)

// A Prober searches one program. Its meter is charged about a step a microsecond.
type Prober struct {
	Program *program.Program
	Meter   *budget.Meter
	// Landmarks are numbers near which values are worth trying.
	Landmarks []linear.Number
	// Tabled has the functions whose results are remembered, and says which arguments those are.
	Tabled map[*program.Predicate][]bool

	table    table
	bindings program.Bindings
	random   *rand.Rand
	scale    Scale
	deciding bool // any solution will do, and failure should prove that there is none
	steps    int  // left to take
	cut      bool // a branch was left out, so failure proves nothing
}

// A Scale says what kind of solution a probe is for.
type Scale struct {
	Depth     int   // of recursion, up to which terms tend to grow
	Low, High int64 // the usual range of numbers
	Steps     int
	Eager     bool // numbers are chosen before a call, and do not come out of it
	Open      bool // what need not be a number is an atom
}

// A call is the first of a list of literals still to be solved.
type call struct {
	program.Atom
	rest *call
	room int // the levels of recursion for which terms are still to grow
}

// Solution looks for values of the variables below span that make all the literals true.
// The same seed gives the same result, which is nil if the probe finds nothing.
func (p *Prober) Solution(literals []term.Term, span int, scale Scale, seed uint64) term.Subst {
	p.random, p.scale, p.deciding = rand.New(rand.NewPCG(seed, 1)), scale, false
	return p.solve(literals, span, scale.Steps)
}

// Decide says whether the literals have a solution, and returns the first.
func (p *Prober) Decide(literals []term.Term, span, steps int) (term.Subst, eval.Truth) {
	p.random, p.scale, p.deciding = rand.New(rand.NewPCG(0, 0)), Scale{Low: -2, High: 4}, true
	values := p.solve(literals, span, steps)
	switch {
	case values != nil:
		return values, eval.True
	case p.cut:
		return nil, eval.Undecided
	}
	return nil, eval.False
}

// maxValue bounds the symbols of a value in a solution.
const maxValue = 1 << 10

func (p *Prober) solve(literals []term.Term, span, steps int) (values term.Subst) {
	p.bindings.Undo(0)
	p.bindings.Next, p.steps, p.cut = span, steps, false
	if p.table.answers == nil || len(p.table.answers) > 0 {
		p.table = table{answers: map[string]term.Term{}}
	}
	var goal *call
	for _, literal := range slices.Backward(literals) {
		room := max(p.random.IntN(p.scale.Depth+1), p.random.IntN(p.scale.Depth+1))
		goal = &call{program.Atom{Pred: p.Program.Of(literal), Term: literal}, goal, room}
	}
	found := p.run(goal, nil)
	p.Meter.Spend(2 + (steps-p.steps)/2)
	if !found {
		return nil
	}
	values = make(term.Subst, span)
	for v := range values {
		value := p.bindings.Apply(term.Var(v))
		if term.Size(value) > maxValue {
			p.cut = true
			return nil
		}
		values[v] = term.Map(value, p.anything)
	}
	return values
}

// take uses up steps, and reports whether the search may go on.
func (p *Prober) take(steps int) bool {
	p.steps -= steps
	p.cut = p.cut || p.steps < 0
	return p.steps >= 0
}

// run solves goal and the given literals that wait. If it succeeds it keeps the bindings.
func (p *Prober) run(goal *call, waiting []program.Atom) bool {
	mark := p.bindings.Mark()
	waiting = slices.Clone(waiting)
	for ; goal != nil && goal.Pred.Given != program.Ordinary; goal = goal.rest {
		waiting = append(waiting, goal.Atom)
	}
	waiting, ok := p.settle(waiting)
	if ok && p.take(1) && p.proceed(goal, waiting) {
		return true
	}
	p.bindings.Undo(mark)
	return false
}

func (p *Prober) proceed(goal *call, waiting []program.Atom) bool {
	if goal == nil && len(waiting) == 0 {
		return true
	}
	choice, ok := p.quotient(waiting)
	if !ok && (goal == nil || p.scale.Eager && !p.deciding) {
		choice, ok = p.choose(goal, waiting)
	}
	if ok {
		return p.label(choice, func() bool { return p.run(goal, waiting) })
	}
	if goal == nil {
		p.cut = true
		return false
	}
	if key, ok := p.keyOf(goal.Atom); ok {
		return p.lookUp(goal.Atom, key) && p.run(goal.rest, waiting)
	}
	return p.byClauses(goal, waiting)
}

func (p *Prober) byClauses(goal *call, waiting []program.Atom) bool {
	for _, c := range p.order(goal) {
		if p.resolve(goal, c, waiting) {
			return true
		}
		if p.steps < 0 {
			break
		}
	}
	return false
}

// order returns the clauses to try for a call: recursive ones tend to come first while
// there is room, and last after that.
func (p *Prober) order(c *call) []*program.Clause {
	clauses := c.Pred.Candidates(&p.bindings.Unifier, c.Term)
	if p.deciding || len(clauses) < 2 {
		return clauses
	}
	first := p.random.IntN(len(clauses))
	clauses = slices.Concat(clauses[first:], clauses[:first])
	if c.Pred.Recursive() {
		grow := c.room > 0 && p.random.IntN(8) > 0
		rank := func(clause *program.Clause) int {
			if recurses, _ := c.Pred.Recursion(clause); recurses == grow {
				return 0
			}
			return 1
		}
		slices.SortStableFunc(clauses, func(a, b *program.Clause) int { return rank(a) - rank(b) })
	}
	return clauses
}

func (p *Prober) resolve(goal *call, c *program.Clause, waiting []program.Atom) bool {
	b := &p.bindings
	if fits, _ := program.Compatible(&b.Unifier, c.Head, goal.Term); !fits {
		return false
	}
	mark, values := b.Mark(), make(term.Subst, c.Span)
	if p.take(1+len(c.Calls)/2) && b.Meet(values, c.Head, goal.Term) {
		room, calls, rest := goal.room, make([]call, len(c.Calls)), goal.rest
		for _, a := range c.Calls {
			if a.Pred.Component == goal.Pred.Component {
				room--
			}
		}
		for i, a := range slices.Backward(c.Calls) {
			calls[i] = call{program.Atom{Pred: a.Pred, Term: b.Instance(values, a.Term)}, rest, room}
			rest = &calls[i]
		}
		if p.run(rest, waiting) {
			return true
		}
	}
	b.Undo(mark)
	return false
}

// settle evaluates or solves what it can of the waiting literals, and returns the rest.
func (p *Prober) settle(waiting []program.Atom) (rest []program.Atom, ok bool) {
	for mark := -1; mark != p.bindings.Mark() && len(waiting) > 0; waiting = rest {
		mark, rest = p.bindings.Mark(), waiting[:0]
		p.take(len(waiting) / 4)
		for _, a := range waiting {
			switch p.judge(a) {
			case eval.False:
				return nil, false
			case eval.Undecided:
				rest = append(rest, a)
			}
		}
	}
	return waiting, true
}

// judge decides a given literal if it can, solving it if it is an equation.
func (p *Prober) judge(a program.Atom) eval.Truth {
	atom, negated := transform.AtomOf(a.Term)
	switch pred := a.Pred.Mentioned(); pred.Given {
	case program.Integer, program.Rational:
		value := p.bindings.Walk(atom.(*term.Compound).Arg(0))
		if _, free := value.(term.Var); free {
			return eval.Undecided
		}
		n, isNumber := linear.NumberOf(value)
		return truth((isNumber && (pred.Given == program.Rational || n.IsInt())) != negated)
	case program.AtMost, program.SameValue:
		return p.compare(atom, pred.Given == program.SameValue, negated)
	default:
		atom = p.bindings.Apply(atom)
		if !term.Ground(atom) || term.Size(atom) > maxValue {
			return eval.Undecided
		}
		if pred.Given == program.Before {
			holds, _ := transform.Evaluate(atom)
			return truth(holds != negated)
		}
		return truth(p.fails(program.Atom{Pred: pred, Term: atom}))
	}
}

// fails reports whether a ground atom is shown to be false.
func (p *Prober) fails(a program.Atom) bool {
	mark, deciding, cut := p.bindings.Mark(), p.deciding, p.cut
	p.deciding, p.cut = true, false
	holds := p.run(&call{Atom: a}, nil)
	p.bindings.Undo(mark)
	doubtful := !holds && p.cut
	p.deciding, p.cut = deciding, cut || doubtful
	return !holds && !doubtful
}

func truth(holds bool) eval.Truth {
	if holds {
		return eval.True
	}
	return eval.False
}

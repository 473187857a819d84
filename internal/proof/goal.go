package proof

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

type kernelGoal = transform.Goal

// A Goal is a [transform.Goal] whose steps are recorded. It has that type's
// methods for reading: Head, Len, Fact, Span, Counted, Lo and
// Case. Goals may be worked on in any order.
type Goal struct {
	*kernelGoal
	recorder *Recorder
	node     *node

	unfolded   term.Term // the parent's fact, if there is a parent
	parentSpan int
	unchanged  bool // the unfolding bound none of the parent's variables

	index  factIndex
	naming naming
}

// A node is the proof of one goal: some steps, of which the last closes or unfolds it.
type node struct {
	origin *transform.Rule
	steps  []step
	cases  []node
	goal   *Goal // kept only for an [Outline]
}

// A step is a line of a trace: its verb, and those of the other parts that it has.
type step struct {
	verb  string
	rule  *transform.Rule
	facts []int
	term  term.Term // with the variables numbered as the trace names them
	side  *node     // of a split, the proof of its first goal
	left  int       // how many facts the goal has after it
}

// record keeps a step that the kernel has taken.
func (g *Goal) record(s step) {
	s.left = g.Len()
	g.node.steps = append(g.node.steps, s)
	if g.recorder.outlined {
		g.node.goal = g
	}
}

// Unfold replaces g by one goal for each clause whose head unifies with a fact,
// in the order of the clauses. In each, the clause's body follows the facts of g.
func (g *Goal) Unfold(fact int, counted bool) ([]*Goal, error) {
	results, err := g.kernelGoal.Unfold(fact, counted)
	if err != nil {
		return nil, err
	}
	g.recorder.open.unfolds++
	verb := "unfold"
	if counted {
		verb = "unfold*"
	}
	g.record(step{verb: verb, facts: []int{fact}})
	g.node.cases = make([]node, len(results))
	g.naming.owner = nil
	goals := make([]*Goal, len(results))
	for i, result := range results {
		g.node.cases[i].origin = result.Case()
		goals[i] = &Goal{kernelGoal: result, recorder: g.recorder, node: &g.node.cases[i], unfolded: g.Fact(fact), parentSpan: g.Span()}
		if result.Fact(fact) == g.Fact(fact) {
			goals[i].unchanged, goals[i].index, goals[i].naming = true, g.index, g.naming
		}
	}
	return goals, nil
}

// IsCounted reports whether fact i, or one identical to it, is counted.
func (g *Goal) IsCounted(i int) bool {
	return slices.ContainsFunc(g.Counted(), func(j int) bool { return term.Equal(g.Fact(j), g.Fact(i)) })
}

// Recorder returns the recorder that g belongs to.
func (g *Goal) Recorder() *Recorder { return g.recorder }

// Carry returns t, a term over the variables of the goal that was unfolded to
// make g, under that step's unifier.
func (g *Goal) Carry(t term.Term) term.Term {
	var u term.Unifier
	if g.unfolded != nil {
		u.Unify(g.unfolded, term.Shift(g.Case().Head(), g.parentSpan))
	}
	return u.Apply(t)
}

// Fold adds an instance of the head of d to the facts and returns its position.
// Body atom i of d is matched with fact on[i]. head is the instance; it may be nil
// if the body determines it, or if it is the head of g.
func (g *Goal) Fold(d *transform.Rule, on []int, head term.Term) (int, error) {
	r, s := g.recorder, step{verb: "fold", rule: d, facts: slices.Clone(on)}
	if !r.determinesHead(d) {
		if head == nil || term.Equal(head, g.Head()) {
			head = g.Head()
		} else {
			s.term = g.toNames(head)
		}
	}
	if err := g.kernelGoal.Fold(d, on, head); err != nil {
		return 0, err
	}
	r.open.folds++
	r.needRule(r.open, d)
	g.record(s)
	return g.Len() - 1, nil
}

// Close ends a goal that has its head, or false, among its facts. Given one fact, it
// ends a goal in which that is plainly false, and given two, one in which they are
// a literal and its negation.
func (g *Goal) Close(facts ...int) error {
	if err := g.kernelGoal.Close(facts...); err != nil {
		return err
	}
	g.record(step{verb: "close", facts: slices.Clone(facts)})
	return nil
}

// determinesHead reports whether every variable of d's head is in its body.
func (r *Recorder) determinesHead(d *transform.Rule) bool {
	determined, ok := r.determined[d]
	if !ok {
		_, inBody := term.Renumber(d.Body()...)
		_, all := term.Renumber(terms.Atoms(d.Clause())...)
		determined = len(inBody) == len(all)
		r.determined[d] = determined
	}
	return determined
}

func (g *Goal) facts() []term.Term {
	facts := make([]term.Term, g.Len())
	for i := range facts {
		facts[i] = g.Fact(i)
	}
	return facts
}

func (g *Goal) clause() transform.Clause { return transform.Clause{Head: g.Head(), Body: g.facts()} }

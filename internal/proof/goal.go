package proof

import (
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

type kernelGoal = transform.Goal

// A Goal is a [transform.Goal] whose steps are recorded. It has that type's
// methods for reading: Head, Len, Fact, Span, Counted, IsCounted, Lo and
// Case. Goals may be worked on in any order.
type Goal struct {
	*kernelGoal
	recorder *Recorder
	node     *node

	unfolded   term.Term // the parent's fact, if there is a parent
	parentSpan int

	byDigest map[string][]int // the positions of the first indexed facts
	indexed  int
}

// A node is the proof of one goal: some folds, and then it is closed or unfolded.
type node struct {
	origin  *transform.Rule
	folds   []fold
	closed  bool
	fact    int // that was unfolded
	counted bool
	cases   []node
}

type fold struct {
	rule   *transform.Rule
	on     []int
	giving term.Term // with the variables numbered as the trace names them, or nil
}

// Unfold replaces g by one goal for each clause whose head unifies with a fact,
// in the order of the clauses. In each, the clause's body follows the facts of g.
func (g *Goal) Unfold(fact int, counted bool) ([]*Goal, error) {
	results, err := g.kernelGoal.Unfold(fact, counted)
	if err != nil {
		return nil, err
	}
	g.recorder.open.unfolds++
	g.node.fact, g.node.counted, g.node.cases = fact, counted, make([]node, len(results))
	goals, span := make([]*Goal, len(results)), g.Span()
	for i, result := range results {
		g.node.cases[i].origin = result.Case()
		goals[i] = &Goal{kernelGoal: result, recorder: g.recorder, node: &g.node.cases[i], unfolded: g.Fact(fact), parentSpan: span}
	}
	return goals, nil
}

// manyFolds is the length from which a derivation pays for an index of its facts.
const manyFolds = 64

// Find returns the position of the last fact identical to atom, or -1.
func (g *Goal) Find(atom term.Term) int {
	if len(g.node.folds) < manyFolds {
		return g.kernelGoal.Find(atom)
	}
	if g.byDigest == nil {
		g.byDigest = map[string][]int{}
	}
	for ; g.indexed < g.Len(); g.indexed++ {
		key := digest(g.Fact(g.indexed))
		g.byDigest[key] = append(g.byDigest[key], g.indexed)
	}
	for _, i := range slices.Backward(g.byDigest[digest(atom)]) {
		if term.Equal(g.Fact(i), atom) {
			return i
		}
	}
	return -1
}

// digest is the same for identical atoms, and short however large they are.
func digest(atom term.Term) string {
	const small = 64
	if size := term.Size(atom); size > small {
		return string(terms.Functor(atom).Name) + strconv.Itoa(size)
	}
	return terms.Key(atom)
}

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
	r, step := g.recorder, fold{rule: d, on: slices.Clone(on)}
	if !r.determinesHead(d) {
		if head == nil || term.Equal(head, g.Head()) {
			head = g.Head()
		} else {
			step.giving = g.toNames(head)
		}
	}
	if err := g.kernelGoal.Fold(d, on, head); err != nil {
		return 0, err
	}
	r.open.folds++
	r.needRule(r.open, d)
	g.node.folds = append(g.node.folds, step)
	return g.Len() - 1, nil
}

// Close ends a goal that has its head, or false, among its facts.
func (g *Goal) Close() error {
	if err := g.kernelGoal.Close(); err != nil {
		return err
	}
	g.node.closed = true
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

// variables returns those of g, then those of more if not nil, by first occurrence. A
// trace names them in this order, whatever numbers the kernel has given them.
// [term.Renumber] would tell the same, but copy every fact at every step.
func (g *Goal) variables(more term.Term) (order []term.Var) {
	seen := make([]bool, max(g.Span(), term.Span(more)))
	note := func(t term.Term) {
		for v := range term.Vars(t) {
			if !seen[v] {
				seen[v] = true
				order = append(order, v)
			}
		}
	}
	note(g.Head())
	for i := range g.Len() {
		note(g.Fact(i))
	}
	note(more)
	return order
}

// toNames renumbers a term over the variables of g as a trace names them.
func (g *Goal) toNames(t term.Term) term.Term {
	if term.Ground(t) {
		return t
	}
	names := make(term.Subst, term.Span(t))
	for name, v := range g.variables(t) {
		if int(v) < len(names) {
			names[v] = term.Var(name)
		}
	}
	return names.Apply(t)
}

// fromNames is the converse of toNames, for a term that was read with these
// names. Those that come next after the goal's own stand for new variables.
func (g *Goal) fromNames(t term.Term, names []string) (term.Term, error) {
	if term.Ground(t) {
		return t, nil
	}
	order, span := g.variables(nil), g.Span()
	values := make(term.Subst, len(names))
	for i, name := range names {
		n := letterNumber(name)
		switch {
		case n < 0 || n >= len(order)+len(names):
			return nil, refuse("fold", "the goal has no variable %s: its own are named A, B, ... in order of first occurrence", name)
		case n < len(order):
			values[i] = order[n]
		default:
			values[i] = term.Var(span + n - len(order))
		}
	}
	return values.Apply(t), nil
}

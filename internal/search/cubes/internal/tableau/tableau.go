// Package tableau proves claims about the states of an array system, by the kernel's steps.
//
// It keeps a copy of a goal that is cheap to change and to restore (node.go), and plans the
// whole proof there. A branch ends when its facts conflict (conflict.go, numbers.go), or
// include the body of a rule whose head is the goal's, or is denied by a fact (match.go).
// Otherwise it unfolds a fact, or splits on a literal that the most promising such body
// still lacks (expand.go). Universal facts and the cubes of an invariant are both such rules.
//
// A finished branch marks the steps that gave it its facts and bindings. A step that
// one of its branches leaves unmarked is replaced by that branch. So a wrong choice costs
// little time, and nothing in the trace. Only then does the kernel see the plan (record.go).
// The small facts about arrays and types that a plan needs are lemmas, each proved once (lemma.go).
package tableau

import (
	"errors"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// ErrOpen says that a branch stays open: the claim is false, or needs more than its covers.
var ErrOpen = errors.New("a case of the invariant is not covered")

// A Prover proves claims about one system, and keeps its lemmas. No block may be open when it is used.
type Prover struct {
	recorder  *proof.Recorder
	layout    *model.Layout
	meter     *budget.Meter
	constants map[string]*node // by key
	fixed     []*node          // the processes, if the system fixes them
	forms     map[string]*form // by key
	plain     map[term.Functor]*form
	rules     map[term.Functor][]*rule
	lemmas    map[string]*transform.Rule // by the key of the claim
	stock     stock
	goal
}

// A goal is the state of the branch in hand.
type goal struct {
	Task
	facts  [kinds][]*fact
	state  *fact
	parts  []*node // of the state
	trail  []*node // that are bound
	cubes  []*rule // all of them
	covers []int   // those that may close the branch
	depth  int
	epoch  int  // of the domains in the nodes
	solved bool // the numbers in the nodes meet all the comparisons
}

// A Task is a claim whose first body atom says that a state is well typed.
// Its head is false, or says that this state is in a cube.
type Task struct {
	transform.Clause
	// Cubes has a clause for each cube, and no other.
	Cubes term.Functor
	// Covers returns the cubes that the proof may use, the likeliest first. If a body atom says
	// that some state is in a cube, there is a case for each. Outside those cases, cube is -1.
	Covers func(cube int) []int
}

// New returns a prover for the clauses of a recorder.
func New(r *proof.Recorder, layout *model.Layout) *Prover {
	p := &Prover{
		recorder: r, layout: layout, constants: map[string]*node{}, forms: map[string]*form{}, plain: map[term.Functor]*form{},
		rules: map[term.Functor][]*rule{}, lemmas: map[string]*transform.Rule{},
	}
	for _, test := range layout.Tests {
		if element, isArray := layout.Elements[test]; isArray {
			test = element
		}
		p.enumerate(test)
	}
	for _, process := range layout.Procs {
		p.fixed = append(p.fixed, p.constant(process))
	}
	return p
}

// A failure is the panic that ends a proof early.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// Prove makes a lemma of a claim. It spends nanoseconds from m.
func (p *Prover) Prove(m *budget.Meter, t Task) (lemma *transform.Rule, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case failure:
			p.recorder.Abandon()
			lemma, err = nil, fault.error
		default:
			panic(fault)
		}
	}()
	p.meter, p.goal = m, goal{Task: t, cubes: p.clauses(t.Cubes), covers: t.Covers(-1), epoch: p.epoch}
	start := &instance{rule: p.compile(transform.Clause{Head: transform.False, Body: t.Body})}
	p.instantiate(start, make([]*node, start.slots))
	p.state = &start.facts[0]
	p.parts = p.state.args[0].args
	plan := p.solve(false)
	return p.prove(t.Clause, func(g *proof.Goal) {
		start.place(0)
		p.record(g, plan)
	}), nil
}

// prove makes a lemma of a claim, in a block of its own.
func (p *Prover) prove(claim transform.Clause, closeGoal func(*proof.Goal), counted ...int) *transform.Rule {
	lemma, g, err := p.recorder.Claim(claim, counted...)
	check(err)
	closeGoal(g)
	check(p.recorder.Finish())
	return lemma
}

// lemma is prove for a claim that may have been proved already.
func (p *Prover) lemma(claim transform.Clause, closeGoal func(*proof.Goal), counted ...int) *transform.Rule {
	key := terms.Key(terms.Atoms(claim)...)
	if p.lemmas[key] == nil {
		p.lemmas[key] = p.prove(claim, closeGoal, counted...)
	}
	return p.lemmas[key]
}

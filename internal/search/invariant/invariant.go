// Package invariant proves that no size of a parameterized system reaches a bad
// state, or finds a run that does.
//
// It searches the smallest sizes first. That finds most bugs, and otherwise
// gives samples of the reachable states. From them it infers a regular type,
// the shape, and proves it invariant (shape.go). It then keeps a set of
// forbidden patterns, and tries to prove, for each pattern p in use,
//
//	shape(X), bad(X) => some pattern holds of X
//	init(X), p(X) => false
//	shape(X), trans(X, Y), p(Y) => some pattern holds of X
//
// For ag(implies(P, Q)) the first is shape(X), P(X) => Q(X) or some pattern holds.
// When one fails for a state X, it forbids a generalisation of X that no sample
// matches (strengthen.go). The search for a bug goes on in ever larger sizes
// beside the proof. Either result is handed to the kernel (conclude.go,
// refute.go), so nothing here is trusted.
//
// The shape and the patterns of a proved property stay as lemmas. A later one may
// use those patterns on the right of its obligations, and owes no proof for them.
// If the search gives up, it tries again with the patterns that theorems and
// assumptions give (helper.go), and with those that rest on assumptions.
//
// Budgets count steps, so a problem always gives the same trace. Every loop spends
// from a meter, and a result is kept only if that meter has not ended by then.
//
// This package is for callers that keep their own recorder, as the shell does.
// To decide the claims of a file, use package prove.
package invariant

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/explore"
	"github.com/pleat/pleat/internal/search/invariant/internal/pattern"
	"github.com/pleat/pleat/internal/search/invariant/internal/program"
	"github.com/pleat/pleat/internal/search/invariant/internal/regular"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/transform/statement"
)

// ErrNoInitialState says that init/1 has no answer, so that anything would hold.
var ErrNoInitialState = errors.New("the system has no initial state: init/1 has no answer")

// An Outcome is what became of a property.
type Outcome struct {
	// Result is the kernel's verdict. It is the zero value if there is none.
	Result proof.Result
	// Reason says why there is none: the obligation that failed, its
	// counterexample to induction, and the sizes that were found safe.
	Reason string
	// States is a shortest run to a bad state, at the smallest size that has one.
	// With trans/3, Actions are those between them.
	States, Actions []term.Term
	// Clauses says which of the kernel's clauses of trans, from 0, made each step.
	Clauses []int
	// Learned is the invariant that was proved, a sentence a line.
	Learned []string
	// Doubts say why a proof may mean less than it seems to.
	Doubts
}

// A Prover decides the invariants of one system. What it proves for one is at
// hand for the next.
type Prover struct {
	rec      *proof.Recorder
	clauses  []syntax.Clause
	words    *pattern.Vocabulary // of the clauses; nil until an invariant is described
	states   automaton.Table
	emitter  *tupling.Emitter
	shape    *typing      // nil until a property has been proved
	settled  []*forbidden // the patterns that are lemmas
	reviewed *typing      // the shape that Review found, which is no lemma
}

// New returns a prover that records its proofs and refutations in rec. It takes
// the names of a state's fields from the variables in clauses.
func New(rec *proof.Recorder, clauses []syntax.Clause) *Prover {
	return &Prover{rec: rec, clauses: clauses, emitter: tupling.NewEmitter(rec)}
}

func (pr *Prover) compile(m *budget.Meter, about term.Var, atoms ...program.Atom) (*automaton.State, error) {
	language, err := regular.Compile(m, &pr.states, about, atoms...)
	if err != nil {
		return nil, err
	}
	return language.State, nil
}

// finalWork is what the search for a bug gets when the proof has failed.
const finalWork = 40_000_000

// A search is the work on one property.
type search struct {
	*Prover
	ctx context.Context
	// effort counts the steps of the proof, which decide when it moves on to other
	// patterns. upkeep counts all else but the search for a bug, only so that it stops.
	effort, upkeep *budget.Meter

	brief   bool // give up as soon as the problem proves hard
	problem *statement.Problem
	program *program.Program
	system  *explore.System
	bugs    *explore.Search
	samples []term.Term
	prover  *tupling.Prover
	good    *regular.Language // of Q in ag(Q) or ag(implies(P, Q)); nil if there is none

	stuck       *failure // the last obligation that could not be repaired
	divergences int
	owed        int // work that the search for a bug has still to get
}

// Prove decides an invariant. If ctx ends first, the outcome has no verdict.
func (pr *Prover) Prove(ctx context.Context, p *statement.Problem) (Outcome, error) {
	return pr.prove(ctx, p, false, (*search).decide)
}

// Try is like [Prover.Prove], but gives up unless the problem is easy.
func (pr *Prover) Try(ctx context.Context, p *statement.Problem) (Outcome, error) {
	return pr.prove(ctx, p, true, (*search).decide)
}

func (pr *Prover) prove(ctx context.Context, p *statement.Problem, brief bool, work func(*search) (Outcome, error)) (Outcome, error) {
	if !p.Invariant() {
		return Outcome{}, fmt.Errorf("%s is not an invariant", p.Name)
	}
	defer pr.rec.Abandon()
	s := &search{Prover: pr, ctx: ctx, effort: budget.NewMeter(ctx), upkeep: budget.NewMeter(ctx), brief: brief, problem: p}
	var err error
	if s.program, err = program.New(s.upkeep, explore.Clauses(p)); err != nil {
		return Outcome{Reason: err.Error()}, nil
	}
	s.emitter.SetMeter(s.upkeep)
	s.prover = tupling.New(s.program, pr.compile)
	s.system = explore.New(ctx, p, s.program)
	defer s.system.Close()
	s.bugs = s.system.Search()

	outcome, err := work(s)
	if err != nil && (ctx.Err() != nil || errors.Is(err, explore.ErrUnbounded)) {
		return Outcome{Reason: s.explain(err)}, nil
	}
	return outcome, err
}

func (s *search) decide() (Outcome, error) {
	samples, err := s.bugs.Sample()
	if err != nil {
		return Outcome{}, err
	}
	s.samples = samples
	var why giveUp
	if !s.bugs.Found() {
		proof, err := s.findProof(samples)
		if proof != nil {
			return s.conclude(proof)
		}
		if err != nil && !errors.As(err, &why) {
			return Outcome{}, err
		}
	}
	work := finalWork + s.owed
	if s.brief {
		work = tierWork
	} else if s.divergences > 0 {
		work = finalWork/4 + s.owed // the failure is no sign of a bug
	}
	if err := s.bugs.Continue(work); err != nil {
		return Outcome{}, err
	}
	if s.bugs.Found() {
		return s.refute()
	}
	return Outcome{Reason: s.explain(why)}, nil
}

// findProof returns neither a proof nor an error if it comes upon a bug.
func (s *search) findProof(samples []term.Term) (*inductive, error) {
	if len(samples) == 0 {
		if g, _, _ := s.prover.Prove(s.effort.Sub(shapeSteps), s.program.Atom(s.initAtom()), nil, nil); g != nil {
			return nil, ErrNoInitialState
		}
		return nil, giveUp("no small initial state was found")
	}
	if then := s.problem.System.Then; then.Name != "" {
		good, err := regular.Compile(s.upkeep, &s.states, current, s.program.Atom(term.New(then.Name, current)))
		if err != nil {
			return nil, err
		}
		s.good = good
	}
	t, err := s.findShape(samples)
	if err != nil {
		return nil, err
	}
	// Assumptions come last, so that a proof rests on none unless the search fails without.
	certain := slices.DeleteFunc(slices.Clone(s.settled), func(k *forbidden) bool { return len(k.never.Basis()) > 0 })
	proof, err := s.strengthen(t, samples, certain)
	if _, gaveUp := errors.AsType[giveUp](err); gaveUp && !s.brief {
		if err := s.adoptHelpers(t, samples); err != nil {
			return nil, err
		}
		if len(s.settled) > len(certain) {
			s.stuck, s.divergences = nil, 0
			return s.strengthen(t, samples, s.settled)
		}
	}
	return proof, err
}

package numeric

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// glance is the steps for seeing whether a problem suits.
const glance = 20 * millisecond

// numbers is the strategy.
type numbers struct {
	strategy.Setting
	// idle is the prover that has learned most. It is nil while an attempt has it,
	// since attempts on other problems may run whenever that one spends.
	idle *Prover
	own  []*transform.Rule // the claims that it has proved
}

// NewStrategy returns the strategy for claims about recursions over numbers.
func NewStrategy(setting strategy.Setting) strategy.Strategy { return &numbers{Setting: setting} }

func (st *numbers) newProver() *Prover {
	return New(program.New(program.FromKernel(st.Recorder.Kernel())))
}

func (st *numbers) borrow() (p *Prover, giveBack func()) {
	p, st.idle = st.idle, nil
	if p == nil {
		p = st.newProver()
	}
	return p, func() { st.idle = cmp.Or(st.idle, p) }
}

func (st *numbers) Start(problem *statement.Problem) strategy.Attempt {
	p, giveBack := st.borrow()
	defer giveBack()
	run := func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
		p, giveBack := st.borrow()
		defer giveBack()
		a := attempt{st, problem, ctx, budget.NewMeter(ctx), alone}
		return a.run(p)
	}
	switch sight, _ := p.survey(budget.NewMeter(context.Background()).Sub(glance), problem); {
	case sight == whole || sight == unsure && isHorn(problem):
		return strategy.Attempt{Fit: strategy.Made, Endless: isHorn(problem), Run: run}
	case sight == partial || sight == unsure:
		return strategy.Attempt{Fit: strategy.Possible, Run: run}
	}
	return strategy.Attempt{}
}

// isHorn reports whether a problem is just that some queries have no answer.
func isHorn(problem *statement.Problem) bool {
	return problem.System == nil && len(problem.Provisos) == 0 && !slices.ContainsFunc(problem.Obligations, func(o transform.Obligation) bool { return o.Head != transform.False })
}

// Review makes the strategy a [strategy.Reviewer]. It finds the invariant again, if that is to be described.
func (st *numbers) Review(ctx context.Context, problem *statement.Problem, known trace.Verdict, describe bool) (o strategy.Outcome, _ error) {
	if known != trace.Proved || !describe {
		return o, nil
	}
	p, giveBack := st.borrow()
	defer giveBack()
	m := budget.NewMeter(ctx).Sub(patience)
	if sight, _ := p.survey(m, problem); sight != whole {
		return o, nil
	}
	a := attempt{numbers: st, problem: problem}
	if inv, err := p.Solve(m, problem.Obligations[0].Clause); err == nil {
		o.Result, o.Learned = proof.Result{Claim: problem.Name, Verdict: known}, a.learned(inv)
	}
	return o, nil
}

// A sight says how much of a problem an invariant can speak of.
type sight int

const (
	nothing sight = iota
	unsure        // the meter ended first
	partial       // a theorem has lists, of which the invariant sees none
	whole
)

// survey also returns the recursions. It sees nothing in a problem that has no arithmetic, or
// a conclusion that needs a recursion to be run, nor in a system with lists or a theorem with no recursion.
func (p *Prover) survey(m *budget.Meter, problem *statement.Problem) (_ sight, unknowns []*horn.Predicate) {
	if p.system.Program.Definite(problem.Statement) {
		return nothing, nil
	}
	for _, o := range problem.Obligations {
		if !p.system.Closed(o.Head) {
			return nothing, nil
		}
		query, err := p.system.Query(m, o.Clause)
		if errors.Is(err, budget.ErrSteps) {
			return unsure, nil
		}
		if err != nil {
			return nothing, nil
		}
		unknowns = append(unknowns, query.Reachable()[1:]...)
	}
	switch lists := slices.ContainsFunc(unknowns, func(u *horn.Predicate) bool { return !u.Shape.Bounded() }); {
	case len(unknowns) == 0 && !isHorn(problem) || lists && problem.System != nil:
		return nothing, nil
	case lists:
		return partial, unknowns
	}
	return whole, unknowns
}

// helpful returns the assumptions, and the claims that others have proved, that test the atoms of some unknowns.
func (st *numbers) helpful(p *Prover, unknowns []*horn.Predicate) []*transform.Rule {
	isCall := func(literal term.Term) bool {
		return slices.ContainsFunc(unknowns, func(u *horn.Predicate) bool { return u.Source.Functor == terms.Functor(literal) })
	}
	return slices.DeleteFunc(append(st.Recorder.Kernel().Assumptions(), st.Recorder.TheoremsAfter(0)...), func(lemma *transform.Rule) bool {
		tests := append(slices.DeleteFunc(lemma.Body(), isCall), lemma.Head())
		return slices.Contains(st.own, lemma) || !st.Recorder.Trusts(lemma.Basis()...) || !slices.ContainsFunc(lemma.Body(), isCall) ||
			slices.ContainsFunc(tests, func(test term.Term) bool { return !p.system.Closed(test) })
	})
}

package numeric

import (
	"cmp"
	"context"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/numeric/internal/smtlib"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform/statement"
)

// modelSteps is for finding the invariants of a problem that has been proved in another way.
const modelSteps = 1000 * millisecond

// Model makes the strategy a [strategy.Modeller]. An inlined predicate may need quantifiers,
// which few tools take well, so then it searches again with an invariant for each predicate.
func (st *numbers) Model(ctx context.Context, problem *statement.Problem) string {
	p, giveBack := st.borrow()
	defer giveBack()
	m := budget.NewMeter(ctx)
	model := st.model(m, p, problem)
	if model != "" && !strings.Contains(model, "(exists ") {
		return model
	}
	p = st.newProver()
	for _, symbol := range st.Presenter.Script.Predicates {
		p.system.Keep(symbol.Functor)
	}
	return cmp.Or(st.model(m, p, problem), model)
}

// model writes an unknown as all that the kernel has proved of it, and an inlined predicate as its clauses.
func (st *numbers) model(m *budget.Meter, p *Prover, problem *statement.Problem) string {
	for _, o := range problem.Obligations {
		inv, err := p.Solve(m.Sub(modelSteps), o.Clause)
		if err == nil {
			_, err = inv.Certify(m, st.Recorder)
		}
		if err != nil {
			return ""
		}
	}
	for _, symbol := range st.Presenter.Script.Predicates {
		if p.system.Unfolded(symbol.Functor) { // then the proof needs more of it than its invariant says
			return ""
		}
	}
	return smtlib.Model(m.Sub(modelSteps), st.Presenter.Script, program.New(program.FromKernel(st.Recorder.Kernel())), p.meaning)
}

func (p *Prover) meaning(f term.Functor) (conjuncts []term.Functor, byClauses bool) {
	unknown, inlined := p.system.Fate(f)
	for _, claim := range p.claims[unknown] {
		conjuncts = append(conjuncts, terms.Functor(claim.Head()))
	}
	return conjuncts, inlined
}

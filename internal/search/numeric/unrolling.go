package numeric

import (
	"context"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/unroll"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

type unrolling struct{ strategy.Setting }

// NewUnrolling returns the strategy that refutes Horn clauses by bounded unrolling. It leaves
// a system to the search for runs, which finds the shortest.
func NewUnrolling(setting strategy.Setting) strategy.Strategy { return unrolling{setting} }

func (st unrolling) Start(problem *statement.Problem) strategy.Attempt {
	if !isHorn(problem) {
		return strategy.Attempt{}
	}
	p := New(program.New(program.FromKernel(st.Recorder.Kernel())))
	if p.system.Program.Definite(problem.Statement) {
		return strategy.Attempt{}
	}
	refutable := problem.Refutable
	if refutable == nil {
		refutable = problem.Obligations
	}
	return strategy.Attempt{Fit: strategy.Refutes, Run: func(ctx context.Context, alone strategy.Turn) (o strategy.Outcome, _ error) {
		m := budget.NewMeter(ctx)
		claim, derivation := p.unroll(m, refutable)
		if derivation != nil {
			o = p.confirm(m, st.Recorder, alone, problem.Name, claim, derivation)
		}
		return o, nil
	}}
}

// unroll returns a derivation that breaks one of some obligations, or nil if it gives up.
func (p *Prover) unroll(m *budget.Meter, obligations []transform.Obligation) (transform.Clause, []horn.Instance) {
	queries := make([]*horn.Predicate, len(obligations))
	for i, o := range obligations {
		var err error
		if queries[i], err = p.system.Query(m, o.Clause); err != nil {
			return o.Clause, nil
		}
	}
	derivation, err := unroll.New(m, p.options(), queries...).Run(m)
	if err != nil {
		return transform.Clause{}, nil
	}
	return obligations[slices.Index(queries, derivation[len(derivation)-1].Rule.Head.Pred)].Clause, derivation
}

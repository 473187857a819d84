package finder

import (
	"context"
	"slices"

	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

func (p *Finder) invariantResult(ctx context.Context, problem *statement.Problem, found strategy.Outcome) Finding {
	if found.Result.Verdict == trace.Proved && found.Samples == nil && !found.Vacuous && !found.Trivial {
		found.Doubts = p.scheduler.Doubts(ctx, problem)
	}
	if words := p.file.Words; words != nil {
		return p.modelResult(words, found)
	}
	result := findingOf(found.Result)
	result.Reason, result.Learned = found.Reason, found.Learned
	result.Run = systems.Run{States: found.States, Actions: found.Actions}
	if found.Vacuous {
		result.Warnings = append(result.Warnings, p.vacuous(problem, "no term satisfies %s, so %s says nothing"))
	} else if sys := problem.System; found.Trivial && sys.If.Name != "" && sys.Then.Name == "" {
		result.Warnings = append(result.Warnings, p.vacuous(problem, "no state of the system's type satisfies %s, so %s needs no invariant: check the spelling"))
	}
	if found.Samples != nil && !p.watched {
		p.watched = true
		result.Warnings = append(result.Warnings, p.idleSteps(ctx, problem.System.Trans, slices.Clone(found.Samples))...)
	}
	idle := len(found.Idle) > 0 && !p.warned
	if len(found.Clauses) == 0 && !idle {
		return result
	}
	origins := p.origins(problem)
	if origins == nil {
		return result
	}
	for _, i := range found.Clauses {
		result.Run.Clauses = append(result.Run.Clauses, origins[i].Pos)
	}
	if idle {
		p.warned = true
		result.Warnings = append(result.Warnings, idleWarnings(problem, origins, found.Doubts)...)
	}
	return result
}

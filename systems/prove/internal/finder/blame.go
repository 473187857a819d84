package finder

import (
	"context"

	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/internal/cause"
	"github.com/pleat/pleat/transform/statement"
)

// blame says what is wrong with the last state of a run, if there is one.
func (p *Finder) blame(ctx context.Context, problem *statement.Problem, run *systems.Run) {
	if claim, ok := p.claims[problem.Name]; ok {
		run.Causes = cause.Find(ctx, p.file, claim, nil, run.States)
	}
}

package finder

import (
	"context"
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/trace"
)

// testAssumptions warns of the assumptions that have a small counterexample, and
// keeps them out of proofs. One whose test is cut short waits for the next claim.
func (p *Finder) testAssumptions(ctx context.Context) (warnings []systems.Warning) {
	for ; len(p.untested) > 0; p.untested = p.untested[1:] {
		a := p.untested[0]
		var found proof.Result
		problem, err := p.theory.Problem(a.Name)
		if err == nil {
			found, err = p.scheduler.Test(ctx, problem)
		}
		switch {
		case err != nil:
			warnings = append(warnings, systems.Warning{Pos: a.Pos, Message: fmt.Sprintf("the assumption %s could not be tested: %v", a.Name, err)})
		case found.Verdict == trace.Refuted:
			warnings = append(warnings, systems.Warning{Pos: a.Pos, Message: p.falseAssumption(found)})
		case ctx.Err() != nil:
			return warnings
		}
	}
	return warnings
}

func (p *Finder) falseAssumption(found proof.Result) string {
	message := "the assumption " + found.Claim + " is refuted, and is not used"
	style := syntax.Style{Ops: p.file.Ops, Quoted: true}
	var bindings []string
	for _, b := range found.Bindings {
		bindings = append(bindings, b.Name+" = "+style.Format(b.Value))
	}
	if len(bindings) > 0 {
		message += ": it fails for " + strings.Join(bindings, ", ")
	}
	return message
}

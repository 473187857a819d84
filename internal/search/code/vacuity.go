package code

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/statement"
)

// checkVacuity warns if nothing meets the precondition, or the contract of an unwritten function where it is called.
func (s *search) checkVacuity(a *attempt) error {
	if slices.ContainsFunc(s.refuter.Samples(), func(r *run.Run) bool { return r.Status == logic.Returned }) {
		return nil
	}
	warn := func(site *logic.Site, message string) {
		s.Warnings = append(s.Warnings, statement.Warning{Pos: site.Pos, Message: message})
	}
	pre, name := s.Claim.Goal.Pre, s.Claim.Function.Name
	if pre != nil && len(s.refuter.Samples()) == 0 {
		switch answer, err := a.proof.Cuts[0].Ask(s.meter, 0, s.Claim.Builder.False); {
		case err != nil:
			return err
		case answer.Holds && s.Claim.Premises == nil:
			warn(pre[0].Site, "the requires of "+name+" cannot hold, so its claim says nothing")
			return nil
		case answer.Holds:
			warn(pre[0].Site, "the requires, rules and contracts that "+name+" assumes cannot all hold, so its claim says nothing")
			return nil
		}
	}
	for _, cut := range a.proof.Cuts {
		for i, step := range cut.Steps {
			if step.Action != logic.Choose || step.Site == nil || step.Site.Kind != logic.Unwritten {
				continue
			}
			before, err := cut.Ask(s.meter, i, step.When.Not())
			if err != nil {
				return err
			}
			after, err := cut.Ask(s.meter, i+1, step.When.Not())
			if after.Holds && !before.Holds {
				warn(step.Site, "the contract of "+step.Site.Condition+" cannot hold here, so nothing after this call is checked")
			}
			if after.Holds || err != nil {
				return err
			}
		}
	}
	return nil
}

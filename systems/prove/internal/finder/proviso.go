package finder

import (
	"context"
	"strings"

	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

func isProviso(statement string) bool { return strings.HasPrefix(statement, "$") }

// with adds to a theorem about a claim those about the provisos that it needs. If find
// gives no theorem for one, the claim is undecided for the same reason.
func (f Finding) with(theory *statement.Theory, claim *statement.Problem, find func(proviso *statement.Problem) Finding) Finding {
	if f.Theorem == nil {
		return f
	}
	f.Provisos, f.Rational = map[string]*transform.Theorem{}, claim.Rational
	for _, name := range trace.ClaimOf(theory, claim.Name).Provisos(f.Theorem) {
		proviso, err := theory.Problem(name)
		if err != nil {
			return Finding{Reason: err.Error()}
		}
		found := find(proviso)
		if found.Theorem == nil {
			return found
		}
		f.Provisos[name], f.Kept = found.Theorem, f.Kept && found.Kept
		f.Unfolds, f.Folds = f.Unfolds+found.Unfolds, f.Folds+found.Folds
	}
	return f
}

// provide completes what has been found about a claim. An error says where Prolog goes wrong.
func (p *Finder) provide(ctx context.Context, claim *statement.Problem, found Finding) (_ Finding, err error) {
	if found.Theorem == nil {
		return found, p.sampleMishap(ctx, claim)
	}
	found = found.with(p.theory, claim, func(proviso *statement.Problem) Finding {
		shown := p.decideProviso(ctx, proviso)
		switch {
		case shown.Theorem == nil:
			err = p.sampleMishap(ctx, claim)
			shown.Reason = strings.TrimSpace("the logical reading is decided, but not that Prolog follows it: " + proviso.Subject +
				" may go wrong, as by dividing by zero or computing with what is no number" + p.risks(proviso) + "\n" + shown.Reason)
		case !shown.Theorem.Holds():
			shown, err = Finding{}, p.mishap(ctx, proviso, shown.Theorem.Bindings()[0].Value)
		}
		return shown
	})
	return found, err
}

// decideProviso searches only once for a proviso that claims share.
func (p *Finder) decideProviso(ctx context.Context, proviso *statement.Problem) Finding {
	if p.stores(proviso.Name) {
		stored, _ := p.store.Result(proviso.Name)
		found := findingOf(stored)
		found.Kept = true
		return found
	}
	if result := p.recorder.Result(proviso.Name); result.Theorem != nil {
		return findingOf(result)
	}
	if reason, tried := p.unshown[proviso.Name]; tried {
		return Finding{Reason: reason}
	}
	outcome, err := p.decide(ctx, proviso)
	if outcome.Result.Theorem != nil {
		return findingOf(outcome.Result)
	}
	reason := failure(ctx, outcome, outcome.Reason, err)
	if ctx.Err() == nil {
		p.unshown[proviso.Name] = reason
	}
	return Finding{Reason: reason}
}

// replayedProviso says why a trace has no proof of a proviso, if it has none.
func replayedProviso(proviso *statement.Problem, found Finding) Finding {
	switch {
	case found.Rejected:
	case found.Theorem == nil:
		found.Reason = "the trace does not show that " + proviso.Subject + " never goes wrong"
	case !found.Theorem.Holds():
		found = Finding{Reason: "the trace shows that " + proviso.Subject + " goes wrong: `pleat prove` says at which goal"}
	}
	return found
}

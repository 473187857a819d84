package finder

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A Store is a stored trace, as package prove shows it.
type Store struct {
	*proof.Store
	theory *statement.Theory
}

// Lost says what has been left out, and why.
func (s Store) Lost() (lost []error) {
	for _, loss := range s.Store.Lost() {
		lost = append(lost, fmt.Errorf("%s no longer stands: %w", s.subject(loss), loss.Reason))
	}
	return lost
}

// Poorer reports whether something has been left out and not found again with the same verdict.
func (s Store) Poorer() bool {
	return slices.ContainsFunc(s.Store.Lost(), func(loss proof.Loss) bool {
		result, ok := s.Result(loss.Claim)
		if _, err := s.theory.Problem(loss.Claim); err != nil && isProviso(loss.Claim) {
			return false // no claim needs it any more
		}
		return !ok || result.Verdict != loss.Verdict
	})
}

func (s Store) subject(loss proof.Loss) string {
	switch proviso, err := s.theory.Problem(loss.Claim); {
	case isProviso(loss.Claim) && err == nil:
		return "the stored verdict on whether " + proviso.Subject + " goes wrong"
	case isProviso(loss.Claim):
		return "a stored verdict on whether a goal goes wrong"
	case loss.Verdict == trace.Proved:
		return "the stored proof of " + loss.Claim
	case loss.Verdict == trace.Refuted:
		return "the stored refutation of " + loss.Claim
	case loss.Program.Name != "":
		return "the stored program for " + syntax.Format(loss.Program.Indicator())
	}
	return "a stored step"
}

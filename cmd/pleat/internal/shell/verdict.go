package shell

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// showNewVerdicts prints those that have changed since they were last printed.
func (s *Shell) showNewVerdicts() {
	for _, c := range s.file.Claims {
		result := s.session.Result(c.Name)
		if old, ok := s.verdicts[c.Name]; old != result.Verdict && (ok || result.Verdict != trace.Missing) {
			s.showVerdict(result)
		}
		s.verdicts[c.Name] = result.Verdict
	}
}

func (s *Shell) showVerdict(r proof.Result) {
	if r.Verdict == trace.Missing {
		fmt.Fprintf(s.Out, "%s: undecided\n", screen.Printable(r.Claim))
		return
	}
	fmt.Fprintf(s.Out, "%s: %s (%s, %s)\n", screen.Printable(r.Claim), r.Verdict, screen.Count(r.Unfolds, "unfolding"), screen.Count(r.Folds, "fold"))
	if len(r.Basis) > 0 {
		fmt.Fprintln(s.Out, "  assuming", strings.Join(r.Basis, ", "))
	}
	if r.Verdict == trace.Refuted && s.file.Restate != nil {
		r.Bindings = s.file.Restate(r.Bindings)
	}
	if len(r.Bindings) > 0 {
		fmt.Fprintln(s.Out, " ", s.bindings(r.Bindings))
	}
}

func (s *Shell) bindings(bindings []transform.Binding) string {
	return strings.Join(show.Equations(s.file.Ops, bindings), ", ")
}

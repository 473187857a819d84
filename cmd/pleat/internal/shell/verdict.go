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

// verdict returns what the session's theorem, if it has one, shows of a claim.
func (s *Shell) verdict(claim string) trace.Verdict {
	return trace.Judge(s.root, claim, s.session.Result(claim).Theorem)
}

// showNewVerdicts prints those that have changed since they were last printed.
func (s *Shell) showNewVerdicts() {
	for _, c := range s.file.Claims {
		verdict := s.verdict(c.Name)
		if old, ok := s.verdicts[c.Name]; old != verdict && (ok || verdict != trace.Missing) {
			s.showVerdict(c.Name, s.session.Result(c.Name))
		}
		s.verdicts[c.Name] = verdict
	}
}

func (s *Shell) showVerdict(claim string, r proof.Result) {
	verdict := trace.Judge(s.root, claim, r.Theorem)
	if verdict == trace.Missing {
		fmt.Fprintf(s.Out, "%s: undecided\n", screen.Printable(claim))
		return
	}
	fmt.Fprintf(s.Out, "%s: %s (%s, %s)\n", screen.Printable(claim), verdict, screen.Count(r.Unfolds, "unfolding"), screen.Count(r.Folds, "fold"))
	if basis := r.Theorem.Basis(); len(basis) > 0 {
		fmt.Fprintln(s.Out, "  assuming", strings.Join(basis, ", "))
	}
	bindings := r.Theorem.Bindings()
	if verdict == trace.Refuted && s.file.Restate != nil {
		bindings = s.file.Restate(bindings)
	}
	if len(bindings) > 0 {
		fmt.Fprintln(s.Out, " ", s.bindings(bindings))
	}
}

func (s *Shell) bindings(bindings []transform.Binding) string {
	return strings.Join(show.Equations(s.file.Ops, bindings), ", ")
}

package shell

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

func (s *Shell) theorem(statement string) *transform.Theorem {
	return s.session.Result(statement).Theorem
}

// verdict returns what the session's theorems show of a claim.
func (s *Shell) verdict(claim string) trace.Verdict {
	verdict, _ := trace.Judge(s.judged[claim], s.theorem)
	return verdict
}

// remaining returns the statements that a verdict on a claim still needs: its own, and its provisos.
func (s *Shell) remaining(claim string) (problems []*statement.Problem) {
	for _, name := range append([]string{claim}, s.judged[claim].Provisos(s.theorem(claim))...) {
		if problem, err := s.theory.Problem(name); err == nil && s.theorem(name) == nil {
			problems = append(problems, problem)
		}
	}
	return problems
}

// broken returns an error if a proviso of a claim has been refuted.
func (s *Shell) broken(claim string) error {
	for _, name := range s.judged[claim].Provisos(s.theorem(claim)) {
		proviso, err := s.theory.Problem(name)
		if t := s.theorem(name); err == nil && t != nil && !t.Holds() {
			return fmt.Errorf("%s goes wrong%s: `pleat prove` says at which goal", proviso.Subject, s.instance(t.Bindings()))
		}
	}
	return nil
}

// showNewVerdicts prints those that have changed since they were last printed.
func (s *Shell) showNewVerdicts() {
	for _, c := range s.file.Claims {
		verdict := s.verdict(c.Name)
		if old, ok := s.verdicts[c.Name]; old != verdict && (ok || verdict != trace.Missing) {
			s.showVerdict(c.Name)
		}
		s.verdicts[c.Name] = verdict
	}
}

func (s *Shell) showVerdict(claim string) {
	verdict, basis := trace.Judge(s.judged[claim], s.theorem)
	if verdict == trace.Missing {
		fmt.Fprintf(s.Out, "%s: undecided\n", screen.Printable(claim))
		return
	}
	r := s.session.Result(claim)
	for _, name := range s.judged[claim].Provisos(r.Theorem) {
		r.Unfolds += s.session.Result(name).Unfolds
		r.Folds += s.session.Result(name).Folds
	}
	figures := screen.Count(r.Unfolds, "unfolding") + ", " + screen.Count(r.Folds, "fold")
	if problem, err := s.theory.Problem(claim); err == nil && problem.Rational {
		figures += ", over the rationals"
	}
	fmt.Fprintf(s.Out, "%s: %s (%s)\n", screen.Printable(claim), verdict, figures)
	if len(basis) > 0 {
		fmt.Fprintln(s.Out, "  assuming", strings.Join(basis, ", "))
	}
	bindings := r.Theorem.Bindings()
	if verdict == trace.Refuted && s.file.Restate != nil {
		bindings = s.file.Restate(bindings)
	}
	switch {
	case len(bindings) > 0 && s.file.Variables != nil:
		fmt.Fprintln(s.Out, " ", reading.NewModel(s.file, nil).State(bindings[0].Value))
	case len(bindings) > 0:
		fmt.Fprintln(s.Out, " ", s.bindings(bindings))
	}
}

func (s *Shell) bindings(bindings []transform.Binding) string {
	return strings.Join(show.Equations(s.file.Ops, bindings), ", ")
}

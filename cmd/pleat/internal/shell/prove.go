package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// problem returns the claim of the file that a word names, if it is still undecided.
func (s *Shell) problem(word string) (*statement.Problem, error) {
	claims, err := s.file.Select(unquote(word))
	if err != nil {
		return nil, err
	}
	name := claims[0].Name
	if verdict := s.verdict(name); verdict != trace.Missing {
		return nil, fmt.Errorf("%s is %s already", name, verdict)
	}
	return s.theory.Problem(name)
}

// prove takes up a claim of the file, by stating its obligations.
func (s *Shell) prove(_ context.Context, r request) error {
	name := words().FindString(r.rest)
	rest := strings.Join(strings.Fields(strings.TrimPrefix(r.rest, name)), " ")
	counting, ok := strings.CutPrefix(rest, "counting ")
	if name == "" || !ok && rest != "" {
		return errors.New("prove: expected `prove CLAIM [counting ATOM...]`; `claims` lists the claims")
	}
	problem, err := s.problem(name)
	if err != nil {
		return fmt.Errorf("prove: %w", err)
	}
	steps := strings.Join(s.session.Obligations(problem.Name, counting), "\n")
	shown, err := s.session.Do(r.at, steps)
	if rejection, ok := errors.AsType[*trace.Rejection](err); ok { // its place is in text that nobody typed
		return &trace.Rejection{Pos: r.at, Rule: "prove", Condition: rejection.Condition}
	}
	fmt.Fprintf(s.Out, "%s\n%s", steps, shown)
	if !slices.Contains(s.taken, problem.Name) {
		s.taken = append(s.taken, problem.Name)
	}
	s.showNewVerdicts()
	if steps == "" { // its left side is false
		return s.conclude(r.at)
	}
	return err
}

// conclude ends the claims that were taken up, once lemmas meet their obligations.
func (s *Shell) conclude(at syntax.Pos) error {
	for _, claim := range s.taken {
		if s.verdict(claim) != trace.Missing {
			continue
		}
		if step, ok := s.session.Conclusion(claim); ok {
			fmt.Fprintln(s.Out, step)
			if err := s.do(at, step); err != nil {
				return err
			}
		}
	}
	return nil
}

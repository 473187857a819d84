package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/trace"
)

// undecided returns the name of the claim that a word names, if there is more to show of it.
func (s *Shell) undecided(word string) (string, error) {
	claims, err := s.file.Select(unquote(word))
	if err != nil {
		return "", err
	}
	name := claims[0].Name
	if verdict := s.verdict(name); verdict != trace.Missing {
		return "", fmt.Errorf("%s is %s already", name, verdict)
	}
	_, err = s.theory.Problem(name)
	return name, cmp.Or(err, s.broken(name))
}

// prove takes up a claim of the file, by stating its obligations or, once those are
// met, those of its next proviso.
func (s *Shell) prove(_ context.Context, r request) error {
	name := words().FindString(r.rest)
	rest := strings.Join(strings.Fields(strings.TrimPrefix(r.rest, name)), " ")
	counting, ok := strings.CutPrefix(rest, "counting ")
	if name == "" || !ok && rest != "" {
		return errors.New("prove: expected `prove CLAIM [counting ATOM...]`; `claims` lists the claims")
	}
	name, err := s.undecided(name)
	if err != nil {
		return fmt.Errorf("prove: %w", err)
	}
	steps := strings.Join(s.session.Obligations(s.remaining(name)[0].Name, counting), "\n")
	shown, err := s.session.Do(r.at, steps)
	if rejection, ok := errors.AsType[*trace.Rejection](err); ok { // its place is in text that nobody typed
		return &trace.Rejection{Pos: r.at, Rule: "prove", Condition: rejection.Condition}
	}
	fmt.Fprintf(s.Out, "%s\n%s", steps, shown)
	if !slices.Contains(s.taken, name) {
		s.taken = append(s.taken, name)
	}
	s.showNewVerdicts()
	if steps == "" { // its left side is false
		return s.conclude(r.at)
	}
	return err
}

// conclude ends the claims that were taken up, and their provisos, once lemmas meet their obligations.
func (s *Shell) conclude(at syntax.Pos) error {
	for _, claim := range s.taken {
		before := s.remaining(claim)
		for _, problem := range before {
			if step, ok := s.session.Conclusion(problem.Name); ok {
				fmt.Fprintln(s.Out, step)
				if err := s.do(at, step); err != nil {
					return err
				}
			}
		}
		if left := s.remaining(claim); len(left) > 0 && len(left) < len(before) && s.theorem(claim) != nil {
			fmt.Fprintf(s.Out, "%% it remains to show that %s never goes wrong: use `auto %s` or `prove %[2]s`\n", left[0].Subject, syntax.Format(term.Atom(claim)))
		}
	}
	return nil
}

package shell

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/statement"
)

func (s *Shell) print(listings []proof.Listing, none string) {
	if len(listings) == 0 {
		fmt.Fprintln(s.Out, " ", none)
	}
	for _, l := range listings {
		io.WriteString(s.Out, l.Text)
	}
}

func (s *Shell) goals() (goals []proof.Listing, open bool) {
	if s.impure != nil {
		return nil, false
	}
	return s.session.Goals()
}

func (s *Shell) listGoals(context.Context, request) error {
	if goals, open := s.goals(); open {
		s.print(goals, "no goal is left: `qed` ends the block")
	} else {
		s.print(nil, "no block is open: `prove` or `claim` opens one")
	}
	return nil
}

// showNextGoal says that the block can end, or else, if the current goal has not
// just been shown, what it is.
func (s *Shell) showNextGoal(unseen bool) {
	if goals, open := s.goals(); open && (unseen || len(goals) == 0) {
		s.print(goals[:min(1, len(goals))], "no goal is left: `qed` ends the block")
	}
}

func (s *Shell) lemmas(context.Context, request) error {
	s.print(s.session.Lemmas(), "there is no lemma yet")
	return nil
}

func (s *Shell) laws(context.Context, request) error {
	s.print(s.session.Laws(), "")
	return nil
}

func (s *Shell) steps(context.Context, request) error {
	_, err := s.session.WriteTo(s.Out)
	return err
}

func (s *Shell) list(_ context.Context, r request) error {
	if r.rest == "" {
		s.print(s.session.Program(s.interesting()), "there is no pure predicate")
	}
	for _, name := range words().FindAllString(r.rest, -1) {
		named := func(p term.Functor) bool {
			quoted := syntax.Format(p.Name)
			return slices.Contains([]string{string(p.Name), quoted, fmt.Sprintf("%s/%d", quoted, p.Arity)}, name)
		}
		if found := s.session.Program(named); found != nil {
			s.print(found, "")
			continue
		}
		var reasons []string
		for p, why := range s.theory.Root().Source().Refused {
			if named(p) {
				reasons = append(reasons, why.Error())
			}
		}
		if reasons != nil {
			return fmt.Errorf("list: %s cannot be used in a proof: %s", name, slices.Min(reasons))
		}
		return fmt.Errorf("list: no predicate with clauses is named %s%s", name, statement.Suggest(name, s.predicateNames()))
	}
	return nil
}

func (s *Shell) claims(_ context.Context, r request) error {
	claims, err := s.file.Select(unquote(r.rest))
	if err != nil && r.rest != "" {
		return err
	}
	if len(claims) == 0 {
		s.print(nil, "the file has no claim")
	}
	for _, c := range claims {
		if _, err := s.theory.Problem(c.Name); err != nil {
			fmt.Fprintf(s.Out, "%s: not for proof\n  %v\n", screen.Printable(c.Name), err)
			continue
		}
		s.showVerdict(c.Name)
		for _, name := range append([]string{c.Name}, s.judged[c.Name].Provisos(nil)...) {
			for _, step := range s.session.Obligations(name, "") {
				fmt.Fprintln(s.Out, " ", step)
			}
		}
	}
	return nil
}

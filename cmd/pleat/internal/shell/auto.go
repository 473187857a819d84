package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// maxShown is the most lines of a search's steps that are printed unasked.
const maxShown = 30

func (s *Shell) auto(ctx context.Context, r request) error {
	_, open := s.goals()
	switch {
	case r.rest != "" && r.label != "":
		return errors.New("auto: give a goal's label or a claim, not both")
	case r.rest != "" && strings.Trim(r.rest, "0123456789") == "":
		return s.autoGoal(ctx, r.rest)
	case r.rest != "":
		claim, err := s.undecided(r.rest)
		if err != nil {
			return fmt.Errorf("auto: %w", err)
		}
		return s.autoClaim(ctx, claim)
	case open || r.label != "":
		return s.autoGoal(ctx, r.label)
	}
	var errs []error
	for _, c := range s.file.Claims {
		if len(s.remaining(c.Name)) > 0 && ctx.Err() == nil {
			errs = append(errs, s.autoClaim(ctx, c.Name))
		}
	}
	if len(errs) == 0 {
		s.print(nil, "there is no goal or claim to decide")
	}
	return errors.Join(errs...)
}

// autoClaim decides a claim, and then the provisos that its verdict needs.
func (s *Shell) autoClaim(ctx context.Context, claim string) error {
	ctx, release := s.limit(ctx)
	defer release()
	for s.broken(claim) == nil {
		remaining := s.remaining(claim)
		if len(remaining) == 0 {
			return nil
		}
		if err := s.autoProblem(ctx, remaining[0]); err != nil {
			return err
		}
	}
	return fmt.Errorf("auto: %w", s.broken(claim))
}

func (s *Shell) autoProblem(ctx context.Context, problem *statement.Problem) error {
	subject := problem.Name
	if problem.Subject != "" {
		subject = "whether " + problem.Subject + " goes wrong"
	}
	var found strategy.Outcome
	steps, err := s.session.Search(func(recorder *proof.Recorder) (err error) {
		found, err = s.search(ctx, recorder, problem)
		return err
	})
	if err != nil || s.theorem(problem.Name) == nil {
		return s.gaveUp(ctx, subject, found, err)
	}
	s.showSteps(steps)
	s.showNewVerdicts()
	return nil
}

func (s *Shell) autoGoal(ctx context.Context, label string) error {
	ctx, release := s.limit(ctx)
	defer release()
	var found strategy.Outcome
	searched := false
	steps, err := s.session.SearchGoal(label, func(recorder *proof.Recorder, goal transform.Statement) (err error) {
		current := func(p term.Functor) (clauses []transform.Clause) {
			for _, c := range recorder.Kernel().Clauses(p) {
				clauses = append(clauses, c.Clause())
			}
			return clauses
		}
		o := goal.Obligations[0]
		clauses := func() []transform.Clause { return reachable(append([]term.Term{o.Head}, o.Body...), current) }
		problem := &statement.Problem{Statement: goal, Clauses: clauses}
		found, err = s.search(ctx, recorder, problem)
		searched = true
		return err
	})
	switch {
	case err != nil && !searched:
		return err
	case found.Result.Verdict == trace.Refuted:
		return fmt.Errorf("auto: the goal is false%s, so its block stays %w", s.instance(found.Result.Bindings), ErrUndecided)
	case err != nil || steps == "":
		return s.gaveUp(ctx, "the goal", found, err)
	}
	s.showSteps(steps)
	s.showNextGoal(true)
	return nil
}

// search searches as `pleat prove` does, without the assumptions that testing refutes.
func (s *Shell) search(ctx context.Context, recorder *proof.Recorder, problem *statement.Problem) (strategy.Outcome, error) {
	scheduler := search.New(strategy.Setting{Recorder: recorder, Text: s.file.Clauses})
	scheduler.Impatient = true
	for _, a := range s.file.Assumptions {
		assumption, err := s.theory.Problem(a.Name)
		if err != nil {
			return strategy.Outcome{}, err
		}
		found, err := scheduler.Test(ctx, assumption)
		if err != nil {
			return strategy.Outcome{}, err
		}
		if found.Verdict != trace.Refuted || slices.Contains(s.disproved, a.Name) {
			continue
		}
		s.disproved = append(s.disproved, a.Name)
		fmt.Fprintf(s.Out, "%% the assumption %s is false%s, so `auto` does not use it\n", a.Name, s.instance(found.Bindings))
	}
	return scheduler.Decide(ctx, problem)
}

// instance says for which values something is false, if it has variables.
func (s *Shell) instance(bindings []transform.Binding) string {
	if len(bindings) == 0 {
		return ""
	}
	return " for " + s.bindings(bindings)
}

// gaveUp says why a search changed nothing, and what lemma it wanted.
func (s *Shell) gaveUp(ctx context.Context, subject string, found strategy.Outcome, err error) error {
	why := found.Reason
	if ctx.Err() != nil {
		why = budget.Err(ctx).Error()
	} else if err != nil {
		why = "the search failed: " + err.Error()
	}
	if found.Stuck != nil {
		style := syntax.Style{Ops: s.file.Ops, Quoted: true, Spaced: true}
		for i := range term.Span(found.Stuck) {
			style.Names = append(style.Names, fmt.Sprint("X", i+1))
		}
		why += "\nstuck on " + style.Format(found.Stuck)
	}
	return fmt.Errorf("auto: %s is %w: %s", subject, ErrUndecided, why)
}

func (s *Shell) showSteps(steps string) {
	steps = strings.TrimSpace(strings.ReplaceAll(steps, "\n\n", "\n"))
	if n := strings.Count(steps, "\n") + 1; n > maxShown {
		steps = fmt.Sprintf("%% %d lines of steps, which `steps` shows", n)
	}
	fmt.Fprintln(s.Out, steps)
}

// Package shell interprets the lines of `pleat shell`. docs/shell.md describes them.
//
// A line is a query, a step of a trace, or one of the few commands that look at or
// manage the steps. Steps go unread to a [proof.Session], which runs them by
// replay's own code. `prove` and `auto` only write such steps, so whatever is saved
// replays. A verdict is printed only from the kernel's theorem (verdict.go).
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Errors that are outcomes, and not faults of the input.
var (
	ErrQuit      = errors.New("quit")
	ErrUndecided = errors.New("undecided")
)

// Options connect a shell to the world.
type Options struct {
	Out         io.Writer
	Interactive bool                                         // a person types, so an empty line ends a definition
	Limits      budget.Limits                                // for one query or search
	Query       func(ctx context.Context, goal string) error // ErrQuit if the goal halts
	Save        func(path string, trace io.WriterTo) error
}

// A Shell is the state of the work on one file.
type Shell struct {
	Options
	given   *statement.File
	file    *statement.File // the reading of it that the steps are about
	theory  *statement.Theory
	judged  map[string]trace.Claim // by name; kept here since searches are handed parts of the theory
	session *proof.Session
	impure  error // why there is no theory and no session

	verdicts  map[string]trace.Verdict // as last printed
	taken     []string                 // the claims that `prove` has taken up
	disproved []string                 // the assumptions that `auto` has reported as false

	pending   []string // the lines so far of a step that `and` may continue
	pendingAt syntax.Pos

	blank, saved string // the trace with no step, and as it was last saved or loaded
	path         string // where it was last saved, or loaded from
	warned       bool   // the last line was a `quit` with work unsaved
}

// New returns a shell on file. If the file cannot be used in proofs, the shell
// still runs queries, and says why when it is asked for more.
func New(file *statement.File, opts Options) *Shell {
	s := &Shell{Options: opts, given: file}
	s.open(file)
	return s
}

// open starts with no steps on a reading of the file.
func (s *Shell) open(file *statement.File) {
	*s = Shell{Options: s.Options, given: s.given, file: file, judged: map[string]trace.Claim{}, verdicts: map[string]trace.Verdict{}}
	s.theory, s.impure = file.Theory(nil)
	if s.impure == nil {
		for _, c := range file.Claims {
			s.judged[c.Name] = trace.ClaimOf(s.theory, c.Name)
		}
		s.session, s.impure = proof.NewSession(s.theory.Root(), file.Ops, file != s.given)
	}
	s.blank = s.text()
	s.saved = s.blank
}

// Run carries out one line. Its error has the position, and is [ErrQuit] if the
// shell should end.
func (s *Shell) Run(ctx context.Context, at syntax.Pos, line string) error {
	r := parse(at, line)
	empty := r.label == "" && r.verb == "" && r.rest == ""
	if s.pending != nil && (r.verb == "and" || empty && (!s.Interactive || strings.Contains(line, "%"))) {
		s.pending = append(s.pending, line)
		return nil
	}
	err := s.endPending()
	if empty {
		return err
	}
	r.warned, s.warned = s.warned, false
	return errors.Join(err, locate(r.at, s.dispatch(ctx, r)))
}

// locate gives an error the position of its line, unless it has one there.
func locate(at syntax.Pos, err error) error {
	if err == nil || err == ErrQuit {
		return err
	}
	if _, ok := err.(*trace.Rejection); ok {
		return err
	}
	if bad, ok := err.(*syntax.Error); ok && bad.Pos.File == at.File {
		return err
	}
	return fmt.Errorf("%s: %w", at, err)
}

func (s *Shell) dispatch(ctx context.Context, r request) error {
	if before, goal, ok := strings.Cut(r.line, "?-"); ok && strings.TrimSpace(before) == "" {
		r.at.Column += len("?-")
		return s.query(ctx, r, goal)
	}
	c, ok := lookUp(r.verb)
	switch {
	case proof.IsFirstLine(r.line): // of a trace, so that one can be piped in
		if s.text() == s.blank {
			s.follow(syntax.Source{Data: []byte(r.line)})
		}
		return nil
	case !ok || c.run != nil && strings.HasPrefix(r.rest, "("):
		return unknown(r)
	case s.impure != nil && !c.always:
		return fmt.Errorf("%s: only queries can run on this file: %w", r.verb, s.impure)
	case c.run == nil:
		return s.step(r)
	case r.label != "" && r.verb != "auto":
		return fmt.Errorf("%s: it takes no label", r.verb)
	case r.rest != "" && c.usage == c.name:
		return fmt.Errorf("%s: expected the end of the line, but found `%.30s`", r.verb, r.rest)
	}
	return c.run(s, ctx, r)
}

func unknown(r request) error {
	if r.verb == "" || strings.HasPrefix(r.rest, "(") || strings.HasPrefix(r.rest, "=") {
		return fmt.Errorf("this is no command; to run it as a query, write: ?- %.60s", strings.TrimSpace(r.line))
	}
	if near := statement.Suggest(r.verb, commandNames()); near != "" {
		return fmt.Errorf("unknown command %s%s", r.verb, near)
	}
	return fmt.Errorf("unknown command %.30s; `help` lists them, and a query starts with ?-", r.verb)
}

func (s *Shell) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	return budget.Watch(ctx, s.Limits)
}

func (s *Shell) query(ctx context.Context, r request, goal string) error {
	if _, err := syntax.Parse(r.at, goal, s.file.Ops); err != nil { // for the position in this input
		if bad, ok := errors.AsType[*syntax.Error](err); ok {
			bad.Line = r.line
		}
		return err
	}
	ctx, release := s.limit(ctx)
	defer release()
	if err := s.Query(ctx, goal); err != ErrQuit {
		return err
	}
	return s.quit(ctx, r)
}

// step passes a line to the session. `define` and `program` wait for their `and` lines.
func (s *Shell) step(r request) error {
	if r.verb == "define" || r.verb == "program" {
		s.pending, s.pendingAt = []string{r.line}, r.at
		s.hint("`and CLAUSE` adds a clause; an empty line ends the step")
		return nil
	}
	if err := s.do(r.at, r.line); err != nil {
		return err
	}
	switch r.verb {
	case "close", "sum":
		s.showNextGoal(true)
	case "unfold", "unfold*":
		s.showNextGoal(false)
	case "qed", "empty", "implies", "equivalent":
		return s.conclude(r.at)
	}
	return nil
}

func (s *Shell) endPending() error {
	if s.pending == nil {
		return nil
	}
	lines, first := s.pending, parse(s.pendingAt, s.pending[0])
	s.pending = nil
	var listed []string
	if first.verb == "program" && !slices.ContainsFunc(lines, func(line string) bool { return parse(first.at, line).verb == "and" }) {
		listed = s.session.Outcome(first.rest)
	}
	err := s.do(first.at, strings.Join(append(lines, listed...), "\n"))
	if err == nil && listed != nil {
		fmt.Fprintln(s.Out, strings.Join(listed, "\n"))
	}
	return err
}

func (s *Shell) do(at syntax.Pos, text string) error {
	shown, err := s.session.Do(at, text)
	io.WriteString(s.Out, shown)
	s.showNewVerdicts()
	return err
}

// hint prints advice for a person.
func (s *Shell) hint(text string) {
	if s.Interactive {
		fmt.Fprintln(s.Out, "%", text)
	}
}

// Prompt returns the prompt for the next line.
func (s *Shell) Prompt() string {
	if s.pending != nil {
		return "  ...> "
	}
	if goals, open := s.goals(); open {
		return fmt.Sprintf("pleat [%s]> ", screen.Count(len(goals), "goal"))
	}
	return "pleat> "
}

// Cancel forgets a definition that is being typed.
func (s *Shell) Cancel() { s.pending = nil }

// End is for the end of the input. It reports whether a claim stands refuted. Its
// error is a refused last definition, or [ErrUndecided] if a proof is unfinished.
func (s *Shell) End(at syntax.Pos) (refuted bool, err error) {
	err = s.endPending()
	for _, verdict := range s.verdicts {
		refuted = refuted || verdict == trace.Refuted
	}
	unproved := slices.IndexFunc(s.taken, func(claim string) bool { return s.verdicts[claim] == trace.Missing })
	if goals, open := s.goals(); open {
		err = errors.Join(err, fmt.Errorf("%s: %w: the block has no `qed`, with %s open", at, ErrUndecided, screen.Count(len(goals), "goal")))
	} else if unproved >= 0 {
		err = errors.Join(err, fmt.Errorf("%s: %w: %s was taken up and not proved", at, ErrUndecided, s.taken[unproved]))
	}
	return refuted, err
}

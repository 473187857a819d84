package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
)

// text returns the trace so far.
func (s *Shell) text() string {
	var text strings.Builder
	if s.impure == nil {
		s.session.WriteTo(&text) // a Builder takes all
	}
	return text.String()
}

// Unsaved returns the trace if it has steps that no file has, and otherwise nil.
func (s *Shell) Unsaved() io.WriterTo {
	if text := s.text(); text != s.saved && text != s.blank {
		return strings.NewReader(text)
	}
	return nil
}

func (s *Shell) undo(_ context.Context, r request) error {
	n, err := strconv.Atoi(cmp.Or(r.rest, "1"))
	if err != nil || n < 1 {
		return fmt.Errorf("undo: expected how many changes to take back, but found `%.30s`", r.rest)
	}
	undone := 0
	for undone < n && s.session.Undo() {
		undone++
	}
	if undone == 0 {
		return errors.New("undo: there is nothing to take back")
	}
	fmt.Fprintln(s.Out, "% took back", screen.Count(undone, "change"))
	s.showNewVerdicts()
	s.showNextGoal(true)
	return nil
}

// pathOf returns the operand of `save` or `load`, which may be quoted.
func pathOf(r request) string {
	if strings.HasPrefix(r.rest, "'") || strings.HasPrefix(r.rest, `"`) {
		return unquote(r.rest)
	}
	return r.rest
}

func (s *Shell) save(_ context.Context, r request) error {
	path := cmp.Or(pathOf(r), s.path)
	if path == "" {
		return errors.New("save: name a file, as in `save proof.trace`")
	}
	if err := s.Save(path, s.session); err != nil {
		return fmt.Errorf("save: %w", err)
	}
	s.saved, s.path = s.text(), path
	if _, open := s.goals(); open {
		path += ", with a block that is unfinished until `load` reopens it"
	}
	fmt.Fprintln(s.Out, "% saved", path)
	return nil
}

func (s *Shell) load(ctx context.Context, r request) error {
	path := pathOf(r)
	switch {
	case path == "":
		return errors.New("load: name a trace, as in `load proof.trace`")
	case s.Unsaved() != nil:
		return errors.New("load: it would replace steps that are not saved; `save` or `undo` them first")
	}
	text, err := syntax.Open(path)
	if err != nil {
		return fmt.Errorf("load: %w", err)
	}
	if proof.HasHeader(text) {
		s.follow(text)
	}
	before := s.text()
	err = s.session.Load(ctx, text)
	switch {
	case err == nil:
		s.path = path
		fmt.Fprintln(s.Out, "% loaded", path)
	case s.text() != before:
		s.path = "" // a bare `save` would lose the steps that were not reached
		fmt.Fprintln(s.Out, "% loaded", path, "up to the step that is refused")
	}
	s.saved = s.text()
	s.showNewVerdicts()
	s.showNextGoal(true)
	return err
}

// follow starts afresh if a trace is about another reading of a translated file.
func (s *Shell) follow(text syntax.Source) {
	file := s.given
	if proof.Former(text) {
		if former, err := file.Former(nil); err == nil {
			file = former
		}
	}
	if file.Translated() != s.file.Translated() {
		s.open(file)
	}
}

func (s *Shell) quit(_ context.Context, r request) error {
	if s.Interactive && !r.warned && s.Unsaved() != nil {
		s.warned = true
		s.hint("there are unsaved steps: `save PATH` keeps them, and quitting again drops them")
		return nil
	}
	return ErrQuit
}

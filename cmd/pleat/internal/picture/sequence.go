package picture

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
)

const (
	maxEvents      = 200
	manyProcesses  = 16 // past which those that never act have no line
	maxChartLines  = 32
	maxOtherLines  = 4  // for the steps of no process
	maxCaption     = 28 // characters
	maxCaptionRows = 3  // of one kind, at one event
)

// A sequence is what a sequence chart shows: each step of a run on the line of whoever takes it.
type sequence struct {
	lines  []string
	events []event
	notes  []string
}

type event struct {
	number  int // of the state that it leads to
	action  string
	lines   []string // it is on the first, and involves the others; none if time passes
	loop    bool     // it is part of one
	senders []int    // earlier events, whose messages it takes
	// The captions: messages that it takes from no event of the chart, those that it sends, and its other changes.
	takes, sends, changes []string
}

// sequence returns nil unless a run has messages or clocks.
func (p *page) sequence(ctx context.Context, run *reading.Run) *sequence {
	s, events, continuous := new(sequence), run.Events(ctx), p.hasRealNumbers()
	first := max(0, len(events)-maxEvents)
	if first > 0 {
		s.notes = append(s.notes, fmt.Sprintf("Not shown: the first %s.", screen.Count(first, "step")))
	}
	channels := map[int]bool{}
	for _, e := range events {
		for _, m := range e.Sends {
			channels[m.Field] = true
		}
	}
	caption := func(m reading.Message) string {
		if len(channels) > 1 {
			return run.Fields[m.Field].Label + ": " + m.Text
		}
		return m.Text
	}
	timed := false
	for i := first; i < len(events); i++ {
		step := run.Step(i)
		e := event{number: step.To, action: step.Action, loop: run.Loop != nil && i >= *run.Loop}
		if e.action == "" && step.Clause.Line > 0 {
			e.action = fmt.Sprint("line ", step.Clause.Line)
		}
		for _, m := range events[i].Takes {
			if m.Sent >= first {
				e.senders = append(e.senders, m.Sent-first)
			} else {
				e.takes = append(e.takes, "takes "+caption(m))
			}
		}
		for _, m := range events[i].Sends {
			e.sends = append(e.sends, caption(m))
		}
		length, passes := delay(run.States[i], run.States[step.To], continuous)
		switch actor := events[i].Actor; {
		case passes && e.senders == nil && e.takes == nil && length != nil:
			timed, e.action = true, e.action+" +"+strings.Replace(length.RatString(), "/", "r", 1)
		case passes && e.senders == nil && e.takes == nil:
			timed = true
		case actor > 0:
			e.lines, e.changes = []string{run.Process(actor)}, changesOf(run, step, actor)
		case run.Processes == 0 && len(channels) == 0:
			e.lines, e.changes = partsOf(run, step), changesOf(run, step, 0)
		default:
			e.lines, e.changes = []string{s.otherLine(step.Action)}, changesOf(run, step, 0)
		}
		if e.sends != nil { // they say more
			e.changes = nil
		}
		s.events = append(s.events, e)
	}
	s.addLines(run)
	if len(channels) > 0 {
		s.notes = append(s.notes, "Under a step are the messages that it sends. An arrow leads to each step that takes or needs one.")
	}
	if run.Loop != nil && *run.Loop < len(events) {
		s.notes = append(s.notes, "The steps below the dashed line repeat for ever.")
	}
	if !timed && len(channels) == 0 || len(s.lines) < 2 || len(s.lines) > maxChartLines {
		return nil
	}
	return s
}

// otherLine returns the line for a step that no process takes. It is named after the action.
func (s *sequence) otherLine(action string) string {
	name, _, _ := strings.Cut(action, "(")
	if name == "" || name[0] <= '9' || len(s.lines) >= maxOtherLines && !slices.Contains(s.lines, name) {
		name = "others"
	}
	if !slices.Contains(s.lines, name) {
		s.lines = append(s.lines, name)
	}
	return name
}

// addLines adds those of the processes, or in a model that has none, those of the parts of its state.
func (s *sequence) addLines(run *reading.Run) {
	used := map[string]bool{}
	for _, e := range s.events {
		for _, line := range e.lines {
			used[line] = true
		}
	}
	idle := 0
	for p := 1; p <= run.Processes; p++ {
		if used[run.Process(p)] || run.Processes <= manyProcesses {
			s.lines = append(s.lines, run.Process(p))
		} else {
			idle++
		}
	}
	if idle > 0 {
		s.notes = append(s.notes, fmt.Sprintf("Left out: %d of the processes, which take no step here.", idle))
	}
	for _, f := range run.Fields {
		if used[partOf(f)] && !slices.Contains(s.lines, partOf(f)) {
			s.lines = append(s.lines, partOf(f))
		}
	}
	if used["others"] && !slices.Contains(s.lines, "others") {
		s.lines = append(s.lines, "others")
	}
}

// partOf names the argument of the state that a field lies in.
func partOf(f reading.Field) string {
	name, _, _ := strings.Cut(f.Label, ".")
	return name
}

func partsOf(run *reading.Run, step reading.Step) (parts []string) {
	for _, c := range step.Changes {
		parts = append(parts, partOf(run.Fields[c.Field]))
	}
	if parts == nil {
		return []string{"others"}
	}
	return slices.Compact(parts)
}

// changesOf writes the new values of a step. Its actor's own need no number.
func changesOf(run *reading.Run, step reading.Step, actor int) (changes []string) {
	for _, c := range step.Changes {
		switch f := run.Fields[c.Field]; {
		case c.Items != nil:
		case f.Process != actor || actor == 0:
			changes = append(changes, f.Label+" = "+c.Cell.String())
		case f.Name != "":
			changes = append(changes, f.Name+" = "+c.Cell.String())
		default:
			changes = append(changes, c.Cell.String())
		}
	}
	return changes
}

package show

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/change"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
)

// Past this many columns a line may wrap, and marks under it would point at nothing.
const maxMarkedWidth = 100

// Run writes one state a line, after the step that led to it, and underlines
// what changed. If the states are too long for that, it writes only what changed.
func Run(out io.Writer, indent string, ops *syntax.Ops, run systems.Run) {
	style := syntax.Style{Ops: ops, Quoted: true}
	labels := append([]string{""}, stepLabels(ops, run)...)
	last, states := len(run.States)-1, run.States
	returns := run.Loop != nil && (*run.Loop != last || len(labels) > len(states))
	if returns {
		states = append(slices.Clip(states), states[*run.Loop])
	}
	labels = append(labels, make([]string, len(states)-len(labels))...)
	labelWidth := 0
	for _, label := range labels {
		if n := screen.Columns(label); n <= maxMarkedWidth { // a longer one is not worth padding every other line for
			labelWidth = max(labelWidth, n)
		}
	}
	digits := len(fmt.Sprint(last))
	margin := len(indent) + digits + 2 + labelWidth
	brief := slices.ContainsFunc(labels, func(label string) bool { return screen.Columns(label) > labelWidth }) ||
		slices.ContainsFunc(states, func(s term.Term) bool { return margin+screen.Columns(style.Format(s)) > maxMarkedWidth })
	note := func(format string, n int) { fmt.Fprintf(out, "%s%% %s\n", indent, fmt.Sprintf(format, n)) }

	for i, s := range states {
		number, text, marks := i, "", ""
		if i > last {
			number = *run.Loop
		}
		switch {
		case i == 0:
			text = style.Format(s)
		case brief && term.Equal(states[i-1], s):
			text = "(no change)"
		case brief:
			text = change.Only(style, states[i-1], s)
		default:
			text, marks = style.Format(s), underline(change.Parts(style, states[i-1], s))
		}
		fmt.Fprintf(out, "%s%*d  %s%*s%s\n", indent, digits, number, labels[i], max(0, labelWidth-screen.Columns(labels[i])), "", text)
		if marks != "" {
			fmt.Fprintf(out, "%-*s%s\n", margin, indent, marks)
		}
		if i == last && !returns || returns && i == *run.Loop {
			if whole := style.Format(s); whole != text {
				fmt.Fprintf(out, "%-*s= %s\n", margin-2, indent, whole)
			}
		}
		if returns && i == *run.Loop {
			note("the loop starts in state %d", i)
		}
	}
	switch {
	case returns:
		note("back in state %d: the loop repeats for ever", *run.Loop)
	case run.Loop != nil && len(run.Actions)+len(run.Clauses) > 0:
		note("state %d has no successor, so it repeats for ever", last)
	case run.Loop != nil: // with no record of the steps, a deadlock looks like a step that changes nothing
		note("state %d repeats for ever", last)
	}
	for _, line := range Fairness(ops, run) {
		fmt.Fprintf(out, "%s%% %s\n", indent, line)
	}
}

// underline returns ^ for each column of a state's text that is in a changed
// part, or nothing if the state changed as a whole.
func underline(parts []string) string {
	if len(parts) == 3 && parts[0]+parts[2] == "" {
		return ""
	}
	var marks strings.Builder
	for i, part := range parts {
		marks.WriteString(strings.Repeat(" ^"[i%2:][:1], screen.Columns(part)))
	}
	return strings.TrimRight(marks.String(), " ")
}

// stepLabels returns the action of each step, or else where its clause is, with a gap after it.
func stepLabels(ops *syntax.Ops, run systems.Run) (labels []string) {
	for _, action := range run.Actions {
		labels = append(labels, string(appendTerm(nil, ops, action))+"  ")
	}
	if labels != nil {
		return labels
	}
	for _, at := range run.Clauses {
		label := fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line)
		if at.Column > 1 {
			label += fmt.Sprintf(":%d", at.Column)
		}
		labels = append(labels, label+"  ")
	}
	return labels
}

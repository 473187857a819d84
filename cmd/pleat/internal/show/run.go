package show

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
)

const (
	lineWidth    = 100 // columns; past that a line may wrap, and marks under it would point at nothing
	maxPaddedFor = 40  // columns of an action; a longer one does not push every other line aside
)

// A runWriter writes a run as rows: the number of a state, the step that led to it, and a text.
type runWriter struct {
	*reading.Run
	out                io.Writer
	indent             string
	steps              []reading.Step
	digits, labelWidth int
}

// Run writes each state after the step that led to it, and underlines what changed. If the states
// are too long for that, or have a set that changes, it writes each step's changes by name.
func Run(out io.Writer, indent string, run *reading.Run) {
	w := &runWriter{Run: run, out: out, indent: indent, digits: len(fmt.Sprint(len(run.States) - 1))}
	first := ""
	if run.Translated() {
		first = "init"
		w.labelWidth = len(first) + 2
	}
	for i := range run.Steps() {
		w.steps = append(w.steps, run.Step(i))
		if n := screen.Columns(label(w.steps[i])); n > 0 && n <= maxPaddedFor {
			w.labelWidth = max(w.labelWidth, n+2)
		}
	}
	last, whole := len(run.States)-1, w.fitsWhole()
	returns := len(w.steps) > last
	if whole {
		w.note(run.Legend)
		w.row("0", first, []string{run.State(run.States[0])})
	} else {
		w.row("0", first, w.state(0))
	}
	for i, s := range w.steps {
		if returns && i == *run.Loop {
			w.restate(i, whole)
			w.note(fmt.Sprint("the loop starts in state ", i))
		}
		if whole {
			w.row(fmt.Sprint(s.To), label(s), underlined(reading.Compare(run.Style(), run.States[i], run.States[s.To])))
		} else {
			w.row(fmt.Sprint(s.To), label(s), w.changes(s))
		}
	}
	if !returns {
		w.restate(last, whole)
	}
	w.conclude(returns)
}

// label returns the action of a step, or else where its clause is.
func label(s reading.Step) string {
	switch {
	case s.Action != "" || s.Clause.Line == 0:
		return s.Action
	case s.Clause.Column > 1:
		return fmt.Sprintf("%s:%d", reading.Place(s.Clause), s.Clause.Column)
	}
	return reading.Place(s.Clause)
}

// room returns the columns that are left for the text of a row.
func (w *runWriter) room() int {
	const least = 40 // however deep in a justification
	return max(least, lineWidth-len(w.indent)-w.digits-2-w.labelWidth)
}

func (w *runWriter) fitsWhole() bool {
	if w.Translated() {
		return false
	}
	for _, s := range w.steps {
		if slices.ContainsFunc(s.Changes, func(c reading.Change) bool { return w.Fields[c.Field].Kind == reading.Set }) {
			return false
		}
	}
	for _, s := range w.States {
		if screen.Columns(w.State(s)) > w.room() {
			return false
		}
	}
	return true
}

// row writes the lines of a text, the first after a number and a label.
func (w *runWriter) row(number, label string, lines []string) {
	line := func(label, text string) {
		padding := max(0, w.labelWidth-screen.Columns(label))
		fmt.Fprintln(w.out, strings.TrimRight(fmt.Sprintf("%s%*s  %s%*s%s", w.indent, w.digits, number, label, padding, "", text), " "))
		number = ""
	}
	if screen.Columns(label) > maxPaddedFor {
		for _, part := range flow([]string{label}, w.room()+w.labelWidth, "  ") {
			line(part, "")
		}
		label = ""
	}
	for _, text := range lines {
		line(label, text)
		label = ""
	}
}

// restate writes all of a state whose row has only changes.
func (w *runWriter) restate(state int, whole bool) {
	switch {
	case whole || state == 0:
	case w.labelWidth == 0:
		w.row("=", "", w.state(state))
	default:
		w.row("", "=", w.state(state))
	}
}

// note writes a comment. It breaks no line within "state 2" or "X = a".
func (w *runWriter) note(text string) {
	var words []string
	for i, word := range strings.SplitAfter(text, " ") {
		if i > 0 && (word == "= " || strings.HasSuffix(words[len(words)-1], " = ") || words[len(words)-1] == "state ") {
			words[len(words)-1] += word
		} else {
			words = append(words, word)
		}
	}
	for _, line := range flow(words, max(lineWidth-len(w.indent)-2, w.room()), "  ") {
		fmt.Fprintf(w.out, "%s%% %s\n", w.indent, line)
	}
}

// conclude says how the run goes on, or what is wrong with its end.
func (w *runWriter) conclude(returns bool) {
	switch last := len(w.States) - 1; {
	case returns:
		w.note(fmt.Sprintf("back in state %d: the loop repeats for ever", *w.Loop))
	case w.Loop != nil && len(w.Actions)+len(w.Clauses) > 0:
		w.note(fmt.Sprintf("state %d has no successor, so it repeats for ever", last))
	case w.Loop != nil: // with no record of the steps, a deadlock looks like a step that changes nothing
		w.note(fmt.Sprintf("state %d repeats for ever", last))
	}
	for _, c := range w.Causes {
		text := w.Cause(c)
		if c.Clause.Line > 0 {
			text = strings.Replace(text, c.Predicate, c.Predicate+" ("+reading.Place(c.Clause)+")", 1)
		}
		w.note(fmt.Sprintf("in state %d, %s", len(w.States)-1, text))
	}
	for _, line := range Fairness(w.Style().Ops, w.Run.Run) {
		w.note(line)
	}
}

// underlined returns a text, and a line with ^ under its changes unless it changed as a whole or not at all.
func underlined(c reading.Cell) []string {
	if !c.Changed() || len(c) == 3 && c[0]+c[2] == "" {
		return []string{c.String()}
	}
	var marks strings.Builder
	for i, part := range c {
		marks.WriteString(strings.Repeat(" ^"[i%2:][:1], screen.Columns(part)))
	}
	return []string{c.String(), strings.TrimRight(marks.String(), " ")}
}

// flow fills lines with words, which bring their own spaces. A word that no line can
// hold is broken, at its commas if that is enough. The lines after the first start with hang.
func flow(words []string, width int, hang string) (lines []string) {
	line := ""
	for _, word := range words {
		parts := []string{word}
		if screen.Columns(hang+strings.TrimRight(word, " ")) > width {
			parts = nil
			for _, part := range strings.SplitAfter(word, ",") {
				parts = append(parts, strings.Split(runewidth.Wrap(part, width-len(hang)), "\n")...)
			}
		}
		for _, part := range parts {
			if line != "" && screen.Columns(line+strings.TrimRight(part, " ")) > width {
				lines, line, part = append(lines, strings.TrimRight(line, " ")), hang, strings.TrimLeft(part, " ")
			}
			line += part
		}
	}
	if line != "" {
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

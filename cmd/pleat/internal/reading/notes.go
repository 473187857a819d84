package reading

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
)

// Place writes a position briefly, as file:line.
func Place(at syntax.Pos) string { return fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line) }

// Blamed reports whether a field may be what makes the last state bad, so that it should not be left out.
func (r *Run) Blamed(field int) bool {
	p := r.Fields[field].Process
	return slices.ContainsFunc(r.Causes, func(c systems.Cause) bool { return p == 0 || slices.Contains(c.Processes, p) })
}

// Cause puts a cause into words, all but its clause: "two_leaders holds for processes 1 and 3, with T = 1".
func (r *Run) Cause(c systems.Cause) string {
	if !c.Holds {
		return c.Predicate + " does not hold"
	}
	text := c.Predicate + " holds"
	var processes, values, items []string
	for _, p := range c.Processes {
		processes = append(processes, r.Process(p))
	}
	if len(processes) == 1 {
		text += " for process " + processes[0]
	} else if len(processes) > 1 {
		text += " for processes " + series(processes)
	}
	for _, b := range c.Bindings {
		values = append(values, b.Name+" = "+Cell{r.item(b.Value)}.Cut(maxValue)[0])
	}
	if values != nil {
		text += " with " + series(values)
	}
	for _, item := range c.Items {
		items = append(items, Cell{r.item(item)}.Cut(maxValue)[0])
	}
	if items != nil {
		text += ", given " + series(items)
	}
	return text
}

const maxValue = 60 // characters of a value in a sentence

// series writes "a, b and c", or the start of a long list.
func series(words []string) string {
	const most = 24
	if len(words) > most {
		words = append(words[:most-1:most-1], fmt.Sprint(len(words)-most+1, " more"))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return words[0]
}

package show

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/outline"
	"github.com/pleat/pleat/systems"
)

func newJustificationWalker() *outline.Walker[*systems.Step] {
	return outline.NewWalker(func(s *systems.Step) []*systems.Step { return s.Reasons }, func(*systems.Step) bool { return true })
}

// Justification writes a formula a line, with its path and reasons under it.
// shown is the run that stands just above.
func Justification(out io.Writer, model *reading.Model, roots []*systems.Step, shown systems.Run) error {
	type mention struct{ parent, step *systems.Step }
	mentioned := map[mention]bool{} // a path may pass a state twice
	paths := pathIndex{}
	// The library bounds a justification's size, so there is no long work to interrupt.
	return newJustificationWalker().Walk(context.Background(), out, roots, func(s *systems.Step, at outline.Place[*systems.Step]) error {
		where, told := paths.whereabouts(model, s, at.Parent, shown)
		if told || at.Parent != nil && mentioned[mention{at.Parent, s}] {
			return nil
		}
		mentioned[mention{at.Parent, s}] = true
		indent := strings.Repeat("  ", at.Depth)
		fmt.Fprintf(out, "%s%s is %t%s%s", indent, s.Formula, s.Value, where, at.Elsewhere)
		if at.Elsewhere != "" {
			_, err := fmt.Fprintln(out)
			return err
		}
		var notes []string
		if s.Note != "" {
			notes = append(notes, s.Note)
		}
		hasPath := len(s.Path.States) > 1 || s.Path.Loop != nil
		if hasPath && sameRun(s.Path, shown) {
			notes, hasPath = append(notes, "along the run above"), false
		} else if hasPath {
			notes = append(notes, "along this path")
		}
		if s.Cut {
			notes = append(notes, fmt.Sprintf("too many reasons to show more than %d", len(s.Reasons)))
		}
		if notes != nil {
			fmt.Fprint(out, "  % ", strings.Join(notes, "; "))
		}
		_, err := fmt.Fprintln(out)
		if hasPath {
			path := model.Read(s.Path)
			path.Legend = "" // it would come with every path
			Run(out, indent+"  | ", path)
		}
		return err
	})
}

func sameRun(a, b systems.Run) bool {
	sameLoop := a.Loop == b.Loop || a.Loop != nil && b.Loop != nil && *a.Loop == *b.Loop
	return sameLoop && slices.EqualFunc(a.States, b.States, term.Equal) &&
		slices.EqualFunc(a.Actions, b.Actions, term.Equal) && slices.Equal(a.Clauses, b.Clauses)
}

// A pathIndex has the positions of each state, by its key, on the paths of steps.
type pathIndex map[*systems.Step]map[string][]int

func (x pathIndex) positions(parent *systems.Step, path []term.Term, state term.Term) []int {
	if x[parent] == nil {
		x[parent] = map[string][]int{}
		for i, s := range path {
			key := string(term.AppendKey(nil, s))
			x[parent][key] = append(x[parent][key], i)
		}
	}
	return x[parent][string(term.AppendKey(nil, state))]
}

// whereabouts names a step's state: by its number on the parent's path, or not at
// all if it is the parent's own, or else in full. Steps along a path that differ
// only in their states share the line of the first, so the others are already told.
func (x pathIndex) whereabouts(model *reading.Model, s, parent *systems.Step, shown systems.Run) (where string, told bool) {
	path, alike := shown.States[:min(len(shown.States), 1)], []*systems.Step{s}
	if parent != nil {
		if path = parent.Path.States; len(path) <= 1 && term.Equal(s.State, parent.State) {
			return "", false
		}
		if len(path) > 1 && isBare(s) {
			alike = slices.DeleteFunc(slices.Clone(parent.Reasons), func(r *systems.Step) bool {
				return r.Formula != s.Formula || r.Value != s.Value || !isBare(r)
			})
		}
	}
	if alike[0] != s {
		return "", true
	}
	var numbers []int
	for _, r := range alike {
		numbers = append(numbers, x.positions(parent, path, r.State)...)
	}
	slices.Sort(numbers)
	switch numbers = slices.Compact(numbers); len(numbers) {
	case 0:
		return elsewhere(model, s, parent), false
	case 1:
		return " in state " + ranges(numbers), false
	}
	return " in states " + ranges(numbers), false
}

// elsewhere names a state that is on no path. A long one is told by how it differs from the parent's.
func elsewhere(model *reading.Model, s, parent *systems.Step) string {
	text := model.State(s.State)
	if parent == nil || len(parent.Path.States) > 1 || screen.Columns(text) <= lineWidth/2 {
		return " at " + text
	}
	pair := model.Read(systems.Run{States: []term.Term{parent.State, s.State}})
	if changes := pair.Step(0).Changes; changes != nil {
		return " after " + strings.Join(changeWords(pair, changes, lineWidth), "")
	}
	return " at " + text
}

// isBare reports whether a step has nothing to say but its value.
func isBare(s *systems.Step) bool {
	return len(s.Reasons) == 0 && s.Note == "" && len(s.Path.States) == 0 && !s.Cut
}

// ranges writes rising numbers as 0, 2-5.
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := fmt.Sprint(numbers[0])
		if n > 1 {
			part += fmt.Sprintf("-%d", numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ", ")
}

type jsonReason struct {
	ID      int      `json:"id"`
	State   string   `json:"state"`
	Formula string   `json:"formula"`
	Value   bool     `json:"value"`
	Note    string   `json:"note,omitempty"`
	Path    *JSONRun `json:"path,omitempty"`
	Steps   []int    `json:"steps,omitempty"`
	Cut     bool     `json:"cut,omitempty"`
}

// A JSONJustification is the trees of check --why as a JSON object.
type JSONJustification = outline.Flat[jsonReason]

// JustificationJSON converts trees. It returns nil for none.
func JustificationJSON(roots []*systems.Step) *JSONJustification {
	if len(roots) == 0 {
		return nil
	}
	return outline.Flatten(newJustificationWalker(), roots, func(s *systems.Step, id int, reasons []int) jsonReason {
		return jsonReason{id, Texts([]term.Term{s.State})[0], s.Formula, s.Value, s.Note, RunJSON(s.Path), reasons, s.Cut}
	})
}

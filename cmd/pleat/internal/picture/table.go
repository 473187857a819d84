package picture

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
)

const (
	maxRows     = 1000
	manyColumns = 40 // past which those that never change are left out
	maxColumns  = 200
)

// A table is a run with a column for each process and each global.
type table struct {
	Groups []group // empty if no column is in one
	Heads  []string
	Rows   []row
	Notes  []string
}

type group struct {
	Name string
	Span int
}

type row struct {
	Skipped int // steps before it that are not shown
	Number  int
	Action  string
	Clause  link
	Loop    string // "start", "inside" or "return", if the row is part of one
	Cells   []cell
}

func (p *page) table(run systems.Run) *table {
	t, last := new(table), len(run.States)-1
	shown := excerpt(run, maxRows)
	if run.Loop != nil && !stuck(run) && (*run.Loop != last || len(run.Actions)+len(run.Clauses) > 0) {
		shown = append(shown, last+1)
	}
	var states []term.Term // for each row, the state before it and its own
	for k, i := range shown {
		line := row{Number: i}
		if k > 0 {
			action, at := p.step(run, i-1)
			line.Skipped, line.Action, line.Clause = i-shown[k-1]-1, abridge(action), p.link(at)
		}
		switch {
		case run.Loop == nil || i < *run.Loop:
		case i > last:
			line.Number, line.Loop = *run.Loop, "return"
		case i == *run.Loop:
			line.Loop = "start"
		default:
			line.Loop = "inside"
		}
		t.Rows, states = append(t.Rows, line), append(states, run.Shown()[max(i-1, 0)], run.Shown()[line.Number])
	}

	var strips []strip
	if p.File.Variables != nil {
		strips = p.namedStrips(states)
	} else {
		strips = p.termStrips(states)
	}
	if all := len(strips); all > manyColumns && len(t.Rows) > 1 {
		strips = slices.DeleteFunc(strips, func(s strip) bool { return !s.changes })
		if len(strips) < all {
			t.Notes = append(t.Notes, fmt.Sprintf("Left out: %s that no step here changes. The run starts in %s.",
				screen.Count(all-len(strips), "column"), abridge(p.stateText(run.Shown()[0]))))
		}
	}
	if more := len(strips) - maxColumns; more > 0 {
		strips, t.Notes = strips[:maxColumns], append(t.Notes, fmt.Sprintf("Left out: the last %s.", screen.Count(more, "column")))
	}
	t.fill(strips)

	switch {
	case stuck(run):
		t.Notes = append(t.Notes, fmt.Sprintf("State %d has no successor, so it repeats for ever.", last))
	case run.Loop != nil && *run.Loop == last:
		t.Notes = append(t.Notes, fmt.Sprintf("State %d repeats for ever.", last))
	case run.Loop != nil:
		t.Notes = append(t.Notes, fmt.Sprintf("The last step leads back to state %d, so states %[1]d to %d repeat for ever.", *run.Loop, last))
	case last == 0:
		t.Notes = append(t.Notes, "The claim is false in this initial state.")
	}
	return t
}

func (t *table) fill(strips []strip) {
	for _, s := range strips {
		if n := len(t.Groups); n > 0 && t.Groups[n-1].Name == s.group {
			t.Groups[n-1].Span++
		} else {
			t.Groups = append(t.Groups, group{s.group, 1})
		}
		t.Heads = append(t.Heads, s.name)
		for i := range t.Rows {
			t.Rows[i].Cells = append(t.Rows[i].Cells, s.cell(i).abridged())
		}
	}
	if len(t.Groups) == 1 && t.Groups[0].Name == "" {
		t.Groups = nil
	}
}

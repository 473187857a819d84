package picture

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
)

const (
	maxRows     = 1000
	manyColumns = 40 // past which those that never change are left out
	maxColumns  = 200

	// These count characters.
	maxCell    = 1000 // of a value that is shown whole
	maxChange  = 100  // of one that a step shows
	maxQueue   = 24   // of a queue's contents, beside its change
	paperWidth = 132  // of the widest table that is printed as a table
	phoneWidth = 50
	wrapWidth  = 16 // past which a cell may be wrapped
)

// A table is a run with a column for each of its fields.
type table struct {
	Groups []group // empty if no column is in one
	Heads  []string
	Rows   []row
	Last   []cell // the last row's state, whole
	// Restated says that the last row does not show its whole state.
	Restated bool
	// Listed says where the run is a list of changes, as the table is too wide: "on-phone", "on-paper" too, or "everywhere".
	Listed string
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

type cell struct {
	reading.Cell
	Label    string
	Exchange bool   // it has what left and joined a set or a queue, in place of a value
	Contents string // of a queue, or of a process's set
	Blamed   bool   // it is part of a process that makes this state bad
}

func (c cell) width() int { return screen.Columns(c.String() + c.Contents) }

// Classes are those of page.css.
func (c cell) Classes() (classes []string) {
	if c.Changed() {
		classes = append(classes, "changed")
	}
	if c.Blamed {
		classes = append(classes, "blamed")
	}
	if c.width() > wrapWidth {
		classes = append(classes, "long")
	}
	return classes
}

func abridge(text string) string { return reading.Cell{text}.Cut(maxCell).String() }

func (p *page) table(run *reading.Run) *table {
	t, last := new(table), len(run.States)-1
	fields := t.choose(run)
	t.head(run, fields)
	shown := excerpt(run.Run, maxRows)
	if run.Steps() > last {
		shown = append(shown, last+1)
	}
	t.Rows = []row{{Cells: wholeState(run, fields, 0)}}
	for k, i := range shown[1:] {
		step := run.Step(i - 1)
		t.Rows = append(t.Rows, row{
			Skipped: i - shown[k] - 1, Number: step.To, Action: abridge(step.Action), Clause: p.briefLink(step.Clause), Cells: stepCells(run, fields, step),
		})
	}
	for k, i := range shown {
		switch {
		case run.Loop == nil || i < *run.Loop:
		case i > last:
			t.Rows[k].Loop = "return"
		case i == *run.Loop:
			t.Rows[k].Loop = "start"
		default:
			t.Rows[k].Loop = "inside"
		}
	}
	final := t.Rows[len(t.Rows)-1]
	t.Last = wholeState(run, fields, final.Number)
	for i, c := range t.Last {
		t.Restated = t.Restated || c.String() != cmp.Or(final.Cells[i].Contents, final.Cells[i].String())
		t.Last[i].Blamed = blamed(run, fields[i])
		final.Cells[i].Blamed = t.Last[i].Blamed
	}
	switch width := t.width(); {
	case width > 2*paperWidth:
		t.Listed = "everywhere"
	case width > paperWidth:
		t.Listed = "on-paper"
	case width > phoneWidth:
		t.Listed = "on-phone"
	}
	if note := ending(run); note != "" {
		t.Notes = append(t.Notes, note)
	}
	return t
}

func blamed(run *reading.Run, field int) bool {
	return run.Fields[field].Process > 0 && run.Blamed(field)
}

// choose returns the fields that get a column, the globals first, and notes what it leaves out.
func (t *table) choose(run *reading.Run) (fields []int) {
	var others []int
	for k, f := range run.Fields {
		changes := len(run.Fields) <= manyColumns || len(run.States) == 1
		for i := 1; i < len(run.States) && !changes; i++ {
			changes = f.Differs(0, i)
		}
		if blamed(run, k) {
			fields = append(fields, k)
		} else if changes {
			others = append(others, k)
		}
	}
	fields = append(fields, others...)
	if steady := len(run.Fields) - len(fields); steady > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Left out: %s that no step changes. The run starts in %s.",
			screen.Count(steady, "column"), abridge(run.State(run.Shown()[0]))))
	}
	if more := len(fields) - maxColumns; more > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Left out for lack of room: %s, from %s on.", screen.Count(more, "column"), run.Fields[fields[maxColumns]].Label))
		fields = fields[:maxColumns]
	}
	isLocal := func(k int) int { return min(run.Fields[k].Process, 1) }
	slices.SortFunc(fields, func(a, b int) int { return cmp.Or(isLocal(a)-isLocal(b), a-b) })
	return fields
}

// head puts the parts of a process under its name, and whole processes under that of their list.
func (t *table) head(run *reading.Run, fields []int) {
	for _, k := range fields {
		f := run.Fields[k]
		above, name := f.Group, f.Name
		switch {
		case f.Process == 0:
		case name == "":
			name = run.Process(f.Process)
		case f.Group == "process":
			above = "process " + run.Process(f.Process)
		default:
			above = fmt.Sprintf("%s[%d]", f.Group, f.Process)
		}
		if n := len(t.Groups); n == 0 || t.Groups[n-1].Name != above {
			t.Groups = append(t.Groups, group{Name: above})
		}
		t.Groups[len(t.Groups)-1].Span++
		t.Heads = append(t.Heads, name)
	}
	if len(t.Groups) == 1 && t.Groups[0].Name == "" {
		t.Groups = nil
	}
}

func wholeState(run *reading.Run, fields []int, state int) (cells []cell) {
	for _, k := range fields {
		cells = append(cells, cell{Cell: run.Cell(k, state, state).Cut(maxCell), Label: run.Fields[k].Label})
	}
	return cells
}

// stepCells never repeats a global set, which may hold every message ever sent.
func stepCells(run *reading.Run, fields []int, step reading.Step) (cells []cell) {
	for _, k := range fields {
		c, f := cell{Label: run.Fields[k].Label}, run.Fields[k]
		at, changed := slices.BinarySearchFunc(step.Changes, k, func(c reading.Change, k int) int { return c.Field - k })
		switch {
		case changed && step.Changes[at].Items != nil:
			c.Cell, c.Exchange = step.Changes[at].Cell.Cut(maxCell), true
		case changed:
			c.Cell = step.Changes[at].Cell.Cut(maxChange)
		case f.Kind == reading.Plain:
			c.Cell = run.Cell(k, step.To, step.To).Cut(maxChange)
		}
		if (f.Kind == reading.Queue || f.Kind == reading.Set && f.Process > 0) && (c.Exchange || !changed) {
			c.Contents = run.Cell(k, step.To, step.To).Cut(maxQueue).String()
		}
		cells = append(cells, c)
	}
	return cells
}

// width is about how many characters the table needs.
func (t *table) width() int {
	sum := wrapWidth + 8 // for the steps and their numbers
	for i, head := range t.Heads {
		widest := t.Last[i].width()
		for _, r := range t.Rows {
			widest = max(widest, r.Cells[i].width())
		}
		sum += max(min(widest, wrapWidth), screen.Columns(head)) + 1
	}
	return sum
}

func ending(run *reading.Run) string {
	switch last := len(run.States) - 1; {
	case stuck(run.Run):
		return fmt.Sprintf("State %d has no successor, so it repeats for ever.", last)
	case run.Loop != nil && *run.Loop == last:
		return fmt.Sprintf("State %d repeats for ever.", last)
	case run.Loop != nil:
		return fmt.Sprintf("The last step leads back to state %d, so states %[1]d to %d repeat for ever.", *run.Loop, last)
	case last == 0:
		return "The claim is false in this initial state."
	}
	return ""
}

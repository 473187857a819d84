package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
)

const maxValue = 1000 // characters of a field in a whole state

// changes returns the lines that say what a step changed. A value that is too long for
// a line comes last, cut around its change.
func (w *runWriter) changes(s reading.Step) []string {
	if s.Changes == nil {
		return []string{"(no change)"}
	}
	var short []reading.Change
	var long []string
	for _, c := range s.Changes {
		name := w.Fields[c.Field].Label + " = "
		if room := w.room() - screen.Columns(name) - 1; c.Items == nil && screen.Columns(c.Cell.String()) > room {
			cut := slices.Clone(c.Cell.Cut(room))
			cut[0] = name + cut[0]
			long = append(long, underlined(cut)...)
		} else {
			short = append(short, c)
		}
	}
	return append(flow(changeWords(w.Run, short, w.room()), w.room(), ""), long...)
}

// changeWords writes changes as in "Nodes[1]: Role = leader, Votes +2; +elected(1)".
// The state's only set or queue needs no name.
func changeWords(r *reading.Run, changes []reading.Change, width int) []string {
	collections := 0
	for _, f := range r.Fields {
		if f.Kind != reading.Plain && f.Process == 0 {
			collections++
		}
	}
	var entries []entry
	for _, c := range changes {
		f := r.Fields[c.Field]
		owner, name := f.Owner()
		if c.Items == nil {
			entries = append(entries, entry{owner, []string{name + " = " + c.Cell.String()}})
			continue
		}
		var words []string
		for _, item := range c.Items {
			words = append(words, reading.Cell{item}.Cut(max(width/2, width-screen.Columns(f.Label)-3))[0])
		}
		if f.Process > 0 || collections > 1 || owner != "" {
			words[0] = name + " " + words[0]
		}
		entries = append(entries, entry{owner, words})
	}
	return punctuate(entries, width)
}

// An entry is what a line says of one field, in words that spaces separate.
type entry struct {
	owner string // the process or record that the field is part of, if any
	words []string
}

// punctuate returns the words of some entries for [flow]. Those with one owner share
// its name, and are one word if a line can hold them.
func punctuate(entries []entry, width int) (all []string) {
	var groups [][]entry
	for i, e := range entries {
		if i == 0 || e.owner == "" || e.owner != entries[i-1].owner {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], e)
	}
	for i, group := range groups {
		var words []string
		for k, e := range group {
			for _, word := range e.words {
				words = append(words, word+" ")
			}
			end := ", "
			switch {
			case k < len(group)-1:
			case i == len(groups)-1:
				end = ""
			case len(group) > 1 || len(groups[i+1]) > 1:
				end = "; "
			}
			words[len(words)-1] = e.words[len(e.words)-1] + end
		}
		if owner := group[0].owner; len(group) > 1 {
			words[0] = owner + ": " + words[0]
		} else if owner != "" {
			words[0] = owner + "." + words[0]
		}
		if whole := strings.Join(words, ""); screen.Columns(whole) <= width {
			words = []string{whole}
		}
		all = append(all, words...)
	}
	return all
}

// state returns the lines of a whole state. Neighbouring processes that are alike share an entry,
// which has a line of its own if they have fields.
func (w *runWriter) state(state int) (lines []string) {
	var entries []entry
	flush := func(hang string) {
		lines, entries = append(lines, flow(punctuate(entries, w.room()), w.room(), hang)...), nil
	}
	if w.Translated() {
		for _, equation := range w.Equations(w.Shown()[state]) {
			entries = append(entries, entry{"", []string{equation}})
		}
		flush("")
		return lines
	}
	for first := 0; first < len(w.Fields); {
		f := w.Fields[first]
		width, count := w.alike(first, state)
		process := fmt.Sprintf("%s[%d]", f.Group, f.Process)
		if count > 1 {
			process = fmt.Sprintf("%s[%d..%d]", f.Group, f.Process, f.Process+count-1)
		}
		switch value := w.value(first, state); {
		case value == "": // a process that this state lacks
		case f.Process == 0:
			owner, name := f.Owner()
			entries = append(entries, entry{owner, []string{name + " = " + value}})
		case f.Name == "":
			entries = append(entries, entry{"", []string{process + " = " + value}})
		default:
			flush("")
			for k := first; k < first+width; k++ {
				entries = append(entries, entry{process, []string{w.Fields[k].Name + " = " + w.value(k, state)}})
			}
			flush("  ")
		}
		first += width * count
	}
	flush("")
	return lines
}

// alike returns how many fields the process at some field has, and how many processes
// from that one on are alike in a state. A global counts as a process by itself.
func (w *runWriter) alike(first, state int) (width, count int) {
	fields := w.Fields[first:]
	if fields[0].Process == 0 {
		return 1, 1
	}
	for width < len(fields) && fields[width].Group == fields[0].Group && fields[width].Process == fields[0].Process {
		width++
	}
	end := width
	for end < len(fields) && fields[end].Group == fields[0].Group && fields[end].Alike(fields[end%width], state) {
		end++
	}
	return width, end / width
}

// value writes a field. A long set is only counted after the first state, since the steps have listed it.
func (w *runWriter) value(field, state int) string {
	f, text := w.Fields[field], w.Cell(field, state, state).Cut(maxValue)[0]
	if f.Kind == reading.Set && state > 0 && screen.Columns(f.Label+" = "+text) >= w.room() {
		return "(" + screen.Count(f.Len(state), "item") + ")"
	}
	return text
}

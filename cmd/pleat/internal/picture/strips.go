package picture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/change"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/term"
)

// A strip is a column as it is shown. Its cells are written on demand, since most may be left out.
type strip struct {
	group, name string
	changes     bool
	cell        func(row int) cell
}

// termStrips, like namedStrips, takes for each row the state before it and its own.
func (r *Report) termStrips(states []term.Term) (strips []strip) {
	for _, c := range r.split(states) {
		s := strip{group: c.group, name: c.name, cell: func(row int) cell { return r.termCell(c.values[2*row], c.values[2*row+1]) }}
		for pair := range slices.Chunk(c.values, 2) {
			before, after := pair[0], pair[1]
			s.changes = s.changes || before != after && (before == nil || after == nil || !term.Equal(before, after))
		}
		strips = append(strips, s)
	}
	return strips
}

func (r *Report) termCell(before, after term.Term) cell {
	switch {
	case before == nil && after == nil:
		return nil
	case after == nil:
		return cell{"", "(gone)", ""}
	case before == nil:
		return cell{"", r.format(after), ""}
	}
	return change.Parts(r.style(), before, after)
}

// namedStrips has the globals of a Cubicle model, then for each process its part of every array.
func (r *Report) namedStrips(states []term.Term) []strip {
	strips, _ := r.namedValues(states[0])
	cells := make([][]cell, len(strips))
	for pair := range slices.Chunk(states, 2) {
		_, before := r.namedValues(pair[0])
		_, after := r.namedValues(pair[1])
		for i, values := range after {
			c := cell{""}
			for k, value := range values {
				if k > 0 {
					c[len(c)-1] += ", "
				}
				if value == before[i][k] {
					c[len(c)-1] += value
				} else {
					c = append(c, value, "")
				}
			}
			cells[i] = append(cells[i], c)
		}
	}
	for i, column := range cells {
		strips[i].changes, strips[i].cell = slices.ContainsFunc(column, cell.Changed), func(row int) cell { return column[row] }
	}
	return strips
}

func (r *Report) namedValues(state term.Term) (heads []strip, values [][]string) {
	var arrays []string
	var processes [][]string
	for _, v := range r.File.Variables(state) {
		if !v.Array {
			heads, values = append(heads, strip{name: v.Name}), append(values, v.Values)
			continue
		}
		arrays = append(arrays, show.Label(v))
		if processes == nil {
			processes = make([][]string, len(v.Values))
		}
		for i, value := range v.Values {
			processes[i] = append(processes[i], value)
		}
	}
	for i := range processes {
		heads = append(heads, strip{group: strings.Join(arrays, ", "), name: fmt.Sprint("#", i+1)})
	}
	return heads, append(values, processes...)
}

package picture

import (
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
)

// read returns the page of a program, and a run of it.
func read(t *testing.T, program string, run systems.Run) (*page, *reading.Run) {
	file, err := statement.Read(syntax.Source{Name: "f.pl", Data: []byte(program)})
	if err != nil {
		t.Fatal(err)
	}
	return &page{Report: &Report{File: file}}, reading.NewModel(file, nil).Read(run)
}

func tableOf(t *testing.T, program string, run systems.Run) *table {
	p, r := read(t, program, run)
	return p.table(r)
}

func items(t *testing.T, text string) []term.Term {
	list, err := syntax.Parse(syntax.Pos{}, text, nil)
	if err != nil {
		t.Fatal(err)
	}
	all, _ := term.Items(list.Term)
	return all
}

func TestColumns(t *testing.T) {
	for _, c := range []struct{ program, states, want string }{
		{"", "[1, 2]", "state=*2*"},
		{"", "[[a,b], [a,c]]", "1=a 2=*c*"},
		{"", "[[a], [a,b]]", "1=a 2=*b*"},
		{"", "[[a,b], [a]]", "1=a 2=*(gone)*"},
		{"", "[s(x,[p(a,b)]), s(y,[p(a,c)])]", "arg 1=*y* 1=p(a,*c*)"},
		{"trans(s(Lock, _), Lock).", "[s(x,[a]), s(x,[b])]", "Lock=x 1=*b*"},
		{"trans(s(_, Queue), Queue).", "[s(x,[]), s(x,[b])]", "arg 1=x Queue=*+b*[b]"},
		{"", "[a-b-[c,d], a-e-[c,d]]", "arg 1=a arg 2=*e* 1=c 2=d"},
		{"", "[t(a,t(b,nil,nil),t(c,nil,nil)), t(a,t(b,nil,nil),t(d,nil,nil))]", "root=a 2=b 3=*d*"},
		{"", "[s([a],x), s([b],x)]", "arg 2=x 1=*b*"},
		{":- symmetric(s(_, set(_))).", "[s(x,[a,c]), s(x,[a,b,c])]", "arg 1=x arg 2=*+b*"},
		{"", "[f(a), g(a)]", "state=*g(a)*"},
	} {
		table := tableOf(t, c.program, systems.Run{States: items(t, c.states)})
		var got []string
		for i, cell := range table.Rows[1].Cells {
			got = append(got, table.Heads[i]+"="+strings.Join(cell.Cell, "*")+cell.Contents)
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.states, got, c.want)
		}
	}
}

func TestLongRunKeepsItsEndsAndItsLoop(t *testing.T) {
	run := systems.Run{Loop: new(maxRows)}
	for i := range 3 * maxRows {
		run.States = append(run.States, term.Int(i))
	}
	rows, steps := tableOf(t, "", run).Rows, 0
	for _, r := range rows[1:] {
		steps += r.Skipped + 1
	}
	start, last := rows[maxRows/2], rows[len(rows)-1]
	if len(rows) != maxRows+2 || steps != len(run.States) || start.Loop != "start" || last.Loop != "return" || last.Number != start.Number {
		t.Errorf("%d rows for %d steps; the loop goes from %+v to %+v", len(rows), steps, start, last)
	}
}

func TestHugeStatesAreCut(t *testing.T) {
	state := func(a term.Atom) term.Term {
		deep := term.Term(a)
		for range 10_000 {
			deep = term.New("f", deep)
		}
		return term.List(append([]term.Term{deep}, slices.Repeat([]term.Term{a}, 2*maxColumns)...)...)
	}
	table := tableOf(t, "", systems.Run{States: []term.Term{state("a"), state("b")}})
	first := table.Rows[1].Cells[0]
	if len(table.Heads) != maxColumns || table.Notes[0] != "Left out for lack of room: 201 columns, from process[201] on." || !first.Changed() || len(first.String()) > maxCell {
		t.Errorf("%d columns, notes %.100q, first cell %.100q", len(table.Heads), table.Notes, first)
	}
}

func TestBadProcessesKeepTheirColumns(t *testing.T) {
	const size = 2 * maxColumns
	before, after := slices.Repeat([]term.Term{term.Int(0)}, size), slices.Repeat([]term.Term{term.Int(1)}, size)
	after[size-1] = before[size-1]
	table := tableOf(t, "", systems.Run{
		States: []term.Term{term.List(before...), term.List(after...)},
		Causes: []systems.Cause{{Holds: true, Processes: []int{size - 1, size}}},
	})
	last := len(table.Heads) - 1
	if !slices.Equal(table.Heads[last-2:], []string{"198", "399", "400"}) || !table.Last[last].Blamed || table.Last[0].Blamed {
		t.Errorf("the last columns are %q, and the last cell is %+v", table.Heads[last-2:], table.Last[last])
	}
}

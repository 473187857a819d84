package show

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
)

func parse(t *testing.T, text string) term.Term {
	c, err := syntax.Parse(syntax.Pos{}, text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c.Term
}

// written returns the lines of a run, none of which may be too long.
func written(t *testing.T, program string, run systems.Run) []string {
	src := syntax.Source{Name: "f.pl", Data: []byte(program)}
	file, err := statement.Read(src)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	Run(&out, "", reading.NewModel(file, []syntax.Source{src}).Read(run))
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	for _, line := range lines {
		if screen.Columns(line) > lineWidth {
			t.Errorf("too long: %.300s", line)
		}
	}
	return lines
}

func TestUnderline(t *testing.T) {
	for _, c := range []struct{ before, after, marks string }{
		{"1", "2", ""},
		{"f(a,1)", "f(a,1)", ""},
		{"f(a,1)", "f(a,22)", "    ^^"},
		{"f(a,b)", "f(a,a)", "    ^"},
		{"[a,b,c]", "[a,x,c]", "   ^"},
		{"[a|b]", "[a|c]", "   ^"},
		{"q(0,[a])", "q(0,[a,b])", "    ^^^^^"},
		{"a-b", "a-(c-d)", "   ^^^"},
		{"a-1", "a- -1", "   ^^"},
		{"f('錠 a',a)", "f('錠 a',b)", "         ^"},
	} {
		lines := underlined(reading.Compare(syntax.Style{Quoted: true}, parse(t, c.before), parse(t, c.after)))
		if got := strings.Join(lines[1:], ""); got != c.marks {
			t.Errorf("%s to %s: marks %q, want %q", c.before, c.after, got, c.marks)
		}
	}
}

func TestRunOfDeepStates(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(32 << 20)) // so that a modest depth shows a recursion
	run := func() systems.Run {
		deep := term.Term(term.Atom("z"))
		for range 80_000 {
			deep = term.New("f", deep, term.Atom("a"))
		}
		return systems.Run{States: []term.Term{term.New("s", term.Atom("a"), deep), term.New("s", term.Atom("b"), deep)}}
	}
	if lines := written(t, "", run()); !slices.Contains(lines, "1  arg 1 = b") || !sameRun(run(), run()) {
		t.Errorf("got %.100q", lines)
	}
}

func TestLongActionPadsNoOtherLine(t *testing.T) {
	long := strings.Repeat("a", 80)
	got := written(t, "", systems.Run{
		States:  []term.Term{term.Int(0), term.Int(1), term.Int(2)},
		Actions: []term.Term{term.Atom(long), term.Atom("go")},
	})
	if want := []string{"0      0", "1  " + long, "       1", "2  go  2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongValueIsCutAroundItsChange(t *testing.T) {
	state := func(middle string) term.Term {
		return parse(t, "s(0, row("+strings.Repeat("same,", 100)+middle+strings.Repeat(",same", 100)+"))")
	}
	lines := written(t, "% A state is s(Clock, Table).", systems.Run{States: []term.Term{state("old"), state("new")}})
	i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "1  Table = …") })
	before, _, found := strings.Cut(lines[max(i, 0)], "new,same")
	if i < 0 || !found || lines[i+1] != strings.Repeat(" ", screen.Columns(before))+"^^^" {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

func TestLongRunHasALineForEachStep(t *testing.T) {
	const processes, steps = 15, 200
	nodes, run := slices.Repeat([]term.Term{parse(t, "node(idle, 0)")}, processes), systems.Run{}
	var sent []term.Term
	for i := range steps + 1 {
		run.States = append(run.States, term.New("s", term.List(nodes...), term.List(sent...)))
		nodes[i%processes], sent = term.New("node", term.Atom("idle"), term.Int(i+1)), append(sent, term.New("ping", term.Int(i)))
	}
	lines := written(t, "% A state is s(Nodes, Network), with node(Role, Round).\n:- symmetric(s(processes(_), set(_))).", run)
	if want := "  0  Nodes[1..15]: Role = idle, Round = 0"; lines[0] != want || len(lines) != 2+steps+processes+1 || lines[len(lines)-1] != "     Network = (200 items)" {
		t.Fatalf("got\n%s", strings.Join(lines, "\n"))
	}
	for i, line := range lines[2 : 2+steps] {
		if want := fmt.Sprintf("%3d  Nodes[%d].Round = %[1]d, +ping(%[3]d)", i+1, i%processes+1, i); line != want {
			t.Errorf("got %s, want %s", line, want)
		}
	}
}

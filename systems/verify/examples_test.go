package verify

import (
	"flag"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/golang"
)

var stretch = flag.Bool("stretch", false, "also try the examples that may stay unknown")

const examples = "../../testdata/verify"

// An example is a row of expected.tsv.
type example struct {
	verdict string
	must    bool
	basis   []string
}

func loadExamples(t testing.TB, all bool) (*golang.Program, []*golang.Function, []example) {
	table, err := os.ReadFile(examples + "/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	program, err := golang.Load(t.Context(), examples, "./...")
	if err != nil {
		t.Fatal(err)
	}
	var functions []*golang.Function
	var rows []example
	for _, line := range slices.Collect(strings.Lines(string(table)))[1:] {
		cells := strings.Fields(line)
		at := slices.IndexFunc(program.Functions(), func(f *golang.Function) bool { return path.Base(f.Package) == cells[0] && f.Name == cells[1] })
		if at < 0 {
			t.Fatalf("there is no function for %q", line)
		}
		if must := cells[3] == "must"; must || all {
			functions, rows = append(functions, program.Functions()[at]), append(rows, example{cells[2], must, strings.Split(cells[4], ",")})
		}
	}
	return program, functions, rows
}

func TestExamples(t *testing.T) {
	t.Parallel()
	program, functions, rows := loadExamples(t, *stretch)
	found, text := decide(t, program, functions, Options{}, "")
	replayed, _ := decide(t, program, functions, replaying, text)
	for i, want := range rows {
		r, name := found[i], functions[i].ID()
		if string(r.Verdict) != want.verdict && (want.must || r.Verdict != prove.Unknown) {
			t.Errorf("%s is %s, and should be %s: %s: %s: %s", name, r.Verdict, want.verdict, r.Position, r.Condition, r.Reason)
		}
		if slices.ContainsFunc(r.Basis, func(b string) bool { return !slices.Contains(want.basis, b) }) {
			t.Errorf("%s has the basis %v, which is not within %v", name, r.Basis, want.basis)
		}
		again := replayed[i]
		if r.Verdict != prove.Unknown && (again.Verdict != r.Verdict || again.Position != r.Position || !slices.Equal(again.Basis, r.Basis)) {
			t.Errorf("%s is %s at %s, but in replay %s at %s: %s", name, r.Verdict, r.Position, again.Verdict, again.Position, again.Reason)
		}
	}
}

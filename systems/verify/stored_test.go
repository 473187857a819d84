package verify

import (
	"os"
	"testing"

	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/trace"
)

// A trace names the clauses of the translation, so this fails if they change.
func TestStoredTraceReplays(t *testing.T) {
	t.Parallel()
	const dir = "../../testdata/traces/v3/go"
	text, err := os.ReadFile(dir + "/stored.trace")
	if err != nil {
		t.Fatal(err)
	}
	program, err := golang.Load(t.Context(), dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]trace.Verdict{
		"size": trace.Missing, "Ruled": trace.Proved, "half": trace.Proved, "Middle": trace.Proved,
		"Wipe": trace.Proved, "First": trace.Proved, "tally.Note": trace.Refuted,
	}
	results, _ := decide(t, program, program.Functions(), replaying, string(text))
	for _, r := range results {
		if r.Verdict != want[r.Function.Name] {
			t.Errorf("%s is %s: %s", r.Function.Name, r.Verdict, r.Reason)
		}
	}
	if len(results) != len(want) {
		t.Errorf("there are %d claims", len(results))
	}
}

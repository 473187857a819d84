package code

import (
	"context"
	"flag"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/testgo"
	"github.com/pleat/pleat/transform/trace"
)

var all = flag.Bool("all", false, "prove all the examples, and not only one for each kind of guess")

var examples = testgo.Load("testdata", "./account", "./containers", "./counters", "./helpers", "./numbers", "./parsing", "./rewrite", "./scan", "./sequences")

// decide takes every contract to stand but that of account.wrong.
func decide(ctx context.Context, name string, describe bool) (Outcome, error) {
	claim := examples.Claim(name)
	lowered := claim.Lower()
	stands := func(assumption string) bool { return !strings.HasSuffix(assumption, ".wrong") }
	return Decide(ctx, Problem{claim, lowered, fixture.Must(proof.NewRecorder(lowered.Source())), stands, describe})
}

func TestInvariantsAreInferred(t *testing.T) {
	names := []string{
		"counters.Parities",  // an equation
		"counters.Multiply",  // of degree two
		"counters.Checksum",  // a slope
		"parsing.Itoa",       // a logarithm
		"parsing.Grouped",    // stages
		"parsing.widen",      // strides
		"parsing.Triples",    // a counter that is reset
		"parsing.Words",      // a guard
		"parsing.Spaced",     // blocking
		"parsing.Borders",    // elements that are indices
		"scan.AllZero",       // a goal, up to a cursor
		"rewrite.Positives",  // a slice that grows
		"sequences.MaxValue", // a range over a map
		"sequences.Merge",    // blocking for a quantified guess
		"helpers.Uncomment",  // a quantified summary
		"numbers.Add",        // a summary of a recursion, which wraps
	}
	if *all {
		names = nil
		for _, f := range examples() {
			if !f.Pending && path.Base(f.Package) != "account" {
				names = append(names, testgo.Name(f))
			}
		}
	}
	for _, name := range names {
		if o := fixture.Must(decide(t.Context(), name, false)); o.Result.Verdict != trace.Proved {
			t.Errorf("%s is not proved: %v: %s", name, o.Site, o.Reason)
		}
	}
}

func TestContractsAreTriedFirst(t *testing.T) {
	for name, assumptions := range map[string]int{"ByContract": 1, "ByBody": 0, "DespiteContract": 0} {
		if r := fixture.Must(decide(t.Context(), "account."+name, false)).Result; r.Verdict != trace.Proved || len(r.Basis) != assumptions {
			t.Errorf("%s is %q, assuming %v", name, r.Verdict, r.Basis)
		}
	}
}

func TestOpenClaimsSayWhere(t *testing.T) {
	for name, want := range map[string]string{"Send": "41: this is outside", "Cubes": "46: no proof was found"} {
		if name == "Cubes" && !*all {
			continue
		}
		o := fixture.Must(decide(t.Context(), "account."+name, false))
		if got := fmt.Sprint(o.Site.Pos.Line, ": ", o.Reason); o.Result.Theorem != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%s is %q, at %s", name, o.Result.Verdict, got)
		}
	}
}

func TestEndedContextGivesNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if o, err := decide(ctx, "account.Rest", false); err == nil || o.Result.Theorem != nil {
		t.Errorf("it is %q, with the error %v", o.Result.Verdict, err)
	}
}

func TestRequiresThatCannotHold(t *testing.T) {
	if w := fixture.Must(decide(t.Context(), "account.Vacuous", false)).Warnings; len(w) != 1 || w[0].Pos.Line != 37 {
		t.Errorf("the warnings are %v", w)
	}
	if w := fixture.Must(decide(t.Context(), "account.Buffer.Pad", false)).Warnings; w != nil {
		t.Errorf("the warnings are %v", w)
	}
}

func TestConditions(t *testing.T) {
	for name, lines := range map[string][]string{
		"Buffer.Pad": {
			"12 check proved ensures b.used == len(b.data)",
			"15 invariant b.used <= len(b.data)",
			"16 check proved index out of range: b.data[b.used]",
			"16 write b.data[b.used] may change ensures forall i int :: old(b.used) <= i && i < b.used ==> b.data[i] == 0",
		},
		"Zero": {"66 invariant modifies a[:], so far"},
		"Rest": {"21 summary ensures result <= len(s)", "22 invariant i <= len(s)"},
		"Last": {"32 check failed index out of range: b[0]", "34 check proved index out of range: a[len(a)-1]"},
	} {
		var got []string
		for _, c := range fixture.Must(decide(t.Context(), "account."+name, true)).Conditions {
			got = append(got, strings.Join(strings.Fields(fmt.Sprintln(c.Pos.Line, c.Kind, c.State, c.Text)), " "))
		}
		for _, line := range lines {
			if !slices.Contains(got, line) {
				t.Errorf("%s lacks %q among\n%s", name, line, strings.Join(got, "\n"))
			}
		}
	}
}

func BenchmarkDecide(b *testing.B) {
	for _, name := range []string{"parsing.Spaced", "rewrite.SelectionSort", "containers.Stack.PushAll"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fixture.Must(decide(b.Context(), name, false))
			}
		})
	}
}

package invariant_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/trace"
)

// registers are models in which a register counts, each with a slip that breaks its first property.
var registers = []struct{ file, right, wrong string }{
	{"backlog.pl", "inc(5, 6).", "inc(5, 6). inc(6, 6)."},
	{"batch.pl", "trans(b(open, 0, Ps)", "trans(b(open, 1, Ps)"},
	{"bridge.pl", "inc(n3, n4).", "inc(n3, n4). inc(n3, n0)."},
	{"grove.pl", "up(3, 4).", "up(3, 4). up(3, 3)."},
	{"guests.pl", "plus_one(2, 3).", "plus_one(2, 3). plus_one(2, 2)."},
	{"numerals.pl", "up(0, n(0)).", "up(0, n(0)). up(n(n(0)), 0)."},
	{"room.pl", "up(three, four).", "up(three, four). up(four, four)."},
	{"saturate.pl", "dec(many, many)", "dec(many, r5)"},
	{"shared_lock.pl", "succ_of(4, 5).", "succ_of(4, 5). succ_of(5, 0)."},
	{"slots.pl", "inc(5, 6)", "inc(5, 7)"},
}

func TestRegistersAsTheoremsAndWithASlip(t *testing.T) {
	t.Parallel()
	property := regexp.MustCompile(`property\((\w+), ag\(not\((\w+)\)\)\)`)
	for _, c := range registers {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			right := string(model(c.file).Data)
			claim := property.FindStringSubmatch(right)[1]
			step := "trans(S, T)"
			if must(theory(model(c.file)).Problem(claim)).System.Trans.Arity == 3 {
				step = "trans(S, _, T)"
			}
			theorem := property.ReplaceAllString(right, "theorem($1, (reach(S), ${2}(S) => false))") +
				"reach(S) :- init(S). reach(T) :- reach(S), " + step + "."
			for program, want := range map[string]trace.Verdict{theorem: trace.Proved, strings.Replace(right, c.right, c.wrong, 1): trace.Refuted} {
				o, written, err := prove(t.Context(), text(program), claim)
				if err != nil || o.Result.Verdict != want || replay(text(program), claim, written) != want {
					t.Errorf("got %q (%s, %v), want %s", o.Result.Verdict, o.Reason, err, want)
				}
			}
		})
	}
}

func TestTalliesInWords(t *testing.T) {
	for _, c := range [][3]string{
		{"room.pl", "capacity", "at most 2 processes in state inside, while count is two"},
		{"room.pl", "counted_are_there", "at least 1 process in state inside, while count is one"},
		{"slots.pl", "all_free", "at most 3 workers in state load or work or save, while free is 4"},
		{"guests.pl", "licensed", "no session with licence yes, while used is 0"},
		{"grove.pl", "powered", "at most 2 nodes like leaf(busy), while load is 2"},
		{"backlog.pl", "drained", "at most 2 elements of buffer in any state or elements of workers in state busy, while jobs is 2"},
	} {
		if o, _, _ := prove(t.Context(), model(c[0]), c[1]); !slices.Contains(o.Learned, c[2]) {
			t.Errorf("%s: learned %q, without %q", c[1], o.Learned, c[2])
		}
	}
	both := string(model("room.pl").Data) + ":- property(both, ag(not(or(uncounted, phantom))))."
	want := "exactly 2 processes in state inside, while count is two"
	if o, _, _ := prove(t.Context(), text(both), "both"); !slices.Contains(o.Learned, want) {
		t.Errorf("learned %q, without %q", o.Learned, want)
	}
}

func TestBugBeyondAFullSearch(t *testing.T) {
	t.Parallel()
	src := text(strings.Replace(string(model("slots.pl").Data), "dec(1, 0).", "dec(1, 0). dec(0, 0).", 1))
	o, written, err := prove(t.Context(), src, "all_free")
	if err != nil || o.Result.Verdict != trace.Refuted || replay(src, "all_free", written) != trace.Refuted {
		t.Errorf("got %q (%s, %v)", o.Result.Verdict, o.Reason, err)
	}
	th := theory(src)
	reviewer := newSolo(must(proof.NewRecorder(th.Root().Source())), nil).Strategy.(strategy.Reviewer)
	again, err := reviewer.Review(t.Context(), must(th.Problem("all_free")), trace.Refuted, false)
	if err != nil || len(again.States) != len(o.States) {
		t.Errorf("the review found a run of %d states, not %d (%v)", len(again.States), len(o.States), err)
	}
}

// The larger table is longer than the samples reach.
func TestStepsGrowAsATableDoes(t *testing.T) {
	t.Parallel()
	var steps [2]int
	for i, n := range []int{2000, 20_000} {
		var table strings.Builder
		for j := range n {
			fmt.Fprintf(&table, "trans(c%d, c%d).\n", j, j+1)
		}
		ctx := budget.Paced(t.Context(), func(spent int) { steps[i] += spent })
		o, _, err := prove(ctx, text(table.String()+"trans(z, z). init(c0). bad(z). :- property(p, ag(not(bad)))."), "p")
		if err != nil || o.Result.Verdict != trace.Proved {
			t.Fatalf("%d facts: %q (%s, %v)", n, o.Result.Verdict, o.Reason, err)
		}
	}
	if steps[1] > 15*steps[0] {
		t.Errorf("%d steps, then %d", steps[0], steps[1])
	}
}

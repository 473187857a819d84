package protocols_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/protocols"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

func read(tb testing.TB, name string) *statement.File {
	tb.Helper()
	src, _ := protocols.Source(name)
	file, err := statement.Read(src)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

// mustProve proves one claim, or all if claim is empty, and returns the trace too.
func mustProve(tb testing.TB, file *statement.File, claim string) ([]prove.Result, syntax.Source) {
	tb.Helper()
	prover, err := prove.New(file, prove.Options{Claim: claim})
	if err != nil {
		tb.Fatal(err)
	}
	var results []prove.Result
	for r, err := range prover.Prove(tb.Context()) {
		if err != nil || r.Verdict != trace.Proved || len(r.Basis) > 0 {
			tb.Fatalf("%s is %s %s, assuming %v, with error %v", r.Claim, r.Verdict, r.Reason, r.Basis, err)
		}
		results = append(results, r)
	}
	var text bytes.Buffer
	if _, err := prover.WriteTo(&text); err != nil {
		tb.Fatal(err)
	}
	return results, syntax.Source{Name: file.Name + ".trace", Data: text.Bytes()}
}

// mustReplay fails unless proof proves the claim, or all claims if it is empty.
func mustReplay(tb testing.TB, file *statement.File, claim string, proof syntax.Source) {
	tb.Helper()
	results, rejections, err := prove.Replay(tb.Context(), file, proof, nil, prove.Options{Claim: claim})
	if err != nil || len(rejections) > 0 || len(results) == 0 {
		tb.Fatalf("replay gave %d results, rejections %v and error %v", len(results), rejections, err)
	}
	for _, r := range results {
		if r.Verdict != trace.Proved {
			tb.Fatalf("%s replays as %s %s", r.Claim, r.Verdict, r.Reason)
		}
	}
}

// except returns the names of all the protocols but some.
func except(names ...string) []string {
	return slices.DeleteFunc(protocols.Names(), func(name string) bool { return slices.Contains(names, name) })
}

// provable returns the protocols that are proved for every size. Raft is only checked.
func provable() []string { return except("raft") }

func TestProvedAndReplayed(t *testing.T) {
	for _, name := range provable() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := read(t, name)
			results, proof := mustProve(t, file, "")
			for _, r := range results {
				if r.Warnings != nil {
					t.Errorf("%s: %v", r.Claim, r.Warnings)
				}
			}
			mustReplay(t, file, "", proof)
		})
	}
}

// A slip in a model tends to lose behaviour, which no safety claim notices. The counts do.
func TestThreeProcesses(t *testing.T) {
	want := map[string]struct{ states, transitions int64 }{
		"berkeley":   {23, 135},
		"burns":      {254, 704},
		"election":   {90, 177},
		"two_phase":  {532, 2368},
		"german":     {27513, 109728},
		"illinois":   {14, 81},
		"mesi":       {14, 81},
		"metalock":   {65, 147},
		"szymanski":  {618, 1333},
		"token_ring": {3, 3},
		"tree_bus":   {56, 264},
		"tree_token": {15, 20},
	}
	for _, name := range except("bakery", "fischer", "ticket", "paxos", "raft") { // three are infinite, and two have TestSymmetricProtocols
		t.Run(name, func(t *testing.T) {
			for r, err := range systems.Check(t.Context(), read(t, name), "", systems.Options{Size: new(3)}) {
				if err != nil || r.Verdict != systems.Holds || len(r.Warnings) > 0 {
					t.Fatalf("%s: %s, with warnings %v and error %v", r.Claim, r.Verdict, r.Warnings, err)
				}
				if w := want[name]; r.States != w.states || r.Transitions != w.transitions {
					t.Errorf("%s: %d states and %d transitions, want %+v", r.Claim, r.States, r.Transitions, w)
				}
			}
		})
	}
}

func TestHeaders(t *testing.T) {
	for _, name := range protocols.Names() {
		src, _ := protocols.Source(name)
		header, _, _ := strings.Cut(string(src.Data), "\n\n")
		if !strings.HasSuffix(protocols.Summary(name), ".") || !strings.Contains(header, "\n% Simplified: ") {
			t.Errorf("%s must open with a one-line sentence, and say what is simplified", name)
		}
	}
}

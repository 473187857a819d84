package protocols_test

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/protocols"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// checkThree returns the results of a file's claims with three processes.
func checkThree(t *testing.T, file *statement.File, claim string, noSymmetry bool) (results []systems.Result) {
	t.Helper()
	for r, err := range systems.Check(t.Context(), file, claim, systems.Options{Size: new(3), NoSymmetry: noSymmetry}) {
		if err != nil || len(r.Warnings) > 0 {
			t.Fatalf("%s has warnings %v and error %v", r.Claim, r.Warnings, err)
		}
		results = append(results, r)
	}
	return results
}

func TestSymmetricProtocols(t *testing.T) {
	for name, want := range map[string]struct{ orbits, states int64 }{"paxos": {857, 3921}, "raft": {1002, 5705}} {
		for noSymmetry, states := range map[bool]int64{false: want.orbits, true: want.states} {
			results := checkThree(t, read(t, name), "", noSymmetry)
			if results[0].States != states {
				t.Errorf("%s has %d states, want %d", name, results[0].States, states)
			}
			for _, r := range results {
				if r.Verdict != systems.Holds {
					t.Errorf("%s of %s: %s", r.Claim, name, r.Verdict)
				}
			}
		}
	}
}

// altered returns the text of a protocol with one change.
func altered(t *testing.T, name, old, changed string) string {
	t.Helper()
	src, _ := protocols.Source(name)
	if strings.Count(string(src.Data), old) != 1 {
		t.Fatalf("%s should have %q once", name, old)
	}
	return strings.Replace(string(src.Data), old, changed, 1)
}

func TestRaftNeedsItsFairness(t *testing.T) {
	file := parse(t, altered(t, "raft", ":- weak_fair(catch_up(I, _)).", ""))
	if r := checkThree(t, file, "old_leaders_go", false)[0]; r.Verdict != systems.Fails {
		t.Errorf("old_leaders_go: %s", r.Verdict)
	}
}

// Random mutants of these two would take too long, so they get the mistakes that people make.
func TestPlantedFaults(t *testing.T) {
	for what, fault := range map[string]struct{ name, old, changed string }{
		"a promise is broken":       {"paxos", "Ballot >= Promised", "Ballot >= min(0, Promised)"},
		"half are a quorum":         {"paxos", "2 * Votes > Size", "2 * Votes >= Size"},
		"earlier votes are ignored": {"paxos", "Voted =< Latest", "Voted =< Latest + 1"},
		"half elect a leader":       {"raft", "2 * Votes > Size", "2 * Votes >= Size"},
		"old votes are counted":     {"raft", "granted(Term, Voter, I)", "granted(_, Voter, I)"},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			file := parse(t, altered(t, fault.name, fault.old, fault.changed))
			file.Claims = file.Claims[:1]
			decideAll(t, file, trace.Refuted)
		})
	}
}

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pleat/pleat/protocols"
)

// A site is a folder that holds some models, in which recipes run.
type site struct {
	*testing.T
	folder string
}

func newSite(t *testing.T, tool string) site {
	if _, err := exec.LookPath(tool); err != nil {
		t.Skipf("%s is not installed", tool)
	}
	t.Parallel()
	s := site{t, t.TempDir()}
	mesi, _ := protocols.Source("mesi")
	models := map[string][]byte{"mesi.pl": mesi.Data, "false.pl": []byte("p(a).\n:- theorem(none, (p(_) => false)).\n:- theorem(one, (p(X) => X = a)).\n")}
	if err := os.Mkdir(filepath.Join(s.folder, "models"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range models {
		if err := os.WriteFile(filepath.Join(s.folder, "models", name), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// verdicts runs a script, and returns what its lines of JSON say of each claim. None may come twice.
func (s site) verdicts(script string) map[string]string {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = s.folder, append(os.Environ(), "HOME="+s.folder)
	out, _ := cmd.Output() // a claim is false
	found := map[string]string{}
	for line := range strings.Lines(string(out)) {
		var r struct{ File, Claim, Verdict string }
		if err := json.Unmarshal([]byte(line), &r); err != nil || found[r.File+r.Claim] != "" {
			s.Fatalf("%s\nprints %s", script, line)
		}
		found[r.File+r.Claim] = r.Verdict
	}
	return found
}

// agree checks that a script, and the traces that it leaves, give the verdicts of one run.
func (s site) agree(script string) {
	want := s.verdicts("pleat prove models --json")
	for _, script := range []string{script, "pleat replay models traces --json"} {
		if got := s.verdicts(script); len(want) != 4 || !maps.Equal(got, want) {
			s.Errorf("%s\ngives %v, and one run %v", script, got, want)
		}
	}
}

func recipe(t *testing.T, name string) string {
	return pageText(t, filepath.Join(projectRoot, "docs", "recipes", name))
}

func TestShardsUnderGNUParallel(t *testing.T) {
	newSite(t, "parallel").agree("set 2\n(\n" + recipe(t, "parallel.sh") + ") > replayed\ncat verdicts/*.json")
}

func TestShardsOfASlurmArray(t *testing.T) {
	newSite(t, "sh").agree("for SLURM_ARRAY_TASK_ID in 1 2 3 4; do\n" + recipe(t, "slurm.sh") + "done")
}

func TestShardsOfAnIndexedJob(t *testing.T) {
	command := regexp.MustCompile(`exec pleat .*`).FindString(recipe(t, "job.yaml"))
	newSite(t, "sh").agree(fmt.Sprintf("for JOB_COMPLETION_INDEX in 0 1 2 3; do (%s); done", command))
}

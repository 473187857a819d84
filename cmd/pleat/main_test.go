package main

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pleat": main, "peak": peak}) }

var goCache = sync.OnceValues(exec.Command("go", "env", "GOCACHE").Output)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error { // verify runs the go command, which needs its cache
			cache, err := goCache()
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": wantStatus, "evidence": wantEvidence, "sarif": listSARIF,
			"anysave": anySave, "interrupt": interrupt, "blocked": blocked, "closedpipe": closedPipe,
		},
	})
}

// wantStatus is the script command `status N PROGRAM ARG...`.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// wantEvidence is the script command `evidence FILE`: FILE has the output between the verdict's line and the summary.
func wantEvidence(ts *testscript.TestScript, _ bool, args []string) {
	_, got, _ := strings.Cut(ts.ReadFile("stdout"), "\n")
	got = got[:strings.LastIndex(got, "\n\n")+1]
	if want := ts.ReadFile(args[0]); got != want {
		ts.Fatalf("got:\n%swant:\n%s", got, want)
	}
}

func TestByteSize(t *testing.T) {
	for text, want := range map[string]byteSize{
		"1000": 1000, "64k": 64 << 10, "512M": 512 << 20, "512 MB": 512 << 20, "1.5GiB": 3 << 29,
		"": 0, "G": 0, "0": 0, "-1G": 0, "NaN": 0, "4X": 0, "4GM": 0, "1e30": 0,
	} {
		var got byteSize
		if err := got.Set(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestPanicBecomesAMessage(t *testing.T) {
	for traceback, wantStack := range map[string]bool{"": false, "1": true} {
		t.Setenv("GOTRACEBACK", traceback)
		_, err := guarded(func() (exit.Status, error) { panic("a slip") })
		if exit.After(err) != exit.BadInput || !strings.HasPrefix(err.Error(), "pleat: internal error: a slip\n") || strings.Contains(err.Error(), "goroutine") != wantStack {
			t.Errorf("GOTRACEBACK=%s: got %v", traceback, err)
		}
	}
}

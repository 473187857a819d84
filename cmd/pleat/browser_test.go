package main

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// A sighting is what testdata/browser/probe.js saw of a page.
type sighting struct {
	Elements, Overflow, Loaded, Scripts int
	Dark                                bool
	Contrast                            float64
	BrokenLinks, Linked                 []string
	Hidden                              []string
	Headings, Rows, Marks, Loop, Steps  []string
}

func TestPagesInBrowser(t *testing.T) {
	t.Parallel()
	needPrograms(t, "chromium")
	const everyLemma = "^(All lemmas|lemma|case)"
	frames := pageFrame(t, "ring", everyLemma, "prove", "token_ring") +
		pageFrame(t, "numbers", "^(All lemmas|lemma|case|split)", "prove", "../../testdata/traces/v2/timed.pl") +
		pageFrame(t, "german", "^All lemmas", "prove", "german") +
		pageFrame(t, "markup", everyLemma, "prove", "testdata/browser/markup.pl") +
		pageFrame(t, "lasso", "", "check", "testdata/browser/lasso.pl") +
		pageFrame(t, "paxos", "", "check", "testdata/browser/paxos_bug.pl", "--size", "3")
	for _, dark := range []bool{false, true} {
		seen := look(t, frames, dark)
		for name, s := range seen {
			if s.Dark != dark || s.Contrast < 4.5 || s.Overflow > 0 || s.Loaded > 0 || len(s.BrokenLinks) > 0 {
				t.Errorf("%s, dark %v: dark %v, contrast %.1f, %d pixels too wide, loads %d files, broken links %q",
					name, dark, s.Dark, s.Contrast, s.Overflow, s.Loaded, s.BrokenLinks)
			}
			if len(s.Hidden) > 0 {
				t.Errorf("%s: a phone cannot show %q", name, s.Hidden)
			}
		}
		same := func(got []string, want ...string) {
			t.Helper()
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}

		ring, steps := seen["ring"], map[string]int{}
		for _, word := range ring.Steps {
			steps[strings.TrimSuffix(word, "*")]++
		}
		same(ring.Headings[:1], fmt.Sprintf("mutex proved %d unfoldings, %d folds", steps["unfold"], steps["fold"]))
		if !slices.Contains(ring.Linked, "all_idle([]).") {
			t.Errorf("no step leads to the first clause of all_idle/1: %q", ring.Linked)
		}

		if numbers := seen["numbers"]; !slices.Contains(numbers.Steps, "split") || !slices.Contains(numbers.Steps, "sum") {
			t.Errorf("a proof with numbers has the steps %q", numbers.Steps)
		}

		if german := seen["german"]; german.Elements > 1000 || len(german.Steps) < 100 {
			t.Errorf("german starts with %d elements, and has %d lemmas", german.Elements, len(german.Steps))
		}

		lasso := seen["lasso"]
		same(lasso.Rows, "|||arg 2", "#|step|Lock|1|2", "0|start|free|idle|idle", "1|ask line 4 loop starts|free|waiting|idle",
			"2|enter line 5|held|waiting|inside", "↺ 1|leave line 6|free|waiting|idle")
		same(lasso.Marks, "waiting", "held", "inside", "free", "idle")
		same(lasso.Loop, "1", "2", "↺ 1")

		markup := seen["markup"]
		same(markup.Rows, "#|step|state", "0|start|'</script>'", `1|'"];' line 3|'<img src=x>&amp;'`)
		if markup.Scripts != 2 || !strings.HasPrefix(markup.Headings[0], "</h2><!-- refuted") || !slices.Contains(markup.Steps, "bad('<img src=x>&amp;')") {
			t.Errorf("users' text became markup: %+v", markup)
		}
	}
}

func needPrograms(t *testing.T, names ...string) {
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			t.Skip(name, "is not installed")
		}
	}
}

func pageOfRun(t *testing.T, args ...string) string {
	path := filepath.Join(t.TempDir(), "page.html")
	output, _ := exec.CommandContext(t.Context(), "pleat", append(args, "--html", path)...).CombinedOutput()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(page)
}

// pageFrame returns a frame with the page of a run. The probe opens the parts of it that match a pattern.
func pageFrame(t *testing.T, name, open string, args ...string) string {
	return fmt.Sprintf(`<iframe name=%s width=360 data-open="%s" srcdoc="%s"></iframe>`, name, open, html.EscapeString(pageOfRun(t, args...)))
}

func look(t *testing.T, frames string, dark bool) (seen map[string]sighting) {
	path := filepath.Join(t.TempDir(), "frames.html")
	text := "<!doctype html><meta charset=utf-8><script>" + pageText(t, "testdata/browser/probe.js") + "</script>" + frames
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	found := regexp.MustCompile(`<output>(.*)</output>`).FindSubmatch(browse(t, path, dark, "--dump-dom"))
	if found == nil {
		t.Fatal("the probe reported nothing")
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &seen); err != nil {
		t.Fatal(err)
	}
	return seen
}

// browse opens a file in Chromium, and returns what that writes.
func browse(t *testing.T, path string, dark bool, args ...string) []byte {
	args = append(args, strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync")...)
	if dark {
		args = append(args, "--blink-settings=preferredColorScheme=0")
	} else {
		args = append(args, "--blink-settings=preferredColorScheme=1")
	}
	if os.Geteuid() == 0 { // it does not start otherwise
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "chromium", append(args, "--user-data-dir="+filepath.Join(t.TempDir(), "profile"), path)...)
	var messages strings.Builder
	cmd.Stderr, cmd.WaitDelay = &messages, 10*time.Second
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("chromium: %v\n%s", err, &messages)
	}
	return output
}

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestPagesPrintWhole(t *testing.T) {
	t.Parallel()
	needPrograms(t, "chromium", "pdftotext", "pdftoppm")
	const paxos, relay = "testdata/browser/paxos_bug.pl", "testdata/browser/relay.pl"
	path := filepath.Join(t.TempDir(), "pages.html")
	table := pageOfRun(t, "check", paxos, "--size", "3")
	if err := os.WriteFile(path, []byte(table+pageOfRun(t, "check", relay)), 0o666); err != nil {
		t.Fatal(err)
	}

	// Paxos fits as a table, so each row is printed with all its cells. The relay is a list of changes.
	var want []string
	tags := regexp.MustCompile(`<[^>]*>`)
	for _, part := range regexp.MustCompile(`(?s)<tr[ >].*?</tr>|<text .*?</text>|<p class="cause">.*?</p>`).FindAllString(table, -1) {
		want = append(want, strings.ReplaceAll(tags.ReplaceAllString(part, ""), "&#43;", "+"))
	}
	if all := strings.Join(want, ""); strings.Count(all, "+p") != 12 || !strings.Contains(all, "Acceptors[3]") {
		t.Fatalf("the table should have 12 messages and 3 acceptors: %q", want)
	}
	for i := range 90 {
		place := []string{"ready", "running", "finished"}[i%3]
		want = append(want, fmt.Sprintf("move(%d,%s) line 4 Before[%[1]d] = %[2]s", i/3+1, place))
	}
	want = append(want, strings.Split(pageText(t, paxos)+pageText(t, relay), "\n")...)

	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	var printed [][]byte
	for _, dark := range []bool{false, true} {
		pdf := filepath.Join(t.TempDir(), "pages.pdf")
		browse(t, path, dark, "--no-pdf-header-footer", "--print-to-pdf="+pdf)
		text, err := exec.CommandContext(t.Context(), "pdftotext", "-raw", pdf, "-").Output()
		if err != nil {
			t.Fatal(err)
		}
		got := squeeze(string(text))
		for _, part := range want {
			if !strings.Contains(got, squeeze(part)) {
				t.Errorf("dark %v: not printed: %s", dark, part)
			}
		}
		pixels, err := exec.CommandContext(t.Context(), "pdftoppm", "-r", "20", pdf).Output()
		if err != nil {
			t.Fatal(err)
		}
		printed = append(printed, pixels)
	}
	if !bytes.Equal(printed[0], printed[1]) {
		t.Error("the colour scheme changes what is printed")
	}
}

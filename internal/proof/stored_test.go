package proof_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

var update = flag.Bool("update", false, "rewrite the .show files in testdata/traces")

const stored = "../../testdata/traces"

func source(t testing.TB, program string) transform.Root {
	t.Helper()
	file, err := statement.Read(syntax.Source{Name: "p.pl", Data: []byte(program)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	return theory.Root()
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(stored, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func replay(t testing.TB, src transform.Root, text string, opts proof.Options) *proof.Report {
	t.Helper()
	report, err := proof.Replay(t.Context(), src, syntax.Source{Name: "t", Data: []byte(text)}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func describe(r proof.Result) string {
	text := fmt.Sprint(r.Claim, " ", r.Verdict)
	switch r.Verdict {
	case trace.Rejected:
		return fmt.Sprint(text, " at ", r.Reason.(*trace.Rejection).Pos.Line)
	case trace.Missing:
		return text
	}
	text += fmt.Sprintf(" %d/%d", r.Unfolds, r.Folds)
	for _, b := range r.Bindings {
		text += fmt.Sprintf(" %s=%s", b.Name, syntax.Format(b.Value))
	}
	if r.Basis != nil {
		text += fmt.Sprint(" ", r.Basis)
	}
	return text
}

// summary has each verdict, with unfolds/folds or the line at fault, and then each rejection.
func summary(report *proof.Report) string {
	var parts []string
	for _, r := range report.Results {
		parts = append(parts, describe(r))
	}
	for _, r := range report.Rejections {
		parts = append(parts, r.Error())
	}
	return strings.Join(parts, "; ")
}

// The stored traces are of version 1, which every later release must read.
var storedTraces = map[string]string{
	"strange":       "no_strange proved 4/2",
	"gentest":       "no_gentest proved 4/2",
	"double_append": "da_is_fused proved 4/7",
	"several":       "every_number_has_parity proved 4/7",
	"efp":           "all_reach proved 4/4",
	"addition":      "commutes proved 3/9; always_commutes refuted 1/1 X=0 Y=a Z=a",
	"circular": "p_is_empty rejected at 4; " +
		"t:4:1: fold: the measure condition hi(q/0.1) < lo(p/0.1) + Σ min(R) fails: 1 < 1 + 0 is false",
}

func TestStoredTraces(t *testing.T) {
	for name, want := range storedTraces {
		t.Run(name, func(t *testing.T) {
			var shown strings.Builder
			report := replay(t, source(t, read(t, name+".pl")), read(t, name+".trace"), proof.Options{Show: &shown})
			if got := summary(report); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			if *update {
				if err := os.WriteFile(filepath.Join(stored, name+".show"), []byte(shown.String()), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if want := strings.ReplaceAll(read(t, name+".show"), "\r\n", "\n"); shown.String() != want {
				t.Errorf("shown:\n%s\nwant:\n%s", &shown, want)
			}
		})
	}
}

func TestTraceAsEditorsSaveIt(t *testing.T) {
	src, clean := source(t, read(t, "addition.pl")), read(t, "addition.trace")
	var utf16 []byte
	for _, c := range "\ufeff" + clean {
		utf16 = append(utf16, byte(c), byte(c>>8))
	}
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + clean,
		"UTF-16":          string(utf16),
		"tabs":            strings.ReplaceAll(clean, " ", "\t"),
		"no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"),
		"trailing spaces": strings.ReplaceAll(clean, "\n", " \n"),
		"no last newline": strings.TrimSpace(clean),
		"full stops":      strings.ReplaceAll(strings.ReplaceAll(clean, "\n\n", "\n"), "\n", ".\n"),
		"comments":        "% a proof\n" + strings.ReplaceAll(clean, "\n", " % it's so\n"),
	} {
		if got := summary(replay(t, src, text, proof.Options{})); got != storedTraces["addition"] {
			t.Errorf("%s: %s", name, got)
		}
	}
}

// No text may crash replay, or give the wrong verdict on one of these claims.
func FuzzReplay(f *testing.F) {
	program := ""
	for _, name := range []string{"strange", "circular", "addition", "gentest", "double_append"} {
		program += read(f, name+".pl")
		f.Add(read(f, name+".trace"))
	}
	f.Add("pleat trace 1\nweight p/0.1 3\ndefine [2] 'a\\x20\\b'(X) :- r\nand c\nfold p.1 using q.1 on r\ndrop q.1 by q.1\n")
	src := source(f, program)
	f.Fuzz(func(t *testing.T, text string) {
		report, err := proof.Replay(t.Context(), src, syntax.Source{Data: []byte(text)}, proof.Options{Show: new(strings.Builder)})
		if err != nil {
			return
		}
		for _, r := range report.Results {
			isFalse := r.Claim == "p_is_empty" || r.Claim == "always_commutes"
			if r.Verdict == trace.Proved && isFalse || r.Verdict == trace.Refuted && !isFalse {
				t.Fatal(describe(r))
			}
		}
	})
}

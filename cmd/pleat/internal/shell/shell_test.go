package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

const root = "../../../../"

// A user types at a shell on one of the files in testdata/traces.
type user struct {
	*testing.T
	*Shell
	out strings.Builder
}

func start(t *testing.T, name string) *user {
	src, err := syntax.Open(root + "testdata/traces/" + name + ".pl")
	if err != nil {
		t.Fatal(err)
	}
	return startOn(t, src)
}

func startOn(t *testing.T, src syntax.Source) *user {
	file, err := statement.Read(src)
	if err != nil {
		t.Fatal(err)
	}
	u := &user{T: t}
	u.Shell = New(file, Options{Out: &u.out, Interactive: true, Save: func(string, io.WriterTo) error { return nil }})
	return u
}

func (u *user) try(line string) (string, error) {
	u.out.Reset()
	err := u.Shell.Run(u.Context(), syntax.Pos{File: "in", Line: 1}, line)
	return u.out.String(), err
}

// enter types lines that must be accepted, and returns what the last one printed.
func (u *user) enter(lines ...string) (out string) {
	u.Helper()
	for _, line := range lines {
		var err error
		if out, err = u.try(line); err != nil {
			u.Fatalf("%s: %v", line, err)
		}
	}
	return out
}

func (u *user) view() string {
	return u.text() + u.enter("list") + u.enter("goals") + u.enter("lemmas") + u.enter("claims")
}

// replays requires that replay refuses no step so far, and finds the verdict.
func (u *user) replays(claim string, want trace.Verdict) {
	u.Helper()
	text := syntax.Source{Name: "saved", Data: []byte(u.text())}
	results, rejections, err := prove.Replay(u.Context(), u.file, text, nil, prove.Options{Claim: claim})
	if err != nil || len(rejections) > 0 || results[0].Verdict != want {
		u.Fatalf("got %v, %v, %v; want %s from\n%s", results, rejections, err, want, text.Data)
	}
}

func TestRefusalChangesNothing(t *testing.T) {
	u := start(t, "addition")
	u.enter("prove\u00a0commutes counting\tadd", "claim other: nat(0)", "unfold* add")
	before := u.view()
	for line, want := range map[string]string{
		"close":                              "close: neither the head nor false is among the facts",
		"2: close":                           "close: neither",
		"2: fold nat.2 on 1":                 "fold: body atom 1, of nat/1, does not match",
		"unfold* nat":                        "unfold: atom 2 is not counted",
		"unfold add.2 at 1":                  "the program cannot change while a block is open",
		"qed":                                "is still open",
		"claim commutes: nat(0)":             "already has a claim named commutes",
		"claim c: nat(":                      "in:1:14",
		"proved commutes by commutes":        "has no `qed`",
		"prove always_commutes counting nat": "in:1:1: prove: there is no atom nat",
		"prove comutes":                      "did you mean commutes?",
		"9: auto":                            "no open goal is labelled 9",
		"and p":                              "it must follow `define`",
		"weight nat/1.1 2":                   "before the first step",
		"  flod add.1":                       "in:1:3: unknown command flod; did you mean fold?",
		"list(X)":                            "?- list(X)",
		"goals now":                          "expected the end of the line",
		"undo -1":                            "how many changes",
		"load x.trace":                       "not saved",
	} {
		if _, err := u.try(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
		if after := u.view(); after != before {
			t.Fatalf("%s changed\n%s\ninto\n%s", line, before, after)
		}
	}
}

func TestUndoRestoresEachState(t *testing.T) {
	u := start(t, "strange")
	var views []string
	for _, line := range []string{"weight even/1.1 2", "auto", "unfold strange.1 at even", "claim c: even(0)", "fold even.1", "close", "qed"} {
		views = append(views, u.view())
		u.enter(line)
	}
	for _, want := range slices.Backward(views) {
		u.enter("undo")
		if u.view() != want {
			t.Fatalf("got\n%s\nwant\n%s", u.view(), want)
		}
	}
	if _, err := u.try("undo"); err == nil {
		t.Error("undid a change that was never made")
	}
}

func TestAutoOnGoals(t *testing.T) {
	u := start(t, "addition")
	u.enter("claim l1: nat(0)", "auto", "qed", "prove commutes", "define small(X) :- nat(X)", "unfold* add")
	if out := u.enter("add.2: auto"); !strings.Contains(out, "add.2: fold commutes") || strings.Contains(out, "claim l1") {
		t.Errorf("want the hypothesis used and the name l1 left alone, got\n%s", out)
	}
	u.replays("commutes", trace.Missing)
	u.enter("auto", "qed")
	u.replays("commutes", trace.Proved)

	u.enter("prove always_commutes")
	before := u.view()
	if _, err := u.try("auto"); !errors.Is(err, ErrUndecided) || !strings.Contains(err.Error(), "the goal is false for A = ") || u.view() != before {
		t.Errorf("got %v", err)
	}
	u.enter("auto always_commutes")
	u.replays("always_commutes", trace.Refuted)
}

// The second claim takes the name of the first, which a search may still use.
func TestAutoWithALemmaThatLostItsName(t *testing.T) {
	u := start(t, "addition")
	u.enter("claim c: add(Y, s(X), s(Z)) :- add(Y, X, Z)", "auto", "qed")
	for _, l := range u.session.Lemmas() {
		u.enter("claim "+l.Name+": nat(0)", "fold nat.1", "close", "qed")
	}
	u.enter("auto commutes")
	u.replays("commutes", trace.Proved)
}

func TestInterruptedSearchChangesNothing(t *testing.T) {
	u := start(t, "addition")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := u.Shell.Run(ctx, syntax.Pos{}, "auto commutes"); !errors.Is(err, ErrUndecided) || u.Unsaved() != nil {
		t.Errorf("got %v and\n%s", err, u.text())
	}
}

func TestEquivalenceHasTwoGoals(t *testing.T) {
	u := start(t, "several")
	u.enter("prove every_number_has_parity")
	if u.Prompt() != "pleat [2 goals]> " {
		t.Errorf("the prompt is %q", u.Prompt())
	}
	u.enter("auto", "auto", "qed")
	u.replays("every_number_has_parity", trace.Proved)
}

func TestQuitWarnsOfUnsavedSteps(t *testing.T) {
	u := start(t, "addition")
	quits := func() bool { _, err := u.try("quit"); return errors.Is(err, ErrQuit) }
	u.enter("define p :- q", "and q :- p")
	if quits() {
		t.Error("quit without a warning")
	}
	u.enter("goals")
	if quits() || !quits() {
		t.Error("want a new warning, and then to quit")
	}
	u.enter("save p.trace")
	if !quits() {
		t.Error("warned of saved steps")
	}
}

func TestComplete(t *testing.T) {
	u := start(t, "addition")
	u.enter("claim number: nat(0)")
	for line, want := range map[string]string{
		"un":               "undo unfold unfold*",
		"2: cl":            "claim claims close",
		"help sa":          "save",
		"prove a":          "always_commutes",
		"prove commutes c": "counting",
		"fold nu":          "number",
		"unfold* ad":       "add",
		"?- add(X,Y,Z), n": "nat",
		"?-ad":             "add",
		"load shell_t":     "shell_test.go",
	} {
		before, got := u.Complete(line)
		if strings.Join(got, " ") != want || !strings.HasPrefix(before+got[0], line) {
			t.Errorf("%q: got %q and %q, want %s", line, before, got, want)
		}
	}
}

func TestManual(t *testing.T) {
	manual, err := os.ReadFile(root + "docs/shell.md")
	if err != nil {
		t.Fatal(err)
	}
	u := start(t, "addition")
	u.Query = func(context.Context, string) error { return nil }
	prompt := regexp.MustCompile(`(?m)^pleat( \[.*?\])?> `)
	example := string(manual)
	places := prompt.FindAllStringIndex(example, -1)
	for i, at := range places {
		end := len(example)
		if i+1 < len(places) {
			end = places[i+1][0]
		}
		exchange, _, _ := strings.Cut(example[at[1]:end], "```")
		line, want, _ := strings.Cut(exchange, "\n")
		if got := u.Prompt(); got != example[at[0]:at[1]] {
			t.Fatalf("%s: the prompt is %q", line, got)
		}
		got, err := u.try(line)
		if err != nil {
			got += strings.TrimPrefix(err.Error(), "in:1:1: ") + "\n"
		}
		if got != want && !strings.HasPrefix(line, "?-") {
			t.Fatalf("%s: got\n%swant\n%s", line, got, want)
		}
	}
	u.replays("commutes", trace.Proved)
}

func TestAutoTestsAssumptions(t *testing.T) {
	const text = `nat(0). nat(s(X)) :- nat(X). even(0). even(s(s(X))) :- even(X).
		:- assume(all, (nat(X) => even(X))).
		:- theorem(next, (nat(X) => even(s(s(X))))).
		:- theorem(typed, (even(X) => nat(X))).`
	u := startOn(t, syntax.Source{Name: "t.pl", Data: []byte(text)})
	const warning = "% the assumption all is false for X = s(0), so `auto` does not use it\n"
	if out := u.enter("auto"); strings.Count(out, warning) != 1 || strings.Contains(out, "assuming") {
		t.Errorf("got\n%s", out)
	}
	u.replays("next", trace.Refuted)
	u.replays("typed", trace.Proved)
}

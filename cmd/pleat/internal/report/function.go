package report

import (
	"fmt"

	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/verify"
)

// A function has the fields that only the claim of a Go function has.
type function struct {
	Package    string          `json:"package"`
	At         string          `json:"position,omitempty"`
	Condition  string          `json:"condition,omitempty"`
	Test       string          `json:"test,omitempty"`
	Reused     bool            `json:"reused"`
	Conditions []jsonCondition `json:"conditions,omitempty"`

	at      syntax.Pos
	example []string
	command string
}

type jsonCondition struct {
	At   string `json:"position"`
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Verified reports a result of verify, or of replay on a package. The test is that of a refutation, or zero.
func Verified(r verify.Result, test verify.Test) Claim {
	f := &function{Package: r.Function.Package, Condition: r.Condition, Test: test.Path, Reused: r.Reused, at: r.Position, command: test.Command}
	c := Claim{
		Claim: r.Function.Name, Verdict: string(r.Verdict), Reason: r.Reason, elapsed: r.Elapsed,
		proofCounts: &proofCounts{r.Unfolds, r.Folds, append([]string{}, r.Basis...)}, function: f,
	}
	if r.Condition != "" {
		f.At = r.Position.String()
	}
	for _, note := range r.Conditions {
		f.Conditions = append(f.Conditions, jsonCondition{note.Pos.String(), note.Kind, note.Text})
	}
	for _, w := range r.Warnings {
		c.Warnings = append(c.Warnings, jsonWarning{show.PositionOf(w.Pos), w.Text})
	}
	if c.Verdict == "refuted" {
		c.Counterexample = &counterexample{Bindings: map[string]string{}, Setup: r.Setup}
		for _, b := range r.Bindings {
			c.Counterexample.Bindings[b.Name], f.example = b.Text, append(f.example, b.Name+" = "+b.Text)
		}
		f.example = append(f.example, r.Setup...)
	}
	return c
}

func (f *function) write(line func(string)) {
	if f == nil {
		return
	}
	for _, text := range f.example {
		line(text)
	}
	if f.command != "" {
		line("test: " + f.command)
	}
	for _, c := range f.Conditions {
		line(fmt.Sprintf("%s: %s: %s", c.At, c.Kind, c.Text))
	}
}

package report

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/trace"
)

// A Program is the JSON object for a transformed predicate.
type Program struct {
	Predicate string  `json:"predicate"`
	Verdict   string  `json:"verdict"`
	Reason    string  `json:"reason,omitempty"`
	Seconds   float64 `json:"seconds"`
	proofCounts
	Clauses   []string `json:"clauses,omitzero"`
	Program   string   `json:"program,omitempty"`
	Unchanged string   `json:"unchanged,omitempty"`
	File      string   `json:"file,omitempty"`
}

// Transformed reports a program that optimize or replay concludes.
func Transformed(p prove.Program, start time.Time) Program {
	r := Program{
		Predicate: syntax.Format(p.Predicate.Indicator()), Verdict: string(p.Verdict), Reason: p.Reason, Seconds: seconds(time.Since(start)),
		proofCounts: proofCounts{p.Unfolds, p.Folds, append([]string{}, p.Basis...)},
	}
	if p.Verdict == trace.Proved {
		r.Clauses = append([]string{}, p.Clauses...)
	}
	return r
}

// PrintProgram prints the verdict on a program, and its clauses.
func (p *Printer) PrintProgram(r Program) error {
	p.count(r.Verdict, r.Reason)
	p.programs++
	if p.json {
		r.File = p.section.Name
		return show.JSON(os.Stdout, r)
	}
	figures := Claim{proofCounts: &r.proofCounts, elapsed: time.Duration(r.Seconds * float64(time.Second))}.figures()
	var lines []string
	if len(r.Basis) > 0 {
		lines = append(lines, "assuming "+strings.Join(r.Basis, ", "))
	}
	switch {
	case r.Reason != "":
		lines = append(lines, r.Reason)
	case len(r.Clauses) == 0:
		lines = append(lines, "% it has no answer")
	default:
		lines = append(append(lines, "% it has the same answers in this program"), r.Clauses...)
	}
	_, err := fmt.Printf("%s%s  %s\n", p.title(), p.heading(r.Predicate, r.Verdict, figures), screen.PrintableLines(strings.Join(lines, "\n  ")))
	return err
}

// Package report prints verdicts with their evidence, and adds them up to a summary and an exit status.
package report

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

const (
	maxAlignedName = 32 // columns; one longer name does not push the other verdicts aside
	invariantLines = 6  // shown of a long invariant
)

// A verdict is a word of the output, with what it means for the exit status.
type verdict struct {
	word, plural string
	status       exit.Status
}

// verdicts are in the summary's order.
var verdicts = []verdict{
	{"holds", "hold", exit.Success}, {"proved", "proved", exit.Success}, {"explored", "explored", exit.Success},
	{"fails", "fail", exit.Falsified}, {"refuted", "refuted", exit.Falsified},
	{"rejected", "rejected", exit.BadInput},
	{"unknown", "unknown", exit.Undecided}, {"missing", "missing", exit.Undecided},
}

func statusOf(word string) exit.Status {
	return verdicts[slices.IndexFunc(verdicts, func(v verdict) bool { return v.word == word })].status
}

// A Printer prints reports as they come, and keeps what they add up to.
type Printer struct {
	WholeInvariant bool // print all of a long one

	json      bool
	ops       *syntax.Ops
	model     statement.Presenter
	colours   screen.Palette
	nameWidth int

	mu               sync.Mutex
	expected         []statement.Claim
	printed          map[string]bool // by claim
	status           exit.Status
	tally            map[string]int64 // by verdict
	reasons          map[string]bool  // those printed
	claims, programs int64
	rejectedSteps    int64
}

// NewPrinter returns a printer for the claim with that name, or for all if it is empty.
func NewPrinter(asJSON bool, in input.Input, claim string) *Printer {
	p := &Printer{json: asJSON, ops: in.File.Ops, model: in.File.Presenter, colours: screen.PaletteFor(os.Stdout)}
	p.tally, p.reasons, p.printed = map[string]int64{}, map[string]bool{}, map[string]bool{}
	p.expected, _ = in.File.Select(claim) // the command reports a wrong name
	for _, c := range in.File.Claims {
		if n := screen.Columns(screen.Printable(c.Name)); claim == "" && n <= maxAlignedName {
			p.nameWidth = max(p.nameWidth, n)
		}
	}
	return p
}

func (p *Printer) count(verdict, reason string) {
	exit.NoteVerdict(statusOf(verdict))
	p.tally[verdict]++
	p.reasons[reason] = true
	p.status = p.status.And(statusOf(verdict))
}

// Status returns the status of what has been printed.
func (p *Printer) Status() exit.Status { return p.status }

// Reject makes the status that of a rejected trace, whatever the verdicts.
func (p *Printer) Reject() { p.status = exit.BadInput }

// Print prints a verdict and its evidence.
func (p *Printer) Print(r Claim) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.print(r)
}

// PrintAbout is like [Printer.Print], for a verdict about some reading of the file.
func (p *Printer) PrintAbout(file *statement.File, r Claim) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.model = file.Presenter
	return p.print(r)
}

// Abandon reports as unknown the claims that have no verdict yet, and holds up all
// later printing. Another goroutine may call it, when the process is about to end.
func (p *Printer) Abandon(reason error) {
	p.mu.Lock()
	for _, c := range p.expected {
		if !p.printed[c.Name] {
			p.print(Claim{Claim: c.Name, Verdict: "unknown", Reason: reason.Error()})
		}
	}
}

func (p *Printer) print(r Claim) error {
	p.printed[r.Claim] = true
	p.count(r.Verdict, r.Reason)
	if r.proofCounts != nil && len(r.Basis) > 0 {
		exit.NoteAssumption()
	}
	if r.Verdict != "explored" {
		p.claims++
	}
	if p.json {
		return show.JSON(os.Stdout, r.completed(p.model))
	}
	var evidence strings.Builder
	if err := p.writeEvidence(&evidence, r); err != nil {
		return err
	}
	_, err := os.Stdout.WriteString(p.heading(r.Claim, r.Verdict, r.figures()) + screen.PrintableLines(evidence.String()))
	return err
}

func (p *Printer) heading(name, verdict string, figures []string) string {
	if name = screen.Printable(name); name != "" {
		name += ": " + strings.Repeat(" ", max(0, p.nameWidth-screen.Columns(name)))
	}
	return name + p.colours.Outcome(statusOf(verdict), verdict) + " " + p.colours.Faint("("+strings.Join(figures, ", ")+")") + "\n"
}

func (p *Printer) writeEvidence(out io.Writer, r Claim) error {
	line := func(text string) { fmt.Fprintf(out, "  %s\n", text) }
	for text := range strings.Lines(r.Reason) {
		line(strings.TrimSuffix(text, "\n"))
	}
	if r.proofCounts != nil && len(r.Basis) > 0 {
		line("assuming " + screen.Printable(strings.Join(r.Basis, ", ")))
	}
	if p.model.Legend != "" && (r.Learned != nil || r.why != nil || r.Verdict == "unknown" && r.proofCounts != nil) {
		line("% a state is " + p.model.Legend)
	}
	p.writeInvariant(out, r.Learned)
	names, values := r.instance()
	if r.Verdict == "fails" && names != nil {
		line("for " + string(show.AppendBindings(nil, p.ops, names, values)))
	}
	switch {
	case len(r.run.States) > 0 && p.model.Variables != nil:
		show.NamedRun(out, p.model, r.run)
	case len(r.run.States) > 0:
		show.Run(out, "  ", p.ops, r.run)
	case len(names) > 0 && p.model.Variables != nil: // the bad state of a replayed run
		line(show.NamedState(p.model, values[0]))
	case len(names) > 0:
		line(string(show.AppendBindings(nil, p.ops, names, values)))
	}
	if r.Verdict == "fails" && len(r.run.States) == 1 && r.run.Loop == nil && r.why == nil {
		line("% false in this initial state; --why gives the reasons")
	}
	return show.Justification(out, p.ops, r.why, r.run)
}

func (p *Printer) writeInvariant(out io.Writer, lines []string) {
	if len(lines) == 0 {
		return
	}
	shown := lines
	if !p.WholeInvariant && len(lines) > invariantLines+2 {
		shown = lines[:invariantLines]
	}
	fmt.Fprintln(out, "  % found to be true in every reachable state:")
	for _, line := range shown {
		fmt.Fprintf(out, "  %s\n", screen.Printable(line))
	}
	if more := len(lines) - len(shown); more > 0 {
		fmt.Fprintf(out, "  %% and %d more lines; --invariant prints them all\n", more)
	}
}

// Finish prints the summary, and returns the status of the whole run. The scope,
// such as " at size 5", follows the number of claims.
func (p *Printer) Finish(scope string) (exit.Status, error) {
	var subjects, outcomes []string
	if p.programs > 0 {
		subjects = append(subjects, screen.Count(p.programs, "program"))
	}
	if p.claims > 0 {
		subjects = append(subjects, screen.Count(p.claims, "claim"))
	}
	if p.json || subjects == nil {
		return p.status, nil
	}
	for _, v := range verdicts {
		if n := p.tally[v.word]; n == 1 {
			outcomes = append(outcomes, p.colours.Outcome(v.status, "1 "+v.word))
		} else if n > 1 {
			outcomes = append(outcomes, p.colours.Outcome(v.status, fmt.Sprint(n, " ", v.plural)))
		}
	}
	summary := strings.Join(subjects, " and ") + scope + ": " + strings.Join(outcomes, ", ")
	if p.rejectedSteps > 0 {
		summary += "; " + p.colours.Outcome(exit.BadInput, "the trace has "+screen.Count(p.rejectedSteps, "rejected step"))
	}
	_, err := fmt.Printf("\n%s\n", summary)
	return p.status, err
}

// PrintRejections prints the first few: one changed clause can cause dozens.
func (p *Printer) PrintRejections(rejections []*trace.Rejection) {
	const most = 5
	p.rejectedSteps = int64(len(rejections))
	if errs, err := os.Stderr.Stat(); err == nil && outfile.IsOpenAs(os.Stdout, errs) { // one reader sees both streams
		rejections = slices.DeleteFunc(slices.Clone(rejections), func(r *trace.Rejection) bool { return p.reasons[r.Error()] })
	}
	for _, r := range rejections[:min(most, len(rejections))] {
		fmt.Fprintln(os.Stderr, screen.PrintableLines(r.Error()))
	}
	if more := len(rejections) - most; more > 0 {
		fmt.Fprintf(os.Stderr, "and %s\n", screen.Count(more, "more rejected step"))
	}
}

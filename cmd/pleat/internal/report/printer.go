// Package report prints verdicts with their evidence, and adds them up to a summary and an exit status.
package report

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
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
	WholeInvariant bool    // print all of a long one
	Review         *Review // if not nil, it is told of everything too

	json    bool
	colours screen.Palette

	mu        sync.Mutex
	section   Section
	model     *reading.Model
	nameWidth int
	begun     bool            // the section has a verdict
	undecided bool            // one of them leaves its claim open
	printed   map[string]bool // its claims that have one
	reasons   map[string]bool // those printed
	since     time.Time       // when the claim in hand was begun

	status        exit.Status
	tally         map[string]int64   // by verdict
	claims        map[[2]string]bool // by file and name
	files, errors map[string]bool
	titled        bool // some section was
	programs      int64
	rejectedSteps int64
	traces        int
}

// A Section is the claims of one file at one size.
type Section struct {
	Name    string            // of the file, or of a Go package
	File    *statement.File   // nil for a package
	Sources []syntax.Source   // whose comments may name the fields of a state
	Claims  []statement.Claim // those that are to get a verdict
	Size    *int
	Titled  bool // it is one of several, so a line of text says which
}

// NewPrinter returns a printer that has no section yet.
func NewPrinter(asJSON bool) *Printer {
	p := &Printer{json: asJSON, colours: screen.PaletteFor(os.Stdout), tally: map[string]int64{}, claims: map[[2]string]bool{}}
	p.files, p.errors = map[string]bool{}, map[string]bool{}
	return p
}

// Begin says what the next verdicts are about.
func (p *Printer) Begin(s Section) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.section, p.model, p.nameWidth, p.begun, p.undecided = s, reading.NewModel(s.File, s.Sources), 0, false, false
	p.reasons, p.printed, p.titled = map[string]bool{}, map[string]bool{}, p.titled || s.Titled
	p.since = time.Now()
	for _, c := range s.Claims {
		if n := screen.Columns(screen.Printable(c.Name)); n <= maxAlignedName {
			p.nameWidth = max(p.nameWidth, n)
		}
	}
}

// title returns what comes before a verdict, which is nothing but for the first of a section.
func (p *Printer) title() (title string) {
	if !p.begun && p.section.Titled {
		title = "% " + screen.Printable(p.section.Name)
		if p.section.Size != nil {
			title += fmt.Sprint(" at size ", *p.section.Size)
		}
		if title += "\n"; len(p.files) > 0 {
			title = "\n" + title
		}
	}
	p.begun, p.files[p.section.Name] = true, true
	return title
}

func (p *Printer) count(verdict, reason string) {
	p.tally[verdict]++
	p.reasons[reason] = true
	p.undecided = p.undecided || statusOf(verdict) == exit.BadInput || statusOf(verdict) == exit.Undecided
	p.worsen(statusOf(verdict))
}

func (p *Printer) worsen(s exit.Status) {
	exit.NoteVerdict(s)
	p.status = p.status.And(s)
}

// Status returns the status of what has been printed.
func (p *Printer) Status() exit.Status { return p.status }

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
	if file != p.section.File {
		p.section.File, p.model = file, reading.NewModel(file, p.section.Sources)
	}
	return p.print(r)
}

// Abandon reports as unknown the claims that have no verdict yet, and holds up all
// later printing. Another goroutine may call it, when the process is about to end.
func (p *Printer) Abandon(reason error) {
	p.Review.addFaults(faultsOf(reason, ""))
	p.mu.Lock()
	for _, c := range p.section.Claims {
		if !p.printed[c.Name] {
			r := Claim{Claim: c.Name, Verdict: "unknown", Reason: reason.Error(), elapsed: time.Since(p.since)}
			if p.section.File == nil {
				r.function = &function{Package: p.section.Name}
			}
			p.print(r)
		}
	}
}

func (p *Printer) print(r Claim) error {
	p.printed[r.Claim], p.since = true, time.Now()
	p.count(r.Verdict, r.Reason)
	if r.proofCounts != nil && len(r.Basis) > 0 || r.spaceCounts != nil && r.Symmetry == systems.SymmetrySampled {
		exit.NoteAssumption()
	}
	if r.Verdict != "explored" {
		p.claims[[2]string{p.section.Name, r.Claim}] = true
	}
	r.Position, r.Size = show.Position{File: p.section.Name}, p.section.Size
	if i := slices.IndexFunc(p.section.Claims, func(c statement.Claim) bool { return c.Name == r.Claim }); i >= 0 && p.section.Claims[i].Pos.Line > 0 {
		r.Position = show.PositionOf(p.section.Claims[i].Pos)
	}
	if p.Review != nil {
		p.Review.add(r.completed(p.model))
	}
	if p.json {
		return show.JSON(os.Stdout, r.completed(p.model))
	}
	var evidence strings.Builder
	if err := p.writeEvidence(&evidence, r); err != nil {
		return err
	}
	_, err := os.Stdout.WriteString(p.title() + p.heading(r.Claim, r.Verdict, r.figures()) + screen.PrintableLines(evidence.String()))
	return err
}

func (p *Printer) heading(name, verdict string, figures []string) string {
	if name = screen.Printable(name); name != "" {
		name += ": " + strings.Repeat(" ", max(0, p.nameWidth-screen.Columns(name)))
	}
	return name + p.colours.Outcome(statusOf(verdict), verdict) + " " + p.colours.Faint("("+strings.Join(figures, ", ")+")") + "\n"
}

func (p *Printer) writeEvidence(out io.Writer, r Claim) error {
	file := p.section.File
	line := func(text string) { fmt.Fprintf(out, "  %s\n", text) }
	if r.function != nil && r.Condition != "" {
		line(r.At + ": " + r.Condition)
	}
	for text := range strings.Lines(r.Reason) {
		line(strings.TrimSuffix(text, "\n"))
	}
	if r.proofCounts != nil && len(r.Basis) > 0 {
		line("assuming " + screen.Printable(strings.Join(r.Basis, ", ")))
	}
	if file == nil { // the section is a Go package
		r.function.write(line)
		return nil
	}
	if file.Legend != "" && (r.Learned != nil || r.Verdict == "unknown" && r.proofCounts != nil) {
		line("% a state is " + file.Legend)
	}
	p.writeInvariant(out, r.Learned)
	names, values := r.instance()
	if r.Verdict == "fails" && names != nil {
		line("for " + string(show.AppendBindings(nil, file.Ops, names, values)))
	}
	switch {
	case len(r.run.States) > 0:
		show.Run(out, "  ", p.model.Read(r.run))
	case len(names) > 0 && p.model.Translated(): // the bad state of a replayed run
		line(p.model.State(values[0]))
	case len(names) > 0:
		line(string(show.AppendBindings(nil, file.Ops, names, values)))
	}
	if r.Verdict == "fails" && len(r.run.States) == 1 && r.run.Loop == nil && r.why == nil && r.run.Causes == nil {
		line("% false in this initial state; --why gives the reasons")
	}
	return show.Justification(out, p.model, r.why, r.run)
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
	if len(p.claims) > 0 {
		subjects = append(subjects, screen.Count(len(p.claims), "claim"))
	}
	if p.json || subjects == nil || len(p.errors) > 0 && !p.titled && p.traces < 2 {
		return p.status, nil
	}
	if len(p.files) > 1 {
		noun := "file"
		if p.section.File == nil {
			noun = "package"
		}
		scope = " of " + screen.Count(len(p.files), noun) + scope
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
		subject := "the trace has "
		if p.traces > 1 {
			subject = "the traces have "
		}
		summary += "; " + p.colours.Outcome(exit.BadInput, subject+screen.Count(p.rejectedSteps, "rejected step"))
	}
	if len(p.errors) > 0 {
		summary += "; " + p.colours.Outcome(exit.BadInput, screen.Count(len(p.errors), "error"))
	}
	_, err := fmt.Printf("\n%s\n", summary)
	return p.status, err
}

// PrintRejections follows the verdicts of a section, which come from that many traces. If fatal,
// any rejection gives the status of a rejected trace. Otherwise they are of interest only
// beside a claim that is undecided. It prints the first few: one changed clause can cause dozens.
func (p *Printer) PrintRejections(traces int, rejections []*trace.Rejection, fatal bool) {
	const most = 5
	p.traces += traces
	if len(rejections) == 0 || !fatal && !p.undecided {
		return
	}
	if fatal {
		p.worsen(exit.BadInput)
	}
	p.rejectedSteps += int64(len(rejections))
	for _, r := range rejections[:min(most, len(rejections))] {
		p.Review.addFaults(faultsOf(r, ""))
	}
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

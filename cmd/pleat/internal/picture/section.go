package picture

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

// A section is the part of a page for one claim.
type section struct {
	Claim
	Statement string // as the file has it
	Meaning   string // in its place, if the file's language has no claims
	Sources   []link
	Conjuncts []link // of its invariant
	Values    []string
	Run       *counterexample
	HasProof  bool
}

type counterexample struct {
	Table    *table
	Causes   []notice
	Fairness *fairness
	Chart    *chart
}

func (p *page) section(ctx context.Context, c Claim) section {
	s := section{Claim: c, HasProof: p.Outline != nil && len(p.Outline.Conclusions[c.Name]) > 0}
	if stated, ok := p.stated[c.Name]; ok {
		p.state(&s, stated)
	}
	for _, text := range c.Invariant {
		s.Conjuncts = append(s.Conjuncts, p.conjunct(text))
	}
	if len(c.Run.States) == 0 || c.Verdict == "fails" { // a refuted run's only value is its last state
		s.Values = show.Equations(p.File.Ops, c.Bindings)
	}
	if len(c.Run.States) > 0 {
		run := p.model.Read(c.Run)
		s.Run = &counterexample{Table: p.table(run), Fairness: fairnessOf(run), Chart: p.sequence(ctx, run).chart()}
		for _, cause := range run.Causes {
			s.Run.Causes = append(s.Run.Causes, notice{p.link(cause.Clause), run.Cause(cause)})
		}
	}
	return s
}

// state says what a claim is, and where.
func (p *page) state(s *section, stated statement.Claim) {
	places := []syntax.Pos{stated.Pos}
	isSafe := slices.Contains(p.File.Unsafe, stated.Pos)
	if causes := s.Claim.Run.Causes; isSafe && len(causes) == 1 && causes[0].Holds {
		places = []syntax.Pos{causes[0].Clause}
	} else if isSafe {
		places = p.File.Unsafe
	}
	switch {
	case p.File.Words != nil && isSafe:
		s.Meaning = "The claim is that no reachable state is unsafe."
	case p.File.Words != nil:
		s.Meaning = "The claim is that no reachable state satisfies this block."
	case p.File.Translated():
		s.Meaning = "The claim is that the assertions derive neither false nor a query."
	default:
		style := p.model.Style()
		style.Names = stated.Names
		s.Statement = style.Format(stated.Term)
	}
	for _, at := range places {
		s.Sources = append(s.Sources, p.link(at))
	}
}

// conjunct links "the invariant of X" to the claim X: to its section, or else to its line.
func (p *page) conjunct(text string) link {
	name, ok := strings.CutPrefix(text, "the invariant of ")
	if !ok {
		return link{Text: text}
	}
	if i := slices.IndexFunc(p.Claims, func(c Claim) bool { return c.Name == name }); i >= 0 {
		return link{text, fmt.Sprint("#claim", i)}
	}
	return link{text, p.link(p.stated[name].Pos).Target}
}

// stateLegend names the arguments of a Cubicle model's state, as its proofs have them.
func (p *page) stateLegend() string {
	if p.File.Words == nil {
		return ""
	}
	problem, err := p.Theory.Problem("safe")
	if err != nil {
		return ""
	}
	return "s(" + strings.Join(problem.System.Parts, ", ") + ")"
}

package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/search/code/gotext"
	"github.com/pleat/pleat/internal/search/code/hoare"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A Condition is a line of the account of a claim.
type Condition struct {
	Pos   syntax.Pos
	Kind  Kind
	State State // of a check
	Text  string
}

// A Kind says what a condition is.
type Kind string

// The kinds of condition.
const (
	Check     Kind = "check"
	Invariant Kind = "invariant" // inferred for a loop
	Summary   Kind = "summary"   // inferred for a callee: a requires that its calls meet, or an ensures
	Write     Kind = "write"     // with the annotations that it may change
)

// A State says what has become of a check. One is proved on the assumption that no earlier one fails.
type State string

// The states.
const (
	Proved State = "proved"
	Open   State = "open"
	Failed State = "failed"
)

// describe lists the conditions of the attempt that came nearest to a proof.
func (s *search) describe() error {
	if s.nearest() == nil {
		if err := s.fatal(s.advance(s.meter.Sub(turns[0].prove), s.attempts[0], 0)); err != nil {
			return err
		}
	}
	s.Conditions = s.writes()
	if a := s.nearest(); a != nil {
		s.Conditions = slices.Concat(s.invariants(a), s.checks(a.proof), s.Conditions)
	}
	own := s.Claim.Function.Pos.File
	slices.SortStableFunc(s.Conditions, func(c, d Condition) int {
		file := func(c Condition) string { return strings.TrimPrefix(c.Pos.File, own) }
		return cmp.Or(cmp.Compare(file(c), file(d)), cmp.Compare(c.Pos.Line, d.Pos.Line), cmp.Compare(c.Pos.Column, d.Pos.Column))
	})
	return nil
}

// checks lists each check once, however many paths lead to it. A construct outside the subset is left out if no run reaches it.
func (s *search) checks(p *hoare.Proof) (checks []Condition) {
	index := map[Condition]int{}
	for _, c := range p.Cuts {
		for i, step := range c.Steps {
			if step.Action != logic.Check || step.Site.Ends == logic.Outside && c.Proved(i) {
				continue
			}
			check := Condition{step.Site.Pos, Check, Proved, step.Site.Condition}
			if index[check] == 0 {
				checks = append(checks, check)
				index[check] = len(checks)
			}
			switch state := &checks[index[check]-1].State; {
			case s.Failure != nil && *s.Failure.Sites[len(s.Failure.Sites)-1] == *step.Site:
				*state = Failed
			case !c.Proved(i):
				*state = Open
			}
		}
	}
	for _, site := range s.Claim.Evident {
		if check := (Condition{site.Pos, Check, Proved, site.Condition}); site.Ends == logic.Failed && index[check] == 0 {
			checks = append(checks, check)
			index[check] = len(checks)
		}
	}
	// A function that writes to no heap has no step for its frame.
	isFrame := func(c Condition) bool { return strings.HasPrefix(c.Text, "modifies ") }
	if notes := s.Claim.Function.Annotations; notes.Framed && !slices.ContainsFunc(checks, isFrame) {
		for _, c := range notes.Modifies {
			checks = append(checks, Condition{c.Pos, Check, Proved, c.String()})
		}
		if notes.Modifies == nil {
			checks = append(checks, Condition{s.Claim.Function.Pos, Check, Proved, "modifies nothing"})
		}
	}
	return checks
}

// invariants lists those that a proof uses and the source does not give. Without a proof it lists all that stand.
func (s *search) invariants(a *attempt) (lines []Condition) {
	var written []*logic.Expr
	for _, hint := range s.Claim.Hints {
		for _, c := range slices.Concat(hint.Pre, hint.Post) {
			written = append(written, normal.Conjuncts(c.Formula)...)
		}
	}
	frames := s.frames(a.proof)
	for _, c := range a.proof.Cuts[1:] {
		add := func(printer *gotext.Printer, kind Kind, keyword string, formulas []*logic.Expr) {
			for ghost, e := range a.guesses.Ghosts(c) {
				printer.Before(ghost, e)
			}
			for _, f := range s.irredundant(formulas) {
				line := Condition{Pos: c.Proc.Pos, Kind: kind, Text: keyword + printer.Text(f)}
				if frame := frames(f); frame != nil && kind == Invariant {
					line.Text = frame.Condition + ", so far"
				}
				if !slices.Contains(written, f) && !slices.Contains(c.Proc.Given, f) && !slices.Contains(lines, line) {
					lines = append(lines, line)
				}
			}
		}
		pre, post := c.Pre(), c.Post()
		if a.needs != nil {
			pre, post = a.needs.Pre[c], a.needs.Post[c]
		}
		if c != c.Entry {
			add(gotext.At(s.Claim, c.Proc), Invariant, "", pre)
			continue
		}
		add(gotext.At(s.Claim, c.Proc), Summary, "requires ", pre)
		add(gotext.AtExit(s.Claim, c.Proc), Summary, "ensures ", post)
	}
	return lines
}

// frames returns a function that finds the modifies, if any, of which a formula is the check. Go has no way to write that formula.
func (s *search) frames(p *hoare.Proof) func(*logic.Expr) *logic.Site {
	forms, sites := normal.New(s.Claim.Builder), map[*logic.Expr]*logic.Site{}
	for _, c := range p.Cuts {
		for _, step := range c.Steps {
			if step.Action == logic.Check && step.Site.Kind == logic.Modifies {
				sites[forms.Of(step.Holds)] = step.Site
			}
		}
	}
	return func(f *logic.Expr) *logic.Site { return sites[forms.Of(f)] }
}

// irredundant leaves out each formula that the solver quickly derives from the rest, the later ones first.
func (s *search) irredundant(formulas []*logic.Expr) []*logic.Expr {
	const steps = 5 * ms
	query, kept := s.context.Query(), slices.Clone(formulas)
	for i, f := range slices.Backward(formulas) {
		rest := slices.Concat(kept[:i], kept[i+1:])
		if result, err := query.Check(s.meter.Sub(steps), append(slices.Clip(rest), f.Not())...); err == nil && result == solver.Unsat {
			kept = rest
		}
	}
	return kept
}

// writes lists, for each write in the function, the annotations that read the heap that it changes. No other can be affected.
func (s *search) writes() (lines []Condition) {
	facts := slices.Clone(s.Claim.Goal.Pre)
	for _, p := range s.Claim.Procs {
		for _, step := range p.Steps {
			if cmp.Or(p.Entry, p) == s.Claim.Goal.Proc && step.Action == logic.Check {
				facts = append(facts, logic.Conjunct{Formula: step.Holds, Site: step.Site})
			}
		}
	}
	kinds := []logic.SiteKind{logic.Requires, logic.Ensures, logic.Invariant, logic.Assert}
	facts = slices.DeleteFunc(facts, func(c logic.Conjunct) bool { return c.Site == nil || !slices.Contains(kinds, c.Site.Kind) })
	if !slices.ContainsFunc(facts, func(c logic.Conjunct) bool { return normal.Has(c.Formula, s.isHeap) }) {
		return nil
	}
	var sites []logic.Site
	affected := map[logic.Site][]string{}
	for _, w := range s.Claim.Writes {
		if !slices.Contains(sites, *w.Site) {
			sites = append(sites, *w.Site)
		}
		for _, fact := range facts {
			if s.reads(fact.Formula, w) && !slices.Contains(affected[*w.Site], fact.Site.Condition) {
				affected[*w.Site] = append(affected[*w.Site], fact.Site.Condition)
			}
		}
	}
	for _, site := range sites {
		text := strings.TrimPrefix(site.Condition, "write: ") + " may change " + cmp.Or(strings.Join(affected[site], "; "), "no annotation")
		lines = append(lines, Condition{Pos: site.Pos, Kind: Write, Text: text})
	}
	return lines
}

func (s *search) isHeap(e *logic.Expr) bool { return s.Claim.About(e).Heap != nil }

// reads reports whether a formula depends on the heap that a write changes.
func (s *search) reads(f *logic.Expr, w golang.Write) bool {
	return normal.Has(f, func(e *logic.Expr) bool { return e == w.Value || s.Claim.About(e).Heap == w.Heap })
}

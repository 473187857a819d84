package finder

import (
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
)

// theoremResult reports a theorem, or an ef or eu property.
func (p *Finder) theoremResult(problem *statement.Problem, found strategy.Outcome) Finding {
	result := findingOf(found.Result)
	result.Reason = found.Reason
	if p.file.Translated() { // which has no way to state a lemma
		found.Stuck = nil
	} else if found.Stuck == nil && found.Reason != "" && problem.System == nil {
		found.Stuck = p.claims[problem.Name].Term
	}
	if at := p.file.Script.Unguarded; at.Line > 0 && found.Reason != "" {
		result.Reason += fmt.Sprintf("\na selector in the assertion at %s may meet the wrong constructor, and no verdict may rest on its value there", at)
	}
	if found.Stuck != nil {
		result.Reason += "\nstuck on this goal; prove it, or assume it, before the claim:\n" + p.directive(p.lemmaName(problem.Name), found.Stuck)
	}
	result.Learned, result.Model = found.Learned, found.Model
	return result
}

// lemmaName returns a name that the file has not taken.
func (p *Finder) lemmaName(claim string) string {
	name := claim + "_lemma"
	for n := 2; p.claims[name].Name != ""; n++ {
		name = fmt.Sprintf("%s_lemma_%d", claim, n)
	}
	return name
}

// directive writes an implication as a theorem that can be pasted into the file.
func (p *Finder) directive(name string, implication term.Term) string {
	style := syntax.Style{Ops: p.file.Ops, Quoted: true, Spaced: true, Names: make([]string, term.Span(implication))}
	uses, count := make([]int, len(style.Names)), 0
	for v := range term.Vars(implication) {
		uses[v]++
	}
	for v := range term.Vars(implication) {
		if uses[v] == 1 {
			style.Names[v] = "_"
		} else if style.Names[v] == "" {
			count++
			style.Names[v] = fmt.Sprintf("X%d", count)
		}
	}
	return ":- " + style.Format(term.New("theorem", term.Atom(name), implication)) + "."
}

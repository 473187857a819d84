package numeric

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// sentence says what is true of every instance of c.Atom, such as "if P is idle or done, then X =< Y".
// It is "" if there is no instance. It does not show the atom, but uses name for its variables.
func (c Conjunct) sentence(name func(term.Var) string) string {
	style := syntax.Style{Quoted: true, Spaced: true, Priority: 699}
	for v := range term.Var(terms.Span(c.parts())) {
		style.Names = append(style.Names, "_")
		if terms.Contains(c.Atom, v) {
			style.Names[v] = name(v)
		}
	}
	var premises []string
	var conclusion string
	for _, choice := range c.Choices {
		premises, conclusion = append(premises, choice.words(style)), Choice{choice.Var, choice.Others, choice.Among}.words(style)
	}
	for _, test := range c.Tests {
		premises, conclusion = append(premises, comparison(style, test, false)), comparison(style, test, true)
	}
	if len(premises) < 2 {
		return conclusion
	}
	return "if " + strings.Join(premises[:len(premises)-1], " and ") + ", then " + conclusion
}

// parts returns the terms of c that a sentence may show.
func (c Conjunct) parts() []term.Term {
	parts := slices.Clone(c.Tests)
	for _, choice := range c.Choices {
		parts = slices.Concat(parts, []term.Term{choice.Var}, choice.Among, choice.Others)
	}
	return parts
}

func (c Choice) words(style syntax.Style) string {
	verb, options, last := " is ", c.Among, " or "
	if slices.Contains(c.Among, term.Term(Other)) || len(c.Others) < len(c.Among) && !slices.Contains(c.Others, term.Term(Other)) {
		verb, options = " is not ", c.Others
	}
	var words []string
	for _, option := range options {
		if option == Number {
			words = append(words, string(Number))
		} else {
			words = append(words, style.Format(option))
		}
	}
	if n := len(words) - 1; n > 0 {
		return style.Format(c.Var) + verb + strings.Join(words[:n], ", ") + last + words[n]
	}
	return style.Format(c.Var) + verb + words[0]
}

// comparison writes a test or its negation, with a constant side on the right.
func comparison(style syntax.Style, test term.Term, negated bool) string {
	c := test.(*term.Compound)
	left, right := strings.ReplaceAll(style.Format(c.Arg(0)), ")mod ", ") mod "), style.Format(c.Arg(1))
	if term.Ground(c.Arg(0)) {
		return right + " " + terms.RelationSign(c.Name(), negated, true) + " " + left
	}
	return left + " " + terms.RelationSign(c.Name(), negated, false) + " " + right
}

// describe writes a line for each pattern, of which show picks the part to be seen. The
// conjuncts that have no premise share that line:
//
//	tank(on, W, _): W >= 1, W =< 10
//	never s(_, critical, _, critical, _)
func (g glossary) describe(conjuncts []Conjunct, show func(atom term.Term) term.Term) (lines []string) {
	for _, group := range grouped(conjuncts) {
		var wanted []term.Term
		for _, c := range group {
			wanted = append(wanted, c.parts()...)
		}
		shown := show(group[0].Atom)
		names := g.names(shown, wanted)
		var sentences []string
		for _, c := range group {
			sentences = append(sentences, c.sentence(func(v term.Var) string { return names[v] }))
		}
		pattern := syntax.Style{Names: names, Quoted: true, Spaced: true}.Format(shown)
		if slices.Contains(sentences, "") {
			lines = append(lines, "never "+pattern)
		} else if terms.IsVar(shown) {
			lines = append(lines, "the state "+pattern+": "+strings.Join(sentences, ", "))
		} else {
			lines = append(lines, pattern+": "+strings.Join(sentences, ", "))
		}
	}
	return lines
}

// maxGroup is the most conjuncts on one line.
const maxGroup = 4

func grouped(conjuncts []Conjunct) (groups [][]Conjunct) {
	plain := func(c Conjunct) bool { return len(c.Choices)+len(c.Tests) < 2 }
	for _, c := range conjuncts {
		at := slices.IndexFunc(groups, func(group []Conjunct) bool {
			return len(group) < maxGroup && plain(c) && plain(group[0]) && term.Equal(c.Atom, group[0].Atom)
		})
		if at < 0 {
			groups = append(groups, []Conjunct{c})
		} else {
			groups[at] = append(groups[at], c)
		}
	}
	return groups
}

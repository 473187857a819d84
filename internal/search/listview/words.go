package listview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// positionNames are for the elements of a facet, in order.
var positionNames = [...]string{"I", "J", "K"}

// describe writes the conjuncts of a claim's invariant, a sentence each:
//
//	Free + count(inside) = K
//	no process is critical while another is critical
//	if a process is waiting(T) and another is waiting(T2), then T \= T2
func (v *view) describe(claim string, conjuncts []numeric.Conjunct) (lines []string) {
	var earlier []string
	for _, line := range v.sentences(conjuncts) {
		if v.said[line] == "" {
			v.said[line] = claim
		}
		if v.said[line] == claim {
			lines = append(lines, line)
		} else {
			earlier = append(earlier, "the invariant of "+v.said[line])
		}
	}
	return distinct(append(lines, earlier...))
}

func distinct(lines []string) (kept []string) {
	for _, line := range lines {
		if !slices.Contains(kept, line) {
			kept = append(kept, line)
		}
	}
	return kept
}

// sentences says a conjunct about two elements of a list only once if it holds in either order.
func (v *view) sentences(conjuncts []numeric.Conjunct) (lines []string) {
	var unordered []string
	for _, c := range conjuncts {
		unordered = append(unordered, v.sentence(c, false))
	}
	for n, c := range conjuncts {
		mirror := v.sentence(v.mirrored(c), false)
		switch {
		case unordered[n] == "":
		case v.ordered && !slices.Contains(unordered, mirror):
			lines = append(lines, v.sentence(c, true))
		case !slices.Contains(lines, mirror):
			lines = append(lines, unordered[n])
		}
	}
	return lines
}

func (v *view) facetOf(atom term.Term) *facet {
	at := slices.IndexFunc(v.facets, func(f *facet) bool { return f.predicate == terms.Functor(atom) })
	if at < 0 {
		return nil
	}
	return v.facets[at]
}

// mirrored exchanges the two elements of a conjunct, if they are of one list.
func (v *view) mirrored(c numeric.Conjunct) numeric.Conjunct {
	f := v.facetOf(c.Atom)
	if f == nil || len(f.lists) != 2 || f.lists[0] != f.lists[1] {
		return c
	}
	old, args := term.Args(c.Atom), term.Args(c.Atom)
	for i, p := range f.parts {
		if p.kind != globalPart && p.index >= 0 {
			p.index = 1 - p.index
			args[i] = old[slices.Index(f.parts, p)]
		}
	}
	c.Atom = term.New(f.predicate.Name, args...)
	return c
}

// A wording has a name for each variable of a conjunct, and for each argument of its atom.
type wording struct {
	*view
	facet    *facet
	names    []string
	subjects []term.Var // a variable for each argument
}

func (v *view) wording(c numeric.Conjunct, ordered bool) *wording {
	w := &wording{view: v, facet: v.facetOf(c.Atom)}
	used, all := slices.Clone(c.Tests), []term.Term{c.Atom}
	for _, choice := range c.Choices {
		used, all = append(used, choice.Var), slices.Concat(all, choice.Among, choice.Others)
	}
	fresh, args, parts := draft.Beyond(all...), term.Args(c.Atom), make(state, term.Span(v.pattern))
	var shown []term.Term
	for i, p := range w.facet.parts {
		subject := args[i]
		if !terms.IsVar(subject) {
			subject, shown = fresh.New(), append(shown, args[i])
		}
		if w.subjects = append(w.subjects, subject.(term.Var)); p.kind == globalPart {
			parts[v.globals[p.index].(term.Var)] = subject
		}
	}
	for i := range parts {
		if parts[i] == nil {
			parts[i] = fresh.New()
		}
	}
	w.names = v.name(term.List(append([]term.Term{parts.Apply(v.pattern)}, shown...)...), slices.Concat(used, parts, []term.Term{fresh.New()}))
	for i, name := range w.names {
		if slices.Contains(positionNames[:len(w.facet.lists)], name) && v.indexed {
			w.names[i] += "0"
		}
	}
	if terms.IsVar(v.pattern) {
		w.names[parts.Apply(v.pattern).(term.Var)] = "State"
	}
	matters := func(i int) bool { return !terms.IsVar(args[i]) || draft.Mentions(args[i], used...) }
	w.nameParts(parts, matters, ordered)
	return w
}

// nameParts names the positions, the elements and the totals.
func (w *wording) nameParts(parts state, matters func(arg int) bool, ordered bool) {
	listName := func(list int) string { return w.names[parts.Apply(w.lists[list]).(term.Var)] }
	numbered, mentioned := make([]bool, len(w.facet.lists)), make([]bool, len(w.facet.lists))
	for i, p := range w.facet.parts {
		if p.kind != globalPart && p.index >= 0 && matters(i) {
			numbered[p.index], mentioned[p.index] = numbered[p.index] || p.kind != elementPart, true
		}
	}
	for i, p := range w.facet.parts {
		switch name := &w.names[w.subjects[i]]; p.kind {
		case positionPart:
			*name = positionNames[p.index]
		case elementPart:
			list, second := w.facet.lists[p.index], false
			for n := range p.index {
				second = second || mentioned[n] && w.facet.lists[n] == list
			}
			*name = w.element(list, listName(list), p.index, numbered[p.index], second, ordered)
		case totalPart:
			var parameter string
			switch p.tally.tie.kind {
			case toPosition:
				parameter = positionNames[p.index]
			case toGlobal:
				parameter = w.names[parts.Apply(w.globals[p.tally.tie.index]).(term.Var)]
			}
			*name = w.total(p, listName(p.tally.list), parameter)
		}
	}
}

func (w *wording) element(list int, listName string, n int, numbered, second, ordered bool) string {
	noun, article, of := "element", "an ", " of "+listName
	if w.processes[list] && slices.Index(w.processes, true) == list && !slices.Contains(w.processes[list+1:], true) {
		noun, article, of = "process", "a ", ""
	}
	switch {
	case numbered && second && ordered:
		return "a later " + noun + " " + positionNames[n] + of
	case numbered:
		return noun + " " + positionNames[n] + of
	case second && ordered:
		return "a later one"
	case second && n == len(positionNames)-1:
		return "a third"
	case second:
		return "another"
	}
	return article + noun + of
}

func (w *wording) total(p part, listName, parameter string) string {
	in := ""
	if len(w.lists) > 1 {
		in = " in " + listName
	}
	switch s := p.weight.Shares[0]; {
	case p.weight == w.Length():
		return "length(" + listName + ")"
	case p.weight == w.others[p.tally.list]:
		return "count(anything else" + in + ")"
	case terms.IsVar(s.Amount):
		sign := "positive "
		if p.weight.Negative {
			sign = "negative "
		}
		return "sum(" + sign + w.name(s.Element, []term.Term{s.Amount})[s.Amount.(term.Var)] + in + ")"
	}
	var kinds []string
	for _, s := range p.weight.Shares {
		kinds = append(kinds, w.share(s, parameter))
	}
	return "count(" + strings.Join(kinds, " or ") + in + ")"
}

// share writes the elements that a count takes in.
func (w *wording) share(s lists.Share, parameter string) string {
	conditions := slices.DeleteFunc(slices.Clone(s.Conditions), func(l term.Term) bool {
		return len(term.Args(l)) == 1 && transform.Given(l) && terms.Functor(l).Name != transform.Not
	})
	style := termStyle(w.name(term.List(append(conditions, s.Element)...), conditions))
	if v, ok := s.Parameter.(term.Var); ok && int(v) < len(style.Names) {
		style.Names[v] = parameter
	}
	var tests []string
	for _, l := range conditions {
		atom, negated := transform.AtomOf(l)
		if comparison, ok := term.As(atom, transform.AtMost, 2); ok && negated {
			l = term.New(">", comparison.Arg(0), comparison.Arg(1))
		}
		tests = append(tests, style.Format(l))
	}
	if tests == nil {
		return style.Format(s.Element)
	}
	return style.Format(s.Element) + " with " + strings.Join(tests, " and ")
}

func termStyle(names []string) syntax.Style {
	return syntax.Style{Names: names, Quoted: true, Spaced: true, Priority: 699}
}

// sentence says what a conjunct rules out, or is "" if that is not about a facet.
func (v *view) sentence(c numeric.Conjunct, ordered bool) string {
	if v.facetOf(c.Atom) == nil {
		return ""
	}
	w, args := v.wording(c, ordered), term.Args(c.Atom)
	var onElements, others []numeric.Choice
	whole := []term.Term{c.Atom}
	for i, p := range w.facet.parts {
		choice := numeric.Choice{Var: w.subjects[i], Among: []term.Term{args[i]}, Others: []term.Term{numeric.Other}}
		own := slices.IndexFunc(c.Choices, func(choice numeric.Choice) bool { return choice.Var == args[i] })
		switch whole = append(whole, w.subjects[i]); {
		case own >= 0:
			choice = c.Choices[own]
		case terms.IsVar(args[i]):
			continue
		}
		if p.kind == elementPart {
			onElements = append(onElements, choice)
		} else {
			others = append(others, choice)
		}
	}
	for _, choice := range c.Choices {
		if !slices.Contains(w.subjects, choice.Var) {
			others = append(others, choice)
		}
	}
	say := func(choices []numeric.Choice, tests []term.Term) string {
		return numeric.Conjunct{Atom: term.List(whole...), Choices: choices, Tests: tests}.Sentence(func(x term.Var) string { return w.names[x] })
	}
	if len(others)+len(c.Tests) > 0 {
		return say(append(onElements, others...), c.Tests)
	}
	var phrases []string
	for _, choice := range onElements {
		phrases = append(phrases, say([]numeric.Choice{{Var: choice.Var, Among: choice.Others, Others: choice.Among}}, nil))
	}
	if phrases == nil {
		return fmt.Sprintf("there are never so many elements as %d", len(w.facet.lists))
	}
	_, first, _ := strings.Cut(phrases[0], " ")
	return strings.Join(append([]string{"no " + first}, phrases[1:]...), " while ")
}

// instance writes a ground atom of a facet, leaving out the counts that are zero.
func (v *view) instance(atom term.Term) string {
	w := v.wording(numeric.Conjunct{Atom: atom}, v.ordered)
	var phrases []string
	for i, p := range w.facet.parts {
		value := term.Args(atom)[i]
		if p.kind == positionPart || terms.IsVar(value) || p.kind == totalPart && value == term.Int(0) {
			continue
		}
		if p.kind == elementPart && v.indexed {
			w.names[w.subjects[i]] = strings.Replace(w.names[w.subjects[i]], positionNames[p.index], syntax.Format(term.Args(atom)[i-1]), 1)
		}
		phrases = append(phrases, w.names[w.subjects[i]]+" is "+termStyle(w.names).Format(value))
	}
	if phrases == nil {
		return "every count is 0"
	}
	return strings.Join(phrases, ", ")
}

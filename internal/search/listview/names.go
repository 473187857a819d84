package listview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// nameOf returns the name that the text suggests for a variable of t: a word rather than a letter, and then
// the commonest. It passes over those that are reserved, and numbers one that is taken.
func (m *model) nameOf(x, t term.Term, reserved, taken []string) string {
	uses := slices.DeleteFunc(m.suggest(x.(term.Var), t), func(name string) bool { return slices.Contains(reserved, name) })
	counts, stem := map[string]int{}, ""
	rank := func(name string) int { return min(len(name), 2)*len(uses) + counts[name] }
	for _, name := range uses {
		counts[name]++
		if rank(name) > rank(stem) {
			stem = name
		}
	}
	stem = cmp.Or(stem, "N")
	name := stem
	for n := 2; slices.Contains(reserved, name) || slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

// partNames returns a name for each variable of the shape.
func (m *model) partNames() (names []string) {
	if terms.IsVar(m.pattern) {
		return []string{"the state"}
	}
	for _, x := range new(draft.Vars).Many(term.Span(m.pattern)) {
		names = append(names, m.nameOf(x, m.pattern, names, nil))
	}
	return names
}

// A wording has the names for one sentence.
type wording struct {
	*view
	partNames []string // of the variables of the shape
	names     []string // of the sentence's variables; _ if they have none
	reserved  []string
	positions [len(positionNames)]string // of the elements of the facet
}

func (v *view) wording(whole term.Term) *wording {
	names := v.partNames()
	return &wording{view: v, partNames: names, names: slices.Repeat([]string{"_"}, term.Span(whole)), reserved: slices.Clone(names)}
}

func (w *wording) partName(part term.Term) string { return w.partNames[part.(term.Var)] }

// nameFields names the variables of a pattern that occur more than once in a whole.
func (w *wording) nameFields(pattern, whole term.Term) {
	for _, x := range terms.Variables(pattern) {
		if name := &w.names[x.(term.Var)]; *name == "_" && occurrences(x, whole) > 1 {
			*name = w.nameOf(x, pattern, w.reserved, w.names)
		}
	}
}

// write writes a pattern, with each choice as a|b or as not a|b.
func (w *wording) write(pattern term.Term) string {
	style := syntax.Style{Names: slices.Clone(w.names), Quoted: true, Spaced: true, Priority: 699}
	var hide func(t term.Term, bracket string) term.Term
	hide = func(t term.Term, bracket string) term.Term {
		args := term.Args(t)
		if terms.Functor(t).Name == oneOf {
			style.Names = append(style.Names, fmt.Sprintf(bracket, w.choice(t, "|")))
			return term.Var(len(style.Names) - 1)
		}
		if args == nil {
			return t
		}
		bracket = "%s"
		if first, _ := utf8.DecodeRuneInString(string(terms.Functor(t).Name)); !unicode.IsLetter(first) { // an operator
			bracket = "(%s)"
		}
		for i := range args {
			args[i] = hide(args[i], bracket)
		}
		return term.New(terms.Functor(t).Name, args...)
	}
	shown := hide(pattern, "%s")
	return style.Format(shown)
}

// choice writes the options of a pattern with a separator.
func (w *wording) choice(pattern term.Term, or string) string {
	among, others := options(pattern)
	prefix := ""
	if slices.Contains(among, term.Term(numeric.Other)) || len(among) > 2*len(others)+1 && !slices.Contains(others, term.Term(numeric.Other)) {
		among, prefix = others, "not "
	}
	var words []string
	for _, option := range among {
		switch {
		case option == numeric.Number:
			words = append(words, string(numeric.Number))
		case terms.Functor(pattern).Name == oneOf:
			words = append(words, syntax.Style{Names: []string{"_"}, Quoted: true, Spaced: true, Priority: 699}.Format(blank(option)))
		default:
			words = append(words, w.write(option))
		}
	}
	return prefix + strings.Join(words, or)
}

// expression writes a sum with spaces.
func (w *wording) expression(e term.Term) string {
	if p := terms.Functor(e); p.Arity == 2 && (p.Name == "+" || p.Name == "-") {
		return fmt.Sprint(w.expression(term.Args(e)[0]), " ", string(p.Name), " ", w.expression(term.Args(e)[1]))
	}
	return w.write(e)
}

// isTheProcesses reports whether a list is the only one that has elements from the start.
func (m *model) isTheProcesses(list int) bool {
	return slices.Index(m.processes, true) == list && !slices.Contains(m.processes[list+1:], true)
}

// beside names the element of another list at a watched position.
func (w *wording) beside(p part) string {
	return "element " + w.positions[p.index] + " of " + w.partName(w.lists[p.list])
}

// total names the sum of a weight over a list.
func (w *wording) total(p part) string {
	list, in := p.tally.list, ""
	if !w.isTheProcesses(list) {
		in = " in " + w.partName(w.lists[list])
	}
	switch s := p.weight.Shares[0]; {
	case p.weight == w.Length() && terms.IsVar(w.pattern):
		return "the number of processes"
	case p.weight == w.Length():
		return "length(" + w.partName(w.lists[list]) + ")"
	case p.weight.Leftover:
		return "count(anything else" + in + ")"
	case terms.IsVar(s.Amount):
		field := w.partName(w.lists[list])
		if !terms.IsVar(s.Element) {
			field = w.nameOf(s.Amount, s.Element, w.partNames, nil) + in
		}
		return "sum(" + w.sign(p) + field + ")"
	}
	return "count(" + w.counted(p) + in + ")"
}

// sign says which amounts a sum takes in, unless the samples have no others.
func (w *wording) sign(p part) string {
	if p.weight.Negative {
		return "negative "
	}
	s := p.weight.Shares[0]
	negative := w.Sums(lists.FieldOf(s.Amount, s.Element))[1]
	for _, sample := range w.samples {
		if items, _ := term.Items(sample.Apply(w.lists[p.tally.list])); w.Total(negative, items, lists.NoParameter) != term.Int(0) {
			return "positive "
		}
	}
	return ""
}

// counted writes the elements that a count takes in.
func (w *wording) counted(p part) string {
	var kinds []string
	for _, s := range p.weight.Shares {
		conditions := slices.DeleteFunc(slices.Clone(s.Conditions), func(l term.Term) bool {
			return terms.Functor(l).Name == w.numbers || terms.Functor(l).Name == transform.Integer
		})
		whole := term.List(append(conditions, s.Element)...)
		inner := w.wording(whole)
		inner.reserved = w.reserved
		if x, ok := s.Parameter.(term.Var); ok && int(x) < len(inner.names) {
			inner.names[x] = w.parameter(p)
		}
		inner.nameFields(s.Element, whole)
		text, joint := inner.write(s.Element), " with "
		for _, l := range conditions {
			text, joint = text+joint+inner.condition(l), " and "
		}
		kinds = append(kinds, text)
	}
	return strings.Join(kinds, " or ")
}

func (w *wording) parameter(p part) string {
	if p.tally.tie.kind == toGlobal {
		return w.partName(w.globals[p.tally.tie.index])
	}
	return w.positions[p.index]
}

// condition writes a literal of the kernel.
func (w *wording) condition(literal term.Term) string {
	atom, negated := transform.AtomOf(literal)
	if terms.RelationSign(terms.Functor(atom).Name, false, false) != "" {
		return w.comparison(atom, negated)
	}
	return w.write(literal)
}

// comparison writes a test or its negation. The simpler side is on the right.
func (w *wording) comparison(test term.Term, negated bool) string {
	a, b := term.Args(test)[0], term.Args(test)[1]
	swapped := len(terms.Variables(a)) < len(terms.Variables(b))
	if swapped {
		a, b = b, a
	}
	relation := terms.RelationSign(terms.Functor(test).Name, negated, swapped)
	if n, whole := b.(term.Int); whole && w.numbers == transform.Integer { // X > -1 says less than X >= 0
		switch {
		case relation == ">" && n < 0:
			relation, b = ">=", n+1
		case relation == "<" && n > 0:
			relation, b = "=<", n-1
		}
	}
	return w.expression(a) + " " + relation + " " + w.expression(b)
}

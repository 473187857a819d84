package listview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/internal/terms"
)

// describe writes the conjuncts of a claim's invariant, a sentence each:
//
//	Free + count(inside) = K
//	no two processes are waiting(Ticket) with the same Ticket
//	if a process is waiting(Ticket), then Ticket < Next
func (v *view) describe(claim string, conjuncts []numeric.Conjunct) (lines []string) {
	var earlier []string
	for _, b := range v.bans(conjuncts) {
		line := v.sentence(b)
		if v.said[line] == "" {
			v.said[line] = claim
		}
		switch {
		case line == "":
		case v.said[line] == claim:
			lines = append(lines, line)
		default:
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

// A phrase is a condition, as it is and denied.
type phrase struct{ holds, fails string }

// A mention is an element that a sentence speaks of.
type mention struct {
	list     int
	position string // "" if it does not matter
	pattern  term.Term
}

// sentence says what a ban rules out, or is "" if that is only that the elements are of the known kinds.
func (v *view) sentence(b ban) string {
	w, mentions := v.introduce(b)
	var conditions []phrase
	for i, p := range b.parts {
		if p.kind == globalPart && !terms.IsVar(b.args[i]) && v.matters(b, i) {
			conditions = append(conditions, w.is(w.partName(v.globals[p.index]), b.args[i]))
		} else if p.kind == besidePart && !terms.IsVar(b.args[i]) {
			conditions = append(conditions, w.is(w.beside(p), b.args[i]))
		} else if p.kind == totalPart && !terms.IsVar(b.args[i]) {
			conditions = append(conditions, w.is(w.total(p), b.args[i]))
		} else if p.kind == totalPart && p.weight.Leftover && len(b.tests) == 1 && len(terms.Variables(b.tests...)) == 1 && v.matters(b, i) {
			return ""
		}
	}
	for _, test := range b.tests {
		conditions = append(conditions, w.test(b, test))
	}
	var premises []string
	var every string
	for n, m := range mentions {
		if !terms.IsVar(m.pattern) || w.names[m.pattern.(term.Var)] != "_" {
			premises = append(premises, w.subject(mentions[:n], m, !b.anyOrder)+" is "+w.choice(m.pattern, " or "))
		} else {
			every += "for every " + strings.TrimPrefix(w.subject(mentions[:n], m, !b.anyOrder), "a ") + ", "
		}
	}
	if v.needsCompany(b) {
		premises = append(premises, w.company(b))
	} else if len(conditions) == 0 && len(premises) == len(mentions) && premises != nil {
		return w.exclusion(b, mentions, premises)
	}
	if len(conditions) == 0 {
		return every + "it is never so that " + cmp.Or(strings.Join(premises, " and "), w.company(b))
	}
	last := len(conditions) - 1
	for _, c := range conditions[:last] {
		premises = append(premises, c.holds)
	}
	if premises == nil {
		return every + conditions[last].fails
	}
	return every + "if " + strings.Join(premises, " and ") + ", then " + conditions[last].fails
}

// introduce names the variables of a ban, and returns the elements that it mentions.
func (v *view) introduce(b ban) (w *wording, mentions []mention) {
	whole := b.whole()
	w = v.wording(whole)
	for n, list := range b.lists {
		if !v.mentions(b, n) {
			continue
		}
		m := mention{list: list}
		for i, p := range b.parts {
			switch {
			case p.kind == globalPart || p.index != n:
			case p.kind == elementPart:
				m.pattern = b.args[i]
				if !v.matters(b, i) {
					m.pattern, w.names = term.Var(len(w.names)), append(w.names, "_")
				}
			case v.matters(b, i):
				m.position = positionNames[len(mentions)]
			}
		}
		w.positions[n], w.reserved, mentions = m.position, append(w.reserved, m.position), append(mentions, m)
	}
	for i, p := range b.parts {
		x, ok := b.args[i].(term.Var)
		switch {
		case !ok || !v.matters(b, i):
		case p.kind == globalPart:
			w.names[x] = w.partName(v.globals[p.index])
		case p.kind == positionPart:
			w.names[x] = w.positions[p.index]
		case p.kind == besidePart:
			w.names[x] = w.beside(p)
		case p.kind == totalPart:
			w.names[x] = w.total(p)
		}
	}
	for _, pattern := range b.args {
		w.nameFields(pattern, whole)
	}
	return w, mentions
}

// subject names an element, after some others have been.
func (w *wording) subject(earlier []mention, m mention, ordered bool) string {
	noun, article, of := "element", "an ", " of "+w.partName(w.lists[m.list])
	if w.isTheProcesses(m.list) {
		noun, article, of = "process", "a ", ""
	}
	alike := len(slices.DeleteFunc(slices.Clone(earlier), func(other mention) bool { return other.list != m.list }))
	switch {
	case m.position != "" && alike > 0 && ordered:
		return "a later " + noun + " " + m.position + of
	case m.position != "":
		return noun + " " + m.position + of
	case alike > 0 && ordered:
		return "a later one"
	case alike > 0:
		return [...]string{1: "another", 2: "a third"}[alike]
	}
	return article + noun + of
}

// company says that the lists have as many elements as a ban is about.
func (w *wording) company(b ban) string {
	var phrases []string
	for _, list := range slices.Compact(slices.Clone(b.lists)) {
		n := len(slices.DeleteFunc(slices.Clone(b.lists), func(other int) bool { return other != list }))
		phrases = append(phrases, w.partName(w.lists[list])+[...]string{1: " is not empty", 2: " has two elements or more", 3: " has three elements or more"}[n])
	}
	return strings.Join(phrases, " and ")
}

// exclusion says that some elements are never so together.
func (w *wording) exclusion(b ban, mentions []mention, premises []string) string {
	alike := func(a, b mention) bool {
		return a.list == b.list && a.position+b.position == "" && w.write(a.pattern) == w.write(b.pattern)
	}
	if first := mentions[0]; len(mentions) == 2 && alike(first, mentions[1]) {
		line := "no two elements of " + w.partName(w.lists[first.list])
		if w.isTheProcesses(first.list) {
			line = "no two processes"
		}
		line, joint := line+" are "+w.choice(first.pattern, " or "), " with the same "
		for _, x := range terms.Variables(first.pattern) {
			if name := w.names[x.(term.Var)]; name != "_" && !slices.Contains(b.args, x) {
				line, joint = line+joint+name, " and "
			}
		}
		return line
	}
	first := strings.TrimPrefix(strings.TrimPrefix(premises[0], "an "), "a ")
	if head, rest, negated := strings.Cut(first, " is not "); negated && len(premises) == 1 {
		return "every " + head + " is " + rest
	}
	if len(premises) == 1 {
		return "no " + first
	}
	return "no " + first + " while " + strings.Join(premises[1:], " and ")
}

// is says that a part of the state matches a pattern.
func (w *wording) is(name string, pattern term.Term) phrase {
	among, others := options(pattern)
	fails := "not " + w.choice(pattern, " or ")
	if terms.Functor(pattern).Name == oneOf {
		fails = w.choice(choiceOf(others, among), " or ")
	}
	return phrase{name + " is " + w.choice(pattern, " or "), name + " is " + fails}
}

// test writes a comparison, or what it means if it only asks whether a total is zero.
func (w *wording) test(b ban, test term.Term) phrase {
	plain := phrase{w.comparison(test, false), w.comparison(test, true)}
	vars := terms.Variables(test)
	at := slices.IndexFunc(b.args, func(arg term.Term) bool { return len(vars) == 1 && arg == vars[0] })
	if at < 0 || b.parts[at].kind != totalPart {
		return plain
	}
	p, sign := b.parts[at], term.Int(1)
	if p.weight.Negative {
		sign = -1
	}
	holdsOf := func(n term.Int) bool {
		return passes([]term.Term{test}, slices.Repeat(term.Subst{sign * n}, term.Span(test)))
	}
	const large = 1 << 40
	if holdsOf(0) == holdsOf(1) || holdsOf(1) != holdsOf(2) || holdsOf(1) != holdsOf(large) {
		return plain
	}
	some, ok := w.presence(p)
	switch {
	case !ok:
		return plain
	case holdsOf(0):
		return phrase{some.fails, some.holds}
	}
	return some
}

// presence says that some element adds to a total.
func (w *wording) presence(p part) (phrase, bool) {
	list, s := w.partName(w.lists[p.tally.list]), p.weight.Shares[0]
	switch {
	case p.weight == w.Length():
		return phrase{list + " is not empty", list + " is empty"}, true
	case p.weight.Negative && terms.IsVar(s.Element):
		return phrase{"some element of " + list + " is negative", "no element of " + list + " is negative"}, true
	case p.weight.Negative:
		field := w.nameOf(s.Amount, s.Element, w.partNames, nil)
		return phrase{"some " + field + " is negative", "no " + field + " is negative"}, true
	case terms.IsVar(s.Amount) || p.weight.Leftover:
		return phrase{}, false
	case w.isTheProcesses(p.tally.list):
		return phrase{"some process is " + w.counted(p), "no process is " + w.counted(p)}, true
	}
	return phrase{w.counted(p) + " is in " + list, w.counted(p) + " is not in " + list}, true
}

// instance writes a ground atom of a facet, leaving out the totals that are zero.
func (v *view) instance(atom term.Term) string {
	f, w, args := v.facetOf(atom), v.wording(atom), term.Args(atom)
	var phrases []string
	var earlier []mention
	for i, p := range f.parts {
		switch {
		case p.kind == positionPart:
			w.positions[p.index] = syntax.Format(args[i])
		case terms.IsVar(args[i]):
		case p.kind == globalPart:
			phrases = append(phrases, w.partName(v.globals[p.index])+" is "+w.write(args[i]))
		case p.kind == elementPart:
			m := mention{list: f.lists[p.index], position: w.positions[p.index]}
			phrases, earlier = append(phrases, w.subject(earlier, m, v.ordered && !v.indexed)+" is "+w.write(args[i])), append(earlier, m)
		case p.kind == besidePart:
			phrases = append(phrases, w.beside(p)+" is "+w.write(args[i]))
		case args[i] != term.Int(0):
			phrases = append(phrases, w.total(p)+" is "+w.write(args[i]))
		}
	}
	if phrases == nil {
		return "every count is 0"
	}
	return strings.Join(phrases, ", ")
}

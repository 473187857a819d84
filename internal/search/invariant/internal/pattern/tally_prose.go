package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// describe writes a pattern that has this tally.
func (t *tally) describe(p *Pattern) string {
	relation := "more"
	if t.fewer {
		relation = "fewer"
	}
	state := "_"
	if p.restricts() {
		state = p.letter()
	}
	return fmt.Sprintf("%s with %s than %d of %s", state, relation, t.limit, t.members())
}

// members writes the class: elements if they are of lists, and otherwise nodes.
func (t *tally) members() string {
	var choices []string
	for _, letter := range t.class {
		if isList(letter.typ) && t.ofOneType() {
			choices = append(choices, letter.head().String())
		} else {
			choices = append(choices, letter.letter())
		}
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return "{" + strings.Join(choices, "|") + "}"
}

func (t *tally) ofOneType() bool {
	return !slices.ContainsFunc(t.class, func(letter *Pattern) bool { return letter.typ != t.class[0].typ })
}

// head returns what a letter over a list asks of the element.
func (p *Pattern) head() *Pattern { return p.arg(slices.IndexFunc(p.typ.Constructors, isCons), 0) }

// describeTallies says what the patterns leave possible, a sentence for each. An upper
// and a lower bound that meet make one sentence.
func (v *Vocabulary) describeTallies(patterns []*Pattern) (lines []string) {
	type statement struct {
		subject, conditions string
		limit               int
	}
	type sides struct{ upper, lower bool }
	var statements []statement
	said, rank := map[statement]sides{}, map[string]int{}
	class := map[statement]string{}
	for _, p := range patterns {
		conditions, named := v.conditions(p, "", " is ", nil)
		if !p.restricts() {
			conditions = nil
		} else if !named {
			conditions = []string{"the state is " + p.letter()}
		}
		s := statement{v.counted(p, p.tally.limit <= 1), strings.Join(conditions, " and "), p.tally.limit}
		known, old := said[s]
		if !old {
			statements, class[s] = append(statements, s), v.counted(p, true)
		}
		if rank[class[s]] == 0 {
			rank[class[s]] = len(rank) + 1
		}
		said[s] = sides{known.upper || !p.tally.fewer, known.lower || p.tally.fewer}
	}
	slices.SortStableFunc(statements, func(a, b statement) int {
		return cmp.Or(rank[class[a]]-rank[class[b]], a.limit-b.limit)
	})
	for _, s := range statements {
		amount := map[sides]string{{true, false}: "at most", {false, true}: "at least", {true, true}: "exactly"}[said[s]]
		line := fmt.Sprintf("%s %d %s", amount, s.limit, s.subject)
		if s.limit == 0 {
			line = "no " + s.subject
		}
		if s.conditions != "" {
			line += ", while " + s.conditions
		}
		lines = append(lines, line)
	}
	return lines
}

// counted names one or several of the cells that p's tally counts.
func (v *Vocabulary) counted(p *Pattern, singular bool) string {
	var parts []string
	for i, letter := range p.tally.class {
		one, several, which := "node", "nodes", "like "+letter.letter()
		if isList(letter.typ) {
			name, _ := v.nameOf(letter.typ, p.typ, "")
			one, several = nouns(name)
			if lists(p.typ) > 1 {
				name = cmp.Or(name, "list "+fmt.Sprint(1+slices.Index(listsOf(nil, p.typ), letter.typ)))
				one, several = "element of "+name, "elements of "+name
			}
			which = v.element(letter.head())
		}
		switch {
		case i > 0 && letter.typ == p.tally.class[i-1].typ:
			parts = append(parts, which)
		case singular:
			parts = append(parts, one+" "+which)
		default:
			parts = append(parts, several+" "+which)
		}
	}
	return strings.Join(parts, " or ")
}

// nameOf returns the name of the field of t that has the type part, given t's own name.
func (v *Vocabulary) nameOf(part, t *shape.Type, name string) (_ string, found bool) {
	if t.Recursive() {
		return name, t == part
	}
	for _, c := range t.Constructors {
		for i, arg := range c.Args {
			if name, found := v.nameOf(part, arg, v.name(c.Head, i)); found {
				return name, true
			}
		}
	}
	return "", false
}

// listsOf appends the types of t's outermost lists and trees, from the left.
func listsOf(found []*shape.Type, t *shape.Type) []*shape.Type {
	if t.Recursive() && !t.Number {
		return append(found, t)
	}
	for i := 0; !t.Number && i < len(t.Constructors); i++ {
		for _, arg := range t.Constructors[i].Args {
			found = listsOf(found, arg)
		}
	}
	return found
}

package pattern

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// Describe says that no state matches any of the patterns, a sentence a line. It
// leaves out a pattern that another includes, and makes one sentence of those
// that differ only in the order of their elements.
func (v *Vocabulary) Describe(m *budget.Meter, patterns []*Pattern) (lines []string, err error) {
	tallies := slices.DeleteFunc(slices.Clone(patterns), func(p *Pattern) bool { return p.tally == nil })
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(p *Pattern) bool { return p.tally != nil })
	for i := len(patterns) - 1; i >= 0; i-- {
		if err := m.Spend(len(patterns)); err != nil {
			return nil, err
		}
		if p := patterns[i]; slices.ContainsFunc(patterns, func(q *Pattern) bool { return q != p && q.includes(p) }) {
			patterns = slices.Delete(patterns, i, i+1)
		}
	}
	sentences := make([]*sentence, len(patterns))
	orders := map[string]int{} // how many have been seen, by the sentence in any order
	for i, p := range patterns {
		if err := m.Spend(len(patterns)); err != nil {
			return nil, err
		}
		sentences[i] = v.sentence(p)
		if sentences[i] != nil {
			orders[sentences[i].key()]++
		}
	}
	said := map[string]bool{}
	for i, s := range sentences {
		switch {
		case s == nil:
			lines = append(lines, "never "+patterns[i].String())
		case orders[s.key()] < s.orders():
			lines = append(lines, s.text(true))
		case !said[s.key()]:
			lines, said[s.key()] = append(lines, s.text(false)), true
		}
	}
	return append(lines, v.describeTallies(tallies)...), nil
}

// A sentence forbids some elements of one list, while the rest of the state meets
// some conditions.
type sentence struct {
	list       string // its name, if any
	shared     bool   // the state has other lists, so the sentence must say which it means
	at         *Pattern
	elements   []string
	conditions []string
}

// sentence returns nil if p is clearer in its own notation.
func (v *Vocabulary) sentence(p *Pattern) *sentence {
	s := new(sentence)
	if p.count != nil || !s.findList(v, p, "") {
		return nil
	}
	if s.at != nil && lists(p.typ) > 1 {
		if s.list == "" {
			return nil
		}
		s.shared = true
	}
	conditions, named := v.conditions(p, "", " is ", s.at)
	s.conditions = conditions
	if !named {
		if s.at == nil {
			return nil
		}
		s.conditions = []string{"the state is " + p.without(s.at).String()}
	}
	for at := s.at; at != nil; {
		cons := slices.IndexFunc(at.typ.Constructors, isCons)
		if at.kind != seek || at.restricts() {
			return nil
		}
		s.elements, at = append(s.elements, v.element(at.target.arg(cons, 0))), at.target.arg(cons, 1)
	}
	return s
}

// lists returns how many lists and trees one value of t may hold side by side.
func lists(t *shape.Type) (most int) {
	if t.Recursive() && !t.Number {
		return 1
	} else if t.Recursive() {
		return 0
	}
	for _, c := range t.Constructors {
		n := 0
		for _, arg := range c.Args {
			n += lists(arg)
		}
		most = max(most, n)
	}
	return most
}

// findList notes the list that p restricts, and fails if there are several.
func (s *sentence) findList(v *Vocabulary, p *Pattern, name string) bool {
	switch {
	case p == nil || p.typ.Number:
		return true
	case p.typ.Recursive():
		first := s.at == nil
		s.at, s.list = p, name
		return first && isList(p.typ)
	}
	for c, args := range p.args {
		for i, arg := range args {
			if !s.findList(v, arg, v.name(p.typ.Constructors[c].Head, i)) {
				return false
			}
		}
	}
	return true
}

// without returns p with no restriction in place of part.
func (p *Pattern) without(part *Pattern) *Pattern {
	if p == nil || p == part {
		return nil
	}
	q := *p
	q.args = make([][]*Pattern, len(p.args))
	for c, args := range p.args {
		for _, arg := range args {
			q.args[c] = append(q.args[c], arg.without(part))
		}
	}
	return &q
}

// conditions returns what p asks of each field but skip, and whether all have names.
func (v *Vocabulary) conditions(p *Pattern, name, verb string, skip *Pattern) (found []string, named bool) {
	if p == nil || p == skip {
		return nil, true
	}
	if len(p.typ.Constructors) > 1 || p.typ.Recursive() {
		return []string{name + verb + p.choices()}, name != ""
	}
	for i, arg := range p.args[0] {
		some, named := v.conditions(arg, v.name(p.typ.Constructors[0].Head, i), verb, skip)
		if !named {
			return nil, false
		}
		found = append(found, some...)
	}
	return found, true
}

// choices writes the values of a field.
func (p *Pattern) choices() string {
	var in, out []string
	for c, constructor := range p.typ.Constructors {
		if p.typ.Recursive() || slices.ContainsFunc(p.args[c], func(arg *Pattern) bool { return arg != nil }) {
			return p.String()
		}
		style := syntax.Style{Names: slices.Repeat([]string{"_"}, len(constructor.Args)), Quoted: true, Spaced: true}
		text := style.Format(constructor.Head)
		if p.allows(c) {
			in = append(in, text)
		} else {
			out = append(out, text)
		}
	}
	if len(in) > 2 && len(out) == 1 {
		return "other than " + out[0]
	}
	return strings.Join(in, " or ")
}

func (v *Vocabulary) element(p *Pattern) string {
	if p == nil {
		return "in any state"
	}
	if fields, named := v.conditions(p, "", " ", nil); named {
		return "with " + strings.Join(fields, " and ")
	}
	return "in state " + p.choices()
}

func (s *sentence) key() string {
	var list *shape.Type
	if s.at != nil {
		list = s.at.typ
	}
	return fmt.Sprintf("%p %q %q %q", list, s.list, slices.Sorted(slices.Values(s.elements)), s.conditions)
}

// orders returns in how many different orders the elements can stand.
func (s *sentence) orders() int {
	n, seen := 1, map[string]int{}
	for i, e := range s.elements {
		seen[e]++
		n = n * (i + 1) / seen[e]
	}
	return n
}

func (s *sentence) text(ordered bool) string {
	one, several := nouns(s.list)
	if s.shared {
		one, several = "element of "+s.list, "elements of "+s.list
	}
	conditions := strings.Join(s.conditions, " and ")
	n := len(s.elements)
	if n == 0 {
		return "never " + conditions
	}
	if conditions != "" {
		conditions = ", while " + conditions
	}
	if n == 1 || ordered {
		return "no " + one + " " + strings.Join(s.elements, " before one ") + conditions
	}
	number := strconv.Itoa(n)
	if words := []string{2: "two", 3: "three", 4: "four"}; n < len(words) {
		number = words[n]
	}
	if s.orders() == 1 {
		return "no " + number + " " + several + " " + s.elements[0] + conditions
	}
	return "no " + number + " " + several + ", one " + strings.Join(s.elements, " and one ") + conditions
}

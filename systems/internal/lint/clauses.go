package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/style"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform/statement"
)

// clauseSlips returns the doubts about clauses, by the predicate whose answers they bear on.
func (t *Text) clauseSlips() map[term.Functor][]Warning {
	slips := map[term.Functor][]Warning{}
	var allowed style.Allowed
	var previous term.Functor
	mayScatter := map[term.Functor]bool{}
	used := sync.OnceValue(func() map[term.Functor]bool { return t.used(t.file.Fair...) })
	stray := func(p, meant term.Functor) {
		if len(t.clauses[p]) == 1 && alike(p, meant) && !slices.Contains(system, p) && !t.called(p) && !used()[p] && used()[meant] {
			slips[meant] = append(slips[meant], Warning{Pos: t.clauses[p][0].Pos, Message: fmt.Sprintf("nothing calls %s: did you mean %s?", indicator(p), indicator(meant))})
		}
	}
	for i, c := range t.file.Clauses {
		if d, ok := term.As(c.Term, ":-", 1); ok {
			for g := range written.Goals(d.Arg(0)) {
				switch functor(g) {
				case term.Functor{Name: "style_check", Arity: 1}:
					allowed.Set(term.Args(g)[0])
				case term.Functor{Name: "discontiguous", Arity: 1}, term.Functor{Name: "multifile", Arity: 1}, term.Functor{Name: "dynamic", Arity: 1}:
					for _, p := range written.Declared(term.Args(g)[0], true) {
						mayScatter[p] = true
					}
				}
			}
			continue
		}
		p := written.Predicate(c)
		if message := style.Singletons(c); message != "" && !allowed.Singletons {
			slips[p] = append(slips[p], Warning{Pos: c.Pos, Message: message})
		}
		if p == previous {
			continue
		}
		if first := t.clauses[p][0]; first != &t.file.Clauses[i] && first.Pos.File == c.Pos.File && !mayScatter[p] && !allowed.Scattered {
			slips[p], mayScatter[p] = append(slips[p], Warning{Pos: c.Pos, Message: style.Scattered(indicator(p), first.Pos.Line)}), true
		}
		stray(p, previous)
		stray(previous, p)
		previous = p
	}
	t.misspeltInStatePredicates(slips)
	return slips
}

// alike reports whether one functor may be a slip for another: in its name, or in the number of its arguments.
func alike(f, meant term.Functor) bool {
	if f.Name == meant.Name {
		return f.Arity != meant.Arity && min(f.Arity, meant.Arity) > 0 && strings.ContainsFunc(string(f.Name), unicode.IsLetter)
	}
	return f.Arity == meant.Arity && misspelt(string(f.Name), string(meant.Name))
}

// misspelt reports whether two names differ by one slip of the hand. Short names, and
// those that differ in a number or in a letter that stands alone, differ on purpose.
func misspelt(name, meant string) bool {
	stem := func(s string) string {
		words := strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
		return strings.Join(slices.DeleteFunc(words, func(w string) bool { return len(w) == 1 }), "_")
	}
	if max(len(name), len(meant)) < 4 || max(len(name)-len(meant), len(meant)-len(name)) > 1 || stem(name) == stem(meant) {
		return false
	}
	a, b := []rune(name), []rune(meant)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// maxVocabulary bounds the functors of a system that are searched for the one that was meant.
const maxVocabulary = 2000

// smallVocabulary is [Text.vocabulary], but empty if that is too large to search.
func (t *Text) smallVocabulary(predicates map[term.Functor]bool) map[term.Functor]int {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(predicates)), t.isData) {
		if counts := t.vocabulary(predicates); len(counts) <= maxVocabulary {
			return counts
		}
	}
	return map[term.Functor]int{}
}

// meant returns a functor of the system's clauses for which f, which they lack, may be a slip.
func (t *Text) meant(f term.Functor) (meant term.Functor, ok bool) {
	if t.ofStates == nil {
		t.ofStates = t.smallVocabulary(reach(system, t.callees))
	}
	if t.ofStates[f] > 0 || t.arities[f.Name] != nil {
		return meant, false
	}
	for known := range t.ofStates {
		if alike(f, known) && (!ok || term.Compare(known.Indicator(), meant.Indicator()) < 0) {
			meant, ok = known, true
		}
	}
	return meant, ok
}

func misspelling(at syntax.Pos, f, meant term.Functor) Warning {
	name := indicator
	if f.Arity == 0 {
		name = func(f term.Functor) string { return syntax.Format(f.Name) }
	}
	return Warning{Pos: at, Message: fmt.Sprintf("neither init nor trans mentions %s: did you mean %s?", name(f), name(meant))}
}

// misspeltInStatePredicates looks for a name that only one state predicate has, so that no state is likely to match it.
func (t *Text) misspeltInStatePredicates(slips map[term.Functor][]Warning) {
	var roots []term.Functor
	for _, c := range slices.Concat(t.file.Claims, t.file.Fair) {
		if c.Kind != statement.Theorem {
			roots = append(roots, t.statePredicates(c)...)
		}
	}
	tests := reach(roots, t.callees)
	counts := t.smallVocabulary(tests)
	if len(counts) == 0 {
		return
	}
	for p := range tests {
		for _, c := range t.clauses[p] {
			for _, g := range goals(c) {
				for f := range data(g) {
					if meant, ok := t.meant(f); ok && counts[f] == 1 && !t.inClaims()[f] {
						slips[p] = append(slips[p], misspelling(c.Pos, f, meant))
					}
				}
			}
		}
	}
}

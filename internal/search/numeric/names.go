package numeric

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// A clause of more symbols is data, and has no names to offer.
const maxClause = 10_000

// maxContext is the most constructors around a variable that tell its place from another.
const maxContext = 3

// A glossary knows which variables the text puts in each place. A place is an argument of a constructor,
// or of one that is itself in a place: rail(_-X, _, _) and rail(_, _-Y, _) are told apart.
type glossary map[string][]string

func newGlossary(text []syntax.Clause) glossary {
	g := glossary{}
	for _, c := range text {
		if term.Size(c.Term) > maxClause {
			continue
		}
		eachPlace(c.Term, nil, func(v term.Var, places []string) {
			if int(v) >= len(c.Names) {
				return
			}
			name := strings.TrimRight(strings.TrimLeft(c.Names[v], "_"), "_0123456789")
			for _, place := range places {
				if name != "" {
					g[place] = append(g[place], name)
				}
			}
		})
	}
	return g
}

// eachPlace visits each occurrence of a variable with its places, the most exact first.
func eachPlace(t term.Term, places []string, visit func(term.Var, []string)) {
	switch t := t.(type) {
	case term.Var:
		visit(t, places)
	case *term.Compound:
		for i, arg := range t.All() {
			if term.Ground(arg) {
				continue
			}
			var inner []string
			here := fmt.Sprintf("%q/%d.%d", string(t.Name()), t.Arity(), i)
			for _, outer := range places[max(0, len(places)-maxContext+1):] {
				inner = append(inner, outer+here)
			}
			eachPlace(arg, append(inner, here), visit)
		}
	}
}

// names returns a different name for each variable of t that is wanted, and _ for the others.
func (g glossary) names(t term.Term, wanted []term.Term) []string {
	names, taken := make([]string, terms.Span(append(wanted, t))), map[string]bool{}
	for i := range names {
		names[i] = "_"
	}
	eachPlace(t, nil, func(v term.Var, places []string) {
		var stem string
		for _, place := range places {
			stem = cmp.Or(stem, commonest(g[place]))
		}
		stem = cmp.Or(stem, "X")
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(stem, n)
		}
		if terms.Contains(term.List(wanted...), v) {
			names[v], taken[name] = name, true
		}
	})
	return names
}

func commonest(words []string) (best string) {
	counts := map[string]int{}
	for _, w := range words {
		counts[w]++
		if counts[w] > counts[best] {
			best = w
		}
	}
	return best
}

// Suggester returns a function that gives the names which a text has for the place of a
// variable in a term: those of the most exact place first, once for each use.
func Suggester(text []syntax.Clause) func(x term.Var, t term.Term) []string {
	g := newGlossary(text)
	return func(x term.Var, t term.Term) (names []string) {
		eachPlace(t, nil, func(v term.Var, places []string) {
			for _, place := range places {
				if v == x {
					names = append(names, g[place]...)
				}
			}
		})
		return names
	}
}

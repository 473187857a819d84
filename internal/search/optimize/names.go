package optimize

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A namer holds the names that predicates have, of any arity.
type namer map[term.Atom]bool

func newNamer(src transform.Source, in Input) namer {
	taken := namer{}
	note := func(c transform.Clause) {
		for _, atom := range terms.Atoms(c) {
			taken[terms.Callee(atom).Name] = true
		}
	}
	for _, c := range src.Clauses {
		note(c)
	}
	for _, s := range slices.Concat(src.Statements, src.Assumptions) {
		for _, o := range s.Obligations {
			note(o.Clause)
		}
	}
	for p := range src.Refused {
		taken[p.Name] = true
	}
	for _, c := range in.Text {
		for todo := []term.Term{c.Term}; len(todo) > 0 && in.Verbatim != nil; todo = todo[1:] { // a goal may call any of these
			taken[terms.Functor(todo[0]).Name], todo = true, append(todo, term.Args(todo[0])...)
		}
	}
	for _, p := range in.Taken {
		taken[p.Name] = true
	}
	return taken
}

// predicate names a definition after the predicates of its body: sum_len, or match_1.
func (taken namer) predicate(body []term.Term) term.Atom {
	const maxWords, maxArity = 4, 8
	var words []string
	for _, atom := range body {
		name, _, _ := strings.Cut(string(terms.Functor(atom).Name), "/") // a disjunction's helper ends in an arity
		words = append(words, strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })...)
	}
	if len(words) == 0 || !unicode.IsLower([]rune(words[0])[0]) {
		words = slices.Insert(words, 0, "aux")
	}
	stem := strings.Join(words[:min(len(words), maxWords)], "_")
	name := term.Atom(stem)
	for arity := range maxArity + 1 {
		taken[name] = taken[name] || syntax.Protected(term.Functor{Name: name, Arity: arity})
	}
	for n := 1; taken[name]; n++ {
		name = term.Atom(fmt.Sprintf("%s_%d", stem, n))
	}
	taken[name] = true
	return name
}

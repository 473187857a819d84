package optimize

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// generalise returns the most specific generalisation of two conjunctions of the
// same predicates, with its variables numbered by first occurrence.
func generalise(as, bs []term.Term) []term.Term {
	variables := map[string]term.Var{}
	var meet func(a, b term.Term) term.Term
	meet = func(a, b term.Term) term.Term {
		if term.Ground(a) && term.Equal(a, b) {
			return a
		}
		if x, ok := a.(*term.Compound); ok && terms.Functor(a) == terms.Functor(b) {
			args := term.Args(b)
			for i, arg := range x.All() {
				args[i] = meet(arg, args[i])
			}
			return term.New(x.Name(), args...)
		}
		pair := terms.Key(a, b)
		if _, ok := variables[pair]; !ok {
			variables[pair] = term.Var(len(variables))
		}
		return variables[pair]
	}
	general := slices.Clone(as)
	for i := range general {
		general[i] = meet(as[i], bs[i])
	}
	return general
}

// An embedding is the test that keeps unfolding finite. Arithmetic can make numbers without
// end, so where there is any it reads each as a numeral: a count down embeds no ancestor.
type embedding struct {
	pairs    terms.Embedding
	numerals map[term.Term]term.Term // nil if numbers are mere constants
}

// maxNumeral is the number from which all are alike.
const maxNumeral = 16

func newEmbedding(computes bool) embedding {
	e := embedding{pairs: terms.Embedding{}}
	if computes {
		e.numerals = map[term.Term]term.Term{}
	}
	return e
}

func (e embedding) couples(a, b term.Term) bool {
	return terms.Functor(a) == terms.Functor(b) && e.pairs.Couples(e.read(a), e.read(b))
}

func (e embedding) cost() int { return 4 * (len(e.pairs) + len(e.numerals)) }

func (e embedding) read(t term.Term) term.Term {
	if e.numerals == nil {
		return t
	}
	if e.numerals[t] != nil {
		return e.numerals[t]
	}
	read := t
	switch t := t.(type) {
	case term.Int:
		read = term.Int(0)
		for range max(min(t, maxNumeral), -max(t, -maxNumeral)) {
			read = term.New("$next", read)
		}
	case *term.Compound:
		args := term.Args(t)
		for i, arg := range args {
			args[i] = e.read(arg)
		}
		read = term.New(t.Name(), args...)
	}
	e.numerals[t] = read
	return read
}

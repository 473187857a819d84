package pattern

import (
	"strings"
	"unicode"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// A Vocabulary names the arguments of constructors after the variables that a
// model's clauses most often put there.
type Vocabulary struct {
	uses  map[field][]string
	names map[term.Functor][]string // of the arguments, once they have been asked for
}

type field struct {
	term.Functor
	arg int
}

type occurrence struct {
	term.Var
	under term.Functor
}

// A clause of more symbols is data that no proof reads, and too deep to walk.
const maxClause = 100_000

// NewVocabulary collects the names in clauses.
func NewVocabulary(m *budget.Meter, clauses []syntax.Clause) (*Vocabulary, error) {
	v := &Vocabulary{map[field][]string{}, map[term.Functor][]string{}}
	for _, c := range clauses {
		if err := m.Spend(term.Size(c.Term)); err != nil {
			return nil, err
		}
		if term.Size(c.Term) <= maxClause {
			v.collect(c.Term, c.Names, map[occurrence]int{})
		}
	}
	return v, nil
}

// collect notes in homes where each variable of a clause first stood. A copy into
// another argument of the same constructor says nothing of that argument's name.
func (v *Vocabulary) collect(t term.Term, names []string, homes map[occurrence]int) {
	c, ok := t.(*term.Compound)
	if !ok || term.Ground(c) {
		return
	}
	for i, arg := range c.All() {
		if x, ok := arg.(term.Var); ok && int(x) < len(names) {
			f := field{term.Functor{Name: c.Name(), Arity: c.Arity()}, i}
			if home, seen := homes[occurrence{x, f.Functor}]; !seen || home == i {
				homes[occurrence{x, f.Functor}], v.uses[f] = i, append(v.uses[f], names[x])
			}
		}
		v.collect(arg, names, homes)
	}
}

// name returns the name of an argument, or "" if it has none that would tell a
// reader more than its position does.
func (v *Vocabulary) name(head term.Term, arg int) string {
	f, _ := term.FunctorOf(head)
	if v.names[f] == nil {
		v.names[f] = v.nameArguments(f)
	}
	return v.names[f][arg]
}

// nameArguments gives each argument the commonest stem of its variables. Where two
// would get the same, as with Chan1 and Chan2, it takes the commonest whole name
// with that stem, unless that too is another argument's.
func (v *Vocabulary) nameArguments(f term.Functor) []string {
	const shortest = 2
	stems, wholes := make([]string, f.Arity), make([]string, f.Arity)
	stemUsers, wholeUsers := map[string]int{}, map[string]int{}
	for arg := range f.Arity {
		var all []string
		byStem := map[string][]string{}
		for _, name := range v.uses[field{f, arg}] {
			if s := stem(name); len(s) >= shortest {
				all, byStem[s] = append(all, s), append(byStem[s], name)
			}
		}
		stems[arg] = commonest(all)
		wholes[arg] = commonest(byStem[stems[arg]])
		stemUsers[stems[arg]]++
		for _, names := range byStem {
			wholeUsers[commonest(names)]++
		}
	}
	names := make([]string, f.Arity)
	for arg := range names {
		if stemUsers[stems[arg]] == 1 {
			names[arg] = stems[arg]
		} else if wholeUsers[wholes[arg]] == 1 {
			names[arg] = word(wholes[arg])
		}
	}
	return names
}

// stem returns the word in a variable such as _Cache, Cache_i or ExGranted1.
func stem(name string) string {
	name = strings.TrimRight(name, "_0123456789")
	if i := strings.LastIndexByte(name, '_'); i > 0 && i == len(name)-2 {
		name = name[:i]
	}
	return word(name)
}

func word(name string) string {
	var b strings.Builder
	previous := 'A'
	for _, r := range strings.TrimLeft(name, "_") {
		if unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return b.String()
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

// nouns returns what to call one element of a list of that name, and several.
func nouns(list string) (one, several string) {
	const shortest = 5 // Procs, but not Ps
	if len(list) < shortest || !strings.HasSuffix(list, "s") || strings.HasSuffix(list, "sses") || strings.HasSuffix(list, "ies") {
		return "process", "processes"
	}
	return strings.TrimSuffix(list, "s"), list
}

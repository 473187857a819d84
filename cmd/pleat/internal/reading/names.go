package reading

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A clause of more symbols is data, and has no names to offer.
const maxClause = 10_000

// An argument is a position in the terms with some functor. The zero argument is the state itself.
type argument struct {
	functor term.Functor
	index   int
}

// A glossary has what a model's text says about the parts of its states.
type glossary struct {
	told     map[term.Functor][]string // by a comment
	uses     map[argument][]string     // the stem of each variable that stands there
	usesSets bool                      // it keeps some list in order
}

func (m *Model) glossary() *glossary {
	if m.words != nil {
		return m.words
	}
	g := &glossary{told: map[term.Functor][]string{}, uses: map[argument][]string{}}
	for _, src := range m.sources {
		g.readComments(string(src.Data))
	}
	for _, c := range m.file.Clauses {
		if term.Size(c.Term) > maxClause {
			continue
		}
		if head, _ := parts(c); isTrans(head) {
			g.note(argument{}, term.Args(head)[0], c.Names)
		}
		g.readTerm(c.Term, c.Names)
	}
	m.words = g
	return g
}

// parts returns the head and the body of a clause.
func parts(c syntax.Clause) (head, body term.Term) {
	if rule, ok := term.As(c.Term, ":-", 2); ok {
		return rule.Arg(0), rule.Arg(1)
	}
	return c.Term, term.Atom("true")
}

func isTrans(head term.Term) bool {
	f, _ := term.FunctorOf(head)
	return f.Name == "trans" && (f.Arity == 2 || f.Arity == 3)
}

// readComments finds the forms in comments such as "A node is node(Role, Term)". The first for a functor counts.
func (g *glossary) readComments(text string) {
	var comments strings.Builder
	for line := range strings.Lines(text) {
		if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "%"); ok {
			comments.WriteString(strings.TrimLeft(comment, "%") + " ")
		}
	}
	// An argument may be a form itself, as in s(lock(Owner, Count), Threads). It goes by its functor.
	const name, inner = `[A-Z]\w*`, `[a-z]\w*\([\w, ]*\)`
	form := regexp.MustCompile(`\b([a-z]\w*)\(((?:` + name + `|` + inner + `)(?:, *(?:` + name + `|` + inner + `))*)\)`)
	each := regexp.MustCompile(inner + `|` + name)
	for todo := []string{comments.String()}; len(todo) > 0; todo = todo[1:] {
		for _, match := range form.FindAllStringSubmatch(todo[0], -1) {
			names := each.FindAllString(match[2], -1)
			for i := range names {
				names[i], _, _ = strings.Cut(names[i], "(")
			}
			if f := (term.Functor{Name: term.Atom(match[1]), Arity: len(names)}); g.told[f] == nil {
				g.told[f] = names
			}
			todo = append(todo, match[2])
		}
	}
}

func (g *glossary) readTerm(t term.Term, names []string) {
	f, _ := term.FunctorOf(t)
	g.usesSets = g.usesSets || f.Arity > 1 && (strings.HasPrefix(string(f.Name), "ord_") || f.Name == "sort" || f.Name == "msort")
	for i, arg := range term.Args(t) {
		g.note(argument{f, i}, arg, names)
		g.readTerm(arg, names)
	}
}

func (g *glossary) note(at argument, t term.Term, names []string) {
	if v, ok := t.(term.Var); ok && int(v) < len(names) {
		if name := strings.Trim(names[v], "_"); name != "" {
			g.uses[at] = append(g.uses[at], name)
		}
	}
}

// commonest returns the name that most often stands at an argument and is not taken.
// Ms1 counts as Ms where that is used too. A word is better than a letter.
func (g *glossary) commonest(at argument, taken []string) (best string) {
	counts, used := map[string]int{}, map[string]bool{}
	for _, name := range g.uses[at] {
		used[name] = true
	}
	for _, name := range g.uses[at] {
		if stem := strings.TrimRight(name, "0123456789"); used[stem] {
			name = stem
		}
		if !slices.Contains(taken, name) {
			if counts[name] += min(len(name), 3); counts[name] > counts[best] {
				best = name
			}
		}
	}
	return best
}

// arguments returns a different name for each argument of a functor, or "" where it has none.
func (g *glossary) arguments(f term.Functor) []string {
	names := make([]string, f.Arity)
	for i := range names {
		if told := g.told[f]; told != nil && !slices.Contains(names, told[i]) {
			names[i] = told[i]
		} else if !isOperator(f) { // whose operands have as many meanings as it has uses
			names[i] = g.commonest(argument{f, i}, names)
		}
	}
	return names
}

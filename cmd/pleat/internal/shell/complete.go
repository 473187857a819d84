package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// Complete returns the ways to finish the last word of a line, and the text before that word.
func (s *Shell) Complete(line string) (before string, completions []string) {
	before = line[:strings.LastIndexAny(line, " \t,:;([|")+1]
	if strings.TrimSpace(before) == "" && strings.HasPrefix(line[len(before):], "?-") {
		before += "?-"
	}
	word := line[len(before):]
	for _, candidate := range s.candidates(parse(syntax.Pos{}, before), word) {
		if strings.HasPrefix(candidate, word) {
			completions = append(completions, candidate)
		}
	}
	slices.Sort(completions)
	return before, slices.Compact(completions)
}

// candidates returns what may follow the start of a line.
func (s *Shell) candidates(r request, word string) (names []string) {
	switch {
	case r.verb == "help" || r.verb == "" && r.rest == "":
		return commandNames()
	case r.verb == "save" || r.verb == "load":
		names, _ = filepath.Glob(word + "*") // a bad pattern completes to nothing
		return names
	case r.verb == "" || s.impure != nil: // a query
		for _, c := range s.file.Clauses {
			if name := terms.Functor(head(c.Term)).Name; name != ":-" {
				names = append(names, syntax.Format(name))
			}
		}
		return names
	case r.rest == "" && slices.Contains([]string{"prove", "auto", "claims", "proved", "refuted"}, r.verb):
		for _, c := range s.file.Claims {
			names = append(names, syntax.Format(term.Atom(c.Name)))
		}
		return names
	}
	if c, ok := lookUp(r.verb); ok && r.rest != "" {
		for _, keyword := range []string{"counting", "giving", "on", "by"} {
			if strings.Contains(c.usage, keyword+" ") {
				names = append(names, keyword)
			}
		}
	}
	if slices.Contains([]string{"fold", "drop", "proved", "refuted"}, r.verb) {
		for _, l := range s.session.Lemmas() {
			names = append(names, l.Name)
		}
	}
	if r.verb != "proved" && r.verb != "refuted" {
		names = append(names, s.predicateNames()...)
	}
	return names
}

func (s *Shell) predicateNames() (names []string) {
	s.session.Program(func(p term.Functor) bool {
		names = append(names, syntax.Format(p.Name))
		return false
	})
	return names
}

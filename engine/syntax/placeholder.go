package syntax

import (
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// Placeholder is the name, in [Clause.Names], of each variable that [ParseTemplate] makes of a ?.
const Placeholder = "?"

// ParseTemplate is [Parse], but reads each ? outside quotes as a variable of its own, even
// beside other symbols, as in X=?+1. A ? keeps its usual meaning in an operator that the program
// has declared, in ?(...), and in a ?- that opens the text and has layout after it.
func ParseTemplate(at Pos, text string, ops *Ops) (Clause, error) {
	text = unixLines(text)
	return parse(at, text, ops, func(start, end int) int {
		symbols := text[start:end]
		after, _ := classAt(text, end)
		switch symbols {
		case Placeholder:
			if strings.HasPrefix(text[end:], "(") {
				return -1
			}
		case "?-":
			if after == layout && strings.TrimSpace(text[:start]) == "" {
				return -1
			}
		default:
			if ops.roles(term.Atom(symbols)) != (roles{}) {
				return -1
			}
		}
		return strings.Index(symbols, Placeholder)
	})
}

// takeSymbols takes a run of symbol characters, or a placeholder in it, or what comes before one.
func (s *scanner) takeSymbols(end int) {
	at := -1
	if s.placeholderIn != nil {
		at = s.placeholderIn(s.start, end)
	}
	switch {
	case at < 0:
		s.take(tokName, end)
	case at == 0:
		s.take(tokVar, s.start+len(Placeholder))
	default:
		s.take(tokName, s.start+at)
	}
}

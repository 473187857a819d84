package engine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/style"
)

// layout is what a loader keeps in order to warn of likely slips. It warns only of
// text that it reads itself: whoever has read clauses already knows where they came from.
type layout struct {
	fromText bool
	allowed  style.Allowed

	current syntax.Predicate // the predicate of the last clause
	file    string           // and its file
	placed  map[syntax.Predicate]*placement
}

func (l *loader) styleCheck(pos syntax.Pos, args []term.Term) error {
	if !l.allowed.Set(args[0]) {
		return refusal(pos, "style_check takes +Name or -Name, as in style_check(-singleton)")
	}
	return nil
}

func (l *loader) checkSingletons(c syntax.Clause) {
	if !l.fromText || l.allowed.Singletons || l.options.Warn == nil {
		return
	}
	if message := style.Singletons(c); message != "" {
		l.warn(c.Pos, message)
	}
}

package finder

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform/statement"
)

// modelResult words what was found about a translated model in terms of its blocks.
func (p *Finder) modelResult(words *statement.Words, found strategy.Outcome) Finding {
	result := findingOf(found.Result)
	result.Reason, result.Learned = found.Reason, found.Learned
	result.Run = systems.Run{States: found.States, Actions: found.Actions}
	for _, k := range found.Clauses {
		result.Run.Clauses = append(result.Run.Clauses, words.Transitions[k].Pos)
	}
	if p.warned || len(found.Empty)+len(found.Idle) == 0 {
		return result
	}
	p.warned = true
	if len(found.Empty) > 0 {
		message := "there is no initial state of size " + alternatives(found.Empty) + ": none satisfies init, so every claim holds there"
		result.Warnings = append(result.Warnings, systems.Warning{Pos: words.Init, Message: message})
		if len(found.Idle) == len(words.Transitions) { // that says why
			return result
		}
	}
	result.Warnings = append(result.Warnings, written.IdleTransitions(words, found.Idle, " in "+found.Sampled)...)
	return result
}

// alternatives writes some numbers as in "1, 2 or 3".
func alternatives(numbers []int) string {
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
	if last := strings.LastIndex(text, ", "); last >= 0 {
		return text[:last] + " or" + text[last+1:]
	}
	return text
}

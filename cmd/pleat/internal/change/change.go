// Package change finds what a step changed in a state, for the terminal and for pictures.
package change

import (
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// maxDepth keeps a comparison within Go's stack. What lies deeper changes as a whole.
const maxDepth = 100

// Only writes a state with _ for each part that is as it was.
func Only(style syntax.Style, before, after term.Term) string {
	style.Names = []string{"_"}
	t, _ := compare(before, after, maxDepth, func(term.Term) term.Term { return term.Var(0) }, func(t term.Term) term.Term { return t })
	return style.Format(t)
}

// Parts cuts the text of a state into parts that are in turn as before and
// changed. The first and the last are as before, and may be empty.
func Parts(style syntax.Style, before, after term.Term) []string {
	text := style.Format(after)
	if term.Equal(before, after) {
		return []string{text}
	}
	// A changed part becomes a variable whose name is its text between two NULs, which quoted text never has.
	marked := style
	marked.Names = nil
	inner := style
	inner.Priority = 999
	t, _ := compare(before, after, maxDepth, func(t term.Term) term.Term { return t }, func(t term.Term) term.Term {
		marked.Names = append(marked.Names, "\x00"+inner.Format(t)+"\x00")
		return term.Var(len(marked.Names) - 1)
	})
	if _, whole := t.(term.Var); whole {
		return []string{"", text, ""}
	}
	// The text may have brackets and spaces around an operand that a variable does not need.
	var parts []string
	done, seen := 0, 0
	for i, part := range strings.Split(marked.Format(t), "\x00") {
		part = strings.TrimSpace(part)
		gap := strings.Index(text[seen:], part)
		if gap < 0 {
			continue
		}
		seen += gap + len(part)
		if i%2 == 1 {
			parts, done = append(parts, text[done:seen-len(part)], part), seen
		}
	}
	return append(parts, text[done:])
}

// compare rebuilds after, putting its largest unchanged parts through same and its
// smallest changed ones through other. A list that changes its length changes as a whole.
func compare(before, after term.Term, depth int, same, other func(term.Term) term.Term) (t term.Term, changed bool) {
	if _, compound := after.(*term.Compound); !compound || depth == 0 {
		if term.Equal(before, after) {
			return same(after), false
		}
		return other(after), true
	}
	old, parts := term.Args(before), term.Args(after)
	was, _ := term.FunctorOf(before)
	is, _ := term.FunctorOf(after)
	rebuild := func(args ...term.Term) term.Term { return term.New(is.Name, args...) }
	if items, tail := term.Items(after); len(items) > 0 && was == is {
		oldItems, oldTail := term.Items(before)
		old, parts = append(oldItems, oldTail), append(items, tail)
		rebuild = func(args ...term.Term) term.Term {
			if term.Equal(oldTail, tail) {
				return term.Chain(is.Name, args[:len(items)], tail)
			}
			return term.Chain(is.Name, args[:len(items)], args[len(items)])
		}
	}
	if was != is || len(old) != len(parts) {
		return other(after), true
	}
	for i := range parts {
		var differs bool
		parts[i], differs = compare(old[i], parts[i], depth-1, same, other)
		changed = changed || differs
	}
	if !changed {
		return same(after), false
	}
	return rebuild(parts...), true
}

package reading

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// maxDepth keeps a comparison within Go's stack. What lies deeper changes as a whole.
const maxDepth = 100

// A Cell is a text in parts, which are in turn as in the state before and changed.
// The first and the last are as before, and may be empty.
type Cell []string

// Changed reports whether some part has changed.
func (c Cell) Changed() bool { return len(c) > 1 }

func (c Cell) String() string { return strings.Join(c, "") }

// Cut fits a cell into about so many characters. It puts an ellipsis first for what is
// far from any change, then for the middle of long changes, and then for the later ones.
func (c Cell) Cut(width int) Cell {
	const context = 8 // characters that stay on each side of a change
	fits := func(c Cell) bool { return utf8.RuneCountInString(c.String()) <= width }
	if fits(c) {
		return c
	}
	if !c.Changed() {
		return Cell{elide(c[0], width*2/3, (width-1)/3)}
	}
	short := slices.Clone(c)
	for keep := max(width/2, context); keep >= context && !fits(short); keep = keep * 3 / 4 {
		for i := 0; i < len(c); i += 2 {
			short[i] = elide(c[i], keep*min(i, 1), keep*min(len(c)-1-i, 1))
		}
	}
	for keep := width / 2; keep >= context && !fits(short); keep = keep * 3 / 4 {
		for i := 1; i < len(c); i += 2 {
			short[i] = elide(c[i], keep, keep)
		}
	}
	used := 0
	for i, part := range short {
		if used += utf8.RuneCountInString(part); used > width && i > 1 {
			return append(short[:i&^1], "…")
		}
	}
	return short
}

// elide keeps so many characters at the start and at the end of a text.
func elide(text string, start, end int) string {
	all := []rune(text)
	if len(all) <= start+end+1 {
		return text
	}
	return string(all[:start]) + "…" + string(all[len(all)-end:])
}

// Compare writes a term, and tells apart what differs from an earlier one.
func Compare(style syntax.Style, before, after term.Term) Cell {
	text := style.Format(after)
	if term.Equal(before, after) {
		return Cell{text}
	}
	// A changed part becomes a variable whose name is its text between two NULs, which quoted text never has.
	marked := style
	marked.Names = nil
	inner := style
	inner.Priority = 999
	t := mark(before, after, maxDepth, func(t term.Term) term.Term {
		marked.Names = append(marked.Names, "\x00"+inner.Format(t)+"\x00")
		return term.Var(len(marked.Names) - 1)
	})
	if _, whole := t.(term.Var); whole {
		return Cell{"", text, ""}
	}
	// The text may have brackets and spaces around an operand that a variable does not need.
	var parts Cell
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

// mark rebuilds after, putting its smallest changed parts through changed.
// A list that changes its length changes as a whole.
func mark(before, after term.Term, depth int, changed func(term.Term) term.Term) term.Term {
	if term.Equal(before, after) {
		return after
	}
	old, parts := term.Args(before), term.Args(after)
	was, _ := term.FunctorOf(before)
	is, _ := term.FunctorOf(after)
	rebuild := func(args ...term.Term) term.Term { return term.New(is.Name, args...) }
	if items, tail := term.Items(after); len(items) > 0 && was == is {
		oldItems, oldTail := term.Items(before)
		old, parts = append(oldItems, oldTail), append(items, tail)
		rebuild = func(args ...term.Term) term.Term { return term.Chain(is.Name, args[:len(items)], args[len(items)]) }
	}
	if depth == 0 || len(parts) == 0 || was != is || len(old) != len(parts) {
		return changed(after)
	}
	for i := range parts {
		parts[i] = mark(old[i], parts[i], depth-1, changed)
	}
	return rebuild(parts...)
}

// difference returns the items that have to leave one list, and to join it, to give another.
// It matches items from left to right, which finds the fewest for an ordered set and for a queue.
func difference(before, after term.Term) (removed, added []term.Term) {
	old, _ := term.Items(before)
	now, _ := term.Items(after)
	places := map[string][]int{}
	for i, item := range old {
		places[key(item)] = append(places[key(item)], i)
	}
	next := 0
	for _, item := range now {
		at := places[key(item)]
		if k, _ := slices.BinarySearch(at, next); k < len(at) {
			removed, next = append(removed, old[next:at[k]]...), at[k]+1
		} else {
			added = append(added, item)
		}
	}
	return append(removed, old[next:]...), added
}

func key(t term.Term) string { return string(term.AppendKey(nil, t)) }

package machine

import (
	"strings"
	"unicode/utf8"
)

// Joining and cutting text. Positions count characters, not bytes.

func init() {
	define("atom_length", 2, func(m *Machine, a []word) bool {
		if a[0].isList() {
			m.throwType("text", a[0])
		}
		return m.unifyLength(a[1], a[0])
	})
	define("string_length", 2, func(m *Machine, a []word) bool { return m.unifyLength(a[1], a[0]) })
	define("string_code", 3, func(m *Machine, a []word) bool {
		char, ok := m.slice(a[1], m.countArg(a[0])-1, 1)
		code, _ := utf8.DecodeRuneInString(char)
		return ok && m.unify(a[2], small(int64(code)))
	})
	// '$concat'(Type, Front, Back, Whole), where Type is atom or string.
	define("$concat", 4, func(m *Machine, a []word) bool {
		return m.unifyText(a[3], a[0], m.atomicText(a[1], "atomic")+m.atomicText(a[2], "atomic"))
	})
	// '$slice'(Type, Text, Before, Length, Part)
	define("$slice", 5, func(m *Machine, a []word) bool {
		part, ok := m.slice(a[1], m.integerArg(a[2]), m.integerArg(a[3]))
		return ok && m.unifyText(a[4], a[0], part)
	})
	// '$occurrences'(Text, Part, Positions)
	define("$occurrences", 3, func(m *Machine, a []word) bool {
		text, part := m.textArg(a[0]), m.textArg(a[1])
		var positions []word
		for at := 0; ; at++ {
			i := strings.Index(text, part)
			if i < 0 {
				break
			}
			at += utf8.RuneCountInString(text[:i])
			positions = append(positions, smallOf(at))
			if i == len(text) {
				break
			}
			_, size := utf8.DecodeRuneInString(text[i:])
			text = text[i+size:]
			m.step(0)
		}
		return m.unify(a[2], m.newList(positions, atomNil))
	})
	define("atomic_list_concat", 2, func(m *Machine, a []word) bool { return m.unifyText(a[1], 0, m.joinTexts(a[0], "")) })
	define("atomic_list_concat", 3, func(m *Machine, a []word) bool {
		separator := m.atomicText(a[1], "text")
		if m.ground(a[0]) || a[2].isRef() {
			return m.unifyText(a[2], 0, m.joinTexts(a[0], separator))
		} else if separator == "" {
			throw(domainError("non_empty_atom", m.export(a[1])))
		}
		var parts []word
		for part := range strings.SplitSeq(m.atomicText(a[2], "atomic"), separator) {
			parts = append(parts, m.newAtom(part))
		}
		return m.unify(a[0], m.newList(parts, atomNil))
	})
	define("split_string", 4, splitString)
}

// An indexedAtom is a long atom that was cut up lately.
type indexedAtom struct {
	atom word
	text []rune
}

// characters returns a text for indexing. It remembers the last few long atoms,
// so a loop over one, or over several side by side, takes constant time for each step.
func (m *Machine) characters(w word) []rune {
	const long = 32
	for _, known := range m.indexed {
		if known.atom == w {
			return known.text
		}
	}
	text := []rune(m.textArg(w))
	if w.isAtom() && len(text) >= long {
		copy(m.indexed[1:], m.indexed[:])
		m.indexed[0] = indexedAtom{w, text}
	}
	return text
}

// slice returns n characters of a text, if it has them.
func (m *Machine) slice(text word, from, n int64) (string, bool) {
	within := func(length int) bool { return from >= 0 && n >= 0 && n <= int64(length)-from }
	if text.is(classString) {
		if within(text.stringLength()) {
			return text.substring(int(from), int(n)), true
		}
	} else if chars := m.characters(text); within(len(chars)) {
		return string(chars[from : from+n]), true
	}
	return "", false
}

func (m *Machine) unifyLength(length, text word) bool {
	var n int
	if text.is(classString) {
		n = text.stringLength()
	} else {
		n = len(m.characters(text))
	}
	if !length.isRef() {
		m.countArg(length)
	}
	return m.unify(length, smallOf(n))
}

// unifyText makes a string if kind is the atom string, and otherwise an atom.
// Any atomic term with the same text will do for w.
func (m *Machine) unifyText(w, kind word, text string) bool {
	m.affordText(len(text) / 4) // most of the copies have been made
	switch {
	case !w.isRef():
		return m.atomicText(w, "atomic") == text
	case kind.isAtom() && m.atoms.text(kind) == "string":
		return m.unify(w, m.newString(text))
	}
	return m.unify(w, m.newAtom(text))
}

func (m *Machine) joinTexts(list word, separator string) string {
	var b strings.Builder
	for i, item := range m.listArg(list) {
		if !item.is(classAtomic) {
			m.throwType("text", item)
		} else if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(m.textArg(item))
		if b.Len() > 1<<20 {
			m.afford(uintptr(b.Len()))
		}
	}
	return b.String()
}

// splitString strips the whole text and then each field. Where a separator is
// also padding, stripping a field's start carries on over it, so a run of them is one.
func splitString(m *Machine, a []word) bool {
	m.checkListPattern(a[3])
	separators, padding := m.listTextArg(a[1]), m.listTextArg(a[2])
	text := strings.Trim(m.listTextArg(a[0]), padding)
	var fields []word
	for {
		text = strings.TrimLeft(text, padding)
		end := strings.IndexAny(text, separators)
		if end < 0 {
			return m.unify(a[3], m.newList(append(fields, m.newString(text)), atomNil))
		}
		fields = append(fields, m.newString(strings.TrimRight(text[:end], padding)))
		_, size := utf8.DecodeRuneInString(text[end:])
		text = text[end+size:]
	}
}

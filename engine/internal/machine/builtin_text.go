package machine

import (
	"cmp"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A textForm is one of the ways in which a term holds text.
type textForm struct {
	read func(*Machine, word) string
	make func(*Machine, string) word
}

func init() {
	atom := textForm{func(m *Machine, w word) string { return m.atomicText(w, "atom") }, (*Machine).newAtom}
	anyAtom := textForm{(*Machine).textArg, (*Machine).newAtom}
	str := textForm{(*Machine).textArg, (*Machine).newString}
	codes := textForm{(*Machine).spellingArg, func(m *Machine, s string) word { return m.newText(s, false, atomNil) }}
	chars := textForm{(*Machine).spellingArg, func(m *Machine, s string) word { return m.newText(s, true, atomNil) }}
	numberOrAtom := textForm{func(m *Machine, w word) string { return m.atomicText(w, "atomic") }, func(m *Machine, s string) word {
		if n, ok := m.parseNumber(s); ok {
			return n
		}
		return m.newAtom(s)
	}}
	for name, forms := range map[term.Atom][2]textForm{
		"atom_codes": {atom, codes}, "atom_chars": {atom, chars}, "atom_string": {anyAtom, str}, "name": {numberOrAtom, codes},
		"string_codes": {str, codes}, "string_chars": {str, chars}, "string_to_atom": {str, anyAtom},
	} {
		spelt := name != "atom_string" && name != "string_to_atom"
		define(name, 2, func(m *Machine, a []word) bool {
			if a[0].isRef() {
				return m.unify(a[0], forms[0].make(m, forms[1].read(m, a[1])))
			}
			text := forms[0].read(m, a[0])
			if a[1].is(classAtomic) || spelt && m.ground(a[1]) {
				return text == forms[1].read(m, a[1])
			} else if spelt {
				m.checkSpelling(a[1])
			}
			return m.unify(a[1], forms[1].make(m, text))
		})
	}
	for name, list := range map[term.Atom]textForm{"number_codes": codes, "number_chars": chars} {
		define(name, 2, func(m *Machine, a []word) bool {
			if !a[0].is(classVar | classNumber) {
				m.throwType("number", a[0])
			} else if !a[0].isRef() && !m.ground(a[1]) {
				m.checkSpelling(a[1])
				return m.unify(a[1], list.make(m, m.textArg(a[0])))
			}
			n, ok := m.parseNumber(strings.TrimLeftFunc(list.read(m, a[1]), unicode.IsSpace))
			if !ok {
				throw(term.New("syntax_error", term.Atom("illegal_number")))
			}
			return m.unify(a[0], n)
		})
	}
	define("atom_number", 2, func(m *Machine, a []word) bool {
		if a[0].isRef() {
			return m.unify(a[0], m.newAtom(m.numberText(a[1])))
		} else if !a[0].is(classAtom | classString) {
			m.throwType("atom", a[0])
		}
		n, ok := m.parseNumber(m.textArg(a[0]))
		return ok && m.unify(a[1], n)
	})
	define("number_string", 2, func(m *Machine, a []word) bool {
		if a[1].isRef() {
			return m.unify(a[1], m.newString(m.numberText(a[0])))
		}
		if !a[0].is(classVar | classNumber) {
			m.throwType("number", a[0])
		}
		n, ok := m.parseNumber(strings.TrimSpace(m.textArg(a[1])))
		return ok && m.unify(a[0], n)
	})
	define("char_code", 2, func(m *Machine, a []word) bool {
		if a[0].isRef() {
			return m.unify(a[0], m.newAtom(string(m.codeArg(a[1]))))
		}
		code := m.charArg(a[0])
		if !a[1].isRef() {
			return m.codeArg(a[1]) == code
		}
		return m.unify(a[1], small(int64(code)))
	})
	for name, conversion := range map[term.Atom]struct {
		change func(string) string
		form   textForm
	}{
		"upcase_atom": {strings.ToUpper, atom}, "downcase_atom": {strings.ToLower, atom},
		"string_upper": {strings.ToUpper, str}, "string_lower": {strings.ToLower, str},
	} {
		define(name, 2, func(m *Machine, a []word) bool {
			changed := conversion.change(m.atomicText(a[0], "atomic"))
			if !a[1].isRef() {
				m.atomicText(a[1], "atom")
			}
			return m.unify(a[1], conversion.form.make(m, changed))
		})
	}
	define("text_to_string", 2, func(m *Machine, a []word) bool { return m.unify(a[1], m.newString(m.listTextArg(a[0]))) })
	define("normalize_space", 2, func(m *Machine, a []word) bool {
		return m.unifySink(a[0], strings.Join(strings.Fields(m.listTextArg(a[1])), " "))
	})

	for name, form := range map[term.Atom]textForm{"term_to_atom": atom, "term_string": str} {
		define(name, 2, func(m *Machine, a []word) bool {
			if a[1].isRef() {
				return m.unify(a[1], form.make(m, string(m.appendTerm(nil, quotedStyle, a[0]))))
			}
			return m.unify(a[0], m.buildFresh(m.parse(m.textArg(a[1])).Term))
		})
	}
	define("atom_to_term", 3, func(m *Machine, a []word) bool {
		c := m.parse(m.textArg(a[0]))
		m.checkListPattern(a[2])
		var bindings []term.Term
		for i, name := range c.Names {
			if name != "_" {
				bindings = append(bindings, term.New("=", term.Atom(name), term.Var(i)))
			}
		}
		t := m.buildFresh(c.Term)
		return m.unify(a[2], m.build(term.List(bindings...))) && m.unify(a[1], t)
	})
}

func (m *Machine) newAtom(s string) word { return m.atoms.word(term.Atom(s)) }

// newText returns s as a list of codes or of characters.
func (m *Machine) newText(s string, chars bool, tail word) word {
	items := make([]word, 0, len(s))
	for _, r := range s {
		if chars {
			items = append(items, m.newAtom(string(r)))
		} else {
			items = append(items, small(int64(r)))
		}
	}
	return m.newList(items, tail)
}

func (m *Machine) atomArg(w word) term.Atom {
	if !w.isAtom() {
		m.throwType("atom", w)
	}
	return m.atoms.text(w)
}

func (m *Machine) charArg(w word) rune {
	if w.is(classAtom | classString) {
		s := m.textArg(w)
		if r, size := utf8.DecodeRuneInString(s); size == len(s) && size > 0 {
			return r
		}
	}
	m.throwType("character", w)
	return 0
}

func (m *Machine) codeArg(w word) rune {
	n := m.integerArg(w)
	if n < 0 || n > unicode.MaxRune || !utf8.ValidRune(rune(n)) {
		throw(representationError("character_code"))
	}
	return rune(n)
}

// textArg returns the text of an atomic term, or of a list of codes or characters. [] is an atom.
func (m *Machine) textArg(w word) string {
	switch {
	case w.isAtom():
		text := string(m.atoms.text(w))
		m.affordText(len(text))
		return text
	case w.is(classString):
		m.affordText(w.stringLength())
		return w.string()
	case w.is(classNumber):
		return syntax.Format(m.export(w))
	case !w.isList():
		m.throwType("text", w)
	}
	var text []byte
	for _, item := range m.listArg(w) {
		text = utf8.AppendRune(text, m.letterArg(item, w.arg(0)))
	}
	return string(text)
}

// letterArg reads an element of a list of codes or of characters. The first says which it is.
func (m *Machine) letterArg(item, first word) rune {
	if !first.is(classInteger) {
		return m.charArg(item)
	} else if !item.is(classInteger) {
		m.throwType("character_code", item)
	}
	return m.codeArg(item)
}

// checkSpelling raises an error unless w could become a list of codes or of characters.
func (m *Machine) checkSpelling(w word) {
	var first word
	m.eachKnownItem(w, func(item word) {
		first = cmp.Or(first, item)
		m.letterArg(item, first)
	})
}

// spellingArg returns the text of a list of codes or characters, or of a string.
func (m *Machine) spellingArg(w word) string {
	if w != atomNil && !w.isList() && !w.is(classString) {
		m.throwType("list", w)
	}
	return m.listTextArg(w)
}

// atomicText returns the text of an atomic term. Expected names its type in an error.
func (m *Machine) atomicText(w word, expected term.Atom) string {
	if !w.is(classAtomic) {
		m.throwType(expected, w)
	}
	return m.textArg(w)
}

// listTextArg is textArg where [] is the empty list.
func (m *Machine) listTextArg(w word) string {
	if w == atomNil {
		return ""
	}
	return m.textArg(w)
}

func (m *Machine) numberText(w word) string {
	if !w.is(classNumber) {
		m.throwType("number", w)
	}
	return m.textArg(w)
}

// parseNumber reads text that is a number and nothing else.
func (m *Machine) parseNumber(text string) (word, bool) {
	unsigned := text
	if strings.HasPrefix(text, "+") {
		text, unsigned = text[1:], text[1:]
	} else {
		unsigned = strings.TrimPrefix(text, "-")
	}
	if unsigned == "" || unsigned[0] < '0' || unsigned[0] > '9' {
		return 0, false
	}
	// The reader would pass over layout and comments after the number.
	if !strings.HasPrefix(unsigned, "0'") && (strings.ContainsAny(text, "%/") || strings.TrimSpace(text) != text) {
		return 0, false
	}
	c, err := syntax.Parse(syntax.Pos{}, text+" .", nil)
	if _, isCompound := c.Term.(*term.Compound); err != nil || isCompound {
		return 0, false
	}
	return m.buildLeaf(c.Term), true
}

func (m *Machine) parse(text string) syntax.Clause {
	c, err := syntax.Parse(syntax.Pos{Line: 1, Column: 1}, text, m.Ops)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		throw(term.New("syntax_error", term.Atom(strings.TrimPrefix(fault.Msg, "syntax error: "))))
	}
	return c
}

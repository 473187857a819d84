package machine

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
)

func init() {
	// '$char_class'(Class, Code)
	define("$char_class", 2, func(m *Machine, a []word) bool { return inClass(m.atoms.text(a[0]), rune(a[1].int())) })
}

func inClass(class term.Atom, r rune) bool {
	alnum := unicode.IsLetter(r) || unicode.IsDigit(r)
	graph := unicode.IsGraphic(r) && !unicode.IsSpace(r)
	switch class {
	case "alnum":
		return alnum
	case "alpha":
		return unicode.IsLetter(r)
	case "csym":
		return alnum || r == '_'
	case "csymf":
		return unicode.IsLetter(r) || r == '_'
	case "ascii":
		return r < utf8.RuneSelf
	case "white":
		return r == ' ' || r == '\t'
	case "space":
		return unicode.IsSpace(r)
	case "cntrl":
		return unicode.IsControl(r)
	case "digit":
		return '0' <= r && r <= '9'
	case "lower":
		return unicode.IsLower(r)
	case "upper":
		return unicode.IsUpper(r)
	case "punct":
		return graph && !alnum
	case "graph":
		return graph
	case "print":
		return unicode.IsGraphic(r)
	case "end_of_line":
		return r == '\n' || r == '\r'
	case "newline":
		return r == '\n'
	case "period":
		return strings.ContainsRune(".?!", r)
	case "quote":
		return strings.ContainsRune("'\"`", r)
	case "paren":
		return strings.ContainsRune("()[]{}", r)
	}
	panic(raised{formal: typeError("char_type", class)})
}

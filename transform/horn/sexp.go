package horn

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/translate"
)

// A source is a text, with the S-expressions that have been read from it. They are
// kept flat, in the order of the text, since a large file has tens of millions.
type source struct {
	name, text string
	meter      translate.Meter
	nodes      []node
	read       int // bytes of the text
	located    int // the offset of place
	place      syntax.Pos
}

// A node is the token text[start:end], or a list whose last descendant is nodes[end-1].
type node struct{ start, end int32 }

// A sexp is an S-expression. It also serves as a place in the text.
type sexp struct {
	src   *source
	index int32
}

// command reads the next S-expression, unless the text has ended.
func (src *source) command() (x sexp, found bool) {
	x = sexp{src, int32(len(src.nodes))}
	var open []int
	for {
		src.meter.Count(1)
		src.skipLayout()
		start, rest := src.read, src.text[src.read:]
		switch {
		case rest == "" && len(open) > 0:
			x.refuse("syntax error: this bracket is never closed")
		case rest == "":
			src.nodes = append(src.nodes, node{int32(start), int32(start)})
			return x, false
		case len(open) == 0 && (strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*")):
			src.refuse(start, "syntax error: %.2s does not start a comment in SMT-LIB: use ;", rest)
		case rest[0] == '(':
			open, src.nodes = append(open, len(src.nodes)), append(src.nodes, node{start: int32(start)})
			src.read++
		case rest[0] == ')' && len(open) > 0:
			src.nodes[open[len(open)-1]].end = int32(len(src.nodes))
			open = open[:len(open)-1]
			src.read++
		default:
			src.read += src.token(rest)
			src.nodes = append(src.nodes, node{int32(start), int32(src.read)})
		}
		if len(open) == 0 {
			return x, true
		}
	}
}

func (src *source) skipLayout() {
	for {
		src.read += span(src.text[src.read:], unicode.IsSpace)
		if !strings.HasPrefix(src.text[src.read:], ";") {
			return
		}
		src.read += span(src.text[src.read:], func(c rune) bool { return c != '\n' })
	}
}

// token returns the length of the symbol, keyword or literal with which rest starts.
func (src *source) token(rest string) int {
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case isDigit(first):
		return span(rest, func(c rune) bool { return isDigit(c) || c == '.' })
	case inSymbol(first), (first == ':' || first == '#') && span(rest[1:], inSymbol) > 0:
		return size + span(rest[size:], inSymbol)
	case first == '|':
		n := 1 + strings.IndexByte(rest[1:], '|')
		if n == 0 || rest[n-1] == '\\' { // which z3 takes for an escape
			src.refuse(src.read, `syntax error: this quoted symbol is never closed, or ends in \`)
		}
		return n + 1
	case first == '"':
		n := 0
		for strings.HasPrefix(rest[n:], `"`) { // a quote is doubled inside a string
			length := strings.IndexByte(rest[n+1:], '"')
			if length < 0 {
				src.refuse(src.read, "syntax error: this string is never closed")
			}
			n += length + 2
		}
		return n
	case unicode.In(first, unicode.Pi, unicode.Pf):
		src.refuse(src.read, "syntax error: typographic quote %c: a symbol is quoted as |name|", first)
	case first == utf8.RuneError && size == 1:
		src.refuse(src.read, "byte 0x%02X is not UTF-8 text: save the file as UTF-8", rest[0])
	}
	src.refuse(src.read, "syntax error: unexpected %q", rest[:size])
	return 0
}

// span returns the length of the longest prefix of text whose characters are all in a class.
func span(text string, in func(rune) bool) int {
	for i, c := range text {
		if !in(c) {
			return i
		}
	}
	return len(text)
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func inSymbol(c rune) bool {
	switch c {
	case '~', '!', '@', '$', '%', '^', '&', '*', '_', '+', '=', '<', '>', '.', '?', '/', '-':
		return true
	}
	return isDigit(c) || unicode.IsLetter(c) || c >= utf8.RuneSelf && unicode.IsMark(c)
}

// spell writes a name as SMT-LIB reads it.
func spell(name string) string {
	switch name {
	case "", "!", "_", "as", "exists", "forall", "let", "match", "par":
	default:
		if !isDigit(rune(name[0])) && span(name, func(c rune) bool { return c < utf8.RuneSelf && inSymbol(c) }) == len(name) {
			return name
		}
	}
	return "|" + name + "|"
}

// pos locates an offset. That is quick if it is near the last one.
func (src *source) pos(offset int) syntax.Pos {
	if offset < src.located || src.place.Line == 0 {
		src.located, src.place = 0, syntax.Pos{File: src.name, Line: 1, Column: 1}
	}
	passed := src.text[src.located:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		src.place.Line, src.place.Column = src.place.Line+strings.Count(passed, "\n"), 1
		passed = passed[last+1:]
	}
	src.located, src.place.Column = offset, src.place.Column+utf8.RuneCountInString(passed)
	return src.place
}

func (x sexp) offset() int     { return int(x.src.nodes[x.index].start) }
func (x sexp) pos() syntax.Pos { return x.src.pos(x.offset()) }
func (x sexp) isList() bool    { return x.src.text[x.offset()] == '(' }

// token returns x as it is written, or "" if it is a list.
func (x sexp) token() string {
	if x.isList() {
		return ""
	}
	return x.src.text[x.offset():x.src.nodes[x.index].end]
}

func (x sexp) isKeyword() bool { return x.src.text[x.offset()] == ':' }

func (x sexp) isSymbol() bool {
	first := x.src.text[x.offset()]
	return first != '(' && first != ':' && first != '#' && first != '"' && !isDigit(rune(first))
}

// name returns the symbol that x must be. Bars are no part of it.
func (x sexp) name() string {
	if !x.isSymbol() {
		x.refuse("expected a name")
	}
	return strings.Trim(x.token(), "|")
}

// list returns the items of x, which must be a list of least items or more.
func (x sexp) list(least int, form string) []sexp {
	if !x.isList() {
		x.refuse("expected %s", form)
	}
	items := make([]sexp, 0, 4)
	for item := (sexp{x.src, x.index + 1}); item.index < x.src.nodes[x.index].end; {
		items = append(items, item)
		if item.isList() {
			item.index = x.src.nodes[item.index].end
		} else {
			item.index++
		}
	}
	if len(items) < least {
		x.refuse("expected %s", form)
	}
	return items
}

// tuple returns the items of x, which must be a list of n items.
func (x sexp) tuple(n int, form string) []sexp {
	items := x.list(n, form)
	if len(items) > n {
		items[n].refuse("too many parts: expected %s", form)
	}
	return items
}

// head returns the token with which a list starts, or "".
func (x sexp) head() string {
	if !x.isList() || x.src.nodes[x.index].end == x.index+1 {
		return ""
	}
	return sexp{x.src, x.index + 1}.token()
}

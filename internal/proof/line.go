package proof

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// isDelimiter reports whether c ends a word that is not quoted.
func isDelimiter(c rune) bool {
	switch c {
	case ',', ':', '/', '.', '#', '%', '\'', '[', ']':
		return true
	}
	return unicode.IsSpace(c)
}

// A word is a name or a number, with the suffixes that it has: /arity, and then
// .number for a clause or #part for an obligation of an assumption.
type word struct {
	text         string // as it was written
	name         string
	predicate    term.Atom // that the name stands for, if it is one's
	arity        int       // or -1
	number, part int       // or 0
}

// bare reports whether w is a name alone.
func (w word) bare() bool { return w.arity < 0 && w.number == 0 && w.part == 0 }

// position returns the number that w is, or 0.
func (w word) position() int {
	if w.text == "" || w.text[0] < '0' || w.text[0] > '9' {
		return 0
	}
	n, _ := strconv.Atoi(w.text)
	return n
}

// A line is the text of one step, read from left to right. After the first
// error, which it keeps, it reads as if it had ended.
type line struct {
	file    string
	number  int
	text    string
	at      int
	verb    string
	err     error
	aliases aliases
}

func (l *line) posAt(offset int) syntax.Pos {
	return syntax.Pos{File: l.file, Line: l.number, Column: 1 + utf8.RuneCountInString(l.text[:offset])}
}

// pos returns where the step begins.
func (l *line) pos() syntax.Pos {
	return l.posAt(len(l.text) - len(strings.TrimLeftFunc(l.text, unicode.IsSpace)))
}

func (l *line) failAt(pos syntax.Pos, condition string) {
	if l.err == nil {
		rule := strings.TrimSuffix(l.verb, "*")
		if rule == "" {
			rule = "step"
		}
		l.err = &trace.Rejection{Pos: pos, Rule: rule, Condition: condition}
	}
	l.at = len(l.text)
}

func (l *line) expected(what string) {
	if !l.done() && strings.HasPrefix(l.text[l.at:], "//") {
		l.failAt(l.posAt(l.at), "// does not start a comment in a trace: use %")
	}
	found := "the end of the line"
	if !l.done() {
		found = fmt.Sprintf("`%.30s`", l.text[l.at:])
	}
	l.failAt(l.posAt(l.at), "expected "+what+", but found "+found)
}

// done skips spaces and commas, and reports whether nothing but a comment is left.
func (l *line) done() bool {
	for i, c := range l.text[l.at:] {
		if c != ',' && !unicode.IsSpace(c) {
			l.at += i
			return c == '%'
		}
	}
	l.at = len(l.text)
	return true
}

// end requires that the line has been read, up to a full stop that Prolog
// programmers will write, and returns its first error.
func (l *line) end() error {
	l.take('.')
	if !l.done() {
		l.expected("the end of the line")
	}
	return l.err
}

// take consumes the character c if it comes next.
func (l *line) take(c byte) bool {
	if l.done() || l.text[l.at] != c {
		return false
	}
	l.at++
	return true
}

func (l *line) colon() {
	if !l.take(':') {
		l.expected("`:`")
	}
}

// plain returns the characters up to the next delimiter, without consuming them.
func (l *line) plain() string {
	if l.done() {
		return ""
	}
	rest := l.text[l.at:]
	if n := strings.IndexFunc(rest, isDelimiter); n >= 0 {
		return rest[:n]
	}
	return rest
}

// sees reports whether the keyword comes next, and is not the start of a longer word.
func (l *line) sees(keyword string) bool {
	if l.done() || !strings.HasPrefix(l.text[l.at:], keyword) || l.plain() != keyword {
		return false
	}
	after := l.at + len(keyword)
	return after == len(l.text) || !strings.ContainsRune("/.#", rune(l.text[after]))
}

// keyword consumes the keyword if it comes next.
func (l *line) keyword(keyword string) bool {
	if !l.sees(keyword) {
		return false
	}
	l.at += len(keyword)
	return true
}

func (l *line) require(keyword string) {
	if !l.keyword(keyword) {
		l.expected("`" + keyword + "`")
	}
}

func (l *line) seesWord() bool { return !l.done() && (l.text[l.at] == '\'' || l.plain() != "") }

// word reads a word. what describes the one that is expected, for an error.
func (l *line) word(what string) word {
	w := word{name: l.plain(), arity: -1}
	start := l.at
	switch first, _ := utf8.DecodeRuneInString(w.name); {
	case unicode.In(first, unicode.Pi, unicode.Pf):
		l.failAt(l.posAt(start), fmt.Sprintf("typographic quote %c: a name needs a straight '", first))
		return w
	case w.name != "":
		l.at += len(w.name)
	case l.seesWord():
		w.name = l.quoted()
	default:
		l.expected(what)
		return w
	}
	w.arity = l.suffix('/', 0, -1)
	w.number = l.suffix('.', 1, 0)
	w.part = l.suffix('#', 1, 0)
	w.text = l.text[start:l.at]
	w.predicate = l.aliases.name(w.name, w.arity)
	return w
}

// name reads a word that has no suffix.
func (l *line) name(what string) string {
	start := l.at
	w := l.word(what)
	if !w.bare() && l.err == nil {
		l.at = start
		l.expected(what)
	}
	return w.name
}

// words reads one or more words, up to the end or one of the keywords.
func (l *line) words(what string, keywords ...string) []word {
	words := []word{l.word(what)}
	for l.seesWord() {
		for _, keyword := range keywords {
			if l.sees(keyword) {
				return words
			}
		}
		words = append(words, l.word(what))
	}
	return words
}

// suffix reads the mark and a number no less than least, or else returns absent.
func (l *line) suffix(mark byte, least, absent int) int {
	if l.at >= len(l.text) || l.text[l.at] != mark {
		return absent
	}
	end := l.at + 1
	for end < len(l.text) && '0' <= l.text[end] && l.text[end] <= '9' {
		end++
	}
	n, err := strconv.ParseInt(l.text[l.at+1:end], 10, 32)
	if err != nil || int(n) < least {
		return absent
	}
	l.at = end
	return int(n)
}

// quoted finds the end of a quoted name, and leaves its escapes to the Prolog reader.
func (l *line) quoted() string {
	start, escaped := l.at, false
	for i := start + 1; i < len(l.text); i++ {
		switch c := l.text[i]; {
		case c == '\\' || strings.HasPrefix(l.text[i:], "''"):
			escaped = true
			i++
			if c == '\\' && i < len(l.text) && strings.ContainsRune("x01234567", rune(l.text[i])) {
				// A numeric escape ends in a backslash of its own.
				rest := strings.TrimLeft(l.text[i+1:], "0123456789abcdefABCDEF")
				i = len(l.text) - len(strings.TrimPrefix(rest, `\`)) - 1
			}
		case c == '\'' && !escaped:
			l.at = i + 1
			return l.text[start+1 : i]
		case c == '\'':
			l.at = i + 1
			name, _ := l.parse(start, l.at).Term.(term.Atom)
			return string(name)
		}
	}
	l.failAt(l.posAt(start), "the quoted name does not end on its line")
	return ""
}

func (l *line) parse(from, to int) syntax.Clause {
	// Counting the columns before each of a line's many words would take quadratic time.
	c, err := syntax.Parse(syntax.Pos{File: l.file, Line: l.number}, l.text[from:to], nil)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		bad.Pos.Column += l.posAt(from).Column - 1
		l.failAt(bad.Pos, bad.Msg)
	} else if err != nil {
		l.failAt(l.posAt(from), err.Error())
	}
	return c
}

// weight reads a whole number that is not negative.
func (l *line) weight() int64 {
	text := l.plain()
	n, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		l.expected("a weight from 0 to 2^63-1")
		return 0
	}
	l.at += len(text)
	return int64(n)
}

// term reads the rest of the line as Prolog text.
func (l *line) term() syntax.Clause {
	if l.done() {
		l.expected("a term")
		return syntax.Clause{}
	}
	from := l.at
	l.at = len(l.text)
	return l.parse(from, l.at)
}

// clause reads the rest of the line as a clause.
func (l *line) clause() transform.Clause {
	t := l.term().Term
	neck, ok := term.As(t, ":-", 2)
	switch {
	case !ok:
		return l.aliases.clause(transform.Clause{Head: t})
	case neck.Arg(1) == term.Atom("true"):
		return l.aliases.clause(transform.Clause{Head: neck.Arg(0)})
	}
	return l.aliases.clause(transform.Clause{Head: neck.Arg(0), Body: term.Flatten(",", neck.Arg(1))})
}

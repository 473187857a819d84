package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is a kind of token.
type class uint8

const (
	fixed    class = iota // a keyword or a sign
	lower                 // a name that starts with a small letter
	upper                 // or with a capital
	number                // 1 or 1.5
	numbered              // #1
	end
)

type token struct {
	text         string
	line, column int32
	class        class
}

var keywords = []string{
	"array", "case", "const", "else", "exists", "exists_other", "false", "forall", "forall_other", "if", "in",
	"init", "invariant", "let", "not", "number_procs", "predicate", "requires", "then", "transition", "true",
	"type", "unsafe", "var",
}

// signs has each sign before its prefixes.
var signs = []string{
	"[", "]", ";", "&&", ":=", ":", "=>", "=", "(", ")", "{", "}", "||", "|", "_",
	"<=>", "<>", "<=", "<", ">=", ">", ".", "?", "+", "-", "*", ",",
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func inName(c rune) bool {
	return unicode.IsLetter(c) || isDigit(c) || c == '_' || c >= utf8.RuneSelf && unicode.IsMark(c)
}

// span returns where the run of characters ends that starts at text[from].
func span(text string, from int, within func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text[from:], within))
}

// scan returns the tokens of a text, of which the last is the end.
func (p *parser) scan(text string) []token {
	tokens := make([]token, 0, len(text)/4)
	for t := (token{line: 1, column: 1}); ; {
		p.meter.Count(WriteCost)
		c, n := utf8.DecodeRuneInString(text)
		layout := false
		switch t.class = fixed; {
		case text == "":
			t.text, t.class = "", end
			return append(tokens, t)
		case unicode.IsSpace(c):
			n, layout = span(text, n, unicode.IsSpace), true
		case strings.HasPrefix(text, "(*"):
			n, layout = p.comment(t, text), true
		case unicode.IsUpper(c):
			n, t.class = span(text, n, inName), upper
		case unicode.IsLetter(c):
			n = span(text, n, inName)
			if !slices.Contains(keywords, text[:n]) {
				t.class = lower
			}
		case isDigit(c):
			n, t.class = span(text, n, isDigit), number
			if strings.HasPrefix(text[n:], ".") {
				n = span(text, n+1, isDigit)
			}
		case c == '#' && span(text, n, isDigit) > n:
			n, t.class = span(text, n, isDigit), numbered
		default:
			i := slices.IndexFunc(signs, func(sign string) bool { return sign[0] == text[0] && strings.HasPrefix(text, sign) })
			if i < 0 {
				p.refuse(t, "unexpected character %q%s", c, spelling(c))
			}
			n = len(signs[i])
		}
		t.text, text = text[:n], text[n:]
		if !layout {
			tokens = append(tokens, t)
		}
		for _, c := range t.text {
			t.column++
			if c == '\n' {
				t.line, t.column = t.line+1, 1
			}
		}
	}
}

func spelling(c rune) string {
	switch c {
	case '!', '~':
		return ": write <> or not"
	case '&':
		return ": write &&"
	case '/', '%', '#':
		return ": a comment is written (* like this *)"
	case utf8.RuneError:
		return ": save the file as UTF-8"
	}
	if unicode.In(c, unicode.Pi, unicode.Pf) {
		return ": this is a typographic quote, and names take no quotes"
	}
	return ""
}

// comment returns the length of the comment that starts the text.
func (p *parser) comment(at token, text string) int {
	n := 2
	for open := 1; open > 0; {
		switch rest := text[n:]; {
		case rest == "":
			p.refuse(at, "this comment is never closed; comments nest, so each (* needs its *)")
		case strings.HasPrefix(rest, "(*"):
			open, n = open+1, n+2
		case strings.HasPrefix(rest, "*)"):
			open, n = open-1, n+2
		default:
			n++
		}
	}
	return n
}

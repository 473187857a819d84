package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
)

// A kind is a kind of token. A bracket, comma or bar is its own character.
type kind byte

const (
	tokEOF kind = iota
	tokEnd      // the full stop
	tokBad      // see scanner.fault
	tokName
	tokQuoted // an atom in single quotes
	tokString
	tokCodes // text in back quotes
	tokVar
	tokNumber
)

// A scanner holds the current token of a text. It is small, and a copy looks ahead.
type scanner struct {
	text       string
	kind       kind
	start, end int       // the token's offsets
	name       string    // of a name or variable, or quoted text with its escapes resolved
	number     term.Term // of tokNumber
	fault      *fault    // of tokBad
	wrapped    int       // the offset after the clause's first quote that spans lines, or 0

	// placeholderIn, if not nil, finds the first placeholder in the symbols text[start:end], or gives -1.
	placeholderIn func(start, end int) int
}

// peek returns the byte at offset i, or 0 at the end.
func (s *scanner) peek(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) spelling() string { return brief(s.text[s.start:s.end]) }

// fail makes the token a bad one that ends at end.
func (s *scanner) fail(end int, f *fault) { s.kind, s.end, s.fault = tokBad, end, f }

// lineEnd returns the offset of the first line break from i on, or of the text's end.
func (s *scanner) lineEnd(i int) int {
	if n := strings.IndexByte(s.text[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s.text)
}

// next moves to the next token. It advances even past a bad one.
func (s *scanner) next() {
	for i := s.end; ; {
		s.start = i
		if i >= len(s.text) {
			s.kind, s.end = tokEOF, i
			return
		}
		c := s.text[i]
		switch c {
		case ' ', '\n', '\t':
			i++
			continue
		case '(', ')', '[', ']', '{', '}', ',', '|':
			s.kind, s.end = kind(c), i+1
			return
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			s.scanNumber(i, false)
			return
		case '!', ';':
			s.take(tokName, i+1)
			return
		case '\'':
			s.scanQuoted(tokQuoted)
			return
		case '"':
			s.scanQuoted(tokString)
			return
		case '`':
			s.scanQuoted(tokCodes)
			return
		case '%':
			i = s.lineEnd(i)
			continue
		case '/':
			if s.peek(i+1) == '*' {
				n := strings.Index(s.text[i+2:], "*/")
				if n < 0 {
					s.fail(len(s.text), faultf(i, "this /* comment is never closed by */"))
					return
				}
				i += n + 4
				continue
			}
		case '.':
			if after, size := classAt(s.text, i+1); after == layout || size == 0 || s.text[i+1] == '%' || strings.HasPrefix(s.text[i+1:], "/*") {
				s.kind, s.end = tokEnd, i+1
				return
			}
		}
		switch class, size := classAt(s.text, i); class {
		case layout:
			i += size
			continue
		case lower:
			s.take(tokName, nameEnd(s.text, i+size))
		case upper:
			s.take(tokVar, nameEnd(s.text, i+size))
		case symbol:
			s.takeSymbols(symbolEnd(s.text, i+size))
		default:
			if r, _ := utf8.DecodeRuneInString(s.text[i:]); isTypographicQuote(r) {
				s.fail(i+size, faultf(i, `typographic quote %c: Prolog needs a straight ' or "`, r))
			} else {
				s.fail(i+size, faultf(i, "character %#U is allowed only in quotes", r))
			}
		}
		return
	}
}

func (s *scanner) take(k kind, end int) { s.kind, s.end, s.name = k, end, s.text[s.start:end] }

// scanQuoted scans quoted text, which is copied only if it has an escape.
func (s *scanner) scanQuoted(k kind) {
	quote := s.text[s.start]
	var resolved []byte
	var bad *fault
	from := s.start + 1 // text[from:i] is plain, and not yet in resolved
	for i := from; i < len(s.text); {
		switch c := s.text[i]; {
		case c == quote && s.peek(i+1) == quote:
			resolved = append(resolved, s.text[from:i+1]...)
			i += 2
			from = i
		case c == quote:
			s.kind, s.end, s.name = k, i+1, s.text[from:i]
			if bad != nil {
				s.fail(i+1, bad)
			} else if len(resolved) > 0 {
				s.name = string(append(resolved, s.name...))
			}
			return
		case c == '\\':
			resolved = append(resolved, s.text[from:i]...)
			r, end, f := s.escape(i)
			if r >= 0 {
				resolved = utf8.AppendRune(resolved, r)
			}
			if bad == nil {
				bad = f
			}
			i, from = end, end
		default:
			if c == '\n' && s.wrapped == 0 {
				s.wrapped = s.start + 1
			}
			i++
		}
	}
	s.fail(len(s.text), faultf(s.start, "the quote %c is never closed", quote))
}

// The escapes of one letter, and what each stands for.
const (
	escapeLetters = "abtnvfres\\'\"`"
	escapeValues  = "\a\b\t\n\v\f\r\x1b \\'\"`"
)

// escape reads the escape sequence whose backslash is at i. The character is
// negative if the sequence stands for none.
func (s *scanner) escape(i int) (r rune, end int, bad *fault) {
	c := s.peek(i + 1)
	if n := strings.IndexByte(escapeLetters, c); n >= 0 {
		return rune(escapeValues[n]), i + 2, nil
	}
	first, base, width := i+2, 16, 0
	switch {
	case c == '\n':
		return -1, i + 2, nil
	case c == 'c':
		return -1, s.layoutEnd(i + 2), nil
	case c == 'u':
		width = 4
	case c == 'U':
		width = 8
	case '0' <= c && c <= '7':
		first, base = i+1, 8
	case c != 'x':
		return -1, i + 1, faultf(i, `unknown escape sequence %.2s: write \\ for a backslash`, s.text[i:s.lineEnd(i)])
	}
	for end = first; digitValue(s.peek(end)) < base && (width == 0 || end < first+width); end++ {
		r = min(r*rune(base)+rune(digitValue(s.text[end])), utf8.MaxRune+1)
	}
	if end < first+max(width, 1) {
		return -1, end, faultf(i, `escape sequence \%c lacks hexadecimal digits: write \\ for a backslash`, c)
	}
	if width == 0 && s.peek(end) == '\\' {
		end++
	}
	if !utf8.ValidRune(r) {
		return -1, end, faultf(i, "escape sequence %s is no Unicode character", brief(s.text[i:end]))
	}
	return r, end, nil
}

func (s *scanner) layoutEnd(i int) int {
	for {
		c, size := classAt(s.text, i)
		if c != layout {
			return i
		}
		i += size
	}
}

package cubicle

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/transform/translate"
)

const (
	fixedToken lexer.TokenType = -2 - iota // a keyword or a sign
	lowerToken
	upperToken
	numberToken
	processToken // #1
)

var keywords = []string{
	"array", "case", "const", "else", "exists", "exists_other", "false", "forall", "forall_other", "if", "in",
	"init", "invariant", "let", "not", "number_procs", "predicate", "requires", "then", "transition", "true",
	"type", "unsafe", "var",
}

// signs has each sign before its prefixes.
var signs = []string{
	"<=>", ":=", "<>", "<=", ">=", "=>", "&&", "||",
	"(", ")", "[", "]", "{", "}", ".", "?", "+", "-", "*", ":", "=", "<", ">", "|", ",", ";", "_",
}

// A scanner yields tokens. It is written by hand because comments nest.
type scanner struct {
	*budget
	rest  string
	at    lexer.Position
	depth int
	outer []int // the depth before each open bracket
}

func (s *scanner) take(n int) lexer.Token {
	t := lexer.Token{Type: fixedToken, Value: s.rest[:n], Pos: s.at}
	s.at.Advance(t.Value)
	s.rest = s.rest[n:]
	return t
}

// span returns the length of the text's first character and the run of others after it.
func (s *scanner) span(others func(rune) bool) int {
	_, first := utf8.DecodeRuneInString(s.rest)
	return len(s.rest) - len(strings.TrimLeftFunc(s.rest[first:], others))
}

func isLower(c rune) bool { return unicode.IsLetter(c) && !isUpper(c) }
func isUpper(c rune) bool { return unicode.IsUpper(c) }
func isDigit(c rune) bool { return '0' <= c && c <= '9' }
func inName(c rune) bool  { return unicode.IsLetter(c) || unicode.IsMark(c) || isDigit(c) || c == '_' }

func (s *scanner) Next() (t lexer.Token, _ error) {
	s.heed(writeCost)
	s.skipLayout()
	switch c, _ := utf8.DecodeRuneInString(s.rest); {
	case s.rest == "":
		return lexer.EOFToken(s.at), nil
	case isLower(c):
		t = s.take(s.span(inName))
		if !slices.Contains(keywords, t.Value) {
			t.Type = lowerToken
		}
	case isUpper(c):
		t = s.take(s.span(inName))
		t.Type = upperToken
	case isDigit(c):
		t = s.take(s.span(func(c rune) bool { return isDigit(c) || c == '.' }))
		t.Type = numberToken
	case c == '#' && s.span(isDigit) > 1:
		t = s.take(s.span(isDigit))
		t.Type = processToken
	default:
		i := slices.IndexFunc(signs, func(sign string) bool { return strings.HasPrefix(s.rest, sign) })
		if i < 0 {
			translate.Refuse(s.at, "unexpected character %q%s", c, spelling(c))
		}
		t = s.take(len(signs[i]))
	}
	s.nest(t)
	return t, nil
}

func spelling(c rune) string {
	switch c {
	case '!', '~':
		return ": write <> or not"
	case '&':
		return ": write &&"
	case '/', '%', '#':
		return ": a comment is written (* like this *)"
	}
	if unicode.In(c, unicode.Pi, unicode.Pf) {
		return ": this is a typographic quote, and names take no quotes"
	}
	return ""
}

func (s *scanner) skipLayout() {
	for {
		s.take(len(s.rest) - len(strings.TrimLeftFunc(s.rest, unicode.IsSpace)))
		if !strings.HasPrefix(s.rest, "(*") {
			return
		}
		n := 2
		for open := 1; open > 0; {
			switch rest := s.rest[n:]; {
			case rest == "":
				translate.Refuse(s.at, "this comment is never closed; comments nest, so each (* needs its *)")
			case strings.HasPrefix(rest, "(*"):
				open, n = open+1, n+2
			case strings.HasPrefix(rest, "*)"):
				open, n = open-1, n+2
			default:
				n++
			}
		}
		s.take(n)
	}
}

// nest bounds the parser's recursion. A prefix operator counts until its bracket closes.
func (s *scanner) nest(t lexer.Token) {
	switch t.Value {
	case "(", "[", "{":
		s.outer = append(s.outer, s.depth)
		s.depth++
	case ")", "]", "}":
		if n := len(s.outer) - 1; n >= 0 {
			s.depth, s.outer = s.outer[n], s.outer[:n]
		}
	case "not", "if", "forall", "exists", "forall_other", "exists_other":
		s.depth++
	}
	if s.depth > maxNesting {
		translate.Refuse(t.Pos, "a formula may nest %d brackets, negations and quantifiers at most", maxNesting)
	}
}

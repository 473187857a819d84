package horn

import (
	"strings"
	"sync"
	"unicode"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/transform/translate"
)

type document struct {
	Commands []*sexp `parser:"@@*"`
	EndPos   lexer.Position
}

// A sexp is an S-expression. Exactly one of Open, Symbol, Keyword and Literal is set.
type sexp struct {
	Pos     lexer.Position
	Open    bool    `parser:"( @'(':Bracket"`
	Items   []*sexp `parser:"  @@* ')':Bracket"`
	Symbol  string  `parser:"| @Symbol"` // with its bars, if it is quoted
	Keyword string  `parser:"| @Keyword"`
	Literal string  `parser:"| @Literal )"`
}

var parser = sync.OnceValue(func() *participle.Parser[document] {
	const letter = `\pL\pM~!@$%^&*_+=<>.?/\-`
	return participle.MustBuild[document](participle.UseLookahead(0), participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Bracket", Pattern: `[()]`},
		{Name: "layout", Pattern: `[\s\pZ]+|;[^\n]*`},
		{Name: "Symbol", Pattern: `[` + letter + `][0-9` + letter + `]*|\|[^|\\]*\|`},
		{Name: "Keyword", Pattern: `:[0-9` + letter + `]+`},
		{Name: "Literal", Pattern: `[0-9][0-9.]*|#x[0-9a-fA-F]+|#b[01]+|"(?:[^"]|"")*"`},
		{Name: "Stray", Pattern: `.`},
	})))
})

// A nesting passes tokens on. It bounds the parser's recursion, and words the
// faults that a text can have as a list of S-expressions. The parser cannot be
// stopped, so it gets the commands in batches, each with an end of its own.
type nesting struct {
	lexer.Lexer
	stray lexer.TokenType
	open  []lexer.Position
	meter translate.Meter
	batch int // tokens in this one
	ended bool
}

const batchTokens = 4096

func (n *nesting) Next() (lexer.Token, error) {
	n.meter.Count(1)
	if n.batch++; n.batch > batchTokens && len(n.open) == 0 {
		n.batch = 0
		return lexer.EOFToken(lexer.Position{}), nil
	}
	t, err := n.Lexer.Next()
	n.ended = t.EOF()
	switch {
	case t.EOF() && len(n.open) > 0:
		translate.Refuse(n.open[0], "syntax error: this bracket is never closed")
	case t.Value == "|":
		translate.Refuse(t.Pos, `syntax error: this quoted symbol is never closed, or has a \ in it`)
	case t.Value == `"`:
		translate.Refuse(t.Pos, "syntax error: this string is never closed")
	case t.Type == n.stray && strings.ContainsFunc(t.Value, func(c rune) bool { return unicode.In(c, unicode.Pi, unicode.Pf) }):
		translate.Refuse(t.Pos, "syntax error: typographic quote %s: a symbol is quoted as |name|", t.Value)
	case len(n.open) == 0 && (strings.HasPrefix(t.Value, "//") || strings.HasPrefix(t.Value, "/*")):
		translate.Refuse(t.Pos, "syntax error: %.2s does not start a comment in SMT-LIB: use ;", t.Value)
	case t.Type == n.stray, t.Value == ")" && len(n.open) == 0:
		translate.Refuse(t.Pos, "syntax error: unexpected %q", t.Value)
	case t.Value == ")":
		n.open = n.open[:len(n.open)-1]
	case t.Value == "(":
		if n.open = append(n.open, t.Pos); len(n.open) > maxNesting {
			translate.Refuse(t.Pos, "brackets may nest %d deep at most", maxNesting)
		}
	}
	return t, err
}

func parse(name, text string, m translate.Meter) *document {
	must := func(err error) {
		if err != nil {
			translate.Refuse(lexer.Position{Filename: name, Line: 1, Column: 1}, "syntax error: %v", err)
		}
	}
	definition := parser().Lexer()
	scanner, err := definition.Lex(name, strings.NewReader(text))
	must(err)
	doc, n := new(document), &nesting{Lexer: scanner, meter: m, stray: definition.Symbols()["Stray"]}
	for !n.ended {
		tokens, err := lexer.Upgrade(n)
		must(err)
		batch, err := parser().ParseFromLexer(tokens)
		must(err)
		doc.Commands, doc.EndPos = append(doc.Commands, batch.Commands...), batch.EndPos
	}
	return doc
}

// name returns the symbol that x must be. Bars are no part of it.
func (x *sexp) name() string {
	if x.Symbol == "" {
		translate.Refuse(x.Pos, "expected a name")
	}
	return strings.Trim(x.Symbol, "|")
}

// list returns the items of x, which must be a list of least items or more.
func (x *sexp) list(least int, form string) []*sexp {
	if !x.Open || len(x.Items) < least {
		translate.Refuse(x.Pos, "expected %s", form)
	}
	return x.Items
}

// tuple returns the items of x, which must be a list of n items.
func (x *sexp) tuple(n int, form string) []*sexp {
	if len(x.list(n, form)) > n {
		translate.Refuse(x.Items[n].Pos, "too many parts: expected %s", form)
	}
	return x.Items
}

// head returns the symbol, as written, with which a list starts, or "".
func (x *sexp) head() string {
	if len(x.Items) == 0 {
		return ""
	}
	return x.Items[0].Symbol
}

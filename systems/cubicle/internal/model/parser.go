package model

import (
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

type parser struct {
	*Model
	*Budget
	file   string
	tokens []token
	next   int // the place of the next token
	depth  int // of the formula at hand
	called int // the depth of the calls that lead to it

	sorts      map[string]*Sort
	constants  map[string]value // the constructors
	variables  map[string]*Variable
	predicates map[string][]*macro // the definitions of each name, in order
	block      *Block              // the one at hand
}

func (p *parser) position(t token) syntax.Pos {
	return syntax.Pos{File: p.file, Line: int(t.line), Column: int(t.column)}
}

func (p *parser) refuse(at token, format string, args ...any) {
	translate.Refuse(p.position(at), format, args...)
}

func (p *parser) peek() token { return p.tokens[p.next] }

// sees reports whether the next token is one of some keywords or signs.
func (p *parser) sees(texts ...string) bool { return slices.Contains(texts, p.tokens[p.next].text) }

// take returns the next token, which the caller knows not to be the end.
func (p *parser) take() token {
	p.next++
	return p.tokens[p.next-1]
}

func (p *parser) accept(text string) bool {
	found := p.peek().text == text
	if found {
		p.next++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(strconv.Quote(text))
	}
}

func (p *parser) unexpected(wanted string) {
	t := p.peek()
	found, hint := strconv.Quote(t.text), ""
	if t.class == end {
		found = "end of file"
	} else if (t.class == lower || t.class == upper) && len(t.text) > 2 {
		hint = statement.Suggest(t.text, keywords)
	}
	p.refuse(t, "syntax error: unexpected %s, expected %s%s", found, wanted, hint)
}

func (p *parser) lowerName() token {
	if p.peek().class != lower {
		p.unexpected("a name that starts with a small letter")
	}
	return p.take()
}

func (p *parser) upperName() token {
	if p.peek().class != upper {
		p.unexpected("a name that starts with a capital")
	}
	return p.take()
}

// separated reads one item or more.
func separated[T any](p *parser, separator string, item func() T) []T {
	items := []T{item()}
	for p.accept(separator) {
		items = append(items, item())
	}
	return items
}

func (p *parser) requireDistinct(names []token) {
	for i, n := range names {
		p.Spend(i)
		if slices.ContainsFunc(names[:i], func(m token) bool { return m.text == n.text }) {
			p.refuse(n, "%s is named twice", n.text)
		}
	}
}

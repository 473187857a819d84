package annotation

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/transform/statement"
)

var keywords = []string{
	"requires", "ensures", "modifies", "nooverflow", "pure", "pending", "trusted", "decreases", "invariant", "assert", "assume", "theory",
}

// A note is an annotation as it is written.
type note struct {
	keyword string
	at      token.Pos // of the keyword
	words   []word    // after it
	comment *ast.Comment
	group   *ast.CommentGroup
	file    *ast.File
}

// A word is a token of Go, or ==> or ::.
type word struct {
	kind token.Token
	text string
	at   token.Pos
}

func (w word) end() token.Pos { return w.at + token.Pos(len(w.text)) }

// A mark is the start of a comment that has @ first.
type mark struct {
	name   string // the word that follows
	offset int    // of that word
	spaced bool   // a blank parts it from the @, which other tools' tags do not have
}

func markOf(c *ast.Comment) (mark, bool) {
	rest, ok := strings.CutPrefix(strings.TrimLeft(c.Text[2:], " \t"), "@")
	if !ok {
		return mark{}, false
	}
	text := strings.TrimLeft(rest, " \t")
	after := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' })
	return mark{text[:len(text)-len(after)], len(c.Text) - len(text), len(text) < len(rest)}, true
}

func (m mark) known() bool { return slices.Contains(keywords, m.name) }

// find returns the annotations of a package. Other tools have tags such as @param, so an
// unknown word is an error only where an annotation was plainly meant.
func (r *reader) find(files []*ast.File, users bool) (notes []*note) {
	annotated := slices.ContainsFunc(files, func(f *ast.File) bool {
		return slices.ContainsFunc(f.Comments, func(g *ast.CommentGroup) bool {
			return slices.ContainsFunc(g.List, func(c *ast.Comment) bool {
				m, _ := markOf(c)
				return m.known() && (m.spaced || users || strings.HasPrefix(c.Text, "//@"))
			})
		})
	})
	if !annotated && !users {
		return nil
	}
	for _, file := range files {
		for _, group := range file.Comments {
			for rest := group.List; len(rest) > 0; {
				c := rest[0]
				rest = rest[1:]
				m, ok := markOf(c)
				if !ok {
					continue
				}
				n := &note{keyword: m.name, at: c.Slash + token.Pos(m.offset), comment: c, group: group, file: file}
				r.try(func() {
					if r.meant(n, m, annotated) {
						r.gather(n, m, &rest)
						notes = append(notes, n)
					}
				})
			}
		}
	}
	return notes
}

// meant reports whether a comment is an annotation, and fails if it is a faulty one.
func (r *reader) meant(n *note, m mark, annotated bool) bool {
	if m.known() {
		if strings.HasPrefix(n.comment.Text, "/*") {
			r.fail(n.comment.Slash, "an annotation is a line comment: write //@ %s", m.name)
		}
		return true
	}
	suggestion := statement.Suggest(m.name, keywords)
	switch {
	case strings.HasPrefix(n.comment.Text, "/*"):
	case suggestion != "" && (m.spaced || annotated || strings.HasPrefix(n.comment.Text, "//@")):
		r.fail(n.at, "unknown annotation %s%s", m.name, suggestion)
	case m.spaced && m.name != "" || annotated && (m.spaced || m.name == "" && strings.HasPrefix(n.comment.Text, "//@")):
		r.fail(n.at, "an annotation starts with one of %s; to continue the line before, end that one with an operator", strings.Join(keywords, ", "))
	}
	return false
}

// gather reads the words of n, and takes from rest the lines on which it continues.
func (r *reader) gather(n *note, m mark, rest *[]*ast.Comment) {
	n.words = r.scan(n.comment, m.offset+len(m.name))
	for len(n.words) > 0 && continues(n.words[len(n.words)-1]) {
		var next mark
		if len(*rest) > 0 {
			next, _ = markOf((*rest)[0])
		}
		if next.offset == 0 {
			last := n.words[len(n.words)-1]
			r.fail(last.at, "this line ends in %s, so the next must continue it, and start with //@", last.text)
		}
		n.words = append(n.words, r.scan((*rest)[0], next.offset)...)
		*rest = (*rest)[1:]
	}
}

func continues(w word) bool {
	return w.kind.IsOperator() && !slices.Contains([]token.Token{token.RPAREN, token.RBRACK, token.RBRACE, token.INC, token.DEC, token.SEMICOLON}, w.kind)
}

// scan returns the words of a comment, from an offset on.
func (r *reader) scan(c *ast.Comment, offset int) (words []word) {
	text, start := c.Text[offset:], c.Slash+token.Pos(offset)
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), func(at token.Position, msg string) { r.fail(start+token.Pos(at.Offset), "%s", msg) }, 0)
	for {
		at, kind, literal := s.Scan()
		w := word{kind, literal, start + token.Pos(file.Offset(at))}
		if literal == "" {
			w.text = kind.String()
		}
		last := len(words) - 1
		switch {
		case kind == token.EOF:
			return words
		case literal == "\n":
		case last >= 0 && words[last].end() == w.at && words[last].text+w.text == "=>":
			r.fail(words[last].at, "an implication is written ==>, and an equivalence ==")
		case last >= 0 && words[last].end() == w.at && (words[last].text+w.text == "==>" || words[last].text+w.text == "::"):
			words[last].text += w.text
		default:
			words = append(words, w)
		}
	}
}

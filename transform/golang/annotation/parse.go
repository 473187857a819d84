package annotation

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A piece is Go text that stands for a word. One that is only added has a word without text.
type piece struct {
	word
	code string
	pos  token.Pos // of the code, once it is parsed
}

// A rewriter turns words into Go:
//
//	A ==> B              !(A) || (B)
//	forall i int :: E    forall(func(i int) bool { return E })
type rewriter struct {
	*reader
	rest []word
	last word
}

func (w *rewriter) next() piece {
	w.last, w.rest = w.rest[0], w.rest[1:]
	return piece{word: w.last, code: w.last.text}
}

func (w *rewriter) nextAs(code string) piece { return piece{word: w.next().word, code: code} }

func added(code string, at token.Pos) piece { return piece{word: word{at: at}, code: code} }

func (w *rewriter) before(texts ...string) bool {
	return len(w.rest) == 0 || slices.Contains(texts, w.rest[0].text)
}

// expression rewrites up to a comma, a colon or a closing bracket.
func (w *rewriter) expression() (out []piece) {
	for !w.before(",", ":", ")", "]", "}") {
		switch first := w.rest[0]; {
		case first.text == "==>":
			if len(out) == 0 {
				w.fail(first.at, "==> needs a condition before it")
			}
			out = slices.Concat([]piece{added("!", out[0].at), added("(", out[0].at)}, out, []piece{w.nextAs(") || (")}, w.expression())
			out = append(out, added(")", w.last.end()))
		case first.text == "::":
			w.fail(first.at, ":: must follow forall or exists and its variables, as in `forall i int :: E`")
		case (first.text == "forall" || first.text == "exists") && len(w.rest) > 1 && w.rest[1].kind == token.IDENT:
			out = append(out, w.nextAs(first.text+"(func("))
			for !w.before("::") {
				out = append(out, w.next())
			}
			if len(w.rest) == 0 {
				w.fail(first.at, "%s needs :: after its variables, as in `%[1]s i int :: E`", first.text)
			}
			out = slices.Concat(out, []piece{w.nextAs(") bool { return")}, w.expression())
			out = append(out, added("})", w.last.end()))
		case w.before("(", "[", "{"):
			out = append(append(out, w.next()), w.expression()...)
			for len(w.rest) > 0 && w.before(",", ":") {
				out = append(append(out, w.next()), w.expression()...)
			}
			if len(w.rest) == 0 {
				w.fail(first.at, "this %s is not closed; to continue on the next line, end this one with an operator", first.text)
			}
			out = append(out, w.next())
		default:
			out = append(out, w.next())
		}
	}
	return out
}

// A tree is an expression, with the pieces from which it was parsed.
type tree struct {
	root   ast.Expr
	pieces []piece
}

// parse reads expressions with commas between them. They come after the word first.
func (r *reader) parse(first word, words []word) (trees []tree) {
	w := &rewriter{r, words, first}
	for {
		pieces := w.expression()
		if len(pieces) == 0 {
			r.fail(w.last.end(), "expected an expression after %s", w.last.text)
		}
		trees = append(trees, r.parseGo(pieces))
		if len(w.rest) == 0 {
			return trees
		}
		if separator := w.next(); separator.text != "," {
			r.fail(separator.at, "unexpected %s", separator.text)
		}
	}
}

// parseGo parses some pieces as a file of their own, whose positions lead back to the comment.
func (r *reader) parseGo(pieces []piece) tree {
	var code []byte
	var offsets []int
	for _, p := range pieces {
		offsets = append(offsets, len(code))
		code = append(append(code, p.code...), ' ')
	}
	root, err := parser.ParseExprFrom(r.fset, "", code, parser.SkipObjectResolution)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		following, _ := slices.BinarySearch(offsets, faults[0].Pos.Offset+1)
		r.fail(pieces[following-1].at, "%s", strings.Replace(faults[0].Msg, "'EOF'", "the end of the annotation", 1))
	}
	file := r.fset.File(root.Pos())
	for i, p := range pieces {
		at := r.fset.Position(p.at)
		file.AddLineColumnInfo(offsets[i], at.Filename, at.Line, max(at.Column, 1))
		pieces[i].pos = file.Pos(offsets[i])
	}
	return tree{root, pieces}
}

// text returns a part of the tree as it was written, on one line.
func (t tree) text(e ast.Node) string {
	var b strings.Builder
	var end token.Pos
	first, _ := slices.BinarySearchFunc(t.pieces, e.Pos(), func(p piece, at token.Pos) int { return int(p.pos - at) })
	for _, p := range t.pieces[first:] {
		if p.pos >= e.End() {
			break
		}
		if p.text != "" {
			if end.IsValid() && end != p.at {
				b.WriteByte(' ')
			}
			b.WriteString(p.text)
			end = p.end()
		}
	}
	return b.String()
}

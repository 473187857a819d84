package syntax

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// People write // for a comment, but it is integer division. What follows it is
// then a syntax error with another apparent cause, or worse, a term.

const notAComment = "// does not start a comment in Prolog: use % or /* */"

// A division is an infix // with layout beside it and what could be a goal on its left.
type division struct {
	left   term.Term
	offset int
}

// noteSlashes looks at a name that is not an infix operator here.
func (p *parser) noteSlashes() {
	if i := strings.Index(p.name, "//"); i >= 0 && p.kind == tokName {
		p.slashes = p.start + i + 1
	}
}

// noteDivision looks at an infix // whose left operand is complete.
func (p *parser) noteDivision() {
	after := p.layoutEnd(p.end)
	if p.kind != tokName || p.previous == p.start && after == p.end {
		return
	}
	_, callable := term.FunctorOf(p.operand.term)
	if callable {
		p.divisions = append(p.divisions, division{p.operand.term, p.start})
	}
	next, _ := classAt(p.text, after)
	word := next == lower && p.peek(nameEnd(p.text, after)) != '('
	if word && p.previous != p.start && after > p.end && !strings.Contains(p.text[p.end:after], "\n") {
		if end := nameEnd(p.text, after); strings.HasPrefix(strings.TrimLeft(p.text[end:], " \t"), "\n") {
			p.remark = p.start + 1
		}
	}
	if word || callable && next != digit && p.room() >= goalPriority {
		p.slashes = p.start + 1
	}
}

// hiddenComment returns the fault of a clause t, read without an error, in which a
// // opens the clause, follows its head or one of its goals, or has one word after it on its line.
func (p *parser) hiddenComment(t term.Term, start int) *fault {
	if strings.HasPrefix(p.text[start:], "// ") {
		return &fault{start, notAComment}
	}
	if p.remark > 0 {
		return &fault{p.remark - 1, notAComment + "; to mean the operator, write no space beside it"}
	}
	if len(p.divisions) == 0 {
		return nil
	}
	for todo := []term.Term{t}; len(todo) > 0; {
		goal, ok := todo[len(todo)-1].(*term.Compound)
		todo = todo[:len(todo)-1]
		if !ok || goal.Arity() > 2 {
			continue
		}
		switch goal.Name() {
		case ":-", "?-", "-->", ",", ";", "|", "->", "*->", `\+`, "tnot", "{}":
			todo = append(todo, goal.Arg(goal.Arity()-1))
			if goal.Arity() == 2 {
				todo = append(todo, goal.Arg(0))
			}
		case "//":
			if i := slices.IndexFunc(p.divisions, func(d division) bool { return d.left == goal.Arg(0) }); i >= 0 {
				return &fault{p.divisions[i].offset, notAComment + "; to mean the predicate (//)/2, write no space beside it"}
			}
			todo = append(todo, goal.Arg(0))
		case ":", "+", "-", "*", "/": // these may be the comment's punctuation
			todo = append(todo, goal.Arg(0))
		}
	}
	return nil
}

// skipComment drops the line from the // at offset on, and returns its fault.
func (p *parser) skipComment(offset int) *fault {
	p.kind, p.end = tokName, p.lineEnd(offset)
	if offset == p.brackets[0].offset || p.text[offset-1] == '.' {
		p.kind = tokEnd
	}
	return &fault{offset, notAComment}
}

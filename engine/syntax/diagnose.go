package syntax

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// This file names the likely cause of a syntax error, and finds where to go on reading.

const noDicts = "SWI-Prolog's dicts are not supported"

// declarations are the directives that people write as prefix operators.
var declarations = []string{"table", "dynamic", "discontiguous", "initialization", "multifile", "meta_predicate", "import", "export"}

func (p *parser) missingTerm() *fault {
	b := &p.brackets[len(p.brackets)-1]
	switch {
	case p.kind == tokEOF:
		return faultf(p.previous, "expected a term, but the text ends")
	case p.kind == tokEnd:
		return faultf(p.start, "expected a term before the full stop")
	case p.kind == ')' && b.role == inArguments && p.previous == b.offset+1:
		return faultf(b.offset, "empty brackets are not supported: write %s without ()", brief(Format(b.name)))
	}
	return faultf(p.start, "expected a term before %s", p.spelling())
}

func (p *parser) missingOperator() *fault {
	b := &p.brackets[len(p.brackets)-1]
	gap := p.text[p.previous:p.start]
	before, _ := classAt(p.text, p.previous-1)
	if w := p.innermost(); w != nil && w.name == "//" && before >= lower && gap == " " && (p.kind == tokName || p.kind == tokVar) {
		p.slashes = strings.LastIndex(p.text[:p.start], "//") + 1 // two words follow it
	}
	p.noteSlashes() // glued to another symbol, as in :-//
	if word, ok := p.operand.term.(term.Atom); ok && p.startsDirective() && gap != "" && p.kind != '(' {
		if meant, ok := Nearest(string(word), declarations); ok && meant != string(word) {
			return faultf(p.start, "expected an operator between %s and %s; did you mean %s?", Format(word), p.spelling(), meant)
		}
	}
	switch {
	case p.kind == tokName && p.name == "." && gap == "":
		return faultf(p.start, "a full stop needs a space or line break after it (%s)", noDicts)
	case p.kind == '(' && before >= lower && gap != "" && !strings.Contains(gap, "\n"):
		return faultf(p.start, "expected an operator before (: no space may stand between a name and its arguments")
	case b.role == inClause && strings.Contains(gap, "\n"):
		return faultf(p.previous, "expected a full stop, comma or operator here, before %s on line %d", p.spelling(), p.at.pos(p.start).Line)
	case p.kind == tokName && slices.ContainsFunc(libraryOperators["clpfd"], func(op Op) bool { return string(op.Name) == p.name }):
		return faultf(p.start, "%s is not an operator here: load it with :- use_module(library(clpfd))", p.spelling())
	case b.role == inClause:
		return faultf(p.start, "expected an operator, comma or full stop before %s", p.spelling())
	}
	return faultf(p.start, "expected an operator, comma or %c before %s", closers[b.role], p.spelling())
}

func (p *parser) clash(first, second term.Atom) *fault {
	advice := "add brackets"
	if len(p.brackets) == 1 && (second == ":-" || second == "-->") {
		advice = "does the clause before end in a comma, not a full stop?"
	}
	return faultf(p.start, "operator priority clash between %s and %s: %s", Format(first), Format(second), advice)
}

// unbalanced describes a closing token that does not match b.
func (p *parser) unbalanced(b *bracket) *fault {
	if b.role == inClause {
		if p.kind == tokEOF {
			return faultf(p.previous, "the last clause lacks its full stop")
		}
		return faultf(p.start, "%s has no opening bracket", p.spelling())
	}
	at, opened := p.start, p.at.pos(b.offset)
	if p.kind == tokEOF {
		at = p.previous
	}
	return faultf(at, "expected %c to close the %c at line %d, column %d", closers[b.role], p.text[b.offset], opened.Line, opened.Column)
}

// syntaxError reports the clause's fault, or an earlier slip that explains it,
// and moves to where the next clause probably starts.
func (p *parser) syntaxError(bad *fault) *Error {
	switch slashes, quote := p.slashes-1, p.wrapped-1; {
	case slashes >= 0 && slashes < quote && quote < p.lineEnd(slashes):
		// The quote is an apostrophe in the comment.
		bad = p.skipComment(slashes)
	case quote >= 0 && quote <= bad.offset && (p.kind == tokBad && p.end == len(p.text) || p.previous > quote && p.text[p.previous-1] == p.text[quote]):
		// The quote was closed, if at all, by one that was meant to open.
		bad = faultf(quote, "the quote %c is not closed on its line", p.text[quote])
		p.skipLine(quote)
	case slashes >= 0 && (bad.offset <= p.lineEnd(slashes) || p.previous <= p.lineEnd(slashes)):
		bad = p.skipComment(slashes)
	}
	p.wrapped = 0
	for p.kind != tokEnd && p.kind != tokEOF {
		// A stray quote, as in 'it's', must not swallow the clauses that follow.
		p.next()
		if p.wrapped == p.start+1 {
			p.skipLine(p.start)
		}
	}
	return p.at.errorAt(bad.offset, "syntax error: "+bad.msg)
}

// skipLine drops the rest of the line at offset, noting whether it ends a clause.
func (p *parser) skipLine(offset int) {
	p.kind, p.end = tokName, p.lineEnd(offset)
	if strings.HasSuffix(strings.TrimSpace(p.text[offset:p.end]), ".") {
		p.kind = tokEnd
	}
}

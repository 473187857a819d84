package proof

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// A reader hands out the lines that are not blank or comments.
type reader struct {
	file    string
	rest    string
	number  int
	aliases aliases // nil unless the trace has version 1
}

func (in *reader) next(l *line) bool {
	for in.rest != "" {
		var text string
		text, in.rest, _ = strings.Cut(in.rest, "\n")
		in.number++
		*l = line{file: in.file, number: in.number, text: strings.TrimSuffix(text, "\r"), aliases: in.aliases}
		if !l.done() {
			return true
		}
	}
	return false
}

// more reports whether a line is left.
func (in *reader) more() bool {
	ahead := *in
	return ahead.next(new(line))
}

// nextIf reads the next line only if it begins with the keyword, which it consumes.
func (in *reader) nextIf(l *line, keyword string) bool {
	ahead, candidate := *in, line{}
	if !ahead.next(&candidate) || !candidate.keyword(keyword) {
		return false
	}
	*in, *l = ahead, candidate
	return true
}

// magic reads the first line into l, as far as the version.
func (in *reader) magic(l *line) bool {
	in.next(l)
	l.verb = "header"
	for keyword := range strings.FieldsSeq(magic) {
		if !l.keyword(keyword) {
			return false
		}
	}
	return true
}

// HasHeader reports whether a text begins as a trace does, of any version.
func HasHeader(src syntax.Source) bool {
	text, _ := src.Text()
	return (&reader{rest: text}).magic(new(line))
}

// Former reports whether a trace is about [statement.File.Former], as those of versions 1 and 2 are.
func Former(src syntax.Source) bool {
	text, _ := src.Text()
	in, l := &reader{rest: text}, new(line)
	return in.magic(l) && (l.keyword("1") || l.keyword("2"))
}

// IsFirstLine reports whether a text is the first line of a trace whose version is read.
func IsFirstLine(text string) bool {
	_, err := (&reader{rest: text}).header()
	return err == nil
}

// header reads the version, and returns the weights that follow it.
func (in *reader) header() (map[transform.ClauseID]int64, error) {
	l := &line{file: in.file, number: 1}
	if !in.magic(l) {
		return nil, &trace.Rejection{Pos: l.pos(), Rule: l.verb, Condition: fmt.Sprintf("this is not a trace, which begins with the line `%s %d`", magic, version)}
	}
	v := l.word("the version")
	if v.text == "1" {
		in.aliases = aliases{}
	} else if l.err == nil && v.text != "2" && v.text != strconv.Itoa(version) {
		return nil, &trace.Rejection{Pos: l.pos(), Rule: l.verb, Condition: fmt.Sprintf("the trace has version %s, and this pleat reads versions 1 to %d", v.text, version)}
	}
	weights := map[transform.ClauseID]int64{}
	for l.end() == nil && in.nextIf(l, "weight") {
		l.verb = "weight"
		w := l.word("a clause")
		if w.arity < 0 || w.number == 0 {
			l.failAt(l.pos(), "the clause must be named in full, as name/arity.number")
		}
		p := term.Functor{Name: term.Atom(w.name), Arity: w.arity}
		weights[transform.ClauseID{Predicate: p, Number: w.number}] = l.weight()
	}
	return weights, l.err
}

// ConcludesProgram reports whether a trace has a `program` step. It checks nothing.
func ConcludesProgram(src syntax.Source) bool {
	text, _ := src.Text() // Replay reports text that cannot be read
	in := &reader{rest: text}
	for l := new(line); in.next(l); {
		if l.keyword("program") && !l.take(':') {
			return true
		}
	}
	return false
}

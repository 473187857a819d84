// Package book keeps the trace of Go packages. That has a section for each function, and for
// each theorem of a theory, with steps for a kernel of its own. So an edit spoils only the
// sections that are about what it changes. Nothing here is trusted.
package book

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/trace"
)

// The words that begin a section, and the notes that may follow its first line.
const (
	Function = "function "
	Theorem  = "theorem "
	rules    = "rules "
	run      = "run "
	vacuous  = "vacuous"
)

// A Section is one proof or refutation.
type Section struct {
	Rules   []string // the package's rules that a function's claim may assume
	Run     string   // the choices of a failing run
	Vacuous bool     // something that the claim assumes cannot hold

	steps string
	file  string
	above int // how many lines of the file precede the steps
}

// NewSection returns a section with the steps of a trace.
func NewSection(from io.WriterTo) (Section, error) {
	var text strings.Builder
	_, err := from.WriteTo(&text)
	return Section{steps: strings.TrimPrefix(text.String(), proof.Empty()), above: 1}, err
}

// Trace returns the section as a trace of its own.
func (s Section) Trace() syntax.Source {
	return syntax.Source{Name: s.file, Data: []byte(proof.Empty() + s.steps)}
}

// Place returns a rejection in [Section.Trace] as one in the whole file.
func (s Section) Place(err error) error {
	r, ok := errors.AsType[*trace.Rejection](err)
	if !ok {
		return err
	}
	placed := *r
	placed.Pos.Line += s.above - 1
	return &placed
}

// A Book is a trace's sections, by their first lines. It is safe for concurrent use.
// A nil one has none, and keeps none. A section that no longer stands is kept until
// it is replaced, since the edit that spoilt it may be undone.
type Book struct {
	mu       sync.Mutex
	sections map[string][]Section // several traces may each have one
	grown    bool
}

// New returns an empty book.
func New() *Book { return &Book{sections: map[string][]Section{}} }

// Read adds the sections of a trace, which may be empty.
func (b *Book) Read(src syntax.Source) error {
	text, err := src.Text()
	if err != nil {
		return err
	}
	var title string
	var section Section
	var steps strings.Builder
	finish := func() {
		if title != "" {
			section.steps = strings.TrimRight(steps.String(), "\n") + "\n"
			b.sections[title] = append(b.sections[title], section)
		}
		steps.Reset()
	}
	at, begun := syntax.Pos{File: src.Name, Column: 1}, false
	for line := range strings.Lines(text) {
		at.Line++
		line = strings.TrimRight(line, " \t\r\n")
		words := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(words, Function) || strings.HasPrefix(words, Theorem):
			finish()
			title, section = words, Section{file: src.Name, above: at.Line}
		case title != "" && steps.Len() == 0 && strings.HasPrefix(words, rules):
			section.Rules, section.above = strings.Fields(words)[1:], at.Line
		case title != "" && steps.Len() == 0 && strings.HasPrefix(words, run):
			section.Run, section.above = words[len(run):], at.Line
		case title != "" && steps.Len() == 0 && words == vacuous:
			section.Vacuous, section.above = true, at.Line
		case title != "":
			steps.WriteString(line + "\n")
		case words == "" || words[0] == '%':
			continue
		case begun:
			return &syntax.Error{Pos: at, Msg: "this is not a trace of Go: its steps belong to no function"}
		default:
			begun = proof.IsFirstLine(words)
		}
		if !begun {
			return &syntax.Error{Pos: at, Msg: "expected `" + strings.TrimSpace(proof.Empty()) + "`: this is no trace, or one of a later pleat"}
		}
	}
	finish()
	return nil
}

// Get returns the sections with a title.
func (b *Book) Get(title string) []Section {
	if b == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sections[title]
}

// Put adds a section, in the place of any with its title.
func (b *Book) Put(title string, s Section) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sections[title], b.grown = []Section{s}, true
}

// Grown reports whether it has gained a section.
func (b *Book) Grown() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.grown
}

// WriteTo writes the sections in the order of their titles, which does not depend on when they were found.
func (b *Book) WriteTo(w io.Writer) (int64, error) {
	b.mu.Lock()
	sections := maps.Clone(b.sections)
	b.mu.Unlock()
	text := bytes.NewBufferString(proof.Empty())
	for _, title := range slices.Sorted(maps.Keys(sections)) {
		for _, s := range sections[title] {
			s.write(text, title)
		}
	}
	return text.WriteTo(w)
}

func (s Section) write(text *bytes.Buffer, title string) {
	text.WriteString("\n" + title + "\n")
	if s.Rules != nil {
		text.WriteString(rules + strings.Join(s.Rules, " ") + "\n")
	}
	if s.Run != "" {
		text.WriteString(run + s.Run + "\n")
	}
	if s.Vacuous {
		text.WriteString(vacuous + "\n")
	}
	text.WriteString(s.steps)
}

// Package sheet reads tables as people and spreadsheets save them, and writes
// tables that a spreadsheet will not misread.
//
// A file is read once, as a stream, so its size does not matter. What it does not
// say of itself (its separator, its width, whether it has a header) is settled
// from its first rows. Where they leave a doubt, there is an error or a warning.
package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Options say what a file cannot.
type Options struct {
	Header  Header
	Numbers Numbers
	Warn    func(at syntax.Pos, message string)
}

// A Sheet is a table whose first rows have been read.
type Sheet struct {
	name string
	Options
	dialect
	next        func() (row, error)
	sample      []row
	left, right int // the columns between these are not empty throughout
	numeric     []bool
}

// A row is a line with its cells, or several lines if a quoted cell spans them.
type row struct {
	cells []string
	line  int
	// place gives where a cell begins, its column in bytes.
	place func(cell int) (line, column int)
}

const (
	headBytes  = 1 << 18 // decide the dialect
	sampleRows = 1000    // decide the header and the columns
	maxColumns = 1024
)

// Open begins to read a table. The name gives its kind, and is for positions.
func Open(name string, data io.Reader, options Options) (*Sheet, error) {
	s := &Sheet{name: name, Options: options}
	text := bufio.NewReaderSize(transform.NewReader(data, unicode.BOMOverride(transform.Nop)), headBytes)
	head, err := text.Peek(headBytes)
	if err != nil && err != io.EOF {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return nil, s.fault(1, 1, "this is a workbook, not text: save it as CSV")
	case hasMacLines(head):
		head, text = bytes.ReplaceAll(head, []byte("\r"), []byte("\n")), bufio.NewReader(macLines{text})
	}
	if err == nil { // leave out the line that is cut short
		head = head[:bytes.LastIndexByte(head, '\n')+1]
	}
	if s.dialect, err = s.dialectOf(strings.ToLower(filepath.Ext(name)), head, err == io.EOF); err != nil {
		return nil, err
	}
	s.next = s.rows(text)
	return s, s.survey()
}

// hasMacLines allows for line feeds within cells.
func hasMacLines(head []byte) bool {
	i := bytes.IndexAny(head, "\r\n")
	return i >= 0 && head[i] == '\r' && !bytes.Contains(head, []byte("\r\n"))
}

// macLines reads text whose lines end in a carriage return alone, as Excel's "Macintosh" files do.
type macLines struct{ io.Reader }

func (m macLines) Read(data []byte) (int, error) {
	n, err := m.Reader.Read(data)
	return copy(data, bytes.ReplaceAll(data[:n], []byte("\r"), []byte("\n"))), err
}

// Width returns the number of columns, which is 0 if the file has no row.
func (s *Sheet) Width() int { return s.right - s.left }

// nextFilled returns the next row that has something in it, without the spaces around its cells.
func (s *Sheet) nextFilled() (row, error) {
	for {
		r, err := s.next()
		if err != nil {
			return r, s.located(err)
		}
		filled := false
		for i, cell := range r.cells {
			if !isText(cell) {
				return r, s.faultIn(r, i, "this is not UTF-8 text: save the file as CSV UTF-8")
			}
			if !s.souffle {
				r.cells[i] = strings.TrimSpace(cell)
			}
			filled = filled || r.cells[i] != ""
		}
		// Souffle writes empty symbols as they are, so there only an empty line is no row.
		if (filled || s.souffle && len(r.cells) > 1) && !(s.declared && r.line == 1) {
			return r, nil
		}
	}
}

// isText reports whether a cell is UTF-8 without a zero byte.
func isText(cell string) bool { return utf8.ValidString(cell) && strings.IndexByte(cell, 0) < 0 }

// located puts a fault of quoting in the words and the form of the others.
func (s *Sheet) located(err error) error {
	bad, ok := errors.AsType[*csv.ParseError](err)
	if !ok {
		return err
	}
	if bad.Line > bad.StartLine {
		return s.fault(bad.StartLine, 1, "a quote that opens in this row is not closed where its cell ends")
	}
	return s.fault(bad.Line, bad.Column, `this quote is out of place: put the whole cell in quotes, with no space after them, and write "" for each one inside it`)
}

// survey reads the sample. It goes on while an outer column is empty, since a spreadsheet saves those too.
func (s *Sheet) survey() error {
	s.left = maxColumns
	for len(s.sample) < sampleRows || s.left > 0 || s.right < len(s.sample[0].cells) {
		r, err := s.nextFilled()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		for i, cell := range r.cells {
			if (cell != "" || s.souffle) && (len(s.sample) == 0 || i < len(s.sample[0].cells)) {
				s.left, s.right = min(s.left, i), max(s.right, i+1)
			}
		}
		if s.right > maxColumns {
			return s.faultIn(r, maxColumns, fmt.Sprintf("a table may have at most %d columns", maxColumns))
		}
		s.sample = append(s.sample, r.keep())
	}
	if s.left = min(s.left, s.right); len(s.sample) == 0 {
		return nil
	}
	for _, r := range s.sample {
		if err := s.checkWidth(r, s.sample[0].line); err != nil {
			return err
		}
	}
	return s.settleHeader()
}

// keep returns a copy of a row that outlasts the next.
func (r row) keep() row {
	places := make([][2]int, len(r.cells))
	for i := range places {
		places[i][0], places[i][1] = r.place(i)
	}
	return row{slices.Clone(r.cells), r.line, func(i int) (int, int) { return places[i][0], places[i][1] }}
}

func (s *Sheet) checkWidth(r row, firstLine int) error {
	n := len(r.cells)
	for n > s.right && r.cells[n-1] == "" {
		n--
	}
	switch {
	case n == s.right:
	case s.right == 1:
		return s.faultIn(r, 1, fmt.Sprintf("this row has %d cells, but line %d has one: remove that line if it is a title", n, firstLine))
	case n < s.right:
		return s.faultIn(r, 0, fmt.Sprintf("this row has only %d of the %d cells that line %d has, with %q between them", n, s.right, firstLine, s.separator))
	default:
		return s.faultIn(r, s.right, fmt.Sprintf("this row has %d cells, but line %d has %d: a cell with %q in it needs quotes", n, firstLine, s.right, s.separator))
	}
	return nil
}

// Facts yields the rows below the header. It ends at the first error.
func (s *Sheet) Facts(yield func(engine.Fact, error) bool) {
	if len(s.sample) == 0 {
		return
	}
	args, first := make([]term.Term, s.Width()), s.sample[0].line
	var last syntax.Pos
	for r, err := range s.all() {
		if err == nil {
			err = s.checkWidth(r, first)
		}
		for i := 0; i < len(args) && err == nil; i++ {
			args[i], err = s.value(r, s.left+i)
		}
		last = syntax.Pos{File: s.name, Line: r.line, Column: 1}
		if !yield(engine.Fact{Args: args, Pos: last}, err) || err != nil {
			return
		}
	}
	if label, _ := args[0].(term.Atom); !s.souffle && isOneOf(string(label), "total", "totals", "total:", "grand total") {
		s.Warn(last, "this row is loaded as a fact, though it looks like a total of the others")
	}
}

func (s *Sheet) all() iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for _, r := range s.body() {
			if !yield(r, nil) {
				return
			}
		}
		for r, err := s.nextFilled(); err != io.EOF && yield(r, err); {
			r, err = s.nextFilled()
		}
	}
}

func (s *Sheet) fault(line, column int, message string) error {
	return &syntax.Error{Pos: syntax.Pos{File: s.name, Line: line, Column: column}, Msg: message}
}

func (s *Sheet) faultIn(r row, cell int, message string) error {
	return &syntax.Error{Pos: s.pos(r, cell), Msg: message}
}

// pos counts in characters, as all positions do.
func (s *Sheet) pos(r row, cell int) syntax.Pos {
	line, column := r.place(cell)
	for i, text := range r.cells[:cell] {
		if l, _ := r.place(i); l == line {
			column -= len(text) - utf8.RuneCountInString(text)
		}
	}
	return syntax.Pos{File: s.name, Line: line, Column: column}
}

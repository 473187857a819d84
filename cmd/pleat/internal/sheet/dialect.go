package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// A dialect is how a file divides its text into cells.
type dialect struct {
	separator rune
	declared  bool // by a first line such as sep=; as Excel has it
	unquoted  bool // a quote is text like any other
	souffle   bool // and so are spaces
}

// dialectOf looks at the first lines of a file, which may be the whole of it.
func (s *Sheet) dialectOf(extension string, head []byte, whole bool) (dialect, error) {
	if extension == ".facts" {
		return dialect{separator: '\t', unquoted: true, souffle: true}, nil
	}
	if m := regexp.MustCompile(`^"?sep=([,;|\t])"?\r?\n`).FindSubmatch(head); m != nil {
		return dialect{separator: rune(m[1][0]), declared: true}, nil
	}
	d := dialect{separator: ','}
	first, _, _ := bytes.Cut(bytes.TrimLeft(head, "\r\n"), []byte("\n"))
	switch semicolons := divides(head, ';'); {
	case extension == ".tsv" || extension == ".tab" || divides(head, '\t'):
		d.separator = '\t'
	case semicolons && divides(head, ','):
		if regexp.MustCompile(`\D,|,\D`).Match(head) { // so they are not all decimal commas
			return d, s.fault(1, 1, "both commas and semicolons divide every row: to say which separates the cells, add a first line sep=, or sep=;")
		}
		d.separator = ';'
	case semicolons:
		d.separator = ';'
	case !bytes.ContainsRune(first, ','): // the table is ragged, and the message should count its real cells
		if i := bytes.IndexAny(first, "\t;"); i >= 0 && bytes.Count(head, first[i:i+1]) >= bytes.Count(head, []byte("\n")) {
			d.separator = rune(first[i])
		}
	}
	// Programs write tab-separated text without quoting, and spreadsheets with.
	if d.separator == '\t' {
		d.unquoted = d.quotesAreText(head, whole)
	}
	return d, nil
}

// quotesAreText reports whether a quote is out of place, or would make one cell of lines that are each a whole row.
func (d dialect) quotesAreText(head []byte, whole bool) bool {
	r := d.reader(bytes.NewReader(head))
	rows, err := r.ReadAll()
	if bad, ok := errors.AsType[*csv.ParseError](err); ok && bad.Line == bad.StartLine {
		return whole || r.InputOffset() < int64(len(head))
	}
	lines := bytes.FieldsFunc(head, func(r rune) bool { return r == '\r' || r == '\n' })
	if len(lines) <= len(rows) || len(lines) < 2 {
		return false
	}
	tabs := func(line []byte) int { return bytes.Count(line, []byte("\t")) }
	n := tabs(lines[0])
	return n > 0 && (err != nil || len(rows[0]) == n+1) && !slices.ContainsFunc(lines, func(line []byte) bool { return tabs(line) != n })
}

// divides reports whether a separator splits each of the first rows into the same number of cells, and more than one.
func divides(head []byte, separator rune) bool {
	r, width := dialect{separator: separator}.reader(bytes.NewReader(head)), 0
	r.LazyQuotes = true
	for range sampleRows {
		cells, err := r.Read()
		switch {
		case err != nil:
			return width > 1
		case strings.Trim(strings.Join(cells, ""), " \t,;") == "":
		case width == 0:
			width = len(cells)
		case width != len(cells):
			return false
		}
	}
	return width > 1
}

func (d dialect) reader(text io.Reader) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = d.separator, -1, d.separator != '\t'
	return r
}

// rows returns a function that reads one row after another. Each is valid until the next.
func (d dialect) rows(text *bufio.Reader) func() (row, error) {
	if d.unquoted {
		return d.plainRows(text)
	}
	r := d.reader(text)
	r.ReuseRecord = true
	place := r.FieldPos
	return func() (row, error) {
		cells, err := r.Read()
		if err != nil {
			return row{}, err
		}
		line, _ := place(0)
		return row{cells, line, place}, nil
	}
}

func (d dialect) plainRows(text *bufio.Reader) func() (row, error) {
	var r row
	var whole, ahead string
	r.place = func(cell int) (line, column int) {
		for _, before := range strings.SplitN(whole, "\t", cell+1)[:cell] {
			column += len(before) + 1
		}
		return r.line, column + 1
	}
	return func() (_ row, err error) {
		if ahead == "" {
			if ahead, err = someLines(text); err != nil && (err != io.EOF || ahead == "") {
				return row{}, err
			}
		}
		whole, ahead, _ = strings.Cut(ahead, "\n")
		r.cells, r.line = r.cells[:0], r.line+1
		for rest, more := strings.TrimSuffix(whole, "\r"), true; more; { // as SplitSeq, which would allocate
			var cell string
			cell, rest, more = strings.Cut(rest, "\t")
			r.cells = append(r.cells, cell)
		}
		return r, nil
	}
}

// someLines reads at least one whole line. One string for many is cheaper than one for each.
func someLines(text *bufio.Reader) (string, error) {
	buffered, _ := text.Peek(min(text.Buffered(), 1<<14))
	lines := string(buffered[:bytes.LastIndexByte(buffered, '\n')+1])
	if lines == "" {
		return text.ReadString('\n')
	}
	_, err := text.Discard(len(lines))
	return lines, err
}

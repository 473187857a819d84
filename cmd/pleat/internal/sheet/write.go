package sheet

import (
	"encoding/csv"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A Writer writes rows of terms.
type Writer struct {
	out   io.Writer
	csv   *csv.Writer
	cells []string
}

// NewWriter returns a writer that puts a separator between cells.
func NewWriter(out io.Writer, separator rune) *Writer {
	w := &Writer{out: out, csv: csv.NewWriter(out)}
	w.csv.Comma = separator
	return w
}

// Write writes a row: numbers and text as they are, and other terms in a style.
func (w *Writer) Write(values []term.Term, style syntax.Style) error {
	w.cells = w.cells[:0]
	for _, t := range values {
		var cell string
		switch t := t.(type) {
		case term.Int, term.Big, term.Float:
			cell = style.Format(t)
		case term.Atom:
			cell = guarded(string(t))
		case term.String:
			cell = guarded(string(t))
		default:
			cell = guarded(style.Format(t))
		}
		w.cells = append(w.cells, cell)
	}
	if len(w.cells) == 1 && w.cells[0] == "" { // as an empty line it would be lost
		_, err := io.WriteString(w.out, "\"\"\n")
		return err
	}
	return w.csv.WriteAll([][]string{w.cells})
}

// guarded puts an apostrophe before text that a spreadsheet would take for something else.
func guarded(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

// unguarded is the inverse of guarded.
func unguarded(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && needsGuard(text) {
		return text
	}
	return cell
}

// needsGuard reports whether text, behind any apostrophes, looks like a formula, a number, a date or a time.
// A date in ISO's form keeps its meaning.
func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "'")
	if text == "" {
		return false
	}
	if first := []rune(text[:min(len(text), 4)])[0]; unicode.IsSpace(first) || strings.ContainsRune("=+-@＝＋－＠", first) {
		return true
	}
	if strings.Trim(text, "0123456789.,:/+-%$()eE ") != "" || !strings.ContainsAny(text, "0123456789") || text[0] == 'e' || text[0] == 'E' {
		return false
	}
	_, err := time.Parse(time.DateOnly, text)
	return err != nil
}

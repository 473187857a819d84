// Package screen makes text fit for a terminal: escapes, widths, colour, warnings and the line of progress.
package screen

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Printable spells out the control characters of one line, which a terminal would obey.
func Printable(line string) string {
	var b strings.Builder
	for _, r := range line {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\t' {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// PrintableLines is Printable for text whose line breaks are meant.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// Harmless returns a writer that passes text on to w as [PrintableLines] gives it.
func Harmless(w io.Writer) io.Writer {
	return WriterFunc(func(text []byte) (int, error) {
		_, err := io.WriteString(w, PrintableLines(string(text)))
		return len(text), err
	})
}

// Columns returns the width of some text on a terminal.
func Columns(text string) int { return runewidth.StringWidth(text) }

// Count writes a number and its noun, as in "1 state" and "2 states".
func Count[N int | int64 | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

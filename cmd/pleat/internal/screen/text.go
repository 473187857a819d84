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
func Printable(line string) string { return escape(line, "\t", asInGo) }

// PrintableLines is Printable for text whose line breaks are meant.
func PrintableLines(text string) string { return escape(text, "\t\n", asInGo) }

// PrintableJSON escapes the control characters that encoding/json leaves in strings.
func PrintableJSON(text string) string {
	return escape(text, "\n", func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func asInGo(r rune) string { return strings.Trim(strconv.QuoteRune(r), "'") }

func escape(text, kept string, spell func(rune) string) string {
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		if (r < ' ' || r > '~') && unicode.In(r, unicode.Cc, unicode.Bidi_Control) && !strings.ContainsRune(kept, r) {
			b.WriteString(spell(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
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

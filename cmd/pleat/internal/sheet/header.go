package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Header says whether the first row names the columns.
type Header int

// The choices.
const (
	HeaderIfEvident Header = iota
	HeaderAlways
	HeaderNever
)

// body returns the sample without its header.
func (s *Sheet) body() []row {
	if s.Header == HeaderAlways {
		return s.sample[1:]
	}
	return s.sample
}

// settleHeader decides what the first row is, and which columns are of numbers.
func (s *Sheet) settleHeader() {
	first, rest := s.sample[0], s.sample[1:]
	names := first.cells[s.left:s.right]
	s.numeric = make([]bool, s.right)
	for i := s.left; i < s.right && !s.souffle && s.Numbers != NoNumbers; i++ {
		s.numeric[i] = count(rest, i, looksNumeric) > count(rest, i, isWord)
	}
	switch {
	case s.souffle:
		s.Header = HeaderNever
	case s.Header != HeaderIfEvident || len(rest) == 0 || slices.ContainsFunc(names, looksNumeric) || s.recurs(names, rest):
	case s.standsOut(first, rest):
		s.Header = HeaderAlways
		s.Warn(s.pos(first, s.left), fmt.Sprintf("the row %s is taken to name the columns, and is not loaded: say so with --header, or load it with --no-header", s.quote(names)))
	default:
		s.Warn(s.pos(first, s.left), fmt.Sprintf("the row %s is loaded as a fact: say so with --no-header, or skip it with --header", s.quote(names)))
	}
}

// recurs reports whether some name is also a value further down.
func (s *Sheet) recurs(names []string, rest []row) bool {
	isName := map[string]bool{}
	for _, name := range names {
		isName[name] = name != ""
	}
	return slices.ContainsFunc(rest, func(r row) bool {
		cells := r.cells[s.left:s.right]
		return !slices.Equal(cells, names) && slices.ContainsFunc(cells, func(cell string) bool { return isName[cell] })
	})
}

// standsOut reports whether a row has a word above a column of numbers, or has the only capitals, as pleat's own headers may.
func (s *Sheet) standsOut(first row, rest []row) bool {
	capitals := true
	for i := s.left; i < s.right; i++ {
		if isWord(first.cells[i]) && count(rest, i, looksNumeric) > count(rest, i, isWord) {
			return true
		}
		capitals = capitals && isCapitalised(first.cells[i]) && count(rest, i, isCapitalised) == 0
	}
	return capitals
}

func count(rows []row, column int, test func(string) bool) (n int) {
	for _, r := range rows {
		if test(r.cells[column]) {
			n++
		}
	}
	return n
}

func isWord(cell string) bool { return cell != "" && !looksNumeric(cell) }

func isCapitalised(cell string) bool {
	r, _ := utf8.DecodeRuneInString(cell)
	return unicode.IsUpper(r)
}

func (s *Sheet) quote(cells []string) string {
	return fmt.Sprintf("%.60q", strings.Join(cells, string(s.separator)))
}

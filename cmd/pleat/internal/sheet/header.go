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
func (s *Sheet) settleHeader() error {
	first, rest := s.sample[0], s.sample[1:]
	names := first.cells[s.left:s.right]
	s.numeric = make([]bool, s.right)
	for i := s.left; i < s.right && !s.souffle && s.Numbers != NoNumbers; i++ {
		s.numeric[i] = count(s.sample, i, looksNumeric) > count(rest, i, isWord)
	}
	switch {
	case s.souffle:
		s.Header = HeaderNever
	case s.Header == HeaderIfEvident && hasYears(names) && len(rest) > 0 && !hasYears(rest[0].cells):
		s.warnOfFact(first)
	case s.Header == HeaderNever || slices.ContainsFunc(names, looksNumeric) || s.recurs(names, rest):
	case s.isTitle(first, rest):
		return s.faultIn(first, s.left, fmt.Sprintf("the row %s looks like a title: remove it, or load it as a fact with --no-header", s.quote(names)))
	case s.Header == HeaderAlways:
	case s.standsOut(first, rest):
		s.Header = HeaderAlways
		s.Warn(s.pos(first, s.left), fmt.Sprintf("the row %s is taken to name the columns, and is not loaded: say so with --header, or load it with --no-header", s.quote(names)))
	default:
		s.warnOfFact(first)
	}
	return nil
}

func (s *Sheet) warnOfFact(r row) {
	s.Warn(s.pos(r, s.left), fmt.Sprintf("the row %s is loaded as a fact: say so with --no-header, or skip it with --header", s.quote(r.cells[s.left:s.right])))
}

// hasYears reports whether a row has a word and a year, as a header such as country,2023,2024 does.
func hasYears(cells []string) bool {
	return slices.ContainsFunc(cells, isWord) && slices.ContainsFunc(cells, func(cell string) bool {
		return len(cell) == 4 && "1900" <= cell && cell < "2100" && looksNumeric(cell)
	})
}

// isTitle reports whether a row has text only in its first cell, and the next has in all.
func (s *Sheet) isTitle(first row, rest []row) bool {
	return s.Width() > 1 && strings.Join(first.cells[s.left+1:], "") == "" &&
		len(rest) > 0 && !slices.Contains(rest[0].cells[s.left:s.right], "")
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
	capitals := len(rest) > 0
	for i := s.left; i < s.right; i++ {
		if !isOneOf(first.cells[i], "", "-", "?", "na", "n/a", "nan", "null", "none", "unknown") && count(rest, i, looksNumeric) > count(rest, i, isWord) {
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

func isOneOf(cell string, words ...string) bool { return slices.Contains(words, strings.ToLower(cell)) }

func isWord(cell string) bool { return cell != "" && !looksNumeric(cell) }

func isCapitalised(cell string) bool {
	r, _ := utf8.DecodeRuneInString(cell)
	return unicode.IsUpper(r)
}

func (s *Sheet) quote(cells []string) string {
	return fmt.Sprintf("%.60q", strings.Join(cells, string(s.separator)))
}

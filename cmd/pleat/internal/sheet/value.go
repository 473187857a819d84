package sheet

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Numbers says how a file writes them.
type Numbers int

// The choices.
const (
	PlainNumbers Numbers = iota // 1234.5, and 1234,5 between semicolons
	DecimalPoint                // 1,234.5 too
	DecimalComma                // 1.234,5
	NoNumbers                   // every cell is text
)

// A number has no leading zero and no plus sign, since those belong to codes and telephones.
// For the same reason 12E5 is none.
var patterns = sync.OnceValue(func() (p struct{ decimal, grouped, doubtful *regexp.Regexp }) {
	p.decimal = regexp.MustCompile(`^-?((0|[1-9]\d*)?\.\d+([eE][-+]?\d+)?|(0|[1-9]\d*)[eE][-+]\d+)$`)
	p.grouped = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	p.doubtful = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	return p
})

// maxDigits keeps a cell from taking quadratic time. A longer run of digits is text.
const maxDigits = 10_000

// looksNumeric reports whether a cell is a number in some country.
func looksNumeric(cell string) bool {
	digits := strings.TrimPrefix(strings.TrimPrefix(cell, "-"), ".")
	if digits == "" || digits[0] < '0' || digits[0] > '9' || len(digits) > maxDigits {
		return false
	}
	return !strings.ContainsFunc(digits, func(r rune) bool { return (r < '0' || r > '9') && r != '.' && r != ',' }) ||
		strings.ContainsAny(digits, "eE") && patterns().decimal.MatchString(cell)
}

// value gives the same term for the same text, in any column, so that tables join.
func (s *Sheet) value(r row, i int) (term.Term, error) {
	cell := r.cells[i]
	if cell != "" && '1' <= cell[0] && cell[0] <= '9' && s.Numbers != NoNumbers { // the usual number, quickly
		if n, err := strconv.Atoi(cell); err == nil {
			return term.Int(n), nil
		}
	}
	if s.Numbers == NoNumbers || !looksNumeric(cell) {
		if s.numeric[i] && cell != "" {
			s.numeric[i] = false
			s.Warn(s.pos(r, i), fmt.Sprintf("%.60q is loaded as an atom, though its column is mostly numbers", cell))
		}
		if s.souffle {
			return term.Atom(cell), nil
		}
		return term.Atom(unguarded(cell)), nil
	}
	n := plainNumber(cell)
	switch _, isFloat := n.(term.Float); {
	case s.souffle:
		if isFloat && syntax.Format(n) != cell { // the symbols 1.1 and 1.10 stay apart
			n = nil
		}
	case strings.ContainsAny(cell, ".,"):
		var clear bool
		if n, clear = s.punctuated(cell); !clear {
			return nil, s.faultIn(r, i, fmt.Sprintf("%s may be read in several ways: give --numbers point (as in 1,234.5), comma (as in 1.234,5) or none", cell))
		}
	}
	if n == nil {
		return term.Atom(cell), nil
	}
	return n, nil
}

// punctuated reads a cell with points or commas. It returns nil for one that is no number, such as 1.2.3.
func (s *Sheet) punctuated(cell string) (n term.Term, clear bool) {
	swapped := strings.Map(func(r rune) rune {
		if r == '.' || r == ',' {
			return '.' + ',' - r
		}
		return r
	}, cell)
	semicolons := s.separator == ';'
	switch {
	case s.Numbers == DecimalPoint:
		return groupedNumber(cell), true
	case s.Numbers == DecimalComma:
		return groupedNumber(swapped), true
	case semicolons && patterns().doubtful.MatchString(cell):
		return nil, false
	}
	if n = plainNumber(cell); n == nil && semicolons {
		n = plainNumber(swapped)
	}
	// 10.100.200.250 is an address, and not ten billion.
	isAddress := strings.Count(cell, ".") == 3 && !strings.Contains(cell, ",")
	return n, n != nil || isAddress || groupedNumber(cell) == nil && groupedNumber(swapped) == nil
}

// groupedNumber is plainNumber, with commas between the thousands if it has any.
func groupedNumber(text string) term.Term {
	if patterns().grouped.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	return plainNumber(text)
}

// plainNumber returns the number that text is, or nil.
func plainNumber(text string) term.Term {
	if strings.ContainsAny(text, ".,eE") {
		if x, err := strconv.ParseFloat(text, 64); err == nil && patterns().decimal.MatchString(text) {
			return term.Float(x)
		}
		return nil
	}
	if text != "0" && strings.TrimPrefix(text, "-")[0] == '0' {
		return nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return term.Int(n)
	}
	n, _ := new(big.Int).SetString(text, 10)
	return term.Integer(n)
}

package syntax

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
)

// digitValue returns the value of a digit in any base, and 36 for other characters.
func digitValue(c byte) int {
	switch {
	case '0' <= c && c <= '9':
		return int(c - '0')
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		return int(c|0x20-'a') + 10
	}
	return 36
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// scanNumber scans the number whose first digit is at i.
func (s *scanner) scanNumber(i int, negative bool) {
	s.kind = tokNumber
	end, n := i, int64(0)
	for ; isDigit(s.peek(end)); end++ {
		n = n*10 + int64(s.text[end]-'0')
	}
	after, zero := s.peek(end), end == i+1 && n == 0
	switch {
	case after == '\'' && zero:
		s.scanCharacter(end+1, negative)
	case after == '\'' && end-i <= 2 && 2 <= n && n <= 36 && digitValue(s.peek(end+1)) < int(n):
		s.scanInteger(end+1, int(n), negative)
	case zero && digitValue(s.peek(end+1)) < prefixBase(after):
		s.scanInteger(end+1, prefixBase(after), negative)
	case after == '.' && isDigit(s.peek(end+1)), s.exponentEnd(end) > end:
		s.scanFloat(i, end, negative)
	case after == 'r' && isDigit(s.peek(end+1)):
		s.scanFraction(i, end, negative)
	case end-i > 18 || s.nextGroup(end, 10) > end:
		s.scanInteger(i, 10, negative)
	default:
		s.setInt(n, end, negative)
	}
}

func (s *scanner) setInt(n int64, end int, negative bool) {
	if negative {
		n = -n
	}
	s.number, s.end = term.Int(n), end
}

func prefixBase(letter byte) int {
	switch letter {
	case 'b':
		return 2
	case 'o':
		return 8
	case 'x':
		return 16
	}
	return 0
}

// scanCharacter scans what follows 0'.
func (s *scanner) scanCharacter(i int, negative bool) {
	r, size := utf8.DecodeRuneInString(s.text[i:])
	end := i + size
	var bad *fault
	if r == '\\' {
		r, end, bad = s.escape(i)
	} else if r == '\'' && s.peek(end) == '\'' {
		end++
	}
	switch {
	case bad != nil:
		s.fail(end, bad)
	case size == 0 || r < 0:
		s.fail(end, faultf(s.start, "a character must follow 0'"))
	default:
		s.setInt(int64(r), end, negative)
	}
}

// nextGroup returns the offset at which the digits that stop at i go on, or i. An
// underscore and any layout join two groups. So does one space, before exactly
// three decimal digits: [1 2] lacks a comma.
func (s *scanner) nextGroup(i, base int) int {
	switch s.peek(i) {
	case '_':
		if next := s.layoutEnd(i + 1); digitValue(s.peek(next)) < base {
			return next
		}
	case ' ':
		if base == 10 && s.digitsEnd(i+1) == i+4 {
			return i + 1
		}
	}
	return i
}

const maxIntegerBits = 1 << 24

// scanInteger scans groups of digits.
func (s *scanner) scanInteger(i, base int, negative bool) {
	var digits []byte
	for {
		for ; digitValue(s.peek(i)) < base; i++ {
			digits = append(digits, s.text[i])
		}
		next := s.nextGroup(i, base)
		if next == i {
			break
		}
		i = next
	}
	var n *big.Int
	if (len(digits)-1)*(bits.Len(uint(base))-1) < maxIntegerBits { // or converting would take long, for nothing
		n = integerOf(digits, base)
	}
	if n == nil || n.BitLen() > maxIntegerBits {
		s.fail(i, faultf(s.start, "the integer is larger than the limit of %d bits", maxIntegerBits))
		return
	}
	if negative {
		n.Neg(n)
	}
	s.number, s.end = term.Integer(n), i
}

// maxFractionDigits keeps the reduction to lowest terms quick.
const maxFractionDigits = 100_000

// scanFraction scans a number such as 1r3, whose numerator is text[i:mark].
func (s *scanner) scanFraction(i, mark int, negative bool) {
	end := s.digitsEnd(mark + 1)
	if end-i > maxFractionDigits {
		s.fail(end, faultf(s.start, "the fraction is longer than the limit of %d digits", maxFractionDigits))
		return
	}
	above, below := integerOf([]byte(s.text[i:mark]), 10), integerOf([]byte(s.text[mark+1:end]), 10)
	if below.Sign() == 0 {
		s.fail(end, faultf(s.start, "the denominator of a fraction cannot be 0"))
		return
	}
	if negative {
		above.Neg(above)
	}
	s.number, s.end = term.Rational(new(big.Rat).SetFrac(above, below)), end
}

// integerOf converts by halves, because big.Int.SetString takes quadratic time.
func integerOf(digits []byte, base int) *big.Int {
	if len(digits) <= 2000 {
		n, _ := new(big.Int).SetString(string(digits), base)
		return n
	}
	low := len(digits) / 2
	n := new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(low)), nil)
	n.Mul(n, integerOf(digits[:len(digits)-low], base))
	return n.Add(n, integerOf(digits[len(digits)-low:], base))
}

func (s *scanner) digitsEnd(i int) int {
	for isDigit(s.peek(i)) {
		i++
	}
	return i
}

// exponentEnd returns the offset after the exponent at i, or i if there is none.
func (s *scanner) exponentEnd(i int) int {
	if s.peek(i)|0x20 != 'e' {
		return i
	}
	first := i + 1
	if c := s.peek(first); c == '+' || c == '-' {
		first++
	}
	if !isDigit(s.peek(first)) {
		return i
	}
	return s.digitsEnd(first)
}

// The spellings of the floats that have no digits.
const (
	infinity   = "1.0Inf"
	notANumber = "1.5NaN"
)

// scanFloat scans the float whose whole part is text[i:end].
func (s *scanner) scanFloat(i, end int, negative bool) {
	if s.text[end] == '.' {
		end = s.digitsEnd(end + 1)
	}
	end = s.exponentEnd(end)
	x, err := strconv.ParseFloat(s.text[i:end], 64)
	switch {
	case err != nil:
		s.fail(end, faultf(s.start, "the number %s is too large for a float", brief(s.text[i:end])))
		return
	case strings.HasPrefix(s.text[i:], infinity):
		x, end = math.Inf(1), i+len(infinity)
	case strings.HasPrefix(s.text[i:], notANumber):
		x, end, negative = math.NaN(), i+len(notANumber), false
	}
	if negative {
		x = -x
	}
	s.number, s.end = term.Float(x), end
}

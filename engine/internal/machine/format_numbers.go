package machine

import (
	"math/big"
	"strconv"
	"strings"
)

// The directives of format/2 that write numbers.

// integer evaluates the next argument, for a directive.
func (f *formatter) integer(letter rune) *big.Int {
	argument := f.next()
	value := f.m.evaluate(argument, 0)
	if !value.is(classInteger) {
		f.refuse(letter, argument)
	}
	return value.big()
}

// decimal writes n with a point before its last places digits. Unless group is 0, a mark parts those before the point into groups.
func (f *formatter) decimal(n *big.Int, places, group int, mark byte) {
	digits, negative := strings.CutPrefix(n.String(), "-")
	if negative {
		f.buf = append(f.buf, '-')
	}
	digits = strings.Repeat("0", max(places+1-len(digits), 0)) + digits
	whole := len(digits) - places
	for i := range len(digits) {
		if i == whole {
			f.buf = append(f.buf, '.')
		} else if group > 0 && 0 < i && i < whole && (whole-i)%group == 0 {
			f.buf = append(f.buf, mark)
		}
		f.buf = append(f.buf, digits[i])
	}
}

func (f *formatter) float(n word, letter byte, places int) {
	switch x := n.real(); {
	case letter == 'f' && n.is(classInteger):
		f.decimal(n.big(), 0, 0, 0)
		if places > 0 {
			f.buf = f.m.appendRepeated(append(f.buf, '.'), '0', int64(places))
		}
	case letter == 'f' && n.is(classFraction):
		checkBits(4 * int64(places))
		f.buf = append(f.buf, n.rational().FloatString(places)...)
	case x-x != 0:
		f.buf = append(f.buf, strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, 'f', 0, 64), "+"))...)
	default:
		f.buf = strconv.AppendFloat(f.buf, x, letter, places, 64)
	}
}

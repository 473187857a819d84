package machine

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
)

func init() {
	define("format", 1, func(m *Machine, a []word) bool { return m.formatTo(currentOutput, a[0], atomNil) })
	define("format", 2, func(m *Machine, a []word) bool { return m.formatTo(currentOutput, a[0], a[1]) })
	define("format", 3, func(m *Machine, a []word) bool {
		if !a[0].is(classCompound) {
			return m.formatTo(m.streamArg(a[0]), a[1], a[2])
		}
		return m.unifySink(a[0], string(m.format(0, a[1], a[2])))
	})
	// '$sink'(Sink, Text)
	define("$sink", 2, func(m *Machine, a []word) bool { return m.unifySink(a[0], m.textArg(a[1])) })
}

// unifySink gives text to atom(A), string(S), codes(Cs), chars(Cs), or one of the last two with a tail.
func (m *Machine) unifySink(sink word, text string) bool {
	if sink.isRef() {
		throw(instantiationError)
	}
	if sink.is(classCompound) {
		switch f := m.atoms.indicator(sink.principal()); f {
		case term.Functor{Name: "atom", Arity: 1}:
			return m.unify(sink.arg(0), m.newAtom(text))
		case term.Functor{Name: "string", Arity: 1}:
			return m.unify(sink.arg(0), m.newString(text))
		case term.Functor{Name: "codes", Arity: 1}, term.Functor{Name: "chars", Arity: 1}:
			return m.unify(sink.arg(0), m.newText(text, f.Name == "chars", atomNil))
		case term.Functor{Name: "codes", Arity: 2}, term.Functor{Name: "chars", Arity: 2}:
			return m.unify(sink.arg(0), m.newText(text, f.Name == "chars", sink.arg(1)))
		}
	}
	panic(raised{formal: domainError("output_sink", m.export(sink))})
}

func (m *Machine) formatTo(s stream, control, args word) bool {
	return m.put(s, m.format(*m.column(s), control, args))
}

// A formatter is one run of format/2.
type formatter struct {
	m    *Machine
	args []word
	buf  []byte
	// The text since the last column stop begins at buf[start], in column startColumn.
	start, startColumn int
	lastStop           int
	fills              []fill
}

// A fill is a ~t: a place where padding may go.
type fill struct {
	at   int
	with rune
}

func formatError(message string) { throw(term.New("format", term.Atom(message))) }

// noCount is the count of a directive that has none.
const noCount = -1

func (m *Machine) format(column int, control, args word) []byte {
	f := formatter{m: m, args: []word{args}, buf: m.line[:0], startColumn: column}
	if _, tail := m.skipList(args); tail == atomNil {
		f.args = m.listArg(args)
	}
	rest := m.listTextArg(control)
	next := func() rune {
		if rest == "" {
			formatError("truncated format specification")
		}
		r, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
		return r
	}
	for {
		literal, after, found := strings.Cut(rest, "~")
		f.buf, rest = append(f.buf, literal...), after
		if !found {
			break
		}
		count, r := noCount, next()
		switch r {
		case '*':
			w := f.next()
			if !w.isSmall() || w.int() < 0 {
				formatError("no or negative integer for `*' argument")
			}
			count, r = int(min(w.int(), math.MaxInt32)), next()
		case '`':
			count = int(next())
			r = next()
		default:
			for ; '0' <= r && r <= '9'; r = next() {
				count = int(min(int64(max(count, 0))*10+int64(r-'0'), math.MaxInt32))
			}
		}
		f.directive(r, count)
	}
	if len(f.args) > 0 {
		formatError("too many arguments")
	}
	return f.buf
}

func (f *formatter) next() word {
	if len(f.args) == 0 {
		formatError("not enough arguments")
	}
	w := f.args[0]
	f.args = f.args[1:]
	return w
}

func (f *formatter) directive(letter rune, count int) {
	m := f.m
	countOr := func(usual int) int {
		if count == noCount {
			return usual
		}
		m.afford(uintptr(count) * 4) // the text is copied as it grows
		return count
	}
	switch letter {
	case 'w':
		f.buf = m.appendTerm(f.buf, plainStyle, f.next())
	case 'p', 'q':
		f.buf = m.appendTerm(f.buf, quotedStyle, f.next())
	case 'k':
		f.buf = m.appendCanonical(f.buf, f.next())
	case 'W':
		f.buf = m.appendWithOptions(f.buf, f.next(), f.next())
	case 'a':
		f.buf = append(f.buf, m.textArg(f.next())...)
	case 's':
		text := f.next()
		if text.is(classNumber) {
			m.throwType("text", text)
		}
		f.buf = append(f.buf, m.listTextArg(text)...)
	case 'c':
		f.buf = m.appendRepeated(f.buf, m.codeArg(f.next()), int64(countOr(1)))
	case 'd', 'D':
		f.decimal(f.integer(), countOr(0), letter == 'D')
	case 'e', 'f', 'g':
		f.float(m.evaluate(f.next(), 0), byte(letter), countOr(6))
	case 'r', 'R':
		if count < 2 || count > 36 {
			formatError("~r needs a radix from 2 to 36")
		}
		digits := f.integer().Text(count)
		if letter == 'R' {
			digits = strings.ToUpper(digits)
		}
		f.buf = append(f.buf, digits...)
	case 'i':
		f.next()
	case '~':
		f.buf = append(f.buf, '~')
	case 'n':
		f.buf = m.appendRepeated(f.buf, '\n', int64(countOr(1)))
	case 'N':
		if f.column() > 0 {
			f.buf = append(f.buf, '\n')
		}
	case 't':
		f.column()
		with := ' '
		if count != noCount {
			with = m.codeArg(smallOf(count))
		}
		f.fills = append(f.fills, fill{len(f.buf), with})
	case '|':
		f.stop(countOr(f.column()))
	case '+':
		f.column()
		f.stop(f.lastStop + countOr(8))
	default:
		formatError("unknown directive ~" + string(letter))
	}
}

func (f *formatter) integer() *big.Int {
	w := f.next()
	if w.is(classCompound) {
		w = f.m.evaluate(w, 0)
	}
	f.m.integerArg(w)
	return w.big()
}

// column returns the current column. A line break since the last stop begins the columns anew.
func (f *formatter) column() int {
	for i := len(f.buf); i > f.start; i-- {
		if f.buf[i-1] == '\n' {
			f.start, f.startColumn, f.lastStop, f.fills = i, 0, 0, nil
		}
	}
	return advanceColumn(f.startColumn, f.buf[f.start:])
}

// stop pads the text since the last stop so that it ends in the given column.
func (f *formatter) stop(column int) {
	reached := f.column()
	if padding := column - reached; padding > 0 {
		if len(f.fills) == 0 {
			f.fills = []fill{{len(f.buf), ' '}}
		}
		text, from := string(f.buf[f.start:]), 0
		f.buf = f.buf[:f.start]
		for i, fill := range f.fills {
			f.buf, from = append(f.buf, text[from:fill.at-f.start]...), fill.at-f.start
			f.buf = f.m.appendRepeated(f.buf, fill.with, int64((padding+i)/len(f.fills)))
		}
		f.buf, reached = append(f.buf, text[from:]...), column
	}
	f.start, f.startColumn, f.lastStop, f.fills = len(f.buf), reached, reached, nil
}

// decimal writes n with a point before its last places digits.
func (f *formatter) decimal(n *big.Int, places int, grouped bool) {
	digits, negative := strings.CutPrefix(n.String(), "-")
	if negative {
		f.buf = append(f.buf, '-')
	}
	digits = strings.Repeat("0", max(places+1-len(digits), 0)) + digits
	whole := len(digits) - places
	for i := range len(digits) {
		if i == whole {
			f.buf = append(f.buf, '.')
		} else if grouped && 0 < i && i < whole && (whole-i)%3 == 0 {
			f.buf = append(f.buf, ',')
		}
		f.buf = append(f.buf, digits[i])
	}
}

func (f *formatter) float(n word, letter byte, places int) {
	switch x := n.real(); {
	case letter == 'f' && n.is(classInteger):
		f.decimal(n.big(), 0, false)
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

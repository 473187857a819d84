package machine

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
)

func init() {
	define("format", 1, func(m *Machine, a []word) bool { return m.format(m.currentOutput(), a[0], atomNil, nil) })
	define("format", 2, func(m *Machine, a []word) bool { return m.format(m.currentOutput(), a[0], a[1], nil) })
	define("format", 3, func(m *Machine, a []word) bool { return m.format(a[0], a[1], a[2], nil) })
	// '$format'(Output, Control, Arguments, Texts) has the text for each directive that calls a goal.
	define("$format", 4, func(m *Machine, a []word) bool { return m.format(a[0], a[1], a[2], m.listArg(a[3])) })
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

// format writes to a stream or a sink. If goals must be called for some of the text, it leaves that to the library, which comes back with their texts.
func (m *Machine) format(output, control, args word, texts []word) bool {
	var module word
	if args.isStruct() && args.principal() == m.relayedArguments() {
		module, args = args.arg(0), args.arg(1)
	}
	f, isSink := formatter{m: m, module: module, args: []word{args}, texts: texts, buf: m.line[:0]}, output.is(classCompound)
	if _, tail := m.skipList(args); tail == atomNil {
		f.args = m.listArg(args)
	}
	if !isSink {
		f.startColumn = *m.column(m.streamArg(output))
	}
	if control.is(classNumber) {
		m.throwType("text", control)
	}
	switch f.run(m.listTextArg(control)); {
	case f.goals != nil:
		return m.instead("$format_calling", m.newList(f.goals, atomNil), output, control, args)
	case isSink:
		return m.unifySink(output, string(f.buf))
	}
	return m.put(m.streamArg(output), f.buf)
}

// relayedArguments is the functor that pairs the caller's module with the arguments of format, when a relay passes the call on.
// Module:Arguments would not do, since that may be the one term to write.
func (m *Machine) relayedArguments() word { return functor(m.atoms.word("$arguments_in"), 2) }

// A formatter is one run of format/2.
type formatter struct {
	m      *Machine
	module word // of the caller, or 0 for that of the running clause
	args   []word
	buf    []byte
	goals  []word // that ~@ and ~p call
	texts  []word // what they wrote, once they have been called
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

func (f *formatter) run(rest string) {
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
		if r == ':' { // it asks for the locale's way with numbers, and the locale is C
			r = next()
		}
		f.directive(r, count)
	}
	if len(f.args) > 0 {
		formatError("too many arguments")
	}
}

// call inserts what a goal writes.
func (f *formatter) call(goal word) {
	switch {
	case len(f.texts) > 0:
		f.buf, f.texts = append(f.buf, f.texts[0].string()...), f.texts[1:]
	case f.module != 0:
		f.goals = append(f.goals, f.m.newTerm(atomColon, f.module, goal))
	default:
		f.goals = append(f.goals, f.m.inRunningModule(goal))
	}
}

func (f *formatter) refuse(letter rune, argument word) {
	throw(term.New("format_argument_type", term.Atom(letter), f.m.export(argument)))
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
	case '@':
		f.call(f.next())
	case 'p':
		if m.portrays() {
			f.call(m.newTerm(m.atoms.word("print"), f.next()))
			break
		}
		fallthrough
	case 'q':
		f.buf = m.appendTerm(f.buf, quotedStyle, f.next())
	case 'k':
		f.buf = m.appendCanonical(f.buf, f.next())
	case 'W':
		f.buf = m.appendWithOptions(f.buf, f.next(), f.next())
	case 'a':
		text := f.next()
		if !text.is(classAtomic) {
			f.refuse(letter, text)
		}
		f.buf = append(f.buf, m.textArg(text)...)
	case 's':
		text := f.next()
		if !text.isList() && !text.is(classAtom|classString) {
			f.refuse(letter, text)
		}
		f.buf = append(f.buf, m.listTextArg(text)...)
	case 'c':
		code := f.next()
		if !code.isSmall() || code.int() < 0 {
			f.refuse(letter, code)
		}
		f.buf = m.appendRepeated(f.buf, m.codeArg(code), int64(countOr(1)))
	case 'd':
		f.decimal(f.integer(letter), countOr(0), 0, 0)
	case 'D':
		f.decimal(f.integer(letter), countOr(0), 3, ',')
	case 'I':
		f.decimal(f.integer(letter), 0, countOr(3), '_')
	case 'e', 'E', 'f', 'g', 'G':
		f.float(m.evaluate(f.next(), 0), byte(letter), countOr(6))
	case 'r', 'R':
		radix := countOr(8)
		if radix < 2 || radix > 36 {
			throw(domainError("radix", term.Int(radix)))
		}
		digits := f.integer(letter).Text(radix)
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
		throw(term.New("existence_error", term.Atom("format_character"), term.Atom(letter)))
	}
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

// stop pads the text since the last stop so that it ends in the given column. Text that is too long moves the later stops along.
func (f *formatter) stop(column int) {
	if padding := column - f.column(); padding > 0 {
		if len(f.fills) == 0 {
			f.fills = []fill{{len(f.buf), ' '}}
		}
		text, from := string(f.buf[f.start:]), 0
		f.buf = f.buf[:f.start]
		for i, fill := range f.fills {
			f.buf, from = append(f.buf, text[from:fill.at-f.start]...), fill.at-f.start
			f.buf = f.m.appendRepeated(f.buf, fill.with, int64((padding+i)/len(f.fills)))
		}
		f.buf = append(f.buf, text[from:]...)
	}
	f.start, f.startColumn, f.lastStop, f.fills = len(f.buf), column, column, nil
}

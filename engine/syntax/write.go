package syntax

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
)

// A Style says how to write terms. The zero value is that of write/1.
type Style struct {
	Ops        *Ops
	Names      []string // of variables; variable n is written _Gn if it has none
	Quoted     bool     // quote atoms and strings, so that they read back
	IgnoreOps  bool     // write operators as plain compounds
	NumberVars bool     // write '$VAR'(0) as A, '$VAR'(1) as B, and so on
	Spaced     bool     // put a space after each comma
	Priority   int      // bracket a term of higher priority; 0 means 1200
}

// Format returns t as writeq/1 writes it with the default operators, except that
// '$VAR'(N) stays as it is.
func Format(t term.Term) string { return Style{Quoted: true}.Format(t) }

// Format returns the text of t.
func (s Style) Format(t term.Term) string { return string(s.Append(nil, t)) }

// Append appends the text of t to buf.
func (s Style) Append(buf []byte, t term.Term) []byte {
	w := writer{Style: s, buf: buf, start: len(buf)}
	at := place{priority: maxPriority}
	if 0 < s.Priority && s.Priority < maxPriority {
		at = place{priority: int16(s.Priority), operand: s.Priority < argPriority}
	}
	var room [16]rest
	stack := room[:0]
	for t != nil || len(stack) > 0 {
		var r rest
		if t != nil {
			t, at, r = w.begin(t, at)
		} else {
			t, at, r = w.resume(stack[len(stack)-1])
			stack = stack[:len(stack)-1]
		}
		if r.step != stepNone {
			stack = append(stack, r)
		}
	}
	return w.buf
}

// A writer writes tokens, with a space only where two would run together.
type writer struct {
	Style
	buf   []byte
	start int // of this term in buf
	after lastToken
}

// lastToken tells of the tokens that need more room than their characters show.
type lastToken uint8

const (
	afterOther  lastToken = iota
	afterPrefix           // a prefix operator, which ( would make a functor and { the tag of a dict
	afterMinus            // the same, and a digit would make it a sign
)

// A place is where a term stands in another.
type place struct {
	priority int16
	operand  bool // of an operator, where an atom that is one needs brackets
	tied     bool // on the right of an xfy or fy, which a yfx or yf of equal priority would take as its operand
}

func (op operator) leftPlace() place  { return place{op.left, true, false} }
func (op operator) rightPlace() place { return place{op.right, true, op.right == op.priority} }

// A rest is what remains to write of a compound, once the part in hand is done.
type rest struct {
	c      *term.Compound
	next   int32 // argument
	step   step
	closer byte // a bracket, or 0
}

type step uint8

const (
	stepNone step = iota
	stepClose
	stepArguments
	stepList
	stepInfix
	stepPostfix
)

var argument = place{priority: argPriority}

// begin writes t up to its first subterm. It returns that, if there is one, with
// its place and what must follow it.
func (w *writer) begin(t term.Term, at place) (term.Term, place, rest) {
	c, ok := t.(*term.Compound)
	if !ok {
		w.leaf(t, at)
		return nil, at, rest{}
	}
	name, arity, first := c.Name(), c.Arity(), c.Arg(0)
	switch {
	case name == term.Cons && arity == 2:
		w.punctuation('[')
		return first, argument, rest{c: c, step: stepList}
	case name == "{}" && arity == 1:
		w.space(w.after != afterOther)
		w.punctuation('{')
		return first, place{priority: maxPriority}, closing('}')
	case name == "$VAR" && arity == 1 && w.NumberVars:
		if n, ok := first.(term.Int); ok && n >= 0 {
			letter := string(rune('A' + n%26))
			if n >= 26 {
				letter += strconv.FormatInt(int64(n/26), 10)
			}
			w.token(letter)
			return nil, at, rest{}
		}
	}
	if arity <= 2 && !w.IgnoreOps {
		switch r := w.Ops.roles(name); {
		case arity == 2 && r.infix.priority > 0:
			return first, r.infix.leftPlace(), rest{c: c, step: stepInfix, closer: w.embrace(r.infix, at)}
		case arity == 1 && r.prefix.priority > 0:
			closer := w.embrace(r.prefix, at)
			w.atom(name)
			w.after = afterPrefix
			if name == "-" {
				w.after = afterMinus
			}
			return first, r.prefix.rightPlace(), closing(closer)
		case arity == 1 && r.postfix.priority > 0 && r.infix.priority == 0: // or it might read as infix
			return first, r.postfix.leftPlace(), rest{c: c, step: stepPostfix, closer: w.embrace(r.postfix, at)}
		}
	}
	w.atom(name)
	w.buf = append(w.buf, '(')
	return first, argument, rest{c: c, next: 1, step: stepArguments}
}

// resume writes on from r up to the next subterm, and returns as begin does.
func (w *writer) resume(r rest) (term.Term, place, rest) {
	switch r.step {
	case stepArguments:
		if int(r.next) < r.c.Arity() {
			w.comma()
			r.next++
			return r.c.Arg(int(r.next) - 1), argument, r
		}
		r.closer = ')'
	case stepList:
		tail := r.c.Arg(1)
		if cell, ok := term.As(tail, term.Cons, 2); ok {
			w.comma()
			return cell.Arg(0), argument, rest{c: cell, step: stepList}
		}
		if tail != term.Nil {
			w.punctuation('|')
			return tail, argument, closing(']')
		}
		r.closer = ']'
	case stepInfix:
		w.infix(r.c.Name())
		return r.c.Arg(1), w.Ops.roles(r.c.Name()).infix.rightPlace(), closing(r.closer)
	case stepPostfix:
		w.atom(r.c.Name())
	}
	if r.closer != 0 {
		w.punctuation(r.closer)
	}
	return nil, place{}, rest{}
}

func closing(closer byte) rest {
	if closer == 0 {
		return rest{}
	}
	return rest{step: stepClose, closer: closer}
}

// embrace opens a bracket if op needs one in its place, and returns the closing one.
func (w *writer) embrace(op operator, at place) (closer byte) {
	if op.priority <= at.priority && !(at.tied && op.left == at.priority) {
		return 0
	}
	w.openParen()
	return ')'
}

func (w *writer) openParen() {
	w.space(w.after != afterOther)
	w.punctuation('(')
}

func (w *writer) infix(name term.Atom) {
	switch name {
	case ",":
		w.comma()
	case "|":
		w.punctuation('|')
	default:
		before := len(w.buf)
		w.atom(name)
		w.space(len(w.buf) > before && w.buf[before] == ' ') // on both sides if on the left
	}
}

func (w *writer) comma() {
	w.punctuation(',')
	w.space(w.Spaced)
}

func (w *writer) punctuation(c byte) { w.buf, w.after = append(w.buf, c), afterOther }

func (w *writer) space(wanted bool) {
	if wanted {
		w.punctuation(' ')
	}
}

// separate prepares for a token that starts with the character first.
func (w *writer) separate(first rune) {
	if len(w.buf) > w.start {
		last, _ := utf8.DecodeLastRune(w.buf)
		a, b := classOf(last), classOf(first)
		w.space(a >= lower && b >= lower || a == symbol && b == symbol || w.after == afterMinus && b == digit ||
			w.after != afterOther && first == '{' || first == '\'' && (last == '\'' || a == digit))
	}
	w.after = afterOther
}

func (w *writer) token(text string) {
	if text != "" {
		first, _ := utf8.DecodeRuneInString(text)
		w.separate(first)
		w.buf = append(w.buf, text...)
	}
}

func (w *writer) leaf(t term.Term, at place) {
	var digits [32]byte
	switch t := t.(type) {
	case term.Atom:
		if at.operand && w.Ops.roles(t) != (roles{}) {
			w.openParen()
			w.atom(t)
			w.punctuation(')')
		} else {
			w.atom(t)
		}
	case term.Var:
		if int(t) < len(w.Names) && w.Names[t] != "" {
			w.token(w.Names[t])
		} else {
			w.token("_G")
			w.buf = strconv.AppendInt(w.buf, int64(t), 10)
		}
	case term.String:
		if w.Quoted {
			w.quote(string(t), '"')
		} else {
			w.token(string(t))
		}
	case term.Int:
		w.number(strconv.AppendInt(digits[:0], int64(t), 10))
	case term.Big:
		w.number(t.Value().Append(nil, 10))
	case term.Fraction:
		r := term.Exact(t)
		w.number(r.Denom().Append(append(r.Num().Append(nil, 10), 'r'), 10))
	case term.Float:
		w.number(appendFloat(digits[:0], float64(t)))
	}
}

func (w *writer) number(text []byte) {
	w.separate(rune(text[0]))
	w.buf = append(w.buf, text...)
}

func (w *writer) atom(name term.Atom) {
	if w.Quoted && needsQuotes(string(name)) {
		w.quote(string(name), '\'')
	} else {
		w.token(string(name))
	}
}

func needsQuotes(name string) bool {
	switch first, _ := classAt(name, 0); first {
	case lower:
		return nameEnd(name, 0) < len(name)
	case symbol:
		return symbolEnd(name, 0) < len(name) || name == "." || strings.HasPrefix(name, "/*") || strings.HasPrefix(name, "./*")
	}
	return name != "[]" && name != "{}" && name != "!" && name != ";"
}

func (w *writer) quote(text string, quote byte) {
	w.separate(rune(quote))
	w.buf = append(w.buf, quote)
	for _, r := range text {
		switch {
		case r == rune(quote) || r == '\\':
			w.buf = append(w.buf, '\\', byte(r))
		case '\a' <= r && r <= '\r':
			w.buf = append(w.buf, '\\', escapeLetters[r-'\a'])
		case unicode.IsPrint(r):
			w.buf = utf8.AppendRune(w.buf, r)
		case r <= 0xFFFF:
			w.buf = fmt.Appendf(w.buf, `\u%04X`, r)
		default:
			w.buf = fmt.Appendf(w.buf, `\U%08X`, r)
		}
	}
	w.buf = append(w.buf, quote)
}

// appendFloat appends the shortest text that reads back as x.
func appendFloat(buf []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(buf, notANumber...)
	case math.IsInf(x, -1):
		return append(buf, "-"+infinity...)
	case math.IsInf(x, 1):
		return append(buf, infinity...)
	case size == 0 || 1e-4 <= size && size < 1e15:
		buf = strconv.AppendFloat(buf, x, 'f', -1, 64)
		if x == math.Trunc(x) {
			buf = append(buf, ".0"...)
		}
		return buf
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	buf = append(buf, digits...)
	if !strings.Contains(digits, ".") {
		buf = append(buf, ".0"...)
	}
	return append(append(buf, 'e', exponent[0]), strings.TrimLeft(exponent[1:], "0")...)
}

package machine

import (
	"bytes"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
)

// A stream is where a program writes.
type stream uint8

const (
	currentOutput stream = iota // the innermost capture, or else userOutput
	userOutput
	userError
)

// A capture collects what is written under with_output_to/2.
type capture struct {
	text   []byte
	column int
	choice word // the newest choice point when it began
}

// dropCaptures ends those that began under the newest choice point, whose catch/3
// has caught an error that passed over their own handlers.
func (m *Machine) dropCaptures() {
	m.captures = slices.DeleteFunc(m.captures, func(c capture) bool { return c.choice >= m.b })
}

func (m *Machine) currentOutput() word { return m.atoms.word("current_output") }

func (m *Machine) streamArg(w word) stream {
	if w.isRef() {
		throw(instantiationError)
	} else if !w.isAtom() {
		throw(domainError("stream_or_alias", m.export(w)))
	}
	switch m.atoms.text(w) {
	case "current_output":
		return currentOutput
	case "user_output", "user", "userout":
		return userOutput
	case "user_error", "usererr":
		return userError
	case "user_input":
		throw(permissionError("output", "stream", m.export(w)))
	}
	panic(raised{formal: term.New("existence_error", term.Atom("stream"), m.export(w)), message: "the streams are user_output and user_error"})
}

// column returns the place that counts the characters on a stream's last line.
func (m *Machine) column(s stream) *int {
	if s == currentOutput && len(m.captures) > 0 {
		return &m.captures[len(m.captures)-1].column
	}
	return &m.columns[max(s, userOutput)-userOutput]
}

// maxIdleLine is the most that the buffer for output keeps between writes.
const maxIdleLine = 64 << 10

// put writes text, whose memory it keeps for the next write. It always succeeds.
func (m *Machine) put(s stream, text []byte) bool {
	if cap(text) <= maxIdleLine {
		m.line = text
	}
	column := m.column(s)
	*column = advanceColumn(*column, text)
	var out io.Writer
	switch {
	case s == currentOutput && len(m.captures) > 0:
		c := &m.captures[len(m.captures)-1]
		m.afford(uintptr(len(c.text) + len(text)))
		c.text = append(c.text, text...)
	case s == userError:
		out = m.Errors
	default:
		out = m.Output
	}
	if out != nil && out != io.Discard && len(text) > 0 {
		m.Outside(func() {
			_, err := out.Write(text)
			stopOn(err)
		})
	}
	return true
}

func advanceColumn(column int, text []byte) int {
	if i := bytes.LastIndexByte(text, '\n'); i >= 0 {
		column, text = 0, text[i+1:]
	}
	for _, b := range text {
		if b == '\t' {
			column |= 7
		}
		if utf8.RuneStart(b) {
			column++
		}
	}
	return column
}

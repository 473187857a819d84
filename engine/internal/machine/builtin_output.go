package machine

import (
	"bytes"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func init() {
	defineWriter("nl", 0, func(_ *Machine, buf []byte, _ []word) []byte { return append(buf, '\n') })
	defineWriter("flush_output", 0, func(_ *Machine, buf []byte, _ []word) []byte { return buf })
	defineWriter("put_char", 1, func(m *Machine, buf []byte, a []word) []byte { return utf8.AppendRune(buf, m.charArg(a[0])) })
	defineWriter("put_code", 1, func(m *Machine, buf []byte, a []word) []byte { return utf8.AppendRune(buf, m.codeArg(a[0])) })
	defineWriter("tab", 1, func(m *Machine, buf []byte, a []word) []byte {
		return m.appendRepeated(buf, ' ', m.integerArg(m.evaluate(a[0], 0)))
	})
	for name, style := range map[term.Atom]syntax.Style{"write": plainStyle, "writeq": quotedStyle} {
		defineWriter(name, 1, func(m *Machine, buf []byte, a []word) []byte { return m.appendTerm(buf, style, a[0]) })
	}
	print := func(m *Machine, stream, w word) bool {
		if m.portrays() {
			return m.instead("$portray", stream, w)
		}
		return m.put(m.streamArg(stream), m.appendTerm(m.line[:0], quotedStyle, w))
	}
	define("print", 1, func(m *Machine, a []word) bool { return print(m, m.currentOutput(), a[0]) })
	define("print", 2, func(m *Machine, a []word) bool { return print(m, a[0], a[1]) })
	defineWriter("writeln", 1, func(m *Machine, buf []byte, a []word) []byte {
		return append(m.appendTerm(buf, plainStyle, a[0]), '\n')
	})
	defineWriter("write_canonical", 1, func(m *Machine, buf []byte, a []word) []byte { return m.appendCanonical(buf, a[0]) })
	defineWriter("write_term", 2, func(m *Machine, buf []byte, a []word) []byte { return m.appendWithOptions(buf, a[0], a[1]) })

	// '$letter_names'(Term, Bindings) names variables as portray_clause/1 does.
	define("$letter_names", 2, func(m *Machine, a []word) bool {
		vars := m.variables(a[0])
		for i, name := range letterNames(m.export(a[0])) {
			vars[i] = m.newTerm(atomEqual, m.newAtom(name), vars[i])
		}
		return m.unify(a[1], m.newList(vars, atomNil))
	})
	define("$begin_capture", 0, func(m *Machine, _ []word) bool {
		m.captures = append(m.captures, capture{choice: m.b})
		return true
	})
	// '$end_capture'(String)
	define("$end_capture", 1, func(m *Machine, a []word) bool {
		last := len(m.captures) - 1
		text := m.captures[last].text
		m.captures[last], m.captures = capture{}, m.captures[:last]
		return m.unify(a[0], m.newString(string(text)))
	})
}

var (
	plainStyle  = syntax.Style{NumberVars: true}
	quotedStyle = syntax.Style{NumberVars: true, Quoted: true}
)

// portrays reports whether the program has its own way to print some terms.
func (m *Machine) portrays() bool { return m.userPred(functor(m.atoms.word("portray"), 1)).defined() }

// defineWriter defines an output predicate, and its form with a stream first.
func defineWriter(name term.Atom, arity int, text func(m *Machine, buf []byte, a []word) []byte) {
	define(name, arity, func(m *Machine, a []word) bool {
		return m.put(currentOutput, text(m, m.line[:0], a))
	})
	define(name, arity+1, func(m *Machine, a []word) bool {
		return m.put(m.streamArg(a[0]), text(m, m.line[:0], a[1:]))
	})
}

func (m *Machine) appendRepeated(buf []byte, r rune, n int64) []byte {
	n = min(max(n, 0), 1<<50)
	m.afford(uintptr(n) * utf8.UTFMax)
	return append(buf, bytes.Repeat(utf8.AppendRune(nil, r), int(n))...)
}

func (m *Machine) appendTerm(buf []byte, style syntax.Style, w word) []byte {
	style.Ops = m.Ops
	return style.Append(buf, (&exporter{m: m, byAddress: true}).term(w))
}

func (m *Machine) appendCanonical(buf []byte, w word) []byte {
	t := m.export(w)
	return syntax.Style{Quoted: true, IgnoreOps: true, Names: letterNames(t)}.Append(buf, t)
}

// letterNames calls the variables of t A, B and so on, but those that occur once _.
func letterNames(t term.Term) []string {
	names, counts, next := make([]string, term.Span(t)), countVars(t), 0
	for v := range names {
		names[v] = "_"
		if counts[term.Var(v)] > 1 {
			names[v] = plainStyle.Format(term.New("$VAR", term.Int(next)))
			next++
		}
	}
	return names
}

// appendWithOptions is write_term/2. Like SWI-Prolog, it passes over options that it does not know.
func (m *Machine) appendWithOptions(buf []byte, w, options word) []byte {
	style, e := syntax.Style{Ops: m.Ops}, exporter{m: m, byAddress: true}
	var fullStop, newline bool
	var maxDepth int64
	flags := map[term.Atom]*bool{
		"quoted": &style.Quoted, "ignore_ops": &style.IgnoreOps, "numbervars": &style.NumberVars, "fullstop": &fullStop, "nl": &newline,
	}
	for _, o := range m.listArg(options) {
		if o.isRef() {
			throw(instantiationError)
		} else if o.principal() == functor(atomEqual, 2) && o.arg(0).isAtom() {
			o = m.newTerm(o.arg(0), o.arg(1))
		} else if !o.is(classCompound) || len(o.args()) != 1 {
			throw(domainError("write_option", m.export(o)))
		}
		switch name, value := m.atoms.text(o.principal()), o.arg(0); name {
		case "priority":
			priority := m.integerArg(value)
			if priority < 0 || priority > 1200 {
				throw(domainError("operator_priority", m.export(value)))
			}
			style.Priority = int(max(priority, 1))
		case "spacing":
			if style.Spaced = m.atomArg(value) == "next_argument"; !style.Spaced && m.atomArg(value) != "standard" {
				throw(domainError("spacing", m.export(value)))
			}
		case "max_depth":
			maxDepth = m.integerArg(value)
		case "dotlists", "no_lists":
			if m.atomArg(value) != "false" {
				throw(domainError("write_option", m.export(o)))
			}
		case "variable_names":
			e.byAddress = false
			for _, pair := range m.listArg(value) {
				if pair.principal() != functor(atomEqual, 2) {
					throw(domainError("write_option", m.export(o)))
				}
				if v := pair.arg(1); v.isRef() && int(e.term(v).(term.Var)) == len(style.Names) {
					style.Names = append(style.Names, string(m.atomArg(pair.arg(0))))
				}
			}
		default:
			if flag := flags[name]; flag != nil {
				if *flag = value == atomTrue; !*flag && (!value.isAtom() || m.atoms.text(value) != "false") {
					m.throwType("bool", value)
				}
			}
		}
	}
	t := e.term(w)
	if maxDepth > 0 {
		t = pruned(t, maxDepth)
	}
	buf = style.Append(buf, t)
	if fullStop {
		buf = appendFullStop(buf)
		if !newline {
			buf = append(buf, ' ')
		}
	}
	if newline {
		buf = append(buf, '\n')
	}
	return buf
}

// pruned returns t with ... for what lies below its first levels. Each element of a list is one level further down.
func pruned(t term.Term, levels int64) term.Term {
	const more = term.Atom("...")
	c, isCompound := t.(*term.Compound)
	switch {
	case levels == 0:
		return more
	case !isCompound:
		return t
	}
	args := term.Args(c)
	for i, a := range args {
		switch isTail := i == 1 && c.Name() == term.Cons && len(args) == 2; {
		case isTail && a == term.Nil:
		case isTail && levels <= 2:
			args[i] = more
		default:
			args[i] = pruned(a, levels-1)
		}
	}
	return term.New(c.Name(), args...)
}

// appendFullStop keeps the stop apart from a symbol that it would join.
func appendFullStop(buf []byte) []byte {
	if bytes.ContainsAny(buf[max(len(buf)-1, 0):], `#$&*+-./:<=>?@\^~`) {
		buf = append(buf, ' ')
	}
	return append(buf, '.')
}

package machine

import (
	"cmp"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Thrown is a Prolog exception.
type Thrown struct {
	Ball  term.Term
	Pos   syntax.Pos // of the innermost user's clause that was running, if any
	Cause error      // the Go error that it stands for, if any
	goals term.Term  // the list of the constraints on the ball's variables, or nil
	// spoils says that it arose from the order of evaluation within a component,
	// where catching it would make answers depend on that order.
	spoils bool
	// final says that it cannot be caught, since the query would then go on as another program.
	final bool
}

func (t *Thrown) Error() string { return "uncaught exception: " + syntax.Format(t.Ball) }

// raised is an ISO error that still lacks its context.
type raised struct {
	formal  term.Term
	message string
	spoils  bool
	final   bool
	pos     syntax.Pos // if not that of the running clause
}

func throw(formal term.Term) { panic(raised{formal: formal}) }

// thrown makes error(Formal, context(Name/Arity, Message)).
func (m *Machine) thrown(r raised) *Thrown {
	free := term.Var(term.Span(r.formal))
	var culprit, message term.Term = free, free + 1
	if m.at != 0 {
		switch in := at[instr](m.at); {
		case in.builtin != nil && !isInternal(in.builtin.name):
			culprit = in.builtin.name.Indicator()
		case in.function != nil:
			culprit = in.function.name.Indicator()
		}
	}
	if r.message != "" {
		message = term.Atom(r.message)
	}
	return &Thrown{Ball: term.New("error", unflatFormal(r.formal), term.New("context", culprit, message)), Pos: cmp.Or(r.pos, m.position()), spoils: r.spoils, final: r.final}
}

// position returns that of the innermost user's clause that is still running.
func (m *Machine) position() syntax.Pos {
	if m.at == 0 {
		return syntax.Pos{}
	}
	own := func(in word) *rule {
		if r := at[instr](in).rule; r != nil && r.pos.Line != 0 && !r.library {
			return r
		}
		return nil
	}
	r := own(m.at)
	if r == nil {
		r = own(m.cp)
	}
	for e := m.e; r == nil && e != 0; e = e.callerFrame() {
		r = own(e.callerSite())
	}
	if r == nil {
		return syntax.Pos{}
	}
	return r.pos
}

const instantiationError = term.Atom("instantiation_error")

func typeError(expected term.Atom, culprit term.Term) term.Term {
	return term.New("type_error", expected, culprit)
}

func domainError(domain term.Atom, culprit term.Term) term.Term {
	return term.New("domain_error", domain, culprit)
}

func permissionError(action, kind term.Atom, culprit term.Term) term.Term {
	return term.New("permission_error", action, kind, culprit)
}

func evaluationError(what term.Atom) term.Term     { return term.New("evaluation_error", what) }
func representationError(what term.Atom) term.Term { return term.New("representation_error", what) }
func resourceError(what term.Atom) term.Term       { return term.New("resource_error", what) }
func cyclicError() term.Term                       { return representationError("acyclic_term") }

// throwType raises the error for an argument that is not of the expected type.
func (m *Machine) throwType(expected term.Atom, w word) {
	if w = w.deref(); w.isRef() {
		throw(instantiationError)
	}
	throw(typeError(expected, m.export(w)))
}

func (m *Machine) throwUnknown(f word) {
	throw(term.New("existence_error", term.Atom("procedure"), m.atoms.indicator(f).Indicator()))
}

// describe returns a term as a message shows it.
func (m *Machine) describe(w word) string {
	return syntax.Style{Ops: m.Ops, Quoted: true}.Format(m.export(w))
}

package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A predicate that is declared module_transparent calls its own module's predicates,
// but gives them its caller's module. It is compiled again for each such context.

func init() {
	// '$in_context'(Module:Goal, Context)
	defineControl("$in_context", 2, func(m *Machine, _ *instr) *instr {
		context := m.x[1].deref()
		module, goal := m.unqualify(0, m.x[0])
		f, args := m.takeApart(goal)
		m.spreadArgs(args, 0)
		p := m.userPred(m.inModule(module, f))
		return m.follow(p, m.makeRelay(p), context)
	})
}

// inContext returns the code of a transparent predicate, with its clauses as the branches of one.
func (m *Machine) inContext(p *pred, context word) *instr {
	name, r := m.predicateOf(p.functor), m.makeRelay(p)
	if code := r.inContext[context]; code != nil {
		return code
	}
	if p.dynamic || p.table != nil {
		panic(raised{formal: permissionError("call", "transparent_procedure", name.Indicator()), message: "it is dynamic or tabled: declare it with meta_predicate"})
	}
	head, body := mostGeneral(name.Functor), term.Term(failAtom)
	for _, id := range slices.Backward(p.clauses.ordered()) {
		clause := m.ruleOf(p, id)
		matches := term.New("=", head, term.Shift(term.New(name.Name, term.Args(clause.head)...), name.Arity))
		body = term.New(";", term.New(",", matches, carried(term.Shift(clause.body, name.Arity), name.Module, m.atoms.text(context))), body)
	}
	if r.inContext == nil {
		r.inContext = map[word]*instr{}
	}
	r.inContext[context] = m.compile(&rule{head: head, body: body, library: true}, false)
	return r.inContext[context]
}

// carried returns a body whose goals are found in one module, and called in the context of another.
func carried(body term.Term, module, context term.Atom) term.Term {
	switch f, callable := term.FunctorOf(body); {
	case !callable || f == term.Functor{Name: ":", Arity: 2}:
		return term.New("call", term.New(":", context, body))
	case body == term.Atom("!"):
		return body
	case f.Arity == 2 && (f.Name == "," || f.Name == ";" || isBranch(body)), f == term.Functor{Name: `\+`, Arity: 1}:
		args := term.Args(body)
		for i, a := range args {
			args[i] = carried(a, module, context)
		}
		return term.New(f.Name, args...)
	}
	return term.New("$in_context", term.New(":", module, body), context)
}

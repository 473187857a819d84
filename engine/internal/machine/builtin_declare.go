package machine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func init() {
	declaration := func(name term.Atom, declare func(m *Machine, spec term.Term, as declared)) {
		define(name, 1, func(m *Machine, a []word) bool {
			specs := m.export(a[0])
			m.checkDeclaration(specs)
			eachDeclared(specs, 0, func(spec term.Term, as declared) { declare(m, spec, as) })
			return true
		})
	}
	declaration("dynamic", func(m *Machine, spec term.Term, as declared) {
		p := m.definable(m.atoms.functor(indicated(spec)))
		m.makeDynamic(p)
		if m.source != "" {
			m.noteDeclarer(p)
		}
		if as&asIncremental != 0 && !p.incremental {
			m.reshape(p)
			p.incremental = true
		}
		if as&asTabled != 0 {
			m.declareTable(spec, as)
		}
	})
	for _, name := range []term.Atom{"discontiguous", "multifile"} {
		declaration(name, func(m *Machine, spec term.Term, _ declared) {
			p := m.definable(m.atoms.functor(indicated(spec)))
			m.changeOfPred(p)
			p.declared, p.scattered = true, true
		})
	}
	declaration("table", (*Machine).declareTable)
	define("abolish_table_subgoals", 1, func(m *Machine, a []word) bool {
		m.refuseWhileIncomplete("abolish")
		m.abolishing()
		m.abolishUnifying(a[0])
		return true
	})
	define("abolish_all_tables", 0, func(m *Machine, _ []word) bool {
		m.refuseWhileIncomplete("abolish")
		m.abolishing()
		m.abolishTables()
		return true
	})
}

// eachDeclared visits the predicates of a declaration: one, a list or a
// conjunction, each possibly followed by "as Options".
func eachDeclared(t term.Term, as declared, visit func(spec term.Term, as declared)) {
	t = unqualified(t)
	switch f, _ := term.FunctorOf(t); f {
	case term.Functor{Name: term.Nil}:
	case term.Functor{Name: term.Cons, Arity: 2}:
		items, tail := term.Items(t)
		for _, item := range append(items, tail) {
			eachDeclared(item, as, visit)
		}
	case term.Functor{Name: ",", Arity: 2}:
		// In XSB, "p/1, q/1 as incremental" applies to both. Too many incremental tables do no harm.
		items := term.Flatten(",", t)
		if last, ok := term.As(items[len(items)-1], "as", 2); ok {
			as |= declaredAs(last.Arg(1)) & asIncremental
		}
		for _, item := range items {
			eachDeclared(item, as, visit)
		}
	case term.Functor{Name: "as", Arity: 2}:
		args := term.Args(t)
		eachDeclared(args[0], as|declaredAs(args[1]), visit)
	default:
		visit(t, as)
	}
}

// declared is a set of the options of a declaration.
type declared uint8

const (
	asIncremental declared = 1 << iota
	asDynamic
	asTabled
)

// declaredAs reads a declaration's options. Those that only affect speed elsewhere are accepted.
func declaredAs(options term.Term) (as declared) {
	list, tail := term.Items(options)
	if tail != term.Nil {
		list = term.Flatten(",", options)
	}
	for _, o := range list {
		switch syntax.Format(o) {
		case "incremental", "monotonic":
			as |= asIncremental
		case "dynamic":
			as |= asDynamic
		case "tabled":
			as |= asTabled
		case "variant", "subsumptive", "shared", "private", "intern", "opaque", "lazy", "abstract(0)":
		default:
			throw(domainError("table_option", o))
		}
	}
	return as
}

// indicated returns the predicate of Name/Arity, or of Name//Arity.
func indicated(spec term.Term) term.Functor {
	f, _ := term.FunctorOf(spec)
	args := term.Args(spec)
	if f.Arity == 2 && (f.Name == "/" || f.Name == "//") {
		name, isAtom := unqualified(args[0]).(term.Atom)
		if arity, isInt := args[1].(term.Int); isAtom && isInt && arity >= 0 && arity < maxRegisters-4 {
			return term.Functor{Name: name, Arity: int(arity) + 2*(len(f.Name)-1)}
		}
	}
	if !term.Ground(spec) && (f.Arity == 0 || f.Name == "/") {
		throw(instantiationError)
	}
	throw(typeError("predicate_indicator", spec))
	return term.Functor{}
}

func (m *Machine) declareTable(spec term.Term, as declared) {
	m.refuseWhileIncomplete("table")
	f, _ := term.FunctorOf(spec)
	var modes term.Term = term.Nil
	if f.Arity == 0 || f.Name == "/" || f.Name == "//" {
		f = indicated(spec)
	} else {
		modes = spec
	}
	p := m.definable(m.atoms.functor(f))
	m.changeOfPred(p)
	if as&asDynamic != 0 {
		m.makeDynamic(p)
	}
	t, incremental := m.tabled(p), as&asIncremental != 0
	m.abolish(t)
	t.setModes(modes)
	t.declarer = m.source
	p.incremental = p.incremental || incremental
	if incremental && !m.tracksReads {
		m.tracksReads, m.untracked = true, false
		m.abolishTables() // what they read was not noted
	}
}

func (m *Machine) refuseWhileIncomplete(action term.Atom) {
	if m.pending.Len() > 0 {
		throw(permissionError(action, "incomplete_table", m.goalOf(at[subgoal](m.pending.Last().subgoal))))
	}
}

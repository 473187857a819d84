package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func init() {
	declaration := func(name term.Atom, declare func(m *Machine, spec term.Term, as declared)) {
		define(name, 1, func(m *Machine, a []word) bool {
			eachDeclared(syntax.User, m.export(a[0]), declared{}, func(spec term.Term, as declared) { declare(m, spec, as) })
			return true
		})
	}
	declaration("dynamic", func(m *Machine, spec term.Term, as declared) {
		p := m.definable(m.atoms.functor(indicated(spec)))
		m.makeDynamic(p)
		if m.source != "" {
			m.noteDeclarer(p)
		}
		if as.incremental && !p.incremental {
			m.reshape(p)
			p.incremental = true
		}
		if as.tabled {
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
	declaration("untable", (*Machine).untable)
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
// conjunction, each possibly followed by "as Options". They come with flat names.
func eachDeclared(module, t term.Term, as declared, visit func(spec term.Term, as declared)) {
	module, t = syntax.Unqualified(module, t)
	switch f, _ := term.FunctorOf(t); f {
	case term.Functor{Name: term.Nil}:
	case term.Functor{Name: term.Cons, Arity: 2}:
		items, tail := term.Items(t)
		for _, item := range append(items, tail) {
			eachDeclared(module, item, as, visit)
		}
	case term.Functor{Name: ",", Arity: 2}:
		// In XSB, "p/1, q/1 as incremental" applies to both. Too many incremental tables do no harm.
		items := term.Flatten(",", t)
		if last, ok := term.As(items[len(items)-1], "as", 2); ok {
			as.incremental = as.with(last.Arg(1)).incremental
		}
		for _, item := range items {
			eachDeclared(module, item, as, visit)
		}
	case term.Functor{Name: "as", Arity: 2}:
		args := term.Args(t)
		eachDeclared(module, args[0], as.with(args[1]), visit)
	default:
		visit(flatSpec(module, t), as)
	}
}

// declared has the options of a declaration.
type declared struct {
	incremental, dynamic, tabled, subsumptive bool
	restraints
}

// with adds options. Those that only affect speed elsewhere are accepted.
func (as declared) with(options term.Term) declared {
	list, tail := term.Items(options)
	if tail != term.Nil {
		list = term.Flatten(",", options)
	}
	for _, o := range list {
		switch syntax.Format(o) {
		case "incremental", "monotonic":
			as.incremental = true
		case "dynamic", "dyn":
			as.dynamic = true
		case "tabled":
			as.tabled = true
		case "subsumptive", "variant":
			as.subsumptive = o == term.Atom("subsumptive")
		case "shared", "private", "local", "volatile", "intern", "opaque", "nonincremental", "lazy", "abstract(0)", "abstract(1)":
		default:
			if !as.restraints.read(o) {
				throw(domainError("table_option", o))
			}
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
		} else if term.Ground(spec) && !isAtom {
			throw(typeError("atom", args[0]))
		} else if term.Ground(spec) && !isInt {
			throw(typeError("integer", args[1]))
		}
	}
	if !term.Ground(spec) && (f.Arity == 0 || f.Name == "/") {
		throw(instantiationError)
	}
	throw(typeError("predicate_indicator", spec))
	return term.Functor{}
}

// tableSpec reads Name/Arity, or a head whose arguments are modes.
func tableSpec(spec term.Term) (f term.Functor, modes term.Term) {
	if f, _ = term.FunctorOf(spec); f.Arity == 0 || f.Name == "/" || f.Name == "//" {
		return indicated(spec), term.Nil
	}
	return f, spec
}

func (m *Machine) declareTable(spec term.Term, as declared) {
	m.refuseWhileIncomplete("table")
	f, modes := tableSpec(spec)
	if as.limitsAnswers() && slices.ContainsFunc(term.Args(modes), term.Ground) {
		panic(raised{formal: permissionError("restrain", "mode_directed_procedure", f.Indicator()), message: "a mode cannot combine undefined answers"})
	}
	p := m.definable(m.atoms.functor(f))
	m.changeOfTabling(p)
	m.noteDeclarer(p)
	if as.dynamic {
		m.makeDynamic(p)
	}
	t, incremental := m.tabled(p), as.incremental
	m.abolish(t)
	t.setModes(modes)
	t.declarer, t.restraints, t.subsumptive = m.source, as.restraints, as.subsumptive && !as.limitsAnswers()
	p.incremental = p.incremental || incremental
	if incremental && !m.tracksReads {
		m.tracksReads, m.untracked = true, false
		m.abolishTables() // what they read was not noted
	}
}

// untable leaves a predicate with its clauses alone.
func (m *Machine) untable(spec term.Term, _ declared) {
	m.refuseWhileIncomplete("untable")
	f, _ := tableSpec(spec)
	if p := m.userPred(m.atoms.functor(f)); p.table != nil {
		m.changeOfTabling(p)
		m.abolish(p.table)
		m.setDefinition(p, definition{declarations: p.declarations})
	}
}

// changeOfTabling is called before p's table is declared or removed. That may change its answers, and so any table's.
func (m *Machine) changeOfTabling(p *pred) {
	m.changeOfClauses(p)
	m.reshape(p)
	if p.table != nil || p.clauses.alive() > 0 {
		m.allStale = m.evaluated
	}
}

func (m *Machine) refuseWhileIncomplete(action term.Atom) {
	if m.pending.Len() > 0 {
		throw(permissionError(action, "incomplete_table", m.goalOf(at[subgoal](m.pending.Last().subgoal))))
	}
}

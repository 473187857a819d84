package machine

import (
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A predicate of a module other than user has a flat name, made of the module's and its
// own, so the rest of the machine knows nothing of modules. A clause's head has that name,
// and its body is read in the head's module. relay.go finds what a call means.

// flat returns the name under which the machine keeps a predicate.
func flat(p syntax.Predicate) term.Functor {
	if p.Module != syntax.User {
		p.Name = "$" + p.Module + "\x00" + p.Name
	}
	return p.Functor
}

// Unflat returns the predicate that the machine keeps under a name.
func Unflat(f term.Functor) syntax.Predicate {
	if rest, ok := strings.CutPrefix(string(f.Name), "$"); ok {
		if module, name, ok := strings.Cut(rest, "\x00"); ok {
			return syntax.Predicate{Module: term.Atom(module), Functor: term.Functor{Name: term.Atom(name), Arity: f.Arity}}
		}
	}
	return syntax.Predicate{Module: syntax.User, Functor: f}
}

// moduleState is what a program remembers about modules.
type moduleState struct {
	revision  int64 // of the Ops that the code was compiled for
	flatNames *[251]flatName
	relayed   bool // some call has needed a [relay]

	loadingModule term.Atom // see [Program.SetLoading]
	loadingFile   string
}

type flatName struct{ module, plain, flat word }

// followRevision forgets the code if the text has changed what names mean.
func (m *Machine) followRevision() {
	if revision := m.Ops.Revision(); revision != m.revision {
		m.revision = revision
		m.forgetAllCode()
	}
}

func (m *Machine) predicateOf(f word) syntax.Predicate { return Unflat(m.atoms.indicator(f)) }

func (m *Machine) predFor(p syntax.Predicate) *pred { return m.userPred(m.atoms.functor(flat(p))) }

func (p *Program) defines(name syntax.Predicate) bool {
	q := p.user[p.atoms.functor(flat(name))]
	return q != nil && q.defined()
}

// inModule returns the flat functor of f in a module, which is 0 if none was named.
func (m *Machine) inModule(module, f word) word {
	if module == 0 {
		return f
	}
	if m.flatNames == nil {
		m.flatNames = new([251]flatName)
	}
	known := &m.flatNames[(module>>32*31+f>>32+f>>8)%word(len(m.flatNames))]
	if known.module != module || known.plain != f {
		*known = flatName{module, f, m.atoms.functor(flat(syntax.Predicate{Module: m.atoms.text(module), Functor: m.atoms.indicator(f)}))}
	}
	return known.flat
}

func (w word) isQualified() bool { return w.deref().principal() == functor(atomColon, 2) }

// unqualify returns w without its modules, and the innermost of them, or else outer.
func (m *Machine) unqualify(outer, w word) (module, plain word) {
	w = w.deref()
	for p := path(0); w.isQualified(); p = m.step(p) {
		if outer, w = w.arg(0), w.arg(1); !outer.isAtom() {
			m.throwType("module", outer)
		}
	}
	return outer, w
}

// takeApart returns the functor and the arguments of a goal that has no module.
func (m *Machine) takeApart(goal word) (f word, args []word) {
	switch {
	case goal.isAtom():
		return functor(goal, 0), nil
	case !goal.is(classCompound):
		m.throwType("callable", goal)
	}
	return goal.principal(), goal.args()
}

// putTogether is the inverse of takeApart, and takes any predicate's name.
func (m *Machine) putTogether(name term.Atom, args []word) word {
	if len(args) == 0 {
		return m.atoms.word(name)
	}
	return m.newTerm(m.atoms.word(name), args...)
}

func (m *Machine) qualify(module term.Atom, w word) word {
	if module == syntax.User {
		return w
	}
	return m.newTerm(atomColon, m.atoms.word(module), w)
}

// callable returns the functor of the predicate that a goal means, and the goal's arguments.
func (m *Machine) callable(goal word) (f word, args []word) {
	module, goal := m.unqualify(0, goal)
	f, args = m.takeApart(goal)
	if module == 0 && !m.Ops.Divided() {
		return f, args
	}
	p := m.userPred(m.inModule(module, f))
	if p.defined() {
		return p.functor, args
	}
	if c := m.relayOf(p).reached(); c != nil {
		p = c.pred
	}
	return p.functor, args
}

// changeable is callable for a head whose clauses are to be changed, and which is written
// in the given module. It may mean an imported predicate, but does not fall back on user's.
func (m *Machine) changeable(module, head word) (f word, args []word) {
	module, head = m.unqualify(module, head)
	if f, args = m.takeApart(head); f == functor(atomNeck, 2) {
		return f, args
	}
	f = m.inModule(module, f)
	if m.Ops.Divided() && !m.userPred(f).defined() {
		f = m.atoms.functor(flat(m.owner(m.predicateOf(f))))
	}
	return f, args
}

// owner follows imports from p until a predicate is defined.
func (m *Machine) owner(p syntax.Predicate) syntax.Predicate {
	for _, p = range m.Ops.Path(p) {
		if _, imported := m.Ops.Imported(p); !imported || m.defines(p) {
			break
		}
	}
	return p
}

// homeClause is splitClause with a flat head. A clause that is asserted may be for an imported predicate.
func (m *Machine) homeClause(clause term.Term, asserted bool) (head, body term.Term) {
	head, body = splitClause(clause)
	outer, _ := syntax.Unqualified(syntax.User, clause)
	in, _ := syntax.HeadOf(syntax.User, clause)
	if outer == syntax.User && in == syntax.User && !m.Ops.Divided() {
		return head, body
	}
	f, _ := term.FunctorOf(head)
	p := syntax.Predicate{Module: moduleName(in), Functor: f}
	if asserted {
		p = m.owner(p)
	}
	if from, plain := syntax.Innermost(moduleName(outer), body); from == p.Module || plain == trueAtom {
		body = plain
	} else {
		body = term.New(":", from, plain)
	}
	return term.New(flat(p).Name, term.Args(head)...), body
}

func moduleName(t term.Term) term.Atom {
	if _, unbound := t.(term.Var); unbound {
		throw(instantiationError)
	}
	name, ok := t.(term.Atom)
	if !ok {
		throw(typeError("module", t))
	}
	return name
}

// unflatTerm writes a goal or an indicator that has a flat name with its module.
func unflatTerm(t term.Term) term.Term {
	named := t
	indicator, isIndicator := term.As(t, "/", 2)
	if isIndicator {
		named = indicator.Arg(0)
	}
	f, _ := term.FunctorOf(named)
	p := Unflat(f)
	if p.Module == syntax.User {
		return t
	}
	if t = term.New(p.Name, term.Args(named)...); isIndicator {
		t = term.New("/", t, indicator.Arg(1))
	}
	return syntax.Qualified(p.Module, t)
}

// unflatFormal does so to the arguments of an error's formal term.
func unflatFormal(formal term.Term) term.Term {
	c, ok := formal.(*term.Compound)
	if !ok {
		return formal
	}
	args := term.Args(c)
	for i, a := range args {
		args[i] = unflatTerm(a)
	}
	return term.New(c.Name(), args...)
}

// unflatGoal is unflatTerm for a goal on the heap.
func (m *Machine) unflatGoal(goal word) word {
	f, args := m.takeApart(goal)
	if p := m.predicateOf(f); p.Module != syntax.User {
		return m.qualify(p.Module, m.putTogether(p.Name, args))
	}
	return goal
}

// flatSpec gives its flat name to the predicate of an indicator, or of the modes of a table.
func flatSpec(module, spec term.Term) term.Term {
	f, _ := term.FunctorOf(spec)
	args := term.Args(spec)
	if f.Arity == 0 || f.Name == "/" || f.Name == "//" {
		f = indicated(spec)
		module, _ = syntax.Unqualified(module, args[0])
		return flat(syntax.Predicate{Module: moduleName(module), Functor: f}).Indicator()
	}
	in := moduleName(module)
	for i, mode := range args {
		if join, ok := mode.(*term.Compound); ok && join.Arity() == 1 { // lattice or po
			args[i] = term.New(join.Name(), syntax.Qualified(in, join.Arg(0)))
		}
	}
	return term.New(flat(syntax.Predicate{Module: in, Functor: f}).Name, args...)
}

// Shown returns a flat name as people write it, Module:Name, in one atom.
func Shown(f term.Functor) term.Functor {
	if p := Unflat(f); p.Module != syntax.User {
		f.Name = p.Module + ":" + p.Name
	}
	return f
}

// inRunningModule gives a goal the module of the clause that has called the running built-in.
func (m *Machine) inRunningModule(goal word) word {
	if m.at == 0 || at[instr](m.at).rule == nil {
		return goal
	}
	f, _ := term.FunctorOf(at[instr](m.at).rule.head)
	return m.qualify(Unflat(f).Module, goal)
}

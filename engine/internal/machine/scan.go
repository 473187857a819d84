package machine

import "github.com/pleat/pleat/engine/term"

// A purpose is what a scan does with each clause that it finds. The registers
// hold the arguments of the head, and after them as many terms as its value says,
// but two at most.
type purpose int

const (
	toCall    purpose = iota
	toRetract         // the body
	toInspect         // the body, and the position
)

// A view is the state of a clause set that a call sees.
type view struct {
	arrived link
	erased  uint32
}

// A cursor is the next matching clause in a bucket and in the wild chain.
type cursor struct{ bucket, wild link }

// scanState is a scan as a choice point holds it.
type scanState struct {
	index *index
	cursor
	view
}

// scanned returns the predicate to whose scan or lookup a choice point belongs, or nil.
func (c *choice) scanned() *pred {
	if c.alt == addressOf(&routines.nextClause) {
		return at[index](c.a).pred
	}
	return at[instr](c.alt).pred
}

func (m *Machine) scan(p *pred, why purpose) *instr {
	s := &p.clauses
	if s.blocker != 0 {
		m.resumeSweep(p)
	}
	if p.dynamic && m.tracking() {
		m.noteScan(p)
	}
	ix := m.indexFor(p, m.patternOf(s))
	sc := scanState{index: ix, view: view{link(s.len()), s.erased}}
	args := addressOf(&m.x[0])
	sc.bucket = sc.seek(ix.start(ix.chainOf(args)), args)
	if ix.wild.first != 0 {
		sc.wild = sc.seek(ix.start(&ix.wild), args)
	}
	if sc.cursor == (cursor{}) {
		return nil
	}
	id := sc.advance(args)
	if sc.cursor != (cursor{}) {
		c := m.pushChoice(&routines.nextClause, m.x[:s.arity+int(why)])
		c.a, *at[cursor](addressOf(&c.b)), *at[view](addressOf(&c.c)) = addressOf(ix), sc.cursor, sc.view
	}
	return m.useClause(p, id, why)
}

func nextClause(m *Machine, _ *instr) *instr {
	c := m.choice()
	saved := at[cursor](addressOf(&c.b))
	sc := scanState{at[index](c.a), *saved, *at[view](addressOf(&c.c))}
	for i := range int(c.n) {
		m.x[uint16(i)] = *(m.b + choiceSize).cell(i)
	}
	id := sc.advance(addressOf(&m.x[0]))
	*saved, m.b0 = sc.cursor, c.prev
	if sc.cursor == (cursor{}) {
		m.popChoice()
	}
	p := sc.index.pred
	return m.useClause(p, id, purpose(int(c.n)-p.clauses.arity))
}

// seek returns the first clause from l on that is in view and whose keys do not
// clash with the arguments.
func (sc *scanState) seek(l link, args word) link {
	s := &sc.index.pred.clauses
clauses:
	for ; l != 0; l = *sc.index.next.At(int(l - 1)) {
		if l > sc.arrived { // so has the rest of the chain
			return 0
		}
		if sc.erased != 0 && s.info.At(int(l-1)).erased-1 < sc.erased {
			s.skipped++
			continue
		}
		row := s.row(int(l - 1))
		for i := range s.arity {
			k, a := *row.cell(i), *args.cell(i)
			if k != a && !a.isRef() && k != 0 && ((k & a).isCanonical() || clashes(k, a)) {
				continue clauses
			}
		}
		break
	}
	return l
}

// clashes compares a key with an argument as far as any index does.
func clashes(k, a word) bool {
	if k.principal() != a.principal() {
		return true
	}
	x, y := firstKey(k), firstKey(a)
	return x != y && x != 0 && y != 0
}

// advance returns the earlier of the cursor's two clauses, and moves past it.
func (sc *scanState) advance(args word) int {
	l := &sc.bucket
	if sc.wild != 0 && (sc.bucket == 0 || sc.rank(sc.wild) < sc.rank(sc.bucket)) {
		l = &sc.wild
	}
	id := int(*l - 1)
	*l = sc.seek(*sc.index.next.At(id), args)
	return id
}

func (sc *scanState) rank(l link) int { return sc.index.pred.clauses.rank(int(l - 1)) }

func (m *Machine) useClause(p *pred, id int, why purpose) *instr {
	s := &p.clauses
	r, body := s.rule(id), atomTrue
	switch {
	case r == nil:
		row := s.row(id)
		for i := range s.arity {
			k := *row.cell(i)
			if a := m.x[uint16(i)].deref(); a.isRef() {
				m.bind(a, k)
			} else if a != k && !m.unify(a, k) {
				return nil
			}
		}
	case why == toCall:
		return m.codeOf(r)
	default:
		head := m.buildFresh(r.head)
		for i := range s.arity {
			if !m.unify(m.x[i], head.args()[i]) {
				return nil
			}
		}
		written := r.body
		if m.journal != nil && why == toInspect && m.x[s.arity+1].deref().isRef() { // the interpreter asks for the position
			written = wrapVariableGoals(written)
		}
		body = m.build(written)
	}
	if why == toCall {
		return m.proceed()
	}
	if !m.unify(m.x[s.arity], body) {
		return nil
	}
	if why == toInspect {
		return m.proceedIf(m.unifyPosition(m.x[s.arity+1], p, id))
	}
	if s.info.At(id).erased != 0 || m.constrained && !m.wake() {
		return nil
	}
	m.erase(p, id)
	return m.proceed()
}

// unifyPosition unifies w with pos(File, Line, Column), unless it is the atom [], or has the form of a reference.
func (m *Machine) unifyPosition(w word, p *pred, id int) bool {
	if w = w.deref(); w == atomNil {
		return true
	} else if w.principal() == functor(m.atoms.word(referenceName), 2) {
		return m.unify(w, m.reference(p, id))
	}
	pos := m.posOf(p, id)
	return m.unify(w, m.build(term.New("pos", term.Atom(pos.File), term.Int(pos.Line), term.Int(pos.Column))))
}

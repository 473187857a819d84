package machine

// These walks take a term into the store and out again. They are apart from
// copyTerm because storing builds from the leaves up, and a stored term has no
// bindings to follow and no cycles to look out for.

// intern returns the stored form of w. It numbers new variables by binding them,
// and lists them in m.numbered, until the caller calls m.unnumber.
func (m *Machine) intern(w word) word {
	if w = w.deref(); w.isCanonical() {
		return w
	}
	return m.internSlow(w, 0)
}

// internSmall is internSlow, but quicker for a term of few levels and arguments.
func (m *Machine) internSmall(w word, level int) word {
	const levels = 4
	var cells [8]word
	if !w.hasCells() || level == levels || w.principal().arity() >= len(cells) {
		return m.internSlow(w, 0)
	}
	args := w.args()
	for i, a := range args {
		if a = a.deref(); !a.isCanonical() {
			a = m.internSmall(a, level+1)
		}
		cells[i+1] = a
	}
	if w.isList() {
		return m.storeCons(cells[1], cells[2])
	}
	cells[0] = w.principal()
	return m.storeStruct(cells[:1+len(args)])
}

func (m *Machine) internSlow(w word, p path) word {
	base := len(m.scratch)
	w, _ = m.descend(w, p)
	for waiting := m.scratch[base:]; len(waiting) > 0; {
		if n := len(waiting); waiting[n-1] == consFunctor { // as storeInnermost would
			w, waiting = m.storeCons(waiting[n-3], w), waiting[:n-3]
		} else {
			w, waiting = m.storeInnermost(waiting, w)
		}
	}
	m.scratch = m.scratch[:base]
	return w
}

// descend follows the last arguments of w to their end, which it returns in stored form. The compounds on the
// way wait in m.scratch: each one's cells, with the others stored and a place for the last, and then its functor.
func (m *Machine) descend(w word, p path) (end word, compounds int) {
	for ; w.hasCells() && !w.isCanonical(); compounds++ {
		if p = m.step(p); w.isList() {
			head := w.address().cell(0).deref()
			if !head.isCanonical() {
				head = m.internSlow(head, p+nested)
			}
			m.scratch, w = append(m.scratch, head, 0, consFunctor), w.address().cell(1).deref()
			continue
		}
		f, args := w.principal(), w.args()
		m.scratch = append(m.scratch, f)
		for _, a := range args[:len(args)-1] {
			if a = a.deref(); !a.isCanonical() {
				a = m.internSlow(a, p+nested)
			}
			m.scratch = append(m.scratch, a)
		}
		m.scratch = append(m.scratch, 0, f)
		w = args[len(args)-1].deref()
	}
	if w.isRef() {
		w = m.number(w)
	}
	return w, compounds
}

// innermost gives the last of the waiting compounds its last argument. It returns its cells, and the other compounds.
func innermost(waiting []word, last word) (cells, rest []word) {
	end := len(waiting) - 1
	start := end - waiting[end].arity() - int(oneIf(waiting[end] != consFunctor))
	waiting[end-1] = last
	return waiting[start:end], waiting[:start]
}

func (p *Program) storeInnermost(waiting []word, last word) (stored word, rest []word) {
	cells, rest := innermost(waiting, last)
	if waiting[len(waiting)-1] == consFunctor {
		return p.storeCons(cells[0], last), rest
	}
	return p.storeStruct(cells), rest
}

func (m *Machine) number(v word) word {
	mark := storedVar(len(m.numbered))
	m.numbered = append(m.numbered, v)
	*v.cell(0) = mark
	return mark
}

// unnumber unbinds the variables that were numbered.
func (m *Machine) unnumber() {
	for _, v := range m.numbered {
		*v.cell(0) = v
	}
	m.numbered = m.numbered[:0]
}

// load returns a stored term for use, copying only the parts that have variables.
// Variable n becomes m.fresh[n], which is created if it is new; the caller
// empties m.fresh first.
func (m *Machine) load(w word) word {
	if w.isCanonical() {
		return w
	}
	var result word
	m.loadInto(&result, w)
	return result
}

func (m *Machine) loadInto(to *word, w word) {
	for w.hasCells() && !w.isCanonical() {
		m.step(0)
		from := w.args()
		*to = m.newCompound(w.principal())
		args, last := to.args(), len(from)-1
		for i, a := range from[:last] {
			m.loadInto(&args[i], a)
		}
		to, w = &args[last], from[last]
	}
	if !w.isCanonical() {
		w = m.freshVar(w.varNumber())
	}
	*to = w
}

func (m *Machine) freshVar(n int) word {
	for len(m.fresh) <= n {
		m.fresh = append(m.fresh, 0)
	}
	if m.fresh[n] == 0 {
		m.fresh[n] = m.newVar()
	}
	return m.fresh[n]
}

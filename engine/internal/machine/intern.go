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
	// The compounds along the last arguments wait in m.scratch. A list cell has its head there, and a structure
	// its functor, its other arguments and a place for the last. Then comes the functor of either.
	base := len(m.scratch)
	for w.hasCells() && !w.isCanonical() {
		if p = m.step(p); w.isList() {
			head := w.address().cell(0).deref()
			if !head.isCanonical() {
				head = m.internSlow(head, p+nested)
			}
			m.scratch, w = append(m.scratch, head, consFunctor), w.address().cell(1).deref()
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
	for waiting := m.scratch[base:]; len(waiting) >= 2; {
		end := len(waiting) - 1
		if f := waiting[end]; f == consFunctor {
			w, waiting = m.storeCons(waiting[end-1], w), waiting[:end-1]
		} else {
			start := end - f.arity() - 1
			waiting[end-1] = w
			w, waiting = m.storeStruct(waiting[start:end]), waiting[:start]
		}
	}
	m.scratch = m.scratch[:base]
	return w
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

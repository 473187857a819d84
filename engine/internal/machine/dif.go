package machine

// A dif/2 constraint watches the two sides of one binding that unifying its
// terms would need. It cannot be violated while both are unchanged. There are no
// attributed variables, which would tax every binding: once a query has posted
// a constraint, its calls, returns and cuts look through the pending ones.
type dif struct{ left, right, variable, value word }

func init() {
	define("dif", 2, func(m *Machine, a []word) bool {
		m.careful, m.constrained, m.limit = true, true, 0
		return m.postDif(a[0], a[1])
	})
}

func (m *Machine) postDif(left, right word) bool {
	d := dif{left: left, right: right}
	unifiable := m.tentatively(left, right, func(bound []word) {
		if len(bound) > 0 {
			d.variable, d.value = bound[0], *bound[0].cell(0)
		}
	})
	if d.variable != 0 {
		if !d.value.isRef() {
			d.value = d.variable
		}
		m.pushDif(d)
	}
	return !unifiable || d.variable != 0
}

// The pending constraints are a chain on the heap, so backtracking restores them.
func (m *Machine) pushDif(d dif) {
	m.difs = m.newTerm(atomMinus, d.left, d.right, d.variable, d.value, m.difs)
}

func difAt(w word) (d dif, older word) {
	a := w.args()
	return dif{a[0], a[1], a[2], a[3]}, a[4]
}

func (m *Machine) eachDif(yield func(dif) bool) {
	for w, more := m.difs, true; more && w != atomNil; {
		var d dif
		d, w = difAt(w)
		more = yield(d)
	}
}

func (d dif) unchanged() bool {
	return d.variable.isRef() && d.value.isRef() && *d.variable.cell(0) == d.variable && *d.value.cell(0) == d.value
}

// checkDifs reports whether the constraints can still hold. It posts again those
// whose watched variables have been bound.
func (m *Machine) checkDifs() bool {
	seen, changed := 0, 0 // how far down the last that has changed is
	for d := range m.eachDif {
		seen++
		if !d.unchanged() {
			changed = seen
		}
	}
	newer := make([]dif, changed)
	for i := range newer {
		newer[i], m.difs = difAt(m.difs)
	}
	for i := len(newer) - 1; i >= 0; i-- {
		if d := newer[i]; d.unchanged() {
			m.pushDif(d)
		} else if !m.postDif(d.left, d.right) {
			return false
		}
	}
	return true
}

// refuseConstrained raises an error if w is about to be copied without a
// constraint on one of its variables.
func (m *Machine) refuseConstrained(w word, by string) {
	if m.difs == atomNil {
		return
	}
	vars := map[word]bool{}
	m.eachVar(w, 0, func(v word) bool { vars[v] = true; return true })
	for d := range m.eachDif {
		if vars[d.variable] || vars[d.value] {
			panic(raised{formal: instantiationError, message: by + " cannot keep a dif/2 constraint: bind its variables first"})
		}
	}
}

// difsAllow is checkDifs for bindings that are about to be undone.
func (m *Machine) difsAllow() bool {
	difs := m.difs
	defer func() { m.difs = difs }()
	return m.checkDifs()
}

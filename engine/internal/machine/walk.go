package machine

// These walks repeat those of package term because they work on words, and bind
// in place: converting to and from terms would cost more than the work itself.
//
// Walks over heap terms loop on the last argument and recurse on the others.
// There is no occurs check, so each walk counts its way down with m.step, which
// now and then looks for a cycle, too deep a recursion, or a cancelled query.

// A path is the way from a walk's root to a subterm: its length, plus nested for
// each level of recursion.
type path uint64

const (
	nested path = 1 << 40
	// maxNesting bounds the recursion of a walk, and so its use of Go's stack. That
	// cannot grow past 512 MiB, so a walk's frame must stay under 400 bytes.
	maxNesting = 1_200_000
)

func (m *Machine) step(p path) path {
	if m.steps++; m.steps == 0 {
		m.audit(p)
	}
	return p + 1
}

func (m *Machine) audit(p path) {
	m.poll()
	top := m.h
	if m.copyFrom != 0 {
		top = m.copyFrom
	}
	switch {
	case int(p%nested) > int(top-word(m.heap.Base))/cellSize+m.store.cellsUsed():
		throw(cyclicError())
	case p/nested > maxNesting:
		throw(resourceError("term_nesting"))
	}
}

func (m *Machine) unify(a, b word) bool { return m.unifyAt(a, b, 0) }

func (m *Machine) unifyAt(a, b word, p path) bool {
	for {
		a, b = a.deref(), b.deref()
		switch {
		case a == b:
			return true
		case a.isRef():
			if b.isRef() && b > a { // the younger variable points to the older
				a, b = b, a
			}
			m.bind(a, b)
			return true
		case b.isRef():
			m.bind(b, a)
			return true
		case (a & b).isCanonical() || a.principal() != b.principal():
			return false
		}
		if a.isCanonical() {
			a, b = b, a
		}
		p = m.step(p)
		if b&tagMask == tagStruct|canonicalBit { // a pattern against a stored structure, which has nothing to dereference
			xs, ys := a.address(), b.address()
			last := xs + word(xs.cell(0).arity())*cellSize
			for xs, ys = xs+cellSize, ys+cellSize; xs < last; xs, ys = xs+cellSize, ys+cellSize {
				if x, y := xs.cell(0).deref(), *ys.cell(0); x.isRef() {
					m.bind(x, y)
				} else if x != y && (x.isCanonical() || !m.unifyAt(x, y, p+nested)) {
					return false
				}
			}
			a, b = *xs.cell(0), *ys.cell(0)
			continue
		}
		xs, ys := a.args(), b.args()
		last := len(xs) - 1
		for i, x := range xs[:last] {
			switch x, y := x.deref(), ys[i].deref(); {
			case x == y:
			case (x & y).isCanonical():
				return false
			case x.isRef() && (!y.isRef() || y < x):
				m.bind(x, y)
			case y.isRef():
				m.bind(y, x)
			case !m.unifyAt(x, y, p+nested):
				return false
			}
		}
		a, b = xs[last], ys[last]
	}
}

// tentatively unifies a and b, calls inspect if that succeeds, and undoes it.
// Inspect gets the variables that were bound.
func (m *Machine) tentatively(a, b word, inspect func(bound []word)) bool {
	hb, tr := m.hb, m.tr
	m.hb = m.h | m.trailMask
	ok := m.unify(a, b)
	if ok {
		inspect(tr.cells(int(m.tr-tr) / cellSize))
	}
	m.undo(tr)
	m.hb = hb
	return ok
}

// identical is ==/2.
func (m *Machine) identical(a, b word) bool {
	a, b = a.deref(), b.deref()
	return a == b || !(a&b).isCanonical() && m.compare(a, b, 0) == 0
}

// eachVar calls visit on each occurrence of a variable in w until it returns
// false, and reports whether it got to the end.
func (m *Machine) eachVar(w word, p path, visit func(v word) bool) bool {
	for w = w.deref(); w.hasCells() && !w.isCanonical(); {
		p = m.step(p)
		args := w.args()
		for _, a := range args[:len(args)-1] {
			if !a.isCanonical() && !m.eachVar(a, p+nested, visit) {
				return false
			}
		}
		w = args[len(args)-1].deref()
	}
	return !w.isRef() || visit(w)
}

func (m *Machine) ground(w word) bool {
	return m.eachVar(w, 0, func(word) bool { return false })
}

// variables returns the distinct variables of w, in order.
func (m *Machine) variables(w word) []word {
	m.eachVar(w, 0, func(v word) bool { m.number(v); return true })
	vars := append([]word(nil), m.numbered...)
	m.unnumber()
	return vars
}

// copyTerm returns a copy of w with new variables. All of the copy that is not
// in the store lies in cells that this call allocates.
func (m *Machine) copyTerm(w word) word {
	var result word
	m.copyFrom, m.fresh = m.h, m.fresh[:0]
	m.copyInto(&result, w, 0)
	m.copyFrom = 0
	m.unnumber()
	return result
}

func (m *Machine) copyInto(to *word, w word, p path) {
	for w = w.deref(); w.hasCells() && !w.isCanonical(); {
		p = m.step(p)
		from := w.args()
		*to = m.newCompound(w.principal())
		args, last := to.args(), len(from)-1
		for i, a := range from[:last] {
			args[i] = a
			if !a.isCanonical() {
				m.copyInto(&args[i], a, p+nested)
			}
		}
		to, w = &args[last], from[last].deref()
	}
	if w.isRef() {
		w = m.number(w)
	}
	if !w.isCanonical() {
		w = m.freshVar(w.varNumber())
	}
	*to = w
}

// acyclic reports whether none of the terms contains itself. It visits a shared
// subterm once.
func (m *Machine) acyclic(terms []word) bool {
	base := word(m.heap.Base)
	entered, left := newBitmap(m.h-base), newBitmap(m.h-base)
	// A term is on the stack as itself to be entered, and as its address to be left.
	var stack []word
	push := func(ws []word) {
		for _, w := range ws {
			if w = w.deref(); w.hasCells() && !w.isCanonical() {
				stack = append(stack, w)
			}
		}
	}
	for push(terms); len(stack) > 0; {
		w := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch offset := w.address() - base; {
		case w.isRef():
			left.set(offset)
		case entered.set(offset):
			stack = append(stack, w.address())
			push(w.args())
		case !left.has(offset):
			return false
		}
	}
	return true
}

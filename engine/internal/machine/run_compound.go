package machine

// How instructions build and take apart a compound, given its operands.

// putCompound builds the compound that an instruction describes.
func (m *Machine) putCompound(in *instr) word {
	h, w := m.h, m.h|tagList
	if in.w != consFunctor {
		*h.cell(0) = in.w
		h, w = h+cellSize, h|tagStruct
	}
	for _, o := range in.list {
		if o&tagMask == operandOld {
			o = m.x[o.register()]
		} else if !o.isCanonical() {
			if o&tagMask == operandNew {
				m.x[o.register()] = h
			}
			o = h
		}
		*h.cell(0) = o
		h += cellSize
	}
	m.h = h
	return w
}

// matchArgs unifies the arguments of w with an instruction's operands. Like run,
// it settles the cases without a compound itself, to save the call of unify.
func (m *Machine) matchArgs(in *instr, w word) bool {
	p := w.argsAddress()
	for i, o := range in.list {
		a := *p.cell(i)
		switch o & tagMask {
		case operandNew:
			m.x[o.register()] = a
			continue
		case operandVoid:
			continue
		case operandOld:
			o = m.x[o.register()]
		}
		switch a, o = a.deref(), o.deref(); {
		case a == o:
		case (a & o).isCanonical():
			return false
		case a.isRef() && !o.isRef():
			m.bind(a, o)
		case o.isRef() && !a.isRef():
			m.bind(o, a)
		case !m.unify(a, o):
			return false
		}
	}
	return true
}

package linear

// A row says that scale times its variable is the sum of the cells. scale is positive.
type row struct {
	scale Number
	cells []cell // in no order
}

// A cell and its origin point at each other, so either is removed in constant time.
type cell struct {
	times Number
	of    Var
	at    int32 // the index of its origin in that variable's column
}

type origin struct {
	row Var
	at  int32
}

// express makes pivotRow the row of a sum of the caller's variables with integer
// coefficients. No column knows of it.
func (s *Simplex) express(terms []Term) *row {
	r := &s.pivotRow
	r.scale, r.cells = one, r.cells[:0]
	for _, t := range terms {
		if v := &s.vars[t.Var]; v.basic && !v.row.scale.isOne() {
			r.scale = LCM(r.scale, v.row.scale)
		}
	}
	for _, t := range terms {
		v, k := &s.vars[t.Var], t.Times.Mul(r.scale)
		if !v.basic {
			s.accumulate(t.Var, k, one)
			continue
		}
		k = k.Div(v.row.scale)
		for i := range v.row.cells {
			s.accumulate(v.row.cells[i].of, k, v.row.cells[i].times)
		}
	}
	kept := r.cells[:0]
	for _, c := range r.cells {
		s.vars[c.of].place = 0
		if !c.times.IsZero() {
			kept = append(kept, c)
		}
	}
	r.cells = kept
	s.reduce(r)
	return r
}

// accumulate adds a*b*x to pivotRow.
func (s *Simplex) accumulate(x Var, a, b Number) {
	r, v := &s.pivotRow, &s.vars[x]
	s.work += a.cost() + b.cost() - 1
	if v.place == 0 {
		r.cells = append(r.cells, cell{times: a.Mul(b), of: x})
		v.place = int32(len(r.cells))
		return
	}
	c := &r.cells[v.place-1]
	c.times = c.times.addMul(a, b)
}

// rowOf makes pivotRow the row of a basic variable.
func (s *Simplex) rowOf(x Var) *row {
	if v := &s.vars[x]; v.isSlack() {
		return s.express(v.definition)
	}
	return s.express([]Term{{x, one}})
}

// reduce makes the coefficients of r coprime.
func (s *Simplex) reduce(r *row) {
	if r.scale.isOne() {
		return
	}
	s.work += 2 * len(r.cells) * r.scale.cost()
	divisor := r.scale
	for i := range r.cells {
		divisor = GCD(divisor, r.cells[i].times)
		if divisor.isOne() {
			return
		}
	}
	r.scale = r.scale.Div(divisor)
	for i := range r.cells {
		r.cells[i].times = r.cells[i].times.Div(divisor)
	}
}

// cost guesses the work of an operation on numbers like a, where that on small integers is 1.
func (a Number) cost() int {
	switch {
	case a.big != nil:
		return 40 + a.Bits()/8
	case !halfWords(a.num, a.den): // products of such numbers overflow
		return 20
	case a.den != 0:
		return 3
	}
	return 1
}

// move adds step to the value of a nonbasic variable, and lets the others follow.
func (s *Simplex) move(x Var, step value) {
	v := &s.vars[x]
	v.value.addMul(one, &step)
	s.suspectUses(v)
	for _, o := range v.column {
		w := &s.vars[o.row]
		w.value.addMul(w.row.cells[o.at].times.Div(w.row.scale), &step)
		s.work += 2 * w.value.real.cost()
		if !w.isFree() {
			s.suspects.add(o.row)
		}
		s.suspectUses(w)
	}
}

func (s *Simplex) suspectUses(v *variable) {
	s.work += 1 + len(v.uses)/4
	for _, x := range v.uses {
		if slack := &s.vars[x]; slack.basic && !slack.isFree() {
			s.suspects.add(x)
		}
	}
}

// pivot makes x nonbasic, and makes basic the variable in a cell of pivotRow, which must be x's row.
func (s *Simplex) pivot(x Var, at int) {
	r, leaving := &s.pivotRow, &s.vars[x]
	s.valueOf(x)
	for n := len(leaving.row.cells); n > 0; n-- {
		s.removeCell(x, int32(n-1))
	}

	// Solve the row for y.
	y, times := r.cells[at].of, r.cells[at].times
	r.cells[at] = cell{times: r.scale.Neg(), of: x}
	r.scale = times.Abs()
	if times.Sign() > 0 {
		for i := range r.cells {
			r.cells[i].times = r.cells[i].times.Neg()
		}
	}

	entering := &s.vars[y]
	leaving.basic, entering.basic = false, true
	for len(entering.column) > 0 {
		s.substitute(entering.column[len(entering.column)-1])
	}
	if !entering.isSlack() {
		entering.row.scale = r.scale
		for _, c := range r.cells {
			s.addCell(y, c.of, c.times)
		}
	}
	s.suspects.add(y)
}

// substitute replaces a cell by pivotRow, which is the row of that cell's variable.
func (s *Simplex) substitute(o origin) {
	by, r := &s.pivotRow, &s.vars[o.row].row
	k := r.cells[o.at].times
	s.removeCell(o.row, o.at)
	s.work += (len(r.cells)/2 + 2*len(by.cells)) * max(k.cost(), by.scale.cost())
	if !by.scale.isOne() {
		common := GCD(k, by.scale)
		k = k.Div(common)
		r.multiply(by.scale.Div(common))
	}
	for i := range r.cells {
		s.vars[r.cells[i].of].place = int32(i + 1)
	}
	for i := range by.cells {
		c := &by.cells[i]
		if place := s.vars[c.of].place; place > 0 {
			r.cells[place-1].times = r.cells[place-1].times.addMul(k, c.times)
		} else {
			s.addCell(o.row, c.of, k.Mul(c.times))
		}
	}
	for i := len(r.cells) - 1; i >= 0; i-- {
		s.vars[r.cells[i].of].place = 0
		if r.cells[i].times.IsZero() {
			s.removeCell(o.row, int32(i))
		}
	}
	s.reduce(r)
}

func (r *row) multiply(k Number) {
	if k.isOne() {
		return
	}
	r.scale = r.scale.Mul(k)
	for i := range r.cells {
		r.cells[i].times = r.cells[i].times.Mul(k)
	}
}

func (s *Simplex) addCell(to, x Var, times Number) {
	r, v := &s.vars[to].row, &s.vars[x]
	v.column = append(v.column, origin{to, int32(len(r.cells))})
	r.cells = append(r.cells, cell{times, x, int32(len(v.column) - 1)})
}

// removeCell fills the gaps in the row and in the column with their last entries.
func (s *Simplex) removeCell(from Var, at int32) {
	r := &s.vars[from].row
	v, slot := &s.vars[r.cells[at].of], r.cells[at].at
	moved := v.column[len(v.column)-1]
	v.column[slot], s.vars[moved.row].row.cells[moved.at].at = moved, slot
	v.column = v.column[:len(v.column)-1]

	last := r.cells[len(r.cells)-1]
	r.cells = r.cells[:len(r.cells)-1]
	if int(at) < len(r.cells) {
		r.cells[at], s.vars[last.of].column[last.at].at = last, at
	}
}

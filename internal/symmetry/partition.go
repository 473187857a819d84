package symmetry

// A partition is a row of cells of points. A point's colour is the position at which its cell starts.
type partition struct {
	order, colours []int32
	cells          int
}

// reset makes one cell of the processes, and one of any other points.
func (p *partition) reset(processes, points int) {
	p.order, p.colours, p.cells = resize(p.order, points), resize(p.colours, points), 1
	for i := range p.order {
		p.order[i], p.colours[i] = int32(i), 0
		if i >= processes {
			p.colours[i], p.cells = int32(processes), 2
		}
	}
}

func (p *partition) set(q *partition) {
	p.order, p.colours, p.cells = append(p.order[:0], q.order...), append(p.colours[:0], q.colours...), q.cells
}

// cell returns the cell that starts at a position.
func (p *partition) cell(start int) []int32 {
	end := start + 1
	for end < len(p.order) && p.colours[p.order[end]] == int32(start) {
		end++
	}
	return p.order[start:end]
}

// split sorts each cell by the points' keys and cuts it where they differ. It reports whether any did.
// The sort is by insertion, since a successor of a representative is nearly in order.
func (p *partition) split(keys []uint64) bool {
	before := p.cells
	for start := 0; start < len(p.order); {
		cell := p.cell(start)
		for i := 1; i < len(cell); i++ {
			point, j := cell[i], i
			for ; j > 0 && keys[cell[j-1]] > keys[point]; j-- {
				cell[j] = cell[j-1]
			}
			cell[j] = point
		}
		colour := start
		for i := 1; i < len(cell); i++ {
			if keys[cell[i]] != keys[cell[i-1]] {
				colour = start + i
				p.cells++
			}
			p.colours[cell[i]] = int32(colour)
		}
		start += len(cell)
	}
	return p.cells > before
}

// singleOut gives point i of the cell at start a cell of its own, before the others.
func (p *partition) singleOut(start, i int) {
	cell := p.cell(start)
	cell[0], cell[i] = cell[i], cell[0]
	for _, point := range cell[1:] {
		p.colours[point]++
	}
	p.cells++
}

// scatter gives each point of the cell at start a cell of its own.
func (p *partition) scatter(start int) {
	cell := p.cell(start)
	for i, point := range cell {
		p.colours[point] += int32(i)
	}
	p.cells += len(cell) - 1
}

// keptBy reports whether a permutation leaves each point in its cell.
func (p *partition) keptBy(images []int32) bool {
	for point, image := range images {
		if p.colours[point] != p.colours[image] {
			return false
		}
	}
	return true
}

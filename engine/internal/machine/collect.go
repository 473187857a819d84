package machine

import "math/bits"

// minHeap is the least allocation between two collections: small enough to stay in cache.
const minHeap = 512 << 10

// maxChurning is the most live data for which memory is traded for fewer collections.
const maxChurning = 16 << 20

// A bitmap has a bit for each cell of an area, addressed by offset in bytes.
type bitmap []uint64

func newBitmap(bytes word) bitmap { return make(bitmap, bytes/(64*cellSize)+1) }

func (b bitmap) has(offset word) bool { return b[offset>>9]>>(offset>>3&63)&1 != 0 }

// set reports whether the bit was clear.
func (b bitmap) set(offset word) bool {
	old, bit := b[offset>>9], uint64(1)<<(offset>>3&63)
	b[offset>>9] = old | bit
	return old&bit == 0
}

// A collector marks the live cells of the heap and slides them down. That keeps
// their order, on which choice points and the ages of variables rest.
type collector struct {
	base   word
	live   bitmap
	before []uint32 // live cells before each word of the bitmap
	stack  []word
}

// collect reclaims the heap. The first n registers are live, and so is the
// current frame as seen from site.
func (m *Machine) collect(n int, site word) {
	g := collector{base: word(m.heap.Base)}
	before := m.h - g.base
	g.live = newBitmap(before)
	m.eachRoot(n, site, func(root *word) { g.mark(*root) })
	m.tidyTrail(&g)

	g.before = make([]uint32, len(g.live))
	for i := 1; i < len(g.live); i++ {
		g.before[i] = g.before[i-1] + uint32(bits.OnesCount64(g.live[i-1]))
	}
	m.eachRoot(n, site, func(root *word) { *root = g.moved(*root) })
	for p := word(m.trail.Base); p < m.tr; p += cellSize {
		*p.cell(0) = g.moved(*p.cell(0))
	}
	for c := range m.eachChoice {
		c.h = g.moved(c.h)
	}
	m.h, m.hb, m.packing.unpackedEnd = g.slide(), m.choice().h|m.trailMask, 0
	if m.constrained {
		m.rewatch()
	}

	// The next collection waits for as much allocation as this one had to look at.
	work := m.h - g.base + m.b - word(m.choices.Base) + max(m.e, m.choice().top) - word(m.frames.Base)
	spare := word(m.budget.Limit()-m.budget.Used()) + word(m.heap.End) - m.h
	wait := work
	if live := m.h - g.base; work < maxChurning && 3*live < 2*before {
		wait *= 4 // most of what is made dies, as when a tree is updated, so waiting saves time and the heap stays small
	}
	m.collectAt, m.postponed = m.h+max(minHeap, min(wait, max(spare/2, work/8))), false
}

// eachRoot visits, once each, the places outside the heap that hold terms.
func (m *Machine) eachRoot(n int, site word, visit func(*word)) {
	for i := range n {
		visit(&m.x[i])
	}
	if m.constrained {
		m.eachConstraintRoot(visit)
	}
	// Several continuations may share a frame and need different slots of it, but
	// from its caller on they are the same.
	base := word(m.frames.Base)
	seen := newBitmap(max(m.e, m.choice().top) - base)
	frames := func(e, site word) {
		for ; e != 0; e, site = e.callerFrame(), e.callerSite() {
			for _, i := range at[instr](site).list {
				if slot := e.slot(int(i)); seen.set(addressOf(slot) - base) {
					visit(slot)
				}
			}
			if !seen.set(e - cellSize - base) {
				return
			}
		}
	}
	frames(m.e, site)
	for c := range m.eachChoice {
		for i := range c.saved() {
			visit(&c.saved()[i])
		}
		frames(c.e, c.cp)
	}
}

func onHeap(w word) bool { return !w.isCanonical() && w&tagMask != tagMark }

func (g *collector) mark(w word) {
	for {
		if onHeap(w) {
			p, n := w.address(), 1
			if w.isList() {
				n = 2
			} else if w.isStruct() {
				n += p.cell(0).arity()
				if g.live.has(p - g.base) {
					n = 0
				}
			}
			for i := n - 1; i >= 0; i-- { // the last argument waits, so a list keeps the stack short
				if next := *p.cell(i); g.live.set(p+word(i)*cellSize-g.base) && onHeap(next) {
					g.stack = append(g.stack, next)
				}
			}
		}
		if len(g.stack) == 0 {
			return
		}
		w, g.stack = g.stack[len(g.stack)-1], g.stack[:len(g.stack)-1]
	}
}

// tidyTrail drops the entries of dead cells, and those that cuts have left with
// no choice point to need them.
func (m *Machine) tidyTrail(g *collector) {
	to := word(m.trail.Base)
	for b := word(m.choices.Base); b <= m.b; {
		c := at[choice](b)
		b += choiceSize + word(c.n)*cellSize
		from, end := c.tr, m.tr
		if b <= m.b {
			end = at[choice](b).tr
		}
		for c.tr = to; from < end; from += cellSize {
			if v := *from.cell(0); v < c.h && g.live.has(v-g.base) {
				*to.cell(0) = v
				to += cellSize
			}
		}
	}
	m.tr = to
}

func (g *collector) moved(w word) word {
	if !onHeap(w) {
		return w
	}
	i := (w - g.base) / cellSize
	rank := word(g.before[i/64]) + word(bits.OnesCount64(g.live[i/64]&(1<<(i%64)-1)))
	return g.base + rank*cellSize | w&tagMask
}

// slide moves the live cells and returns the new top of the heap.
func (g *collector) slide() word {
	to := g.base
	for i, set := range g.live {
		for ; set != 0; set &= set - 1 {
			*to.cell(0) = g.moved(*g.base.cell(i*64 + bits.TrailingZeros64(set)))
			to += cellSize
		}
	}
	return to
}

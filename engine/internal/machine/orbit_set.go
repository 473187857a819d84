package machine

import (
	"slices"

	"github.com/pleat/pleat/internal/symmetry"
)

// members remembers the stored elements of a set that mention one process at most, as
// messages often do. The same few recur in millions of states, and need no walk then.
type members [1 << 9]member

type member struct {
	term      word
	processes int // for which it was read
	summary   symmetry.Summary
	images    [16]word // by the new position of its process, as they are needed
}

// find returns the place for a term, and whether it is there.
func (ms *members) find(w word, processes int) (*member, bool) {
	known := &ms[uint64(w)*0x9e3779b97f4a7c15>>55]
	return known, known.term == w && known.processes == processes
}

func (o *orbits) describeSet(s *form, w word, n symmetry.Node, place uint64) {
	for ; w.isList(); w = w.address().cell(1).deref() {
		item := w.address().cell(0).deref()
		known, found := s.members.find(item, o.processes)
		if found {
			o.structure.Repeat(n, place, known.summary)
			continue
		}
		element := o.structure.Element(n, place)
		o.describe(s.parts[0], item, element, 1)
		if summary, simple := o.structure.Summarize(element, place); simple && item.isCanonical() {
			*known = member{term: item, processes: o.processes, summary: summary}
		}
	}
}

func (o *orbits) memberImage(s *form, item word) word {
	known, found := s.members.find(item, o.processes)
	switch {
	case !found || o.processes > len(known.images):
		return o.image(s.parts[0], item)
	case known.summary.Point < 0:
		return item
	}
	image := &known.images[o.positions[known.summary.Point].int()-1]
	if *image == 0 {
		*image = o.m.intern(o.image(s.parts[0], item))
	}
	return *image
}

// sort restores the order of a set. Most elements are in place, so a short one is sorted by insertion.
func (o *orbits) sort(items []word) {
	const short = 64
	if len(items) > short {
		slices.SortFunc(items, func(a, b word) int { return o.m.compare(a, b, 0) })
		return
	}
	for i := 1; i < len(items); i++ {
		item, j := items[i], i
		for ; j > 0 && o.m.compare(items[j-1], item, 0) > 0; j-- {
			items[j] = items[j-1]
		}
		items[j] = item
	}
}

package backward

import "container/heap"

// An agenda is a heap of open obligations. Those with fewer processes come first,
// since their lemmas are more general, and then those nearer to the bad blocks.
type agenda []entry

type entry struct {
	*obligation
	rank int
}

func (a *agenda) add(o *obligation, distance int) {
	heap.Push(a, entry{o, o.Before.Procs<<40 | distance<<10 | min(len(o.Before.Literals), 1023)})
}

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].rank < a[j].rank }
func (a agenda) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(e any)        { *a = append(*a, e.(entry)) }

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

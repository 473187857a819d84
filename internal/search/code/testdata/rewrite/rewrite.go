// Package rewrite writes to slices, and gives no invariants.
package rewrite

// @ modifies a[:]
// @ ensures forall i int :: 0 <= i && i < len(a) ==> a[i] == old(a[len(a)-1-i])
func Reverse(a []int) {
	for i, j := 0, len(a)-1; i < j; i, j = i+1, j-1 {
		a[i], a[j] = a[j], a[i]
	}
}

// @ modifies a[:]
// @ ensures forall i int :: 0 <= i && i < len(a) ==> a[i] == min(old(a[i]), limit)
func Clamp(a []int, limit int) {
	for i, v := range a {
		if v > limit {
			a[i] = limit
		}
	}
}

// @ modifies nothing
// @ ensures len(r) == len(a) && fresh(r)
// @ ensures forall i int :: 0 <= i && i < len(a) ==> r[i] == a[i]
func Clone(a []int) (r []int) {
	r = make([]int, len(a))
	for i := range a {
		r[i] = a[i]
	}
	return r
}

// @ modifies nothing
// @ ensures len(r) <= len(a)
// @ ensures forall i int :: 0 <= i && i < len(r) ==> r[i] > 0
func Positives(a []int) (r []int) {
	for _, v := range a {
		if v > 0 {
			r = append(r, v)
		}
	}
	return r
}

// @ requires n >= 0
// @ ensures len(r) == n
// @ ensures forall i int :: 0 <= i && i < n ==> r[i] == i
func Iota(n int) (r []int) {
	for i := range n {
		r = append(r, i)
	}
	return r
}

// @ requires 0 <= at && at < len(a)
// @ modifies a[at:]
// @ ensures len(r) == len(a)-1
// @ ensures forall i int :: at <= i && i < len(r) ==> r[i] == old(a[i+1])
func Delete(a []int, at int) (r []int) {
	for i := at; i+1 < len(a); i++ {
		a[i] = a[i+1]
	}
	return a[:len(a)-1]
}

// @ modifies a[:]
// @ ensures 0 <= n && n <= len(a)
// @ ensures forall i int :: 0 <= i && i < n ==> a[i] != x
func Remove(a []int, x int) (n int) {
	for _, v := range a {
		if v != x {
			a[n] = v
			n++
		}
	}
	return n
}

// @ requires len(a) > 0
// @ ensures forall k int :: 0 <= k && k < p ==> a[k] < a[p]
// @ ensures forall k int :: p < k && k < len(a) ==> a[k] >= a[p]
func Partition(a []int) (p int) {
	last := len(a) - 1
	pivot := a[last]
	for i := 0; i < last; i++ {
		if a[i] < pivot {
			a[i], a[p] = a[p], a[i]
			p++
		}
	}
	a[p], a[last] = a[last], a[p]
	return p
}

// @ ensures forall k int :: 0 <= k && k < lo ==> a[k] < 0
// @ ensures forall k int :: lo <= k && k < hi ==> a[k] == 0
// @ ensures forall k int :: hi <= k && k < len(a) ==> a[k] > 0
func Flag(a []int) (lo, hi int) {
	hi = len(a)
	for mid := 0; mid < hi; {
		switch {
		case a[mid] < 0:
			a[lo], a[mid] = a[mid], a[lo]
			lo++
			mid++
		case a[mid] > 0:
			hi--
			a[hi], a[mid] = a[mid], a[hi]
		default:
			mid++
		}
	}
	return lo, hi
}

// @ ensures forall p, q int :: 0 <= p && p < q && q < len(a) ==> a[p] <= a[q]
func SelectionSort(a []int) {
	for i := range a {
		least := i
		for j := i + 1; j < len(a); j++ {
			if a[j] < a[least] {
				least = j
			}
		}
		a[i], a[least] = a[least], a[i]
	}
}

// @ ensures forall p, q int :: 0 <= p && p < q && q < len(a) ==> a[p] <= a[q]
func BubbleSort(a []int) {
	for n := len(a); n > 1; n-- {
		for j := 1; j < n; j++ {
			if a[j-1] > a[j] {
				a[j-1], a[j] = a[j], a[j-1]
			}
		}
	}
}

// @ ensures forall p, q int :: 0 <= p && p < q && q < len(a) ==> a[p] <= a[q]
func InsertionSort(a []int) {
	for i := 1; i < len(a); i++ {
		for j := i; j > 0 && a[j-1] > a[j]; j-- {
			a[j-1], a[j] = a[j], a[j-1]
		}
	}
}

// @ ensures forall i int :: 0 < i && i < len(a) ==> a[i-1] <= a[i]
// @ ensures forall i int :: 0 <= i && i < len(a) ==> a[i] >= old(a[i])
func RunningMax(a []int) {
	for i := 1; i < len(a); i++ {
		a[i] = max(a[i], a[i-1])
	}
}

// An Account has a balance.
type Account struct {
	id, balance int
}

// @ modifies Account.balance
// @ ensures forall i int :: 0 <= i && i < len(all) ==> all[i].balance == 0
func Settle(all []Account) {
	for i := range all {
		all[i].balance = 0
	}
}

// @ ensures len(grid) == rows
// @ ensures forall i int :: 0 <= i && i < rows ==> len(grid[i]) == cols
// @ requires rows >= 0 && cols >= 0
func Grid(rows, cols int) (grid [][]int) {
	grid = make([][]int, rows)
	for i := range grid {
		grid[i] = make([]int, cols)
	}
	return grid
}

// Package tree has binary trees, which may share nodes.
package tree

// A Tree is nil, or a node.
type Tree struct {
	left, right *Tree
	key, hits   int
}

// @ pure
func finite(t *Tree) bool { return t == nil || finite(t.left) && finite(t.right) }

// @ pure
func size(t *Tree) int {
	if t == nil {
		return 0
	}
	return size(t.left) + 1 + size(t.right)
}

// @ pure
func contains(t *Tree, k int) bool {
	return t != nil && (t.key == k || contains(t.left, k) || contains(t.right, k))
}

// @ pure
func ordered(t *Tree, lo, hi int) bool {
	return t == nil || lo < t.key && t.key < hi && ordered(t.left, lo, t.key) && ordered(t.right, t.key, hi)
}

// @ pure
func below(t *Tree, k int) bool {
	return t == nil || t.key < k && below(t.left, k) && below(t.right, k)
}

// @ pure
func above(t *Tree, k int) bool {
	return t == nil || t.key > k && above(t.left, k) && above(t.right, k)
}

// @ pure
func sorted(t *Tree) bool {
	return t == nil || below(t.left, t.key) && above(t.right, t.key) && sorted(t.left) && sorted(t.right)
}

// @ requires finite(t)
// @ ensures result == size(t)
func Size(t *Tree) int {
	if t == nil {
		return 0
	}
	return Size(t.right) + Size(t.left) + 1
}

// @ requires sorted(t)
// @ ensures result == contains(t, k)
func Find(t *Tree, k int) bool {
	for t != nil && t.key != k {
		if k < t.key {
			t = t.left
		} else {
			t = t.right
		}
	}
	return t != nil
}

// @ requires ordered(t, lo, hi)
// @ ensures result == contains(t, k)
func Search(t *Tree, k, lo, hi int) bool {
	switch {
	case t == nil:
		return false
	case k < t.key:
		return Search(t.left, k, lo, t.key)
	case k > t.key:
		return Search(t.right, k, t.key, hi)
	}
	return true
}

// @ requires sorted(t) && u != nil
// @ ensures sorted(t)
func Hit(t, u *Tree) { u.hits++ }

// @ requires sorted(t) && u != nil
// @ ensures sorted(t)
func Rekey(t, u *Tree) { u.key++ }

// @ requires ordered(l, lo, k) && ordered(r, k, hi) && lo < k && k < hi
// @ ensures ordered(t, lo, hi) && size(t) == int(old(size(l))+old(size(r))+1)
func Join(l, r *Tree, k, lo, hi int) (t *Tree) { return &Tree{left: l, right: r, key: k} }

// @ requires sorted(l) && sorted(r) && below(l, k) && above(r, k)
// @ ensures sorted(t)
func JoinSorted(l, r *Tree, k int) (t *Tree) { return &Tree{left: l, right: r, key: k} }

// @ requires t != nil && finite(t)
// @ ensures size(t) == old(size(t))
func Flip(t *Tree) { t.left, t.right = t.right, t.left }

// @ requires below(t, k) && k < 100
// @ ensures below(t, result)
func Loosen(t *Tree, k int) int { return k + 1 }

// With leaves t as it is, and shares nodes with it.
//
// @ requires ordered(t, lo, hi) && lo < k && k < hi
// @ modifies nothing
// @ ensures ordered(r, lo, hi) && contains(r, k)
func With(t *Tree, k, lo, hi int) (r *Tree) {
	switch {
	case t == nil:
		return &Tree{key: k}
	case k < t.key:
		return &Tree{left: With(t.left, k, lo, t.key), right: t.right, key: t.key}
	case k > t.key:
		return &Tree{left: t.left, right: With(t.right, k, t.key, hi), key: t.key}
	}
	return t
}

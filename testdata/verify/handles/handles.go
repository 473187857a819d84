// Package handles has loops, without invariants, over data that only pending functions describe.
package handles

// Handles to data whose layout is not chosen yet.
type (
	Node int
	Key  int
	Text int
)

//@ assume reach_self: forall a Node :: reach(a, a)
//@ assume reach_step: forall a, b Node :: reach(a, b) && !root(b) ==> reach(a, parent(b))
//@ assume undo: forall k Key :: forall m Text :: dec(k, enc(k, m)) == m

// @ pure
// @ pending
func root(a Node) bool { panic("pending") }

// @ pure
// @ pending
func reach(a, b Node) bool { panic("pending") }

// @ pure
// @ pending
// @ requires !root(a)
// @ ensures depth(result) == depth(a)-1
func parent(a Node) Node { panic("pending") }

// @ pure
// @ pending
// @ ensures result >= 0 && (result == 0) == root(a)
func depth(a Node) int { panic("pending") }

// @ ensures root(r) && reach(a, r) && n == depth(a)
func Root(a Node) (r Node, n int) {
	r = a
	//@ decreases depth(r)
	for !root(r) {
		r = parent(r)
		n++
	}
	return r, n
}

// @ pure
// @ pending
func enc(k Key, m Text) Text { panic("pending") }

// @ pure
// @ pending
func dec(k Key, m Text) Text { panic("pending") }

// Seal has no sample runs, since no small table meets its rule.
//
// @ modifies ms[:]
// @ ensures forall i int :: 0 <= i && i < len(ms) ==> dec(k, ms[i]) == old(ms[i])
func Seal(k Key, ms []Text) {
	for i, m := range ms {
		ms[i] = enc(k, m)
	}
}

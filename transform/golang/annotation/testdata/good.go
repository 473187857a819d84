package p

//@ theory "set.pl"

//@ assume grows: forall x, y int :: forall s string :: x < y ==> size(s, x) <= size(s, y)

type pair struct{ a, b int }

type node struct {
	pair
	cells [4]uint8
	next  *node
}

var count int

// @ pure
// @ pending
func size(s string, n int) int { panic("pending") }

// @ pure
func first[T any](s []T) T { return s[0] }

// @ pure
func (p *pair) sum() int { return p.a + p.b }

// @ requires u < 1<<64 && u > len(s) && n < 1e9 && -n < 1<<63 && 1<<u > n && n&u == 0
// @ requires p != nil && p.pair == pair{1, n + 1} && p.sum() > first(s[1:]) && (n > 0) == ok
// @ requires disjoint(s, s[1:]) && has(m, "k") && elem(n+1, term(s)) && min(n, 3) > 0
// @ modifies p.a, *p, s[0], s[1:n], m["k"], m[:], node.next, count, p.cells[1], p.cells[:]
// @ ensures result == old(p.next) && fresh(result) && term(p) == old(term(p)) && old(old) == old
// @ ensures nth0(0, term(s), n) && member(n, term(s))
// @ decreases n - 1
func mixed(n int, u uint64, s []int, p *node, m map[string]int, ok bool, old int) *node {
	//@ invariant i <= n && old(n) == n
	//@ decreases n - i
	for i := 0; i < n; i++ {
		x := i //@ assert x == i
		_ = x
	}
outer:
	//@ invariant v == s[k]
	for k, v := range s {
		switch {
		case k > v:
			y := k
			_ = y
			//@ assert y > v
		default:
			continue outer
		}
	}
	return nil
}

// @ ensures result == s[0] && forall x T :: x == x
func generic[T comparable](s []T) T { return s[0] }

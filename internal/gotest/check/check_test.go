package check

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

// verdict returns "true", "false", "no value" or "undecided".
func verdict(c *Call, condition func(*Eval) bool) string {
	holds := false
	switch attempt(func() { holds = condition(c.eval("here: ensures it")) }).(type) {
	case undecided:
		return "undecided"
	case error:
		return "no value"
	}
	return map[bool]string{true: "true", false: "false"}[holds]
}

// Guards may leave out no instance that meets them.
func TestGuardsAgainstEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var x, y int8
		var rows [3][3]int
		for i := range 9 {
			rows[i/3][i%3] = random.IntN(11) - 5
		}
		sum := func(r [3]int) int { return r[0]*int(x) + r[1]*int(y) + 20*r[2] }
		body := func() bool { return sum(rows[0]) <= 0 && sum(rows[1]) <= 0 && sum(rows[2]) == 0 }
		want := "false"
		for i := range 1 << 16 {
			x, y = int8(i), int8(i>>8)
			if body() {
				want = "true"
				break
			}
		}
		got := verdict(Enter("f"), func(e *Eval) bool {
			q := e.Over(&x, &y).Guard(0, func() Int { return Of(-sum(rows[2])) })
			for _, r := range rows {
				q.Guard(0, func() Int { return Of(sum(r)) })
			}
			return q.Exists(body)
		})
		if got != want {
			t.Fatalf("exists with guards %v is %s, want %s", rows, got, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	var i int
	a := []int{1, 2}
	indices := func(e *Eval) *Quantifier {
		return e.Over(&i).Guard(0, func() Int { return Of(-i) }).Guard(0, func() Int { return Of(i - 1) })
	}
	for _, c := range []struct {
		name, own, refuted string
		condition          func(*Eval) bool
	}{
		{"bounded", "true", "true", func(e *Eval) bool { return indices(e).Forall(func() bool { return i < 0 || i > 1 || a[i] > 0 }) }},
		{"guard too late", "no value", "no value", func(e *Eval) bool { return indices(e).Forall(func() bool { return a[i] > 0 || i < 0 || i > 1 }) }},
		{"false beats no value", "false", "false", func(e *Eval) bool { return indices(e).Forall(func() bool { return a[i] > 1 }) }},
		{"unbounded", "undecided", "false", func(e *Eval) bool { e.Sample(); return e.Over(&i).Forall(func() bool { return i != 77 }) }},
		{"no witness", "undecided", "false", func(e *Eval) bool { e.Sample(); return e.Over(&i).Exists(func() bool { return i*i == 2 }) }},
		{"too wide", "no value", "no value", func(*Eval) bool { return Of(200).Fit(int8(0)) > 0 }},
		{"huge shift", "undecided", "undecided", func(*Eval) bool { return Of(1).Op("<<", Of(1<<40)).Cmp(Of(0)) > 0 }},
		{"endless loop", "undecided", "no value", func(e *Eval) bool {
			for {
				e.Step()
			}
		}},
	} {
		own := verdict(Enter("f"), c.condition)
		Refute("f", "ensures it", 77)
		refuted := verdict(Enter("f"), c.condition)
		current.Store(nil)
		if own != c.own || refuted != c.refuted {
			t.Errorf("%s: %s, and %s at a counterexample; want %s and %s", c.name, own, refuted, c.own, c.refuted)
		}
	}
}

func TestOldRestoresBothWays(t *testing.T) {
	type node struct {
		items []int
		index map[string]*node
	}
	build := func() *node {
		n := &node{items: []int{1, 2, 3}[:1], index: map[string]*node{}}
		n.index["self"], n.index["other"] = n, &node{items: n.items[1:3]}
		return n
	}
	change := func(n *node) *node {
		n.items = append(n.items, 9)
		n.index["new"] = n.index["other"]
		delete(n.index, "other")
		return n
	}
	n, c := build(), Enter("f")
	c.Remember("n", n)
	change(n)
	restore := c.eval("").Old()
	if !reflect.DeepEqual(n, build()) {
		t.Errorf("under old, n is %+v", n)
	}
	restore()
	if !reflect.DeepEqual(n, change(build())) {
		t.Errorf("after old, n is %+v", n)
	}
}

func TestTerms(t *testing.T) {
	type Node struct {
		Text string
		_    int
		ok   bool
		next *Node
	}
	shared := &Node{}
	if got, want := Enter("f").eval("").Term([]*Node{{Text: "a", ok: true, next: shared}, shared}), "['node'([97],true,'node'([],false,nil)),'node'([],false,nil)]"; got != Term(want) {
		t.Errorf("got %s, want %s", got, want)
	}
	shared.next = shared
	if got := verdict(Enter("f"), func(e *Eval) bool { return e.Term(shared) != "" }); got != "no value" {
		t.Errorf("a cyclic term: %s", got)
	}
}

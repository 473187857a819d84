package checks

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

// TestOwn_Checks is a test of the user's own, which passes only with the overlay.
func TestOwn_Checks(t *testing.T) {
	ring, long := &node{}, &node{}
	ring.next = &node{next: ring}
	for i := 0; i < 5000; i++ {
		long = &node{i, long}
	}
	source, _ := os.ReadFile("checks.go")
	before, _, _ := strings.Cut(string(source), "s[i], s[j] = ")
	for name, c := range map[string]struct {
		call func()
		want string // in the panic or its stack; empty if there is none
	}{
		"holds":       {func() { Copy([]int{0, 0}, []int{1, 2}) }, ""},
		"long list":   {func() { Link(&node{next: long}, long) }, ""},
		"requires":    {func() { Copy(nil, []int{1}) }, "requires len(dst) == len(src): it is false"},
		"no value":    {func() { Exact(nil, 0) }, "requires p.a > 0: it has no value"},
		"endless":     {func() { Link(ring, nil) }, "finite calls itself for ever"},
		"receiver":    {func() { (*pair)(nil).sum() }, "requires p != nil"},
		"frame":       {func() { Fields(nil, &[]int{1}[0]) }, "modifies node.next, total: *p has changed"},
		"unbounded":   {func() { Unbounded(4) }, ""},
		"pending":     {func() { ghost(1) }, ""},
		"lines":       {func() { Generic([]int{}, 0, 0) }, fmt.Sprintf("checks.go:%d", strings.Count(before, "\n")+1)},
		"first panic": {func() { Generic([]int{}, 0, 0) }, "index out of range"},
	} {
		c := c
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			defer func() {
				cause := recover()
				if got := fmt.Sprint(cause, string(debug.Stack())); (cause == nil) != (c.want == "") || !strings.Contains(got, c.want) {
					t.Errorf("got %s, want %q", got, c.want)
				}
			}()
			c.call()
		})
	}
}

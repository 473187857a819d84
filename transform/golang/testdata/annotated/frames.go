package annotated

// @ pure
func roomy(s []int, c *counter, m map[string]int, l *Node) bool {
	return len(s) > 2 && c != nil && m != nil && l != nil && l.next != nil
}

// @ requires roomy(s, c, m, l)
// @ modifies s[1:2], c.n, m["a"], Node.val, total
func KeepsFrame(s []int, c *counter, m map[string]int, l *Node) {
	s[1], c.n, m["a"], l.next.val, total = 9, 9, 9, 9, 9
	s[0], c.limit = s[0], c.limit
	*new(counter) = counter{1, 2}
}

// fails: modifies s[1:2], c.n
// @ requires roomy(s, c, m, l)
// @ modifies s[1:2], c.n
func pastRange(s []int, c *counter, m map[string]int, l *Node) { s[2]++ }

// fails: modifies s[:], c.n
// @ requires roomy(s, c, m, l)
// @ modifies s[:], c.n
func otherField(s []int, c *counter, m map[string]int, l *Node) { c.limit++ }

// fails: modifies m["a"]
// @ requires roomy(s, c, m, l)
// @ modifies m["a"]
func otherKey(s []int, c *counter, m map[string]int, l *Node) { m["b"]++ }

// @ requires roomy(s, c, m, l)
// @ modifies m[:], *c, Node.val
func Wholes(s []int, c *counter, m map[string]int, l *Node) {
	clear(m)
	*c = counter{}
	for _, p := range []*int{&l.val, &l.next.val} {
		*p++
	}
}

// fails: modifies Node.val
// @ requires roomy(s, c, m, l)
// @ modifies Node.val
func throughPointer(s []int, c *counter, m map[string]int, l *Node) {
	for _, p := range []*int{&l.val, &c.n} {
		*p++
	}
}

// Package meaning has functions that the tests run both compiled and translated.
package meaning

// All has those whose results must agree. Nothing in them depends on a grown capacity or on a map's order.
var All = map[string]func(a, b int) int{
	"Wrapping": Wrapping, "Quotient": Quotient, "Narrow": Narrow, "Shifts": Shifts, "Bits": Bits, "Masks": Masks,
	"Branches": Branches, "Loops": Loops, "Gotos": Gotos, "Tangled": Tangled, "Recursion": Recursion,
	"Strings": Strings, "Decoding": Decoding, "Encoding": Encoding, "Tables": Tables, "Errors": Errors, "Generics": Generics,
	"Pointers": Pointers, "Embedded": Embedded, "Arrays": Arrays, "Reslicing": Reslicing, "Appending": Appending,
	"Copying": Copying, "Making": Making, "Maps": Maps, "Iterations": Iterations, "Assignments": Assignments, "Lists": Lists,
	"Indices": Indices, "Operands": Operands,
}

func Wrapping(a, b int) int { return a*b + a - -b + int(uint(a)-uint(b)) }

func Quotient(a, b int) int { return a/b*3 + a%b + a/7 + a%-5 + int(uint(a)/uint(b)) }

func Narrow(a, b int) int {
	x, y := int8(a), int8(b)
	return int(x*y) + int(-x) + int(uint16(x)) + int(^uint8(y)) + int(x/(y|1)) + int(min(x, y, 3)) + max(a, b)
}

func Shifts(a, b int) int {
	return a<<b + a>>b + int(uint8(a)<<uint(a)) + int(int16(a)>>uint8(b)) + int(uint32(a)>>3) + 1<<(b&127)
}

func Bits(a, b int) int {
	return a&b + 3*(a|b) + 5*(a^b) + 7*(a&^b) + int(uint8(a)<<4|uint8(b)&15) + int(uint32(a)<<8^uint32(uint8(b)))
}

func Masks(a, b int) int {
	return a&0x5a + a&-16 + b&^0x33 + (a | 0x81) + (b ^ -6) + int(uint8(a)|0xf0) + int(int8(b)&-3) + 0x7f&^a + (a | -256)
}

func Branches(a, b int) (r int) {
	switch big := a > 3 && b > 3 || a == b; {
	case big:
		r++
		fallthrough
	case a < 0:
		r += 10
	default:
		if b == 2 {
			panic(a)
		}
		return 7
	}
	return
}

func Loops(a, b int) (sum int) {
	n, step := a&7, b*b
outer:
	for i := range n {
		twice := 2 * i
		for j := 0; ; j++ {
			switch {
			case j == i:
				continue outer
			case j+twice == b:
				break outer
			case j == 1:
				continue
			}
			sum += twice*j + step
		}
	}
	if b > 1 {
		for n > 2 {
			n -= 2
		}
	}
	for k := range uint8(n) {
		sum += int(k) + step
	}
	return sum + n
}

func Gotos(a, b int) int {
	a &= 15
again:
	if a > 0 {
		a, b = a-2, b+a
		goto again
	}
	return b
}

// Tangled has a loop with two ways in.
func Tangled(a, b int) int {
	n := a & 7
	if b&1 == 0 {
		goto second
	}
first:
	b += n
second:
	if n--; n > 0 {
		b *= 3
		goto first
	}
	return b
}

func even(n int, calls *int) bool { *calls++; return n == 0 || odd(n-1, calls) }
func odd(n int, calls *int) bool  { *calls += 2; return n != 0 && even(n-1, calls) }

func Recursion(a, b int) int {
	if even(a&7, &b) {
		return b
	}
	return -b
}

func digest(s string) (h int) {
	for i := 0; i < len(s); i++ {
		h = h*31 + int(s[i])
	}
	return h
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func Strings(a, b int) int {
	const text = "abracadabra, abracadabra"
	s, t := text[a&15:], text[:b]
	bytes := []byte(s)
	u := string(bytes[:2])
	bytes[0]++
	return digest(t+s+u+string(bytes)) + bit(s < t) + 2*bit(s[:4] == t) + 4*bit(t >= "abr") + digest(min(s, t))
}

func Decoding(a, b int) (h int) {
	lead := [8]byte{0x41, 0xc1, 0xc2, 0xe0, 0xed, 0xf0, 0xf4, 0xf5}
	next := [8]byte{0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0}
	s := string([]byte{lead[a&7], next[b&7], 0x80, 0xbf, lead[b&7], next[a&7]})
	for i, r := range s {
		h = h*31 + i*int(r)
	}
	return h + len([]rune(s))
}

func Encoding(a, b int) int {
	return digest(string(rune(a)) + string(rune(b<<8)) + string([]rune{rune(a << 11), rune(b * 0x6c00), rune(a << 17)}))
}

type span struct{ lo, hi int8 }

var (
	spans  = [6]span{{1, 2}, {1, 2}, 4: {hi: 9}}
	primes = []int{2, 3, 5, 9: 29}
)

func Tables(a, b int) int { return int(spans[a].hi-spans[a].lo) + int("aaabbc"[b]) + len(primes) }

func largest[T ~int8 | ~int](values ...T) (m T) {
	for _, v := range values {
		m = max(m, v+1)
	}
	return m
}

type stack[T any] struct{ items []T }

func (s *stack[T]) push(v T) { s.items = append(s.items, v) }

func Generics(a, b int) int {
	var s stack[span]
	s.push(span{1, largest(int8(a), int8(b))})
	return int(s.items[0].hi) + largest(a, b) + largest[int]()
}

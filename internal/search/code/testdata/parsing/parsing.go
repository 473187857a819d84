// Package parsing has hardly any annotations. Each claim is that nothing panics.
package parsing

// Split cuts s at each comma.
func Split(s string) []string {
	var parts []string
	start := 0
	for i := 0; i < len(s); i++ {
		if s[i] == ',' {
			parts = append(parts, s[start:i])
			start = i + 1
		}
	}
	return append(parts, s[start:])
}

// Words finds the runs of bytes that are not blanks.
func Words(s string) (words []string) {
	start := -1
	for i, r := range s {
		if r != ' ' && start < 0 {
			start = i
		} else if r == ' ' && start >= 0 {
			words = append(words, s[start:i])
			start = -1
		}
	}
	if start >= 0 {
		words = append(words, s[start:])
	}
	return words
}

// Trim drops blanks from both ends.
func Trim(s string) string {
	lo, hi := 0, len(s)
	for lo < hi && s[lo] == ' ' {
		lo++
	}
	for hi > lo && s[hi-1] == ' ' {
		hi--
	}
	return s[lo:hi]
}

// Pairs joins bytes two by two.
func Pairs(b []byte) []uint16 {
	if len(b)%2 != 0 {
		return nil
	}
	out := make([]uint16, len(b)/2)
	for i := 0; i < len(b); i += 2 {
		out[i/2] = uint16(b[i])<<8 | uint16(b[i+1])
	}
	return out
}

// Escape doubles each quote.
func Escape(s string) []byte {
	out := make([]byte, 2*len(s))
	n := 0
	for i := range len(s) {
		if s[i] == '"' {
			out[n] = '"'
			n++
		}
		out[n] = s[i]
		n++
	}
	return out[:n]
}

// Itoa spells a number from the right.
func Itoa(x uint32) string {
	var buf [10]byte
	i := len(buf)
	for {
		i--
		buf[i] = byte('0' + x%10)
		if x /= 10; x == 0 {
			return string(buf[i:])
		}
	}
}

// Search finds one string in another.
func Search(text, word string) int {
	for i := 0; i+len(word) <= len(text); i++ {
		j := 0
		for j < len(word) && text[i+j] == word[j] {
			j++
		}
		if j == len(word) {
			return i
		}
	}
	return -1
}

// Spans counts the days since a higher price, with a stack of indices.
func Spans(prices []int) []int {
	spans := make([]int, len(prices))
	var stack []int
	for i, p := range prices {
		for len(stack) > 0 && prices[stack[len(stack)-1]] <= p {
			stack = stack[:len(stack)-1]
		}
		spans[i] = len(stack)
		stack = append(stack, i)
	}
	return spans
}

// Borders is the table of Knuth, Morris and Pratt.
func Borders(s string) []int {
	border := make([]int, len(s))
	k := 0
	for i := 1; i < len(s); i++ {
		for k > 0 && s[i] != s[k] {
			k = border[k-1]
		}
		if s[i] == s[k] {
			k++
		}
		border[i] = k
	}
	return border
}

// Distance is Levenshtein's, with two rows.
func Distance(a, b string) int {
	last, row := make([]int, len(b)+1), make([]int, len(b)+1)
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			row[j] = min(row[j-1], last[j]) + 1
			if a[i-1] == b[j-1] {
				row[j] = last[j-1]
			}
		}
		last, row = row, last
	}
	return last[len(b)]
}

// Table fills a square whose rows are made one by one.
func Table(n uint8) [][]int {
	t := make([][]int, n)
	for i := range t {
		t[i] = make([]int, n)
	}
	for i := range t {
		for j := range t {
			t[j][i] = i + j
		}
	}
	return t
}

// Chunks cuts a slice into pieces of at most four elements.
func Chunks(a []int) (chunks [][]int) {
	for lo := 0; lo < len(a); lo += 4 {
		chunks = append(chunks, a[lo:min(lo+4, len(a))])
	}
	return chunks
}

// SiftDown restores a heap.
func SiftDown(h []int) {
	for i := 0; 2*i+1 < len(h); {
		child := 2*i + 1
		if child+1 < len(h) && h[child+1] < h[child] {
			child++
		}
		if h[i] <= h[child] {
			break
		}
		h[i], h[child] = h[child], h[i]
		i = child
	}
}

// Armor spells three bytes as four.
func Armor(src []byte) []byte {
	dst := make([]byte, len(src)/3*4)
	for i, j := 0, 0; i+3 <= len(src); i, j = i+3, j+4 {
		dst[j], dst[j+1], dst[j+2], dst[j+3] = src[i], src[i+1], src[i+2], '='
	}
	return dst
}

// A Lexer has come some way through its text.
type Lexer struct {
	text string
	at   int
}

// @ requires 0 <= l.at && l.at <= len(l.text)
// @ modifies l.at
// @ ensures old(l.at) <= l.at && l.at <= len(l.text)
func (l *Lexer) Number() string {
	start := l.at
	for l.at < len(l.text) && '0' <= l.text[l.at] && l.text[l.at] <= '9' {
		l.at++
	}
	return l.text[start:l.at]
}

// Spaced copies the words of s, with one blank between two. Only a clause says why there is room for it.
func Spaced(s string) []byte {
	out, w := make([]byte, len(s)), 0
	for r := 0; r < len(s); {
		if s[r] == ' ' {
			r++
			continue
		}
		if w > 0 {
			out[w] = ' '
			w++
		}
		for ; r < len(s) && s[r] != ' '; r++ {
			out[w] = s[r]
			w++
		}
	}
	return out[:w]
}

// Grouped writes a number in groups of three digits, each with a space before it.
func Grouped(n uint32) string {
	var buf [16]byte
	at := len(buf)
	for ; n > 0; n /= 1000 {
		group := n % 1000
		for range 3 {
			at--
			buf[at] = byte('0' + group%10)
			group /= 10
		}
		at--
		buf[at] = ' '
	}
	return string(buf[at:])
}

// widen has strides that are longer than most samples.
//
// @ requires len(src)/7*9 <= len(dst)
func widen(dst, src []byte) {
	for i, j := 0, 0; i < len(src)/7*7; i, j = i+7, j+9 {
		dst[j+8] = src[i+6]
	}
}

// Triples copies whole groups of three, and pads the last.
func Triples(dst, src []byte) (n int) {
	held := 0
	for _, c := range src {
		if len(dst)-n < 3 {
			return n
		}
		if c != ' ' {
			held++
		}
		if held == 3 {
			n, held = n+3, 0
		}
	}
	for i := range held {
		dst[n+i] = '='
	}
	return n
}

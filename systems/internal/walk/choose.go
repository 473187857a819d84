package walk

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// An even choice among successors is a poor way to find a bug: crashes and timeouts, which
// are always enabled, undo whatever a protocol has built. So each walk has tastes of its own,
// as in swarm testing. Some kinds of action are thousands of times likelier than others, and
// so may be those that name some process or value, or the same one as the step before.

// An action is known by hashes of its text. Its packed form depends on what an engine has met before.
type action struct {
	whole, name uint64
	args        []uint64
}

const maxArgs = 4 // of an action, that affect its weight

func newAction(t term.Term) *action {
	f, _ := term.FunctorOf(t)
	a := &action{whole: hashOf(t), name: hashOf(f.Name)}
	for _, arg := range term.Args(t)[:min(f.Arity, maxArgs)] {
		a.args = append(a.args, hashOf(arg))
	}
	return a
}

func hashOf(t term.Term) uint64 {
	h := fnv.New64a()
	h.Write(term.AppendKey(nil, t))
	return h.Sum64()
}

// mix is a hash of two numbers, with the last steps of SplitMix64.
func mix(a, b uint64) uint64 {
	x := (a+1)*0x9e3779b97f4a7c15 + b*0xd1342543de82ef95
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// A chooser has the tastes of one walk. Weights are powers of two, and a spread is the number of different exponents.
type chooser struct {
	source rand.PCG
	random *rand.Rand

	salt                  uint64 // gives each kind and argument its weight
	kindSpread, argSpread uint64
	loyalty               uint64 // the exponent for sharing an argument with the last action
	byKind                bool   // a kind has the same weight however many moves are of it
	patience              int    // the salt changes once in so many steps; zero for never
	last                  *action

	sums   []uint64
	counts map[uint64]uint64 // of the moves of each kind
}

func (c *chooser) begin(depth int) {
	pick := func(values ...uint64) uint64 { return values[c.random.IntN(len(values))] }
	c.salt, c.last = c.random.Uint64(), nil
	c.kindSpread, c.argSpread, c.loyalty = pick(1, 6, 12, 18), pick(1, 1, 4), pick(0, 0, 3, 6)
	c.byKind, c.patience = pick(0, 1, 1) == 1, int(pick(0, 0, 8, uint64(depth/4)))
}

func (m move) kind() uint64 { return m.name + uint64(m.clause) }

// choose returns one of the moves that are worth taking, if there is any.
func (c *chooser) choose(moves []move, worthwhile func(move) bool) (move, bool) {
	if c.patience > 0 && c.random.IntN(c.patience) == 0 {
		c.salt = c.random.Uint64()
	}
	if c.counts == nil {
		c.counts = map[uint64]uint64{}
	}
	clear(c.counts)
	c.sums = c.sums[:0]
	for _, m := range moves {
		var weight uint64
		if worthwhile(m) {
			weight = c.weight(m)
			c.counts[m.kind()]++
		}
		c.sums = append(c.sums, weight)
	}
	var total uint64
	for i, weight := range c.sums {
		if weight > 0 && c.byKind {
			weight = max(1, weight/c.counts[moves[i].kind()])
		}
		total += weight
		c.sums[i] = total
	}
	if total == 0 {
		return move{}, false
	}
	i, _ := slices.BinarySearch(c.sums, 1+c.random.Uint64N(total))
	c.last = moves[i].action
	return moves[i], true
}

// weight is at most 2^43, so that a million add up within a word.
func (c *chooser) weight(m move) uint64 {
	exponent, loyal := 8+mix(c.salt, m.kind())%c.kindSpread, false
	for _, arg := range m.args {
		exponent += mix(c.salt, arg) % c.argSpread
		loyal = loyal || c.last != nil && slices.Contains(c.last.args, arg)
	}
	if loyal {
		exponent += c.loyalty
	}
	return 1 << exponent
}

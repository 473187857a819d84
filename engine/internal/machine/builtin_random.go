package machine

import (
	"math/rand/v2"

	"github.com/pleat/pleat/engine/term"
)

const drawsRandom = "draws a random number"

func init() {
	defineFunction("random_float", 0, func(m *Machine, _, _ word) word {
		m.effect(Chance, drawsRandom)
		return m.newFloat((float64(m.random.Uint64()>>12) + 0.5) / (1 << 52))
	})
	defineFunction("random", 1, randomBelow)
	define("set_random", 1, func(m *Machine, a []word) bool {
		option, ok := term.As(m.export(a[0]), "seed", 1)
		if !ok {
			throw(domainError("random_option", m.export(a[0])))
		}
		m.effect(Chance, "seeds the random numbers")
		m.random.Seed(0, 0)
		for _, b := range term.AppendKey(nil, option) {
			m.random.Seed(m.random.Uint64(), uint64(b))
		}
		return true
	})
}

func randomBelow(m *Machine, bound, _ word) word {
	m.effect(Chance, drawsRandom)
	if m.integerArg(bound) <= 0 {
		throw(evaluationError("undefined"))
	} else if bound.isSmall() {
		return small(rand.New(&m.random).Int64N(bound.int()))
	}
	n := bound.big()
	digits := make([]byte, n.BitLen()/8+16) // so many more that the remainder has no bias to speak of
	for i := range digits {
		digits[i] = byte(m.random.Uint64())
	}
	return m.newBig(n.Mod(n.SetBytes(digits), bound.big()))
}

package testtext

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// A Grammar gives the texts for which each <name> may stand. The first two of them must
// lead to an end.
type Grammar map[string][]string

var placeholder = regexp.MustCompile(`<[a-z]+>`)

// Derive replaces each <name> in text at random. Below the depth it takes only the first two choices.
func (g Grammar) Derive(random *rand.Rand, text string, depth int) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		choices := g[strings.Trim(name, "<>")]
		if depth < 0 {
			choices = choices[:2]
		}
		return g.Derive(random, choices[random.IntN(len(choices))], depth-1)
	})
}

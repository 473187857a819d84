package explore

import (
	"github.com/pleat/pleat/engine/term"
)

// A Set holds ground states, and zones as they are written.
type Set map[string]struct{}

// Add reports whether the target of m is new.
func (s Set) Add(m Move) bool {
	var room [256]byte
	key := term.AppendKey(room[:0], m.State)
	for _, integer := range m.Zone.Integers {
		key = append(key, 'q')
		if integer {
			key[len(key)-1] = 'z'
		}
	}
	for _, c := range m.Zone.Constraints {
		key = c.AppendKey(key)
	}
	if _, old := s[string(key)]; old {
		return false
	}
	s[string(key)] = struct{}{}
	return true
}

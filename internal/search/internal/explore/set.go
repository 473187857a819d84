package explore

import (
	"github.com/pleat/pleat/engine/term"
)

// A set holds ground terms.
type set map[string]struct{}

// add reports whether t is new.
func (s set) add(t term.Term) bool {
	var room [256]byte
	key := term.AppendKey(room[:0], t)
	if _, old := s[string(key)]; old {
		return false
	}
	s[string(key)] = struct{}{}
	return true
}

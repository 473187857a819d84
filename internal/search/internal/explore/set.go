package explore

import (
	"encoding/binary"

	"github.com/pleat/pleat/engine/term"
)

// A set holds ground states, and zones as they are written. It packs a state into about a
// byte a symbol, which as a term takes fifty, and which the collector need not scan.
type set struct {
	members map[string]struct{}
	names   map[term.Atom]uint64 // their places among the leaves
	others  map[string]uint64    // the same for leaves that are not atoms
	leaves  []term.Term
	key     []byte
}

// A symbol is a number, whose lowest two bits give its kind. That of a compound is followed by the arity.
const (
	smallInteger = iota + 1
	leaf
	compound

	kindBits = 2
)

// add returns the target of m as it is packed, if it is new.
func (s *set) add(m Move) (packed string, fresh bool) {
	if s.members == nil {
		s.members, s.names, s.others = map[string]struct{}{}, map[term.Atom]uint64{}, map[string]uint64{}
	}
	key := s.pack(s.key[:0], m.State)
	for _, integer := range m.Zone.Integers {
		key = append(key, 'q')
		if integer {
			key[len(key)-1] = 'z'
		}
	}
	for _, c := range m.Zone.Constraints {
		key = c.AppendKey(key)
	}
	s.key = key
	if _, old := s.members[string(key)]; old {
		return "", false
	}
	packed = string(key)
	s.members[packed] = struct{}{}
	return packed, true
}

// isNew is [set.add] for those who keep the state themselves.
func (s *set) isNew(m Move) bool {
	_, fresh := s.add(m)
	return fresh
}

func (s *set) pack(key []byte, t term.Term) []byte {
	for {
		switch x := t.(type) {
		case *term.Compound:
			last := x.Arity() - 1
			key = binary.AppendUvarint(binary.AppendUvarint(key, s.name(x.Name())<<kindBits|compound), uint64(last))
			for i := range last {
				key = s.pack(key, x.Arg(i))
			}
			t = x.Arg(last)
			continue
		case term.Atom:
			return binary.AppendUvarint(key, s.name(x)<<kindBits|leaf)
		case term.Int:
			if x >= 0 && x < 1<<60 {
				return binary.AppendUvarint(key, uint64(x)<<kindBits|smallInteger)
			}
		}
		written := term.AppendKey(key, t)[len(key):]
		place, known := s.others[string(written)]
		if !known {
			place, s.leaves = uint64(len(s.leaves)), append(s.leaves, t)
			s.others[string(written)] = place
		}
		return binary.AppendUvarint(key, place<<kindBits|leaf)
	}
}

func (s *set) name(a term.Atom) uint64 {
	place, known := s.names[a]
	if !known {
		place, s.leaves = uint64(len(s.leaves)), append(s.leaves, a)
		s.names[a] = place
	}
	return place
}

// unpack returns the state that [set.add] has packed.
func (s *set) unpack(packed string) term.Term {
	rest := append(s.key[:0], packed...)
	s.key = rest
	number := func() uint64 {
		n, length := binary.Uvarint(rest)
		rest = rest[length:]
		return n
	}
	type open struct {
		name       term.Atom
		first, end int // of its arguments
	}
	compounds, args := make([]open, 0, 16), make([]term.Term, 0, 32)
	for {
		switch symbol := number(); symbol % (1 << kindBits) {
		case compound:
			compounds = append(compounds, open{s.leaves[symbol>>kindBits].(term.Atom), len(args), len(args) + int(number()) + 1})
		case leaf:
			args = append(args, s.leaves[symbol>>kindBits])
		default:
			args = append(args, term.Int(symbol>>kindBits))
		}
		for last := len(compounds) - 1; last >= 0 && compounds[last].end == len(args); last-- {
			c := compounds[last]
			args, compounds = append(args[:c.first], term.New(c.name, args[c.first:]...)), compounds[:last]
		}
		if len(compounds) == 0 {
			return args[0]
		}
	}
}

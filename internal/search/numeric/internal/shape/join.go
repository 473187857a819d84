package shape

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// maxSize bounds the nodes of any one part of a shape.
const maxSize = 2000

// Join returns a shape that contains a and b. It is a itself if that needs no change.
func Join(a, b *Shape) *Shape {
	switch {
	case a == nil:
		return b
	case b == nil || a == b || a == Any:
		return a
	case b == Any || b == Array:
		return b
	case a == Array:
		return a
	}
	s := &Shape{Cases: slices.Clone(a.Cases), Number: max(a.Number, b.Number), Other: a.Other || b.Other}
	for _, c := range b.Cases {
		at := s.find(c.Symbol, len(c.Args))
		if at < 0 {
			s.Cases = append(s.Cases, c)
			continue
		}
		args := make([]*Shape, len(c.Args))
		for i := range args {
			args[i] = Join(s.Cases[at].Args[i], c.Args[i])
		}
		s.Cases[at].Args = args
	}
	if s.Number != NoNumber || len(s.Cases) > maxCases {
		s.absorbNumerals()
	}
	switch {
	case s.same(a):
		return a
	case s.unwieldy():
		return Any
	}
	return s
}

func (s *Shape) absorbNumerals() {
	for _, c := range s.Cases {
		s.Number = max(s.Number, sortOf(c.Symbol))
	}
	s.Cases = slices.DeleteFunc(s.Cases, func(c Case) bool { return s.Number.Has(c.Symbol) })
}

// same compares two shapes whose equal arguments are shared.
func (s *Shape) same(t *Shape) bool {
	return s.Number == t.Number && s.Other == t.Other && slices.EqualFunc(s.Cases, t.Cases, func(a, b Case) bool {
		return term.Equal(a.Symbol, b.Symbol) && slices.Equal(a.Args, b.Args)
	})
}

// unwieldy reports whether s is too large to keep, or is a choice that comes up again
// within itself, as that between [] and [_|_] does in a list of no fixed length.
func (s *Shape) unwieldy() bool {
	return len(s.Cases) > maxCases || s.size() > maxSize || s.Options() > 1 && slices.ContainsFunc(s.Cases, func(c Case) bool {
		return len(c.Args) > 0 && (s.Other || slices.ContainsFunc(c.Args, func(arg *Shape) bool { return arg.offers(c) }))
	})
}

// offers reports whether some choice within s has the constructor of c.
func (s *Shape) offers(c Case) bool {
	if s.Options() > 1 && s.find(c.Symbol, len(c.Args)) >= 0 {
		return true
	}
	return slices.ContainsFunc(s.Cases, func(inner Case) bool {
		return slices.ContainsFunc(inner.Args, func(arg *Shape) bool { return arg.offers(c) })
	})
}

func (s *Shape) size() int {
	n := 1
	for _, c := range s.Cases {
		for _, arg := range c.Args {
			n += arg.size()
		}
	}
	return n
}

// Bounded reports whether no part of s has been given up on.
func (s *Shape) Bounded() bool {
	return s != Any && (s == nil || !slices.ContainsFunc(s.Cases, func(c Case) bool {
		return slices.ContainsFunc(c.Args, func(arg *Shape) bool { return !arg.Bounded() })
	}))
}

package types

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// The limits of widening. A type that it cannot bring within them becomes any term.
const (
	maxNesting   = 24 // of a functor within itself, or of the cells of a list, however deep the text has it
	listNesting  = 5  // of lists within lists
	maxFolds     = 50
	maxParts     = 400
	maxConstants = 48 // of a part that has nothing else
)

// Note looks at a term of the program's text. Widening leaves alone what is nested no deeper than in
// those, so that A/B/C and [Place, Ticket] stay records, each field with its own type.
func (s *Store) Note(t term.Term) { s.note(t, map[*Symbol]int{}) }

func (s *Store) note(t term.Term, above map[*Symbol]int) {
	items, tail := term.Items(t)
	if len(items) > 0 {
		s.cons.nesting = max(s.cons.nesting, min(len(items), maxNesting))
		for _, item := range append(items, tail) {
			s.note(item, above)
		}
	} else if c, ok := t.(*term.Compound); ok {
		f := s.SymbolOf(c)
		above[f]++
		f.nesting = max(f.nesting, min(above[f], maxNesting))
		for _, arg := range c.All() {
			s.note(arg, above)
		}
		above[f]--
	}
}

// Widen returns a type that includes t, from a finite range. It folds a part back onto a
// type above it when the two look like levels of one recursion.
func (s *Store) Widen(t *Type) *Type {
	if t.Cases == nil {
		return t
	}
	if s.widened[t] == nil {
		s.widened[t] = s.widen(t)
	}
	return s.widened[t]
}

func (s *Store) widen(t *Type) *Type {
	for range maxFolds {
		parts := t.Parts()
		if len(parts) > maxParts {
			break
		}
		s.Work += len(parts) / 2
		if at := slices.IndexFunc(parts, (*Type).isLongEnumeration); at >= 0 {
			t = s.substitute(t, parts[at], s.Any)
			continue
		}
		var levels []*Type
		for _, part := range slices.Backward(parts) {
			if levels == nil && s.widened[part] != part {
				levels = s.levels(part)
			}
		}
		if levels == nil {
			for _, part := range parts {
				s.widened[part] = part
			}
			return t
		}
		t = s.substitute(t, levels[0], s.fold(levels))
	}
	return s.Any
}

func (t *Type) isLongEnumeration() bool {
	return len(t.Cases) > maxConstants && t.Number == NoNumber && !slices.ContainsFunc(t.Cases, func(c Case) bool { return len(c.Args) > 0 })
}

// levels returns t and the parts that are to be folded onto it, or nil if there are none.
func (s *Store) levels(t *Type) []*Type {
	for _, c := range t.Cases {
		var levels []*Type
		switch {
		case len(c.Args) == 0:
		case c.Symbol == s.cons:
			levels = s.listLevels(t)
		default:
			levels = partsWith(t, c.Symbol)
			if depth(t, c.Symbol, map[*Type]int{}) <= c.Symbol.nesting+1 {
				levels = slices.DeleteFunc(levels, func(part *Type) bool { return !t.isChoice() || !part.isChoice() })
			}
		}
		s.Work += len(c.Args)
		if len(levels) > 1 {
			return levels
		}
	}
	return nil
}

func (t *Type) isChoice() bool { return len(t.Cases) > 1 || t.Number != NoNumber }

func partsWith(t *Type, f *Symbol) []*Type {
	return slices.DeleteFunc(t.Parts(), func(part *Type) bool { return part.With(f) == nil })
}

// listLevels folds the tails of a list whose length varies, or is greater than any in the text.
func (s *Store) listLevels(t *Type) []*Type {
	var tails []*Type
	for tail := t; tail.With(s.cons) != nil && !slices.Contains(tails, tail); tail = tail.With(s.cons)[0].Args[1] {
		tails = append(tails, tail)
	}
	switch {
	case len(tails) > 1 && t.With(s.end) != nil, len(tails) > s.cons.nesting+2:
		return tails
	case depth(t, s.cons, map[*Type]int{}) > listNesting:
		return partsWith(t, s.cons)
	}
	return nil
}

// depth returns the most types with a symbol on a path from t that has no cycle. The tails of a list count as one.
func depth(t *Type, f *Symbol, known map[*Type]int) int {
	if t.Cases == nil {
		return 0
	}
	if n, seen := known[t]; seen {
		return n
	}
	known[t] = 0
	deepest := 0
	for _, c := range t.Cases {
		for i, arg := range c.Args {
			n := depth(arg, f, known)
			if c.Symbol == f && (f.functor.Name != term.Cons || i == 0) {
				n++
			}
			deepest = max(deepest, n)
		}
	}
	known[t] = deepest
	return deepest
}

// fold returns one recursive type that includes all the levels. Whatever stands
// where one of them does is drawn in too.
func (s *Store) fold(levels []*Type) *Type {
	for members := asSet(slices.Clone(levels)); ; {
		root, drawn := new(Type), slices.Clone(members)
		u := union{Store: s, drafts: map[string]*Type{}}
		u.divert = func(set []*Type) *Type {
			if !slices.ContainsFunc(set, func(t *Type) bool { return slices.Contains(levels, t) }) {
				return nil
			}
			drawn = append(drawn, set...)
			return root
		}
		u.fill(root, members)
		drawn = asSet(drawn)
		if len(drawn) == len(members) {
			return s.store(root)
		}
		members = drawn
	}
}

// rebuild returns t with each part replaced as replace says, or if that gives nil, rebuilt in turn.
func (s *Store) rebuild(t *Type, replace func(*Type) *Type) *Type {
	drafts := map[*Type]*Type{}
	var draft func(t *Type) *Type
	draft = func(t *Type) *Type {
		if other := replace(t); other != nil {
			return other
		}
		if t.Cases == nil {
			return t
		}
		if drafts[t] == nil {
			copied := &Type{Number: t.Number, Cases: slices.Clone(t.Cases)}
			drafts[t] = copied
			s.Work += 2
			for i, c := range t.Cases {
				copied.Cases[i].Args = make([]*Type, len(c.Args))
				for j, arg := range c.Args {
					copied.Cases[i].Args[j] = draft(arg)
				}
			}
		}
		return drafts[t]
	}
	return s.store(draft(t))
}

// WithoutConstants returns t with any term in the place of each part that has neither a number nor a list in it.
func (s *Store) WithoutConstants(t *Type) *Type {
	matters := func(part *Type) bool { return part.Number != NoNumber || part.With(s.end) != nil }
	return s.rebuild(t, func(part *Type) *Type {
		if slices.ContainsFunc(part.Parts(), matters) {
			return nil
		}
		return s.Any
	})
}

// WithoutLengths returns t with a list of any length in the place of each list that must have some first elements.
func (s *Store) WithoutLengths(t *Type) *Type {
	for range maxFolds {
		parts := t.Parts()
		at := slices.IndexFunc(parts, s.isNonEmptyList)
		if at < 0 {
			break
		}
		t = s.substitute(t, parts[at], parts[at].Cases[0].Args[1])
	}
	return t
}

func (s *Store) isNonEmptyList(t *Type) bool {
	if len(t.Cases) != 1 || t.Cases[0].Symbol != s.cons {
		return false
	}
	tail := t.Cases[0].Args[1]
	return tail != s.Any && tail != t && s.Within(t, tail)
}

func (s *Store) substitute(t, old, by *Type) *Type {
	return s.rebuild(t, func(part *Type) *Type {
		if part == old {
			return by
		}
		return nil
	})
}

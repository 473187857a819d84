package types

import (
	"cmp"
	"slices"
)

// maxDrafts bounds the nodes that one union makes. Past it, the rest is any term.
const maxDrafts = 500

// Within reports whether a is included in b.
func (s *Store) Within(a, b *Type) bool {
	s.assumed = s.assumed[:0]
	return s.within(a, b)
}

func (s *Store) within(a, b *Type) bool {
	switch {
	case a == b || b == s.Any:
		return true
	case a == s.Any || a.Number > b.Number:
		return false
	case a.Cases == nil:
		return true
	}
	if known, ok := s.included[pair{a, b}]; ok {
		return known
	}
	s.Work += 1 + len(a.Cases)/8
	mark := len(s.assumed)
	s.included[pair{a, b}], s.assumed = true, append(s.assumed, pair{a, b})
	if !slices.ContainsFunc(a.Cases, func(c Case) bool { return s.cover(c, b.With(c.Symbol)) < 0 }) {
		return true
	}
	for _, p := range s.assumed[mark:] {
		delete(s.included, p)
	}
	s.included[pair{a, b}], s.assumed = false, s.assumed[:mark]
	return false
}

// Cover returns the index of a case of t that includes c, or -1.
func (s *Store) Cover(c Case, t *Type) int {
	s.assumed = s.assumed[:0]
	return s.cover(c, t.Cases)
}

func (s *Store) cover(c Case, among []Case) int {
	return slices.IndexFunc(among, func(d Case) bool { return c.Symbol == d.Symbol && slices.EqualFunc(c.Args, d.Args, s.within) })
}

// Meet returns the intersection.
func (s *Store) Meet(a, b *Type) *Type {
	drafts := map[pair]*Type{}
	var order []pair
	var product func(a, b *Type) *Type
	product = func(a, b *Type) *Type {
		switch {
		case s.Within(a, b):
			return a
		case s.Within(b, a):
			return b
		}
		if t := cmp.Or(s.meets[pair{a, b}], drafts[pair{a, b}]); t != nil {
			return t
		}
		t := &Type{Number: min(a.Number, b.Number)}
		drafts[pair{a, b}], order = t, append(order, pair{a, b})
		s.Work += 4
		for _, c := range a.Cases {
			for _, d := range b.With(c.Symbol) {
				both := Case{c.Symbol, make([]*Type, len(c.Args))}
				for i := range both.Args {
					both.Args[i] = product(c.Args[i], d.Args[i])
				}
				t.Cases = append(t.Cases, both)
			}
		}
		return t
	}
	root := product(a, b)
	if root.id != 0 {
		return root
	}
	var all []*Type
	for _, p := range order {
		all = append(all, drafts[p])
	}
	s.dropEmptyCases(all)
	s.meets[pair{a, b}] = s.store(root)
	return root.stored
}

// dropEmptyCases removes from some drafts the cases that have no finite term.
func (s *Store) dropEmptyCases(drafts []*Type) {
	inhabited := map[*Type]bool{}
	isEmpty := func(c Case) bool {
		return slices.ContainsFunc(c.Args, func(t *Type) bool { return t == s.Empty || t.id == 0 && !inhabited[t] })
	}
	for news := true; news; {
		news = false
		for _, t := range slices.Backward(drafts) {
			if !inhabited[t] && (t.Number != NoNumber || slices.ContainsFunc(t.Cases, func(c Case) bool { return !isEmpty(c) })) {
				inhabited[t], news = true, true
			}
		}
	}
	for _, t := range drafts {
		t.Cases = slices.DeleteFunc(t.Cases, isEmpty)
	}
}

// Join returns a type that includes a and b. Cases of one symbol are merged, unless they are variants.
func (s *Store) Join(a, b *Type) *Type {
	switch {
	case s.Within(b, a):
		return a
	case s.Within(a, b):
		return b
	case s.joins[pair{a, b}] == nil:
		u := union{Store: s, drafts: map[string]*Type{}}
		s.joins[pair{a, b}] = s.store(u.of([]*Type{a, b}))
	}
	return s.joins[pair{a, b}]
}

// A union is the subset construction: it makes a draft for each set of types that it meets.
type union struct {
	*Store
	drafts map[string]*Type
	// divert, if it is set, may answer for a set.
	divert func(set []*Type) *Type
}

func asSet(ts []*Type) []*Type {
	slices.SortFunc(ts, func(a, b *Type) int { return a.id - b.id })
	return slices.Compact(ts)
}

func (u *union) of(set []*Type) *Type {
	set = asSet(set)
	if set[0] == u.Any || len(u.drafts) > maxDrafts {
		return u.Any
	}
	if u.divert != nil {
		if t := u.divert(set); t != nil {
			return t
		}
	} else if at := slices.IndexFunc(set, func(t *Type) bool { return u.includesAll(t, set) }); at >= 0 {
		return set[at]
	}
	var key []byte
	for _, t := range set {
		key = t.AppendKey(key)
	}
	if u.drafts[string(key)] == nil {
		u.drafts[string(key)] = new(Type)
		u.fill(u.drafts[string(key)], set)
	}
	return u.drafts[string(key)]
}

func (s *Store) includesAll(t *Type, set []*Type) bool {
	return !slices.ContainsFunc(set, func(other *Type) bool { return !s.Within(other, t) })
}

// fill gives a draft the numbers and the cases of a set.
func (u *union) fill(draft *Type, set []*Type) {
	var all []Case
	for _, t := range set {
		draft.Number, all = max(draft.Number, t.Number), append(all, t.Cases...)
	}
	u.Work += 4 + len(all)/4
	slices.SortStableFunc(all, u.compare)
	for len(all) > 0 {
		alike := 1
		for alike < len(all) && u.compare(all[0], all[alike]) == 0 {
			alike++
		}
		merged := Case{all[0].Symbol, make([]*Type, len(all[0].Args))}
		for i := range merged.Args {
			args := make([]*Type, alike)
			for j := range args {
				args[j] = all[j].Args[i]
			}
			merged.Args[i] = u.of(args)
		}
		draft.Cases, all = append(draft.Cases, merged), all[alike:]
	}
}

// compare orders cases, and returns 0 for those that are to be merged.
func (s *Store) compare(c, d Case) int {
	if c.Symbol != d.Symbol || !s.Variants || c.Symbol == s.cons || len(c.Args) < 2 {
		return c.Symbol.id - d.Symbol.id
	}
	return slices.CompareFunc(c.Args, d.Args, func(a, b *Type) int { return s.sort(a) - s.sort(b) })
}

// sort tells numbers and lists from other types.
func (s *Store) sort(t *Type) int {
	switch {
	case t.IsNumeric():
		return 1
	case t.Number == NoNumber && t.Cases != nil && len(t.With(s.end))+len(t.With(s.cons)) == len(t.Cases):
		return 2
	}
	return 0
}

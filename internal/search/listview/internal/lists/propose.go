package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
)

// A Proposal is a weight that a sweep sums over a list.
type Proposal struct {
	List      term.Term
	Weight    *Weight
	Parameter term.Term // the value for which it does, or nil
}

// Proposals returns the weights that the sweeps of c sum. One for a list that a sweep has made of
// another, and that no anchor owns, is proposed for that other too.
func (c *Case) Proposals() (proposals []Proposal) {
	for link := range c.Facts {
		tr := c.note(link).sweep
		if tr == nil {
			proposals = append(proposals, c.matched(link)...)
			continue
		}
		for _, arg := range tr.having(walked) {
			if slices.ContainsFunc(tr.counters, func(n counter) bool { return n.stride != nil }) {
				proposals = append(proposals, Proposal{List: c.Arg(link, arg), Weight: c.t.Length()})
			}
			for _, shares := range tr.shares(arg) {
				proposals = c.propose(proposals, link, arg, shares)
			}
		}
	}
	direct := len(proposals)
	for _, p := range proposals[:direct] {
		if p.Parameter == nil && p.Weight != c.t.Length() && c.Owner(p.List) < 0 {
			proposals = c.pullBack(proposals, p)
		}
	}
	return proposals
}

// matched returns a count for each pattern in the result of a mixer, if there are several.
// Only a count can tell that they come from different cells.
func (c *Case) matched(link int) (proposals []Proposal) {
	m := c.note(link).mixer
	if m == nil {
		return nil
	}
	patterns, _ := term.Items(c.Arg(link, m.result()))
	if len(patterns) < 2 {
		return nil
	}
	for _, x := range without(patterns, terms.IsVar) {
		proposals = append(proposals, Proposal{List: c.Arg(link, m.lists[0]), Weight: c.t.Count(x, nil)})
	}
	return proposals
}

// Sought returns a count for each pattern that c looks for in a list, and leaves as it is.
func (c *Case) Sought() (proposals []Proposal) {
	for _, seam := range c.sought {
		if x, _, _ := uncons(c.Arg(seam, 2)); !terms.IsVar(x) {
			proposals = append(proposals, Proposal{List: c.Arg(seam, 3), Weight: c.t.Count(x, nil)})
		}
	}
	return proposals
}

// A portion is a share by one step of a sweep, whose parameters are not yet settled.
type portion struct {
	Share
	step     pass
	negative bool
}

// shares returns, for each weight that a sweep sums over one of its lists, its parts.
func (tr *traversal) shares(list int) (weights [][]portion) {
	steps := tr.steps()
	one := func(p pass) portion {
		return portion{Share: Share{Element: p.element(list), Amount: term.Int(1), Conditions: tr.tests(p, nil)}, step: p}
	}
	for _, c := range tr.counters {
		if !c.linear || c.stride != nil {
			continue
		}
		var counts [][]portion
		var amounts []term.Term
		for _, p := range steps {
			e, _ := tr.increment(p, c.arg)
			for _, v := range e.Terms {
				if field := term.Var(v.Var); draft.Mentions(field, p.element(list)) {
					weights = append(weights, []portion{one(p).summing(field, false)}, []portion{one(p).summing(field, true)})
				}
			}
			if e.Const.IsZero() {
				continue
			}
			if indexOf(amounts, e.Const.Term()) < 0 {
				amounts, counts = append(amounts, e.Const.Term()), append(counts, nil)
			}
			at := indexOf(amounts, e.Const.Term())
			counts[at] = append(counts[at], one(p))
		}
		weights = append(weights, counts...)
	}
	for _, kept := range tr.having(filtered) {
		var count []portion
		for _, p := range steps {
			if p.element(kept) != nil {
				count = append(count, one(p))
			}
		}
		weights = append(weights, count)
	}
	return weights
}

// summing turns a count into the sum of a field where that has one sign. So every
// total bounds the weight of each cell.
func (p portion) summing(field term.Term, negative bool) portion {
	sign := atMost(term.Int(0), field)
	if negative {
		sign = Less(field, term.Int(0))
	}
	p.Amount, p.negative = field, negative
	p.Conditions = append(without(p.Conditions, func(l term.Term) bool { return term.Equal(l, integer(field)) }), integer(field), sign)
	return p
}

// propose adds the weight with some parts, if they are flat and depend on at most one parameter of the sweep.
func (c *Case) propose(proposals []Proposal, link, arg int, parts []portion) []Proposal {
	tr := c.note(link).sweep
	parameters, used := tr.parameters(), -1
	shares := make([]Share, len(parts))
	for n, part := range parts {
		own := make(term.Subst, term.Span(tr.atom))
		own.Match(tr.atom, term.New(tr.atom.(*term.Compound).Name(), part.step.head...))
		shares[n] = part.Share
		for i, v := range parameters {
			value := own.Apply(v)
			if _, free := value.(term.Var); free && !draft.Mentions(value, part.terms()...) {
				continue
			}
			if used >= 0 && used != i {
				return proposals
			}
			used, shares[n].Parameter = i, value
		}
		if slices.ContainsFunc(part.Conditions, c.t.Deep) {
			return proposals
		}
	}
	p := Proposal{List: c.Arg(link, arg), Weight: c.t.Weight(parts[0].negative, shares...)}
	if used >= 0 {
		actual := make(term.Subst, term.Span(tr.atom))
		actual.Match(tr.atom, c.Facts[link])
		p.Parameter = actual.Apply(parameters[used])
	}
	if p.Weight == nil {
		return proposals
	}
	return append(proposals, p)
}

// pullBack proposes a weight for the lists of which sweeps have made its own.
func (c *Case) pullBack(proposals []Proposal, p Proposal) []Proposal {
	for link := range c.Facts {
		tr := c.note(link).sweep
		for _, made := range c.linked(link) {
			if tr == nil || !term.Equal(c.Arg(link, made), p.List) {
				continue
			}
			for _, from := range tr.having(walked) {
				if parts := tr.through(p.Weight, from, made); from != made && parts != nil {
					proposals = c.propose(proposals, link, from, parts)
				}
			}
		}
	}
	return proposals
}

// through returns the parts of the weight that an element of one list gets from what the sweep makes of it in another.
func (tr *traversal) through(w *Weight, from, made int) (parts []portion) {
	for _, p := range tr.steps() {
		for _, s := range w.Shares {
			var u term.Unifier
			apart := func(t term.Term) term.Term { return u.Apply(term.Shift(t, tr.span)) }
			if p.element(made) == nil || !u.Unify(p.element(made), apart(s.Element)) {
				continue
			}
			share := Share{Element: u.Apply(p.element(from)), Amount: apart(s.Amount)}
			share.Conditions = append(mapTerms(tr.tests(p, nil), u.Apply), mapTerms(s.Conditions, apart)...)
			if s.Amount != term.Int(1) && (parts != nil || !draft.Mentions(share.Amount, share.Element)) {
				return nil
			}
			parts = append(parts, portion{share, pass{head: mapTerms(p.head, u.Apply)}, w.Negative})
		}
	}
	return parts
}

// A Field is a variable in the most general pattern that has a place for it.
type Field struct{ Pattern, Value term.Term }

// FieldOf returns the field in which a variable stands in an element. The same place always gives the same terms.
func FieldOf(v, element term.Term) Field {
	renamed, _ := term.Renumber(pathTo(v, element, draft.Beyond(element)), v)
	return Field{renamed[0], renamed[1]}
}

// pathTo returns t with a new variable for each part that does not have v.
func pathTo(v, t term.Term, fresh *draft.Vars) term.Term {
	if !draft.Mentions(v, t) {
		return fresh.New()
	}
	if terms.IsVar(t) {
		return t
	}
	return term.New(terms.Functor(t).Name, mapTerms(term.Args(t), func(arg term.Term) term.Term { return pathTo(v, arg, fresh) })...)
}

// Is reports whether two fields are the same.
func (f Field) Is(g Field) bool { return f.Value == g.Value && term.Equal(f.Pattern, g.Pattern) }

// In returns what an element has in the field, or nil if it is not known to have that.
func (f Field) In(element term.Term) term.Term {
	s := make(term.Subst, term.Span(f.Pattern))
	if !s.Match(f.Pattern, element) {
		return nil
	}
	return s.Apply(f.Value)
}

// Sums returns the weights that add up to the sum of a field.
func (t *Theory) Sums(f Field) []*Weight {
	whole := portion{Share: Share{Element: f.Pattern}}
	return []*Weight{t.Weight(false, whole.summing(f.Value, false).Share), t.Weight(true, whole.summing(f.Value, true).Share)}
}

// Above returns the weight that counts the elements whose field is above its parameter.
func (t *Theory) Above(f Field) *Weight {
	bound := draft.Beyond(f.Pattern).New()
	return t.Weight(false, Share{f.Pattern, term.Int(1), bound, all(integer(f.Value), integer(bound), Less(bound, f.Value))})
}

// Stepped returns the fields that are one more or one less in a cell than in another at the same position.
func (c *Case) Stepped(before, after int) (fields []Field) {
	if !term.Equal(c.Arg(before, 1), c.Arg(after, 1)) {
		return nil
	}
	for _, v := range terms.Variables(c.Arg(before, 2)) {
		f := FieldOf(v, c.Arg(before, 2))
		now := f.In(c.Arg(after, 2))
		if now != nil && now != v && (c.Entails(same(now, plus(v, term.Int(1)))) || c.Entails(same(v, plus(now, term.Int(1))))) {
			fields = append(fields, f)
		}
	}
	return fields
}

// ComparedWith returns a variable, and those that the known facts compare with it.
func (c *Case) ComparedWith(v term.Term) []term.Term {
	return terms.Variables(append(all(v), without(c.At(c.Known()), func(fact term.Term) bool { return !draft.Mentions(v, fact) })...)...)
}

package listview

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A ban is a conjunct of an invariant on its way to being a sentence: no true atom of a facet matches
// the patterns and passes the tests. A pattern may hold choices, of the form oneOf(Among, Others).
type ban struct {
	*facet
	args, tests []term.Term
	anyOrder    bool // it is about two elements, whichever comes first
}

const oneOf term.Atom = "$one_of"

func choiceOf(among, others []term.Term) term.Term {
	return term.New(oneOf, term.List(among...), term.List(others...))
}

// options returns those of a choice. Any other pattern is its only option.
func options(pattern term.Term) (among, others []term.Term) {
	c, ok := term.As(pattern, oneOf, 2)
	if !ok {
		return []term.Term{pattern}, []term.Term{numeric.Other}
	}
	among, _ = term.Items(c.Arg(0))
	others, _ = term.Items(c.Arg(1))
	return among, others
}

// bans returns the conjuncts about facets, as few as will say the same.
func (v *view) bans(conjuncts []numeric.Conjunct) (bans []ban) {
	for _, c := range conjuncts {
		if f := v.facetOf(c.Atom); f != nil {
			bans = v.merged(bans, v.banOf(f, c))
		}
	}
	for i := len(bans) - 1; i >= 0; i-- {
		if v.implied(bans[i], slices.Concat(bans[:i], bans[i+1:])) {
			bans = slices.Delete(bans, i, i+1)
		}
	}
	return bans
}

func (v *view) facetOf(atom term.Term) *facet {
	at := slices.IndexFunc(v.facets, func(f *facet) bool { return f.predicate == terms.Functor(atom) })
	if at < 0 {
		return nil
	}
	return v.facets[at]
}

// banOf puts the choices of a conjunct into its patterns, and likewise each equation for a field.
func (v *view) banOf(f *facet, c numeric.Conjunct) ban {
	b := ban{facet: f, args: term.Args(c.Atom), tests: c.Tests, anyOrder: !v.ordered}
	replace := func(x, by term.Term) {
		for _, ts := range []*[]term.Term{&b.args, &b.tests} {
			*ts, _ = term.Items(term.Map(term.List(*ts...), func(y term.Var) term.Term {
				if y == x {
					return by
				}
				return y
			}))
		}
	}
	for _, choice := range c.Choices {
		if !draft.Mentions(choice.Var, c.Tests...) {
			replace(choice.Var, choiceOf(choice.Among, choice.Others))
		}
	}
	isField := func(x term.Term) bool {
		at := slices.Index(b.args, x)
		return terms.IsVar(x) && (at < 0 || f.parts[at].kind == elementPart)
	}
	for i := 0; i < len(b.tests); i++ {
		eq, ok := term.As(b.tests[i], transform.SameValue, 2)
		for side := 1; ok && side >= 0; side-- {
			if x, other := eq.Arg(side), eq.Arg(1-side); isField(x) && term.Args(other) == nil {
				b.tests = slices.Delete(slices.Clone(b.tests), i, i+1)
				replace(x, other)
				i, ok = i-1, false
			}
		}
	}
	return b
}

// mirrored exchanges the two elements of a ban, if they are of one list.
func (b ban) mirrored() ban {
	if len(b.lists) != 2 || b.lists[0] != b.lists[1] {
		return b
	}
	old := b.args
	b.args = slices.Clone(old)
	for i, p := range b.parts {
		if p.kind != globalPart && p.index >= 0 {
			p.index = 1 - p.index
			b.args[i] = old[slices.Index(b.parts, p)]
		}
	}
	return b
}

func (b ban) whole() term.Term { return term.List(term.List(b.args...), term.List(b.tests...)) }

// merged adds a ban to some others. It makes one of two that differ only in one choice, one bound, or the order of their elements.
func (v *view) merged(bans []ban, b ban) []ban {
	for i, a := range bans {
		if a.facet != b.facet {
			continue
		}
		both, ok := union(a, b)
		ok = ok && a.anyOrder == b.anyOrder
		if !ok {
			both, ok = union(a, b.mirrored())
			if ok && !(a.anyOrder && b.anyOrder) {
				ok, both.anyOrder = term.Equal(both.whole(), a.whole()) && term.Size(a.whole()) == term.Size(b.whole()), true
			}
		}
		if !ok {
			both, ok = eitherSide(a, b)
		}
		if ok {
			rest := v.merged(slices.Concat(bans[:i], bans[i+1:]), both)
			if last := len(rest) - 1; last == len(bans)-1 { // it keeps its place
				rest = slices.Insert(rest[:last], i, rest[last])
			}
			return rest
		}
	}
	return append(bans, b)
}

// eitherSide returns the ban on X =\= Y, if two differ only in that one has X < Y and the other Y < X.
func eitherSide(a, b ban) (ban, bool) {
	canonical := func(b ban) string {
		whole, _ := term.Renumber(b.whole())
		return terms.Key(whole...)
	}
	for i, test := range a.tests {
		less, ok := term.As(test, "<", 2)
		if !ok || a.anyOrder != b.anyOrder {
			continue
		}
		both := a
		both.tests = slices.Clone(a.tests)
		both.tests[i] = term.New("<", less.Arg(1), less.Arg(0))
		if canonical(both) == canonical(b) {
			x, y := less.Arg(0), less.Arg(1)
			if term.Span(x) < term.Span(y) { // as package numeric writes it, so that a sentence is not said twice
				x, y = y, x
			}
			both.tests[i] = term.New(`=\=`, x, y)
			return both, true
		}
	}
	return a, false
}

// union returns the ban that says what two do, if they differ in at most one place, where neither has a variable that matters.
func union(a, b ban) (ban, bool) {
	whole, other := a.whole(), b.whole()
	apart := func(t term.Term) term.Term { return term.Shift(t, term.Span(whole)) }
	pairs, differences := map[term.Term]term.Term{}, 0
	idle := func(t, within term.Term) bool {
		return !slices.ContainsFunc(terms.Variables(t), func(x term.Term) bool { return occurrences(x, within) > 1 })
	}
	var join func(x, y term.Term) term.Term
	join = func(x, y term.Term) term.Term {
		switch p := terms.Functor(x); {
		case terms.IsVar(x) && terms.IsVar(y) && (pairs[x] == nil && pairs[apart(y)] == nil || pairs[x] == y):
			pairs[x], pairs[apart(y)] = y, x
			return x
		case terms.IsVar(x) || terms.IsVar(y) || p != terms.Functor(y) && !(idle(x, whole) && idle(y, other)):
			differences += 2
			return x
		case p == terms.Functor(y) && p.Arity > 0 && p.Name != oneOf:
			args := term.Args(x)
			for i, arg := range term.Args(y) {
				args[i] = join(args[i], arg)
			}
			return term.New(p.Name, args...)
		case term.Equal(blank(x), blank(y)):
			return x
		}
		differences++
		among, others := options(x)
		more, _ := options(apart(y))
		for _, option := range more {
			alike := func(t term.Term) bool { return term.Equal(blank(t), blank(option)) }
			others = slices.DeleteFunc(others, alike)
			if !slices.ContainsFunc(among, alike) {
				among = append(among, option)
			}
		}
		return choiceOf(among, others)
	}
	args := make([]term.Term, len(a.args))
	for i := range args {
		args[i] = join(a.args[i], b.args[i])
	}
	inArgs := differences
	if len(a.tests) != len(b.tests) {
		return a, false
	}
	join(term.List(a.tests...), term.List(b.tests...))
	a.args = args
	return a, differences <= 1 && differences == inArgs
}

// blank returns t with all its variables alike.
func blank(t term.Term) term.Term {
	return term.Map(t, func(term.Var) term.Term { return term.Var(0) })
}

func occurrences(x, t term.Term) (n int) {
	for v := range term.Vars(t) {
		if v == x {
			n++
		}
	}
	return n
}

// implied reports whether a ban follows from some others, and from counts being natural numbers.
func (v *view) implied(b ban, others []ban) bool {
	args := new(draft.Vars).Many(len(b.args))
	var facts []term.Term
	for i, p := range b.parts {
		if p.kind == totalPart && !p.weight.Negative {
			facts = append(facts, term.New(transform.Integer, args[i]), term.New(transform.AtMost, term.Int(0), args[i]))
		}
	}
	for _, other := range others {
		if other.facet != b.facet || b.anyOrder && !other.anyOrder {
			continue
		}
		facts = append(facts, transform.Negate(v.formula(other, args)))
		if other.anyOrder {
			facts = append(facts, transform.Negate(v.formula(other.mirrored(), args)))
		}
	}
	broken := v.formula(b, args)
	return broken != transform.False && v.Valid(transform.False, append(facts, broken)...)
}

// formula returns an atom that is true of the arguments that a ban rules out, or false if it cannot be stated.
func (v *view) formula(b ban, args []term.Term) term.Term {
	apart := func(t term.Term) term.Term { return term.Shift(t, len(args)) }
	fresh := draft.Beyond(append(slices.Clone(args), apart(b.whole()))...)
	var body []term.Term
	var open func(pattern term.Term) term.Term
	open = func(pattern term.Term) term.Term {
		if terms.Functor(pattern).Name != oneOf {
			parts := term.Args(pattern)
			if parts == nil {
				return pattern
			}
			for i := range parts {
				parts[i] = open(parts[i])
			}
			return term.New(terms.Functor(pattern).Name, parts...)
		}
		x := fresh.New()
		among, others := options(pattern)
		if slices.Contains(among, term.Term(numeric.Other)) {
			body = append(body, transform.Negate(v.among(x, others)))
		} else {
			body = append(body, v.among(x, among))
		}
		return x
	}
	equation := term.New("=", term.List(args...), open(apart(term.List(b.args...))))
	for _, test := range b.tests {
		literal, ok := given(apart(test))
		if !ok {
			return transform.False
		}
		for _, x := range terms.Variables(literal) {
			body = append(body, term.New(v.numbers, x))
		}
		body = append(body, literal)
	}
	return v.Name("banned", args, append(body, equation))
}

func (v *view) among(x term.Term, options []term.Term) term.Term {
	var bodies [][]term.Term
	for _, option := range options {
		if option == numeric.Number {
			bodies = append(bodies, []term.Term{term.New(transform.Rational, x)})
		} else {
			bodies = append(bodies, []term.Term{term.New("=", x, option)})
		}
	}
	return v.Name("among", []term.Term{x}, bodies...)
}

// given returns a test as the kernel's literal, if it is linear.
func given(test term.Term) (term.Term, bool) {
	a, b := term.Args(test)[0], term.Args(test)[1]
	reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), true }}
	_, ok := reader.Expr(term.New("-", a, b))
	switch terms.Functor(test).Name {
	case "<":
		return transform.Negate(term.New(transform.AtMost, b, a)), ok
	case `=\=`:
		return transform.Negate(term.New(transform.SameValue, a, b)), ok
	}
	return test, ok
}

// matters reports whether a ban asks anything of one of its arguments.
func (v *view) matters(b ban, arg int) bool {
	pattern, whole := b.args[arg], b.whole()
	switch p := b.parts[arg]; {
	case slices.ContainsFunc(terms.Variables(pattern), func(x term.Term) bool { return occurrences(x, whole) > 1 }):
		return true
	case p.kind == elementPart:
		return slices.ContainsFunc(v.kinds[b.lists[p.index]], func(kind *lists.Weight) bool {
			return !make(term.Subst, term.Span(pattern)).Match(pattern, kind.Shares[0].Element)
		})
	case p.kind == globalPart:
		return slices.ContainsFunc(v.samples, func(s state) bool {
			return !make(term.Subst, term.Span(pattern)).Match(pattern, s.Apply(v.globals[p.index]))
		})
	}
	return !terms.IsVar(pattern)
}

// mentions reports whether a ban asks anything of an element, its position or its totals.
func (v *view) mentions(b ban, element int) bool {
	for i, p := range b.parts {
		if p.kind != globalPart && p.index == element && v.matters(b, i) {
			return true
		}
	}
	return false
}

// needsCompany reports whether a ban is broken in some sample that lacks an element which it does not mention.
func (v *view) needsCompany(b ban) bool {
	var mentioned, from []int
	for n, list := range b.lists {
		if v.mentions(b, n) {
			mentioned, from = append(mentioned, n), append(from, list)
		}
	}
	if len(from) == len(b.lists) {
		return false
	}
	for _, s := range v.samples[:min(len(v.samples), smallSamples)] {
		totals := map[total]term.Term{}
		for _, some := range v.choices(s, from) {
			chosen, values := make([]choice, len(b.lists)), make(term.Subst, term.Span(b.whole()))
			for k, n := range mentioned {
				chosen[n] = some[k]
			}
			broken := true
			for i, p := range b.parts {
				if p.kind == globalPart || p.index < 0 || slices.Contains(mentioned, p.index) {
					broken = broken && fits(b.args[i], v.valueOf(p, s, chosen, totals), values)
				}
			}
			v.Spend(100 * len(b.parts))
			if broken && passes(b.tests, values) {
				return true
			}
		}
	}
	return false
}

// fits is [term.Subst.Match] for a pattern with choices.
func fits(pattern, value term.Term, values term.Subst) bool {
	if terms.Functor(pattern).Name == oneOf {
		among, others := options(pattern)
		is := func(option term.Term) bool {
			return option == numeric.Number && term.Exact(value) != nil || slices.Clone(values).Match(option, value)
		}
		return slices.ContainsFunc(among, is) || slices.Contains(among, term.Term(numeric.Other)) && !slices.ContainsFunc(others, is)
	}
	if term.Args(pattern) == nil || terms.Functor(pattern) != terms.Functor(value) {
		return values.Match(pattern, value)
	}
	return slices.EqualFunc(term.Args(pattern), term.Args(value), func(p, v term.Term) bool { return fits(p, v, values) })
}

// passes reports whether some values pass every test. One that is not linear is taken to pass.
func passes(tests []term.Term, values term.Subst) bool {
	return !slices.ContainsFunc(tests, func(test term.Term) bool {
		literal, linear := given(values.Apply(test))
		truth, _ := transform.Evaluate(literal)
		return linear && !truth
	})
}

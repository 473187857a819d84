package optimize

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/verbatim"
)

const (
	maxConjunction = 6  // atoms in a definition
	maxGrouped     = 64 // atoms in a body that is searched for conjunctions
)

// abstract turns the body of each leaf into calls.
func (p *plan) abstract(tree *node, parent *definition) {
	var given []value
	if parent != nil {
		given = p.given[parent.key]
	}
	for _, n := range tree.leaves() {
		if p.upkeep.Spend(size(n.Clause)) != nil {
			return
		}
		a := abstraction{p, n.Body, occurrences(terms.Atoms(n.Clause)...), parent, entering(n.Head, given)}
		for _, places := range a.group() {
			if len(n.Body) > maxAtoms {
				n.calls = append(n.calls, a.plain(places[0])...)
			} else {
				n.calls = append(n.calls, a.cover(places)...)
			}
		}
		p.planned += term.Size(n.Head)
		for _, c := range n.calls {
			p.planned += term.Size(term.New("call", c.args...))
		}
		if len(n.calls) == len(n.Body) { // nothing was joined, so nothing need move
			slices.SortFunc(n.calls, func(a, b call) int { return cmp.Compare(a.places[0], b.places[0]) })
		}
		p.admit(n, a.known)
	}
}

func pick(atoms []term.Term, places []int) []term.Term {
	picked := make([]term.Term, len(places))
	for i, at := range places {
		picked[i] = atoms[at]
	}
	return picked
}

// linked reports whether an atom recurses on a variable on which one of the others
// does: it consumes what they produce, or walks what they walk.
func (p *plan) linked(atom term.Term, others []term.Term) bool {
	return p.copyable(atom) && slices.ContainsFunc(others, func(other term.Term) bool {
		return p.copyable(other) && share(term.List(p.frontier(atom)...), p.frontier(other)...) || p.feeds(other, atom)
	})
}

// feeds reports whether lookup has a few answers that the text fixes, and atom recurses on them.
// So it is when an interpreter looks up a clause and runs its body.
func (p *plan) feeds(lookup, atom term.Term) bool {
	own, frontier := p.of(lookup), p.frontier(atom)
	if !p.copyable(lookup) || !share(lookup, frontier...) || own.Recursive() && !own.Exhausts(lookup) || p.needsCycle(lookup) {
		return false
	}
	frontier = slices.DeleteFunc(frontier, func(v term.Term) bool { return !share(v, lookup) })
	cases, _ := p.casesOf(transform.Clause{Head: term.List(frontier...), Body: []term.Term{lookup}}, 0)
	return slices.ContainsFunc(cases, produces)
}

// produces reports whether c gives one of the items of its head a shape, or leaves that to a call.
func produces(c goal) bool {
	var u term.Unifier
	var calls []term.Term
	for _, atom := range c.Body {
		if sides, ok := term.As(atom, "=", 2); ok {
			u.Unify(sides.Arg(0), sides.Arg(1))
		} else if !isCondition(atom) {
			calls = append(calls, atom)
		}
	}
	items, _ := term.Items(c.Head)
	return slices.ContainsFunc(items, func(item term.Term) bool { return !terms.IsVar(u.Walk(item)) || share(item, calls...) })
}

// connected returns the length of the longest prefix that can be one definition.
func (p *plan) connected(atoms []term.Term) int {
	n := 1
	for n < min(len(atoms), maxConjunction) && p.linked(atoms[n], atoms[:n]) {
		n++
	}
	return n
}

// group partitions the body into conjunctions of linked atoms, in the order in which
// they are to run.
func (a abstraction) group() (groups [][]int) {
	for at := range a.body {
		var joined [][]int
		for i := len(groups) - 1; i >= 0 && joined == nil && len(a.body) <= maxGrouped; i-- {
			joined = a.join(groups, i, at)
		}
		if joined == nil {
			joined = append(groups, []int{at})
		}
		groups = joined
	}
	return groups
}

// join returns the groups with the atom at added to group i, or nil if that cannot be.
// Each group in between must make way. It goes first if it can, so that tests precede
// recursion, and otherwise the atom passes it.
func (a abstraction) join(groups [][]int, i, at int) [][]int {
	body := a.body
	atom, held := body[at], pick(body, groups[i])
	if a.upkeep.Spend(term.Size(term.List(body...))) != nil || len(held) == maxConjunction || !a.linked(atom, held) {
		return nil
	}
	front := slices.Clone(groups[:i])
	var back [][]int
	var passed []term.Term // the atoms of back
	for _, between := range groups[i+1:] {
		atoms := pick(body, between)
		if (len(between) == 1 || share(atom, atoms...)) && a.mayMove(atoms, slices.Concat(held, passed), pick(body, slices.Concat(front...))) {
			front = append(front, between)
		} else {
			back, passed = append(back, between), append(passed, atoms...)
		}
	}
	if passed != nil && !a.mayMove(body[at:at+1], passed, append(pick(body, slices.Concat(front...)), held...)) {
		return nil
	}
	return slices.Concat(front, [][]int{append(groups[i], at)}, back)
}

// mayPass reports whether some atoms may run ahead of others, after the atoms before.
// They must share no variable with those, lest they repeat work, and must be sure to end.
func (p *plan) mayPass(atoms, others, before []term.Term) bool {
	return p.upkeep.Spend(term.Size(term.List(others...))) == nil && p.mayOvertake(others...) && !share(term.List(atoms...), others...) && p.ends(atoms, before)
}

// mayMove is like [plan.mayPass], and also requires that the atoms raise no new error.
func (a abstraction) mayMove(atoms, others, before []term.Term) bool {
	if !a.mayPass(atoms, others, before) {
		return false
	}
	if a.nature(atoms...) == verbatim.Pure {
		return true
	}
	known, _ := a.after(a.known, before...)
	if _, safe := a.after(known, atoms...); safe || cannotFail(known, others) {
		a.movesArithmetic = true
		return true
	}
	if a.parent != nil {
		a.parent.held = true
	}
	return false
}

// mayOvertake reports whether anything may run, or make a choice, ahead of the atoms.
func (p *plan) mayOvertake(atoms ...term.Term) bool {
	return !p.ordered && p.nature(atoms...) < verbatim.Sensitive
}

// selectAtom chooses where to unfold a definition: at a consumer that has its next
// item and chooses by it before anything else, or else at the first atom.
func (p *plan) selectAtom(body []term.Term) int {
	for at := len(body) - 1; at > 0; at-- {
		if p.fed(body, at) && p.choosesFirst(body, at) {
			return at
		}
	}
	return 0
}

// fed reports whether an atom has the next item of what those before it produce, and may take it first.
func (p *plan) fed(body []term.Term, at int) bool {
	return slices.ContainsFunc(p.inductiveArgs(body[at]), func(arg term.Term) bool { return !terms.IsVar(arg) && share(arg, body[:at]...) }) &&
		p.mayOvertake(body[:at]...)
}

// choosesFirst reports whether the cases of an atom are told apart before the atoms to its left run: by
// the item that it is fed, or by a test that can pass them. If not, each case would repeat their work.
func (p *plan) choosesFirst(body []term.Term, at int) bool {
	cases, ok := p.casesOf(transform.Clause{Head: term.List(p.inputs(body, at)...), Body: body}, at)
	return ok && apart(slices.DeleteFunc(cases, func(c goal) bool {
		return len(cases) > 1 && len(c.Body) >= len(body) && p.testsFirst(c.Body, at, p.of(body[at]).component)
	}))
}

// switchesOnItem reports whether the item that an atom is fed tells its cases apart.
func (p *plan) switchesOnItem(body []term.Term, at int) bool {
	cases, ok := p.casesOf(transform.Clause{Head: term.List(p.inputs(body, at)...), Body: body}, at)
	return ok && apart(cases)
}

// inputs returns the variables in what an atom is fed that the atoms before it do not produce.
func (p *plan) inputs(body []term.Term, at int) (inputs []term.Term) {
	for _, arg := range p.inductiveArgs(body[at]) {
		if share(arg, body[:at]...) {
			inputs = append(inputs, terms.Variables(arg)...)
		}
	}
	return slices.DeleteFunc(inputs, func(v term.Term) bool { return share(v, body[:at]...) })
}

// casesOf returns the resolvents of c at an atom, and whether they are few and small.
func (p *plan) casesOf(c transform.Clause, at int) (cases []goal, modest bool) {
	for next := range p.resolvents(newGoal(c, 0), at) {
		if len(cases) == maxCases || size(next.Clause) > maxSymbols {
			return nil, false
		}
		cases = append(cases, next)
	}
	return cases, true
}

// apart reports whether the heads of no two cases unify.
func apart(cases []goal) bool {
	for i, c := range cases {
		for _, other := range cases[:i] {
			if new(term.Unifier).Unify(c.Head, term.Shift(other.Head, term.Span(c.Head))) {
				return false
			}
		}
	}
	return true
}

// testsFirst reports whether an atom is a test, outside some recursion, that can run before those to its left.
func (p *plan) testsFirst(body []term.Term, at, component int) bool {
	return terms.Functor(body[at]) != terms.Equals && p.of(body[at]).component != component && p.mayPass(body[at:at+1], body[:at], nil)
}

// An abstraction is the global control of one leaf.
type abstraction struct {
	*plan
	body   []term.Term
	counts []int // of each variable in the whole clause
	parent *definition
	known  facts // before the body runs
}

// cover returns calls that stand for the atoms of each part.
func (a abstraction) cover(parts ...[]int) (calls []call) {
	for _, places := range parts {
		if len(places) > 0 && a.upkeep.Spend(len(a.counts)+len(places)) == nil {
			pattern, _ := term.Renumber(pick(a.body, places)...)
			calls = append(calls, a.coverWith(places, pattern)...)
		}
	}
	return calls
}

// coverWith covers some atoms with a definition of pattern, of which they are an
// instance, or else of something shorter or more general.
func (a abstraction) coverWith(places []int, pattern []term.Term) []call {
	if n := a.connected(pattern); n < len(pattern) {
		return a.cover(places[:n], places[n:])
	}
	values, exposed := a.instance(places, pattern)
	general := len(places) == 1 && len(exposed) == terms.Functor(pattern[0]).Arity && term.Equal(pattern[0], terms.MostGeneral(terms.Functor(pattern[0])))
	if general || !a.copyable(pattern[0]) {
		return a.plain(places[0])
	}
	key := definitionKey(exposed, pattern)
	if a.byKey[key] == nil {
		if a.banned[key] || len(a.definitions) >= a.effort.definitions || a.exhausted() || term.Size(term.List(pattern...)) > maxSymbols {
			return a.coverShorter(places)
		}
		selected := a.selectAtom(pattern)
		if calls := a.restrain(places, pattern, selected); calls != nil {
			return calls
		}
		if a.stalls(pattern, selected) {
			return a.coverShorter(places)
		}
		head := term.New("definition", exposed...)
		if !a.defineIfModest(&definition{Clause: transform.Clause{Head: head, Body: pattern}, key: key, parent: a.parent, selected: selected}) {
			return a.coverShorter(places)
		}
	}
	d := a.byKey[key]
	if a.stalls(pattern, d.selected) {
		return a.coverShorter(places)
	}
	return []call{{places, d, term.Args(values.Apply(d.Head))}}
}

// coverShorter covers atoms that are to have no definition of their own.
func (a abstraction) coverShorter(places []int) []call {
	if last := len(places) - 1; last > 0 {
		return a.cover(places[:last], places[last:])
	}
	return a.plain(places[0])
}

// instance matches pattern with the atoms, and returns the variables of pattern that
// a definition must expose: all but those that stand for a variable found nowhere else.
func (a abstraction) instance(places []int, pattern []term.Term) (values term.Subst, exposed []term.Term) {
	values = make(term.Subst, terms.Span(pattern))
	values.Match(term.List(pattern...), term.List(pick(a.body, places)...))
	for v, n := range occurrences(pattern...) {
		if value, ok := values[v].(term.Var); !ok || a.counts[value] > n {
			exposed = append(exposed, term.Var(v))
		}
	}
	return values, exposed
}

// restrain keeps the definitions finite. If pattern embeds an ancestor, it covers the atoms by
// splitting off the part that does, or by generalising. Otherwise it returns nil.
func (a abstraction) restrain(places []int, pattern []term.Term, selected int) []call {
	e := newEmbedding(a.file != nil)
	defer func() { a.work.Spend(e.cost()) }()
	for d := a.parent; d != nil && a.upkeep.Spend(size(d.Clause)) == nil; d = d.parent {
		n := len(d.Body)
		if n == len(pattern) && d.selected == selected && slices.EqualFunc(d.Body, pattern, e.couples) && (n == 1 || slices.EqualFunc(d.Body, pattern, a.sameCases)) {
			if general := generalise(d.Body, pattern); !slices.EqualFunc(general, pattern, term.Equal) {
				return a.coverWith(places, general)
			}
		}
		for at := 0; 1 < n && n < len(pattern) && at+n <= len(pattern); at++ {
			if slices.EqualFunc(d.Body, pattern[at:at+n], e.couples) {
				return a.cover(places[:at], places[at:at+n], places[at+n:])
			}
		}
	}
	return nil
}

// sameCases reports whether two atoms match the same clauses. To generalise two that do not would lose
// that choice, as between two goals of an interpreted program, or
// for a consumer that looks at two items. The sets of clauses are finitely many.
func (p *plan) sameCases(a, b term.Term) bool {
	cases := func(atom term.Term) []*program.Clause {
		return slices.Collect(p.matching(new(term.Unifier), atom, term.Span(atom)))
	}
	return slices.Equal(cases(a), cases(b))
}

// plain calls an atom's own predicate or, since a helper's name cannot be printed,
// a definition that is the same.
func (a abstraction) plain(at int) []call {
	q, c := terms.Functor(a.body[at]), call{places: []int{at}}
	if q == goalPredicate {
		return []call{c}
	}
	if isHelper(q) {
		atom := terms.MostGeneral(q)
		key := definitionKey(term.Args(atom), []term.Term{atom})
		if a.byKey[key] == nil {
			a.define(&definition{Clause: transform.Clause{Head: atom, Body: []term.Term{atom}}, key: key, needed: true})
		}
		c.definition = a.byKey[key]
		values := term.Subst(term.Args(a.body[at]))
		c.args = term.Args(values.Apply(c.definition.Head))
	} else if q != terms.Equals {
		a.keep(q)
	}
	return []call{c}
}

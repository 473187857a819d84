package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxDepth bounds the universal conditions that a cell may come from and still give rise
// to others. Without it "every process has a partner" would go on for ever.
const maxDepth = 1

// A denial is what the negation of an atom says by one of the atom's clauses. Its terms
// are over the variables of that atom, and further ones that the trigger binds.
//
// With a trigger, rule is Atom :- Trigger, Rest. So for each fact that matches the trigger, a cell,
// a cut or a sweep, the rest is false. With none, rule is a lemma whose premise is the negation.
type denial struct {
	atom, trigger, rest term.Term
	rule                *draft.Rule
	list                term.Term   // that the trigger reads
	completes           *draft.Rule // of a sweep: the lemma that it has an answer
	inputs              []term.Term // of that lemma
	span                int
	sorted              bool // the rule has a third premise, that the list is sorted
	ordered             bool // the rest may depend on the order of positions
}

// readNegation notes the denials of a fact.
func (c *Case) readNegation(fact int) []*Case {
	negated, _ := transform.AtomOf(c.Facts[fact])
	denials := c.t.denialsOf(negated)
	c.note(fact).denials = slices.DeleteFunc(slices.Clone(denials), func(d *denial) bool { return d == nil })
	if slices.Contains(denials, nil) {
		if cases, ok := c.locateFailure(fact, negated); ok {
			return cases
		}
		c.Ignored = append(c.Ignored, c.Facts[fact])
	}
	return []*Case{c}
}

// denialsOf returns a denial for each clause of an atom, which is nil if that is not understood.
func (t *Theory) denialsOf(negated term.Term) []*denial {
	renamed, _ := term.Renumber(negated)
	a, key := renamed[0], terms.Key(renamed[0])
	if denials, known := t.denials[key]; known {
		return denials
	}
	var denials []*denial
	for _, body := range t.bodiesOf(a, t.Sketch(a)) {
		denials = append(denials, t.denialsBy(a, body)...)
	}
	t.denials[key] = denials
	return denials
}

// bodiesOf returns the bodies of the clauses for a, with the deep atoms unfolded down to the recursive ones.
func (t *Theory) bodiesOf(a term.Term, g *draft.Goal) (bodies [][]term.Term) {
	apart := func(x term.Term) term.Term { return term.Shift(x, term.Span(a)) }
	body := all(equal(apart(g.Facts[0]), a))
	for i, fact := range g.Facts {
		if !g.Live(i) {
			continue
		}
		if (!g.Flat(i) || terms.Functor(fact) == terms.Equals) && t.Unfoldable(fact) {
			for _, next := range g.Unfold(i) {
				bodies = append(bodies, t.bodiesOf(a, next)...)
			}
			return bodies
		}
		body = append(body, apart(fact))
	}
	return [][]term.Term{body}
}

// denialsBy reads one body, which starts with the equation that ties it to a.
func (t *Theory) denialsBy(a term.Term, body []term.Term) (denials []*denial) {
	first := slices.IndexFunc(body, func(l term.Term) bool { return !transform.Given(l) && t.Deep(l) })
	var u term.Unifier // it binds the body's variables, which are the higher
	u.Unify(term.Args(body[0])[0], a)
	if first < 0 {
		if denials = t.byPosition(a, mapTerms(body[1:], u.Apply), body); denials != nil {
			return denials
		}
		return []*denial{t.alternatives(a, body)}
	}
	call, others := u.Apply(body[first]), slices.Delete(slices.Clone(body), first, first+1)
	outer := func(x term.Term) bool { return term.Span(x) <= term.Span(a) }
	tr := t.traversalOf(call)
	walks := slices.DeleteFunc(tr.having(walked), func(i int) bool { return !outer(term.Args(call)[i]) })
	if tr.kind == unrecognised || len(walks) == 0 {
		return []*denial{nil}
	}
	d := denial{atom: a, list: term.Args(call)[walks[0]]}
	span := max(term.Span(a), terms.Span(body))
	apart := func(x term.Term) term.Term { return term.Shift(x, span) }
	if tr.kind == sweep {
		inputs, _ := tr.inputs()
		args, outputs := term.Args(call), all()
		d.inputs, d.completes = pick(args, inputs), t.completes(tr, walks[0])
		for i := range args {
			output := apart(term.Var(i))
			if i != walks[0] && !slices.Contains(inputs, i) {
				args[i], others, outputs = output, append(others, equal(output, args[i])), append(outputs, output)
			}
		}
		d.trigger = atom(terms.Functor(call), args...)
		if d.completes == nil || !outer(term.List(d.inputs...)) {
			return []*denial{nil}
		}
		return []*denial{t.triggered(d, outputs, others)}
	}
	position, element := term.Var(tr.span), term.Var(tr.span+1)
	bound := all(apart(position), apart(element))
	d.trigger = t.At(d.list, bound[0], bound[1])
	if lemma, literals := t.splits(tr, walks[0], position, element); lemma != nil {
		return []*denial{t.triggered(d, bound, slices.Concat(others, all(equal(apart(tr.atom), call)), mapTerms(literals, apart)), lemma)}
	}
	if lists := tr.having(walked); len(lists) > 1 {
		bound = append(bound, apart(tr.args[lists[1]]))
		d.trigger = atom(t.cut, append(all(d.list), bound...)...)
	}
	for _, base := range tr.bases() {
		lemma, literals := t.finds(tr, base, position, element)
		if lemma == nil || walks[0] != tr.having(walked)[0] {
			denials = append(denials, nil)
			continue
		}
		rest := slices.Concat(others, all(equal(apart(tr.atom), call)), mapTerms(literals, apart))
		if terms.Functor(lemma.Body[len(lemma.Body)-1]) == t.sorted {
			d.sorted, t.WantsSorted = true, true
		}
		denials = append(denials, t.triggered(d, bound, rest, lemma))
	}
	return denials
}

// byPosition reads a body that has a number of its own, and denies something of it and a list, as
// forall(between(1, N, I), nth1(I, L, idle)) does. That number is taken to be the position of each cell.
func (t *Theory) byPosition(a term.Term, solved, body []term.Term) (denials []*denial) {
	deep := terms.Variables(without(solved, func(l term.Term) bool { return !t.Deep(l) })...)
	local := without(deep, func(v term.Term) bool { return draft.Mentions(v, a) })
	isInteger := func(v term.Term) bool { return t.Valid(integer(v), without(solved, t.Deep)...) }
	if len(local) != 1 || !isInteger(local[0]) {
		return nil
	}
	element := draft.Beyond(body...).New()
	for _, list := range deep {
		if !isInteger(list) {
			d := denial{atom: a, list: list, trigger: t.At(list, local[0], element)}
			denials = append(denials, t.triggered(d, all(local[0], element), body))
		}
	}
	return denials
}

// triggered completes a denial, given the variables that its trigger binds and the body of its rest.
func (t *Theory) triggered(d denial, bound, body []term.Term, lemmas ...*draft.Rule) *denial {
	shared := terms.Variables(d.atom)
	solved, ok := draft.Solved(transform.Clause{Head: term.List(slices.Concat(bound, shared)...), Body: body})
	if !ok {
		return nil
	}
	args, _ := term.Items(solved.Head)
	if terms.Functor(d.trigger) == t.at {
		d.ordered = slices.ContainsFunc(solved.Body, func(l term.Term) bool {
			p := terms.Callee(l)
			return draft.Mentions(args[0], l) && p != terms.Equals && p.Name != transform.SameValue && p.Name != transform.Integer && !t.Deep(l)
		})
	}
	var used []term.Term // so that the rest drags no list or position along for nothing
	for i, v := range slices.Concat(bound, shared) {
		if !terms.IsVar(args[i]) || draft.Mentions(args[i], slices.Concat(solved.Body, args[:i], args[i+1:])...) {
			used = append(used, v)
		}
	}
	d.span = max(term.Span(d.atom), term.Span(d.trigger))
	d.rest = t.Name("excluded", used, body)
	premises := all(d.rest, d.trigger)
	if d.sorted {
		premises = append(premises, t.Sorted(d.list))
	}
	d.rule = t.Prove(draft.Lemma{Premises: premises, Free: shared, Cases: draft.One(d.atom)}, func(g *draft.Goal, _ *draft.Rule) bool {
		return draft.All(g.Unfold(0), func(g *draft.Goal) bool { return g.ConcludeFrom(lemmas...) })
	})
	if d.rule == nil {
		return nil
	}
	return &d
}

// alternatives reads a body whose deep literals are all negations: if the rest of it holds, one of those fails.
func (t *Theory) alternatives(a term.Term, body []term.Term) *denial {
	shallow := without(body, t.Deep)
	applies := t.Name("applies", terms.Variables(a), shallow)
	cases := draft.One(transform.Negate(applies))
	for _, literal := range body {
		if t.Deep(literal) {
			cases = append(cases, append(slices.Clip(shallow), transform.Negate(literal)))
		}
	}
	whole, _ := draft.Solved(transform.Clause{Head: a, Body: body})
	lemma := draft.Lemma{Name: "denied", Premises: all(transform.Negate(a)), Cases: cases}
	rule := t.Prove(lemma, func(g *draft.Goal, _ *draft.Rule) bool {
		negated, _ := transform.AtomOf(g.Facts[0])
		side := g.Split(atom(terms.Functor(applies), terms.Variables(negated)...))
		return g.Conclude() && draft.All(side.Unfold(1), func(g *draft.Goal) bool { return t.refuteAlternatives(g, whole) })
	})
	if rule == nil {
		return nil
	}
	return &denial{atom: a, rule: rule, span: term.Span(a)}
}

// refuteAlternatives closes a goal whose facts are the negation of a clause's head, the
// atom that was unfolded, and the flat part of the clause's body.
func (t *Theory) refuteAlternatives(g *draft.Goal, whole transform.Clause) bool {
	s := make(term.Subst, terms.Span(terms.Atoms(whole)))
	s.Match(transform.Negate(whole.Head), g.Facts[0])
	s.Match(term.List(without(whole.Body, t.Deep)...), term.List(g.Facts[2:]...))
	for _, literal := range whole.Body {
		if t.Deep(literal) && !g.Split(transform.Negate(s.Apply(literal))).Conclude() {
			return false
		}
	}
	rule := t.Prove(draft.Lemma{Premises: whole.Body, Free: terms.Variables(whole.Head), Cases: draft.One(whole.Head)},
		func(g *draft.Goal, _ *draft.Rule) bool { return g.Conclude() })
	if rule == nil {
		return false
	}
	var on []int
	for _, literal := range whole.Body {
		on = append(on, g.Find(s.Apply(literal)))
	}
	g.FoldGiving(s.Apply(whole.Head), rule, on...)
	return g.Clash(0)
}

// instance returns the substitution that makes the atom of a denial that of a negation among the facts.
func (d *denial) instance(negation term.Term) term.Subst {
	s := make(term.Subst, d.span)
	s.Match(transform.Negate(d.atom), negation)
	return s
}

// guarded returns the lists whose cells a fact, if it is a negation, speaks of.
func (c *Case) guarded(fact int) (lists []term.Term) {
	for _, d := range c.note(fact).denials {
		if d.trigger != nil {
			lists = append(lists, d.instance(c.Facts[fact]).Apply(d.list))
		}
	}
	return lists
}

// deny applies a denial in a way that is new.
func (c *Case) deny() ([]*Case, bool) {
	for guard := range c.Facts {
		for part, d := range c.note(guard).denials {
			if (d.trigger == nil || d.completes != nil) && c.meet(guard, meeting{guard, part}) {
				return c.denyOutright(d, guard), true
			}
			if d.trigger == nil || !c.applies(d, guard) {
				continue
			}
			if cases, ok := c.cutOut(d, meeting{guard, -1 - part}); ok {
				return cases, true
			}
			for _, fact := range c.facts(terms.Functor(d.trigger)) {
				s, depth := d.instance(c.Facts[guard]), max(c.note(guard).depth, c.note(fact).depth)
				deeper := d.completes == nil && c.t.Deep(d.rest)
				if !s.Match(d.trigger, c.Facts[fact]) || deeper && c.note(fact).depth >= maxDepth || !c.meet(fact, meeting{guard, part}) {
					continue
				}
				if deeper {
					depth++
				}
				c.t.denyAt(c.Goal, d, s, guard, fact)
				return c.spawn([]*draft.Goal{c.Goal}, note{depth: depth}), true
			}
		}
	}
	return nil, false
}

// cutOut makes a cut at a cell, if that is the trigger of a denial.
func (c *Case) cutOut(d *denial, m meeting) ([]*Case, bool) {
	if terms.Functor(d.trigger) != c.t.cut {
		return nil, false
	}
	for _, cell := range c.Cells(d.instance(c.Facts[m.fact]).Apply(d.list)) {
		if c.note(cell).depth >= maxDepth || !c.meet(cell, m) {
			continue
		}
		c.become(c.Use(c.t.induct("removed", all(c.t.At(vL, vI, vX)), draft.One(atom(c.t.cut, vL, vI, vX, vM))), cell))
		cut := c.Last()
		c.meet(cell, meeting{fact: cut})
		c.note(cut).seen, c.note(cut).kept = true, true
		return []*Case{c}, true
	}
	return nil, false
}

// denyOutright applies a denial that has no trigger, or brings about the sweep that is its trigger.
func (c *Case) denyOutright(d *denial, guard int) []*Case {
	if d.trigger == nil {
		return c.use(d.rule, guard)
	}
	s := d.instance(c.Facts[guard])
	proper, ok := c.Proper(s.Apply(d.list))
	if !ok {
		return []*Case{c}
	}
	n := c.inherited(guard)
	return c.spawn(c.UseFor(d.completes, mapTerms(d.inputs, s.Apply), proper), n)
}

// applies reports whether c has what a denial needs besides its trigger.
func (c *Case) applies(d *denial, guard int) bool {
	return !d.sorted || c.Find(c.t.Sorted(d.instance(c.Facts[guard]).Apply(d.list))) >= 0
}

// denyAt adds the negation of the rest, for the trigger that is a fact.
func (t *Theory) denyAt(g *draft.Goal, d *denial, s term.Subst, guard, trigger int) {
	side := g.Split(s.Apply(d.rest))
	on := []int{side.Last(), trigger}
	if d.sorted {
		on = append(on, side.Find(t.Sorted(s.Apply(d.list))))
	}
	side.Close(side.FoldGiving(s.Apply(d.atom), d.rule, on...), guard)
}

// Ordered reports whether a condition on all cells depends on which comes first.
func (c *Case) Ordered() bool {
	for i := range c.Facts {
		if slices.ContainsFunc(c.note(i).denials, func(d *denial) bool { return d.ordered }) {
			return true
		}
	}
	return false
}

package proof

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

const tooManyWays = "there are too many ways to match the body: name the atoms with `on`"

// foldAnywhere folds g with d when the step does not name the facts. Of the ways
// to match, it takes those that give the goal's head, or else those that give a
// new fact, which must all give the same.
func (g *Goal) foldAnywhere(d *transform.Rule, head term.Term) error {
	if head == nil && !g.recorder.determinesHead(d) {
		head = g.Head()
	}
	var counted []int
	if g.recorder.blockOf[d] == g.recorder.open {
		counted = d.Counted()
	}
	var m matcher
	var closing, useful, useless [][]int
	var added, other term.Term
	for on, s := range m.instances(d.Clause(), head, g.facts()) {
		fact := s.Apply(d.Head())
		m.work += int64(term.Size(fact))
		switch {
		case g.Find(fact) >= 0 || slices.ContainsFunc(counted, func(i int) bool { return !g.IsCounted(on[i]) }):
			useless = append(useless, on)
		case term.Equal(fact, g.Head()):
			closing = append(closing, on)
		case added == nil || term.Equal(fact, added):
			added, useful = fact, append(useful, on)
		default:
			other = fact
		}
	}
	ways := closing
	switch {
	case m.exhausted():
		return refuse("fold", tooManyWays)
	case ways != nil:
	case other != nil:
		return refuse("fold", "it could give %s or %s: say which with `on` or `giving`",
			brief(formatTerm(g.toNames(added))), brief(formatTerm(g.toNames(other))))
	case useful != nil:
		ways = useful
	case useless != nil: // the kernel will say what is wrong, if anything
		ways = useless
	case head != nil:
		return refuse("fold", "no instance of %s gives %s from the facts", briefClause(d.Clause()), brief(formatTerm(g.toNames(head))))
	default:
		return refuse("fold", "no instance of %s has its body among the facts", briefClause(d.Clause()))
	}
	var first error
	for _, on := range ways {
		_, err := g.Fold(d, on, head)
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

// CloseAnyhow closes g if [Goal.Close] can with some choice of facts.
func (g *Goal) CloseAnyhow() error {
	refusal := g.Close()
	for i := g.Len() - 1; i >= 0 && refusal != nil; i-- {
		if err := g.recorder.meter.Spend(term.Size(g.Fact(i))); err != nil {
			return refuse("close", "%v", err)
		}
		if truth, decided := transform.Evaluate(g.Fact(i)); decided && !truth {
			return g.Close(i)
		}
		if atom, negated := transform.AtomOf(g.Fact(i)); negated && g.Find(atom) >= 0 {
			return g.Close(g.Find(atom), i)
		}
	}
	return refusal
}

// contradict closes g by an instance of d whose body is among the facts, and whose
// head is false, the head of g, or the negation of a fact.
func (g *Goal) contradict(d *transform.Rule) error {
	var m matcher
	heads := []term.Term{transform.False, g.Head()}
	for _, fact := range g.facts() {
		heads = append(heads, transform.Negate(fact))
	}
	for _, head := range heads {
		if terms.Functor(head) != terms.Functor(d.Head()) {
			continue
		}
		if on, ok := m.first(d.Clause(), head, g.facts()); ok {
			if _, err := g.Fold(d, on, head); err != nil {
				return err
			}
			return g.CloseAnyhow()
		}
	}
	return refuse("propagate", "no instance of %s contradicts the facts if the literal is false", briefClause(d.Clause()))
}

// foldClausesAnywhere folds when the step does not give the result. It replaces
// an instance of the body of using[i] in folded[i] by its head, for the first i
// and the leftmost atoms that the kernel accepts. If on is not nil, it names those
// atoms in folded[0].
func (r *Recorder) foldClausesAnywhere(folded, using []*transform.Rule, on []int) (*transform.Rule, error) {
	m := matcher{distinct: true}
	var first error
	for i := 0; i < len(folded) && !m.exhausted(); i++ {
		c := folded[i]
		for places, s := range m.instances(using[i].Clause(), nil, c.Body()) {
			if on != nil && (i > 0 || !slices.Equal(on, places)) {
				continue
			}
			result, err := r.foldClauses(&m, contract(c, using[i], places, s), folded, using)
			if err == nil {
				return result, nil
			}
			first = cmp.Or(first, err)
			if len(folded) > maxFolded {
				return nil, err
			}
		}
	}
	if m.exhausted() {
		return nil, refuse("fold", "there are too many ways to match the body: give the result with `giving`")
	}
	return nil, cmp.Or(first, refuse("fold", "%s has no instance of the body of %s there", folded[0].ID(), using[0].ID()))
}

// contract returns c with the head of d, under s, in the place of the atoms at places.
func contract(c, d *transform.Rule, places []int, s term.Subst) transform.Clause {
	head := term.Map(d.Head(), func(v term.Var) term.Term {
		if s[v] != nil {
			return s[v]
		}
		return v + term.Var(c.Span())
	})
	result := transform.Clause{Head: c.Head()}
	if len(places) == 0 {
		result.Body = append(result.Body, head)
	}
	for i, atom := range c.Body() {
		if !slices.Contains(places, i) {
			result.Body = append(result.Body, atom)
		} else if i == slices.Min(places) {
			result.Body = append(result.Body, head)
		}
	}
	return result
}

// dropAnywhere drops c when the step does not name the atoms.
func (r *Recorder) dropAnywhere(c, reason *transform.Rule) error {
	var m matcher
	var head term.Term
	if reason.ID().Number > 0 {
		m.distinct, head = true, c.Head()
	}
	on, ok := m.first(reason.Clause(), head, c.Body())
	switch {
	case m.exhausted():
		return refuse("drop", tooManyWays)
	case !ok:
		return refuse("drop", "no instance of %s is a part of %s", briefClause(reason.Clause()), briefClause(c.Clause()))
	}
	return r.Drop(c, reason, on)
}

// DropIfSubsumed drops the clause c if the clause d subsumes it, and says whether it did.
func (r *Recorder) DropIfSubsumed(c, d *transform.Rule) bool {
	on, ok := (&matcher{distinct: true}).first(d.Clause(), c.Head(), c.Body())
	return ok && r.Drop(c, d, on) == nil
}

// restateAnywhere restates c as giving, which has one literal more or less.
func (r *Recorder) restateAnywhere(c, lemma *transform.Rule, giving transform.Clause, atoms []word) (*transform.Rule, error) {
	longer, shorter, adds := c.Clause(), giving, len(giving.Body) > len(c.Body())
	if adds {
		longer, shorter = shorter, longer
	}
	refusal := refuse("restate", "the result is not the clause with one literal more or less")
	for at, literal := range longer.Body {
		others := transform.Clause{Head: longer.Head, Body: slices.Concat(longer.Body[:at], longer.Body[at+1:])}
		if variantKey(others) != variantKey(shorter) {
			continue
		}
		on, err := findInBody("restate", atoms, others.Body)
		if err != nil {
			return nil, err
		}
		if on == nil {
			on, _ = new(matcher).first(lemma.Clause(), literal, others.Body)
		}
		var added term.Term
		if adds {
			added = renamedLike(literal, others, shorter)
		}
		var result *transform.Rule
		result, refusal = r.Restate(c, at, added, lemma, on)
		if refusal == nil {
			return result, nil
		}
	}
	return nil, refusal
}

// renamedLike renames t as the variants from and to are renamed. Its other variables stay apart.
func renamedLike(t term.Term, from, to transform.Clause) term.Term {
	_, old := term.Renumber(terms.Atoms(from)...)
	_, now := term.Renumber(terms.Atoms(to)...)
	return term.Map(t, func(v term.Var) term.Term {
		if i := slices.Index(old, v); i >= 0 {
			return now[i]
		}
		return v + term.Var(terms.Span(terms.Atoms(to)))
	})
}

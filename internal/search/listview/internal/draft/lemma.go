package draft

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxCases bounds the goals of one lemma's proof.
const maxCases = 400

// A Lemma says that, if its premises hold, so do all the literals of one of its cases.
// A variable that is in no premise is existential, unless it is free.
type Lemma struct {
	Name     string // for the predicate that stands for the cases
	Premises []term.Term
	Cases    [][]term.Term
	Free     []term.Term
}

// One returns the cases of a lemma that has only one.
func One(literals ...term.Term) [][]term.Term { return [][]term.Term{literals} }

// Prove returns a lemma if proof closes its goal, and otherwise nil. The first premise is counted,
// and proof is given the lemma as a hypothesis. A lemma that is stated again is not proved again.
func (b *Book) Prove(l Lemma, proof func(g *Goal, hypothesis *Rule) bool) *Rule {
	parts := []term.Term{term.List(l.Premises...), term.List(l.Free...)}
	for _, c := range l.Cases {
		parts = append(parts, term.List(c...))
	}
	parts, _ = term.Renumber(parts...)
	key := terms.Key(parts...)
	b.Spend(len(key) * 20)
	if r, tried := b.lemmas[key]; tried {
		return r
	}
	universal, concluded := slices.Concat(l.Premises, l.Free), terms.Variables(slices.Concat(l.Cases...)...)
	shared := slices.DeleteFunc(terms.Variables(universal...), func(v term.Term) bool { return !slices.Contains(concluded, v) })
	var head term.Term
	direct := len(l.Cases) == 1 && len(l.Cases[0]) == 1 && len(shared) == len(concluded) && terms.Functor(l.Cases[0][0]) != terms.Equals
	if direct {
		head = l.Cases[0][0]
	} else {
		head = b.Name(l.Name, shared, l.Cases...)
	}
	inductive := len(l.Premises) > 0 && !transform.Given(l.Premises[0]) && b.Program.Of(l.Premises[0]).Recursive()
	parts, _ = term.Renumber(slices.Concat([]term.Term{head}, l.Premises, []term.Term{term.List(l.Free...)})...)
	last := len(parts) - 1
	r, g := b.Claim(new(Block), transform.Clause{Head: parts[0], Body: parts[1:last:last]}, inductive)
	r.opens = !direct
	r.Free, _ = term.Items(parts[last])
	if !proof(g, r) {
		r = nil
	}
	b.lemmas[key] = r
	return r
}

// Induct proves a lemma by induction on its first premise: it unfolds that, and the others
// whose lists are then known in part. support, if not nil, gives the lemmas to be used.
func (b *Book) Induct(l Lemma, support func() []*Rule) *Rule {
	return b.Prove(l, func(g *Goal, hypothesis *Rule) bool {
		var rules []*Rule
		if support != nil {
			rules = support()
		}
		return All(g.Cases(0), func(g *Goal) bool { return g.Finish(append(rules, hypothesis)...) })
	})
}

// Sketch returns a goal whose one fact is an atom, for a look at its cases. It proves nothing.
func (b *Book) Sketch(atom term.Term) *Goal {
	_, g := b.Claim(new(Block), transform.Clause{Head: transform.False, Body: []term.Term{atom}}, true)
	return g
}

// All reports whether prove closes each of some goals, of which there are not too many.
func All(goals []*Goal, prove func(*Goal) bool) bool {
	return len(goals) <= maxCases && !slices.ContainsFunc(goals, func(g *Goal) bool { return !prove(g) })
}

// Each replaces each of some goals by those that step leaves of it.
func Each(goals []*Goal, step func(*Goal) []*Goal) (next []*Goal) {
	for _, g := range goals {
		next = append(next, step(g)...)
	}
	return next
}

// Cases unfolds a fact, and settles each result.
func (g *Goal) Cases(fact int) []*Goal { return Each(g.Unfold(fact), (*Goal).Settle) }

// Settle unfolds the program's own atoms down to its recursive calls, and the book's
// recursive atoms as far as their first arguments are known.
func (g *Goal) Settle() []*Goal {
	if g.Clash(0) {
		return nil
	}
	b := g.Book
	for i, fact := range g.Facts {
		if !g.Live(i) || transform.Given(fact) {
			continue
		}
		var due bool
		switch p := b.Program.Of(fact); {
		case g.Counted(i): // each member of a cycle once
			due = !slices.ContainsFunc(g.Facts[:i], func(earlier term.Term) bool { return terms.Functor(earlier) == p.Functor })
		case b.Owns(fact):
			due = p.Recursive() && !terms.IsVar(g.Arg(i, 0))
		default:
			due = b.Unfoldable(fact)
		}
		if due {
			return g.Cases(i)
		}
	}
	return []*Goal{g}
}

// Finish closes g if it can: it applies each rule to the facts, and then derives the head.
func (g *Goal) Finish(rules ...*Rule) bool {
	goals, known := []*Goal{g}, len(g.Facts)
	var backward []*Rule
	for _, r := range rules {
		switch {
		case r == nil:
		case r.forward(g.Book):
			goals = Each(goals, func(g *Goal) []*Goal { return g.apply(r, known) })
		default:
			backward = append(backward, r)
		}
	}
	return All(goals, func(g *Goal) bool { return g.Conclude(backward...) })
}

// ConcludeFrom is [Goal.Conclude], but first applies those rules whose heads only name their conclusions.
func (g *Goal) ConcludeFrom(rules ...*Rule) bool {
	goals := []*Goal{g}
	for _, r := range rules {
		if r.opens {
			goals = Each(goals, func(g *Goal) []*Goal { return g.Apply(r) })
		}
	}
	return All(goals, func(g *Goal) bool { return g.Conclude(rules...) })
}

// forward reports whether the atoms in r's body determine its head.
func (r *Rule) forward(b *Book) bool {
	atoms := slices.DeleteFunc(slices.Clone(r.Body), func(literal term.Term) bool { return !b.Deep(literal) })
	return r.opens || !b.Deep(r.Head) || !slices.ContainsFunc(terms.Variables(r.Head), func(v term.Term) bool { return !Mentions(v, atoms...) })
}

// Apply uses a lemma on each set of live facts that its premises match.
func (g *Goal) Apply(r *Rule) []*Goal { return g.apply(r, len(g.Facts)) }

// apply is [Goal.Apply] for so many of the first facts.
func (g *Goal) apply(r *Rule, known int) []*Goal {
	goals := []*Goal{g}
	if r == nil {
		return goals
	}
	for _, on := range g.matches(r, known, nil, make(term.Subst, r.span)) {
		goals = Each(goals, func(g *Goal) []*Goal { return g.Use(r, on...) })
	}
	return goals
}

// matches lists the ways to go on matching r's body with facts. A flat premise that
// those before it determine gets the position -1.
func (g *Goal) matches(r *Rule, known int, on []int, s term.Subst) (found [][]int) {
	n := len(on)
	if n == len(r.Body) {
		return [][]int{on}
	}
	premise, from := r.Body[n], 0
	deep := g.Book.Deep(premise)
	if !deep && !slices.ContainsFunc(terms.Variables(premise), func(v term.Term) bool { return s[v.(term.Var)] == nil }) {
		return g.matches(r, known, append(slices.Clip(on), -1), s)
	}
	if n > 0 && deep && alike(r.Body[n-1], premise) { // their order does not matter
		from = on[n-1] + 1
	}
	g.Book.Spend(len(g.Facts) * factSteps)
	for i := from; i < known; i++ {
		if terms.Functor(g.Facts[i]) != terms.Functor(premise) || deep && (!g.Live(i) || slices.Contains(on, i)) {
			continue
		}
		if n == 0 && r.block == g.block && !g.Counted(i) {
			continue
		}
		if next := slices.Clone(s); next.Match(premise, g.Facts[i]) {
			found = append(found, g.matches(r, known, append(slices.Clip(on), i), next)...)
			if !deep && len(found) > 0 {
				break
			}
		}
	}
	return found
}

// alike reports whether two atoms have one predicate and one first argument.
func alike(a, b term.Term) bool {
	return terms.Functor(a) == terms.Functor(b) && term.Equal(term.Args(a)[0], term.Args(b)[0])
}

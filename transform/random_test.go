package transform_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A model gives each true ground atom the least weight of a proof.
type model map[string]int64

func key(atom term.Term) string { return string(term.AppendKey(nil, atom)) }

// A world is a universe, and the meaning of the literals that no step changes.
type world struct {
	universe []term.Term // the programs mention all but the last, which stands for the rest
	base     model       // of the predicates that are only called
	negated  model       // against which negations are read
}

// weight returns that of a ground literal in m, and whether it is true.
func (w *world) weight(m model, literal term.Term) (int64, bool) {
	if atom, negated := transform.AtomOf(literal); negated {
		_, holds := w.weight(w.negated, atom)
		return 0, !holds
	}
	if holds, builtIn := builtInTruth(literal); builtIn && transform.Given(literal) {
		return 0, holds
	} else if builtIn {
		return 1, holds
	}
	weight, ok := m[key(literal)]
	return weight, ok
}

// instances calls visit for each ground instance of c whose body is true in m, with
// the weight of the body.
func (w *world) instances(m model, c transform.Clause, visit func(head term.Term, body int64)) {
	atoms, _ := term.Renumber(append(slices.Clone(c.Body), c.Head)...)
	s := make(term.Subst, term.Span(term.List(atoms...)))
	var assign func(v, atom int, sum int64)
	assign = func(v, atom int, sum int64) {
		if v < term.Span(atoms[atom]) {
			for _, s[v] = range w.universe {
				assign(v+1, atom, sum)
			}
		} else if atom == len(c.Body) {
			visit(s.Apply(atoms[atom]), sum)
		} else if weight, ok := w.weight(m, s.Apply(atoms[atom])); ok {
			assign(v, atom+1, sum+weight)
		}
	}
	assign(0, 0, 0)
}

// leastModel is by brute force, with the lo of each clause as its weight if weigh is set.
func (w *world) leastModel(rules []*transform.Rule, weigh bool) model {
	m := model{}
	maps.Copy(m, w.base)
	for changed := true; changed; {
		changed = false
		for _, r := range rules {
			w.instances(m, r.Clause(), func(head term.Term, weight int64) {
				if lo, _ := r.Bounds(); weigh {
					weight += lo
				}
				if old, ok := m[key(head)]; !ok || weight < old {
					m[key(head)], changed = weight, true
				}
			})
		}
	}
	return m
}

// A walk applies random steps to a random program.
type walk struct {
	fixture
	*rand.Rand
	world
	given      bool // the clauses have given literals
	predicates []term.Functor
	truth      model
	accepted   map[string]int
}

func pick[T any](w *walk, items []T) T { return items[w.IntN(len(items))] }

func (w *walk) atom(p term.Functor, variables int) term.Term {
	args := make([]term.Term, p.Arity)
	for i := range args {
		args[i] = term.Var(w.IntN(variables))
		if w.IntN(4) == 0 {
			args[i] = pick(w, w.universe[:len(w.universe)-1])
		}
	}
	return term.New(p.Name, args...)
}

func (w *walk) clause(head term.Functor) transform.Clause {
	c := transform.Clause{Head: w.atom(head, 2)}
	if w.given {
		return w.stratifiedClause(c.Head)
	}
	for range w.IntN(3) {
		c.Body = append(c.Body, w.atom(pick(w, w.predicates), 2))
	}
	return c
}

func (w *walk) rules(version func(term.Functor) int) (rules []*transform.Rule) {
	for _, p := range w.predicates {
		rules = append(rules, w.Definition(p, version(p))...)
	}
	return rules
}

func (w *walk) current() []*transform.Rule {
	return w.rules(func(p term.Functor) int { return w.Versions(p) - 1 })
}

func (w *walk) positions(r *transform.Rule, among int) []int {
	on := make([]int, len(r.Body()))
	for i := range on {
		on[i] = w.IntN(max(among, 1))
	}
	return on
}

// weigh finds the perfect model. A predicate negates only earlier ones, so each round settles another.
func (w *walk) weigh() {
	for round := 0; round == 0 || w.given && round < len(w.predicates); round++ {
		w.truth = w.leastModel(w.rules(func(term.Functor) int { return 0 }), true)
		w.negated = w.truth
	}
}

// check requires the least model to be unchanged, and the bounds to keep their promises.
func (w *walk) check(step string) {
	w.accepted[step]++
	now := w.leastModel(w.current(), false)
	if !maps.EqualFunc(now, w.truth, func(_, _ int64) bool { return true }) {
		w.t.Fatalf("%s changed the least model", step)
	}
	witnessed := map[string]bool{}
	for _, r := range w.current() {
		lo, hi := r.Bounds()
		w.instances(w.truth, r.Clause(), func(atom term.Term, body int64) {
			head := key(atom)
			if w.truth[head] > hi+body {
				w.t.Fatalf("after %s, hi of %s is too low", step, format(r.Clause()))
			}
			witnessed[head] = witnessed[head] || w.truth[head] >= lo+body
		})
	}
	if slices.Contains(slices.Collect(maps.Values(witnessed)), false) {
		w.t.Fatalf("after %s, some lo is too high", step)
	}
}

func (w *walk) define() {
	p := term.Functor{Name: term.Atom(fmt.Sprint("d", len(w.predicates))), Arity: w.predicates[0].Arity}
	w.predicates = append(w.predicates, p)
	w.ok(w.Define([]transform.Clause{w.clause(p), w.clause(p)}, []int64{w.Int64N(3), w.Int64N(3)}))
	w.weigh()
	w.check("define")
}

// tryFold puts a random atom in the place of some of c's, and pairs clauses at random.
func (w *walk) tryFold(c *transform.Rule) {
	p := pick(w, w.predicates)
	result := transform.Clause{Head: c.Head(), Body: []term.Term{w.atom(p, c.Span()+1)}}
	if w.IntN(4) == 0 {
		result.Head = w.atom(functor(c.Head()), c.Span()+1)
	}
	for _, atom := range c.Body() {
		if w.IntN(2) == 0 {
			result.Body = append(result.Body, atom)
		}
	}
	version := w.IntN(w.Versions(p))
	var pairs []transform.Pair
	for _, d := range w.Definition(p, version) {
		if w.IntN(4) > 0 {
			pairs = append(pairs, pair(c, d, w.Perm(len(c.Body()))...))
			c = pick(w, w.Clauses(functor(c.Head())))
		}
	}
	if errorOf(w.Fold(result, 0, version, pairs)) == nil {
		w.check(map[bool]string{false: "fold", true: "fold several"}[len(pairs) > 1])
	}
}

func (w *walk) tryStepOnProgram() {
	rules := w.current()
	c := pick(w, rules)
	n := len(c.Body())
	switch kind := w.IntN(50); {
	case kind == 0 && n > 0:
		if len(rules) < 12 && n < 4 && c.Span() < 4 && errorOf(w.Unfold(c, w.IntN(n))) == nil {
			w.check("unfold")
		}
	case kind == 1:
		if d := pick(w, rules); errorOf(w.DropSubsumed(c, d, w.positions(d, n))) == nil {
			w.check("drop subsumed")
		}
	case kind < 10 && w.LemmasAfter(0) != nil:
		if d := pick(w, w.LemmasAfter(0)); w.DropImpossible(c, d, w.positions(d, n)) == nil {
			w.check("drop impossible")
		}
	case kind < 20 && w.given:
		w.tryRestate(c)
	case n < 4:
		w.tryFold(c)
	}
}

// tryBlock attempts one or two random claims, which must be true if it finishes.
func (w *walk) tryBlock() {
	defer w.Abandon()
	var claims []*transform.Rule
	var goals []*transform.Goal
	for range 1 + w.IntN(2) {
		c := w.clause(pick(w, w.predicates))
		if w.IntN(2) == 0 {
			c.Head = transform.False
		}
		if w.given {
			c = w.claimWithLiterals(c)
		}
		claim, g, err := w.Claim(c, w.Perm(len(c.Body))[:w.IntN(len(c.Body)+1)])
		w.ok(err)
		claims, goals = append(claims, claim), append(goals, g)
	}
	kinds := [][]*transform.Rule{claims, w.LemmasAfter(0), w.rules(func(p term.Functor) int { return w.IntN(w.Versions(p)) })}
	if w.given {
		kinds = append(kinds, w.Laws())
	}
	outcome := "block"
	for tries := 0; len(goals) > 0 && tries < 60; tries++ {
		g := goals[0]
		switch rules := pick(w, kinds); {
		case g.Close() == nil:
			goals = goals[1:]
		case w.given && w.IntN(2) == 0:
			goals = append(w.tryGivenStep(g), goals[1:]...)
		case w.IntN(4) == 0:
			if cases, err := g.Unfold(w.IntN(max(g.Len(), 1)), w.IntN(3) > 0); err == nil {
				goals = append(cases, goals[1:]...)
			}
		case len(rules) > 0:
			d := pick(w, rules)
			head := pick(w, []term.Term{nil, nil, g.Head(), w.atom(functor(d.Head()), 3)})
			if g.Fold(d, w.positions(d, g.Len()), head) == nil && slices.Contains(claims, d) {
				outcome = "block by induction"
			}
		}
	}
	if w.Finish() != nil {
		return
	}
	w.accepted[outcome]++
	for _, claim := range claims {
		w.instances(w.truth, claim.Clause(), func(head term.Term, _ int64) {
			if _, ok := w.weight(w.truth, head); !ok {
				w.t.Fatalf("proved %s, which is false", format(claim.Clause()))
			}
		})
	}
}

func TestRandomStepsKeepTheLeastModel(t *testing.T) {
	for name, arities := range map[string][]int{"propositional": {0, 0, 0}, "Datalog": {1, 2, 0}} {
		t.Run(name, func(t *testing.T) {
			accepted := map[string]int{}
			for seed := range uint64(800) {
				randomWalk(t, seed, arities, &walk{accepted: accepted, world: world{universe: []term.Term{term.Atom("a"), term.Atom("b"), term.Atom("c")}}})
			}
			t.Log(accepted)
			for _, step := range []string{"define", "unfold", "fold", "fold several", "drop subsumed", "drop impossible", "block", "block by induction"} {
				if accepted[step] < 20 {
					t.Errorf("only %d of the accepted steps were a %s", accepted[step], step)
				}
			}
		})
	}
}

func randomWalk(t *testing.T, seed uint64, arities []int, w *walk) {
	defer func() {
		if t.Failed() {
			t.Log("seed", seed)
		}
	}()
	w.Rand = rand.New(rand.NewPCG(seed, 0))
	src := source{Weights: map[transform.ClauseID]int64{}}
	for i, arity := range arities {
		w.predicates = append(w.predicates, term.Functor{Name: term.Atom(rune('p' + i)), Arity: arity})
	}
	for _, p := range w.predicates {
		for number := range 1 + w.IntN(3) {
			src.Clauses = append(src.Clauses, w.clause(p))
			src.Weights[transform.ClauseID{Predicate: p, Number: number + 1}] = w.Int64N(4)
		}
	}
	for _, x := range w.universe[:len(w.universe)-1] {
		if w.given {
			src.Clauses = append(src.Clauses, transform.Clause{Head: term.New(domain, x)})
			w.base[key(term.New(domain, x))] = 1
		}
	}
	w.fixture = load(t, src)
	w.weigh()
	for step := 0; step < 300 && len(w.current()) > 0; step++ {
		switch {
		case step == 100:
			w.define()
		case step%30 == 0:
			w.tryBlock()
		default:
			w.tryStepOnProgram()
		}
	}
}

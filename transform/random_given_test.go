package transform_test

import (
	"cmp"
	"flag"
	"math/big"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

var programs = flag.Uint64("programs", 150, "how many random stratified programs to walk through")

// domain is true of the constants that the programs mention. It guards each
// variable of their clauses, so that brute force finds their whole perfect model.
const domain = "d"

// value is the obvious evaluator, which shares nothing with the kernel's.
func value(t term.Term) *big.Rat {
	var args []*big.Rat
	for _, arg := range term.Args(t) {
		args = append(args, value(arg))
	}
	switch p := functor(t); {
	case slices.Contains(args, nil):
		return nil
	case p == term.Functor{Name: "+", Arity: 2}:
		return args[0].Add(args[0], args[1])
	case p == term.Functor{Name: "-", Arity: 2}:
		return args[0].Sub(args[0], args[1])
	case p == term.Functor{Name: "*", Arity: 2}:
		return args[0].Mul(args[0], args[1])
	case p == term.Functor{Name: "-", Arity: 1}:
		return args[0].Neg(args[0])
	}
	return term.Exact(t)
}

func builtInTruth(atom term.Term) (holds, builtIn bool) {
	switch name := functor(atom).Name; name {
	case transform.Integer, transform.Rational, transform.Natural:
		n := term.Exact(term.Args(atom)[0])
		return n != nil && (name == transform.Rational || n.IsInt()) && (name != transform.Natural || n.Sign() >= 0), true
	case transform.AtMost, transform.SameValue:
		d := value(term.New("-", term.Args(atom)...))
		return d != nil && (d.Sign() == 0 || name == transform.AtMost && d.Sign() < 0), true
	case transform.Before, "=":
		order := term.Compare(term.Args(atom)[0], term.Args(atom)[1])
		return name == "=" && order == 0 || name != "=" && order < 0, true
	}
	return false, false
}

func (w *walk) operand(variables int) term.Term {
	return term.Args(w.atom(term.Functor{Name: "x", Arity: 1}, variables))[0]
}

func (w *walk) expression(variables int) term.Term {
	switch a, b := w.operand(variables), w.operand(variables); w.IntN(10) {
	case 0:
		return term.New(pick(w, []term.Atom{"+", "-", "*"}), a, b)
	case 1:
		return term.New("*", term.Int(2), a)
	case 2:
		return term.New("-", a)
	case 3, 4:
		return pick(w, w.universe)
	default:
		return a
	}
}

// literal returns a given one, which may negate one of some predicates.
func (w *walk) literal(variables int, negatable []term.Functor) term.Term {
	var atom term.Term
	switch kind := w.IntN(10); {
	case kind < 5:
		atom = term.New(pick(w, []term.Atom{transform.AtMost, transform.AtMost, transform.SameValue}), w.expression(variables), w.expression(variables))
	case kind == 5:
		atom = term.New(transform.Before, w.operand(variables), w.operand(variables))
	case kind == 6 || len(negatable) == 0:
		atom = term.New(pick(w, []term.Atom{transform.Integer, transform.Rational}), w.operand(variables))
	default:
		return transform.Negate(w.atom(pick(w, negatable), variables))
	}
	return pick(w, []term.Term{atom, transform.Negate(atom)})
}

func (w *walk) stratifiedClause(head term.Term) transform.Clause {
	c, stratum := transform.Clause{Head: head}, slices.Index(w.predicates, functor(head))
	for range w.IntN(3) {
		c.Body = append(c.Body, pick(w, []term.Term{w.atom(pick(w, w.predicates[:stratum+1]), 2), w.literal(2, w.predicates[:stratum])}))
	}
	_, variables := term.Renumber(append(c.Body, head)...)
	for _, v := range variables {
		c.Body = append(c.Body, term.New(domain, v))
	}
	return c
}

func (w *walk) claimWithLiterals(c transform.Clause) transform.Clause {
	if w.IntN(2) == 0 {
		c.Body = nil
	}
	for v := range term.Var(2) {
		if w.IntN(4) > 0 {
			c.Body = append(c.Body, term.New(pick(w, []term.Atom{transform.Integer, transform.Rational}), v))
		}
	}
	for range w.IntN(3) {
		c.Body = append(c.Body, w.literal(2, w.predicates))
	}
	if w.IntN(2) == 0 {
		c.Head = w.literal(2, w.predicates)
	}
	return c
}

func (w *walk) certificate(g *transform.Goal) (certificate []transform.Summand) {
	var comparisons []int
	for i := range g.Len() {
		if atom, _ := transform.AtomOf(g.Fact(i)); functor(atom).Name == transform.AtMost || functor(atom).Name == transform.SameValue {
			comparisons = append(comparisons, i)
		}
	}
	for range min(1+w.IntN(3), len(comparisons)) {
		s := transform.Summand{Facts: []int{pick(w, comparisons)}, Times: pick(w, []term.Term{term.Int(1), term.Int(1), term.Int(2), w.expression(2)})}
		switch w.IntN(8) {
		case 0:
			s.Facts = append(s.Facts, pick(w, comparisons))
		case 1:
			s.Facts, s.Square = s.Facts[:w.IntN(2)], w.operand(2)
		}
		certificate = append(certificate, s)
	}
	return certificate
}

// givenFacts returns those of the first n facts of g that no hypothesis can make false.
func givenFacts(g *transform.Goal, n int) (facts []term.Term) {
	for i := range n {
		if transform.Given(g.Fact(i)) {
			facts = append(facts, g.Fact(i))
		}
	}
	return facts
}

// tryGivenStep returns the goals that a random step leaves in the place of g. It
// checks each step by itself, since few random blocks are finished.
func (w *walk) tryGivenStep(g *transform.Goal) []*transform.Goal {
	n, variables := g.Len(), min(max(g.Span(), 1), 3)
	for range 10 {
		step := "sum"
		switch {
		case g.Sum(w.certificate(g), typeTests(g)) == nil:
		case n > 0 && g.Close(w.IntN(n)) == nil:
			step = "close by evaluation"
		case n > 0 && g.Close(w.IntN(n), w.IntN(n)) == nil:
			w.accepted["close by a clash"]++
			return nil
		default:
			continue
		}
		w.accepted[step]++
		w.instances(w.truth, transform.Clause{Head: transform.False, Body: givenFacts(g, n)}, func(term.Term, int64) {
			w.t.Fatalf("%s ended a goal whose facts can be true: %s", step, format(transform.Clause{Head: g.Head(), Body: givenFacts(g, n)}))
		})
		return nil
	}
	if n > 10 || g.Span() > 3 {
		return []*transform.Goal{g}
	}
	if w.IntN(3) > 0 {
		literal := pick(w, []term.Term{g.Head(), w.literal(variables, w.predicates), transform.Negate(term.New(transform.AtMost, w.operand(variables), term.Int(0)))})
		holds, fails := w.split(g, literal)
		return []*transform.Goal{holds, fails}
	}
	e := w.expression(variables)
	if z, err := g.Floor(e, w.IntN(n+1), typeTests(g)); err == nil {
		w.checkWitness("floor", g, n, z)
	} else if z, err := g.Let(e, typeTests(g)); err == nil {
		w.checkWitness("let", g, n, z)
	}
	return []*transform.Goal{g}
}

// checkWitness requires some value of z to meet the facts from n on, whenever those before are true.
func (w *walk) checkWitness(step string, g *transform.Goal, n int, z term.Var) {
	w.accepted[step]++
	added := term.List(givenFacts(g, g.Len())[len(givenFacts(g, n)):]...)
	open := term.Map(added, func(v term.Var) term.Term { return map[bool]term.Term{false: v, true: term.Atom("z")}[v == z] })
	w.instances(w.truth, transform.Clause{Head: open, Body: givenFacts(g, n)}, func(instance term.Term, _ int64) {
		s := make(term.Subst, g.Span())
		s.Match(open, instance)
		for quarters := range int64(200) {
			s[z] = term.Rational(big.NewRat((quarters+1)/2*(1-quarters%2*2), 4))
			facts, _ := term.Items(s.Apply(added))
			if !slices.ContainsFunc(facts, func(fact term.Term) bool { _, holds := w.weight(w.truth, fact); return !holds }) {
				return
			}
		}
		w.t.Fatalf("%s added facts that no value meets: %s", step, format(transform.Clause{Head: instance}))
	})
}

func (w *walk) tryRestate(c *transform.Rule) {
	lemma, n := pick(w, slices.Concat(w.LemmasAfter(0), w.Laws()[:1])), len(c.Body())
	if n > 0 && w.IntN(4) == 0 { // few random lemmas would fit, and this one always does
		literal := pick(w, c.Body())
		claim, g, err := w.Claim(transform.Clause{Head: literal, Body: []term.Term{literal}}, nil)
		w.ok(cmp.Or(err, g.Close(), w.Finish()))
		lemma = claim
	}
	added := pick(w, []term.Term{nil, lemma.Head()})
	if n < 5 && errorOf(w.Restate(c, w.IntN(n+1), added, transform.Instance{Lemma: lemma, On: w.positions(lemma, n)})) == nil {
		w.check(map[bool]string{false: "add a literal", true: "remove a literal"}[added == nil])
	}
}

func TestRandomStepsKeepThePerfectModel(t *testing.T) {
	accepted := map[string]int{}
	universe := []term.Term{term.Int(-1), term.Int(0), term.Int(1), term.Rational(big.NewRat(1, 2)), term.Atom("a"), term.Int(2)}
	for seed := range *programs {
		randomWalk(t, seed, []int{1, 0, 1}, &walk{accepted: accepted, given: true, world: world{universe: universe, base: model{}}})
	}
	t.Log(accepted)
	for _, step := range []string{"unfold", "fold", "block", "sum", "close by evaluation", "close by a clash", "let", "floor", "add a literal", "remove a literal"} {
		if accepted[step] < 5 {
			t.Errorf("only %d of the accepted steps were a %s", accepted[step], step)
		}
	}
}

func TestLawsAreTrue(t *testing.T) {
	w := world{universe: []term.Term{term.Int(-1), term.Int(0), number("1r2"), term.Int(1), term.Float(1), term.Float(0.5), number("1.0Inf"), number("1.5NaN"), term.Atom("a"), term.String("a"), number("0+1")}}
	for _, law := range load(t, program("p.")).Laws() {
		w.instances(nil, law.Clause(), func(head term.Term, _ int64) {
			if _, holds := w.weight(nil, head); !holds {
				t.Errorf("%s gives %s", format(law.Clause()), format(transform.Clause{Head: head}))
			}
		})
	}
}

package transform_test

import (
	"math/big"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

func number(text string) term.Term { return parse(text).Term }

// times is a summand: the product of some facts, times a number.
func times(n string, facts ...int) transform.Summand {
	return transform.Summand{Facts: facts, Times: number(n)}
}

// typeTests returns the positions of all of a goal's.
func typeTests(g *transform.Goal) (tests []int) {
	for i := range g.Len() {
		if name := functor(g.Fact(i)).Name; name == transform.Integer || name == transform.Rational {
			tests = append(tests, i)
		}
	}
	return tests
}

// sum tries a certificate on the goal of a new claim.
func (f fixture) sum(claim string, certificate ...transform.Summand) error {
	_, g := f.claim(claim)
	return g.Sum(certificate, typeTests(g))
}

func (f fixture) split(g *transform.Goal, literal term.Term) (holds, fails *transform.Goal) {
	f.t.Helper()
	holds, fails, err := g.Split(literal)
	f.ok(err)
	return holds, fails
}

// groundLemma proves a claim whose head is a true ground comparison.
func (f fixture) groundLemma(text string) transform.Instance {
	lemma, g := f.claim(text)
	holds, fails := f.split(g, g.Head())
	f.ok(holds.Close())
	f.ok(fails.Close(fails.Len() - 1))
	f.ok(f.Finish())
	return transform.Instance{Lemma: lemma}
}

func TestEveryConditionOnGivenLiteralsMatters(t *testing.T) {
	const noContradiction, unreadable, notFalse = "no contradiction", "known to be numbers", "plainly false"
	for _, c := range []struct {
		condition, program string
		try                func(f fixture)
	}{
		{"given literals are never unfolded", `p :- 0 =< 1. q :- \+ r.`, func(f fixture) {
			for _, literal := range []string{"0 =< 1", "0 =:= 0", "a @< b", "integer(0)", "'$rational'(0)", `\+ r`} {
				_, g := f.claim("false :- " + literal)
				f.refused("is given", errorOf(g.Unfold(0, false)))
			}
			f.Abandon()
			f.refused("is given", errorOf(f.Unfold(f.rule("p", 1), 0)))
			f.refused("is given", errorOf(f.Unfold(f.rule("q", 1), 0)))
		}},
		{"nor defined", "p.", func(f fixture) {
			for _, head := range []string{"1 =< 0", "1 =:= 0", "b @< a", "integer(a)", "'$rational'(a)", `\+ p`, "'$natural'(a)"} {
				f.refused("not fresh", f.define(head))
				f.refused("cannot be given clauses", errorOf(program(head).start()))
			}
		}},
		{"the source is stratified, and so is a definition", "q.", func(f fixture) {
			for _, text := range []string{`p :- \+ p.`, `p :- q. q :- r. r :- \+ p.`, `s :- p. p :- r, \+ q. r :- p. q :- r.`} {
				f.refused("its own negation", errorOf(program(text).start()))
			}
			f.ok(errorOf(program(`p :- p, \+ q, r. q :- q, r. r :- \+ s.`).start()))
			f.refused("not known before", f.define(`p :- \+ p`))
			f.ok(f.define(`p :- p, \+ q`))
		}},
		{"mentions look through a negation", `p :- \+ u.`, func(f fixture) {
			f.refused("not fresh", f.define("u"))
			f.refused("unknown", f.define(`v :- \+ w`))
		}},
		{"only an atom is negated", "p.", func(f fixture) {
			f.refused("cannot be negated", f.define(`q :- \+ \+ p`))
			f.refused("where an atom must", f.define(`q(X) :- \+ X`))
		}},
		{"split needs a known predicate", "p.", func(f fixture) {
			_, g := f.claim("false")
			for _, literal := range []string{"u", `\+ u`} {
				_, _, err := g.Split(number(literal))
				f.refused("unknown", err)
			}
		}},
		{"its atom is uncounted", "p.", func(f fixture) {
			h, g := f.claim("false :- p", 0)
			holds, _ := f.split(f.unfold(g, 0, true), term.Atom("p"))
			f.refused("more often than the goal", holds.Fold(h, []int{1}, nil))
		}},
		{"its goals keep later facts apart", "r :- p.", func(f fixture) {
			for padding := range 70 { // across the ends of chunks
				_, g := f.claim("r")
				for range padding {
					f.ok(g.Fold(f.rule("_ = _", 1), nil, number("a = a")))
				}
				holds, fails := f.split(g, term.Atom("p"))
				f.ok(holds.Fold(f.rule("r", 1), []int{padding}, nil))
				f.ok(fails.Fold(f.rule("_ = _", 1), nil, number("a = a")))
				f.refused("neither the head", fails.Close())
				f.refused("not open", g.Close())
				f.ok(holds.Close())
			}
		}},
		{"the two A are identical", "p(b).", func(f fixture) {
			_, g := f.claim(`false :- p(X), \+ p(a), \+ p(X)`)
			f.refused("not the negation", g.Close(0, 1))
			f.refused("not the negation", g.Close(0, 0))
			f.ok(g.Close(0, 2))
		}},
		{"a tested variable decides nothing", "p.", func(f fixture) {
			for _, literal := range []string{"integer(X)", `\+ integer(X)`, "'$rational'(X)", "X =< X", `\+ X =< X`, "X @< a", "f(X) =< 1", `\+ p`} {
				_, g := f.claim("false :- " + literal)
				f.refused(notFalse, g.Close(0))
			}
		}},
		{"floats are not readable", "p.", func(f fixture) {
			f.refused(unreadable, f.sum(`false :- \+ 0.5 =< 1`, times("1", 0)))
			_, g := f.claim(`false :- \+ 0.5 =< 1`)
			f.refused(notFalse, g.Close(0))
		}},
		{"negated comparisons need numeric variables", "p.", func(f fixture) {
			f.refused(unreadable, f.sum(`false :- \+ X =< 0, \+ 0 =< X`, times("1", 0), times("1", 1)))
			f.ok(f.sum(`false :- \+ X =< 0, \+ 0 =< X, '$rational'(X)`, times("1", 0), times("1", 1)))
			_, g := f.claim(`false :- \+ X =< 0, \+ 0 =< X, \+ integer(X)`)
			f.refused("no type test", g.Sum([]transform.Summand{times("1", 0), times("1", 1)}, []int{2}))
		}},
		{"tightening needs integral sides", "p.", func(f fixture) {
			f.refused(noContradiction, f.sum(`false :- \+ X =< 0, \+ 1 =< X, '$rational'(X)`, times("1", 0), times("1", 1)))
			f.ok(f.sum(`false :- \+ X =< 0, \+ 1 =< X, integer(X), '$rational'(X)`, times("1", 0), times("1", 1)))
		}},
		{"with no fraction in them", "p.", func(f fixture) {
			f.refused(noContradiction, f.sum(`false :- \+ X =< 1r2, X =< 1, integer(X)`, times("1", 0), times("1", 1)))
		}},
		{"it ends strictness", "p.", func(f fixture) {
			f.refused(noContradiction, f.sum(`false :- \+ X =< 0, X =< 1, integer(X)`, times("1", 0), times("1", 1)))
		}},
		{"it rounds down", "p.", func(f fixture) {
			f.ok(f.sum(`false :- 1 =< 2*X, 2*X =< 1, integer(X)`, times("1", 0), times("1", 1)))
			f.refused(noContradiction, f.sum(`false :- -3 =< 2*X, 2*X =< -1, integer(X)`, times("1", 0), times("1", 1)))
		}},
		{"an inequality's multiplier is a positive number", "p.", func(f fixture) {
			for _, n := range []string{"-1", "0", "0-1", "X"} {
				f.refused("positive number", f.sum(`false :- \+ 1r2 =< 0, integer(X)`, times(n, 0)))
			}
			f.refused("no inequality", f.sum(`false :- \+ 1 =:= 0`, times("1", 0)))
		}},
		{"squares are not strict", "p.", func(f fixture) {
			f.refused(noContradiction, f.sum(`false :- \+ 1r2 =< 0`, transform.Summand{Facts: []int{0}, Times: term.Int(1), Square: term.Int(0)}))
			f.ok(f.sum(`false :- integer(X), \+ 0 =< X*X`, times("1", 1), transform.Summand{Times: term.Int(1), Square: term.Var(0)}))
		}},
		{"a strict product has only strict factors", "p.", func(f fixture) {
			f.refused(noContradiction, f.sum(`false :- \+ 1r2 =< 0, 0 =< 0`, times("1", 0, 1)))
		}},
		{"let takes a new variable", "p.", func(f fixture) {
			_, g := f.claim("integer(X)")
			f.ok(errorOf(g.Let(term.Int(0), nil)))
			f.refused("neither the head", g.Close())
			f.refused(unreadable, errorOf(g.Let(term.Var(0), typeTests(g))))
		}},
		{"its Z is integral only if E is", "p.", func(f fixture) {
			for e, integral := range map[string]bool{"1r2": false, "2*1r2": false, "X": false, "2-3": true} {
				_, g := f.claim("false :- '$rational'(X)")
				z, err := g.Let(number(e), []int{0})
				f.ok(err)
				if got := g.Find(term.New(transform.Integer, z)) >= 0; got != integral {
					f.t.Errorf("the value of %s is integral: %v", e, got)
				}
			}
		}},
		{"the floor needs a positive B", "p.", func(f fixture) {
			_, g := f.claim(`false :- 0 =< 0, \+ 0 =< -1, \+ X =< 0, \+ 2 =< 0`)
			f.refused("for the divisor", errorOf(g.Floor(term.Int(1), 0, nil)))
			f.refused("for the divisor", errorOf(g.Floor(term.Int(1), 1, nil)))
			f.refused(unreadable, errorOf(g.Floor(term.Int(1), 2, nil)))
			f.ok(errorOf(g.Floor(term.Int(1), 3, nil)))
		}},
		{"X = Y needs unique constants", "p.", func(f fixture) {
			_, g := f.claim("1+1 = 2 :- 1+1 =:= 2, '$rational'(2)")
			f.refused("does not match", g.Fold(f.Laws()[transform.EqualNumbers], []int{1, 1, 0}, g.Head()))
			if truth, _ := transform.Evaluate(number("'$rational'(1+1)")); truth || term.Rational(big.NewRat(4, 2)) != term.Int(2) || !term.Equal(number("2r4"), number("1r2")) {
				f.t.Error("a number has two forms")
			}
		}},
		{"a given literal's min is 0", "p.", func(f fixture) {
			f.ok(errorOf(f.Restate(f.rule("p", 1), 0, number("0 =< 1"), f.groundLemma("0 =< 1"))))
			f.has("p", "p :- 0=<1 (1,1)")
			f.refused("1 < 1 + 0 is false", f.fold("p :- p, 0 =< 1", 0, pair(f.rule("p", 2), f.rule("p", 1), 0)))
		}},
		{"restate uses the other atoms", "p :- 1 =< 0.", func(f fixture) {
			lemma, g := f.claim("1 =< 0 :- 1 =< 0")
			f.ok(g.Close())
			f.ok(f.Finish())
			f.refused("no atom 1", errorOf(f.Restate(f.rule("p", 1), 0, nil, transform.Instance{Lemma: lemma, On: []int{0}})))
		}},
		{"it takes given literals only", "p.", func(f fixture) {
			lemma, g := f.claim("p")
			f.ok(g.Fold(f.rule("p", 1), nil, nil))
			f.ok(g.Close())
			f.ok(f.Finish())
			f.refused("not a given one", errorOf(f.Restate(f.rule("p", 1), 0, term.Atom("p"), transform.Instance{Lemma: lemma})))
		}},
		{"a program is stratified", `p. q :- \+ p.`, func(f fixture) {
			lemma, g := f.claim(`\+ q`)
			holds, fails := f.split(g, term.Atom("q"))
			f.ok(fails.Close())
			holds = f.unfold(holds, 0, false)
			f.ok(holds.Fold(f.rule("p", 1), nil, nil))
			f.ok(holds.Close(1, 2))
			f.ok(f.Finish())
			f.ok(errorOf(f.Restate(f.rule("p", 1), 0, g.Head(), transform.Instance{Lemma: lemma})))
			f.refused("its own negation", errorOf(f.Program(term.Functor{Name: "p"})))
		}},
	} {
		t.Run(c.condition, func(t *testing.T) { c.try(load(t, program(c.program))) })
	}
}

func TestRestatingPassesOnTheBasis(t *testing.T) {
	src := program("p :- 1 =< 0.")
	src.Assumptions = []transform.Statement{statement("absurd", "1 =< 0")}
	f := load(t, src)
	f.ok(errorOf(f.Restate(f.rule("p", 1), 0, nil, transform.Instance{Lemma: f.Assumptions()[0]})))
	theorem, err := f.Program(term.Functor{Name: "p"})
	if f.ok(err); len(theorem.Basis()) != 1 {
		t.Errorf("basis %v", theorem.Basis())
	}
}

func TestARefutationMeetsWhatIsRefutable(t *testing.T) {
	src := program("p. q.")
	src.Statements = []transform.Statement{statement("s", "false :- p")}
	src.Statements[0].Refutable = statement("", "false :- q").Obligations
	f := load(t, src)
	fact := func(atom string) []*transform.Rule {
		lemma, g := f.claim(atom)
		f.ok(g.Fold(f.rule(atom, 1), nil, nil))
		f.ok(g.Close())
		f.ok(f.Finish())
		return []*transform.Rule{lemma}
	}
	f.refused("no instance", errorOf(f.Refute("s", fact("p"))))
	f.ok(errorOf(f.Refute("s", fact("q"))))
}

func TestAlgebraIsBounded(t *testing.T) {
	f := load(t, program("p."))
	_, g := f.claim("false :- integer(X), integer(Y), integer(Z)")
	for _, e := range []term.Term{number("X+Y+Z+1"), term.Int(1 << 62)} {
		for range 16 {
			e = term.New("*", e, e)
		}
		f.refused("beyond their limit", errorOf(g.Let(e, typeTests(g))))
		if _, decided := transform.Evaluate(term.New(transform.AtMost, e, term.Int(0))); decided {
			t.Error("a comparison past the limit is decided")
		}
	}
}

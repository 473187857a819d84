package statement

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// problem states the claim named c.
func problem(text string) (*Problem, error) {
	f, err := Read(syntax.Source{Name: "f.pl", Data: []byte(text)})
	if err != nil {
		return nil, err
	}
	if _, err := f.Select("c"); err != nil {
		return nil, err
	}
	th, err := f.Theory(nil)
	if err != nil {
		return nil, err
	}
	return th.Problem("c")
}

func show(clauses ...transform.Clause) string {
	var lines []string
	style := syntax.Style{Names: strings.Split("ABCDEFGH", "")}
	for _, c := range terms.Loadable(clauses) {
		lines = append(lines, strings.ReplaceAll(style.Format(c.Term), " ", ""))
	}
	return strings.Join(lines, " ")
}

const system = "init(0). trans(X, s(X)). p(0). q(_, s(_)).\n"

func TestStatements(t *testing.T) {
	const reach = "$reach(A):-init(A) $reach(A):-$reach(B),trans(B,A) "
	for _, c := range []struct{ name, text, obligations, clauses string }{
		{"atom as head", "p(a). q(b). :- theorem(c, (p(X) => q(X))).", "q(A):-p(A)", "p(a) q(b)"},
		{"existential", "p(a,b). :- theorem(c, (p(X,_) => p(_,X))).", "$right(c)(A):-p(A,B)", "p(a,b) $right(c)(A):-p(B,A)"},
		{
			"equivalence", "p(a,b). q(a). :- theorem(c, (p(X,_) <=> q(X) ; X = b)).",
			"$right(c)(A):-p(A,B) $left(c)(A):-q(A) $left(c)(A):-A=b",
			"p(a,b) $right(c)(A):-q(A) $right(c)(A):-A=b q(a) $left(c)(A):-p(A,B)",
		},
		{"true and fail", "p :- true, fail. :- theorem(c, (p => false)).", "false:-p", "p:-false"},
		{"bar", "p :- (fail | true). :- theorem(c, (p => false)).", "false:-p", "p:-false p"},
		{"standard import", ":- import last/2 from basics. :- theorem(c, (last(_, _) => false)).", "false:-last(A,B)", "last([A],A) last([A|B],C):-last(B,C)"},
		{"declared", ":- table p/0. :- theorem(c, (p => false)).", "false:-p", ""},
		{"impure elsewhere", "p. q :- p, !, typo. :- theorem(c, (true => p)).", "p", "p"},
		{"override", "member(a, b). :- theorem(c, (member(_, _) => false)).", "false:-member(A,B)", "member(a,b)"},
		{
			"closure with a variable", "le(0,0). :- theorem(c, (maplist(le(_), _) => false)).",
			"false:-$maplist(le(_),_)(A,B)",
			"$maplist(le(_),_)(A,[]) $maplist(le(_),_)(A,[B|C]):-le(A,B),$maplist(le(_),_)(A,C) le(0,0)",
		},
		{
			"own higher-order predicate", "p(a). on(G, X) :- call(G, X). :- theorem(c, (on(on(p), _) => false)).",
			"false:-$on(on(p),_)(A)", "$on(on(p),_)(A):-$on(p,_)(A) $on(p,_)(A):-p(A) p(a)",
		},
		{"comparison", ":- theorem(c, (X < Y + 1, X > 0 => X \\== Y)).", `\+A=B:-integer(A),integer(B),\+B+1=<A,\+A=<0`, ""},
		{"with a fraction", "half(1r2). :- theorem(c, (X is Y => X = Y)).", "A=B:-$rational(B),$rational(A),A=:=B", ""},
		{"constraints", ":- theorem(c, ({X = Y / 2 ; X < 1} => false)).", `false:-$rational(A),$rational(B),A=:=1r2*B false:-$rational(A),\+1=<A`, ""},
		{"local variables", "p(a, b). :- theorem(c, (\\+ p(X, Y) => \\+ p(Z, Z), X = a)).",
			`$right(c)(A):-\+$not(c)(A)`, `$not(c)(A):-p(A,B) $right(c)(A):-\+$not(c),A=a p(a,b) $not(c):-p(A,A)`},
		{"if-then-else", "p(X) :- ( X == a -> true ; X = b ). :- theorem(c, (p(_) => false)).", "false:-p(A)", `p(A):-A=a p(A):-\+A=a,A=b`},
		{"library", ":- theorem(c, (reverse(_, _) => false)).", "false:-$reverse(A,B)",
			"$reverse([],[]) $reverse([A|B],C):-$reverse(B,D),append(D,[A],C) append([],A,A) append([A|B],C,[A|D]):-append(B,C,D)"},
		{"no override in the library", "member(a, b). :- theorem(c, (memberchk(_, _) => false)).", "false:-$member(A,B)",
			"$member(A,[A|B]) $member(A,[B|C]):-$member(A,C)"},
		{"overridden built-in", "forall(a, b). :- theorem(c, (forall(_, _) => false)).", "false:-forall(A,B)", "forall(a,b)"},
		{"finite bound", ":- theorem(c, (integer(H), between(0, H, 1) => false)).", `false:-integer(A),0=<1,1=<A`, ""},
		{"negated state predicate", system + ":- property(c, ag(implies(p, not(p)))).",
			"$then(c)(A):-$reach(A),p(A)", reach + `p(0) $then(c)(A):-\+p(A) init(0) trans(A,s(A))`},
		{"never", system + ":- property(c, ag(not(p))).", "false:-$reach(A),p(A)", reach + "p(0) init(0) trans(A,s(A))"},
		{"always", system + ":- property(c, ag(p)).", "p(A):-$reach(A)", reach + "p(0) init(0) trans(A,s(A))"},
		{
			"implies", system + ":- property(c, ag(implies(and(q(X), q(X)), or(p, false)))).",
			"$then(c)(A):-$reach(A),$if(c)(A)",
			reach + "$if(c)(A):-q(B,A),q(C,A) $then(c)(A):-p(A) $then(c)(A):-false init(0) trans(A,s(A)) q(A,s(B)) p(0)",
		},
		{
			"until, with actions", "init(0). trans(0,a,1). trans(S,T) :- trans(S,_,T). p(0). q(1). :- property(c, eu(p, q)).",
			"$until(c)(A):-init(A)",
			"init(0) $until(c)(A):-q(A) $until(c)(A):-p(A),trans(A,B,C),$until(c)(C) q(1) p(0) trans(0,a,1)",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, err := problem(c.text)
			if err != nil {
				t.Fatal(err)
			}
			var obligations []transform.Clause
			for _, o := range p.Obligations {
				obligations = append(obligations, o.Clause)
			}
			if got := show(obligations...); got != c.obligations {
				t.Errorf("obligations\n got %s\nwant %s", got, c.obligations)
			}
			if got := show(p.Clauses()...); got != c.clauses {
				t.Errorf("clauses\n got %s\nwant %s", got, c.clauses)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	const claim = "\n:- theorem(c, (p => false))."
	for _, c := range []struct{ text, want string }{
		{"p :- q.\nq :- p, !." + claim, "f.pl:2:9: q/0 uses !/0, which prove does not take: remove the cut"},
		{"p :- (true *-> fail ; true)." + claim, "*->/2"},
		{"p :- 9 < 2**3." + claim, "computes with 2**3"},
		{"p :- _ is pi." + claim, "computes with pi"},
		{"p :- _ is 1 / 2." + claim, "use // or div"},
		{"p :- _ is 0.5." + claim, "a float is not exact"},
		{"p :- {_ = 1 / _}." + claim, "/ by a number other than 0"},
		{"p :- {_ = 1 / 0}." + claim, "/ by a number other than 0"},
		{"p :- {_ = 3 mod 2}." + claim, "computes with 3 mod 2"},
		{"p :- {q}." + claim, "write comparisons there"},
		{":- use_module(library(clpfd)). p :- _ #= 1r2." + claim, "computes with 1r2"},
		{"q(0.5).\np :- q(X), X > 0." + claim, "f.pl:1:1: the float 0.5"},
		{"p :- \\+ p." + claim, "not stratified"},
		{"p :- forall(q, p). q." + claim, "not stratified"},
		{"p :- findall(X, q(X), _). q(a)." + claim, "does not start with member/2"},
		{"p :- findall(X, member(X, []), _). member(a, _)." + claim, "own member/2"},
		{"p :- aggregate_all(max(X), member(X, [1]), _)." + claim, "more than a count"},
		{"p :- q((true -> fail)). q(G) :- G ; true." + claim, "(If -> Then)"},
		{"p :- insert([], a, _)." + claim, "has no clause"},
		{"p. :- theorem('$c', (p => p))." + claim, "reserved"},
		{"p :- helpr. helper." + claim, "did you mean helper/0?"},
		{"p :- 3." + claim, "the goal 3, which cannot be called"},
		{":- dynamic q/0, p/0." + claim, "p/0 is dynamic"},
		{":- dynamic([user:p/0])." + claim, "p/0 is dynamic"},
		{":- table p/0 as dynamic." + claim, "as dynamic"},
		{":- table q(_,min). q(a,1). p :- q(a,_)." + claim, "mode-directed"},
		{":- table (<)/2. p :- 1 < 2." + claim, "built in"},
		{"p :- fail. p, true => true." + claim, "`Head => Body` rule"},
		{"p :- fail. user:p." + claim, "another module"},
		{"p :- fail. term_expansion(a, p)." + claim, "could change any clause"},
		{"p :- fail. :- initialization(assertz(p))." + claim, "could add clauses"},
		{"p :- fail. go. :- go." + claim, "could add clauses"},
		{"set_prolog_flag(_, _) :- assertz(p). :- set_prolog_flag(gc, true). p :- fail." + claim, "could add clauses"},
		{"p :- q(G), call(G). q(true)." + claim, "not known from the text"},
		{"q(true).\np :- q(G), maplist(G, [])." + claim, "f.pl:2:12: p/0 calls a closure"},
		{"\n\np :- maplist(atom, [])." + claim, "f.pl:3:6: maplist/2 uses atom/1"},
		{"p :- q(true). q(G) :- G, q(f(G)), q(g(G)). f(G) :- G. g(G) :- G." + claim, "grow past the limit"},
		{"p :- '$reach'(_). " + system + ":- property(d, ag(p))." + claim, "has no clause"},
		{"'$right(c)'." + claim, "reserved"},
		{":- table length/2. p :- length([], 0)." + claim, "cannot define length/2"},
		{"number(z). p :- number(1)." + claim, "cannot define number/1"},
		{"p :- ground(a)." + claim, "ground/1, which prove does not take"},
		{":- table p/0. [p]." + claim, "a list is not a clause"},
		{":- table p/0. (p :- true) :- true." + claim, "cannot define :-/2"},
		{":- table p/0. (:- p) :- true." + claim, "cannot define :-/1"},
		{":- table p/0. (p --> []) :- true." + claim, "cannot define -->/2"},
		{":- table member/2. p :- member(b, [b])." + claim, "hides the library's"},
		{":- discontiguous reverse/2. p :- reverse([], [])." + claim, "hides the library's"},
		{":- table p." + claim, "expected Name/Arity"},
		{":- import q/0, member/2 from mine. p :- member(a, [])." + claim, "member/2 is imported from mine"},
		{":- import p/0 from mine. p :- fail." + claim, "p/0 is imported from mine"},
		{":- use_module(library(lists), [subtract/3 as append]). p :- append([a], [a], [])." + claim, "by their own names"},
		{":- set_prolog_flag(occurs_check, false). p :- X = f(X)." + claim, "f.pl:1:1: a proof takes the flag occurs_check to be true"},
		{":- set_prolog_flag(unknown, fail). p." + claim, "the flag unknown to be error"},
		{":- set_prolog_flag(var_prefix, true). p :- fail." + claim, "the flag var_prefix"},
		{":- discontiguous(q/0), set_prolog_flag(double_quotes, codes). p :- \"\" = []." + claim, "the flag double_quotes"},
		{":- discontiguous(q/0), dynamic(p/0)." + claim, "p/0 is dynamic"},
		{":- discontiguous(p/0), include(more)." + claim, "include/1 as a directive of its own"},
		{":- if(true). p. :- endif." + claim, "conditional compilation"},
		{"p. false." + claim, "built in"},
		{"p. a = b." + claim, "built in"},
		{"p. :- assume(a, (p => atom(a)))." + claim, "atom/1"},
		{"p. :- theorm(d, (p => p))." + claim, "did you mean theorem/2?"},
		{"p." + claim + claim, "already stated at f.pl:2:1"},
		{"p. :- theorem(c, p).", "(true => Goal)"},
		{"p.", "has no claim"},
		{"p. :- theorem(cc, (p => p)).", "did you mean cc?"},
		{"trans(0,1). p(0). :- property(c, ag(p)).", "init/1"},
		{"init(0). tran(0,1). p(0). :- property(c, ag(p)).", "did you mean tran/2?"},
		{system + "trans(0,a,1). :- property(c, ag(p)).", "both trans/2 and trans/3"},
		{"init(0). p(0). trans(0,a,1). user:trans(0,2). :- property(c, ag(p)).", "another module"},
		{"init(0). p(0). trans(0,a,1). :- dynamic trans/2. :- property(c, ag(p)).", "could hide a transition"},
		{"init(0). p(0). trans(0,a,1).\ninstance(_,0) :- assertz(trans(0,2)). :- property(c, ag(p)).", "f.pl:2:1: trans/2 is changed here"},
		{system + "go :- forall(p(X), assertz(trans(X,a,2))). :- property(c, ag(p)).", "trans/3 is changed here"},
		{system + "trans(X,X) :- atom(X). :- property(c, ef(p)).", "atom/1"},
		{system + ":- property(c, agg(p)).", "did you mean ag/1?"},
	} {
		if _, err := problem(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestOtherFormulas(t *testing.T) {
	for _, formula := range []string{"p", "af(p)", "ag(ef(p))", "ag(not(deadlock))", "ef(not(ex(p)))", "ltl(g(p))"} {
		if _, err := problem(system + ":- property(c, " + formula + ")."); !errors.Is(err, ErrForm) {
			t.Errorf("%s: got %v", formula, err)
		}
	}
}

func TestImpurePredicatesAreWithheld(t *testing.T) {
	f, err := Read(syntax.Source{Name: "f.pl", Data: []byte("a :- b. b :- c. c :- a. c :- d, !. d. :- theorem(t, (a => false)).")})
	if err != nil {
		t.Fatal(err)
	}
	th, err := f.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	src := th.Root().Source()
	for name, refused := range map[term.Atom]bool{"a": true, "b": true, "c": true, "d": false} {
		if got := src.Refused[term.Functor{Name: name}]; (got != nil) != refused {
			t.Errorf("%s: refused with %v", name, got)
		}
	}
	if len(src.Statements) != 0 {
		t.Errorf("the kernel got %v", src.Statements)
	}
}

// Multiplied out, this body would give 2^n clauses.
func TestDisjunctionsStayLinear(t *testing.T) {
	const n = 200
	var goals []string
	for i := range n {
		goals = append(goals, fmt.Sprintf("(X%d = a ; X%[1]d = b)", i))
	}
	p, err := problem("p :- " + strings.Join(goals, ", ") + ". :- theorem(c, (p => false)).")
	if err != nil {
		t.Fatal(err)
	}
	distinct := map[string]bool{}
	for _, c := range p.Clauses() {
		if c.Head == term.Atom("p") && len(c.Body) == n {
			distinct[show(c)] = true
		}
	}
	if want := maxProduct + 2*(n-4); len(p.Clauses()) != want || len(distinct) != maxProduct {
		t.Errorf("got %d clauses, %d of them for p; want %d and %d", len(p.Clauses()), len(distinct), want, maxProduct)
	}
}

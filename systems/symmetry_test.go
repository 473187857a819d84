package systems_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
)

// network is the frame of the random models: each process has a phase and a pointer.
const network = `
:- symmetric(s(id, processes(p(_, id)), set(m(id, id)), list(id))).
instance(N, s(Owner, Ps, [], [])) :- length(Ps, N), maplist(=(p(a, none)), Ps), start(Owner).
trans(s(O, Ps, Net, Q), K-I-J, s(O1, Ps1, Net1, Q1)) :-
    nth1(I, Ps, P, Rest), nth1(J, Ps, Other), I \== J,
    rule(K, I, J, Other, v(O, P, Net, Q), v(O1, P1, Net1, Q1)), nth1(I, Ps1, P1, Rest).
some(X, s(_, Ps, _, _)) :- memberchk(p(X, _), Ps).
two(X, s(_, Ps, _, _)) :- select(p(X, _), Ps, Rest), memberchk(p(X, _), Rest).
mutual(s(_, Ps, _, _)) :- nth1(I, Ps, p(_, J)), integer(J), nth1(J, Ps, p(_, I)).
owner(X, s(O, Ps, _, _)) :- integer(O), nth1(O, Ps, p(X, _)).
% These tell processes apart.
at(I, X, s(_, Ps, _, _)) :- nth1(I, Ps, p(X, _)).
ends(X, Y, s(_, [p(X, _)|Ps], _, _)) :- last(Ps, p(Y, _)).
upward(s(_, _, Net, _)) :- member(m(I, J), Net), I < J.
`

func randomNetwork(r *rand.Rand) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	phase := func() string { return pick("a", "b", "c") }
	text := network + pick("start(none).", "start(2).", "start(1). start(none).")
	for k, from := range []string{"a", "a", "b", phase(), phase()} {
		guard := "true"
		if k > 0 {
			guard = pick("true", "O == I", "O \\== J", "P == J", "Other = p("+phase()+", _)", "Other = p(_, I)", "memberchk(m(J, I), Net)", "Q = [J|_]")
		}
		net := pick("Net1 = Net", "Net1 = Net", "Net \\= [_,_|_], ord_add_element(Net, m(I, J), Net1)", "ord_del_element(Net, m(J, I), Net1)")
		queue := pick("Q1 = Q", "Q1 = Q", "Q1 = Q", "( Q = [_,A] -> Q1 = [A,I] ; append(Q, [I], Q1) )")
		text += fmt.Sprintf("\nrule(%d, I, J, Other, v(O, p(%s, P), Net, Q), v(%s, p(%s, %s), Net1, Q1)) :- %s, %s, %s.",
			k, from, pick("O", "O", "I", "J"), phase(), pick("P", "P", "J", "none"), guard, net, queue)
	}
	atom := func() string {
		return pick("some("+phase()+")", "two(b)", "two(c)", "mutual", "owner("+phase()+")", "deadlock", "at(2, c)", "ends("+phase()+", c)", "upward")
	}
	for i := range 6 {
		f := pick(atom(), atom(), "and("+atom()+", "+atom()+")")
		text += fmt.Sprintf("\n:- property(c%d, "+pick("ag(not(%s))", "ag(not(%s))", "ef(%s)", "not(ef(%s))", "not(ag(not(%s)))", "ag(ef(%s))")+").", i, f)
	}
	return text
}

func TestRandomSymmetricModels(t *testing.T) {
	reduced, runs := 0, 0
	for seed := range uint64(*systemCount / 8) {
		text := randomNetwork(rand.New(rand.NewPCG(seed, 14)))
		size := 2 + int(seed%3/2)
		full := mustCheck(t, text, systems.Options{Size: &size, NoSymmetry: true})
		for i, got := range mustCheck(t, text, systems.Options{Size: &size}) {
			if want := full[i]; got.Verdict != want.Verdict || got.Symmetry != "" && len(got.Run.States) != len(want.Run.States) || want.Symmetry != "" {
				t.Fatalf("%s\n%s at size %d %s in %d states, but without symmetry %s in %d", text, got.Claim, size, got.Verdict, len(got.Run.States), want.Verdict, len(want.Run.States))
			}
			if got.Symmetry == "" {
				continue
			}
			reduced++
			if got.Verdict == systems.Fails {
				runs++
				start := fmt.Sprintf("\nstarts(_) :- instance(%d, %s).\n:- property(real, starts).", size, syntax.Format(got.Run.States[0]))
				if r := mustCheck(t, text[:strings.Index(text, ":- property")]+start, systems.Options{Size: &size}); r[0].Verdict != systems.Holds {
					t.Fatalf("%s\nthe run for %s starts in no initial state", text, got.Claim)
				}
			}
		}
	}
	if reduced < 10 || runs < 3 {
		t.Errorf("only %d claims used symmetry, with %d runs", reduced, runs)
	}
}

// counters has processes that count from 0 to 3.
const counters = `:- symmetric(processes(_)).
instance(N, Ps) :- length(Ps, N), maplist(=(0), Ps).
trans(Ps, Ps1) :- nth1(I, Ps, P, Rest), P < 3, Q is P + 1, nth1(I, Ps1, Q, Rest).
`

func TestWhichClaimsUseSymmetry(t *testing.T) {
	text := counters + `
done(Ps) :- maplist(==(3), Ps).
over(Ps) :- member(P, Ps), P > 3.
at(I, Ps) :- nth1(I, Ps, 4).
third(Ps) :- nth1(3, Ps, 4).
ahead([3|Ps]) :- last(Ps, 0).
process(I, Ps) :- nth1(I, Ps, _).` +
		properties("ag(not(over))", "ef(done)", "ag(not(at(1)))", "ag(not(third))", "ag(not(ahead))", "af(done)", "forall(process(I), ag(not(at(I))))", "ag(not(deadlock))")
	var got []string
	for _, r := range mustCheck(t, text, systems.Options{Size: new(4)}) {
		got = append(got, fmt.Sprint(r.Verdict, " ", r.Symmetry))
	}
	if want := "holds checked, holds checked, holds , holds , fails , holds , holds , fails checked"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	r, err := systems.Explore(t.Context(), read(t, counters), systems.Options{Size: new(20)})
	if orbits := int64(23 * 22 * 21 / 6); err != nil || r.States != orbits || r.Symmetry != systems.SymmetrySampled {
		t.Errorf("explored %d states with symmetry %q (%v), want %d", r.States, r.Symmetry, err, orbits)
	}
}

// Of the states with so many processes, hardly any sample would have the predicate.
func TestRarePredicateThatTellsProcessesApart(t *testing.T) {
	text := counters + "rare([2, 1|Ps]) :- last(Ps, 3), \\+ memberchk(0, Ps), \\+ memberchk(1, Ps), \\+ memberchk(2, Ps)." + properties("ag(not(rare))")
	if r := mustCheck(t, text, systems.Options{Size: new(7)})[0]; r.Verdict != systems.Fails || r.Symmetry != "" {
		t.Errorf("%s with symmetry %q", r.Verdict, r.Symmetry)
	}
}

// One state among millions is beyond any sample, and smaller instances do not have it.
func TestPredicateThatSpellsOutTheProcesses(t *testing.T) {
	const text = `:- symmetric(processes(_)).
init([a, b, c, d, e, f, g, h, i, j]).
init([j, c, a, e, b, h, i, d, g, f]).
trans(Ps, Ps).
goal([j, c, a, e, b, h, i, d, g, f]).
front(Ps) :- Ps = [j, c, a, e, b, h, i, d|_].
known(Ps) :- forall(member(P, Ps), memberchk(P, [a, b, c, d, e, f, g, h, i, j])).
`
	var got []string
	for _, r := range mustCheck(t, text+properties("ag(not(goal))", "ag(not(front))", "ag(known)"), systems.Options{}) {
		got = append(got, fmt.Sprint(r.Verdict, " ", r.Symmetry))
	}
	if want := "fails , fails , holds sampled"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFormThatFitsNoState(t *testing.T) {
	for form, want := range map[string]int{"processes(_)": 0, "s(processes(_))": 1} {
		text := strings.Replace(counters, "processes(_)", form, 1)
		r, err := systems.Explore(t.Context(), read(t, text), systems.Options{Size: new(2)})
		if err != nil || strings.Count(fmt.Sprint(r.Warnings), "finds no process") != want {
			t.Errorf("%s: warnings %v (%v)", form, r.Warnings, err)
		}
	}
}

func TestJobsChangeNoRepresentative(t *testing.T) {
	text := strings.Replace(counters, "Q is P + 1", "Q is P + 1, atom_concat(n, I, _)", 1) + "sum(Ps) :- sum_list(Ps, 17)." + properties("ag(not(sum))")
	one, four := mustCheck(t, text, systems.Options{Size: new(7), Jobs: 1})[0], mustCheck(t, text, systems.Options{Size: new(7), Jobs: 4})[0]
	if one.Symmetry == "" || len(one.Run.States) != 18 || one.States != four.States || !reflect.DeepEqual(one.Run, four.Run) {
		t.Errorf("one job gives %+v, and four %+v", one, four)
	}
}

func TestFaultsOfSymmetry(t *testing.T) {
	const two = "\ninit(s([a, a], [])).\n:- property(p, ag(true)).\n"
	const form = ":- symmetric(s(processes(_), _))."
	for _, c := range []struct{ text, want string }{
		{form + two + "trans(s([a, P], Q), s([b, P], Q)).",
			"m.pl:1:1: the transitions break the symmetry: there is a step\n    from s([a,a],[])\n    to   s([b,a],[])\n  but with the processes renamed 2->1, 1->2 there is none\n    from s([a,a],[])\n    to   s([a,b],[])"},
		{form + two + "trans(s(Ps, []), s(Ps, [I])) :- nth1(I, Ps, a), I > 0, I < 3.\ntrans(s(Ps, [I]), s(Qs, [])) :- nth1(I, Ps, a, R), nth1(I, Qs, b, R).", "break the symmetry"},
		{":- symmetric(s(processes(_), set(id)))." + two + "trans(s(Ps, Q), s(Ps, [I|Q])) :- nth1(I, Ps, a), \\+ memberchk(I, Q).", "break the symmetry"},
		{":- symmetric(s(processes(_), set(m(_, id)))).\ninit(s([b, a], [m(write, 1), m(ack, 2)]))." + two + "trans(S, S).", "m.pl:1:1: a list that this form calls a set is not sorted"},
		{":- symmetric(s(set(id), _))." + two + "trans(S, S).", "m.pl:1:1: the form of a symmetric state needs processes(T)"},
		{":- symmetric(s(processes, _))." + two + "trans(S, S).", "m.pl:1:1: processes/0 in the form of a symmetric state"},
		{form + "\n" + form + two + "trans(S, S).", "m.pl:2:1: a file has one symmetric directive at most"},
		{form + two + "trans(s(Ps, _), s([_|Ps], [])).", "is not ground"},
		{form + two + "trans(s(_, Q), s(Ps, Q)) :- Ps = [a|Ps].", "cyclic"},
	} {
		file := read(t, c.text)
		if _, err := checkAll(t, file, systems.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot %v, want %s", c.text, err, c.want)
		}
		if _, err := checkAll(t, file, systems.Options{NoSymmetry: true}); strings.Contains(c.want, "symmetr") && err != nil {
			t.Errorf("%s\nwithout symmetry: %v", c.text, err)
		}
	}
}

func TestProcessesThatComeAndGo(t *testing.T) {
	const text = `:- symmetric(processes(_)).
init([]).
trans(Ps, [a|Ps]) :- length(Ps, N), N < 4.
trans(Ps, Qs) :- nth1(I, Ps, a, Rest), nth1(I, Qs, b, Rest).
trans(Ps, Qs) :- select(b, Ps, Qs).`
	if r, err := systems.Explore(t.Context(), read(t, text), systems.Options{}); err != nil || r.States != 15 {
		t.Errorf("explored %d orbits (%v), want 15", r.States, err)
	}
}

package reading

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
)

func read(t *testing.T, program, states, actions string) *Run {
	src := syntax.Source{Name: "f.pl", Data: []byte(program)}
	file, err := statement.Read(src)
	if err != nil {
		t.Fatal(err)
	}
	list := func(text string) []term.Term {
		c, err := syntax.Parse(syntax.Pos{}, "["+text+"]", nil)
		if err != nil {
			t.Fatal(err)
		}
		items, _ := term.Items(c.Term)
		return items
	}
	return NewModel(file, []syntax.Source{src}).Read(systems.Run{States: list(states), Actions: list(actions)})
}

func TestFields(t *testing.T) {
	for _, c := range []struct{ program, states, want string }{
		{"", "1, 2", "state=*2*"},
		{"", "[a,b], [a,c]", "process[1]=a process[2]=*c*"},
		{"trans(Ring, Ring1) :- p(Ring, Ring1).", "[a], [a,b]", "Ring[1]=a Ring[2]=*b*"},
		{"", "[a,b], [a]", "process[1]=a process[2]=*(gone)*"},
		{"", "s(x,[p(a,b)]), s(y,[p(a,c)])", "arg 1=*y* arg 2[1]=p(a,*c*)"},
		{"trans(s(Lock, Ps), s(Lock1, Ps)) :- q(Lock, Lock1).", "s(x,[a]), s(x,[b])", "Lock=x Ps[1]=*b*"},
		{"% A state is s(lock(Owner, Count),\n% Threads), of t(Place, Flag).\ntrans(s(L, T), s(L, T)).", "s(lock(a,0),[t(a,b)]), s(lock(a,1),[t(a,c)])",
			"lock.Owner=a lock.Count=*1* Threads[1].Place=a Threads[1].Flag=*c*"},
		{"trans(s(_, Queue), Queue).", "s(x,[]), s(x,[b])", "arg 1=x queue Queue=*[b]*"},
		{"trans(s(Ms), s(Ms1)) :- ord_add_element(Ms, b, Ms1).", "s([a]), s([a,b])", "set Ms=*[a,b]*"},
		{":- symmetric(s(processes(_), set(m(id)))).", "s([a],[m(1)]), s([b],[m(1)])", "arg 1[1]=*b* set arg 2=[m(1)]"},
		{"", "a-b-[c,d], a-e-[c,d]", "arg 1=a arg 2=*e* arg 3[1]=c arg 3[2]=d"},
		{"", "t(a,t(b,nil,nil),t(c,nil,nil)), t(a,t(b,nil,nil),t(d,nil,nil))", "root=a 2=b 3=*d*"},
		{"", "f(a), g(a)", "state=*g(a)*"},
		{"", "[], []", "queue state=[]"},
	} {
		run := read(t, c.program, c.states, "")
		var got []string
		for k, f := range run.Fields {
			got = append(got, [...]string{Set: "set ", Queue: "queue "}[f.Kind]+f.Label+"="+strings.Join(run.Cell(k, 0, 1), "*"))
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.states, got, c.want)
		}
	}
}

// However a state is cut, a step has a change exactly if its two states differ.
func TestNoChangeIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var state func(shape *rand.Rand, depth int) term.Term
	state = func(shape *rand.Rand, depth int) term.Term {
		if random.IntN(12) == 0 {
			shape = random
		}
		kind, parts := shape.IntN(5), make([]term.Term, 1+shape.IntN(3))
		if depth == 0 || kind == 0 {
			return []term.Term{term.Atom("a"), term.Int(-1), term.Nil}[shape.IntN(3)]
		}
		for i := range parts {
			parts[i] = state(shape, depth-1)
		}
		switch kind {
		case 1:
			return term.List(parts...)
		case 2:
			return term.Chain([]term.Atom{"-", term.Cons}[shape.IntN(2)], parts[1:], parts[0])
		}
		return term.New("s", parts...)
	}
	model := read(t, "% s(Aa, Bb)", "a", "").Model
	for seed := range uint64(5000) {
		before, after := state(rand.New(rand.NewPCG(seed, 0)), 3), state(rand.New(rand.NewPCG(seed, 0)), 3)
		run := model.Read(systems.Run{States: []term.Term{before, after}})
		if changes := run.Step(0).Changes; (changes == nil) != term.Equal(before, after) {
			t.Fatalf("%s to %s: %v", run.State(before), run.State(after), changes)
		}
	}
}

func TestItems(t *testing.T) {
	for states, want := range map[string]string{
		"s([a,b]), s([b,a]), s([])": "-a +a",
		"s([a,b,c]), s([a,c])":      "-b",
		"s([0]), s([0,0,-1])":       "+0 +(-1)",
	} {
		if got := read(t, "", states, "").Step(0).Changes[0].Cell.String(); got != want {
			t.Errorf("%s: got %s, want %s", states, got, want)
		}
	}
}

func TestCutKeepsTheChanges(t *testing.T) {
	long := strings.Repeat("x", 500)
	for _, c := range []Cell{{long}, {long, "A", long}, {"", "A" + long, ""}, {long, "A", long, "B", long}, append(slices.Repeat(Cell{long, "A"}, 50), "")} {
		cut := c.Cut(60)
		if utf8.RuneCountInString(cut.String()) > 61 || len(cut)%2 == 0 || c.Changed() && cut[1][0] != 'A' || len(c) == 5 && cut[3] != "B" {
			t.Errorf("%.20q is cut to %q", c, cut)
		}
	}
}

func TestEvents(t *testing.T) {
	const program = `
trans(s(Ps, Ms), call(R), s(Ps, Ms1)) :- member(R, [1, 2]), ord_add_element(Ms, call(R), Ms1).
trans(s(Ps, Ms), reply(R, I), s(Ps1, Ms1)) :-
    member(call(R), Ms), nth1(I, Ps, _, Rest), nth1(I, Ps1, R, Rest), ord_add_element(Ms, reply(R, I), Ms1).
trans(s(Ps, Ms), collect, s(Ps, Ms1)) :- select(reply(_, _), Ms, Ms1).`
	run := read(t, program,
		"s([0,0],[]), s([0,0],[call(1)]), s([0,0],[call(1),call(2)]), s([0,1],[call(1),call(2),reply(1,2)]), s([0,1],[call(1),call(2)]), s([0,1],[call(1),call(2),reply(1,2)])",
		"call(1), call(2), reply(1,2), collect, reply(1,2)")
	want := []string{
		"{0 [{call(1) 2 0 false}] []}",
		"{0 [{call(2) 2 1 false}] []}",
		"{2 [{reply(1,2) 2 2 false}] [{call(1) 2 0 true}]}",
		"{0 [] [{reply(1,2) 2 2 false}]}",
		"{2 [{reply(1,2) 2 4 false}] [{call(1) 2 0 true}]}",
	}
	for i, e := range run.Events(t.Context()) {
		if got := fmt.Sprint(e); got != want[i] {
			t.Errorf("step %d: got %s, want %s", i, got, want[i])
		}
	}
}

package cubicle_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
)

var models = flag.Uint64("models", 24, "how many random models to compare with the interpreter")

// A trial is one instance of a random model, and what the interpreter finds in it.
type trial struct {
	*testing.T
	*instance
	search
	file *statement.File
}

// eachTrial also sees to it that the models are of every kind.
func eachTrial(t *testing.T, try func(trial)) {
	kinds := map[string]uint64{}
	for seed := range *models {
		m := randomModel(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(m.text)
				}
			})
			file := mustRead(t, m.text)
			for size := 1; size <= 3; size++ {
				if in := m.instance(size); (m.size == 0 || m.size == size) && (size < 3 || len(in.places) < 6) {
					s := in.explore()
					kinds[fmt.Sprint("moves ", s.transitions > 0, ", bad ", s.shortest > 0)]++
					try(trial{t, in, s, file})
				}
			}
		})
	}
	if !t.Failed() && min(kinds["moves true, bad true"], kinds["moves true, bad false"]) < *models/10 {
		t.Errorf("too few instances of some kind: %v", kinds)
	}
}

// worldsOf returns those that a state of the program stands for.
func (t trial) worldsOf(state term.Term) (worlds []world) {
	w, free := t.blank(), map[term.Term][]place{}
	var unknowns []term.Term
	for _, at := range t.places {
		x := term.Args(state)[1+at.variable]
		for _, i := range []int{at.i, at.j}[:t.variables[at.variable].indexes] {
			items, _ := term.Items(x)
			x = items[i-1]
		}
		sort := t.variables[at.variable].sort
		if unknown, ok := term.As(x, "any", 1); ok {
			unknowns, free[unknown.Arg(0)] = append(unknowns, unknown.Arg(0)), append(free[unknown.Arg(0)], at)
		} else if named, ok := term.As(x, "v", 2); ok {
			w.set(at, int(named.Arg(1).(term.Int))*spacing/16)
		} else if atom, ok := x.(term.Atom); ok {
			w.set(at, slices.Index(constructors[sort], string(atom)))
		} else {
			n, _ := term.Exact(x).Float64()
			w.set(at, int(n*map[string]float64{"int": 1, "real": 2, "proc": spacing}[sort]))
		}
	}
	return slices.DeleteFunc(t.fill(w), func(w world) bool {
		return slices.ContainsFunc(unknowns, func(k term.Term) bool {
			return slices.ContainsFunc(free[k], func(at place) bool { return w.get(at) != w.get(free[k][0]) })
		})
	})
}

// The program reaches just the worlds that the interpreter does, and its counterexamples are shortest runs.
func TestProgramAgreesWithTheInterpreter(t *testing.T) {
	eachTrial(t, func(t trial) {
		size := len(t.processes)
		opts := systems.Options{Size: &size, Jobs: 1}
		explored, err := systems.Explore(t.Context(), t.file, opts)
		if t.worlds == nil && err != nil && strings.Contains(err.Error(), "there is no initial state") {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(t.variables, func(v variable) bool { return v.sort == "proc" || v.sort == "data" }) {
			t.compareWorlds(opts, int(explored.States))
		} else if int(explored.States) != len(t.worlds) || int(explored.Transitions) != t.transitions {
			t.Fatalf("size %d: %d states and %d transitions, want %d and %d", size, explored.States, explored.Transitions, len(t.worlds), t.transitions)
		}
		for r, err := range systems.Check(t.Context(), t.file, "safe", opts) {
			if err != nil || len(r.Run.States) != t.shortest {
				t.Fatalf("size %d: %s in %d states, %v; want %d", size, r.Verdict, len(r.Run.States), err, t.shortest)
			}
			t.follow(r.Run)
		}
	})
}

// With the symmetry that is derived for it, the program has runs as short, and no more states.
func TestDerivedSymmetryAgreesWithTheInterpreter(t *testing.T) {
	reduced := 0
	eachTrial(t, func(t trial) {
		opts := systems.Options{Size: new(len(t.processes)), Jobs: 1}
		full, err := systems.Explore(t.Context(), t.file, opts)
		if err != nil {
			return
		}
		opts.Symmetry = true
		orbits, err := systems.Explore(t.Context(), t.file, opts)
		if err != nil && strings.Contains(err.Error(), "--symmetry needs interchangeable processes") {
			return
		} else if err != nil || orbits.States > full.States {
			t.Fatalf("size %d: %d orbits of %d states, %v", *opts.Size, orbits.States, full.States, err)
		} else if orbits.States < full.States {
			reduced++
		}
		for r, err := range systems.Check(t.Context(), t.file, "safe", opts) {
			if err != nil || r.Symmetry != systems.SymmetryChecked || len(r.Run.States) != t.shortest {
				t.Fatalf("size %d: %s in %d states with symmetry %q, %v; want %d", *opts.Size, r.Verdict, len(r.Run.States), r.Symmetry, err, t.shortest)
			}
			t.follow(r.Run)
		}
	})
	if reduced == 0 {
		t.Error("no model has fewer orbits than states")
	}
}

func (t trial) compareWorlds(opts systems.Options, states int) {
	nodes, _, err := systems.Sketch(t.Context(), t.file, nil, states, opts)
	if err != nil {
		t.Fatal(err)
	}
	reached := map[world]bool{}
	for _, node := range nodes {
		for _, w := range t.worldsOf(node.State) {
			reached[t.normal(w)] = true
			if t.depth[t.normal(w)] == 0 {
				t.Fatalf("%s stands for a world that is not reachable", syntax.Format(node.State))
			}
		}
	}
	if len(nodes) == states && len(reached) != len(t.worlds) {
		t.Fatalf("size %d: the states stand for %d worlds, want %d", *opts.Size, len(reached), len(t.worlds))
	}
}

// follow checks that what is shown is a run, with any value that is still free taken to be the first process or datum.
func (t trial) follow(run systems.Run) {
	var pin func(term.Term) term.Term
	pin = func(x term.Term) term.Term {
		f, _ := term.FunctorOf(x)
		args := term.Args(x)
		if f.Name == "any" {
			return term.New("v", f.Name, term.Int(16))
		} else if args == nil {
			return x
		}
		for i := range args {
			args[i] = pin(args[i])
		}
		return term.New(f.Name, args...)
	}
	var last world
	for i, state := range run.Shown() {
		w := t.worldsOf(pin(state))[0]
		ok := t.initial(w)
		if i > 0 {
			action, _ := term.FunctorOf(run.Actions[i-1])
			var parameters []int
			for _, p := range term.Args(run.Actions[i-1]) {
				parameters = append(parameters, int(p.(term.Int))*spacing)
			}
			ok = t.allows(last, string(action.Name), parameters, w)
		}
		last = w
		if !ok || i == len(run.States)-1 && !t.bad(w) {
			t.Fatalf("state %d of the run is wrong: %s", i, syntax.Format(term.List(run.Shown()...)))
		}
	}
}

// cellTerms returns the index and the value of a cell, as the logic has them.
func (t trial) cellTerms(w world, at place) (index, value term.Term) {
	v, n := t.variables[at.variable], w.get(at)
	index = term.Int(at.i)
	if v.indexes == 2 {
		index = term.List(index, term.Int(at.j))
	}
	if names := constructors[v.sort]; names != nil {
		return index, term.Atom(names[n])
	}
	return index, term.Rational(big.NewRat(int64(n), map[string]int64{"int": 1, "data": 1, "real": 2, "proc": spacing}[v.sort]))
}

// state writes a world as a state of the logic.
func (t trial) state(w world) term.Term {
	parts := make([]term.Term, 1+len(t.variables))
	parts[0] = term.List([]term.Term{term.Int(1), term.Int(2), term.Int(3)}[:len(t.processes)]...)
	for _, at := range t.places {
		switch index, value := t.cellTerms(w, at); {
		case at.i == 0:
			parts[1+at.variable] = value
		case parts[1+at.variable] == nil:
			parts[1+at.variable] = term.New("const", value)
		default:
			parts[1+at.variable] = term.New("write", parts[1+at.variable], index, value)
		}
	}
	return term.New("s", parts...)
}

// harness lets Prolog decide whether a step leads to a given state. The parts that the step
// leaves to choice are put in first, and then each cell is compared.
const harness = `
:- dynamic step/3.
leads(S, A, Target, Cells) :-
    state(S), clause(step(S, A, T), Body), mapargs(offer, T, Target), call(Body), maplist(alike(T), Cells).
offer(X, Wanted) :- ( var(X) -> X = Wanted ; true ).
alike(T, cell(K, 0, V)) :- !, arg(K, T, V).
alike(T, cell(K, I, V)) :- arg(K, T, Array), once(at(Array, I, W)), W = V.
is_a(Type, X) :- ( var(X) -> true ; call(Type, X) ).
equal(X, E) :- ( var(X) -> X is E ; X =:= E ).
`

// load gives an engine the kernel's clauses.
func (t trial) load() *engine.Engine {
	theory, err := t.file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	var clauses []syntax.Clause
	for _, c := range theory.Root().Source().Clauses {
		for i, literal := range c.Body {
			switch f, _ := term.FunctorOf(literal); f.Name {
			case "integer", "$rational":
				c.Body[i] = term.New("is_a", term.Atom(strings.TrimPrefix(string(f.Name), "$")), term.Args(literal)[0])
			case "=:=":
				c.Body[i] = term.New("equal", term.Args(literal)...)
			}
		}
		if f, _ := term.FunctorOf(c.Head); f.Name != "$reach" {
			clauses = append(clauses, syntax.Clause{Term: term.New(":-", c.Head, term.Chain(",", c.Body, term.Atom("true")))})
		}
	}
	e := engine.New(engine.Options{})
	if err := cmp.Or(e.Consult(t.Context(), syntax.Source{Name: "harness", Data: []byte(harness)}), e.Load(t.Context(), clauses)); err != nil {
		t.Fatal(err)
	}
	return e
}

// In any world, reachable or not, the kernel's clauses say what the interpreter does of init,
// of unsafe, and of steps to the right world and to wrong ones near it.
func TestLogicAgreesWithTheInterpreter(t *testing.T) {
	eachTrial(t, func(t trial) {
		e, random := t.load(), rand.New(rand.NewPCG(1, 1))
		defer e.Close()
		expect := func(want bool, name term.Atom, args ...term.Term) {
			rows, err := e.Solve(t.Context(), term.New(name, args...))
			if err != nil {
				t.Fatal(err)
			}
			defer rows.Close()
			if rows.Next() != want || rows.Err() != nil {
				t.Fatalf("%s should be %t: %v", syntax.Format(term.New(name, args...)), want, rows.Err())
			}
		}
		// vary gives a random value to each cell that has none, and to some others.
		vary := func(w world, others int) world {
			for range others {
				w.set(t.places[random.IntN(len(t.places))], anything)
			}
			for _, at := range t.places {
				if choices := t.choices(&w, t.variables[at.variable].sort); w.get(at) == anything {
					w.set(at, choices[random.IntN(len(choices))])
				}
			}
			return w
		}
		for round := range 6 {
			w := vary(t.blank(), 0)
			if round < 4 && t.worlds != nil {
				w = vary(t.worlds[random.IntN(len(t.worlds))*min(round, 1)], round/2)
			}
			expect(t.initial(w), "init", t.state(w))
			expect(t.bad(w), "unsafe", t.state(w))
			for _, m := range t.moves(w) {
				var parameters, cells []term.Term
				for _, p := range m.parameters {
					parameters = append(parameters, term.Int(p/spacing))
				}
				next := vary(m.result, random.IntN(2))
				for _, at := range t.places {
					index, value := t.cellTerms(next, at)
					cells = append(cells, term.New("cell", term.Int(2+at.variable), index, value))
				}
				expect(t.allows(w, m.name, m.parameters, next), "leads", t.state(w), term.New(term.Atom(m.name), parameters...), t.state(next), term.List(cells...))
			}
		}
	})
}

// The search may leave a model open, but a verdict must fit the small instances.
func TestProverAgreesWithTheInterpreter(t *testing.T) {
	decided := 0
	for seed := range *models {
		m := randomModel(seed)
		prover, err := prove.New(mustRead(t, m.text), prove.Options{Timeout: time.Second})
		if err != nil {
			t.Fatalf("%v\n%s", err, m.text)
		}
		for r, err := range prover.Prove(t.Context()) {
			size := cmp.Or(m.size, 1+int(seed%2))
			if len(r.Run.States) > 0 {
				processes, _ := term.Items(term.Args(r.Run.States[0])[0])
				size = len(processes)
			}
			if err != nil || size <= 2 && r.Verdict != "unknown" && (r.Verdict == "refuted") != (m.instance(size).explore().shortest > 0) {
				t.Fatalf("seed %d: %s, %v, but not so at size %d\n%s", seed, r.Verdict, err, size, m.text)
			}
			if r.Verdict != "unknown" {
				decided++
			}
		}
	}
	if decided == 0 {
		t.Error("no model was decided")
	}
}

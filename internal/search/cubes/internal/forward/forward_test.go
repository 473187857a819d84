package forward

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
)

func samplesOf(t testing.TB, text string) *Samples {
	return NewSamples(budget.NewMeter(t.Context()), modeltest.Read(t, text))
}

const lock = `type place = Idle | Trying | Inside
var Locked : bool
array At[proc] : place
init (x) { At[x] = Idle && Locked = False }
unsafe (x y) { At[x] = Inside && At[y] = Inside }
transition try (x) requires { At[x] = Idle } { At[x] := Trying }
transition enter (x) requires { At[x] = Trying && Locked = False } { At[x] := Inside; Locked := True }
transition leave (x) requires { At[x] = Inside } { At[x] := Idle; Locked := False }
`

func TestSmallInstancesAreExhausted(t *testing.T) {
	s := samplesOf(t, lock)
	for s.Grow() {
	}
	// With n processes, none or one is inside, and each other is in one of two places.
	if want := 3 + 8 + 20 + 48; s.Len() != want || s.Bad() != nil {
		t.Errorf("%d samples, not %d, and the bad run %v", s.Len(), want, s.Bad())
	}
}

func TestShortestRunHasTheSmallestSize(t *testing.T) {
	s := samplesOf(t, strings.Replace(lock, " && Locked = False } { At[x] := Inside", " } { At[x] := Inside", 1))
	for s.bad == nil {
		s.instance(4).walk(s.instance(4).restart(), 100)
	}
	if run := s.Shortest(s.Bad()); run.Procs != 2 || len(run.Steps) != 4 {
		t.Errorf("the run has %d processes and %d steps", run.Procs, len(run.Steps))
	}
}

func TestDoubts(t *testing.T) {
	s := samplesOf(t, lock+`transition never (x) requires { At[x] = Inside && Locked = False } { At[x] := Idle }
transition crowd (x y z) requires { At[x] = Trying && At[y] = Trying && At[z] = Trying } { At[x] := Idle }`)
	if idle, procs := s.Idle(); !slices.Equal(idle, []int{3}) || procs != 4 || s.Empty() != nil {
		t.Errorf("%v are idle up to size %d, and the sizes %v are empty", idle, procs, s.Empty())
	}
	s = samplesOf(t, strings.NewReplacer("var", "var Turn : proc\nvar", "init (x) {", "init (x) { Turn = x &&").Replace(lock))
	if empty := s.Empty(); !slices.Equal(empty, []int{2, 3}) {
		t.Errorf("the sizes %v are empty", empty)
	}
}

func TestTransitionBeyondTheSamplesIsNotIdle(t *testing.T) {
	s := samplesOf(t, `var N : int
init () { N = 0 }
unsafe () { N < 0 }
transition count () { N := N + 1 }
transition wrap () requires { N = 1000000 } { N := 0 }`)
	if idle, _ := s.Idle(); idle != nil {
		t.Errorf("%v are idle", idle)
	}
}

func TestStartAndStepSolveForNumbers(t *testing.T) {
	s := samplesOf(t, `var X : real
var Y : real
init () { 0.0 < X && X < 1.0 && Y = 0.0 }
unsafe () { Y < 0.0 && X < 0.0 }
transition choose () { Y := . }`)
	space := cube.NewSpace(s.sys)
	x, y := linear.Variable(cube.VarOf(model.Cell{Var: 0})), linear.Variable(cube.VarOf(model.Cell{Var: 1}))
	c := cube.Cube{Literals: []cube.Literal{space.Sign(x.Plus(linear.Ratio(-1, 3)), cube.Equal)}}
	w, ok := s.Start(c)
	if ok {
		c.Literals = []cube.Literal{space.Sign(y.Sub(x).Plus(linear.Int(-700)), cube.Equal)}
		w, ok = s.Step(w, 0, nil, c)
	}
	if !ok || !w.Real() || w.in.unpack(w.in.at(w.sample))[1][0].Number.Cmp(big.NewRat(2101, 3)) != 0 {
		t.Errorf("no sample has X = 1/3 and Y = X + 700")
	}
	if _, ok := s.Start(c); ok {
		t.Error("an initial state has Y = X + 700")
	}
}

func TestStepRemovesProcessesInItsWay(t *testing.T) {
	s := samplesOf(t, `var Met : bool
var Alone : bool
init () { Met = False && Alone = False }
unsafe () { Met = True && Alone = True }
transition meet (x y) { Met := True }
transition wonder (x) requires { forall_other j. j = x } { Alone := True }`)
	s.Grow()
	space := cube.NewSpace(s.sys)
	isTrue := func(v int) cube.Literal {
		return space.Value(model.Cell{Var: v}, 1<<slices.Index(s.sys.Vars[v].Type.Values, "True"))
	}
	w, ok := s.Find(cube.Cube{Procs: 1, Literals: []cube.Literal{isTrue(0)}}, 0)
	if ok {
		w, ok = s.Step(w, 1, []int{0}, cube.Cube{Literals: []cube.Literal{isTrue(0), isTrue(1)}})
	}
	if !ok || w.Real() || w.in.procs != 1 || s.Bad() != nil {
		t.Errorf("a sample was made: %v; the bad run is %v", ok, s.Bad())
	}
}

func TestBadBlockWithManyProcesses(t *testing.T) {
	s := samplesOf(t, `array Up[proc] : bool
init (x) { Up[x] = False }
unsafe (a b c d e f g) { Up[a] = True && Up[b] = True && Up[c] = True && Up[d] = True && Up[e] = True && Up[f] = True && Up[g] = True }
transition rise (x) { Up[x] := True }`)
	for s.Bad() == nil && s.Grow() {
	}
	if run := s.Bad(); run == nil || !modeltest.IsRun(s.sys, run) {
		t.Errorf("the run is %+v", run)
	}
}

func BenchmarkFirstSamples(b *testing.B) {
	sys := modeltest.Read(b, lock)
	for b.Loop() {
		NewSamples(budget.NewMeter(b.Context()), sys).Grow()
	}
}

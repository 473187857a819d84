package backward_test

import (
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/cubes/internal/backward"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
)

//go:embed testdata/directory.cub
var directory string

const staleValue = "unsafe (p) { Copy[p] <> Absent && Value[p] <> Latest }\n"

// withStaleValue returns the directory with the claim that every copy is the latest.
func withStaleValue(t testing.TB) *model.System {
	return modeltest.Read(t, strings.Replace(directory, "unsafe", staleValue+"unsafe", 1))
}

func prove(t *testing.T, sys *model.System) *cube.Invariant {
	t.Helper()
	result, err := search(t, sys, 100e6)
	if result.Invariant == nil {
		t.Fatalf("no invariant, but the run %v and the error %v", result.Run, err)
	}
	if fault := faultOf(rand.New(rand.NewPCG(1, 2)), sys, result.Invariant); fault != "" {
		t.Fatal(fault)
	}
	return result.Invariant
}

func hasUniversal(l cube.Lemma) bool { return slices.ContainsFunc(l.Literals, cube.Literal.Universal) }

func TestInvariantIsSmallAndPlain(t *testing.T) {
	lemmas := prove(t, modeltest.Read(t, directory)).Lemmas
	if len(lemmas) > 12 || slices.ContainsFunc(lemmas, hasUniversal) {
		t.Errorf("%d lemmas, or a universal one", len(lemmas))
	}
}

// If the writer could vanish, memory would be stale. So the invariant must say that some holder exists.
func TestUniversalLiteralsWhenProcessesMustNotVanish(t *testing.T) {
	if !slices.ContainsFunc(prove(t, withStaleValue(t)).Lemmas, hasUniversal) {
		t.Error("no lemma has a universal literal")
	}
}

// The first guesses say that so many tickets are out, and need ever more processes.
func TestGuessesThatDriftAreShunned(t *testing.T) {
	prove(t, modeltest.Read(t, `type place = Idle | Waiting | Served
var Next : int
var Turn : int
array At[proc] : place
array Ticket[proc] : int
init (x) { At[x] = Idle && Next = 0 && Turn = 0 }
unsafe (x y) { At[x] = Served && At[y] = Served }
transition draw (x) requires { At[x] = Idle } { At[x] := Waiting; Ticket[x] := Next; Next := Next + 1 }
transition enter (x) requires { At[x] = Waiting && Ticket[x] = Turn } { At[x] := Served }
transition leave (x) requires { At[x] = Served } { At[x] := Idle; Turn := Turn + 1 }`))
}

// Here the drift is real: the proof counts up to three processes inside.
func TestDriftThatEnds(t *testing.T) {
	prove(t, modeltest.Read(t, `var Free : int
array Inside[proc] : bool
init (x) { Inside[x] = False && Free = 2 }
unsafe (x y z) { Inside[x] = True && Inside[y] = True && Inside[z] = True }
transition enter (x) requires { Inside[x] = False && 0 < Free } { Inside[x] := True; Free := Free - 1 }
transition leave (x) requires { Inside[x] = True } { Inside[x] := False; Free := Free + 1 }`))
}

// A false hint does no harm, and a true one supplies a sum that no guess would have.
func TestOtherClaimsServeAsGuesses(t *testing.T) {
	sys := modeltest.Read(t, `var Sent : int
var Got : int
var Lost : int
var Away : int
init () { Sent = 0 && Got = 0 && Lost = 0 && Away = 0 }
invariant () { 0 < Got }
invariant () { Sent - Got <> Away + Lost }
unsafe () { Away = 0 && Lost = 0 && Sent <> Got }
transition send () { Sent := Sent + 1; Away := Away + 1 }
transition get () requires { 0 < Away } { Got := Got + 1; Away := Away - 1 }
transition lose () requires { 0 < Away } { Lost := Lost + 1; Away := Away - 1 }`)
	if lemmas := prove(t, sys).Lemmas; len(lemmas) != 1 {
		t.Errorf("%d lemmas", len(lemmas))
	}
}

// Each process can rise just once, above one that has risen. No sampled instance is large enough.
func TestRunWithManyProcesses(t *testing.T) {
	text := "type level = L0 | L1 | L2 | L3 | L4 | L5 | L6 | L7\narray A[proc] : level\ninit (x) { A[x] = L0 }\nunsafe (x) { A[x] = L7 }\n" +
		"transition t0 (x) requires { A[x] = L0 } { A[x] := L1 }\n"
	for i := 1; i < 7; i++ {
		text += fmt.Sprintf("transition t%d (x y) requires { A[x] = L0 && A[y] = L%d } { A[x] := L%d }\n", i, i, i+1)
	}
	sys := modeltest.Read(t, text)
	result, err := search(t, sys, 500e6)
	if result.Run == nil || result.Run.Procs < 7 || !modeltest.IsRun(sys, result.Run) {
		t.Errorf("the run is %+v, and the error %v", result.Run, err)
	}
}

// Owner always points to a process, which no cube can say.
func TestSpuriousRunIsNoVerdict(t *testing.T) {
	result, err := search(t, modeltest.Read(t, `var Owner : proc
var Set : bool
var Lost : bool
init (x) { Set = False && Lost = False }
unsafe () { Lost = True }
transition set (x) { Owner := x; Set := True }
transition lose (x) requires { Set = True && Owner <> x && forall_other j. Owner <> j } { Lost := True }`), 20e6)
	if result != (backward.Result{}) || !errors.Is(err, backward.ErrSpurious) {
		t.Errorf("the result is %+v, and the error %v", result, err)
	}
}

// Wherever the meter ends, there is no result that rests on unfinished work.
func TestStoppedSearchGivesNothing(t *testing.T) {
	sys := withStaleValue(t)
	for steps := 1; ; steps += steps/4 + 1000 {
		result, err := search(t, sys, steps)
		if err == nil {
			if !reflect.DeepEqual(result.Invariant, prove(t, sys)) {
				t.Errorf("the invariant within %d steps is another", steps)
			}
			return
		}
		if result != (backward.Result{}) || !errors.Is(err, budget.ErrSteps) {
			t.Fatalf("within %d steps, the result is %+v, and the error %v", steps, result, err)
		}
	}
}

func BenchmarkDirectory(b *testing.B) {
	sys := withStaleValue(b)
	for b.Loop() {
		if _, err := search(b, sys, 100e6); err != nil {
			b.Fatal(err)
		}
	}
}

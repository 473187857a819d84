package cubes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/transform/trace"
)

// A process walks through 70 places, of which the last ten are inside a lock.
func TestLargeEnumerations(t *testing.T) {
	const n, enter = 70, 60
	var text strings.Builder
	text.WriteString("type place = P0")
	for i := 1; i < n; i++ {
		fmt.Fprintf(&text, " | P%d", i)
	}
	text.WriteString("\narray At[proc] : place\nvar Seen : place\nvar Any : place\nvar Free : bool\ninit (z) { At[z] = P0 && Seen = P0 && Free = True }\n")
	for i := range n {
		guard, update := "", ""
		if i+1 == enter {
			guard, update = "&& Free = True", "Free := False; Any := .;"
		} else if i+1 == n {
			update = "Free := True; Seen := At[x];"
		}
		fmt.Fprintf(&text, "transition t%d (x) requires { At[x] = P%d %s } { At[j] := case | j = x : P%d | j < x && At[j] = P1 : P2 | _ : At[j]; %s }\n", i, i, guard, (i+1)%n, update)
	}
	for bad, want := range map[string]trace.Verdict{
		"(x y) { At[x] = P69 && At[y] = P64 }":              trace.Proved,
		"() { Seen <> P0 && Seen <> P69 }":                  trace.Proved,
		"(x) { At[x] = Seen && Seen <> P0 && Any = At[x] }": trace.Refuted,
	} {
		model := text.String() + "unsafe " + bad
		o, recorder := decide(t, model, 10_000_000_000)
		if o.Result.Verdict != want || replayed(t, model, recorder) != want {
			t.Errorf("%s is %q (%s), want %s", bad, o.Result.Verdict, o.Reason, want)
		}
	}
}

func TestPointersAmongManyProcesses(t *testing.T) {
	for _, n := range []int{30, 70} {
		model := fmt.Sprintf(`number_procs %d
var Turn : proc
array Done[proc] : bool
init (x) { Done[x] = False }
unsafe () { Done[#%[1]d] = True }
transition work (x) requires { Turn = x } { Done[x] := True }`, n)
		o, recorder := decide(t, model, 1_000_000_000)
		if o.Result.Verdict != trace.Refuted || replayed(t, model, recorder) != trace.Refuted {
			t.Errorf("with %d processes it is %q (%s)", n, o.Result.Verdict, o.Reason)
		}
	}
}

// Written out for three processes, the guard has 3^40 parts.
func TestNestedQuantifiersCanBeStopped(t *testing.T) {
	var binders, cells []string
	for i := range 40 {
		binders, cells = append(binders, fmt.Sprintf("%s v%d.", []string{"forall", "exists"}[i%2], i)), append(cells, fmt.Sprintf("A[v%d] = True", i))
	}
	model := fmt.Sprintf(`array A[proc] : bool
init (x) { A[x] = False }
unsafe (x) { A[x] = True }
transition set (x) requires { %s (%s) } { A[x] := True }`, strings.Join(binders, " "), strings.Join(cells, " || "))
	if o, _ := decide(t, model, 2_000_000); o.Result.Verdict == trace.Refuted {
		t.Error("a safe model is refuted")
	}
}

func TestExtremeNumbers(t *testing.T) {
	const counter = "var N : %s\ninit () { N = %s }\nunsafe () { N = %s }\ntransition count () { N := N + %s }"
	if o, _ := decide(t, fmt.Sprintf(counter, "real", "0.00000001", "0.00000004", "0.00000001"), 100_000_000); o.Result.Verdict != trace.Refuted {
		t.Errorf("with fine steps it is %q (%s)", o.Result.Verdict, o.Reason)
	}
	if o, _ := decide(t, fmt.Sprintf(counter, "int", "99999999999999999999999", "100000000000000000000001", "1"), 100_000_000); !strings.Contains(o.Reason, "60 bits") {
		t.Errorf("with huge numbers it is %q (%s)", o.Result.Verdict, o.Reason)
	}
}

func TestThreeIndexesGetAReason(t *testing.T) {
	const model = "array M[proc, proc, proc] : bool\ninit (x y z) { M[x,y,z] = False }\nunsafe (x y) { M[x,y,y] = True }\ntransition set (x y) { M[x,y,x] := True }"
	if o, _ := decide(t, model, 100_000_000); !strings.Contains(o.Reason, "up to two indexes") {
		t.Errorf("it is %q (%s)", o.Result.Verdict, o.Reason)
	}
}

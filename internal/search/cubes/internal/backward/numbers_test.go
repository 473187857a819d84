package backward_test

import (
	"testing"

	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
)

// Each of these needs a sum that no guard and no bad block mentions.
func TestInvariantsWithNewSums(t *testing.T) {
	for name, text := range map[string]string{
		"a law of the samples": `const Slots : int
var Free : int
var Filling : int
var Full : int
init () { 0 < Slots && Free = Slots && Filling = 0 && Full = 0 }
unsafe () { Slots < Full }
transition take () requires { 0 < Free } { Free := Free - 1; Filling := Filling + 1 }
transition fill () requires { 0 < Filling } { Filling := Filling - 1; Full := Full + 1 }
transition drain () requires { 0 < Full } { Full := Full - 1; Free := Free + 1 }`,
		"a total of bounds": `var Home : int
var Away : int
var Back : int
init () { 0 < Home && Away = 0 && Back = 0 }
unsafe () { Home = 0 && Away = 0 && Back = 0 }
transition leave () requires { 0 < Home } { Home := Home - 1; Away := Away + 1 }
transition turn () requires { 0 < Away } { Away := Away - 1; Back := Back + 1 }
transition arrive () requires { 0 < Back } { Back := Back - 1; Home := Home + 1 }`,
		"a delay cancelled": `type place = Idle | Writing | Waiting | Inside
const Short : real
const Long : real
const Tick : real
var Taken : bool
var Id : proc
array At[proc] : place
array Clock[proc] : real
init (x) { At[x] = Idle && Taken = False && Clock[x] = 0.0 && 0.0 < Short && Short < Long && 0.0 < Tick }
unsafe (x y) { At[x] = Inside && At[y] = Inside }
transition look (x) requires { At[x] = Idle && Taken = False } { At[x] := Writing; Clock[x] := 0.0 }
transition write (x) requires { At[x] = Writing } { At[x] := Waiting; Clock[x] := 0.0; Id := x; Taken := True }
transition enter (x) requires { At[x] = Waiting && Long <= Clock[x] && Taken = True && Id = x } { At[x] := Inside }
transition leave (x) requires { At[x] = Inside } { At[x] := Idle; Taken := False }
transition tick () requires { forall_other j. (At[j] <> Writing || Clock[j] + Tick <= Short) } { Clock[j] := case | _ : Clock[j] + Tick }`,
	} {
		t.Run(name, func(t *testing.T) {
			if n := len(prove(t, modeltest.Read(t, text)).Lemmas); n > 10 {
				t.Errorf("the invariant has %d lemmas", n)
			}
		})
	}
}

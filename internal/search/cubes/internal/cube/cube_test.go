package cube_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
)

func context(t *testing.T, sys *model.System) *cube.Context {
	return cube.NewContext(budget.NewMeter(t.Context()), cube.NewSpace(sys))
}

// A context accepts comparisons of three pointers and two processes exactly if some values
// meet them, and what it derives is true of all those values.
func TestComparisonsAgreeWithEnumeration(t *testing.T) {
	pointer := &model.Type{Kind: model.Process}
	x := context(t, &model.System{Vars: []model.Var{{Name: "P", Type: pointer}, {Name: "Q", Type: pointer}, {Name: "R", Type: pointer}}})
	operands := []model.Cell{{Var: 0}, {Var: 1}, {Var: 2}, {Var: cube.Process}, {Var: cube.Process, At: [2]model.Proc{1}}}
	outcome := func(v [5]int, a, b int) uint64 { return 1 << (1 + cmp.Compare(v[a], v[b])) }
	var all [][5]int
	for n := range 5 * 5 * 5 * 5 * 5 {
		if v := [5]int{n % 5, n / 5 % 5, n / 25 % 5, n / 125 % 5, n / 625}; v[3] != v[4] {
			all = append(all, v)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		x.Load(cube.Cube{Procs: 2})
		left := all
		for range 8 {
			a, b, mask := r.IntN(5), r.IntN(5), 1+r.Uint64N(6)
			meeting := slices.DeleteFunc(slices.Clone(left), func(v [5]int) bool { return outcome(v, a, b)&mask == 0 })
			mark := x.Mark()
			if ok := x.Assume(x.Compare(operands[a], operands[b], mask)); ok != (len(meeting) > 0) {
				t.Fatalf("assuming mask %b of %d and %d gives %v, with %d solutions", mask, a, b, ok, len(meeting))
			}
			if len(meeting) == 0 {
				x.Undo(mark)
				continue
			}
			left = meeting
			for _, atom := range x.Known() {
				a, b := slices.Index(operands, atom.A), slices.Index(operands, atom.B)
				if slices.ContainsFunc(left, func(v [5]int) bool { return outcome(v, a, b)&x.Allowed(atom) == 0 }) {
					t.Fatalf("mask %b of %d and %d excludes a solution", x.Allowed(atom), a, b)
				}
			}
		}
	}
}

const declarations = `type loc = Idle | Busy
type data
array A[proc] : loc
var Owner : proc
var D : data
var E : data
var F : data
var N : int
var K : int
init (x) { A[x] = Idle && Owner <> x && N = 0 }
`

func TestPreimage(t *testing.T) {
	for _, c := range []struct {
		name, model string
		others      bool
		want        []string
	}{
		{"a write to the cube's process, and not to another",
			"unsafe (x) { A[x] = Busy } transition t (x) requires { Owner = x } { A[x] := Busy }",
			false, []string{"1: Owner = 0"}},
		{"a parameter is a process of the cube or a new one",
			"unsafe (x) { Owner <> x } transition t (y) requires { A[y] = Idle } { Owner := y }",
			false, []string{"2: A[1] = Idle"}},
		{"each branch of an update",
			"unsafe (x) { A[x] = Busy } transition t () { A[j] := case | Owner = j : Busy | _ : A[j] }",
			false, []string{"1: Owner = 0", "1: Owner <> 0, A[0] = Busy"}},
		{"a universal guard at the cube's processes",
			"unsafe (x y) { A[x] = Busy && A[y] = Busy } transition t (x) requires { forall_other j. A[j] = Idle } { A[x] := Busy }",
			false, nil},
		{"and at all others",
			"unsafe (x) { A[x] = Busy } transition t (x) requires { forall_other j. A[j] = Idle } { A[x] := Busy }",
			true, []string{"1: A[other] = Idle"}},
		{"a free value leaves what it implies",
			"unsafe () { D = E && D <> F } transition t () { D := . }",
			false, []string{"0: F <> E"}},
		{"so does a free number",
			"unsafe () { 3 < N && N < K } transition t () { N := . }",
			false, []string{"0: 1*K + -5 >= 0"}},
		{"a sum that no integer meets",
			"unsafe () { N < 1 } transition t () requires { 0 <= N } { N := N + 1 }",
			false, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			sys := modeltest.Read(t, declarations+c.model)
			x := context(t, sys)
			x.Others = c.others
			bad, err := x.Cases(sys.Bad[0])
			if err != nil || len(bad) != 1 {
				t.Fatalf("the bad block has %d cases, with the error %v", len(bad), err)
			}
			cases, err := x.Preimage(bad[0].Before)
			var got []string
			for _, k := range cases {
				got = append(got, x.Text(k.Before))
			}
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("error %v, and the cases\n%s", err, strings.Join(got, "\n"))
			}
		})
	}
}

func TestMeetsInit(t *testing.T) {
	for bad, want := range map[string]bool{
		"(x) { A[x] = Idle && D <> E }": true,
		"(x y) { A[y] = Busy }":         false,
		"(x) { Owner = x }":             false,
		"() { N < K }":                  true,
		"() { N < K && K < 1 }":         false,
	} {
		sys := modeltest.Read(t, declarations+"unsafe "+bad+" transition t () { N := 1 }")
		x := context(t, sys)
		cases, err := x.Cases(sys.Bad[0])
		if err != nil || x.MeetsInit(cases[0].Before) != want {
			t.Errorf("%s: want %v; the error is %v", bad, want, err)
		}
	}
}

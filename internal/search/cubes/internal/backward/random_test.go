package backward_test

import (
	"cmp"
	"flag"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/backward"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/forward"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
)

var models = flag.Int("models", 120, "how many random models to search")

func search(t testing.TB, sys *model.System, steps int) (backward.Result, error) {
	m := budget.NewMeter(t.Context()).Sub(steps)
	return backward.Search(m, sys, forward.NewSamples(m, sys))
}

func TestRandomModels(t *testing.T) {
	proved, refuted := 0, 0
	for seed := range *models {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		text := modeltest.Random(r)
		sys := modeltest.Read(t, text)
		result, err := search(t, sys, 30e6)
		switch {
		case err != nil:
			t.Logf("seed %d is undecided: %v\n%s", seed, err, text)
		case result.Run != nil:
			refuted++
			if !modeltest.IsRun(sys, result.Run) {
				t.Fatalf("seed %d: %+v is no run of\n%s", seed, result.Run, text)
			}
		default:
			proved++
			if fault := faultOf(r, sys, result.Invariant); fault != "" {
				t.Fatalf("seed %d: %s, in\n%s", seed, fault, text)
			}
		}
	}
	t.Logf("%d proved and %d refuted", proved, refuted)
	if min(proved, refuted) < *models/8 || proved+refuted < *models*95/100 {
		t.Errorf("of %d models, only %d are proved and %d refuted", *models, proved, refuted)
	}
}

// Most random models have a trivial invariant. So this takes the pre-images of their bad
// blocks, and of those again, and has a lemma without literals cover them all.
func TestPreimagesOfRandomCubes(t *testing.T) {
	for seed := range *models {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		text := modeltest.Random(r)
		sys := modeltest.Read(t, text)
		x := cube.NewContext(budget.NewMeter(t.Context()), cube.NewSpace(sys))
		x.Others = sys.Procs == 0 && seed%2 == 0
		cases, err := x.Cases(sys.Bad[0])
		inv := &cube.Invariant{Lemmas: []cube.Lemma{{}}}
		for len(cases) > 0 && err == nil && len(inv.Lemmas) < 4 {
			// Few states are in a long cube.
			c := cases[r.IntN(len(cases))].Before
			c.Literals = slices.DeleteFunc(slices.Clone(c.Literals), func(cube.Literal) bool { return r.IntN(len(c.Literals)) > 1 })
			cases, err = x.Preimage(c)
			for i := range cases {
				cases[i].Cover = []int{0}
			}
			inv.Lemmas = append(inv.Lemmas, cube.Lemma{Cube: c, Steps: cases})
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for trial := range 30 {
			in := instanceOf(sys, trial)
			if fault := in.faultOfSteps(r, inv, in.RandomState(r)); fault != "" {
				t.Fatalf("seed %d: %s, in\n%s", seed, fault, text)
			}
		}
	}
}

// An instance tests cubes on the states of one size.
type instance struct{ modeltest.Instance }

func instanceOf(sys *model.System, trial int) instance {
	return instance{modeltest.Instance{System: sys, N: cmp.Or(sys.Procs, 1+trial%3)}}
}

// holds reports whether l is true of a state, with env for a cube's processes.
func (in instance) holds(s model.State, l cube.Literal, env []int) bool {
	operand := func(c model.Cell) int {
		if c.Var == cube.Process {
			return env[c.At[0]]
		}
		return in.Cell(s, c, env).Index
	}
	var outcome int
	switch {
	case l.Universal():
		for p, v := range s[l.A.Var] {
			if !slices.Contains(env, p) && l.Mask>>v.Index&1 == 0 {
				return false
			}
		}
		return true
	case l.Kind == cube.Value:
		outcome = operand(l.A)
	case l.Kind == cube.Compare:
		outcome = 1 + cmp.Compare(operand(l.A), operand(l.B))
	default:
		outcome = 1 + l.Sum.Eval(func(x linear.Var) linear.Number { return linear.FromRat(in.Cell(s, cube.CellOf(x), env).Number) }).Sign()
	}
	return l.Mask>>outcome&1 != 0
}

func (in instance) within(s model.State, c cube.Cube, env []int) bool {
	return !slices.ContainsFunc(c.Literals, func(l cube.Literal) bool { return !in.holds(s, l, env) })
}

// places returns the ways in which a state is in a cube.
func (in instance) places(s model.State, c cube.Cube) [][]int {
	tuples := [][]int{in.Tuples(in.N)[0]}
	if in.Procs == 0 {
		tuples = in.Tuples(c.Procs)
	}
	return slices.DeleteFunc(tuples, func(env []int) bool { return !in.within(s, c, env) })
}

func compose(procs, env []int) []int {
	placed := make([]int, len(procs))
	for i, p := range procs {
		placed[i] = env[p]
	}
	return placed
}

// explains reports whether a case with the step's arguments holds of a state, with its first
// processes at env, and whether a lemma of its cover then holds too.
func (in instance) explains(inv *cube.Invariant, cases []cube.Case, s model.State, step model.Step, env []int) bool {
	found := false
	for _, c := range cases {
		if c.Transition != step.Transition {
			continue
		}
		for _, place := range in.places(s, c.Before) {
			if !slices.Equal(place[:len(env)], env) || !slices.Equal(compose(c.Args, place), step.Args) {
				continue
			}
			if !slices.ContainsFunc(c.Cover, func(i int) bool { return len(in.places(s, inv.Lemmas[i].Cube)) > 0 }) {
				return false
			}
			found = true
		}
	}
	return found
}

// faultOfSteps names a step from s into a lemma that the record does not explain, if there is one.
func (in instance) faultOfSteps(r *rand.Rand, inv *cube.Invariant, s model.State) string {
	for t, transition := range in.Transitions {
		for _, args := range in.Tuples(transition.Params) {
			step := model.Step{Transition: t, Args: args}
			next := in.Step(s, step, func(v, _ int) model.Value { return in.Random(r, in.Vars[v].Type) })
			if next == nil {
				continue
			}
			for _, l := range inv.Lemmas {
				for _, env := range in.places(next, l.Cube) {
					if !in.within(s, l.Cube, env) && !in.explains(inv, l.Steps, s, step, env) {
						return transition.Name + " leads into " + cube.NewSpace(in.System).Text(l.Cube)
					}
				}
			}
		}
	}
	return ""
}

// faultOf tries an invariant and its record on random states, and says what is wrong.
func faultOf(r *rand.Rand, sys *model.System, inv *cube.Invariant) string {
	space := cube.NewSpace(sys)
	for trial := range 90 {
		in := instanceOf(sys, trial)
		s := in.RandomState(r)
		for i, b := range sys.Bad {
			for _, args := range in.Tuples(b.Params) {
				if in.Holds(s, b.Formula, args) && !in.explains(inv, inv.Bad[i], s, model.Step{Args: args}, nil) {
					return "a bad state is not covered"
				}
			}
		}
		if fault := in.faultOfSteps(r, inv, s); fault != "" {
			return fault
		}
		initialise(s, sys.Init)
		for _, l := range inv.Lemmas {
			if in.Holds(s, sys.Init, nil) && len(in.places(s, l.Cube)) > 0 {
				return "an initial state is in " + space.Text(l.Cube)
			}
		}
	}
	return ""
}

// initialise gives a state the constants that an initial condition plainly asks for.
func initialise(s model.State, f model.Formula) {
	switch f.Op {
	case model.And, model.Forall:
		for _, g := range f.Args {
			initialise(s, g)
		}
	case model.In:
		for i := range s[f.A.Cell.Var] {
			s[f.A.Cell.Var][i].Index = bits.TrailingZeros64(f.Mask)
		}
	case model.Zero:
		for _, v := range s[f.A.Sum.Addends[0].Cell.Var] {
			v.Number.SetInt64(0)
		}
	}
}

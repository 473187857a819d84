package forward

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
)

var models = flag.Int("models", 60, "how many random models to sample")

func eachRandomModel(t *testing.T, test func(t *testing.T, r *rand.Rand, s *Samples)) {
	for seed := range *models {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		text := modeltest.Random(r)
		s := samplesOf(t, text)
		for range 3 {
			s.Grow()
		}
		if test(t, r, s); t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, text)
		}
	}
}

func (s *Samples) made() []*instance {
	return slices.DeleteFunc(slices.Clone(s.instances), func(in *instance) bool { return in == nil || in.len() == 0 })
}

func TestStepsAgreeWithTheInterpreter(t *testing.T) {
	eachRandomModel(t, func(t *testing.T, r *rand.Rand, s *Samples) {
		for _, in := range s.made() {
			obvious := modeltest.Instance{System: s.sys, N: in.procs}
			for i, o := range in.origins {
				if o.parent == none && !obvious.Holds(in.unpack(in.at(int32(i))), s.sys.Init, nil) {
					t.Errorf("sample %d of size %d is not initial", i, in.procs)
				}
			}
			for _, from := range []model.State{obvious.RandomState(r), in.unpack(in.at(int32(r.IntN(in.len()))))} {
				packed := in.pack(from)
				if bad := in.violated(packed) != nil; bad != obvious.IsBad(from) {
					t.Errorf("%v is taken to be bad: %v", from, bad)
				}
				for i, rule := range in.moves.rules {
					var got model.State
					if in.takeAny(int32(i), packed) {
						for _, c := range in.free {
							c.set(in.next, c.get(packed))
						}
						got = in.unpack(in.next)
					}
					want := obvious.Step(from, model.Step{Transition: rule.index, Args: rule.args}, func(v, i int) model.Value { return from[v][i] })
					if fmt.Sprint(got) != fmt.Sprint(want) {
						t.Errorf("t%d%v leads from %v to %v, not %v", rule.index, rule.args, from, got, want)
					}
				}
			}
		}
	})
}

func TestBadRunsAreRuns(t *testing.T) {
	runs := 0
	eachRandomModel(t, func(t *testing.T, _ *rand.Rand, s *Samples) {
		run := s.Bad()
		if run == nil {
			return
		}
		runs++
		short := s.Shortest(run)
		if !modeltest.IsRun(s.sys, run) || !modeltest.IsRun(s.sys, short) {
			t.Errorf("%+v or %+v is no run", run, short)
		}
		if short.Procs > run.Procs || short.Procs == run.Procs && len(short.Steps) > len(run.Steps) {
			t.Errorf("%+v is no shorter than %+v", short, run)
		}
	})
	if runs == 0 {
		t.Error("no model has a bad run")
	}
}

func randomCube(r *rand.Rand, space *cube.Space, sys *model.System) cube.Cube {
	c := cube.Cube{Procs: max(sys.Procs, 1+r.IntN(2))}
	cell := func(v int) model.Cell {
		x := model.Cell{Var: v}
		for i := range sys.Vars[v].Dims {
			x.At[i] = model.Proc(r.IntN(c.Procs))
		}
		return x
	}
	for range 1 + r.IntN(4) {
		v, w := r.IntN(len(sys.Vars)), r.IntN(len(sys.Vars))
		var l cube.Literal
		switch typ, mask := sys.Vars[v].Type, 1+r.Uint64N(6); {
		case typ.Kind == model.Enumerated:
			l = space.Value(cell(v), 1+r.Uint64N(typ.All()))
		case typ.Kind.Numeric():
			l = space.Sign(linear.Variable(cube.VarOf(cell(v))).Plus(linear.Int(r.Int64N(5)-3)), mask)
		case typ == sys.Vars[w].Type:
			l = space.Compare(cell(v), cell(w), mask)
		}
		// An atom that is plainly true or false has no place in a cube.
		if l.Atom != nil && l.All > 1 {
			c.Literals = append(c.Literals, l)
		}
	}
	return c
}

func TestFindAgreesWithAScan(t *testing.T) {
	var outcomes [2]int
	eachRandomModel(t, func(t *testing.T, r *rand.Rand, s *Samples) {
		space := cube.NewSpace(s.sys)
		for range 10 {
			c, since := randomCube(r, space, s.sys), r.IntN(2)*r.IntN(s.Len()+1)
			want := false
			for _, in := range s.made() {
				tuples(in.procs, c.Procs, func(procs []int) bool {
					f := in.cube(c, procs)
					for i, serial := range in.serials {
						want = want || int(serial) >= since && f.holds(in.at(int32(i)))
					}
					return s.sys.Procs == 0
				})
			}
			w, found := s.Find(c, since)
			if found != want || found && slices.ContainsFunc(c.Literals, func(l cube.Literal) bool { return !w.Holds(l) }) {
				t.Errorf("%s since %d: found is %v, and should be %v", space.Text(c), since, found, want)
			}
			if found {
				outcomes[1]++
			} else {
				outcomes[0]++
			}
		}
	})
	if min(outcomes[0], outcomes[1]) < *models {
		t.Errorf("%d cubes have no sample, and %d have one", outcomes[0], outcomes[1])
	}
}
